"""Puts director's joints on a character's, and finds the turns that take it to the canonical rest pose.

Where director has more bones than the character, as in the spine, several of them start at one joint. So the
character's own bones reach director's joints by turning alone.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from core.body.avatar.drivers import ROLE_BONES, spread_over
from core.body.avatar.mapping import BoneMap
from core.body.bone_names import FINGERS
from core.body.rotations import (
    X,
    Y,
    Z,
    about_x,
    about_y,
    about_z,
    angle_between,
    between,
    cross,
    hanging,
    inverse,
    length,
    twist_about_z,
    unit,
)
from core.body.skeleton import BONES, INDEX, NECK, SIGN, SPINE, Array, descendants

ROOT_FROM_HIPS = np.array([0, -0.013, 0.017])
"""In leg lengths, as Anny has it."""
BENT, AS_EXPECTED = np.radians(15), np.radians(60)
"""An elbow that is bent this far, and about this near to the usual axis, shows its own hinge."""
T_POSE_SHRUG = np.radians(14)
"""How far a collarbone has risen by the time that its arm is level."""
KNUCKLE_SHARE = 0.56
"""Of the length of a hand."""
HAND = {
    "thumb": ((-0.04, -0.28, -0.35), (-0.24, -0.47, -0.44), (-0.41, -0.69, -0.66)),
    "index": ((-0.04, -0.36, -0.98), (-0.04, -0.36, -1.23), (-0.04, -0.36, -1.46)),
    "middle": ((0, -0.1, -1.0), (0, -0.1, -1.33), (0, -0.1, -1.6)),
    "ring": ((0, 0.1, -0.96), (0, 0.1, -1.25), (0, 0.1, -1.49)),
    "little": ((-0.04, 0.29, -0.88), (-0.04, 0.29, -1.09), (-0.04, 0.29, -1.24)),
}
"""Anny's hanging left hand, in lengths from the wrist to the middle knuckle, for fingers that a rig lacks."""
SOLE_SHARE, LEAST_BALL = 0.015, 0.3
"""A sole is this share of a leg thick. A ball is at least this share of the way from the ankle to the tip."""
MOST_SPLAY = np.radians(35)
TOE_OFF, TOUCHING_M, SLIP_M = np.radians(45), 0.004, 0.004
"""With the heel this far up, no part of the toes that is this near to the floor may slip or sink by more."""


