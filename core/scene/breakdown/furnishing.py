"""Finds room in a set for more furniture, for a prop on a surface, and for someone to stand by a thing."""

import math
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import product

import numpy as np

from core.body.rotations import about_z
from core.body.skeleton import Array
from core.motion.verbs.feet.approach import BY_A_DOOR_M
from core.program.planning.floor import Spot, bearing
from core.world.set_files import ThingForm, with_thing
from core.world.solids import has_room, is_before_a_door, solids_of
from core.world.things import KINDS, Set, Thing

OPEN_STAGE_M = (7.0, 5.0)
"""The width and depth within which things are put, where there is no room."""
GRID_M, INSET_M, ARM_S_LENGTH_M = 0.25, 0.13, 0.45
STANDING_ROOM_M, ELBOW_ROOM_M, BETWEEN_PROPS_M = 0.28, 0.7, 0.09
GANGWAY_M, CHAIR_OUT_M, CHAIR_ROOM_M = 0.7, 0.32, 0.36
OUT_FROM_A_WALL_M = (1.2, 2.0)
_SIDES = (((0, 1), 0), ((-1, 0), 90), ((1, 0), -90))
"""The way to each wall, and the facing of what stands against it."""


def with_furniture(stage: Set, name: str, kind: str, needed: Collection[str]) -> Set | None:
    """Against a wall, if need be in place of pieces that are not `needed`, or else out in the room."""
    if placed := _placed(stage, name, kind, 0):
        return placed
    spare = [
        each
        for each in stage.things
        if each.role in ("fixed", "surface", "seat") and each.name not in needed and not each.position[2]
    ]
    spare = [each for each in spare if stage.room and each.kind not in ("wall", "steps", "bed", "counter")]
    if spare and (placed := _placed(_without(stage, spare), name, kind, 0)):
        new = placed.things[-1]
        in_its_way = [each for each in spare if _gap_m(each, new) < STANDING_ROOM_M]
        return replace(stage, things=(*_without(stage, in_its_way).things, new))
    return next(filter(None, (_placed(stage, name, kind, each) for each in OUT_FROM_A_WALL_M)), None)


def _without(stage: Set, pieces: Sequence[Thing]) -> Set:
    """And without what is on them or in them."""
    gone = {each.name for each in stage.things for piece in pieces if each is piece or is_on(each, piece)}
    return replace(stage, things=tuple(each for each in stage.things if not {each.name, each.inside} & gone))


def _gap_m(one: Thing, other: Thing) -> float:
    """At the least."""
    return math.dist(one.position[:2], other.position[:2]) - (max(one.size[:2]) + max(other.size[:2])) / 2


def is_on(thing: Thing, surface: Thing) -> bool:
    is_near = math.dist(thing.position[:2], surface.position[:2]) < math.hypot(*surface.size[:2]) / 2
    return is_near and abs(thing.position[2] - surface.position[2] - surface.size[2]) < 0.02


def _placed(stage: Set, name: str, kind: str, inwards: float) -> Set | None:
    """So far from a wall, with room before it, and in nobody's way. None if there is no room."""
    wide, deep, _ = KINDS[kind].size
    is_on_a_wall = KINDS[kind].role in ("door", "flat")
    solids, halves = solids_of(stage), np.array((stage.room or OPEN_STAGE_M)[:2]) / 2
    on_walls = [each for each in stage.things if each.role in ("door", "flat") and each.size[1] < 0.2]
    hidden = [each for each in on_walls if is_on_a_wall or each.role == "door"]
    back_m, lanes = 0 if is_on_a_wall else deep / 2 + 0.05, _lanes(stage, "seat", "surface", "door")
    # Its own floor, and that of whoever uses it.
    own = np.array(
        [(x, y, 0) for x in np.linspace(-wide, wide, 7) / 2 for y in (0, -deep / 2, -deep / 2 - 0.6)]
    )
    for way, facing in _SIDES * (not (is_on_a_wall and inwards)):
        across, turn = np.abs(way[::-1]), about_z(math.radians(facing))
        reach = float(halves @ across) - wide / 2 - 0.2
        least_m = 0.04 if is_on_a_wall else GANGWAY_M if inwards else min(0.24, back_m - 0.01)
        for along in sorted(np.arange(-reach, reach, GRID_M), key=abs):
            spot = np.array(way) * (halves - back_m - inwards) + across * along
            covered = (own @ turn.T)[:, :2] + spot
            in_its_frame = np.abs((lanes - spot) @ turn[:2, :2])
            if (
                (is_on_a_wall or not (in_its_frame < (wide / 2 + 0.2, deep / 2 + 0.2)).all(axis=1).any())
                and solids.clearance(
                    covered[1::3] if is_on_a_wall else np.delete(covered, slice(2, None, 3), 0)
                ).min()
                >= least_m
                and solids.clearance(covered[2::3]).min() >= STANDING_ROOM_M
                and all(
                    math.dist(spot, each.position[:2]) > (wide + each.size[0]) / 2 + back_m for each in hidden
                )
            ):
                return with_thing(
                    stage, ThingForm(kind=kind, name=name, at=spot.round(2).tolist(), facing=facing)
                )
    return None


