"""Merges a figure into one mesh that is quick to skin, decimated to the detail that a picture can show."""

from functools import cache, partial

import numpy as np
from scipy import sparse

from core.body.rotations import cross, length, unit
from core.body.skeleton import INDEX, Array
from grammars.vocabulary import ARKIT_SHAPES
from render.people.body.surface import Ints, blend
from render.people.parts import Figure, Floats

FINE_BONES = [index for name, index in INDEX.items() if name.startswith(("head", "eye", "finger"))]
FINE_SHARE = 0.55
"""Heads and fingers are merged in smaller cells than the rest."""
FACE_PARTS, FACE_SHARE, LEGS_CELL_M = ("skin", "eyes", "brows", "mouth"), 0.15, 0.05
"""In a close-up the face has cells smaller still, and the legs, which are out of sight, large ones."""
CLEAN_HEMS_M, HEM_SHARE = 0.016, 0.2
"""With cells up to this size a hem can be seen, and would look frayed unless its own were smaller."""


class Puppet:
    """Vertices within `cell_m` of each other are merged, if they are of one part, bone and colour."""

    def __init__(self, figure: Figure, cell_m: float = 0.0, close_up: bool = False) -> None:
        self.figure, parts, count = figure, figure.parts, len(figure.bind_joints)
        sizes = [len(part.vertices) for part in parts]
        starts = np.cumsum([0, *sizes])
        points, normals, colours, bones, weights = (
            np.concatenate([getattr(part, name) for part in parts])
            for name in ("vertices", "normals", "colours", "bones", "weights")
        )
        triangles = np.concatenate([part.triangles + at for part, at in zip(parts, starts, strict=False)])
        paint = np.c_[colours, np.repeat([part.roughness for part in parts], sizes)]
        cell, fine = np.arange(len(points)), np.isin(bones[:, 0], FINE_BONES)
        if cell_m:
            size = cell_m * np.where(fine, FINE_SHARE, 1)
            if cell_m <= CLEAN_HEMS_M:
                size[_hems(triangles, len(points)) & ~fine] = HEM_SHARE * cell_m
            if close_up:
                size[fine & np.repeat([part.name in FACE_PARTS for part in parts], sizes)] = (
                    FACE_SHARE * cell_m
                )
                size[(points[:, 2] < figure.bind_joints[0, 2]) & ~fine] = LEGS_CELL_M
            groups = np.repeat(range(len(parts)), sizes) * count + bones[:, 0] * fine
            cell = _cells(
                points / size[:, None], normals, colours, groups * 8 + np.unique(size, return_inverse=True)[1]
            )
        # By area, or a line of stitches, with its many vertices, would colour the whole cell.
        a, b, c = points[triangles.T].astype(float)
        area = np.bincount(triangles.ravel(), np.repeat(length(cross(b - a, c - a)), 3)) + 1e-12
        merge = sparse.csr_matrix((area / np.bincount(cell, area)[cell], (cell, np.arange(len(cell)))))
        self.triangles = cell[triangles[distinct_rows(cell[triangles])]]
        self.part_of = (merge @ np.repeat(range(len(parts)), sizes)).round().astype(int)
        self.paint = (merge @ paint).astype(np.float32)
        self._rest = np.c_[merge @ points, unit(merge @ normals)].T.astype(np.float32, order="C")
        self._weights = (merge @ blend(bones, weights, count)).astype(np.float32)
        self._weights.eliminate_zeros()
        self._shape = cache(partial(_shape, figure, starts, merge))
        """Most are never used, so each is made when it is first asked for."""

    def pose(self, places: Array, turns: Array, face: Array, into: Floats) -> None:
        """Write one frame's vertices and normals into the first six columns of `into` [V, ≥ 6]."""
        rest = self._rest.copy()
        for shape in np.flatnonzero(np.abs(face) > 1e-3):
            where, offsets = self._shape(ARKIT_SHAPES[shape])
            rest.ravel()[where] += np.float32(face[shape]) * offsets
        skin_into(into, rest, self._weights, self.figure.skin_matrices(places, turns))


def skin_into(into: Floats, rest: Floats, weights: sparse.csr_matrix, matrices: Array) -> None:
    """Skins vertices and normals [6, V] by `weights` [V, bones] and `matrices` [bones, 3, 4]."""
    skin = np.ascontiguousarray((weights @ matrices.reshape(-1, 12).astype(np.float32)).T).reshape(3, 4, -1)
    into[:, :3] = (np.einsum("ijv,jv->iv", skin[:, :3], rest[:3]) + skin[:, 3]).T
    into[:, 3:6] = np.einsum("ijv,jv->iv", skin[:, :3], rest[3:]).T


def _cells(places: Array, normals: Array, colours: Array, groups: Ints) -> Ints:
    """Each vertex's cell, from 0. `places` are measured in cells."""
    # The side that a vertex faces keeps the two walls of a finger or a cuff apart.
    facing = (normals @ np.array([[0.8, 0.6], [0.5, -0.7], [0.3, 0.4]])) > 0
    tone = np.floor(np.sqrt(colours.sum(axis=1) / 3) * 4)
    keys = np.c_[np.floor(places), facing, tone, groups].astype(np.int64)
    keys -= keys.min(axis=0)
    return np.unique(np.ravel_multi_index(tuple(keys.T), keys.max(axis=0) + 1), return_inverse=True)[1]


def _hems(triangles: Ints, count: int) -> np.ndarray:
    """[V]: whether each vertex is on an edge of its surface, or next to one that is."""
    edges = np.sort(triangles[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2), axis=1).astype(np.int64)
    keys, uses = np.unique(edges @ [count, 1], return_counts=True)
    on_edge = np.zeros(count, bool)
    on_edge[np.concatenate(np.divmod(keys[uses == 1], count))] = True
    on_edge[triangles[on_edge[triangles].any(axis=1)]] = True
    return on_edge


def distinct_rows(triangles: Ints) -> Ints:
    """Those that have three corners, and repeat no earlier one."""
    ordered = np.sort(triangles, axis=1).astype(np.int64)
    whole = (np.diff(ordered, axis=1) > 0).all(axis=1)
    first = np.unique(ordered[whole] @ [1 << 40, 1 << 20, 1], return_index=True)[1]
    return np.flatnonzero(whole)[np.sort(first)]


def _shape(figure: Figure, starts: Ints, merge: sparse.csr_matrix, name: str) -> tuple[Ints, Floats]:
    """Where in the flattened rest pose [6, V] a shape adds, and what."""
    dense = np.zeros((starts[-1], 6), dtype=np.float32)
    for part, start in zip(figure.parts, starts, strict=False):
        if shape := part.shapes.get(name):
            dense[shape.vertices + start] = np.c_[shape.offsets, shape.normals]
    flat = (merge @ dense).T.ravel()
    where = np.flatnonzero(flat)
    return where, flat[where].astype(np.float32)
