"""The skin's colouring, and the brows, lashes, teeth and tongue."""

import numpy as np
from scipy.spatial import KDTree

from core.body.rotations import X, Y, Z, across, cross, dot, length, unit
from core.body.skeleton import SIGN, Array
from render.people.body import assets
from render.people.body.form import Form
from render.people.body.modelling import grid, grids, linear, ramp
from render.people.body.surface import Surface, blend, joined

BLOOD = np.array([1.0, 0.66, 0.66])
"""What multiplies skin where it is thin or in a crease."""
LIPS = np.array([0.76, 0.52, 0.6])
THROAT = np.array([0.016, 0.002, 0.003])
GUMS, TONGUE, TEETH, LASHES = linear("#9c4a4e"), linear("#a44c54"), linear("#fff6e4"), linear("#1a1210")
BROW_HAIRS, BEARD_HAIRS = 70, 1500
STUBBLE = 0.5
"""A beard of up to this much is colour alone."""
MOUTH_SHIFTS_M = [[0, -0.0005, -0.0035], [0, 0.001, -0.003], [0, 0.003, -0.006]]
"""For the upper teeth, the lower teeth and the tongue."""


def coloured_skin(form: Form) -> Surface:
    skin, face = form.skin, form.look.face
    at = _on_face(form, skin.points)
    tone = linear(form.look.skin)
    flush = (
        0.4 * _spot(at, (0.043, -0.005, -0.035), 0.024)
        + 0.3 * _spot(at, (0, -0.04, -0.038), 0.016)
        + 0.4 * assets.mask("ears")
        + 0.22 * skin.share("finger")
    )
    skin = skin.painted(tone * BLOOD, flush).painted(
        0.5 * tone + [0.3, 0.2, 0.19], assets.mask("fingernails")
    )
    skin = skin.painted(tone * [0.66, 0.56, 0.6], 0.45 * _spot(at, (0.03, -0.014, 0.005), 0.014))
    lips = ramp(assets.mask("lips"), 0.1, 0.9)
    skin = skin.painted(linear(form.look.hair.colour) * 0.8, 0.8 * _whiskers(form, at) * (1 - lips))
    skin = skin.painted(linear(face.lip_colour) if face.lip_colour else tone * LIPS, 0.9 * lips)
    skin = _with_creases(_as_skull(skin, at, tone) if face.skull else skin)
    lash_gap = KDTree(_upper_lashes(form).points).query(skin.points)[0] / form.face_scale
    skin = skin.painted(LASHES, 0.85 * ramp(lash_gap, 0.0019, 0.0007))
    return skin.painted(THROAT, ramp(assets.mask("inside-mouth"), 0.1, 0.7))


def in_shade(form: Form, skin: Surface, hair: np.ndarray) -> Surface:
    """Darker where the sky is hidden: under the jaw, and beneath hair that stands off the head."""
    at = _on_face(form, skin.points)
    chin = at[(at[:, 0] < 0.01) & (at[:, 1] < 0) & (at[:, 2] > -0.16), 2].min()
    jaw = chin + 0.45 * np.maximum(at[:, 1], 0)
    neck = (
        ramp(at[:, 2], jaw + 0.012, jaw - 0.012)
        * ramp(at[:, 2], jaw - 0.085, jaw - 0.025)
        * ramp(at[:, 0], 0.1, 0.06)
    )
    gaps = KDTree(hair).query(skin.points, 60, distance_upper_bound=0.03 * form.face_scale)[0][:, -1]
    return dimmed(skin, np.maximum(neck, ramp(gaps / form.face_scale, 0.03, 0.008)))


def dimmed(skin: Surface, share: Array | float) -> Surface:
    return skin.painted(skin.colours * BLOOD**0.5 * 0.76, share)


def _on_face(form: Form, points: Array) -> Array:
    """From between the eyes, at the reference size, with the right mirrored onto the left."""
    at = (points - form.eyes) / form.face_scale
    at[:, 0] = np.abs(at[:, 0])
    return at


def _spot(at: Array, centre: tuple[float, float, float], radius: float) -> Array:
    return np.exp(-((length(at - centre) / radius) ** 2))


