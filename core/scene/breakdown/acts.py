"""Matches a clause against the wordings in `acts.toml`."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib import resources
from typing import Any

from core.program.english.words import LEXICON
from grammars.vocabulary import ACTIONS

_TABLE: dict[str, Any] = tomllib.loads(resources.files(__package__).joinpath("acts.toml").read_text("utf-8"))
_WORDS: Mapping[str, str] = _TABLE.pop("words")
_PIECE = re.compile(r"\{[^}]*\}|\\[wd]\+|[()\[\]|$*]|(?:[^\s()\[\]|{]|\\w\+)+")
_ROLES = {
    **{role: role for role in ("seat", "surface", "door", "fixed", "worn")},
    "held": "held|unknown",
    "place": "seat|surface|door|fixed|unknown",
    "any": "held|seat|surface|door|fixed|unknown",
}
_IRREGULAR = {**LEXICON["irregular"], "is": "be", "are": "be", "was": "be", "were": "be", "has": "have"}
HARMLESS = (
    "with|without|like|as|at|in|on|onto|for|from|of|into|to|toward|towards|across|over|behind|beside|by|against"
    "|under|through|around|round|along|between|inside|outside|near|next|past|up|down|back|out|off|away|before"
    "|after|during|despite|among|beneath|underneath|above|below|until|since|than|so|one|two|three|four|five|six"
    "|twice|once|hard|tight|close|open|shut|wide|aloud|first|last|goodbye|hello|there|here|together|alone|home"
    "|asleep|awake|upright|apart|instead|upstairs|downstairs|somewhere|a|all|way|times|time|\\d+"
)
"""How the words that say how, where or why begin."""


@dataclass(frozen=True)
class Act:
    says: str
    implies: tuple[str, ...] = ()
    is_nearest: bool = False
    opens: str = ""
    """How it is said of someone who is found so as a scene opens. Empty if nobody can be."""
    exact: str = ""

    def stands_in_for(self, words: str) -> bool:
        return self.is_nearest or not re.search(self.exact, words)


ACTS: Mapping[str, Act] = {
    name: Act(
        row.get("says", ACTIONS.get(name, "")),
        tuple(row.get("implies", "").split()),
        row.get("nearest", False),
        row.get("opens", ""),
        row.get("exact", ""),
    )
    for name, row in _TABLE.items()
}


_NAMES = list(ACTS)
MUTUAL = frozenset(name for name, row in _TABLE.items() if row.get("mutual"))
LAYERS = frozenset(
    (*_NAMES[_NAMES.index("nod") : _NAMES.index("nothing")], *(each for each in ACTS if "look" in each))
)
"""The gestures, faces and looks, which can be done during something else."""


@dataclass(frozen=True)
class Match:
    act: str
    words: tuple[str, ...]
    """Those after the verb that the pattern took."""
    is_a_last_resort: bool = False
    """Whether the pattern takes any words at all."""


@cache
def _by_verb() -> Mapping[str, list[tuple[str, str]]]:
    found = defaultdict(list)
    for name, row in _TABLE.items():
        for each in row["reads"]:
            verbs, _, rest = each.partition(":")
            for verb in verbs.format_map(_WORDS).split("|"):
                found[verb].append((name, rest))
    return found


@cache
def idiom_words() -> frozenset[str]:
    """Every word that a pattern spells out after its verb."""
    rests = (each.partition(":")[2] for row in _TABLE.values() for each in row["reads"])
    spelt = " ".join([*rests, *(words for words in _WORDS.values() if words[0] == "(")])
    return frozenset(re.findall(r"[a-z][\w-]+", re.sub(r"\{[^}]*\}", "", spelt)))


@lru_cache(maxsize=20_000)
def verbs_of(word: str) -> tuple[str, ...]:
    """The table's verbs of which this may be a form."""
    return tuple(each for each in dict.fromkeys(_base_forms(word)) if each in _by_verb())


def _base_forms(word: str) -> Iterator[str]:
    yield from (word, _IRREGULAR.get(word, word))
    for ending, bases in (("s", [""]), ("es", [""]), ("ies", ["y"]), ("ied", ["y"])):
        yield from (word.removesuffix(ending) + each for each in bases if word.endswith(ending))
    for ending in ("ing", "ed"):
        if word.endswith(ending) and len(stem := word.removesuffix(ending)) > 1:
            yield from (f"{stem}e", stem, stem[:-1] if stem[-1] == stem[-2] else stem)


def match(words: Sequence[str]) -> Match | None:
    """`words` open with a verb, and have their things as `mentions` writes them."""
    rest, best, longest = "".join(f" {each}" for each in words[1:]), None, -1.0
    for act, pattern in (each for verb in verbs_of(words[0]) for each in _by_verb()[verb]):
        if found := _compiled(pattern).match(rest):
            is_last = pattern.strip() == "* $"
            length = -0.5 if is_last else len(found[0].split())
            if length > longest:
                best, longest = Match(act, tuple(found[0].split()), is_last), length
    return best


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    ends = rf"(?=$| (?:{HARMLESS})\b)"
    ends_anyhow = rf"(?:{_AFTER_A_LINK})(?= )" if pattern.strip() else ""
    return re.compile(f"{_regex(pattern)}(?:{ends}|{ends_anyhow})")


_AFTER_A_LINK = (
    "|".join(
        f"(?<= {each})"
        for each in "with at in on for from to into like as by behind under over through of".split()  # noqa: SIM905
    )
    + "|(?<='s)"
)
"""A pattern that ends in one of these is followed by its object."""


def _regex(pattern: str) -> str:
    """Each word of a pattern takes the blank before it."""
    signs = {"(": "(?:", ")": ")", "[": "(?:", "]": ")?", "|": "|", "$": _NO_MORE, "*": r"(?: \S+)*?"}
    return "".join(
        signs.get(each) or (_slot(each[1:-1]) if each[0] == "{" else rf" {each.replace('~', _ENDING)}(?!\S)")
        for each in _PIECE.findall(pattern)
    )


_NO_MORE = r"(?=$| (?:until|before|after|despite|without|like|as|again|once|twice|too|instead)\b)"
_ENDING = r"\w*"


def _slot(name: str) -> str:
    if name in _WORDS:
        return _regex(_WORDS[name])
    people = {"who": r" @\d+(?!\S)", "whose": r" @\d+'s", "self": r" self(?!\S)"}
    if name in people:
        return people[name]
    choices = name.lstrip("=").replace(",", "|")
    if name in _ROLES:
        return rf" #\d+:(?:{_ROLES[name]}):\S+(?!\S)"
    return rf" #\d+:\w+:\w*:(?:{choices})(?!\S)" if name[0] == "=" else rf" #\d+:\w+:(?:{choices}):\S+(?!\S)"
