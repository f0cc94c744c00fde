"""What an editor needs: completions and ranges at the cursor, each problem's line, and restyling."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

from core.program.moods import mixed_style, plan_mood
from core.program.problems import BadProgram, Problem
from core.program.schema import Program
from core.program.syntax import json_form
from core.program.syntax import validation as fields
from core.program.syntax.arguments import NAMED_DIRECTIONS, argument_names, describe
from core.program.syntax.json_form import Path, json_lines, walk
from core.program.syntax.parse import find_line, unfenced
from core.program.syntax.text_form import KEY_OPTIONS, has_plan, parse_text, words
from core.program.syntax.values import canonical
from grammars import vocabulary as v

Options = Mapping[str, str]
"""What may be typed, and a few words on each."""

_PLAN_HELP = "plan: MOOD at 0..1: verbs. Changing the mood restyles the body"
_CLIP_HELP = f"fps {v.FRAME_RATES}, frames (1 to {v.MAX_FRAMES}, or auto), seed, variation (0 to 1)"
_LINE_HELP = {
    "style": "style NAME=VALUE …",
    "key": "key CONTROL CHANNEL FRAME VALUE [hold] [add] [linear|constant] [blend=FRAMES] [pin]",
    "primitive": "primitive BEAT gait|style NAME=VALUE …",
    "at": "at FRAME PART PHRASE, PHRASE; PART PHRASE",
}
_STYLE = {name: f"{span.low:g} to {span.high:g} (neutral {span.neutral:g})" for name, span in v.STYLE.items()}
_VERBS = {name: verb.about for name, verb in v.VERBS.items()}
_CONTROLS = {name: ", ".join(channels) for name, channels in v.CONTROLS.items()}
_PARTS = {name: ", ".join(said) for name, said in {**v.BODY_WORDS, **v.PLAIN_BODY_WORDS}.items()}
_RANGES = {
    **{name: f"{low:g} to {high:g}" for name, (low, high) in v.CHANNELS.items()},
    **{"frames": f"1 to {v.MAX_FRAMES}", "variation": "0 to 1", "blend": f"0 to {v.MAX_BLEND}"},
    **{"fps": ", ".join(map(str, v.FRAME_RATES)), **dict.fromkeys(("start", "dur", "f", "at"), "frames")},
}


@dataclass(frozen=True)
class Completion:
    text: str
    detail: str = ""


@dataclass(frozen=True)
class Hints:
    start: int
    """The column where the word being typed starts. A completion replaces from there to the cursor."""
    completions: tuple[Completion, ...]
    help: str
    """One line on what belongs here, such as "deg: -180 to 180"."""


def is_json(text: str) -> bool:
    return json_form.is_json(_inside(text))


def hints_at(text: str, row: int, column: int) -> Hints:
    """Rows and columns count from 0. The text may be in either form, and unfinished."""
    rows = text.split("\n")
    before = rows[row][:column] if row < len(rows) else ""
    typed = re.split(r"[^\w.]", before)[-1]
    stem = before[: len(before) - len(typed)]
    if is_json(text):
        options, help_line = _in_json(text, "\n".join([*rows[:row], stem]))
    else:
        options, help_line = _in_text(text, rows, row, stem)
    matching = (
        name for name in options if name.lstrip('"').lower().startswith(typed.lower()) and name != typed
    )
    return Hints(len(stem), tuple(Completion(name, options[name]) for name in matching), help_line)


def line_of(text: str, problem: Problem) -> int:
    """The line, from 1, of a problem from the reader or the compiler."""
    inside = _inside(text)
    return find_line(
        problem.where, json_lines(inside) if json_form.is_json(inside) else parse_text(inside).lines
    )


def restyled(old: Program, edited: Program) -> Program:
    """`edited`, in the style of its plan's mood if that changed. Style values edited with it stay."""
    mood, strength = plan_mood(edited.plan)
    if edited.style is None or (mood, strength) == plan_mood(old.plan):
        return edited
    by_hand = {name: value for name, value in edited.style.items() if value != (old.style or {}).get(name)}
    return replace(edited, style={**mixed_style({mood: strength}), **by_hand})