def _as_skull(skin: Surface, at: Array, bone: Array) -> Surface:
    x, y, z = at.T
    mouth, front = np.median(z[assets.mask("lips") > 0.5]), ramp(y, 0.035, 0.02)
    hollows = [
        ramp(np.hypot(x - 0.032, 1.1 * (z + 0.002)), 0.026, 0.021),
        ramp(x + 0.45 * (z + 0.016), 0.003, -0.001) * ramp(z, -0.049, -0.045),
        0.75 * ramp(np.hypot(x - 0.056, 0.6 * (z + 0.062)), 0.022, 0.008),
        ramp(np.abs(z - mouth), 0.012, 0.009)
        * ramp(x, 0.036, 0.032)
        * ramp(np.cos(x / 0.0085 * 2 * np.pi), 0.2, 0.9),
    ]
    return skin.painted(bone).painted(THROAT[1] * np.ones(3) * 4, np.max(hollows, axis=0) * front)


def _whiskers(form: Form, at: Array) -> Array:
    """From 0 where the skin is bare to 1 in a full beard."""
    face, mouth = form.look.face, np.median(at[assets.mask("lips") > 0.5, 2])
    over_lip = ramp(at[:, 0], 0.036, 0.028) * ramp(at[:, 2] + 0.4 * at[:, 0], mouth + 0.001, mouth + 0.005)
    return _beard(at) * np.maximum(face.beard, face.moustache * over_lip)


def _beard(at: Array) -> Array:
    mouth = np.median(at[assets.mask("lips") > 0.5, 2])
    x, y, z = at.T
    top = mouth + np.interp(x, [0, 0.018, 0.034, 0.052, 0.066], [0.019, 0.018, 0.008, 0.02, 0.05])
    behind = np.interp(z, [mouth - 0.07, mouth - 0.03, mouth + 0.05], [0.02, 0.066, 0.062])
    under_lip = 1 - 0.7 * _spot(at * [1, 0, 1], (0.015, 0, mouth - 0.019), 0.009)
    within = ramp(z, top + 0.005, top - 0.007) * ramp(y, behind + 0.008, behind - 0.012)
    return np.prod([within, ramp(z, mouth - 0.075, mouth - 0.055), under_lip], axis=0)


def _with_creases(skin: Surface) -> Surface:
    """Hollows get little light: nostrils, the folds of the lids and ears, the line between the lips."""
    pull = skin.smoothed(skin.points, 4) - skin.points
    spacing = skin.smoothed(length(skin.points - skin.points[skin.averaging().argmax(axis=1).A1]), 4)
    hollow = ramp(skin.smoothed(dot(pull, skin.normals()) / spacing, 1), 0.02, 0.7)
    return skin.painted(skin.colours * BLOOD * 0.4, 0.8 * hollow * skin.share("head", "eye"))


def _upper_lashes(form: Form) -> Surface:
    return joined([form.group(f"{side}-eyelashes-2") for side in "lr"])


def lashes(form: Form) -> Surface:
    """Anny's are a long sheet meant for a texture, so they are drawn in towards the lid."""
    sheet = _upper_lashes(form)
    gaps = KDTree(form.skin.points).query(sheet.points)[0]
    roots = np.flatnonzero(gaps < np.percentile(gaps, 35))
    root = roots[KDTree(sheet.points[roots]).query(sheet.points)[1]]
    reach = 0.35 + 0.5 * form.look.proportions.gender**2
    return sheet.at(sheet.points[root] + reach * (sheet.points - sheet.points[root])).painted(LASHES)


def brows(form: Form, skin: Surface) -> Surface:
    """A soft band with hairs lying over it, stuck to the skin so that every face shape moves it."""
    look, chance = form.look, np.random.default_rng(1)
    arch = look.proportions.gender
    half = 0.0040 * (1 + 0.4 * look.face.brows) * (1 - 0.2 * arch)
    colour = np.minimum(linear(look.hair.colour) * 0.6, 0.13)

    def place(along: Array, up: Array, sign: float) -> Array:
        rise = np.interp(along, [0, 0.3, 0.62, 0.8, 1], [0, 0.0022, 0.0036, 0.0022, -0.0025]) * (
            1 + 0.4 * arch
        )
        taper = np.interp(along, [0, 0.12, 0.6, 1], [0.75, 1, 0.85, 0.2])
        x, z = np.broadcast_arrays(
            sign * (0.0105 + 0.045 * along), 0.0155 + 0.001 * arch + rise + up * half * taper
        )
        return np.stack([x, z], axis=-1) * form.face_scale + form.eyes[::2]

    pieces = []
    for sign in SIGN.values():
        along, up = np.linspace(0, 1, 16)[:, None], np.array([-1.25, -0.6, 0, 0.6, 1.25])
        band = skin.stuck(place(along, up, sign), grid(16, 5), 0.0004)
        pieces.append(band.painted(colour, (0.88 * ramp(along, -0.03, 0.16) * (np.abs(up) < 1)).ravel()))
        start, level = (
            chance.uniform(0.01, 0.88, (BROW_HAIRS, 1, 1)),
            chance.uniform(-1, 0.5, (BROW_HAIRS, 1, 1)),
        )
        steep = ramp(start, 0.3, 0)
        root_and_tip, width = np.array([[0.0], [1]]), np.array([[-1.0, 1], [-0.1, 0.1]])
        along = start + root_and_tip * (0.12 - 0.08 * steep) + 0.006 * width * steep
        up = level + root_and_tip * (0.45 + 0.8 * steep) - 0.09 * width
        hairs = skin.stuck(place(along, up, sign), grids(BROW_HAIRS, 2, 2), 0.0007)
        pieces.append(hairs.painted(colour * np.repeat(chance.uniform(0.6, 1.3, BROW_HAIRS), 4)[:, None]))
    return joined(pieces)


