"""A set's collision shapes, as upright boxes and cylinders, and the distances to them."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from core.body.rotations import about_z
from core.body.skeleton import Array
from core.world.movables import LEAF_M, Poses, arranged, headings_of, opening, track_of
from core.world.things import Set, Thing

WALL_M, TOP_M, CASING_M = 0.12, 0.04, 0.085
FIRST_TREAD = 0.55
"""The depth of the lowest step, as a share of that of the second, which is sat on."""
HEADBOARD_M, BOARD_M = 0.06, 0.03
WORKTOP, PEDESTAL, TRUNK = 0.9 / 1.15, 0.27, 0.13
"""Shares: of the height of a sink or a stove, of the width of a desk, and of the width of a tree."""
ROUND = ("stool", "round_table", "plant", "lamp", "lantern", "coat_stand", "table_lamp", "tree", "bin")
FAR_M = 100.0
DOOR_LANE_M = (0.25, 1.2)
"""Beyond each jamb, and out from the door."""
HEADROOM_M = 1.9
Box = tuple[float, float, float, float, float, float]
"""The x and y of its middle, its width and depth, and the heights of its bottom and its top."""


@dataclass(frozen=True, eq=False)
class Solids:
    names: tuple[str, ...]
    """Whose each is."""
    centres: Array
    """[N, 3]"""
    halves: Array
    """[N, 3]: along its own axes, less `rounding`."""
    headings: Array
    rounding: Array
    """[N]: the radius of its upright edges."""

    @classmethod
    def of(cls, rows: Sequence[tuple[str, Box, float, float]]) -> "Solids":
        """From each one's name, box, heading and rounding."""
        x, y, wide, deep, low, high = np.array([row[1] for row in rows]).reshape(-1, 6).T
        headings, rounding = (np.array([row[column] for row in rows], dtype=float) for column in (2, 3))
        halves = np.c_[wide / 2 - rounding, deep / 2 - rounding, (high - low) / 2]
        return cls(
            tuple(str(row[0]) for row in rows), np.c_[x, y, (low + high) / 2], halves, headings, rounding
        )

    def __len__(self) -> int:
        return len(self.names)

    def __add__(self, other: "Solids") -> "Solids":
        return Solids(
            self.names + other.names,
            *(np.concatenate(pair) for pair in zip(self._arrays, other._arrays, strict=True)),
        )

    @property
    def _arrays(self) -> tuple[Array, ...]:
        return self.centres, self.halves, self.headings, self.rounding

    def only(self, wanted: np.ndarray | Sequence[bool]) -> "Solids":
        rows = np.flatnonzero(wanted)
        return Solids(tuple(self.names[row] for row in rows), *(each[rows] for each in self._arrays))

    def near(self, spots: Array, metres: float) -> "Solids":
        return self.only(self.across(spots).min(axis=0) < metres) if len(self) else self

    def seen_from(self, place: Sequence[float], heading: float) -> "Solids":
        centres = (self.centres - [*place, 0]) @ about_z(heading)
        return replace(self, centres=centres, headings=self.headings - heading)

    def across(self, points: Array) -> Array:
        """[..., N]: the distance from each one's footprint, under 0 inside it."""
        dx, dy = (points[..., None, axis] - self.centres[:, axis] for axis in (0, 1))
        cos, sin = np.cos(self.headings), np.sin(self.headings)
        x, y = (
            np.abs(cos * dx + sin * dy) - self.halves[:, 0],
            np.abs(cos * dy - sin * dx) - self.halves[:, 1],
        )
        return _outside(x, y) - self.rounding

    def distances(self, points: Array) -> Array:
        """[..., N], in space."""
        return _outside(
            self.across(points), np.abs(points[..., None, 2] - self.centres[:, 2]) - self.halves[:, 2]
        )

    def clearance(self, spots: Array) -> Array:
        """[...]: from spots on the floor to the nearest that a walker could meet."""
        low = self.centres[:, 2] - self.halves[:, 2] < HEADROOM_M
        return self.across(spots).min(axis=-1, initial=FAR_M, where=low)

    def nearest(self, spot: Array) -> str:
        return self.names[int(self.across(spot).argmin())]

    def depths(self, ends: Array, radii: Array) -> Array:
        """[..., C, N]: how far capsules [..., C, 2, 3] are inside each."""
        along = np.linspace(0, 1, 5)[:, None]
        points = ends[..., :1, :] + along * (ends[..., 1:, :] - ends[..., :1, :])
        return radii[:, None] - self.distances(points).min(axis=-2)


