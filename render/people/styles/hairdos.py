"""A figure's hair and beard: a few sculpted masses, on the head's unit ball."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from core.body.rotations import X, Y, Z, unit
from core.body.skeleton import SIGN, Array
from render.people.body.modelling import bump, chain, grid_of, linear, ramp, rigid
from render.people.body.surface import Surface, joined
from render.people.styles.head import HeadShape
from render.people.styles.lofts import SPECK, ball, between, toward, wire

HAIRLINE = np.array(
    [(0, 0.72), (0.45, 0.72), (0.8, 0.64), (1.05, 0.42), (1.22, 0.05), (1.3, -0.2), (1.42, -0.18), (1.5, 0.1),
     (1.7, 0.08), (1.9, -0.28), (2.3, -0.5), (np.pi, -0.58)]
)  # fmt: skip
"""Radians round from the front, and above the level."""
Stroke = Sequence[tuple[float, float, float]]
"""Radians round and up, and the radius, from a lock's root to its tip."""


def _hairline(round_: Array) -> Array:
    return between(HAIRLINE[:, 0], HAIRLINE[:, 1], round_)


class Barber:
    def __init__(self, head: HeadShape) -> None:
        self.head, hair, self.faceted = head, head.look.hair, head.manner.faceted
        self.colour = linear(hair.colour)
        self.trim = linear(hair.trim) if hair.trim else 0.4 * self.colour
        self.chance = np.random.default_rng(5)
        self.fringe = head.skull.forehead
        """No lock hangs much lower in front."""

    def cap(self, top: float, sides: float, colour: Array | None = None, square: float = 0.0) -> Surface:
        """All that is within the hairline, so thick on top and round the sides."""
        knots = HAIRLINE[:, 0]
        half = (
            knots[[0, 2, 4, 7, 9, 10, 11]]
            if self.faceted
            else between(range(12), knots, np.arange(0, 11.1, 0.5), True)
        )
        round_ = np.r_[-half[:0:-1], half[:-1]]
        edge = _hairline(np.abs(round_))
        rise = np.array(
            [0, 0.01, 0.3, 0.62, 1] if self.faceted else [0, 0.005, 0.04, 0.12, 0.25, 0.4, 0.55, 0.7, 0.85, 1]
        )[:, None]
        up = edge + rise * (np.pi / 2 - SPECK - edge)
        thick = (sides + (top - sides) * ramp(up, 0, 0.9)) * np.interp(
            rise, [0, 0.005, 0.04, 0.12], [0, 0.4, 0.78, 1]
        )
        thick += square * np.sin(2 * np.maximum(up, 0)) ** 2 * ramp(rise, 0, 0.1) + 0.06 * self.faceted
        if self.faceted:
            round_ = round_ + 0.2 * (np.arange(len(rise))[:, None] == 2)
        points = toward(round_, up, 1 + np.where(rise > 0, thick, -0.04))
        return rigid(points, grid_of(up, closed=True), "head", self.colour if colour is None else colour)

    def lock(self, stroke: Stroke, wide: float, thick: float = 0.085, blunt: bool = False) -> Surface:
        """A leaf that lies on the head, fullest near its root."""
        at = np.array([0, 0.3, 0.65, 1] if self.faceted else [0, 0.04, 0.15, 0.3, 0.45, 0.6, 0.75, 0.9, 1])
        angles = between(np.linspace(0, 1, len(stroke)), stroke, at)
        girth = between([0, 0.04, 0.35, 0.75, 1], [0, 0.5, 1, 0.9 if blunt else 0.62, 0.3 * blunt], at)
        path = toward(*angles.T)
        tone = self.chance.uniform(0.95, 1.2) * np.interp(at, [0, 0.4], [0.85, 1.05])[:, None]
        return wire(
            path, np.outer(girth, [wide, thick]), unit(path), tone * self.colour, 4 if self.faceted else 8
        )

    def tail(self, points: ArrayLike, radii: Sequence[float], flat: Array) -> list[Surface]:
        """Hair that is tied near the first of its points."""
        at = np.linspace(0, 1, 6 if self.faceted else 14)
        knots = np.linspace(0, 1, len(radii))
        path, girth = between(knots, points, at), between(knots, radii, at)
        tie = between(knots, points, 0.55 * knots[1])
        sides = self.head.manner.sides(12)
        return [
            wire(path, girth[:, None], flat, self.colour, sides),
            ball(tie, 1.25 * radii[0] + 0.03, self.trim, sides),
        ]

    def parted(self, lift: float) -> list[Surface]:
        """A fringe that sweeps from a parting on the left to both temples."""
        low, out = self.fringe, 1 + lift
        return [
            self.lock(
                [
                    (0.5, 1.05, out - 0.04),
                    (0.1, low + 0.3, out),
                    (-0.6, low + 0.12, out),
                    (-1.25, 0.02, 1.05),
                ],
                0.23,
            ),
            # Under the two that sweep to the right, so that no forehead shows between them.
            self.lock(
                [(0.3, 1.0, 1.02), (-0.45, low + 0.32, 1.05), (-0.95, low + 0.1, 1.05), (-1.35, 0.1, 1.02)],
                0.24,
            ),
            self.lock(
                [
                    (0.6, 1.2, out - 0.04),
                    (-0.3, 1.05, out + 0.03),
                    (-1.1, 0.7, out + 0.01),
                    (-1.5, 0.1, 1.06),
                ],
                0.26,
            ),
            self.lock(
                [
                    (0.42, 1.05, out - 0.04),
                    (0.72, low + 0.28, out),
                    (1.05, low - 0.05, out),
                    (1.3, 0.02, 1.05),
                ],
                0.2,
            ),
        ]

    def curtain(self, drop: float) -> Surface:
        """Hair that hangs round the sides and the back to so far below the middle of the head."""
        round_ = np.linspace(1.08, 2 * np.pi - 1.08, 9 if self.faceted else 43)
        behind = ramp(np.abs(round_ - np.pi), 1.9, 0.6)
        end = min(drop, -self.head.shoulders - 0.15) + np.maximum(
            drop + self.head.shoulders + 0.15, 0
        ) * behind**2 * (drop > 1)
        flutes = np.abs(np.sin(round_ * 5.15)) * (not self.faceted and not self.head.manner.straight)
        # Out from the middle, and the share of the way down; above 0 that is the height instead.
        rows = [
            (0.5, 0.98),
            (0.88, 0.76),
            (1.12, 0.38),
            (1.2, -0.01),
            (1.23, -0.35),
            (1.22, -0.7),
            (1.13, -0.92),
            (0.98, -1),
            (0.55, -0.85),
            (0.6, -0.1),
        ]
        at = [0, 1, 3, 5, 7, 9] if self.faceted else [*np.arange(0, 7, 0.5), 7, 8, 9]
        out, z = between(range(10), rows, at).T[..., None]
        z = np.where(z < 0, z * (end + 0.07 * flutes), z)
        edge = 1 - 0.14 * ramp(np.abs(round_ - np.pi), 1.85, 2.06)
        out = (out + 0.04 * flutes * ramp(z, 0.9, 0) + 0.06 * self.faceted) * edge
        points = np.stack([out * np.sin(round_), 0.3 * ramp(z, -0.7, -2) - out * np.cos(round_), z], axis=-1)
        tones = np.outer((0.82 + 0.22 * flutes + 0.12 * self.faceted) * np.ones_like(z), self.colour)
        hanging = rigid(points, grid_of(z)[:, ::-1], "head", tones)
        return replace(hanging, weights=chain(z, [(-2.3, "spine01"), (-0.8, "head")]))

    def curls(self, count: int, radius: float, size: float) -> list[Surface]:
        count //= 1 + self.faceted
        steps = np.arange(2 * count) + 0.5
        up, round_ = (
            np.arcsin(1 - steps / count),
            (steps * np.pi * (3 - np.sqrt(5)) + np.pi) % (2 * np.pi) - np.pi,
        )
        inside = up - _hairline(np.abs(round_))
        sizes = size * (0.62 + 0.38 * ramp(inside, 0, 0.6)) * (1 + 0.25 * self.faceted)
        centres = toward(round_, up, 1 + (radius - 1) * ramp(inside, -0.1, 0.5))
        return [
            ball(centre, each, self.chance.uniform(0.9, 1.3) * self.colour, 5 if self.faceted else 9)
            for centre, each in zip(centres[inside > 0.04], sizes[inside > 0.04], strict=True)
        ]


