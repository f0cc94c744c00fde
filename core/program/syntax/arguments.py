"""Validates a verb's arguments and a control's values against the vocabulary."""

from collections.abc import Mapping
from typing import Any

from core.program.schema import PoseKey
from core.program.syntax.json_form import Path
from core.program.syntax.values import Values, canonical
from grammars import vocabulary as v

NAMED_DIRECTIONS = {"ahead": (1, -1), "behind": (1, 1), "left": (0, 1), "right": (0, -1), "height": (2, 1)}
"""The axis and sign of each word that can stand for a target."""
MAX_NAME = 60


def argument_names(verb: str) -> list[str]:
    """What may be written after a verb."""
    args = v.VERBS[verb].args
    if "target" not in args or args["target"].kind == "name":
        return list(args)
    return [*args, *(name for name in NAMED_DIRECTIONS if name != "height" or args["target"].kind == "point")]


def read_args(check: Values, verb: str, raw: Any, path: Path) -> dict[str, Any]:
    specs = v.VERBS[verb].args
    if not specs and raw:
        check.refuse(path, f"{verb} takes no arguments")
        return {}
    others = {word: name for name, spec in specs.items() for word in spec.also}
    if isinstance(raw, Mapping) and others:
        raw = {others.get(str(name).lower(), name): value for name, value in raw.items()}
        if verb == "give" and "to" not in map(str.lower, raw) and "target" in raw:
            raw["to"] = raw.pop("target")
    given = check.fields(raw, path, f"argument of {verb}", argument_names(verb))
    named = {name: given.pop(name) for name in list(given) if name not in specs}
    args = {name: _argument(check, specs[name], value, (*path, name)) for name, value in given.items()}
    if named and "target" in args:
        check.refuse(path, f"give either target or {', '.join(named)}, not both")
    elif named:
        args["target"] = _named_target(check, verb, named, path)
    for name, spec in specs.items():
        if spec.required and name not in args:
            check.refuse(path, f"{verb} needs {name}: {describe(spec)}")
    return args


def describe(arg: v.Arg) -> str:
    """What an argument takes, in a few words."""
    return {
        "number": f"{arg.low:g} to {arg.high:g}",
        "integer": f"{arg.low:g} to {arg.high:g}",
        "choice": ", ".join(arg.choices) if len(arg.choices) <= 8 else f"{', '.join(arg.choices[:4])}, …",
        "flag": "true or false",
        "floor": "x,y or a name",
        "point": "x,y,z or a name",
        "name": "a name",
        "face": "face keys, each 0 to 1",
        "poses": f"1 to {v.MAX_POSE_KEYS} poses",
    }[arg.kind]


def control_value(
    check: Values, control: str, channel: str, raw: Any, path: Path, added: bool = False
) -> Any:
    low, high = v.CHANNELS[channel]
    if channel in ("rot", "loc"):
        return check.vector(raw, path, v.HEAD_ROT_LIMITS if control == "head" else (high,) * 3)
    return check.number(raw, path, -high if added else low, high)


def _argument(check: Values, arg: v.Arg, raw: Any, path: Path) -> Any:
    if arg.kind == "name" or (arg.kind in ("floor", "point") and isinstance(raw, str)):
        return _name(check, raw, path)
    match arg.kind:
        case "number":
            return check.number(raw, path, arg.low, arg.high)
        case "integer":
            return check.integer(raw, path, arg.low, arg.high)
        case "choice":
            return check.name(raw, path, "gesture" if path[-1] == "name" else str(path[-1]), arg.choices)
        case "flag":
            return check.flag(raw, path)
        case "floor":
            # A spot is often written with the height of whatever stands there.
            with_height = isinstance(raw, list | tuple) and len(raw) == 3
            spot = check.vector(raw, path, (arg.high,) * (3 if with_height else 2))
            return spot and spot[:2]
        case "point":
            return check.vector(raw, path, (arg.high,) * 3)
        case "face":
            if raw == {}:
                check.refuse(path, "express needs at least one face key")
            face = check.fields(raw, path, "face key", arg.choices)
            return {name: check.number(each, (*path, name), arg.low, arg.high) for name, each in face.items()}
        case "poses":
            return _poses(check, raw, path)


