"""The meshes of cabinets, appliances and what stands on a desk. Their fronts face −Y."""

from itertools import pairwise

import numpy as np

from core.body.skeleton import Array
from core.world.solids import PEDESTAL, TOP_M, WORKTOP
from core.world.things import KINDS, Thing
from render.sets.palette import ACCENTS, BRASS, CREAM, IRON, OAK, STEEL, WALNUT, chance, deeper, mixed
from render.sets.props import to_size
from render.sets.shapes import (
    Model,
    Span,
    about,
    ball,
    box,
    joined,
    laid,
    lathe,
    panel,
    patches,
    rod,
    steps,
    surround,
)


def _fronts(x: Span, z: Span, y: float, cell: Span, colour: Array, pull: Array) -> list[Model]:
    """Doors or drawers of about that size, each with its knob or handle."""
    parts = []
    for number, (left, right) in enumerate(pairwise(steps(x, cell[0], 12))):
        for low, high in pairwise(steps(z, cell[1], 8)):
            gap = min(0.006, 0.05 * (right - left), 0.05 * (high - low))
            across, up = (left + gap, right - gap), (low + gap, high - gap)
            parts.append(box(across, (y - 0.012, y), up, colour, cell_m=0.3))
            if high - low > right - left:
                bar = 0.12 * (right - left)
                at = left + bar / 2 if number % 2 else right - bar / 2
                parts.append(surround(across, up, (y - 0.02, y), bar, 1.12 * colour))
                parts.append(
                    ball(0.25 * bar, pull, 6).at(
                        at, y - 0.03, float(np.clip(1.0, 0.8 * low + 0.2 * high, 0.15 * low + 0.85 * high))
                    )
                )
            else:
                grip = about((left + right) / 2, min(0.14, 0.4 * (right - left)))
                parts.append(box(grip, (y - 0.032, y), about((low + high) / 2, 2.4 * gap), pull))
    return parts


def _carcass(size: tuple[float, ...], colour: Array, top: Array) -> list[Model]:
    """A kitchen unit without its fronts."""
    wide, deep, high = size
    return [
        box(about(0, wide), about(0, deep), (0.955 * high, high), top, 0.008, 0.2),
        box(about(0, wide), (-0.44 * deep, deep / 2), (0.11 * high, 0.955 * high), 0.6 * colour),
        box(about(0, wide), (-0.34 * deep, deep / 2), (0, 0.11 * high), 0.25 * colour),
    ]


def cabinet(thing: Thing, colour: Array) -> Model:
    wide, deep, high = thing.size
    x, y = about(0, wide), -0.44 * deep
    drawers = _fronts(x, (0.77 * high, 0.95 * high), y, (0.45, 1), colour, BRASS)
    doors = _fronts(x, (0.12 * high, 0.77 * high), y, (0.45, 2), colour, BRASS)
    return joined([*drawers, *doors, *_carcass(thing.size, colour, OAK)])


def sink(thing: Thing, colour: Array) -> Model:
    wide, deep, high = KINDS["sink"].size
    top, spout = WORKTOP * high, np.linspace(0, np.pi, 7)
    arc = np.c_[0 * spout, 0.15 + 0.07 * np.cos(spout), high - 0.08 + 0.07 * np.sin(spout)]
    parts = [
        *(rod(a, b, (0.011, 0.011), BRASS) for a, b in pairwise([(0, 0.22, top), *arc])),
        *(ball(0.022, BRASS, 6).at(x, 0.22, top + 0.025) for x in (-0.1, 0.1)),
        laid(surround(about(0, 0.62), (-0.29, 0.17), (-0.012, 0), 0.03, CREAM)).at(z=top),
        laid(panel(about(0, 0.58), (-0.27, 0.15), 0, np.array([0.5, 0.16])[:, None, None] * STEEL)).at(
            z=top + 0.003
        ),
        box(about(0, 0.62), (-0.31, -0.2), (top - 0.22, top), CREAM, 0.012),
        *_fronts(about(0, wide), (0.12 * top, top - 0.24), -0.44 * deep, (0.4, 2), colour, BRASS),
    ]
    return to_size(thing, joined([*parts, *_carcass((wide, deep, top), colour, OAK)]))


