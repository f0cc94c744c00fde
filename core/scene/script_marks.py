"""Tells a script's speeches from its headings and stage directions, in either way of writing one."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from typing import Literal

from core.program.english.words import VERBS, base_form
from core.scene.limits import MAX_CAST


@dataclass(frozen=True)
class Mark:
    kind: Literal["title", "heading", "direction", "speech"]
    row: int
    """Where it starts in the file, from 1."""
    text: str
    who: str = ""
    asides: tuple[str, ...] = ()
    """A speech's parentheticals, without their brackets."""


JOINER = "\u2060"
"""It is invisible, and keeps a sign beside it from meaning anything in a script."""

_ESCAPE = re.compile(rf"\\(?=[*_])|{JOINER}")
_HIDDEN = re.compile(r"/\*(?:(?!/\*).)*?\*/|\[\[(?:(?!\[\[).)*?\]\]|^```[^\n]*", re.DOTALL | re.MULTILINE)
_TITLE_PAGE = re.compile(
    r"(title|credit|authors?|by|written by|source|(?:draft )?date|draft|contact|copyright|notes?|revision"
    r"|cast|characters)\s*:\s*(.*)",
    re.IGNORECASE,
)
_SETTING = re.compile(
    r"(?:setting|scene(?: \w+)?|location|place|time|at rise|situation)\s*:\s*(.+)", re.IGNORECASE
)
_DIRECTION = re.compile(r"(?:action|(?:stage )?direction|sound|sfx|music|note)\s*:\s*(.+)", re.IGNORECASE)
_HEADING = re.compile(r"(?:int|ext|est|int\.?/ext|i/e)(?:\.| (?-i:(?=[^a-z]*$))).*|\.[^\W_].*", re.IGNORECASE)
_IGNORED = re.compile(
    r"(?:#|=|//).*|>[^<]*|[-*_ ]{3,}|\d+\.?|\(?(?:MORE|CONTINUED:?)\)?"
    r"|[A-Z ]+ TO:|FADE (?:IN|OUT|TO BLACK)[.:]?"
    r"|(?i:(?:the )?end\.?|curtain\.?|(?:act|scene) \w+\.?|(?:cast|characters|dramatis personae)\s*:.*)"
)
_ASIDE = r"\([^()]*\)|\[[^][]*\]|\*[a-z][^*]*\*"
_NAME = r'(?:[A-Za-z]|[^\x00-\xbf\u2000-\u206f])[^][():：*_!?,;"“\t]{0,79}?'
_BULLET = r"(?:[-*•>]\s+|\d+[.)]\s+|[\[(]?\d+(?::\d\d){1,2}[\])]?\s+)?"
"""A list's mark or number, or a transcript's time."""
_COLON_CUE = re.compile(
    rf"{_BULLET}[*_]*({_NAME})[*_]*\s*((?:(?:{_ASIDE})\s*){{0,3}})[*_]*[:：](?!//|(?<=\d:)\d\d)(?:[*_]+(?=\s|$))?\s*(.*)"
)
_DASH_CUE = re.compile(
    rf"{_BULLET}({_NAME})\s*((?:(?:{_ASIDE})\s*){{0,3}})(?:\s[-–—]+\s|\t|—|(?<=[A-Z]{{3}})\.\s)\s*(.+)"
)
_LONE_CUE = re.compile(rf"(@?)([^()]+?)\s*((?:(?:{_ASIDE})\s*){{0,3}})\^?")
_SOUNDS_SPOKEN = re.compile(r"[?!]|n['’]t\b|\b(?:i|me|my|we|us|our|you|your|please|yes|no,)\b", re.IGNORECASE)
_PAUSE_IN_A_SPEECH = "  "
"""In Fountain, a row of two blanks does not end a speech."""
_MOST_NAME_WORDS = 4
_DASHED_SHARE = 0.6
_SHORTEST_WRAPPED_ROW, _LONGEST_WRAPPED_ROW = 55, 120
_LONGEST_TEXT = 5000
"""Rows are no longer joined past this, which is over every limit, so that a huge file is refused quickly."""
_ENDINGS = '.!?…"”—-'

Rows = list[tuple[int, str]]


