"""Matches a clause against the set phrases in `idioms.toml`."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from core.scene.breakdown.acts import table
from core.scene.breakdown.words import WORDS, base_forms, verbs_in

_TABLE = table("idioms")
_WORDS: Mapping[str, str] = WORDS["words"]
_PIECE = re.compile(r"\{[^}]*\}|\\[wd]\+|[()\[\]|$*]|(?:[^\s()\[\]|{]|\\w\+)+")
_ROLES = {
    **{role: role for role in ("seat", "surface", "door", "fixed", "worn")},
    "held": "held|unknown",
    "place": "seat|surface|door|fixed|unknown",
    "any": "held|seat|surface|door|fixed|unknown",
}
HARMLESS = (
    "with|without|like|as|at|in|on|onto|for|from|of|into|to|toward|towards|across|over|behind|beside|by|against"
    "|under|through|around|round|along|between|inside|outside|near|next|past|up|down|back|out|off|away|before"
    "|after|during|despite|among|beneath|underneath|above|below|until|since|than|so|one|two|three|four|five|six"
    "|twice|once|hard|tight|close|open|shut|wide|aloud|first|last|goodbye|hello|there|here|together|alone|home"
    "|asleep|awake|upright|apart|instead|upstairs|downstairs|somewhere|a|all|way|times|time|\\d+"
)
"""How the words that say how, where or why begin."""


@dataclass(frozen=True)
class Idiom:
    act: str
    words: tuple[str, ...]
    """Those after the verb that the pattern took."""
    is_a_last_resort: bool = False
    """Whether the pattern takes any words at all."""

    def is_a_stand_in(self, clause: str) -> bool:
        return not re.search(_TABLE["exact"].get(self.act, ""), clause)


@cache
def idioms_by_verb() -> Mapping[str, list[tuple[str, str]]]:
    found = defaultdict(list)
    for act, patterns in _TABLE["reads"].items():
        for each in patterns:
            verbs, _, rest = each.partition(":")
            for verb in verbs_in(verbs.replace("{hand}", _WORDS["hand"].strip("()"))):
                found[verb].append((act, rest))
    return dict(found)


@cache
def idiom_words() -> frozenset[str]:
    """Every word that a pattern spells out after its verb."""
    rests = (each.partition(":")[2] for patterns in _TABLE["reads"].values() for each in patterns)
    return frozenset(
        re.findall(r"[a-z][\w-]+", re.sub(r"\{[^}]*\}", "", " ".join([*rests, *_WORDS.values()])))
    )


def idiom_in(words: Sequence[str]) -> Idiom | None:
    """`words` open with a verb, and have their things as `mentions` writes them."""
    rest, best, longest = "".join(f" {each}" for each in words[1:]), None, -1.0
    for act, pattern in (each for verb in base_forms(words[0]) for each in idioms_by_verb().get(verb, ())):
        if found := _compiled(pattern).match(rest):
            is_last = pattern.strip() == "* $"
            length = -0.5 if is_last else len(found[0].split())
            if length > longest:
                best, longest = Idiom(act, tuple(found[0].split()), is_last), length
    return best


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    ends = rf"(?=$| (?:{HARMLESS})\b)"
    ends_anyhow = rf"(?:{_AFTER_A_LINK})(?= )" if pattern.strip() else ""
    return re.compile(f"{_regex(pattern)}(?:{ends}|{ends_anyhow})")


_LINKS = "with at in on for from to into like as by behind under over through of toward towards about against"
_AFTER_A_LINK = (
    "|".join(
        f"(?<= {each})"
        for each in _LINKS.split()
    )
    + "|(?<='s)"
)
"""A pattern that ends in one of these is followed by its object."""


def _regex(pattern: str) -> str:
    """Each word of a pattern takes the blank before it."""
    signs = {"(": "(?:", ")": ")", "[": "(?:", "]": ")?", "|": "|", "$": _NO_MORE, "*": r"(?: \S+)*?"}
    return "".join(
        signs.get(each) or (_slot(each[1:-1]) if each[0] == "{" else _literal(each))
        for each in _PIECE.findall(pattern)
    )


def _literal(word: str) -> str:
    """It fits whether or not the word was taken for a thing."""
    return rf" (?:#\d+:\w+:\w*:)?{word.replace('~', _ENDING)}(?!\S)"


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
