"""Arm kinematics: seven angles, for the left arm in the chest's axes. The right arm is its mirror image.

The columns are the upper arm's swing (two) and twist, the elbow, the forearm's roll, and the wrist's flex
and sway, in radians. The swing is measured from the middle of the shoulder's range, so a straight line
between two allowed poses stays allowed, and the hand travels in an arc.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from core.body.body import Body
from core.body.collision import ARM
from core.body.rotations import (
    Z,
    about_x,
    about_y,
    about_z,
    apply,
    between,
    from_vector,
    inverse,
    length,
    twist_about_z,
    unit,
)
from core.body.skeleton import CHEST, SIGN, Array
from core.motion.tracks.arm_goals import Angles
from core.motion.tracks.pose_buffer import MIRROR, Pose
from core.world.clip import Posed
from core.world.curves import ease

SWING, TWIST, ELBOW, ROLL, FLEX, SWAY = slice(0, 2), 2, 3, 4, 5, 6
WRIST = slice(4, 7)
LIMITS = np.radians([[-130, -130, -105, 4, -95, -62, -22], [130, 130, 115, 146, 95, 68, 30]])
EASY_WRIST = np.radians([-20, 4, 0])
MIDDLE = between(-Z, unit(np.array([0.55, -0.55, -0.63])))

FASTEST_HAND_M = 0.1
"""In a tick."""
EASY_HAND_M = 0.092
UPPER_TWIST_SHARE, ROLL_SHARE = 0.6, 0.6
"""How much of each twist the lower of a segment's two bones takes, so that the skin does not wring."""


def travel_ticks(metres: float) -> float:
    """How long a hand takes over a distance, easing in and out, with its peak speed 1.5 times its mean."""
    return 1.5 * metres / EASY_HAND_M


def upper_turn(angles: Array) -> Array:
    swing = np.concatenate([angles[..., SWING], np.zeros_like(angles[..., :1])], axis=-1)
    return MIDDLE @ from_vector(swing) @ about_z(angles[..., TWIST])


def wrist_turn(angles: Array) -> Array:
    """The hand against the forearm, from [..., (roll, flex, sway)]."""
    return about_z(angles[..., 0]) @ about_y(angles[..., 1]) @ about_x(angles[..., 2])


def wrist_angles(turn: Array) -> Array:
    roll, sway = np.arctan2(turn[..., 1, 0], turn[..., 0, 0]), np.arctan2(turn[..., 2, 1], turn[..., 2, 2])
    return np.stack([roll, -np.arcsin(np.clip(turn[..., 2, 0], -1, 1)), sway], axis=-1)


def arm_angles(upper: Array, elbow: Array, wrist: Array) -> Array:
    """The seven angles, within their limits, for an upper arm's orientation and the joints below it."""
    turn = MIDDLE.T @ upper
    axis = turn[..., 2]
    sine = np.maximum(np.hypot(axis[..., 0], axis[..., 1]), 1e-9)
    size = np.arctan2(sine, axis[..., 2]) / sine
    shoulder = np.stack(
        np.broadcast_arrays(-axis[..., 1] * size, axis[..., 0] * size, twist_about_z(turn), elbow), -1
    )
    angles = np.concatenate([shoulder, np.broadcast_to(wrist, (*shoulder.shape[:-1], 3))], axis=-1)
    return np.clip(angles, *LIMITS)


def from_degrees(pose: Angles) -> Array:
    forward, out, twist, elbow, *wrist = np.radians(list(vars(pose).values()))
    return arm_angles(about_y(-out) @ about_x(-forward) @ about_z(twist), elbow, np.array(wrist))


def _drawn(upper: Array) -> Array:
    """[..., 2]: how far an upper arm's direction raises the shoulder, and brings it forward."""
    out, back, up = np.moveaxis(-upper[..., 2], -1, 0)
    return np.radians(np.stack([28 * ease((up + 0.75) / 1.9), 20 * ease(-out / 0.7) - 12 * back], axis=-1))


@dataclass(frozen=True)
class Reach:
    """Where an arm's parts are, from the chest's joint and in its axes."""

    collar: Array
    upper: Array
    lower: Array
    hand: Array
    """Orientations."""
    shoulder: Array
    elbow: Array
    wrist: Array
    palm: Array
    twist: Array
    """Of the upper arm, in radians."""


def strain(angles: Array, reach: Reach) -> Array:
    """How awkward a pose is. The steep terms are the ends of the shoulder's range."""
    out, back, up = np.moveaxis(-reach.upper[..., 2], -1, 0)
    beyond = np.maximum(back - 0.75 + 0.7 * np.maximum(up + 0.5, 0), 0) + np.maximum(-out - 0.6, 0)
    twist = np.maximum(np.abs(angles[..., TWIST]) - 1.2, 0)
    wrist = (angles[..., WRIST] - EASY_WRIST) ** 2 @ [0.03, 0.08, 0.25]
    return 0.12 * (1 + up) + 0.015 * angles[..., TWIST] ** 2 + 0.2 * twist**2 + wrist + 5 * beyond


