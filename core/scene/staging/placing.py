"""Places people in a `World` without animation: when a scene opens, and after a change of cast or set."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import cast

import numpy as np

from core.body.body import Body
from core.motion.compiler import compile_program
from core.motion.tracks.seating import Fit
from core.motion.tracks.world_view import Refusal, WorldView
from core.motion.verbs.feet.approach import facing
from core.motion.verbs.postures.seats import free_places
from core.motion.verbs.postures.tables import LEAST_SCOOT_M, table_at
from core.motion.verbs.things.doors import offstage
from core.program.schema import ClipSettings, Program, Vector
from core.scene.staging.stage import opening_world
from core.world.props import whole_of
from core.world.seats import place_of
from core.world.things import Set
from core.world.world import Presence, World


@dataclass(frozen=True)
class Position:
    """Where the director wants someone."""

    x: float = 0.0
    y: float = 0.0
    facing_deg: float = 0.0
    seat: str | None = None
    present: bool = True

    @classmethod
    def of(cls, person: Presence) -> "Position":
        seat = None if person.support == "floor" else person.support
        # Someone seated is where their hips are.
        place = person.tail.posed.place("root")[-1, :2] if seat and person.tail else person.place
        x, y = (round(float(each), 2) for each in place)
        return cls(x, y, round((math.degrees(person.heading) + 180) % 360 - 180), seat, person.present)


def opened(bodies: Mapping[str, Body], stage: Set, positions: Mapping[str, Position]) -> World:
    """Whoever has no position stands where a scene usually opens, or as near as there is room."""
    fixed = {who: (each.x, each.y) for who, each in positions.items() if who in bodies and each.present}
    world = opening_world(bodies, stage, fixed)
    for who, each in positions.items():
        if who in bodies:
            person = Presence(bodies[who], (each.x, each.y), math.radians(each.facing_deg))
            world = seated(world.with_person(who, person), who, each.seat)
            world = world if each.present else waiting_outside(world, who, bodies[who])
    return world


def waiting_outside(world: World, who: str, body: Body) -> World:
    """With one more person, out of sight, from where they will walk in."""
    world = world.with_person(who, Presence(body))
    spot, _ = offstage(WorldView(world, who), np.zeros(2))
    x, y = spot.tolist()
    return world.with_person(who, Presence(body, (x, y), facing(spot, np.zeros(2)), present=False))


def seated(world: World, who: str, name: str | None) -> World:
    """With them on that seat, if there is such a one."""
    person, seat = world.people[who], world.arranged.thing(name or "")
    if seat is None or seat.role != "seat":
        return world
    fit, scenery = Fit.of(person.body, seat), WorldView(world, who)
    if (table := table_at(scenery, seat, fit)) and table.close_m < -LEAST_SCOOT_M / 2:
        # A chair that is pushed right under its table comes out to make room for them.
        moved = scenery.poses({seat.name: -table.close_m})
        world = replace(world, things={**world.things, **moved})
        seat = replace(seat, position=cast(Vector, moved[seat.name][:3]))
    try:
        along = min(free_places(scenery, seat), key=lambda x: abs(x - place_of(seat, person.place)))
    except Refusal:
        along = place_of(seat, person.place)  # The floor plan reports two people in one place.
    before = Presence(person.body, seat.position[:2], seat.heading).to_world(
        (along, -fit.forward_m - fit.feet_m, 0)
    )
    person = replace(
        person,
        place=tuple(before[:2].tolist()),
        heading=seat.heading,
        posture="sit",
        support=seat.name,
        tail=None,
    )
    return _settled(world, who, person)


def _settled(world: World, who: str, person: Presence) -> World:
    """With the last frames of someone who has long been in that posture."""
    alone = World({who: person}, world.things, set=world.set)
    return world.with_person(
        who, compile_program(Program(clip=ClipSettings(frames=2)), who, alone).end.people[who]
    )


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
    )
    if was.support != "floor":
        return seated(world.with_person(who, person), who, was.support)
    return _settled(world, who, replace(person, posture=was.posture))


def rearranged(world: World, stage: Set) -> World:
    """What is the same in both sets stays where the scene has brought it."""
    if stage == world.set:
        return world
    same = {each.name for each in stage.things if each in world.set.things}
    world = replace(
        world, set=stage, things={name: at for name, at in world.things.items() if whole_of(name) in same}
    )
    for who, was in world.people.items():
        holding = {side: name for side, name in was.holding.items() if name in same}
        hands = {side: each for side, each in was.hands.items() if side in holding or side not in was.holding}
        pockets = tuple(name for name in was.pockets if name in same)
        world = world.with_person(who, person := replace(was, holding=holding, hands=hands, pockets=pockets))
        if was.support not in ("floor", *same):
            world = world.with_person(who, replace(person, posture="stand", support="floor", tail=None))
            world = seated(world, who, was.support)
    return world
