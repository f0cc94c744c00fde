"""Splits a play's speech into the spoken words and the bracketed stage directions."""

import re
from collections.abc import Collection, Iterator

from core.scene.script.elements import Parenthetical, Spoken
from core.scene.script.emphasis import read_emphasis, unmarked
from core.scene.script.wording import is_deed, is_personal, is_stage_event, narrates

_BRACKETS = r"\((?:[^()]|\([^()]*\))*\)|\[[^][]*\]"
_ASIDE = re.compile(rf"([*_]{{1,2}})(?:{_BRACKETS})\.?\1|{_BRACKETS}|(?<![\w*])\*[a-z][^*]*\*")
_NOT_WORDS = re.compile(r"\[[/\d.… ]*\]|\[/\w+\]|\[sic\]")
_FOOTNOTE = re.compile(r" ?\[(?:\d{1,3}|\*)\]")
_SENTENCE_END = tuple('.!?…—-"”。！？')


def bare_direction(text: str) -> str | None:
    """What is inside, if the whole text is in brackets or in italics."""
    found = _ASIDE.match(text)
    if found and text[found.end() :] in ("", "."):
        return _inside(found[0])
    return _inside(text) if re.fullmatch(r"_[^_]+_\.?|\*[^*]+\*\.?", text) else None


def speech_parts(text: str, names: Collection[str]) -> Iterator[Spoken | Parenthetical]:
    """`names` are the speakers', case-folded."""
    text = _FOOTNOTE.sub("", text)
    start = 0
    for found in _ASIDE.finditer(text):
        before, after = text[start : found.start()].strip(), text[found.end() : found.end() + 4]
        if _is_acted(found[0], before, after, names):
            yield from _spoken(text[start : found.start()], is_after_aside=start > 0)
            yield Parenthetical(_inside(found[0]))
            dashes = re.match(r"--|—", after) if before.endswith(("--", "—")) else None
            start = found.end() + (dashes.end() if dashes else 0)
    yield from _spoken(text[start:], is_after_aside=start > 0)


def _spoken(text: str, *, is_after_aside: bool) -> Iterator[Spoken]:
    """The stop that printers put after an aside is not the speaker's."""
    text = re.sub(r"^[.:](?:\s|$)", "", text) if is_after_aside else text
    if text.strip():
        yield read_emphasis(text, inside_words=False)


def _inside(aside: str) -> str:
    text = aside.removesuffix(".").strip("*_")
    text = text[1:-1] if text[:1] in "([" and text[-1:] in ")]" else text
    return unmarked(text, inside_words=False).strip("_ ")


def _is_acted(aside: str, before: str, after: str, names: Collection[str]) -> bool:
    """ "Fine. (He sits.)" and "I think (she sits) not" are acted. "Milk (the blue one)" is said."""
    inside, bracket = _inside(aside), aside.lstrip("*_")[:1]
    opens_sentence = not before or before.endswith(_SENTENCE_END)
    if bracket == "[":
        is_a_word = not opens_sentence and re.fullmatch(r"\[[a-z]+\][.,]", aside + after[:1])
        return not _NOT_WORDS.fullmatch(aside) and (not is_a_word or is_deed(inside))
    if bracket != "(":
        is_alone = (opens_sentence or not after) and not after[:1].strip() and not after.strip()[:1].islower()
        return is_alone and is_deed(inside) and inside.split()[0].endswith("s")
    if not before or aside[0] != "(" or aside[1] in "*_":
        return True
    if is_personal(inside):
        return False
    is_sentence = inside[:1].isupper() and inside.endswith(".")
    return (
        opens_sentence or is_sentence or is_deed(inside) or narrates(inside, names) or is_stage_event(inside)
    )
