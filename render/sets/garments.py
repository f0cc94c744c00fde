"""The meshes of clothes that are not being worn. Each lies folded, at the size of its kind."""

from collections.abc import Callable, Mapping

import numpy as np

from core.body.rotations import about_x
from core.body.skeleton import Array
from core.world.things import Thing
from render.sets.palette import CREAM, IRON, deeper, mixed
from render.sets.shapes import Model, about, ball, box, joined, lathe, rod


def coat(thing: Thing, colour: Array) -> Model:
    """Folded on its back, with its collar towards +Y."""
    dark = deeper(colour, 0.5)
    parts = [box(about(0, 0.22), about(0, 0.38), (0, 0.04), colour, 0.016)]
    parts += [ball(0.008, 0.5 * dark, 6).at(y=y, z=0.041) for y in (0.03, -0.04, -0.11)]
    for sign in (-1, 1):
        sleeve = box(about(0, 0.06), (-0.3, 0), (0.01, 0.05), 0.8 * colour, 0.018)
        lapel = box(about(0, 0.035), (0, 0.12), (0.03, 0.046), dark, 0.006)
        parts += [sleeve.at(sign * 0.085, 0.165, heading=sign * 0.03), lapel.at(y=0.06, heading=-sign * 0.45)]
    return joined(parts)


def hat(thing: Thing, colour: Array) -> Model:
    brim = lathe([(0, 0.004), (0.075, 0), (0.115, 0.004), (0.115, 0.009), (0.078, 0.01)], colour)
    crown = lathe([(0.077, 0.03), (0.07, 0.078), (0.05, 0.09), (0, 0.084)], colour)
    return joined([lathe([(0.079, 0.01), (0.077, 0.03)], deeper(colour, 0.6)), crown, brim])


def glasses(thing: Thing, colour: Array) -> Model:
    """Folded, with the lenses up."""
    rim = lathe([(0.02, 0.007), (0.025, 0.007), (0.025, 0.012), (0.02, 0.012), (0.02, 0.007)], colour, 12)
    lens = lathe([(0, 0.009), (0.02, 0.009), (0.02, 0.01), (0, 0.01)], mixed(CREAM, IRON, 0.25), 12)
    arms = [
        rod((0.012, sign * 0.062, 0.008), (0.004, -sign * 0.05, 0.002), (0.002, 0.002), colour)
        for sign in (-1, 1)
    ]
    bridge = box((0.005, 0.01), about(0, 0.03), (0.008, 0.012), colour)
    return joined([bridge, *arms, *((rim + lens).at(y=y) for y in (-0.037, 0.037))])


def scarf(thing: Thing, colour: Array) -> Model:
    stripes = [box(about(0, 0.131), about(y, 0.015), (0.003, 0.017), CREAM) for y in (-0.1, -0.13)]
    fringe = [
        box(about(x, 0.008), (-0.18, -0.15), (0.002, 0.01), colour) for x in np.linspace(-0.055, 0.055, 7)
    ]
    under = box(about(0, 0.13), (-0.155, 0.18), (0, 0.016), colour, 0.007)
    over = box(about(0, 0.126), (-0.07, 0.18), (0.012, 0.027), 0.85 * colour, 0.008)
    return joined([*stripes, *fringe, over, under])


def apron(thing: Thing, colour: Array) -> Model:
    dark = deeper(colour, 0.3)
    strings = [box(about(x, 0.012), (-0.06, 0.15), (0.014, 0.02), dark) for x in (-0.075, 0.075)]
    pocket = box(about(0, 0.1), (-0.11, -0.03), (0.014, 0.018), dark)
    return joined([*strings, pocket, box(about(0, 0.2), about(0, 0.3), (0, 0.015), colour, 0.006)])


def shoes(thing: Thing, colour: Array) -> Model:
    """A pair, with the toes towards −Y."""
    shoe = joined(
        [
            lathe([(0.026, 0.07), (0, 0.07)], 0.2 * colour, 10).scaled([1, 1.6, 1]).at(y=0.066),
            box(about(0, 0.072), (0, 0.125), (0.008, 0.069), colour, 0.014),
            box(about(0, 0.07), (-0.07, 0.03), (-0.02, 0.015), colour, 0.016)
            .turned(about_x(0.3))
            .at(z=0.048),
            box(about(0, 0.076), (-0.125, 0.03), (0.006, 0.042), colour, 0.017),
            box(about(0, 0.078), about(0, 0.25), (0, 0.012), 0.35 * colour, 0.005),
        ]
    )
    return shoe.at(x=-0.039) + shoe.at(x=0.039)


def gloves(thing: Thing, colour: Array) -> Model:
    """One on the other, with the fingers towards −Y."""
    fingers = [
        box(about(x, 0.018), (-tip, 0), (0, 0.01), colour, 0.004)
        for x, tip in ((-0.03, 0.08), (-0.01, 0.097), (0.01, 0.1), (0.03, 0.09))
    ]
    thumb = box(about(0, 0.018), (-0.06, 0), (0, 0.01), colour, 0.004).at(0.028, 0.045, heading=0.4)
    glove = joined([*fingers, thumb, box(about(0, 0.08), (-0.015, 0.1), (0, 0.01), colour, 0.004)])
    return glove.at(-0.004, z=0.009, heading=-0.1).tinted(1.2) + glove.at(-0.008)


GARMENT_SHAPES: Mapping[str, Callable[[Thing, Array], Model]] = {
    each.__name__: each for each in (coat, hat, glasses, scarf, apron, shoes, gloves)
}
