"""Finds room in a set for more furniture, for a prop on a surface, and for someone to stand by a thing."""

import math
from collections.abc import Iterator, Sequence
from itertools import product

import numpy as np

from core.body.rotations import about_z
from core.motion.verbs.feet.approach import BY_A_DOOR_M
from core.program.planning.floor import Spot
from core.world.set_files import ThingForm, with_thing
from core.world.solids import has_room, solids_of
from core.world.things import KINDS, Set, Thing

OPEN_STAGE_M = (7.0, 5.0)
"""The width and depth within which things are put, where there is no room."""
GRID_M, INSET_M, ARM_S_LENGTH_M = 0.25, 0.13, 0.45
STANDING_ROOM_M, ELBOW_ROOM_M, BETWEEN_PROPS_M = 0.28, 0.7, 0.17
_SIDES = (((0, 1), 0), ((-1, 0), 90), ((1, 0), -90))
"""The way to each wall, and the facing of what stands against it."""


def with_furniture(stage: Set, name: str, kind: str) -> Set | None:
    """Against a wall if it can be, with room before it. None if there is no room."""
    wide, deep, _ = KINDS[kind].size
    is_on_a_wall = KINDS[kind].role in ("door", "flat")
    solids, halves = solids_of(stage), np.array((stage.room or OPEN_STAGE_M)[:2]) / 2
    on_walls = [each for each in stage.things if each.role in ("door", "flat") and each.size[1] < 0.2]
    back_m = 0 if is_on_a_wall else deep / 2 + 0.05
    # Its own floor, and that of whoever uses it.
    own = np.array(
        [(x, y, 0) for x in np.linspace(-wide, wide, 7) / 2 for y in (0, -deep / 2, -deep / 2 - 0.6)]
    )
    for inwards, (way, facing) in product((0, 1, 2)[: 1 if is_on_a_wall else 3], _SIDES):
        across = np.abs(way[::-1])
        reach = float(halves @ across) - wide / 2 - 0.2
        for along in sorted(np.arange(-reach, reach, GRID_M), key=abs):
            spot = np.array(way) * (halves - back_m - inwards) + across * along
            covered = (own @ about_z(math.radians(facing)).T)[:, :2] + spot
            hides = (each for each in on_walls if is_on_a_wall or each.role == "door")
            is_clear = solids.clearance(covered[1::3] if is_on_a_wall else covered).min() >= 0.04 + 0.2 * (
                not is_on_a_wall
            )
            is_clear &= solids.clearance(covered[2::3]).min() >= STANDING_ROOM_M
            if is_clear and all(
                math.dist(spot, each.position[:2]) > (wide + each.size[0]) / 2 + back_m for each in hides
            ):
                return with_thing(
                    stage, ThingForm(kind=kind, name=name, at=spot.round(2).tolist(), facing=facing)
                )
    return None


def free_spot(stage: Set, near: Spot, taken: Sequence[Spot] = (), least_m: float = 0.0) -> Spot:
    """The nearest at which someone can stand, no closer than `least_m`."""
    steps = np.arange(-3, 3.01, GRID_M / 2)
    spots = np.array(sorted(product(steps, steps), key=lambda each: (math.hypot(*each), each[1]))) + near
    free = has_room(stage, solids_of(stage), spots, STANDING_ROOM_M + 0.1) & (
        np.hypot(*(spots - near).T) >= least_m
    )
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


def spot_on(stage: Set, surface: Thing, near: Spot, others: Sequence[Thing]) -> Spot:
    """Near an edge that can be got at, as close to someone as can be, and clear of the `others`."""
    solids = solids_of(stage)

    def cost(edge: tuple[Spot, Spot]) -> tuple[bool, bool, float]:
        spot, before = edge
        gaps = (math.dist(spot, each.position[:2]) - max(each.size[:2]) / 2 for each in others)
        is_reached = math.dist(spot, near) < 0.75 or has_room(stage, solids, np.array(before), 0.22)
        return min(gaps, default=1) < BETWEEN_PROPS_M - 0.05, not is_reached, math.dist(spot, near)

    return min(_edges(surface), key=cost)[0]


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
