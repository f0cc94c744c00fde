"""Puts a realistic figure together: skin, face, hair and every garment, each hiding what lies beneath it."""

import numpy as np

from core.body.wardrobe import Outfit
from render.people.body.form import Form
from render.people.body.modelling import linear, ramp
from render.people.body.surface import Surface, joined
from render.people.clothes import bottoms, cloth, shoes, tops
from render.people.clothes.cuts import PATTERNS
from render.people.clothes.drapes import SLIP, slip_colour
from render.people.clothes.sewing import Garment, lifted
from render.people.face import eyes, features
from render.people.hair import hairstyles, hats
from render.people.hair.scalp import SKULL, off_ball
from render.people.parts import Part

OVERLAP_M = 0.025
"""How far a layer carries on beneath the one that hides it. What is cut away cannot show through."""
SINK_M = 0.008
"""How far it has sunk into the body by then."""


def fitted(form: Form) -> tuple[Part, ...]:
    """All but what swings."""
    outfit = Outfit.of(form.look)
    skin, garments = features.coloured_skin(form), _garments(form, outfit)
    if outfit.hose:
        skin = skin.painted(linear(outfit.hose.colour), skin.share("upperleg", "lowerleg", "foot") > 0.5)
    if outfit.gloves:
        skin = skin.painted(linear(outfit.gloves.colour), skin.share("wrist", "metacarpal", "finger") > 0.3)
    on_head = hairstyles.hair(form, skin, outfit.headwear)
    if worn := outfit.headwear:
        hat = hats.hat(worn, SKULL)
        on_head.append(hat.at(form.from_head(off_ball(hat.points))).finished(worn.kind, 0.9))
    if on_head:
        skin = features.in_shade(form, skin, np.concatenate([part.vertices for part in on_head]))
    parts = [
        _uncovered(form, skin, garments).finished("skin", 0.6),
        eyes.eyeballs(form).finished("eyes", 0.1),
        joined([features.brows(form, skin), features.lashes(form), *features.beard(form, skin)]).finished(
            "brows", 0.9
        ),
        features.mouth(form).finished("mouth", 0.4),
        *on_head,
    ]
    for layer, garment in enumerate(garments):
        # Socks stay whole, as a hem swings clear of the ankle; and so does a slip, which a skirt is cut on.
        over = garments[layer + 1 :] if layer and garment.kind != SLIP else []
        parts.append(_uncovered(form, garment.surface, over).finished(garment.kind, garment.roughness))
    if outfit.glasses:
        parts.append(eyes.glasses(form, linear(outfit.glasses.colour)).finished("glasses", 0.35))
    return tuple(parts)


def _garments(form: Form, outfit: Outfit) -> list[Garment]:
    """Inner layers first."""
    lower, layers = cloth.bottom_cloth(form), [outfit.top, *filter(None, [outfit.over])]
    longest = min((PATTERNS[worn.kind] for worn in layers), key=lambda each: each.above_hips_m)
    hem = form.joint("upperleg01.L")[2] + longest.above_hips_m * form.scale
    upper = cloth.top_cloth(form, lower, hem, longest.tucked or bool(outfit.coat))
    belt = linear(outfit.feet.colour) if longest.tucked else None
    return [
        shoes.shoes(form, outfit.feet, bare_legs=bool(outfit.skirt)),
        bottoms.slip(form, lower, slip_colour(outfit))
        if outfit.skirt
        else bottoms.bottom(form, lower, outfit.legs, belt),
        *(tops.top(form, upper, worn, n, covered=worn is not layers[-1]) for n, worn in enumerate(layers)),
    ]


def _uncovered(form: Form, surface: Surface, over: list[Garment]) -> Surface:
    """What can be seen of a layer, in the shade of the edges that hang over it."""
    if not over:
        return surface
    within = np.max([garment.within(surface) for garment in over], axis=0) / form.scale
    surface = surface.shaded(1 - 0.35 * ramp(within, -0.02, 0.012))
    sunk = lifted(surface, -SINK_M * form.scale * ramp(within, -0.006, OVERLAP_M))
    return sunk.cut(OVERLAP_M - within)
