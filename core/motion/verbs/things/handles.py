"""A hand that takes hold of a piece of furniture, and goes with it as it moves."""

from dataclasses import dataclass

import numpy as np

from core.body.body import Body
from core.body.rotations import X, Y, about_z, unit
from core.body.skeleton import SIGN, Array
from core.motion.solve.arms.fingers import hand_shape
from core.motion.tracks.arm_goals import Aim, Angles, Moving, Touch
from core.motion.tracks.goal_tracks import Glance, GoalTracks, Stretch
from core.motion.tracks.key_blending import Phrase
from core.motion.tracks.world_view import WorldView
from core.world.curves import ease
from core.world.movables import carried
from core.world.things import Thing

REACH_TICKS, GRASP_TICKS, RETURN_TICKS, NEAR_TICKS = 18, 3, 18, 6
NEAR_M = 0.07
"""The palm comes and goes by a point this far off the handle."""
SHOULDER_LEADS = np.radians(24)
COCKED = Angles(forward=-12, out=18, twist=-8, elbow=105, roll=-35)
"""On the way to a high handle the elbow bends first, or the hand would swing through what it is on."""
SLIP_TICKS = 7
HELP_TICKS = 4
"""How often the trunk is told where the handle has got to."""


@dataclass(frozen=True)
class Handle:
    thing: Thing
    point: Array
    """Where the palm goes, in the frame of the part that moves."""
    above: float
    """How far it is taken from above: the tangent of the angle. At 0 the palm meets it face on."""
    slip_m: float = 0.0
    """How far along the thing's X the hand slips off, to be clear of a thing that swings on along +Y."""
    elbow_out: bool = False
    """The hand will pass close before the body."""
    is_for_two: bool = False
    """The other hand has one like it, so the trunk stays square."""

    def places(self, scenery: WorldView, amounts: Array, slipped: Array | float = 0) -> Array:
        """[F, 3] in the character's frame, when the thing is moved by these amounts."""
        points = self.point + np.outer(slipped, self.slip_m * X + 0.4 * abs(self.slip_m) * Y)
        return scenery.me.to_own(carried(scenery.track(self.thing.name, amounts), points))


def from_above(body: Body, height_m: float) -> float:
    """A handle at the height of the shoulder is met face on, and a lower one from above."""
    return float(np.clip(0.9 + 2 * (body.joint("upperarm01.L")[2] - height_m) / body.arm, 0.3, 3.5))


def head_room(body: Body) -> tuple[float, float]:
    """From the body's middle, how far before it and beside it a thing must be to clear the head."""
    head = body.capsules["head"]
    return float(head.radius - head.ends[:, 1].min() + 0.05), head.radius + 0.08


def side_on(body: Body) -> float:
    """From 0 to 1. Someone with a large head and short arms turns a shoulder to what they take."""
    return float(np.interp(head_room(body)[0] / body.arm, (0.5, 0.72), (0, 1)))


def hold_on(sheet: GoalTracks, side: str, handle: Handle, moves: float, leaves: float) -> float:
    """The palm is on the handle from just before it `moves`. Returns when the arm is back.

    Key the thing's shift first.
    """
    scenery, curve = sheet.scenery, sheet.scenery.shift(handle.thing)
    there, opens, leaves = moves - GRASP_TICKS, leaves, leaves + SLIP_TICKS * bool(handle.slip_m)
    start, end = there - REACH_TICKS, leaves + RETURN_TICKS

    def places(ticks: Array) -> Array:
        return handle.places(scenery, curve.at(ticks), ease((ticks - opens) / SLIP_TICKS))

    def bearings(ticks: Array) -> Array:
        """Of the handle, from the shoulder."""
        path = sheet.footwork.path.at(ticks)
        x, y, _ = (places(ticks) - path - about_z(path[:, 2]) @ sheet.body.joint(f"upperarm01.{side}")).T
        return np.arctan2(x, -y)

    ends = np.array([there, leaves])
    (first, last), facings = places(ends), bearings(ends)
    normals = unit(about_z(facings) @ [0, 1, handle.above])
    moving = Moving(lambda at: places(at) - first, turns=lambda at: bearings(at) - facings[0])
    elbow = "down_out" if handle.elbow_out else None
    aim = Touch(None, tuple(first), tuple(normals[0]), "forward", elbow, moving)
    before, after = (
        Touch(None, tuple(place + NEAR_M * sheet.body.scale * normal), tuple(normal), "forward", elbow)
        for place, normal in zip((first, last), normals, strict=True)
    )
    keys: list[tuple[float, Aim]] = [(there - NEAR_TICKS, before), (there, aim), (leaves, aim)]
    keys += [] if handle.slip_m else [(leaves + NEAR_TICKS, after)]
    high = sheet.body.joint("upperarm01.L")[2] - 0.4 * sheet.body.arm
    keys = [*[(there - 11, COCKED)] * bool(first[2] > high), *keys]
    keys += [(leaves + 10, COCKED)] * bool(last[2] > high)
    sheet.arms[side].append(Phrase[Aim](start, keys, end, handling=True))
    twist = -SIGN[side] * SHOULDER_LEADS * side_on(sheet.body) * (not handle.is_for_two and not handle.slip_m)
    samples = np.linspace(there + 2, leaves - 1, max(round((leaves - there) / HELP_TICKS), 1) + 1)
    for since, tick in zip([start, *samples], samples, strict=False):
        reaching = Phrase[Aim](since, [(tick, aim)], end)
        sheet.stretches.append(
            Stretch(
                side,
                reaching,
                tuple(first),
                True,
                False,
                moving,
                twist,
                in_passing=True,
                square=handle.is_for_two,
            )
        )
    opened, closed = hand_shape("open", 0.5), hand_shape("grip", 0.9)
    shapes = [(there - 5, opened), (there + 1, closed), (opens - 2, closed), (opens + 3, opened)]
    sheet.fingers[side].append(Phrase(start, shapes, end, handling=True))
    sheet.glimpses.append(Glance(start, moves + 4, tuple(first), 0.6))
    sheet.want("handle", side, there + 1, opens - 1, *handle.point, thing=handle.thing.name)
    return end


def hand_for(scenery: WorldView, wanted: str) -> str | None:
    """That hand if it is empty, or else the other if it is."""
    return next((side for side in (wanted, *"RL") if side not in scenery.holding), None)
