"""Inverse kinematics for an arm: turns any goal from `tracks.arm_goals` into the arm's seven angles."""

import numpy as np

from core.body.rotations import about_x
from core.body.skeleton import CHEST, Array
from core.motion.solve.arms.ik_body_words import folded, from_words
from core.motion.solve.arms.ik_touch import hand_at
from core.motion.solve.arms.kinematics import ELBOW, WRIST, arm_angles, from_degrees, upper_turn
from core.motion.solve.arms.obstacles import Obstacles
from core.motion.tracks.arm_goals import Aim, Angles, Between, Folded, Joints, Touch, Words
from core.motion.tracks.key_blending import Keys, follow
from core.world.curves import blur

STEADY_BONES = (CHEST, "head")


def through_aims(keys: Keys[Aim], around: Obstacles, rest: Array, ticks: Array) -> Array:
    """The angles [F, 7] of an arm that passes through keyed aims."""
    return follow(keys, ticks, rest, lambda aim, frames, held: solve(aim, around, rest, frames, held))


def solve(aim: Aim | None, around: Obstacles, rest: Array, frames: slice, held: slice) -> Array:
    """The angles for an aim on some frames, [7] or [frames, 7]. `rest` [F, 7] is the arm left alone."""
    match aim:
        case None:
            return rest[frames]
        case Words():
            angles = from_words(around.arm.body, aim)
            if not around.stoop.any():
                return angles
            upright = about_x(-around.stoop[frames]) @ upper_turn(angles)
            return arm_angles(upright, angles[ELBOW], angles[WRIST])
        case Angles():
            return from_degrees(aim)
        case Joints():
            return np.array(aim.angles)
        case Folded():
            return folded(around.arm.body)[aim.on_top]
        case Between():
            first, second = (solve(each, around, rest, frames, held) for each in (aim.first, aim.second))
            return first + aim.share * (second - first)
    if isinstance(aim, Touch) and aim.bone in STEADY_BONES:
        # A gesture comes back to such a place again and again, so it is tracked once, to the clip's end.
        if aim not in around.tracked:
            around.tracked[aim] = held.start, hand_at(aim, around, slice(held.start, len(rest)))
        since, track = around.tracked[aim]
    else:
        since, track = held.start, hand_at(aim, around, held)
    # On the way there the place may be out of all reach, so the arm makes for the pose that it will need.
    nearest = np.clip(np.arange(frames.start, frames.stop), held.start, held.stop - 1)
    return blur(track[np.maximum(nearest - since, 0)], 1)
