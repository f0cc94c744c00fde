"""Adds to a reading what one clause has its doers do."""

import re
from collections.abc import Sequence
from dataclasses import replace

from core.program.english.delivery import delivery_in
from core.scene.breakdown.clauses import Clause
from core.scene.breakdown.company import Company
from core.scene.breakdown.deeds import DOOR, Deeds
from core.scene.breakdown.draft import Draft
from core.scene.breakdown.mentions import stripped, thing_called
from core.scene.breakdown.planner_words import face_for, is_plain, silence_in
from core.scene.breakdown.predicates import LAST_RESORT, Predicates, Reckoning
from core.scene.breakdown.presence import Presence
from core.scene.breakdown.properties import Properties
from core.scene.breakdown.referents import Referents
from core.scene.breakdown.sheet import Deed
from core.scene.breakdown.stated import hindrance, is_literal, reckoned
from core.scene.breakdown.wordings import CANNOT, Stated
from core.scene.staging.stage import motion_for

_HELD_BACK = re.compile(r"\b(?:look|meet|turn|mov|budg|stir|smil|laugh)\w*")
_HAS_A_SECOND_BEST = (
    *("eat", "drink", "write", "play", "smoke", "open", "close"),
    *("touch_thing", "tap", "push_chair", "pull_chair"),
)
_ALSO_BODILY = re.compile(r"look|feel|let|has|have|manag|see|notic|ignor")
"""With a thing or a person, these are no mere states: "feels the radiator", "has his hood down"."""


