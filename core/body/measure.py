"""Soles, landmarks and capsules, measured on the skin in the canonical rest pose."""

from dataclasses import dataclass

import numpy as np

from core.body.body import REFERENCE_HEIGHT_M, Capsule, Spot
from core.body.rotations import X, Y, Z, across, length, unit
from core.body.skeleton import BONES, INDEX, SIGN, SPINE, Array

CLOTHES_M = 0.014
"""How far clothes and hair stand off the skin where a hand would touch them."""
RAY_WIDTH_M = 0.025
TRUNK = ("root", "pelvis", "spine", "clavicle", "upperleg01")


@dataclass(frozen=True)
class Skin:
    vertices: Array
    bones: np.ndarray
    """The bone that moves each vertex most."""
    joints: Array
    height: float
    cover: float = 1.0
    """How much of the allowance for clothes and hair it needs. A dressed surface needs little."""
    face_m: float | None = None
    """What the face's landmarks are spaced by. None is from the eyes to the top of the head."""

    @property
    def scale(self) -> float:
        return self.height / REFERENCE_HEIGHT_M

    @property
    def crown(self) -> float:
        return self.face_m or float(self.of("head")[:, 2].max() - self.joint("eye.L")[2])

    def joint(self, bone: str) -> Array:
        return self.joints[INDEX[bone]]

    def of(self, *stems: str, side: str = "") -> Array:
        """The vertices of the bones whose names begin with a stem and end with `side`."""
        wanted = [i for i, name in enumerate(BONES) if name.startswith(stems) and name.endswith(side)]
        return self.vertices[np.isin(self.bones, wanted)]

    def cast(self, bone: str, cloud: Array, origin: Array, normal: Array, cover: float = 0) -> Spot:
        """Where a ray from inside the body leaves `cloud`, and `cover` beyond."""
        normal = unit(normal)
        off = length(across(cloud - origin, normal))
        outward = (cloud - origin) @ normal
        off[outward < 0] = np.inf
        near = off <= max(RAY_WIDTH_M * self.scale, np.sort(off)[2])
        return Spot(bone, origin + normal * (outward[near].max() + cover * self.cover * self.scale), normal)


def spots(skin: Skin) -> dict[str, Spot]:
    head, trunk = skin.of("head"), skin.of(*TRUNK)
    eyes, crown = skin.joint("eye.L") * [0, 1, 1], skin.crown
    centre = np.array([0, skin.joint("head")[1], eyes[2]])
    chest = skin.joint("spine01") * [0, 0, 1] + [0, skin.joint("upperarm01.L")[1], 0.03 * skin.scale]
    found = {
        "face": skin.cast("head", head, centre - 0.1 * crown * Z, -Y),
        "mouth": skin.cast("head", head, centre - 0.6 * crown * Z, -Y, 0.008),
        "chin": skin.cast("head", head, centre - 0.5 * crown * Z, -Y - 0.55 * Z),
        "forehead": skin.cast("head", head, centre + 0.15 * crown * Z, -Y + 0.25 * Z),
        "head_top": skin.cast("head", head, centre, Z, CLOTHES_M),
        "back_of_head": skin.cast("head", head, centre, Y, CLOTHES_M),
        "chest": skin.cast("spine01", trunk, chest, -Y + 0.2 * Z, CLOTHES_M),
        "belly": skin.cast(
            "spine04", trunk, skin.joint("spine04") + 0.04 * skin.scale * Z, -Y, 2 * CLOTHES_M
        ),
    }
    for side, sign in SIGN.items():
        found |= {f"{name}.{side}": spot for name, spot in _sided_spots(skin, side, centre).items()}
        waist = skin.joint("spine04") * [1, 0, 1] - 0.02 * skin.scale * (Y + Z)
        found[f"hip.{side}"] = skin.cast("root", trunk, waist, sign * X - 0.2 * Y, CLOTHES_M)
    return found


