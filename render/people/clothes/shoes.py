"""Shoes, boots and socks, as rings stacked from the sole up.

The underside is flat and lies exactly where core stands the body, from its heel spot to its tip spot.
"""

from dataclasses import replace

import numpy as np
from scipy.spatial import ConvexHull

from core.body.look import Worn
from core.body.rotations import Y, length, unit
from core.body.skeleton import INDEX, Array
from render.people.body.form import Form
from render.people.body.modelling import grid, linear, ramp, rigid, split, tube
from render.people.body.surface import Surface, joined
from render.people.clothes.sewing import Garment

ABOVE_ANKLE_M = {"shoes": 0.004, "boots": 0.03, "socks": 0.004}
"""Where each kind's leather ends. A sock goes on from there."""
SOCK_M, TALL_BOOT_M = 0.085, 0.19
SOLE_WALL_M, EASE_M, BEND_M = 0.02, 0.003, 0.035
PLANTED_M = 0.04
AROUND = 40
SOCK = linear("#e6e2d8")


def shoes(form: Form, worn: Worn, bare_legs: bool) -> Garment:
    """Boots are tall where no trouser leg hangs over them."""
    leather_m = TALL_BOOT_M if worn.kind == "boots" and bare_legs else ABOVE_ANKLE_M[worn.kind]
    sock_m = max(leather_m + 0.012, 0 if bare_legs else SOCK_M, 0.03)
    left, top = _shoe(form, worn, leather_m, sock_m), form.joint("foot.L")[2] + (sock_m + 0.01) * form.scale
    pair = joined([left, left.mirrored()])
    return Garment(worn.kind, pair, [lambda surface: top - surface.points[:, 2]], 0.6)


