"""Works out what a clause has its doers do: the act, and the people and things that it is done with."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from core.program.english.words import LEXICON
from core.scene.breakdown.acts import ACTS, LAYERS, MUTUAL, Match, match, verbs_of
from core.scene.breakdown.clauses import Clause
from core.scene.breakdown.company import Company
from core.scene.breakdown.mentions import Mention, Stripped, stripped
from core.scene.breakdown.planner_words import is_plain
from core.scene.breakdown.properties import Properties
from core.scene.breakdown.referents import Referents
from core.scene.breakdown.sheet import Deed
from core.scene.staging.stage import JUST_INSIDE

DOOR, _BOTTLE = Mention("door", "door", "door", "door"), Mention("bottle", "bottle", "bottle", "held")
_EXACT = re.compile(
    r"\b(?:(?<!@)\d+|(?:left|right)\b(?! up| back| in| out| past)|twice|times|degrees|met(?:er|re)s?)\b"
)
"""The planner does such things to the letter, and `acts.toml` only roughly."""
_HURRIES = re.compile(
    "hurry|rush|run|dash|bolt|race|sprint|jog|scurry|scamper|charge|barge|burst|fly|dart|storm|shoot|leap"
)
_PACES = {
    **dict.fromkeys(("slowly", "carefully", "cautiously", "heavily", "stiffly", "gingerly"), "slowly"),
    **dict.fromkeys(("quickly", "abruptly", "briskly", "sharply", "hastily", "hurriedly"), "quickly"),
}
PACED = ("go_to", "approach", "enter", "exit", "nod", "shake_head", "walk_away", "pace", "cross")
_MOODS = re.compile("|".join(LEXICON["moods"].values()))
_LEADS = re.compile("lead|steer|haul|drag|pull|walk|guide|march|usher|tow|help|carry")
"""Whoever is the object of one of these goes along."""
_ALONE = {"look_at": "look_around", "turn_to": "look_around", "turn_away": "look_away", "sit_beside": "sit"}
_ALONE |= {"sit_opposite": "sit", "slide_to": "slide", "throw_to": "throw", "take": "pick_up"}
"""What is done in place of an act for two, where nobody else is there."""
_POSSESSED = re.compile(
    r"\b(?:with|carry\w*|hold\w*|clutch\w*) (?:\S+ )?#(\d+):(?:held|unknown)"
    r"|#(\d+):held\S+ (?:\w+ )?(?:in|under|over|on) (?:\S+ )?(?:hand|arm|shoulder)"
)


@dataclass(frozen=True)
class Reckoning:
    act: str
    """Empty where the planner reads the words themselves."""
    said: Stripped
    taken: tuple[str, ...] = ()
    """The words that the act's pattern took."""
    is_a_last_resort: bool = False

    @property
    def is_unsure(self) -> bool:
        """Whether it rests on a noun that we don't know, and so may be a figure of speech."""
        return any(":unknown:" in each for each in self.taken)

    def things(self, words: Sequence[str]) -> list[Mention]:
        return [self.said.mentions[int(each[1:].split(":")[0])] for each in words if each[0] == "#"]


