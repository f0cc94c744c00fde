"""Builds hats on a skull normalized to the unit sphere, and flattens the hair beneath them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.interpolate import PchipInterpolator

from core.body.look import Worn
from core.body.rotations import about_x, about_y, length
from core.body.skeleton import Array
from render.people.body.modelling import chain, grid, grid_of, linear, ramp, rigid
from render.people.body.surface import Surface, joined

BAND = 1.11
"""The ball that a hat's band lies on."""
# Rows from the band up: the radius over the band's, the height over the ball's top, a shift forward, and
# the shade of the cloth. A shade under 0 is the trim.
Row = tuple[float, float, float, float]
CROWNS: Mapping[str, Sequence[Row]] = {
    "cap": [
        *[
            (0.9, 0, 0, 0.4),
            (1, 0, 0, 0.7),
            (1.01, 0.12, 0, 0.75),
            (1.1, 0.24, 0.1, 1),
            (1.12, 0.42, 0.14, 1),
        ],
        *[(1, 0.7, 0.12, 1), (0.7, 0.96, 0.06, 1.05), (0.35, 1.06, 0.03, 1.05), (0, 1.08, 0, 1)],
    ],
    "hat": [
        *[
            (0.9, 0, 0, 0.4),
            (1.62, 0.03, 0.04, 0.7),
            (1.68, 0.08, 0.04, 1),
            (1.6, 0.09, 0.04, 1),
            (1.06, 0.06, 0, 1),
        ],
        *[(1.02, 0.08, 0, -1), (1, 0.36, 0, -1), (0.99, 0.37, 0, 1), (0.92, 0.95, 0, 1), (0.8, 1.2, 0, 1)],
        *[(0.55, 1.25, 0, 1), (0.25, 1.12, 0, 0.8), (0, 1.1, 0, 0.7)],
    ],
    "beanie": [
        *[
            (0.9, 0, 0, 0.4),
            (1.04, -0.02, 0, -1),
            (1.08, 0.05, 0, -1),
            (1.07, 0.32, 0, -1),
            (1.01, 0.38, 0, -1),
        ],
        *[
            (0.97, 0.39, 0, 0.7),
            (0.93, 0.6, 0, 1),
            (0.74, 0.95, -0.03, 1),
            (0.42, 1.2, -0.06, 1),
            (0, 1.28, -0.1, 1),
        ],
    ],
    "beret": [
        *[(0.9, 0, 0, 0.4), (1, 0, 0, -1), (1, 0.12, 0, -1), (1.02, 0.14, 0, 0.7), (1.26, 0.3, 0, 0.85)],
        *[
            (1.32, 0.48, 0, 1),
            (1.16, 0.74, 0, 1),
            (0.7, 1, 0, 1),
            (0.06, 1.08, 0, 1),
            (0.04, 1.24, 0, 0.8),
            (0, 1.25, 0, 1),
        ],
    ],
}
RAISED = {"cap": 0.0, "hat": 0.02, "beanie": 0.0, "beret": 0.2}
"""Radians by which each is pushed back from the brow."""
ASKEW = {"beret": -0.2}


@dataclass(frozen=True)
class Skull:
    """What a hat must know of a head, on the unit ball."""

    forehead: float
    """The radians above the level at which a band clears the brows."""
    chin: float
    """Its height, which is below 0."""
    sides: int = 32
    room: float = 1.0
    """How loosely a hood fits. A big head needs a closer one."""


