"""The meshes of windows, doors and pictures, which sit in or on a wall. The wall's face is at y = 0."""

from itertools import pairwise

import numpy as np

from core.body.rotations import about_x, about_y, unit
from core.body.skeleton import Array
from core.world.movables import KNOB_M, LEAF_M, SASH_LIFT_M, SASH_M, knob_of
from core.world.solids import CASING_M
from core.world.things import Thing
from render.light import BACKGROUNDS, Background
from render.people.body.modelling import grid_of
from render.sets.palette import ACCENTS, BRASS, CREAM, IRON, OAK, WALNUT, chance, deeper, mixed
from render.sets.shapes import (
    Model,
    about,
    ball,
    box,
    disc,
    fan,
    joined,
    lathe,
    panel,
    patches,
    rod,
    steps,
    surround,
)

LAYER_M = 0.002
"""Between the flat layers of a view or a painting."""
SASH = 0.56
"""The share of a window's height that slides."""
SLATE = 0.06
"""A picture darker than this is a board with chalk on it."""


def window(thing: Thing, colour: Array, outside: Background | None, by_day: bool = False) -> Model:
    """From a room it shows roofs against that sky; from the street, a room behind curtains."""
    wide, deep, high = thing.size
    x, bar, front = about(0, wide), min(0.06, 0.1 * wide, 0.1 * high), -max(0.3 * deep, 0.03)
    parts = [
        surround(x, (0, high), (front, 0), bar, colour),
        box(about(0, wide + 0.1), (1.7 * front, 0), (-0.035, 0.002), colour, 0.008),
        box(x, (0.5 * front, 0), about(SASH * high - bar / 4, 0.5 * bar), colour),
        *(
            box(about(at, 0.4 * bar), (0.5 * front, 0), (SASH * high, high), colour)
            for at in steps(x, 0.6)[1:-1]
        ),
    ]
    if outside is not None:
        parts.append(_curtains(wide, high, front - 0.02))
    view = _room_behind(thing, by_day) if outside is None else _roofs(thing, outside)
    return joined([*parts, view.scaled([wide, 1, high]).at(y=-0.012).glowing()])


def sash(thing: Thing, colour: Array) -> Model:
    """The lower part of a window, which slides up."""
    wide, _, high = thing.size
    (out, up), bar, y = SASH_LIFT_M, min(0.05, 0.08 * wide, 0.08 * high), (-SASH_M - 0.012, -SASH_M + 0.004)
    x, z = about(0, wide - 2 * bar), (bar, SASH * high)
    lift = about(0, 0.5 * wide)
    parts = [
        rod((lift[0], -out + 0.01, up), (lift[1], -out + 0.01, up), (0.009, 0.009), BRASS),
        *(rod((at, -out + 0.01, up), (at, y[1], up), (0.008, 0.008), BRASS) for at in lift),
        box(x, y, (bar, min(up + 0.03, z[1])), 0.95 * colour),
        surround(x, z, y, 0.8 * bar, 0.95 * colour),
        *(box(about(at, 0.45 * bar), y, z, 0.95 * colour) for at in steps(about(0, wide), 0.6)[1:-1]),
    ]
    return joined(parts)


def mirror(thing: Thing, colour: Array) -> Model:
    """It reflects nothing: the glass has a painted sheen."""
    wide, _, high = thing.size
    glass = np.array([[0.22, 0.3, 0.5, 0.34], [0.36, 0.62, 0.42, 0.5]])[..., None] * [0.88, 1, 1.06]
    frame = surround(about(0, wide), (0, high), (-0.035, 0), min(0.04, 0.1 * wide, 0.1 * high), colour)
    return frame + panel(np.linspace(-wide / 2, wide / 2, 4), (0, high), -0.018, glass)


