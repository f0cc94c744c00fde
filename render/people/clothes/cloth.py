"""The base meshes for upper and lower garments: Anny's tights, loosened until they hang like cloth.

Every layer is cut from the same base mesh, so layers share their skin weights and cannot intersect in motion.
"""

from dataclasses import replace

import numpy as np
from scipy.spatial import KDTree

from core.body.rotations import X, Y, Z, across, cross, dot, length, unit
from core.body.skeleton import INDEX, SIGN, Array, descendants
from render.people.body.form import Form
from render.people.body.modelling import bump, hull_reach, ramp
from render.people.body.surface import Surface
from render.people.clothes.sewing import lifted

ARM = ("upperarm", "lowerarm", "wrist", "finger", "metacarpal")
TRUNK_EASE_M, SLEEVE_EASE_M, LEG_EASE_M, LEAST_EASE_M = 0.010, 0.008, 0.007, 0.004
HEM_RADIUS_M = 0.054
"""Of a trouser leg at the ankle. All lengths here are for the reference body."""
SHOULDER_HEAP = 0.16
"""The share of its radius that the top of a shoulder is trimmed by."""


def along_arm(form: Form, surface: Surface) -> Array:
    """0 on the trunk and at the shoulder, 1 at the elbow and 2 at the wrist."""
    points = surface.points.copy()
    points[:, 0] = np.abs(points[:, 0])
    shoulder, elbow, wrist = (form.joint(f"{bone}.L") for bone in ("upperarm01", "lowerarm01", "wrist"))
    upper, lower = (
        dot(points - a, b - a) / dot(b - a, b - a) for a, b in ((shoulder, elbow), (elbow, wrist))
    )
    past = ramp(upper + lower, 0.7, 1.3)
    return ((1 - past) * upper + past * (1 + lower)) * ramp(surface.share(*ARM), 0.2, 0.7)


def _tights(form: Form) -> Surface:
    tights = replace(form.group("tights"), moves=None).divided()
    once = tights.smoothed(tights.points, 3)
    # Adding back what a second blur would take keeps the girth that the first one lost.
    return tights.at(2 * once - tights.smoothed(once, 3))


def _let_out(points: Array, cloud: Array, start: Array, end: Array, ease: Array | float) -> Array:
    """The move that takes each point, straight out from a line, to `ease` beyond the hull of `cloud`."""
    axis = unit(end - start)
    on_axis = start + np.clip((points - start) @ axis, 0, length(end - start))[:, None] * axis
    out = across(points - on_axis, axis)
    reach = hull_reach(cloud, on_axis, unit(out))
    return unit(out) * np.clip(reach + ease - length(out), -0.012, 0.09)[:, None]


def _settled(form: Form, cloth: Surface, passes: int) -> Surface:
    """Pulled taut over the body: hollows are bridged, and nothing is nearer the skin than the least ease."""
    tree, normals, average = KDTree(form.skin.points), form.skin.normals(), cloth.averaging()
    points = cloth.points
    for step in range(passes):
        pull = average @ points - points
        if step % 4 == 0:
            outward = cloth.at(points).normals()
            near = tree.query(points, 3)[1]
        inward = dot(pull, outward)
        points = points + outward * (inward * np.where(inward > 0, 0.9, 0.25))[:, None]
        gap = dot(points[:, None] - form.skin.points[near], normals[near]).mean(axis=1)
        points = points + outward * 0.5 * np.clip(LEAST_EASE_M * form.scale - gap, 0, 0.004)[:, None]
    return cloth.at(cloth.smoothed(points, 2))


def _sloped(form: Form, cloth: Surface) -> Surface:
    """Skinning heaps a shoulder up as the arm comes down from the A-pose, so that much is taken off first."""
    points = cloth.points
    for side, sign in SIGN.items():
        out = points - form.joint(f"upperarm01.{side}")
        cap = ramp(unit(out) @ unit(np.array([0.62 * sign, 0, 0.78])), -0.25, 1)
        taken = SHOULDER_HEAP * cap * ramp(length(out), 0.15 * form.scale, 0.06 * form.scale)
        points = (
            points - out * (taken * ramp(sign * out[:, 0], -0.08 * form.scale, -0.01 * form.scale))[:, None]
        )
    return cloth.at(points)


def _crotch(form: Form) -> float:
    return form.skin.points[np.abs(form.skin.points[:, 0]) < 0.002, 2].min()


def _seated(form: Form, cloth: Surface) -> Surface:
    """Round the hips, weights go by place alone: cloth spans the seat, and a hem moves with the trousers."""
    s, (x, y, z), hip, crotch = form.scale, cloth.points.T, form.joint("upperleg01.L"), _crotch(form)
    level = (z - hip[2] + 0.3 * (y - hip[1])) / s
    legs, spine = ramp(level, 0.06, -0.13), ramp(z - hip[2], 0.05 * s, 0.2 * s)
    span = s * (0.002 + 0.1 * ramp(z, crotch - 0.04 * s, crotch + 0.1 * s))
    left = ramp(x, -span, span)
    weights = np.zeros_like(cloth.weights)
    bones = [INDEX[name] for name in ("upperleg01.L", "upperleg01.R", "spine04", "root")]
    weights[:, bones] = np.c_[legs * left, legs * (1 - left), (1 - legs) * spine, (1 - legs) * (1 - spine)]
    share = ramp(z - hip[2], 0.2 * s, 0.11 * s) * ramp(z, crotch - 0.16 * s, crotch - 0.03 * s)
    share *= cloth.share(*ARM) < 0.5
    return replace(cloth, weights=cloth.weights + share[:, None] * (weights - cloth.weights))


