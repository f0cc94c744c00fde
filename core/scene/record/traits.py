"""Reads what a situation, a name and a line about someone say of their sex and age. English only."""

import re
import tomllib
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib import resources
from typing import Any

YEARS = {
    "toddler": range(4),
    "child": range(4, 13),
    "teenager": range(13, 20),
    "young": range(18, 28),
    "middle": range(40, 60),
    "old": range(60, 200),
}
_COUNTS = {"both": 2, "twin": 2, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "seven": 7, "eight": 8}
_COUNTS |= {str(count): count for count in range(2, 9)}
_ARTICLES = ("a", "an", "the", "one", "another", "his", "her", "their")
_SPOKEN_OF = re.compile("about|of|for|over|from|like|without|since|mourns?|miss(?:es)?|bury|buries")
_ABSENT = re.compile("late|dead|missing|absent|lost|unborn")
_ENDS_A_PHRASE = re.compile(r"\W|and|or|but|who|that|with|in|at|on|to|by|is|are|was|has|have|s?he|they")
_ALSO_ADJECTIVES = ("twin", "woman", "lady", "baby", "child", "student")
_LONG_KNOWN = re.compile("(?:boy|girl)?friend|colleague|rival|lover|partner|roommate")
"""Two old friends may be of any age."""
MOST_ADJECTIVES = 3
_AGE = re.compile(r"\b(\d{1,3})[- ]years?[- ]old\b|\baged? (\d{1,3})\b|^\W*(\d{1,3})s?\s*(?:[,.)]|$)")
_BODY = "(?:arms?|hands?|head|eyes|feet|hair|face)"
_SHE, _HE = (re.compile(rf"\b(?:{each} {_BODY})\b", re.I) for each in ("she|herself|her", "he|himself|his"))


@dataclass(frozen=True)
class Traits:
    """What is known of someone. None is not known."""

    sex: str | None = None
    """ "she" or "he"."""
    years: range | None = None

    def over(self, weaker: "Traits") -> "Traits":
        return Traits(self.sex or weaker.sex, self.years or weaker.years)


@dataclass(frozen=True)
class _Role:
    """A phrase such as "two old sisters". `start` and `end` index its words."""

    traits: Traits
    count: int
    """0 for a plural with no number."""
    start: int
    end: int
    is_there: bool
    """False for someone who is only spoken of: "their late father"."""
    says_who: bool
    """Whether it can say who someone is, as "the owner" and "tired owner" can, and "loves women" can't."""


@cache
def _table(name: str) -> Mapping[str, Any]:
    return tomllib.loads(resources.files(__package__).joinpath(f"{name}.toml").read_text("utf-8"))


def _listed(section: str, word: str) -> str | None:
    return _index(section).get(word)


@cache
def _index(section: str) -> Mapping[str, str]:
    return {word: key for key, words in reversed(_table("roles")[section].items()) for word in words.split()}


def _words(text: str) -> list[str]:
    """Without case or accents. A mark of punctuation is a word too."""
    plain = unicodedata.normalize("NFKD", text.casefold().replace("’", "'"))
    return re.findall(r"\w+(?:[-']\w+)*|[^\w\s]", "".join(c for c in plain if not unicodedata.combining(c)))


def _person(word: str) -> Traits | None:
    word = word.removeprefix("ex-").removesuffix("-in-law")
    traits = Traits(_listed("sex", word), YEARS.get(_listed("age", word) or ""))
    return traits if traits != Traits() or word in _anyone() else None


@cache
def _anyone() -> frozenset[str]:
    return frozenset(_table("roles")["anyone"].split())


def _singulars(word: str) -> Iterator[str]:
    yield _table("roles")["plurals"].get(word, "")
    for ending, singular in (("men", "man"), ("ies", "y"), ("es", ""), ("s", "")):
        if word.endswith(ending):
            yield word.removesuffix(ending) + singular


