"""Builds a stylized figure's clothed body from the neck down. Hidden surfaces are left out."""

import numpy as np

from core.body.body import Body
from core.body.look import Worn
from core.body.skeleton import Array
from core.body.wardrobe import Outfit
from render.people.body.modelling import chain, linear, ramp
from render.people.body.surface import Surface, joined
from render.people.clothes import trimmings
from render.people.clothes.cuts import OUTER, PATTERNS, Pattern
from render.people.clothes.drapes import SLIP, slip_colour
from render.people.clothes.trimmings import HORN, PEARL, Bodice
from render.people.styles import extremities, limbs
from render.people.styles.lofts import rings
from render.people.styles.shapes import Manner
from render.people.styles.trunk import Trunk

REFERENCE_TRUNK_M = 0.485
LEG_ENDS = {"trousers": 1.93, "jeans": 1.9, "shorts": 0.85, SLIP: 0.6}


def below_the_head(body: Body, manner: Manner, outfit: Outfit, skull_base: Array) -> dict[str, Surface]:
    """By the name of each part."""
    trunk, skin = Trunk(body, manner), linear(body.look.skin)
    arm, leg = limbs.arm(body, manner, trunk), limbs.leg(body, manner, trunk)
    outermost = outfit.over or outfit.top
    pattern, kind = PATTERNS[outermost.kind], SLIP if outfit.skirt else outfit.legs.kind
    hem = trunk.hips + (pattern.above_hips_m + 0.012) * trunk.long / REFERENCE_TRUNK_M
    colour = slip_colour(outfit) if outfit.skirt else linear(outfit.legs.colour)
    long, end = LEG_ENDS[kind] > 1, LEG_ENDS[kind]
    flare = body.capsules["thigh.L"].radius * manner.trouser * (1 if long else 0.2 * (kind != SLIP))
    cuff = (
        linear(outfit.legs.trim)
        if outfit.legs.trim and kind != SLIP
        else colour * (1.5 if kind == "jeans" else 0.9)
    )
    trouser = leg.sleeve(end, trunk.cloth_m, flare, colour, cuff)
    lower = _pair(
        limbs.from_the_waist(
            trouser, leg, trunk, max(hem, trunk.hips + 0.24 * trunk.long * (kind == SLIP)) + 0.02 * trunk.long
        )
    )
    if pattern.tucked and not outfit.skirt:
        lower.append(_belt(trunk, hem, linear(outfit.feet.colour)))
    hose, hands = (linear(each.colour) if each else skin for each in (outfit.hose, outfit.gloves))
    bare = [
        trunk.neck(skull_base, skin),
        *_pair(arm.bare(pattern.sleeve - 0.1, 2.0, skin)),
        *_pair(extremities.hand(body, manner, arm.radii[-1, 0], hands)),
        *_pair(leg.bare(end - 0.1, 2.02, hose)),
    ]
    return {
        "skin": joined(bare),
        outfit.feet.kind: joined(_pair(extremities.shoe(body, manner, leg, outfit.feet, not long))),
        kind: joined(lower),
        outermost.kind: _top(trunk, manner, arm, outfit, hem),
    }


def _pair(left: Surface) -> list[Surface]:
    return [left, left.mirrored()]


def _belt(trunk: Trunk, top: float, colour: Array) -> Surface:
    heights = top - np.array([0, 0, 0.06, 0.06]) * trunk.long
    return trunk.piece(heights, trunk.cloth_m * np.array([0, 0.8, 0.8, -0.5]), colour)


