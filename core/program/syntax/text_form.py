"""Parses the text form into the same data as the JSON form, so that one validator serves both."""

import json
import re
from dataclasses import dataclass, field
from typing import Any

from core.base.errors import nearest, unknown
from core.program.problems import BadProgram, Problem
from core.program.syntax.json_form import Path, parse_json, spell
from core.program.syntax.validation import CLIP_FIELDS
from core.program.syntax.values import MAX_PROBLEMS, canonical, shown
from grammars import vocabulary as v

KEY_OPTIONS: dict[str, tuple[str, Any]] = {
    "hold": ("hold", True),
    "free": ("hold", False),
    "pin": ("pin", True),
    **{mode: ("mode", mode) for mode in v.KEY_MODES},
    **{ease: ("ease", ease) for ease in v.KEY_EASES},
}
"""The bare words that may end a key's line, and the field and value that each stands for."""
LINE_WORDS = ("style", "key", "primitive", "props")
NO_FRAMES = "auto"

_QUOTED = r'"(?:[^"\\]|\\.)*+"?'
_NUMBER = re.compile(r"[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?|[-+]?(?:nan|inf|infinity)", re.I | re.A)
_PLAN = re.compile(rf'plan\s+(?=.*"$)({_QUOTED})', re.I)
_TIDY = re.compile(rf"({_QUOTED})|(?:^|\s)(?:#|//).*|\s?([=,:])\s?|([@+])\s|[][()]")
_WORD = re.compile(rf"(?:{_QUOTED}|\S)+")
_MOST_LINES = 2000
"""More than any valid program has, so that what is read of a longer one is enough to refuse it."""
_LONGEST_LINE = 20_000
"""Far more than the longest pose takes; it keeps the patterns quick on a file that is no program."""


@dataclass
class Parsed:
    data: dict[str, Any] = field(default_factory=dict)
    lines: dict[str, int] = field(default_factory=dict)
    """The line, from 1, of each path."""
    problems: list[Problem] = field(default_factory=list)


def parse_text(text: str) -> Parsed:
    rows = [(n, row.strip()) for n, row in enumerate(text.split("\n"), 1)]
    rows = [(n, row) for n, row in rows if row and not row.startswith(("#", "//"))]
    reader = _Reader()
    if rows and has_plan([row for _, row in rows[:2]]):
        reader.line, plan = rows.pop(0)
        escaped = _PLAN.fullmatch(plan)
        reader.put("plan", _unquoted(escaped[1]) if escaped else plan)
    for reader.line, row in rows[:_MOST_LINES]:
        if len(reader.parsed.problems) < MAX_PROBLEMS:
            reader.read(row)
    return reader.parsed


def has_plan(rows: list[str]) -> bool:
    """Whether the first of these lines is the plan. Someone who starts straight on a beat has none."""
    first, *rest = (words(row) or [""] for row in rows)
    if _is_header(first):
        return False
    if rest and _is_header(rest[0]):
        return True
    head, tail = first[0].lower(), first[1:]
    if not tail:
        return head not in v.VERBS or (bool(rest) and rest[0][0].lower() != "at")
    is_shaped = all("=" in word or word[0] in "@+" or word.isdigit() for word in tail)
    return not (head.isidentifier() and is_shaped and (head in v.VERBS or any("=" in word for word in tail)))


def words(row: str) -> list[str]:
    """A line's words, without its comment, and with `a = 1, 2` closed up to `a=1,2`."""
    spaced = re.sub(rf"({_QUOTED})|\s+", lambda m: m[1] or " ", row[:_LONGEST_LINE])
    tidy = _TIDY.sub(lambda m: m[1] or m[2] or m[3] or "", spaced)
    return _WORD.findall(tidy)


def _is_header(row: list[str]) -> bool:
    is_style = row[0].lower() == "style" and all("=" in word for word in row[1:])
    return is_style or all(_NUMBER.fullmatch(word) or word.lower() in (NO_FRAMES, "-") for word in row)


