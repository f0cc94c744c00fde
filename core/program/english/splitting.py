"""Cuts a text into clauses, in the order in which they happen."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import replace

from core.program.english import denial
from core.program.english.clause import Clause, Denial, Word
from core.program.english.names import with_names, without_introductions
from core.program.english.tokens import tokenize
from core.program.english.words import (
    DETERMINERS,
    LEG_VERBS,
    LIGHT_VERBS,
    VERBS,
)

_LINKS = {
    **dict.fromkeys((".", ";", ":", "!", "?", "then", "afterwards", "finally", "before", "until"), "then"),
    **dict.fromkeys((",", "and", "&", "but"), "and"),
    **dict.fromkeys(("while", "meanwhile", "simultaneously", "during", "without"), "while"),
    **dict.fromkeys(("after", "beforehand"), "after"),
}
_STRONGEST_FIRST = ("after", "while", "then", "and")
_NOT_BEFORE_A_VERB = DETERMINERS | {"of", "from", "into", "stop", "stay", "remain"}
_NO_PURPOSE = {"come", "stop", "rest", "place", "point", "start", "begin"}
"""After "to", these are no second thing to do."""
_OWN_CLAUSE = VERBS - LIGHT_VERBS - {"take"}
_PRONOUNS = ("he", "she", "they", "i")
_BEFORE_A_SUBJECT = ("as", "when", "once", "because", "since", "where", "that")
_BEFORE_AN_ASIDE = ("where", "that", "if", "like", "though", "way")
_GOES_ON = ("to", "toward", "with", "at", "on", "in", "for", "use")
_SUBJECT = re.compile(
    r"^(?:stand )?(?:persons?|humans?|someone|somebody|subject|man|woman|he|she|they|(?:i )*i) "
)
_ASIDE = re.compile(
    r"with (?:\w+ )?(?:smile|grin|frown|scowl|sigh|nod|shrug|laugh|wave|yawn|wink)"
    r"|with (?:\w+ ){0,2}(?:hands?|arms?|head|eyes|fists?) "
    r"(?:on|up|above|over|behind|down|out|raise|cross|fold|close|clench|stretch|spread)"
    r"|with (?:raise|cross|fold|close|clench|stretch|spread) "
)


def clauses_of(text: str, names: Sequence[str] = (), own_name: str = "", pronoun: str = "") -> list[Clause]:
    """`names` become `@0`, `@1` and so on. `own_name` and `pronoun` ("he" or "she") are the actor's."""
    text, own_name, *names = (unicodedata.normalize("NFC", each) for each in (text, own_name, *names))
    clauses: list[Clause] = []
    words: list[Word] = []
    links: list[tuple[str, str]] = []
    own_name, *names = map(without_introductions, (own_name, *names))
    all_words = tokenize(without_introductions(text), names, own_name)
    denials = {marker.start for marker in denial.markers(all_words)}
    all_words = with_names(all_words, text, denials, is_alone=not (names or own_name))
    markers = {marker.start: marker for marker in denial.markers(all_words)}
    denied: Denial | None = None
    marker_end = 0
    for index, word in enumerate([*all_words, Word(".", ".")]):
        named, marker = _LINKS.get(word.base), markers.get(index)
        if index < marker_end:
            words.append(word)
            continue
        # A verb in a denial's own words, as in "stops smiling", starts no clause.
        link = named or _implied_link(words[max(len(words) - index + marker_end, 0) :], all_words[index:])
        if word.base == "while" and _is_curve(words, all_words[index + 1 :]):
            continue
        if word.base == ",":
            link = _comma_link(words, all_words[index + 1 :])
        if word.base == "after" and (not words or all_words[index - 1].base == ","):
            link = "then"
        if marker and not named:
            link = "while" if not denied and denial.ends_a_clause(words, marker, all_words) else None
        if word.base == "?" and words and not any(each.typed in ("you", "please") for each in words):
            denied = denied or "asked"
        if link and words:
            clauses += _clause(words, links, names, text, denied)
            words, links, denied = [], [], None
        if link:
            links.append((link, word.base if named else ""))
        if marker:
            denied, marker_end = denied or marker.kind, marker.end
        if not named or (marker and marker.end > index):
            words.append(word)
    _mark_others(clauses, pronoun)
    denial.spread(clauses)
    return _in_order(clauses, text)


