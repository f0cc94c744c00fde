"""A set's collision shapes, as upright boxes and cylinders, and the distances to them."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from core.body.rotations import about_z
from core.body.skeleton import Array
from core.world.things import Set, Thing

WALL_M, TOP_M = 0.12, 0.04
ROUND = ("stool", "round_table", "plant", "lamp", "lantern")
FAR_M = 100.0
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


def solids_of(stage: Set) -> Solids:
    rows = []
    for thing in (*stage.things, *walls_of(stage)):
        for x, y, wide, deep, low, high in boxes_of(thing):
            at = about_z(thing.heading) @ [x, y, 0] + thing.position
            rounding = min(wide, deep) / 2 if thing.kind in ROUND else 0.0
            rows.append(
                (thing.name, (at[0], at[1], wide, deep, at[2] + low, at[2] + high), thing.heading, rounding)
            )
    return Solids.of(rows)


def has_room(stage: Set, solids: Solids, spots: Array, metres: float) -> np.ndarray:
    """[...]: whether each is that far from the set's solids, and within its room."""
    halves = np.array(stage.room[:2]) / 2 if stage.room else FAR_M
    return (solids.clearance(spots) >= metres) & (np.abs(spots) <= halves - metres).all(axis=-1)


def boxes_of(thing: Thing) -> list[Box]:
    """In its own frame. Thin legs are left out: a foot finds its way between them."""
    (wide, deep, high), (across, along), seat = thing.size, thing.seat, thing.seat_m or 0.0
    if thing.role in ("held", "flat", "door"):
        return []
    if thing.kind in ("chair", "bench"):
        return [(0, 0, wide, deep, seat - TOP_M, seat), (0, deep / 2 + 0.03, wide, 0.04, seat, high)]
    if thing.kind == "armchair":
        arm, back = (wide - across) / 2, deep - along
        arms = [(side * (wide - arm) / 2, back / 2, arm, deep, 0, seat + 0.17) for side in (-1, 1)]
        return [(0, 0, across, along, 0, seat), (0, deep / 2, wide, back, 0, high), *arms]
    if thing.kind in ("table", "round_table", "stool"):
        return [(0, 0, wide, deep, high - TOP_M, high)]
    return [(0, 0, wide, deep, 0, high)]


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
        turn, edge = about_z(heading), -long / 2 - WALL_M
        doors = [((np.array(door.position) - [x, y, 0]) @ turn, door.size) for door in stage.of("door")]
        pieces = []
        for at, size in sorted(
            (each for each in doors if abs(each[0][1]) < 0.2), key=lambda each: each[0][0]
        ):
            pieces += [(edge, at[0] - size[0] / 2, 0.0), (at[0] - size[0] / 2, at[0] + size[0] / 2, size[2])]
            edge = at[0] + size[0] / 2
        for start, end, low in (*pieces, (edge, long / 2 + WALL_M, 0.0)):
            if end > start and high > low:
                place = turn @ [(start + end) / 2, WALL_M / 2, low] + [x, y, 0]
                yield Thing(
                    "wall",
                    "wall",
                    tuple(place.tolist()),
                    heading,
                    (end - start, WALL_M, high - low),
                    stage.walls,
                )
