"""What a line's delivery does to the speaker's face, carriage and gestures while it is spoken."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from itertools import pairwise

import numpy as np

from core.motion.base.manner import Manner
from core.motion.base.situation import Situation
from core.motion.tracks.base_tracks import attitude
from core.motion.tracks.key_blending import Phrase
from core.world.curves import TICKS_PER_S
from core.world.expressions import mixture

ONSET_TICKS, OFFSET_TICKS, LINGER_TICKS = 9, 16, 4
HEAVE_TICKS, BETWEEN_HEAVES_TICKS = 4, 20


@dataclass(frozen=True)
class _Look:
    face: str = ""
    """A mixture of ARKit shapes."""
    carriage: Mapping[str, object] = field(default_factory=dict)
    """In degrees, as `attitude` takes them."""
    manner: Mapping[str, float] = field(default_factory=dict)
    """What these fields of the speaker's `Manner` are multiplied by."""
    heave: Mapping[str, object] = field(default_factory=dict)
    """A catch of the breath, every second or so."""


LOOKS: Mapping[str, _Look] = {
    "whisper": _Look(
        "browInnerUp=0.55 browOuterUp=0.3 eyeWide=0.35 mouthFunnel=0.15",
        {"chest": (9, 0, 0), "head": (4, 0, 4), "shrugs": 5},
        {"reach": 0.5, "gestures": 0.4, "emphasis": 0.4, "restless": 0.5, "looks_away": 0.3},
    ),
    "soft": _Look(
        "browInnerUp=0.45 eyeBlink=0.12 cheekSquint=0.15",
        {"chest": (2, 0, 0), "head": (4, 0, 8), "shrugs": -2},
        {"reach": 0.7, "gestures": 0.6, "emphasis": 0.5},
    ),
    "shout": _Look(
        "browDown=0.85 eyeWide=0.6 noseSneer=0.6 mouthUpperUp=0.45 mouthStretch=0.4 mouthLowerDown=0.3",
        {"chest": (7, 0, 0), "head": (-5, 0, 0), "shrugs": 4, "elbows": 12},
        {"reach": 1.4, "gestures": 2.5, "both_hands": 2, "emphasis": 1.5, "looks_away": 0},
    ),
    "angry": _Look("browDown=1 eyeSquint=0.5 noseSneer=0.6", {"chest": (3, 0, 0), "head": (4, 0, 0)}),
    "tearful": _Look(
        "browInnerUp=1 browDown=0.5 eyeSquint=0.7 cheekSquint=0.6 mouthFrown=1 mouthStretch=0.4",
        {"chest": (3, 0, 0), "head": (-3, 0, 3), "shrugs": 5},
        {"looks_away": 0.5},
        {"chest": (-2.5, 0, 0), "head": (-2.5, 0, 0), "shrugs": 5},
    ),
    "bright": _Look(
        "browInnerUp=0.4 browOuterUp=0.7 mouthSmile=0.6", {"chest": (-2, 0, 0), "head": (-4, 0, 3)}
    ),
    "flat": _Look(
        "eyeBlink=0.25",
        {"shrugs": -3},
        {"gestures": 0, "emphasis": 0.1, "restless": 0.3, "looks_away": 0.2},
    ),
}


def delivering(manner: Manner, delivery: str) -> Manner:
    return replace(
        manner, **{name: getattr(manner, name) * by for name, by in LOOKS[delivery].manner.items()}
    )


def deliver(now: Situation, delivery: str) -> None:
    """Over each run of words. Between runs the speaker does something else."""
    assert now.talk.speech
    look, speech, accents = LOOKS[delivery], now.talk.speech, now.sheet.base.accents
    face, side = mixture(look.face), now.manner.side
    for first, end in pairwise([0, *speech.breaks, len(speech.words)]):
        start = max(speech.words[first].start_s * TICKS_PER_S - ONSET_TICKS, 0)
        peak = start + ONSET_TICKS
        leave = max(speech.words[end - 1].end_s * TICKS_PER_S + LINGER_TICKS, peak + 1)
        accents.accent(peak, ONSET_TICKS, OFFSET_TICKS, attitude(side, **look.carriage), leave - peak)
        now.sheet.faces.append(Phrase(start, [(peak, face), (leave, face)], leave + OFFSET_TICKS))
        for tick in np.arange(peak + HEAVE_TICKS, leave, BETWEEN_HEAVES_TICKS) if look.heave else ():
            accents.accent(tick, HEAVE_TICKS, 2 * HEAVE_TICKS, attitude(side, **look.heave))
