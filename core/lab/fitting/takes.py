"""A capture as the fitting sees it."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from core.body.rotations import length
from core.body.skeleton import Array
from core.motion.capture.motion import Motion
from core.motion.tracks.figures import SHARES
from core.world.curves import TICKS_PER_S, blur, runs

PLANTED = 0.12
"""In leg lengths a second."""
SHORTEST_TICKS = 44


def run_slices(wanted: np.ndarray) -> list[slice]:
    return [slice(first, end) for first, end in runs(wanted)]


def spread(values: ArrayLike) -> list[float]:
    """The 10th, 30th, 50th, 70th and 90th percentiles. Raises `TooFew`."""
    if np.size(values) < len(SHARES):
        raise TooFew
    return np.quantile(np.asarray(values, dtype=float), SHARES).round(3).tolist()


class TooFew(Exception):
    """The captures have too little of something to fit it."""


@dataclass(frozen=True, eq=False)
class Take:
    name: str
    """Its file's name and any description, in lower case."""
    motion: Motion

    def shows(self, pattern: str) -> bool:
        return bool(re.search(pattern, self.name))

    @cached_property
    def ticks(self) -> Array:
        return np.arange(0, self.motion.seconds * TICKS_PER_S)

    def track(self, values: Array) -> Array:
        """One of its motion's tracks, a row to a tick."""
        return self.motion.at(values, self.ticks / TICKS_PER_S)

    @cached_property
    def turns(self) -> dict[str, Array]:
        return self.motion.turns_at(self.ticks / TICKS_PER_S)

    @cached_property
    def in_place(self) -> list[slice]:
        """The stretches in which neither foot moves."""
        feet = (self.track(self.motion.feet) + self.track(self.motion.path)[:, None])[..., :2]
        speeds = length(np.diff(blur(feet, 2), axis=0, prepend=feet[:1])).max(axis=1) * TICKS_PER_S
        return [each for each in run_slices(speeds < PLANTED) if each.stop - each.start >= SHORTEST_TICKS]
