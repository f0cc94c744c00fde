"""The world in one character's own coordinates, for verbs to read. It is updated as each verb is written."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import numpy as np

from core.base.errors import unknown
from core.body.rotations import about_z, from_quaternion, length, to_quaternion
from core.body.skeleton import Array
from core.world.containers import Kept, within
from core.world.curves import Curve
from core.world.fittings import fitting_of, fitting_track, setting_of
from core.world.movables import headings_of, opening, opens, slides, track_of
from core.world.props import can, part_of, prop_of
from core.world.seats import place_of
from core.world.solids import MovingSolids, Solids, solids_of
from core.world.things import Thing, key
from core.world.world import Presence, World
from core.world.worn import shed_with

STANDING_RADIUS_M, LIMB_RADIUS_M = 0.24, 0.12
LAST_RESORT_M = 2.0
"""People go this much further for a glass than drink from a bottle."""


class Refusal(Exception):
    """A verb can't be done here. The message names what is in the way."""


class Blocked(Refusal):
    """For want of a way there, which there might be if someone moved."""


Change = Literal["opens", "closes", "folds", "unfolds", "pinches", "swallows"]


@dataclass(frozen=True)
class Handover:
    """From this tick on a thing is in someone's hand or pocket, or is worn, or else rests in the world."""

    tick: float
    thing: str
    hand: tuple[str, str] | None = None
    """A character's id and a side."""
    place: tuple[float, ...] = ()
    """With its quaternion."""
    pocket: str | None = None
    flight: float = 0.0
    """It has been falling for so many ticks or, if it `glides`, sliding."""
    glides: bool = False
    change: Change | None = None
    """If so, it stays where it is and only its `part` moves."""
    wearer: str | None = None
    kept: Kept | None = None
    """If so, it is in or on another thing."""


def pose_of(world: World, thing: Thing, name: str | None = None) -> tuple[Array, Array]:
    """The place and turn of a thing, or of its part of that name."""
    if at := world.things.get(name or thing.name) or world.things.get(thing.name):
        return np.array(at[:3]), from_quaternion(np.array(at[3:]))
    return np.array(thing.position, dtype=float), about_z(thing.heading)


def is_swung(world: World, thing: Thing) -> bool:
    """Whether its `part` is: a book is open, or a letter folded."""
    return bool((pose_of(world, thing)[1] * pose_of(world, thing, part_of(thing))[1]).sum() < 2)


def hands_of(world: World, person: Presence) -> dict[str, str]:
    """What they hold, by side. A free hand helps with something that takes two."""
    things = [world.set.thing(name) for name in person.holding.values()]
    if len(things) == 1 and things[0] and prop_of(things[0]).hands == 2:
        return dict.fromkeys("LR", things[0].name)
    return dict(person.holding)


