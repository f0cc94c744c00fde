"""The places on a seat. One that is wide enough seats several, side by side."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from core.body.rotations import about_z
from core.body.skeleton import Array
from core.world.things import Thing

PLACE_M = 0.58
"""The width that one person takes."""


def places_on(seat: Thing) -> Array:
    """The middle of each, along the seat's own X."""
    count = max(int(seat.seat[0] / PLACE_M), 1)
    return ((np.arange(count) + 0.5) / count - 0.5) * seat.seat[0]


def is_shared(seat: Thing) -> bool:
    return len(places_on(seat)) > 1


def can_be_lain_on(seat: Thing) -> bool:
    return seat.role == "seat" and seat.kind != "steps" and is_shared(seat)


def as_a_seat(thing: Thing) -> Thing:
    """A table or a counter is sat on at the height of its top."""
    return replace(thing, seat_m=thing.size[2]) if thing.role == "surface" else thing


def on_seat(seat: Thing, point: ArrayLike) -> Array:
    """A point of the world, from the middle of the seat's surface and in its axes."""
    return (np.subtract(point, seat.position) - [0, 0, seat.seat_m or 0]) @ about_z(seat.heading)


def place_of(seat: Thing, spot: tuple[float, float]) -> float:
    """Where along a seat someone sits, given a spot on the floor under or before them."""
    reach = (seat.seat[0] - PLACE_M) / 2
    return float(np.clip(on_seat(seat, (*spot, 0))[0], -reach, reach)) if is_shared(seat) else 0.0