def stove(thing: Thing, colour: Array) -> Model:
    wide, deep, high = KINDS["stove"].size
    top, y, red = WORKTOP * high, -0.46 * deep, ACCENTS[0]
    kettle = [
        (0.085, 0.02),
        (0.095, 0.05),
        (0.08, 0.12),
        (0.035, 0.15),
        (0.012, 0.155),
        (0.015, 0.175),
        (0, 0.18),
    ]
    turn = np.linspace(0, np.pi, 7)
    bail = np.c_[0.07 * np.cos(turn), 0 * turn, 0.13 + (high - top - 0.14) * np.sin(turn)]
    pot = joined(
        [
            lathe(kettle, red, 14),
            rod((0.07, 0, 0.08), (0.14, 0, 0.15), (0.02, 0.01), red),
            *(rod(a, b, (0.007, 0.007), IRON, 5) for a, b in pairwise(bail)),
        ]
    )
    ring = lathe([(0.09, 0), (0.09, 0.02), (0, 0.02)], IRON, 12)
    parts = [
        pot.at(-0.15, -0.11, top),
        *(ring.at(a, b, top) for a in (-0.15, 0.15) for b in (-0.11, 0.14)),
        *(ball(0.02, IRON, 6).at(at, y - 0.008, top - 0.07) for at in np.linspace(-0.22, 0.22, 5)),
        rod((-0.24, y - 0.04, 0.7), (0.24, y - 0.04, 0.7), (0.011, 0.011), STEEL),
        box((0.02, 0.19), (y - 0.055, y - 0.025), (0.42, 0.715), ACCENTS[1]),
        box(about(0, 0.44), (y - 0.008, y), (0.3, 0.62), 0.6 * IRON),
        box(about(0, wide), (y, deep / 2), (0.08, top), colour, 0.015, 0.3),
        box(about(0, wide - 0.04), (y + 0.05, deep / 2), (0, 0.09), IRON),
    ]
    return to_size(thing, joined(parts))


def fridge(thing: Thing, colour: Array) -> Model:
    wide, deep, high = KINDS["fridge"].size
    x, y = about(0, wide), -deep / 2
    notes = np.array([(-0.2, -0.06, 1.33, 1.52), (0.0, 0.11, 1.42, 1.53), (-0.14, 0.06, 0.82, 1.05)])
    parts = [
        patches(notes, y - 0.002, ACCENTS[[1, 6, 2]][:, None, None]),
        *(
            box(about(0.26, 0.025), (y - 0.04, y + 0.01), z, STEEL, 0.008)
            for z in ((0.8, 1.12), (1.24, 1.44))
        ),
        *(box(x, (y, y + 0.09), z, colour, 0.035, 0.3) for z in ((0.07, 1.17), (1.18, high))),
        box(x, (y + 0.08, deep / 2), (0.05, high), 0.9 * colour, 0.03, 0.4),
        box(about(0, wide - 0.06), (y + 0.05, deep / 2), (0, 0.06), IRON),
    ]
    return to_size(thing, joined(parts))


def _chest(thing: Thing, colour: Array, cell: Span, pull: Array, feet: float) -> Model:
    """A box on short feet, with a top that overhangs it and a front of doors or drawers."""
    wide, deep, high = thing.size
    x, y, under = about(0, 0.97 * wide), -0.44 * deep, high - min(0.03, 0.1 * high)
    parts = [
        box(about(0, wide), about(0, deep), (under, high), 1.15 * colour, 0.008, 0.2),
        *_fronts(
            about(0, 0.92 * wide), (feet + 0.02 * high, under - 0.02 * high), y, cell, 1.1 * colour, pull
        ),
        box(x, (y, deep / 2), (feet, under), 0.8 * colour, cell_m=0.35),
    ]
    for a, b in ((a, b) for a in (-0.42, 0.42) for b in (-0.34, 0.4) if feet):
        parts.append(
            rod((a * wide, b * deep, 0), (a * wide, b * deep, feet + 0.01), (0.016, 0.026), 0.6 * colour)
        )
    return joined(parts)


def dresser(thing: Thing, colour: Array) -> Model:
    return _chest(thing, colour, (0.6, 0.22), BRASS, min(0.14, 0.25 * thing.size[2]))


def wardrobe(thing: Thing, colour: Array) -> Model:
    return _chest(thing, colour, (0.55, 3), BRASS, 0.05 * thing.size[2])


