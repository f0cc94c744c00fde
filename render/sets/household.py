"""The meshes of the shapes that props can take. Each is modelled as it rests, at the size of its shape."""

from collections.abc import Callable, Mapping
from functools import partial
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from core.body.rotations import about_x, about_y
from core.body.skeleton import Array
from core.world.things import Thing
from render.people.body.modelling import linear
from render.sets import shapes
from render.sets.palette import ACCENTS, BRASS, CREAM, IRON, OAK, STEEL, WALNUT, chance, deeper, mixed
from render.sets.props import GOLDEN_TURN
from render.sets.shapes import Model, Span, about, box, disc, joined, laid, lathe, patches, rod

GREEN, CRUST, SCREEN = map(linear, ("#5f9143", "#d9a55c", "#8fb4d6"))
Maker = Callable[[Thing, Array], Model]


def _bent(path: ArrayLike, radius: float, colour: Array) -> Model:
    pairs = pairwise(np.asarray(path, dtype=float))
    return joined(rod(a - 0.1 * (b - a), b + 0.1 * (b - a), (radius, radius), colour, 6) for a, b in pairs)


def _cells(x: Span, z: Span, counts: tuple[int, int], filled: float) -> Array:
    """[N, 4]: a grid of rectangles with gaps between them, as `patches` takes them."""
    columns, rows = (
        [about((a + b) / 2, filled * (b - a)) for a, b in pairwise(np.linspace(*span, count + 1))]
        for span, count in zip((x, z), counts, strict=True)
    )
    return np.array([(*column, *row) for row in rows for column in columns])


def _slab(x: Span, y: Span, thick: float, colour: Array, *layers: Model) -> Model:
    """A sheet with the same upright layers on both its faces, the first of them uppermost."""
    face = laid(joined(each.at(y=-0.0002 * (len(layers) - n)) for n, each in enumerate(layers)))
    low, high = 0.0007, thick - 0.0007
    return joined([face.at(z=high), face.turned(about_y(np.pi)).at(z=low), box(x, y, (low, high), colour)])


def cloth(thing: Thing, colour: Array) -> Model:
    """The half at −Y, of a checked cloth."""
    x, y = about(0, 0.17), (-0.12, 0.0)
    bands = mixed(colour, CREAM, 0.6)
    warp, weft = (_cells(x, y, counts, 0.4) for counts in ((5, 1), (1, 4)))
    warp[:, 2:], weft[:, :2] = y, x
    return _slab(x, y, 0.006, colour, patches(warp, 0, bands), patches(weft, 0, bands))


def newspaper(thing: Thing, colour: Array) -> Model:
    """The half at −Y: a headline, a picture and columns."""
    columns = patches(_cells((-0.088, 0.088), (-0.118, -0.036), (4, 12), 0.8), 0, 0.55 * colour)
    headline = patches(_cells((-0.088, 0.088), (-0.032, -0.006), (5, 1), 0.82), 0, IRON)
    picture = patches(np.array([(0.002, 0.086, -0.092, -0.037)]), 0, ACCENTS[2])
    return _slab(about(0, 0.19), (-0.125, 0), 0.005, colour, headline + picture, columns)


def photo(thing: Thing, colour: Array) -> Model:
    """Two people under a sky."""
    heads = joined(disc(x, 0.008, 0.011, 0, ACCENTS[6]) for x in (-0.02, 0.018))
    coats = np.array([(-0.036, -0.004, -0.043, -0.004), (0.002, 0.034, -0.043, -0.004)])
    people = heads + patches(coats, 0, ACCENTS[[0, 5]][:, None, None])
    view = np.array([(-0.063, 0.063, -0.043, -0.012), (-0.063, 0.063, -0.012, 0.043)])
    behind = patches(view, 0, np.array([GREEN, SCREEN])[:, None, None])
    return _slab(about(0, 0.14), about(0, 0.1), 0.003, colour, people, behind)


def money(thing: Thing, colour: Array) -> Model:
    marks = joined(
        disc(x, 0, radius, 0, CREAM) for x, radius in ((0, 0.019), (-0.052, 0.008), (0.052, 0.008))
    )
    field = patches(np.array([(-0.069, 0.069, -0.029, 0.029)]), 0, deeper(colour, 0.6))
    return _slab(about(0, 0.15), about(0, 0.07), 0.004, colour, marks, field)


def remote(thing: Thing, colour: Array) -> Model:
    buttons = patches(_cells((-0.019, 0.019), (-0.045, 0.06), (3, 7), 0.6), 0, STEEL)
    power = disc(0, -0.062, 0.007, 0, ACCENTS[0])
    return _slab(about(0, 0.048), about(0, 0.16), 0.014, colour, buttons + power)


