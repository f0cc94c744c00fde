"""Finds the rows of a play that open a speech.

A row's shape is not enough: "Silence. She sits." looks like "Orla. She sits.". So the way in which most of
the file marks its speakers decides, along with how often a name comes back.
"""

import re
from collections import Counter
from dataclasses import dataclass
from statistics import mode
from typing import Literal

from core.program.english.names import TITLES
from core.scene.script.elements import Doubt, quoted
from core.scene.script.headings import heading_of, label_of
from core.scene.script.rows import Row
from core.scene.script.wording import ENTRANCE, is_personal, is_stage_event, sounds_spoken

Style = Literal["colon", "stop", "dash", "above", "apart"]
"""`NAME: line`; `NAME. line` or `NAME [aside] line`; `NAME - line`; a name right above its line; or above a
blank row."""

_BULLET = r"(?:[-*•>]\s+|\d+[.)]\s+|[\[(]?\d+(?::\d\d){1,2}[\])]?\s+)?"
"""A list's mark or number, or a transcript's time."""
_NAME = r'(?:\d{0,2}[^\W\d_])[^][():：*_!?;"“\t]{0,79}?'
_STOPLESS_NAME = (
    rf"(?:(?:(?i:{'|'.join(TITLES)})\. ?|[A-Z]\. ?(?=[A-Z][A-Z.])){{0,3}}(?:\d{{0,2}}[^\W\d_]|\d(?= [A-Z]))"
    r'[^][():：*_!?;"“\t.]{0,60}?)'
)
_ASIDES = r"(?P<asides>(?:[.,]? {0,3}[*_]?(?:\([^()]*\)|\[[^][]*\])[*_]?){0,3})"
_FORMS: tuple[tuple[Style, str, str, str], ...] = (
    ("above", "", _STOPLESS_NAME, r" ?[*_]{0,3}[.:：]?[*_]{0,3}(?P<text>)"),
    ("stop", "", _STOPLESS_NAME, r"(?:\.[*_]{0,3}(?:\s|—|--)|(?<=[])_*])\s)\s*(?P<text>[^\s:].*)"),
    (
        "colon",
        _BULLET,
        _NAME,
        r" {0,3}[*_]{0,3}[:：](?!//|(?<=\d:)\d\d)(?:[*_]+(?=\s|$))?\s*(?P<text>.*)",
    ),
    ("dash", _BULLET, _NAME, r"(?:\s[-–—]{1,2}\s|\t|—| {3})\s*(?P<text>.+)"),
)
"""Each style, with the patterns of what comes before the name, the name, and what follows it."""
_SHAPES = tuple(
    (style, re.compile(rf"{bullet}[*_]{{0,3}}(?P<name>{name})[*_]{{0,3}}{_ASIDES}{end}"))
    for style, bullet, name, end in _FORMS
)
_NAME_PARTICLES = frozenset(("of", "the", "in", "and", "de", "du", "la", "le", "van", "von", "der"))
_NOT_NAMES = frozenset(
    """ah alas also anyway besides but come enough fine first go good goodbye hello here hi however indeed
    listen look maybe never no nothing now oh ok okay perhaps please really remember right second so sorry
    stop sure thanks then there third wait well yes afternoon dawn dusk evening later midnight morning night
    noon""".split()  # noqa: SIM905
)
_STYLED = (*TITLES, "miss", "lady", "lord", "sir")
_PROSE_WORD = re.compile(r"an?|the|i|you|it|is|\w+(?:s|ed)")
_MOST_NAME_WORDS = 5
_ENDINGS = tuple(".!?…\"”’'—-)]_。！？")


@dataclass(frozen=True)
class Cue:
    """A row that has the shape of a speech's opening."""

    style: Style
    name: str
    asides: str
    """The brackets between the name and the line."""
    text: str

    @property
    def key(self) -> str:
        return self.name.casefold()

    @property
    def in_capitals(self) -> bool:
        return re.sub(r"\b(?:Ma?c|and|de|von|van)(?=[A-Z ])", "", self.name).isupper()


def ends_sentence(text: str) -> bool:
    return text.endswith(_ENDINGS)


