"""A pocketed thing rides inside its owner's hips. That is what hides it, however a move is cut or retimed."""

import numpy as np

from core.body.rotations import about_z, length, to_quaternion
from core.body.skeleton import Array
from core.world.clip import Posed
from core.world.containers import is_container, is_in_hollow
from core.world.performance import Performance

INSIDE_M = 0.04


def pocket_of(posed: Posed) -> Array:
    """[F, 3]"""
    return posed.place("root")


def is_pocketed(performance: Performance, name: str) -> np.ndarray:
    """[F] of bool."""
    if (track := performance.things.get(name)) is None:
        return np.zeros(performance.frames, dtype=bool)
    gaps = [length(track[:, :3] - pocket_of(clip.posed)) for clip in performance.clips.values()]
    return np.min(gaps, axis=0) < INSIDE_M


def is_stowed(performance: Performance, name: str) -> np.ndarray:
    """[F] of bool: whether it is inside another thing."""
    start, found = performance.start, np.zeros(performance.frames, dtype=bool)
    if (track := performance.things.get(name)) is None:
        return found | ((kept := start.all_kept.get(name)) is not None and not kept.pose)
    for each in (each for each in start.set.things if is_container(each) and each.name != name):
        rest = start.things.get(each.name) or (*each.position, *to_quaternion(about_z(each.heading)))
        poses = performance.things.get(each.name, np.array(rest))
        found |= is_in_hollow(start.set, each, poses, track[:, :3])
    return found


def is_put_away(performance: Performance, name: str) -> np.ndarray:
    """[F] of bool: in a pocket, or inside another thing."""
    return is_pocketed(performance, name) | is_stowed(performance, name)
