"""Converts one key of a pose or gesture, given in body words or controls, into goals for each channel."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from core.body.body import Body
from core.body.rotations import X
from core.body.skeleton import CHEST, SIGN, Array
from core.motion.solve.arms.fingers import hand_shape
from core.motion.solve.arms.ik_body_words import from_words
from core.motion.solve.arms.kinematics import arm_of
from core.motion.solve.legs.lifted_legs import lift_legs
from core.motion.tracks.arm_goals import Aim, Angles, Between, Folded, Touch, Words
from core.motion.tracks.footwork import OTHER
from core.motion.tracks.goal_tracks import PELVIS, SHIFT, SPINE, TRUNK_COLUMNS
from core.motion.verbs.touches.marks import MARKS, mark_on
from core.world.expressions import face_of
from grammars.vocabulary import FACE_KEYS, FINGERS

# Degrees of (nod down, turn left, tilt right).
HEAD = {
    "pitch": (0, {"up": -26, "down": 28, "level": 0}),
    "turn": (1, {"left": 48, "right": -48, "ahead": 0}),
    "tilt": (2, {"left": -18, "right": 18, "level": 0}),
}
TRUNK = {
    "bend": (0, {"forward": 46, "back": -16, "upright": 0}),
    "twist": (1, {"left": 34, "right": -34, "none": 0}),
    "side": (2, {"left": -20, "right": 20, "none": 0}),
}
HIPS_SHARE = np.array([0.55, 0.2, 0.0])
SHRUG = np.radians([38, 8])
KNEE_STOOP = np.array([*np.radians([30, 0, 0, 34, 0, 0]), 0, 0.03, -0.06])
"""What brings a standing person's hands down to their knees."""
PELVIS_LIMITS, SHIFT_LIMITS = (
    np.radians([[-12, -25, -8], [45, 25, 8]]),
    np.array([[-0.06, -0.08, -0.35], [0.06, 0.05, 0]]),
)
EASY_UPPER_ARM = {"hip": "down_out", "chest": "down", "belly": "down", "chin": "down", "mouth": "down"}
EASY_UPPER_ARM |= {"upper_arm": "down", "elbow": "down"}
ARM_SPOTS = ("upper_arm", "elbow")
OFFERED_ARM = Angles(forward=32, out=0, elbow=14)
"""An arm that the other hand is to hold comes forward to meet it."""
FIST_UNDER_CHIN_M = np.array([0, -0.018, -0.035])
"""The curled fingers meet the chin, so the palm is below it."""
SHARED_APART_M = {"back_of_head": 0.06, "head_top": 0.05, "chest": 0.07, "belly": 0.095}
"""How far to each side two palms on one landmark go, where their fingers point at each other."""
PLACING = ("dir", "upper", "forearm", "elbow", "level")
ARM_CONTROLS = ("upper_arm_fk", "forearm_fk", "hand_fk")


@dataclass
class Stance:
    """What a key asks of each channel that it speaks of. Arms are by side, and None leaves one alone."""

    arms: dict[str, Aim | None] = field(default_factory=dict)
    tracks: dict[str, Array] = field(default_factory=dict)
    """head, trunk, face, eyes, and sided shoulder and fingers."""
    posture: str | None = None
    others: dict[tuple[str, str], Any] = field(default_factory=dict)
    """Controls that no channel speaks for, which become keys."""

    def towards(self, other: "Stance", share: float) -> "Stance":
        """Part of the way to another stance. Faces and fingers go all the way."""
        arms = {
            side: aim if aim is self.arms.get(side) else Between(self.arms.get(side), aim, share)
            for side, aim in other.arms.items()
        }
        tracks = {
            name: value
            if name.startswith(("face", "fingers"))
            else (1 - share) * self.tracks.get(name, 0) + share * value
            for name, value in other.tracks.items()
        }
        return replace(other, arms=arms, tracks=tracks)


