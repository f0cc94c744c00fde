"""Reads the fingers of a motion file, and turns a body's own fingers to match.

Each finger is kept as the directions of its three bones in its hand's axes, a right hand's mirrored to be a
left one. Those depend on neither rig's rest pose.
"""

from collections.abc import Mapping

import numpy as np

from core.body.body import Body
from core.body.bone_names import FINGERS
from core.body.rotations import about_x, about_y, angle_between, apply, between, inverse, length, unit, wrap
from core.body.skeleton import SIGN, Array
from core.motion.capture.recording import Recording
from core.motion.capture.rest_pose import Rig
from core.motion.tracks.pose_buffer import FLIP, MIRROR
from core.world.curves import ease

BONES = 3
MOVES, CURLED = np.radians([3, 15])
"""Fingers that neither move nor are curled this much were never recorded: they are the rig's rest pose."""
BENDS = np.radians([[-30, -8, -12], [95, 112, 85]])
"""The least and the most, of each joint from the knuckle outwards."""
WIDEST_SPREAD = np.radians(28)
SPREAD_SHOWS = 0.4
"""A finger's spread fades as the cosine of its knuckle's bend falls below this, as a real one's does."""


def read_fingers(rig: Rig, hands: Mapping[str, Array]) -> Array | None:
    """[F, 2, 5, 3, 3], given each hand's turn. What the file lacks is zero, and None if it has no fingers."""
    found = np.stack([_hand(rig, side, hands[side]) for side in SIGN], axis=1)
    return found if found.any() else None


def _hand(rig: Rig, side: str, turn: Array) -> Array:
    found = np.zeros((len(turn), len(FINGERS), BONES, 3))
    for finger, chain in enumerate(rig.fingers(side).values()):
        if len(chain) >= BONES:
            found[:, finger] = _directions(rig.recording, chain) @ turn * (1 if SIGN[side] > 0 else FLIP)
    if not (known := [finger for finger in range(1, len(FINGERS)) if found[:, finger].any()]):
        return 0 * found
    # A simple rig has one or two fingers, which stand for the others.
    found[:, 1:] = found[:, [min(known, key=lambda each: abs(each - at)) for at in range(1, len(FINGERS))]]
    curl = angle_between(found[0, 1:, 0], found[0, 1:, -1]).mean()
    return found * (curl > CURLED or angle_between(found[:1], found).max() > MOVES)


def _directions(recording: Recording, chain: list[int]) -> Array:
    """[F, 3, 3] in the world. A bone whose end the file does not give carries on from the one before."""
    found, offsets = [], length(recording.offsets)
    for bone in range(BONES):
        joint, end = chain[bone], chain[min(bone + 1, len(chain) - 1)]
        if end != joint and offsets[end] > 0.1 * offsets[chain[1]]:
            found.append(recording.places[:, end] - recording.places[:, joint])
        else:
            found.append(recording.turns[:, joint] @ recording.offsets[joint])
    return unit(np.stack(found, axis=1))


def matching_turns(body: Body, side: str, finger: int, directions: Array) -> Array:
    """[F, 3, 3, 3]: the rotations that point a finger's bones along `directions`. The thumb is finger 0."""
    turns = _hinged(unit(directions)) if finger else _aimed(body, directions)
    return turns if SIGN[side] > 0 else turns * MIRROR


def _hinged(directions: Array) -> Array:
    """The knuckle spreads and bends, and the other joints only bend."""
    _, y, z = directions[:, 0].T
    spread = np.clip(np.arctan2(y, -z), -WIDEST_SPREAD, WIDEST_SPREAD) * ease(-z / SPREAD_SHOWS)
    x, _, z = np.moveaxis(directions @ about_x(spread), -1, 0)
    turns = about_y(np.clip(wrap(np.diff(np.arctan2(-x, -z), prepend=0)), *BENDS))
    turns[:, 0] = about_x(spread) @ turns[:, 0]
    return turns


def _aimed(body: Body, directions: Array) -> Array:
    """The thumb, each of whose bones takes the shortest way from where the one before leaves it."""
    rest = np.diff([body.joint(f"finger1-{bone + 1}.L") for bone in range(BONES)], axis=0)
    turns, above = np.zeros((*directions.shape, 3)), np.eye(3)
    for bone in range(BONES):
        turns[:, bone] = between(rest[min(bone, 1)], apply(inverse(above), directions[:, bone]))
        above = above @ turns[:, bone]
    return turns
