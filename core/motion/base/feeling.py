"""Feelings: what a line stirs in a listener, and how a feeling lasts and fades."""

import math
from collections.abc import Mapping, Sequence

from core.body.skeleton import Array
from core.motion.tracks.key_blending import Phrase
from grammars.vocabulary import ARKIT_SHAPES

Feeling = Mapping[str, float]
"""The strength of each mood but neutral. They sum to at most 1."""

HALF_LIFE_S = 8.0
FAINTEST = 0.04
LEFT_OVER = 0.45
"""How much of an old feeling stays beside a new one at full strength."""
SIGNS = {"happy": ("mouthSmileLeft", "mouthSmileRight"), "sad": ("mouthFrownLeft", "browInnerUp")}
PLAIN_SIGN = 0.25
CATCHING: Mapping[str, Feeling] = {
    "angry": {"angry": 0.35, "nervous": 0.3},
    "happy": {"happy": 0.45},
    "sad": {"sad": 0.35},
    "exhausted": {"sad": 0.2},
    "nervous": {"nervous": 0.25},
    "proud": {"angry": 0.2},
    "sneaky": {"nervous": 0.15},
}
"""What each of a speaker's moods stirs in someone who has no feeling of their own about the line."""


def faded(feeling: Feeling, seconds: float) -> dict[str, float]:
    return _tidied({mood: share * 0.5 ** (seconds / HALF_LIFE_S) for mood, share in feeling.items()})


def renewed(old: Feeling, new: Feeling) -> dict[str, float]:
    kept = 1 - (1 - LEFT_OVER) * min(sum(new.values()), 1)
    return _tidied({mood: max(kept * old.get(mood, 0), new.get(mood, 0)) for mood in {**old, **new}})


def stirred_by(speaker: Feeling, own: Mapping[str, float]) -> dict[str, float]:
    """`own` is the model's reading of this listener, if it was asked. The speaker's mood fills the rest."""
    stirred = {mood: share for mood, share in own.items() if mood != "neutral"}
    room = max(1 - sum(stirred.values()), 0)
    for mood, share in speaker.items():
        for caught, amount in CATCHING.get(mood, {}).items():
            stirred[caught] = stirred.get(caught, 0) + room * share * amount
    return _tidied(stirred)


def expressed(faces: Sequence[Phrase[Array]]) -> tuple[dict[str, float], float]:
    """The moods that someone's smiles and sad looks show, and the tick at which the first appears."""
    moods, since = dict[str, float](), math.inf
    for tick, face in (key for phrase in faces for key in phrase.keys):
        for mood, shapes in SIGNS.items():
            if (
                face is not None
                and (amount := min(face[ARKIT_SHAPES.index(each)] for each in shapes)) > PLAIN_SIGN
            ):
                moods[mood], since = max(moods.get(mood, 0), float(amount)), min(since, tick)
    return moods, since


def _tidied(feeling: Feeling) -> dict[str, float]:
    total = max(sum(feeling.values()), 1)
    return {mood: round(share / total, 3) for mood, share in feeling.items() if share >= FAINTEST}
