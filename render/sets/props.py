"""Plants, rugs and a user's own meshes."""

from dataclasses import replace

import numpy as np

from core.body.rotations import about_x, about_z, unit
from core.body.skeleton import Array
from core.world.meshes import load_mesh
from core.world.things import KINDS, Thing
from render.people.body.modelling import grid
from render.sets.palette import ACCENTS, CLAY, CREAM, SOIL, WALNUT, chance, deeper, mixed
from render.sets.shapes import Model, ball, fan, joined, laid, lathe, panel, rod, steps

TREE_M = 1.7
"""A plant taller than this is a tree in a tub."""
GOLDEN_TURN = 2.39996
CREASE_COS = 0.75


def to_size(thing: Thing, model: Model) -> Model:
    return model.scaled(np.divide(thing.size, thing.usual_size))


def plant(thing: Thing, colour: Array) -> Model:
    (wide, deep, high), random = thing.size, chance(thing)
    rim = min(0.28 * high, 0.8 * wide)
    pot = [(0.25, 0), (0.34, 0.82), (0.37, 0.82), (0.37, 1), (0.32, 1), (0.32, 0.9)]
    tub = lathe(pot, CLAY, 14) + lathe([(0.32, 0.9), (0, 0.92)], SOIL, 14)
    parts = [
        tub.scaled([wide, deep, rim]),
        rod((0, 0, 0.8 * rim), (0, 0, 0.85 * high), (0.04 * wide, 0.01 * wide), WALNUT),
    ]
    if high > TREE_M:
        for number, share in enumerate(np.linspace(0, 1, 16)):
            out = about_z(number * GOLDEN_TURN) @ [0.27 * np.sin(0.4 + 2.6 * share), 0, 0] * [wide, deep, 0]
            radius = wide * random.uniform(0.22, 0.29)
            z = 0.55 * high + share * (0.45 * high - radius)
            parts.append(
                ball(radius, colour * (0.6 + 0.8 * share) * random.uniform(0.85, 1.15), 8).at(
                    out[0], out[1], z
                )
            )
        return joined(parts)
    long = 0.58 * min(wide, deep)
    for number, share in enumerate(np.linspace(0, 1, 34)):
        leaf = _leaf(colour * random.uniform(0.7, 1.2) * [1 + 0.5 * share, 1 + 0.4 * share, 1])
        raised = leaf.scaled(long * random.uniform(0.85, 1.1)).turned(about_x(0.35 + 0.8 * share**2))
        parts.append(
            raised.at(z=1.25 * rim + share * (high - 1.25 * rim - 0.85 * long), heading=number * GOLDEN_TURN)
        )
    return joined(parts)


def _leaf(colour: Array) -> Model:
    """One long, along Y, folded at its rib and drooping at its tip."""
    along, across = np.array([0, 0.22, 0.42, 0.7, 0.9, 1])[:, None], np.array([-1, 0, 1])
    x = np.array([0.01, 0.03, 0.22, 0.27, 0.15, 0.005])[:, None] * across
    points = np.stack(
        np.broadcast_arrays(x, along, 0.35 * np.abs(x) + 0.3 * along - 0.42 * along**2), axis=-1
    )
    normals = unit(np.cross(np.gradient(points, axis=1), np.gradient(points, axis=0)))
    top = Model.of(points, normals, grid(6, 3), colour * np.array([0.85, 1.3, 0.85])[:, None])
    return top + top.flipped().at(z=-0.004).tinted(1.25)


def rug(thing: Thing, colour: Array) -> Model:
    """Bands round a field of diamonds. Only the diamonds lie over anything."""
    wide, deep, high = thing.size
    band, pale, parts = 0.045 * min(wide, deep), mixed(colour, CREAM, 0.45), []
    x, y = wide / 2, deep / 2
    for share, tone in (
        (1, deeper(colour, 0.6)),
        (0.4, pale),
        (1.3, mixed(0.5 * colour, ACCENTS[2], 0.6)),
        (0.4, pale),
    ):
        a, b = x - share * band, y - share * band
        for across, along in (((-x, x), (-y, -b)), ((-x, x), (b, y)), ((-x, -a), (-b, b)), ((a, x), (-b, b))):
            parts.append(panel(steps(across), steps(along), 0, tone))
        x, y = a, b
    xs, ys = steps((-x, x), 0.4, 12), steps((-y, y), 0.4, 12)
    diamond = np.array([[-1, 0], [0, -1], [1, 0], [0, 1]]) * [xs[1] - xs[0], ys[1] - ys[0]]
    marks = [
        fan(
            (0.36 if (i + j) % 2 else 0.16) * diamond + [a, b],
            -0.001,
            mixed(colour, ACCENTS[1], 0.4) if (i + j) % 2 else pale,
        )
        for i, a in enumerate((xs[1:] + xs[:-1]) / 2)
        for j, b in enumerate((ys[1:] + ys[:-1]) / 2)
    ]
    return laid(joined([*marks, *parts, panel(steps((-x, x)), steps((-y, y)), 0, colour)])).at(z=high)


def mesh(thing: Thing, colour: Array) -> Model:
    """A user's own. It is smooth where its faces nearly agree, and creased elsewhere."""
    found = load_mesh(thing.mesh or "")
    points, triangles = found.points * np.array(thing.size), found.triangles
    a, b, c = points[triangles.T]
    faces, smooth = np.cross(b - a, c - a), np.zeros_like(points)
    np.add.at(smooth, triangles, faces[:, None])
    flat = unit(np.where(faces.any(axis=1, keepdims=True), faces, 1.0))[:, None]
    shared = unit(smooth)[triangles]
    creased = np.zeros(len(points), dtype=bool)
    creased[triangles[(shared * flat).sum(axis=-1) < CREASE_COS]] = True
    normals = np.where(creased[triangles, None], flat, shared)
    own = len(found.colours) == len(points) and thing.colour == KINDS["mesh"].colour
    colours = found.colours[triangles] ** 2.2 if own else colour
    model = Model.of(points[triangles], unit(normals), np.arange(triangles.size).reshape(-1, 3), colours)
    if not (own and found.texturing):
        return model
    return replace(model, texturing=replace(found.texturing, uv=found.texturing.uv[triangles.ravel()]))
