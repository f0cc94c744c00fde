"""Keeps track of who is in a scene, and of whom a pronoun or a word such as "her mother" means."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import pairwise

from core.scene.breakdown.sheet import Person
from core.scene.record.traits import by_name, person_noun

SEXES = {"he": "he", "him": "he", "his": "he", "she": "she", "her": "she"}
GROWN_YEARS, USUAL_YEARS = 18, 35
_STRANGERS = {
    "people",
    "neighbours",
    "neighbors",
    "guests",
    "customers",
    "passengers",
    "tourists",
    "mourners",
}
_ALL = {"all", "everyone", "everybody", "three", "four", "group", "family"}


class Company:
    """People go by their numbers in `people`, where a sex that a pronoun settles is written back."""

    def __init__(
        self,
        people: list[Person],
        named: Sequence[int],
        speakers: Collection[int] = (),
        earlier: Sequence[int] = (),
    ) -> None:
        """`named` are those whom the scene names anywhere, and `earlier` were in the scene before."""
        self.people, self.known, self.speakers = people, list(named) or list(earlier), speakers
        self._earlier = [each for each in earlier if each in self.known]
        self.at_start: dict[int, bool] = {}
        """Whether each who has had a part so far was there as the scene opened."""
        self.outside: set[int] = set()
        self.down: set[int] = set()
        """Those who are known to be off their feet."""
        self.doubts: list[str] = []
        self.newcomer: int | None = None
        """Whoever came in with the last deed."""
        self.has_spoken = False
        """Whether a line has come since the last subject."""
        self._recent: list[int] = []
        """The latest subject or speaker is last."""
        self._last_group: list[int] = []
        self._objects: list[int] = []
        """Those to whom something was done since then."""

    @property
    def present(self) -> list[int]:
        return [each for each in self.at_start if each not in self.outside]

    @property
    def last(self) -> int | None:
        return self._recent[-1] if self._recent else None

    def name(self, who: int) -> str:
        return self.people[who].name

    def number(self, name: str | None) -> int:
        return next(number for number, each in enumerate(self.people) if each.name == name)

    def meets(self, who: int, is_there: bool = True) -> None:
        """Their first part in the scene says whether they were there all along."""
        if who not in self.at_start:
            self.at_start[who] = is_there
            self.outside |= set() if is_there else {who}

    def leads(self, who: int, is_speaking: bool = False) -> None:
        """They speak, or are a subject."""
        if who != self.last or is_speaking:
            self._recent = [*(each for each in self._recent if each != who), who]
            self._objects = []
        self.has_spoken = is_speaking

    def is_done_to(self, who: int, by: int, word: str = "") -> None:
        """`word` is the pronoun that was taken for them."""
        rivals = [each for each in self._of_sex(SEXES.get(word)) if each not in (by, who)]
        is_wrong_sex = word and self.people[who].sex not in (None, SEXES[word])
        if word and not is_wrong_sex and rivals and who not in (*self._objects, *self._recent[-2:]):
            self._doubt(word, [who])
        self._objects.append(who)

    def subjects(self, words: Sequence[str], receives: bool = False, leaves: bool = False) -> list[int]:
        """Empty for a stranger. With `receives`, a pronoun is whoever was last given something.

        If "they" is a subject that `leaves` after a line, and others are there, the speaker stays.
        """
        if leaves and list(words) == ["they"] and self.has_spoken and len(self.present) > 2:
            here = [each for each in self.present if each != self.last]
            named = [each for each in here if each in self._last_group]
            self._doubt("they", going := named if len(named) > 1 else here)
            return going
        if len(words) > 1 and words[0].endswith("'s") and words[-1][0] != "@":
            found = self.called(["the", *words[1:]], int(words[0][1:-2]))
            return [] if found is None else [found]
        if named := [int(each[1:].removesuffix("'s")) for each in words if each[0] == "@"]:
            return named
        if len(words) == 1 and words[0] in SEXES:
            return self._pronoun(words[0], receives)
        if (noun := person_noun(words[-1])) == words[-1] and noun not in ("couple", "pair"):
            found = self.called(words, self.last if words[0] in SEXES else None)
            return [] if found is None else [found]
        return [] if words[-1] in _STRANGERS else self._group(words, noun)

    def hears_of(self, words: Sequence[str]) -> None:
        """A clause that names a group, as "the men", says who "they" may be next."""
        for before, word in pairwise(words):
            if (
                before == "the"
                and (noun := person_noun(word)) not in (None, word)
                and by_name(noun or "").sex
            ):
                self._last_group = self._group([before, word], noun)

    def guess(self, why: str) -> list[int]:
        """Whoever last spoke or acted."""
        if self.last is None:
            return []
        self.doubts.append(f"{why} is given to {self.people[self.last].name}")
        return [self.last]

    def other(self, doer: int, word: str = "") -> int | None:
        """Whom "him" or "her" means to the doer. With any other word, whoever they are dealing with."""
        fitting = [each for each in self._of_sex(SEXES.get(word), but=doer) if each != doer]
        return next(iter([each for each in reversed(self._objects) if each in fitting] + fitting), None)

    def is_own(self, doer: int, possessive: str) -> bool:
        return possessive == "their" or self.people[doer].sex in (None, SEXES[possessive])

    def called(self, words: Sequence[str], but: int | None = None) -> int | None:
        """ "her mother" or "the old man". None for someone who is not in the cast, as "a waiter" is not."""
        role, traits = words[-1], by_name(" ".join(words))
        near = [each for each in self._nearest() if each != but]
        if named := [each for each in near if role in self.people[each].roles]:
            return named[0]
        fitting = [each for each in near if traits.sex and self.people[each].sex == traits.sex]
        if words[0] in ("a", "an", "another"):
            return None
        if not (traits.sex or traits.years):
            # "The janitor" is most likely whoever came last and has no other word for them.
            fitting = [
                each for each in reversed(self.present) if each != but and not self.people[each].roles
            ][:1]
            self.doubts += (f"“{' '.join(words)}” is taken for {self.people[each].name}" for each in fitting)
        if traits.years:
            middle = min(traits.years.start + 8, traits.years.stop)
            fitting = sorted(
                fitting or near * (not traits.sex), key=lambda each: abs(self._age(each) - middle)
            )
        elif len(fitting) > 1:
            self._doubt(" ".join(words), fitting[:1])
        return fitting[0] if fitting else None

    def in_names(self, words: Sequence[str]) -> str:
        return re.sub(r"@(\d+)", lambda found: self.people[int(found[1])].name, " ".join(words))

    def _pronoun(self, word: str, receives: bool) -> list[int]:
        if not (fitting := self._of_sex(SEXES[word])):
            return self.guess(f"nobody here is known to be a “{SEXES[word]}”, so it")
        rivals = [each for each in self._objects if each in fitting and each != fitting[0]]
        is_taken_up = receives or fitting[0] != self.last
        who = rivals[-1] if rivals and is_taken_up else fitting[0]
        is_clear = who in (self.last, *self._objects) or (len(fitting) == 1 and self.people[who].sex)
        is_a_guess = not self.people[who].sex and any(self.people[each].sex for each in fitting)
        if (rivals and not is_taken_up) or is_a_guess or not (is_clear or len(self.known) == 1):
            self._doubt(word, [who])
        if self.people[who].sex is None:
            self.people[who] = replace(self.people[who], sex=SEXES[word])
        return [who]

    def _group(self, words: Sequence[str], noun: str | None) -> list[int]:
        here = [each for each in self._nearest() if each in self.present]
        if len(here) < 2:
            here = list(dict.fromkeys([*here, *self._earlier, *self._nearest()]))[
                : max(len(self._earlier), 2)
            ]
        traits = by_name(noun or "")
        if traits.sex:
            here = [each for each in here if self.people[each].sex == traits.sex]
        if traits.years or {"adults", "grown-ups"} & {*words}:
            is_young = bool(traits.years) and min(traits.years or ()) < GROWN_YEARS
            here = [each for each in here if (self._age(each) < GROWN_YEARS) == is_young]
        if {"others", "else"} & {*words}:
            return sorted(here[1:])
        if len(here) > 2 and not _ALL & {*words} and not (traits.sex or traits.years):
            here = [*dict.fromkeys([here[0], *self._objects[-1:], *here])][:2]
            self._doubt(" ".join(words), here)
        return sorted(here)

    def _nearest(self) -> list[int]:
        """The latest first, then those who are there, and last those who are outside."""
        order = dict.fromkeys([*reversed(self._recent), *self.at_start, *self._earlier, *self.known])
        return sorted(order, key=lambda each: each in self.outside and each != self.last)

    def _of_sex(self, sex: str | None, but: int | None = None) -> list[int]:
        """Of those who are there, if any is. Anyone of unknown sex comes last, unless they just spoke."""
        fitting = [
            each
            for each in self._nearest()
            if each != but and (sex is None or self.people[each].sex in (sex, None))
        ]
        fitting.sort(
            key=lambda each: (
                bool(sex) and not self.people[each].sex and not (self.has_spoken and each == self.last)
            )
        )
        here = [each for each in fitting if each in self.present or (each == self.last and self.has_spoken)]
        return here or fitting

    def _age(self, who: int) -> int:
        person = self.people[who]
        return person.age or (person.years.start if person.years else USUAL_YEARS)

    def _doubt(self, words: str, some: Sequence[int]) -> None:
        self.doubts.append(f"“{words}” is taken for {' and '.join(self.people[each].name for each in some)}")
