"""Puts a figure of one of the styles together."""

import numpy as np

from core.body.body import Body
from core.body.rotations import Y
from core.body.skeleton import SIGN
from core.body.wardrobe import Outfit
from render.people.body.modelling import linear, tube
from render.people.body.surface import Surface, joined
from render.people.hair import hats
from render.people.parts import Figure, Part
from render.people.styles import hairdos
from render.people.styles.clothes import below_the_head
from render.people.styles.features import features, with_jaw
from render.people.styles.head import HeadShape
from render.people.styles.lofts import toward
from render.people.styles.shapes import MANNERS


def figure(body: Body) -> Figure:
    """Without what swings."""
    manner, outfit = MANNERS[body.look.style], Outfit.of(body.look)
    head = HeadShape(body, manner)
    barber = hairdos.Barber(head)
    solids = below_the_head(body, manner, outfit, head.centre + head.radii * [0, 0.08, -0.6])
    solids["nose and ears"] = head.shaped(head.nose_and_ears())
    if (hair := hairdos.hair(barber)) and len(
        (hair := hats.pressed(hair, outfit.headwear, head.skull)).triangles
    ):
        solids["hair"] = head.shaped(hair, jaw=False)
    if whiskers := hairdos.whiskers(barber):
        solids["beard"] = head.shaped(with_jaw(head, joined(whiskers)))
    if outfit.headwear:
        solids[outfit.headwear.kind] = head.shaped(hats.hat(outfit.headwear, head.skull), jaw=False)
    if outfit.glasses:
        solids["glasses"] = head.shaped(_glasses(head).painted(linear(outfit.glasses.colour)))
    parts: list[Part] = [
        (each.faceted() if manner.faceted else each).finished(name, manner.roughness)
        for name, each in solids.items()
    ]
    for name, smooth in (("head", head.ball()), ("face", features(head))):
        shaped = head.shaped(with_jaw(head, smooth))
        parts.append(shaped.finished(name, max(manner.roughness, 0.5), head.normals(smooth.points)))
    bare = Figure(body, (), body.spread)
    return Figure(body, tuple(map(bare.bound, parts)), body.spread)


def _glasses(head: HeadShape) -> Surface:
    features, turn = head.features, np.linspace(0, 2 * np.pi, 21)
    wide, high = min(features.eye[0] + 0.11, features.apart - 0.015), features.eye[1] + 0.07
    wires = [
        toward(
            np.array([-1, 0, 1]) * (features.apart - wide),
            features.level + np.array([0.03, 0.05, 0.03]),
            1.09,
        )
    ]
    for sign in SIGN.values():
        wires.append(
            toward(sign * features.apart + wide * np.cos(turn), features.level + high * np.sin(turn), 1.09)
        )
        wires.append(
            toward(
                sign * np.linspace(features.apart + wide, 1.6, 5),
                features.level + 0.04,
                np.linspace(1.09, 1.04, 5),
            )
        )
    return joined([tube(each, 0.017, "head", 0 * Y, 5) for each in wires])