def _outside(a: Array, b: Array) -> Array:
    return np.hypot(np.maximum(a, 0), np.maximum(b, 0)) + np.minimum(np.maximum(a, b), 0)


@dataclass(frozen=True, eq=False)
class MovingSolids:
    """The solids of one thing, in its own frame, and its poses [F, 7]."""

    own: Solids
    track: Array

    @classmethod
    def of(cls, thing: Thing, track: Array) -> "MovingSolids":
        return cls(Solids.of(list(_rows(replace(thing, position=(0, 0, 0), heading=0)))), track)

    def seen(self, points: Array, frames: np.ndarray) -> Array:
        """Points [F, P, 3] of those frames, in the thing's own frame."""
        track = self.track[frames]
        return (points - track[:, None, :3]) @ about_z(headings_of(track))

    def depths(self, ends: Array, radii: Array, frames: slice | np.ndarray = slice(None)) -> Array:
        """[..., F, C, N]: how far capsules [..., F, C, 2, 3] are inside each, on those frames."""
        track = self.track[frames]
        return self.own.depths(
            (ends - track[:, None, None, :3]) @ about_z(headings_of(track))[:, None], radii
        )


def solids_of(stage: Set, poses: Poses | None = None) -> Solids:
    """With the chairs and the doors as `poses` has them, which is a world's `things`."""
    stage, poses, doors = arranged(stage, poses or {}), poses or {}, stage.of("door")
    things = list(walls_of(stage))
    for thing in stage.things:
        if thing.kind == "door":
            pose = track_of(thing, np.array([opening(thing, poses)]))[0]
            things += [
                *_jambs(thing),
                replace(thing, position=tuple(pose[:3]), heading=float(headings_of(pose))),
            ]
        else:
            things += pieces_of_wall(thing, doors) if thing.kind == "wall" else [thing]
    return Solids.of([row for thing in things for row in _rows(thing)])


def _rows(thing: Thing) -> Iterator[tuple[str, Box, float, float]]:
    for x, y, wide, deep, low, high in boxes_of(thing):
        at = about_z(thing.heading) @ [x, y, 0] + thing.position
        rounding = min(wide, deep) / 2 if thing.kind in ROUND else 0.0
        yield thing.name, (at[0], at[1], wide, deep, at[2] + low, at[2] + high), thing.heading, rounding


def _jambs(door: Thing) -> Iterator[Thing]:
    wide, deep, high = door.size
    for side in (-1, 1):
        place = about_z(door.heading) @ [side * (wide + CASING_M) / 2, deep / 2, 0] + door.position
        yield Thing(f"{door.name}_frame", "wall", tuple(place), door.heading, (CASING_M, deep, high), "")


def has_room(stage: Set, solids: Solids, spots: Array, metres: float) -> np.ndarray:
    """[...]: whether each is that far from the set's solids, and within its room."""
    halves = np.array(stage.room[:2]) / 2 if stage.room else FAR_M
    return (solids.clearance(spots) >= metres) & (np.abs(spots) <= halves - metres).all(axis=-1)


def is_before_a_door(stage: Set, spots: Array) -> np.ndarray:
    """[...]: whether someone who stood at each would be in the way of those who use it."""
    found = np.zeros(spots.shape[:-1], bool)
    for door in stage.of("door"):
        own = (spots - door.position[:2]) @ about_z(door.heading)[:2, :2]
        found |= (np.abs(own) < (door.size[0] / 2 + DOOR_LANE_M[0], DOOR_LANE_M[1])).all(axis=-1)
    return found


