"""How a set is lit: one light that casts shadows, its lamps, and the corners that stray light misses."""

from dataclasses import dataclass
from itertools import product

import numpy as np

from core.body.rotations import Z, about_z, cross, unit
from core.body.skeleton import Array
from core.motion.solids import Solids
from core.motion.things import Set
from render.light import Light
from render.sets.decor import Piece

MAIN_LAMP, MAIN_HEIGHT_M, DARK_SKY = 2.0, 2.2, 0.2
"""After dark, a lamp so bright and high casts the shadows. Or else they come from above the audience."""
SUN_M, SUN_SHARE = 30.0, 0.55
"""How far off that other light is, and the share of the key's colour that it has."""
KEY_SHARE = 0.5
"""How much of the key light still travels with the camera."""
VOID = (0.09, 0.075, 0.07)
"""What lies round a room."""
SHADED_M, TALLEST_M = 5.0, 2.2
PROBES_M = {0.1: 0.3, 0.3: 0.32, 0.62: 0.3}
"""How far from a surface its surroundings are felt for, and how much each distance may darken it."""
BATCH = 8_000


@dataclass(frozen=True, eq=False)
class Source:
    """The light that casts shadows. Its map is stereographic, so that a lamp's can reach all round it."""

    place: Array
    axes: Array
    """[3, 3]: its rows point across the map, up it, and the way that the light shines."""
    fit: Array
    """The map's centre, one over its half width, and the furthest that it reaches in metres."""
    lamp: str | None
    """The thing that gives it, if any."""


def source_of(stage: Set, pieces: tuple[Piece, ...], light: Light) -> Source:
    lamps = [
        (float(each.lamp.colour.max()), each.name, about_z(each.heading) @ each.lamp.place + each.place)
        for each in pieces
        if each.lamp and each.lamp.aim is None and not each.moves
    ]
    tall = [each for each in lamps if each[0] >= MAIN_LAMP and each[2][2] >= MAIN_HEIGHT_M]
    if tall and light.sky[1] < DARK_SKY:
        _, name, place = max(tall, key=lambda each: each[0])
        return Source(place, np.diag([1.0, -1, -1]), np.array([0, 0, 1, 2 * SUN_M]), name)
    right, up, near = light.key[0]
    towards = unit(np.array([right, -near, up]))
    across = unit(cross(Z, towards))
    axes, place = np.stack([across, cross(-towards, across), -towards]), SUN_M * towards
    spots = np.array([each.position[:2] for each in stage.things] + [(0.0, 0.0)])
    x, y = (
        np.array(stage.room[:2]) / 2 + 0.5
        if stage.room
        else np.maximum(np.abs(spots).max(axis=0) + 1, SHADED_M).clip(max=SUN_M / 2)
    )
    rays = unit(np.array(list(product((-x, x), (-y, y), (0, TALLEST_M)))) - place) @ axes.T
    flat = rays[:, :2] / (1 + rays[:, 2:])
    low, high = flat.min(axis=0), flat.max(axis=0)
    return Source(place, axes, np.array([*(low + high) / 2, 2 / (high - low).max(), 2 * SUN_M]), None)


def openness(piece: Piece, stage: Set, solids: Solids) -> Array:
    """[V]: 1 in the open, and less in a corner or under a table."""
    model = piece.in_place
    if piece.moves:
        return np.ones(len(model.points))
    others = solids.only([name != piece.name for name in solids.names]).near(
        model.points[:, :2][:: 1 + len(model.points) // BATCH], 1.0
    )
    found = np.ones(len(model.points))
    for start, (reach, most) in product(range(0, len(found), BATCH), PROBES_M.items()):
        rows = slice(start, start + BATCH)
        probes = model.points[rows] + reach * model.normals[rows]
        clear = np.minimum(others.distances(probes).min(axis=1, initial=reach), probes[:, 2])
        if stage.room:
            clear = np.minimum(clear, stage.room[2] - probes[:, 2])
        found[rows] *= 1 - most * np.clip(1 - clear / reach, 0, 1)
    return found
