"""Measures how much a listener visibly reacts, from their clip alone."""

import numpy as np

from core.body.rotations import about_z, length
from core.body.skeleton import Array
from grammars.vocabulary import ARKIT_SHAPES
from render.shots.figures import Figure

_EXPRESSIVE = [
    index for index, name in enumerate(ARKIT_SHAPES) if not name.startswith(("eyeBlink", "eyeLook"))
]
# Each of these is by itself just worth a shot.
FACE_COMES, FACE_GOES = 0.3, 0.55
"""The weight that a face shape gains since the move began, or loses, as a smile that drops does."""
SHAKE, BOW = np.radians([55, 25])
"""How far the head turns to and fro in a second, and how far it tips in a moment."""
START_M, HAND_M = 0.14, 0.45
"""How far in a moment the head moves over the feet, and a hand rises to the face."""
SETTLES_S = 0.35
MOMENT_S, LASTS_S = 0.5, 0.6
"""A face must last for the second to be read, and a sudden movement counts for as long."""


def reaction(figure: Figure, is_directed: bool = False) -> Array:
    """[F]: 1 or more while there is a reaction worth a cut.

    Blinks, glances, small nods and shifts of weight stay well under 1, as does a face that was already there.
    Unless they are directed to act, so does whatever their face settles into before they have heard anything.
    """
    clip, scale = figure.clip, figure.clip.body.scale
    frames, moment, lasts = np.arange(len(clip)), round(MOMENT_S * clip.fps), round(LASTS_S * clip.fps)

    def lately(track: Array, over: int = moment) -> Array:
        return np.asarray(track - track[np.maximum(frames - over, 0)])

    from scipy.ndimage import maximum_filter1d, uniform_filter1d  # Importing `render` must stay quick.

    shapes, settled = clip.face[:, _EXPRESSIVE], 0 if is_directed else round(SETTLES_S * clip.fps)
    was, now = shapes[: settled + 1], uniform_filter1d(shapes, lasts, axis=0)
    face = np.maximum((now - was.max(axis=0)) / FACE_COMES, (was.min(axis=0) - now) / FACE_GOES).max(axis=1)
    # Following the talk turns the head one way. A shake or a deep nod brings it back.
    turned = np.cumsum(length(lately(figure.ahead, 1)))
    shake = (lately(turned, clip.fps) - length(lately(figure.ahead, clip.fps))) / SHAKE
    bow = np.abs(lately(np.arcsin(np.clip(figure.ahead[:, 2], -1, 1)))) / BOW
    over_feet = ((figure.head - clip.path * [1, 1, 0])[:, None] @ about_z(clip.path[:, 2]))[:, 0]
    by_the_face = length(figure.hands - figure.head[:, None]) < 2.5 * figure.radius
    start, hand = (
        length(lately(over_feet)) / START_M,
        (lately(figure.hands[..., 2]) * by_the_face).max(axis=1) / HAND_M,
    )
    sudden = maximum_filter1d(np.max([shake, bow, start / scale, hand / scale], axis=0), lasts)
    return np.asarray(np.hypot(np.maximum(face, 0), sudden))
