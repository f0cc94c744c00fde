"""The forward passes that our engine made, in a form that another engine can repeat."""

from dataclasses import dataclass
from typing import Any

from core.base.progress import finish
from core.models.client import ModelSource


@dataclass(frozen=True)
class Row:
    """Tokens that were read after the first `start` tokens of an earlier row's text."""

    id: int
    parent: int | None
    start: int
    tokens: tuple[int, ...]
    predicted: int
    """After how many of its last tokens the logits were wanted."""


@dataclass(frozen=True)
class Pass:
    model: str
    adapted: bool
    """Whether it ran with the animator's LoRA."""
    rows: tuple[Row, ...]
    likeliest: int | None
    """The token to follow the last row. None if there was a push, or nothing was predicted."""
    threads: int
    seconds: float
    ended: float
    """By `time.monotonic`, which is the same in all processes."""

    @property
    def tokens(self) -> int:
        return sum(len(row.tokens) for row in self.rows)


def in_worker(models: ModelSource, function: str, *args: Any) -> Any:
    """Call "package.module:name" in the model's process, with its `Service` and `args`."""
    return finish(models.lab("run", function, *args))


def start_recording(models: ModelSource) -> None:
    """Before the model is loaded."""
    in_worker(models, "benchmarks.peers.recording:start")


def recorded(models: ModelSource) -> list[Pass]:
    """Since the last call."""
    return in_worker(models, "benchmarks.peers.recording:taken")