def _name(check: Values, raw: Any, path: Path) -> str | None:
    """Whether anything has that name is known only where the program is compiled."""
    name = str(raw) if type(raw) is int else check.text(raw, path)
    if name is not None and not (name.strip() and len(name) <= MAX_NAME and name.isprintable()):
        check.refuse(path, f"a name is 1 to {MAX_NAME} printable characters")
    return name


def _named_target(check: Values, verb: str, named: Mapping[str, Any], path: Path) -> tuple[float, ...]:
    point = [0.0, 0.0, 0.0 if "height" in named else v.VERBS[verb].args["target"].height_m]
    for name, raw in named.items():
        axis, sign = NAMED_DIRECTIONS[name]
        point[axis] += sign * (check.number(raw, (*path, name), -v.MAX_REACH_M, v.MAX_REACH_M) or 0.0)
    size = 3 if v.VERBS[verb].args["target"].kind == "point" else 2
    return check.vector(point[:size], (*path, "target"), (v.MAX_REACH_M,) * size) or ()


def _poses(check: Values, raw: Any, path: Path) -> tuple[PoseKey, ...]:
    if raw == []:
        check.refuse(path, "pose needs at least one key")
    keys: dict[int, PoseKey] = {}
    for here, each in check.items(raw, path, v.MAX_POSE_KEYS):
        given = check.fields(each, here, "field", ("at", "set", "spec"), required=("at",))
        controls = _controls(check, given.get("set", {}), (*here, "set"))
        words = _body_words(check, given.get("spec", {}), (*here, "spec"))
        at = check.integer(given["at"], (*here, "at"), 0, v.MAX_FRAMES) if "at" in given else None
        if at in keys:
            check.refuse((*here, "at"), f"this pose already has a key at {at}")
        elif at is not None:
            keys[at] = PoseKey(at, controls, words)
    return tuple(keys[at] for at in sorted(keys))


def _controls(check: Values, raw: Any, path: Path) -> dict[str, dict[str, Any]]:
    controls = {}
    for control, channels in check.fields(raw, path, "control", v.CONTROLS).items():
        here, valid = (*path, control), v.CONTROLS[control]
        if valid == ("value",) and not isinstance(channels, Mapping):
            channels = {"value": channels}
        given = check.fields(channels, here, f"channel of {control}", valid)
        if given:
            controls[control] = {
                name: control_value(check, control, name, each, (*here, name)) for name, each in given.items()
            }
    return controls


def _body_words(check: Values, raw: Any, path: Path) -> dict[str, Any]:
    spec: dict[str, Any] = {}
    for part, said in check.fields(raw, path, "body part", [*v.BODY_WORDS, *v.PLAIN_BODY_WORDS]).items():
        here = (*path, part)
        if part in v.PLAIN_BODY_WORDS:
            spec[part] = check.name(said, here, f"word for {part}", v.PLAIN_BODY_WORDS[part])
        elif phrases := check.fields(said, here, f"phrase for {part}", v.BODY_WORDS[part]):
            spec[part] = {
                name: check.name(word, (*here, name), f"word for {name}", v.BODY_WORDS[part][name])
                for name, word in phrases.items()
            }
    return spec


def intended_verb(verb: str, raw: Any) -> str:
    """`walk` given a target is `walk_to`, `walk_to` given a distance is `walk`, and so for runs."""
    straight = verb.removesuffix("_to")
    if straight not in ("walk", "run") or not isinstance(raw, Mapping):
        return verb
    names = {canonical(str(name), ("distance", "target", *NAMED_DIRECTIONS)) for name in raw} - {None}
    if names == {"distance"}:
        return straight
    return f"{straight}_to" if names and "distance" not in names else verb