def hat(worn: Worn, skull: Skull) -> Surface:
    colour = linear(worn.colour)
    trim = linear(worn.trim) if worn.trim else (0.35 if worn.kind == "hat" else 0.75) * colour
    if worn.kind == "hood":
        return _hood(skull, colour, trim)
    turned, level = _seat(worn, skull)
    radius, turn = np.sqrt(BAND**2 - level**2), np.linspace(0, 2 * np.pi, skull.sides, endpoint=False)
    wide, high, ahead, shade = np.array(CROWNS[worn.kind]).T[..., None]
    x, y = radius * wide * np.sin(turn), -radius * (wide * np.cos(turn) + ahead)
    z = level + high * (BAND - level) + 0 * turn
    if worn.kind == "hat":
        z += 0.14 * ramp(wide, 1.1, 1.7) * (np.sin(turn) ** 2 - 0.6 * np.maximum(np.cos(turn), 0))
    tones = np.repeat(np.where(shade < 0, trim, shade * colour), skull.sides, axis=0)
    pieces = [rigid(np.stack([x, y, z], axis=-1), grid_of(x, closed=True), "head", tones)]
    if worn.kind == "beanie" and skull.sides > 16:
        pieces[0] = pieces[0].shaded(np.tile(1 - 0.2 * (np.arange(skull.sides) % 2), len(x)))
    if worn.kind == "cap":
        pieces.append(_peak(radius, level, skull.sides // 3 + 2, 0.8 * colour))
    whole = joined(pieces)
    return whole.at(whole.points @ turned.T)


def pressed(hair: Surface, worn: Worn | None, skull: Skull) -> Surface:
    """The hair that shows under a hat, drawn in to pass through its band."""
    if worn is None:
        return hair
    radii = length(hair.points)
    if worn.kind == "hood":
        return hair.at(hair.points * (np.minimum(radii, BAND) / radii)[:, None]).cut(0.1 - hair.points[:, 1])
    turned, level = _seat(worn, skull)
    under = level - hair.points @ turned[:, 2]
    most = BAND - 0.02 + 1.2 * np.maximum(under, 0) + 6 * np.maximum(under - 0.5, 0)
    hair = hair.at(hair.points * (np.minimum(radii, most) / radii)[:, None])
    return hair.cut(level + 0.05 - hair.points @ turned[:, 2])


def _seat(worn: Worn, skull: Skull) -> tuple[Array, float]:
    """How the hat is tipped, and the height of its band along its own axis."""
    front = skull.forehead + RAISED[worn.kind]
    back = 0.16 + 0.22 * front
    return about_y(np.array(ASKEW.get(worn.kind, 0.0))) @ about_x(np.array(-back)), BAND * np.sin(
        front - back
    )


def _peak(radius: float, level: float, columns: int, colour: Array) -> Surface:
    turn = np.linspace(-1.25, 1.25, columns)
    out, up = np.array([[0, 1, 1.04, 1, 0], [0, 0, 0.025, 0.05, 0.14]])[..., None]
    reach = 0.52 * out * np.abs(np.cos(turn * np.pi / 2.5)) ** 0.6
    x, y = 0.98 * radius * np.sin(turn) + 0 * out, -0.98 * radius * np.cos(turn) - reach
    z = level + up - 0.42 * reach - 0.2 * reach * turn**2
    return rigid(
        np.stack([x, y, z], axis=-1),
        grid(5, columns),
        "head",
        np.repeat([0.5, 0.6, 1, 1, 1], columns)[:, None] * colour,
    )


def _hood(skull: Skull, colour: Array, trim: Array) -> Surface:
    """Rings from inside the opening, round its lip, and back to a point."""
    chin = skull.chin
    # How far back, half the width, the top and the bottom.
    knots = [
        (-0.2, 1.1, 1.12, chin - 0.15),
        (-0.82, 1.06, 1.02, chin - 0.22),
        (-0.92, 1.12, 1.1, chin - 0.3),
        (-0.8, 1.22, 1.22, chin - 0.38),
        (-0.1, 1.38, 1.36, chin - 0.42),
        (0.7, 1.2, 1.25, chin - 0.3),
        (1.25, 0.7, 0.92, 0.6 * chin),
        (1.62, 0.0, 0.3, 0.3),
    ]
    at = np.linspace(0, 7, 15 if skull.sides > 16 else 8)
    back, wide, top, bottom = PchipInterpolator(range(8), knots)(at).T[..., None]
    wide, top = (np.minimum(each, BAND + skull.room * (each - BAND)) for each in (wide, top))
    bottom = np.maximum(bottom, chin + skull.room * (bottom - chin))
    back = np.minimum(back, 1 + skull.room * (back - 1) + 0.1)
    turn = np.linspace(0, 2 * np.pi, skull.sides, endpoint=False)
    up = np.cos(turn)
    z = (top + bottom) / 2 + (top - bottom) / 2 * up + 0.12 * ramp(up, 0.85, 1) * wide
    x = wide * np.sign(np.sin(turn)) * np.abs(np.sin(turn)) ** 0.85
    y = back - (0.3 * skull.room**2 * up - 0.25 * (1 - skull.room)) * ramp(back, 0.5, -0.8)
    tones = np.where((at > 0.9) & (at < 2.6), 1, 0)[:, None] * (trim - colour) + colour
    tones = np.repeat(tones * np.interp(at, [0, 1, 2], [0.1, 0.5, 1])[:, None], skull.sides, axis=0)
    hood = rigid(np.stack([x, y, z], axis=-1), grid_of(x, closed=True), "head", tones)
    hood = replace(hood, weights=chain(z, [(chin - 0.6, "neck01"), (chin + 0.3, "head")]))
    # A cowl joins it to the shoulders.
    out, low = np.array([[1.0, 1.08, 0.9, 0.55], [-0.62, -0.52, -0.22, 0.1]])[..., None]
    out, low = out * skull.room**0.6, chin + skull.room * (low - 0.12 * np.cos(turn))
    points = np.stack(np.broadcast_arrays(out * np.sin(turn), 0.3 - 0.95 * out * np.cos(turn), low), axis=-1)
    cowl = rigid(points, grid(4, skull.sides, closed=True), "head", colour)
    return joined(
        [hood, replace(cowl, weights=chain(low, [(chin - 0.3, "spine01"), (chin + 0.5, "neck03")]))]
    )
