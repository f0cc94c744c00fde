"""Puts people where a script has them as its scene opens."""

import math
from collections.abc import Mapping
from dataclasses import replace

from core.program.planning.floor import Spot, along, bearing
from core.scene.breakdown.acts import acts_of
from core.scene.breakdown.furnishing import free_spot, spot_behind, spot_by
from core.scene.breakdown.sheet import Deed, SceneSheet
from core.scene.breakdown.suiting import is_held
from core.scene.staging.floor_plan import FloorPlan
from core.scene.staging.placing import Position
from core.world.seats import can_be_lain_on, places_on
from core.world.things import Set, Thing

SEATED = ("sit", "sit_on", "sit_at", "sit_beside", "sit_opposite")
_ON_THE_FLOOR = {
    **dict.fromkeys(("sit_floor", "sit_wall"), "sit"),
    **dict.fromkeys(("kneel", "kneel_by"), "kneel"),
    **dict.fromkeys(("crouch", "crouch_by", "crouch_behind"), "crouch"),
    "lie": "lie",
}
_POSED = (*SEATED, *_ON_THE_FLOOR, "lie_on", "perch")
_FROM_A_SEAT = (
    "stand",
    "sit_up",
    "feet_up",
    "feet_down",
    "cross_legs",
    "knees_up",
    "head_down",
)
"""Whoever does one of these before going anywhere was sitting."""
_AT_A_TABLE = ("read", "write", "eat", "type", "count", "sort", "head_down")
_BEGUN_THERE = acts_of("leaves_lying") - {"point_toward", "open", "close", "knock"} | {"lean_on", "bend_over"}
"""Whoever opens a scene with one of these is at the furniture already."""
_FACED = ("surface", "fixed", "flat")
AT_A_TABLE_M, BESIDE_M = 0.75, 0.9
FOR_THE_KNEE_M = 0.35
"""Someone who kneels has a foot ahead, and so is this much further from a thing."""


def positions_of(sheet: SceneSheet, stage: Set, called: Mapping[str, str]) -> dict[str, Position]:
    """By name. `called` has the set's own name for each thing of the script."""
    opening = _Opening(sheet, stage, called)
    found = {who: _first_state(sheet, who) for who in sheet.cast if who not in sheet.outside}
    # Those who are placed by someone else come last.
    for who, deed in sorted(
        found.items(), key=lambda pair: (not pair[1] or not pair[1].thing, bool(pair[1] and pair[1].other))
    ):
        opening.place(who, deed)
    return {who: opening.people.get(who, Position(present=False)) for who in sheet.cast}


def _first_state(sheet: SceneSheet, who: str) -> Deed | None:
    """What the script says, or else what it takes for granted: whoever gets up was sitting."""
    own = [each for each in sheet.deeds if each.who == who and each.role != "held"]
    said = [each for each in own if each.role == "position" and each.act != "hold"]
    posed = next((each for each in said if each.act in _POSED), next(iter(said), None))
    if posed and (posed.act != "stop" or posed.place):
        by = next((each.thing for each in said if each.act == "stand_at"), None)
        if by and posed.act == "sit":
            return replace(posed, act="sit_at", thing=by)
        return replace(posed, place=posed.place or by)
    kinds = {each.name: each.kind for each in sheet.props}
    for deed in () if posed else sheet.deeds:
        if deed.act == "help_up" and deed.other == who:
            return Deed(who, "sit_floor")
        if (deed.who == who and deed.act in _FROM_A_SEAT) or (deed.act in SEATED[3:] and deed.other == who):
            at = deed.thing if deed.act == "head_down" else deed.place
            return Deed(
                who,
                "lie_on"
                if (deed.act, kinds.get(at or "")) == ("sit_up", "bed")
                else "sit_at"
                if at
                else "sit",
                at,
            )
        if deed.who == who and (deed.act in _POSED or deed.act in acts_of("travels") or deed.act == "fall"):
            break
    if not (first := next((each for each in own if each.role != "position"), None)):
        return posed
    furniture = next((each for each in (first.place, first.thing) if each and not is_held(kinds[each])), None)
    if (
        not posed
        and first.act in _AT_A_TABLE
        and kinds.get(furniture or "") in (None, "table", "desk", "computer")
    ):
        return Deed(who, "sit_at", furniture) if furniture or first.act in ("type", "write") else None
    return Deed(who, "stand_at", furniture) if furniture and first.act in _BEGUN_THERE else posed


