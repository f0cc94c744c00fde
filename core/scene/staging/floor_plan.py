"""An editable top-down plan of a set and its people. It is immutable: each change returns a new plan."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import ValidationError

from core.base.errors import BadInput, unknown
from core.base.form_errors import causes_of
from core.body.rotations import about_z
from core.scene.staging.placing import Position
from core.world.movables import opens
from core.world.seats import can_be_lain_on, place_of, places_on
from core.world.set_files import FURTHEST_M, ThingForm, set_to_json, with_mark, with_thing
from core.world.solids import boxes_of, solids_of
from core.world.things import Set, Thing, key
from core.world.time_of_day import at_time
from core.world.world import World

STANDING_ROOM_M, APART_M = 0.2, 0.5
_SHOWN = ("x", "y", "facing_deg", "seat", "present", "posture")


@dataclass(frozen=True)
class FloorPlan:
    set: Set
    people: Mapping[str, Position]
    """By id."""
    names: Mapping[str, str]
    lying: Mapping[str, Thing] = field(default_factory=dict)
    """Things that the scene has moved, where they now lie."""
    held: Mapping[str, str] = field(default_factory=dict)
    """Who has each thing that is in a hand or a pocket, or is worn."""
    placed: tuple[str, ...] = ()
    """Those whom the director has moved."""

    @classmethod
    def of(cls, world: World) -> "FloorPlan":
        people = world.people.items()
        held = {name: who for who, each in people for name in each.belongings}
        # A set has no way to say that a thing rides on one in a hand, so there it is inside it.
        inside = {name: each.by for name, each in world.all_kept.items() if not each.pose or each.by in held}
        lying = {
            each.name: replace(each, position=(at[0], at[1], at[2]), inside=inside.get(each.name))
            for each in world.set.things
            if (at := world.things.get(each.name)) and not opens(each)
        }
        return cls(
            world.set,
            {who: Position.of(each) for who, each in people},
            {who: each.name for who, each in people},
            lying,
            held,
        )

    @property
    def things(self) -> list[Thing]:
        return [self.lying.get(each.name, each) for each in self.set.things]

    @property
    def all_names(self) -> list[str]:
        return [*self.names.values(), *(each.name for each in self.things), *self.set.marks]

    def find(self, name: str) -> Thing | str | None:
        """A thing, or a person's id, or None for a mark."""
        for who in self.people:
            if key(name) in (who, key(self.names[who])):
                return who
        if thing := next((each for each in self.things if each.name == key(name)), None):
            return thing
        if key(name) not in self.set.marks:
            raise BadInput(unknown("name", name, self.all_names))
        return None

    def where(self, name: str) -> tuple[float, float, float]:
        """x, y and the facing in degrees."""
        found = self.find(name)
        if isinstance(found, Thing):
            return (*found.position[:2], math.degrees(found.heading))
        if found is None:
            x, y = self.set.marks[key(name)]
            return x, y, 0.0
        each = self.people[found]
        return each.x, each.y, each.facing_deg

    def describe(self, name: str) -> str:
        found, facing = self.find(name), f"facing {self.where(name)[2]:.0f}°"
        if found is None:
            return "a mark"
        if isinstance(found, Thing):
            holder = self.names.get(self.held.get(found.name, ""))
            return f"with {holder}" if holder else f"{found.kind.replace('_', ' ')}, {facing}"
        seat = (self.people[found].seat or "").replace("_", " ")
        return "outside" if not self.people[found].present else f"on the {seat}" if seat else facing

    def in_set(self, stage: Set) -> "FloorPlan":
        people = {
            who: replace(_seated(each, None), holding=(), pockets=(), wearing=(), shed=())
            for who, each in self.people.items()
        }
        return self if stage == self.set else replace(self, set=stage, people=people, lying={}, held={})

    def at_time(self, time: str | None) -> "FloorPlan":
        """By `day` or by `night`. Everyone and everything stays where it is."""
        return replace(self, set=at_time(self.set, time))

    def add(self, what: str | Path, x: float, y: float, **fields: Any) -> "FloorPlan":
        """A kind of thing or a mesh's file, with the fields of a set's file. It is the last of `things`."""
        fields |= {"file": str(what)} if isinstance(what, Path) else {"kind": what}
        try:
            stage = with_thing(self.set, ThingForm(at=[x, y], **fields))
        except ValidationError as error:
            raise BadInput(f"That is not a thing: {'; '.join(causes_of(error, ThingForm))}.") from None
        plan, new = replace(self, set=stage), stage.things[-1]
        self._require_unlike_people(new.name)
        return plan._with(plan._resting(new))

    def mark(self, name: str, x: float, y: float) -> "FloorPlan":
        self._require_unlike_people(name)
        others = {each: spot for each, spot in self.set.marks.items() if each != key(name)}
        return replace(self, set=with_mark(replace(self.set, marks=others), name, _spot(x, y)))

    def move(self, name: str, x: float, y: float, facing_deg: float | None = None) -> "FloorPlan":
        """What lies on a thing goes with it. A person who is moved on to a free seat sits there."""
        found, (x, y) = self.find(name), _spot(x, y)
        degrees = self.where(name)[2] if facing_deg is None else facing_deg
        if not math.isfinite(degrees):
            raise BadInput("A facing is a number of degrees.")
        degrees = (degrees + 180) % 360 - 180
        if found is None:
            return self.mark(name, x, y)
        if isinstance(found, str):
            seats = (each for each in self.things if each.role == "seat" and _covers(each, x, y))
            moved = replace(self.people[found], x=x, y=y, facing_deg=degrees, present=True)
            return self._placing(found, _seated(moved, next((each.name for each in seats), None)))
        if found.name in self.held:
            raise BadInput(f"{self.names[self.held[found.name]]} has {found.words}.")
        new = replace(found, position=(x, y, found.position[2]), heading=math.radians(degrees))
        plan, turn = self._with(self._resting(new)), new.heading - found.heading
        for each in self._on(found):
            at = complex(*each.position[:2]) - complex(*found.position[:2])
            at = at * complex(math.cos(turn), math.sin(turn)) + complex(x, y)
            plan = plan._with(
                replace(each, position=(at.real, at.imag, each.position[2]), heading=each.heading + turn)
            )
        return plan

    def seat(self, who: str, seat: str) -> "FloorPlan":
        """On a seat, or on the edge of a table, a desk or a counter."""
        if isinstance(found := self.find(seat), Thing) and found.role == "surface":
            plan = self.move(who, *found.position[:2], self.where(seat)[2])
            return plan._changing(who, seat=found.name, posture="sit")
        if not isinstance(found, Thing) or found.role != "seat":
            raise BadInput(unknown("seat", seat, (each.name for each in self.set.of("seat"))))
        others = (
            each for name, each in self.people.items() if each.seat == found.name and name != self.find(who)
        )
        taken = [place_of(found, (each.x, each.y)) for each in others]
        along = max(places_on(found), key=lambda x: min((abs(x - each) for each in taken), default=0))
        x, y, _ = about_z(found.heading) @ [along, 0, 0] + found.position
        return self.move(who, x, y, self.where(seat)[2])

    def lie(self, who: str, seat: str) -> "FloorPlan":
        """On a bed, a sofa or a bench."""
        if not isinstance(found := self.find(seat), Thing) or not can_be_lain_on(found):
            raise BadInput(unknown("bed", seat, (each.name for each in self.things if can_be_lain_on(each))))
        return self.seat(who, seat)._changing(who, posture="lie")

    def remove(self, name: str) -> "FloorPlan":
        """A person goes out of sight, and comes in with their next move."""
        found = self.find(name)
        if isinstance(found, str):
            return self._placing(
                found, replace(self.people[found], seat=None, present=False, posture="stand")
            )
        if found is None:
            marks = {each: spot for each, spot in self.set.marks.items() if each != key(name)}
            return replace(self, set=replace(self.set, marks=marks))
        plan = replace(
            self,
            set=replace(self.set, things=tuple(each for each in self.set.things if each.name != found.name)),
        )
        for each in self._on(found):
            plan = plan._with(plan._resting(each))
        return replace(plan, held={each: who for each, who in self.held.items() if each != found.name})

    def problems(self) -> list[str]:
        """What keeps it from being used."""
        found, solids, standing = (
            [],
            solids_of(replace(self.set, things=tuple(self.things))),
            {who: each for who, each in self.people.items() if each.present},
        )
        for who, each in standing.items():
            name, spot = self.names[who], np.array([each.x, each.y])
            if each.seat and not self.set.thing(each.seat):
                found.append(f"{name} is sitting on the {each.seat.replace('_', ' ')}, which is gone")
            elif not each.seat and solids.clearance(spot) < STANDING_ROOM_M:
                found.append(f"{name} is standing in the {solids.nearest(spot).replace('_', ' ')}")
            for other, theirs in standing.items():
                is_near = each.seat == theirs.seat and math.dist(spot, (theirs.x, theirs.y)) < APART_M
                if each.seat == theirs.seat and (seat := self.set.thing(each.seat or "")):
                    apart = place_of(seat, (each.x, each.y)) - place_of(seat, (theirs.x, theirs.y))
                    lying = [each.posture, theirs.posture].count("lie")
                    is_near = seat.role == "seat" and (abs(apart) < APART_M or lying > (seat.kind == "bed"))
                if other < who and is_near and {who, other} & {*self.placed}:
                    found.append(f"{self.names[other]} and {name} are in the same place")
        return found

    def to_json(self) -> dict[str, Any]:
        people = [
            {"name": self.names[who], **{name: getattr(each, name) for name in _SHOWN}}
            for who, each in self.people.items()
        ]
        shown = set_to_json(replace(self.set, things=tuple(self.things)))
        return {**shown, "people": people, "held": {name: self.names[who] for name, who in self.held.items()}}

    def _placing(self, who: str, position: Position) -> "FloorPlan":
        return replace(
            self, people={**self.people, who: position}, placed=tuple(dict.fromkeys((*self.placed, who)))
        )

    def _changing(self, name: str, **fields: Any) -> "FloorPlan":
        if not isinstance(who := self.find(name), str):
            raise BadInput(unknown("character", name, self.names.values()))
        return self._placing(who, replace(self.people[who], **fields))

    def _with(self, thing: Thing) -> "FloorPlan":
        things = tuple(thing if each.name == thing.name else each for each in self.set.things)
        lying = {name: each for name, each in self.lying.items() if name != thing.name}
        return replace(self, set=replace(self.set, things=things), lying=lying)

    def _resting(self, thing: Thing) -> Thing:
        """Something to hold lies on whatever is under it."""
        if thing.role != "held":
            return thing
        x, y, _ = thing.position
        under = (each for each in self.things if each.role in ("surface", "seat") and _covers(each, x, y))
        tops = (each.position[2] + (each.seat_m or each.size[2]) for each in under)
        return replace(thing, position=(x, y, max(tops, default=0.0)))

    def _on(self, under: Thing) -> list[Thing]:
        loose = (each for each in self.things if each.role == "held" and each.name not in self.held)
        return [
            each
            for each in loose
            if each.position[2] > 0.1 and boxes_of(under) and _covers(under, *each.position[:2])
        ]

    def _require_unlike_people(self, name: str) -> None:
        if key(name) in map(key, self.names.values()):
            raise BadInput(f"{name!r} is someone's name. Choose another.")


def _seated(position: Position, seat: str | None) -> Position:
    """On that seat, or on none. Whoever is taken off one stands."""
    return replace(
        position, seat=seat, posture="sit" if seat else "stand" if position.seat else position.posture
    )


def _spot(x: float, y: float) -> tuple[float, float]:
    if not (abs(x) <= FURTHEST_M and abs(y) <= FURTHEST_M):
        raise BadInput(f"A place is within {FURTHEST_M} m of the middle.")
    return round(x, 3), round(y, 3)


def _covers(thing: Thing, x: float, y: float) -> bool:
    own = (complex(x, y) - complex(*thing.position[:2])) * complex(
        math.cos(thing.heading), -math.sin(thing.heading)
    )
    return abs(own.real) <= thing.size[0] / 2 and abs(own.imag) <= thing.size[1] / 2
