"""Floors, walls and what lies beyond them. Boards and bricks are triangles, so that exports have them too."""

from itertools import pairwise

import numpy as np

from core.body.skeleton import Array
from core.world.solids import WALL_M
from core.world.things import Thing
from render.light import BACKGROUNDS, TILE_M, Background
from render.sets.palette import ACCENTS, CREAM, LAMPLIGHT, TEAL, WALNUT, chance, deeper, mixed
from render.sets.shapes import Model, Span, about, box, fan, joined, laid, panel, patches, steps

BOARD_M, SLAB_M, BRICK_M, ASHLAR_M = (0.36, 0.17), (0.62, 0.42), (0.36, 0.135), (0.7, 0.3)
BOARD_CELLS = 4
MOST_COURSES = 60
"""A larger surface has larger bricks or boards."""
SKIRTING_M, DADO_M, CORNICE_M = 0.13, 0.82, 0.09
TILED_M, STRIPE_M, LAP_M = 1.45, 0.24, 0.17
HALL_M = (4.4, 2.9)


def courses(x: Span, z: Span, cell: Span) -> tuple[Array, np.ndarray, np.ndarray]:
    """Rectangles [N, 4] that fill an area in a running bond, and the row and column of each."""
    levels, joints = steps(z, cell[1], MOST_COURSES), steps(x, cell[0], MOST_COURSES)
    long = joints[1] - joints[0]
    row, column = (each.ravel() for each in np.mgrid[: len(levels) - 1, : len(joints)])
    left = joints[column] - long / 2 * (row % 2)
    corners = np.c_[np.clip(left, *x), np.clip(left + long, *x), levels[row], levels[row + 1]]
    kept = corners[:, 1] - corners[:, 0] > 1e-3 * long
    return corners[kept], row[kept], column[kept]


def boards(x: Span, y: Span, colour: Array) -> Model:
    """Each is darker along one edge, which reads as a seam and costs no triangles."""
    corners, row, column = courses(x, y, BOARD_M)
    random = np.random.default_rng(1)
    board = (column + random.integers(0, BOARD_CELLS, row.max() + 1)[row]) // BOARD_CELLS
    tones = random.uniform(0.8, 1.18, (row.max() + 1, board.max() + 1))[row, board]
    colours = colour * tones[:, None] ** np.array([0.9, 1, 1.15])
    seamed = colours[:, None, None] * np.array([1.08, 0.88])[:, None, None]
    return laid(patches(corners, 0, seamed) + _underlay(x, y, colour))


def paving(x: Span, y: Span, colour: Array) -> Model:
    corners, _, _ = courses(x, y, SLAB_M)
    random = np.random.default_rng(2)
    tones = random.uniform(0.82, 1.2, (len(corners), 1)) ** random.uniform(0.8, 1.2, (len(corners), 3))
    worn = np.array([[1.14, 1.02], [0.98, 0.8]])[..., None]
    return laid(patches(corners, 0, colour * tones[:, None, None] * worn) + _underlay(x, y, colour))


def floor(flooring: str, x: Span, y: Span, colour: Array) -> Model:
    """Of a room, or of the open air."""
    if flooring == "boards":
        return boards(x, y, colour)
    random = np.random.default_rng(4)
    if flooring == "paving":
        return paving(x, y, colour)
    xs, ys = steps(x, 0.3, MOST_COURSES), steps(y, 0.3, MOST_COURSES)
    if flooring != "tiles":
        return laid(panel(xs, ys, 0, colour * random.uniform(0.93, 1.07, (len(ys), len(xs), 1))))
    row, column = (each.ravel() for each in np.mgrid[: len(ys) - 1, : len(xs) - 1])
    tones = np.where((row + column)[:, None] % 2, colour, mixed(colour, CREAM, 0.55))
    corners = np.c_[xs[column], xs[column + 1], ys[row], ys[row + 1]]
    return laid(patches(corners, 0, (tones * random.uniform(0.94, 1.04, (len(row), 1)))[:, None, None]))


def _underlay(x: Span, y: Span, colour: Array) -> Model:
    """Without it, specks of the background show where staggered joints meet."""
    return panel(steps(x, 1.5), steps(y, 1.5), 0.004, colour)


def chequers(reach_m: float, background: Background) -> Model:
    """The empty stage's floor, for a set that has none of its own."""
    edges = steps((-reach_m, reach_m), TILE_M, MOST_COURSES)
    row, column = (each.ravel() for each in np.mgrid[: len(edges) - 1, : len(edges) - 1])
    tones = np.array(background.boards) * (1 + background.tiles * (-1.0) ** (row + column))[:, None]
    corners = np.c_[edges[column], edges[column + 1], edges[row], edges[row + 1]]
    return laid(patches(corners, 0, 0.85 * tones[:, None, None] ** 2.2))


