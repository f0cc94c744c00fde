"""Keys and values for rows that branch from one prompt, which is held and attended to only once."""

import copy
from collections.abc import Sequence
from typing import Self

import numpy as np
import torch
from numpy.typing import NDArray

ROOM = 128
"""Slots made ready beyond those that a pass needs."""


class Tree:
    """Every token has a slot in one buffer, and each row knows which slots are its own past.

    A twin has the same slots as its pushed row, in a second lane of the buffer.
    """

    def __init__(self, layers: int, lanes: int, heads: int, width: int) -> None:
        self.lanes = lanes
        self.buffer = torch.empty(layers, 2, lanes, heads, 0, width)
        self._past = np.zeros((1, 0), dtype=bool)
        self._may_write = True

    def copy(self) -> Self:
        """The buffer is shared until the copy writes: slots that are in use never change."""
        other = copy.copy(self)
        other._may_write = False
        return other

    def keep(self, rows: Sequence[int]) -> None:
        self._past = self._past[[row // self.lanes for row in rows[:: self.lanes]]]

    def forget(self, count: int) -> bool:
        self._past = self._past & (self._past[:, ::-1].cumsum(axis=1)[:, ::-1] > count)
        return True

    def grown(self, lengths: Sequence[int]) -> tuple[Self, NDArray[np.bool_]]:
        """With slots for so many new tokens of each row, and for each of those tokens, the slots it sees."""
        used, owners = self._past.shape[1], np.repeat(np.arange(len(lengths)), lengths)
        grown = copy.copy(self)
        if not self._may_write or used + len(owners) > self.buffer.shape[4]:
            *outer, _, width = self.buffer.shape
            grown.buffer, grown._may_write = torch.empty(*outer, used + len(owners) + ROOM, width), True
            grown.buffer[..., :used, :] = self.buffer[..., :used, :]
        past = np.broadcast_to(self._past, (len(lengths), used))
        grown._past = np.hstack([past, np.arange(len(lengths))[:, None] == owners])
        return grown, np.hstack([past[owners], np.tril(owners[:, None] == owners)])
