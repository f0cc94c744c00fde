"""Puts a look together: skin, face, hair and every garment, each hiding what lies beneath it."""

import numpy as np

from core.body.look import Look, Worn
from core.errors import BadInput, unknown
from render.people import bottoms, cloth, eyes, face, hair, shoes, tops
from render.people.form import Form
from render.people.modelling import linear, ramp
from render.people.parts import Part
from render.people.sewing import Garment, lifted
from render.people.surface import Surface, joined

OVERLAP_M = 0.025
"""How far a layer carries on beneath the one that hides it. What is cut away cannot show through."""
SINK_M = 0.008
"""How far it has sunk into the body by then."""
CLOTHES = (*tops.PATTERNS, *bottoms.KINDS, *shoes.ABOVE_ANKLE_M, "glasses")
INNER = tuple(kind for kind in tops.PATTERNS if kind not in tops.OUTER)
PLAIN = (
    Worn(kind="t_shirt", colour="#e8e4da"),
    Worn(kind="trousers", colour="#4a5060"),
    Worn(kind="shoes", colour="#3a2e28"),
)
"""What is worn where a look names nothing: nobody is ever undressed."""


def outfit(form: Form) -> tuple[Part, ...]:
    look = form.look
    _check(look)
    skin, garments = face.coloured_skin(form), _garments(form)
    locks = hair.hair(form, skin)
    parts = [
        _uncovered(form, face.in_shade(form, skin, locks.vertices), garments).finished("skin", 0.6),
        eyes.eyeballs(form).finished("eyes", 0.1),
        joined([face.brows(form, skin), face.lashes(form), *face.beard(form, skin)]).finished("brows", 0.9),
        face.mouth(form).finished("mouth", 0.4),
        locks,
    ]
    for layer, garment in enumerate(garments):
        # Socks stay whole: a hem swings clear of the ankle.
        over = garments[layer + 1 :] if layer else []
        parts.append(_uncovered(form, garment.surface, over).finished(garment.kind, garment.roughness))
    if glasses := _last(look, ("glasses",)):
        parts.append(eyes.glasses(form, linear(glasses.colour)).finished("glasses", 0.35))
    return tuple(parts)


def _check(look: Look) -> None:
    wrong = [unknown("garment", worn.kind, CLOTHES) for worn in look.clothes if worn.kind not in CLOTHES]
    if look.hair.kind not in hair.STYLES:
        wrong.append(unknown("hairstyle", look.hair.kind, hair.STYLES))
    if wrong:
        raise BadInput(f"The look {look.name[:60]!r} can't be dressed: {' '.join(wrong)}")


def _last(look: Look, kinds: tuple[str, ...]) -> Worn | None:
    return next((worn for worn in reversed(look.clothes) if worn.kind in kinds), None)


def _garments(form: Form) -> list[Garment]:
    """Inner layers first."""
    look, lower = form.look, cloth.bottom_cloth(form)
    footwear = _last(look, tuple(shoes.ABOVE_ANKLE_M)) or PLAIN[2]
    layers = [_last(look, INNER) or PLAIN[0], *filter(None, [_last(look, tops.OUTER)])]
    longest = min((tops.PATTERNS[worn.kind] for worn in layers), key=lambda each: each.above_hips_m)
    hem = form.joint("upperleg01.L")[2] + longest.above_hips_m * form.scale
    upper = cloth.top_cloth(form, lower, hem, longest.tucked)
    belt = linear(footwear.colour) if longest.tucked else None
    return [
        shoes.shoes(form, footwear),
        bottoms.bottom(form, lower, _last(look, bottoms.KINDS) or PLAIN[1], belt),
        *(tops.top(form, upper, worn, n, covered=worn is not layers[-1]) for n, worn in enumerate(layers)),
    ]


def _uncovered(form: Form, surface: Surface, over: list[Garment]) -> Surface:
    """What can be seen of a layer, in the shade of the edges that hang over it."""
    if not over:
        return surface
    within = np.max([garment.within(surface) for garment in over], axis=0) / form.scale
    surface = surface.shaded(1 - 0.35 * ramp(within, -0.02, 0.012))
    sunk = lifted(surface, -SINK_M * form.scale * ramp(within, 0.002, OVERLAP_M))
    return sunk.cut(OVERLAP_M - within)
