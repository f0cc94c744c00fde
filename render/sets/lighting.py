"""A set's lighting: one shadow-casting light, the lamps, and ambient occlusion."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

import numpy as np

from core.body.rotations import Z, about_z, cross, from_quaternion, length, unit
from core.body.skeleton import Array
from core.world.movables import slides
from core.world.solids import Solids
from core.world.things import Set
from render.light import Light
from render.sets.decor import Piece
from render.sets.lamps import MAIN_LAMP, Lamp

MAIN_HEIGHT_M, DARK_SKY = 2.2, 0.2
"""After dark, a main lamp this high casts the shadows. Or else they come from above the audience."""
SUN_M, OVERHEAD_M = 30.0, 1.9
"""How far off that other light is. With no main lamp, a pool of light from this high casts them too."""
KEY_SHARE = 0.5
"""How much of the key light still travels with the camera."""
VOID = (0.09, 0.075, 0.07)
"""What lies round a room."""
SHADED_M, TALLEST_M = 5.0, 2.2
PROBES_M = {0.1: 0.3, 0.3: 0.32, 0.62: 0.3}
"""How far from a surface its surroundings are felt for, and how much each distance may darken it."""
MOST_LAMPS, LAMP_GAIN = 10, 1.5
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

    @property
    def uniforms(self) -> dict[str, Array]:
        return {"source": self.place, "source_axes": self.axes, "source_fit": self.fit}

    def in_map(self, points: Array) -> Array:
        """[N, 3]: as the shaders' `in_map`, but with depth in metres."""
        rays = (points - self.place) @ self.axes.T
        far = length(rays)[:, None]
        return np.c_[(rays[:, :2] / np.maximum(far + rays[:, 2:], 1e-3) - self.fit[:2]) * self.fit[2], far]


def source_of(stage: Set, pieces: tuple[Piece, ...], light: Light) -> Source:
    lamps = [
        (float(each.lamp.colour.max()), each.name, about_z(each.heading) @ each.lamp.place + each.place)
        for each in pieces
        if each.lamp and (each.lamp.aim is None or each.lamp.cone) and not each.moves
    ]
    pooled = {each.name for each in pieces if each.lamp and each.lamp.cone}
    tall = [
        each
        for each in lamps
        if (
            each[2][2] >= OVERHEAD_M
            if each[1] in pooled
            else each[0] >= MAIN_LAMP and each[2][2] >= MAIN_HEIGHT_M
        )
    ]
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


def lamps_at(pieces: tuple[Piece, ...], poses: Mapping[str, Array], target: Array) -> dict[str, Lamp]:
    """In the world, by name: those that give most light where the camera looks."""
    found = {}
    for piece in pieces:
        if (lamp := piece.lamp) and (not piece.moves or piece.name in poses):
            pose = poses.get(piece.name)
            turn = about_z(piece.heading) if pose is None else from_quaternion(pose[3:])
            place = turn @ lamp.place + (piece.place if pose is None else pose[:3])
            aim = None if lamp.aim is None else turn @ lamp.aim
            found[piece.name] = replace(lamp, place=place, aim=aim)
    order = sorted(
        found, key=lambda name: (1 + np.square(found[name].place - target).sum()) / found[name].colour.max()
    )
    return {name: found[name] for name in order[:MOST_LAMPS]}


def lamp_uniforms(lamps: Mapping[str, Lamp], source: Source, sunlight: Array) -> dict[str, Any]:
    others = [lamp for name, lamp in lamps.items() if name != source.lamp]
    main = lamps.get(source.lamp or "")
    sun = (*sunlight * (source.lamp is None), 0)
    return {
        "source_light": np.array([*LAMP_GAIN * main.colour, main.radius_m**2] if main else sun),
        "source_beam": np.array(_beam(main)),
        "source_spill": np.array([main.spill if main else 1.0]),
        "lamp_count": len(others),
        "lamp_places": [(*each.place, each.radius_m**2) for each in others],
        "lamp_colours": [(*LAMP_GAIN * each.colour, each.spill) for each in others],
        "lamp_aims": [_beam(each) for each in others],
    }


def _beam(lamp: Lamp | None) -> tuple[float, ...]:
    """Its strength along a unit ray is the dot product with the first three numbers, plus the fourth."""
    if lamp is None or lamp.aim is None:
        return 0, 0, 0, 1
    if lamp.cone is None:
        return (*lamp.aim, 0.35)
    inner, outer = np.cos(lamp.cone)
    return (*lamp.aim / (inner - outer), -outer / (inner - outer))


def openness(piece: Piece, stage: Set, solids: Solids) -> Array:
    """[V]: 1 in the open, and less in a corner or under a table."""
    model = piece.in_place
    movers = {each.name for each in stage.things if slides(each) or each.kind == "door"}
    if piece.moves and not (piece.name in movers and piece.casts):
        return np.ones(len(model.points))
    # What may be moved away leaves no dark patch behind.
    others = solids.only([name not in (piece.name, *movers) for name in solids.names]).near(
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