def clock(thing: Thing, colour: Array) -> Model:
    def stroke(turn: float, z: tuple[float, float], wide: float) -> Model:
        return panel(about(0, wide), z, -0.036, IRON).turned(about_y(turn))

    marks = [stroke(n * np.pi / 6, (0.33, 0.39), 0.02) for n in range(12)]
    hands = stroke(-1.0, (-0.04, 0.22), 0.035) + stroke(1.05, (-0.04, 0.33), 0.025)
    rim = lathe([(0.5, 0), (0.5, 0.04), (0.43, 0.04), (0.43, 0.03)], colour, 18).turned(about_x(np.pi / 2))
    face = joined([hands, *marks, rim, disc(0, 0, 0.45, -0.032, CREAM)])
    return face.at(z=0.5).scaled([thing.size[0], 1, thing.size[2]])


def _curtains(wide: float, high: float, y: float) -> Model:
    """Drawn back in pleats, and gathered a little above the sill."""
    pleats, drop = np.linspace(0, 1, 13), np.array([0, 0.3, 0.6, 1])[:, None]
    gathered, fold = min(0.3, 0.25 * wide) * np.array([0.75, 0.62, 0.88, 1])[:, None], 6 * np.pi * pleats
    normals = unit(np.c_[0.8 * np.cos(fold), -np.ones_like(fold), 0 * fold])
    cloth = ACCENTS[0] * (0.95 - 0.3 * np.sin(fold))[:, None]
    parts = [rod((-wide / 2 - 0.2, y, high + 0.07), (wide / 2 + 0.2, y, high + 0.07), (0.012, 0.012), WALNUT)]
    for side in (-1, 1):
        x = side * (wide / 2 + 0.15) + gathered * (pleats - (side + 1) / 2)
        points = np.stack(
            np.broadcast_arrays(x, y + 0.018 * np.sin(fold), drop * (high + 0.05) + 0.01), axis=-1
        )
        parts.append(Model.of(points, normals, grid_of(x), cloth))
    return joined(parts)


def _roofs(thing: Thing, sky: Background) -> Model:
    random, (horizon, zenith) = chance(thing), np.array([sky.horizon, sky.zenith]) ** 2.2
    gain = 1.55 if thing.light else 0.25
    low, high = np.minimum(gain * horizon * [1.1, 1, 0.85], 1), np.minimum(gain * zenith, 1)
    parts, is_day = [], sky == BACKGROUNDS["day"]
    for layer, (top, haze) in enumerate(((0.26, 0.25), (0.42, 0.62))):
        edges, y = steps((-0.5, 0.5), 0.27 / thing.size[0], 16), -LAYER_M * (2 - layer)
        for left, right in pairwise(edges):
            eaves, ridge = top * random.uniform(0.55, 1.1), random.choice([0.001, 0.07])
            house = [
                (left, 0),
                (right, 0),
                (right, eaves),
                ((left + right) / 2, eaves + ridge),
                (left, eaves),
            ]
            paint = random.choice(ACCENTS)
            near = 0.16 + 0.7 * paint if is_day else high * (0.2 + 0.35 * paint)
            tone = mixed(near, mixed(low, high, 0.4), haze)
            if not layer:
                pane = about((left + right) / 2, 0.22 * (right - left)), about(0.68 * eaves, 0.045)
                parts.append(
                    panel(
                        *pane, y - LAYER_M, 0.5 * tone if is_day else mixed(low, np.array([1, 0.7, 0.3]), 0.6)
                    )
                )
            parts.append(fan(house, y, tone))
    return joined([*parts, panel((-0.5, 0.5), (0, 0.35, 1), 0, np.array([low, low, high])[:, None])])


def _room_behind(thing: Thing, by_day: bool) -> Model:
    lit = np.array([[1.0, 0.5, 0.16], [1.0, 0.74, 0.36]]) * min(0.45 + thing.light, 1)
    tones = lit if thing.light else np.array([[0.008, 0.011, 0.022], [0.025, 0.036, 0.07]])
    cloth = tones[0] * ([0.62, 0.36, 0.3] if thing.light else 2.2)
    if by_day:
        tones, cloth = np.array([[0.03, 0.045, 0.06], [0.2, 0.3, 0.42]]), 0.5 * CREAM
    drape = np.array([(-0.5, 1), (-0.5, 0), (-0.37, 0), (-0.4, 0.3), (-0.28, 0.55), (-0.17, 1)])
    curtains = fan(drape, -LAYER_M, cloth) + fan((drape * [-1, 1])[[0, 5, 4, 3, 2, 1]], -LAYER_M, cloth)
    return curtains + panel((-0.5, 0.5), (0, 1), 0, tones[:, None])