def _implied_link(before: list[Word], after: list[Word]) -> str | None:
    """Where a new clause starts with no joining word: "walks in waving", "kneels to pray"."""
    verbs = {word.base for word in before} & (VERBS - LIGHT_VERBS)
    if not verbs or not after:
        return None
    word, following = after[0], after[1].base if len(after) > 1 else ""
    if word.base in ("as", "when") and following in _PRONOUNS:
        return "while"
    if word.base.startswith("@") and before[-1].base in _BEFORE_A_SUBJECT and following in VERBS:
        return "while"
    if word.base in _PRONOUNS and following in _OWN_CLAUSE and before[-1].base not in _BEFORE_AN_ASIDE:
        return "and"
    if word.base == "to" and following in VERBS - _NO_PURPOSE:
        return "then" if after[1].typed == following else None
    if word.typed.endswith("ing") and word.base in _OWN_CLAUSE and not _is_curve(before, after):
        return "while" if before[-1].base not in _NOT_BEFORE_A_VERB else None
    ahead = " ".join(each.base for each in after[:7] if each.base not in DETERMINERS)
    is_aside = _ASIDE.match(ahead) and (verbs & LEG_VERBS or ("hand" not in ahead and "arm" not in ahead))
    return "while" if is_aside and word.base == "with" else None


def _comma_link(before: list[Word], after: list[Word]) -> str | None:
    """A comma alone may add to a clause ("points, with one hand") or run beside it ("walks, smiling")."""
    if not before or not after:
        return "and"
    if after[0].base in _GOES_ON and not _implied_link(before, after):
        return None
    return "while" if after[0].typed.endswith("ing") and after[0].base not in LEG_VERBS | {"turn"} else "and"


def _is_curve(before: list[Word], after: list[Word]) -> bool:
    """Walking while turning is one thing."""
    is_turn = [word.base for word in after[:1]] == ["turn"] and "head" not in [
        word.base for word in after[:3]
    ]
    return is_turn and any(word.base in ("walk", "step", "run", "jog", "go") for word in before)


def _clause(
    words: list[Word], links: list[tuple[str, str]], names: Sequence[str], source: str, denied: Denial | None
) -> list[Clause]:
    """The clause of these words, unless they say nothing. `links` are those before it, with their words."""
    said = re.sub(r"@(\d)", lambda found: names[int(found[1])], " ".join(word.typed for word in words))
    text = _SUBJECT.sub("", " ".join(word.base for word in words if word.base not in DETERMINERS))
    link = min((kind for kind, _ in links), key=_STRONGEST_FIRST.index, default="then")
    said = re.sub(r"^(?:the )?i ", "", said.replace(" °", "°"))
    clause = Clause(said, text, link, words=tuple(words), source=source, denial=denied)
    clause = replace(clause, joined_by=links[-1][1] if links else "")
    return [clause] if clause.left_over or clause.has("again|other") else []


def _mark_others(clauses: list[Clause], pronoun: str) -> None:
    """Mark what someone else does: "Sam sits", or "he" in "she smiles as he leaves"."""
    for index, clause in enumerate(clauses):
        subject = next((word.base for word in clause.words if word.base not in ("as", "when")), "")
        pronoun = subject if subject in ("he", "she") and (index == 0 or not pronoun) else pronoun
        if denial.has_another_subject(clause) or (subject in ("he", "she") and subject != pronoun):
            clause.denial = "other"


def _in_order(clauses: list[Clause], text: str) -> list[Clause]:
    """ "Waves after sitting" sits first; "While walking, she waves" does both at once."""
    opening = text.casefold().split()[:1]
    if len(clauses) > 1 and opening in (["while"], ["as"]):
        clauses[1].link = "while"
    if len(clauses) > 1 and opening == ["before"]:
        clauses[0].link, clauses[1].link = "then", "after"
    ordered: list[Clause] = []
    for clause in clauses:
        comes_first = clause.link == "after" and bool(ordered)
        if clause.link == "after":
            clause.link = "then"
        ordered.insert(len(ordered) - comes_first, clause)
    return ordered
