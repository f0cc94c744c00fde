"""A pocketed thing rides inside its owner's hips. That is what hides it, however a move is cut or retimed."""

import numpy as np

from core.body.rotations import length
from core.body.skeleton import Array
from core.world.clip import Posed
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
