"""Looks at processes that may end at any moment, for the benchmarks and the tests."""

import time
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TypeVar

import psutil

T = TypeVar("T")
ENDED = (psutil.NoSuchProcess, FileNotFoundError, ProcessLookupError)
"""What psutil raises for a zombie or a process that is gone, and what reading /proc does."""


def ask_each(processes: Iterable[psutil.Process], ask: Callable[[psutil.Process], T]) -> Iterator[T]:
    """The answer for each process, leaving out those that have ended since they were listed."""
    for process in processes:
        try:
            answer = ask(process)
        except ENDED:
            continue
        yield answer


def command_line(process: psutil.Process) -> str:
    return " ".join(process.cmdline())


def children(named: str = "") -> set[psutil.Process]:
    """This process's children whose name holds `named`, with those that it has yet to wait for."""
    names = ask_each(psutil.Process().children(), lambda each: (each, each.name()))
    return {each for each, name in names if named in name}


def ends(process: psutil.Process, patience_s: float) -> bool:
    """Whether it ends in time. An orphan may stay a zombie, where nothing waits for orphans."""
    deadline = time.monotonic() + patience_s
    while any(ask_each([process], lambda each: each.status() != psutil.STATUS_ZOMBIE)):
        if time.monotonic() > deadline:
            return False
        time.sleep(0.02)
    return True


def family_cpu_s(process: psutil.Process) -> float:
    """The processor time of a process and its children. That of a child which has ended still counts."""
    return sum(ask_each([process, *process.children()], lambda each: sum(each.cpu_times()[:4])))


def memory_gb(process: psutil.Process) -> float:
    """Summed over a process and all that it has started: on Linux each one's peak, elsewhere its present."""

    def peak(each: psutil.Process) -> int:
        status = Path(f"/proc/{each.pid}/status")
        rows = status.read_text().splitlines() if status.exists() else []
        return next((int(row.split()[1]) * 1024 for row in rows if "VmHWM" in row), each.memory_info().rss)

    return sum(ask_each([process, *process.children(recursive=True)], peak)) / 1e9