def cue_shapes(rows: list[Row]) -> dict[int, Cue]:
    """Every row that could open a speech, by its index in `rows`."""
    cues: dict[int, Cue] = {}
    for index, row in enumerate(rows):
        below = rows[index + 1] if index + 1 < len(rows) else None
        cue = None if heading_of(row.text) else _shape(row.text, below)
        above = cues.get(index - 1)
        is_a_line = above and not above.text and not row.after_blank
        if cue and (
            not is_a_line or cue.in_capitals or (above and cue.style == "colon" and cue.text[:1].isupper())
        ):
            cues[index] = cue
    persons = {cue.key for cue in cues.values() if is_personal(cue.text)}
    first = next((index for index, cue in cues.items() if not label_of(rows[index].text)), 0)
    return {
        index: cue
        for index, cue in cues.items()
        if not (label := label_of(rows[index].text))
        or (label.may_be_a_name and cue.key in persons)
        or (label.kind == "credit" and index > first)
    }


def _shape(text: str, below: Row | None) -> Cue | None:
    for style, pattern in _SHAPES:
        if not (found := pattern.fullmatch(text)):
            continue
        if style == "above":
            is_title = below is not None and below.text.startswith("by ")
            if below is None or is_title or text.rstrip("*_").endswith((":", "：")):
                continue
            style = "apart" if below.after_blank else "above"
        cue = Cue(style, " ".join(found["name"].split()), found["asides"].lstrip("., "), found["text"])
        if _is_name(cue) and not (style == "stop" and cue.text[0].islower() and "[" not in cue.asides):
            return cue
    return None


def _is_name(cue: Cue) -> bool:
    words = cue.name.split()
    if len(words) > _MOST_NAME_WORDS or ENTRANCE.match(cue.name) or cue.key in TITLES:
        return False
    if cue.style == "colon":
        return (
            cue.in_capitals
            or (
                "," not in cue.name
                and not any(_PROSE_WORD.fullmatch(each) for each in words[1:] if each.islower())
            )
            or _is_capitalised(words)
        )
    is_listing = ("," in cue.name and not cue.in_capitals) or re.search(r" [-–]+ |—|--", cue.name)
    return (
        _is_capitalised(words)
        and not is_listing
        and not is_stage_event(cue.name)
        and cue.name[-1] not in ",…"
    )


def _is_capitalised(words: list[str]) -> bool:
    inner = [each for each in words[1:-1] if each not in _NAME_PARTICLES]
    return not any(each[0].islower() for each in (words[0], *inner, words[-1]))