def _folded(cloth: Surface, folds: Array) -> Surface:
    """`folds` [V] are in metres. Their troughs are darkened, as little light gets into them."""
    folded = lifted(cloth, folds)
    return replace(folded, colours=np.clip(1 + 36 * np.minimum(folds, 0), 0, 1)[:, None] * np.ones(3))


def _ripple(along: Array, turn: Array, wavelength_m: float) -> Array:
    """Folds that run round a limb, wandering and dying out as real ones do."""
    phase = 2 * np.pi * along / wavelength_m
    return np.sin(phase + 2.2 * np.sin(turn + 0.27 * phase) + 1.1 * np.sin(2 * turn + 1)) * (
        0.65 + 0.35 * np.sin(2 * turn + 0.4 * phase)
    )


def top_cloth(form: Form, bottom: Surface, hem: float, tucked: bool) -> Surface:
    """From the neck to the wrists and to below the height `hem`, hanging clear of `bottom`. It is white."""
    s, cloth = form.scale, _tights(form)
    cloth = cloth.cut(cloth.points[:, 2] - hem + 0.035 * s + cloth.share(*ARM))
    trunk, trunk_folds = _trunk(form, cloth, bottom, hem, tucked)
    sleeves, sleeve_folds = _sleeves(form, cloth)
    cloth = _sloped(form, _settled(form, cloth.at(cloth.points + cloth.smoothed(trunk + sleeves, 3)), 24))
    # A neckline cut from lumpy cloth would wander.
    yoke = ramp(length(cloth.points - form.joint("neck01")), 0.17 * s, 0.1 * s)
    cloth = cloth.at(cloth.points + yoke[:, None] * (cloth.smoothed(cloth.points, 12) - cloth.points))
    cloth = lifted(cloth, 0.003 * s * yoke * ramp(np.abs(cloth.points[:, 0]), 0.06 * s, 0.1 * s))
    cloth = _folded(cloth, s * (trunk_folds + sleeve_folds))
    return _seated(form, replace(cloth, weights=cloth.smoothed(cloth.weights, 2)))


def _trunk(form: Form, cloth: Surface, bottom: Surface, hem: float, tucked: bool) -> tuple[Array, Array]:
    """The moves [V, 3] that let a top fall from the chest to the hem, and its folds [V]."""
    s, skin, (x, y, z) = form.scale, form.skin, cloth.points.T
    hips, shoulders = form.joint("upperleg01.L")[2], form.joint("upperarm01.L")[2]
    seat = bottom.points[np.abs(bottom.points[:, 2] - hem - 0.02 * s) < 0.05 * s]
    flesh = skin.points[
        (skin.share(*ARM) < 0.1) & (skin.points[:, 2] > hem) & (skin.points[:, 2] < shoulders)
    ]
    middle = seat[:, 1].mean()
    low, high = np.array([[0, middle, hem - 0.015 * s], [0, middle, shoulders - 0.03 * s]])
    ease = TRUNK_EASE_M * s * (ramp(z, hem - 0.02 * s, hem + 0.04 * s) if tucked else 1)
    move = _let_out(cloth.points, np.concatenate([flesh, seat]), low, high, ease)
    rise, on_arm = (z - hips) / (shoulders - hips), cloth.smoothed(cloth.share(*ARM), 6)
    # Cloth is drawn in a little at the waist, or every body would be a barrel.
    waist = 1 - 0.45 * bump(rise, 0.36, 0.24) * ramp(z, hem, hem + 0.12 * s)
    share = ramp(on_arm, 0.35, 0.02) * ramp(rise, 0.95, 0.62) * waist
    turn = np.arctan2(x, middle - y)
    hang = np.sin(9 * turn + 2.5 * np.sin(2 * turn + 1) + 5 * rise * np.sin(turn))
    return move * share[:, None], 0.0036 * hang * bump(rise, 0.36, 0.22) * ramp(on_arm, 0.2, 0)


