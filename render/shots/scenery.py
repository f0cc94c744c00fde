"""A set's obstacles for the camera: where it cannot stand, and what it cannot see through."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from core.body.rotations import TINY, about_z
from core.body.skeleton import Array
from core.world.solids import Box, Solids
from core.world.things import Set, Thing
from core.world.world import World

WALL_CLEARANCE_M, LOWEST_M = 0.2, 0.3
LEAVES = 1.35
"""A plant spreads so much wider than the room that a walker gives it."""
CORD_M, SKY_M = 0.02, 10.0


def obstacles(world: World, moving: frozenset[str] = frozenset()) -> Solids:
    """A walker's, down to the floor, and those that a walker never meets. Things in `moving` are left out."""
    stage = world.set
    doors = {each.name for each in stage.of("door")}
    solids = world.solids.only([name not in doors & moving for name in world.solids.names])
    legged = {each.name for each in stage.things if each.role in ("seat", "surface")}
    standing = np.array([name in legged for name in solids.names], dtype=bool)
    centres, halves = solids.centres.copy(), solids.halves.copy()
    centres[standing, 2] = halves[standing, 2] = (centres[standing, 2] + halves[standing, 2]) / 2
    others = [
        (thing.name, box, thing.heading, 0.0)
        for thing in stage.things
        if thing.name not in moving
        for box in _boxes(thing, world.things.get(thing.name, thing.position))
    ]
    return replace(solids, centres=centres, halves=halves) + Solids.of(others)


def _boxes(thing: Thing, place: tuple[float, ...]) -> Iterator[Box]:
    (x, y, z), (wide, deep, high) = place[:3], thing.size
    if thing.kind == "pendant":
        yield from ((x, y, wide, deep, z, z + high), (x, y, CORD_M, CORD_M, z, SKY_M))
    elif thing.kind == "plant":
        yield x, y, LEAVES * wide, LEAVES * deep, z + high / 3, z + high
    elif thing.kind == "tree":
        yield x, y, wide, deep, z + 0.42 * high, z + high
    elif thing.kind == "roof" or thing.role == "held":
        yield x, y, wide, deep, z, z + high


def swings(stage: Set, doors: frozenset[str]) -> Solids:
    """The room that these doors need to open, either way."""
    opened = [each for each in stage.of("door") if each.name in doors]
    return Solids.of(
        [
            (
                door.name,
                (*door.position[:2], door.size[0], 2 * door.size[0], 0, door.size[2]),
                door.heading,
                0,
            )
            for door in opened
        ]
    )


def is_on_set(stage: Set, places: Array) -> Array:
    """[...]: whether cameras are above the floor, and within the walls or before the open one."""
    above = places[..., 2] >= LOWEST_M
    if stage.room is None:
        return above
    wide, deep, high = np.array(stage.room) * [0.5, 0.5, 1] - WALL_CLEARANCE_M
    return above & (np.abs(places[..., 0]) <= wide) & (places[..., 1] <= deep) & (places[..., 2] <= high)


def is_blocked(solids: Solids, starts: Array, ends: Array) -> Array:
    """[...]: whether lines [..., 3] pass through any."""
    starts, ends = np.broadcast_arrays(starts, ends)
    if not len(solids) or not starts.size:
        return np.zeros(starts.shape[:-1], dtype=bool)
    turns = about_z(solids.headings)
    own = np.einsum("ni,nij->nj", solids.centres, turns)
    halves = solids.halves + solids.rounding[:, None] * [1, 1, 0]
    enter, leave = np.float32(0), np.float32(1)
    for axis in range(3):
        along = turns[:, :, axis].T
        start = (starts @ along - own[:, axis]).astype(np.float32)
        rate = 1 / ((ends - starts) @ along + TINY).astype(np.float32)
        middle, half = -start * rate, np.abs(rate) * halves[:, axis].astype(np.float32)
        enter, leave = np.maximum(enter, middle - half), np.minimum(leave, middle + half)
    return np.asarray((enter < leave).any(axis=-1))