def _top(trunk: Trunk, manner: Manner, arm: limbs.Limb, outfit: Outfit, hem: float) -> Surface:
    worn = outfit.over or outfit.top
    pattern, colour = PATTERNS[worn.kind], linear(worn.colour)
    trim = linear(worn.trim) if worn.trim else 0.78 * colour
    band = hem + max(pattern.hem_m, 0.012) * trunk.long / REFERENCE_TRUNK_M
    heights = trunk.rows(trunk.collar[2], band)
    loose = 0 if pattern.tucked else trunk.cloth_m * (1.4 + 3 * manner.sleeve)
    ease = loose * ramp(heights, trunk.hips + 0.75 * trunk.long, hem)
    cloth = trunk.piece(np.r_[heights, hem], np.r_[ease, loose], colour)
    edge = trunk.piece(
        np.array([band, band, hem, hem]),
        loose + trunk.cloth_m * np.array([-0.2, 0.3, 0.3, -4]),
        (trim if pattern.hem_m else colour) * np.array([1, 1, 1, 0.4])[:, None],
    )
    flare = (
        trunk.body.capsules["upper_arm.L"].radius
        * manner.sleeve
        * (0.3 if pattern.ribbed or pattern.sleeve < 1 else 1)
    )
    # With no shading, only a darker tone keeps an arm apart from the chest behind it.
    tone = 0.84 if manner.straight and not manner.faceted else 1
    sleeve = arm.sleeve(min(pattern.sleeve, 1.92), trunk.cloth_m, flare, tone * colour, tone * trim)
    high = (trunk.collar[2] - trunk.hips) / 0.555
    bodice = Bodice(cloth, trunk.collar - [0, 0, 0.025 * high], np.array([trunk.arm_x / 0.18, high]))
    pieces = [
        cloth,
        edge,
        *_pair(sleeve),
        *_neckline(trunk, manner, bodice, outfit),
        *_front(bodice, outfit, pattern),
    ]
    return joined([*pieces, *trimmings.on_top(bodice, outfit)])


def _neckline(trunk: Trunk, manner: Manner, bodice: Bodice, outfit: Outfit) -> list[Surface]:
    inner, pieces = outfit.top, []
    pattern, colour = PATTERNS[inner.kind], linear(inner.colour)
    trim = linear(inner.trim) if inner.trim else colour * (1 if pattern.collar else 0.78)
    tube = np.linspace(0, 2 * np.pi, 7)
    centres = trunk.collar + np.outer(
        np.cos(tube) - 0.2, [0, 0, (0.012 if pattern.collar or pattern.ribbed else 0.007) * trunk.size]
    )
    radii = 1.1 * trunk.neck_radius + 0.008 * trunk.size * np.sin(tube)[:, None] * np.ones(2)
    pieces.append(rings(centres, radii, chain(tube, [(0, "spine01")]), trim, manner.sides(20)))
    if pattern.collar:
        pieces += bodice.pair(
            [(0, 0.005), (0.042, -0.05), (0.085, 0.015), (0.06, 0.06), (0.02, 0.06)], 0.009, 0.92 * trim
        )
    return pieces


def _front(bodice: Bodice, outfit: Outfit, pattern: Pattern) -> list[Surface]:
    worn: Worn = outfit.over or outfit.top
    colour, inner = linear(worn.colour), linear(outfit.top.colour)
    if pattern.front == "open":
        lapel = [(0.036, -0.2), (0.11, -0.04), (0.09, 0.03), (0.055, 0.03)]
        return [
            *bodice.panel([(-0.055, 0.06), (0.055, 0.06), (0.036, -0.6), (-0.036, -0.6)], 0.002, inner),
            *bodice.pair(lapel, 0.006, 0.75 * colour),
            *bodice.pair([(0.085, -0.37), (0.15, -0.37), (0.15, -0.39), (0.085, -0.39)], 0.004, 0.7 * colour),
        ]
    pieces = []
    if worn.kind in OUTER:
        pieces += bodice.panel([(-0.075, 0.06), (0.075, 0.06), (0, -0.19)], 0.002, inner)
    if pattern.front == "v":
        pieces += bodice.pair([(0, -0.19), (0, -0.235), (0.092, 0.06), (0.075, 0.06)], 0.004, 0.75 * colour)
    heights = {
        "v": (-0.25, -0.33, -0.41),
        "buttons": (-0.09, -0.19, -0.29, -0.38),
        "placket": (-0.07, -0.125),
    }
    if pattern.front in heights and not outfit.apron:
        pieces.append(
            bodice.buttons(
                0, heights[pattern.front], 0.009, HORN if colour.sum() > 1 or pattern.front == "v" else PEARL
            )
        )
    return pieces
