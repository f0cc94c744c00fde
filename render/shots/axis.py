"""The 180° rule: no cut takes the camera across the axis, which is the line between the two who talk.

The camera changes sides only within a shot, as it or the people move, or by way of a neutral shot, which
looks along the axis. It belongs on the audience's side, so every move finds the same one by itself.
"""

import math
from dataclasses import dataclass, replace

import numpy as np

from core.body.rotations import about_z, apply, length, unit
from core.body.skeleton import Array
from render.shots.blocking import Blocking
from render.shots.framing import Setups
from render.shots.shot import Shot

AUDIENCE = np.array([0.4, -6.0])
"""A seat a little off the middle, so that an axis straight up the stage also has an audience's side."""
NEUTRAL_DEG = 8.0
"""A camera is on the axis if it is within this angle of it, as seen from its subject."""
NEAR, NEUTRAL, FAR = 1, 0, -1
"""The audience's side, the axis itself, and the other side."""
ARCS_DEG = (0, 15, -15, 30, -30, 45, -45, 60, -60)
ARC_COST = 0.8
"""Of a moving camera, and of each radian that it goes."""


@dataclass(frozen=True, eq=False)
class Axis:
    """Between two people on one frame, seen from above."""

    ends: Array
    """[2, 2]"""

    @classmethod
    def at(cls, blocking: Blocking, frame: int) -> "Axis | None":
        """None for someone who is alone."""
        pair = [blocking.figures[who].clip.path[frame, :2] for who in blocking.pair]
        return cls(np.array(pair)) if pair else None

    def offsets(self, places: Array) -> Array:
        """[...]: how far each is from the axis, which is negative on the far side."""
        x, y = unit(self.ends[1] - self.ends[0])
        normal = np.array([-y, x]) * math.copysign(1, (AUDIENCE - self.ends[0]) @ [-y, x])
        return np.asarray((places[..., :2] - self.ends[0]) @ normal)

    def sides(self, places: Array, targets: Array) -> Array:
        """[...] for cameras: `NEAR`, `FAR`, or `NEUTRAL` for one that is on the axis and looks along it."""
        offsets, limit = self.offsets(places), math.sin(math.radians(NEUTRAL_DEG))
        sight = (targets - places)[..., :2]
        is_on = np.abs(offsets) < limit * length(sight)
        is_along = np.abs(offsets - self.offsets(targets)) < 2 * limit * length(sight)
        return np.asarray(np.where(is_on & is_along, NEUTRAL, np.sign(offsets)))


def may_cut(blocking: Blocking, frame: int, before: Shot | None, places: Array, targets: Array) -> Array:
    """[...] of bool: whether a shot may open on this frame with each of these cameras."""
    if before is None or (axis := Axis.at(blocking, frame)) is None:
        return np.ones(places.shape[:-1], dtype=bool)
    # Two who were not in the last shot were last seen from the audience's side.
    was = NEAR
    if set(blocking.pair) <= {*before.people, *before.axis}:
        was = int(axis.sides(np.array(before.places[-1]), np.array(before.targets[-1])))
    return np.asarray(was * axis.sides(places, targets) >= 0)


def lawful(blocking: Blocking, frame: int, before: Shot | None, setups: Setups) -> Setups:
    """Those that may open on this frame. One that is a little across the axis arcs there from this side."""
    places, targets = (each[:, 0] for each in setups.at(np.array([0])))
    arcs = np.radians(ARCS_DEG if setups.arcing[-1] == 0 else ARCS_DEG[:1])
    starts = targets + apply(about_z(arcs)[:, None], places - targets)
    allowed = may_cut(blocking, frame, before, starts, np.broadcast_to(targets, starts.shape))
    arcs = arcs[allowed.argmax(axis=0)]
    costs = setups.costs + ARC_COST * ((arcs != 0) + np.abs(arcs))
    return replace(setups, arcs=arcs, costs=costs).only(allowed.any(axis=0))
