"""A `Tone` is how one line is spoken, on top of the speaker's own voice: by its delivery, or their mood."""

from collections.abc import Mapping
from dataclasses import astuple, dataclass, replace

import numpy as np

from core.program.moods import moods_of, shown
from core.world.performance import Line, Performance
from grammars.vocabulary import DELIVERIES


@dataclass(frozen=True)
class Tone:
    db: float = 0.0
    pitch: float = 0.0
    """In semitones. Unlike a voice's own pitch, it leaves the formants where they are."""
    range: float = 1.0
    """How far the pitch strays from its middle, against the model's own reading."""
    pace: float = 1.0
    pauses: float = 1.0
    tremor: float = 0.0
    """How far the pitch wavers, in semitones. The loudness wavers with it."""
    breath: float = 0.0
    """The share of the sound's power that is unvoiced. At 1 it is a whisper."""
    edge_db: float = 0.0
    """Added to the upper frequencies. A pressed voice has more of them, and a slack one less."""


PLAIN = Tone()
_DELIVERED: Mapping[str, Tone] = {
    "whisper": Tone(db=-11, breath=1, edge_db=4),
    "soft": Tone(db=-6, pitch=-1, range=0.75, breath=0.12, edge_db=-5),
    "shout": Tone(db=7, pitch=6.5, range=1.1, edge_db=10),
    "angry": Tone(db=3, pitch=1.5, range=1.25, edge_db=7),
    "tearful": Tone(db=-3.5, pitch=3, range=0.85, tremor=1.6, breath=0.1, edge_db=-1),
    "bright": Tone(db=1.5, pitch=2.5, range=1.6, edge_db=3),
    "flat": Tone(db=-2, pitch=-1.5, range=0.2, edge_db=-2),
}
DELIVERY_TONES: Mapping[str, Tone] = {
    name: replace(_DELIVERED[name], pace=each.pace, pauses=each.pauses) for name, each in DELIVERIES.items()
}
MOOD_TONES: Mapping[str, Tone] = {
    "sleepy": Tone(db=-4, pitch=-1.5, range=0.6, pace=0.88, breath=0.08, edge_db=-4),
    "sneaky": Tone(db=-5, pitch=-1, range=0.8, pace=0.95, breath=0.25),
    "exhausted": Tone(db=-3, pitch=-1.5, range=0.6, pace=0.9, breath=0.12, edge_db=-3),
    "sad": Tone(db=-3, pitch=-1, range=0.6, pace=0.9, pauses=1.3, tremor=0.25, edge_db=-4),
    "confident": Tone(db=1.5, pitch=-0.5, range=1.1, edge_db=2),
    "nervous": Tone(db=-1, pitch=2, range=0.9, tremor=0.5),
    "angry": Tone(db=2.5, pitch=1, range=1.2, edge_db=5),
    "happy": Tone(db=1, pitch=2, range=1.4, edge_db=2),
    "proud": Tone(db=1, pitch=-0.5, range=1.25, pace=0.94),
}
"""At full strength. None is quicker than usual, since the models already outrun a take's gestures."""


def tone_for(delivery: str | None, moods: Mapping[str, float]) -> Tone:
    if delivery and delivery in DELIVERY_TONES:
        return DELIVERY_TONES[delivery]
    plain = np.array(astuple(PLAIN))
    shifts = (share * (astuple(MOOD_TONES[mood]) - plain) for mood, share in shown(moods).items())
    return Tone(*sum(shifts, plain).round(2).tolist())


def tone_of(move: Performance, line: Line) -> Tone:
    """The mood is the one that the speaker's body shows, so a program that is edited is heard as edited."""
    speaker = (move.end if line.who == move.who else move.start).people.get(line.who)
    return tone_for(line.speech.delivery, moods_of(speaker.style) if speaker else {})
