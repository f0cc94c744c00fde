"""The entry point for reading a program, in either the text form or the JSON form."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from core.base.errors import BadInput
from core.base.text_files import decode, read_bytes
from core.program.problems import BadProgram, Problem
from core.program.schema import Program
from core.program.syntax.format import program_to_json, program_to_json_text, program_to_text
from core.program.syntax.json_form import is_json, line_at, parse_json
from core.program.syntax.text_form import parse_text
from core.program.syntax.validation import validate
from core.program.syntax.values import MAX_PROBLEMS

__all__ = [
    "program_from_json",
    "program_to_json",
    "program_to_json_text",
    "program_to_text",
    "read_program",
    "read_program_file",
]

_FENCE = re.compile(r"^[ \t]*(?:```|~~~).*$", re.MULTILINE)
_ONE_LINE_FENCE = re.compile(r"(\s*)```(?:json)?(.*)```\s*", re.IGNORECASE)


def read_program(source: str | bytes) -> Program:
    """A program in either form, however it was saved. Raises `BadProgram` with every problem."""
    try:
        text = decode(source)
    except BadInput as error:
        raise BadProgram([Problem("program", str(error))]) from None
    text = unfenced(text)
    if not text.strip():
        raise BadProgram([Problem("line 1", "the program is empty")])
    if is_json(text):
        return _validated(*parse_json(text))
    parsed = parse_text(text)
    try:
        return _validated(parsed.data, parsed.problems)
    except BadProgram as bad:
        placed = sorted(
            ((find_line(p.where, parsed.lines), p.message) for p in bad.problems), key=lambda p: p[0]
        )
        raise BadProgram(Problem(f"line {line}", message) for line, message in placed) from None


def read_program_file(path: Path | str) -> Program:
    """Raises `BadProgram`, also for a file that can't be opened."""
    try:
        data = read_bytes(Path(path))
    except BadInput as error:
        raise BadProgram([Problem("file", str(error))]) from None
    return read_program(data)


def program_from_json(data: Any) -> Program:
    """The reverse of `program_to_json`. Raises `BadProgram`."""
    return validate(data)


def unfenced(text: str) -> str:
    """What is inside a Markdown code fence, if there is one, on the same lines as before."""
    if one_line := _ONE_LINE_FENCE.fullmatch(text):
        return one_line[1] + one_line[2]
    fences = list(_FENCE.finditer(text))
    if len(fences) > 2:
        where = f"line {line_at(text, fences[2].start())}"
        raise BadProgram([Problem(where, "a second code block; keep one program to a file")])
    if not fences:
        return text
    if len(fences) == 1 and not text[fences[0].end() :].strip():
        return text[: fences[0].start()]
    start, end = fences[0].end(), fences[1].start() if len(fences) == 2 else len(text)
    return "\n" * text.count("\n", 0, start) + text[start:end]


def find_line(where: str, lines: Mapping[str, int]) -> int:
    """The line of a problem's place, or of the nearest thing around it that has one."""
    if numbered := re.fullmatch(r"line (\d+)", where):
        return int(numbered[1])
    path = where.lower()
    while path and path not in lines:
        path = path[: max(path.rfind("."), path.rfind("["), 0)]
    return lines.get(path, 1)


def _validated(data: Any, problems: list[Problem]) -> Program:
    try:
        program = validate(data)
    except BadProgram as bad:
        raise BadProgram([*problems[:MAX_PROBLEMS], *bad.problems]) from None
    if problems:
        raise BadProgram(problems[:MAX_PROBLEMS])
    return program
