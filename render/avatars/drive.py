"""Plays a clip on a user's character: the motion of the bones that drive it, and its shapes' weights."""

import numpy as np

from core.body.avatar.drivers import FACE_BONES
from core.body.avatar.loading import RiggedModel, load_avatar
from core.body.body import Body
from core.body.rotations import about_x, apply, from_quaternion, from_vector, to_vector
from core.body.skeleton import INDEX, Array
from core.world.clip import Clip
from grammars.vocabulary import ARKIT_SHAPES
from render.people.secondary_motion import Acted, gaze_shapes

JAW_RAD = 0.42
"""How far a jaw bone turns for a whole jawOpen."""
EYE_RANGE_DEG = 30
"""About how far our eyes turn. A VRM's that may turn less are slowed in proportion."""


def rigged(body: Body) -> RiggedModel:
    assert body.look.avatar, "it is for the body of an avatar"
    return load_avatar(body.look.avatar)


def driven(clip: Clip, face: Array) -> Acted:
    """Its bones are ours and then `FACE_BONES`. Its face is the weights of the model's `face.morphs`."""
    rig, posed = rigged(clip.body), clip.posed
    gain = 1.0 if rig.eye_range_deg is None else np.clip(rig.eye_range_deg / EYE_RANGE_DEG, 0, 1)
    eyes = from_quaternion(clip.rotations[:, [INDEX["eye.L"], INDEX["eye.R"]]])
    jaw = face[:, ARKIT_SHAPES.index("jawOpen")] * ("jawOpen" not in rig.face.shown)
    local = np.concatenate([from_vector(gain * to_vector(eyes)), about_x(JAW_RAD * jaw)[:, None]], axis=1)
    head = posed.turn("head")[:, None]
    pivots = posed.place("head")[:, None] + apply(head, rig.pivots - rig.modelled[INDEX["head"]])
    shown = face if gain and "eye.L" in rig.bones.roles else gaze_shapes(clip, face)
    return Acted(
        np.concatenate([posed.places, pivots], axis=1),
        np.concatenate([posed.turns, head @ local], axis=1),
        rig.face.weights(shown),
    )


def skin_matrices(rig: RiggedModel, places: Array, turns: Array) -> Array:
    """[..., bones, 3, 4]: from the placed character, as it was modelled, to a pose that `driven` gives."""
    rotations = turns @ np.concatenate([rig.bind, np.tile(np.eye(3), (len(FACE_BONES), 1, 1))])
    moves = places - apply(rotations, np.r_[rig.modelled, rig.pivots])
    return np.concatenate([rotations, moves[..., None]], axis=-1)
