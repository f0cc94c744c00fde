"""Normalizes typed words to the lexicon's: base forms, numbers as digits, and corrected spelling."""

import re
import tomllib
from functools import cache
from importlib import resources
from typing import Any

from grammars.vocabulary import GESTURES

LEXICON: dict[str, Any] = tomllib.loads(
    resources.files("core.program.english").joinpath("lexicon.toml").read_text(encoding="utf-8")
)
VERBS = frozenset(LEXICON["verbs"].split())
LIGHT_VERBS = frozenset(LEXICON["light_verbs"].split())
"""Verbs that only introduce another, as in "starts waving"."""
LEG_VERBS = frozenset(LEXICON["leg_verbs"].split())
FILLER = frozenset(LEXICON["filler"].split()) | LIGHT_VERBS
DETERMINERS = frozenset(("a", "an", "the", "his", "her", "its", "their", "my", "your", "our"))

_UNITS = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen"
_TEENS = "sixteen seventeen eighteen nineteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
NUMBERS = {
    **{word: n for n, word in enumerate(f"{_UNITS} {_TEENS}".split())},
    **{word: 20 + 10 * n for n, word in enumerate(_TENS.split())},
    **{"hundred": 100, "single": 1, "couple": 2, "few": 3, "several": 4, "multiple": 3, "many": 6},
    "dozen": 12,
}
_KEY_ROWS = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
_NEIGHBOURS = {
    pair for row in _KEY_ROWS for n in range(len(row) - 1) for pair in (row[n : n + 2], row[n : n + 2][::-1])
}
_VOWELS = "aeiouy"
_LONG_WORD = 7
"""From this length, any one slip is taken for a typo. Shorter words have too many real neighbours."""


def _inflections(verb: str) -> set[str]:
    stem = verb.removesuffix("e") if not verb.endswith("ee") else verb
    stems = {stem, verb + verb[-1]} if verb[-1] not in "ewxy" else {stem}
    forms = {verb + "s", verb + "es" * verb.endswith(("s", "h", "x", "o")), verb + "d" * verb.endswith("e")}
    forms |= {each + ending for each in stems for ending in ("ing", "ed")}
    return forms | ({verb[:-1] + "ies", verb[:-1] + "ied"} if verb.endswith("y") else set())


@cache
def _base_forms() -> dict[str, str]:
    """Every known word, and the form in which patterns see it."""
    tables = (LEXICON[name] for name in ("moods", "gestures", "faces", "means", "nearest"))
    patterns = " ".join(f"{key} {value}" for table in tables for key, value in table.items())
    more = " ".join((LEXICON["other_words"], LEXICON["not_actors"], *LEXICON["impossible"]))
    listed = f"{patterns} {more} {' '.join(each['does'] for each in GESTURES.values())}"
    manner = (
        "slow slowly quick quickly fast rapidly briskly carefully gently deeply twice once thrice repeatedly"
    )
    known = {*re.findall("[a-z]+", f"{listed} {manner}"), *FILLER, *DETERMINERS, *NUMBERS}
    return {
        **{word: word for word in sorted(known)},
        **{form: verb for verb in sorted(VERBS) for form in sorted(_inflections(verb))},
        **{verb: verb for verb in sorted(VERBS)},
        **LEXICON["irregular"],
        **LEXICON["same"],
    }


def base_form(word: str) -> str:
    """ "walked" and "wlaks" give "walk". An unknown word stays as it is."""
    forms = _base_forms()
    if (known := _uninflected(word)) or not word.isalpha() or not 3 <= len(word) <= 20:
        return known or word
    return next((forms[each] for each in _respellings(word) if each in forms and len(each) > 2), word)


def is_known(word: str) -> bool:
    """Whether the lexicon has the word as it is spelt."""
    return _uninflected(word) is not None


def is_mended(word: str) -> bool:
    """Whether `base_form` takes the word for a misspelling."""
    return not is_known(word) and base_form(word) != word


def _uninflected(word: str) -> str | None:
    forms = _base_forms()
    if word in forms:
        return forms[word]
    for ending, replacement in (("s", ""), ("es", ""), ("ing", ""), ("ing", "e"), ("ed", ""), ("ed", "e")):
        stem = word.removesuffix(ending) + replacement
        if word.endswith(ending) and len(stem) > 3 and stem in forms:
            return forms[stem]
    return None


def parted(word: str) -> tuple[str, ...]:
    """An unknown word as two, where a blank was missed beside a small word: "tothe"."""
    forms = _base_forms()
    if word.isalpha() and len(word) <= 20 and base_form(word) not in forms:
        for cut in range(2, len(word) - 2):
            halves = word[:cut], word[cut:]
            if all(half in forms for half in halves) and {"the", "his", "and", "then", "with"} & set(halves):
                return halves
    return (word,)


def _respellings(word: str) -> list[str]:
    """What one slip of the fingers could have come from, the likeliest first. The first letter is trusted."""
    cuts = [(word[:n], word[n:]) for n in range(1, len(word) + 1)]
    letters = "".join(_KEY_ROWS)
    is_long = len(word) >= _LONG_WORD
    swapped = [a + b[1] + b[0] + b[2:] for a, b in cuts if len(b) > 1]
    doubled = [a + b[1:] for a, b in cuts if b[:1] == a[-1]]
    if len(word) < 4:
        return swapped + doubled
    dropped = [a + letter + b for a, b in cuts for letter in letters]
    stray = [a + b[1:] for a, b in cuts if b and (is_long or (len(word) > 4 and a[-1] + b[0] in _NEIGHBOURS))]
    wrong = [
        a + letter + b[1:]
        for a, b in cuts
        for letter in letters
        if b and len(word) > 4 and (is_long or letter + b[0] in _NEIGHBOURS or {letter, b[0]} <= set(_VOWELS))
    ]
    return swapped + doubled + dropped + stray + wrong
