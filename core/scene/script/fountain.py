"""Reads a screenplay by the Fountain syntax (https://fountain.io/syntax).

The tests hold this reader to screenplain's results. That library itself gives no row numbers, knows neither
lyrics nor an escaped underscore, and requires a PDF toolkit.
"""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from core.base.errors import BadInput
from core.scene.script.elements import (
    EDITING,
    SCENE_HEADING,
    Dialogue,
    Direction,
    Element,
    Heading,
    Parenthetical,
    Spoken,
    Title,
    Transition,
    quoted,
)
from core.scene.script.emphasis import read_emphasis, unmarked

# Each also matches when it is never closed, and is then put back. That keeps the search linear.
_BONEYARD = re.compile(r"/\*.*?(?:(\*/)|\Z)", re.DOTALL)
_NOTE = re.compile(r"\[\[.*?(?:(\]\])|\n\n|\Z)", re.DOTALL)
_GAP = "\0"
"""Stands for hidden text on each row that it covered."""
_KEPT_BLANK = "  "
"""A row of exactly two spaces does not end a speech."""
_KEY = re.compile(r"([^\s:][^:]*):(.*)")
_FORCED_HEADING = re.compile(r"\.[^\W_]")
_SCENE_NUMBER = re.compile(r"#[\w.-]+#$")
_PARENTHETICAL = re.compile(r"\(((?:[^()]|\([^()]*\))*)\)")
_MOST_PARENTHETICAL_ROWS = 8


class _Row(NamedTuple):
    number: int
    text: str


def read_fountain(text: str) -> list[Element]:
    """Sections, synopses, notes, boneyards and page breaks are left out. Raises `BadInput`."""
    paragraphs = list(_paragraphs(text))
    title_page = _title_page(paragraphs[0]) if paragraphs else None
    body = paragraphs if title_page is None else paragraphs[1:]
    return [*(title_page or ()), *(element for rows in body for element in _elements(rows))]


def why_no_dialogue(text: str) -> str:
    """Advice for a screenplay in which nobody speaks, from the first row that looks meant as a cue."""
    paragraphs = list(_paragraphs(text))
    for first, *rest in paragraphs:
        name = first.text.partition("(")[0].strip()
        if rest and re.fullmatch(r"[^\W\d_][\w .'’-]{0,39}(?<!\.)", name) and len(name.split()) <= 3:
            return f"row {first.number}: a name that is not in capitals needs an @ before it, as in @{name}"
    for row in (row for rows in paragraphs for row in rows):
        found = _KEY.fullmatch(row.text.strip())
        if found and found[2] and len(found[1].split()) <= 2 and found[1].lower() not in ("title", "author"):
            return (
                f"row {row.number}: {quoted(row.text.strip())} is not a speech in Fountain; "
                "for `NAME: line` text, rename the file to end in .txt"
            )
    return "write a NAME in capitals, or after an @, with its line on the next row"


def _paragraphs(text: str) -> Iterator[list[_Row]]:
    for hidden in (_BONEYARD, _NOTE):
        text = hidden.sub(lambda m: _GAP + f"\n{_GAP}" * m[0].count("\n") if m[1] else m[0], text)
    paragraph: list[_Row] = []
    for number, row in enumerate(text.split("\n"), 1):
        visible = row.replace(_GAP, "")
        # Under a row that ends in spaces itself, two spaces are an editor's padding.
        is_kept = row == _KEPT_BLANK and paragraph and not paragraph[-1].text.endswith(_KEPT_BLANK)
        if visible.strip() or (is_kept and _is_cue(paragraph[0].text.strip())):
            paragraph.append(_Row(number, visible))
        elif paragraph and _GAP not in row:
            yield paragraph
            paragraph = []
    if paragraph:
        yield paragraph


def _title_page(rows: list[_Row]) -> list[Title] | None:
    """The title, if the title page gives one. None if these rows are no title page."""
    values: dict[str, list[str]] = {}
    for _, row in rows:
        if values and row[0].isspace():
            values[next(reversed(values))].append(row)
        elif found := _KEY.fullmatch(row.strip()):
            values[found[1].strip().lower()] = [found[2]]
        else:
            return None
    if not any(each.strip() for value in values.values() for each in value):
        return None
    title = " ".join(filter(None, map(unmarked, values.get("title", ()))))
    return [Title(rows[0].number, title)] if title else []


def _elements(paragraph: list[_Row]) -> Iterator[Element]:
    """A heading or transition with no blank row under it is still taken for one, and not for a name."""
    rows = [_Row(number, row.strip()) for number, row in paragraph]
    while rows and not rows[-1].text:
        rows.pop()
    for index, (number, row) in enumerate(rows):
        is_last = index == len(rows) - 1
        if not row or row.startswith(("#", "=")):
            continue
        if _FORCED_HEADING.match(row) or (SCENE_HEADING.match(row) and (is_last or row.isupper())):
            yield Heading(number, unmarked(_SCENE_NUMBER.sub("", row.removeprefix("."))))
        elif row.startswith(">") and not row.endswith("<"):
            yield Transition(number, unmarked(row[1:]))
        elif _is_transition(row):
            yield Transition(number, unmarked(row.strip("<>")))
        elif not is_last and _is_cue(row):
            yield _dialogue(rows[index:])
            return
        else:
            if text := " ".join(filter(None, (_action(each.text) for each in rows[index:]))):
                yield Direction(number, text)
            return


def _is_transition(row: str) -> bool:
    if row.startswith(("!", "@", "~")):
        return False
    return (row.isupper() and row.endswith("TO:")) or bool(EDITING.fullmatch(unmarked(row.strip("<>"))))


def _is_cue(row: str) -> bool:
    if row.startswith("@"):
        return len(row) > 1
    is_other = row.startswith(("!", "~", ">", "#", "=")) or SCENE_HEADING.match(row) or _is_transition(row)
    return not is_other and row.partition("(")[0].isupper()


def _action(row: str) -> str:
    if row.startswith(("#", "=")):
        return ""
    if row.startswith(">") and row.endswith("<"):
        return unmarked(row[1:-1])
    return unmarked(row[1:] if row.startswith(("!", "~")) else row)


def _dialogue(rows: list[_Row]) -> Dialogue:
    (number, cue), *said = rows
    for blank, following in pairwise(said[:-1]):
        if not blank.text and _is_cue(following.text) and not following.text.endswith((".", "!", "?")):
            raise BadInput(
                f"row {blank.number} holds two spaces, so {quoted(following.text)} could be a new speaker or "
                "more of the speech above; remove the spaces, or the whole row"
            )
    name, bracket, rest = cue.removeprefix("@").removesuffix("^").partition("(")
    extensions = tuple(each.strip() for each in _PARENTHETICAL.findall(bracket + rest))
    parts = tuple(_parts([each.text for each in said if each.text]))
    return Dialogue(number, unmarked(name), parts, extensions, dual=cue.endswith("^"))


def _parts(rows: list[str]) -> Iterator[Spoken | Parenthetical]:
    """A parenthetical has rows of its own. Brackets that share a row with other words are said."""
    start = 0
    while start < len(rows):
        most = _MOST_PARENTHETICAL_ROWS if rows[start].lstrip("*_").startswith("(") else 0
        for end in range(start + 1, min(start + most, len(rows)) + 1):
            if found := _PARENTHETICAL.fullmatch(" ".join(rows[start:end]).strip("*_")):
                yield Parenthetical(unmarked(found[1]))
                start = end
                break
        else:
            yield read_emphasis(rows[start].removeprefix("~"))
            start += 1
