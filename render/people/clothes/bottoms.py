"""Trousers, jeans and shorts."""

import numpy as np

from core.body.look import Worn
from core.body.skeleton import SIGN, Array
from render.people.body.form import Form
from render.people.body.modelling import linear, ramp
from render.people.body.surface import Surface, joined
from render.people.clothes import sewing
from render.people.clothes.cloth import ARM
from render.people.clothes.cuts import BELT_TOP_M
from render.people.clothes.drapes import SLIP
from render.people.clothes.sewing import Edge, Garment

BELT_M = 0.03
BUCKLE = linear("#b9b2a0")
THREAD = linear("#b98d52")


def bottom(form: Form, cloth: Surface, worn: Worn, belt: Array | None) -> Garment:
    """`belt` is its colour, if one shows."""
    s, colour, jeans = form.scale, linear(worn.colour), worn.kind == "jeans"
    hips, knees, ankles = (form.joint(f"{bone}.L")[2] for bone in ("upperleg01", "lowerleg01", "foot"))
    end = knees + 0.05 * s if worn.kind == "shorts" else ankles + (0.028 if jeans else 0.02) * s

    def hem(surface: Surface) -> Array:
        return surface.points[:, 2] - end

    def waist(surface: Surface) -> Array:
        return hips + (BELT_TOP_M + 0.004) * s - surface.points[:, 2] - surface.share(*ARM)

    edges: list[Edge] = [hem, waist]
    cloth = sewing.dyed(cloth, colour)
    if jeans:
        # Denim wears pale down the front of the thigh.
        cloth = cloth.shaded(
            1
            + 0.3
            * ramp(-cloth.normals()[:, 1], 0.4, 1)
            * ramp(np.abs(cloth.points[:, 2] - knees - 0.13 * s), 0.3 * s, 0)
        )
    cuff = sewing.band(cloth, edges, hem, (0.035 if jeans else 0.025) * s, (0.003 if jeans else 0.0015) * s)
    cuff = (
        cuff.painted(linear(worn.trim))
        if worn.trim
        else cuff.painted(1.8 * colour + 0.04, 0.7 * jeans).shaded(0.92)
    )
    pieces = [sewing.turned_in(sewing.cut_out(cloth, edges), 0.014 * s), cuff]
    stitches = joined(_seams(form, cloth, hips)).painted(
        THREAD * 0.4 + colour * 0.6 if jeans else 0.55 * colour
    )
    if belt is not None:
        strap = sewing.band(cloth, edges, waist, (BELT_M + 0.004) * s, 0.003 * s).painted(belt)
        corners = np.array([[x, BELT_TOP_M - z] for z in (0.003, BELT_M) for x in (-0.018, 0.018)])
        pieces += [strap, sewing.patch(cloth, corners * s + [0, hips], 0.005 * s).painted(BUCKLE)]
    # A top always meets the waistband, so no skin need be kept there.
    return Garment(worn.kind, joined([*pieces, stitches]), [hem, lambda surface: waist(surface) + 0.05 * s])


def slip(form: Form, cloth: Surface, colour: Array) -> Garment:
    """Under a skirt: plain, close and to the middle of the thigh."""
    hips, knees = (form.joint(f"{bone}.L")[2] for bone in ("upperleg01", "lowerleg01"))
    edges: list[Edge] = [
        lambda surface: surface.points[:, 2] - (0.45 * hips + 0.55 * knees),
        lambda surface: hips + (BELT_TOP_M + 0.004) * form.scale - surface.points[:, 2] - surface.share(*ARM),
    ]
    made = sewing.turned_in(
        sewing.cut_out(sewing.lifted(cloth, -0.003 * form.scale), edges), 0.01 * form.scale
    )
    return Garment(
        SLIP, made.painted(colour), [edges[0], lambda surface: edges[1](surface) + 0.05 * form.scale]
    )


def _seams(form: Form, cloth: Surface, hips: float) -> list[Surface]:
    """The fly and the pockets."""
    s, origin = form.scale, np.array([0, hips])
    fly = np.array([[0.024, 0.075], [0.024, -0.005], [0.017, -0.025], [0, -0.033], [0, 0.075]])
    front = np.array([[0.088, 0.075], [0.094, 0.04], [0.112, 0.018], [0.145, 0.008]])
    back = np.array(
        [[0.04, 0.045], [0.042, -0.035], [0.085, -0.055], [0.125, -0.03], [0.128, 0.045], [0.04, 0.045]]
    )
    lines = [
        (fly, -1),
        *((line * [sign, 1], side) for line, side in ((front, -1), (back, 1)) for sign in SIGN.values()),
    ]
    return [sewing.seam(cloth, origin + s * line, 0.0025 * s, side) for line, side in lines]
