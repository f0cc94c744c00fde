"""Leaves out what is printed around a play: a licence, and the list of its characters."""

import re

from core.scene.script.cues import Cue, cue_shapes
from core.scene.script.headings import CAST_LIST, heading_of, label_of
from core.scene.script.rows import Row
from core.scene.script.wording import ENTRANCE, sounds_spoken

_EBOOK_START = re.compile(r"\*{3} ?START OF TH(?:E|IS) PROJECT GUTENBERG", re.IGNORECASE)
_EBOOK_END = re.compile(r"(?:\*{3} ?)?END OF (?:THE |THIS )?PROJECT GUTENBERG", re.IGNORECASE)


def without_licence(rows: list[Row]) -> list[Row]:
    """The rows between an e-book's start and end marks, and its title."""
    start = next((index + 1 for index, row in enumerate(rows) if _EBOOK_START.match(row.text)), 0)
    end = next((index for index, row in enumerate(rows) if _EBOOK_END.match(row.text)), len(rows))
    return [*(row for row in rows[:start] if row.text.startswith("Title:")), *rows[start:end]]


def without_cast_list(rows: list[Row]) -> list[Row]:
    """Entries such as "ORLA: a ferry pilot" would pass for speeches."""
    headings = (
        index
        for index, row in enumerate(rows)
        if row.after_blank and CAST_LIST.fullmatch(row.text.strip("#*_ ")) and row.text != "PEOPLE."
    )
    if (start := next(headings, None)) is None:
        return rows
    return rows[:start] + rows[_end_of_list(rows, start + 1, cue_shapes(rows)) :]


def _end_of_list(rows: list[Row], start: int, cues: dict[int, Cue]) -> int:
    """The list ends at a heading, a direction, or the first speech."""
    listed: set[str] = set()
    styles = set()
    for index, row in enumerate(rows[start:], start):
        cue = cues.get(index)
        if heading_of(row.text) or label_of(row.text) or row.text[0] == "[" or ENTRANCE.match(row.text):
            return index
        if cue and listed and cue.style != "apart":
            line = cue.text or (rows[index + 1].text if index + 1 < len(rows) else "")
            is_unlike = row.after_blank and cue.style not in styles and (cue.text or index + 1 not in cues)
            if cue.key in listed or sounds_spoken(line) or is_unlike:
                return index
        styles.add(cue.style if cue else None)
        listed.add(cue.key if cue else row.text.partition(",")[0].casefold())
    return start
