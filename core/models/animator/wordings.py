"""The wordings that animators are trained on. A sentence with any other wording is not given to them.

It can't refuse, and knowing each word is not enough: it answers "gives a thumbs down" with a thumbs up.
"""

from functools import cache
from itertools import pairwise
from pathlib import Path

from core.motion.capture.search_words import stems
from core.program.english.splitting import clauses_of
from core.program.english.words import FILLER

MOVEMENT_WORDINGS, DEED_WORDINGS = (
    Path(__file__).with_name(f"{each}.txt") for each in ("wordings", "deed_wordings")
)
"""Each row is a word, and then the words that follow it in the training sentences."""
ALONE = "."
"""Follows a word that is a whole clause."""
_IGNORED = FILLER - {"up", "down", "off", "out", "over", "around"}


def wordings_of(english: str) -> list[tuple[str, str]]:
    """Each pair of neighbouring stems in a clause, without numbers, adverbs and filler."""
    pairs: list[tuple[str, str]] = []
    for clause in clauses_of(english):
        words = (each for each in clause.text.split() if each not in _IGNORED and not each.endswith("ly"))
        kept = [stem for stem in stems(" ".join(words)) if not stem.isdigit()]
        pairs += pairwise(kept if len(kept) != 1 else [*kept, ALONE])
    return pairs


@cache
def _taught(file: Path) -> frozenset[tuple[str, str]]:
    rows = map(str.split, file.read_text(encoding="utf-8").splitlines())
    return frozenset((first, each) for first, *following in rows for each in following)


def is_taught(english: str, with_deeds: bool = False) -> bool:
    others = set(wordings_of(english)) - _taught(MOVEMENT_WORDINGS)
    return others <= _taught(DEED_WORDINGS) if with_deeds else not others
