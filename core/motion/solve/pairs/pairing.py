"""What two people are to do at one moment, and the poses that are found for it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from core.body.body import Spot
from core.body.rotations import about_x, about_z
from core.body.skeleton import SIGN, Array
from core.motion.solve.arms.kinematics import ELBOW, WRIST, arm_angles, upper_turn
from core.motion.tracks.arm_goals import Aim, Angles, Joints
from core.motion.tracks.goal_tracks import EXACT_COLUMNS, HEAD, KNEES, PELVIS, SHIFT, SHRUGS, SPINE
from core.world.clip import Posed
from core.world.trunk_surface import REGIONS


def bend(leg_m: float = 0.0, **parts: Any) -> Array:
    """Columns of an exact pose, from `spine`, `pelvis` and `head` in degrees and `shift` in leg lengths."""
    columns, places = (
        np.zeros(EXACT_COLUMNS),
        {"spine": SPINE, "pelvis": PELVIS, "head": HEAD, "knees": KNEES},
    )
    columns[SHIFT] = np.multiply(parts.pop("shift", 0), leg_m)
    for side in SIGN:
        columns[SHRUGS[side]] = np.radians(parts.get("shrug", 0))
    for name in parts.keys() - {"shrug"}:
        columns[places[name]] = np.radians(parts[name])
    return columns


@dataclass(frozen=True)
class Contact:
    """A spot of one person on a spot of the other, or anywhere in a region such as "back.L"."""

    who: int
    """0 for the doer, and 1 for the other."""
    part: str
    spot: str
    level: float = 0.0
    """In a region, the wished height, as `on_trunk` counts it."""
    standoff_m: float = 0.0
    """For a hand that is still on its way: how far off it is. In a region it is then at the side."""
    ends: tuple[Spot, Spot] | None = None
    """The two places themselves, where they are no named spots. The first is on the bone of `part`."""

    @property
    def region(self) -> Array | None:
        return REGIONS.get(self.spot.partition(".")[0])


@dataclass(frozen=True)
class Pairing:
    """What two people are to do at one moment. Each pair has the doer's first."""

    contacts: Sequence[Contact]
    arms: tuple[Mapping[str, Angles | Joints], Mapping[str, Angles | Joints]]
    """About how each arm that takes part is held, by side."""
    bends: tuple[Mapping[str, Any], Mapping[str, Any]] = ({}, {})
    """And the rest of the body, as `bend` takes it."""
    apart: float = 0.9
    """Roughly, between the two chests, as a share of the doer's arm."""
    aside: float = 0.0
    """How far to their left the doer stands, in the same unit."""
    stride: float = 0.0
    """How far the doer's left foot is ahead of the right, as a share of the leg."""
    yields: float = 1.0
    """How readily the other moves to make it possible."""
    heads_apart_m: float = 0.14
    """With more than a hand's breadth, they look at each other."""
    embraces: bool = False
    """The trunks are to meet."""
    leans_back: bool = False
    """The doer needs room behind them."""
    abreast: float | None = None
    """The doer stands beside the other, who does not turn, and faces so many radians to their left."""
    stands_clear: bool = False
    """The doer stands where both could be upright with their arms hanging."""
    simpler: "Pairing | None" = None
    """For two who sit: what to try if this can't be done."""


@dataclass(frozen=True, eq=False)
class Placed:
    """One person's part of a solution."""

    station: Array
    pose: Array
    rest: Array
    """What `pose` is when they do nothing."""
    leg_m: float
    arms: Mapping[str, Aim | None] = field(default_factory=dict)

    def bent(self, share: float = 1.0, **parts: Any) -> "Placed":
        """With that share of its own bend, and more as `bend` takes it."""
        return replace(self, pose=self.rest + share * (self.pose - self.rest) + bend(self.leg_m, **parts))

    def swung(self, out: float = 0, forward: float = 0, elbow: float = 0) -> "Placed":
        """With its solved arms swung about the shoulders, and bent further, by so many degrees."""
        turn, arms = about_z(np.radians(out)) @ about_x(-np.radians(forward)), dict(self.arms)
        for side, aim in self.arms.items():
            if isinstance(aim, Joints):
                was = np.array(aim.angles)
                angles = arm_angles(turn @ upper_turn(was), was[ELBOW] + np.radians(elbow), was[WRIST])
                arms[side] = Joints(tuple(angles), is_pinned=False)
        return replace(self, arms=arms)

    def without(self, sides: Sequence[str]) -> "Placed":
        return replace(self, arms={side: aim for side, aim in self.arms.items() if side not in sides})

    def holding(self, aim: Aim | None, sides: Sequence[str] = ()) -> "Placed":
        """With those arms in this pose instead, or else every arm that takes part."""
        return replace(self, arms={**self.arms, **dict.fromkeys(sides or self.arms, aim)})


@dataclass(frozen=True, eq=False)
class Solution:
    people: tuple[Placed, Placed]
    slides: Array
    """[contacts, 2]: for one in a region, its level and its angle."""
    posed: tuple[Posed, Posed]
    unknowns: Array
