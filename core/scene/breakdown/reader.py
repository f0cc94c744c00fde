"""Reads one direction at a time, in the light of all before it: who does what to whom, and with what."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from core.program.english.delivery import delivery_in, without_delivery
from core.program.english.sounds import sound_in
from core.scene.breakdown.acts import ACTS, verbs_of
from core.scene.breakdown.clauses import Clause, clauses_of
from core.scene.breakdown.company import Company
from core.scene.breakdown.mentions import BODY, is_owner, stripped, thing_called
from core.scene.breakdown.people import Names
from core.scene.breakdown.planner_words import face_for, is_plain, silence_in
from core.scene.breakdown.predicates import DOOR, Predicates, Reckoning
from core.scene.breakdown.presence import Presence
from core.scene.breakdown.properties import Properties
from core.scene.breakdown.referents import Referents
from core.scene.breakdown.sheet import HEARS, NOTHING, Deed, Question, Reading
from core.scene.script.lines import ScriptLine
from core.scene.staging.stage import JUST_INSIDE, motion_for

MOST_CONTEXT = 100
"""Characters of the last line, for a clause that makes no sense without it."""
_LEAVES = re.compile(r"(?:leave|exit|go)$|\w+ (?:out|off|outside|upstairs)\b")
_MEANS_TO = re.compile(
    r"\b(?:bend|lean|go|mov|reach|start|com|step)\w* (?:\w+ )?to (kiss|hug|embrace|slap|hit|grab)\b"
)
_RECEIVES = re.compile(r"(?:take|catch|accept|read|open|pocket|look|stare)\w* (?:\w+ )?(?:it|them|one)\b")
_HELD_BACK = re.compile(r"\b(?:look|meet|turn|mov|budg|stir|smil|laugh)\w*")
_DOOR = re.compile(
    r"\bdoor (?:\w+ly )?(?:(slams|bangs(?! open))|opens|closes|shuts|goes|\w+s (?:open|shut))\b"
)
_TO = re.compile(r"(?:aside |back |over |still |calling |now )?(?:to|at) (?:the )?@(\d+)$")
_OBEYS = re.compile(r"do(?:es)?(?: so| too| the same)?$|obeys|complies")
_VAGUE = re.compile("tak|get|catch|drop|giv|rais|clear|pull|leav|offer|show|return|pass|steal|throw|reach")
"""As in "takes the lead" and "drops the act"."""
_ALSO_BODILY = re.compile(r"(?:look|feel|let|has|have|manag|see|notic|ignor)")
_WEAK_ACTS = ("toy", "work_on", "reach_for", "examine", "look_toward", "read")
"""With a noun that we don't know, these are more often wrong than right."""


