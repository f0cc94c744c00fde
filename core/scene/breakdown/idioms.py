"""Matches a clause against the set phrases in `idioms.toml`."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from core.scene.breakdown.acts import table
from core.scene.breakdown.words import LISTS, WORDS, base_forms, verbs_in

_TABLE = table("idioms")
_WORDS: Mapping[str, str] = WORDS["words"]
_PIECE = re.compile(r"\{[^}]*\}|\\[wd]\+|[()\[\]|$*]|(?:[^\s()\[\]|{]|\\w\+)+")
_ROLES = {
    **{role: role for role in ("seat", "surface", "door", "fixed", "worn")},
    "held": "held|unknown",
    "place": "seat|surface|door|fixed|unknown",
    "any": "held|seat|surface|door|fixed|unknown",
}
_HARMLESS = re.compile(rf"(?:{'|'.join(sorted(LISTS['adjuncts']))}|\d+)\b")
_LINKS = LISTS["links"]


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
    rest, best, longest = _spaced(words), None, -1.0
    for act, pattern in (each for verb in base_forms(words[0]) for each in idioms_by_verb().get(verb, ())):
        if found := _compiled(pattern).match(rest):
            is_last = pattern.strip() == "* $"
            length = -0.5 if is_last else len(found[0].split())
            if length > longest:
                best, longest = Idiom(act, tuple(found[0].split()), is_last), length
    return best


def _spaced(words: Sequence[str]) -> str:
    """With a blank before each word after the verb: a tab where a pattern may end, and otherwise a space.

    It may end before words that say how, where or why, and after a link, whose object follows.
    """
    follows_a_link = [False, *(each in _LINKS or each.endswith("'s") for each in words[1:])]
    may_end = (after or _HARMLESS.match(word) for word, after in zip(words[1:], follows_a_link, strict=False))
    return "".join(("\t" if ends else " ") + word for word, ends in zip(words[1:], may_end, strict=True))


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(_regex(pattern).replace(" ", r"\s") + r"(?=$|\t)")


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
