"""T-shirts, shirts, sweaters and jackets, all cut from one cloth."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
from scipy.spatial import KDTree

from core.body.look import Worn
from core.body.rotations import Z, unit
from core.body.skeleton import SIGN, Array
from core.body.wardrobe import Outfit
from render.people.body.form import Form
from render.people.body.modelling import grid, linear, ramp
from render.people.body.surface import Surface, joined
from render.people.clothes import sewing
from render.people.clothes.cloth import ARM, along_arm
from render.people.clothes.cuts import PATTERNS, Pattern
from render.people.clothes.sewing import Edge, Garment
from render.people.clothes.trimmings import HORN, PEARL, Bodice, on_top

THROAT, NAPE, NECK_SIDE = 815, 858, 7539
"""The skin's vertices that a plain neckline passes through."""
LAYER_M, WIDER_NECK_M = 0.005, 0.008
"""How far each layer stands off the last, and back from its neckline."""


def top(form: Form, cloth: Surface, worn: Worn, layer: int, covered: bool) -> Garment:
    """`layer` counts from the skin."""
    pattern, s, colour = PATTERNS[worn.kind], form.scale, linear(worn.colour)
    trim = linear(worn.trim) if worn.trim else 0.8 * colour
    if covered:
        # What lies wholly under another layer is left off, so that it can't be seen at the cuff or the hem.
        pattern = replace(pattern, sleeve=min(pattern.sleeve, 1.5), above_hips_m=0.025, pockets=False)
    edges = _edges(form, pattern, layer)
    cloth = sewing.lifted(cloth, s * (layer * LAYER_M + _shaping(form, cloth, pattern, edges)))
    every = list(edges.values())
    pieces = []
    if pattern.collar:
        gap, rest = 0.5 if pattern.front in ("open", "lapels") else 0.07, 0.006 + 1.4 * LAYER_M * covered
        pieces.append(_collar(form, cloth, edges["neck"], gap, rest * s).painted(colour))
        cloth = cloth.shaded(
            1 - 0.4 * ramp(KDTree(pieces[0].points).query(cloth.points)[0], 0.022 * s, 0.006 * s)
        )
    body = sewing.cut_out(sewing.dyed(cloth, colour), every)
    pieces.append(sewing.turned_in(body, (0.008 + layer * LAYER_M) * s))
    widths = {
        "sleeve": pattern.cuff_m,
        "hem": pattern.hem_m,
        "neck": 0 if pattern.collar else 0.015,
        "front": 0.024,
    }
    for name, edge in edges.items():
        if widths[name]:
            lift = (0.0024 if name == "front" else 0.0016) * s
            pieces.append(sewing.dyed(sewing.band(cloth, every, edge, widths[name] * s, lift), trim))
    pieces += _fastenings(form, sewing.dyed(cloth, colour), pattern)
    outfit = Outfit.of(form.look)
    if pattern.pockets and not outfit.apron:
        pieces += _pockets(form, sewing.dyed(cloth, 0.8 * colour), pattern)
    if not covered:
        throat = np.array([0, form.skin.points[NECK_SIDE, 1], form.skin.points[THROAT, 2]])
        size = np.array(
            [form.joint("upperarm01.L")[0] / 0.195, (throat[2] - form.joint("upperleg01.L")[2]) / 0.53]
        )
        trunk = body.cut(0.45 - body.share(*ARM))
        pieces += on_top(Bodice(trunk, throat, size), outfit)
    return Garment(worn.kind, joined(pieces), every)


def _edges(form: Form, pattern: Pattern, layer: int) -> dict[str, Edge]:
    s, hips = form.scale, form.joint("upperleg01.L")[2]
    throat, nape, side = form.skin.points[[THROAT, NAPE, NECK_SIDE]]
    throat = throat - pattern.scoop_m * s * Z
    slope = (nape[2] - throat[2]) / (nape[1] - throat[1])
    width = side[0] + 0.35 * pattern.scoop_m * s
    curve = (side[2] - throat[2] - slope * (side[1] - throat[1])) / width**2

    def neck(surface: Surface) -> Array:
        """A saddle through the throat, the sides of the neck and the nape."""
        x, y, z = surface.points.T
        below = throat[2] + slope * (y - throat[1]) + curve * x**2 - z
        steepness = np.sqrt(1 + slope**2 + (2 * curve * np.minimum(np.abs(x), 0.1 * s)) ** 2)
        inward = below / steepness - layer * WIDER_NECK_M * s
        return inward + ramp(surface.share(*ARM), 0.3, 1) - ramp(surface.share("head", "eye"), 0.6, 1)

    def front(surface: Surface) -> Array:
        x, y, z = surface.points.T
        if pattern.front in ("v", "lapels"):
            half = 0.36 * (z - throat[2] + 0.17 * s)
        else:
            half = s * np.interp(z, [hips, throat[2] - 0.1 * s, throat[2] + 0.03 * s], [0.05, 0.04, 0.05])
        return np.abs(x) - np.minimum(half, 0.066 * s) + ramp(y, side[1] - 0.03 * s, side[1] + 0.1 * s)

    edges: dict[str, Edge] = {
        "neck": neck,
        "sleeve": lambda surface: (pattern.sleeve - along_arm(form, surface)) * form.body.arm / 2,
        "hem": lambda surface: surface.points[:, 2] - hips - pattern.above_hips_m * s + surface.share(*ARM),
    }
    return edges | ({"front": front} if pattern.front in ("v", "open", "lapels") else {})


