"""Reads plain text as plays are printed and as people type dialogue."""

import re
from dataclasses import dataclass, field
from itertools import pairwise

from core.base.errors import BadInput
from core.scene.script.asides import bare_direction, speech_parts
from core.scene.script.cues import Cue, Layout, cue_shapes, ends_sentence
from core.scene.script.elements import (
    SCENE_HEADING,
    Dialogue,
    Direction,
    Doubt,
    Element,
    Heading,
    Title,
    quoted,
)
from core.scene.script.emphasis import unmarked
from core.scene.script.front_matter import without_cast_list, without_licence
from core.scene.script.headings import Label, heading_of, label_of
from core.scene.script.rows import Row, open_bracket, rows_of
from core.scene.script.wording import ENTRANCE, is_deed, is_stage_event, narrates, sounds_spoken

_WRAPPED_WIDTHS = range(55, 121)
"""The widths at which text is wrapped by hand or by a printer."""
_DEEPEST_HANGING = 8
"""A speech's later rows are indented by up to so many columns. A direction is set further in."""


def read_play(text: str) -> tuple[list[Element], list[Doubt]]:
    """The elements, and the rows that could have been read another way. Raises `BadInput`."""
    rows = without_cast_list(without_licence(rows_of(text)))
    layout = Layout(rows, cue_shapes(rows))
    start = _opening(rows[: layout.first_sure])
    cues, doubts = layout.speeches(start)
    reader = _Reader(rows, cues, layout, start)
    return reader.read(), sorted(doubts + reader.doubts)


def _opening(rows: list[Row]) -> int:
    """The index at which the play begins, among the rows before its first speech.

    A table of contents names the first act too, so the last mention counts.
    """
    headings = {index: heading for index, row in enumerate(rows) if (heading := heading_of(row.text))}
    firsts = [index for index, heading in headings.items() if heading.is_first]
    slugs = (index for index, heading in headings.items() if SCENE_HEADING.match(heading.place))
    return firsts[-1] if firsts else next(slugs, 0)


@dataclass
class _Speech:
    """A speech that is still being read."""

    row: int
    who: str
    rows: list[str] = field(default_factory=list)
    has_words: bool = False

    def add(self, text: str) -> None:
        self.rows.append(text)
        self.has_words = self.has_words or bool(text and bare_direction(text) is None)