def _shoe(form: Form, worn: Worn, leather_m: float, sock_m: float) -> Surface:
    s, ankle = form.scale, form.joint("foot.L")
    # A foot is turned alike in the A-pose and at rest, so one shift takes core's spots here.
    shift = ankle - form.body.joint("foot.L")
    heel, tip = (form.body.spots[f"{name}.L"].place + shift for name in ("heel", "tip"))
    floor, wall = heel[2], heel[2] + SOLE_WALL_M * s
    collar, sock = ankle[2] + min(leather_m, 0.03) * s, ankle[2] + sock_m * s
    foot = form.skin.only(
        (form.skin.points[form.skin.triangles] * [-1, 0, 1] < [0, 1, sock + 0.06 * s]).all(axis=(1, 2))
    )
    cloud = replace(foot, moves=None).divided().points
    colour = linear(worn.colour)
    sole = linear(worn.trim) if worn.trim else 0.35 * colour

    def ring(z: float, ease: float, low: float | None = None) -> Array:
        """Round all of the foot that is at this height, or a little under."""
        low = z - 0.003 * s if low is None else low
        return np.c_[
            _outline(cloud[(cloud[:, 2] > low) & (cloud[:, 2] < max(z, wall) + 0.02 * s), :2], ease * s),
            np.full(AROUND, z),
        ]

    tread = ring(floor, EASE_M, floor)
    tread[:, 1] = np.interp(tread[:, 1], [tread[:, 1].min(), tread[:, 1].max()], [tip[1], heel[1]])
    rings = [
        (tread, 0.7 * sole),
        (ring(floor + 0.009 * s, EASE_M + 0.002, floor), sole),
        (ring(wall, EASE_M + 0.002, floor), sole),
        (ring(wall + 0.0005, EASE_M, floor), 0.6 * colour),
    ]
    upper = np.stack([ring(z, EASE_M) for z in np.linspace(wall + 0.005 * s, collar, 10)])
    for _ in range(3):
        upper[1:-1] = (upper[:-2] + 2 * upper[1:-1] + upper[2:]) / 4
    rings += [(each, colour) for each in upper]
    brim = ankle[2] + leather_m * s
    rings += [(ring(z, EASE_M + 0.002), colour) for z in np.arange(brim, collar + 0.01 * s, -0.025 * s)[::-1]]
    rings += [
        (ring(brim + 0.004 * s, EASE_M + 0.001), 0.7 * colour),
        (ring(brim + 0.005 * s, 0.002), 0.3 * colour),
    ]
    knit = SOCK if sole.sum() > 1.5 and worn.kind == "shoes" else 0.5 * colour
    rings += [(ring(z, 0.002), knit) for z in np.linspace(brim + 0.006 * s, sock, 4)] + [
        (ring(sock, -0.004), knit)
    ]
    shoe = rigid(
        np.stack([each for each, _ in rings]),
        grid(len(rings), AROUND, closed=True),
        "foot.L",
        np.repeat([each for _, each in rings], AROUND, axis=0),
    )
    if worn.kind == "socks":
        shoe = shoe.painted(colour)
    half = np.arange(AROUND // 2)
    pairs = split(np.c_[half, -half % AROUND, AROUND - 1 - half, half + 1])
    underside = rigid(tread, pairs[(pairs != np.roll(pairs, 1, axis=1)).all(axis=1)], "foot.L", 0.6 * sole)
    laces = [] if worn.kind == "socks" else _laces(upper, s, sole if sole.sum() > 1.5 else 0.4 * colour)
    return _skinned(form, joined([shoe, underside, *laces]), collar)


def _outline(cloud: Array, ease_m: float) -> Array:
    """Even steps anticlockwise from the heel, round the hull of points [N, 2], smoothed and let out."""
    hull = cloud[ConvexHull(cloud).vertices]
    hull = np.r_[hull, hull[:1]]
    run = np.r_[0, np.cumsum(np.linalg.norm(np.diff(hull, axis=0), axis=1))]
    back = np.exp((hull[:-1, 1] - hull[:, 1].max()) / 0.004)
    start = np.angle((back * np.exp(2j * np.pi * run[:-1] / run[-1])).sum()) / (2 * np.pi)
    steps = (start + np.arange(AROUND) / AROUND) % 1 * run[-1]
    points = np.stack([np.interp(steps, run, each) for each in hull.T], axis=1)
    points = (np.roll(points, 1, axis=0) + 2 * points + np.roll(points, -1, axis=0)) / 4
    along = unit(np.roll(points, -1, axis=0) - np.roll(points, 1, axis=0))
    return points + ease_m * along[:, ::-1] * [1, -1]


def _laces(upper: Array, scale: float, colour: Array) -> list[Surface]:
    """Bars across the instep, evenly down its slope."""
    instep = upper[:, AROUND // 2]
    run = np.r_[0, np.cumsum(length(np.diff(instep, axis=0)))]
    bars = []
    for down in (0.012, 0.028, 0.044, 0.06, 0.076):
        at = np.interp(run[-1] - down * scale, run, np.arange(len(upper)))
        row = upper[int(at)] + (at % 1) * (upper[int(at) + 1] - upper[int(at)])
        front = row[AROUND // 2 - 6 : AROUND // 2 + 7]
        xs = front[front[:, 1].argmin(), 0] + np.linspace(-0.016, 0.016, 5) * scale
        path = (
            np.c_[xs, np.interp(xs, front[:, 0], front[:, 1]), front[:5, 2] + 0.001 * scale]
            - 0.001 * scale * Y
        )
        bars.append(tube(path, 0.0022 * scale, "foot.L", colour, 4))
    return bars


def _skinned(form: Form, shoe: Surface, collar: float) -> Surface:
    """All ahead of the ball goes with the toes, so that nothing dips under the floor as the heel lifts."""
    s, (_, y, z), ball = form.scale, shoe.points.T, form.joint("toe3-1.L")[1]
    # The sole's planted patch reaches behind the joint, and would scuff if it swung with the foot.
    bend = ball + PLANTED_M * s * ramp(z - z.min(), 0.06 * s, SOLE_WALL_M * s)
    toes = ramp(y, bend + BEND_M * s, bend)
    shin = ramp(z, form.joint("foot.L")[2] - 0.012 * s, collar + 0.035 * s) * (1 - toes)
    weights = np.zeros_like(shoe.weights)
    weights[:, [INDEX["toe3-1.L"], INDEX["lowerleg02.L"], INDEX["foot.L"]]] = np.c_[
        toes, shin, 1 - toes - shin
    ]
    return replace(shoe, weights=weights)