class Actions:
    def __init__(self, draft: Draft, company: Company, properties: Properties, is_outdoors: bool) -> None:
        self._draft, self._company, self._properties = draft, company, properties
        self.referents, self.presence = Referents(company, properties), Presence(company, properties)
        self._predicates = Predicates(company, self.referents)
        self._deeds = Deeds(company, properties, self.referents, is_outdoors)

    def act(self, doers: list[int], clause: Clause) -> bool:
        """Whether the rules know the clause."""
        found = self._predicates.reckon(doers[0], clause)
        if not found or (clause.form != "verb" and (found.is_still or found.is_unsure or not found.fit.acts)):
            return False
        if not found.is_still:
            self._carry_out(doers, clause, found)
            return True
        has_an_object = any(each.kind for each in found.said.mentions) or "@" in "".join(
            found.said.words[1:2]
        )
        if found.fit.weight == LAST_RESORT and has_an_object and _ALSO_BODILY.match(clause.words[0]):
            return False
        self.describe(doers, clause, False)
        return True

    def do_as_stated(self, stated: Stated, ruled: Sequence[Deed] = ()) -> None:
        """One deed of the model's answer, or of a correction. The rules' deeds may say where it is done."""
        doer, draft = self._company.number(stated.who), self._draft
        if stated.act == CANNOT:
            draft.cannot(stated.words.partition(": ")[2], "there is no such movement")
            return
        clause, found = reckoned(stated, doer, self._company, self._predicates, ruled)
        if not is_literal(stated):
            if not self.act([doer], clause):
                draft.cannot(stated.words, "there is no such movement")
            return
        if why := hindrance(found):
            draft.cannot(stated.words, why)
            return
        self._carry_out([doer], clause, found)
        self.referents.note(found.said, draft.last.thing if draft.last else None, doer)

    def leave_open(self, doers: list[int], clause: Clause, is_an_aside: bool) -> None:
        """For a clause that the rules don't know."""
        shown = self._company.in_names(clause.words)
        is_a_noun = len(clause.words) == 1 and (thing_called(shown) or shown.endswith("ties"))
        if self.describe(doers, clause, is_an_aside) or delivery_in(shown) or is_a_noun:
            return
        if motion_for(shown):
            for each in doers:
                self._draft.add(Deed(self._company.name(each), words=shown, meanwhile=each != doers[0]))
            return
        is_a_manner = is_an_aside and len(clause.words) == 1 and not clause.words[0].endswith("s")
        if not is_a_manner:
            self._draft.cannot(shown, "there is no such movement")
            self.presence.shown += doers if not (is_an_aside or self.presence.has_begun) else ()

    def deny(self, doers: list[int], clause: Clause, is_an_aside: bool) -> None:
        """What is not done is no deed. But a speaker who doesn't look or move must be kept from it."""
        words = self.referents.in_names(doers[0], clause.words)
        others = [self._company.name(each) for each in self._company.present if each != doers[0]]
        if re.fullmatch(r"tr\w+ (?:hard )?to (?:smile|laugh)", words):
            self.act(doers, replace(clause, words=clause.words[-1:], form="verb"))
        elif _HELD_BACK.search(words) and is_plain(words, others, may_be_empty=True):
            for each in doers:
                self._draft.add(
                    Deed(self._company.name(each), words=words, meanwhile=is_an_aside, role="held")
                )

    def describe(self, doers: list[int], clause: Clause, is_an_aside: bool) -> bool:
        """Words about someone that are no movement. Says whether they give a pause or a face."""
        draft, company = self._draft, self._company
        is_new = self.presence.is_new(doers[0]) or (draft.last is not None and draft.last.act == "enter")
        self._deeds.carried(Deed(company.name(doers[0])), stripped(clause.words, has_verb=False), is_new)
        if silence := silence_in(" ".join(clause.words)):
            draft.add(Deed(None, words=silence))
            return True
        if (face := face_for(clause.words)) and (is_an_aside or not self.presence.is_new(doers[0])):
            for each in (each for each in doers if each not in company.outside):
                draft.add(Deed(company.name(each), words=face, meanwhile=bool(draft.reading.deeds)))
            return True
        return False

    def _carry_out(self, doers: list[int], clause: Clause, found: Reckoning) -> None:
        draft, said = self._draft, found.said
        shown, known = self._company.in_names(clause.words), len(self._properties.props)
        for each in self._deeds.of(doers, clause, found):
            if isinstance(each, str):
                draft.cannot(shown, each)
            elif clause.meanwhile and draft.has_left(each.who) and each.thing != DOOR.name:
                # What is done while leaving is seen only if it comes first.
                draft.add_before_last(self._properties.done(replace(each, meanwhile=False)))
            else:
                self._admit(each, clause, found)
        if found.is_unsure and len(self._properties.props) > known:
            draft.doubt(f"“{shown}” is about something that we have no prop for")
        elif said.guessed and found.fit.thing == said.mentions[-1]:
            draft.doubt(f"“{said.guessed}” is taken for the {said.mentions[-1].name.replace('_', ' ')}")
        elif found.fit.is_a_stand_in or "work_on" in found.fit.acts:
            draft.doubt(f"“{shown}” has no movement of its own, so the nearest is done")
        elif found.fit.left_out:
            draft.doubt(f"“{shown}” is done without its “{found.fit.left_out[0].link.replace('_', ' ')}”")

    def _admit(self, asked: Deed, clause: Clause, found: Reckoning) -> None:
        shown = self._company.in_names(clause.words)
        for deed in self.presence.admitted(asked, clause, self._draft.last):
            if isinstance(deed, Deed) and self._properties.must_come_off(deed):
                self._draft.add(self._properties.done(Deed(deed.who, "take_off", deed.thing)))
            if isinstance(deed, str):
                self._draft.cannot(shown, deed)
                continue
            self._draft.add(done := self._properties.done(deed))
            if (deed.act, done.act) == ("pocket", "put_down"):
                self._draft.doubt(f"“{shown}”: it is too big for a pocket, so it is put down")
            elif deed.other and done.other not in (None, deed.other):
                self._draft.doubt(f"“{shown}”: it is {done.other} who has it")
            elif deed.act != done.act and deed.act in _HAS_A_SECOND_BEST:
                self._draft.doubt(f"“{shown}” has no movement of its own, so the nearest is done")
            self._deeds.carried(deed, found.said, self.presence.has_just_appeared(deed))
