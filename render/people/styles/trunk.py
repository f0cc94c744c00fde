"""A figure's trunk and neck: one unbroken outline from the throat to the seat."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from core.body.body import Body
from core.body.collision import TRUNK
from core.body.skeleton import INDEX, SIGN, Array
from render.people.body.modelling import chain, ramp
from render.people.body.surface import Surface
from render.people.styles.lofts import SPECK, between, rings
from render.people.styles.shapes import Manner

SHOULDER_INSET = 0.4
"""How far the top of an arm lies inside its joint, over its radius. Real shoulders look broad on a figure."""
CLOTH_M = 0.006


class Trunk:
    """In the canonical rest pose, as it is in one layer of cloth."""

    def __init__(self, body: Body, manner: Manner) -> None:
        self.body, self._manner = body, manner
        capsules, shoulder = [body.capsules[name] for name in TRUNK], body.joint("upperarm01.L")
        self.hips, self.shoulders = body.joint("upperleg01.L")[2], shoulder[2]
        self.long = self.shoulders - self.hips
        widths = np.array([each.ends[0, 0] + each.radius for each in capsules]) * manner.trunk
        depths = np.array([each.radius for each in capsules]) * np.sqrt(manner.trunk) * 0.97
        ys = np.array([each.ends[0, 1] for each in capsules])
        ys = 0.6 * ys + 0.4 * ys.mean()
        self.size = float(np.sqrt(widths.mean() * depths.mean()) / 0.137)
        """Its girth over the reference body's."""
        self.cloth_m = CLOTH_M * self.size
        arm = body.capsules["upper_arm.L"].radius * manner.arm[0] + self.cloth_m
        self.arm_x = x = shoulder[0] - SHOULDER_INSET * arm
        self.neck_radius = manner.neck * min(
            0.36 * widths[3] / manner.trunk[3], 0.55 * body.capsules["head"].radius
        )
        neck_y = (shoulder[1] + body.joint("neck02")[1]) / 2 - 0.006 * self.size
        top = self.shoulders + 0.85 * arm
        collar = min(
            top + manner.slope * (x - self.neck_radius), body.spots["chin"].place[2] - 0.01 * self.size
        )
        self.collar = np.array([0, neck_y, max(collar, top + 0.012 * self.size)])
        self.seat = np.array([widths[0], depths[0], ys[0]])
        """Half its width and depth at the hips, and the y of its middle."""
        chest = min(self.hips + 0.76 * self.long, self.shoulders - 1.9 * arm)
        widths[2:] = np.minimum(widths[2:], x)
        # A paunch grows forward: to the sides it would be a ledge.
        widths[1] = min(widths[1], 1.05 * widths[[0, 2]].mean())
        # The height, half the width, half the depth, and y.
        self._knots = np.array(
            [
                (self.hips - 0.1 * self.long, *self.seat),
                (self.hips + 0.06 * self.long, *self.seat),
                (self.hips + 0.33 * self.long, widths[1], depths[1], ys[1]),
                (self.hips + 0.54 * self.long, widths[2], depths[2], ys[2]),
                (chest, widths[3], depths[3], ys[3]),
                (self.shoulders - 0.35 * arm, x + 0.55 * arm, 0.86 * depths[3], (ys[3] + shoulder[1]) / 2),
                (self.shoulders + 0.45 * arm, x + 0.62 * arm, 0.7 * depths[3], shoulder[1]),
                (top, x + 0.1 * arm, max(0.56 * depths[3], 1.2 * self.neck_radius), shoulder[1]),
                (self.collar[2], 1.12 * self.neck_radius, 1.08 * self.neck_radius, neck_y),
            ]
        )
        self._chest, self._arm = widths[3], arm

    def rows(self, top: float, bottom: float) -> Array:
        """The heights, downward, at which rings follow its outline well enough."""
        knots = self._knots[:, 0]
        fine = np.interp(
            np.arange(0, len(knots), 1 if self._manner.faceted else 0.5), range(len(knots)), knots
        )
        margin = 0.012 * self.size
        return np.r_[top, fine[(fine < top - 0.3 * margin) & (fine > bottom + margin)][::-1], bottom]

    def outline(self, heights: Array) -> Array:
        """[N, 3]: half its width, half its depth, and the y of its middle."""
        return between(self._knots[:, 0], self._knots[:, 1:], heights, self._manner.straight)

    def piece(self, heights: Array, ease: ArrayLike, colours: ArrayLike) -> Surface:
        manner, (wide, deep, y) = self._manner, self.outline(heights).T
        radii = np.maximum(np.c_[wide, deep] + np.reshape(ease, (-1, 1)), SPECK)
        twists = 0.5 * np.isin(heights, self._knots[[2, 4], 0]) * manner.faceted
        centres, sides = np.c_[0 * y, y, heights], manner.sides(28)
        made = rings(centres, radii, chain(y, [(0, "root")]), colours, sides, manner.squareness, twists)
        return replace(made, weights=self.weights(made.points))

    def weights(self, points: Array) -> Array:
        """Its corners go along with the arms and the thighs, so that those grow out of it in any pose."""
        x, _, z = points.T
        spine = [(0.05, "root"), (0.28, "spine04"), (0.45, "spine03"), (0.62, "spine02"), (0.85, "spine01")]
        weights = chain((z - self.hips) / self.long, spine)
        for side, sign in SIGN.items():
            high = ramp(z, self.shoulders - 2.6 * self._arm, self.shoulders - 0.8 * self._arm)
            for bone, share in (
                ("shoulder01", high * ramp(sign * x, 0.25 * self.arm_x, 0.9 * self.arm_x)),
                (
                    "upperarm01",
                    0.8
                    * high
                    * ramp(sign * x, 0.85 * min(self._chest, self.arm_x), self.arm_x + 0.7 * self._arm),
                ),
                (
                    "upperleg01",
                    0.55
                    * ramp(z, self.hips + 0.22 * self.long, self.hips - 0.08 * self.long)
                    * ramp(sign * x, -0.5 * self.seat[0], 0.5 * self.seat[0]),
                ),
            ):
                weights = weights * (1 - share[:, None])
                weights[:, INDEX[f"{bone}.{side}"]] += share
        return weights

    def neck(self, top: Array, colour: Array) -> Surface:
        """Up to a place inside the head, and shaded by the chin."""
        along = np.linspace(1, -0.25, 6)
        centres = self.collar + along[:, None] * (top - self.collar)
        weights = chain(along, [(0, "spine01"), (0.35, "neck02"), (0.75, "head")])
        radii = self.neck_radius * np.interp(along, [-0.25, 0.25, 1], [1.04, 0.94, 1])[:, None] * np.ones(2)
        return rings(centres, radii, weights, colour * [0.84, 0.76, 0.74], self._manner.sides(20))