def _short(barber: Barber) -> list[Surface]:
    low = barber.fringe
    return [
        barber.cap(0.11, 0.05),
        barber.lock(
            [
                (0.62, low + 0.2, 1.02),
                (0.2, low + 0.3, 1.17),
                (-0.45, low + 0.32, 1.2),
                (-1.05, low + 0.2, 1.17),
            ],
            0.2,
            0.12,
        ),
        barber.lock(
            [(0.85, 0.95, 1.05), (0.2, 1.15, 1.17), (-0.9, 1.1, 1.2), (-1.5, 0.75, 1.15)], 0.24, 0.11
        ),
        barber.lock([(1.5, 1.05, 1.05), (1.9, 1.4, 1.14), (3.6, 1.25, 1.16), (4.1, 0.8, 1.12)], 0.26, 0.1),
        barber.lock([(0.7, 0.85, 1.03), (1.0, 0.7, 1.1), (1.4, 0.5, 1.09), (1.9, 0.3, 1.05)], 0.17),
    ]


def _cropped(barber: Barber) -> list[Surface]:
    tufts = [
        [(at + 0.25, 1.25, 1.02), (at + 0.1, 0.9, 1.08), (at - 0.14, 0.6, 1.03)] for at in (-0.45, 0, 0.45)
    ]
    return [barber.cap(0.07, 0.035), *(barber.lock(each, 0.2, 0.06) for each in tufts)]


