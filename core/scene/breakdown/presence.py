"""Decides who is there as a scene opens, and how, from the first thing that each person does or says."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from core.scene.breakdown.acts import ACTS, MUTUAL, acts_of
from core.scene.breakdown.clauses import Clause
from core.scene.breakdown.company import Company
from core.scene.breakdown.mentions import stripped
from core.scene.breakdown.properties import Properties
from core.scene.breakdown.sheet import Deed
from core.scene.breakdown.verbs import verbs_of
from core.scene.breakdown.words import LISTS
from core.scene.staging.stage import JUST_INSIDE

_EAVESDROPS = {"listen", "eavesdrop"}
_FROM_OUTSIDE = ("enter", "knock")
_AT_THE_DOOR = ("enter", "knock", "slam", "close", "open", "pause")
_TAKEN_UP = ("lean_on", "lean_wall")
"""Someone who is found so stands there, and leans as the scene begins."""
_DOWN = frozenset(
    each for each in ACTS if each.split("_")[0] in ("sit", "kneel", "crouch", "lie", "fall", "perch")
)
_TRAVELS = acts_of("travels")
_ON_FOOT = _TRAVELS | {"stand", "lean_on"}
_ARRIVALS = frozenset(("approach", "go_over", "run_up", "walk_past", "go_to", "run_to", "cross", "follow"))
"""Someone who has not been seen comes in to do these."""
_REACTIONS = {"shove": ("stumble", "stumble_back", "flinch"), "slap": ("flinch",), "help_up": ("stand",)}
_REACTIONS |= {each: (each,) for each in MUTUAL}
"""What the other person does anyway, as a part of each act."""


class Presence:
    def __init__(self, company: Company, properties: Properties) -> None:
        self._company, self._properties = company, properties
        self.has_begun = False
        """Whether anyone who can be seen has spoken."""
        self._active: set[int] = set()
        """Those who have done or said something that can be seen."""
        self.shown: list[int] = []
        """Those who are introduced, or do something that can't be acted."""
        self._is_down: dict[int, bool] = {}
        self._newest: Deed | None = None
        self._is_after_a_line = self._is_door_open = False

    def goes_on(self, present: Mapping[int, bool]) -> None:
        """For a scene that is under way, with whether each person is there."""
        self.has_begun = True
        for who, is_there in present.items():
            self._company.meets(who, is_there)
            self._active |= {who} if is_there else set()

    def ends(self) -> None:
        """Whoever was `shown`, and did nothing that places them, was there all along."""
        for who in self.shown:
            self._company.meets(who)

    def is_new(self, who: int) -> bool:
        return who not in self._active

    def has_just_appeared(self, deed: Deed) -> bool:
        return deed is self._newest or deed.act == "enter"

    def speaks(self, who: int, unseen: str | None) -> None:
        self._is_after_a_line = True
        self._is_door_open &= unseen is not None
        if unseen != "over":
            self._company.meets(who, is_there=unseen is None)
            self._company.leads(who, is_speaking=True)
        if unseen is None:
            self.has_begun = True
            self._active.add(who)
            self._company.outside.discard(who)

    def door_is_heard(self, is_opened: bool) -> None:
        self._is_door_open = is_opened

    def admitted(self, deed: Deed, clause: Clause, last: Deed | None) -> Iterator[Deed | str]:
        """The deed as it stands in the scene, after an entrance if it needs one. Or why it can't be seen."""
        company, who, said = self._company, self._company.number(deed.who), stripped(clause.words)
        is_a_state = bool(LISTS["states"] & {*verbs_of(clause.words[0])}) and not {"down", "up"} & {
            *said.words[1:2]
        }
        is_a_state |= clause.words[0].endswith("ed")
        is_a_state = is_a_state if clause.is_a_state is None else clause.is_a_state
        is_after_the_door = self._is_door_open or (
            last is not None and (last.act, last.thing) == ("open", "door")
        )
        self._is_door_open = False
        is_unseen = who in company.outside or (
            who not in company.at_start and (self.has_begun or bool(company.at_start and not is_a_state))
        )
        if who in company.outside and _EAVESDROPS & {*verbs_of(clause.words[0])}:
            yield f"{deed.who} is outside, and can't be seen"
            return
        is_in_the_doorway = (
            is_after_the_door or deed.act == "lean_in" or any(each.kind == "door" for each in said.mentions)
        )
        if (
            is_unseen
            and is_in_the_doorway
            and deed.act in ("stand_at", "stop", "lean_wall", "lean_on", "lean_in")
        ):
            deed = Deed(deed.who, "enter", manner=JUST_INSIDE, meanwhile=deed.meanwhile)
        if deed.act == "exit" and who in company.outside and "to" in clause.words:
            deed = replace(deed, act="enter")
        returns = bool({"come", "return"} & {*verbs_of(clause.words[0])})
        comes_with = deed.act in ("bring_out", "hold") and returns
        arrives = (deed.act in _ARRIVALS and not deed.meanwhile) or (
            deed.act in ("stand_behind", "stand_beside") and not is_a_state
        )
        # The model says nothing of what is done off screen, so whoever it has act after leaving is back.
        arrives |= (
            clause.is_a_state is False and who in self._active and deed.act not in (*_AT_THE_DOOR, "exit")
        )
        if is_unseen and deed.act not in _FROM_OUTSIDE and (arrives or is_after_the_door or comes_with):
            if who in company.outside and who in self._active and not (returns or is_after_the_door):
                company.doubts.append(f"{deed.who} was taken to have left, and so comes in again")
            company.meets(who, is_there=False)
            self._note(who, entrance := Deed(deed.who, "enter", meanwhile=deed.meanwhile))
            yield entrance
            last = entrance
            if deed.act in ("go_over", "cross", "follow"):
                return
            deed = replace(deed, act="hold" if comes_with else deed.act, meanwhile=False)
        company.meets(who, is_there=deed.act not in _FROM_OUTSIDE)
        if deed.other:
            company.meets(company.number(deed.other))
        if who in company.outside and who in self._active and deed.act not in _AT_THE_DOOR:
            yield f"{deed.who} has left, and can't be seen"
            return
        yield self._placed(who, deed, last, is_a_state)

    def _placed(self, who: int, deed: Deed, last: Deed | None, is_a_state: bool) -> Deed:
        """It may be how they are found, or a part of what was just done."""
        company = self._company
        if deed.act == "enter" and who not in company.outside:
            deed = replace(
                deed,
                act="approach" if (other := company.other(who)) is not None else "step_forward",
                other=None if other is None else company.people[other].name,
                manner="",
                role="implied" if last and last.act == "enter" and last.who == deed.who else "acted",
            )
        elif deed.act == "hold" and company.newcomer == who and deed.thing and deed.who:
            self._properties.carries(deed.thing, deed.who)
            return replace(deed, role="implied")
        elif is_a_state and self.is_new(who) and who not in company.outside and deed.act in ACTS:
            deed = self._found(deed)
        elif (deed.act == "stand" and self._is_down.get(who) is False) or self._is_part_of(last, deed):
            deed = replace(deed, role="implied")
        self._newest = deed if self.is_new(who) else None
        self._is_after_a_line = False
        self._note(who, deed)
        return deed

    def _is_part_of(self, last: Deed | None, deed: Deed) -> bool:
        """As stopping is of a walk, and stumbling of being shoved."""
        if last is None or (self._is_after_a_line and deed.act in (last.act, "stop")):
            return False
        if deed.act == "stop":
            return last.who == deed.who and last.act in ("enter", "go_to", "approach", "go_over")
        if deed.act in ("sit", "sit_opposite", "sit_beside", "sit_at") and last.who == deed.who:
            return last.act == "sit_on"
        is_an_answer = last.other == deed.who and deed.other in (None, last.who)
        return is_an_answer and deed.act in _REACTIONS.get(last.act, ())

    def _found(self, deed: Deed) -> Deed:
        if deed.act == "hold" and deed.thing and deed.who:
            self._properties.carries(deed.thing, deed.who)
        if deed.act in ("stand", "stop"):
            return replace(deed, act="stop", role="position")
        return replace(deed, role="position") if ACTS[deed.act].opens and deed.act not in _TAKEN_UP else deed

    def _note(self, who: int, deed: Deed) -> None:
        if deed.role != "position":
            self._active.add(who)
        self._company.newcomer = who if deed.act == "enter" else None
        if deed.act in ("exit", "exit_with"):
            self._company.outside |= {self._company.number(each) for each in (deed.who, deed.other) if each}
        elif deed.act not in _AT_THE_DOOR[1:]:
            self._company.outside.discard(who)
        if deed.act in _DOWN or deed.act in _ON_FOOT:
            self._is_down[who] = deed.act in _DOWN
            (self._company.down.add if deed.act in _DOWN else self._company.down.discard)(who)