class _Opening:
    def __init__(self, sheet: SceneSheet, stage: Set, called: Mapping[str, str]) -> None:
        self._sheet, self._stage, self._called = sheet, stage, called
        self.people: dict[str, Position] = {}

    def place(self, who: str, deed: Deed | None) -> None:
        thing, place = (
            self._stage.thing(self._called.get(each or "", ""))
            for each in (deed and deed.thing, deed and deed.place)
        )
        mark = self._stage.marks.get(self._called.get((deed and deed.thing) or "", ""))
        other = self.people.get(deed.other or "") if deed else None
        if deed and deed.act in SEATED and other and other.posture == "sit" and not other.seat:
            deed = replace(deed, act="sit_floor")
        other = other if other and not other.anywhere else None
        if deed and (seat := self._seat(deed, thing or place, other)):
            people = {**self.people, who: Position()}
            plan = FloorPlan(self._stage, people, {each: each for each in people})
            lies = deed.act == "lie_on" and can_be_lain_on(seat)
            self.people[who] = (plan.lie if lies else plan.seat)(who, seat.name).people[who]
            return
        posture = _ON_THE_FLOOR.get(deed.act, "stand") if deed else "stand"
        by = next((each for each in (thing, place) if each and each.role != "held"), None)
        if posture in ("lie", "sit") or not (by or other or mark):
            self.people[who] = Position(posture=posture, anywhere=True)
            return
        aim: Spot = (0.0, -1.0)
        if by:
            is_behind = deed is not None and deed.act in ("go_behind", "crouch_behind")
            spot = (spot_behind if is_behind else spot_by)(self._stage, by, self._taken)
            aim = by.position[:2] if by.role in _FACED and by.kind != "tree" else aim
            if posture == "kneel" and aim == by.position[:2]:
                spot = free_spot(self._stage, along(spot, bearing(aim, spot), FOR_THE_KNEE_M), self._taken)
        elif other:
            aim, back = (other.x, other.y), math.radians(other.facing_deg)
            behind = (other.x - BESIDE_M * math.sin(back), other.y + BESIDE_M * math.cos(back))
            is_behind = deed is not None and deed.act == "stand_behind"
            spot = free_spot(
                self._stage, behind if is_behind else aim, self._taken, BESIDE_M * (not is_behind)
            )
        else:
            assert mark
            spot = free_spot(self._stage, (mark[0], mark[1]), self._taken)
        self.people[who] = Position(*spot, round(bearing(spot, aim)), posture=posture)

    @property
    def _taken(self) -> list[Spot]:
        return [(each.x, each.y) for each in self.people.values() if not each.anywhere]

    def _seat(self, deed: Deed, thing: Thing | None, other: Position | None) -> Thing | None:
        if deed.act == "perch" and thing and thing.role == "surface":
            return thing
        if deed.act not in (*SEATED, "lie_on", "perch"):
            return None
        taken = [each.seat for each in self.people.values()]
        free = [each for each in self._stage.of("seat") if taken.count(each.name) < len(places_on(each))]
        if thing in free:
            return thing
        if thing or other:
            near = thing.position[:2] if thing else (other.x, other.y) if other else (0, 0)
            is_shared = deed.act == "sit_beside"
            return min(
                free,
                key=lambda each: (not is_shared and each.name in taken, _apart(each, thing, near)),
                default=None,
            )
        words = f"{self._sheet.heading.lower()} {' '.join(self._called.values())}"
        tables = [each for each in self._stage.of("surface") if each.name in self._called.values()]
        seated = [each for each in self.people.values() if each.seat]
        # With no word on it, a seat that the scene names, or else one near whoever is seated.
        return min(
            free,
            key=lambda each: (
                each.name not in words and all(_apart(each, table, (0, 0)) > 0 for table in tables),
                math.dist(each.position[:2], (seated[0].x, seated[0].y)) if seated else 0,
            ),
            default=None,
        )


def seats_at(stage: Set, table: Thing) -> list[Thing]:
    return [each for each in stage.of("seat") if not _apart(each, table, (0, 0))]


def _apart(seat: Thing, table: Thing | None, near: Spot) -> float:
    """0 for any seat that is at the table, so that the set's own order chooses among those."""
    if table is None:
        return math.dist(seat.position[:2], near)
    return max(
        math.dist(seat.position[:2], table.position[:2]) - max(table.size[:2]) / 2 - AT_A_TABLE_M / 2, 0
    )
