"""Finds the words after which a sentence stops saying what the actor does.

In "refuses to sit", "almost falls" and "watches Sam leave", the verb that follows them must not be acted.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from core.program.english.clause import Clause, Denial, Word
from core.program.english.words import DETERMINERS, LEXICON, LIGHT_VERBS, VERBS

OWN_VERBS = VERBS - LIGHT_VERBS
_PERSON = r"(?:@\d|him|her|them|you)"
_NOT_A_VERB = r"(?!\d|\S+ly\b|(?:at|all|to|on|in|up|down|a|an|the|half|one|two|three|four|five|ten|\S+ty)\b)"
_PATTERNS: tuple[tuple[Denial, re.Pattern[str]], ...] = tuple(
    (kind, re.compile(f"(?:{'|'.join(patterns)})(?!\\S)".format(person=_PERSON, verb=_NOT_A_VERB)))
    for kind, patterns in LEXICON["denials"].items()
)
_LONGEST_PHRASE = 9
_LINKING = ("look", "feel", "get", "go", "move", "appear", "come")
"""In "looks about to cry", the look is nothing that is done."""
_GIVES_UP = re.compile(LEXICON["gives_up"])
_BEGINS = re.compile(r"\b(?:start|begin|began|go|goes|went|move|make|made|turn)\w* to\b")


@dataclass(frozen=True)
class Marker:
    kind: Denial
    start: int
    end: int
    """The index of the first word after it."""


def _spelt(words: Sequence[Word]) -> list[str]:
    return ["not" if word.base == "not" else word.typed for word in words]


def markers(words: Sequence[Word]) -> Iterator[Marker]:
    spelt = _spelt(words)
    index = 0
    while index < len(words):
        ahead = " ".join(spelt[index : index + _LONGEST_PHRASE])
        matches = ((kind, at) for kind, each in _PATTERNS if (at := each.match(ahead)))
        kind, found = next(matches, (None, None))
        if kind and found:
            # What a pattern puts before a named group stays with the actor: "watches Sam | leave".
            cut = max([0, *map(found.start, found.groupdict())])
            start, end = index + ahead[:cut].count(" "), index + found[0].count(" ") + 1
            if kind != "other" or (end < len(words) and words[end].base in VERBS):
                yield Marker(kind, start + bool(cut), end)
                index = end - 1
        index += 1


def ends_a_clause(before: Sequence[Word], marker: Marker, words: Sequence[Word]) -> bool:
    """Whether the words before a marker are still done: yes in "sits not moving", no in "gives no smile"."""
    if not any(word.base in OWN_VERBS for word in before):
        return False
    first, following = words[marker.start : marker.start + 1], words[marker.end : marker.end + 1]
    if marker.kind == "other" or before[-1].base not in VERBS or first[0].base == "without":
        return True
    if first[0].base in ("no", "not"):
        return any(word.typed.endswith("ing") for word in following)
    return first[0].typed.endswith("ing") or before[-1].base not in _LINKING


def spread(clauses: Sequence[Clause]) -> None:
    """Extend each denial to the clauses that it also governs."""
    for before, clause in pairwise(clauses):
        if before.denial and not clause.denial and _goes_on(before, clause):
            clause.denial = before.denial
        spelt = " ".join(_spelt(clause.words))
        stops = re.fullmatch(r"(?:s?he |they |i )?(?:stop|hesitat|freez|check)\w*(?: \w+self)?", spelt)
        is_dropped = _GIVES_UP.fullmatch(spelt) and (clause.joined_by == "but" or _BEGINS.search(before.said))
        if is_dropped or (stops and _BEGINS.search(before.said) and "walk" not in before.text):
            before.denial, clause.denial, clause.text = before.denial or "unfinished", "negated", "not"


def _goes_on(before: Clause, clause: Clause) -> bool:
    """Whether a clause with no subject continues a denied one: "refuses to sit down and eat"."""
    opening = next((word for word in clause.words if not word.typed.endswith("ly")), clause.words[0])
    if opening.base == "to":
        return not re.search(r"\b(?:stop|quit|ceas)", before.said)
    if opening.base not in VERBS or clause.joined_by not in ("and", ",", "&", "then"):
        return False
    if has_another_subject(before):
        return True
    verb = next((word for word in reversed(before.words) if word.base in OWN_VERBS), None)
    if verb is None or clause.joined_by == "then":
        return False
    # After "don't" or "never", a bare verb may be the next instruction: "don't sit, wave".
    is_order = before.words[0].typed in ("do", "don't", "don’t", "dont", "never") and clause.joined_by == ","
    are_bare = opening.typed == opening.base and verb.typed == verb.base
    are_gerunds = opening.typed.endswith("ing") and verb.typed.endswith("ing") and clause.joined_by != ","
    return (are_bare and not is_order) or are_gerunds


def has_another_subject(clause: Clause) -> bool:
    """Whether it opens with someone else's name, and says what they do."""
    words = [word.base for word in clause.words if word.base not in DETERMINERS]
    return bool(words) and words[0].startswith("@") and bool(set(words) & VERBS)
