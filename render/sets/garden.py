"""The meshes of what stands out of doors: trees, hedges, flowers, fences, and a porch's posts and roof."""

from itertools import pairwise

import numpy as np

from core.body.rotations import about_z, unit
from core.body.skeleton import Array
from core.world.things import KINDS, Thing
from render.light import Background
from render.sets.building import boards, courses
from render.sets.palette import ACCENTS, CREAM, SOIL, WALNUT, chance, mixed
from render.sets.props import GOLDEN_TURN
from render.sets.shapes import Model, about, ball, box, disc, joined, laid, lathe, panel, patches, rod, steps

BARK = mixed(WALNUT, np.full(3, 0.09), 0.4)
LEAF = np.array([0.07, 0.17, 0.045])
FAR_LAWN = 0.24
"""The share of the horizon's colour in it."""


def _clump(radius: float, colour: Array, random: np.random.Generator, sides: int = 8) -> Model:
    """Foliage: a lumpy ball that is lighter and yellower on top."""
    model = ball(radius, colour, sides).at(heading=random.uniform(0, 6))
    lumps = 1 + 0.1 * np.sin(model.points @ random.normal(0, 4 / radius, 3))[:, None]
    light = 1 + unit(model.points)[:, 2:] * [0.45, 0.35, 0.1]
    return Model.of(
        model.points * lumps, model.normals, model.triangles, colour * light * random.uniform(0.85, 1.15)
    )


def tree(thing: Thing, colour: Array) -> Model:
    (wide, _, high), random = KINDS["tree"].size, chance(thing)
    parts = [lathe([(0.26, 0), (0.18, 0.25), (0.15, 1.2), (0.14, 2.2), (0.07, 3.4)], BARK, 9)]
    for number, share in enumerate(np.linspace(0, 1, 30)):
        out = about_z(number * GOLDEN_TURN) @ [0.36 * wide * np.sin(0.9 + 2.2 * share), 0, 0]
        place = out + np.array([0, 0, 2.75 + share * (high - 3.3)])
        parts.append(_clump(random.uniform(0.46, 0.62), colour * (0.7 + 0.6 * share), random).at(*place))
        parts += [rod((0, 0, 1.7 + 0.1 * number), place, (0.07, 0.03), BARK, 5)] * (number < 5)
    model = joined(parts)
    return model.scaled(
        np.divide(thing.size, [*np.ptp(model.points[:, :2], axis=0), model.points[:, 2].max()])
    )


def hedge(thing: Thing, colour: Array) -> Model:
    (wide, deep, high), random = thing.size, chance(thing)
    edges = steps(about(0, wide), 0.55, 24)
    each = edges[1] - edges[0]
    tufts = [
        _clump(0.5, colour, random)
        .scaled([1.5 * each, 1.05 * deep, 0.9 * high])
        .at(0.9 * (a + b) / 2, 0, 0.55 * high)
        for a, b in pairwise(edges)
    ]
    return joined([*tufts, box(about(0, wide), about(0, 0.86 * deep), (0, 0.74 * high), 0.75 * colour, 0.15)])


def flowers(thing: Thing, colour: Array) -> Model:
    (wide, deep, high), random = thing.size, chance(thing)
    parts = [box(about(0, wide), about(0, deep), (0, 0.14 * high), SOIL, 0.02)]
    radius = min(0.17, 0.4 * deep, 0.2 * wide)
    for x in steps(about(0, wide - 2.4 * radius), 0.24, 16):
        y = random.uniform(-0.12, 0.12) * deep
        parts.append(_clump(1, LEAF, random, 6).scaled([radius, radius, 0.4 * high]).at(x, y, 0.36 * high))
        for a, b, c in random.uniform((-0.9, -1, 0.62), (0.9, 1, 0.95), (6, 3)):
            tone = colour if random.random() < 0.7 else random.choice([CREAM, ACCENTS[1]])
            parts.append(
                ball(1, tone, 5)
                .scaled([0.2 * radius, 0.2 * radius, 0.06 * high])
                .at(x + a * radius, y + b * radius, c * high)
            )
    return joined(parts)


def fence(thing: Thing, colour: Array) -> Model:
    wide, deep, high = thing.size
    post = min(deep, 0.2 * wide)
    inner = about(0, wide - post)
    parts = [box(about(at, post), about(0, deep), (0, high), colour, 0.01) for at in steps(inner, 1.8, 12)]
    parts += [box(inner, about(0, 0.7 * deep), about(z * high, 0.055 * high), colour) for z in (0.14, 0.88)]
    for at in steps(inner, 0.15, 60)[1:-1]:
        parts.append(
            rod((at, 0, 0.14 * high), (at, 0, 0.88 * high), (0.2 * deep, 0.2 * deep), 0.92 * colour, 4)
        )
    return joined(parts)


