"""Splits a play's text into rows, and rejoins any bracketed passage that was wrapped over several."""

import re
from dataclasses import dataclass, replace

_CODE_FENCE_OR_COMMENT = re.compile(r"```|//")
_RULE = re.compile(r"[-*_=~ ]{3,}|\d+\.?")
_SMILEY = re.compile(r"(?<!\w)[:;]'?-?\(")
_NEW_SPEECH = re.compile(r"[^\W\d_][\w .'’-]{0,39}:\s|[A-Z]{2}[A-Z .'’-]{0,39}(?:\.(?:\s|$)|$|\[)")
_SET_OFF_EXIT = re.compile(r"(?<=[.!?]) {3,}((?:Exit|Exeunt)\b[^][]{0,80})$")
"""Old editions set an exit off to the right of a line, with no bracket."""
_MOST_WRAPPED_ROWS = 60


@dataclass(frozen=True)
class Row:
    number: int
    text: str
    """Never empty, and without its outer blanks."""
    indent: int
    after_blank: bool
    """Whether it opens a paragraph."""
    width: int
    """The length of the last row of the file that it covers."""


def rows_of(text: str) -> list[Row]:
    """Rules, page numbers and comments are left out."""
    rows: list[Row] = []
    after_blank = True
    source = text.split("\n")
    has_empty_rows = "" in source[:-1]
    for number, raw in enumerate(source, 1):
        row = raw.strip()
        is_page_number = row.rstrip(".").isdigit() and after_blank
        if not row:
            # As in Fountain, a row of two spaces holds a speech together.
            is_held = raw == "  " and has_empty_rows and not source[number - 2].endswith(" ")
            after_blank = after_blank or not is_held
        elif _CODE_FENCE_OR_COMMENT.match(row) or (
            _RULE.fullmatch(row) and (is_page_number or row[0] in "-*_=~")
        ):
            continue
        else:
            wide = raw.rstrip().expandtabs(4)
            row = _SET_OFF_EXIT.sub(r" [\1]", row)
            rows.append(Row(number, row, len(wide) - len(wide.lstrip()), after_blank, len(wide)))
            after_blank = False
    return _unwrapped(rows)


def open_bracket(text: str) -> str:
    """The sign that would close the bracket that the text leaves open, if any."""
    text = _SMILEY.sub("", text)
    return "]" if text.rfind("[") > text.rfind("]") else ")" if text.count("(") > text.count(")") else ""


def _unwrapped(rows: list[Row]) -> list[Row]:
    joined: list[Row] = []
    index = 0
    while index < len(rows):
        row, index = rows[index], index + 1
        for _ in range(_MOST_WRAPPED_ROWS):
            if (end := _closing_row(row, rows, index)) is None:
                break
            text = " ".join([row.text, *(each.text for each in rows[index : end + 1])])
            row, index = replace(row, text=text, width=rows[end].width), end + 1
        joined.append(row)
    return joined


def _closing_row(row: Row, rows: list[Row], start: int) -> int | None:
    """Which of the rows from `start` closes the bracket that `row` leaves open."""
    if not (closer := open_bracket(row.text)):
        return None
    opener = "[" if closer == "]" else "("
    for index, each in enumerate(rows[start : start + _MOST_WRAPPED_ROWS], start):
        # Only a direction that stands alone, such as the description of a set, has several paragraphs.
        if each.after_blank and (row.text.lstrip("_")[:1] != opener or _NEW_SPEECH.match(each.text)):
            return None
        inside, closed, _ = each.text.partition(closer)
        if opener in inside and (closer == "]" or each.text.count(")") <= each.text.count("(")):
            return None
        if closed:
            return index
    return None
