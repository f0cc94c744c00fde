"""A set's meshes in OpenGL: static things merged into a few batches, and each moving thing separate."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from core.body.rotations import from_quaternion
from core.body.skeleton import Array
from core.world.solids import solids_of
from core.world.things import Set
from render.draw.gl import Mesh
from render.sets.decor import Piece
from render.sets.lighting import openness
from render.sets.shapes import Model, joined

STILL = np.eye(4)
GLOWS = -1.0


@dataclass(frozen=True, eq=False)
class Batch:
    mesh: Mesh
    like: Piece
    """One of its pieces: they all come and go, and cast shadows, together."""


class SetMeshes:
    def __init__(self, stage: Set, pieces: tuple[Piece, ...]) -> None:
        self.pieces, solids = pieces, solids_of(stage)
        groups: dict[object, list[Piece]] = defaultdict(list)
        for piece in pieces:
            is_alone = piece.moves or piece.model.texturing
            groups[piece.name if is_alone else (piece.walls, piece.under_m, piece.casts)].append(piece)
        batches: list[Batch] = []
        for group in groups.values():
            models = [each.model if each.moves else each.in_place for each in group]
            open_shares = np.concatenate([openness(each, stage, solids) for each in group])
            meshes = (
                _textured(models[0], open_shares)
                if models[0].texturing
                else [_mesh(joined(models), open_shares)]
            )
            batches += (Batch(each, group[0]) for each in meshes)
        # Furniture first, so that the walls and the floor behind it need not be shaded.
        self.batches = sorted(batches, key=lambda each: not each.like.casts)

    def placed(self, poses: Mapping[str, Array]) -> Iterator[tuple[Batch, Array]]:
        """Each batch and its matrix into the world. A thing that moves is left out if it has no pose."""
        for batch in self.batches:
            if not batch.like.moves:
                yield batch, STILL
            elif batch.like.name in poses:
                yield batch, matrix_of(poses[batch.like.name])

    def delete(self) -> None:
        for batch in self.batches:
            batch.mesh.delete()


def matrix_of(pose: Array | Sequence[float]) -> Array:
    matrix = np.eye(4)
    matrix[:3, :3], matrix[:3, 3] = from_quaternion(np.asarray(pose[3:])), pose[:3]
    return matrix


def _textured(model: Model, open_shares: Array) -> Iterator[Mesh]:
    """One for each texture."""
    for triangles, texture in model.by_texture():
        part = model.only(triangles)
        mesh = _mesh(part, open_shares[np.unique(model.triangles[triangles])])
        if texture and part.texturing:
            mesh.add_texture(texture.open(), texture.wrap, part.texturing.uv)
        yield mesh


def _mesh(model: Model, open_shares: Array) -> Mesh:
    mesh = Mesh(
        model.triangles[np.argsort(model.triangles.min(axis=1), kind="stable")],
        np.zeros((len(model.points), 4)),
    )
    mesh.data[:] = np.c_[
        model.points, model.normals, model.colours, np.where(model.glows, GLOWS, open_shares)
    ]
    mesh.upload()
    return mesh