def ceiling(x: Span, y: Span, high: float, colour: Array) -> Model:
    return laid(panel(steps(x, 0.5), steps(y, 0.5), 0, mixed(colour, CREAM, 0.6))).flipped().at(z=high)


def plastered(x: Span, z: Span, colour: Array, finish: str | None = None) -> Model:
    """A room's wall, from y = 0 back, with a cornice. With no `finish` it is panelled below a rail."""
    xs, trim, wainscot = steps(x, 0.25), mixed(colour, CREAM, 0.7), _panelling(colour)
    finish = finish or "panelled"
    low = min(DADO_M, z[1] / 2) if z[0] == 0 and finish == "panelled" else z[0]
    parts = [_moulding(xs, (max(z[1] - CORNICE_M, low), z[1]), 0.04, trim)]
    if z[0] == 0 and finish != "panelled":
        parts.append(
            _moulding(xs, (0, min(SKIRTING_M, z[1] / 4)), 0.014, WALNUT if finish == "brick" else trim)
        )
    elif z[0] == 0:
        parts += [
            _moulding(xs, (0, min(SKIRTING_M, low / 2)), 0.014, 0.62 * wainscot),
            _moulding(xs, (0.94 * low, low), 0.012, trim),
        ]
        battens = np.array([(*about(at, 0.05), 0, 0.94 * low) for at in steps(x, 0.5)[1:-1]]).reshape(-1, 4)
        parts += [patches(battens, -0.004, 0.8 * wainscot), panel(xs, steps((0, low), 0.25), 0, wainscot)]
    # Cut through, it shows a dark edge, as a drawing of a house does.
    ends = [
        panel(about(0, WALL_M), z, 0, WALNUT).at(at, WALL_M / 2, 0, side * np.pi / 2)
        for side, at in zip((-1, 1), x, strict=True)
    ]
    top = laid(panel(x, (-0.04, WALL_M), 0, WALNUT)).at(z=z[1] + 0.002)
    return joined([*parts, finished(x, (low, z[1]), colour, finish), *ends, top])


def finished(x: Span, z: Span, colour: Array, finish: str) -> Model:
    """The face of a wall, at y = 0."""
    random, plain = np.random.default_rng(5), panel(steps(x, 0.25), steps(z, 0.25), 0, colour)
    if finish == "brick":
        corners, _, _ = courses(x, z, (0.3, 0.11))
        tones = random.uniform(0.72, 1.2, (len(corners), 1, 1, 1)) * np.array([0.92, 1.06])[:, None, None]
        mortar = mixed(0.6 * colour, np.full(3, colour.mean()), 0.6)
        return _jointed(corners, 0.006, colour * tones) + panel(steps(x, 0.4), steps(z, 0.4), 0, mortar)
    if finish == "tiles" and z[0] < TILED_M < z[1]:
        corners, _, _ = courses(x, (z[0], TILED_M), (0.3, 0.15))
        tiles = _jointed(corners, 0.004, 0.95 * CREAM * random.uniform(0.93, 1.03, (len(corners), 1, 1, 1)))
        grout = panel(steps(x, 0.4), steps((z[0], TILED_M), 0.4), 0, 0.62 * CREAM)
        rail = _moulding(steps(x, 0.25), (TILED_M, TILED_M + 0.04), 0.01, deeper(colour, 0.45))
        return joined([rail, tiles, grout, panel(steps(x, 0.25), steps((TILED_M, z[1]), 0.25), 0, colour)])
    if finish == "stripes":
        lefts = np.arange(np.ceil(x[0] / STRIPE_M), x[1] / STRIPE_M - 0.4)[:MOST_COURSES] * STRIPE_M
        stripes = [(at, at + 0.4 * STRIPE_M, *level) for at in lefts for level in pairwise(steps(z, 0.3))]
        return patches(np.reshape(stripes, (-1, 4)), -0.003, mixed(colour, CREAM, 0.22)) + plain
    if finish == "boards":
        laps = np.unique(np.clip(np.arange(0, z[1] + LAP_M, max(LAP_M, z[1] / MOST_COURSES)), *z))
        planks = [(*across, *level) for across in pairwise(steps(x, 0.4)) for level in pairwise(laps)]
        return patches(np.reshape(planks, (-1, 4)), 0, colour * np.array([1.1, 0.78])[:, None, None])
    return plain


def _jointed(corners: Array, joint_m: float, colours: Array) -> Model:
    """Bricks or tiles, each a little inside its rectangle."""
    inset = np.minimum(joint_m, 0.2 * np.diff(corners.reshape(-1, 2, 2)).min(axis=1))
    return patches(corners + inset * [1, -1, 1, -1], -0.004, colours)


def _panelling(paint: Array) -> Array:
    """A deeper shade of the wall, unless that would be mud: a warm wall gets a cool one."""
    return mixed(TEAL, paint, 0.03) if paint[0] > 1.1 * paint[1] else deeper(paint, 0.42)


