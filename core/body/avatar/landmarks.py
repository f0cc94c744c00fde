"""Finds a character's eyes and mouth, by its eye bones, its face shapes or the outline of its head."""

import numpy as np

from core.base.mesh_files.gltf_model import Model
from core.body.avatar.face import FaceMap
from core.body.rotations import length
from core.body.skeleton import Array
from grammars.vocabulary import ARKIT_SHAPES

EYES_UP, MOUTH_UP = 0.5, 0.42
"""The eyes' share of the way from the chin to the crown, and the mouth's from the chin to the eyes."""
LIP_SHAPES = ("mouthPucker", "mouthPress", "mouthSmile")


def moved_by(model: Model, face: FaceMap, stem: str) -> Array:
    """[N, 3]: the vertices, if any, that the ARKit shapes of this name move most, in the file's world."""
    asked = np.array([[float(name.startswith(stem) and name in face.shown) for name in ARKIT_SHAPES]])
    weights = dict(zip(face.morphs, face.weights(asked)[0], strict=True))
    points, distances = [np.zeros((0, 3))], [np.zeros(0)]
    for surface in model.surfaces:
        mesh = model.mesh_of(surface)
        if offsets := [
            amount * model.shape(surface, key[1])
            for key, amount in weights.items()
            if amount and key[0] == mesh
        ]:
            points.append(surface.points)
            distances.append(length(np.sum(offsets, axis=0)))
    moves = np.concatenate(distances)
    return np.concatenate(points)[moves > 0.6 * moves.max(initial=0)]


def eyes_and_mouth(head: Array, eyes: Array, lips: Array) -> tuple[Array, float]:
    """The left eye's centre and the mouth's height, from upright points [N, 3]. Only the head needs any."""
    (_, front, _), (width, depth, _) = head.min(axis=0), np.ptp(head, axis=0)
    top, chin = head[:, 2].max(), head[head[:, 1] <= front + 0.3 * depth, 2].min()
    if len(eyes) and chin < eyes[:, 2].mean() < top - 0.1 * (top - chin):
        eye = np.array([np.abs(eyes[:, 0]).mean(), *eyes[:, 1:].mean(axis=0)])
    else:
        eye = np.array([0.18 * width, front + 0.18 * depth, chin + EYES_UP * (top - chin)])
    if len(lips) and chin - 0.5 * (top - chin) < (mouth := float(np.median(lips[:, 2]))) < eye[2] - 0.08 * (
        top - chin
    ):
        return eye, mouth
    return eye, float(chin + MOUTH_UP * (eye[2] - chin))
