"""Samples the numbers in a phrase pattern, records them in its meaning, and writes them as people do."""

from collections.abc import Mapping
from random import Random

from core.lab.animator.data.patterns import Meaning, Slot

NAMES = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen"
TENS: Mapping[float, str] = {
    20: "twenty",
    30: "thirty",
    40: "forty",
    45: "forty-five",
    50: "fifty",
    60: "sixty",
    80: "eighty",
}
_NAMED: Mapping[float, str] = {**dict(enumerate(NAMES.split())), **TENS, 90: "ninety"}
FOOT_M = 0.3048


def _number(chance: Random, value: float) -> str:
    return _NAMED[value] if value in _NAMED and chance.random() < 0.6 else f"{value:g}"


def _length(chance: Random, metres: float) -> str:
    unit = chance.choice(("metre", "meter"))
    if metres < 1 and chance.random() < 0.7:
        if metres == 0.5 and chance.random() < 0.5:
            return f"half a {unit}"
        return f"{_number(chance, round(metres * 100))} {chance.choice(('cm', f'centi{unit}s'))}"
    if metres % 1 == 0.5 and metres > 1 and chance.random() < 0.5:
        half = (f"a {unit} and a half",) * (metres < 2)
        return chance.choice((f"{_NAMED[int(metres)]} and a half {unit}s", *half))
    if chance.random() < 0.3:
        return f"{metres:g}{chance.choice((' m', ' m', 'm'))}"
    if metres == 1:
        return f"{chance.choice(('a', 'one', '1'))} {unit}"
    return f"{_number(chance, metres)} {unit}s"


def _how_far(chance: Random, meaning: Meaning) -> int:
    return chance.randint(3, 15) if meaning["do"] == "run" else chance.choice((1, 2, 2, 3, 3, 4, 5, 6, 7, 8))


def _metres(chance: Random, meaning: Meaning) -> str:
    kind = chance.random()
    if kind < 0.04:
        feet = chance.choice((10, 15, 20) if meaning["do"] == "run" else (3, 5, 6, 10))
        meaning["metres"] = round(feet * FOOT_M, 1)
        return f"{_number(chance, feet)} feet"
    less = 0.5 if kind < 0.25 else chance.randint(1, 6) / 10 if kind < 0.33 else 0
    meaning["metres"] = round(_how_far(chance, meaning) - less, 1)
    return _length(chance, meaning["metres"])


def _metre(chance: Random, meaning: Meaning) -> str:
    meaning["metres"] = _how_far(chance, meaning)
    return f"{_number(chance, meaning['metres'])}{chance.choice(('-metre', '-meter', ' m'))}"


def _one_of(name: str, values: tuple[int, ...], units: tuple[str, ...] = ("",)) -> Slot:
    def slot(chance: Random, meaning: Meaning) -> str:
        meaning[name], unit = chance.choice(values), chance.choice(units)
        return (str(meaning[name]) if unit == "°" else _number(chance, meaning[name])) + unit

    return slot


def _some_length(name: str, values: tuple[float, ...]) -> Slot:
    def slot(chance: Random, meaning: Meaning) -> str:
        meaning[name] = chance.choice(values)
        return _length(chance, meaning[name])

    return slot


def _seconds(chance: Random, meaning: Meaning) -> str:
    meaning["seconds"] = chance.choice((1, 1.5, 2, 2, 2.5, 3, 3, 4, 5, 6))
    if meaning["seconds"] == 1:
        return chance.choice(("a second", "one second", "1 s"))
    return f"{_number(chance, meaning['seconds'])} {chance.choice(('seconds', 'seconds', 'seconds', 'secs'))}"


def _spot(chance: Random, meaning: Meaning) -> str:
    least = 3 if meaning["do"] == "run" else 1
    ahead, left = (chance.choice((0, 0, 0.5, 1, 1, 2, 3)) + least for _ in range(2))
    ahead *= chance.choice((1, 1, 1, -1 if meaning["do"] in ("walk", "run") else 1))
    left *= chance.choice((1, 1, -1, -1, 0))
    meaning["at"] = (ahead, left)
    onward = chance.choice(("ahead", "in front", "forward", "ahead of $him")) if ahead > 0 else "behind $him"
    aside = f"{chance.choice(('to the ', 'to $his ', 'over to the ', ''))}{'left' if left > 0 else 'right'}"
    parts = [f"{_length(chance, abs(size))} {way}" for size, way in ((ahead, onward), (left, aside)) if size]
    if left and chance.random() < 0.3:
        parts[1] = f"{_number(chance, abs(left))} {aside}"
    elif chance.random() < 0.2:
        parts.reverse()
    return chance.choice((" and ", " and ", " and ", ", ")).join(parts)


def _point(chance: Random, meaning: Meaning) -> str:
    spot, height = _spot(chance, meaning), chance.choice((0.5, 1, 1.5, 2, 2.5))
    meaning["at"] += (height,)
    link, up = chance.choice((", ", " and ")), ("high", "high", "up", "above the floor", "off the ground")
    return f"{spot}{link}{_length(chance, height)} {chance.choice(up)}"


_ANGLES = (20, 30, 30, 40, 45, 45, 45, 50, 60, 60, 70, 75, 80, 90, 90, 90, 100, 110, 120, 135, 150, 180, 270)
SLOTS: Mapping[str, Slot] = {
    "metres": _metres,
    "metre": _metre,
    "few": _one_of("steps", (2, 2, 3, 3, 4, 4, 5, 5, 6, 7, 8, 10)),
    "number": _one_of("metres", (2, 2, 3, 3, 4, 5, 6)),
    "count": _one_of("times", (2, 3, 3, 3, 4, 4, 5, 6)),
    "seconds": _seconds,
    "degrees": _one_of("deg", _ANGLES, (" degrees", " degrees", " degrees", "°")),
    "degree": _one_of("deg", _ANGLES, ("-degree", " degree", "°")),
    "angle": _one_of("deg", _ANGLES),
    "leap": _some_length("metres", (0.4, 0.5, 0.5, 0.6, 0.7, 0.8, 0.9, 1, 1, 1, 1.2, 1.3, 1.5)),
    "rise": _some_length("height", (0.1, 0.15, 0.2, 0.2, 0.25, 0.3, 0.3, 0.35, 0.4, 0.4, 0.5)),
    "spot": _spot,
    "point": _point,
}
