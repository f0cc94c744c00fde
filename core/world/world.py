"""Where everyone stands at one moment."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from core.body.body import Body
from core.body.rotations import about_z
from core.body.skeleton import Array
from core.world.clip import Clip
from core.world.containers import Kept, keepers
from core.world.demeanour import Demeanour
from core.world.movables import arranged
from core.world.solids import Solids, solids_of
from core.world.things import Set

LONE = "lone"
"""The id of the one character in the world of a lone program."""
USUAL_ENERGY = 0.5


@dataclass(frozen=True, eq=False)
class Presence:
    """One character's place in the world. Their own frame has them at the origin, facing −Y."""

    body: Body
    place: tuple[float, float] = (0.0, 0.0)
    heading: float = 0.0
    """Radians: 0 faces −Y, and left is positive."""
    posture: str = "stand"
    support: str = "floor"
    """Or the name of the seat that they sit on."""
    holding: Mapping[str, str] = field(default_factory=dict)
    """The thing in each hand, by side. One that takes two hands is in both."""
    hands: Mapping[str, tuple[str, float]] = field(default_factory=dict)
    """The shape that each hand keeps, and its amount, by side."""
    style: Mapping[str, float] = field(default_factory=dict)
    """The attitude that their last move left them in."""
    tail: Clip | None = None
    """Their last frames, which give the pose and its velocity. None before they have moved."""
    name: str = ""
    """What programs call them."""
    present: bool = True
    """False while they wait out of sight."""
    energy: float = USUAL_ENERGY
    """How much they move of their own accord, from 0, nearly still, to 1, broad."""
    demeanour: Demeanour = field(default_factory=Demeanour)
    pockets: tuple[str, ...] = ()
    """The things that they have put away, in that order."""
    wearing: tuple[str, ...] = ()
    """The props that they have on."""
    shed: tuple[str, ...] = ()
    """The kinds of garment that their look has lost. They are seen in one only if they wear such a prop."""

    @property
    def belongings(self) -> tuple[str, ...]:
        """The things that go where they go."""
        return (*self.holding.values(), *self.pockets, *self.wearing)

    def to_world(self, point: Sequence[float] | Array) -> Array:
        """Points [..., (x, y, z)] of their own frame, in the world."""
        return np.asarray(point, dtype=float) @ about_z(self.heading).T + [*self.place, 0]

    def to_own(self, point: Sequence[float] | Array) -> Array:
        """Points [..., (x, y, z)] of the world, in their own frame."""
        return (np.asarray(point, dtype=float) - [*self.place, 0]) @ about_z(self.heading)

    def bearing(self, point: Sequence[float] | Array) -> float:
        """The turn in degrees, left positive, that would face them to a point of the world."""
        x, y, _ = self.to_own(point)
        return math.degrees(math.atan2(x, -y))

    @property
    def eyes(self) -> Array:
        """The point between their eyes, in the world."""
        if self.tail is None:
            return self.to_world(self.body.joint("eye.L") * [0, 1, 1])
        return (self.tail.posed.place("eye.L")[-1] + self.tail.posed.place("eye.R")[-1]) / 2


@dataclass(frozen=True, eq=False)
class World:
    people: Mapping[str, Presence]
    """By character id, in cast order."""
    things: Mapping[str, tuple[float, ...]] = field(default_factory=dict)
    """The place and quaternion of each thing that has been moved, by name."""
    time_s: float = 0.0
    set: Set = field(default_factory=Set)
    began_s: float = 0.0
    """The time of the last cut."""
    kept: Mapping[str, Kept] = field(default_factory=dict)
    """The things that have been put in or on another, by name. See `all_kept`."""

    @classmethod
    def of_one(cls, body: Body, stage: Set | None = None) -> "World":
        return cls({LONE: Presence(body)}, set=stage or Set())

    @cached_property
    def arranged(self) -> Set:
        """The set, with each chair and stool where it was left."""
        return arranged(self.set, self.things)

    @property
    def all_kept(self) -> dict[str, Kept]:
        """With those that are still in what the set has them start in."""
        had = {name for each in self.people.values() for name in each.belongings}
        unmoved = (each for each in self.set.things if each.inside and each.name not in self.things)
        kept = {each.name: Kept(each.inside or "") for each in unmoved} | dict(self.kept)
        kept = {name: each for name, each in kept.items() if name not in had and self.set.thing(each.by)}
        return {name: each for name, each in kept.items() if name not in keepers(kept, name)}

    @cached_property
    def solids(self) -> Solids:
        return solids_of(self.set, self.things)

    def with_person(self, who: str, presence: Presence) -> "World":
        return replace(self, people={**self.people, who: presence})
