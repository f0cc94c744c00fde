"""Places people in a `World` without animation: when a scene opens, and after a cut or a change of set."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Any, cast

import numpy as np

from core.base.errors import BadInput, unknown
from core.base.stored import from_stored, with_tuples
from core.body.body import Body
from core.body.rotations import about_z, length
from core.motion.compiler import compile_program
from core.motion.tracks.seating import Fit
from core.motion.tracks.world_view import Refusal, WorldView, footprint
from core.motion.verbs.feet.approach import facing
from core.motion.verbs.postures.edges import edge_fit, free_edges
from core.motion.verbs.postures.lying import hips_along
from core.motion.verbs.postures.seats import free_places
from core.motion.verbs.postures.tables import LEAST_SCOOT_M, table_at
from core.motion.verbs.things.doors import offstage
from core.program.schema import ClipSettings, Program, Vector
from core.scene.staging.stage import opening_world
from core.world.props import can, prop_of, whole_of
from core.world.seats import can_be_lain_on, place_of
from core.world.solids import has_room
from core.world.things import Set, Thing, key
from core.world.world import Presence, World
from core.world.worn import GARMENTS, worn_as
from grammars.vocabulary import POSTURES

FLOOR_ROOM_M = 0.35
"""Round each part of someone who is on the floor."""
_SHIFTS = sorted(product([n * 0.4 for n in range(-6, 7)], repeat=2), key=lambda each: math.hypot(*each))


@dataclass(frozen=True)
class Position:
    """Where the director wants someone."""

    x: float = 0.0
    y: float = 0.0
    facing_deg: float = 0.0
    seat: str | None = None
    present: bool = True
    posture: str = "stand"
    """One of `POSTURES`. Whoever has a seat sits on it, unless this is `lie`."""
    holding: tuple[str, ...] = ()
    """Names of the set's things. The first goes in the right hand."""
    pockets: tuple[str, ...] = ()
    anywhere: bool = False
    """Whether they find room for themselves, whatever `x`, `y` and `facing_deg` say."""
    wearing: tuple[str, ...] = ()
    """Props that they have on. Each stands for their look's own garment of its kind, if that has one."""
    shed: tuple[str, ...] = ()
    """Kinds of garment, such as "coat", that their look has and that they are not now in."""

    @classmethod
    def of(cls, person: Presence) -> "Position":
        seat = None if person.support == "floor" else person.support
        # Someone seated is where their hips are.
        place = person.tail.posed.place("root")[-1, :2] if seat and person.tail else person.place
        x, y = (round(float(each), 2) for each in place)
        facing_deg = round((math.degrees(person.heading) + 180) % 360 - 180)
        holding = tuple(dict.fromkeys(person.holding[side] for side in "RL" if side in person.holding))
        here = cls(x, y, facing_deg, seat, person.present, person.posture, holding, person.pockets)
        return replace(here, wearing=person.wearing, shed=person.shed)

    @property
    def belongings(self) -> tuple[str, ...]:
        return (*self.holding, *self.pockets, *self.wearing)

    @property
    def has_spot(self) -> bool:
        """Whether `x` and `y` say anything. Someone who is given a seat, or is outside, needs neither."""
        return not self.anywhere and bool(self.x or self.y or (self.present and not self.seat))


def position_from_stored(data: Mapping[str, Any]) -> Position:
    return from_stored(Position, with_tuples(data))


def require_possible(position: Position, stage: Set) -> None:
    """Raise `BadInput` if nobody could be so in this set."""
    if position.posture not in POSTURES:
        raise BadInput(unknown("posture", position.posture, POSTURES))
    seats = [each.name for each in (*stage.of("seat"), *stage.of("surface"))]
    if position.seat and key(position.seat) not in seats:
        raise BadInput(unknown("seat", position.seat, seats))
    if (seat := stage.thing(position.seat or "")) and position.posture == "lie" and not can_be_lain_on(seat):
        raise BadInput(f"Nobody can lie on {seat.words}. That takes a bed, a sofa or a bench.")
    props = [each.name for each in stage.of("held")]
    if stranger := next((each for each in position.belongings if key(each) not in props), ""):
        raise BadInput(unknown("prop", stranger, props))
    held = _props(stage, position.holding)
    if sum(prop_of(each).hands for each in held) > 2:
        raise BadInput(f"Two hands can't hold {' and '.join(each.words for each in held)}.")
    if big := next((each for each in _props(stage, position.pockets) if not can(each, "pocket")), None):
        raise BadInput(f"{big.words.capitalize()} does not go in a pocket.")
    if odd := next((each for each in _props(stage, position.wearing) if not worn_as(each)), None):
        raise BadInput(f"{odd.words.capitalize()} can't be worn.")
    if stranger := next((each for each in position.shed if each not in GARMENTS), ""):
        raise BadInput(unknown("garment", stranger, GARMENTS))