def marks_of(text: str) -> list[Mark]:
    # Hidden text keeps its line ends, so that messages name the right line.
    visible = _HIDDEN.sub(lambda m: "\0" + "\n\0" * m[0].count("\n"), text)
    rows = [
        (n, row.replace("\0", "").strip()[:_LONGEST_TEXT])
        for n, row in enumerate(visible.split("\n"), 1)
        if row.strip() != "\0" and row != _PAUSE_IN_A_SPEECH
    ]
    marks, rows = _title_page(rows)
    indented = {number for number, row in enumerate(visible.split("\n"), 1) if row[:1].isspace()}
    indented = indented if len(indented) < 0.9 * sum(bool(row) for _, row in rows) else set()
    readings = _plain(rows, _COLON_CUE, indented), _fountain(rows), _plain(rows, _DASH_CUE, indented)
    best = max(readings, key=_speeches)
    return [
        _unescaped(mark) for mark in marks + (best if _speeches(best) else _fountain(rows, any_case=True))
    ]


def _unescaped(mark: Mark) -> Mark:
    text, who, *asides = (_ESCAPE.sub("", each) for each in (mark.text, mark.who, *mark.asides))
    return replace(mark, text=text, who=who, asides=tuple(asides))


def _speeches(marks: list[Mark]) -> int:
    return sum(mark.kind == "speech" for mark in marks)


def _title_page(rows: Rows) -> tuple[list[Mark], Rows]:
    marks: list[Mark] = []
    start, key = 0, ""
    for number, row in rows:
        found = _TITLE_PAGE.fullmatch(row)
        if found:
            key = found[1].lower()
        elif row and (not key or _COLON_CUE.fullmatch(row) or _HEADING.fullmatch(row)):
            break
        value = (found[2] if found else row).strip("*_ ")
        if key == "title" and value:
            marks.append(Mark("title", number, value))
        # A key's value goes on over the next rows only where its own row holds none.
        key = "" if not row or (found and value) else key
        start += 1
    return marks, rows[start:]


def _other(number: int, row: str) -> list[Mark]:
    """A row that nobody says."""
    if labelled := _DIRECTION.fullmatch(row):
        return [Mark("direction", number, labelled[1])]
    if setting := _SETTING.fullmatch(row):
        return [Mark("heading", number, setting[1])]
    if _HEADING.fullmatch(row):
        return [Mark("heading", number, re.sub(r"#[\w.-]+#$", "", row.removeprefix(".")).strip())]
    bare = (
        row[1:-1] if re.fullmatch(r"\([^()]*\)|\[[^][]*\]|\*.+\*|_.+_|>.*<", row) else row.removeprefix("!")
    )
    bare = bare.strip("*_ ")
    return [Mark("direction", number, bare)] if bare and not _IGNORED.fullmatch(row) else []


def _is_not_speech(row: str) -> bool:
    return any(pattern.fullmatch(row) for pattern in (_SETTING, _DIRECTION, _HEADING, _IGNORED))


def _asides(text: str) -> tuple[str, ...]:
    return tuple(each[1:-1].strip() for each in re.findall(_ASIDE, text))


def _continued(speech: Mark, row: str) -> Mark:
    """A speech with one more row, less the brackets in it that are acted and not said."""
    said, asides = speech.text, speech.asides
    if len(said) + sum(map(len, asides)) + len(asides) > _LONGEST_TEXT:
        return speech
    pieces = re.split(f"({_ASIDE})", row)
    row_said = pieces[0]
    for aside, rest in zip(pieces[1::2], pieces[2::2], strict=True):
        if _is_acted(aside, row_said.strip(), rest):
            row_said, asides = f"{row_said.rstrip()} {rest.lstrip(': ')}", asides + _asides(aside)
        else:
            row_said += aside + rest
    return replace(speech, text=f"{said} {row_said.strip()}".strip(), asides=asides)


def _is_acted(aside: str, before: str, after: str) -> bool:
    """ "Fine. (sighs)" is acted. "Milk (the blue one)" and "I *did* ask" are said."""
    opens_the_row = not before and after[:1] in " :"
    if opens_the_row and (aside[0] == "(" or re.fullmatch(r"\[[\w ,.'’-]+\]", aside)):
        return True
    first = re.sub(r"^(?:s?he|a) ", "", aside[1:-1].lower()).split(" ")[0].strip(".,")
    is_between_sentences = (not before or before[-1] in _ENDINGS or not after.strip()) and after[:1] in " "
    if aside[0] == "*":
        return is_between_sentences and first.endswith("s") and base_form(first) in VERBS
    is_direction = base_form(first) in VERBS or first in ("beat", "to") or first.endswith(("ly", "ing"))
    return is_between_sentences and is_direction


