"""The meshes of seats, tables and counters. Their surfaces match the collision boxes in `solids.boxes_of`."""

from itertools import pairwise, product

import numpy as np

from core.body.rotations import about_y
from core.body.skeleton import Array
from core.world.solids import HEADBOARD_M, TOP_M, boxes_of
from core.world.things import Thing
from render.sets.palette import ACCENTS, BRASS, CLAY, CREAM, IRON, OAK, WALNUT, chance, deeper, mixed
from render.sets.props import to_size
from render.sets.shapes import Model, about, ball, box, joined, lathe, rod, steps, surround

SIDES = (-1, 1)
STAIRS_M = 1.3
CRATE_M = 0.8
"""A counter narrower than this is a crate."""


def chair(thing: Thing, colour: Array) -> Model:
    (wide, deep, high), seat = thing.size, thing.seat_m or 0.0
    x, front, back, dark = 0.43 * wide, -0.41 * deep, deep / 2 + 0.03, 0.75 * colour
    rail = max(high - 0.09, seat)
    parts = [
        box(about(0, wide), (-deep / 2, back + 0.015), (seat - TOP_M, seat), 1.15 * colour, 0.015),
        box(about(0, wide), about(back, 0.032), (rail, high + 1e-3), colour, 0.014),
        rod((-x, front, 0.45 * seat), (x, front, 0.45 * seat), (0.009, 0.009), dark),
    ]
    for side in SIDES:
        parts += [
            rod((1.08 * side * x, 1.08 * front, 0), (side * x, front, seat - 0.02), (0.013, 0.021), dark),
            rod((side * x, back + 0.02, 0), (side * x, back - 0.01, seat - 0.02), (0.013, 0.019), dark),
            rod((side * x, back, seat - 0.02), (side * x, back, rail + 0.01), (0.017, 0.014), colour),
            rod((1.04 * side * x, front, 0.35 * seat), (side * x, back, 0.35 * seat), (0.009, 0.009), dark),
        ]
    for at in steps((-x, x), 0.09)[1:-1]:
        parts.append(rod((0.8 * at, back, seat - 0.02), (at, back, rail + 0.01), (0.009, 0.008), colour, 5))
    return joined(parts)


def armchair(thing: Thing, colour: Array) -> Model:
    (wide, deep, high), (across, along), seat = thing.size, thing.seat, thing.seat_m or 0.0
    front, back, feet, soft = -along / 2, deep - along / 2, 0.25 * seat, mixed(1.35 * colour, CREAM, 0.03)
    parts = [
        box(about(0, across), (front, along / 2 + 0.03), (0.62 * seat, seat), soft, 0.05),
        box(about(0, across), (along / 2, back - 0.06), (seat - 0.03, high), soft, 0.08),
        box(about(0, across + 0.04), (front + 0.015, back - 0.02), (feet, 0.66 * seat), colour, 0.02),
        box(about(0, 0.9 * wide), ((along / 2 + back) / 2 - 0.03, back), (feet, high - 0.05), colour, 0.06),
    ]
    for side in SIDES:
        arm = (side * across / 2, side * wide / 2)
        parts.append(box(arm, (front, back - 0.02), (feet, seat + 0.17), colour, 0.055))
        for y in (front + 0.07, back - 0.08):
            x = side * 0.42 * wide
            parts.append(rod((x, y, 0), (x, y, feet + 0.03), (0.017, 0.03), WALNUT))
    return joined(parts)


def sofa(thing: Thing, colour: Array) -> Model:
    (wide, deep, high), (across, along), seat = thing.size, thing.seat, thing.seat_m or 0.0
    front, back, feet, soft = -along / 2, deep - along / 2, 0.25 * seat, mixed(1.3 * colour, CREAM, 0.03)
    parts = []
    for x in pairwise(np.linspace(*about(0, across), (min(int(across / 0.58), 5) | 1) + 1)):
        parts.append(box(x, (front, along / 2 + 0.03), (0.62 * seat, seat), soft, 0.045))
        parts.append(box(x, (along / 2, back - 0.06), (seat - 0.03, high), soft, 0.08))
    for side in SIDES:
        parts.append(
            box(
                (side * across / 2, side * wide / 2), (front, back - 0.02), (feet, seat + 0.17), colour, 0.055
            )
        )
        for y in (front + 0.07, back - 0.08):
            parts.append(
                rod((side * 0.46 * wide, y, 0), (side * 0.46 * wide, y, feet + 0.03), (0.017, 0.03), WALNUT)
            )
    parts += [
        box(about(0, across + 0.04), (front + 0.015, back - 0.02), (feet, 0.66 * seat), colour, 0.02),
        box(about(0, 0.96 * wide), ((along / 2 + back) / 2 - 0.03, back), (feet, high - 0.05), colour, 0.06),
    ]
    return joined(parts)


