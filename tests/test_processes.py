"""The tests and benchmarks look at processes that may end between being listed and being asked."""

import os
import subprocess
import sys

import psutil
import pytest

from benchmarks.processes import ask_each, children, command_line, ends, family_cpu_s, memory_gb


@pytest.mark.parametrize("reaped", [False, True], ids=["zombie", "gone"])
def test_a_child_that_ends_after_it_was_listed_is_left_out(reaped, monkeypatch):
    me = psutil.Process()
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as running:
        child = psutil.Process(running.pid)
        assert child in children() and child not in children("no such name") and not ends(child, 0)
        running.kill()
        os.waitid(os.P_PID, running.pid, os.WEXITED | (0 if reaped else os.WNOWAIT))
        with pytest.raises(psutil.NoSuchProcess):
            command_line(child)

        monkeypatch.setattr(psutil.Process, "children", lambda *_, **__: [child])
        assert list(ask_each([child, me], command_line)) == [command_line(me)]
        assert ends(child, 0) and children() == (set() if reaped else {child})
        assert memory_gb(me) > 0 and family_cpu_s(me) > 0