class Reader:
    """`answers` are the model's, by `Question.key`. What it has yet to answer is gathered in `questions`."""

    def __init__(
        self,
        names: Names,
        company: Company,
        properties: Properties,
        answers: Mapping[str, str],
        is_outdoors: bool,
    ) -> None:
        self._names, self._company, self._properties, self._answers = names, company, properties, answers
        self._referents = Referents(company, properties)
        self._predicates = Predicates(company, properties, self._referents, is_outdoors)
        self.presence = Presence(company, properties)
        self.questions: list[Question] = []
        self._doers: list[int] = []
        """Those of the last clause, for a sentence with no subject."""
        self._reading = Reading(0, 0, "")
        self._last: Deed | None = None
        self._line: ScriptLine | None = None

    def hears(self, speaker: int, line: ScriptLine) -> None:
        self.presence.speaks(speaker, line.unseen)
        self._doers, self._line = [], line
        things = map(thing_called, re.findall(r"(?:the|your|my|that|this) (\w+)", line.line.lower()))
        self._referents.hears([each for each in things if each and each.role == "held"])

    def new_paragraph(self) -> None:
        self._doers = []

    def read(self, blank: Reading, speaker: int | None = None, correction: str | None = None) -> Reading:
        """`blank` has the direction's text. A writer's `correction` is read in its place."""
        self._reading, self._company.doubts = blank, []
        if correction is None:
            self._sentence(blank.text, speaker)
            if (attempt := _MEANS_TO.search(blank.text.lower())) and self._reading.deeds:
                self._doubt(f"the {attempt[1]} is acted, but may be only an attempt")
            guesses = self._company.doubts if self._reading.deeds else ()
            return replace(self._reading, doubts=tuple(dict.fromkeys((*self._reading.doubts, *guesses))))
        asked = len(self.questions)
        for part in (each.strip(" .") for each in re.split(r"[;\n]|(?<=[a-z]{3})\. (?=[A-Z])", correction)):
            if part.lower() not in ("", "nothing", "description", "delivery"):
                before = self._reading
                self._sentence(re.sub(r"(?i)^sound:", "We hear the", part), speaker)
                if replace(self._reading, about=before.about, doubts=before.doubts) == before:
                    self._cannot(part, "it names nobody, or nothing to do")
        del self.questions[asked:]
        return replace(self._reading, doubts=(), by="writer")

    def _sentence(self, text: str, speaker: int | None) -> None:
        numbered = self._names.numbered(text := " ".join(text.split()))
        if silence := silence_in(numbered):
            self._add(Deed(None, words=silence))
            return
        doers = [] if speaker is None else [speaker]
        clauses = clauses_of(numbered, speaker is not None)
        if speaker is not None and (delivery := delivery_in(text)):
            self._reading = replace(self._reading, delivery=delivery)
        is_heard, place = False, None
        for clause in clauses:
            words = " ".join(clause.words)
            if clause.subject:
                doers = self._company.subjects(
                    clause.subject, bool(_RECEIVES.match(words)), bool(_LEAVES.match(words))
                )
                if not doers and clause.form == "verb" and verbs_of(clause.words[0]) and not sound_in(text):
                    self._cannot(" ".join(clause.subject), "nobody in the cast is known by that")
            elif not doers and clause is clauses[0] and self._is_a_bare_predicate(clause):
                doers = self._doers or self._company.guess("it names nobody, and")
            if doers and clause.form != "other":
                self._clause(doers, clause, place, speaker)
                self._doers, place = doers, None
            elif len(clauses) > 1 and (silence := silence_in(words)):
                self._add(Deed(None, words=silence))
            elif clause.form == "place" and not clause.subject and clause is not clauses[-1]:
                place = clause
            elif not (is_heard := is_heard or self._sound(text)):
                self._scenery(clause)
            self._company.hears_of(clause.words)
            self._referents.note(stripped(clause.words, clause.form == "verb"))

    def _is_a_bare_predicate(self, clause: Clause) -> bool:
        """ "Checks her watch." and "Eyes on the door." go on about whoever acted last."""
        if clause.form == "verb":
            return bool(self._doers) or (bool(verbs_of(clause.words[0])) and not sound_in(self._reading.text))
        is_a_gesture = len(clause.words) < 5 and any(each in BODY or each in ACTS for each in clause.words)
        return bool(self._doers) and clause.form in ("fragment", "denial") and is_a_gesture

    def _clause(self, doers: list[int], clause: Clause, place: Clause | None, speaker: int | None) -> None:
        words, is_an_aside = clause.words, speaker is not None
        if clause.subject:
            for each in reversed(doers):
                self._company.leads(each)
            self._reading = replace(self._reading, about=(*self._reading.about, *map(self._name, doers)))
            if not self.presence.has_begun and speaker is None:
                self.presence.shown += (each for each in doers if self._is_introduced(each))
        if place:
            self._act(doers, replace(place, words=("be", *place.words)))
        if is_an_aside and (to := _TO.fullmatch(" ".join(words))) and int(to[1]) != doers[0]:
            self._reading = replace(self._reading, to=self._name(int(to[1])))
        elif delivery := self._only_delivery(words):
            self._reading = replace(self._reading, delivery=self._reading.delivery or delivery)
        elif doers == [speaker] and self._line and self._line.unseen and "knock" not in "".join(words[:1]):
            return
        elif clause.form == "denial":
            self._deny(doers, clause, is_an_aside)
        elif clause.form == "verb":
            if not self._act(doers, clause):
                self._leave_open(doers, clause, is_an_aside)
        elif words:
            is_found_there = clause.form == "place" and not is_an_aside and self.presence.is_new(doers[0])
            if (is_found_there and self._act(doers, replace(clause, words=("be", *words)))) or self._act(
                doers, clause
            ):
                return
            moves = (
                clause.subject and is_owner(clause.subject[0]) and words[1:] and words[1] not in ("is", "are")
            )
            (self._leave_open if moves else self._describe)(doers, clause, is_an_aside)

    def _is_introduced(self, who: int) -> bool:
        return bool(re.search(rf"\b{re.escape(self._name(who).upper())} ?[,(]", self._reading.text))

    def _only_delivery(self, words: Sequence[str]) -> str | None:
        rest, delivery = without_delivery(self._company.in_names(words)) if len(words) < 6 else ("", None)
        return None if rest.strip() else delivery

    def _act(self, doers: list[int], clause: Clause, may_ask: bool = True) -> bool:
        """Whether the rules know the clause."""
        found = self._predicates.reckon(doers[0], clause)
        if found is None or (clause.form != "verb" and (found.act in ("", "nothing") or found.is_unsure)):
            return False
        if may_ask and found.is_unsure:
            if found.act in _WEAK_ACTS:
                return False
            if len(found.taken) < 3 and _VAGUE.match(clause.words[0]) and self._answered(doers, clause):
                return True
        if found.act == "nothing":
            # "Feels her forehead" and "has his hood down" are no mere states.
            names_something = any(each.kind for each in found.said.mentions) or "@" in "".join(
                found.said.words[1:2]
            )
            if found.is_a_last_resort and names_something and _ALSO_BODILY.match(clause.words[0]):
                return False
            self._describe(doers, clause, False)
            return True
        self._carry_out(doers, clause, found)
        return True

    def _carry_out(self, doers: list[int], clause: Clause, found: Reckoning) -> None:
        shown, known = self._company.in_names(clause.words), len(self._properties.props)
        for each in self._predicates.deeds(doers, clause, found):
            deed = each if isinstance(each, str) else self.presence.admitted(each, clause, self._last)
            if isinstance(deed, str):
                self._cannot(shown, deed)
            else:
                self._add(done := self._properties.done(deed))
                if (deed.act, done.act) == ("pocket", "put_down"):
                    self._doubt(f"“{shown}”: it is too big for a pocket, so it is put down")
                self._predicates.carried(deed, found.said, self.presence.has_just_appeared(deed))
        if found.is_unsure and len(self._properties.props) > known:
            self._doubt(f"“{shown}” is about something that we have no prop for")
        elif found.act and ACTS[found.act].stands_in_for(shown):
            self._doubt(f"“{shown}” has no movement of its own, so the nearest is done")

    def _leave_open(self, doers: list[int], clause: Clause, is_an_aside: bool) -> None:
        shown = self._company.in_names(clause.words)
        if self._describe(doers, clause, is_an_aside) or delivery_in(shown):
            return
        if motion_for(shown):
            for each in doers:
                self._add(Deed(self._name(each), words=shown, meanwhile=each != doers[0]))
            return
        is_a_manner = is_an_aside and len(clause.words) == 1 and not clause.words[0].endswith("s")
        if not is_a_manner and not self._answered(doers, clause):
            self._cannot(shown, "there is no such movement")
            self.presence.shown += doers if not (is_an_aside or self.presence.has_begun) else ()

    def _answered(self, doers: list[int], clause: Clause) -> bool:
        """Acts on the model's answer, if there is one that fits. Without one, the question is noted."""
        shown, doer, line = self._company.in_names(clause.words), doers[0], self._line
        said = stripped(self._referents.with_roles(doer, clause.words))
        things = [
            *said.mentions,
            *self._referents.it(doer)[: 2 if {"it", "them"} & {*said.words} or not said.mentions else 0],
        ]
        others = tuple(self._name(each) for each in self._company.present if each != doer)
        context = f"{line.who} says: “{line.line[-MOST_CONTEXT:]}” " if line and _OBEYS.match(shown) else ""
        nouns = tuple(dict.fromkeys(each.noun.replace("_", " ") for each in things))
        question = Question(context + self._reading.text, self._name(doer), shown, others, nouns)
        if (answer := self._answers.get(question.key)) is None:
            self.questions.append(question)
        if not answer:
            return False
        restated = replace(
            clauses_of(f"@{doer} {self._names.numbered(answer)}")[0], subject=(), meanwhile=clause.meanwhile
        )
        if answer != NOTHING and not self._act(doers, restated, may_ask=False):
            return False
        self._reading = replace(self._reading, by="model")
        self._doubt(f"the model read “{shown}”" + " as no movement" * (answer == NOTHING))
        return True

    def _deny(self, doers: list[int], clause: Clause, is_an_aside: bool) -> None:
        """What is not done is no deed. But a speaker who doesn't look or move must be kept from it."""
        words = self._referents.in_names(doers[0], clause.words)
        others = [self._name(each) for each in self._company.present if each != doers[0]]
        if re.fullmatch(r"tr\w+ (?:hard )?to (?:smile|laugh)", words):
            self._act(doers, replace(clause, words=clause.words[-1:], form="verb"))
        elif _HELD_BACK.search(words) and is_plain(words, others, may_be_empty=True):
            for each in doers:
                self._add(Deed(self._name(each), words=words, meanwhile=is_an_aside, role="held"))

    def _describe(self, doers: list[int], clause: Clause, is_an_aside: bool) -> bool:
        """Words about someone that are no movement. Says whether they give a pause or a face."""
        is_new = self.presence.is_new(doers[0]) or (self._last is not None and self._last.act == "enter")
        self._predicates.carried(Deed(self._name(doers[0])), stripped(clause.words, has_verb=False), is_new)
        if silence := silence_in(" ".join(clause.words)):
            self._add(Deed(None, words=silence))
            return True
        if (face := face_for(clause.words)) and (is_an_aside or not self.presence.is_new(doers[0])):
            for each in (each for each in doers if each not in self._company.outside):
                self._add(Deed(self._name(each), words=face, meanwhile=bool(self._reading.deeds)))
            return True
        return False

    def _sound(self, text: str) -> bool:
        door, last = _DOOR.search(text.lower()), self._last
        if door and door[1] and last and last.act == "exit" and not (self._line and self._company.has_spoken):
            self._add(Deed(last.who, "slam", self._referents.named(DOOR, None)))
        elif name := sound_in(text) or (door and ("slam" if door[1] else "door")):
            self._add(Deed(None, words=f"{HEARS} the {name}"))
        else:
            return False
        return True

    def _scenery(self, clause: Clause) -> None:
        """ "Her phone lies face down beside it" says where a prop is, and an opening may name furniture."""
        said = stripped((*clause.subject, *clause.words), has_verb=False)
        user = self._doers[0] if self._doers else None
        prop = next(
            (each for each in said.mentions[:1] if each.role == "held" and "#" in "".join(said.words[:2])),
            None,
        )
        furniture = [each for each in said.mentions if each.role in ("surface", "seat")]
        beside = self._properties.last() if {"beside", "next"} & {*said.words} else None
        if prop and (furniture or beside):
            under = self._referents.named(furniture[-1], user) if furniture else beside
            self._properties.lies(self._referents.named(prop, user), under)
        elif not self.presence.has_begun:
            for each in furniture:
                self._referents.named(each, user)
        for each in re.findall(r"@(\d+) (\w+s)\b", " ".join(clause.words))[:1]:
            self._doubt(f"it may have {self._name(int(each[0]))} do something, and is read as description")

    def _add(self, deed: Deed) -> None:
        *earlier, last = self._reading.deeds or (None,)
        if last and (last.act, deed.act, deed.role) == ("enter", "stop", "implied"):
            self._reading = replace(
                self._reading, deeds=(*filter(None, earlier), replace(last, manner=JUST_INSIDE))
            )
        self._reading = replace(self._reading, deeds=(*self._reading.deeds, deed))
        self._last = deed if deed.who and deed.role != "held" else self._last

    def _doubt(self, why: str) -> None:
        self._reading = replace(self._reading, doubts=(*self._reading.doubts, why))

    def _cannot(self, words: str, why: str) -> None:
        self._reading = replace(self._reading, undone=(*self._reading.undone, f"“{words}”: {why}"))

    def _name(self, who: int) -> str:
        return self._company.people[who].name