def opened(bodies: Mapping[str, Body], stage: Set, positions: Mapping[str, Position]) -> World:
    """Whoever has no position stands where a scene usually opens, or as near as there is room."""
    positions = {who: each for who, each in positions.items() if who in bodies}
    fixed = {who: spot for who, each in positions.items() if each.present and (spot := _spot(each, stage))}
    unplaced = [who for who, each in positions.items() if not (each.present or each.has_spot)]
    world = opening_world({who: each for who, each in bodies.items() if who not in unplaced}, stage, fixed)
    for who, each in positions.items():
        if not each.present:
            world = waiting_outside(world, who, bodies[who])
        elif who in fixed:
            world = world.with_person(who, Presence(bodies[who], fixed[who], math.radians(each.facing_deg)))
        world = _posed(world, who, each)
    return replace(world, people={who: world.people[who] for who in bodies})


def _spot(position: Position, stage: Set) -> tuple[float, float] | None:
    if position.has_spot:
        return position.x, position.y
    return seat.position[:2] if (seat := stage.thing(position.seat or "")) else None


def _props(stage: Set, names: Sequence[str]) -> list[Thing]:
    """Those that the set still has."""
    return [each for each in map(stage.thing, names) if each and each.role == "held"]


def _posed(world: World, who: str, position: Position) -> World:
    """With someone in their posture, and with their things."""
    held, pockets = _props(world.set, position.holding), _props(world.set, position.pockets)
    sides = [each.name for each in held for _ in range(prop_of(each).hands)]
    holding = dict(zip("RL", sides, strict=False))
    person = replace(world.people[who], holding=holding, pockets=tuple(each.name for each in pockets))
    worn = _props(world.set, position.wearing)
    shed = {*position.shed, *(each.kind for each in worn if worn_as(each) in GARMENTS)}
    person = replace(person, wearing=tuple(each.name for each in worn), shed=tuple(sorted(shed)))
    world = world.with_person(who, person)
    if position.present and position.seat:
        return seated(world, who, position.seat, position.posture)
    if position.present and position.posture != "stand":
        person = replace(person, posture=position.posture)
        person = _with_floor_room(world, who, person) if position.anywhere else person
    return _settled(world, who, person) if person.belongings or person.posture != "stand" else world


def _with_floor_room(world: World, who: str, person: Presence) -> Presence:
    """As near as can be to where they are, but with their whole length clear of people and furniture."""
    covered = np.array(footprint(_settled(world, who, person).people[who]))
    own = person.to_own(np.c_[covered[:, :2], 0 * covered[:, 2]])
    others = [each for other, each in world.people.items() if other != who and each.present]
    taken = np.array([circle[:2] for each in others for circle in footprint(each)]).reshape(-1, 2)
    for (x, y), turn in product(_SHIFTS, (0, math.pi / 2, -math.pi / 2)):
        tried = replace(
            person, place=(person.place[0] + x, person.place[1] + y), heading=person.heading + turn
        )
        spots = tried.to_world(own)[:, :2]
        is_apart = length(spots[:, None] - taken).min(initial=np.inf) >= 2 * FLOOR_ROOM_M
        if is_apart and has_room(world.set, world.solids, spots, FLOOR_ROOM_M).all():
            return tried
    return person


def waiting_outside(world: World, who: str, body: Body) -> World:
    """With one more person, out of sight, from where they will walk in."""
    world = world.with_person(who, Presence(body))
    spot, _ = offstage(WorldView(world, who), np.zeros(2))
    x, y = spot.tolist()
    return world.with_person(who, Presence(body, (x, y), facing(spot, np.zeros(2)), present=False))


