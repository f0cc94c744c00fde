"""An `Event` is a range of frames in which the judge detects an action. Also helpers to find them."""

from dataclasses import dataclass

import numpy as np

from core.body.rotations import length
from core.body.skeleton import Array

PAUSE_FRAMES = 5
"""A part that gets no further for this long has finished its movement."""
MOST_OF_THE_WAY = 0.9


@dataclass(frozen=True)
class Event:
    """In frames: on its way from `begin`, shown from `start` to `stop`, and over at `end`."""

    begin: int
    start: int
    stop: int
    end: int
    parts: frozenset[str] = frozenset()
    """Those whose movement it accounts for: legs, heading, posture, arm.L, hand.L, head and trunk."""
    beats: int = 1
    fault: str = ""
    """Why it is not quite what was asked."""
    soonest: int | None = None
    """When the next thing may start, if that is before `stop`, as after a pose that is kept."""
    latest: int | None = None
    """When the next thing must have begun, or the clip ended."""
    facing: float | None = None
    """In degrees: the course of a walk, or the heading after a turn that is made in stride."""


def way_out(track: Array, least: float) -> int:
    """The frames that a track [F, D] takes to leave its first value, by `least` or more, and settle."""
    far = np.maximum.accumulate(length(track - track[0]))
    later = np.append(far, [far[-1]] * PAUSE_FRAMES)[PAUSE_FRAMES:]
    settled = (later - far < 0.1 * least) & (far > least)
    whole = far[np.argmax(settled)] if settled.any() else 0
    return int(np.argmax(far >= MOST_OF_THE_WAY * whole))
