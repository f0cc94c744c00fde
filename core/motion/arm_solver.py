"""From any aim to an arm's angles."""

import numpy as np

from core.body.skeleton import Array
from core.motion.aims import Aim, Angles, Between, Folded, Words
from core.motion.arm import (
    from_degrees,
)
from core.motion.arm_touch import hand_at
from core.motion.arm_words import folded, from_words
from core.motion.curves import blur
from core.motion.surroundings import Surroundings


def solve(aim: Aim | None, around: Surroundings, rest: Array, frames: slice, held: slice) -> Array:
    """The angles for an aim on some frames, [7] or [frames, 7]. `rest` [F, 7] is the arm left alone."""
    match aim:
        case None:
            return rest[frames]
        case Words():
            return from_words(around.arm.body, aim)
        case Angles():
            return from_degrees(aim)
        case Folded():
            return folded(around.arm.body)[aim.on_top]
        case Between():
            first, second = (solve(each, around, rest, frames, held) for each in (aim.first, aim.second))
            return first + aim.share * (second - first)
    # On the way there the place may be out of all reach, so the arm makes for the pose that it will need.
    nearest = np.clip(np.arange(frames.start, frames.stop), held.start, held.stop - 1) - held.start
    return blur(hand_at(aim, around, held)[nearest], 1)
