"""Small tools for making meshes."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial import ConvexHull

from core.body.rotations import across, cross, unit
from core.body.skeleton import BONES, INDEX, Array
from render.people.body.surface import Ints, Surface


def split(quads: Ints) -> Ints:
    return np.concatenate([quads[:, [0, 1, 2]], quads[:, [0, 2, 3]]])


def grid(rows: int, columns: int, closed: bool = False) -> Ints:
    """The triangles of vertices laid out row by row. `closed` joins the last column to the first."""
    index = np.arange(rows * columns).reshape(rows, columns)
    if closed:
        index = np.c_[index, index[:, 0]]
    corners = index[:-1, :-1], index[:-1, 1:], index[1:, 1:], index[1:, :-1]
    return split(np.stack(corners, axis=-1).reshape(-1, 4))


def grid_of(values: Array, closed: bool = False) -> Ints:
    """For an array [rows, columns] with a value for each vertex."""
    return grid(values.shape[0], values.shape[1], closed)


def grids(count: int, rows: int, columns: int, closed: bool = False) -> Ints:
    """The triangles of many grids, one after another."""
    return (grid(rows, columns, closed) + rows * columns * np.arange(count)[:, None, None]).reshape(-1, 3)


def tube(path: Array, radius: ArrayLike, bone: str, colour: Array, sides: int = 6) -> Surface:
    """A round wire along a path [K, 3] that lies roughly in one plane."""
    along = unit(np.gradient(path, axis=0))
    flat = unit(across(np.linalg.svd(path - path.mean(axis=0))[2][2], along))
    turn = np.linspace(0, 2 * np.pi, sides, endpoint=False)[:, None]
    ring = np.cos(turn) * flat[:, None] + np.sin(turn) * cross(along, flat)[:, None]
    points = path[:, None] + np.reshape(radius, (-1, 1, 1)) * ring
    return rigid(points, grid(len(path), sides, closed=True), bone, colour)


def hull_reach(cloud: Array, origins: Array, directions: Array) -> Array:
    """How far rays from inside the convex hull of `cloud` go before they leave it."""
    planes = ConvexHull(cloud).equations
    towards = directions @ planes[:, :-1].T
    gaps = -planes[:, -1] - origins @ planes[:, :-1].T
    return np.where(towards > 0.05, gaps / np.maximum(towards, 0.05), np.inf).min(axis=-1)


def rigid(points: Array, triangles: Ints, bone: str, colours: ArrayLike) -> Surface:
    """A surface that rides on one bone."""
    points = points.reshape(-1, 3)
    weights = np.zeros((len(points), len(BONES)))
    weights[:, INDEX[bone]] = 1
    return Surface(points, triangles, weights, np.ones_like(points) * np.reshape(colours, (-1, 3)))


def chain(at: ArrayLike, knots: Sequence[tuple[float, str]]) -> Array:
    """Weights [N, B] that pass from bone to bone. Each knot is a value of `at`, ascending, and its bone."""
    weights, places = np.zeros((np.size(at), len(BONES))), [place for place, _ in knots]
    for share, (_, bone) in zip(np.eye(len(knots)), knots, strict=True):
        weights[:, INDEX[bone]] += np.interp(np.ravel(at), places, share)
    return weights


def bump(value: ArrayLike, at: float, width: float) -> Array:
    return np.exp(-(((np.asarray(value) - at) / width) ** 2))


def linear(colour: str) -> Array:
    """A colour written as #rrggbb, as linear RGB."""
    return (np.array(list(bytes.fromhex(colour[1:]))) / 255) ** 2.2


def ramp(value: ArrayLike, low: ArrayLike, high: ArrayLike) -> Array:
    """Rises smoothly from 0 at `low` to 1 at `high`, whichever is the greater."""
    share = np.clip((np.asarray(value) - low) / np.subtract(high, low), 0, 1)
    return share * share * (3 - 2 * share)