class Predicates:
    def __init__(
        self, company: Company, properties: Properties, referents: Referents, is_outdoors: bool
    ) -> None:
        self._company, self._properties, self._referents = company, properties, referents
        self._is_outdoors = is_outdoors

    def reckon(self, doer: int, clause: Clause) -> Reckoning | None:
        has_verb = clause.form == "verb" or clause.words[0] == "be"
        said = stripped(self._referents.with_roles(doer, clause.words), has_verb)
        if not said.words:
            return None
        is_free = clause.form == "verb" and "it" not in said.words and "be" not in verbs_of(said.words[0])
        is_free &= not any(each.kind for each in said.mentions)
        if is_free and _EXACT.search(" ".join(clause.words)) and self._is_plain(doer, clause):
            return Reckoning("", said)
        found = [(each, one) for each in self._referents.variants(doer, said) if (one := match(each.words))]
        best = max(found, key=lambda pair: _weight(pair[1]), default=None)
        if (not best or best[1].is_a_last_resort) and is_free and self._is_plain(doer, clause):
            return Reckoning("", said)
        return Reckoning(best[1].act, best[0], best[1].words, best[1].is_a_last_resort) if best else None

    def deeds(self, doers: Sequence[int], clause: Clause, found: Reckoning) -> Iterator[Deed | str]:
        """One for each doer, or why it can't be done."""
        is_mutual = found.act in MUTUAL and len(doers) == 2
        can_overlap = bool(clause.subject) or found.act in LAYERS
        named = [int(each[1:]) for each in found.taken if re.fullmatch(r"@\d+", each)]
        for number, doer in enumerate(doers[:1] if is_mutual else doers):
            meanwhile = (clause.meanwhile and can_overlap) or number > 0
            if found.act == "call_in":
                yield Deed(self._name(named[0]), "enter")
            elif not found.act:
                yield Deed(
                    self._name(doer), words=self._referents.in_names(doer, clause.words), meanwhile=meanwhile
                )
            elif isinstance(deed := self._deed(doer, doers, clause, found), str):
                yield deed
            else:
                yield replace(deed, meanwhile=meanwhile)
                if (
                    deed.act in ("go_to", "exit")
                    and named
                    and any(map(_LEADS.fullmatch, verbs_of(clause.words[0])))
                ):
                    yield replace(deed, who=self._name(named[0]), meanwhile=True)

    def carried(self, deed: Deed, said: Stripped, has_just_appeared: bool) -> None:
        """Whoever comes in "with a bag" has it in hand. Whoever sits "with a letter" has it before them."""
        for each in _POSSESSED.finditer(" ".join(said.words)):
            mention = said.mentions[int(each[1] or each[2])]
            if deed.act == "sit_at" and each[1] and mention.kind:
                self._properties.lies(self._properties.named(mention, None, deed.who), deed.thing, deed.who)
            elif deed.who and (has_just_appeared or each[2]) and (mention.kind or deed.act == "enter"):
                self._properties.carries(self._properties.named(mention, None, deed.who), deed.who)

    def _deed(self, doer: int, doers: Sequence[int], clause: Clause, found: Reckoning) -> Deed | str:
        act, other = self._through_the_door(doer, found), None
        if act == "dress":
            return "clothes can't be put on or taken off"
        if "{who}" in ACTS[act].says or act == "show":
            other = self._other(doer, doers, clause, found)
            if other is None and act not in (*_ALONE, "show"):
                return "nobody else is there"
            if act in ("look_at", "turn_to") and other in self._company.outside:
                return Deed(self._name(doer), "look_toward", self._referents.named(DOOR, None))
            act = _ALONE.get(act, act) if other is None else act
        thing, place = self._things(doer, act, found)
        if "{thing}" in ACTS[act].says and thing is None:
            return "it names no thing to do that with"
        to = None if other is None else self._name(other)
        return Deed(self._name(doer), act, thing, place, to, _manner(act, clause.words[0], found.said))

    def _through_the_door(self, doer: int, found: Reckoning) -> str:
        """Whether going in or out is an entrance depends on where the scene is, and who is there."""
        if found.act not in ("go_in", "go_out"):
            return found.act
        company = self._company
        if doer in company.at_start:
            comes_in = doer in company.outside or (found.act == "go_in" and doer == company.newcomer)
        else:
            is_first = not company.at_start and doer not in company.speakers and found.taken[-1] != "of"
            comes_in = not is_first or (found.act == "go_in") != self._is_outdoors
        return "enter" if comes_in else "exit"

    def _other(self, doer: int, doers: Sequence[int], clause: Clause, found: Reckoning) -> int | None:
        named = [
            int(each[1:].removesuffix("'s")) for each in (*found.taken, *found.said.words) if each[0] == "@"
        ]
        partners = [each for each in doers if each != doer]
        is_mutual = len(doers) == 2 and "them" in stripped(clause.words).words
        choices = (*partners * is_mutual, *named, *partners, self._company.other(doer))
        other = next((each for each in choices if each not in (doer, None)), None)
        if other is not None:
            is_named = any(
                each.startswith(f"@{other}") for each in self._referents.with_roles(doer, clause.words)
            )
            pronoun = next((each for each in clause.words if each in ("him", "her", "his")), "")
            self._company.is_done_to(other, by=doer, word="" if is_named or partners else pronoun)
        return other

    def _things(self, doer: int, act: str, found: Reckoning) -> tuple[str | None, str | None]:
        """What it is done with, and the furniture that the clause names beside that."""
        name, implies, taken, every = (
            self._name(doer),
            ACTS[act].implies,
            found.things(found.taken),
            found.things(found.said.words),
        )
        fitting = [each for each in taken if each.role != "worn"]
        if act == "pour":
            bottle = next(
                (each for each in every if each.kind == "bottle" and each.name == "bottle"), _BOTTLE
            )
            self._properties.lies(self._properties.named(bottle, None, name), self._properties.at(name), name)
        if act in ("go_to", "stand_at"):
            fitting.sort(key=lambda each: each.role == "held")
        elif implies and act not in ("give", "read", "open", "close", "slam"):
            fitting = [
                each
                for each in every
                if each.kind in implies or (not each.kind and each in fitting and act != "pour")
            ]
        furniture = [
            each for each in every if each.role in ("surface", "seat", "fixed") and each not in fitting[:1]
        ]
        place = (
            self._referents.named(furniture[-1], doer) if furniture and act not in ("enter", "exit") else None
        )
        if "{thing}" not in ACTS[act].says:
            return None, place
        if fitting or implies == ("door",):
            return self._referents.named([*fitting, DOOR][0], doer, act), place
        return self._properties.implied(implies, name) if implies else None, place

    def _is_plain(self, doer: int, clause: Clause) -> bool:
        others = [
            each.name for n, each in enumerate(self._company.people) if n != doer and n in self._company.known
        ]
        return is_plain(self._referents.in_names(doer, clause.words), others[:9])

    def _name(self, who: int) -> str:
        return self._company.people[who].name


def _weight(found: Match) -> float:
    """A pattern that takes any words weighs less than nothing."""
    return -1 if found.is_a_last_resort else len(found.words)


def _manner(act: str, verb: str, said: Stripped) -> str:
    if act not in PACED:
        return ""
    if act == "enter" and said.words[1:3] == ("in", "inside"):
        return JUST_INSIDE
    pace = next((_PACES[each] for each in said.adverbs if each in _PACES), "")
    mood = next((each for each in said.adverbs if _MOODS.fullmatch(each)), "")
    return pace or mood or "quickly" * any(map(_HURRIES.fullmatch, verbs_of(verb)))
