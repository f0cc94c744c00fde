import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from core.base.errors import Missing
from director.commands.collisions import find_collision

ROOT = Path(__file__).parents[3]


@pytest.mark.parametrize("file", ["core/__init__.py", "render.py"])
def test_a_package_that_hides_ours_is_named_though_our_imports_fail(file, tmp_path):
    (stranger := tmp_path / file).parent.mkdir(exist_ok=True)
    stranger.write_text("raise RuntimeError('not ours')")
    ran = subprocess.run(
        [sys.executable, "-P", "-m", "director.commands", "doctor", "--json"],
        env=os.environ | {"PYTHONPATH": os.pathsep.join([str(tmp_path), str(ROOT)])},
        capture_output=True,
        text=True,
    )
    assert ran.returncode == json.loads(ran.stdout)["exit_status"] == Missing.exit_status
    assert str(stranger) in ran.stderr and "pipx" in ran.stderr and "Traceback" not in ran.stderr


def test_a_distribution_that_shares_our_folder_is_named(director, tmp_path, monkeypatch):
    assert find_collision() is None
    (info := tmp_path / "site" / "stranger-1.0.dist-info").mkdir(parents=True)
    (info / "METADATA").write_text("Name: stranger\nVersion: 1.0\n")
    (info / "top_level.txt").write_text("render\n")
    monkeypatch.syspath_prepend(info.parent)
    monkeypatch.setattr("core.body.lookbook.all_looks", lambda: __import__("render.of_the_stranger"))
    for ran in director("doctor"), director("looks"):
        assert ran.status == Missing.exit_status and "`render` collides with the one from stranger" in ran.err