def _inside(text: str) -> str:
    try:
        return unfenced(text)
    except BadProgram:
        return text


def _bare(names: Iterable[str]) -> Options:
    return dict.fromkeys(names, "")


def _arguments(verb: str) -> Options:
    args = v.VERBS[verb].args
    return {name: "metres" if name not in args else describe(args[name]) for name in argument_names(verb)}


def _argument_values(verb: str, name: str) -> tuple[Options, str]:
    arg = v.VERBS[verb].args.get(name)
    if arg is None:
        return {}, f"{name}: metres" if name in NAMED_DIRECTIONS else _signature(verb)
    options = _bare(("true", "false") if arg.kind == "flag" else arg.choices)
    if verb == "gesture" and name == "name":
        options = {each: v.GESTURES[each]["does"] for each in arg.choices}
    return options, f"{name}: {describe(arg)}"


def _signature(verb: str) -> str:
    args = "; ".join(f"{name}: {describe(arg)}" for name, arg in v.VERBS[verb].args.items())
    return f"{verb}: {v.VERBS[verb].about} {args}".strip()


def _in_text(text: str, rows: list[str], row: int, stem: str) -> tuple[Options, str]:
    filled = [n for n, each in enumerate(rows) if n == row or (each.strip() and each.strip()[0] not in "#`")]
    if filled[:1] == [row] and has_plan([rows[n].strip() or "neutral" for n in filled[:2]]):
        return _VERBS if ":" in stem else _bare(() if stem.strip() else ("neutral", *v.MOODS)), _PLAN_HELP
    said = words(stem)
    whole = words(rows[row]) if row < len(rows) else []
    head = whole[0].lower() if whole else ""
    if head[:1].isdigit():
        return {}, _CLIP_HELP
    if not said:
        help_line = (
            _signature(head) if head in v.VERBS else _LINE_HELP.get(head, "a verb, style, key or primitive")
        )
        return {**_VERBS, **_LINE_HELP}, help_line
    if head == "at":
        return _in_pose(stem), _LINE_HELP[head]
    if head == "key":
        return _in_key(said)
    beats = parse_text(text).data.get("beats", [])
    ids = {beat.get("id", f"b{n}"): beat["verb"] for n, beat in enumerate(beats)}
    name = said[-1].partition("=")[0].lower() if "=" in said[-1] and not stem[-1].isspace() else None
    if (stem.endswith("+") and not name) or said == ["primitive"]:
        return ids, "a beat's id"
    if head == "primitive" and len(said) == 2:
        return _bare(fields.PRIMITIVE_TYPES), _LINE_HELP[head]
    if head not in ("style", "primitive", *v.VERBS):
        return {}, ""
    if name:
        return _argument_values(head, name) if head in v.VERBS else ({}, f"{name}: {_STYLE.get(name, '?')}")
    used = {word.partition("=")[0].lower() for word in said}
    options = _arguments(head) if head in v.VERBS and head != "pose" else _STYLE if head != "pose" else {}
    unused = {f"{each}=": detail for each, detail in options.items() if each not in used}
    return unused, _LINE_HELP.get(head) or _signature(head)


def _in_key(said: list[str]) -> tuple[Options, str]:
    control = canonical(said[1], v.CONTROLS) if len(said) > 1 else None
    if len(said) == 1:
        return _CONTROLS, _LINE_HELP["key"]
    if control and len(said) == 2:
        return {name: _RANGES[name] for name in v.CONTROLS[control]}, _LINE_HELP["key"]
    if len(said) == 4 and said[2] in v.CHANNELS:
        return {}, f"{said[2]}: {_RANGES[said[2]]}"
    return _bare((*KEY_OPTIONS, "blend=") if len(said) > 3 else ()), _LINE_HELP["key"]


