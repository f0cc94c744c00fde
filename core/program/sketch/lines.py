"""Parses a sketch's text into lines, and formats lines as text."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from core.base.errors import unknown
from core.program.problems import BadProgram, Problem
from grammars.shorthand import BOTH_ARMS, MAX_LINES, OPTIONS, PARTS, TOGETHER
from grammars.vocabulary import Arg


@dataclass(frozen=True)
class Line:
    verb: str
    options: Mapping[str, Any] = field(default_factory=dict)
    """Those that are None are not written."""
    pose: Mapping[str, Mapping[str, str] | str] = field(default_factory=dict)
    """Body words."""
    together: bool = False

    @property
    def has_names(self) -> bool:
        return any(OPTIONS[self.verb][name].kind == "name" for name in self.options)


def as_written(name: str) -> str:
    return "_".join(name.lower().replace("=", " ").split())


def sketch_text(lines: Iterable[Line]) -> str:
    return "\n".join(map(_written, lines))


def sketch_lines(text: str) -> list[Line]:
    """Raises `BadProgram` for whatever the grammar would not allow, the order of options aside."""
    rows = text.strip().split("\n")
    if len(rows) > MAX_LINES:
        raise BadProgram([Problem("sketch", f"it has more than {MAX_LINES} lines")])
    lines, problems = [], []
    for number, row in enumerate(rows, 1):
        try:
            lines.append(_read(row))
        except ValueError as error:
            problems.append(Problem(f"line {number}", str(error)))
    if problems:
        raise BadProgram(problems)
    return lines


def _written(line: Line) -> str:
    names = [*OPTIONS[line.verb], *(name for name in line.options if name not in OPTIONS[line.verb])]
    options = (f"{name}={_word(line.options[name])}" for name in names if line.options.get(name) is not None)
    pose = dict(line.pose)
    if "arm.L" in pose and pose["arm.L"] == pose.get("arm.R"):
        pose = {BOTH_ARMS: pose.pop("arm.L"), **pose}
        del pose["arm.R"]
    parts = (
        f"{part} {said if isinstance(said, str) else ', '.join(map(' '.join, said.items()))}"
        for part, said in pose.items()
    )
    return " ".join(filter(None, (TOGETHER * line.together, line.verb, *options, "; ".join(parts))))


def _word(value: Any) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    return value if isinstance(value, str) else f"{round(value, 2) + 0:g}"


def _read(row: str) -> Line:
    together = row.startswith(f"{TOGETHER} ")
    verb, *words = row.split()[together:] or [""]
    if verb not in OPTIONS:
        raise ValueError(unknown("verb", verb, OPTIONS))
    args, options = OPTIONS[verb], {}
    while words and (verb != "pose" or "=" in words[0]):
        name, _, value = words.pop(0).partition("=")
        if name not in args:
            raise ValueError(unknown(f"option of {verb}", name, args))
        options[name] = _value(name, value, args[name])
    if missing := [name for name, arg in args.items() if arg.required and name not in options]:
        raise ValueError(f"{verb} needs {missing[0]}")
    return Line(verb, options, read_pose(" ".join(words)) if verb == "pose" else {}, together)


def _value(name: str, text: str, arg: Arg) -> Any:
    if arg.kind == "name":
        return text
    if arg.kind in ("choice", "flag"):
        choices = arg.choices or ("true", "false")
        if text not in choices:
            raise ValueError(unknown(name, text, choices))
        return text == "true" if arg.kind == "flag" else text
    number = int(text) if arg.kind == "integer" else float(text)
    if not arg.low <= number <= arg.high:
        raise ValueError(f"{name} must be from {arg.low:g} to {arg.high:g}, not {text}")
    return number


def read_pose(text: str) -> dict[str, Any]:
    """Body words such as "arms dir up; head tilt left". Raises `ValueError`."""
    pose: dict[str, Any] = {}
    for part, _, said in (each.strip().partition(" ") for each in text.split(";")):
        if part not in PARTS:
            raise ValueError(unknown("part", part, PARTS))
        known, words = PARTS[part], dict(each.strip().partition(" ")[::2] for each in said.split(","))
        if isinstance(known, Mapping):
            is_known = all(word in known.get(name, ()) for name, word in words.items())
        else:
            is_known = said in known
        if not is_known:
            raise ValueError(f"{said[:60]!r} are not words for {part}")
        for each in ("arm.L", "arm.R") if part == BOTH_ARMS else (part,):
            pose[each] = words if isinstance(known, Mapping) else said
    return pose
