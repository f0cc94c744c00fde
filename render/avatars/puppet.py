"""Merges a character's surfaces into one mesh that is quick to skin, at the detail a picture can show."""

from functools import cache, lru_cache

import numpy as np
from scipy import sparse

from core.body.avatar.drivers import FACE_BONES
from core.body.avatar.loading import RiggedModel
from core.body.rotations import apply, length, unit
from core.body.skeleton import BONES, Array
from render.avatars.coats import coats_of
from render.avatars.drive import skin_matrices
from render.people.body.surface import Ints, blend
from render.people.parts import Floats
from render.people.puppet import FINE_BONES, distinct_rows, skin_into

UV_CELLS = 48
"""Vertices that are further apart on the texture than one of so many cells keep their own UVs."""
STILL_FACE_M = 0.009
"""With cells this large on the head, its shapes could not be seen."""
LEAST_MOVE, KEPT_SHAPES = 1e-5, 256


class AvatarPuppet:
    """Vertices of one surface that share a cell move to one place, and the triangles between them go.

    They stay separate where their UVs or normals differ, so seams keep their textures and never open.
    """

    def __init__(self, rig: RiggedModel, cell_m: float = 0.0, fine_cell_m: float = 0.0) -> None:
        """`fine_cell_m` is for the head and the fingers. A cell of 0 merges nothing."""
        self.rig, self.coats = rig, coats_of(rig)
        sizes = [len(each.points) for each in self.coats]
        starts, coat_of = np.cumsum([0, *sizes]), np.repeat(range(len(sizes)), sizes)
        points, normals, colours, uv = (
            np.concatenate([getattr(each, name) for each in self.coats])
            for name in ("points", "normals", "colours", "uv")
        )
        bones = rig.drivers[np.concatenate([each.surface.nodes for each in self.coats])].clip(0)
        weights = np.concatenate([each.surface.weights for each in self.coats])
        triangles = np.concatenate(
            [each.surface.triangles + at for each, at in zip(self.coats, starts, strict=False)]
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
        self._to_place, self._to_vertex = self._to_place.tocsc(), self._to_vertex.tocsc()
        self._shape, self._has_face = cache(self._make_shape), fine_cell_m < STILL_FACE_M
        self._resting = np.array([rig.model.shape_weights(mesh)[shape] for mesh, shape in rig.face.morphs])

    def pose(self, places: Array, turns: Array, morphs: Array, into: Floats) -> None:
        """Write one frame's vertices and normals into the first six columns of `into` [V, ≥ 6]."""
        rest, changes = self._rest.copy(), morphs - self._resting
        for morph in np.flatnonzero(np.abs(changes) > 1e-3) if self._has_face else ():
            where, offsets = self._shape(int(morph))
            rest.ravel()[where] += np.float32(changes[morph]) * offsets
        skin_into(into, rest, self._weights, skin_matrices(self.rig, places, turns))

    def _make_shape(self, morph: int) -> tuple[Ints, Floats]:
        """Where in the flattened rest pose [6, V] it adds, and what."""
        rows, offsets = _shape_of(self.rig, morph)
        moves = self._to_place[:, rows] @ offsets[:, :3], self._to_vertex[:, rows] @ offsets[:, 3:]
        flat = np.hstack(moves).T.ravel()
        where = np.flatnonzero(np.abs(flat) > LEAST_MOVE)
        return where, flat[where].astype(np.float32)


@lru_cache(maxsize=KEPT_SHAPES)
def _shape_of(rig: RiggedModel, morph: int) -> tuple[Ints, Floats]:
    """The vertices [N] that a morph moves, of all the surfaces in a row, and what it adds to them [N, 6]."""
    (mesh, shape), model, start = rig.face.morphs[morph], rig.model, 0
    rows, offsets = [np.zeros(0, int)], [np.zeros((0, 6))]
    for surface in rig.surfaces:
        if model.mesh_of(surface) == mesh:
            places, normals = (
                model.offsets(surface.primitive, shape, each) for each in ("POSITION", "NORMAL")
            )
            rows.append(start + (moved := np.flatnonzero(places.any(axis=1))))
            axes = rig.placing[:3, :3] @ surface.axes[moved]
            sizes = np.maximum(length(axes[..., 0]), 1e-12)[:, None]
            offsets.append(np.c_[apply(axes, places[moved]), apply(axes, normals[moved]) / sizes])
        start += len(surface.points)
    return np.concatenate(rows), np.concatenate(offsets).astype(np.float32)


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
