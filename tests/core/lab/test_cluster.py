import threading
import time

import psutil
import pytest
from distributed import LocalCluster

from core.base.errors import WorkerDied
from core.base.progress import quietly
from core.lab.jobs.cluster import open_cluster


def test_what_was_kept_is_not_made_again_and_what_is_damaged_is(tmp_path):
    (tmp_path / "0000.json").write_text('["kept"]')
    (tmp_path / "0001.json").write_text('["cut')
    with open_cluster(None, quietly) as cluster:
        rows = cluster.gather("Splitting", str.split, [("a b",), ("c d",), ("e",)], folder=tmp_path)
        listening = [each for each in psutil.Process().net_connections() if each.status == psutil.CONN_LISTEN]
    assert rows == ["kept", "c", "d", "e"] and (tmp_path / "0002.json").read_text() == '["e"]'
    assert {each.laddr.ip for each in listening} <= {"127.0.0.1"}


def test_a_lost_scheduler_is_named():
    addresses = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "protocol": "tcp"}
    with (
        LocalCluster(n_workers=1, processes=False, **addresses) as local,
        open_cluster(local.scheduler_address, quietly) as cluster,
    ):
        closing = threading.Timer(0.3, local.close)
        closing.start()
        with pytest.raises(WorkerDied, match="was lost"):
            cluster.gather("Sleeping", time.sleep, [(1.5,)])
        closing.join()
