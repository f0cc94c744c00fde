"""The meshes of things to hold. Each is modelled as it rests, at the size of its kind."""

from collections.abc import Callable, Mapping
from itertools import pairwise

import numpy as np

from core.body.rotations import about_x, about_y, unit
from core.body.skeleton import Array
from core.world.props import prop_of
from core.world.things import Thing
from render.people.body.modelling import grid, linear
from render.sets.garments import GARMENT_SHAPES
from render.sets.household import COVERS, HOUSEHOLD_SHAPES
from render.sets.palette import ACCENTS, BRASS, CREAM, IRON, OAK, SOIL, WALNUT, chance, deeper, mixed
from render.sets.props import to_size
from render.sets.shapes import Model, Span, about, ball, box, disc, fan, joined, laid, lathe, patches, rod

STEEL, INK, LEAF = map(linear, ("#c4c9cf", "#39456b", "#5f9143"))


def model_of(thing: Thing, colour: Array) -> Model:
    return to_size(thing, SHAPES[thing.shape or thing.kind](thing, colour))


def part_model_of(thing: Thing, part: str, colour: Array) -> Model:
    return to_size(thing, {"cover": cover, "flap": flap, "morsel": morsel}[part](thing, colour))


def _arc(middle: Span, radii: Span, turns: Span, thick: float, colour: Array) -> Model:
    """A bent rod in the plane of Y and Z. Its turns count from +Y towards +Z."""
    turn = np.linspace(*turns, 2 + round(2.4 * abs(turns[1] - turns[0])))
    path = np.c_[0 * turn, middle[0] + radii[0] * np.cos(turn), middle[1] + radii[1] * np.sin(turn)]
    return joined(
        rod(a - 0.1 * (b - a), b + 0.1 * (b - a), (thick, thick), colour, 6) for a, b in pairwise(path)
    )


def _lying(model: Model, long: float, radius: float) -> Model:
    """What was turned upright, on its side, with its foot towards −Y."""
    return model.turned(about_x(-np.pi / 2)).at(y=-long / 2, z=radius)


def _lines(thing: Thing, x: Span, z: Span, count: int) -> Model:
    """Rows of words, upright and just before y = 0."""
    random, words = chance(thing), []
    for level in np.linspace(*z, count):
        edges = x[0] + (x[1] - x[0]) * np.cumsum(np.r_[0, random.uniform(0.12, 0.3, 8)])
        words += [(a, b - 0.004, level, level + 0.0022) for a, b in pairwise(edges[edges < x[1]])]
    return patches(np.array(words), -0.0004, mixed(INK, CREAM, 0.12))


def cup(thing: Thing, colour: Array) -> Model:
    wall = [(0, 0), (0.026, 0), (0.035, 0.015), (0.039, 0.05), (0.039, 0.095), (0.035, 0.095), (0.034, 0.076)]
    handle = _arc((0.039, 0.052), (0.022, 0.024), (-1.7, 1.7), 0.005, colour)
    return joined([lathe(wall, colour), lathe([(0.035, 0.078), (0, 0.078)], WALNUT), handle])


def mug(thing: Thing, colour: Array) -> Model:
    wall = [(0, 0), (0.037, 0), (0.041, 0.005), (0.041, 0.1), (0.039, 0.102), (0.037, 0.1)]
    inside = lathe([(0.037, 0.1), (0.037, 0.08)], CREAM) + lathe([(0.037, 0.08), (0, 0.08)], WALNUT)
    band = lathe([(0.0414, 0.076), (0.0414, 0.086)], CREAM)
    return joined(
        [band, lathe(wall, colour), inside, _arc((0.04, 0.052), (0.028, 0.03), (-1.6, 1.6), 0.006, colour)]
    )