def _unquoted(word: str) -> str:
    try:
        return json.loads(word) if re.fullmatch(_QUOTED, word) else word
    except ValueError:
        return word


def _value(word: str) -> Any:
    """A number, a list of them, or else the word."""
    if "," in word and not re.fullmatch(_QUOTED, word):
        return [_value(each) for each in word.split(",")]
    digits = word.replace("−", "-").replace("–", "-")
    if not _NUMBER.fullmatch(digits):
        return _unquoted(word)
    return int(digits) if re.fullmatch(r"[-+]?\d{1,30}", digits) else float(digits)


class _Reader:
    def __init__(self) -> None:
        self.parsed = Parsed()
        self.line = 1

    def refuse(self, message: str) -> None:
        self.parsed.problems.append(Problem(f"line {self.line}", message))

    def mark(self, *path: str | int) -> None:
        self.parsed.lines[spell(path)] = self.line

    def put(self, name: str, value: Any) -> None:
        if name in self.parsed.data:
            self.refuse(f"there is already a {name} line, line {self.parsed.lines[name]}")
            return
        self.parsed.data[name] = value
        self.mark(name)

    def append(self, name: str, value: Any) -> None:
        items = self.parsed.data.setdefault(name, [])
        self.mark(name, len(items))
        items.append(value)

    def give(self, into: dict[str, Any], name: str, value: Any) -> None:
        if name in into:
            self.refuse(f"{shown(name)} is given twice")
        into[name] = value

    def read(self, row: str) -> None:
        head, *tail = words(row) or [""]
        if head.lower() == "props":
            self.props(row[len(head) :])
        elif len(row) > _LONGEST_LINE:
            self.refuse(f"a line is limited to {_LONGEST_LINE} characters")
        elif head.lower() == "at":
            self.pose_key(tail)
        elif head.lower() == "style":
            self.put("style", self.pairs(tail))
        elif head.lower() == "key":
            self.key(tail)
        elif head.lower() == "primitive":
            self.primitive(tail)
        elif _NUMBER.fullmatch(head):
            self.clip([head, *tail])
        elif canonical(head, v.VERBS) is None and (meant := _line_word_like(head)):
            self.refuse(f"unknown word {shown(head)}; did you mean {meant!r}?")
        else:
            self.beat(head, tail)

    def pairs(self, row: list[str]) -> dict[str, Any]:
        found: dict[str, Any] = {}
        for word in row:
            name, equals, value = word.partition("=")
            if equals:
                self.give(found, name, _value(value))
            else:
                self.refuse(f"expected name=value, not {shown(word)}")
        return found

    def clip(self, row: list[str]) -> None:
        if len(row) > len(CLIP_FIELDS):
            self.refuse("the clip's line is fps, frames, seed and variation")
        pairs = zip(CLIP_FIELDS, row, strict=False)
        self.put("clip", {name: _value(word) for name, word in pairs if word.lower() not in (NO_FRAMES, "-")})

    def props(self, source: str) -> None:
        try:
            self.put("props", parse_json(source)[0])
        except BadProgram as bad:
            self.refuse(f"props: {bad.problems[0].message}")

    def primitive(self, row: list[str]) -> None:
        if len(row) < 2 or "=" in row[1]:
            self.refuse("a primitive's line is: primitive BEAT gait|style name=value …")
        else:
            self.append(
                "primitives", {"beat": _unquoted(row[0]), "type": row[1], "params": self.pairs(row[2:])}
            )

    def beat(self, verb: str, row: list[str]) -> None:
        beat: dict[str, Any] = {"verb": verb}
        args: dict[str, Any] = {}
        for word in row:
            name, equals, value = word.partition("=")
            if word[0] == "@":
                self.give(beat, "start", _value(word[1:]))
            elif word[0] == "+":
                self.give(beat, "after", _unquoted(word[1:]))
            elif name.lower() in ("id", "after") and equals:
                self.give(beat, name.lower(), _unquoted(value))
            elif name.lower() in ("start", "dur", "variant") and equals:
                self.give(beat, name.lower(), _value(value))
            elif equals:
                self.give(args, name, self.face(value) if name.lower() == "keys" else _value(value))
            elif not isinstance(_value(word), str):
                self.give(beat, "dur", _value(word))
            elif word.lower() == "stay":
                self.give(args, "stay", True)
            elif canonical(verb, v.VERBS):
                self.refuse(f"expected name=value, @frame, +beat or a duration, not {shown(word)}")
        earlier = self.parsed.data.get("beats", [])
        if earlier and "start" not in beat and "after" not in beat:
            beat["after"] = earlier[-1].get("id") or f"b{len(earlier) - 1}"
        self.append("beats", {**beat, "args": args})

    def face(self, written: str) -> dict[str, Any]:
        face: dict[str, Any] = {}
        for pair in filter(None, written.split(",")):
            name, colon, weight = pair.partition(":")
            self.give(face, name, _value(weight) if colon else 1)
        return face

    def key(self, row: list[str]) -> None:
        has_channel = len(row) > 1 and isinstance(_value(row[1]), str)
        names = ("ctrl", "ch", "f", "v") if has_channel else ("ctrl", "f", "v")
        if len(row) < len(names):
            self.refuse("a key's line is: key CONTROL CHANNEL FRAME VALUE, then any options")
            return
        key = {name: _value(word) for name, word in zip(names, row, strict=False)}
        for word in row[len(names) :]:
            name, equals, value = word.partition("=")
            if equals:
                self.give(key, name.lower(), _value(value))
            elif word.lower() in KEY_OPTIONS:
                self.give(key, *KEY_OPTIONS[word.lower()])
            else:
                self.refuse(unknown("key option", word, [*KEY_OPTIONS, "blend="]))
        self.append("keys", key)

    def pose_key(self, row: list[str]) -> None:
        beats = self.parsed.data.get("beats", [])
        verb = canonical(beats[-1]["verb"], v.VERBS) if beats else ""
        if verb is None:
            return  # The misspelt verb above is the error.
        if verb != "pose" or not row:
            self.refuse("an `at FRAME …` line belongs under a pose")
            return
        key = {"at": _value(row[0]), "set": {}, "spec": {}}
        # A comma between numbers joins a vector; any other parts two phrases.
        for part in re.sub(r"(?<![\d.]),|,(?=[a-z]+ )", " ", " ".join(row[1:]), flags=re.I).split(";"):
            if part.split():
                self.pose_part(key, *part.split())
        keys = beats[-1]["args"].setdefault("keys", [])
        if isinstance(keys, list):
            path: Path = ("beats", len(beats) - 1, "args", "keys", len(keys))
            self.mark(*path)
            keys.append(key)

    def pose_part(self, key: dict[str, Any], part: str, *said: str) -> None:
        if len(said) == 1 and not isinstance(_value(said[0]), str):
            said = ("value" if "," not in said[0] else "rot", *said)
        if len(said) == 1 and not canonical(part, v.BODY_WORDS):
            self.give(key["spec"], part, said[0])
        elif not said or len(said) % 2:
            self.refuse(f"{shown(part)} takes pairs of words, such as `upper forward` or `rot 10,0,0`")
        else:
            for name, word in zip(said[::2], said[1::2], strict=True):
                by_control = name.lower() in v.CHANNELS or not isinstance(_value(word), str)
                phrases = key["set" if by_control else "spec"].setdefault(part, {})
                if isinstance(phrases, dict):
                    self.give(phrases, name, _value(word))


def _line_word_like(word: str) -> str | None:
    close = nearest(word, [*LINE_WORDS, *v.VERBS, *v.GESTURES])
    return close if close in LINE_WORDS else None
