"""Finds what each stressed word of a line calls for: a question, a denial, "you", an item of a list."""

import re
import tomllib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from core.world.speech import SENTENCE_END, SMALL_WORDS, Word

STROKES: Mapping[str, Mapping[str, Any]] = tomllib.loads(
    Path(__file__).with_name("strokes.toml").read_text(encoding="utf-8")
)
CALLS = {name: frozenset(stroke["words"].split()) for name, stroke in STROKES.items() if "words" in stroke}
"""The first that fits is taken."""
ORDINALS = frozenset(("first", "second", "third", "firstly", "secondly", "thirdly"))
LONGEST_ITEM, NEAREST = 4, 2
"""In words."""
_CLAUSE_END = re.compile(r"[,;:—.!?…。！？]\W{0,3}$")


def split(words: Sequence[Word], at_clauses: bool = False) -> list[list[Word]]:
    """Into sentences, or clauses."""
    parts: list[list[Word]] = [[]]
    for word in words:
        parts[-1].append(word)
        if (_CLAUSE_END if at_clauses else SENTENCE_END).search(word.text):
            parts.append([])
    return [part for part in parts if part]


def is_question(sentence: Sequence[Word]) -> bool:
    return any(mark in sentence[-1].text for mark in "?？")


def meanings(sentence: Sequence[Word]) -> dict[Word, str]:
    """For each word that may take a stroke, the stroke that it calls for, or "" if any will do."""
    found = {}
    for clause in split(sentence, at_clauses=True):
        stressed = [at for at, word in enumerate(clause) if word.stressed]
        for at, before in zip(stressed, [-1, *stressed], strict=False):
            # A pronoun is seldom stressed itself, so it colours the stress that it leads up to.
            last = at + (NEAREST if at == stressed[-1] else 0)
            near = [*clause[max(before + 1, at - NEAREST) : at], *clause[at + 1 : last + 1]]
            found[clause[at]] = _called([clause[at]]) or _called(near)
    if is_question(sentence) and found:
        found[next(reversed(found))] = "question"
    if items := _items(sentence):
        found = {word: name for word, name in found.items() if word.start_s < items[0].start_s}
        found |= dict.fromkeys(items, "list")
    return found


def _plain(word: Word) -> str:
    return re.sub(r"^\W+|\W+$", "", word.text.lower().replace("’", "'"))


def _called(words: Sequence[Word]) -> str:
    said = {"n't" if text.endswith("n't") else text for text in map(_plain, words)}
    return next((name for name, calls in CALLS.items() if calls & said), "")


def _items(sentence: Sequence[Word]) -> list[Word]:
    """The weightiest word of each item, if the sentence ends in a list or counts its points."""
    if len(counted := [word for word in sentence if _plain(word) in ORDINALS]) > 1:
        return counted
    parts = split(sentence, at_clauses=True)
    joins = [at for at, word in enumerate(parts[-1]) if _plain(word) in ("and", "or")]
    if joins:
        parts[-1:] = [part for part in (parts[-1][: joins[0]], parts[-1][joins[0] + 1 :]) if part]
    first = max((at for at, part in enumerate(parts) if len(part) > LONGEST_ITEM), default=0)
    if len(parts) - first < 3 or not (joins or len({_plain(part[0]) for part in parts[first + 1 :]}) == 1):
        return []
    return [max(reversed(part), key=lambda word: _plain(word) not in SMALL_WORDS) for part in parts[first:]]