def boxes_of(thing: Thing) -> list[Box]:
    """In its own frame. Thin legs are left out: a foot finds its way between them."""
    (wide, deep, high), (across, along), seat = thing.size, thing.seat, thing.seat_m or 0.0
    if thing.role in ("held", "flat"):
        return []
    if thing.kind == "door":
        return [(0, 0, wide, LEAF_M, 0, high)]
    if thing.kind in ("chair", "bench"):
        return [(0, 0, wide, deep, seat - TOP_M, seat), (0, deep / 2 + 0.03, wide, 0.04, seat, high)]
    if thing.kind in ("armchair", "sofa"):
        arm, back = (wide - across) / 2, deep - along
        arms = [(side * (wide - arm) / 2, back / 2, arm, deep, 0, seat + 0.17) for side in (-1, 1)]
        return [(0, 0, across, along, 0, seat), (0, deep / 2, wide, back, 0, high), *arms]
    if thing.kind == "bed":
        return [(0, 0, wide, deep, 0, seat), ((HEADBOARD_M - wide) / 2, 0, HEADBOARD_M, deep, 0, high)]
    if thing.kind == "desk":
        return [
            (0, 0, wide, deep, high - TOP_M, high),
            ((1 - PEDESTAL) * wide / 2, 0, PEDESTAL * wide, deep, 0, high),
        ]
    if thing.kind in ("sink", "stove"):
        return [(0, 0, wide, deep, 0, WORKTOP * high)]
    if thing.kind == "computer":
        keyboard, screen = (0, -0.32 * deep, 0.74 * wide, 0.36 * deep), (0, 0.3 * deep, wide, 0.4 * deep)
        return [(*keyboard, 0, 0.04 * high), (*screen, 0, high)]
    if thing.kind == "tree":
        return [(0, 0, TRUNK * wide, TRUNK * wide, 0, high / 2)]
    if thing.kind == "shelf":
        boards = [(0.0, 0.0, wide, deep, max(z - BOARD_M, 0), z) for z in shelf_levels(thing)]
        sides = [(side * (wide - BOARD_M) / 2, 0.0, BOARD_M, deep, 0.0, high) for side in (-1, 1)]
        return [(0, 0.4 * deep, wide, 0.2 * deep, 0, high), *sides, *boards]
    if thing.kind == "steps":
        return _treads(thing)
    if thing.kind in ("table", "round_table", "stool"):
        return [(0, 0, wide, deep, high - TOP_M, high)]
    return [(0, 0, wide, deep, 0, high)]


def shelf_levels(shelf: Thing) -> list[float]:
    """The height of each board, and last of its top."""
    high = shelf.size[2]
    low, top = min(0.07, 0.1 * high), high - min(BOARD_M, 0.1 * high)
    return [*np.linspace(low, top, min(max(round((top - low) / 0.35), 1), 8) + 1)[:-1].tolist(), high]


def _treads(steps: Thing) -> list[Box]:
    """The one that is sat on, the one below it, and then those above."""
    (wide, deep, high), along, seat = steps.size, steps.seat[1], steps.seat_m or 0.0
    first, count = FIRST_TREAD * along, min(round(2 * (high - seat) / seat), 16)
    tread = (deep - along - first) / max(count, 1)
    above = [
        (0.0, along / 2 + (n + 0.5) * tread, wide, tread, 0.0, seat + (high - seat) * (n + 1) / count)
        for n in range(count)
    ]
    return [(0, 0, wide, along, 0, seat), (0, -(along + first) / 2, wide, first, 0, seat / 2), *above]


def walls_of(stage: Set) -> Iterator[Thing]:
    """The room's three, in pieces that leave its doorways open. Each faces inward."""
    if stage.room is None:
        return
    wide, deep, high = stage.room
    for x, y, heading, long in (
        (0, deep / 2, 0, wide),
        (-wide / 2, 0, math.pi / 2, deep),
        (wide / 2, 0, -math.pi / 2, deep),
    ):
        place = about_z(heading) @ [0, WALL_M / 2, 0] + [x, y, 0]
        whole = Thing("wall", "wall", tuple(place), heading, (long + 2 * WALL_M, WALL_M, high), stage.walls)
        yield from pieces_of_wall(whole, stage.of("door"))


def doors_in(wall: Thing, doors: Sequence[Thing]) -> list[tuple[float, Thing]]:
    """Those that stand in a wall, from its left, each with its place along it."""
    places = ((np.subtract(each.position, wall.position) @ about_z(wall.heading), each) for each in doors)
    found = [
        (float(x), door)
        for (x, y, _), door in places
        if abs(y + wall.size[1] / 2) < 0.2 and abs(x) < wall.size[0] / 2
    ]
    return sorted(found, key=lambda each: each[0])


def pieces_of_wall(wall: Thing, doors: Sequence[Thing]) -> Iterator[Thing]:
    """What is left of it round its doorways."""
    (long, thick, high), spans = wall.size, []
    edge = -long / 2
    for x, door in doors_in(wall, doors):
        left, right = x - door.size[0] / 2, x + door.size[0] / 2
        spans += [(edge, left, 0.0), (left, right, door.size[2])]
        edge = right
    for start, end, low in (*spans, (edge, long / 2, 0.0)):
        if end > start and high > low:
            place = about_z(wall.heading) @ [(start + end) / 2, 0, low] + wall.position
            yield replace(wall, position=tuple(place.tolist()), size=(end - start, thick, high - low))