def seated(world: World, who: str, name: str | None, posture: str = "sit") -> World:
    """With them on that seat or that table, if there is such a one. They sit, unless they are to `lie`."""
    person, seat = world.people[who], world.arranged.thing(name or "")
    if seat and seat.role == "surface":
        return _on_the_edge(world, who, seat)
    if seat is None or seat.role != "seat":
        return world
    fit, scenery = Fit.of(person.body, seat), WorldView(world, who)
    if (table := table_at(scenery, seat, fit)) and table.close_m < -LEAST_SCOOT_M / 2:
        # A chair that is pushed right under its table comes out to make room for them.
        moved = scenery.poses({seat.name: -table.close_m})
        world = replace(world, things={**world.things, **moved})
        seat = replace(seat, position=cast(Vector, moved[seat.name][:3]))
    lies = posture == "lie" and can_be_lain_on(seat)
    wanted = hips_along(person.body, seat) if lies else place_of(seat, person.place)
    try:
        along = min(free_places(scenery, seat), key=lambda x: abs(x - wanted))
    except Refusal:
        along = place_of(seat, person.place)  # The floor plan reports two people in one place.
    before = Presence(person.body, seat.position[:2], seat.heading).to_world(
        (along, -fit.forward_m - fit.feet_m, 0)
    )
    person = replace(
        person,
        place=tuple(before[:2].tolist()),
        heading=seat.heading,
        posture="lie" if lies else "sit",
        support=seat.name,
        tail=None,
    )
    return _settled(world, who, person)


def _on_the_edge(world: World, who: str, surface: Thing) -> World:
    """With no edge free, they stand by it."""
    person, fit = world.people[who], edge_fit(world.people[who].body, surface)
    edge = next(free_edges(WorldView(world, who), surface, np.zeros(2)), None)
    if edge is None:
        spots = np.add(person.place, _SHIFTS)
        x, y = spots[has_room(world.set, world.solids, spots, FLOOR_ROOM_M).argmax()].tolist()
        return _settled(
            world, who, replace(person, place=(x, y), posture="stand", support="floor", tail=None)
        )
    x, y, _ = person.to_world([*edge.hips, 0]) + about_z(edge.seat.heading) @ [0, -fit.feet_m, 0]
    person = replace(person, place=(float(x), float(y)), heading=edge.seat.heading, tail=None)
    return _settled(world, who, replace(person, posture="sit", support=surface.name))


def _settled(world: World, who: str, person: Presence) -> World:
    """With the last frames of someone who has long been in that posture, and with their things in place."""
    alone = World({who: person}, world.things, set=world.set, kept=world.kept)
    end = compile_program(Program(clip=ClipSettings(frames=2)), who, alone).end
    return replace(world.with_person(who, end.people[who]), things=end.things, kept=end.kept)


def reshaped(world: World, who: str, body: Body) -> World:
    """In a body of other proportions, with the same spot or seat, posture, and things in hand."""
    was = world.people[who]
    hands = {side: was.hands[side] for side in was.holding if side in was.hands}
    person = Presence(
        body,
        was.place,
        was.heading,
        holding=was.holding,
        hands=hands,
        present=was.present,
        pockets=was.pockets,
        wearing=was.wearing,
        shed=was.shed,
    )
    if was.support != "floor":
        return seated(world.with_person(who, person), who, was.support, was.posture)
    return _settled(world, who, replace(person, posture=was.posture))


def rearranged(world: World, stage: Set) -> World:
    """What is the same in both sets stays where the scene has brought it."""
    if stage == world.set:
        return world
    same = {each.name for each in stage.things if _plain(each) in map(_plain, world.set.things)}
    things = {name: at for name, at in world.things.items() if whole_of(name) in same}
    kept = {name: each for name, each in world.kept.items() if name in same}
    world = replace(world, set=stage, things=things, kept=kept)
    for who, was in world.people.items():
        holding = {side: name for side, name in was.holding.items() if name in same}
        hands = {side: each for side, each in was.hands.items() if side in holding or side not in was.holding}
        pockets, worn = (tuple(name for name in each if name in same) for each in (was.pockets, was.wearing))
        person = replace(was, holding=holding, hands=hands, pockets=pockets, wearing=worn)
        world = world.with_person(who, person)
        if was.support not in ("floor", *same):
            world = world.with_person(who, replace(person, posture="stand", support="floor", tail=None))
            world = seated(world, who, was.support, was.posture)
    return world


def _plain(thing: Thing) -> Thing:
    """A garment is the same one whatever its colour, which follows its wearer's look."""
    return replace(thing, colour="") if thing.kind in GARMENTS else thing
