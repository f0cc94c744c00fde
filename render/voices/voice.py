"""The `Voice` value, its written form, and the choice of a voice that suits a look."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np

from core.base.errors import BadInput
from core.body.look import Look

JOHN, LJSPEECH, CORI = "en_US-john-medium", "en_US-ljspeech-medium", "en_GB-cori-high"
MODELS = {"john": JOHN, "ljspeech": LJSPEECH, "cori": CORI}
"""What a cast is given unasked, by short name: a man and two women."""
MOST_PITCH, PACE_RANGE = 8, (0.5, 2.0)

# Semitones from the model's own pitch, by age in years.
MAN_PITCH = ((13, 18, 30, 55, 85, 200), (3.5, 1, 0, -1.5, -1, -4))
WOMAN_PITCH = ((2, 8, 12, 20, 35, 55, 85, 200), (6, 3.5, 2.5, 0.5, -0.5, -1.5, -2.5, -4))
PACE = ((2, 10, 20, 55, 80, 200), (0.92, 1.02, 1.03, 1, 0.88, 0.82))
MODEL_PACE = {CORI: 0.87}
"""She reads faster than the others, and than a move's gestures expect."""
VOICE_BREAKS_YEARS = 13
BUILD_SEMITONES = 2.0
"""How much lower the biggest build is than the smallest."""
STRAYS = np.arange(-4.5, 4.6, 0.5)
APART_SEMITONES, CROWDING = 2.5, 4.0
"""Two voices of one model are told apart at this distance, and nearer ones cost so much a semitone."""
PACE_TURNS = (1.0, 0.93, 1.07)
"""Those who share a model differ in pace too."""

_WRITTEN = re.compile(
    r"(?P<model>\w[\w.-]*?)(?P<pitch>[+-]\d+(?:\.\d+)?)?(?:@(?P<pace>\d*\.?\d+))?", re.ASCII
)


@dataclass(frozen=True)
class Voice:
    model: str
    """A Piper model's name. It is never a path, since scenes get shared."""
    pitch: float = 0.0
    """In semitones. The whole sound shifts, so a lower voice seems to come from a bigger person."""
    pace: float = 1.0

    @classmethod
    def parse(cls, text: str) -> "Voice":
        """Read `MODEL[±SEMITONES][@PACE]`."""
        found = _WRITTEN.fullmatch(text.strip()) if len(text) <= 100 else None
        if not found:
            raise BadInput(f"{text[:60]!r} is no voice. Write a model, a pitch and a pace, as john-2@0.9.")
        model, pitch, pace = found["model"], float(found["pitch"] or 0), float(found["pace"] or 1)
        if abs(pitch) > MOST_PITCH:
            raise BadInput(f"A voice's pitch is at most {MOST_PITCH} semitones either way, not {pitch:+g}.")
        if not PACE_RANGE[0] <= pace <= PACE_RANGE[1]:
            raise BadInput(f"A voice's pace is {PACE_RANGE[0]:g} to {PACE_RANGE[1]:g}, not {pace:g}.")
        return cls(MODELS.get(model.lower(), model), pitch, pace)

    def __str__(self) -> str:
        pitch, pace = f"{self.pitch:+g}" * bool(self.pitch), f"@{self.pace:g}" * (self.pace != 1)
        return short_name(self.model) + pitch + pace


def short_name(model: str) -> str:
    return next((short for short, each in MODELS.items() if each == model), model)


def cast_voices(looks: Mapping[str, Look], chosen: Mapping[str, Voice]) -> dict[str, Voice]:
    """Everyone's voice, by id. Each keeps clear of those before them, so a newcomer changes nobody's."""
    voices = dict(chosen)
    for who, look in looks.items():
        if who not in voices:
            voices[who] = voice_for(look, voices.values())
    return {who: voices[who] for who in looks}


def voice_as(who: str, look: Look, looks: Mapping[str, Look], chosen: Mapping[str, Voice]) -> Voice:
    """Of someone who had that look. If they have since been recast it is another, unless it was chosen."""
    voices, now = cast_voices(looks, chosen), looks.get(who)
    if who in chosen:
        return chosen[who]
    if now and (now.proportions, now.age_years) == (look.proportions, look.age_years):
        return voices[who]
    return voice_for(look, (voice for other, voice in voices.items() if other != who))


def voice_for(look: Look, taken: Iterable[Voice]) -> Voice:
    """The one that best suits the look and is unlike those taken."""
    shape, age, others = look.proportions, look.age_years, list(taken)
    is_man = shape.gender < 0.5 and age >= VOICE_BREAKS_YEARS
    suited = [JOHN] if is_man else [LJSPEECH, CORI]
    ideal = float(np.interp(age, *(MAN_PITCH if is_man else WOMAN_PITCH)))
    ideal -= BUILD_SEMITONES * ((shape.height + shape.weight + shape.muscle) / 3 - 0.5)

    def cost(option: tuple[str, float]) -> tuple[bool, float]:
        gaps = [abs(each.pitch - option[1]) for each in others if each.model == option[0]]
        crowding = sum(max(APART_SEMITONES - gap, 0) ** 2 for gap in gaps)
        return min(gaps, default=1) < 1, abs(option[1] - ideal) + CROWDING * crowding + len(gaps)

    pitches = np.clip(round(2 * ideal) / 2 + STRAYS, -MOST_PITCH, MOST_PITCH).tolist()
    model, pitch = min(((model, pitch) for model in suited for pitch in pitches), key=cost)
    turn = PACE_TURNS[sum(each.model == model for each in others) % len(PACE_TURNS)]
    return Voice(model, pitch, round(float(np.interp(age, *PACE)) * turn * MODEL_PACE.get(model, 1), 2))
