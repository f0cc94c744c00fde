"""Finds a script's people, with what it says of their age, sex and clothes, and their names in its action."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import takewhile

from core.models.messages.requests import Answer
from core.program.english.names import TITLES
from core.program.english.words import NUMBERS, is_known
from core.scene.breakdown.company import SEXES
from core.scene.breakdown.mentions import thing_called
from core.scene.breakdown.sheet import Person, Question
from core.scene.record.limits import MAX_LINE, MAX_NAME
from core.scene.record.traits import Traits, by_first_name, by_name, person_noun
from core.scene.script.elements import Direction, Transition
from core.scene.script.names import shown_name
from core.scene.script.script import Said
from core.scene.script.sentences import sentences

_CAPITALS = r"[A-ZÀ-Þ][A-ZÀ-Þ'’-]+\.?"
_DECADES = {"teens": 10, **{f"{word[:-1]}ies": age for word, age in NUMBERS.items() if word.endswith("ty")}}
_SPELT = "|".join(
    word for word, age in NUMBERS.items() if age > 4 and word not in ("many", "dozen", "hundred")
)
_AGE = re.compile(
    rf"(?:^|[(,;] ?|\b(?:aged?|about|of|maybe|pushing|nearly|in (?:his|her)) )(?:(early|mid|late)[- ])?"
    rf"(?:(\d{{1,2}})(?!\d)(['’]?s)?|({'|'.join(_DECADES)})|({_SPELT})(?:-({'|'.join(NUMBERS)}))?)"
    r"(?=-?ish|[- ]?something|[- ]years?|\s*(?:[,;).]|$)| (?:in|with|and)\b)",
    re.I,
)
_NEWCOMER = re.compile(
    rf"(?P<article>\b(?:[Aa]n?|[Tt]he|[Hh]is|[Hh]er) (?:[a-z-]+,? ){{0,2}})?"
    rf"(?P<name>{_CAPITALS}(?: {_CAPITALS}){{0,2}})"
    r"(?![\w])(?P<age> ?\(.{0,12}\d|, \d|, (?:\w+teen|\w+ty(?:-\w+)?),)?"
)
_AFTER_AN_ARTICLE = re.compile(r"\b(?:an?|the|his|her|their|of|with|no) $", re.I)
_LIVES = re.compile(r" (?:enters|stands|sits|walks|waits|comes in|leans|kneels|lies on|looks|smiles|paces)\b")
_NOT_HUMAN = re.compile(
    r"\b(?:dog|cat|puppy|kitten|terrier|labrador|retriever|parrot|horse|baby|infant|months?)\b", re.I
)
_OWN = re.compile(
    r"\b(?:(?:shak|nod|roll|cross|fold|check|clear|bit|clos"
    r"|shrug|scratch|purs|lower|rais|bur|sip|light|finish)\w* "
    r"(his|her)|(him|her)self|(?:in|on|to|from|with|under|behind|at) (his|her) "
    r"(?:pocket|feet|knees|lap|arm|hands?|eyes|back|desk|\d0s|\w+ies))\b",
    re.I,
)
SEX_WORDS = {"a woman": "she", "a man": "he", "a girl": "she", "a boy": "he"}
"""What the model may answer when it is asked who would play someone."""
NAME_WORTH = 4
"""A first name's usual sex counts for so many pronouns."""


class Names:
    """Finds people in a text by any name that the script has for them."""

    def __init__(self, people: Sequence[Person]) -> None:
        self.people, owners = people, defaultdict(set)
        for number, person in enumerate(people):
            for alias in person.aliases:
                owners[alias.casefold()].add(number)
        self._numbers = {alias: each.pop() for alias, each in owners.items() if len(each) == 1}
        self._numbers |= {each.name.casefold(): number for number, each in enumerate(people)}
        either = "|".join(map(re.escape, sorted(self._numbers, key=len, reverse=True))) or "(?!)"
        self._pattern = re.compile(rf"(?<![\w'’])(?:(?:{'|'.join(TITLES)})\.? )?({either})(?![\w-])", re.I)

    def found_in(self, text: str) -> Iterator[tuple[int, re.Match[str]]]:
        """In small letters, a name such as Bill counts only if it is no other word."""
        for found in self._pattern.finditer(text):
            name = found[1]
            is_named = not name[0].islower() or not found.start() or person_noun(name.split()[-1])
            if is_named or not (
                is_known(name) or thing_called(name) or _AFTER_AN_ARTICLE.search(text, 0, found.start())
            ):
                number = self._numbers.get(name.casefold(), self._numbers.get(name.lower()))
                yield from [(number, found)] if number is not None else []

    def numbered(self, text: str) -> str:
        """With `@0` and so on for the names, and without the brackets that introduce someone."""
        text = text.replace("@", " ")
        for number, found in reversed(list(self.found_in(text))):
            rest = re.sub(r"^ ?\([^()]*\)", "", text[found.end() :])
            text = f"{text[: found.start()]}@{number}{rest}"
        text = re.sub(r"(@\d+)(?: \1\b)+", r"\1", text)
        return re.sub(r"(@\d+)(?: @\d+)+(?= ?\(|,| \w+s\b|\.?$)(?: ?\([^()]*\))?", r"\1", text)