def post(thing: Thing, colour: Array) -> Model:
    wide, deep, high = thing.size
    ends = [
        box(about(0, wide), about(0, deep), (a * high, b * high), colour, 0.008)
        for a, b in ((0, 0.1), (0.95, 1))
    ]
    return joined([*ends, box(about(0, 0.72 * wide), about(0, 0.72 * deep), (0, high), colour, 0.012, 0.3)])


def roof(thing: Thing, colour: Array) -> Model:
    """A flat one with beams under it, as over a porch."""
    wide, deep, high = thing.size
    x, y, beam = about(0, wide), about(0, deep), min(0.07, 0.1 * wide, 0.1 * deep)
    parts = [
        box(about(at, beam), y, (0.25 * high, 0.7 * high), colour)
        for at in steps(about(0, wide - beam), 0.7, 20)
    ]
    fascia = box(x, (y[0], y[0] + 2 * beam), (0, 0.75 * high), colour, cell_m=0.4)
    return joined([fascia, *parts, box(x, y, (0.7 * high, high), 0.75 * colour, cell_m=0.4)])


def deck(thing: Thing, colour: Array) -> Model:
    wide, deep, high = thing.size
    return boards(about(0, wide), about(0, deep), colour).at(z=high)


def path(thing: Thing, colour: Array) -> Model:
    """Flagstones on a darker bed."""
    wide, deep, high = thing.size
    x, y = about(0, wide), about(0, deep)
    corners, _, _ = courses(x, y, (0.46, 0.36))
    joints = np.minimum(0.012, 0.1 * np.diff(corners.reshape(-1, 2, 2)).min(axis=1)) * [1, -1, 1, -1]
    tones = chance(thing).uniform(0.84, 1.15, (len(corners), 1, 1, 1))
    return laid(
        patches(corners + joints, 0, colour * tones)
        + panel(steps(x, 0.6), steps(y, 0.6), 0.002, 0.55 * colour)
    ).at(z=high)


def lawn(reach_m: float, colour: Array) -> Model:
    """Finer towards the middle, where lamplight falls on it, and with a few tufts."""
    random, shares = np.random.default_rng(3), np.linspace(-1, 1, 49)
    edges = reach_m * shares * (0.45 + 0.55 * shares**2)
    tones = random.uniform(0.86, 1.14, (len(edges), len(edges), 1)) ** np.array([1.5, 1, 0.8])
    spots = random.uniform(-0.6, 0.6, (260, 1, 1, 2)) * reach_m
    return laid(panel(edges, edges, 0, colour * tones)) + _daisies(spots[:, 0, 0])


def _daisies(spots: Array) -> Model:
    corners = np.repeat(spots, 2, axis=1) + 0.014 * np.array([-1, 1, -1, 1])
    return laid(patches(corners, -0.001, 0.8 * CREAM))


def _far_leaves(horizon: Array) -> Array:
    return LEAF * min(2.2 * horizon.max(), 1.5)


def lawn_haze(background: Background) -> Array:
    """What grass fades into, on the screen: the foot of the `treeline`."""
    horizon = np.array(background.horizon) ** 2.2
    return mixed(_far_leaves(horizon), horizon, FAR_LAWN) ** (1 / 2.2)


def treeline(reach_m: float, background: Background, seed: int) -> Model:
    """Two rows of far trees, flat and hazy."""
    random, horizon, parts = np.random.default_rng(seed), np.array(background.horizon) ** 2.2, []
    leaves = _far_leaves(horizon)
    for row, (haze, tall) in enumerate(((0.22, 1.5), (0.45, 3.0))):
        y = 0.3 * row - 0.6
        for number, x in enumerate(steps((-reach_m, reach_m), 1.1, 30)):
            tone = mixed(leaves * random.uniform(0.8, 1.25), horizon, haze)
            parts.append(
                disc(
                    x,
                    tall * random.uniform(0.55, 1.25),
                    random.uniform(0.8, 1.35),
                    y + 0.01 * (number % 5),
                    tone,
                )
            )
        parts.append(
            panel(
                (-reach_m, reach_m),
                (-0.1, 0.5, 0.8 * tall),
                y + 0.08,
                np.array([mixed(leaves, horizon, each) for each in (FAR_LAWN, haze, haze)])[:, None],
            )
        )
    return joined(parts).glowing()