def bed(thing: Thing, colour: Array) -> Model:
    """Its head is at −X, so that people sit along its side."""
    (wide, deep, high), top = thing.size, thing.seat_m or 0.0
    head, y, wood = min(HEADBOARD_M, 0.1 * wide) - wide / 2, about(0, deep), 0.55 * OAK
    parts = [
        box(
            (head + 0.01 * wide, -0.29 * wide),
            (0.9 * a + 0.1 * b, 0.1 * a + 0.9 * b),
            (top - 0.03, 1.26 * top),
            CREAM,
            0.07,
        )
        for a, b in pairwise(steps(y, 0.7, 3))
    ]
    parts += [
        box((-0.26 * wide, -0.15 * wide), about(0, deep + 0.012), (0.5 * top, top + 0.006), CREAM, 0.05, 0.3),
        box(
            (0.3 * wide, 0.44 * wide),
            about(0, deep + 0.012),
            (0.36 * top, top + 0.008),
            0.8 * ACCENTS[1],
            0.05,
            0.3,
        ),
        box((-0.25 * wide, wide / 2), y, (0.42 * top, top), colour, 0.05, 0.25),
        box((head, 0), about(0, 0.98 * deep), (0.55 * top, top - 0.008), 0.9 * CREAM, 0.04),
        box((head, 0.49 * wide), about(0, 0.96 * deep), (0.24 * top, 0.58 * top), wood),
        box((-wide / 2, head), y, (0, high), wood, 0.025, 0.3),
        *(
            rod(
                (0.46 * wide, side * 0.44 * deep, 0),
                (0.46 * wide, side * 0.44 * deep, 0.3 * top),
                (0.025, 0.035),
                wood,
            )
            for side in SIDES
        ),
    ]
    return joined(parts)


def flight(thing: Thing, colour: Array) -> Model:
    """Steps. A flight that goes higher than a hand has a banister on each side."""
    treads, parts = sorted(boxes_of(thing), key=lambda each: each[1]), []
    for _, y, wide, deep, _, top in treads:
        nose = min(0.035, 0.3 * top)
        parts.append(
            box(
                about(0, wide),
                (y - deep / 2 - 0.3 * nose, y + deep / 2),
                (top - nose, top),
                1.1 * colour,
                cell_m=0.3,
            )
        )
        parts.append(
            box(
                about(0, 0.99 * wide),
                about(y, deep),
                (0, top - nose),
                mixed(0.6 * colour, CREAM, 0.4 * (thing.size[2] > STAIRS_M)),
            )
        )
    for x in about(0, thing.size[0] - 0.05) if thing.size[2] > STAIRS_M and treads[3:] else ():
        feet = np.array([(x, y, top) for _, y, _, _, _, top in treads[2:]])
        parts += [rod(each, each + np.array([0, 0, 0.85]), (0.016, 0.013), CREAM, 5) for each in feet[1:]]
        parts += [
            rod(feet[0] + [0, 0, 0.85], feet[-1] + [0, 0, 0.85], (0.03, 0.03), 0.7 * colour),
            rod(feet[0], feet[0] + [0, 0, 0.92], (0.04, 0.035), 0.7 * colour),
            ball(0.055, 0.7 * colour).at(*feet[0] + [0, 0, 0.95]),
        ]
    return joined(parts)


