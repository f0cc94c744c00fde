"""Validates plain data in the JSON form's shape. Returns a `Program`, or raises with all its problems."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from core.base.errors import unknown
from core.program.problems import BadProgram
from core.program.schema import Beat, ClipSettings, Key, Primitive, Program
from core.program.syntax.arguments import control_value, intended_verb, read_args
from core.program.syntax.json_form import MAX_DEPTH, TOO_DEEP, Path
from core.program.syntax.values import Values, canonical, shown
from core.program.variants import VARIANTS
from grammars import vocabulary as v

PROGRAM_FIELDS = ("plan", "clip", "style", "beats", "keys", "primitives", "props")
CLIP_FIELDS = ("fps", "frames", "seed", "variation")
BEAT_FIELDS = ("id", "verb", "args", "start", "after", "dur", "variant")
KEY_FIELDS = ("ctrl", "ch", "f", "v", "mode", "ease", "blend", "hold", "pin")
PRIMITIVE_FIELDS = ("beat", "type", "params")
PRIMITIVE_TYPES = ("gait", "style")
MAX_SEED = 2**64 - 1
MAX_PRIMITIVES = v.MAX_BEATS * len(PRIMITIVE_TYPES)


def validate(data: Any) -> Program:
    """Raises `BadProgram`, whose problems are placed by path."""
    check = Values()
    given = check.fields(data, (), "field", PROGRAM_FIELDS)
    clip = _clip(check, given.get("clip", {}))
    style = _style(check, given["style"], ("style",)) if "style" in given else None
    beats = [
        _beat(check, raw, path) for path, raw in check.items(given.get("beats", []), ("beats",), v.MAX_BEATS)
    ]
    primitives = check.items(given.get("primitives", []), ("primitives",), MAX_PRIMITIVES)
    program = Program(
        plan=check.text(given.get("plan", "neutral"), ("plan",)) or "",
        clip=clip,
        style=style,
        beats=_linked(check, beats),
        keys=_keys(check, given.get("keys", []), clip.frames),
        primitives=tuple(_primitive(check, raw, path, [b.id for b in beats]) for path, raw in primitives),
        props=given.get("props"),
    )
    _props(check, program.props, ("props",))
    if not (check.problems or program.beats or program.keys or clip.frames):
        check.refuse(("beats",), "the program has no beats")
    if check.problems:
        raise BadProgram(check.problems)
    return program


def _clip(check: Values, raw: Any) -> ClipSettings:
    given = check.fields(raw, ("clip",), "field", CLIP_FIELDS)
    found: dict[str, Any] = {}
    if given.get("fps", 24) in v.FRAME_RATES:
        found["fps"] = int(given.get("fps", 24))
    else:
        check.refuse(("clip", "fps"), f"fps must be one of {v.FRAME_RATES}, not {shown(given['fps'])}")
    for name, low, high in (("frames", 1, v.MAX_FRAMES), ("seed", 0, MAX_SEED)):
        if name in given:
            found[name] = check.integer(given[name], ("clip", name), low, high)
    if "variation" in given:
        found["variation"] = check.number(given["variation"], ("clip", "variation"), 0, 1)
    return ClipSettings(**found)


def _style(check: Values, raw: Any, path: Path) -> dict[str, Any]:
    return {
        name: check.number(value, (*path, name), v.STYLE[name].low, v.STYLE[name].high)
        for name, value in check.fields(raw, path, "style value", v.STYLE).items()
    }


def _beat(check: Values, raw: Any, path: Path) -> Beat:
    given = check.fields(raw, path, "field", BEAT_FIELDS, required=("verb",))
    args = given.get("args", {})
    verb = _verb(check, given["verb"], args, (*path, "verb")) if "verb" in given else None
    if "start" in given and "after" in given:
        check.refuse(path, "a beat has either a start frame or a beat that it comes after, not both")
    after = _id(check, given["after"], (*path, "after")) if "after" in given else None
    start = check.integer(given.get("start", 0), (*path, "start"), 0, v.MAX_FRAMES)
    return Beat(
        id=_id(check, given.get("id", f"b{path[-1]}"), (*path, "id")) or f"b{path[-1]}",
        verb=verb or "",
        args=read_args(check, verb, args, (*path, "args")) if verb else {},
        start=start if after is None else None,
        after=after,
        dur=check.integer(given["dur"], (*path, "dur"), 1, v.MAX_FRAMES) if "dur" in given else None,
        variant=check.integer(given.get("variant", 0), (*path, "variant"), 0, len(VARIANTS) - 1) or None,
    )


def _id(check: Values, raw: Any, path: Path) -> str | None:
    if raw == "":
        check.refuse(path, "a beat's id can't be empty")
        return None
    return str(raw) if type(raw) is int else check.text(raw, path)


def _verb(check: Values, raw: Any, args: Any, path: Path) -> str | None:
    word = str(raw).lower()
    if word not in v.VERBS and word in v.GESTURES:
        check.refuse(path, f"unknown verb {word!r}; did you mean 'gesture' with name={word}?")
    elif verb := check.name(raw, path, "verb", v.VERBS):
        return intended_verb(verb, args)
    return None


def _linked(check: Values, beats: Sequence[Beat]) -> tuple[Beat, ...]:
    """The beats, with each `after` naming a beat that does not in turn wait for it."""
    ids = [beat.id for beat in beats]
    linked = list(beats)
    for index, beat in enumerate(beats):
        if beat.id in ids[:index]:
            check.refuse(("beats", index, "id"), f"another beat already has the id {shown(beat.id)}")
        if beat.after is not None:
            after = canonical(beat.after, ids)
            if after is None:
                check.refuse(("beats", index, "after"), unknown("beat", beat.after, map(_tame, ids)))
            linked[index] = replace(beat, after=after)
    waits_for = {beat.id: beat.after for beat in reversed(linked)}
    for index, name in enumerate(ids):
        chain = [name]
        while (earlier := waits_for[chain[-1]]) is not None and earlier not in chain:
            chain.append(earlier)
        if earlier == name and min(map(ids.index, chain)) == index:
            circle = " after ".join(map(_tame, [*chain, name]))
            check.refuse(("beats", index, "after"), f"beats wait for each other in a cycle: {circle}")
    return tuple(linked)


def _tame(name: str) -> str:
    return name if name.isidentifier() and len(name) <= 40 else shown(name)


def _keys(check: Values, raw: Any, frames: int | None) -> tuple[Key, ...]:
    keys: list[Key] = []
    values: dict[tuple[Any, ...], Any] = {}
    for path, each in check.items(raw, ("keys",), v.MAX_KEYS):
        key = _key(check, each, path, frames)
        if key is not None and values.setdefault((key.ctrl, key.ch, key.f, key.mode), key.v) != key.v:
            check.refuse(path, f"{key.ctrl} {key.ch} already has another value at frame {key.f}")
        elif key is not None:
            keys.append(key)
    return tuple(keys)


def _key(check: Values, raw: Any, path: Path, frames: int | None) -> Key | None:
    before = len(check.problems)
    given = check.fields(raw, path, "field", KEY_FIELDS, required=("ctrl", "f", "v"))
    found: dict[str, Any] = {}
    for name, kind, valid in (
        ("ctrl", "control", v.CONTROLS),
        ("mode", "mode", v.KEY_MODES),
        ("ease", "ease", v.KEY_EASES),
    ):
        if name in given:
            found[name] = check.name(given[name], (*path, name), kind, valid)
    for name, high in (("f", v.MAX_FRAMES - 1), ("blend", v.MAX_BLEND)):
        if name in given:
            found[name] = check.integer(given[name], (*path, name), 0, high)
    found |= {name: check.flag(given[name], (*path, name)) for name in ("hold", "pin") if name in given}
    if frames is not None and (found.get("f") or 0) >= frames:
        check.refuse((*path, "f"), f"frame {found['f']} is past the clip, whose frames are 0 to {frames - 1}")
    if control := found.get("ctrl"):
        found["ch"] = _channel(check, control, given.get("ch"), path)
    if control and found["ch"] and "v" in given:
        found["v"] = control_value(
            check, control, found["ch"], given["v"], (*path, "v"), found.get("mode") == "add"
        )
    return Key(**found) if len(check.problems) == before else None


def _channel(check: Values, control: str, raw: Any, path: Path) -> str | None:
    valid = v.CONTROLS[control]
    if raw is not None:
        return check.name(raw, (*path, "ch"), f"channel of {control}", valid)
    if valid != ("value",):
        check.refuse(path, f"ch is missing: {control} has {' and '.join(valid)}")
        return None
    return "value"


def _primitive(check: Values, raw: Any, path: Path, ids: Sequence[str]) -> Primitive:
    given = check.fields(raw, path, "field", PRIMITIVE_FIELDS, required=("beat", "type"))
    named = _id(check, given["beat"], (*path, "beat")) if "beat" in given else None
    beat = canonical(named, ids) if named else None
    if named and not beat:
        check.refuse((*path, "beat"), unknown("beat", named, map(_tame, ids)))
    kind = check.name(given.get("type", "style"), (*path, "type"), "type", PRIMITIVE_TYPES)
    return Primitive(beat or "", kind or "", _style(check, given.get("params", {}), (*path, "params")))


def _props(check: Values, raw: Any, path: Path) -> None:
    """Props are not used, but they are stored, so they must be proper JSON."""
    if isinstance(raw, float) and not math.isfinite(raw):
        check.refuse(path, f"a number must be finite, not {shown(raw)}")
    elif isinstance(raw, Mapping | list) and len(path) >= MAX_DEPTH:
        check.refuse(path[:1], TOO_DEEP)
    elif isinstance(raw, Mapping | list):
        for name, each in raw.items() if isinstance(raw, Mapping) else enumerate(raw):
            _props(check, each, (*path, name))
