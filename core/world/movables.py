"""The furniture that people move: chairs and stools slide, a door's leaf swings, and a window's sash lifts.

Each is moved by one number: metres back, radians open or metres up. A pose is a place and a quaternion, as
`World.things` keeps it. A door's is that of the middle of its leaf.
"""

import math
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from core.body.rotations import Z, about_z, apply, wrap
from core.body.skeleton import Array
from core.world.things import Set, Thing

Poses = Mapping[str, tuple[float, ...]]
LEAF_M, KNOB_M, KNOB_OUT_M = 0.044, 0.028, 0.075
"""The leaf's thickness, the knob's radius, and from the middle of the one to the middle of the other."""
OPEN_DOOR, OPEN_SASH_M = math.radians(85), 0.28
AJAR = 0.01
"""A door or a window whose `opening` is no more than this is shut."""
SASH_M = 0.03
"""From the wall to a window's glass."""
SASH_LIFT_M = (0.095, 0.085)
"""The bar that a sash is lifted by: how far it stands out of the wall, and above the sill."""


def slides(thing: Thing) -> bool:
    return thing.kind in ("chair", "stool")


def opens(thing: Thing) -> bool:
    return thing.kind in ("door", "window")


def arranged(stage: Set, poses: Poses) -> Set:
    """The set with each chair and stool where it was left."""
    if not any(slides(each) and each.name in poses for each in stage.things):
        return stage
    things = (
        replace(each, position=(at[0], at[1], at[2]))
        if slides(each) and (at := poses.get(each.name))
        else each
        for each in stage.things
    )
    return replace(stage, things=tuple(things))


def opening(thing: Thing, poses: Poses) -> float:
    """How far a door or a window is open. It is 0 for anything else."""
    if not opens(thing) or (pose := poses.get(thing.name)) is None:
        return 0.0
    if thing.kind == "window":
        return pose[2] - thing.position[2]
    return hinge_side(thing) * float(wrap(headings_of(np.array(pose)) - thing.heading))


def widest(thing: Thing) -> float:
    """The `opening` of a door or a window that stands open."""
    return OPEN_DOOR if thing.kind == "door" else min(OPEN_SASH_M, 0.4 * thing.size[2])


def track_of(thing: Thing, amounts: Array) -> Array:
    """[F, 7]: its poses when it is moved by these amounts [F]."""
    headings = np.full(len(amounts), thing.heading)
    if thing.kind == "door":
        half = np.array([hinge_side(thing) * thing.size[0] / 2, 0, 0])
        headings = headings + hinge_side(thing) * amounts
        shifts = about_z(headings) @ half - about_z(thing.heading) @ half
    else:
        shifts = np.outer(amounts, Z if thing.kind == "window" else about_z(thing.heading)[:, 1])
    zeros = np.zeros((len(amounts), 2))
    return np.c_[shifts + thing.position, zeros, np.sin(headings / 2), np.cos(headings / 2)]


def headings_of(poses: Array) -> Array:
    """[...], of upright poses [..., 7]."""
    return 2 * np.arctan2(poses[..., 5], poses[..., 6])


def carried(track: Array, point: Array) -> Array:
    """[F, 3]: where a point of a thing's own frame goes."""
    return track[:, :3] + apply(about_z(headings_of(track)), point)


def hinge_side(door: Thing) -> float:
    """1 if its leaf runs from the hinge along its own +X. It opens towards its own +Y, out of the room."""
    return math.copysign(1, round(math.sin(door.heading), 6) or -door.position[0])


def knob_of(door: Thing, face: float) -> Array:
    """The middle of a knob, in the leaf's frame. `face` is −1 for the room's side and 1 for the other."""
    return np.array([hinge_side(door) * 0.41 * door.size[0], face * KNOB_OUT_M, 0.48 * door.size[2]])