def _sleeves(form: Form, cloth: Surface) -> tuple[Array, Array]:
    """The moves [V, 3] that make each sleeve two plain tubes, and its folds [V] at the elbow and the cuff."""
    skin, reach, skin_reach = form.skin, along_arm(form, cloth), along_arm(form, form.skin)
    move, turn = np.zeros_like(cloth.points), np.zeros(len(reach))
    for side, sign in SIGN.items():
        joints = np.array([form.joint(f"{bone}.{side}") for bone in ("upperarm01", "lowerarm01", "wrist")])
        arm = (sign * skin.points[:, 0] > 0) & (skin.share(*ARM) > 0.8)
        mine = (sign * cloth.points[:, 0] > 0) & (reach > 0)
        points, lower, axes = cloth.points[mine], ramp(reach[mine], 0.85, 1.15), np.diff(joints, axis=0)
        for n, share in enumerate((1 - lower, lower)):
            cloud = skin.points[arm & (np.abs(skin_reach - n - 0.55) < 0.5)]
            start, end = joints[n] + 0.25 * axes[n], joints[n] + 0.9 * axes[n]
            tube = _let_out(points, cloud, start, end, SLEEVE_EASE_M * form.scale)
            move[mine] += tube * (share * ramp(reach[mine], 0.1, 0.5))[:, None]
        hinge = unit(cross(*axes))
        out = points - np.stack([np.interp(reach[mine], [0, 1, 2], each) for each in joints.T], axis=1)
        turn[mine] = np.arccos(np.clip(unit(out) @ hinge, -1, 1)) * np.sign(out @ cross(hinge, axes.sum(0)))
    depth = 0.004 * bump(reach, 1, 0.3) + 0.003 * bump(reach, 1.72, 0.16)
    return move, depth * _ripple(reach * 0.27, turn, 0.062)


def _bridged(form: Form, cloth: Surface) -> Surface:
    """Trousers run flat across the front and the seat, where tights would follow every hollow."""
    s, z, crotch = form.scale, cloth.points[:, 2], _crotch(form)
    cloud = cloth.points[(z > crotch - 0.06 * s) & (z < crotch + 0.16 * s)]
    middle = np.array([0, cloud[:, 1].mean(), crotch])
    move = _let_out(cloth.points, cloud, middle, middle + 0.14 * s * Z, -0.002 * s)
    share = (
        0.85 * ramp(z, crotch - 0.015 * s, crotch + 0.06 * s) * ramp(z, crotch + 0.18 * s, crotch + 0.12 * s)
    )
    return cloth.at(cloth.points + cloth.smoothed(move * share[:, None], 4))


def bottom_cloth(form: Form) -> Surface:
    """From the waist to the ankles, each leg falling straight from the thigh. It is white."""
    s, skin = form.scale, form.skin
    hips, knees, ankles = (form.joint(f"{bone}.L")[2] for bone in ("upperleg01", "lowerleg01", "foot"))
    cloth = _tights(form)
    cloth = cloth.cut(hips + 0.18 * s - cloth.points[:, 2] - cloth.share(*ARM))
    cloth = cloth.cut(cloth.points[:, 2] - ankles - 0.012 * s)
    points, move, turn = cloth.points, np.zeros_like(cloth.points), np.zeros(len(cloth.points))
    crotch = _crotch(form)
    circle = np.linspace(0, 2 * np.pi, 24, endpoint=False)[:, None]
    for side, sign in SIGN.items():
        leg = skin.points[
            (sign * skin.points[:, 0] > 0)
            & (skin.points[:, 2] < hips)
            & (skin.points[:, 2] > ankles + 0.05 * s)
            & (skin.share(*ARM) == 0)
        ]
        foot = form.joint(f"foot.{side}") - 0.006 * s * Y
        hem = foot + HEM_RADIUS_M * s * (0.88 * np.cos(circle) * X + 1.08 * np.sin(circle) * Y)
        thigh = leg[np.abs(leg[:, 2] - crotch) < 0.03 * s].mean(axis=0)
        mine = sign * points[:, 0] > 0
        z = points[mine, 2]
        straight = _let_out(
            points[mine], np.concatenate([leg, hem]), thigh, foot + 0.02 * s * Z, LEG_EASE_M * s
        )
        move[mine] = (
            straight
            * (ramp(z, crotch + 0.07 * s, crotch - 0.06 * s) * (1 - 0.22 * bump(z, knees, 0.13 * s)))[:, None]
        )
        out = points[mine] - (foot + (thigh - foot) * ((z - foot[2]) / (thigh[2] - foot[2]))[:, None])
        turn[mine] = np.arctan2(out[:, 0], -out[:, 1])
    cloth = _settled(form, _bridged(form, cloth.at(points + cloth.smoothed(move, 3))), 12)
    z, behind = points[:, 2], 0.5 - 0.5 * np.cos(turn)
    depth = 0.004 * bump(z, ankles + 0.11 * s, 0.06 * s) + 0.004 * bump(z, knees, 0.08 * s) * (0.3 + behind)
    cloth = _folded(
        cloth, s * (depth + 0.0015 * bump(z, crotch - 0.05 * s, 0.07 * s)) * _ripple(z / s, turn, 0.075)
    )
    weights = cloth.weights.copy()
    # A hem hangs from the shin, whatever the foot does.
    for side in SIGN:
        foot_bones = descendants(f"foot.{side}")
        weights[:, INDEX[f"lowerleg02.{side}"]] += weights[:, foot_bones].sum(axis=1)
        weights[:, foot_bones] = 0
    return _seated(form, replace(cloth, weights=cloth.smoothed(weights, 2)))
