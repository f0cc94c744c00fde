"""The meshes of a television, a washing machine, a bin and a fireplace. Their fronts face −Y."""

import numpy as np

from core.body.skeleton import Array
from core.world.things import Thing
from render.sets.palette import ACCENTS, FLAME, IRON, STEEL, WALNUT, deeper
from render.sets.props import to_size
from render.sets.shapes import Model, about, box, disc, fan, joined, lathe, panel, rod


def television(thing: Thing, colour: Array) -> Model:
    """On a low stand, and dark."""
    sheen = np.array([[0.02, 0.03, 0.06, 0.03], [0.04, 0.09, 0.05, 0.06]])[..., None] * [0.8, 1, 1.3]
    parts = [
        panel(np.linspace(-0.42, 0.42, 4), (0.6, 1.08), -0.022, sheen),
        box(about(0, 0.88), about(0, 0.04), (0.58, 1.1), colour, 0.008),
        box(about(0, 0.08), about(0, 0.03), (0.5, 0.6), colour),
        box(about(0, 0.36), about(0, 0.2), (0.5, 0.515), colour),
        panel(about(0, 0.8), (0.28, 0.45), -0.202, 0.25 * WALNUT),
        box(about(0, 0.9), about(0, 0.4), (0, 0.5), WALNUT, 0.008, 0.3),
    ]
    return to_size(thing, joined(parts))


def washer(thing: Thing, colour: Array) -> Model:
    parts = [
        disc(0, 0.42, 0.16, -0.306, 0.5 * ACCENTS[2]),
        disc(0, 0.42, 0.21, -0.303, STEEL),
        *(disc(x, 0.78, 0.025, -0.303, IRON) for x in (0.1, 0.2)),
        panel((-0.25, -0.05), about(0.78, 0.06), -0.303, STEEL),
        box(about(0, 0.6), about(0, 0.6), (0, 0.86), colour, 0.018, 0.3),
    ]
    return to_size(thing, joined(parts))


def waste_bin(thing: Thing, colour: Array) -> Model:
    rim = lathe([(0.172, 0.61), (0.18, 0.61), (0.18, 0.65), (0.165, 0.65)], deeper(colour))
    inside = lathe([(0.165, 0.65), (0.135, 0.02), (0, 0.02)], 0.4 * IRON)
    return to_size(thing, joined([rim, lathe([(0, 0), (0.14, 0), (0.173, 0.61)], colour), inside]))


def fireplace(thing: Thing, colour: Array) -> Model:
    """Its top is the mantelpiece. The flames are painted, and light nothing."""
    tongue = np.array([(0, 0), (0.07, 0.07), (0.04, 0.18), (0, 0.3), (-0.04, 0.16), (-0.07, 0.07)])
    heat = FLAME * np.array([[1, 1.6, 2], *[[1, 1, 1]] * 2, [0.9, 0.4, 0.3], *[[1, 1, 1]] * 2])
    flames = [
        fan(tongue * tall + [x, 0.1], 0.02 * tall, heat).glowing()
        for x, tall in ((-0.13, 0.8), (0, 1.2), (0.12, 0.9))
    ]
    parts = [
        *(
            rod((-0.25, y, z), (0.25, y, z), (0.04, 0.04), 0.5 * WALNUT)
            for y, z in ((-0.07, 0.05), (-0.02, 0.1))
        ),
        *flames,
        box(about(0, 1.3), about(0, 0.32), (0.99, 1.05), colour, 0.008, 0.3),
        *(box(about(x, 0.22), (-0.12, 0.16), (0, 0.72), 0.9 * colour) for x in (-0.49, 0.49)),
        box(about(0, 1.2), (-0.12, 0.16), (0.72, 0.99), 0.9 * colour),
        box(about(0, 0.76), (0.1, 0.16), (0, 0.72), 0.3 * IRON),
        box(about(0, 1.24), about(0, 0.32), (0, 0.02), IRON),
    ]
    return to_size(thing, joined(parts))
