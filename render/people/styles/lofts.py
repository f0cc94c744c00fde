"""The three shapes that figures are made of: stacked rings, swept wires and balls."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.interpolate import PchipInterpolator

from core.body.rotations import across, cross, unit
from core.body.skeleton import Array
from render.people.body.modelling import grid, rigid
from render.people.body.surface import Surface

SPECK = 1e-3
"""The share of a radius that closes an end. At 0 its triangles would have no normal."""


def between(knots: ArrayLike, values: ArrayLike, at: ArrayLike, straight: bool = False) -> Array:
    """Values [K, ...] at other places, with no overshoot, and level beyond the ends."""
    knots, values = np.asarray(knots, dtype=float), np.asarray(values, dtype=float)
    at = np.clip(at, knots[0], knots[-1])
    if straight:
        return np.stack([np.interp(at, knots, each) for each in np.eye(len(knots))], axis=-1) @ values
    return PchipInterpolator(knots, values)(at)


def squared(points: Array, squareness: float) -> Array:
    """Points [..., N] pushed out towards the corners of a box. At 2 they stay where they are."""
    return points / (np.abs(unit(points)) ** squareness).sum(axis=-1, keepdims=True) ** (1 / squareness)


def rings(
    centres: Array,
    radii: Array,
    weights: Array,
    colours: ArrayLike,
    sides: int,
    squareness: float = 2.0,
    twists: ArrayLike = 0.0,
) -> Surface:
    """Level rings, from the top down. `radii` [R, 2] are along X and Y; `twists` are in sides."""
    turn = 2 * np.pi * (np.arange(sides) + np.reshape(twists, (-1, 1))) / sides
    ways = squared(np.stack([np.sin(turn), -np.cos(turn), 0 * turn], axis=-1), squareness)
    points = centres[:, None] + ways * np.c_[radii, np.zeros(len(radii))][:, None]
    tones = np.repeat(np.broadcast_to(colours, (len(centres), 3)), sides, axis=0)
    triangles = grid(len(centres), sides, closed=True)[:, ::-1]
    return Surface(points.reshape(-1, 3), triangles, np.repeat(weights, sides, axis=0), tones)


def wire(
    path: Array, radii: ArrayLike, flat: Array, colour: ArrayLike, sides: int, bone: str = "head"
) -> Surface:
    """A closed tube along a path [K, 3]. `radii` [K, 2] are across `flat`, and along it."""
    along, both = unit(np.gradient(path, axis=0)), np.broadcast_to(radii, (len(path), 2)).copy()
    both[[0, -1]] *= SPECK
    up = unit(across(flat, along))
    turn = np.linspace(0, 2 * np.pi, sides, endpoint=False)[:, None]
    ring = (
        np.cos(turn) * (both[:, :1] * cross(up, along))[:, None] + np.sin(turn) * (both[:, 1:] * up)[:, None]
    )
    tones = np.repeat(np.broadcast_to(colour, (len(path), 3)), sides, axis=0)
    return rigid(path[:, None] + ring, grid(len(path), sides, closed=True), bone, tones)


def ball(centre: ArrayLike, radii: ArrayLike, colour: Array, sides: int, bone: str = "head") -> Surface:
    rows = max(sides // 2 + 1, 4)
    down, turn = (
        np.linspace(SPECK, np.pi - SPECK, rows)[:, None],
        np.linspace(0, 2 * np.pi, sides, endpoint=False),
    )
    ways = np.broadcast_arrays(np.sin(down) * np.sin(turn), -np.sin(down) * np.cos(turn), np.cos(down))
    return rigid(
        np.stack(ways, axis=-1) * radii + centre, grid(rows, sides, closed=True)[:, ::-1], bone, colour
    )


def toward(round_rad: ArrayLike, up_rad: ArrayLike, radius: ArrayLike = 1.0) -> Array:
    """Points [..., 3] by their angles to the left of the front and above the level."""
    level = np.cos(up_rad)
    ways = np.broadcast_arrays(np.sin(round_rad) * level, -np.cos(round_rad) * level, np.sin(up_rad))
    return np.stack(ways, axis=-1) * np.asarray(radius)[..., None]
