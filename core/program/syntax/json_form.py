"""Parses the JSON form. It allows comments and trailing commas, and records each value's line number."""

import json
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from core.program.problems import BadProgram, Problem

MAX_DEPTH = 32
TOO_DEEP = f"nested deeper than the limit of {MAX_DEPTH} levels"
_LONGEST_INTEGER = 30
_MOST_REPEATS = 200

Path = tuple[str | int, ...]

_COMMENT = r"//[^\n]*|\#[^\n]*|/\*.*?(?:\*/|\Z)"
_STRING = r'"(?:[^"\\\n]|\\[^\n])*"?'
_TOKEN = re.compile(rf'{_STRING}|{_COMMENT}|[][{{}}:,]|[^][{{}}:,"\s/#]+|/', re.DOTALL)
# These match strings too, so as to pass over what is inside them.
_COMMENT_OR_BLANK = re.compile(rf"({_STRING})|{_COMMENT}|[^\S \n]+", re.DOTALL)
_TRAILING_COMMA = re.compile(rf"({_STRING}|[\[{{,]\s*,)|,(?=\s*[]}}])")
_BRACKET = re.compile(rf"{_STRING}|[][{{}}]")
_NESTING = {"[": 1, "{": 1, "]": -1, "}": -1}
_OPENING = re.compile(rf'(?>\s+|{_COMMENT})*+(?:\{{|\[\s*[][{{"])', re.DOTALL)


def is_json(text: str) -> bool:
    return bool(_OPENING.match(text))


def spell(path: Path) -> str:
    """("beats", 1, "args") gives "beats[1].args"."""
    return "".join(f"[{each}]" if isinstance(each, int) else f".{each[:60]}" for each in path).removeprefix(
        "."
    )


def parse_json(text: str) -> tuple[Any, list[Problem]]:
    """The value, and the problems that did not stop the reading. Raises `BadProgram`."""
    strict, repeats = _strict(text), []
    _check_depth(strict)

    def as_object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        if len(fields := dict(pairs)) < len(pairs):
            repeats.append(pairs)
        return fields

    try:
        value = json.loads(strict, parse_int=_integer, object_pairs_hook=as_object, strict=False)
    except json.JSONDecodeError as error:
        cause = error.msg.removesuffix(" at")
        if text[error.pos : error.pos + 1] in ("'", "“", "”", "‘", "„"):
            cause = 'Use straight double quotes (")'
        message = f"not valid JSON at column {error.colno}: {cause[0].lower()}{cause[1:]}"
        raise BadProgram([Problem(f"line {error.lineno}", message)]) from None
    # Walking is slow, so it is kept for finding the place of a fault.
    return value, list(islice(_given_twice(text), _MOST_REPEATS)) if repeats else []


def _given_twice(text: str) -> Iterator[Problem]:
    seen = set()
    for path in (path for _, path, is_name in walk(text) if is_name):
        if path in seen:
            yield Problem(spell(path), "is given twice")
        seen.add(path)


def _check_depth(strict: str) -> None:
    depth = 0
    for token in _BRACKET.finditer(strict):
        depth += _NESTING.get(token[0], 0)
        if depth > MAX_DEPTH:
            raise BadProgram([Problem(f"line {line_at(strict, token.start())}", TOO_DEEP)])


def walk(text: str) -> Iterator[tuple[re.Match[str], Path, bool]]:
    """Each token, the path that it lies at, and whether it is a field's name. Broken JSON is walked too."""
    path: list[str | int] = []
    name_next = False
    for token in _TOKEN.finditer(text):
        word = token[0]
        if _is_comment(word):
            continue
        is_name = name_next and word not in "]},:"
        if is_name:
            path[-1] = word.strip('"')
        elif word in "]}" and path:
            path.pop()
        elif word == "," and path:
            path[-1] = path[-1] + 1 if isinstance(path[-1], int) else ""
        yield token, tuple(path[: MAX_DEPTH + 1]), is_name
        if word in "[{":
            path.append(0 if word == "[" else "")
        name_next = word in "{," and bool(path) and isinstance(path[-1], str)


def json_lines(text: str) -> dict[str, int]:
    """The line, from 1, on which each path starts. The paths are in lower case."""
    lines: dict[str, int] = {}
    line, read = 1, 0
    for token, path, _ in walk(text):
        line, read = line + text.count("\n", read, token.start()), token.start()
        if token[0] != ",":
            lines.setdefault(spell(path).lower(), line)
    return lines


def line_at(text: str, offset: int) -> int:
    return text.count("\n", 0, offset) + 1


def _is_comment(word: str) -> bool:
    return word.startswith(("//", "/*", "#"))


def _strict(text: str) -> str:
    """Standard JSON, with blanks for what is not, so that lines and columns stay true."""
    text = _COMMENT_OR_BLANK.sub(lambda found: found[1] or re.sub(r"[^\n]", " ", found[0]), text)
    return _TRAILING_COMMA.sub(lambda found: found[1] or " ", text)


def _integer(digits: str) -> int | float:
    # Python refuses to read a very long integer; as a float it gets an ordinary "out of range".
    return int(digits) if len(digits) <= _LONGEST_INTEGER else float(digits)
