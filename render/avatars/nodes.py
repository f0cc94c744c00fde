"""A clip as keyframes on a character's own nodes, in its file's own axes and units.

So the keys play on the original file as they do on our copy of it. Travel and facing are on its root bone, or
on its pelvis if it has none.
"""

from dataclasses import dataclass

import numpy as np

from core.base.mesh_files.gltf import local_matrix
from core.base.mesh_files.gltf_model import parts_of
from core.body.avatar.drivers import PATH, STILL
from core.body.avatar.loading import RiggedModel
from core.body.rotations import about_z, apply
from core.body.skeleton import Array
from core.world.clip import Clip
from render.avatars.drive import driven, rigged, skin_matrices
from render.export.rig import Y_UP, unbroken

CHUNK_FRAMES = 500
"""So many frames' matrices are held at once."""


@dataclass(frozen=True, eq=False)
class NodeKeys:
    places: dict[int, Array]
    """By node: [F, 3], in its parent."""
    turns: dict[int, Array]
    """By node: quaternions [F, 4]."""
    weights: dict[int, Array]
    """By mesh: [F, its shapes]."""


def node_keys(clip: Clip) -> NodeKeys:
    """The same nodes and meshes are keyed for any clip. `clip.face` has the speech in it."""
    rig, chunks = (
        rigged(clip.body),
        [clip[at : at + CHUNK_FRAMES] for at in range(0, len(clip), CHUNK_FRAMES)],
    )
    model, nodes = rig.model, keyed_nodes(rig)
    parents, scales = (
        model.parents[nodes],
        np.array([parts_of(local_matrix(model.json["nodes"][each]))[2] for each in nodes]),
    )
    above = np.where(parents[:, None, None] < 0, np.eye(4), model.rest[parents])
    places, turns, morphs = [], [], []
    for chunk in chunks:
        moves, weights = driver_matrices(chunk)
        moves = _into_file(rig) @ moves @ rig.placing
        worlds = moves[:, rig.drivers[nodes]] @ model.rest[nodes]
        local = np.linalg.solve(moves[:, np.where(parents < 0, STILL, rig.drivers[parents])] @ above, worlds)
        place, turn, _ = parts_of(local.reshape(-1, 4, 4), np.tile(scales, (len(chunk), 1)))
        places.append(place.reshape(len(chunk), -1, 3))
        turns.append(turn.reshape(len(chunk), -1, 4))
        morphs.append(weights)
    by_mesh = {mesh: np.tile(model.shape_weights(mesh), (len(clip), 1)) for mesh, _ in rig.face.morphs}
    for (mesh, shape), column in zip(rig.face.morphs, np.concatenate(morphs).T, strict=True):
        by_mesh[mesh][:, shape] = column
    return NodeKeys(
        dict(zip(nodes, np.concatenate(places).swapaxes(0, 1), strict=True)),
        dict(zip(nodes, unbroken(np.concatenate(turns)).swapaxes(0, 1), strict=True)),
        by_mesh,
    )


def keyed_nodes(rig: RiggedModel) -> list[int]:
    """Those that do not simply ride on their parents, and those that the file was saved with out of place."""
    model, found = rig.model, []
    for node in model.order:
        parent, saved = model.parents[node], local_matrix(model.json["nodes"][node])
        rest = np.linalg.solve(model.rest[parent], model.rest[node]) if parent >= 0 else model.rest[node]
        if rig.drivers[node] != (rig.drivers[parent] if parent >= 0 else STILL) or not np.allclose(
            rest, saved, atol=1e-4
        ):
            found.append(node)
    return found


def driver_matrices(clip: Clip) -> tuple[Array, Array]:
    """How each driver, with `PATH` and `STILL`, moves the placed model [F, drivers, 4, 4]; and its morphs."""
    rig, acting = rigged(clip.body), driven(clip, clip.face)
    matrices = np.tile(np.eye(4), (len(clip), acting.places.shape[1] + 2, 1, 1))
    matrices[:, :PATH, :3] = skin_matrices(rig, acting.places, acting.turns)
    heading, roots = about_z(clip.path[:, 2]), [each for each in rig.model.order if rig.drivers[each] == PATH]
    root = rig.placed(rig.model.rest[roots[0], :3, 3]) if roots else np.zeros(3)
    matrices[:, PATH, :3, :3], matrices[:, PATH, :3, 3] = (
        heading,
        clip.path * [1, 1, 0] - apply(heading, root),
    )
    matrices[:, STILL] = np.linalg.inv(rig.placing @ _into_file(rig))
    return matrices, acting.face


def _into_file(rig: RiggedModel) -> Array:
    """[4, 4]: from director's world to glTF's, in the file's units."""
    matrix = np.eye(4)
    matrix[:3, :3] = Y_UP / rig.scale
    return matrix
