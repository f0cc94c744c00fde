"""Secondary motion added at playback: swinging cloth and, for stylized figures, the eyes' direction."""

from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from core.body.rotations import from_quaternion
from core.body.skeleton import INDEX, Array
from core.body.styles import REALISTIC
from core.world.clip import Clip
from grammars.vocabulary import ARKIT_SHAPES
from render.people.clothes.swing import moving
from render.people.parts import Figure

EYE_RANGE_RAD = 0.5
"""So far a turn of the eye is a whole eyeLook shape."""


@dataclass(frozen=True, eq=False)
class Acted:
    places: Array
    """[F, bones, 3], for all the figure's bones."""
    turns: Array
    face: Array
    """[F, 52]"""


_last: WeakKeyDictionary[Figure, tuple[int, tuple[Array, Array]]] = WeakKeyDictionary()
"""Each figure's latest motion, which the stage and its close-up both ask for."""


def acted(figure: Figure, clip: Clip, face: Array) -> Acted:
    key = hash((clip.fps, clip.posed.places.tobytes(), clip.posed.turns.tobytes()))
    if figure not in _last or _last[figure][0] != key:
        _last[figure] = key, moving(figure, clip.posed, clip.fps)
    return Acted(*_last[figure][1], with_gaze(clip, face))


def with_gaze(clip: Clip, face: Array) -> Array:
    """A style's eyes are drawn on the head, so they follow the eye bones through the eyeLook shapes."""
    return face if clip.body.look.style == REALISTIC else gaze_shapes(clip, face)


def gaze_shapes(clip: Clip, face: Array) -> Array:
    """The face, with the turn of the eye bones added to its eyeLook shapes."""
    face = face.copy()
    for side, name, sign in (("L", "Left", 1), ("R", "Right", -1)):
        left, _, up = -from_quaternion(clip.rotations[:, INDEX[f"eye.{side}"]])[:, :, 1].T / EYE_RANGE_RAD
        for way, amount in (("Out", sign * left), ("In", -sign * left), ("Up", up), ("Down", -up)):
            column = ARKIT_SHAPES.index(f"eyeLook{way}{name}")
            face[:, column] = np.clip(face[:, column] + amount, 0, 1)
    return face
