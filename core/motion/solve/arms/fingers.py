"""Poses the fingers. A hand shape is five curls from 0 to 1, thumb first, and one spread."""

import numpy as np

from core.body.rotations import about_x, about_y, about_z, from_vector, unit
from core.body.skeleton import INDEX, SIGN, Array
from core.motion.tracks.goal_tracks import GoalTracks
from core.motion.tracks.key_blending import layer
from core.motion.tracks.pose_buffer import MIRROR, Pose
from core.world.curves import delayed, ease

SHAPES = {
    "relaxed": (0.35, 0.22, 0.3, 0.35, 0.4, 0.1),
    "fist": (1, 1, 1, 1, 1, 0),
    "point": (0.9, 0, 0.92, 0.97, 1, 0),
    "two": (0.9, 0, 0, 0.97, 1, 0.9),
    "three": (0.9, 0, 0, 0, 1, 0.9),
    "open": (0, 0.02, 0.02, 0.04, 0.05, 1),
    "grip": (0.6, 0.55, 0.58, 0.6, 0.62, 0.3),
    "flat": (0.25, 0.02, 0.02, 0.02, 0.02, 0),
    "thumb": (-0.5, 1, 1, 1, 1, 0),
    "tips": (0.55, 0.3, 0.3, 0.33, 0.38, 0.5),
    "pinch": (0.85, 0.5, 0.56, 0.68, 0.75, 0.1),
}
FINGER_BENDS = np.radians([78, 98, 58])
"""Of each joint, in a fist."""
SPREADS = np.radians([-7, -1, 5, 12])
THUMB_AXES = unit(np.array([[1.0, 0.15, -0.35], [0.75, 0.1, -0.65], [0.65, 0.0, -0.75]]))
THUMB_BENDS = np.radians([22, 38, 48])
THUMB_OPENS = np.radians(26)
"""Into the plane of the palm, as the hand opens."""
LAG_TICKS = 1.5


def hand_shape(name: str, amount: float = 1.0) -> Array:
    relaxed = np.array(SHAPES["relaxed"])
    return relaxed + amount * (np.array(SHAPES[name]) - relaxed)


def finger_turns(side: str, finger: int, curl: Array, spread: Array) -> Array:
    """[F, 3, 3, 3]: the rotations of a finger's three bones. The thumb is finger 0; `spread` is radians."""
    if finger == 0:
        turns = from_vector(curl[:, None, None] * THUMB_BENDS[:, None] * THUMB_AXES)
        turns[:, 0] = about_z(THUMB_OPENS * np.clip(1 - 1.6 * curl, 0, 1)) @ turns[:, 0]
    else:
        turns = about_y(curl[:, None] * FINGER_BENDS)
    turns[:, 0] = about_x(spread) @ turns[:, 0]
    return turns if SIGN[side] > 0 else turns * MIRROR


def finger_bones(side: str, finger: int) -> list[int]:
    return [INDEX[f"finger{finger + 1}-{n}.{side}"] for n in (1, 2, 3)]


def shape_fingers(pose: Pose, sheet: GoalTracks, ticks: Array, curl: Array, seated: Array) -> None:
    """A relaxed hand curls as the style says; a `hand` beat's shape stays; a gesture's comes and goes."""
    curls = np.stack([np.interp(curl, (0, 0.3, 1), (0, each, 1)) for each in SHAPES["relaxed"][:5]], axis=1)
    relaxed = np.column_stack([curls, 0.15 * (1 - curl)])
    for side in SIGN:
        # Seated, the right hand lies flat on the floor; lying down, both nearly do.
        rest = loose = relaxed * (1 - seated * (0.9 if side == "R" else 0.4))[:, None]
        rest = layer(sheet.base.fingers[side], ticks, rest)
        for start, end, name, amount in sheet.hands[side]:
            wanted = loose if name == "relaxed" else loose + amount * (np.array(SHAPES[name]) - loose)
            rest = rest + ease((ticks - start) / (end - start))[:, None] * (wanted - rest)
        track = (
            delayed(layer(sheet.fingers[side], ticks, rest), ticks, LAG_TICKS)
            if sheet.fingers[side]
            else rest
        )
        for finger, spread in enumerate((0, *SPREADS)):
            pose.local[:, finger_bones(side, finger)] = finger_turns(
                side, finger, track[:, finger], spread * track[:, 5]
            )