def picture(thing: Thing, colour: Array) -> Model:
    wide, _, high = thing.size
    bar, slate = min(0.035, 0.08 * wide, 0.08 * high), colour.max() < SLATE
    frame = surround(about(0, wide), (0, high), (-0.04, 0), bar, OAK if slate else WALNUT)
    if slate:
        face = _chalked(thing, colour).scaled([wide, 1, high])
    else:
        inner = wide - 4.4 * bar, high - 4.4 * bar
        mount = panel(about(0, wide), (0, high), LAYER_M, CREAM)
        face = _landscape(thing, colour, *inner).at(z=2.2 * bar) + mount
    return frame + face.at(y=-0.018)


def _chalked(thing: Thing, colour: Array) -> Model:
    """A heading, and two columns of dishes and prices."""
    random, strokes = chance(thing), [(-0.15, 0.15, 0.8, 0.85)]
    for left in (-0.42, 0.05):
        for z in np.linspace(0.15, 0.64, 5):
            first, second = random.uniform(0.06, 0.13, 2)
            for start, long in ((0, first), (first + 0.015, second), (0.33, 0.04)):
                strokes.append((left + start, left + start + long, z, z + 0.022))
    chalk = np.vstack([ACCENTS[1], np.tile(0.6 * CREAM, (len(strokes) - 1, 1))])[:, None, None]
    return patches(np.array(strokes), -LAYER_M, chalk) + panel((-0.5, 0, 0.5), (0, 0.5, 1), 0, colour)


def _landscape(thing: Thing, colour: Array, wide: float, high: float) -> Model:
    random, x, parts = chance(thing), np.linspace(-0.5, 0.5, 13), []
    for layer, (level, tone) in enumerate(
        ((0.2, deeper(colour, 0.35)), (0.36, colour), (0.5, mixed(colour, CREAM, 0.3)))
    ):
        crest = level + 0.09 * np.sin(random.uniform(4, 8) * x + random.uniform(0, 6))
        points = np.stack([np.c_[x, 0 * x, z] for z in (0 * x, crest)]) * [wide, 1, high]
        strip = panel(x, (0, 1), 0, tone)
        parts.append(Model.of(points, strip.normals[0], strip.triangles, tone).at(y=-LAYER_M * (4 - layer)))
    sun = disc(random.uniform(-0.25, 0.25) * wide, 0.7 * high, 0.13 * min(wide, high), -LAYER_M, ACCENTS[1])
    sky = np.array([mixed(CREAM, ACCENTS[6], 0.45), mixed(CREAM, colour, 0.45)])[:, None]
    return joined([*parts, sun, panel(about(0, wide), (0, high), 0, sky)])


def doorway(thing: Thing) -> Model:
    """The casing, which also lines the opening."""
    wide, deep, high = thing.size
    lap = 0.004
    outer = about(0, wide + 2 * (CASING_M - lap)), (0, high + CASING_M - lap)
    return surround(*outer, (-0.035, deep + 0.02), CASING_M, CREAM, sill=False)


def leaf(thing: Thing, colour: Array) -> Model:
    """About its own middle, as `Performance.things` moves it."""
    wide, _, high = thing.size
    knobs = [knob_of(thing, face) for face in (-1, 1)]
    parts = [
        *(ball(KNOB_M, BRASS).at(*each) for each in knobs),
        rod(knobs[0], knobs[1], (0.011, 0.011), BRASS),
    ]
    for x in (-0.19 * wide, 0.19 * wide):
        for z in ((0.09 * high, 0.42 * high), (0.52 * high, 0.92 * high)):
            parts.append(
                surround(about(x, 0.29 * wide), z, about(0, LEAF_M + 0.014), 0.02 * wide, 0.68 * colour)
            )
    return joined([*parts, box(about(0, wide), about(0, LEAF_M), (0.004, high), colour)])
