"""The scalp's geometry, and the locks of hair that every hairstyle is built from.

All lengths here are on the reference head, from between its eyes; see `Form.on_head`.
"""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial import KDTree

from core.body.rotations import across, cross, length, unit
from core.body.skeleton import Array
from render.people.body import assets
from render.people.body.form import Form
from render.people.body.modelling import grids, linear, ramp, rigid
from render.people.body.surface import Surface
from render.people.face.features import dimmed
from render.people.hair.hats import Skull

CENTRE = np.array([0, 0.085, 0.02])
HAIRLINE = np.array(
    [(0, 29), (22, 30), (38, 30), (48, 23), (56, 8), (64, -3), (69, -21), (75, -23), (79, -8), (88, -3),
     (100, -6), (110, -20), (122, -38), (140, -46), (180, -48)]
)  # fmt: skip
"""Degrees round from the front, and the degrees above `CENTRE` at which hair begins there."""

BALL_CENTRE, BALL_RADII = np.array([0, 0.083, 0.02]), np.array([0.079, 0.101, 0.094])
"""The skull as hats know it."""
SKULL = Skull(forehead=0.24, chin=-1.42)


def on_ball(points: Array) -> Array:
    return (points - BALL_CENTRE) / BALL_RADII


def off_ball(points: Array) -> Array:
    return points * BALL_RADII + BALL_CENTRE


class Scalp:
    def __init__(self, form: Form, skin: Surface) -> None:
        self.colour = linear(form.look.hair.colour)
        self.trim = linear(form.look.hair.trim) if form.look.hair.trim else self.colour * 0.4
        self.chance = np.random.default_rng(3)
        head = replace(dimmed(skin, 0.6), points=form.on_head(skin.points), moves=None)
        outside = (assets.mask("ears") < 0.5) & (assets.mask("inside-mouth") < 0.1)
        outside &= (head.points[:, 2] > -0.125) & (self.inside(head.points) > -32)
        outside &= (length(np.abs(head.points) - [0.03, 0, 0]) > 0.022) | (head.points[:, 2] > 0.02)
        self.skin = head.only(outside[head.triangles].all(axis=1)).divided()
        self._radii = length(self.skin.points - CENTRE)
        self._tree = KDTree(unit(self.skin.points - CENTRE))

    @staticmethod
    def inside(points: Array) -> Array:
        """How many degrees within the hairline each point is."""
        x, y, z = np.moveaxis(unit(points - CENTRE), -1, 0)
        return np.degrees(np.arcsin(z)) - np.interp(np.degrees(np.arctan2(np.abs(x), -y)), *HAIRLINE.T)

    def onto(self, points: Array, lift: ArrayLike = 0.0) -> Array:
        """Points moved, along their lines from the centre, to `lift` above the skin."""
        outward = unit(points - CENTRE)
        gaps, nearest = self._tree.query(outward, 6)
        shares = 1 / (gaps + 0.02) ** 2
        radii = (self._radii[nearest] * shares).sum(axis=-1) / shares.sum(axis=-1)
        return CENTRE + outward * (radii + lift)[..., None]

    def roots(self, count: int) -> Array:
        """About `count` points spread evenly, but not in rows, within the hairline."""
        steps = np.arange(2 * count) + 0.5
        z, turn = 1 - steps / count, steps * np.pi * (3 - np.sqrt(5))
        spiral = np.c_[np.sqrt(1 - z * z) * np.cos(turn), np.sqrt(1 - z * z) * np.sin(turn), z]
        points = self.onto(CENTRE + spiral + self.chance.normal(0, 0.45 / np.sqrt(count), spiral.shape))
        return points[self.inside(points) > 1]

    def hairline(self, round_deg: Array, within_deg: ArrayLike = 0.0) -> Array:
        turn, up = np.radians(round_deg), np.radians(np.interp(np.abs(round_deg), *HAIRLINE.T) + within_deg)
        return self.onto(CENTRE + np.c_[np.sin(turn) * np.cos(up), -np.cos(turn) * np.cos(up), np.sin(up)])

    def cap(
        self, inside_deg: Array | None = None, lift: ArrayLike = 0.0, density: Array | float = 1.0
    ) -> Surface:
        """The dark under-layer, which thins into the skin at its edge. Arrays are by `skin`'s vertices."""
        inside = self.inside(self.skin.points) if inside_deg is None else inside_deg
        cap = self.skin.painted(0.55 * self.colour, ramp(inside, -3.5, 2.5) * density)
        return cap.at(cap.points + unit(cap.points - CENTRE) * (0.0005 + np.asarray(lift))[..., None]).cut(
            inside + 4
        )

    def locks(
        self,
        paths: Array,
        widths: ArrayLike,
        outward: Array | None = None,
        light: ArrayLike = 1.0,
        tip: float = 0.06,
    ) -> Surface:
        """A ridged, tapering ribbon along each path [N, K, 3], darker at its root and its edges."""
        count, rows = paths.shape[:2]
        t = np.linspace(0, 1, rows)
        along = unit(np.gradient(paths, axis=1))
        up = unit(across(paths - CENTRE if outward is None else outward, along))
        half = (np.reshape(widths, (-1, 1)) / 2 * np.interp(t, [0, 0.25, 0.7, 1], [0.45, 1, 0.85, tip]))[
            ..., None
        ]
        side = cross(along, up) * half
        points = np.stack([paths - side, paths + 0.36 * up * half, paths + side], axis=2)
        tones = (
            self.chance.uniform(0.78, 1.25, (count, 1)) * np.interp(t, [0, 0.35, 1], [0.7, 1.05, 1.1]) * light
        )
        colours = self.colour * (tones[..., None] * [0.78, 1.12, 0.78])[..., None]
        return rigid(points, grids(count, rows, 3), "head", colours)