class Layout:
    """How a file marks its speakers, and so which of its `cues` really open a speech."""

    def __init__(self, rows: list[Row], cues: dict[int, Cue]) -> None:
        self._rows, self._cues = rows, cues
        uses = Counter((cue.style, cue.key) for cue in cues.values())
        scores: Counter[Style] = Counter()
        for index, cue in cues.items():
            if (uses[cue.style, cue.key] > 1 or self._is_likely(index)) and self._is_no_word(cue):
                weight = 1 + cue.in_capitals + (uses[cue.style, cue.key] > 1) + (cue.style == "colon") / 4
                scores[cue.style] += round(4 * weight) // (2 if cue.style == "apart" else 1)
        self._styles = {style for style, score in scores.items() if score == max(scores.values())}
        usual = {i: cue for i, cue in cues.items() if cue.style in self._styles and self._is_no_word(cue)}
        self._counts = Counter(cue.key for cue in usual.values())
        self._any_recurs = len(self._counts) < len(usual)
        sample = [i for i, cue in usual.items() if self._counts[cue.key] > 1]
        sample = sample if len(sample) > len(usual) / 2 else list(usual)
        self._in_capitals = sum(cues[index].in_capitals for index in sample) > 0.6 * len(sample)
        self.has_paragraphs = sum(rows[index].after_blank for index in sample[1:]) > 0.7 * len(sample[1:])
        """Whether blank rows part the speeches."""
        self.indent = mode(rows[index].indent for index in sample) if sample else 0
        """That of the rows that open a speech."""
        self.first_sure = next(
            (i for i, cue in usual.items() if self._counts[cue.key] > 1 or sounds_spoken(self._line(i))),
            next(iter(usual), 0),
        )
        """The index of the first row that is surely a speech, or else of the first that may be."""

    def speeches(self, start: int) -> tuple[dict[int, Cue], list[Doubt]]:
        """The cues from the row at `start` on that open a speech, and the doubts about any."""
        found: dict[int, Cue] = {}
        doubts: list[Doubt] = []
        placed = [index for index in self._cues if index >= start and self._is_well_placed(index)]
        verdicts = {index: self._names_a_speaker(index) for index in placed}
        known = {self._cues[index].key for index, (is_speech, _) in verdicts.items() if is_speech}
        for index, (is_speech, is_sure) in verdicts.items():
            cue, row = self._cues[index], self._rows[index]
            is_marked = cue.style == "colon" or (cue.in_capitals and cue.style in ("stop", "above"))
            if cue.key in known and (is_marked or cue.style in self._styles) and not is_speech:
                is_speech = is_sure = True
            above = found.get(index - 1)
            if above and not above.text and not above.asides and not cue.text and self._counts[cue.key] < 2:
                continue
            if is_speech:
                found[index] = cue
            if not is_sure:
                taken = (
                    f"{cue.name} was taken for a speaker; if it is a direction, put the row in [brackets]"
                    if is_speech
                    else f"{cue.name} was not taken for a speaker; for a speech, write it like the others"
                )
                doubts.append(Doubt(row.number, f"{quoted(row.text)} is ambiguous, and {taken}"))
        return found, doubts

    def _line(self, index: int) -> str:
        return self._cues[index].text or " ".join(each.text for each in self._rows[index + 1 : index + 2])

    def _is_no_word(self, cue: Cue) -> bool:
        return cue.key not in _NOT_NAMES or (cue.in_capitals and cue.style == "colon")

    def _is_likely(self, index: int) -> bool:
        """Whether a name that comes only once counts towards the file's style."""
        cue, row = self._cues[index], self._rows[index]
        if cue.style == "colon" or cue.in_capitals:
            return True
        is_fresh = row.after_blank or ends_sentence(self._rows[index - 1].text) or cue.style == "dash"
        return is_fresh and not self._line(index)[:1].islower() and (bool(cue.text) or row.text[-1] != ".")

    def _is_well_placed(self, index: int) -> bool:
        """A wrapped sentence can put a name at the start of a row."""
        cue, row = self._cues[index], self._rows[index]
        if row.after_blank or index == 0:
            return True
        if cue.style == "colon" and (cue.in_capitals or self._counts[cue.key] > 1):
            return True
        above = self._rows[index - 1]
        is_fresh = ends_sentence(above.text) or bool(heading_of(above.text))
        if row.indent > self.indent + 1 and row.indent >= above.indent:
            return False
        if self.has_paragraphs and index > self.first_sure:
            return is_fresh and self._counts[cue.key] > 1 and (cue.in_capitals or above.width < 50)
        return is_fresh or cue.in_capitals or cue.style in ("colon", "dash") or index == self.first_sure

    def _names_a_speaker(self, index: int) -> tuple[bool, bool]:
        """Whether the row opens a speech, and whether that is certain."""
        cue, line = self._cues[index], self._line(index)
        is_spoken, is_early = sounds_spoken(line), index < self.first_sure
        if cue.style not in self._styles:
            is_marked = cue.in_capitals and cue.style in ("colon", "stop", "above") and self._is_no_word(cue)
            if not is_marked or self._counts[cue.key] or line[:1].islower():
                return False, True
            return is_spoken, is_spoken or is_early
        if not self._is_no_word(cue):
            return cue.in_capitals and self._in_capitals and self._rows[index].after_blank, True
        if cue.style == "colon":
            if cue.in_capitals or self._counts[cue.key] > 1 or not self._in_capitals:
                return True, True
            is_name = _is_capitalised(cue.name.split()) and not line[:1].islower()
            return is_name, not is_name or not cue.name.istitle()
        if self._in_capitals and not cue.in_capitals:
            return False, True
        if self._counts[cue.key] > 1 or is_spoken or cue.asides:
            return True, True
        has_title = cue.key.split()[0].strip(".") in _STYLED
        is_description = self._any_recurs and line.startswith(("A ", "An ", "The ")) and not cue.in_capitals
        if is_early and not has_title and (is_description or cue.style == "apart"):
            return False, cue.style == "apart"
        if not self._is_likely(index):
            return False, True
        return True, cue.in_capitals or cue.style != "stop" or has_title or not self._any_recurs