def glass(thing: Thing, colour: Array) -> Model:
    """Nothing is drawn transparent, so the drink is painted on its side."""
    clear = linear("#d5e6ea")
    return joined(
        [
            lathe([(0, 0), (0.026, 0), (0.0275, 0.003), (0.028, 0.014)], 0.85 * clear),
            lathe([(0.028, 0.014), (0.032, 0.082)], np.array([0.7 * colour, mixed(colour, clear, 0.15)])),
            lathe([(0.032, 0.082), (0.034, 0.12), (0.032, 0.12), (0.03, 0.084)], clear),
            lathe([(0.03, 0.084), (0, 0.084)], colour),
        ]
    )


def bottle(thing: Thing, colour: Array) -> Model:
    glass = [(0, 0), (0.032, 0), (0.035, 0.008), (0.035, 0.16), (0.028, 0.19), (0.014, 0.215), (0.012, 0.26)]
    label = lathe([(0.0356, 0.05), (0.0356, 0.13)], CREAM, 14)
    foil = lathe([(0.0135, 0.245), (0.0135, 0.28), (0, 0.28)], ACCENTS[0], 10)
    return label + foil + lathe(glass, colour, 14)


def candle(thing: Thing, colour: Array) -> Model:
    stick = [(0, 0), (0.045, 0), (0.045, 0.006), (0.014, 0.016), (0.008, 0.035), (0.022, 0.055), (0, 0.055)]
    wax = lathe([(0.017, 0.055), (0.017, 0.175), (0, 0.172)], colour, 10)
    parts = [lathe(stick, BRASS, 12), rod((0, 0, 0.17), (0, 0, 0.184), (0.001, 0.001), IRON, 4)]
    if not thing.light:
        return joined([*parts, wax])
    heat = np.array([[1, 0.4, 0.08], [1, 0.8, 0.35], [1, 0.95, 0.7], [1, 0.7, 0.25]])
    flame = lathe([(0, 0.18), (0.0075, 0.189), (0.006, 0.201), (0, 0.22)], heat, 8)
    lit = np.where(wax.points[:, 2:] > 0.1, [1, 0.8, 0.5], [0.55, 0.42, 0.3])
    return joined([*parts, wax.tinted(lit).glowing(), flame.glowing()])


def book(thing: Thing, colour: Array) -> Model:
    """The half at +X, with the spine. Its `cover` is the other."""
    spine = [box((-0.02, 0.02), (-0.0765, -0.074), (0, 0.21), colour, 0.001)]
    spine += [box(about(0, 0.036), (-0.077, -0.075), about(z, 0.008), BRASS) for z in (0.035, 0.175)]
    return joined([*spine, _half(thing, colour, 1)])


def cover(thing: Thing, colour: Array) -> Model:
    return COVERS[thing.shape](thing, colour) if thing.shape else _half(thing, colour, -1)


def _half(thing: Thing, colour: Array, sign: int) -> Model:
    print_ = (
        _lines(thing, (-0.058, 0.058), (0.025, 0.185), 15).at(heading=-sign * np.pi / 2).at(x=sign * 0.0006)
    )
    return joined(
        [
            box((sign * 0.02, sign * 0.0204), (-0.04, 0.045), (0.125, 0.165), BRASS),
            box((sign * 0.016, sign * 0.02), (-0.075, 0.075), (0, 0.21), colour),
            print_,
            box((sign * 0.0006, sign * 0.016), (-0.074, 0.071), (0.004, 0.206), CREAM),
        ]
    )


