"""The frame cache for one performance and one camera, with priorities for the frames not yet rendered."""

import math
from dataclasses import dataclass, field
from enum import IntEnum

import numpy as np

from director.playback.playlist import Plan, Spool
from render.camera import Size, View

Pixels = np.ndarray
"""[height, width, 3] RGB bytes."""

FILM_BYTES = 80_000_000
"""A film that would be bigger keeps only every second frame, or every fourth."""
AHEAD_S = 1.5
SPARE = 1.3
"""Rendering is planned as if it were this much slower than it has been."""


class Urgency(IntEnum):
    NOW = 0
    SOON = 1
    LATER = 2


@dataclass(frozen=True)
class Framing:
    spool: Spool
    size: Size
    view: View


@dataclass(frozen=True)
class Order:
    """A stage's wish for a film. With no `frame`, it is the one that plays next."""

    framing: Framing
    frame: int | None
    playing: bool
    awaits: Plan | None = None
    """Shots that are still to be planned. No picture is wanted until they are."""


@dataclass
class Film:
    framing: Framing
    cost_s: float
    """What a frame has lately taken to draw."""
    pictures: dict[int, Pixels] = field(default_factory=dict)

    @property
    def frame_bytes(self) -> int:
        return 3 * math.prod(self.framing.size)

    def nearest(self, frame: int) -> int | None:
        """The latest frame drawn up to this one, or else the first after it."""
        frames = *range(frame, -1, -1), *range(frame + 1, self.framing.spool.frames)
        return next((each for each in frames if each in self.pictures), None)

    def wanted(self, order: Order, all_cost_s: float) -> tuple[Urgency, list[int]]:
        """The frames to draw next, given what a frame of every film on view costs together.

        A renderer slower than the clip skips frames to stay ahead of the playhead, and fills them in later.
        """
        spool, now = self.framing.spool, order.frame or 0
        if order.frame is not None and now not in self.pictures and not (order.playing and self.pictures):
            return Urgency.NOW, [now]
        finest = _power_of_two(spool.frames * self.frame_bytes / FILM_BYTES)
        stride = max(_power_of_two(all_cost_s * SPARE * spool.fps), finest)
        ahead = range(now, min(now + round(AHEAD_S * spool.fps), spool.frames))
        if order.playing and (soon := self._missing(ahead, stride)):
            return Urgency.SOON, soon
        rest = range(now, spool.frames)
        later = (
            self._missing(rest, stride) or self._missing(rest, finest) or self._missing(range(now), finest)
        )
        return Urgency.LATER, later

    def _missing(self, frames: range, stride: int) -> list[int]:
        return [frame for frame in frames if frame % stride == 0 and frame not in self.pictures]


def _power_of_two(least: float) -> int:
    """Strides that divide each other share their frames."""
    return 1 << max(math.ceil(math.log2(max(least, 1))), 0)