def coat_stand(thing: Thing, colour: Array) -> Model:
    """With a coat of its own colour, and a hat."""
    parts = [
        lathe(
            [(0.23, 0), (0.23, 0.02), (0.03, 0.07), (0.02, 0.2), (0.018, 1.74), (0.03, 1.77), (0, 1.8)],
            WALNUT,
            10,
        )
    ]
    parts += [
        rod((0, 0, 1.55), (0.16, 0, 1.68), (0.01, 0.01), BRASS, 5).at(heading=n * np.pi / 2) for n in range(4)
    ]
    coat = lathe([(0, 0.62), (0.17, 0.62), (0.15, 1.1), (0.16, 1.42), (0.11, 1.54), (0.02, 1.64)], colour, 10)
    hat = lathe([(0, 0), (0.125, 0), (0.075, 0.015), (0.068, 0.08), (0, 0.095)], 1.5 * IRON, 10)
    return to_size(
        thing,
        joined(
            [coat.scaled([1, 0.55, 1]).at(-0.03, -0.1), hat.turned(about_y(0.6)).at(0.11, 0, 1.66), *parts]
        ),
    )


def stool(thing: Thing, colour: Array) -> Model:
    wide, deep, high = thing.size
    feet = [np.array([x * wide, y * deep, 0]) for x, y in ((-1, -1), (1, -1), (1, 1), (-1, 1))]
    parts = [_round_top(thing, 1.2 * colour)]
    for foot, other in zip(feet, np.roll(feet, 1, axis=0), strict=True):
        rung = np.array([0, 0, 0.36 * high])
        parts += [
            rod(0.37 * foot, 0.24 * foot + [0, 0, high - 0.02], (0.013, 0.02), 0.6 * colour),
            rod(0.323 * foot + rung, 0.323 * other + rung, (0.008, 0.008), BRASS),
        ]
    return joined(parts)


def bench(thing: Thing, colour: Array) -> Model:
    (wide, deep, high), seat = thing.size, thing.seat_m or 0.0
    back, x, rise = deep / 2 + 0.03, about(0, wide), max(high - seat, 0.01)
    parts = [
        box(x, about(y * deep, 0.22 * deep), (seat - 0.03, seat), tone * colour, 0.008)
        for y, tone in zip((-0.39, -0.13, 0.13, 0.39), (1.2, 1.0, 1.25, 1.05), strict=True)
    ]
    for z, tone in ((0.28, 1.0), (0.58, 1.2), (0.88, 1.1)):
        parts.append(
            box(x, about(back - 0.007, 0.026), about(seat + z * rise, 0.24 * rise), tone * colour, 0.008)
        )
    for at in steps(about(0, 0.84 * wide), 1.2):
        parts += [
            box(about(at, 0.04), (-0.47 * deep, back), (seat - 0.07, seat - 0.03), IRON),
            box(about(at, 0.04), about(back + 0.02, 0.03), (0, high - 0.02), IRON),
            rod((at, -0.46 * deep, 0), (at, -0.38 * deep, seat - 0.05), (0.02, 0.024), IRON),
        ]
    return joined(parts)


def table(thing: Thing, colour: Array) -> Model:
    wide, deep, high = thing.size
    x, y, under = max(wide / 2 - 0.06, 0.3 * wide), max(deep / 2 - 0.06, 0.3 * deep), max(high - TOP_M, 0)
    parts = [
        box(about(0, wide), about(0, deep), (under, high), 1.15 * colour, 0.012, 0.16),
        box((-x, x), (-y, y), (max(under - 0.05, 0), under + 0.005), 0.7 * colour),
    ]
    for a, b in product((-x, x), (-y, y)):
        parts.append(rod((a, b, 0), (a, b, under + 0.005), (0.017, 0.032), 0.8 * colour, 8))
    return joined(parts)


def round_table(thing: Thing, colour: Array) -> Model:
    wide, deep, high = thing.size
    foot = 0.3 * min(wide, deep)
    stem = [
        (1, 0),
        (1, 0.02),
        (0.35, 0.06),
        (0.13, 0.14),
        (0.1, 0.45),
        (0.16, 0.5),
        (0.1, 0.55),
        (0.12, 0.88),
    ]
    iron = IRON if colour.mean() > 0.3 else 0.7 * colour
    return _round_top(thing, colour) + lathe(
        [(foot * r, high * z) for r, z in (*stem, (0.5, 0.97))], iron, 12
    )


