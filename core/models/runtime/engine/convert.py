"""Converts a checkpoint's linears for the engine, once, into files in the cache.

Each layer has a file of its own, which appears whole or not at all. So a conversion that is killed goes on
from where it was. A file holds, for each of its matrices in turn, the packed weights and then the scales.
"""

import hashlib
import os
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

import torch

from core.base.files import cache_dir, replacing
from core.base.progress import Progress
from core.base.resources import GB, require_disk
from core.models.runtime.engine.checkpoint import BLOCK, LINEARS, Checkpoint
from core.models.runtime.engine.quantize import quantize

FORMAT = 3
"""Raise it when the files would come out differently."""
HEAD = "head"
FULL_BITS, EARLY_LAYERS = 8, 4
"""The head, the keys and values, and the down projections of the first layers always keep eight bits.
They are an eighth of SmolLM3's weights, and at four bits they cause four fifths of the error."""
LONG_BLOCK, IN_LONG_BLOCKS = 128, ("gate", "up")
"""At four bits, blocks this long are multiplied about twice as fast. These linears are half of the weights,
and they lose little by it."""


@dataclass(frozen=True)
class Matrix:
    """Where one of the engine's linears lies on disk."""

    sources: tuple[str, ...]
    inputs: int
    outputs: int
    bits: int
    file: str
    offset: int
    block: int = BLOCK

    @property
    def blocks(self) -> int:
        return self.outputs * self.inputs // self.block

    @property
    def scales_offset(self) -> int:
        return self.offset + self.blocks * self.block * self.bits // 8

    @property
    def end(self) -> int:
        return self.scales_offset + 4 * self.blocks


class Conversion:
    def __init__(self, checkpoint: Checkpoint, model: str, bits: int) -> None:
        self.checkpoint, self.bits, self._model = checkpoint, bits, model
        stats = [(each.resolve(), each.stat()) for each in sorted(set(checkpoint.files.values()))]
        state = FORMAT, checkpoint.sizes, checkpoint.head, [(p, s.st_size, s.st_mtime_ns) for p, s in stats]
        self.folder = (
            cache_dir("engine") / f"{Path(model).name[:60]}-{_digest((model, bits))}" / _digest(state)
        )
        self.matrices = _matrices(checkpoint, bits)
        """By the engine's names: "head", "0.kv" and so on."""
        self._sizes = {each.file: each.end for each in self.matrices.values()}

    @property
    def size_gb(self) -> float:
        return sum(self._sizes.values()) / GB

    def run(self) -> Iterator[Progress]:
        """Write whichever files are missing or cut short. Those of earlier weights are removed."""
        missing = [name for name, size in self._sizes.items() if _size(self.folder / name) != size]
        if not missing:
            return
        for stale in set(self.folder.parent.glob("*")) - {self.folder}:
            shutil.rmtree(stale, ignore_errors=True)
        text = f"Converting {self._model} to {self.bits} bits"
        require_disk(sum(map(self._sizes.__getitem__, missing)) / GB, self.folder, text)
        self.folder.mkdir(parents=True, exist_ok=True)
        for number, (name, matrices) in enumerate(groupby(self.matrices.values(), lambda each: each.file)):
            if name in missing:
                yield Progress("model", f"{text}, once", number / len(self._sizes))
                with replacing(self.folder / name) as draft, draft.open("wb") as file:
                    for matrix in matrices:
                        parts = [
                            quantize(self.checkpoint.weight(each), matrix.bits, matrix.block)
                            for each in matrix.sources
                        ]
                        for same_kind in zip(*parts, strict=True):
                            file.write(torch.cat(same_kind).numpy())
                    file.flush()
                    os.fsync(file.fileno())


def _matrices(checkpoint: Checkpoint, bits: int) -> dict[str, Matrix]:
    sizes, matrices = checkpoint.sizes, {}
    for number in range(sizes.layers):
        offset = 0
        for linear, names in LINEARS.items():
            sources = tuple(f"model.layers.{number}.{name}" for name in names)
            is_sensitive = linear == "kv" or (linear == "down" and number < EARLY_LAYERS)
            own_bits = FULL_BITS if is_sensitive else bits
            is_long = own_bits < FULL_BITS and linear in IN_LONG_BLOCKS and not sizes.hidden % LONG_BLOCK
            block = LONG_BLOCK if is_long else BLOCK
            matrix = Matrix(sources, *sizes.stacked(linear), own_bits, f"layer-{number}.bin", offset, block)
            matrices[f"{number}.{linear}"], offset = matrix, matrix.end
    head = Matrix((checkpoint.head,), sizes.hidden, sizes.vocabulary, FULL_BITS, "head.bin", 0)
    return matrices | {HEAD: head}


def _size(file: Path) -> int:
    return file.stat().st_size if file.is_file() else 0


def _digest(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:12]