def cupboard(thing: Thing, colour: Array) -> Model:
    return _chest(thing, colour, (0.42, 3), BRASS, 0)


def filing_cabinet(thing: Thing, colour: Array) -> Model:
    return _chest(thing, colour, (0.6, 0.31), STEEL, 0)


def desk(thing: Thing, colour: Array) -> Model:
    wide, deep, high = thing.size
    under, x = max(high - TOP_M, high / 2), (wide / 2 - PEDESTAL * wide, 0.49 * wide)
    parts = [
        box(about(0, wide), about(0, deep), (under, high), 1.2 * colour, 0.01, 0.16),
        *_fronts(x, (0.08 * high, 0.98 * under), -0.44 * deep, (1, 0.22), 1.1 * colour, BRASS),
        box(x, (-0.44 * deep, 0.47 * deep), (0, under), 0.8 * colour, cell_m=0.35),
        *(
            box(about(-0.47 * wide, 0.03 * wide), about(y * deep, 0.07 * deep), (0, under), 0.8 * colour)
            for y in (-0.43, 0.43)
        ),
    ]
    return joined(parts)


def computer(thing: Thing, colour: Array) -> Model:
    rows = np.array(
        [
            (-0.2, -0.2 + long, z, z + 0.01)
            for z, long in zip(
                np.arange(0.18, 0.37, 0.03), (0.2, 0.3, 0.26, 0.33, 0.14, 0.3, 0.22), strict=True
            )
        ]
    )
    screen = patches(rows, 0.076, 0.4 * ACCENTS[2]) + panel(
        (-0.25, 0.25), (0.14, 0.42), 0.078, np.array([0.5, 0.62, 0.72])
    )
    parts = [
        screen.glowing(),
        box(about(0, 0.54), (0.08, 0.11), (0.12, 0.44), colour, 0.008),
        box(about(0, 0.06), (0.11, 0.13), (0, 0.26), colour),
        box(about(0, 0.22), (0.04, 0.18), (0, 0.012), colour),
        box(about(0, 0.4), (-0.18, -0.05), (0, 0.018), mixed(colour, CREAM, 0.3), 0.005),
    ]
    return to_size(thing, joined(parts))


def bottle_shelf(thing: Thing, colour: Array) -> Model:
    """Rows of bottles before a lit back, over cupboards."""
    (wide, deep, high), random = thing.size, chance(thing)
    x, y, bar = about(0, wide), about(0, deep), min(0.05, 0.1 * wide, 0.02 * high)
    levels, parts = steps((0.42 * high, 0.96 * high), 0.4, 5), []
    shape = [(0.5, 0), (0.5, 0.55), (0.18, 0.72), (0.16, 1)]
    tones = np.array(
        [(0.03, 0.12, 0.04), (0.45, 0.17, 0.03), (0.2, 0.03, 0.02), (0.5, 0.5, 0.42), (0.08, 0.04, 0.02)]
    )
    for floor, roof in pairwise(levels):
        parts.append(box(x, y, (floor - 0.6 * bar, floor), 1.2 * colour, cell_m=0.3))
        for at in steps(about(0, 0.9 * wide), 0.125, 30):
            thick, tall = min(0.075, deep, 0.1 * wide), (roof - floor) * random.uniform(0.55, 0.8)
            bottle = lathe(shape, random.choice(tones), 6) + lathe(
                [(0.51, 0.18), (0.51, 0.42)], 0.8 * random.choice(ACCENTS[[1, 3, 3]]), 6
            )
            parts += [bottle.scaled([thick, thick, tall]).at(at, 0, floor)] * (random.random() < 0.85)
        glow = (
            np.array([[0.75, 0.42, 0.14], [0.16, 0.07, 0.025]])
            if thing.light
            else np.array([0.8, 0.4])[:, None] * OAK
        )
        parts.append(panel(x, (floor, roof), 0.4 * deep, glow[:, None]).glowing(bool(thing.light)))
    parts += [
        surround(x, (0, high), y, bar, colour),
        *_fronts(x, (0.04 * high, 0.4 * high), y[0] + 0.001, (0.5, 3), colour, BRASS),
        box(x, (0.42 * deep, y[1]), (0, high), deeper(colour)),
        box(x, y, (0.96 * high, high), mixed(colour, WALNUT, 0.3)),
    ]
    return joined(parts)
