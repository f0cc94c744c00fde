"""Formats a program as text or JSON. Parsing the output gives the same program."""

import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import MISSING, fields
from typing import Any

from core.program.schema import Beat, Key, PoseKey, Program
from core.program.syntax.json_form import is_json
from core.program.syntax.text_form import NO_FRAMES, parse_text

_KEY_DEFAULTS = {each.name: each.default for each in fields(Key) if each.default is not MISSING}


def program_to_json(program: Program) -> dict[str, Any]:
    """The JSON form as plain data, without what is at its default."""
    data = {
        "plan": program.plan,
        "clip": _present(vars(program.clip)),
        "style": program.style,
        "beats": [_present(vars(beat)) for beat in program.beats],
        "keys": [_key_fields(key) for key in program.keys],
        "primitives": [vars(each) for each in program.primitives] or None,
        "props": program.props,
    }
    return plain(_present(data))


def program_to_json_text(program: Program) -> str:
    """The JSON form for a person to edit: a beat or a key a line."""
    rows = []
    for name, value in program_to_json(program).items():
        if isinstance(value, list) and value:
            items = ",\n".join(f"    {_dumps(each)}" for each in value)
            rows.append(f'  "{name}": [\n{items}\n  ]')
        else:
            rows.append(f'  "{name}": {_dumps(value)}')
    return "{\n" + ",\n".join(rows) + "\n}\n"


def program_to_text(program: Program) -> str:
    clip = program.clip
    settings = f"{clip.fps} {clip.frames or NO_FRAMES} {clip.seed} {_word(clip.variation)}"
    rows = [_plan_row(program.plan, settings), settings]
    if program.style is not None:
        rows.append(_row("style", *_pairs(program.style)))
    for place, beat in enumerate(program.beats):
        rows += _beat_rows(beat, place)
    rows += [_row("primitive", _name(p.beat), p.type, *_pairs(p.params)) for p in program.primitives]
    rows += [_key_row(key) for key in program.keys]
    if program.props is not None:
        rows.append(f"props {_dumps(program.props)}")
    return "\n".join(rows) + "\n"


def plain(value: Any) -> Any:
    """A program's values as JSON's: lists for tuples, objects for poses, and 2 for 2.0."""
    if isinstance(value, PoseKey):
        return plain({name: each for name, each in vars(value).items() if each != {}})
    if isinstance(value, Mapping):
        return {name: plain(each) for name, each in value.items()}
    if isinstance(value, tuple | list):
        return [plain(each) for each in value]
    return int(value) if isinstance(value, float) and value.is_integer() and abs(value) < 1e9 else value


def _present(values: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value is not None}


def _key_fields(key: Key) -> dict[str, Any]:
    return {name: value for name, value in vars(key).items() if value != _KEY_DEFAULTS.get(name)}


def _dumps(value: Any) -> str:
    text = json.dumps(value, ensure_ascii=False)
    return text if text.isprintable() else json.dumps(value)


def _row(*words: str) -> str:
    return " ".join(filter(None, words))


def _word(value: Any) -> str:
    value = plain(value)
    if isinstance(value, list):
        return ",".join(map(_word, value))
    if isinstance(value, dict):
        return ",".join(f"{name}:{_word(each)}" for name, each in value.items())
    if isinstance(value, str) and not re.fullmatch(r"(?!nan$|inf)[^\W\d][\w.]*", value, re.I):
        return _dumps(value)
    return str(value).lower() if isinstance(value, bool) else str(value)


def _pairs(values: Mapping[str, Any]) -> Iterable[str]:
    return (f"{name}={_word(value)}" for name, value in values.items())


def _name(beat: str) -> str:
    return beat if re.fullmatch(r"[\w.-]+", beat) else _dumps(beat)


def _plan_row(plan: str, next_row: str) -> str:
    """The plan as it is, unless that would read as something else."""
    is_safe = plan.isprintable() and not is_json(plan) and not plan.startswith(("```", "~~~", "/*", "["))
    if is_safe and parse_text(f"{plan}\n{next_row}").data.get("plan") == plan:
        return plan
    return f"plan {_dumps(plan)}"


def _beat_rows(beat: Beat, place: int) -> list[str]:
    is_pose = beat.verb == "pose"
    row = _row(
        beat.verb,
        *(() if is_pose else _pairs(beat.args)),
        f"variant={beat.variant}" if beat.variant else "",
        "" if beat.id == f"b{place}" else f"id={_name(beat.id)}",
        f"@{beat.start or 0}" if beat.after is None else f"+{_name(beat.after)}",
        str(beat.dur or ""),
    )
    return [row, *(_pose_row(key) for key in (beat.args["keys"] if is_pose else ()))]


def _pose_row(key: PoseKey) -> str:
    parts = [
        f"{part} {said if isinstance(said, str) else ', '.join(f'{n} {_word(w)}' for n, w in said.items())}"
        for part, said in [*key.spec.items(), *key.set.items()]
    ]
    return " " + _row("at", str(key.at), "; ".join(parts))


def _key_row(key: Key) -> str:
    changed = _key_fields(key)
    return _row(
        *("key", key.ctrl, key.ch, str(key.f), _word(key.v), "hold" if key.hold else "free"),
        *(changed.get("mode", ""), changed.get("ease", ""), "pin" if key.pin else ""),
        f"blend={key.blend}" if "blend" in changed else "",
    )
