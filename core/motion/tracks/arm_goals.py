"""The kinds of goal that an arm can be given. `solve.arms.ik` finds the joint angles for them."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from core.body.rotations import X, Y, Z, unit
from core.body.skeleton import Array
from core.program.schema import Vector

AXES = {"up": Z, "down": -Z, "forward": -Y, "back": Y, "out": X, "across": -X}


def direction(words: str) -> Array:
    """Such as "up_out", for the left arm."""
    return unit(np.sum([AXES[word] for word in words.split("_")], axis=0))


@dataclass(frozen=True)
class Words:
    """A pose in body words, the same for either arm."""

    dir: str | None = None
    upper: str | None = None
    forearm: str | None = None
    elbow: str | None = None
    level: str | None = None
    palm: str | None = None
    fingers: str | None = None


@dataclass(frozen=True)
class Angles:
    """A pose in degrees, the same for either arm."""

    forward: float = 0
    out: float = 10
    twist: float = 0
    """Outward."""
    elbow: float = 15
    roll: float = 0
    """Of the forearm: the palm faces the thigh at 0 and the front at 90."""
    flex: float = 0
    """Of the wrist, towards the palm."""
    sway: float = 0
    """Of the wrist, towards the little finger."""


@dataclass(frozen=True)
class Joints:
    """The arm's seven angles, already solved, as `solve.arms.kinematics` counts them."""

    angles: tuple[float, ...]
    is_pinned: bool
    """While it is held, nothing is added to it and nothing turns it aside."""


@dataclass(eq=False)
class Moving:
    """A place that does not keep still."""

    offsets: Callable[[Array], Array] | None = None
    """[F, 3] at the given ticks."""
    on: tuple[str, str] | None = None
    """A character and a spot of theirs. The compiler fills `offsets` in once it knows how they move."""
    turns: Callable[[Array], Array] | None = None
    """[F] at the given ticks: how far its normal has swung about the vertical."""


@dataclass(frozen=True)
class Touch:
    """The palm on a point that rides on a bone, as at rest; with no bone, on a point of the world."""

    bone: str | None
    place: Vector
    normal: Vector | None = None
    """Of the surface there. With none, the wrist stays easy."""
    fingers: str | None = None
    upper: str | None = None
    """The ways that the fingers and the upper arm should point, as far as the place allows."""
    moving: Moving | None = None
    is_pinned: bool = False
    """As for `Joints`."""
    bears_weight: bool = False
    """The body comes down on it, so the elbow is placed for the end of the hold and not for its start."""


@dataclass(frozen=True)
class Point:
    """The arm and its first finger towards a point of the world."""

    target: Vector


@dataclass(frozen=True)
class Folded:
    """One of two arms that each hold the other: the forearm on top, or the one beneath."""

    on_top: bool


@dataclass(frozen=True)
class Between:
    """`share` of the way from one aim to another. None is the arm left alone."""

    first: "Aim | None"
    second: "Aim | None"
    share: float


Aim = Words | Angles | Joints | Touch | Point | Folded | Between
