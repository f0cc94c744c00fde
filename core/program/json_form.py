"""The JSON form's syntax: comments and trailing commas allowed, and every value's line known."""

import json
import re
from collections.abc import Iterator
from typing import Any

from core.program.problems import BadProgram, Problem

MAX_DEPTH = 32
TOO_DEEP = f"nested deeper than the limit of {MAX_DEPTH} levels"
_LONGEST_INTEGER = 30

Path = tuple[str | int, ...]

_COMMENT = r"//[^\n]*|\#[^\n]*|/\*.*?(?:\*/|\Z)"
_TOKEN = re.compile(rf'"(?:[^"\\\n]|\\[^\n])*"?|{_COMMENT}|[][{{}}:,]|[^][{{}}:,"\s/#]+|/', re.DOTALL)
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
    problems, seen = [], set()
    for token, path, is_name in walk(text):
        if len(path) >= MAX_DEPTH and token[0] in ("[", "{"):
            raise BadProgram([Problem(f"line {line_at(text, token.start())}", TOO_DEEP)])
        if is_name and path in seen:
            problems.append(Problem(spell(path), "is given twice"))
        if is_name:
            seen.add(path)
    try:
        return json.loads(_strict(text), parse_int=_integer, strict=False), problems
    except json.JSONDecodeError as error:
        cause = error.msg.removesuffix(" at")
        if text[error.pos : error.pos + 1] in ("'", "“", "”", "‘", "„"):
            cause = 'Use straight double quotes (")'
        message = f"not valid JSON at column {error.colno}: {cause[0].lower()}{cause[1:]}"
        raise BadProgram([Problem(f"line {error.lineno}", message)]) from None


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
    pieces: list[str] = []
    read, comma, previous = 0, None, ""
    for token in _TOKEN.finditer(text):
        word = token[0]
        pieces.append(re.sub(r"[^\n]", " ", text[read : token.start()]))
        read = token.end()
        if _is_comment(word):
            pieces.append(re.sub(r"[^\n]", " ", word))
            continue
        if word in "]}" and comma is not None:
            pieces[comma] = " "
        comma = len(pieces) if word == "," and previous not in "[{," else None
        pieces.append(word)
        previous = word
    return "".join(pieces)


def _integer(digits: str) -> int | float:
    # Python refuses to read a very long integer; as a float it gets an ordinary "out of range".
    return int(digits) if len(digits) <= _LONGEST_INTEGER else float(digits)
