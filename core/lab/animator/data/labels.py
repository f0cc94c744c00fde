"""Labels a sampled wording with the asks that the judge checks and the sketch that the animator learns."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from core.lab.animator.data.patterns import Meaning
from core.lab.judge.asks import Ask
from core.program.sketch.lines import Line, read_pose, sketch_text
from grammars.shorthand import MOVEMENTS, OPTIONS
from grammars.vocabulary import GESTURES

POSED = ("arm", "touch", "head", "trunk", "shoulders")
DOWN = ("crouch", "kneel", "sit", "lie")
SPEEDS = {"walk": {"slow": 0.75, "fast": 1.6}, "run": {"slow": 2.2, "fast": 5}}
_AIMS = {"look": "look_at", "point": "point_at", "reach": "reach"}
_ASKS = {*_AIMS, *POSED, "face"}
_BODY_WORDS = {
    "arm": {
        **{way: f"dir {way}, elbow straight" for way in ("up", "forward", "out", "across")},
        "back": "dir down_back",
        "down": "dir down",
        "head": "dir forward, level head, elbow bent",
        "chest": "upper down, forearm forward_up",
        "waist": "upper down, forearm forward",
        "bent": "upper down, forearm forward",
    },
    "head": {
        **{way: f"turn {way}" for way in ("left", "right")},
        **{way: f"pitch {way}" for way in ("up", "down")},
        **{f"tilt_{way}": f"tilt {way}" for way in ("left", "right")},
    },
    "trunk": {
        **{way: f"bend {way}" for way in ("forward", "back")},
        **{way: f"side {way}" for way in ("left", "right")},
        **{f"twist_{way}": f"twist {way}" for way in ("left", "right")},
    },
}


def asks_of(meanings: Iterable[Meaning]) -> tuple[Ask, ...]:
    asks = []
    for meaning in meanings:
        said = {name: meaning[name] for name in Ask.model_fields if name in meaning}
        if meaning["do"] == "turn":
            said = {**said, "way": None, "deg": _degrees(meaning)} if "deg" in said else said
            said.setdefault("way", meaning.get("lr"))
        asks.append(Ask(**said))
        if meaning.get("stay") == "false":
            asks.append(Ask(do="stand"))
    return tuple(asks)


def sketch_of(meanings: Iterable[Meaning]) -> str:
    lines: list[Line] = []
    for meaning in meanings:
        line = replace(_line(meaning), together=meaning.get("together", False))
        if line.together and line.verb == lines[-1].verb == "pose" and not line.options:
            line = replace(lines[-1], pose={**lines.pop().pose, **line.pose})
        lines.append(line)
        if meaning.get("stay") == "false" and "times" not in meaning:
            lines.append(Line("stand"))
    return sketch_text(lines)


def _line(meaning: Meaning) -> Line:
    do, way = meaning["do"], meaning.get("way")

    def said(*names: str, **renamed: str) -> dict[str, Any]:
        sources = {**{name: name for name in names}, **renamed}
        return {name: _value(meaning[source]) for name, source in sources.items() if source in meaning}

    if do not in {*MOVEMENTS, *_ASKS} or "target" in meaning:
        thing = {"on" if do in ("sit", "lean") else "target": "target"}
        return Line(do, said(*(each for each in OPTIONS[do] if each not in thing), **thing, dir="way"))
    if do in SPEEDS:
        speed = {"speed": SPEEDS[do][meaning["pace"]]} if "pace" in meaning else said("speed")
        if "at" in meaning:
            return Line(f"{do}_to", {**_place(meaning["at"]), **speed, **said("mood")})
        toward = {} if way == "ahead" else said(toward="way")
        return Line(
            do, said("distance", "steps", "mood", "seconds") | said(distance="metres") | toward | speed
        )
    if do in _AIMS:
        aim = _place(meaning["at"]) if "at" in meaning else {"toward": way}
        return Line(_AIMS[do], aim | said("side", "seconds"))
    if do in POSED:
        return Line("pose", said("times", "seconds", "pace"), read_pose(_pose(meaning)))
    if do in DOWN:
        return Line(do, said("times", "seconds") | ({} if "times" in meaning else {"stay": True}))
    match do:
        case "turn":
            return Line(do, {"deg": _degrees(meaning), **said("pace")})
        case "jump":
            usual = said("distance", height="lift")
            return Line(do, usual | said("height", "times", distance="metres"))
        case "face":
            return Line("express", said(seconds="brief") | said("amount", "times", "seconds", key="way"))
        case "hand":
            return Line(do, said("side", shape="way"))
        case "gesture":
            side = said("side") if GESTURES[meaning["way"]]["arms"] == "one" else {}
            return Line(do, said("amount", "times", "seconds", "pace", name="way") | side)
    return Line(do, said("seconds"))


def _value(written: Any) -> Any:
    return float(written) if isinstance(written, str) and written[0].isdigit() else written


def _degrees(meaning: Meaning) -> int:
    size = int(meaning.get("deg") or {"around": 180, "spin": 360}.get(meaning.get("way", ""), 90))
    return -size if meaning.get("lr") == "right" else size


def _place(at: tuple[float, ...]) -> dict[str, Any]:
    ahead, left, *height = at
    sizes = {"ahead": ahead, "behind": -ahead, "left": left, "right": -left, "height": sum(height)}
    return {name: size for name, size in sizes.items() if size > 0}


def _pose(meaning: Meaning) -> str:
    do, way, side = meaning["do"], meaning.get("way", ""), meaning.get("side", "R")
    arm = "arms" if side == "both" else f"arm.{side}"
    if do == "touch":
        return f"{arm} hand {way}" + "; trunk bend forward" * way.startswith("knee")
    return "shoulders up" if do == "shoulders" else f"{arm if do == 'arm' else do} {_BODY_WORDS[do][way]}"