def with_chair_at(stage: Set, name: str, table: Thing) -> Set | None:
    """At the side of it that has most room. None if no side has any."""
    solids, lanes = solids_of(stage), _lanes(stage, "door")
    wide, deep = (each / 2 + CHAIR_OUT_M for each in table.size[:2])
    alongs = (0,) if table.size[0] < 1.4 else (-0.4, 0.4)
    sides = [((x, side * deep), (0, side)) for x in alongs for side in (-1, 1)]
    sides += [((side * wide, 0), (side, 0)) for side in (-1, 1)]

    def room(side: tuple[Spot, Spot]) -> float:
        (x, y), (out_x, out_y) = side
        spots = np.array([_in_world(table, x + out * out_x, y + out * out_y) for out in (0.15, 0.5)])
        return float(min(solids.clearance(spots).min(), np.hypot(*(lanes - spots[0]).T).min(initial=1)))

    (x, y), (out_x, out_y) = best = max(sides, key=room)
    at, facing = _in_world(table, x, y), _in_world(table, x - out_x, y - out_y)
    form = ThingForm(kind="chair", name=name, at=list(at), facing=round(bearing(at, facing)))
    return with_thing(stage, form) if room(best) >= CHAIR_ROOM_M else None


def _lanes(stage: Set, *roles: str) -> Array:
    """[N, 2]: the floor that people need in order to use the furniture and the doors."""
    spots = [
        _in_world(thing, x, -thing.size[1] / 2 - out)
        for thing in stage.things
        if thing.role in roles
        for x in np.linspace(-thing.size[0], thing.size[0], 5) / 2
        for out in (0.3, 0.6, *(0.9, 1.2) * (thing.role == "door"))
    ]
    return np.array(spots).reshape(-1, 2)


def free_spot(stage: Set, near: Spot, taken: Sequence[Spot] = (), least_m: float = 0.0) -> Spot:
    """The nearest at which someone can stand, no closer than `least_m` and not before a door."""
    steps = np.arange(-3, 3.01, GRID_M / 2)
    spots = np.array(sorted(product(steps, steps), key=lambda each: (math.hypot(*each), each[1]))) + near
    free = has_room(stage, solids_of(stage), spots, STANDING_ROOM_M + 0.1) & (
        np.hypot(*(spots - near).T) >= least_m
    )
    free &= ~is_before_a_door(stage, spots)
    for other in taken:
        free &= np.hypot(*(spots - other).T) >= ELBOW_ROOM_M
    x, y = spots[free.argmax()].round(2).tolist()
    return x, y


def spot_by(stage: Set, thing: Thing, taken: Sequence[Spot] = ()) -> Spot:
    """Where someone stands at a thing: before it, if there is room. A doorway is kept clear."""
    if thing.role == "door":
        aside, inward = thing.size[0] / 2 + BY_A_DOOR_M[0], BY_A_DOOR_M[1]
        lane = [_in_world(thing, 0, -each) for each in (0.3, 0.6, 0.9)]
        sides = [_in_world(thing, side * aside, -inward) for side in (-1, 1)]
        spots = [(free_spot(stage, each, [*taken, *lane]), each) for each in sides]
        return min(spots, key=lambda pair: math.dist(*pair))[0]
    return free_spot(stage, _in_world(thing, 0, -min(thing.size[1], 1.0) / 2 - 0.4), taken)


def spot_behind(stage: Set, thing: Thing, taken: Sequence[Spot] = ()) -> Spot:
    """Or else by it, if there is no room there."""
    wanted = _in_world(thing, 0, min(thing.size[1], 1.0) / 2 + 0.4)
    spot = free_spot(stage, wanted, taken)
    return spot if math.dist(spot, wanted) < ARM_S_LENGTH_M else spot_by(stage, thing, taken)


def spot_on(stage: Set, surface: Thing, near: Spot, others: Sequence[Thing], wide_m: float) -> Spot | None:
    """Near an edge that can be got at, as close to someone as can be. None if the `others` leave no room."""
    solids = solids_of(stage)

    def is_free(spot: Spot) -> bool:
        gaps = (math.dist(spot, each.position[:2]) - (max(each.size[:2]) + wide_m) / 2 for each in others)
        return min(gaps, default=1) >= BETWEEN_PROPS_M

    def cost(edge: tuple[Spot, Spot]) -> tuple[bool, float]:
        spot, before = edge
        is_reached = math.dist(spot, near) < 0.75 or has_room(stage, solids, np.array(before), 0.22)
        return not is_reached, math.dist(spot, near)

    free = [each for each in _edges(surface) if is_free(each[0])]
    return min(free, key=cost)[0] if free else None


def _edges(surface: Thing) -> Iterator[tuple[Spot, Spot]]:
    """Spots round its top, each with where one would stand to reach it."""
    wide, deep = (max(each / 2 - INSET_M, 0) for each in surface.size[:2])
    if surface.kind == "round_table":
        ways = [(math.cos(turn), math.sin(turn)) for turn in np.linspace(0, math.tau, 12, endpoint=False)]
        rim = [((wide * x, deep * y), (x, y)) for x, y in ways]
    else:
        rim = [((x, side * deep), (0, side)) for x in np.arange(-wide, wide + 0.01, 0.06) for side in (-1, 1)]
        rim += [
            ((side * wide, y), (side, 0)) for y in np.arange(-deep, deep + 0.01, 0.06) for side in (-1, 1)
        ]
    for (x, y), (out_x, out_y) in rim:
        reach = ARM_S_LENGTH_M + INSET_M / 2
        yield _in_world(surface, x, y), _in_world(surface, x + reach * out_x, y + reach * out_y)


def _in_world(thing: Thing, x: float, y: float) -> Spot:
    at = about_z(thing.heading) @ [x, y, 0] + thing.position
    return round(float(at[0]), 3), round(float(at[1]), 3)