def _sided_spots(skin: Skin, side: str, head_centre: Array) -> dict[str, Spot]:
    def joint(name: str) -> Array:
        return skin.joint(f"{name}.{side}")

    out, s = SIGN[side] * X, skin.scale
    foot, arm = skin.of("foot", "toe", side=side), skin.of("upperarm", "lowerarm", side=side)
    ball = joint("toe3-1")
    wide = foot[np.abs(foot[:, 1] - ball[1]) < 0.03 * s, 0]
    inner, outer = sorted((wide.min() + 0.01 * s, wide.max() - 0.01 * s), key=abs)
    toe, upper = f"toe3-1.{side}", f"upperarm02.{side}"
    palm = joint("wrist") + 0.7 * ((joint("finger3-1") + joint("finger4-1")) / 2 - joint("wrist"))
    hand = skin.of("wrist", "metacarpal", "finger3-1", "finger4-1", side=side)
    cheek = 0.7 * head_centre + 0.3 * joint("eye") * [0, 1, 1] - 0.3 * skin.crown * Z
    return {
        "heel": Spot(f"foot.{side}", np.array([joint("foot")[0], foot[:, 1].max() - 0.005 * s, 0]), -Z),
        "ball_in": Spot(toe, np.array([inner, ball[1], 0]), -Z),
        "ball_out": Spot(toe, np.array([outer, ball[1], 0]), -Z),
        "tip": Spot(toe, np.array([joint("toe2-1")[0], foot[:, 1].min(), 0]), -Z),
        "palm": skin.cast(f"wrist.{side}", hand, palm + 0.01 * s * out, -out),
        "ear": skin.cast("head", skin.of("head"), head_centre - 0.015 * s * Z, out, 0.012),
        "cheek": skin.cast("head", skin.of("head"), cheek, out - 0.8 * Y, 0.006),
        "eye": skin.cast("head", skin.of("head"), joint("eye") + 0.01 * s * out, 0.2 * out - Y, 0.012),
        "knee": skin.cast(
            f"upperleg02.{side}",
            skin.of("upperleg02", "lowerleg01", side=side),
            joint("lowerleg01") + 0.07 * s * Z,
            -Y,
            CLOTHES_M,
        ),
        "upper_arm": skin.cast(
            upper, arm, (joint("upperarm01") + 1.5 * joint("lowerarm01")) / 2.5, out - 1.5 * Y
        ),
        "shoulder": skin.cast(
            f"shoulder01.{side}",
            skin.of("shoulder01", "clavicle", "upperarm01", side=side),
            joint("upperarm01") - 0.03 * s * out,
            Z,
            CLOTHES_M,
        ),
        "collar": skin.cast(
            "spine01",
            skin.of(*TRUNK, "shoulder01"),
            joint("upperarm01") * [0.72, 1, 1],
            0.25 * Z - Y,
            CLOTHES_M,
        ),
        "elbow": skin.cast(upper, arm, joint("lowerarm01") + 0.03 * s * Z, out - Y),
    }


def capsules(skin: Skin) -> dict[str, Capsule]:
    """The trunk is a stack of capsules that lie from side to side, since it is wider than it is deep."""
    trunk = skin.of(*TRUNK)
    hips, shoulders = skin.joint("upperleg01.L")[2], skin.joint("upperarm01.L")[2]
    levels = {
        "pelvis": ("root", 0.02),
        "belly": (SPINE[1], 0.3),
        "ribs": (SPINE[3], 0.56),
        "chest": (SPINE[4], 0.8),
    }
    found = {
        name: _slice(skin, trunk, bone, hips + share * (shoulders - hips))
        for name, (bone, share) in levels.items()
    }
    head, eyes = skin.of("head"), skin.joint("eye.L")[2]
    skull = head[head[:, 2] > eyes + 0.25 * (head[:, 2].max() - eyes)]
    radius = float(np.ptp(skull[:, 0]) + np.ptp(skull[:, 1])) / 4
    top = np.array([0, (skull[:, 1].max() + skull[:, 1].min()) / 2, head[:, 2].max() - radius])
    jaw = np.array([0, skull[:, 1].min() + radius, top[2] - 0.6 * radius])
    found["head"] = Capsule("head", np.array([top, jaw]), radius)
    for side in SIGN:
        for name, start, end, stems in (
            ("upper_arm", "upperarm01", "lowerarm01", ("upperarm02",)),
            ("forearm", "lowerarm01", "wrist", ("lowerarm",)),
            ("thigh", "upperleg01", "lowerleg01", ("upperleg02",)),
            ("shin", "lowerleg01", "foot", ("lowerleg",)),
        ):
            ends = skin.joint(f"{start}.{side}"), skin.joint(f"{end}.{side}")
            found[f"{name}.{side}"] = _limb(f"{start}.{side}", skin.of(*stems, side=side), *ends)
        wrist, knuckle = skin.joint(f"wrist.{side}"), skin.joint(f"finger3-1.{side}")
        palm = np.array([wrist + 0.25 * (knuckle - wrist), wrist + 1.15 * (knuckle - wrist)])
        found[f"hand.{side}"] = Capsule(f"wrist.{side}", palm, 0.02 * skin.scale)
    return found


def _slice(skin: Skin, trunk: Array, bone: str, height: float) -> Capsule:
    ring = trunk[np.abs(trunk[:, 2] - height) < 0.02 * skin.scale]
    front, back, half_width = ring[:, 1].min(), ring[:, 1].max(), np.abs(ring[:, 0]).max()
    radius = float(back - front) / 2
    reach = max(half_width - radius, 0.005)
    return Capsule(bone, np.array([[x, (front + back) / 2, height] for x in (reach, -reach)]), radius)


def _limb(bone: str, cloud: Array, start: Array, end: Array) -> Capsule:
    """Limbs hang along Z at rest. The radius is the thinner half's, as flesh gives way."""
    middle = (cloud.max(axis=0) + cloud.min(axis=0))[:2] / 2
    radius = float(np.percentile(np.linalg.norm(cloud[:, :2] - middle, axis=1), 40))
    return Capsule(bone, np.array([[*middle, start[2] - radius], [*middle, end[2] + radius / 2]]), radius)
