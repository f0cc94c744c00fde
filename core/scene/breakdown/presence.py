"""Decides who is there as a scene opens, and how, from the first thing that each person does or says."""

from collections.abc import Mapping
from dataclasses import replace

from core.scene.breakdown.acts import ACTS, MUTUAL, verbs_of
from core.scene.breakdown.clauses import Clause
from core.scene.breakdown.company import Company
from core.scene.breakdown.mentions import stripped
from core.scene.breakdown.properties import Properties
from core.scene.breakdown.sheet import Deed
from core.scene.staging.stage import JUST_INSIDE

_STATES = frozenset(
    """be sit stand lie lean wait kneel crouch perch slouch lounge hunch huddle hover linger
    loiter lurk sprawl slump doze sleep seated work man tend hold carry cradle clutch nurse
    have with balance recline loom squat on curl""".split()  # noqa: SIM905
)
"""These verbs may tell how someone is found, and not what they do."""
_EAVESDROPS = {"listen", "eavesdrop"}
_FROM_OUTSIDE = ("enter", "knock")
_AT_THE_DOOR = ("enter", "knock", "slam", "close", "open", "pause")
_DOWN = (
    "sit",
    "sit_on",
    "sit_at",
    "sit_beside",
    "sit_opposite",
    "sit_floor",
    "kneel",
    "crouch",
    "lie",
    "fall",
)
_ON_FOOT = (
    "enter",
    "go_to",
    "stand_at",
    "approach",
    "walk_away",
    "pace",
    "stand",
    "lean_on",
    "step_back",
    "cross",
)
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
        self._is_after_a_line = False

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
        if unseen != "over":
            self._company.meets(who, is_there=unseen is None)
            self._company.leads(who, is_speaking=True)
        if unseen is None:
            self.has_begun = True
            self._active.add(who)
            self._company.outside.discard(who)

    def admitted(self, deed: Deed, clause: Clause, last: Deed | None) -> Deed | str:
        """The deed as it stands in the scene, or why it can't be seen."""
        company = self._company
        who = self._number(deed.who)
        said = stripped(clause.words)
        is_a_state = bool(_STATES & {*verbs_of(clause.words[0])}) and not {"down", "up"} & {*said.words[1:2]}
        is_in_the_doorway = deed.act in ("stand_at", "stop", "lean_wall") and (
            any(each.kind == "door" for each in said.mentions) or (last is not None and last.act == "open")
        )
        is_unseen = who in company.outside or (
            who not in company.at_start and (self.has_begun or bool(company.at_start and not is_a_state))
        )
        if who in company.outside and _EAVESDROPS & {*verbs_of(clause.words[0])}:
            return f"{deed.who} is outside, and can't be seen"
        if is_unseen and is_in_the_doorway:
            deed = Deed(deed.who, "enter", manner=JUST_INSIDE, meanwhile=deed.meanwhile)
        if deed.act == "exit" and who in company.outside and "to" in clause.words:
            deed = replace(deed, act="enter")
        arrives = deed.act in _FROM_OUTSIDE or (
            is_unseen and deed.act in ("approach", "walk_past", "go_to", "cross")
        )
        company.meets(who, is_there=not arrives)
        if deed.other:
            company.meets(self._number(deed.other))
        if who in company.outside and who in self._active and deed.act not in _AT_THE_DOOR and not arrives:
            return f"{deed.who} has left, and can't be seen"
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
            return last.who == deed.who and last.act in ("enter", "go_to", "approach")
        is_an_answer = last.other == deed.who and deed.other in (None, last.who)
        return is_an_answer and deed.act in _REACTIONS.get(last.act, ())

    def _found(self, deed: Deed) -> Deed:
        if deed.act == "hold" and deed.thing and deed.who:
            self._properties.carries(deed.thing, deed.who)
        if deed.act in ("stand", "stop"):
            return replace(deed, act="stop", role="position")
        return replace(deed, role="position") if ACTS[deed.act].opens else deed

    def _note(self, who: int, deed: Deed) -> None:
        if deed.role != "position":
            self._active.add(who)
        self._company.newcomer = who if deed.act == "enter" else None
        if deed.act == "exit":
            self._company.outside.add(who)
        elif deed.act not in _AT_THE_DOOR[1:]:
            self._company.outside.discard(who)
        if deed.act in _DOWN or deed.act in _ON_FOOT:
            self._is_down[who] = deed.act in _DOWN

    def _number(self, name: str | None) -> int:
        return next(number for number, each in enumerate(self._company.people) if each.name == name)
