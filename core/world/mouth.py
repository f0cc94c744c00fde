"""Lip sync: mixes a speech's mouth shapes over the face's weights at playback."""

import numpy as np

from core.body.skeleton import Array
from core.world.curves import through
from core.world.expressions import mixture
from core.world.speech import Speech
from grammars.vocabulary import DELIVERIES

SHAPES = {
    "rest": "",
    "ah": "jawOpen=0.52 mouthLowerDown=0.25 mouthUpperUp=0.12",
    "eh": "jawOpen=0.36 mouthStretch=0.22 mouthLowerDown=0.25 mouthUpperUp=0.15",
    "ee": "jawOpen=0.2 mouthStretch=0.3 mouthSmile=0.18 mouthLowerDown=0.3 mouthUpperUp=0.2",
    "oh": "jawOpen=0.4 mouthFunnel=0.5 mouthPucker=0.3",
    "oo": "jawOpen=0.12 mouthFunnel=0.3 mouthPucker=0.75",
    "closed": "mouthPress=0.45 mouthRollLower=0.15 mouthRollUpper=0.15",
    "fv": "jawOpen=0.05 mouthRollLower=0.55 mouthUpperUp=0.25",
    "sh": "jawOpen=0.07 mouthFunnel=0.5 mouthUpperUp=0.15",
    "teeth": "jawOpen=0.08 mouthLowerDown=0.18 mouthUpperUp=0.08",
}
YIELDS = mixture(
    "jawOpen=0.8 mouthPress=0.9 mouthPucker=0.9 mouthShrugLower=0.7 mouthFunnel=0.8 "
    "mouthSmile=0.2 mouthStretch=0.4"
)
"""How much of an expression's hold on the mouth gives way to speech."""
OPENING = mixture("jawOpen=1 mouthLowerDown=1 mouthUpperUp=1")
"""The shapes that a delivery widens or narrows."""


def with_mouth(face: Array, speech: Speech, fps: int) -> Array:
    """Face weights [F, 52] with the speech's mouth on top."""
    if not speech.visemes:
        return face
    times, first = np.unique([viseme.at_s for viseme in speech.visemes], return_index=True)
    visemes = [speech.visemes[index] for index in first]
    keys = [[each.shape != "rest", *each.strength * mixture(SHAPES[each.shape])] for each in visemes]
    track = through(times, np.array(keys), np.arange(len(face)) / fps)
    if speech.delivery:
        track[:, 1:] *= 1 + (DELIVERIES[speech.delivery].mouth - 1) * OPENING
    return np.clip(face * (1 - track[:, :1] * YIELDS) + track[:, 1:], 0, 1)