def _crew_cut(barber: Barber) -> list[Surface]:
    cap = barber.cap(0.06, 0.02, square=0.13)
    return [cap.painted(0.35 * barber.head.skin, 0.6 * ramp(cap.points[:, 2], 0.55, 0.1))]


def _tousled(barber: Barber) -> list[Surface]:
    low, locks = barber.fringe, []
    for at in (-0.85, -0.42, 0.02, 0.46, 0.88):
        locks.append(
            [
                (0.7 * at + 0.3, 1.35, 1.05),
                (at + 0.1, 0.92, 1.15),
                (at - 0.16, low - 0.03 - 0.3 * at**2, 1.07),
            ]
        )
    for at in np.linspace(1.45, 2 * np.pi - 1.45, 7):
        locks.append([(at, 1.3, 1.05), (at, 0.7, 1.15), (at + 0.15, 0.1 - 0.45 * np.cos(at) ** 2, 1.2)])
    locks += [[(at, 1.0, 1.0), (at, 1.15, 1.2), (at + 0.2, 1.0, 1.42)] for at in (2.5, 3.5)]
    return [
        barber.cap(0.1, 0.06),
        *(barber.lock(each, 0.15 if each[-1][2] > 1.3 else 0.25) for each in locks),
    ]


def _bald(barber: Barber) -> list[Surface]:
    return [barber.cap(-0.025, -0.04, barber.head.skin)] if barber.faceted else []


def _receding(barber: Barber) -> list[Surface]:
    """A horseshoe from temple to temple, fullest over the ears."""
    round_ = np.linspace(1.2, 2 * np.pi - 1.2, 9 if barber.faceted else 33)
    aside = np.minimum(round_, 2 * np.pi - round_)
    low, high = _hairline(np.maximum(aside, 1.5)) - 0.04, 0.42 - 0.22 * ramp(aside, 1.7, np.pi)
    rise = np.array([0, 0.1, 0.6, 1] if barber.faceted else [0, 0.04, 0.25, 0.55, 0.8, 0.96, 1])[:, None]
    thick = (0.07 + 0.08 * bump(aside, 1.6, 0.5)) * np.sqrt(
        np.abs(np.sin(np.pi * rise) * ramp(aside, 1.2, 1.4))
    )
    points = toward(round_, low + rise * (high - low), 0.985 + thick * (1 + 0.6 * barber.faceted))
    return [*_bald(barber), rigid(points, grid_of(thick), "head", barber.colour)]