def _plain(rows: Rows, cue: re.Pattern[str], indented: set[int]) -> list[Mark]:
    """`NAME: line`. A line may go on over the next rows."""
    cues = [None if _is_not_speech(row) and row[:2] != "> " else cue.fullmatch(row) for _, row in rows]
    counts = Counter(found[1].casefold() for found in cues if found)
    # A dash is common in prose, so it makes a cue of a name that speaks once only among rows of such cues.
    is_dialogue = counts.total() >= max(2, _DASHED_SHARE * sum(bool(row) for _, row in rows))
    cues = [found if found and _is_speaker(found, counts, is_dialogue) else None for found in cues]
    names = tuple(f"{name} " for name, _ in counts.most_common(2 * MAX_CAST))
    full_row = max(_SHORTEST_WRAPPED_ROW, 0.75 * max((len(row) for _, row in rows), default=0))
    marks: list[Mark] = []
    is_open, previous = False, ""
    for (number, row), found in zip(rows, cues, strict=True):
        is_wrapped = number in indented or full_row <= len(previous) <= _LONGEST_WRAPPED_ROW
        if found:
            speech = Mark("speech", number, "", " ".join(found[1].split()), _asides(found[2]))
            marks.append(_continued(speech, found[3]))
            is_open = True
        elif is_open and row and _goes_on(marks[-1], row, is_wrapped, names):
            marks[-1] = _continued(marks[-1], row)
        elif row or (is_open and (marks[-1].text or marks[-1].asides)):
            marks += _other(number, row)
            is_open = False
        previous = row
    return [mark for mark in marks if mark.text or mark.asides]


def _is_speaker(cue: re.Match[str], counts: Counter[str], is_dialogue: bool) -> bool:
    """A stage direction can hold a colon too: "The sign reads: CLOSED"."""
    name, words = cue[1], cue[1].split()
    if len(words) > _MOST_NAME_WORDS and not name.isupper():
        return False
    if name.isupper() or counts[name.casefold()] > 1:
        return True
    if cue.re is _DASH_CUE:
        return is_dialogue and len(words) == 1 and name.istitle() and not cue[3][0].islower()
    return not any(map(_is_prose, words[1:]))


def _is_prose(word: str) -> bool:
    return word.islower() and (word.endswith(("s", "ed")) or base_form(word) in VERBS | {"a", "the"})


def _goes_on(speech: Mark, row: str, is_wrapped: bool, names: tuple[str, ...]) -> bool:
    """Whether the row right under a speech is more of it, and not a stage direction."""
    if _is_not_speech(row):
        return False
    if not speech.text:
        return True
    if re.fullmatch(rf"{_ASIDE}|\*.+\*", row):
        return False
    if speech.text[-1] not in _ENDINGS and (is_wrapped or not row[0].isupper() or speech.text[-1] in ",;:"):
        return True
    return not row.casefold().startswith(names) and (is_wrapped or bool(_SOUNDS_SPOKEN.search(row)))


def _fountain(rows: Rows, any_case: bool = False) -> list[Mark]:
    """A name in capitals on a row of its own, with what is said below it."""
    speakers = {
        found[2].casefold()
        for (_, before), (_, row), (_, after) in zip([(0, ""), *rows], rows, rows[1:], strict=False)
        if not before and after and (found := _lone_cue(row, any_case))
    }
    marks: list[Mark] = []
    is_open, previous = False, ""
    for (number, row), (_, after) in zip(rows, [*rows[1:], (0, "")], strict=False):
        found = _lone_cue(row, any_case)
        # People leave out the blank row between speeches, or put one under the name.
        is_known = found is not None and (found[2].casefold() in speakers or not speakers)
        is_tight = is_open and bool(marks[-1].text) and not row.endswith((".", "!", "?"))
        if found and ((after and (not previous or not is_open or is_tight)) or (is_known and not is_open)):
            marks.append(Mark("speech", number, "", " ".join(found[2].split()), _asides(found[3])))
            is_open = True
        elif is_open and (row or not (marks[-1].text or marks[-1].asides)):
            marks[-1] = _continued(marks[-1], row.removeprefix("~"))
        else:
            new, is_open = _other(number, row), False
            if previous and new and marks and marks[-1].kind == new[0].kind == "direction":
                new = [replace(marks[-1], text=f"{marks.pop().text} {new[0].text}"[:_LONGEST_TEXT])]
            marks += new
        previous = row
    return [mark for mark in marks if mark.text or mark.asides]


def _lone_cue(row: str, any_case: bool) -> re.Match[str] | None:
    found = _LONE_CUE.fullmatch(row.strip("*_")) if len(row) <= 200 else None
    if not found or found[1]:
        return found
    name = found[2]
    if (
        _is_not_speech(row)
        or not re.fullmatch(_NAME, name)
        or (name.endswith(".") and name.count(".") == 1 and name[-3:] not in ("JR.", "SR."))
    ):
        return None
    return (
        found
        if (name.isupper() or (any_case and name.istitle())) and len(name.split()) <= _MOST_NAME_WORDS
        else None
    )
