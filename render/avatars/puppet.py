"""Merges a character's surfaces into one mesh that is quick to skin, at the detail a picture can show."""

from functools import cache

import numpy as np
from scipy import sparse

from core.body.avatar.drivers import FACE_BONES
from core.body.avatar.loading import RiggedModel
from core.body.rotations import length, unit
from core.body.skeleton import BONES, Array
from render.avatars.coats import coats_of
from render.avatars.drive import skin_matrices
from render.people.body.surface import Ints, blend
from render.people.parts import Floats
from render.people.puppet import FINE_BONES, distinct_rows, skin_into

UV_CELLS = 48
"""Vertices that are further apart on the texture than one of so many cells keep their own UVs."""


class AvatarPuppet:
    """Vertices of one surface that share a cell move to one place, and the triangles between them go.

    They stay separate where their UVs or normals differ, so seams keep their textures and never open.
    """

    def __init__(self, rig: RiggedModel, cell_m: float = 0.0, fine_cell_m: float = 0.0) -> None:
        """`fine_cell_m` is for the head and the fingers. A cell of 0 merges nothing."""
        self.rig, self.coats = rig, coats_of(rig)
        sizes = [len(each.points) for each in self.coats]
        self._starts, coat_of = np.cumsum([0, *sizes]), np.repeat(range(len(sizes)), sizes)
        points, normals, colours, uv = (
            np.concatenate([getattr(each, name) for each in self.coats])
            for name in ("points", "normals", "colours", "uv")
        )
        bones = rig.drivers[np.concatenate([each.surface.nodes for each in self.coats])].clip(0)
        weights = np.concatenate([each.surface.weights for each in self.coats])
        triangles = np.concatenate(
            [each.surface.triangles + at for each, at in zip(self.coats, self._starts, strict=False)]
        )

        is_fine = np.isin(bones[:, 0], FINE_BONES) | (bones[:, 0] >= len(BONES))
        size = np.where(is_fine, fine_cell_m, cell_m)[:, None]
        cells = np.where(size > 0, np.floor(points / np.maximum(size, 1e-6)), np.arange(len(points))[:, None])
        place = _numbered(cells, coat_of, bones[:, 0] * is_fine, size > 0)
        kept = distinct_rows(place[triangles])
        tone = np.floor(np.sqrt(colours.mean(axis=1)) * 4)
        vertex = _numbered(place, np.floor(uv.clip(-100, 100) * UV_CELLS), normals @ _SIDES > 0, tone)
        used, corners = np.unique(vertex[triangles[kept]], return_inverse=True)
        first = np.unique(vertex, return_index=True)[1][used]
        self._to_place, self._to_vertex = _means(place)[place[first]], _means(vertex)[used]

        self.triangles = corners.reshape(-1, 3)
        self.coat_of = coat_of[triangles[kept, 0]]
        """[T], ascending."""
        self.solid = np.concatenate([each.solid for each in self.coats])[kept]
        self.uv = self._to_vertex @ uv
        roughness = np.array([each.roughness for each in self.coats])[coat_of]
        self.paint = (self._to_vertex @ np.c_[colours, roughness]).astype(np.float32)
        self._rest = np.c_[self._to_place @ points, unit(self._to_vertex @ normals)].T.astype(
            np.float32, order="C"
        )
        self._weights = (self._to_place @ blend(bones, weights, len(BONES) + len(FACE_BONES))).astype(
            np.float32
        )
        self._weights.eliminate_zeros()
        self._shape = cache(self._make_shape)
        self._resting = np.array([rig.model.shape_weights(mesh)[shape] for mesh, shape in rig.face.morphs])

    def pose(self, places: Array, turns: Array, morphs: Array, into: Floats) -> None:
        """Write one frame's vertices and normals into the first six columns of `into` [V, ≥ 6]."""
        rest, changes = self._rest.copy(), morphs - self._resting
        for morph in np.flatnonzero(np.abs(changes) > 1e-3):
            where, offsets = self._shape(int(morph))
            rest.ravel()[where] += np.float32(changes[morph]) * offsets
        skin_into(into, rest, self._weights, skin_matrices(self.rig, places, turns))

    def _make_shape(self, morph: int) -> tuple[Ints, Floats]:
        """Where in the flattened rest pose [6, V] it adds, and what."""
        (mesh, shape), model = self.rig.face.morphs[morph], self.rig.model
        dense = np.zeros((self._starts[-1], 6), dtype=np.float32)
        for coat, start in zip(self.coats, self._starts, strict=False):
            if model.mesh_of(surface := coat.surface) == mesh:
                rows, scales = slice(start, start + len(coat.points)), length(surface.axes[:, :, 0])[:, None]
                dense[rows, :3] = model.shape(surface, shape) @ self.rig.placing[:3, :3].T
                dense[rows, 3:] = (
                    model.shape(surface, shape, "NORMAL") @ self.rig.bones.axes.T / np.maximum(scales, 1e-12)
                )
        flat = np.c_[self._to_place @ dense[:, :3], self._to_vertex @ dense[:, 3:]].T.ravel()
        where = np.flatnonzero(np.abs(flat) > 1e-5)
        return where, flat[where].astype(np.float32)


_SIDES = np.array([[0.8, 0.6, -0.3], [0.5, -0.7, -0.4], [0.3, 0.4, 0.9]])


def _numbered(*columns: np.ndarray) -> Ints:
    """A number for each row, from 0, which is the same for rows that are the same."""
    numbers = np.zeros(len(columns[0]), dtype=np.int64)
    for column in np.column_stack(columns).astype(np.int64).T:
        numbers = np.unique(numbers * (np.ptp(column) + 1) + column - column.min(), return_inverse=True)[1]
    return numbers


def _means(groups: Ints) -> sparse.csr_matrix:
    """[groups, V]: it takes the mean of each group."""
    return sparse.csr_matrix((1 / np.bincount(groups)[groups], (groups, np.arange(len(groups)))))
