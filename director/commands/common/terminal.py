"""Prints results to stdout and progress to stderr, with terminal control characters made harmless."""

import json
import os
import shutil
import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any, TextIO, TypeVar

from core.base.errors import Missing
from core.base.progress import Progress
from director.text.sanitize import harmless

if TYPE_CHECKING:
    from collections.abc import Callable

    from core.scene.record.events import Event, Job

Result = TypeVar("Result")
LOGGED_STEPS = 10
"""Where stderr is no terminal, a task's progress takes at most so many lines."""


class ReaderLeft(Exception):
    """Whatever read stdout has closed it, as `head` does."""


def _write(text: str, stream: TextIO) -> None:
    encoding = stream.encoding or "utf-8"
    try:
        print(harmless(text).encode(encoding, "replace").decode(encoding), file=stream, flush=True)
    except OSError:
        # Python would try the same write again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        raise


def say(text: str = "") -> None:
    try:
        _write(text, sys.stdout)
    except BrokenPipeError:
        raise ReaderLeft from None
    except OSError as error:
        raise Missing(f"The output can't be written: {error.strerror}.") from error


def tell(text: str) -> None:
    with suppress(OSError):
        _write(text, sys.stderr)


def can_ask() -> bool:
    """Whether a person is there to read a question and answer it."""
    return all(each and each.isatty() for each in (sys.stdin, sys.stdout, sys.stderr))


def print_json(value: Any) -> None:
    say(json.dumps(value, indent=2))


def table(rows: Sequence[Sequence[str]], indent: str = "") -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join(indent + "  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


class Meter:
    """One line of progress, rewritten in place on a terminal."""

    def __init__(self) -> None:
        self._logged: set[tuple[str, int | str]] = set()
        self._showing = False

    def __enter__(self) -> "Meter":
        return self

    def __exit__(self, *_: object) -> None:
        self.clear()

    def __call__(self, progress: Progress) -> None:
        known = progress.fraction
        text = progress.text + ("" if known is None else f" ({known:.0%})")
        if sys.stderr.isatty():
            line = harmless(text).replace("\n", " ")[: shutil.get_terminal_size().columns - 1]
            print(f"\r\x1b[K{line}", end="", file=sys.stderr, flush=True)
            self._showing = True
        elif (
            step := (progress.task, text if known is None else int(known * LOGGED_STEPS))
        ) not in self._logged:
            self._logged.add(step)
            tell(text)

    def clear(self) -> None:
        if self._showing:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)
            self._showing = False


def watch(job: "Job[Result]", on_event: "Callable[[Event], object] | None" = None) -> Result:
    """Run a job, showing its progress. Its other events go to `on_event`."""
    from core.base.progress import finish

    def on_any(event: "Event") -> None:
        if isinstance(event, Progress):
            meter(event)
        elif on_event:
            meter.clear()
            on_event(event)

    with Meter() as meter:
        return finish(job, on_any)
