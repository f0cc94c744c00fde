"""The ways in which a line can be delivered, and the sounds that a script can call for."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from grammars.vocabulary.rows import Arg, Verb


@dataclass(frozen=True)
class Delivery:
    """What it does to the voice is in `render/voices/tones.py`, and to the body in `core/motion/base/`."""

    english: str
    """As a parenthetical would have it."""
    about: str
    pace: float = 1.0
    """Of the words. Above 1 is quicker than usual."""
    pauses: float = 1.0
    """How much longer the silences between them are."""
    mouth: float = 1.0
    """How much wider the mouth opens."""
    moods: Mapping[str, float] = field(default_factory=dict)
    """These take the place of as much of the mood that the model estimated."""


DELIVERIES: Mapping[str, Delivery] = {
    "whisper": Delivery("whispering", "Unvoiced and slow. Leans in, with small gestures.", 0.86, 1.2, 0.7),
    "soft": Delivery("softly", "Low and gentle, with the head tilted.", 0.92, 1.2, 0.8),
    "shout": Delivery("shouting", "Loud, high and harsh. Chest forward, mouth wide.", 1.1, 0.8, 1.6),
    "angry": Delivery("angrily", "Hard and clipped, with a scowl.", 1.07, 0.8, 1.15, {"angry": 0.7}),
    "tearful": Delivery(
        "tearfully", "High, slow and unsteady. The chest heaves.", 0.8, 1.7, 0.9, {"sad": 0.7}
    ),
    "bright": Delivery("brightly", "Quick and lilting, with a smile.", 1.13, 0.8, 1.1, {"happy": 0.7}),
    "flat": Delivery(
        "flatly", "On one note, with a blank face and no gesture.", 0.96, 1.1, 0.75, {"neutral": 1}
    ),
}


@dataclass(frozen=True)
class Sound:
    english: str
    """As a caption would have it."""
    seconds: float
    """How long the scene waits for it. It may go on under what follows."""
    startles: float
    """At 0 nobody minds it. People look towards it, and from 0.5 they also start."""
    sources: tuple[str, ...] = ()
    """The kinds of thing that it seems to come from, the likeliest first."""


_OUTSIDE, _THE_DOOR = ("window", "door"), ("door", "window")
SOUNDS: Mapping[str, Sound] = {
    "phone": Sound("A phone rings", 2.2, 0.4, ("phone",)),
    "buzz": Sound("A phone buzzes", 1.6, 0.3, ("phone",)),
    "doorbell": Sound("The doorbell rings", 1.8, 0.4, _THE_DOOR),
    "knock": Sound("A knock at the door", 1.5, 0.45, _THE_DOOR),
    "door": Sound("A door opens and shuts, out of sight", 1.8, 0.25, _THE_DOOR),
    "slam": Sound("A door slams, out of sight", 1.4, 0.8, _THE_DOOR),
    "footsteps": Sound("Footsteps, out of sight", 2.4, 0.25, _THE_DOOR),
    "crash": Sound("A crash", 1.7, 0.9, _THE_DOOR),
    "glass": Sound("Glass breaks", 1.5, 0.8, _OUTSIDE),
    "thud": Sound("A thud", 1.3, 0.55, _THE_DOOR),
    "thunder": Sound("Thunder", 2.0, 0.5, _OUTSIDE),
    "gunshot": Sound("A gunshot", 1.6, 1.0, _OUTSIDE),
    "siren": Sound("A siren", 2.2, 0.2, _OUTSIDE),
    "car": Sound("A car goes by", 2.2, 0.2, _OUTSIDE),
    "horn": Sound("A car horn", 1.4, 0.4, _OUTSIDE),
    "dog": Sound("A dog barks", 1.5, 0.2, _OUTSIDE),
    "clock": Sound("A clock ticks and strikes", 2.0, 0.1, ("clock",)),
    "alarm": Sound("An alarm goes off", 1.8, 0.6, ("clock", "phone")),
    "kettle": Sound("A kettle whistles", 2.0, 0.3, ("stove", "counter")),
    "music": Sound("Music plays", 2.0, 0.0),
}

SOUND_VERBS: Mapping[str, Verb] = {
    "sound": Verb(
        "A sound that no visible body makes. Everyone glances or starts, and the next line waits.",
        (),
        "sound name=knock\nsound name=gunshot",
        {"name": Arg("choice", choices=tuple(SOUNDS), required=True)},
        needs=("sound",),
    )
}
