"""Converts an imported rig's rest pose and bone axes to ours.

Limbs are aimed by where their joints are, which no rest pose affects. The trunk, head, hands and feet need a
pose in which they are known to be straight: the rest pose if a person stands in it, and otherwise the frames
in which the performer stands best.
"""

from collections.abc import Mapping

import numpy as np

from core.body.rotations import (
    X,
    Y,
    Z,
    across,
    angle_between,
    apply,
    between,
    cross,
    hanging,
    inverse,
    length,
    unit,
)
from core.body.skeleton import SIGN, Array
from core.motion.capture.axes import AXES, nearest_axis, stature
from core.motion.capture.joints import finger_joints
from core.motion.capture.recording import Recording
from core.world.curves import ease

STANDS_WITHIN = np.radians(35)
SQUARE_WITHIN = np.radians(12)
"""A rest pose that stands this near to an axis is meant to stand along it."""
STRAIGHT, BENT = np.radians(10), np.radians(35)
"""Between these, a limb's hinge passes from what the rig says to what the bend shows."""
RIG_HINGE_WEIGHT = 0.02
BEST_SHARE = 0.15
"""Of the frames: those that stand best, or those with a foot at its lowest and stillest."""
FLAT_WITHIN = np.radians(25)
TOE_SLOPES = np.radians([-55, 5])
"""From the ankle to the ball of a foot that is flat."""
KNUCKLE_SHARE = 0.25
"""Knuckles are at least this share of the forearm from the wrist."""
T_POSE, A_POSE = np.radians(70), np.radians(20)


def _mean_rotation(rotations: Array) -> Array:
    left, _, right = np.linalg.svd(rotations.mean(axis=0))
    return left @ np.diag([1, 1, np.linalg.det(left @ right)]) @ right


def _best(scores: Array) -> Array:
    return np.argsort(-scores)[: max(1, round(BEST_SHARE * len(scores)))]


