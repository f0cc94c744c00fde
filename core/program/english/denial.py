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
COPULAS = ("is", "was", "are", "were", "seem", "seems")
_PREDICATE = re.compile(r"would|could|might|should|never|almost|nearly|fails?|refuses|cannot|\w+n['’]t")
_GIVES_UP = re.compile(LEXICON["gives_up"])
_BEGINS = re.compile(r"\b(?:start|begin|began|go|goes|went|move|make|made|turn)\w* to\b")


@dataclass(frozen=True)
class Marker:
    kind: Denial
    start: int
    end: int
    """The index of the first word after it."""


def _spelt(words: Sequence[Word]) -> list[str]:
    return ["not" if word.base == "not" else "them" if word.is_other else word.typed for word in words]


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
    first, following = words[marker.start], words[marker.end : marker.end + 1]
    if marker.kind == "other" or first.base == "without":
        return True
    if _is_only_a_subject(before, first):
        return False
    if before[-1].base not in VERBS:
        return True
    if first.base in ("no", "not"):
        return any(word.typed.endswith("ing") for word in following)
    return first.typed.endswith("ing") or before[-1].base not in _LINKING


def _is_only_a_subject(before: Sequence[Word], following: Word) -> bool:
    """Whether the action is what the clause talks about: "a wave | would be", "clapping | isn't"."""
    verb = next(index for index, word in enumerate(before) if word.base in OWN_VERBS)
    is_noun = before[0].base in DETERMINERS and before[verb].typed == before[verb].base
    has_a_predicate = _PREDICATE.fullmatch(following.typed) or any(
        word.base in COPULAS for word in before[verb:]
    )
    is_gerund = verb == 0 and before[0].typed.endswith("ing")
    return bool(has_a_predicate) and (is_noun or is_gerund or before[0].base == "to")


def spread(clauses: Sequence[Clause]) -> None:
    """Extend each denial to the clauses that it also governs."""
    for before, clause in reversed(list(pairwise(clauses))):
        # "Sit and wave?" asks about both.
        is_bare = before.words[0].typed == before.words[0].base and before.words[0].base in VERBS
        if clause.denial == "asked" and clause.joined_by in ("and", ",", "&", "then") and is_bare:
            before.denial = before.denial or "asked"
    for before, clause in pairwise(clauses):
        if before.denial and not clause.denial and _goes_on(before, clause):
            clause.denial = before.denial
        spelt = " ".join(_spelt(clause.words))
        stops = re.fullmatch(
            r"(?:s?he |they |i )?(?:stop|hesitat|freez|check|catch|caught)\w*(?: \w+self)?", spelt
        )
        is_begun = _BEGINS.search(before.said) or (before.words[0].base == "to" and "self" in spelt)
        is_meant = is_begun or before.words[0].base == "to"
        is_dropped = _GIVES_UP.fullmatch(spelt) and (clause.joined_by == "but" or is_meant)
        if is_dropped or (stops and is_begun and "walk" not in before.text):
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
    is_named = clause.words[0].is_other or (bool(words) and words[0].startswith("@"))
    return is_named and bool(set(words) & VERBS)
