"""Finds the reading that accounts for most of a clause: an idiom, a frame or the planner's own."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import dropwhile

from core.scene.breakdown.acts import ACTS, acts_of
from core.scene.breakdown.clauses import Clause
from core.scene.breakdown.company import Company
from core.scene.breakdown.frames import Fit, frame_for
from core.scene.breakdown.idioms import Idiom, idiom_in
from core.scene.breakdown.mentions import BODY, PREPOSITIONS, Stripped, as_a_prop, stripped
from core.scene.breakdown.planner_words import is_plain
from core.scene.breakdown.referents import Referents
from core.scene.breakdown.verbs import verbs_of

NO_MOVEMENT = "nothing"
LAST_RESORT = -1.0
"""The weight of a pattern that takes any words."""
UNLIKELY = 0.9
"""What a reading loses if its "it" is not the likeliest thing."""
EXACT = re.compile(
    r"\b(?:(?<!@)\d+|(?:left|right)\b(?! up| back| in| out| past)|twice|times|degrees|met(?:er|re)s?)\b"
)
"""The planner does such things to the letter, and our acts only roughly."""


@dataclass(frozen=True)
class Reckoning:
    fit: Fit
    """It has no acts where the planner reads the words themselves."""
    said: Stripped

    @property
    def is_still(self) -> bool:
        return self.fit.acts == (NO_MOVEMENT,)

    @property
    def is_unsure(self) -> bool:
        """Whether it rests on a noun that we don't know, and so may be a figure of speech."""
        return self.fit.thing is not None and self.fit.thing.role in ("unknown", "abstract")


class Predicates:
    def __init__(self, company: Company, referents: Referents) -> None:
        self._company, self._referents = company, referents

    def reckon(self, doer: int, clause: Clause) -> Reckoning | None:
        has_verb = clause.form == "verb" or clause.words[0] == "be"
        words = self._referents.with_roles(doer, clause.words)
        if not (said := stripped(words, has_verb or words[0] in BODY)).words:
            return None
        is_free = clause.form == "verb" and "it" not in said.words and "be" not in verbs_of(said.words[0])
        is_free &= said.words[0] != "going" and not any(each.kind for each in said.mentions)
        as_written, *with_things = (
            max((one for each in ways for one in _readings(each, clause, has_verb)), key=_rank, default=None)
            for ways in self._referents.variants(doer, said)
        )
        best = max(filter(None, (*with_things, as_written)), key=_rank, default=None)
        is_rough = best and EXACT.search(" ".join(clause.words)) and not {*best.fit.acts} & acts_of("people")
        if (not best or _is_a_guess(best) or is_rough) and is_free and self._is_plain(doer, clause):
            return Reckoning(Fit(()), said)
        return best

    def _is_plain(self, doer: int, clause: Clause) -> bool:
        others = [
            each.name for n, each in enumerate(self._company.people) if n != doer and n in self._company.known
        ]
        return is_plain(self._referents.in_names(doer, clause.words), others[:9])


def _is_a_guess(found: Reckoning) -> bool:
    return found.fit.is_any_verb or found.fit.weight == LAST_RESORT


def _rank(found: Reckoning) -> tuple[bool, bool, float]:
    """Of equals, `max` takes the first, which has the likeliest thing for "it"."""
    fit = found.fit
    return (
        not fit.is_any_verb,
        not fit.is_a_stand_in or fit.weight > 1,
        fit.weight - UNLIKELY * bool(found.said.guessed),
    )


def _readings(said: Stripped, clause: Clause, has_verb: bool) -> Iterator[Reckoning]:
    idiom = idiom_in(said.words)
    if idiom and not (idiom.act == "exit" and said.words[0] == "going"):
        yield Reckoning(_fit_of(idiom, said, clause), said)
    # "Her hand flies to her throat" and "feet on the desk" are said as if she had put them there.
    if not has_verb and said.words[0] in BODY:
        rest = dropwhile(lambda each: each not in PREPOSITIONS, said.words[1:])
        said = replace(said, words=("put", said.words[0], *rest))
    elif not has_verb:
        return
    if (fit := frame_for(said)) and (has_verb or not fit.is_a_stand_in):
        yield Reckoning(replace(fit, weight=fit.weight - (not has_verb)), said)


def _fit_of(idiom: Idiom, said: Stripped, clause: Clause) -> Fit:
    """An idiom has no slots, so its act takes the first thing and the first person that fit it."""
    taken, every = (
        [said.mentions[int(each[1:].split(":")[0])] for each in words if each[0] == "#"]
        for words in (idiom.words, said.words)
    )
    act = ACTS.get(idiom.act)
    fitting = [as_a_prop(each) for each in taken if each.role != "worn"]
    if act and act.kinds and idiom.act not in ("give", "read", "eat"):
        fitting = [
            each for each in every if each.kind in act.kinds or (idiom.act == "drink" and not each.kind)
        ]
    people = (int(each[1:].removesuffix("'s")) for each in (*idiom.words, *said.words) if each[0] == "@")
    return Fit(
        (idiom.act,),
        thing=next(iter(fitting), None) if act and "{thing}" in act.says else None,
        who=next(people, None),
        weight=LAST_RESORT
        if idiom.is_a_last_resort
        else len(idiom.words) - sum(each.endswith("'s") for each in idiom.words[:-1]),
        is_a_stand_in=idiom.is_a_stand_in(" ".join(clause.words)),
    )
