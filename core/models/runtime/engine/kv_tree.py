"""The key-value cache for rows that branch from one prompt, which is held and attended to only once."""

import copy
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self
from weakref import WeakSet

import numpy as np
from numpy.typing import NDArray

ROOM = 128
"""Slots made ready beyond those that a pass needs."""


class Tree:
    """Every token has a slot in one buffer, and each row knows which slots are its own past.

    Copies share the buffer. A tree writes into it in place, unless another one still sees those slots.
    """

    def __init__(self, buffer: NDArray[np.float32]) -> None:
        """One row that has read all of `buffer`: [layers, 2, heads, slots, width]."""
        self.buffer = buffer
        self._past = np.ones((1, buffer.shape[3]), dtype=bool)
        self._sharers = WeakSet([self])

    @property
    def used(self) -> int:
        """The slots up to the last that any row sees."""
        return int(np.flatnonzero(self._past.any(axis=0)).max(initial=-1)) + 1

    def last(self, count: int) -> NDArray[np.float32]:
        """A view of the last slots that are used."""
        return self.buffer[..., self.used - count : self.used, :]

    def copy(self) -> Self:
        self._sharers.add(other := copy.copy(self))
        return other

    def keep(self, rows: Sequence[int]) -> None:
        self._past = self._past[list(rows)]

    def forget(self, count: int) -> bool:
        self._past = self._past & (self._past[:, ::-1].cumsum(axis=1)[:, ::-1] > count)
        return True

    def grown(self, lengths: Sequence[int]) -> tuple[Self, NDArray[np.bool_]]:
        """With slots for so many new tokens of each row, and for each of those tokens, the slots it sees."""
        used, owners = self.used, np.repeat(np.arange(len(lengths)), lengths)
        layers, _, heads, capacity, width = self.buffer.shape
        if used + len(owners) <= capacity and all(each.used <= used for each in self._sharers):
            grown = self.copy()
        else:
            grown = type(self)(np.zeros((layers, 2, heads, used + len(owners) + ROOM, width), np.float32))
            grown.buffer[..., :used, :] = self.buffer[..., :used, :]
        past = np.broadcast_to(self._past[:, :used], (len(lengths), used))
        grown._past = np.hstack([past, np.arange(len(lengths))[:, None] == owners])
        return grown, np.hstack([past[owners], np.tril(owners[:, None] == owners)])


@dataclass
class Twins:
    """The memory of rows that come in pairs: a pushed row, then its unpushed twin."""

    pushed: Tree
    plain: Tree

    def copy(self) -> Self:
        return type(self)(self.pushed.copy(), self.plain.copy())

    def keep(self, rows: Sequence[int]) -> None:
        for each in (self.pushed, self.plain):
            each.keep([row // 2 for row in rows[::2]])

    def forget(self, count: int) -> bool:
        return self.pushed.forget(count) and self.plain.forget(count)
