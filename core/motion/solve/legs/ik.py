"""Inverse kinematics for the legs: lowers the pelvis until both feet are in reach, then solves each knee."""

from collections.abc import Mapping

import numpy as np

from core.body.rotations import X, about_x, about_z, apply, dot, from_vector, hanging, inverse, length, unit
from core.body.skeleton import INDEX, SIGN, Array
from core.motion.solve.legs.feet import Foot
from core.motion.tracks.goal_tracks import GoalTracks
from core.motion.tracks.pose_buffer import Pose
from core.world.clip import Posed
from core.world.curves import cover

STRAIGHTEST_KNEE = np.radians(4)
STEP_TICKS, MOMENT_TICKS = 8, 2
KNEE_SNAP_MS2, SOFTER = 54, 0.016
EASING = 0.005
"""A leg begins to give within about this share of its full length."""
KNEE_FOLLOWS_FOOT = 0.65


def two_bones(line: Array, hinge: Array, upper: float, lower: float, way: float) -> tuple[Array, Array]:
    """The upper bone's orientation and the joint's bend, for a limb whose ends are `line` apart.

    `way` is 1 for a knee, which folds back about `hinge`, and −1 for an elbow, which folds forward.
    """
    cosine = (dot(line, line) - upper**2 - lower**2) / (2 * upper * lower)
    bend = np.arccos(np.clip(cosine, -1, 1))
    lead = np.arctan2(lower * np.sin(bend), upper + lower * np.cos(bend))
    return hanging(line, hinge) @ about_x(-way * lead), bend


def _hip(pose: Pose, side: str) -> tuple[Array, Array]:
    """The hip joint's place, and the pelvis's orientation."""
    turn = about_z(pose.path[:, 2]) @ pose.local[:, 0]
    offset = pose.body.joint(f"upperleg01.{side}") - pose.body.joint("root")
    return pose.place_of(pose.pelvis) + turn @ offset, turn


def overreach(pose: Pose, feet: Mapping[str, Foot]) -> Array:
    """[F]: how much too high the pelvis is for both legs to reach their feet."""
    reach = pose.body.leg * np.cos(STRAIGHTEST_KNEE / 2)
    excess = np.full(len(pose.path), -np.inf)
    for side, foot in feet.items():
        line = _hip(pose, side)[0] - foot.ankle
        highest = np.sqrt(np.maximum(reach**2 - line[:, 0] ** 2 - line[:, 1] ** 2, (0.3 * reach) ** 2))
        excess = np.maximum(excess, line[:, 2] - highest)
    return excess


def lower_pelvis(
    pose: Pose,
    sheet: GoalTracks,
    feet: Mapping[str, Foot],
    walking: Array,
    seated: Array,
    freedom: Array | float = 1.0,
) -> None:
    """Come down smoothly, and no further than it takes for both legs to reach their feet."""
    excess = overreach(pose, feet)
    # In a walk the whole step is lowered alike, which keeps the rise and fall that the style asks for.
    steady = walking * cover(np.maximum(excess, 0), sheet.frames(STEP_TICKS))
    # A standing knee eases into its straightest, where it would otherwise lock with a jolt.
    lacking: Array = excess - steady
    give = EASING * pose.body.leg * (1 - walking)
    drop = steady + cover((lacking + np.hypot(lacking, give)) / 2, sheet.frames(MOMENT_TICKS))
    # At a join, the pelvis may not already be low for a step that is still to come.
    pose.pelvis[:, 2] -= np.maximum(freedom * drop, excess) * (1 - seated)


def knee_snap(pose: Pose, posed: Posed, sheet: GoalTracks, walking: Array) -> Array:
    """How much lower the pelvis should ride where a knee snaps. A nearly straight knee is the jumpiest."""
    snaps = np.zeros(len(walking))
    if walking.any() and len(walking) > 2:
        knees = np.stack([posed.place(f"lowerleg01.{side}") - pose.path * [1, 1, 0] for side in SIGN], axis=1)
        snaps[1:-1] = length(np.diff(knees, n=2, axis=0)).max(axis=1) * sheet.fps**2 > KNEE_SNAP_MS2
    return SOFTER * pose.body.leg * cover(snaps * (walking > 0), sheet.frames(STEP_TICKS))


def solve_leg(
    pose: Pose, side: str, foot: Foot, knee_out: Array | float = 0, hinge: Array | None = None
) -> None:
    body, (hip, pelvis) = pose.body, _hip(pose, side)
    line = foot.ankle - hip
    if hinge is None:
        level = unit(KNEE_FOLLOWS_FOOT * foot.turn @ X + (1 - KNEE_FOLLOWS_FOOT) * pelvis @ X)
        hinge = apply(hanging(line, level), about_z(SIGN[side] * knee_out) @ X)
    lengths = (
        body.span(f"upperleg01.{side}", f"lowerleg01.{side}"),
        body.span(f"lowerleg01.{side}", f"foot.{side}"),
    )
    line *= np.minimum(1, body.leg / np.maximum(length(line), 1e-6))[:, None]
    thigh, bend = two_bones(line, hinge, *lengths, way=1)
    pose.aim(f"upperleg01.{side}", pelvis, thigh)
    pose.set(f"lowerleg01.{side}", about_x(bend))
    pose.set(f"foot.{side}", inverse(thigh @ about_x(bend)) @ foot.turn)
    pose.local[:, toe_bones(side)] = about_x(-foot.toes)[:, None]


def toe_bones(side: str) -> list[int]:
    return [INDEX[f"toe{toe}-1.{side}"] for toe in range(1, 6)]


def swivel_line(pose: Pose, side: str, frames: int) -> Array:
    """[frames, 3]: the direction from the hip to the ankle on the first frames, in the pelvis's axes."""
    names = [f"{name}.{side}" for name in ("upperleg01", "lowerleg01", "foot")]
    hip, knee, ankle = map(pose.body.joint, names)
    thigh, shin = (pose.local[:frames, INDEX[name]] for name in names[:2])
    return unit(thigh @ (knee - hip) + thigh @ shin @ (ankle - knee))


def swivel_leg(pose: Pose, side: str, turn: Array) -> None:
    """Turn a leg by rotation vectors along its `swivel_line`, which leaves the foot where it is."""
    thigh, shin, foot = (
        pose.local[: len(turn), INDEX[f"{name}.{side}"]] for name in ("upperleg01", "lowerleg01", "foot")
    )
    swivelled = from_vector(turn) @ thigh
    foot[:] = inverse(swivelled @ shin) @ thigh @ shin @ foot
    thigh[:] = swivelled
