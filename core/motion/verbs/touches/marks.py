"""Where on a body each part is touched."""

from collections.abc import Callable, Mapping
from dataclasses import replace

import numpy as np

from core.body.body import Body, Spot
from core.body.rotations import Z, unit
from core.body.skeleton import CHEST, Array
from core.motion.solve.arms.placing import sided

COVER_M = 0.01
"""How far clothes and hair stand off a capsule."""
_Mark = Callable[[Body], Spot]


def _way(*left_back_up: float) -> Array:
    return unit(np.array(left_back_up, float))


def _spot(name: str, *normal: float) -> _Mark:
    return lambda body: replace(body.spots[name], normal=_way(*normal)) if normal else body.spots[name]


def _on(name: str, along: float, *normal: float, cover_m: float = COVER_M) -> _Mark:
    """On a capsule, that share of the way from its first end."""

    def mark(body: Body) -> Spot:
        capsule, out = body.capsules[name], _way(*normal)
        middle = capsule.ends[0] + along * (capsule.ends[1] - capsule.ends[0])
        return Spot(capsule.bone, middle + out * (capsule.radius + cover_m * body.scale), out)

    return mark


def _by(joint: str, offset_m: tuple[float, float, float], *normal: float, bone: str = "") -> _Mark:
    return lambda body: Spot(
        bone or joint, body.joint(joint) + body.scale * np.array(offset_m), _way(*normal)
    )


def _nose(body: Body) -> Spot:
    bridge, mouth = body.spots["face"].place, body.spots["mouth"].place
    return Spot("head", mouth + 0.5 * (bridge - mouth) * Z - [0, 0.006 * body.scale, 0], _way(0.4, -1, 0))


def _before_the_lips(body: Body) -> Spot:
    """Where a palm faces across, if the side of its first finger is to lie on them."""
    return Spot(
        "head", body.spots["mouth"].place + body.scale * np.array([-0.02, -0.055, -0.07]), _way(1, 0, 0)
    )


def _shoulder(body: Body) -> Spot:
    return replace(body.spots["shoulder.L"], bone="clavicle.L", normal=_way(0.1, -0.3, 1))


def _shoulder_blade(body: Body) -> Spot:
    spot = _on("chest", 0, 0.35, 1, 0.3)(body)
    return replace(spot, bone=CHEST, place=spot.place + 0.02 * body.scale * Z)


MARKS: Mapping[str, _Mark] = {
    "face": _spot("cheek.L"),
    "cheek": _spot("cheek.L"),
    "mouth": _spot("mouth"),
    "nose": _nose,
    "eyes": _spot("eye.L", 0.4, -1, 0),
    "forehead": _spot("forehead"),
    "ear": _spot("ear.L"),
    "chin": _spot("chin", 0.2, -1, -0.35),
    "hair": _on("head", 0, 0.85, 0.1, 0.5, cover_m=0.014),
    "head": _on("head", 0, 0.5, -0.3, 0.8, cover_m=0.014),
    "throat": _by("neck01", (0, -0.07, -0.015), 0, -1, 0.3),
    "neck": _by("neck02", (0.055, -0.025, -0.01), 0.8, -0.55, 0.2),
    "chest": _spot("chest"),
    "collar": _spot("collar.L"),
    "stomach": _spot("belly"),
    "shoulder": _shoulder,
    "shoulder_front": _by("upperarm01.L", (-0.02, -0.055, 0.04), 0, -0.85, 0.5, bone="clavicle.L"),
    "arm": _on("upper_arm.L", 0.5, 0.55, -0.85, 0),
    "outer_arm": _on("upper_arm.L", 0.45, 1, -0.15, 0),
    "shoulder_tip": _on("upper_arm.L", -0.25, 0.45, 0, 0.9),
    "shoulder_side": _on("upper_arm.L", -0.05, 1, -0.2, 0.3),
    "shoulder_back": _by("upperarm01.L", (0, 0.045, 0.06), 0.3, 0.6, 0.75, bone="clavicle.L"),
    "temple": _on("head", 0.8, 1, -0.1, -0.1, cover_m=0.004),
    "elbow": _by("lowerarm01.L", (0.045, 0.015, 0.01), 1, 0.2, -0.5, bone="upperarm02.L"),
    "wrist": _on("forearm.L", 0.9, -0.6, -0.8, 0),
    "hands": _spot("palm.L"),
    "hand": _on("hand.L", 0.55, 1, 0, 0, cover_m=0.002),
    "back": _on("belly", 0, 0.75, 0.65, 0, cover_m=0.025),
    "shoulder_blade": _shoulder_blade,
    "hip": _spot("hip.L"),
    "leg": _on("thigh.L", 0.55, 0.3, -1, 0),
    "lap": _on("thigh.L", 0.15, 0.6, -0.8, 0, cover_m=0.022),
    "thigh": _on("thigh.L", 0.6, 0.5, -0.85, 0),
    "pocket": _on("thigh.L", -0.05, 0.75, -0.65, 0, cover_m=0.012),
    "behind": _on("pelvis", 0, 0, 1, 0.1, cover_m=0.05),
    "lips": _before_the_lips,
    "knee": _spot("knee.L"),
    "foot": _by("foot.L", (0.06, -0.04, 0.015), 1, -0.2, 0.4),
}
"""Each on the left side, or for the left hand."""


def mark_on(body: Body, part: str, side: str) -> Spot:
    spot = MARKS[part](body)
    return Spot(spot.bone.replace(".L", f".{side}"), sided(spot.place, side), sided(spot.normal, side))