def guitar(thing: Thing, colour: Array) -> Model:
    z = 0.245 * (1 - np.cos(np.linspace(0, np.pi, 21)))
    bouts = [
        wide * np.sqrt(np.maximum(1 - ((z - at) / tall) ** 2, 0))
        for wide, at, tall in ((0.18, 0.15, 0.15), (0.135, 0.385, 0.105), (0.115, 0.28, 0.2))
    ]
    half = np.max(bouts, axis=0)
    outline = np.c_[np.r_[half, -half[-2::-1]], np.r_[z, z[-2::-1]]]
    face = np.vstack([[0, 0.22], outline])
    rim = np.stack([np.insert(outline, 1, y, axis=1) for y in (0.05, -0.04)])
    outward = unit(np.cross(np.gradient(rim[0], axis=0), [0, -1, 0]))
    parts = [
        *(box(about(x, 0.0016), (-0.05, -0.049), (0.13, 0.87), CREAM) for x in np.linspace(-0.017, 0.017, 4)),
        *(box((-0.045, 0.045), (-0.025, -0.015), about(at, 0.012), CREAM) for at in (0.9, 0.935, 0.97)),
        box((-0.025, 0.025), (-0.047, -0.015), (0.39, 0.88), 0.6 * WALNUT, 0.008),
        box((-0.034, 0.034), (-0.04, -0.012), (0.87, 1), WALNUT, 0.008),
        box((-0.065, 0.065), (-0.048, -0.04), (0.115, 0.14), 0.6 * WALNUT),
        disc(0, 0.335, 0.043, -0.042, 0.3 * SOIL),
        disc(0, 0.335, 0.053, -0.041, WALNUT),
        fan(face, -0.04, np.vstack([1.3 * colour, np.tile(0.8 * colour, (len(outline), 1))])),
        fan(face, 0.05, deeper(colour)).flipped(),
        Model.of(rim, outward, grid(2, len(outline)), deeper(colour, 0.4)),
    ]
    return joined(parts)


def plate(thing: Thing, colour: Array) -> Model:
    dish = [(0, 0), (0.06, 0), (0.075, 0.006), (0.11, 0.022), (0.11, 0.025), (0.075, 0.012), (0, 0.008)]
    band = lathe([(0.104, 0.0232), (0.098, 0.021)], ACCENTS[2], 24)
    bread = ball(0.036, linear("#d9a55c")).scaled([1.15, 0.8, 0.42]).at(-0.012, -0.026, 0.02, 0.4)
    bites = [
        ball(0.014, tone, 8).scaled([1, 1, 0.85]).at(x, y, 0.02)
        for x, y, tone in (
            (0.04, 0.012, ACCENTS[0]),
            (0.018, 0.036, ACCENTS[0]),
            (-0.012, 0.03, LEAF),
            (-0.036, 0.024, LEAF),
            (-0.022, 0.048, 0.7 * LEAF),
        )
    ]
    return joined([bread, *bites, band, lathe(dish, colour, 24)])


def morsel(thing: Thing, colour: Array) -> Model:
    """Until it is picked, it is inside the bread."""
    return ball(0.011, linear("#e6c185"), 8).at(
        *prop_of(thing).points["morsel"] / thing.size * thing.usual_size
    )


def apple(thing: Thing, colour: Array) -> Model:
    skin = [
        (0, 0.004),
        (0.014, 0),
        (0.028, 0.012),
        (0.036, 0.036),
        (0.034, 0.056),
        (0.022, 0.069),
        (0.01, 0.069),
    ]
    blush = mixed(colour, ACCENTS[1], np.array([0.5, 0.4, 0.15, 0, 0, 0.1, 0.35, 0.5])[:, None])
    return lathe([*skin, (0, 0.063)], blush, 14) + rod(
        (0, 0, 0.062), (0.003, 0, 0.076), (0.0012, 0.0018), SOIL
    )


def letter(thing: Thing, colour: Array) -> Model:
    """The half at −Y, which is written on both sides. Its `flap` is the other."""
    words = laid(_lines(thing, (-0.058, 0.058), (-0.082, -0.007), 6))
    sheet = box(about(0, 0.15), (-0.105, 0), (0.0008, 0.0022), colour)
    return joined([words.at(z=0.0022), words.turned(about_y(np.pi)).at(z=0.0008), sheet])


def flap(thing: Thing, colour: Array) -> Model:
    return SHAPES[thing.shape or "letter"](thing, colour).at(heading=np.pi)