def _in_pose(stem: str) -> Options:
    found = re.fullmatch(r"\s*at\s+\S+\s(.*)", stem, re.IGNORECASE)
    if not found:
        return {}
    said = found[1].split(";")[-1].replace(", ", " ").split()
    if not said:
        return {**_PARTS, **_CONTROLS}
    part = canonical(said[0], {**_PARTS, **_CONTROLS}) or ""
    if part in v.PLAIN_BODY_WORDS:
        return _bare(v.PLAIN_BODY_WORDS[part] if len(said) == 1 else ())
    phrases = v.BODY_WORDS.get(part, {})
    if len(said) % 2:
        return {**_bare(phrases), **{name: _RANGES[name] for name in v.CONTROLS.get(part, ())}}
    return _bare(phrases.get(said[-1].lower(), ()))


def _in_json(text: str, stem: str) -> tuple[Options, str]:
    # A stand-in for the word being typed shows where that word lies.
    *_, (_, path, is_name) = walk(stem + "x") if stem.strip() else [(None, (), False)]
    values = {at: token[0].strip('"') for token, at, named in walk(text) if not named and token[0][0] == '"'}
    if is_name:
        options, help_line = _json_names(path[:-1], values), ""
    else:
        options, help_line = _json_values(path, values)
    verb = _verb_at(path, values)
    # Outside a string, a completion brings its own quotes.
    quote = "" if stem.endswith('"') else '"'
    quoted = {
        name if name in ("true", "false") else f"{quote}{name}{quote}": d for name, d in options.items()
    }
    return quoted, help_line or (_signature(verb) if verb else "")


def _verb_at(path: Path, values: Mapping[Path, str]) -> str | None:
    return canonical(values.get((*path[:2], "verb"), ""), v.VERBS) if path[:1] == ("beats",) else None


def _json_names(path: Path, values: Mapping[Path, str]) -> Options:
    verb = _verb_at(path, values)
    match path:
        case ("style",) | ("primitives", _, "params"):
            return _STYLE
        case ("beats", _, "args") if verb:
            return _arguments(verb)
        case ("beats", _, "args", "keys"):
            return _bare(v.FACE_KEYS)
        case ("beats", _, "args", "keys", _):
            return _bare(("at", "set", "spec"))
        case (*_, "set" | "spec" as group):
            return _CONTROLS if group == "set" else _PARTS
        case (*_, "set" | "spec" as group, str(part)):
            return _bare(v.CONTROLS.get(part, ()) if group == "set" else v.BODY_WORDS.get(part, ()))
    tables = {
        "clip": fields.CLIP_FIELDS,
        "beats": fields.BEAT_FIELDS,
        "keys": fields.KEY_FIELDS,
        "primitives": fields.PRIMITIVE_FIELDS,
    }
    names = fields.PROGRAM_FIELDS if not path else tables.get(str(path[0]), ()) if len(path) <= 2 else ()
    return {name: _RANGES.get(name, "") for name in names}


def _json_values(path: Path, values: Mapping[Path, str]) -> tuple[Options, str]:
    verb = _verb_at(path, values)
    match path:
        case ("plan",):
            return _bare(("neutral", *v.MOODS)), _PLAN_HELP
        case ("beats", _, "verb"):
            return _VERBS, ""
        case ("beats", _, "after") | ("primitives", _, "beat"):
            verbs = {at[1]: each for at, each in values.items() if at[::2] == ("beats", "verb")}
            return {values.get(("beats", n, "id"), f"b{n}"): each for n, each in verbs.items()}, "a beat's id"
        case (*_, "spec", str(part)):
            return _bare(v.PLAIN_BODY_WORDS.get(part, ())), ""
        case (*_, "spec", str(part), str(phrase)):
            return _bare(v.BODY_WORDS.get(part, {}).get(phrase, ())), ""
        case ("beats", _, "args", str(name)) if verb:
            return _argument_values(verb, name)
        case ("keys", index, "ch"):
            return _bare(v.CONTROLS.get(values.get(("keys", index, "ctrl"), ""), v.CHANNELS)), ""
    name = next((each for each in reversed(path) if isinstance(each, str)), "")
    choices = {"ctrl": _CONTROLS, "mode": v.KEY_MODES, "ease": v.KEY_EASES, "type": fields.PRIMITIVE_TYPES}
    span = _STYLE.get(name) or _RANGES.get(name)
    return _bare(choices.get(name, ())), f"{name}: {span}" if span else ""