def _moulding(xs: Array, z: Span, proud_m: float, colour: Array) -> Model:
    xs = xs[np.r_[0 : len(xs) - 1 : 2, -1]]
    ledge = laid(panel(xs, (-proud_m, 0), 0, colour))
    return joined(
        [
            panel(xs, z, -proud_m, colour),
            ledge.at(z=z[1]),
            ledge.flipped().at(z=z[0]),
        ]
    )


def partition(thing: Thing, colour: Array) -> Model:
    """A `wall` inside a room."""
    wide, deep, high = thing.size
    skirting = box(
        about(0, wide + 0.02), about(0, deep + 0.02), (0, min(SKIRTING_M, high / 2)), deeper(colour, 0.3)
    )
    return skirting + box(about(0, wide), about(0, deep), (0, high), colour, cell_m=0.3)


def facade(thing: Thing, colour: Array, finish: str | None = None) -> Model:
    """A `wall` out of doors. With no `finish` it is brick if it is reddish, or else stone."""
    if finish:
        (wide, deep, high), z = thing.size, thing.position[2]
        face = finished(about(0, wide), (z, z + high), colour, finish).at(y=-deep / 2 - 0.003, z=-z)
        return face + box(about(0, wide), about(0, deep), (0, high), 0.85 * colour)
    (wide, deep, high), random = thing.size, chance(thing)
    x, plinth, cornice = about(0, wide), min(0.4, 0.15 * high), high - min(0.18, 0.1 * high)
    corners, _, _ = courses(x, (plinth, cornice), BRICK_M if colour[0] > 1.5 * colour[2] else ASHLAR_M)
    tones = random.uniform(0.78, 1.2, (len(corners), 1, 1, 1)) * np.array([0.92, 1.06])[:, None, None]
    stone = mixed(colour, np.full(3, colour.mean()), 0.75)
    parts = [
        box(about(0, wide + 0.02), about(0, deep + 0.05), (0, plinth), 0.7 * stone),
        box(about(0, wide + 0.1), about(0, deep + 0.16), (cornice, high), 1.3 * stone),
        patches(corners + 0.007 * np.array([1, -1, 1, -1]), -deep / 2 - 0.004, colour * tones),
        box(x, about(0, deep), (plinth, cornice), 0.62 * stone),
    ]
    return joined(parts)


def hall(door: Thing, high: float, colour: Array) -> Model:
    """A passage behind a door, where people wait. Its light is painted on, so that it needs no lamp."""
    wide, deep = HALL_M
    back = plastered(about(0, wide), (0, high), colour).at(y=deep)
    ends = [
        plastered(about(0, deep - WALL_M), (0, high), colour).at(
            -side * wide / 2, (deep + WALL_M) / 2, 0, side * np.pi / 2
        )
        for side in (-1, 1)
    ]
    walls = joined([back, *ends, ceiling(about(0, wide), (WALL_M, deep), high, colour)])
    away = np.linalg.norm(walls.points - [0, deep - 0.7, door.size[2]], axis=1, keepdims=True)
    return walls.tinted(mixed(LAMPLIGHT, np.ones(3), 0.3) * (0.1 + 0.75 / (1 + away**2))).glowing()


def skyline(reach_m: float, background: Background, seed: int) -> Model:
    """A row of far houses, flat and hazy, with lit windows if the sky is dark."""
    random, (horizon, zenith) = (
        np.random.default_rng(seed),
        np.array([background.horizon, background.zenith]) ** 2.2,
    )
    edges, parts = steps((-reach_m, reach_m), 3.2, 12), []
    for left, right in pairwise(edges):
        eaves, middle = random.uniform(4.2, 7.5), (left + right) / 2
        tone = mixed(horizon, zenith, 0.25) * random.uniform(0.55, 1.25)
        panes = np.array(
            [
                (*about(middle + x, 0.5), z, z + 0.8)
                for z in np.arange(1.1, eaves - 1.1, 1.6)
                for x in (-0.9, 0, 0.9)
            ]
        )
        tone = (
            mixed(0.2 + 0.6 * random.choice(ACCENTS), horizon, 0.5)
            if background == BACKGROUNDS["day"]
            else tone
        )
        lit = (random.random((len(panes), 1)) < 0.3) & (horizon.max() < 0.2)
        glass = np.where(
            lit, LAMPLIGHT * [1, 0.8, 0.5] * random.uniform(0.2, 0.6, (len(panes), 1)), 0.55 * tone
        )
        house = [
            (left, 0),
            (right, 0),
            (right, eaves),
            (middle, eaves + random.choice([0.01, 1.3])),
            (left, eaves),
        ]
        parts += [
            patches(panes, -0.03, glass[:, None, None]),
            fan(house, 0, np.array([horizon, horizon, tone, tone, tone])),
        ]
    return joined(parts).glowing()
