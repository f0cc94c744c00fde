"""Cuts a script's text at its sentences."""

import re
from collections.abc import Iterator
from itertools import pairwise

from core.program.english.names import TITLES
from core.scene.script.elements import Span

_SENTENCE_END = re.compile(r"""[.!?…]["'”’»)]{0,3}\s+|[。！？][」』）]{0,3}\s*""")
_ABBREVIATED = re.compile(rf"\b(?:(?i:{'|'.join(TITLES)})|[A-HJ-Z])$")
_LESSER_BREAKS = (re.compile(r"[;:.!?…]\s+|(?:—|--)\s*|；"), re.compile(r",\s+|[、，]"), re.compile(r"\s+"))


def sentences(text: str) -> list[str]:
    cuts = [0, *_sentence_starts(text), len(text)]
    return [each for start, end in pairwise(cuts) if (each := text[start:end].strip())]


def pieces(text: str, limit: int) -> Iterator[Span]:
    """Slices of at most `limit` characters that cover the text, each with as many whole sentences as fit.

    A longer sentence is cut at a clause, or failing that at a word.
    """
    start = 0
    while len(text) - start > limit:
        window = text[start : start + limit + 2]
        choices = (
            _sentence_starts(window),
            *((found.end() for found in each.finditer(window, limit // 2)) for each in _LESSER_BREAKS),
        )
        fitting = ([cut for cut in cuts if len(window[:cut].rstrip()) <= limit] for cuts in choices)
        end = start + next((cuts[-1] for cuts in fitting if cuts), limit)
        yield start, end
        start = end
    yield start, len(text)


def _sentence_starts(text: str) -> Iterator[int]:
    is_uncapitalised = not re.search(r"\b[A-Z][a-z]", text)
    for found in _SENTENCE_END.finditer(text):
        is_abbreviation = found[0][0] == "." and _ABBREVIATED.search(
            text, max(found.start() - 5, 0), found.start()
        )
        # Some writers use no capitals, and then a full stop is enough.
        is_a_start = not text[found.end() : found.end() + 1].islower() or (
            is_uncapitalised and found[0] == ". "
        )
        if found.end() < len(text) and is_a_start and not is_abbreviation:
            yield found.end()