def beard(form: Form, skin: Surface) -> list[Surface]:
    """Short hairs, each one triangle, over the colour that the skin already has there."""
    face = form.look.face
    if face.beard <= STUBBLE and not face.moustache:
        return []
    chance, corners = np.random.default_rng(4), skin.points[skin.triangles]
    bare = np.maximum(
        ramp(skin.smoothed(assets.mask("lips"), 2), 0, 0.06), ramp(assets.mask("inside-mouth"), 0, 0.1)
    )
    density = (ramp(_whiskers(form, _on_face(form, skin.points)), 0.9 * STUBBLE, 1) * (1 - bare))[
        skin.triangles
    ].min(axis=1)
    density *= length(cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]))
    chosen = skin.triangles[chance.choice(len(density), BEARD_HAIRS, p=density / density.sum())]
    mix = blend(chosen, chance.dirichlet([1, 1, 1], BEARD_HAIRS), len(skin.points))
    roots, outward = mix @ skin.points, unit(mix @ skin.normals())
    lie = unit(across(-Z - 0.3 * Y + 6 * roots * X + chance.normal(0, 0.2, roots.shape), outward))
    side, reach = (
        0.0012 * cross(lie, outward),
        0.009 * max(face.beard, face.moustache) * (lie + 0.3 * outward),
    )
    points = (roots + 0.0004 * outward)[:, None] + form.face_scale * np.stack([-side, side, reach], axis=1)
    hairs = skin.mixed(mix[np.arange(BEARD_HAIRS).repeat(3)], np.arange(3 * BEARD_HAIRS).reshape(-1, 3))
    tones = chance.uniform(0.6, 1.15, (BEARD_HAIRS, 1)).repeat(3, axis=0)
    return [hairs.at(points.reshape(-1, 3)).painted(linear(form.look.hair.colour) * tones)]


def mouth(form: Form) -> Surface:
    """Teeth and tongue, darkening towards the throat, where no light would reach."""
    pieces = [
        _teeth(form, "upper-teeth", 1),
        _teeth(form, "lower-teeth", -1).painted(0.5 * GUMS, 0.45),
        form.group("tongue").painted(TONGUE),
    ]
    sizes = [len(piece.points) for piece in pieces]
    inside = joined(pieces)
    # Anny's sit high: a smile would show the lower teeth, and the tongue would fill an open mouth.
    inside = inside.at(inside.points + form.face_scale * np.repeat(MOUTH_SHIFTS_M, sizes, axis=0))
    depth = (inside.points[:, 1] - inside.points[:, 1].min()) / form.face_scale
    # Lit only by the sky, teeth in the lips' shadow would turn blue.
    inside = inside.painted(0.6 * GUMS, 0.6 * ramp(depth, 0.001, 0.012))
    return inside.painted(THROAT, ramp(depth, 0.004, 0.04) ** 0.55)


def _teeth(form: Form, name: str, up: float) -> Surface:
    arch = form.group(name).divided().divided()
    x, y, z = ((arch.points - form.eyes) / form.face_scale).T
    front = y < y.min() + 0.01
    from_edge = up * z - (up * z[front]).min()
    gaps = np.cos(np.pi * x / (0.0085 if up > 0 else 0.0062)) ** 8
    # Narrowed, or the back teeth would show at the corners of a closed mouth.
    arch = (
        arch.at(arch.points * [0.92, 1, 1]).painted(TEETH).shaded((1 - 0.2 * gaps) * (1 if up > 0 else 0.75))
    )
    return arch.painted(GUMS, ramp(from_edge + 0.002 * gaps, 0.011, 0.014) * ramp(y - y.min(), 0.03, 0.015))
