"""Chooses a scene's set, time and weather from its heading, or else from its opening description."""

import re
from collections.abc import Collection, Mapping

from core.scene.breakdown.mentions import NOUNS
from core.scene.breakdown.sheet import Location
from core.world.set_files import EMPTY
from core.world.things import key

OUTDOORS = ("porch", "park", "street")
INSIDE_BY_DEFAULT, OUTSIDE_BY_DEFAULT = "living_room", "street"
_RAIN = re.compile(r"\b(?:rain(?:s|ing|y|drops|storm)?|downpour|drizzl\w+|thunderstorm|pouring down)\b", re.I)
_NO_RAIN = re.compile(
    r"\b(?:no|after the|before the) rain|rain (?:has |had )?(?:stopped|given up|let up|passed)", re.I
)
_NO_TIME_PASSES = re.compile(r"\b(?:continuous|same|moments?|minutes?|later|seconds?)\b", re.I)


def location_of(heading: str, opening: str, sets: Collection[str], before: Location | None) -> Location:
    """`sets` are the names of all that there are, and `before` is where the last scene was."""
    is_outdoors = bool(re.match(r"e[xs]t\b", heading, re.I))
    has_a_side = is_outdoors or bool(re.match(r"int\b|i/e", heading, re.I))
    parts = [
        _words(each)
        for each in re.split(r"\s[-–—]+\s|--|[,/]", re.sub(r"^\w{3}\.(?:/\w{3}\.?)?", "", heading))
    ]
    # The narrowest place comes last: "HOSPITAL - CAFETERIA".
    name = next(
        filter(None, (_set_in(each, sets, is_outdoors, has_a_side) for each in reversed(parts))), None
    )
    whole = [word for part in parts for word in part]
    described = _words(re.split(r"(?<=[.!?]) ", opening)[0])
    doubt = ""
    if name is None and has_a_side:
        name = _listed(NOUNS["vague_sets"], whole, is_outdoors)
    if name is None:
        name = _set_in(described, sets, is_outdoors, has_a_side, is_prose=True)
    if name is None and has_a_side and not is_outdoors:
        name = _set_in(whole, sets, is_outdoors, has_a_side=False)
        doubt = f"there is no set for this place, so `{name}` stands in" * bool(name)
    if name is None and before and heading and not has_a_side:
        name = before.set
    if name is None and has_a_side:
        name = OUTSIDE_BY_DEFAULT if is_outdoors else INSIDE_BY_DEFAULT
        doubt = f"there is no set for this place, so `{name}` stands in"
    goes_on = before if not heading or _NO_TIME_PASSES.search(heading) or not has_a_side else None
    time = _time([*reversed(whole)]) or (goes_on and goes_on.time) or _time(_words(opening)[:12])
    is_wet = _RAIN.search(f"{heading} {opening}") and not _NO_RAIN.search(opening)
    stays_wet = (
        goes_on
        and goes_on.weather
        and re.search("continuous|same", heading, re.I)
        and not _NO_RAIN.search(opening)
    )
    name = name or EMPTY
    return Location(
        name, time, "rain" if is_wet or stays_wet else None, is_outdoors or name in OUTDOORS, doubt
    )


def _words(text: str) -> list[str]:
    return re.findall(
        r"[^\W\d_]+", text.casefold().replace("break room", "breakroom").replace("k yard", "kyard")
    )


def _set_in(
    words: list[str], sets: Collection[str], is_outdoors: bool, has_a_side: bool, is_prose: bool = False
) -> str | None:
    """A user's own set is known by its name. The noun that comes last in a place's name says what it is."""
    joined = f"_{'_'.join(words)}_"
    own = [each for each in sets if each not in (*NOUNS["sets"], EMPTY) and f"_{key(each)}_" in joined]
    if own:
        return max(own, key=len)
    words = [each for each in words if not (is_prose and each in _ALSO_VERBS)]
    found = (
        _listed(NOUNS["sets"], [word], is_outdoors if has_a_side else None)
        for word in (words if is_prose else words[::-1])
    )
    return next(filter(None, found), None)


_ALSO_VERBS = frozenset(
    """sitting waiting living drawing front steps stop meeting study corner lot coffee family
    dining landing square store""".split()  # noqa: SIM905
)
"""In a description, these name no place."""


def _listed(table: Mapping[str, str], words: list[str], is_outdoors: bool | None) -> str | None:
    fitting = (name for name in table if is_outdoors in (None, name in OUTDOORS))
    return next((name for name in fitting if {*words} & {*table[name].split()}), None)


def _time(words: list[str]) -> str | None:
    return next(
        (time for word in words for time, said in NOUNS["times"].items() if word in said.split()), None
    )