def _stated_years(text: str) -> range | None:
    found = _AGE.search(text)
    years = int(next(filter(None, found.groups()))) if found else None
    return None if years is None else range(years - years // 6, years + years // 4 + 1)


@lru_cache(maxsize=20_000)
def person_noun(word: str) -> str | None:
    """The singular, if this is a word for a person."""
    return next((each for each in (word, *_singulars(word)) if _person(each)), None)


def _roles(words: Sequence[str]) -> Iterator[_Role]:
    last_end = 0
    for at, word in enumerate(words):
        noun = person_noun(word)
        if noun is None or (word in _ALSO_ADJECTIVES and any(map(person_noun, words[at + 1 : at + 2]))):
            continue
        start, earliest = at, max(at - MOST_ADJECTIVES - 1, last_end)
        while start > earliest and not _ENDS_A_PHRASE.fullmatch(words[start - 1]):
            start -= 1
            if _is_determiner(words[start]):
                break
        before, last_end = words[start:at], at + 1
        count = 1 if noun == word else next((_COUNTS[each] for each in before if each in _COUNTS), 0)
        is_absent = any(map(_ABSENT.fullmatch, before))
        is_spoken_of = any(map(_SPOKEN_OF.fullmatch, words[max(start - 1, 0) : at]))
        says_who = _is_determiner(words[start]) or not any(each.endswith(("s", "ing")) for each in before[:1])
        yield _Role(_described(before, noun), count, start, at + 1, not (is_absent or is_spoken_of), says_who)


def _is_determiner(word: str) -> bool:
    return word in _ARTICLES or word.endswith("'s") or (word in _COUNTS and word != "twin")


def _described(adjectives: Sequence[str], noun: str) -> Traits:
    traits = _person(noun) or Traits()
    for word in adjectives:
        sex = {"female": "she", "male": "he"}.get(word) or _listed("sex", word)
        traits = Traits(traits.sex or sex, _stated_years(word) or _aged(word, noun, traits.years))
    return traits


def _aged(adjective: str, noun: str, years: range | None) -> range | None:
    """An old friend need not be old, a young boy is no young man, and a little old lady is no child."""
    match age := _listed("adjectives", adjective):
        case "old" if adjective == "old" and _LONG_KNOWN.fullmatch(noun):
            return years
        case "young" if years == YEARS["child"]:
            return years
        case "child" if years not in (None, YEARS["young"]) or noun in ("man", "woman", "lady"):
            return years
    return YEARS.get(age or "", years)


def by_name(name: str) -> Traits:
    """What words such as "Mrs" and "Old" say outright."""
    traits = Traits()
    for word in _words(name):
        age = _listed("adjectives", word) if word != "little" else None
        traits = traits.over(Traits(_listed("titles", word), YEARS.get(age or ""))).over(
            _person(word) or Traits()
        )
    return traits


def by_first_name(name: str) -> Traits:
    """Only a guess."""
    words = re.findall(r"\w+", " ".join(_words(name)))
    return Traits(next(filter(None, map(_first_names().get, words)), None))


@cache
def _first_names() -> Mapping[str, str]:
    names = _table("first_names")
    return {name: sex for sex, key in (("she", "women"), ("he", "men")) for name in names[key].split()}


def by_description(text: str) -> Traits:
    """From a line about someone: "her grandson, a poor liar", "he is 70 years old"."""
    words = _words(re.sub(r"^\s*s?he(?: is|['’]s)\b", "", text, flags=re.I))
    opening = next((each.traits for each in _roles(words) if each.start == 0 and each.says_who), Traits())
    hers = len(_SHE.findall(text)) - len(_HE.findall(text))
    pronoun = "she" if hers > 0 else "he" if hers < 0 else None
    return Traits(years=_stated_years(text)).over(opening).over(Traits(pronoun))


def by_situation(situation: str, name: str, names: Sequence[str] = ()) -> Traits | None:
    """What is said right beside a name: "Sam, her brother". None if it is not in the situation.

    `names` are the whole cast's, for "Sam and Jo are sisters".
    """
    words, own = _words(situation), _words(name)
    places = [at for at in range(len(words)) if own and words[at : at + len(own)] == own]
    if not places:
        return Traits() if own and f"{own[-1]}'s" in words else None
    in_a_list = {"and", ",", *(word for each in names for word in _words(each))}
    roles, traits = list(_roles(words)), Traits()
    for start in places:
        after = words[start + len(own) :]
        found = [
            Traits(years=_stated_years(" ".join(after[:3]))) if after[:1] in ([","], ["("]) else Traits()
        ]
        for role in roles:
            between = words[role.end : start] if role.end <= start else words[start + len(own) : role.start]
            if role.count != 1:
                is_joined = between[:1] != ["and"] if role.end <= start else between[-1:] == ["are"]
                is_theirs = is_joined and set(between) <= {*in_a_list, "are", ":"}
            elif role.end <= start:
                is_theirs = between in ([], ["named"], ["called"]) or (
                    between == [","] and after[:1] != ["and"]
                )
            else:
                is_theirs = between in ([","], ["("], ["is"], [",", "who", "is"]) and role.says_who
            found += [role.traits] * is_theirs
        if after[:2] in (["and", "her"], ["and", "his"]):
            found.append(Traits("she" if after[1] == "her" else "he"))
        for each in found:
            traits = traits.over(each)
    return traits


def unnamed_parts(situation: str, names: Sequence[str]) -> list[Traits]:
    """The people whom a situation brings on without naming them, in order: "an old man and his son"."""
    words, parts = _words(situation), list[Traits]()
    named = {word for each in names for word in _words(each)}

    def is_a_name(beside: Sequence[str]) -> bool:
        return (
            next((each for each in beside if each not in (",", "(", "is", "are", "named", "called")), "")
            in named
        )

    for role in _roles(words):
        before, after = words[max(role.start - 2, 0) : role.start], words[role.end : role.end + 2]
        is_introduced = _is_determiner(words[role.start]) or before[-1:] in ([], ["."], ["and"])
        has_name = any(map(is_a_name, (before[::-1], after)))
        has_name = has_name or bool(named & set(words[role.start : role.end]))
        # A baby is more often heard than cast.
        is_heard = role.traits.years == YEARS["toddler"] and before[-1:] != ["and"]
        if role.is_there and is_introduced and not has_name and not is_heard:
            parts += [role.traits] * (role.count or 2)
    return parts