class Arm:
    def __init__(self, body: Body) -> None:
        self.body = body
        self.collar_at = body.joint("clavicle.L") - body.joint(CHEST)
        self.collarbone = body.joint("upperarm01.L") - body.joint("clavicle.L")
        self.upper, self.lower = (
            body.span("upperarm01.L", "lowerarm01.L"),
            body.span("lowerarm01.L", "wrist.L"),
        )
        self.palm = body.spots["palm.L"].place - body.joint("wrist.L")
        parts = [body.capsules[f"{name}.L"] for name in ARM]
        self._ends = [part.ends - body.joint(part.bone) for part in parts]
        self.radii = np.array([part.radius for part in parts])

    def reach(self, angles: Array, shrug: Array) -> Reach:
        """`shrug` [..., 2] raises the shoulder and brings it forward, beyond what the arm draws."""
        upper = upper_turn(angles)
        raised, forward = np.moveaxis(shrug + _drawn(upper), -1, 0)
        collar = about_z(-forward) @ about_y(-raised)
        lower = upper @ about_x(-angles[..., ELBOW])
        hand = lower @ wrist_turn(angles[..., WRIST])
        shoulder = self.collar_at + collar @ self.collarbone
        elbow = shoulder - self.upper * upper[..., 2]
        wrist = elbow - self.lower * lower[..., 2]
        return Reach(
            collar, upper, lower, hand, shoulder, elbow, wrist, wrist + hand @ self.palm, angles[..., TWIST]
        )

    def capsules(self, reach: Reach) -> Array:
        """[..., 3, 2, 3]: the ends of the upper arm, the forearm and the hand."""
        # The upper arm's capsule rides on the higher of its two bones, which takes only part of the twist.
        higher = reach.upper @ about_z(-UPPER_TWIST_SHARE * reach.twist)
        places, turns = (reach.shoulder, reach.elbow, reach.wrist), (higher, reach.lower, reach.hand)
        parts = zip(places, turns, self._ends, strict=True)
        return np.stack([place[..., None, :] + ends @ inverse(turn) for place, turn, ends in parts], axis=-3)

    def fingertips(self, reach: Reach) -> Array:
        return reach.wrist + apply(reach.hand, 2.35 * self.palm * Z)

    def way(self, first: Array, last: Array) -> float:
        """How far the fingertips travel from one pose to another."""
        poses = first + np.linspace(0, 1, 6)[:, None] * (last - first)
        return float(length(np.diff(self.fingertips(self.reach(poses, np.zeros(2))), axis=0)).sum())

    def read(self, posed: Posed, side: str) -> tuple[Array, Array]:
        """The inverse of `write`: the angles and the shrug that come nearest to an arm as it is posed."""
        chest, collar, upper, lower, hand = (
            posed.turn(bone) * (1 if SIGN[side] > 0 else MIRROR)
            for bone in (
                CHEST,
                *(f"{name}.{side}" for name in ("clavicle", "upperarm02", "lowerarm01", "wrist")),
            )
        )
        collar, elbow, upper = inverse(chest) @ collar, inverse(upper) @ lower, inverse(chest) @ upper
        angles = arm_angles(
            upper, np.arctan2(elbow[:, 1, 2], elbow[:, 2, 2]), wrist_angles(inverse(lower) @ hand)
        )
        x, y, z = collar[..., 0].T
        return angles, np.column_stack([np.arcsin(np.clip(z, -1, 1)), np.arctan2(-y, x)]) - _drawn(upper)

    def write(self, pose: Pose, side: str, angles: Array, shrug: Array) -> None:
        reach = self.reach(angles, shrug)
        twist, roll = about_z(UPPER_TWIST_SHARE * angles[:, TWIST]), about_z(ROLL_SHARE * angles[:, ROLL])
        turns = {
            "clavicle": reach.collar,
            "upperarm01": inverse(reach.collar) @ reach.upper @ inverse(twist),
            "upperarm02": twist,
            "lowerarm01": about_x(-angles[:, ELBOW]),
            "lowerarm02": roll,
            "wrist": inverse(roll) @ wrist_turn(angles[:, WRIST]),
        }
        for bone, turn in turns.items():
            pose.set(f"{bone}.{side}", turn if SIGN[side] > 0 else turn * MIRROR)


@lru_cache(maxsize=64)
def arm_of(body: Body) -> Arm:
    return Arm(body)
