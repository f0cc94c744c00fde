"""Runs in the model's process, and notes down each pass of the engine."""

import itertools
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import torch

from benchmarks.peers.passes import Pass, Row
from core.models.runtime import loading
from core.models.runtime.engine.convert import Conversion
from core.models.runtime.engine.network import Engine
from core.models.runtime.networks.network import Additions, Rows
from core.models.service import Service

Ends = list[tuple[int | None, int]]
"""For each row of a batch, the `Row` that it read last, and how many tokens of that text it holds."""
_passes: list[Pass] = []
_ids = itertools.count()


def start(_: Service) -> None:
    loading.Engine = RecordingEngine


def taken(_: Service) -> list[Pass]:
    passes, _passes[:] = list(_passes), []
    return passes


@dataclass
class Traced:
    """The engine's `Memory`, and where it came from."""

    memory: Any
    ends: Ends

    def copy(self) -> Self:
        return replace(self, memory=self.memory.copy())

    def keep(self, rows: Sequence[int]) -> None:
        self.memory.keep(rows)
        self.ends = [self.ends[row] for row in rows]

    def forget(self, count: int) -> bool:
        self.ends = [(row, length - count) for row, length in self.ends]
        return self.memory.forget(count)


class RecordingEngine(Engine):
    def __init__(self, conversion: Conversion, adapted: bool = False) -> None:
        super().__init__(conversion, adapted)
        self.conversion, self._stored = conversion, dict[int, Ends]()

    def read(
        self, memory: Any, rows: Rows, keep: int | None, additions: Additions
    ) -> tuple[torch.Tensor, Any]:
        if additions.twin:  # It calls this method for each half.
            return super().read(memory, rows, keep, additions)
        began = time.monotonic()
        logits, after = super().read(memory and memory.memory, rows, keep, additions)
        likeliest = None if additions.pushes else int(logits[-1].numpy().argmax())
        return logits, Traced(after, self._note(began, memory, rows, keep, bool(additions.lora), likeliest))

    def remembered(self, memory: Any, tokens: Sequence[int]) -> Traced:
        began = time.monotonic()
        after = super().remembered(memory and memory.memory, tokens)
        return Traced(after, self._note(began, memory, [tokens], 0, False, None))

    def dumped(self, memory: Any, count: int) -> bytes:
        dump = super().dumped(memory.memory, count)
        self._stored[hash(dump)] = memory.ends
        return dump

    def restored(self, memory: Any, count: int, dump: bytes) -> Traced | None:
        """The store must have been empty when the recording began."""
        after = super().restored(memory and memory.memory, count, dump)
        return after and Traced(after, self._stored[hash(dump)])

    def _note(
        self, began: float, memory: Any, rows: Rows, keep: int | None, adapted: bool, likeliest: int | None
    ) -> Ends:
        ends = memory.ends if memory else [(None, 0)]
        new = tuple(
            Row(next(_ids), *end, tuple(row), len(row) if keep is None else keep)
            for end, row in zip(ends * (len(rows) // len(ends)), rows, strict=True)
        )
        model, now = self.conversion._model, time.monotonic()
        _passes.append(Pass(model, adapted, new, likeliest, torch.get_num_threads(), now - began, now))
        return [(row.id, row.start + len(row.tokens)) for row in new]