@dataclass
class WorldView:
    world: World
    who: str
    handovers: list[Handover] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.before, self.me = self.world, self.world.people[self.who]
        """The world and the person as the move finds them."""
        self.present, self.seat = self.me.present, None if self.me.support == "floor" else self.me.support
        self.hands = {who: hands_of(self.world, each) for who, each in self.world.people.items()}
        """What everyone holds, by side."""
        self.pockets = {who: list(each.pockets) for who, each in self.world.people.items()}
        self.wearing = {who: list(each.wearing) for who, each in self.world.people.items()}
        self.shed = {who: set(each.shed) for who, each in self.world.people.items()}
        self.kept = self.world.all_kept
        self._fittings: dict[Thing, Curve] = {}
        self._moved: dict[str, Array] = {}
        self._turned: dict[str, Array] = {}
        seat = self.world.arranged.thing(self.seat or "")
        self.along_seat = place_of(seat, self.me.place) if seat else 0.0
        """Where they sit on a seat for several."""
        self.in_use: dict[str, float] = {}
        """The tick until which someone else in this move is moving a door or a window, by its name."""
        self.fences = Solids.of([])
        """More that a walk must go round, for as long as a verb keeps it here."""
        self._overlooked = {self.who}
        self._shifts: dict[str, Curve] = {}
        self._furniture: dict[tuple[tuple[str, float], ...], Solids] = {}

    @property
    def holding(self) -> dict[str, str]:
        return self.hands[self.who]

    def shift(self, thing: Thing) -> Curve:
        """For a verb to key how far it moves a chair, a door or a window. See `core.world.movables`."""
        return self._shifts.setdefault(thing.name, Curve(opening(thing, self.world.things)))

    @property
    def shifts(self) -> dict[str, Curve]:
        """Those that have been keyed, by the thing's name."""
        return {name: curve for name, curve in self._shifts.items() if curve.ends >= 0}

    def fitting(self, thing: Thing) -> Curve:
        """For a verb to key a thing's door, drawer, curtains or light. See `core.world.fittings`."""
        return self._fittings.setdefault(thing, Curve(setting_of(thing, self.world.things)))

    def fitting_tracks(self, ticks: Array) -> dict[str, Array]:
        """[F, 7] for each that has been keyed, by the name of its track."""
        keyed = ((thing, curve) for thing, curve in self._fittings.items() if curve.ends >= 0)
        return {fitting_of(thing): fitting_track(thing, curve.at(ticks)) for thing, curve in keyed}

    def track(self, name: str, amounts: Array) -> Array:
        """[F, 7] in the world: the poses of that furniture when it is moved by these amounts."""
        thing = self.world.arranged.thing(name)
        assert thing, name
        return track_of(thing, amounts)

    def poses(self, amounts: Mapping[str, float]) -> dict[str, tuple[float, ...]]:
        return {name: tuple(self.track(name, np.array([each]))[0].tolist()) for name, each in amounts.items()}

    def furniture_with(self, amounts: Mapping[str, float]) -> Solids:
        """The furniture as the move found it, but for what is moved by these amounts."""
        if (state := tuple(amounts.items())) not in self._furniture:
            world = self.world
            solids = solids_of(world.set, {**world.things, **self.poses(amounts)}) if state else world.solids
            self._furniture[state] = solids.seen_from(self.me.place, self.me.heading)
        return self._furniture[state]

    def furniture_at(self, tick: float) -> Solids:
        return self.furniture_with({name: each.at(np.array([tick]))[0] for name, each in self.shifts.items()})

    @property
    def amounts(self) -> dict[str, float]:
        """How far each has been moved once all that is written is done."""
        return {name: float(each.last) for name, each in self.shifts.items()}

    @property
    def furniture(self) -> Solids:
        """Once all that is written is done."""
        return self.furniture_with(self.amounts)

    def furniture_during(self, ticks: Array) -> tuple[Solids, list[MovingSolids]]:
        """What keeps still, and what they move."""
        moving, still = [], self.furniture_with({})
        for name, curve in self.shifts.items():
            track = self.track(name, curve.at(ticks))
            half = (headings_of(track) - self.me.heading) / 2
            own = np.c_[self.me.to_own(track[:, :3]), track[:, 3:5], np.sin(half), np.cos(half)]
            moving.append(MovingSolids.of(self.thing(name), own))
        return still.only([name not in self.shifts for name in still.names]), moving

    @property
    def obstacles(self) -> Solids:
        """The furniture, and the other people."""
        return self.furniture + self.people + self.fences

    @cached_property
    def people(self) -> Solids:
        """A drum round each of the others."""
        people = self.world.people
        others = (each for who, each in people.items() if who not in self._overlooked and each.present)
        drums = [
            (each.name or "someone", (x, y, 2 * radius, 2 * radius, 0, each.body.height), 0.0, radius)
            for each in others
            for x, y, radius in footprint(each)
        ]
        return Solids.of(drums).seen_from(self.me.place, self.me.heading)

    def overlook(self, people: Iterable[str]) -> None:
        """They are no obstacle from now on, to find out where a walk would go without them."""
        self._overlooked.update(people)
        vars(self).pop("people", None)

    def relocate(self, who: str, person: Presence) -> None:
        """Someone else has been moved by a verb for two."""
        self.world = self.world.with_person(who, person)
        vars(self).pop("people", None)

    def find(self, name: str) -> Thing | str | Array:
        """A thing, a person's id, or a mark's spot."""
        stage, others = (
            self.world.set,
            {who: each for who, each in self.world.people.items() if who != self.who},
        )
        for who, person in others.items():
            if key(name) in (key(person.name), who):
                if not person.present:
                    raise Refusal(f"{person.name or who} has left the scene")
                return who
        if thing := stage.thing(name):
            return thing
        for mark, spot in stage.marks.items():
            if key(mark) == key(name):
                return self.me.to_own([*spot[:2], 0])
        names = [
            *(each.name for each in stage.things),
            *stage.marks,
            *(each.name for each in others.values()),
        ]
        raise Refusal(
            unknown("name", name, filter(None, names))
            if names
            else f"there is no {name[:60]!r}: this set is empty"
        )

    def thing(self, name: str) -> Thing:
        if isinstance(found := self.find(name), Thing):
            return found
        raise Refusal(f"{name[:60]!r} is not a thing")

    def person(self, name: str) -> tuple[str, Presence]:
        if isinstance(found := self.find(name), str):
            return found, self.world.people[found]
        raise Refusal(f"{name[:60]!r} is not a person")

    def place(self, thing: Thing) -> Array:
        """Where it is now."""
        if thing.name in self.kept:
            return self._kept_pose(thing)[0]
        if thing.name in self._moved:
            return self._moved[thing.name]
        if opens(thing):
            return self.me.to_own(thing.position)
        if slides(thing) and thing.name in self._shifts:
            return self.me.to_own(self.track(thing.name, self._shifts[thing.name].last[None])[0, :3])
        return self.me.to_own(self.world.things.get(thing.name, thing.position)[:3])

    def turn(self, thing: Thing) -> Array:
        """How a thing that can be held is turned now."""
        if thing.name in self.kept:
            return self._kept_pose(thing)[1]
        return self._turned.get(thing.name, about_z(-self.me.heading) @ pose_of(self.world, thing)[1])

    def pose(self, thing: Thing) -> tuple[Array, Array]:
        """Its place and turn now. A door's are those of its leaf."""
        if thing.kind != "door":
            return self.place(thing), self.turn(thing)
        pose = self.track(thing.name, self.shift(thing).last[None])[0]
        return self.me.to_own(pose[:3]), about_z(headings_of(pose) - self.me.heading)

    def _kept_pose(self, thing: Thing) -> tuple[Array, Array]:
        kept = self.kept[thing.name]
        return within(self.world.set, kept, *self.pose(self.thing(kept.by)))

    def container(self, thing: Thing) -> Thing | None:
        """What it is inside, out of sight."""
        kept = self.kept.get(thing.name)
        return self.thing(kept.by) if kept and not kept.pose else None

    def keep(self, tick: float, thing: Thing, keeper: Thing, is_inside: bool = True) -> None:
        """From this tick on it goes with another thing: inside it, or else just as it now lies."""
        (place, turn), own = self.pose(keeper), tuple[float, ...]()
        if not is_inside:
            own = (*(self.place(thing) - place) @ turn, *to_quaternion(turn.T @ self.turn(thing)))
        self.handovers.append(Handover(tick, thing.name, kept=Kept(keeper.name, tuple(map(float, own)))))
        self.follow(self.handovers[-1])

    def heading(self, thing: Thing) -> float:
        return thing.heading - self.me.heading

    def beside(self, thing: Thing, x: float, y: float, z: float = 0) -> Array:
        """A point of the thing's own frame."""
        return self.place(thing) + about_z(self.heading(thing)) @ [x, y, z]

    def point(self, name: str) -> Array:
        """What to look at: someone's eyes, or the part of a thing that matters."""
        found = self.find(name)
        if isinstance(found, str):
            return self.me.to_own(self.world.people[found].eyes)
        if isinstance(found, Thing):
            up = found.seat_m or found.size[2] * (1 if found.role == "surface" else 0.6)
            return self.place(found) + np.array([0, 0, up])
        return found

    def sit_on(self, seat: Thing, along: float = 0.0) -> None:
        self.seat, self.along_seat = seat.name, along

    def holder(self, thing: Thing) -> str | None:
        """Who has it, in a hand, in a pocket or on."""
        return next((who for who in self.hands if thing.name in self.belongings(who)), None)

    def wearer(self, thing: Thing) -> str | None:
        return next((who for who, own in self.wearing.items() if thing.name in own), None)

    def belongings(self, who: str) -> tuple[str, ...]:
        return (*self.hands[who].values(), *self.pockets[who], *self.wearing[who])

    def put_on(self, tick: float, thing: Thing, who: str) -> None:
        self.adopt(Handover(tick, thing.name, wearer=who))

    def handiest(self, use: str, spot: Array) -> Thing | None:
        """What has that use: in their own hand, or else in their pocket, or else lying nearest to a spot."""
        things = [
            each for each in self.world.set.things if can(each, use) and self.holder(each) in (None, self.who)
        ]
        return min(
            things,
            key=lambda each: (
                each.name not in self.holding.values(),
                not self.holder(each),
                float(length((self.place(each) - spot)[:2]))
                + LAST_RESORT_M * (use == "drink" and can(each, "pour")),
            ),
            default=None,
        )

    def is_open(self, thing: Thing) -> bool:
        changes = [each.change for each in self.handovers if each.thing == thing.name and each.change]
        return changes[-1] == "opens" if changes else is_swung(self.world, thing)

    def is_folded(self, thing: Thing) -> bool:
        changes = [each.change for each in self.handovers if each.thing == thing.name and each.change]
        return can(thing, "fold") and (changes[-1] == "folds" if changes else is_swung(self.world, thing))

    def change(self, tick: float, thing: Thing, change: Change, hand: tuple[str, str] | None = None) -> None:
        self.handovers.append(Handover(tick, thing.name, hand, change=change))

    def hand_over(
        self,
        tick: float,
        thing: Thing,
        hand: tuple[str, str] | None,
        place: Array | None = None,
        turn: Array | None = None,
        *,
        pocket: str | None = None,
        flight: float = 0.0,
        glides: bool = False,
    ) -> None:
        at: tuple[float, ...] = ()
        if place is not None and turn is not None:
            self._moved[thing.name], self._turned[thing.name] = place, turn
            at = tuple(
                np.r_[self.me.to_world(place), to_quaternion(about_z(self.me.heading) @ turn)].tolist()
            )
        self.handovers.append(Handover(tick, thing.name, hand, at, pocket, flight, glides))
        self.follow(self.handovers[-1])

    def adopt(self, handover: Handover) -> None:
        """One that was written on someone else's tracks."""
        if handover.place:
            self._moved[handover.thing] = self.me.to_own(handover.place[:3])
            self._turned[handover.thing] = about_z(-self.me.heading) @ from_quaternion(
                np.array(handover.place[3:])
            )
        self.handovers.append(handover)
        self.follow(handover)

    def follow(self, handover: Handover) -> None:
        """Bring everyone's hands and pockets up to date with it."""
        name, hand = handover.thing, handover.hand
        if handover.change:
            return
        self.kept.pop(name, None)
        self.kept |= {name: handover.kept} if handover.kept else {}
        for who, hands in self.hands.items():
            for side in [side for side, held in hands.items() if held == name]:
                del hands[side]
            self.pockets[who] = [each for each in self.pockets[who] if each != name] + [name] * (
                handover.pocket == who
            )
            if name in self.wearing[who]:
                self.wearing[who].remove(name)
                self.shed[who] |= shed_with(self.world.people[who].body.look, self.thing(name))
        if handover.wearer:
            self.wearing[handover.wearer].append(name)
        if hand:
            self.hands[hand[0]] |= dict.fromkeys(
                "LR" if prop_of(self.thing(name)).hands == 2 else hand[1], name
            )


def footprint(person: Presence) -> list[tuple[float, float, float]]:
    """The x, y and radius of circles that cover someone, in the world."""
    s = person.body.scale
    if person.posture == "stand" or person.tail is None:
        return [(*person.place, max(STANDING_RADIUS_M * s, person.body.capsules["head"].radius))]
    posed = person.tail.posed
    limbs = ("head", "lowerleg01.L", "lowerleg01.R", "toe3-1.L", "toe3-1.R")
    radii = {"root": STANDING_RADIUS_M, "spine01": STANDING_RADIUS_M, **dict.fromkeys(limbs, LIMB_RADIUS_M)}
    return [
        (posed.place(bone)[-1, 0], posed.place(bone)[-1, 1], radius * s) for bone, radius in radii.items()
    ]
