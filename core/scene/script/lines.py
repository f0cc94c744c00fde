"""Turns a speech into its lines, each of which becomes one move."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from core.scene.record.limits import MAX_LINE
from core.scene.script.elements import Dialogue, Parenthetical, Spoken
from core.scene.script.sentences import pieces
from core.world.move import AFTER_THE_LINE, Unseen

_UNSEEN: dict[Unseen, re.Pattern[str]] = {
    "off": re.compile(r"o\.? ?[sc]\.?|off(?:[- ]?(?:screen|stage|camera))?|within", re.I),
    "over": re.compile(
        r"v\.? ?o\.?|voice[- ]?over|pre-?lap|filtered|narrating"
        r"|(?:over|through|via) (?:the )?(?:\w*phone|radio|intercom|speakers?)|on (?:the )?(?:tv|radio|tape)",
        re.I,
    ),
}
_GOES_ON = re.compile(r"cont(?:['’]?d|inued|inuing)?\.?|more", re.I)


@dataclass(frozen=True)
class ScriptLine:
    who: str
    line: str
    """As written, without marks of emphasis. Empty in a speech that is only a parenthetical."""
    asides: tuple[tuple[int, str], ...] = ()
    """Its parentheticals, each with where it stands, as an `Action`'s `at`."""
    stresses: tuple[int, ...] = ()
    """The words that the writer emphasised, as indexes into `line.split()`."""
    unseen: Unseen | None = None
    dual: bool = False
    """Whether it is said at the same time as the line before it."""
    extensions: tuple[str, ...] = ()
    """Those after the name that are not to be acted, such as O.S. and CONT'D."""


def lines_of(dialogue: Dialogue, who: str) -> Iterator[ScriptLine]:
    """One line, or several if it is over the limit."""
    text, emphasised, asides = _joined([*map(Parenthetical, dialogue.extensions), *dialogue.parts])
    notes = [each.strip() for at, aside in asides if not at for each in re.split("[,;/]", aside)]
    unseen = next((name for name, words in _UNSEEN.items() if any(map(words.fullmatch, notes))), None)
    spans = list(pieces(text, MAX_LINE))
    starts = [start for start, _ in spans]
    placed: list[list[tuple[int, str]]] = [[] for _ in spans]
    for place, aside in asides:
        if not (aside in dialogue.extensions and _is_for_the_page(aside)):
            placed[bisect_right(starts, place) - 1].append((place, aside))
    for (start, end), own in zip(spans, placed, strict=True):
        is_last = [place > start and not text[place:end].strip() for place, _ in own]
        counted = tuple(
            (AFTER_THE_LINE if last else len(text[start:place].split()), aside)
            for last, (place, aside) in zip(is_last, own, strict=True)
        )
        stresses = tuple(
            number
            for number, word in enumerate(re.finditer(r"\S+", text[start:end]))
            if any(start + at in emphasised and text[start + at].isalnum() for at in range(*word.span()))
        )
        if (line := text[start:end].strip()) or counted:
            noted = tuple(filter(_is_for_the_page, dialogue.extensions))
            yield ScriptLine(
                who, line, counted, stresses, unseen if line else None, dialogue.dual and not start, noted
            )


def _is_for_the_page(aside: str) -> bool:
    patterns = (_GOES_ON, *_UNSEEN.values())
    return all(any(each.fullmatch(note.strip()) for each in patterns) for note in re.split("[,;/]", aside))


def _joined(parts: Sequence[Spoken | Parenthetical]) -> tuple[str, set[int], list[tuple[int, str]]]:
    """All that is said, the indexes of its emphasised characters, and each aside with its place in it."""
    text, emphasised, asides = "", set[int](), []
    for part in parts:
        if isinstance(part, Parenthetical):
            asides.append((len(text) + bool(text), part.text))
        elif part.text:
            text += " " if text and not re.match(r"[,;:!?](?:\s|$)", part.text) else ""
            emphasised.update(len(text) + at for span in part.emphasis for at in range(*span))
            text += part.text
    return text, emphasised, asides
