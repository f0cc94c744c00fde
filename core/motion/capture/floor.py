"""Finds the floor under a capture, whose own zero may be anywhere. Heights are in leg lengths."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from core.body.skeleton import Array
from core.world.curves import ease, runs

NEAR_FLOOR = 0.055
RESTING = 0.35
"""In leg lengths a second: the lowest point rises or falls slower than this while it bears the body."""
LONGEST_DIP_S, SHORTEST_STAND_S = 0.75, 0.15
DIP_SHARES = (0.1, 1 / 3)
"""Of the time spent at the commonest level: less than the first is always a dip, and more than the second
never is."""
UNEVEN = 0.2
"""Supports that differ by less than this may be one floor."""
MOST_TILT = 0.05
"""The steepest slope that is taken for a badly levelled studio, and not for a ramp."""
LEAST_HOP, HOP_S, HOP_FALL = 0.012, 0.3, 6.0
"""A small hop is at least this high and at most this long, and the hips fall at half of gravity or more."""
ON_LEGS = (0.6, 0.75)
"""With the hips this far above the lower ankle, a body passes from kneeling or sitting to standing."""


def floor_heights(lowest: Array, places: Array, standing: np.ndarray, fps: float) -> Array:
    """[F]: the floor under the body, from the height [F] of its lowest point and its places [F, 2].

    `standing` [F] marks the frames on which it is on its legs. Those show the floor best, since the feet of
    someone who kneels or lies often point through it.
    """
    resting = np.abs(np.gradient(lowest)) * fps < RESTING
    level = _level(lowest, resting, fps)
    standing = standing & (lowest < level + UNEVEN)
    if np.sum(standing & resting) < SHORTEST_STAND_S * fps:
        return np.full(len(lowest), level)
    tilt = _tilt(lowest, places, standing & resting & (lowest > level - NEAR_FLOOR))
    return tilt + _level((lowest - tilt)[standing], resting[standing], fps)


def _level(lowest: Array, resting: np.ndarray, fps: float) -> float:
    """The lowest level on which the body stays for long. A short dip under it is a fault of the capture."""
    if (heights := np.sort(lowest[resting])).size:
        stays = np.searchsorted(heights, heights + NEAR_FLOOR) - np.arange(len(heights))
        long = np.clip(LONGEST_DIP_S * fps, *np.multiply(DIP_SHARES, stays.max()))
        lowest = lowest[lowest > heights[np.argmax(stays >= long)] - NEAR_FLOOR / 2]
    # The very lowest heights are noise.
    return float(np.median(lowest[lowest < np.percentile(lowest, 5) + NEAR_FLOOR / 2]))


def _tilt(lowest: Array, places: Array, down: np.ndarray) -> Array:
    """[F]: the rise of a gently sloping plane through the frames that are `down`, if it explains them."""
    if down.sum() > 2:
        places, heights = places - places[down].mean(axis=0), lowest[down] - lowest[down].mean()
        # A straight walk says nothing about the slope across it, so that direction is left level.
        slope = np.linalg.lstsq(places[down], heights, rcond=0.2)[0]
        left = heights - places[down] @ slope
        if (
            np.hypot(*slope) < MOST_TILT
            and np.ptp(heights) > NEAR_FLOOR / 2
            and left.std() < 0.7 * heights.std()
        ):
            return places @ slope
    return np.zeros(len(lowest))


def on_legs(hips: Array, ankles: Array) -> Array:
    """[F] from 0 to 1: 1 with the legs under the body, from the heights of hips [F] and ankles [F, 2]."""
    return ease((hips - ankles.min(axis=1) - ON_LEGS[0]) / (ON_LEGS[1] - ON_LEGS[0]))


def dips(sole: Array) -> Array:
    """[F]: how far the lowest sole is under the floor, throughout each dip that is deeper than noise."""
    depth = np.maximum(-sole, 0)
    for first, end in runs(depth > 0):
        depth[first:end] *= depth[first:end].max() > NEAR_FLOOR
    return depth


def hops(sole: Array, hips: Array, fps: float) -> np.ndarray:
    """[F] of bool: in a hop, from the heights [F] of the lowest sole and of the hips.

    At the top of a small hop the feet are low and still, just as if they stood.
    """
    radius, ground = max(1, round(HOP_S * fps / 2)), sole
    for pick in (np.min, np.max):
        ground = pick(sliding_window_view(np.pad(ground, radius, "edge"), 2 * radius + 1), axis=1)
    height, found = sole - ground, np.zeros(len(sole), dtype=bool)
    for first, end in runs(height > LEAST_HOP / 2):
        if first > 0 and end < len(sole) and height[first:end].max() > LEAST_HOP:
            arc = hips[first - 1 : end + 1]
            found[first:end] = -2 * np.polyfit(np.arange(len(arc)) / fps, arc, 2)[0] > HOP_FALL
    return found
