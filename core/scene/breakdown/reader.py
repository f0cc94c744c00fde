"""Reads one direction at a time, in the light of all before it: who does what to whom, and with what."""

import re
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import replace
from itertools import takewhile

from core.program.english.delivery import delivery_in, without_delivery
from core.program.english.sounds import sound_in
from core.scene.breakdown.actions import Actions
from core.scene.breakdown.acts import ACTS
from core.scene.breakdown.clauses import Clause, clauses_of
from core.scene.breakdown.company import Company
from core.scene.breakdown.draft import Draft
from core.scene.breakdown.forms import is_finite
from core.scene.breakdown.mentions import BODY, is_owner, stripped
from core.scene.breakdown.people import Names
from core.scene.breakdown.planner_words import is_a_face, silence_in
from core.scene.breakdown.properties import Properties
from core.scene.breakdown.scenery import Scenery
from core.scene.breakdown.sheet import Deed, Reading
from core.scene.breakdown.verbs import verbs_of
from core.scene.breakdown.wordings import Stated, stated_in
from core.scene.breakdown.words import LISTS
from core.scene.script.lines import ScriptLine

_LEAVES = re.compile(r"(?:leave|exit|go)$|\w+ (?:out|off|outside|upstairs)\b")
_MEANS_TO = re.compile(
    r"\b(?:(?:bend|lean|go|mov|reach|start|com|step)\w* (?:\w+ )?to (?=kiss|hug|embrace|slap|hit|grab)"
    r"|(?:tr[yi]|attempt|struggl|pretend)\w* to (?!smile|laugh))(\w+)"
)
_RECEIVES = re.compile(r"(?:take|catch|accept|read|open|pocket|look|stare)\w* (?:\w+ )?(?:it|them|one)\b")
_TO = re.compile(r"(?:aside |back |over |still |calling |now )?(?:to|at) (?:the )?@(\d+)$")
_REPEATS = re.compile(r"do(?:es)? (?:too|the same|likewise|it again)|follows? suit|tr(?:y|ies) again")


