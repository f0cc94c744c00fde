"""The progress reports that slow jobs send to their callers."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Progress:
    """`task` is a stable name ("download", "body"); `fraction` is None while the end is unknown."""

    task: str
    text: str
    fraction: float | None = None


OnProgress = Callable[[Progress], None]


def quietly(progress: Progress) -> None:
    """The listener for callers who do not care."""