def people_of(
    items: Sequence[Direction | Transition | Said],
    answers: Mapping[str, Answer],
    corrections: Mapping[str, str],
) -> list[Person]:
    """`answers` are the model's, and `corrections` the writer's descriptions, by name."""
    speakers = list(dict.fromkeys(each.line.who for each in items if isinstance(each, Said)))
    action = [" ".join(each.text.split()) for each in items if isinstance(each, Direction)]
    people = [Person(name, aliases=tuple(short_names(name))) for name in speakers]
    people += _silent(action, Names(people))
    names, votes, first = Names(people), defaultdict[int, Counter[str]](Counter), dict[int, str]()
    introduced = set[int]()
    for paragraph in action:
        last: list[int] = []
        for sentence in sentences(paragraph):
            found = list(names.found_in(sentence))
            if len(last) == 1 and (
                pronoun := re.match(r"(s?he|his|her)\b(?! \w+,? [A-Z]{2})", sentence, re.I)
            ):
                votes[last.pop()][SEXES[pronoun[1].lower()]] += 1
            for at, (number, name) in enumerate(found):
                after = sentence[name.end() : found[at + 1][1].start() if found[at + 1 :] else None]
                first.setdefault(number, sentence)
                if not at and (own := _OWN.search(after)):
                    votes[number][SEXES[next(filter(None, own.groups())).lower()]] += 2
                is_a_surname = at and not sentence[found[at - 1][1].end() : name.start()].strip()
                if (
                    number not in introduced
                    and not is_a_surname
                    and (name[1].isupper() or _AGE.match(after.strip()))
                ):
                    introduced.add(number)
                    people[number] = _introduced(
                        people[number],
                        sentence[: name.start()],
                        name[1],
                        sentence[name.end() :] if not after.strip() else after,
                    )
            last = list({number for number, _ in found}) or last
    has_pronouns = any(re.search(r"\b(?:s?he|him|his|her)\b", each, re.I) for each in action)
    people = [
        _with_sex(each, votes[n], first.get(n) if has_pronouns else None, answers)
        for n, each in enumerate(people)
    ]
    people = _with_missing_sex(people, votes, " ".join(action))
    return [described(each, corrections[each.name]) if each.name in corrections else each for each in people]


def _with_missing_sex(people: list[Person], votes: Mapping[int, Counter[str]], action: str) -> list[Person]:
    """If the action keeps saying "he" and nobody is one, he is whoever is least surely a she."""
    for sex, other in (("he", "she"), ("she", "he")):
        unsure = [n for n, each in enumerate(people) if not by_name(" ".join((each.name, *each.roles))).sex]
        is_used = len(re.findall(rf"\b{sex}\b", action, re.I)) > 1
        if is_used and len(people) > 1 and unsure and all(each.sex != sex for each in people):
            who = min(unsure, key=lambda n: votes[n][other] - votes[n][sex])
            people[who] = replace(people[who], sex=sex) if votes[who][other] < NAME_WORTH * 2 else people[who]
    return people


def described(person: Person, words: str) -> Person:
    """As the writer says: "a woman of 55, in a red coat". What that leaves open stays as it was."""
    roles = [each for each in re.findall(r"[\w-]+", words.lower()) if person_noun(each)]
    traits = by_name(" ".join(roles))
    stated = {"female": "she", "male": "he", **SEXES}
    sex = traits.sex or next(
        (stated[each] for each in re.findall(r"\w+", words.lower()) if each in stated), None
    )
    age = age_in(words) or (None if traits.years else person.age)
    return replace(person, sex=sex or person.sex, age=age, years=traits.years or person.years, about=words)