def _shaping(form: Form, cloth: Surface, pattern: Pattern, edges: Mapping[str, Edge]) -> Array:
    """How far this garment stands off the plain cloth."""
    cuff, hem = (edges[name](cloth) / form.scale for name in ("sleeve", "hem"))
    if pattern.ribbed:
        bloused = sum(
            0.004 * ramp(each, width - 0.01, width + 0.025) * ramp(each, 0.25, 0.1)
            for each, width in ((cuff, pattern.cuff_m), (hem, pattern.hem_m))
        )
        return bloused - 0.003 * ramp(cuff, pattern.cuff_m + 0.02, pattern.cuff_m - 0.01)
    if pattern.tucked:
        return -0.005 * ramp(hem, 0.014, -0.004)
    return 0.004 * ramp(cuff, 0.1, 0) * (pattern.sleeve < 1)


def _collar(form: Form, cloth: Surface, neck: Edge, gap: float, rest_m: float) -> Surface:
    """A stand and a fall round the neckline, open by `gap` radians each side, its edge `rest_m` up."""
    s, below = form.scale, cloth.cut(neck(cloth))
    loop = max(below.loops(), key=lambda each: below.points[each, 2].mean())
    centre = below.points[loop].mean(axis=0)
    out = below.points[loop] - centre
    round_neck = np.arctan2(out[:, 0], -out[:, 1]) % (2 * np.pi)
    turn = np.linspace(gap, 2 * np.pi - gap, 41)
    base = centre + np.stack([np.interp(turn, round_neck, each, period=2 * np.pi) for each in out.T], axis=1)
    outward = unit((base - centre) * [1, 1, 0])
    from_front = np.minimum(turn, 2 * np.pi - turn) - gap
    stand = s * (0.008 + 0.016 * ramp(from_front, 0, 0.9))[:, None]
    fold = base + stand * Z - 0.22 * stand * outward
    # The fall lies on the shoulders, and is swept back from the opening into a point.
    backward = np.cross(Z, outward) * np.sign(np.pi - turn)[:, None]
    tip = ramp(from_front, 0.9, 0)[:, None]
    hanging = base + s * (0.017 * outward - (0.01 + 0.028 * tip) * Z + 0.024 * tip * backward)
    tree, normals = KDTree(cloth.points), cloth.normals()
    near = tree.query(hanging, 4)[1]
    normal = unit(normals[near].mean(axis=1))
    rest = (
        hanging
        + normal * (rest_m - ((hanging - cloth.points[near].mean(axis=1)) * normal).sum(axis=1))[:, None]
    )
    rows = np.stack(
        [
            base - 0.003 * s * (outward + Z),
            fold,
            fold + 0.004 * s * outward + 0.001 * s * Z,
            (fold + rest) / 2 + 0.004 * s * outward,
            rest,
        ]
    )
    points = rows.reshape(-1, 3)
    collar = cloth.picked(tree.query(np.concatenate([base] * 4 + [rest]))[1], grid(5, len(turn))[:, ::-1]).at(
        points
    )
    return sewing.turned_in(collar, 0.003 * s)


def _fastenings(form: Form, cloth: Surface, pattern: Pattern) -> list[Surface]:
    s = form.scale
    neck = form.skin.points[THROAT, 2] - (pattern.scoop_m + 0.012) * s
    hem = form.joint("upperleg01.L")[2] + pattern.above_hips_m * s
    if pattern.front in ("plain", "lapels"):
        return []
    if pattern.front == "open":
        return [
            sewing.buttons(
                cloth, -0.058 * s, np.linspace(neck - 0.12 * s, hem + 0.08 * s, 4), 0.006 * s, 0.003 * s, HORN
            )
        ]
    start = neck - 0.155 * s if pattern.front == "v" else neck
    end, count = (
        (start - 0.12 * s, 3) if pattern.front == "placket" else (hem, 4 if pattern.front == "v" else 6)
    )
    half = 0.012 * s
    strip = sewing.patch(
        cloth, np.array([[-half, start], [half, start], [-half, end], [half, end]]), 0.0022 * s, rows=24
    )
    heights = np.linspace(start - 0.022 * s, end + 0.03 * s, count)
    horn = pattern.front == "v"
    return [
        strip.shaded(0.9),
        sewing.buttons(
            cloth, 0, heights, (0.007 if horn else 0.0048) * s, 0.0025 * s, HORN if horn else PEARL
        ),
    ]


def _pockets(form: Form, cloth: Surface, pattern: Pattern) -> list[Surface]:
    s, high = form.scale, form.skin.points[THROAT, 2] - 0.105 * form.scale
    inner, wide = (0.078, 0.072) if pattern.front == "open" else (0.05, 0.08)
    pieces = []
    for sign in list(SIGN.values())[: 2 if pattern.front == "open" else 1]:
        for deep, lift in ((0.095, 0.0025), (0.026, 0.0045)):
            corners = np.array([[inner, 0], [inner + wide, 0], [inner, -deep], [inner + wide, -deep]])
            pieces.append(
                sewing.patch(
                    cloth, corners * s * [sign, 1] + [0, high], lift * s, rows=2 + int(90 * deep)
                ).shaded(0.8 + 2.5 * deep)
            )
    return pieces