def _ponytail(barber: Barber) -> list[Surface]:
    points = [(0, 0.8, 0.45), (0, 1.35, 0.68), (0, 1.68, 0.15), (0, 1.55, -0.65), (0, 1.68, -1.35)]
    return [
        barber.cap(0.09, 0.06),
        *barber.parted(0.08),
        *barber.tail(points, (0.12, 0.2, 0.33, 0.24, 0.02), X),
    ]


def _pigtails(barber: Barber) -> list[Surface]:
    points = np.array(
        [(0.8, 0.4, 0.1), (1.25, 0.5, 0.02), (1.45, 0.5, -0.45), (1.36, 0.45, -0.95), (1.45, 0.4, -1.35)]
    )
    tails = [barber.tail(points * [sign, 1, 1], (0.1, 0.17, 0.27, 0.2, 0.02), Y) for sign in SIGN.values()]
    low = barber.fringe
    fringe = [
        [(0.6 * at, 1.3, 1.03), (at, 0.9, 1.1), (at, low - 0.06 - 0.25 * at**2, 1.04)]
        for at in np.linspace(-0.85, 0.85, 5)
    ]
    return [
        barber.cap(0.09, 0.06),
        *(barber.lock(each, 0.23, 0.07, blunt=True) for each in fringe),
        *tails[0],
        *tails[1],
    ]


def _bun(barber: Barber) -> list[Surface]:
    bun = ball(0.82 * Y + 0.98 * Z, 0.43, barber.colour, barber.head.manner.sides(16))
    return [barber.cap(0.1, 0.08), *barber.parted(0.08), bun]


HAIRDOS: Mapping[str, Callable[[Barber], list[Surface]]] = {
    "short": _short,
    "cropped": _cropped,
    "crew_cut": _crew_cut,
    "tousled": _tousled,
    "receding": _receding,
    "curls": lambda barber: [barber.cap(0.1, 0.04), *barber.curls(42, 1.04, 0.21)],
    "afro": lambda barber: [barber.cap(0.32, 0.25), *barber.curls(42, 1.24, 0.33)],
    "bob": lambda barber: [barber.cap(0.11, 0.08), barber.curtain(0.92), *barber.parted(0.12)],
    "long": lambda barber: [barber.cap(0.11, 0.08), barber.curtain(2.0), *barber.parted(0.12)],
    "ponytail": _ponytail,
    "pigtails": _pigtails,
    "bun": _bun,
    "bald": _bald,
}


def whiskers(barber: Barber) -> list[Surface]:
    face, features, pieces = barber.head.look.face, barber.head.features, []
    mouth = features.level - features.drop
    if face.beard > 0.5:
        round_ = np.linspace(-1.5, 1.5, 9 if barber.faceted else 25)
        edge = between(
            [0, features.mouth, 0.75, 1.2, 1.5],
            [mouth - 0.13, mouth - 0.08, mouth + 0.14, -0.2, 0],
            np.abs(round_),
        )
        down = np.array([0, 0.03, 0.15, 0.35, 0.6, 0.85, 1])[:, None]
        up = edge + down * (-1.5 - edge)
        thick = (
            face.beard
            * np.interp(down, [0, 0.03, 0.35, 1], [0, 0.3, 1, 0.8])
            * (0.07 + 0.17 * ramp(np.abs(round_), 1.3, 0))
        )
        pieces.append(
            rigid(
                toward(round_, up, 0.99 + thick + 0.04 * barber.faceted),
                grid_of(up)[:, ::-1],
                "head",
                barber.colour,
            )
        )
    if face.moustache or face.beard > 0.5:
        for sign in SIGN.values():
            stroke = [
                (-0.03 * sign, mouth + 0.135, 1.03),
                (0.18 * sign, mouth + 0.12, 1.05),
                (sign * (features.mouth + 0.2), mouth + 0.02, 1.03),
            ]
            pieces.append(barber.lock(stroke, 0.08, 0.06))
    return pieces


def hair(barber: Barber) -> Surface | None:
    pieces = HAIRDOS[barber.head.look.hair.kind](barber)
    return joined(pieces) if pieces else None