def _round_top(thing: Thing, colour: Array) -> Model:
    wide, deep, high = thing.size
    edge = [
        (0, -TOP_M),
        (0.47, -TOP_M),
        (0.5, -0.028),
        (0.5, -0.008),
        (0.485, 0),
        (0.46, 0),
        (0.22, 0),
        (0, 0),
    ]
    return lathe(edge, colour, 28).scaled([wide, deep, 1]).at(z=high)


def counter(thing: Thing, colour: Array) -> Model:
    wide, deep, high = thing.size
    if wide < CRATE_M:
        return _crate(thing, colour)
    inset = min(0.035, 0.2 * deep)
    x, y, under, kick = about(0, wide - 2 * inset), about(0, deep - 2 * inset), 0.95 * high, 0.1 * high
    parts = [box(about(0, wide), about(0, deep), (under, high), OAK, 0.012, 0.2)]
    edges = steps(x, 0.6)
    for left, right in pairwise(edges):
        bay = (left + 0.05, right - 0.05), (kick + 0.07 * high, under - 0.08 * high)
        parts.append(surround(*bay, (y[0] - 0.012, y[0]), 0.022, 1.7 * colour))
    parts.append(box(x, y, (kick, under), colour, cell_m=0.3))
    return joined([*parts, box(about(0, wide - 0.1), about(0, deep - 3 * inset), (0, kick), 0.35 * colour)])


def _crate(thing: Thing, colour: Array) -> Model:
    wide, deep, high = thing.size
    parts = [
        box(
            about(x * 0.44 * wide, 0.12 * wide),
            about(y * 0.44 * deep, 0.12 * deep),
            (0, 0.995 * high),
            0.8 * colour,
        )
        for x, y in product(SIDES, SIDES)
    ]
    for row, tone in enumerate((0.95, 1.2, 1.0, 1.3)):
        level = (row + 0.08) * high / 4, (row + 1) * high / 4
        parts.append(box(about(0, 0.96 * wide), about(0, 0.96 * deep), level, tone * colour))
    return joined([*parts, box(about(0, 0.9 * wide), about(0, 0.9 * deep), (0, 0.9 * high), 0.15 * colour)])


def shelf(thing: Thing, colour: Array) -> Model:
    (wide, deep, high), random = thing.size, chance(thing)
    board, y = min(0.03, 0.1 * wide, 0.1 * high), about(0, deep)
    inside, levels = about(0, wide - 2 * board), steps((min(0.07, 0.1 * high), high - board), 0.35, 8)
    parts = [surround(about(0, wide), (0, high), y, board, colour)]
    for floor, roof in pairwise(levels):
        parts.append(box(inside, (0.9 * y[0], y[1] - 0.002), (floor - board, floor), 1.15 * colour))
        parts += _shelved(inside, deep, roof - floor - board, floor, random)
    return joined([*parts, box(inside, (0.9 * y[1], y[1]), (board, high - board), deeper(colour))])


def _shelved(
    x: tuple[float, float], deep: float, room: float, z: float, random: np.random.Generator
) -> list[Model]:
    """Runs of books, the last of each leaning, with a pot between them."""
    parts, at, thick = [], x[0] + 0.01, max(0.045, (x[1] - x[0]) / 40)
    while at < x[1] - 0.12:
        run = int(random.integers(4, 9))
        for number in range(run):
            size, tall = thick * random.uniform(0.7, 1.3), room * random.uniform(0.6, 0.85)
            leaning = number == run - 1
            if at + size + 0.07 * leaning > x[1]:
                break
            book = box((0, size), about(0, 0.65 * deep), (0, tall), 0.8 * random.choice(ACCENTS))
            at += 0.24 * tall * leaning
            parts.append(book.turned(about_y(-0.24 * leaning)).at(at, 0, z))
            at += size + 0.002
        if at < x[1] - 0.2:
            pot = [(0.03, 0), (0.058, 0.25), (0.05, 0.5), (0.022, 0.75), (0.03, 0.9), (0, 0.85)]
            vase = lathe(pot, CLAY if random.random() < 0.5 else CREAM, 10)
            parts.append(vase.scaled([1, min(1, deep / 0.14), 0.65 * room]).at(at + 0.1, 0, z))
        at += 0.22
    return parts