def envelope(thing: Thing, colour: Array) -> Model:
    """It lies with its flap up."""
    flap = np.array([(0, -0.012), (0.08, 0.055), (-0.08, 0.055)])
    back = [disc(0, -0.008, 0.01, -0.0009, ACCENTS[0]), fan(flap, -0.0006, colour)]
    back.append(fan(flap - [[0, 0.003], [0, 0.003], [0, 0.003]], -0.0003, 0.55 * colour))
    stamp = patches(np.array([(0.05, 0.07, 0.02, 0.046)]), -0.0004, ACCENTS[2])
    front = laid(stamp + _lines(thing, (-0.035, 0.045), (-0.03, -0.002), 3)).turned(about_y(np.pi))
    paper = box(about(0, 0.16), about(0, 0.11), (0.0008, 0.004), colour)
    return joined([laid(joined(back)).at(z=0.004), front.at(z=0.0008), paper])


def phone(thing: Thing, colour: Array) -> Model:
    """It lies face down, with its earpiece towards −Y."""
    screen = patches(np.array([(-0.031, 0.031, -0.066, 0.066)]), 0, linear("#8fb4d6"))
    lenses = [disc(-0.018, z, 0.0055, -0.0003, 0.3 * IRON) for z in (-0.058, -0.044)]
    return joined(
        [
            laid(screen).turned(about_y(np.pi)).at(z=0.0002).glowing(),
            laid(joined(lenses)).at(z=0.0097),
            box((-0.027, -0.009), (-0.067, -0.035), (0.008, 0.0097), deeper(colour, 0.6)),
            box(about(0, 0.07), about(0, 0.145), (0.0005, 0.009), colour, 0.004),
        ]
    )


def keys(thing: Thing, colour: Array) -> Model:
    ring = _arc((0, 0), (0.013, 0.013), (0, 2 * np.pi), 0.0013, STEEL).turned(about_y(np.pi / 2))
    parts = [ring.at(z=0.005), box(about(0, 0.022), (0.01, 0.045), (0, 0.008), WALNUT, 0.003)]
    for level, (heading, metal) in enumerate(((-0.45, STEEL), (0.05, colour), (0.5, STEEL))):
        teeth = [box((0.003, 0.006), about(y, 0.003), (0, 0.002), metal) for y in (-0.052, -0.046, -0.04)]
        bow = lathe([(0, 0), (0.01, 0), (0.01, 0.0025), (0, 0.0025)], metal, 10).at(y=-0.018)
        key = joined([bow, box(about(0, 0.006), (-0.056, -0.02), (0, 0.002), metal), *teeth])
        parts.append(key.at(z=0.003 * level, heading=heading))
    return joined(parts).at(y=0.005)


def pen(thing: Thing, colour: Array) -> Model:
    nib = lathe([(0, 0), (0.004, 0.016)], BRASS, 8) + lathe([(0.0057, 0.085), (0.0057, 0.09)], BRASS, 8)
    barrel = lathe([(0.004, 0.016), (0.0055, 0.04), (0.0055, 0.136), (0, 0.14)], colour, 8)
    return _lying(nib + barrel + box(about(0, 0.003), (-0.007, -0.005), (0.095, 0.132), BRASS), 0.14, 0.0055)


def cigarette(thing: Thing, colour: Array) -> Model:
    ember = lathe([(0, 0), (0.0042, 0.002), (0.0045, 0.006)], np.array([1, 0.25, 0.04]), 8).glowing()
    tip = lathe([(0.0045, 0.062), (0.0045, 0.085), (0, 0.085)], linear("#cf9450"), 8)
    return _lying(joined([ember, lathe([(0.0045, 0.006), (0.0045, 0.062)], colour, 8), tip]), 0.085, 0.0045)