def _leaf(thing: Thing, colour: Array, sign: int, inside: Model) -> Model:
    """One half of what opens as a book does, with `inside` on its inner face."""
    thick, deep, high = thing.usual_size
    face = inside.at(heading=-sign * np.pi / 2).at(x=sign * 0.0002)
    spine = box(about(0, thick), (-deep / 2 - 0.0015, -deep / 2 + 0.001), (0, high), colour)
    board = box((sign * 0.0006, sign * thick / 2), about(0, deep), (0, high), colour, 0.002)
    return joined([face, board, *[spine] * (sign > 0)])


def folder(thing: Thing, colour: Array, sign: int = 1) -> Model:
    lines = patches(
        _cells((-0.075, 0.075), (0.03, 0.22), (1, 16), 0.3) * [2.8, 2.8, 1, 1], -0.0001, 0.4 * CREAM
    )
    page = patches(np.array([(-0.08, 0.08, 0.012, 0.238)]), 0, CREAM)
    label = box((sign * 0.012, sign * 0.0124), (-0.05, 0.05), (0.17, 0.21), CREAM)
    return label + _leaf(thing, colour, sign, lines + page)


def laptop(thing: Thing, colour: Array, sign: int = 1) -> Model:
    """The half at +X has the keys, and the other the screen."""
    keys = patches(_cells((-0.02, 0.08), (0.015, 0.235), (5, 12), 0.8), 0, IRON)
    screen = patches(np.array([(-0.082, 0.082, 0.008, 0.242)]), 0, SCREEN).glowing()
    badge = box((sign * 0.012, sign * 0.0124), about(0, 0.026), about(0.125, 0.026), CREAM)
    return badge + _leaf(thing, colour, sign, keys if sign > 0 else screen)


def bowl(thing: Thing, colour: Array) -> Model:
    wall = [(0, 0), (0.045, 0), (0.073, 0.0216), (0.085, 0.048), (0.081, 0.048), (0.075, 0.033)]
    return lathe([(0.077, 0.036), (0.04, 0.045), (0, 0.046)], CRUST, 24) + lathe(wall, colour, 24)


def pan(thing: Thing, colour: Array) -> Model:
    """Its size is its dish's. The handle is at +Y."""
    wall = [(0, 0), (0.09, 0), (0.11, 0.05), (0.106, 0.05), (0.088, 0.006), (0, 0.006)]
    food = lathe([(0.07, 0.006), (0.055, 0.03), (0, 0.037)], CRUST, 14)
    handle = box(about(0, 0.022), (0.104, 0.25), (0.034, 0.05), WALNUT, 0.006)
    return joined([food, handle, lathe(wall, colour, 24)])


def cake(thing: Thing, colour: Array) -> Model:
    dish = [(0, 0), (0.06, 0), (0.075, 0.006), (0.11, 0.022), (0.11, 0.025), (0.075, 0.012), (0, 0.008)]
    layers = [
        lathe([(0.07, low), (0.07, high)], tone, 24)
        for low, high, tone in ((0.008, 0.03, CRUST), (0.03, 0.037, ACCENTS[0]), (0.037, 0.058, CRUST))
    ]
    icing = lathe([(0.07, 0.058), (0.071, 0.068), (0.064, 0.073), (0, 0.073)], colour, 24)
    cherry = shapes.ball(0.007, ACCENTS[0], 6).at(x=0.05, z=0.073)
    cherries = (cherry.at(heading=n * np.pi / 4) for n in range(8))
    return joined([*cherries, icing, *layers, lathe(dish, CREAM, 24)])


def sandwich(thing: Thing, colour: Array) -> Model:
    layers = (
        (0.076, 0, 0.022, colour),
        (0.072, 0.02, 0.031, ACCENTS[0]),
        (0.076, 0.03, 0.037, GREEN),
        (0.076, 0.036, 0.06, colour),
    )
    return joined(box(about(0, wide), about(0, wide), (a, b), tone, 0.005) for wide, a, b, tone in layers)


def ball(thing: Thing, colour: Array) -> Model:
    seam = lathe([(0.0363, -0.002), (0.0363, 0.002)], CREAM, 14)
    return (seam + shapes.ball(0.036, colour, 14)).at(z=0.036)


def tin(thing: Thing, colour: Array) -> Model:
    metal = [(0, 0), (0.035, 0), (0.035, 0.11), (0.032, 0.11), (0.032, 0.106), (0, 0.106)]
    band = lathe([(0.0358, 0.045), (0.0358, 0.07)], CREAM)
    return joined([band, lathe([(0.0354, 0.01), (0.0354, 0.1)], colour), lathe(metal, STEEL)])