class StanceReader:
    """Reads keys in order: a part keeps its words, and a control its value, until a key changes them."""

    def __init__(self, body: Body) -> None:
        self.body = body
        self.words: dict[str, Any] = {}
        self.controls: dict[tuple[str, str], Any] = {}
        self._aims: dict[Aim, Aim] = {}

    def read(self, spec: Mapping[str, Any], controls: Mapping[str, Mapping[str, Any]]) -> Stance:
        for part, words in spec.items():
            if isinstance(words, str):
                self.words[part] = words
            else:
                self.words[part] = (
                    _updated(self.words.get(part, {}), words)
                    if part.startswith("arm")
                    else {**self.words.get(part, {}), **words}
                )
                self.controls = {
                    key: value for key, value in self.controls.items() if not _is_arm(key[0], part)
                }
        if any("hand" in spec.get(f"arm.{side}", ()) for side in SIGN) and "hands" not in spec:
            self.words.pop("hands", None)
        for name, channels in controls.items():
            self.controls |= {(name, channel): value for channel, value in channels.items()}
        stance = Stance(posture=self.words.get("posture"))
        self._read_words(stance)
        self._read_controls(stance)
        if stance.others:
            goal = np.zeros(TRUNK_COLUMNS)
            stance.others, goal[SHIFT] = lift_legs(self.body, stance.others)
            stance.tracks["trunk"] = stance.tracks.get("trunk", 0) + goal
        # An arm that has not changed keeps the very same aim, which is how a hold is recognised.
        stance.arms = {side: aim and self._aims.setdefault(aim, aim) for side, aim in stance.arms.items()}
        return stance

    def _read_words(self, stance: Stance) -> None:
        words = self.words
        if "head" in words:
            stance.tracks["head"] = _angles(HEAD, words["head"])
        if "trunk" in words:
            angles = _angles(TRUNK, words["trunk"])
            stance.tracks["trunk"] = np.concatenate(
                [angles * (1 - HIPS_SHARE), angles * HIPS_SHARE, np.zeros(3)]
            )
        for side in SIGN:
            arm = words.get(f"arm.{side}", {})
            if "shoulders" in words:
                stance.tracks[f"shoulder.{side}"] = SHRUG * (words["shoulders"] == "up")
            if aim := self._arm(side, arm):
                stance.arms[side] = aim
            if "shape" in arm or isinstance(aim, Touch):
                stance.tracks[f"fingers.{side}"] = (
                    hand_shape(arm["shape"]) if "shape" in arm else hand_shape("flat", 0.7)
                )
            if arm.get("hand", "").startswith("knee"):
                stance.tracks["trunk"] = KNEE_STOOP * ([1] * 6 + [self.body.scale] * 3)

    def _arm(self, side: str, arm: Mapping[str, Any]) -> Aim | None:
        body, hands = self.body, self.words.get("hands")
        said = {name: word for name, word in arm.items() if name not in ("hand", "shape", "offset")}
        if hands == "together":
            return self._palms_together(side)
        if all(self.words.get(f"arm.{each}", {}).get("hand", "").startswith(ARM_SPOTS) for each in SIGN):
            return Folded(on_top=side == "R")
        if "hand" in arm:
            name = arm["hand"]
            if name not in body.spots and (name not in MARKS or f"{name}.L" in body.spots):
                name += "." + (OTHER[side] if name in ARM_SPOTS else side)
            if name in (f"upper_arm.{side}", f"elbow.{side}"):
                name = name[:-1] + OTHER[side]  # No hand reaches its own arm.
            upper = arm.get("upper", EASY_UPPER_ARM.get(name.partition(".")[0]))
            spot = body.spots.get(name) or mark_on(body, name, side)
            place = spot.place
            if self.words.get(f"arm.{OTHER[side]}", {}).get("hand") == arm["hand"] and not place[0]:
                place = place + SIGN[side] * SHARED_APART_M.get(name, 0.024) * body.scale * X
            place = place + np.multiply(arm.get("offset", 0), [SIGN[side], -1, 1]) / 100 * body.scale
            if name == "chin" and arm.get("shape") == "fist":
                place = place + FIST_UNDER_CHIN_M * body.scale
            return Touch(spot.bone, tuple(place), tuple(spot.normal), arm.get("fingers"), upper)
        if hands == "apart" and not any(name in arm for name in PLACING):
            said |= {"upper": "down", "forearm": "forward_out"}
        if said and not any(name in said for name in PLACING):
            said["upper"] = "down"
        if not said and self.words.get(f"arm.{OTHER[side]}", {}).get("hand", "").startswith(ARM_SPOTS):
            return OFFERED_ARM
        return Words(**said) if said else None

    def _palms_together(self, side: str) -> Touch:
        """They meet in the middle, at the height and as far forward as the arms' other words put them."""
        body, arms = self.body, [self.words.get(f"arm.{each}", {}) for each in SIGN]
        placed = [
            Words(**{name: arm[name] for name in PLACING if name in arm})
            for arm in arms
            if set(arm) & set(PLACING)
        ]
        rig, shoulder = arm_of(body), body.joint("upperarm01.L") * [0, 1, 1]
        palms = [
            rig.reach(from_words(body, each), np.zeros(2)).palm
            for each in placed or [Words(level="chest", elbow="bent")]
        ]
        line = (np.mean(palms, axis=0) + body.joint(CHEST)) * [0, 1, 1] - shoulder
        if line[2] < 0.8 * body.arm:
            line[1] = min(line[1], body.spots["belly"].place[1] - shoulder[1] - 0.13 * body.scale)
        place = shoulder + line * min(
            1, (1.08 if line[2] > 0.8 * body.arm else 0.92) * body.arm / np.linalg.norm(line)
        )
        fingers = next((arm["fingers"] for arm in arms if "fingers" in arm), None)
        return Touch(CHEST, tuple(place), (SIGN[side], 0, 0), fingers)

    def _read_controls(self, stance: Stance) -> None:
        tracks = stance.tracks
        for (name, channel), value in self.controls.items():
            stem, _, side = name.partition(".")
            if name in ("head", "neck"):
                tracks["head"] = tracks.get("head", 0) + np.radians(value)
            elif name in ("chest", "hips", "torso"):
                tracks["trunk"] = tracks.get("trunk", 0) + self._trunk(
                    name, channel, np.array(value, dtype=float)
                )
            elif stem == "shoulder":
                tracks[name] = np.radians(np.clip(value[:2], -15, 25))
            elif channel in ("curl", "spread"):
                fingers = tracks[f"fingers.{side}"] = tracks.get(
                    f"fingers.{side}", hand_shape("relaxed")
                ).copy()
                fingers[FINGERS.index(stem) if channel == "curl" else -1] = (
                    value if channel == "curl" else value / 12
                )
            elif name in FACE_KEYS:
                tracks["face"] = tracks.get("face", 0) + face_of({name: value})
            elif stem in ARM_CONTROLS:
                stance.arms[side] = self._arm_angles(side)
            elif (stem, channel) == ("hand_ik", "loc"):
                place = self.body.spots[f"palm.{side}"].place + np.array(value) * self.body.scale
                stance.arms[side] = Touch("root", tuple(place))
            else:
                stance.others[name, channel] = (
                    tuple(np.array(value) * self.body.scale) if channel == "loc" else value
                )

    def _trunk(self, name: str, channel: str, value: Array) -> Array:
        goal = np.zeros(TRUNK_COLUMNS)
        if channel == "loc":
            goal[SHIFT] = np.clip(value, *SHIFT_LIMITS) * self.body.scale
        elif name == "chest":
            goal[SPINE] = np.radians(value)
        else:
            # What the hips can't take of a turn of the whole torso, the spine does.
            goal[PELVIS] = np.clip(np.radians(value), *PELVIS_LIMITS)
            goal[SPINE] = (np.radians(value) if name == "torso" else 0) - goal[PELVIS]
        return goal

    def _arm_angles(self, side: str) -> Angles:
        easy = {"upper_arm_fk": (0, 0, 10), "forearm_fk": (15, 0, 0), "hand_fk": (0, 0, 0)}
        upper, lower, hand = (
            self.controls.get((f"{name}.{side}", "rot"), easy[name]) for name in ARM_CONTROLS
        )
        return Angles(upper[0], upper[2], upper[1], lower[0], lower[1] + hand[1], hand[0], hand[2])


def _is_arm(control: str, part: str) -> bool:
    return (
        part.startswith("arm") and control.startswith((*ARM_CONTROLS, "hand_ik")) and control[-1] == part[-1]
    )


def _updated(old: Mapping[str, str], new: Mapping[str, str]) -> dict[str, str]:
    """An arm's words after a key. New words displace the old ones that they would contradict."""
    displaces = {
        "hand": (*PLACING, "palm", "fingers", "offset"),
        "dir": ("hand", "upper", "forearm", "level"),
        "upper": ("hand", "dir", "level"),
        "forearm": ("hand", "dir", "elbow", "level"),
        "elbow": ("hand", "forearm"),
        "level": ("hand", "dir", "upper", "forearm"),
    }
    gone = {name for word in new for name in displaces.get(word, ())}
    return {**{name: word for name, word in old.items() if name not in gone}, **new}


def _angles(table: Mapping[str, tuple[int, Mapping[str, int]]], words: Mapping[str, str]) -> Array:
    angles = np.zeros(3)
    for name, word in words.items():
        angles[table[name][0]] = table[name][1][word]
    return np.radians(angles)