class Rig:
    """`recording` has Z up."""

    def __init__(self, recording: Recording, joints: Mapping[str, int]) -> None:
        self.recording, self.joints = recording, joints
        rest, up = recording.rest, unit(stature(recording.rest, joints))
        self.stands = self._stands(rest, up)
        if self.stands:
            square = AXES[nearest_axis(up)]
            up = square if angle_between(up, square) < SQUARE_WITHIN else up
            self._places, self._turns = rest[None], np.tile(np.eye(3), (1, len(rest), 1, 1))
        else:
            frames, up = _best(stature(recording.places, joints)[:, 2]), Z
            self._places, self._turns = recording.places[frames], recording.turns[frames]
        self._facing = hanging(-up, self._line(self._places, "hip.R", "hip.L"))

    def _line(self, places: Array, first: str, last: str) -> Array:
        return places[..., self.joints[last], :] - places[..., self.joints[first], :]

    def _stands(self, rest: Array, up: Array) -> bool:
        rising = [self._line(rest, "hip.L", "head") + self._line(rest, "hip.R", "head")]
        for side in SIGN:
            rising += [
                self._line(rest, f"{a}.{side}", f"{b}.{side}")
                for a, b in (("knee", "hip"), ("ankle", "knee"))
            ]
        widths = (self._line(rest, f"{role}.R", f"{role}.L") for role in ("hip", "shoulder"))
        return bool(max(*angle_between(np.array(rising), up), angle_between(*widths)) < STANDS_WITHIN)

    @property
    def rest_name(self) -> str:
        if not self.stands:
            return "no standing rest pose"
        out = angle_between(self._line(self._places[0], "shoulder.L", "elbow.L"), -self._facing[0, :, 2])
        return (
            "a T-pose" if out > T_POSE else "an A-pose" if out > A_POSE else "a rest pose with hanging arms"
        )

    def _carried(self, joint: int, straight: Array) -> Array:
        """A part on every frame, given how it is turned in the reference pose."""
        return self.recording.turns[:, joint] @ _mean_rotation(inverse(self._turns[:, joint]) @ straight)

    def _swung(self, first: str, last: str) -> Array:
        """A bone of the reference pose, as if it had swung there from hanging with no twist."""
        return between(-self._facing[..., 2], self._line(self._places, first, last)) @ self._facing

    def trunk(self, part: str) -> Array:
        return self._carried(self.joints[part], self._facing)

    def limb(self, top: str, middle: str, end: str, way: int) -> tuple[Array, Array]:
        """Its two bones, about one hinge. `way` is 1 for a knee and −1 for an elbow."""
        places, bone = self.recording.places, self.recording.parents[self.joints[middle]]
        upper, lower = unit(self._line(places, top, middle)), unit(self._line(places, middle, end))
        shown, trust = (
            way * cross(upper, lower),
            ease((angle_between(upper, lower) - STRAIGHT) / (BENT - STRAIGHT)),
        )
        turns, assumed = self.recording.turns[:, bone], self._carried(bone, self._swung(top, middle)) @ X
        own = apply(inverse(turns), trust[:, None] * shown + RIG_HINGE_WEIGHT * assumed).mean(axis=0)
        hinge = unit(across(turns @ own, upper)) * (1 - trust)[:, None] + trust[:, None] * unit(shown)
        return hanging(upper, hinge), hanging(lower, hinge)

    def fingers(self, side: str) -> dict[str, list[int]]:
        """The joints of each finger from its knuckle, and of the thumb from the wrist."""
        wrist = self.joints[f"wrist.{side}"]
        forearm = length(self._line(self._places[0], f"elbow.{side}", f"wrist.{side}"))
        far = length(self._places[0] - self._places[0, wrist]) > KNUCKLE_SHARE * forearm
        return {
            finger: [joint for joint in joints if far[joint] or finger == "thumb"]
            for finger, joints in finger_joints(self.recording, wrist).items()
        }

    def hand(self, side: str) -> Array:
        wrist, fingers = self.joints[f"wrist.{side}"], self.fingers(side)
        reach = self._places - self._places[:, wrist, None]
        if not all(knuckles := [fingers[each] for each in ("index", "middle", "little")]):
            return self._carried(wrist, self._swung(f"elbow.{side}", f"wrist.{side}"))
        index, middle, little = (reach[:, each[0]] for each in knuckles)
        return self._carried(wrist, hanging(middle, cross(index - little, middle)))

    def foot(self, side: str) -> Array:
        """Flat is how it lies when it bears weight, since rest poses often tip the feet with the legs."""
        ankle, toe = self.joints[f"ankle.{side}"], f"toe.{side}"
        # Splayed legs take their feet with them; a shin that leans forward or back does not.
        shin = across(self._line(self._places, f"knee.{side}", f"ankle.{side}"), self._facing[..., 1])
        foot = self._carried(ankle, between(-self._facing[..., 2], shin) @ self._facing)
        places = self.recording.places[:, ankle]
        speeds = length(np.gradient(places, axis=0)) * self.recording.fps
        up = unit(np.median(foot[_best(-places[:, 2] - 0.1 * speeds), 2], axis=0))
        ahead = -Y
        if toe in self.joints:
            ahead = unit(
                apply(inverse(foot), self._line(self.recording.places, f"ankle.{side}", toe)).mean(0)
            )
        # Far from the rest pose's own flat, the performer is on tiptoe or lying, unless that pose is odd.
        if angle_between(up, Z) > FLAT_WITHIN and TOE_SLOPES[0] < np.arcsin(ahead[2]) < TOE_SLOPES[1]:
            up = Z
        left = cross(up, ahead) if length(across(ahead, up)) > 0.5 else X
        return foot @ hanging(-up, left)

    def shrug(self, side: str, chest: Array) -> Array:
        """[F, 2]: how far the shoulder is raised and brought forward from where it is in the reference."""
        line = ("chest", f"shoulder.{side}")
        now = apply(inverse(chest), self._line(self.recording.places, *line))
        then = apply(inverse(self._facing), self._line(self._places, *line)).mean(axis=0)
        collarbone = length(self._line(self._places[0], "shoulder.R", "shoulder.L")) / 2
        return np.arcsin(np.clip((now - then)[:, [2, 1]] * [1, -1] / collarbone, -0.7, 0.7))