def knife(thing: Thing, colour: Array) -> Model:
    """It lies on its side, with its point towards −Y."""
    outline = np.array([(0.012, 0.03), (-0.018, 0.03), (-0.017, -0.06), (-0.008, -0.11), (0.012, -0.14)])
    shine = STEEL * np.array([0.75, 1.25, 1.25, 1.2, 0.8])[:, None]
    blade = fan(outline, -0.0008, shine) + fan(outline, 0.0008, shine).flipped()
    rivets = joined(disc(0.002, z, 0.0025, -0.0083, BRASS) for z in (0.055, 0.085, 0.115))
    spine = box((0.0105, 0.012), (-0.13, 0.03), about(0.008, 0.002), 0.7 * STEEL)
    handle = box((-0.009, 0.013), (0.03, 0.14), (0, 0.016), colour, 0.005)
    return joined([laid(blade + rivets).at(z=0.008), spine, handle])


def bag(thing: Thing, colour: Array) -> Model:
    dark = deeper(colour, 0.5)
    straps = [box(about(0, 0.122), about(y, 0.022), (0.004, 0.243), dark, 0.02) for y in (-0.075, 0.075)]
    buckles = [box(about(0, 0.125), about(y, 0.028), about(0.15, 0.024), BRASS) for y in (-0.075, 0.075)]
    handle = _arc((0, 0.235), (0.075, 0.087), (0, np.pi), 0.008, dark)
    return joined([*buckles, *straps, handle, box(about(0, 0.12), about(0, 0.32), (0, 0.24), colour, 0.03)])


def carton(thing: Thing, colour: Array) -> Model:
    tape = box(about(0, 0.271), about(0, 0.045), (0.13, 0.2005), mixed(colour, CREAM, 0.4))
    label = box((0.02, 0.11), about(0, 0.271), (0.04, 0.095), CREAM)
    return joined([tape, label, box(about(0, 0.27), about(0, 0.27), (0, 0.2), colour, 0.004)])


def umbrella(thing: Thing, colour: Array) -> Model:
    """It is furled, and stands on its tip."""
    cloth = lathe([(0.006, 0.06), (0.02, 0.25), (0.033, 0.56), (0.035, 0.63), (0.008, 0.66)], colour, 12)
    folds = np.where(np.round(np.arctan2(*cloth.points[:, :2].T) * 6 / np.pi) % 2, 0.6, 1.15)
    return joined(
        [
            lathe([(0.0305, 0.47), (0.0318, 0.495)], mixed(colour, CREAM, 0.35), 12),
            cloth.tinted(folds[:, None]),
            lathe([(0, 0), (0.004, 0.002), (0.005, 0.7)], STEEL, 6),
            lathe([(0, 0.69), (0.011, 0.69), (0.011, 0.805)], WALNUT, 8),
            _arc((-0.035, 0.803), (0.035, 0.036), (0, 3.5), 0.011, WALNUT),
        ]
    )


def broom(thing: Thing, colour: Array) -> Model:
    random = chance(thing)
    tufts = [
        rod(
            (1.1 * x, y, 0), (0.92 * x, 0.6 * y, 0.085), (0.014, 0.011), colour * random.uniform(0.7, 1.15), 5
        )
        for x in np.linspace(-0.115, 0.115, 11)
        for y in (-0.015, 0.015)
    ]
    stick = lathe([(0.012, 0.11), (0.012, 1.24), (0, 1.25)], OAK, 8)
    socket = lathe([(0.019, 0.11), (0.015, 0.16), (0, 0.16)], ACCENTS[0], 8)
    return joined(
        [stick, socket, box(about(0, 0.25), about(0, 0.05), (0.08, 0.115), ACCENTS[0], 0.008), *tufts]
    )


SHAPES: Mapping[str, Callable[[Thing, Array], Model]] = {
    **{each.__name__: each for each in (cup, mug, glass, bottle, plate, apple, candle, book, guitar, letter)},
    **{each.__name__: each for each in (envelope, phone, keys, pen, cigarette, knife, bag, umbrella, broom)},
    "box": carton,
    **GARMENT_SHAPES,
    **HOUSEHOLD_SHAPES,
}
