"""Hairstyles: each is a cap and some hundreds of locks, on the reference head (see `scalp`)."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial

import numpy as np
from scipy.interpolate import PchipInterpolator

from core.body.look import Worn
from core.body.rotations import X, Y, Z, about_z, across, cross, dot, unit
from core.body.skeleton import SIGN, Array
from render.people.body.form import Form
from render.people.body.modelling import chain, grid, hull_reach, ramp, rigid, tube
from render.people.body.surface import Surface, joined
from render.people.hair.hats import pressed
from render.people.hair.scalp import CENTRE, SKULL, Scalp, off_ball, on_ball
from render.people.parts import Part

WHORL = np.array([0.012, 0.145, 0.105])
SOFTNESS = 0.55
"""How far a lock is lit as part of the whole head of hair rather than as itself."""


def hair(form: Form, skin: Surface, headwear: Worn | None) -> list[Part]:
    """One part, or none if no hair shows."""
    if form.look.hair.kind == "bald":
        return []
    made = joined(STYLES[form.look.hair.kind](Scalp(form, skin)))
    made = pressed(made.at(on_ball(made.points)), headwear, SKULL)
    if not len(made.triangles):
        return []
    made = made.at(off_ball(made.points))
    whole, own = unit(made.points - CENTRE), made.normals()
    normals = unit(own + SOFTNESS * whole * np.where(dot(own, whole) > -0.2, 1, 0)[:, None])
    return [made.at(form.from_head(made.points)).finished("hair", 0.55, normals)]


def _top(points: Array) -> Array:
    """1 on the top of the head, 0 round the sides and the back."""
    return ramp(points[..., 2] - 0.22 * np.maximum(points[..., 1], 0), 0.015, 0.062)


def _combed(
    scalp: Scalp, roots: Array, flow: Callable[[Array], Array], lengths: Array, lifts: Array, mess: float
) -> Array:
    """Paths that follow a flow over the skin, rising from it as they go."""
    rows, stray = 5, scalp.chance.normal(0, mess, roots.shape)
    path = [roots]
    for _ in range(rows - 1):
        heading = unit(across(unit(flow(path[-1])) + stray, unit(path[-1] - CENTRE)))
        path.append(scalp.onto(path[-1] + heading * lengths[:, None] / (rows - 1)))
    rise = np.array([0, 0.6, 0.92, 1, 0.95]) * (lifts * scalp.chance.uniform(0.6, 1.25, len(roots)))[:, None]
    return scalp.onto(np.stack(path, axis=1), 0.0008 + rise)


def _sides_down(points: Array) -> Array:
    return unit(-Z + 0.8 * Y * ramp(points[:, 1:2], 0.16, 0.05))


def _short(scalp: Scalp, length_m: float, lift_m: float) -> list[Surface]:
    """Parted on the left and swept across, with short back and sides."""

    def flow(points: Array) -> Array:
        side = np.where(points[:, :1] > 0.04, 1, -1)
        swept = side * X + Y * np.interp(points[:, 1:2], [0, 0.06, 0.16], [0.45, 0.1, 0.9])
        top = _top(points)[:, None]
        return top * swept + (1 - top) * _sides_down(points)

    roots = scalp.roots(620)
    top, edge = _top(roots), ramp(scalp.inside(roots), 0, 22)
    lengths = (0.008 + 0.02 * edge) * (1 - top) + length_m * top
    lifts = 0.001 + 0.004 * edge + lift_m * top * (1 + 0.7 * ramp(roots[:, 1], 0.07, 0))
    return [scalp.cap(), scalp.locks(_combed(scalp, roots, flow, lengths, lifts, 0.1), 0.009 + 0.006 * top)]


def _tousled(scalp: Scalp) -> list[Surface]:
    """Grown out from the crown, with a fringe."""
    roots = scalp.roots(520)
    edge = ramp(scalp.inside(roots), -4, 32)
    lengths = (0.008 + 0.04 * edge + 0.02 * _top(roots)) * scalp.chance.uniform(0.8, 1.15, len(roots))
    paths = _combed(
        scalp,
        roots,
        lambda at: unit(at - WHORL) - 0.4 * X * ramp(at[:, 1:2], 0.08, 0) - 0.3 * Z,
        lengths,
        0.004 + 0.012 * edge,
        0.2,
    )
    return [scalp.cap(), scalp.locks(paths, 0.011 + 0.008 * edge)]


def _receding(scalp: Scalp) -> list[Surface]:
    def inside(points: Array) -> Array:
        return np.minimum(scalp.inside(points), 600 * (0.035 + 0.3 * points[:, 1] - points[:, 2]))

    roots = scalp.roots(800)
    roots = roots[inside(roots) > 1]
    edge = ramp(scalp.inside(roots), 0, 20)
    paths = _combed(
        scalp, roots, lambda at: _sides_down(at) + 0.4 * Y, 0.01 + 0.025 * edge, 0.002 + 0.005 * edge, 0.15
    )
    return [scalp.cap(inside(scalp.skin.points), density=0.8), scalp.locks(paths, 0.009)]


def _curled(scalp: Scalp, top_m: float, sides_m: float, curl_m: float) -> list[Surface]:
    """Small arcs, lying every way, over a thick cap."""

    def depth(points: Array) -> Array:
        return (sides_m + (top_m - sides_m) * _top(points)) * ramp(
            scalp.inside(points), -2, 8 + 600 * top_m
        ) ** 0.7

    roots = scalp.roots(1150)
    roots = roots[depth(roots) > 0.002]
    outward = unit(roots - CENTRE)[:, None]
    first = unit(across(scalp.chance.normal(size=outward.shape), outward))
    turn = np.linspace(0, 4.2, 5)[:, None]
    radius = (
        curl_m * np.clip(depth(roots) / top_m + 0.4, 0.5, 1) * scalp.chance.uniform(0.75, 1.25, len(roots))
    )[:, None, None]
    arcs = np.cos(turn) * first + np.sin(turn) * cross(outward, first) + 0.9 * np.sin(turn / 1.6) * outward
    paths = scalp.onto(roots, depth(roots))[:, None] + radius * arcs
    fade = 0.6 + 0.4 * ramp(depth(scalp.skin.points), 0, 0.003)
    cap = scalp.cap(lift=depth(scalp.skin.points), density=np.maximum(fade, _top(scalp.skin.points)))
    return [cap, scalp.locks(paths, 1.5 * radius, light=1.15)]


def _bezier(start: Array, pull: Array, end: Array, t: Array) -> Array:
    t = t[..., None]
    return (1 - t) ** 2 * start[:, None] + 2 * t * (1 - t) * pull[:, None] + t**2 * end[:, None]


def _ring(half_width: float, front: float, back: float, z: float) -> Array:
    turn = np.linspace(0, 2 * np.pi, 32, endpoint=False)
    return np.c_[
        half_width * np.cos(turn), (front + back) / 2 + (back - front) / 2 * np.sin(turn), np.full(32, z)
    ]


def _bob(scalp: Scalp) -> list[Surface]:
    """Falls from a side parting to the jaw, over the ears, and turns under."""
    skull = scalp.skin.points[scalp.skin.points[:, 2] > 0.015]
    rings = (
        _ring(0.089, -0.01, 0.183, -0.02),
        _ring(0.091, -0.01, 0.18, -0.07),
        _ring(0.072, 0, 0.165, -0.128),
    )
    volume, parting, pieces = np.concatenate([skull, *rings]), 0.022, [scalp.cap()]

    def fall(sign: float, back: Array, t: Array, lift: Array) -> Array:
        guides = [  # From the parting, by way of a pull, to the hem; front to back.
            [
                [parting, -0.014, 0.072],
                [sign * 0.088, -0.035, 0.058 + sign * 0.012],
                [sign * 0.072, 0.03, -0.125],
            ],
            [[parting, 0.035, 0.11], [sign * 0.135, 0.03, 0.11], [sign * 0.082, 0.068, -0.125]],
            [[0.7 * parting, 0.115, 0.115], [sign * 0.135, 0.15, 0.11], [sign * 0.066, 0.135, -0.115]],
            [[0.005, 0.135, 0.11], [-sign * 0.004, 0.26, 0.09], [-sign * 0.003, 0.168, -0.108]],
        ]
        start, pull, end = PchipInterpolator([0, 0.3, 0.65, 1], guides)(back).swapaxes(0, 1)
        outward = unit(_bezier(start, pull, end, t) - CENTRE)
        swell = np.interp(t, [0, 0.05, 0.16, 0.8, 1], [0.05, 0.6, 1, 1, 0.3]) * lift[:, None]
        return CENTRE + outward * (hull_reach(volume, CENTRE, outward) + swell)[..., None]

    rows = np.linspace(0, 1, 13) ** 1.15
    for sign in SIGN.values():
        sheet = fall(sign, np.linspace(0.02, 1, 22), np.tile(0.975 * rows, (22, 1)), np.full(22, 0.004))
        under = rigid(sheet, grid(22, len(rows)), "head", 0.5 * scalp.colour)
        pieces.append(under.facing(under.points - CENTRE))
        back = np.r_[np.linspace(0, 1, 70), np.linspace(0, 0.1, 12), scalp.chance.uniform(0, 1, 25)]
        ends = np.r_[scalp.chance.uniform(0.985, 1.015, 82), scalp.chance.uniform(0.6, 0.9, 25)]
        lifts = np.r_[scalp.chance.uniform(0.005, 0.011, 82), scalp.chance.uniform(0.01, 0.014, 25)]
        paths = fall(sign, back, ends[:, None] * rows, lifts)
        pieces.append(scalp.locks(paths, scalp.chance.uniform(0.008, 0.016, len(back)), tip=0.3))
    return pieces


def _long(scalp: Scalp) -> list[Surface]:
    """A bob let down to the shoulders at the sides, and past them behind, where it lies on the back."""
    cap, *hanging = _bob(scalp)
    hair = joined(hanging)
    x, y, z = hair.points.T
    low, behind = np.maximum(-0.03 - z, 0), ramp(y, 0.05, 0.15)
    points = np.c_[x * (1 + 2.2 * low), y + low * (0.15 + 0.62 * behind), z - low * (0.45 + 1.25 * behind)]
    return [
        cap,
        replace(hair, points=points, weights=chain(points[:, 2], [(-0.27, "spine01"), (-0.07, "head")])),
    ]


def _gathered(scalp: Scalp, knot: Array) -> list[Surface]:
    """Drawn back from the whole hairline to one place on each side, or in the middle."""
    round_deg = np.r_[np.linspace(-180, 180, 130), np.linspace(-62, 62, 60)]
    starts = scalp.hairline(
        round_deg,
        scalp.chance.uniform(0, 3, len(round_deg)) + 14 * ramp(np.abs(np.abs(round_deg) - 72), 10, 3),
    )
    if knot[0]:
        parting = np.linspace(0.6, 3.9, 36).repeat(2)
        line = np.c_[0.004 * (-1) ** np.arange(len(parting)), -0.1 * np.cos(parting), 0.1 * np.sin(parting)]
        starts = np.r_[starts, scalp.onto(CENTRE + line)]
    knots = knot * np.where(starts[:, :1] < 0, [-1, 1, 1], 1)
    ends = knots + 0.12 * (starts - knots)
    pulls = scalp.onto(
        (starts + ends) / 2 + 0.03 * Z * ramp(starts[:, 1:2], 0.14, 0.05) + 0.5 * starts * X, 0.04
    )
    t = np.tile(np.linspace(0, 1, 11), (len(starts), 1))
    lift = (
        np.interp(t, [0, 0.12, 0.35, 1], [0.1, 0.7, 1, 0.6])
        * (scalp.chance.uniform(0.003, 0.008, len(t)) + 0.006 * _top(starts))[:, None]
    )
    return [scalp.cap(), scalp.locks(scalp.onto(_bezier(starts, pulls, ends, t), lift), 0.014)]


def _bundle(scalp: Scalp, spine: Array, radii: Array, count: int, twist: float) -> list[Surface]:
    """Locks round a core, along a curve that lies between the eyes."""
    along = unit(np.gradient(spine, axis=0))
    turn = (np.linspace(0, 2 * np.pi, count, endpoint=False)[:, None] + np.linspace(0, twist, len(spine)))[
        ..., None
    ]
    outward = np.cos(turn) * X + np.sin(turn) * cross(along, X)
    paths = spine + outward * radii[:, None] * scalp.chance.uniform(0.85, 1.15, (count, 1, 1))
    paths[:, -1] += along[-1] * scalp.chance.normal(0, 0.3 * radii[-1], (count, 1))
    return [tube(spine, 0.82 * radii, "head", 0.5 * scalp.colour, 10), scalp.locks(paths, 0.014, outward)]


def _fringe(scalp: Scalp) -> Surface:
    """Parted like curtains, and longer towards the temples."""
    sides = np.linspace(-1, 1, 44) + scalp.chance.normal(0, 0.012, 44)
    out, sign = np.abs(sides), np.sign(sides)
    starts = np.c_[0.01 * sides, 0.004 + 0.035 * out, np.full(44, 0.1)]
    pulls = np.c_[sign * (0.008 + 0.075 * out), 0.065 * out**2 - 0.03, 0.065 + 0.02 * out]
    ends = np.c_[sign * (0.03 + 0.042 * out**0.7), 0.072 * out**2 - 0.018, 0.042 - 0.07 * out**2]
    t = np.linspace(0, 1, 9) * scalp.chance.uniform(0.9, 1.03, (44, 1))
    lift = np.interp(t, [0, 0.3, 1], [0.008, 0.014, 0.005]) * scalp.chance.uniform(0.85, 1.15, (44, 1))
    return scalp.locks(scalp.onto(_bezier(starts, pulls, ends, t), lift), 0.012)


def _ponytail(scalp: Scalp) -> list[Surface]:
    knot = scalp.onto(np.array([0, 0.17, 0.075]))
    steps = [
        [0, -0.004, -0.003],
        [0, 0.03, 0.014],
        [0, 0.058, -0.012],
        [0, 0.06, -0.08],
        [0, 0.04, -0.15],
        [0, 0.045, -0.2],
    ]
    t, knots = np.linspace(0, 1, 14), [0, 0.15, 0.32, 0.56, 0.82, 1]
    spine = knot + PchipInterpolator(knots, steps)(t)
    radii = np.interp(t, [0, 0.08, 0.3, 0.55, 1], [0.013, 0.011, 0.023, 0.024, 0.007])
    band = tube(
        np.linspace(spine[0] + 0.4 * (spine[1] - spine[0]), spine[1] + 0.2 * (spine[2] - spine[1]), 4),
        np.array([0.012, 0.0175, 0.0175, 0.012]),
        "head",
        scalp.trim,
        12,
    )
    return [*_gathered(scalp, knot), *_bundle(scalp, spine, radii, 40, 0.5), band, _fringe(scalp)]


def _pigtails(scalp: Scalp) -> list[Surface]:
    knot, t = scalp.onto(np.array([0.07, 0.135, 0.0])), np.linspace(0, 1, 12)
    steps = [[0, -0.006, 0], [0, 0.022, -0.006], [0, 0.042, -0.05], [0, 0.036, -0.11], [0, 0.042, -0.15]]
    spine = PchipInterpolator([0, 0.18, 0.45, 0.8, 1], steps)(t)
    radii = np.interp(t, [0, 0.12, 0.4, 0.65, 1], [0.012, 0.01, 0.02, 0.019, 0.006])
    band = tube(
        np.linspace(spine[1], spine[2], 4) + 1e-4 * np.eye(4, 3),
        np.array([0.01, 0.016, 0.016, 0.01]),
        "head",
        scalp.trim,
        10,
    )
    tail = joined([*_bundle(scalp, spine, radii, 28, 0.5), band])
    tail = tail.at(knot + tail.points @ about_z(-1.15).T)
    return [*_gathered(scalp, knot), tail, tail.mirrored(), _fringe(scalp)]


def _bun(scalp: Scalp) -> list[Surface]:
    knot = scalp.onto(np.array([0, 0.165, 0.085]))
    turn = np.linspace(0.5, np.pi - 0.03, 10)
    spine = knot + unit(knot - CENTRE) * (0.019 - 0.026 * np.cos(turn))[:, None]
    return [*_gathered(scalp, knot), *_bundle(scalp, spine, 0.038 * np.sin(turn), 36, 1.8)]


STYLES: Mapping[str, Callable[[Scalp], list[Surface]]] = {
    "short": partial(_short, length_m=0.06, lift_m=0.011),
    "cropped": partial(_short, length_m=0.028, lift_m=0.004),
    "crew_cut": partial(_short, length_m=0.009, lift_m=0.007),
    "tousled": _tousled,
    "receding": _receding,
    "curls": partial(_curled, top_m=0.014, sides_m=0.0035, curl_m=0.0052),
    "afro": partial(_curled, top_m=0.036, sides_m=0.03, curl_m=0.0075),
    "bob": _bob,
    "long": _long,
    "ponytail": _ponytail,
    "pigtails": _pigtails,
    "bun": _bun,
}
