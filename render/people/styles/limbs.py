"""A figure's left arm and leg: each one tube with no joint in it, bare or in a sleeve."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from core.body.body import Body
from core.body.skeleton import Array
from render.people.body.modelling import chain, grid, ramp
from render.people.body.surface import Surface
from render.people.styles.lofts import SPECK, between, rings, squared
from render.people.styles.shapes import Manner
from render.people.styles.trunk import Trunk

KNOTS = (0, 0.45, 1, 1.35, 2)
"""Where a manner's five radii lie: 0 at the top joint, 1 at the middle one, 2 at the last."""
CUFF, SIDES = 0.1, 16
DOME = np.radians([89.9, 62, 32])


@dataclass(frozen=True, eq=False)
class Limb:
    manner: Manner
    dome: bool
    """Whether its top is closed."""
    centres: Array
    """[5, 3]"""
    radii: Array
    """[5, 2]"""
    bones: Sequence[tuple[float, str]]

    @property
    def long(self) -> float:
        """Half its length."""
        return float(self.centres[0, 2] - self.centres[-1, 2]) / 2

    def radius(self, at: ArrayLike) -> Array:
        return between(KNOTS, self.radii, at, self.manner.straight)

    def bare(self, start: float, end: float, colour: Array) -> Surface:
        at = self._rows(start, end)
        return self._tube(at, self.radius(at), np.tile(colour, (len(at), 1)))

    def sleeve(self, end: float, ease_m: float, flare_m: float, colour: Array, cuff: Array) -> Surface:
        """It falls straight to its end, where it is `flare_m` wider, and turns in at a cuff."""
        band = end - CUFF
        at = np.r_[self._rows(0, band), band + 0.004, end - 0.012, end, end]
        fitted = self.radius(at) + ease_m
        fall = ramp(at, 0.1, 2 * end - 0.1)[:, None] * 2
        radii = np.maximum(fitted, fitted[-1] + flare_m * fall) if flare_m else fitted
        radii = np.maximum(radii, fitted + flare_m * fall**2)
        radii[-4:-1] += 0.3 * ease_m
        radii[-1] = 0.8 * self.radius(end)
        colours = np.tile(colour, (len(at), 1))
        colours[-4:] = cuff
        colours[-1] *= 0.3
        return self._tube(at, radii, colours)

    def shaft(self, start: float, ease_m: float, colour: Array) -> Surface:
        """A boot's, from there to the end."""
        at = np.r_[start, self._rows(start, 2.03)]
        radii = self.radius(at) + ease_m * np.interp(at, [start, 2], [1.6, 1])[:, None]
        radii[0] *= 0.7
        return self._tube(at, radii, np.tile(colour, (len(at), 1)))

    def _rows(self, start: float, end: float) -> Array:
        bend = self.manner.bend
        rows = [0.22, 0.5, 1 - bend, 1, 1 + bend, 1.4] if self.manner.faceted else np.linspace(0, 2, 17)
        return np.array([start, *(each for each in rows if start + 0.04 < each < end - 0.04), end])

    def _tube(self, at: Array, radii: Array, colours: Array) -> Surface:
        centres = between(KNOTS, self.centres, at, True)
        centres[:, 2] -= np.maximum(at - 2, 0) * self.long
        if at[0] == 0 and self.dome:
            dome = DOME[:: 1 + self.manner.faceted, None]
            centres = np.r_[centres[0] + np.sin(dome) * [0, 0, 0.88 * radii[0, 0]], centres]
            radii = np.r_[np.maximum(np.cos(dome), SPECK) * radii[0], radii]
            at, colours = (np.r_[np.repeat(each[:1], len(dome), axis=0), each] for each in (at, colours))
        return rings(centres, radii, chain(at, self.bones), colours, self.manner.sides(SIDES))


def arm(body: Body, manner: Manner, trunk: Trunk) -> Limb:
    joints = [body.joint(f"{bone}.L") for bone in ("upperarm01", "lowerarm01", "wrist")]
    centres = between([0, 1, 2], joints, KNOTS, True)
    centres[:3, 0] += (trunk.arm_x - joints[0][0]) * np.array([1, 0.5, 0])
    radii = body.capsules["upper_arm.L"].radius * np.outer(manner.arm, [1, 1.04])
    bend = manner.bend
    bones = [
        (0.1, "upperarm01"),
        (1 - bend, "upperarm02"),
        (1 + bend, "lowerarm01"),
        (1.9, "lowerarm02"),
        (2.1, "wrist"),
    ]
    return Limb(manner, True, centres, radii, [(at, f"{bone}.L") for at, bone in bones])


def leg(body: Body, manner: Manner, trunk: Trunk) -> Limb:
    joints = [body.joint(f"{bone}.L") for bone in ("upperleg01", "lowerleg01", "foot")]
    centres = between([0, 1, 2], joints, KNOTS, True)
    wide, _, y = trunk.seat
    radii = body.capsules["thigh.L"].radius * np.outer(manner.leg, [1, 1.06])
    radii[:, 0] = np.minimum(radii[:, 0], 0.5 * wide)
    top = np.array([0.5 * wide, y])
    centres[:, :2] += (top - centres[0, :2]) * np.array([1, 0.8, 0.5, 0.3, 0])[:, None]
    bend = manner.bend
    bones = [
        (0.3, "upperleg01.L"),
        (1 - bend, "upperleg02.L"),
        (1 + bend, "lowerleg01.L"),
        (1.9, "lowerleg02.L"),
    ]
    return Limb(manner, False, centres, radii, [(-0.22, "root"), *bones])


def from_the_waist(trouser: Surface, leg: Limb, trunk: Trunk, waist: float) -> Surface:
    """A trouser leg that opens into its half of the trunk and goes on up, so that the hip has no ledge."""
    sides, z = leg.manner.sides(SIDES), trouser.points[:, 2]
    heights = trunk.hips + np.linspace(waist - trunk.hips, 0, 2 if leg.manner.faceted else 4, endpoint=False)
    rows = np.r_[np.tile(np.arange(sides), len(heights)), np.arange(len(z))]
    made = trouser.picked(rows, grid(len(rows) // sides, sides, closed=True)[:, ::-1])
    z = np.r_[np.repeat(heights, sides), z]
    wide, deep, y = trunk.outline(z).T
    # The outer three quarters of each ring go round the hip, and the rest lie flat against the other leg.
    turn = np.interp(
        rows % sides / sides, [0, 0.5, 0.625, 0.875, 1], np.pi * np.array([1 / 6, 5 / 6, 1, 2, 13 / 6])
    )
    way = squared(np.c_[np.sin(turn), -np.cos(turn)], leg.manner.squareness)
    half = np.c_[np.maximum(wide * way[:, 0], 0), y + deep * way[:, 1], z]
    share = ramp(z, trunk.hips - min(1.9 * trunk.seat[1], 0.9 * leg.long), trunk.hips + 0.1 * trunk.seat[1])[
        :, None
    ]
    made = made.at(made.points + share * (half - made.points))
    above = ramp(z, trunk.hips - 0.25 * leg.long, trunk.hips)[:, None]
    return replace(made, weights=made.weights + above * (trunk.weights(made.points) - made.weights))
