import os
import signal
import subprocess
import sys
import threading
from pathlib import Path

import psutil
import pytest

from benchmarks.processes import ends
from core.base.errors import BadInput, Cancelled, DirectorError, WorkerDied
from core.base.worker import Worker

SERVED = """
import time
from core.base.errors import BadInput
from core.base.worker import stop_if_abandoned

class Served:
    closed = False

    def count(self, limit):
        try:
            for number in range(limit):
                time.sleep(0.01)
                yield number
        finally:
            self.closed = True
        return "done"

    def spin(self):
        yield
        while True:
            stop_if_abandoned()

    def was_closed(self):
        return self.closed

    def fail(self, kindly):
        raise BadInput("no good") if kindly else KeyError("odd")
"""


@pytest.fixture
def worker(tmp_path):
    (tmp_path / "served.py").write_text(SERVED)
    worker = Worker("test", "served:Served", {"PYTHONPATH": str(tmp_path)})
    yield worker
    worker.close()


def test_events_stream_and_results_return(worker):
    assert list(worker.stream("count", 3)) == [0, 1, 2]
    assert worker.call("count", 2) == "done"


def test_a_worker_yields_the_processor_to_its_parent(worker):
    worker.call("count", 1)
    assert psutil.Process(worker.pid).nice() == min(psutil.Process().nice() + 10, 19)
    assert os.getsid(worker.pid) == os.getsid(0)


def test_a_cancel_closes_the_generator_and_leaves_no_stale_event(worker):
    cancel = threading.Event()
    with pytest.raises(Cancelled):
        for _ in worker.stream("count", 10**6, cancel=cancel):
            cancel.set()
    assert worker.call("was_closed") is True
    assert list(worker.stream("count", 1)) == [0]


def test_a_method_that_never_yields_again_can_still_be_abandoned(worker):
    spinning = worker.stream("spin")
    next(spinning)
    spinning.close()
    assert worker.call("count", 1) == "done"


def test_errors_cross_as_messages(worker):
    with pytest.raises(BadInput, match="no good"):
        worker.call("fail", True)
    with pytest.raises(DirectorError, match="KeyError: 'odd'"):
        worker.call("fail", False)


def test_a_killed_worker_says_so_and_starts_again(worker):
    with pytest.raises(WorkerDied, match="The test process stopped"):
        for number in worker.stream("count", 10**6):
            if number == 0:
                os.kill(worker.pid, signal.SIGKILL)
    assert worker.call("count", 1) == "done"


def test_the_working_folder_is_not_on_the_workers_path(worker, tmp_path, monkeypatch):
    (tmp_path / "mine" / "core").mkdir(parents=True)
    (tmp_path / "mine" / "core" / "__init__.py").write_text("raise SystemExit('the wrong core')")
    monkeypatch.chdir(tmp_path / "mine")
    assert worker.call("count", 1) == "done"


def test_a_worker_ends_when_its_parent_is_killed():
    script = (
        "from core.base.worker import Worker; w = Worker('t', 'builtins:list')\n"
        "w.call('copy'); print(w.pid); input()"
    )
    options = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "cwd": Path(__file__).parents[3]}
    with subprocess.Popen([sys.executable, "-u", "-c", script], **options) as parent:
        child = psutil.Process(int(parent.stdout.readline()))
        parent.kill()
    assert ends(child, 20), "the worker outlived its parent"
