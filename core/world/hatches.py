"""The one door or drawer by which a piece of furniture is opened. Its front faces its own −Y."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from core.body.rotations import Y, about_z, apply
from core.body.skeleton import Array
from core.world.solids import PEDESTAL, TOP_M, has_room, solids_of
from core.world.things import Set, Thing

DOORS = ("fridge", "cupboard", "wardrobe", "washer")
DRAWERS = ("dresser", "filing_cabinet", "cabinet", "desk", "table", "round_table", "counter", "stove")
OPEN_HATCH, DRAWN_M = math.radians(62), 0.24
HANDY_M = 1.05
"""A door's handle is as near as can be to this height."""
HANDLE_M, EDGE_M, STANDING_M, BESIDE_M = 0.035, 0.05, 0.55, 0.15
"""How far a handle stands out, and from a door's free edge; and where room to stand is looked for."""


@dataclass(frozen=True)
class Hatch:
    """In the furniture's own frame, in metres."""

    x: float
    y: float
    z: float
    """The middle of its face."""
    wide: float
    high: float
    hinge: int = 0
    """The side of a door's hinge, along X. It is 0 for a drawer."""
    drawn_m: float = 0.0
    """How far a drawer comes out."""
    handle_m: float = 0.0
    """How far its handle is above that middle."""

    def track(self, amounts: Array) -> tuple[Array, Array]:
        """The middle of its face [F, 3] and its heading [F], from 0, shut, to 1, open."""
        middle, half = np.array([self.x, self.y, self.z]), np.array([self.hinge * self.wide / 2, 0, 0])
        headings = self.hinge * OPEN_HATCH * amounts
        return middle + half - about_z(headings) @ half - np.outer(amounts * self.drawn_m, Y), headings

    @property
    def handle(self) -> Array:
        """From the middle of its face."""
        return np.array([-self.hinge * (self.wide / 2 - EDGE_M), -HANDLE_M, self.handle_m])

    def handles(self, amounts: Array) -> Array:
        """[F, 3]"""
        places, headings = self.track(amounts)
        return places + apply(about_z(headings), self.handle)


def hatch_of(stage: Set, thing: Thing) -> Hatch | None:
    """Of several in a row, the one with most room before it."""
    return _hatch(stage.things, stage.room, thing) if thing.kind in (*DOORS, *DRAWERS) else None


@lru_cache(maxsize=128)
def _hatch(things: tuple[Thing, ...], room: tuple[float, float, float] | None, thing: Thing) -> Hatch:
    (wide, deep, high), stage = thing.size, Set(things=things, room=room)
    span, cell, z, y = (-0.46 * wide, 0.46 * wide), 0.6, (high - 0.25, high - 0.045), -0.44 * deep - 0.012
    match thing.kind:
        case "fridge":
            span, cell, z, y = (-wide / 2, wide / 2), wide, (0.04 * high, 0.68 * high), -deep / 2
        case "wardrobe" | "cupboard":
            cell, z = (0.55, (0.07 * high, 0.965 * high)) if high > 1 else (0.42, (0.02 * high, 0.94 * high))
        case "washer":
            span, cell, z, y = (
                (-0.37 * wide, 0.37 * wide),
                wide,
                (0.23 * high, 0.75 * high),
                -deep / 2 - 0.007,
            )
        case "filing_cabinet":
            z = 0.49 * high, 0.725 * high
        case "cabinet":
            span, cell, z = (-wide / 2, wide / 2), 0.45, (0.77 * high, 0.95 * high)
        case "desk":
            span, z = ((0.5 - PEDESTAL) * wide, 0.49 * wide), (high - TOP_M - 0.22, high - TOP_M - 0.015)
        case "stove":
            span, z, y = (-0.42 * wide, 0.42 * wide), (0.4 * high, 0.64 * high), -0.46 * deep
        case "table" | "round_table" | "counter":
            half = 0.25 * wide if thing.kind == "round_table" else 0.42 * wide
            span, cell, z, y = (-half, half), 0.34, (high - TOP_M - 0.1, high - TOP_M), -0.47 * deep
    count = min(max(round((span[1] - span[0]) / cell), 1), 12)
    each = (span[1] - span[0]) / count
    # Someone stands before a drawer, and by a door's free edge.
    options = [
        (span[0] + (column + 0.5) * each, hinge)
        for column in range(count)
        for hinge in ((-1, 1) if thing.kind in DOORS else (0,))
    ]
    own = np.array([(x - hinge * (each / 2 + BESIDE_M), -deep / 2 - STANDING_M, 0) for x, hinge in options])
    spots, solids = (own @ about_z(thing.heading).T + thing.position)[:, :2], solids_of(stage)
    rooms = sum(has_room(stage, solids, spots, metres) * 1.0 for metres in (0.15, 0.22, 0.3, 0.4, 0.5))
    x, hinge = options[int(np.argmax(rooms - 0.1 * np.abs(own[:, 0]) / wide))]
    middle, tall = sum(z) / 2, z[1] - z[0]
    if not hinge:
        return Hatch(x, y, middle, each, tall, 0, min(DRAWN_M, 0.8 * deep), 0.15 * tall)
    up = float(np.clip(HANDY_M - thing.position[2] - middle, -0.38 * tall, 0.38 * tall))
    return Hatch(x, y, middle, each, tall, hinge, 0.0, up)