class _Reader:
    """Goes through the rows once. Those before the index `start` are front matter."""

    def __init__(self, rows: list[Row], cues: dict[int, Cue], layout: Layout, start: int) -> None:
        self._rows, self._cues, self._layout, self._start = rows, cues, layout, start
        self._names = {cue.key for cue in cues.values()}
        self._width = max((row.width for row in rows if row.width in _WRAPPED_WIDTHS), default=0)
        if sum(row.width >= _WRAPPED_WIDTHS.stop for row in rows) > len(rows) / 20:
            self._width = 0
        run_on = [b.text for a, b in pairwise(rows[start:]) if not (b.after_blank or ends_sentence(a.text))]
        self._is_verse = len(run_on) > 1 and sum(
            each.lstrip("(’'")[:1].isupper() for each in run_on
        ) > 0.8 * len(run_on)
        self._is_verse &= layout.has_paragraphs and any(ENTRANCE.match(row.text) for row in rows)
        self._brackets_directions = any(row.text[0] == "[" for row in rows[start:])
        self._found: list[Element | _Speech] = []
        self._speaker: str | None = None
        """Who spoke last in this scene."""
        self.doubts: list[Doubt] = []

    def read(self) -> list[Element]:
        index = 0
        while index < len(self._rows):
            index = self._read_from(index)
        return [self._dialogue(each) if isinstance(each, _Speech) else each for each in self._found]

    def _read_from(self, index: int) -> int:
        """Read the row at `index`, with any that belong to it, and return the index of the next."""
        row, speech = self._rows[index], self._open_speech()
        is_inside = speech is not None and not row.after_blank and self._is_mid_sentence(index)
        if cue := self._cues.get(index):
            self._speaker = cue.name
            self._found.append(speech := _Speech(row.number, cue.name))
            speech.add(cue.asides)
            speech.add(self._closed(cue.text, row, opens_speech=True))
        elif (heading := heading_of(row.text)) and not (is_inside and row.text[0].islower()):
            self._speaker = None
            if heading.place and index >= self._start:
                return self._describe(Heading, heading.place, index)
        elif (label := label_of(row.text)) and not (speech and self._is_label_said(index)):
            return self._labelled(label, index)
        elif index < self._start:
            pass
        elif (direction := bare_direction(self._closed(row.text, row))) is not None:
            self._bracketed(direction, index)
        elif speech and (not speech.has_words or not row.after_blank) and self._runs_on(speech, index):
            speech.add(self._closed(row.text, row))
        elif self._speaker and self._resumes(index):
            self._speech_again(row).add(self._closed(row.text, row))
        else:
            return self._describe(Direction, row.text, index)
        return index + 1

    def _is_label_said(self, index: int) -> bool:
        """A row of a speech may open with "Time:" or "Note:" too."""
        row = self._rows[index]
        if row.after_blank or row.text.partition(":")[0].isupper():
            return False
        return self._layout.has_paragraphs or self._is_mid_sentence(index) or sounds_spoken(row.text)

    def _open_speech(self) -> _Speech | None:
        last = self._found[-1] if self._found and self._speaker else None
        return last if isinstance(last, _Speech) else None

    def _speech_again(self, row: Row) -> _Speech:
        """The last speaker's speech, or a new one of theirs if a direction has come between."""
        if (speech := self._open_speech()) is None:
            self._found.append(speech := _Speech(row.number, self._speaker or ""))
        return speech

    def _paragraph_end(self, index: int) -> int:
        for end in range(index + 1, len(self._rows)):
            row = self._rows[end]
            is_own = end in self._cues or heading_of(row.text) or label_of(row.text)
            if row.after_blank or is_own or bare_direction(row.text) is not None:
                return end
            if row.indent < self._rows[index].indent - _DEEPEST_HANGING:
                return end
            if self._speaker and not self._layout.has_paragraphs and not self._is_wrapped(end):
                return end
        return len(self._rows)

    def _describe(self, kind: type[Heading] | type[Direction], text: str, index: int) -> int:
        is_running = kind is Direction or 0 < 0.75 * self._width < self._rows[index].width
        end = self._paragraph_end(index) if is_running else index + 1
        text = " ".join([text, *(row.text for row in self._rows[index + 1 : end])])
        text = unmarked(re.sub(r"[][]", "", bare_direction(text) or text), inside_words=False).strip("_")
        if text:
            self._found.append(kind(self._rows[index].number, text))
        return end

    def _labelled(self, label: Label, index: int) -> int:
        row = self._rows[index]
        if label.may_be_a_name and self._speaker and row.text.partition(":")[0].isupper():
            advice = (
                "if it is a speech, give the speaker a longer name, as in THE " + row.text.partition(":")[0]
            )
            self._doubt(row, f"it was taken for a direction; {advice}")
        if label.kind == "title" and label.text:
            self._found.append(Title(row.number, unmarked(label.text)))
        elif label.kind in ("setting", "direction"):
            return self._describe(Heading if label.kind == "setting" else Direction, label.text, index)
        return index + 1

    def _bracketed(self, direction: str, index: int) -> None:
        """A row in brackets or italics is the speaker's aside if it says what they do, or interrupts them."""
        row, speech = self._rows[index], self._open_speech()
        if row.text[0] in "*_" and row.text.lstrip("*_")[:1] not in "([":
            if speech and (not speech.has_words or sounds_spoken(direction)) and not is_deed(direction):
                speech.add(row.text)
                speech.has_words = True
                return
        elif speech and not row.after_blank and (not speech.has_words or self._is_mid_sentence(index)):
            speech.add(self._closed(row.text, row))
            return
        if speech and (is_deed(direction) or direction[:1].islower()):
            speech.add(f"[{direction}]")
        elif direction:
            self._found.append(Direction(row.number, direction))

    def _is_mid_sentence(self, index: int) -> bool:
        above, text = self._rows[index - 1].text, self._rows[index].text
        goes_on = self._is_wrapped(index) or self._is_verse or text.endswith(").")
        return above.endswith((",", ";", ":")) or (not ends_sentence(above) and goes_on)

    def _is_wrapped(self, index: int) -> bool:
        """Whether the layout shows that the row goes on from the one above."""
        above, row = self._rows[index - 1 : index + 1]
        is_full = self._width and above.width + 1 + len(row.text.split()[0]) > 0.92 * self._width
        is_full = is_full and (above.width < self._width or not ends_sentence(above.text))
        is_hanging = row.indent > self._layout.indent and not ENTRANCE.match(row.text)
        return bool(is_full or is_hanging or row.text[0].islower())

    def _runs_on(self, speech: _Speech, index: int) -> bool:
        """Whether a row under a speech is more of it, and not a direction."""
        row = self._rows[index]
        if not speech.has_words:
            is_after_aside = row.after_blank and any(speech.rows)
            return not is_after_aside or not self._is_direction(row.text)
        if ENTRANCE.match(row.text) and self._is_direction(row.text):
            return False
        if self._is_mid_sentence(index) or self._is_wrapped(index) or not self._is_direction(row.text):
            return True
        below = self._rows[index + 1] if index + 1 < len(self._rows) else None
        if self._layout.has_paragraphs and below and not below.after_blank and index + 1 not in self._cues:
            return True
        if not narrates(row.text, self._names) or row.text.lower().startswith(("he ", "she ")):
            self._doubt(row, "it was taken for a direction; if it is said, indent it")
        return False

    def _resumes(self, index: int) -> bool:
        """Whether a paragraph with no name on it is more of the last speech."""
        row, paragraph = self._rows[index], self._rows[index : self._paragraph_end(index)]
        text = re.sub(r"\[[^][]*\]", "", " ".join(each.text for each in paragraph)).strip()
        if not text or text.isupper() or self._is_direction(text.partition(". ")[0]):
            return False
        is_verse = len(paragraph) > 1 and not any(each.text[0].islower() for each in paragraph)
        is_verse = is_verse and not all(ends_sentence(each.text) for each in paragraph)
        is_hanging = not row.after_blank and 0 < row.indent - self._layout.indent <= _DEEPEST_HANGING
        if sounds_spoken(text) or is_verse or is_hanging:
            return True
        if self._is_verse:
            self._doubt(
                row, f"it was taken for more of {self._speaker}'s speech; if not, put it in [brackets]"
            )
        elif self._brackets_directions or not (row.after_blank or self._open_speech()):
            self._doubt(row, "it was taken for a direction; if it is said, put the speaker's name before it")
        return self._is_verse

    def _is_direction(self, text: str) -> bool:
        is_told = ENTRANCE.match(text) or narrates(text, self._names) or is_stage_event(text)
        return bool(is_told) and not sounds_spoken(text)

    def _closed(self, text: str, row: Row, *, opens_speech: bool = False) -> str:
        """The text with the bracket of an exit closed, since printers leave it open. Raises `BadInput`."""
        if not (closer := open_bracket(text)):
            return text
        before, _, inside = text.rpartition("[" if closer == "]" else "(")
        stands_alone = not before.strip() and not opens_speech
        is_exit = ENTRANCE.match(inside.lstrip("_")) or is_deed(inside.lstrip("_"))
        if closer == "]" and (stands_alone or (before.strip() and is_exit)) and not sounds_spoken(inside):
            return text + closer
        if closer == "]" or not before.strip() or is_deed(inside):
            raise BadInput(
                f"row {row.number}: the bracket before {quoted(inside)} is never closed, "
                "so what is said can't be told from what is done"
            )
        return text

    def _doubt(self, row: Row, reading: str) -> None:
        self.doubts.append(Doubt(row.number, f"{quoted(row.text)} is ambiguous, and {reading}"))

    def _dialogue(self, speech: _Speech) -> Dialogue:
        text = " ".join(filter(None, speech.rows))
        return Dialogue(speech.row, speech.who, tuple(speech_parts(text, self._names)))