def pot(thing: Thing, colour: Array) -> Model:
    """Its size is its body's. The handle is at −Y, and the spout at +Y."""
    body = [(0, 0), (0.05, 0), (0.055, 0.02), (0.053, 0.09), (0.04, 0.175), (0.041, 0.18)]
    lid = lathe([(0.041, 0.18), (0.008, 0.184), (0.009, 0.19), (0, 0.19)], IRON)
    grip = [(0, -0.04, 0.165), (0, -0.1, 0.16), (0, -0.1, 0.05), (0, -0.05, 0.04)]
    spout = rod((0, 0.035, 0.08), (0, 0.07, 0.182), (0.02, 0.008), colour, 8)
    return joined([lid, _bent(grip, 0.009, IRON), spout, lathe(body, colour)])


def bouquet(thing: Thing, colour: Array) -> Model:
    paper = lathe([(0, 0), (0.024, 0), (0.018, 0.05), (0.018, 0.13), (0.07, 0.245)], CREAM, 12)
    leaves, random = lathe([(0.07, 0.245), (0, 0.265)], GREEN, 12), chance(thing)
    blooms = [
        shapes.ball(0.019, mixed(colour, ACCENTS[1], random.choice([0, 0, 0.8])), 8)
        .at(x=0.05 * share**0.5, z=0.281 - 0.022 * share)
        .at(heading=number * GOLDEN_TURN)
        for number, share in enumerate(np.linspace(0, 1, 11))
    ]
    return joined([*blooms, leaves, paper])


def spoon(thing: Thing, colour: Array) -> Model:
    scoop = shapes.ball(1, colour, 12).scaled([0.014, 0.021, 0.0055]).at(y=-0.054, z=0.0055)
    return scoop + box(about(0, 0.009), (-0.04, 0.075), (0.004, 0.008), colour, 0.002)


def utensil(thing: Thing, colour: Array) -> Model:
    """A slotted head towards −Y."""
    slots = patches(_cells((-0.022, 0.022), (-0.16, -0.04), (3, 1), 0.4), 0, IRON)
    head = _slab(about(0, 0.06), (-0.14, -0.06), 0.004, STEEL, slots).at(z=0.006)
    shank = box(about(0, 0.01), (-0.06, 0.03), about(0.008, 0.004), STEEL)
    return joined([head, shank, box(about(0, 0.022), (0.03, 0.14), (0, 0.016), colour, 0.005)])


def torch(thing: Thing, colour: Array) -> Model:
    """Its lens is towards −Y."""
    barrel = lathe([(0.02, 0), (0.02, 0.03), (0.014, 0.048), (0.014, 0.19), (0, 0.19)], colour, 12)
    lens = lathe([(0, 0), (0.02, 0)], CREAM, 12) + lathe([(0.0203, 0), (0.0203, 0.008)], STEEL, 12)
    return (lens + barrel).turned(about_x(-np.pi / 2)).at(y=-0.095, z=0.02)


def cushion(thing: Thing, colour: Array) -> Model:
    button = lathe([(0.014, 0.119), (0.01, 0.122), (0, 0.122)], deeper(colour), 10)
    return button + box(about(0, 0.3), about(0, 0.3), (0, 0.12), colour, 0.058)


def suitcase(thing: Thing, colour: Array) -> Model:
    grip = [(0, -0.07, 0.24), (0, -0.055, 0.318), (0, 0.055, 0.318), (0, 0.07, 0.24)]
    catches = [box(about(0, 0.04), about(y, 0.025), (0.24, 0.256), BRASS) for y in (-0.12, 0.12)]
    seam = box(about(0, 0.012), about(0, 0.364), (0, 0.252), STEEL, 0.005)
    case = box(about(0, 0.12), about(0, 0.36), (0, 0.25), colour, 0.015)
    return joined([_bent(grip, 0.009, IRON), *catches, seam, case])


def basket(thing: Thing, colour: Array) -> Model:
    levels = np.linspace(0, 0.17, 9)
    weave = [
        lathe([(0.8 + low / 0.85, low), (0.8 + high / 0.85, high)], colour * (1, 0.7)[n % 2])
        for n, (low, high) in enumerate(pairwise(levels))
    ]
    inside = lathe([(1, 0.17), (0.9, 0.17), (0.75, 0.01), (0, 0.01)], 0.6 * colour)
    body = joined([*weave, inside, lathe([(0, 0), (0.8, 0)], colour)]).scaled([0.075, 0.16, 1])
    turn = np.linspace(0, np.pi, 11)
    return _bent(np.c_[0 * turn, 0.152 * np.cos(turn), 0.16 + 0.159 * np.sin(turn)], 0.008, OAK) + body


HOUSEHOLD_SHAPES: Mapping[str, Maker] = {
    **{each.__name__: each for each in (cloth, newspaper, photo, money, remote, bowl, pan, cake, sandwich)},
    **{each.__name__: each for each in (ball, tin, pot, bouquet, spoon, utensil, torch, cushion, suitcase)},
    **{"basket": basket, "folder": folder, "laptop": laptop},
}
COVERS: Mapping[str, Maker] = {"folder": partial(folder, sign=-1), "laptop": partial(laptop, sign=-1)}
