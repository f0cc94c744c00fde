"""The progress reports that slow jobs send to their callers, and a way to run such a job to its end."""

from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import dataclass
from typing import TypeVar

Event = TypeVar("Event")
Result = TypeVar("Result")


@dataclass(frozen=True)
class Progress:
    """`task` is a stable name ("download", "body"); `fraction` is None while the end is unknown."""

    task: str
    text: str
    fraction: float | None = None


OnProgress = Callable[[Progress], None]


def quietly(progress: Progress) -> None:
    """The listener for callers who do not care."""


def finish(job: Generator[Event, None, Result], on_event: Callable[[Event], object] | None = None) -> Result:
    """Run a job to its end."""
    with closing(job):
        while True:
            try:
                event = next(job)
            except StopIteration as done:
                return done.value
            if on_event:
                on_event(event)
