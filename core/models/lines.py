"""What rules a drafted line out, and what counts for and against the rest."""

import re
from collections.abc import Sequence

from core.models.word_filter import is_blocked
from grammars.move import MAX_LINE

REPEAT_SHARE = 0.6
"""A line repeats another when this share of its pairs of words are in that one."""
LONGEST_RUN = 5
"""Or when they have this many words in a row in common."""
WORDS_LIKED = (8, 17)
PER_WORD_OUTSIDE = 0.15
ECHO_WEIGHT = 3.0
SAME_OPENING = 0.6
PLEASANTRY = 1.0

_PLEASANTRY = re.compile(
    r"\b(bye|goodbye|good ?night|see you|take care|have a (good|great|nice)|thanks|thank you|you're welcome"
    r"|no problem|be (right )?back|good idea|how are you|how's it going|sounds (good|great|like a plan))\b"
)
"""Small models wind a scene down within a few lines unless these count against a draft."""
_UNFINISHED = re.compile(
    r"(\b(mr|mrs|ms|dr|st|a|an|the|and|but|or|my|your|our|their|because|if|i'm|i've|i'll)|[ ,;—-]|\.\.)[.!?]$"
)


def words(text: str) -> list[str]:
    return re.findall(r"[\w']+", text.lower().replace("’", "'"))


def runs(text: str, length: int) -> set[tuple[str, ...]]:
    """Each run of `length` words; all the words as one run, if there are fewer."""
    said = words(text)
    return {tuple(said[start : start + length]) for start in range(max(len(said) - length, 0) + 1)}


def echo(line: str, earlier: Sequence[str]) -> float:
    """The share of the line's pairs of words that were said before."""
    pairs = runs(line, 2)
    return len(pairs & set().union(*(runs(each, 2) for each in earlier))) / len(pairs)


def fault(line: str, earlier: Sequence[str], speaker: str, *, filtered: bool) -> str:
    """Why the line can't be used; empty if it can. The gravest fault comes first."""
    said = words(line)
    if filtered and is_blocked(line):
        return FILTERED
    if any(
        echo(line, [each]) >= REPEAT_SHARE or runs(line, LONGEST_RUN) & runs(each, LONGEST_RUN)
        for each in earlier
    ):
        return "repeats a line"
    if breaks_off(line):
        return "breaks off"
    sentences = [tuple(words(each)) for each in re.split(r"[.!?]+", line) if words(each)]
    if len(set(sentences)) < len(sentences) or len(runs(line, 3)) < len(said) - 3:
        return "repeats itself"
    if re.search(rf"(^|[,.!?] |\b(hey|hi|hello|oh) ){re.escape(speaker)}[,.!?]", line, re.IGNORECASE):
        return "calls their own name"
    return ""


FILTERED = "filtered"
FAULTS = ("", "calls their own name", "repeats itself", "breaks off", "repeats a line", FILTERED)
"""From none to the gravest."""


def blemish(line: str, earlier: Sequence[str]) -> float:
    """What counts against a usable line: an awkward length, and phrases or an opening heard before."""
    said = words(line)
    outside = max(WORDS_LIKED[0] - len(said), len(said) - WORDS_LIKED[1], 0)
    openings = sum(
        words(each)[:1] == said[:1] and (said[:1] != ["i"] or words(each)[:2] == said[:2]) for each in earlier
    )
    polite = PLEASANTRY if _PLEASANTRY.search(line.lower()) else 0
    return polite + PER_WORD_OUTSIDE * outside + ECHO_WEIGHT * echo(line, earlier) + SAME_OPENING * openings


def breaks_off(line: str) -> bool:
    """Whether the last full stop ends no sentence: it follows "the" or "Mr", or the grammar forced it."""
    return len(line) > MAX_LINE - 3 or _UNFINISHED.search(line.lower()) is not None
