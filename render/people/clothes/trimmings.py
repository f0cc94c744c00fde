"""Builds the details on a top, in any figure style: lapels, a sailor's collar and tie, an apron's bib."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core.body.look import Worn
from core.body.skeleton import SIGN, Array
from core.body.wardrobe import Outfit
from render.people.body.modelling import linear
from render.people.body.surface import Surface
from render.people.clothes import sewing

Outline = Sequence[tuple[float, float]]
"""The corners of a convex shape as seen from the front: x, and height above the throat."""
TIE, HORN, PEARL = linear("#cf3b3b"), linear("#3a2c24"), linear("#f0ece2")


@dataclass(frozen=True, eq=False)
class Bodice:
    """The cloth round a trunk. Outlines on it are in metres on the reference body."""

    cloth: Surface
    throat: Array
    """The middle of the neck, at the height of the throat."""
    size: Array
    """Its width and its height over the reference body's."""

    def panel(self, outline: Outline, lift_m: float, colour: Array, side: float = -1) -> list[Surface]:
        """A piece that lies on the front, or if `side` is 1 on the back. Nothing, if it misses the cloth."""
        corners = np.array(outline) * self.size + self.throat[::2]
        sides = np.roll(corners, -1, axis=0) - corners
        inward = sides[:, ::-1] * [-1, 1]
        inward *= np.sign(((corners.mean(axis=0) - corners) * inward).sum(axis=1))[:, None]
        piece = sewing.lifted(self.cloth, lift_m * self.size[0])
        piece = piece.cut(side * (piece.points[:, 1] - self.throat[1]) + 0.004)
        for corner, way in zip(corners, inward, strict=True):
            if len(piece.triangles):
                piece = piece.cut((piece.points[:, ::2] - corner) @ way)
        return (
            [sewing.turned_in(piece.painted(colour), lift_m * self.size[0])] if len(piece.triangles) else []
        )

    def pair(self, outline: Outline, lift_m: float, colour: Array, side: float = -1) -> list[Surface]:
        """A panel and its mirror image."""
        mirrored = ([(sign * x, z) for x, z in outline] for sign in SIGN.values())
        return [piece for each in mirrored for piece in self.panel(each, lift_m, colour, side)]

    def buttons(self, x: float, heights: Sequence[float], radius_m: float, colour: Array) -> Surface:
        wide, high = self.size
        places = self.throat[2] + high * np.array(heights)
        return sewing.buttons(self.cloth, x * wide, places, radius_m * wide, 0.004 * wide, colour)


def on_top(bodice: Bodice, outfit: Outfit) -> list[Surface]:
    """What goes on the outermost top."""
    worn = outfit.over or outfit.top
    pieces = (
        _lapels(bodice, worn) if outfit.coat else _sailor(bodice, worn) if worn.kind == "sailor_dress" else []
    )
    return pieces + (_bib(bodice, outfit.apron) if outfit.apron else [])


def _sailor(bodice: Bodice, worn: Worn) -> list[Surface]:
    colour, trim = linear(worn.colour), linear(worn.trim or "#f3f0e8")
    tie = [(0, -0.12), (0.05, -0.23), (0.012, -0.25)]
    return [
        *bodice.pair([(0, -0.15), (0.15, 0), (0.15, 0.12), (0.06, 0.12), (0, -0.07)], 0.004, trim),
        *bodice.pair([(0.01, -0.12), (0.135, 0.004), (0.135, 0.02), (0.01, -0.106)], 0.0055, colour),
        *bodice.panel([(-0.15, 0.12), (0.15, 0.12), (0.14, -0.13), (-0.14, -0.13)], 0.004, trim, 1),
        *bodice.panel([(-0.125, -0.1), (0.125, -0.1), (0.125, -0.113), (-0.125, -0.113)], 0.0055, colour, 1),
        *bodice.pair(tie, 0.007, TIE),
        *bodice.panel([(-0.02, -0.115), (0.02, -0.115), (0.013, -0.155), (-0.013, -0.155)], 0.012, 0.8 * TIE),
    ]


def _lapels(bodice: Bodice, worn: Worn) -> list[Surface]:
    """A coat's front: double-breasted."""
    colour = linear(worn.colour)
    lapel = [(0, -0.2), (0.115, -0.045), (0.085, 0.02), (0.055, 0.02)]
    return [
        *bodice.pair(lapel, 0.006, linear(worn.trim) if worn.trim else 0.78 * colour),
        *bodice.panel(
            [(-0.002, -0.19), (0.002, -0.19), (0.002, -0.45), (-0.002, -0.45)], 0.001, 0.45 * colour
        ),
        *(bodice.buttons(x, (-0.23, -0.32), 0.011, HORN) for x in (-0.045, 0.045)),
    ]


def _bib(bodice: Bodice, worn: Worn) -> list[Surface]:
    """With its straps, and the band that ties it behind."""
    colour = linear(worn.colour)
    trim = linear(worn.trim) if worn.trim else 0.6 * colour
    return [
        *bodice.panel([(-0.095, -0.11), (0.095, -0.11), (0.135, -0.44), (-0.135, -0.44)], 0.009, colour),
        *bodice.panel([(-0.055, -0.2), (0.055, -0.2), (0.055, -0.225), (-0.055, -0.225)], 0.011, trim),
        *bodice.pair([(0.068, -0.125), (0.093, -0.125), (0.11, 0.12), (0.085, 0.12)], 0.0105, trim),
        *bodice.pair([(0.085, 0.12), (0.11, 0.12), (-0.08, -0.42), (-0.108, -0.42)], 0.006, trim, 1),
        *bodice.panel([(-0.3, -0.4), (0.3, -0.4), (0.3, -0.43), (-0.3, -0.43)], 0.008, trim, 1),
    ]
