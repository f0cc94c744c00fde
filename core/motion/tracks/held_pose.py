"""A pose that someone who sits takes and keeps, such as lying on a bed or having their feet up."""

from dataclasses import dataclass

import numpy as np

from core.body.skeleton import Array
from core.motion.tracks.arm_goals import Aim

LIE, HEAD_DOWN, KNEES_UP, CROSSED = "lie", "head_down", "knees_up", "crossed"
ALL_OF_THE_BODY = (LIE, HEAD_DOWN, KNEES_UP)
"""These leave neither the trunk nor the arms to the living base."""


@dataclass(frozen=True, eq=False)
class Keyframe:
    """The values of a `Footwork`'s curves, at a share of the way into a pose."""

    at: float
    shift: Array
    pelvis: Array
    spine: Array
    head: Array
    lifts: Array
    """[2, 5]: of the left foot and the right."""
    arms: tuple[Aim | None, Aim | None] | None = None
    """With none, they are on their way between two other keyframes."""
    lying: float = 0.0
    crossed: float = 0.0


@dataclass(frozen=True)
class HeldPose:
    name: str
    on: str
    """The name of what the head or the feet rest on."""
    way: tuple[Keyframe, ...]
    """From sitting as usual."""
    entering: tuple[float, float]
    leaving: tuple[float, float] = (np.inf, np.inf)
    """The first tick of each, and the last."""

    @property
    def lasts(self) -> tuple[float, float]:
        return self.entering[0], self.leaving[1]
