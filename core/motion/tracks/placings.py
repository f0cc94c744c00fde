"""The goals of a hand that has a thing. They are blended as places and turns, so that a cup stays upright."""

import math
from dataclasses import dataclass

import numpy as np

from core.body.skeleton import Array
from core.motion.tracks.world_view import WorldView
from core.world.props import Prop, prop_of

SETTLE_TICKS = 11
"""A thing turns from how it lay to how it is held over this long, and back before it is let go."""
RISING_TICKS = 16
"""One from the floor begins that turn only after this, as the trunk comes up; a long one later."""
ANKLE_M = 0.15
PINCH = np.array([-0.66, -0.3, -1.18])
"""Between a left hand's finger and thumb, from the wrist, in hand lengths."""


@dataclass(frozen=True, eq=False)
class Placing:
    """A point of the hand, or of what it holds, goes to a place, with the hand turned so."""

    bone: str | None
    """What the place and the turn ride on, and they are as at rest. With None they are in the world."""
    place: Array
    turn: Array
    pivot: Array
    """From the wrist, in the hand's axes. If the wrist can't turn as asked, this point still gets there."""
    level: bool = False
    """It goes where the bone goes and faces as that does, but does not lean with it."""
    exact: bool = False
    """It is a contact, and is not moved to keep clear of anything."""

    @property
    def wrist(self) -> Array:
        return self.place - self.turn @ self.pivot


@dataclass(frozen=True)
class Grasp:
    """From `first` to `last`, a hand is closed on a thing."""

    prop: Prop
    grip: str
    first: float
    last: float = math.inf
    leads: bool = True
    """The thing goes with this hand. Otherwise this hand goes with the thing."""
    settles: float = 0.0
    """For so many ticks the thing still lies as it did, and the arm need not keep it clear."""


def grasps_at_the_start(scenery: WorldView, side: str) -> list[Grasp]:
    if not (name := scenery.holding.get(side)):
        return []
    leads = side == "L" or scenery.holding.get("L") != name
    return [Grasp(prop_of(scenery.thing(name)), "main" if leads else "second", -math.inf, leads=leads)]


def rising_ticks(prop: Prop, place: Array, turn: Array) -> float:
    """How long a thing that is taken from there lies as it did, before it turns to how it is held."""
    lies = (place + turn @ prop.middle)[2] < ANKLE_M and (prop.flat or turn[2, 2] < 0.9)
    return float(lies * RISING_TICKS * (1 + prop.middle[2]))
