"""What a hand can change on a thing without moving it: a door, a drawer, a lid, curtains or a light.

A thing's fitting is one number. A door, a drawer or a lid is open at 1, and curtains are shut at 1. A light
is on at 1 and off at −1, and at 0 is as the set has it. The number is kept as a pose among those of the
things, so many metres above its thing, and is carried from move to move as they are.
"""

import numpy as np

from core.body.rotations import Z
from core.body.skeleton import Array
from core.world.movables import Poses
from core.world.things import Thing

ROOM_LIGHTS = ("pendant", "wall_lamp")
"""The kinds that the switch by the door works."""
LAMPS = (*ROOM_LIGHTS, "lamp", "table_lamp", "lantern")


def fitting_of(thing: Thing) -> str:
    """The name of its track. It has a space in it, which no thing's name has."""
    return f"{thing.name} fitting"


def setting_of(thing: Thing, poses: Poses) -> float:
    pose = poses.get(fitting_of(thing))
    return pose[2] - thing.position[2] if pose else 0.0


def fitting_track(thing: Thing, settings: Array) -> Array:
    """[F, 7]"""
    return np.c_[thing.position + np.outer(settings, Z), np.tile([0.0, 0, 0, 1], (len(settings), 1))]
