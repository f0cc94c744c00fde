"""What the study measures on a move's clip and in its line."""

import re
from collections.abc import Sequence

import numpy as np

from core.body.rotations import Y, about_z, apply
from core.body.skeleton import CHEST, SIGN
from core.lab.study.moves import Row
from core.models.speaker import line_rules
from core.world.clip import Clip
from core.world.performance import Performance

WALKS = ("walk", "walk_to")
LEAST_SPEED_MS, LEAST_WALK_S = 0.2, 1.0
"""Slower is a shift of weight, and shorter holds no whole swing."""
UPRIGHT = 0.5
"""The cosine of the chest's angle from the vertical, under which a body counts as lying."""
UNMEASURED: Row = {"arm_swing_deg": None, "head_drop_deg": None}
_LOOP = re.compile(r"\b([\w']+)(?: \1\b){2}|([^\W\d]{1,12}?)\2{4}")
"""A word three times running, or a few letters five times."""


def body_measures(performance: Performance) -> Row:
    """Of the one who moves. A measure is None where it does not apply."""
    clip, walking = performance.clips[performance.who], np.zeros(performance.frames, bool)
    for span in performance.spans:
        walking[span.start : span.end] |= span.verb in WALKS
    return {
        "arm_swing_deg": _arm_swing(clip, walking),
        "head_drop_deg": _head_drop(clip),
        "beats": [span.verb for span in performance.spans],
    }


def is_repeat(line: str, earlier: Sequence[str]) -> bool:
    """Whether the line repeats an earlier one, or loops within itself."""
    loops = line_rules.stutters(line) or _LOOP.search(" ".join(line_rules.words(line)))
    return bool(loops) or line_rules.repeats(line, earlier)


def _arm_swing(clip: Clip, walking: np.ndarray) -> float | None:
    """Degrees from back to front of an upper arm: the lower hand's, as the other may be gesturing."""
    speed = np.linalg.norm(np.diff(clip.path[:, :2], axis=0, prepend=clip.path[:1, :2]), axis=1) * clip.fps
    frames = walking & (speed > LEAST_SPEED_MS)
    if frames.sum() < LEAST_WALK_S * clip.fps:
        return None
    side = min(SIGN, key=lambda side: clip.posed.place(f"wrist.{side}")[frames, 2].mean())
    arm = clip.posed.place(f"lowerarm01.{side}") - clip.posed.place(f"upperarm01.{side}")
    _, back, up = apply(about_z(-clip.path[:, 2]), arm)[frames].T
    return round(float(np.ptp(np.percentile(np.degrees(np.arctan2(-back, -up)), (5, 95)))), 2)


def _head_drop(clip: Clip) -> float | None:
    """The mean of the degrees by which the face points below the level, while the body is not lying."""
    frames = clip.posed.turn(CHEST)[:, 2, 2] > UPRIGHT
    if not frames.any():
        return None
    ahead = clip.posed.turn("head")[frames] @ -Y
    return round(float(np.degrees(np.arcsin(np.clip(-ahead[:, 2], -1, 1))).mean()), 2)