class Reader:
    def __init__(self, names: Names, company: Company, properties: Properties, is_outdoors: bool) -> None:
        self._names, self._company, self._draft = names, company, Draft()
        self._actions = Actions(self._draft, company, properties, is_outdoors)
        self.presence, self.properties = self._actions.presence, properties
        self._scenery = Scenery(self._draft, company, properties, self._actions.referents, self.presence)
        self._doers: list[int] = []
        """Those of the last clause, for a sentence with no subject."""

    @property
    def names(self) -> list[str]:
        return [self._company.name(each) for each in self._company.known]

    def hears(self, speaker: int, line: ScriptLine) -> None:
        self.presence.speaks(speaker, line.unseen)
        self._doers, self._draft.line = [], line
        self._scenery.line(line.line)

    def new_paragraph(self) -> None:
        self._doers = []

    def copy(self) -> "Reader":
        """For trying a reading, which changes nothing here."""
        return deepcopy(
            self, {id(self._names): self._names, **{id(each): each for each in self._company.people}}
        )

    def by_rules(self, blank: Reading, is_confirmed: bool = False) -> Reading:
        """`blank` has the direction's text. A guess at what a word means is marked unless `is_confirmed`."""
        draft = self._begun(blank)
        self._sentence(blank.text)
        if (attempt := _MEANS_TO.search(blank.text.lower())) and draft.reading.deeds:
            draft.doubt(f"“{attempt[1]}” is acted, but may be only an attempt")
        guesses = self._company.doubts if draft.reading.deeds and not is_confirmed else ()
        return replace(draft.reading, doubts=tuple(dict.fromkeys((*draft.reading.doubts, *guesses))))

    def as_stated(self, ruled: Reading, stated: Sequence[Stated]) -> Reading:
        """The model's movements replace the rules', whose sounds, pauses, faces and delivery stay."""
        for clause in clauses_of(self._names.numbered(" ".join(ruled.text.split())), bool(ruled.speaker)):
            if clause.form == "other":
                self._scenery.description(clause, None)
                self._remember(clause, (), ())
        rest = [each for each in ruled.deeds if not each.who or each.role == "held" or is_a_face(each)]
        first = list(takewhile(rest.__contains__, ruled.deeds))
        draft = self._begun(replace(ruled, deeds=tuple(first), doubts=(), undone=(), about=(), by="model"))
        for each in stated:
            self._do(each, ruled.deeds)
        self.presence.shown += map(self._company.number, ruled.about * (not self.presence.has_begun))
        manners = {(each.who, each.act): each.manner for each in ruled.deeds}
        deeds = (
            replace(each, manner=each.manner or manners.get((each.who, each.act), ""))
            for each in draft.reading.deeds
        )
        doubts = tuple(dict.fromkeys((*draft.reading.doubts, *self._company.doubts)))
        return replace(draft.reading, deeds=(*deeds, *rest[len(first) :]), doubts=doubts)

    def as_corrected(self, blank: Reading, correction: str) -> Reading:
        draft = self._begun(blank)
        for part in (each.strip(" .") for each in re.split(r"[;\n]|(?<=[a-z]{3})\. (?=[A-Z])", correction)):
            if part.lower() in ("", "nothing", "description", "delivery"):
                continue
            before, stated = draft.reading, stated_in(part, self.names)
            # The rules know more ways to put a thing, but an act's own wording is always understood.
            if stated and not _is_plain(self.copy().by_rules(replace(blank, text=part))):
                self._do(stated[0], ())
            else:
                self._sentence(re.sub(r"(?i)^sound:", "We hear the", part))
            if replace(draft.reading, about=before.about, doubts=before.doubts) == before:
                draft.cannot(part, "it names nobody, or nothing to do")
        return replace(draft.reading, doubts=(), by="writer")

    def _do(self, stated: Stated, ruled: Sequence[Deed]) -> None:
        self._doers = [self._company.number(stated.who)]
        self._introduce(self._doers, bool(self._draft.reading.speaker))
        self._actions.do_as_stated(stated, ruled)

    def _begun(self, reading: Reading) -> Draft:
        self._draft.reading, self._company.doubts = reading, []
        return self._draft

    def _sentence(self, text: str) -> None:
        draft, numbered = self._draft, self._names.numbered(text := " ".join(text.split()))
        speaker = self._company.number(draft.reading.speaker) if draft.reading.speaker else None
        if silence := silence_in(numbered):
            draft.add(Deed(None, words=silence))
            return
        doers = [] if speaker is None else [speaker]
        clauses = clauses_of(numbered, speaker is not None)
        if speaker is not None and (delivery := delivery_in(text)):
            draft.reading = replace(draft.reading, delivery=delivery)
        is_heard, place = False, None
        first = next((each for each in clauses if each.form != "place"), None)
        for clause in clauses:
            if clause.subject:
                doers = self._subjects(clause, text)
            elif not doers and clause is first and self._is_a_bare_predicate(clause):
                doers = self._doers or self._company.guess("it names nobody, and")
            done = len(draft.reading.deeds)
            if doers and clause.form != "other":
                self._clause(doers, clause, place, speaker)
                self._doers, place = doers, None
            elif len(clauses) > 1 and (silence := silence_in(" ".join(clause.words))):
                draft.add(Deed(None, words=silence))
            elif clause.form == "place" and not clause.subject and clause is not clauses[-1]:
                place = place or clause
            elif not (is_heard := is_heard or self._scenery.sound(text)):
                self._scenery.description(clause, next(iter(self._doers), None))
                self._doers = self._doers if clause.form != "other" else []
            self._remember(clause, doers, draft.reading.deeds[done:])

    def _subjects(self, clause: Clause, text: str) -> list[int]:
        words = " ".join(clause.words)
        doers = self._company.subjects(
            clause.subject, bool(_RECEIVES.match(words)), bool(_LEAVES.match(words))
        )
        if not doers and clause.form == "verb" and verbs_of(clause.words[0]) and not sound_in(text):
            self._draft.cannot(" ".join(clause.subject), "nobody in the cast is known by that")
        return doers

    def _remember(self, clause: Clause, doers: Sequence[int], deeds: Sequence[Deed]) -> None:
        """What a later "they" or "it" may mean. The verb of "the door rattles" is no thing."""
        self._company.hears_of(clause.words)
        words = [
            each
            for each in clause.words
            if not (clause.form == "other" and is_finite(each) and verbs_of(each))
        ]
        used = next((each.thing for each in reversed(deeds) if each.thing), None)
        touched = [self._company.number(each.other) for each in deeds if each.other and each.part]
        self._actions.referents.note(
            stripped(words, clause.form == "verb"), used, next(iter(touched or doers), None)
        )

    def _is_a_bare_predicate(self, clause: Clause) -> bool:
        """ "Checks her watch." and "Eyes on the door." go on about whoever acted last."""
        if clause.form == "verb":
            return bool(self._doers or (verbs_of(clause.words[0]) and not sound_in(self._draft.reading.text)))
        is_a_gesture = len(clause.words) < 5 and any(each in BODY or each in ACTS for each in clause.words)
        return bool(self._doers) and clause.form in ("fragment", "denial") and is_a_gesture

    def _clause(self, doers: list[int], clause: Clause, place: Clause | None, speaker: int | None) -> None:
        draft, actions, words, is_an_aside = self._draft, self._actions, clause.words, speaker is not None
        if clause.subject:
            self._introduce(doers, is_an_aside)
        if place and len(words) == 1 and LISTS["states"] & {*verbs_of(words[0])}:
            # "In the doorway stands Tom."
            clause = replace(clause, words=(*words, *place.words))
        elif place and (doers[0] in self._company.present or not self.presence.has_begun):
            actions.act(doers, replace(place, words=("be", *place.words)))
        if is_an_aside and (to := _TO.fullmatch(" ".join(words))) and int(to[1]) != doers[0]:
            draft.reading = replace(draft.reading, to=self._company.name(int(to[1])))
        elif delivery := self._only_delivery(words):
            draft.reading = replace(draft.reading, delivery=draft.reading.delivery or delivery)
        elif doers == [speaker] and draft.line and draft.line.unseen and "knock" not in "".join(words[:1]):
            return
        elif (last := draft.last) and _REPEATS.fullmatch(" ".join(words)):
            for who in map(self._company.name, doers):
                other = last.who if last.other == who else last.other
                draft.add(replace(last, who=who, other=other, meanwhile=False, role="acted"))
        elif clause.form == "denial":
            actions.deny(doers, clause, is_an_aside)
        elif clause.form == "verb":
            if not actions.act(doers, clause):
                actions.leave_open(doers, clause, is_an_aside)
        elif words:
            self._fragment(doers, clause, is_an_aside)

    def _introduce(self, doers: Sequence[int], is_an_aside: bool) -> None:
        """They are a clause's subject. In capitals, before the first line, they are there to be seen."""
        reading, company = self._draft.reading, self._company
        for each in reversed(doers):
            company.leads(each)
        self._draft.reading = replace(reading, about=(*reading.about, *map(company.name, doers)))
        if not (self.presence.has_begun or is_an_aside):
            self.presence.shown += (
                each
                for each in doers
                if re.search(rf"\b{re.escape(company.name(each).upper())} ?[,(]", reading.text)
            )

    def _fragment(self, doers: list[int], clause: Clause, is_an_aside: bool) -> None:
        """Words with no verb of the doer's own: "at the sink", "furious", "her hand trembles"."""
        actions, words = self._actions, clause.words
        is_found_there = clause.form == "place" and not is_an_aside and self.presence.is_new(doers[0])
        if (is_found_there and actions.act(doers, replace(clause, words=("be", *words)))) or actions.act(
            doers, clause
        ):
            return
        moves = clause.subject and is_owner(clause.subject[0]) and words[1:] and words[1] not in ("is", "are")
        (actions.leave_open if moves else actions.describe)(doers, clause, is_an_aside)

    def _only_delivery(self, words: Sequence[str]) -> str | None:
        rest, delivery = without_delivery(self._company.in_names(words)) if len(words) < 6 else ("", None)
        return None if rest.strip() else delivery


def _is_plain(reading: Reading) -> bool:
    return bool(reading.deeds) and not reading.mark
