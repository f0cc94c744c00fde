"""What rules a drafted line out, and what counts against the rest, by its words alone."""

import re
from collections.abc import Sequence
from itertools import takewhile

from grammars.move import MAX_LINE

OWN_NAME, STUTTERS, BREAKS_OFF = "calls their own name", "repeats itself", "breaks off"
REPEATS, FILTERED = "repeats a line", "filtered"
FAULTS = ("", OWN_NAME, STUTTERS, BREAKS_OFF, REPEATS, FILTERED)
"""From none to the gravest."""

REPEAT_SHARE = 0.6
"""A line repeats another when this share of its pairs of words are in that one."""
LONGEST_RUN, SHORTEST_SENTENCE = 5, 3
"""Or when they share this many words in a row, or a whole sentence of this many."""
WORDS_LIKED = (7, 16)
# What each blemish costs, in the units of a draft's score.
PER_WORD_OUTSIDE = 0.15
ALL_ECHOED = 3.0
SAME_OPENING = 0.6
PLEASANTRY = 1.0

_WORD = re.compile(r"[\w']+")
_PLEASANTRY = re.compile(
    r"\b(bye|goodbye|good ?night|see you|take care|have a (good|great|nice)|thanks|thank you|you're welcome"
    r"|no problem|be (right )?back|good idea|how are you|how's it going|sounds (good|great|like a plan))\b"
)
"""Small models wind a scene down within a few lines unless these count against a draft."""
_UNFINISHED = re.compile(
    r"(\b(mr|mrs|ms|dr|st|a|an|the|and|but|or|my|your|our|their|because|if|i'm|i've|i'll)|[ ,;—-]|\.\.)[.!?]$"
    r"|(^|[.!?] )(i|we|they|the)[.!]"
)


def words(text: str) -> list[str]:
    return _WORD.findall(text.lower().replace("’", "'"))


def sentences(line: str) -> list[tuple[str, ...]]:
    return [tuple(words(each)) for each in re.split(r"[.!?]+", line) if words(each)]


def runs(text: str, length: int) -> set[tuple[str, ...]]:
    """Each run of `length` words; all the words as one run, if there are fewer."""
    said = words(text)
    return {tuple(said[start : start + length]) for start in range(max(len(said) - length, 0) + 1)}


def echo(line: str, earlier: Sequence[str]) -> float:
    """The share of the line's pairs of words that were said before."""
    pairs = runs(line, 2)
    return len(pairs & set().union(*(runs(each, 2) for each in earlier))) / len(pairs)


def repeats(line: str, earlier: Sequence[str]) -> bool:
    return any(echo(line, [each]) >= REPEAT_SHARE or _phrases(line) & _phrases(each) for each in earlier)


def _phrases(line: str) -> set[tuple[str, ...]]:
    return runs(line, LONGEST_RUN) | {each for each in sentences(line) if len(each) >= SHORTEST_SENTENCE}


def continuations(begun: str, earlier: str) -> dict[str, int]:
    """Each word that would go on with a phrase of `earlier`, and how many of its words `begun` ends with."""
    said, found = words(re.split(r"[.!?]", begun)[-1]), dict[str, int]()
    for sentence in re.split(r"[.!?]", earlier):
        before = words(sentence)
        for at, word in enumerate(_WORD.findall(sentence.replace("’", "'"))):
            pairs = zip(reversed(said), reversed(before[:at]), strict=False)
            if shared := len(list(takewhile(lambda pair: pair[0] == pair[1], pairs))):
                found[word] = max(shared, found.get(word, 0))
    return found


def is_cut_short(line: str) -> bool:
    """Whether it ran into the grammar's limit."""
    return len(line) > MAX_LINE - 3


def breaks_off(line: str) -> bool:
    """Whether the last full stop ends no sentence: it follows "the" or "Mr", or the grammar forced it."""
    return is_cut_short(line) or _UNFINISHED.search(line.lower()) is not None


def stutters(line: str) -> bool:
    """Whether it has a sentence twice, or a run of three words."""
    return len(set(sentences(line))) < len(sentences(line)) or len(runs(line, 3)) < len(words(line)) - 2


def fault(line: str, earlier: Sequence[str], speaker: str) -> str:
    """The gravest reason not to use the line; empty if there is none."""
    if repeats(line, earlier):
        return REPEATS
    if breaks_off(line):
        return BREAKS_OFF
    if stutters(line):
        return STUTTERS
    if re.search(rf"(^|[,.!?] |\b(hey|hi|hello|oh) ){re.escape(speaker)}[,.!?]", line, re.IGNORECASE):
        return OWN_NAME
    return ""


def blemish(line: str, earlier: Sequence[str]) -> float:
    """What counts against a usable line: an awkward length, small talk, and words heard before."""
    count = len(words(line))
    return (
        PER_WORD_OUTSIDE * max(WORDS_LIKED[0] - count, count - WORDS_LIKED[1], 0)
        + PLEASANTRY * bool(_PLEASANTRY.search(line.lower()))
        + ALL_ECHOED * echo(line, earlier)
        + SAME_OPENING * sum(_opening(each) == _opening(line) for each in earlier)
    )


def _opening(line: str) -> list[str]:
    """The first word; or two, since so many good lines start with "I"."""
    said = words(line)
    return said[:2] if said[:1] == ["i"] else said[:1]