class RestPose:
    """All is upright and in metres, with the soles at Z = 0, in the pose that it was modelled in."""

    def __init__(
        self,
        bones: BoneMap,
        places: Array,
        points: Array,
        owners: np.ndarray,
        moved_by: np.ndarray,
        toes: Mapping[str, tuple[Array, Array]],
    ) -> None:
        """`places` are the nodes'. Each of the surface's `points` is moved by a node and a bone of ours.

        `toes` has, for each side with a toe bone, the vertices that it moves and its weight on each.
        """
        self._toes = toes
        self._bones, self._places, self._points, self._owners, self._moved_by = (
            bones,
            places,
            points,
            owners,
            moved_by,
        )
        self.joints, self.bind = np.zeros((len(BONES), 3)), np.tile(np.eye(3), (len(BONES), 1, 1))
        self.rigid_toes: list[str] = []
        """The sides on which the toes, if there are any, can't be rolled over."""
        roles = {role: places[node] for role, node in bones.roles.items()}
        self._leg_m = float(length(roles["hip.L"] - roles["ankle.L"]))
        self.joints[:] = (roles["hip.L"] + roles["hip.R"]) / 2 + ROOT_FROM_HIPS * self._leg_m
        self.joints[descendants(NECK[0])] = roles["head"]
        for names, nodes in ((SPINE, bones.spine), (NECK[:-1], bones.neck)):
            for bone, node in (spread_over(names, nodes) if nodes else {}).items():
                self.joints[INDEX[bone]] = places[node]
        for side in SIGN:
            sided = {role: roles[f"{role}.{side}"] for role in ROLE_BONES if f"{role}.{side}" in roles}
            self._leg(side, sided)
            self._foot(side, sided)
            self._hand(side, sided["wrist"], self._arm(side, sided))

    def _limb(self, stem: str, side: str, first: Array, last: Array, bind: Array) -> None:
        pair = [INDEX[f"{stem}0{part}.{side}"] for part in (1, 2)]
        self.joints[pair], self.bind[pair] = (first, (first + last) / 2), bind

    def _surface(self, bone: str) -> Array:
        return self._points[np.isin(self._moved_by, descendants(bone))]

    def _leg(self, side: str, at: Mapping[str, Array]) -> None:
        for stem, first, last in (("upperleg", "hip", "knee"), ("lowerleg", "knee", "ankle")):
            self._limb(stem, side, at[first], at[last], between(at[last] - at[first], -Z))

    def _foot(self, side: str, at: Mapping[str, Array]) -> None:
        """It is taken to lie flat as it is, and is only turned to point ahead."""
        ankle, bones = at["ankle"], descendants(f"foot.{side}")
        foot = np.r_[self._surface(f"foot.{side}"), [ankle * [1, 1, 0] - 0.02 * self._leg_m * Y]]
        back, front = np.percentile(foot[:, 1], [70, 30])
        line = foot[foot[:, 1] <= front].mean(axis=0) - foot[foot[:, 1] >= back].mean(axis=0)
        splay = np.arctan2(line[0], -line[1])
        turn = about_z(-splay if abs(splay) < MOST_SPLAY else 0.0)
        foot = (foot - ankle) @ turn.T
        sole = foot[foot[:, 2] < foot[:, 2].min() + SOLE_SHARE * self._leg_m]
        ball = turn @ (at["toe"] - ankle) if "toe" in at else np.zeros(3)
        if not ball[1] < LEAST_BALL * foot[:, 1].min():
            # A stiff foot rolls over its very tip.
            self.rigid_toes.append(side)
            ball = np.array([0, sole[:, 1].min(), -ankle[2]])
        else:
            points, holds = self._toes[side]
            ball = _pivot(ball, (points - ankle) @ turn.T, holds, ankle[2])
        self.bind[bones], self.joints[bones[0]] = turn, ankle
        for bone in bones[1:]:
            self.joints[bone] = ankle + (ball - 0.02 * self._leg_m * (int(BONES[bone][5]) - 1) * Y) @ turn

    def _arm(self, side: str, at: Mapping[str, Array]) -> Array:
        """Returns the forearm's bind rotation."""
        upper, lower = at["elbow"] - at["shoulder"], at["wrist"] - at["elbow"]
        # With no bend to go by, the arm is taken to have been raised sideways, with no twist.
        swung = between(-Z, upper)
        frames = swung, between(upper, lower) @ swung
        if (
            angle_between(upper, lower) > BENT
            and angle_between(hinge := cross(lower, upper), swung @ X) < AS_EXPECTED
        ):
            frames = hanging(upper, hinge), hanging(lower, hinge)
        self._limb("upperarm", side, at["shoulder"], at["elbow"], inverse(frames[0]))
        self._limb("lowerarm", side, at["elbow"], at["wrist"], inverse(frames[1]))
        pair = [INDEX[f"{bone}.{side}"] for bone in ("clavicle", "shoulder01")]
        self.joints[pair] = at.get("collar", at["shoulder"]), at["shoulder"]
        if "collar" in at:
            level = np.interp(angle_between(upper, -Z), np.radians([45, 90]), [0, 1])
            self.bind[pair] = about_y(SIGN[side] * T_POSE_SHRUG * level)
        return inverse(frames[1])

    def _hand(self, side: str, wrist: Array, forearm: Array) -> None:
        chains, mirror = self._bones.fingers[side], np.array([SIGN[side], 1, 1])
        knuckles = [
            self._places[chains[each][0]] - wrist for each in FINGERS if each in chains and each != "thumb"
        ]
        hand, reach = forearm, length(self._surface(f"wrist.{side}") - wrist).max(initial=0.05 * self._leg_m)
        size = KNUCKLE_SHARE * reach
        if knuckles:
            along = np.mean(knuckles, axis=0)
            size, hand = float(length(along)), forearm @ between(along, forearm.T @ -Z)
            if len(knuckles) > 1:
                hand = inverse(hanging(along, cross(knuckles[0] - knuckles[-1], along)))
        bones = descendants(f"wrist.{side}")
        self.bind[bones], self.joints[bones] = hand, wrist
        self.bind[INDEX[f"lowerarm02.{side}"]] = about_z(twist_about_z(hand @ forearm.T) / 2) @ forearm
        for number, (finger, usual) in enumerate(HAND.items(), start=1):
            own = [INDEX[f"finger{number}-{joint}.{side}"] for joint in (1, 2, 3)]
            self.joints[own] = wrist + (size * mirror * usual) @ hand
            if finger in chains:
                self._finger(own, chains[finger], hand, mirror * np.subtract(usual[2], usual[0]), number == 1)
            if number > 1:
                self.joints[own[0] - 1] = wrist + 0.3 * (self.joints[own[0]] - wrist)

    def _finger(
        self, own: list[int], chain: Sequence[int], hand: Array, usual: Array, is_thumb: bool
    ) -> None:
        """A finger is straightened. A thumb is turned as a whole, to where Anny's lies."""
        places = list(self._places[list(chain)])
        last = self._points[self._owners == chain[-1]]
        before = places[-1] - places[-2] if len(places) > 1 else self.joints[own[2]] - self.joints[own[0]]
        tip = 2 * (last.mean(axis=0) - places[-1]) if len(last) > 2 else before
        tip = tip if angle_between(tip, before) < AS_EXPECTED else before
        places += [places[-1] + tip * step / (4 - len(chain)) for step in range(1, 5 - len(chain))]
        self.joints[own] = places[:3]
        for bone, line in zip(own, np.diff(places, axis=0), strict=True):
            line = places[2] - places[0] if is_thumb else line
            self.bind[bone] = between(hand @ line, unit(usual)) @ hand


def _pivot(joint: Array, points: Array, holds: Array, ankle_m: float) -> Array:
    """What a foot rolls over: its toe joint, or the nearest point to it that keeps the sole still.

    Toes that are partly skinned to the foot are dragged along and down as the heel rises, unless it turns
    about a point that is lower and further ahead. All is from the ankle, which is `ankle_m` above the floor.
    """
    tip = np.array([joint[0], points[:, 1].min(initial=joint[1]), -ankle_m])
    options = joint + np.array(
        [(0, ahead, down) for ahead in np.linspace(0, 1, 11) for down in (0, 0.5, 1)]
    ) * (tip - joint)
    moves = (1 - holds)[:, None] * ((points - options[:, None]) @ (about_x(TOE_OFF) - np.eye(3)).T)
    heights = points[:, 2] + ankle_m + moves[..., 2]
    slips = np.maximum(length(moves[..., :2]) * (heights < TOUCHING_M), -heights).max(axis=1, initial=0)
    return options[np.argmin(10 * np.maximum(slips - SLIP_M, 0) + length(options - joint))]
