"""Any set by day or by night. The time is no field of a set: it is told by the set's light."""

import re
from dataclasses import replace

from core.base.errors import BadInput, unknown
from core.world.things import Set, key

TIMES = ("day", "night")
MAX_ABOUT = 300
_LIGHTS = {"day": ("daylight", "sunshine"), "night": ("lamplight", "night", "moonlight")}
"""In a room, in the open air, and any other that tells that time."""
_SAID = {"day": "It is daytime.", "night": "It is night."}
_TIME_WORDS = re.compile(
    r" ?It is (?:daytime|night)\.|,? \b(?:at (?:night|midnight|noon|dawn|dusk)|by (?:day|night)"
    r"|in the (?:morning|afternoon|evening))\b"
)


def at_time(stage: Set, time: str | None) -> Set:
    """With the light and the sky of that time, which the language model is told too. None changes nothing."""
    if time is None:
        return stage
    if (name := key(time)) not in TIMES:
        raise BadInput(unknown("time", time, TIMES))
    about = f"{_TIME_WORDS.sub('', stage.about)[: MAX_ABOUT - len(_SAID[name]) - 1]} {_SAID[name]}".strip()
    return replace(stage, light=_LIGHTS[name][stage.room is None], background=name, about=about)


def time_of(stage: Set) -> str | None:
    """None for a light that is neither, such as the studio's or a sunset."""
    return next((time for time, lights in _LIGHTS.items() if stage.light in lights), None)