def age_in(text: str) -> int | None:
    """Of a decade, its middle: "50s" is 55."""
    if not (found := _AGE.search(text)):
        return None
    stage, digits, plural, decade, tens, units = (each and each.lower() for each in found.groups())
    age = int(digits) if digits else _DECADES.get(decade) or NUMBERS[tens] + NUMBERS.get(units, 0)
    within = {"early": 2, "late": 8}.get(stage, 5) if plural or decade else 0
    return max(age + within, 14) if decade == "teens" else age + within


def short_names(name: str) -> Iterator[str]:
    words = [
        each for each in name.split() if each.lower().rstrip(".") not in (*TITLES, "the", "old", "young")
    ]
    if len(name.split()) > 1 and not any(char.isdigit() for char in name):
        yield from (
            each for each in words if each.istitle() and len(each) > 2 and not thing_called(each.lower())
        )


def _silent(action: Iterable[str], names: Names) -> Iterator[Person]:
    """Those who are introduced in capitals, with an age, a first name or a word for a person."""
    seen = set[str]()
    for sentence in (
        each for paragraph in action if not paragraph.isupper() for each in sentences(paragraph)
    ):
        for found in _NEWCOMER.finditer(sentence):
            name = shown_name(found["name"].rstrip(".").removesuffix("'S").removesuffix("’S"))
            is_role = found["article"] and person_noun(name.split()[-1].lower()) == name.split()[-1].lower()
            is_someone = (
                _LIVES.match(sentence, found.end())
                and not (found["article"] or thing_called(name.lower()) or is_known(name.lower()))
            ) or (found["age"] or is_role or (by_first_name(name.split()[0]).sex and not found["article"]))
            is_cast = name in seen or any(names.found_in(found["name"])) or len(name) > MAX_NAME
            if is_someone and not is_cast and not _NOT_HUMAN.search(sentence[found.start() :][:60]):
                seen |= {name, *short_names(name)}
                yield Person(name, aliases=tuple(short_names(name)), speaks=False)


def _introduced(person: Person, before: str, name: str, after: str) -> Person:
    """From the words around their name: "Her brother DENNIS (40s, yesterday's suit) stands…"."""
    if not (before + after).isupper():
        first = re.search(rf"(?:{_CAPITALS} )*$", before)
        rest = re.match(rf"(?: {_CAPITALS}(?!\w))*", after)
        assert first and rest
        others = [
            each for each in (first[0] + rest[0]).split() if len(each) > 2 and not person_noun(each.lower())
        ]
        full = (first[0] + name + rest[0]).rstrip(".")
        person = replace(person, aliases=(*person.aliases, full, *(each.rstrip(".") for each in others)))
        after = after[rest.end() :]
    brackets = re.match(r" ?\(([^()]*)\)", after)
    rest_of_it = after[brackets.end() if brackets else 0 :].rstrip(".")
    set_off = (
        rest_of_it.split(", ")[1:]
        if rest_of_it.startswith(",")
        else re.findall(r"^ ((?:in|wearing) .*)", rest_of_it)
    )
    asides = takewhile(
        lambda each: (
            not re.match(r"(?:\w+ly )?(?:who|is|has|\w+[^s\W]s)(?: (?!and|over|under)|$)", each, re.I)
            or thing_called(each.split()[0].lower())
        ),
        set_off,
    )
    about = ", ".join([*([brackets[1]] if brackets else []), *asides])
    beside = [*re.findall(r"[\w-]+", before.lower())[-2:], *re.findall(r"[\w'’-]+", about.lower())[:8]]
    roles = tuple(each for each in beside if person_noun(each) == each)
    traits = by_name(" ".join(roles))
    return replace(
        person, sex=traits.sex, age=age_in(about), years=traits.years, about=about[:MAX_LINE], roles=roles
    )


def _with_sex(
    person: Person, votes: Counter[str], sentence: str | None, answers: Mapping[str, Answer]
) -> Person:
    """`sentence` first names them. Without one, the model has nothing to go by and is not asked."""
    names = " ".join((person.name, *person.aliases))
    told, question = by_name(names).over(Traits(person.sex, person.years)), None
    if guess := by_first_name(names).sex:
        votes[guess] += NAME_WORTH
    elif sentence and not told.sex and abs(votes["he"] - votes["she"]) < NAME_WORTH - 1:
        question = Question(f"{sentence[:MAX_LINE]} | {person.name}", sentence[:MAX_LINE], (person.name,))
        votes[SEX_WORDS.get(answers.get(question.key, Answer()).words, "")] += 2
    voted = max(("he", "she"), key=votes.__getitem__) if votes["he"] != votes["she"] else None
    return replace(person, sex=told.sex or voted, years=told.years, question=question)
