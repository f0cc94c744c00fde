"""Collision avoidance for the arms, against the body, the floor and each other.

An arm that would pass through something is blended towards a safe pose, just far enough to clear it. Pushing
out along contact normals flips sides when an arm goes deep; blending never does, and it stays within the
joint limits.
"""

from collections.abc import Callable, Mapping
from functools import partial
from itertools import product

import numpy as np

from core.body.skeleton import SIGN, Array
from core.motion.solve.arms.kinematics import from_degrees
from core.motion.solve.arms.obstacles import Frames, Obstacles, arms_overlap
from core.motion.tracks.arm_goals import Angles
from core.motion.tracks.goal_tracks import GoalTracks
from core.world.curves import cover

CLEAR_POSES = tuple(
    from_degrees(pose)
    for pose in (
        Angles(forward=35, out=66, twist=15, elbow=55),
        Angles(forward=75, out=30, twist=20, elbow=95),
        Angles(forward=125, out=30, twist=0, elbow=35),
        Angles(forward=-20, out=70, twist=10, elbow=60),
    )
)
DETOURS = np.array([0.03, 0.07, 0.13, 0.22, 0.35, 0.55, 0.8])
GRAZE_M = 0.006
HARM_LEFT = (0.05, 0.5, 1.0)
"""In each round, a detour is kept if it leaves less than this share of the overlap."""

Depth = Callable[[Array, Frames], Array]
"""How deep in something arms are, given their angles on some frames: [..., F, 7] or [..., F, 2, 7]."""


def keep_clear(
    tracks: dict[str, Array],
    around: Mapping[str, Obstacles],
    sheet: GoalTracks,
    freedom: Mapping[str, Array],
    contact: Mapping[str, Array],
) -> None:
    """`freedom` [F] is how far each frame may change, and `contact` [F] how much a hand is on its mark."""

    def in_body(side: str, angles: Array, frames: Frames) -> Array:
        here = around[side]
        return here.depth(here.arm.reach(angles, here.shrug[frames]), frames, other_arm=False)

    def in_each_other(angles: Array, frames: Frames) -> Array:
        arm = around["L"].arm
        return arms_overlap(
            arm, *(arm.reach(angles[..., n, :], around[side].shrug[frames]) for n, side in enumerate(SIGN))
        )

    def in_anything(angles: Array, frames: Frames) -> Array:
        alone = (in_body(side, angles[..., n, :], frames) for n, side in enumerate(SIGN))
        return np.max([*alone, in_each_other(angles, frames)], axis=0)

    for side in SIGN:
        # A hand leaves its mark only if there is no other way round.
        own = freedom[side]
        for free in (own * (1 - contact[side]), own) if contact[side].any() else (own,):
            tracks[side] = _cleared(tracks[side], partial(in_body, side), sheet, free)
    both = np.stack([tracks[side] for side in SIGN], axis=1)
    if in_each_other(both, slice(None)).max() > GRAZE_M:
        free = np.minimum(*freedom.values())
        tracks.update(zip(SIGN, _cleared(both, in_anything, sheet, free).swapaxes(0, 1), strict=True))


def _cleared(track: Array, depth_of: Depth, sheet: GoalTracks, freedom: Array) -> Array:
    """One pose's detour can lead further in, as from a hand on a knee, so each is kept only if it helps."""
    track, depth, spare = track.copy(), depth_of(track, slice(None)), [1] * (track.ndim - 1)
    for good_enough, clear in product(HARM_LEFT, CLEAR_POSES):
        if not (frames := np.flatnonzero(depth > GRAZE_M)).size:
            break
        tried = track[frames] + DETOURS.reshape(-1, 1, *spare) * (clear - track[frames])
        needed = np.zeros(len(track))
        needed[frames] = DETOURS[np.argmin(np.maximum(depth_of(tried, frames), GRAZE_M / 2), axis=0)]
        share = freedom * cover(needed, sheet.frames(2 + 6 * needed.max()))
        moved = np.flatnonzero(share)
        detoured = track[moved] + share[moved].reshape(-1, *spare) * (clear - track[moved])
        after = depth_of(detoured, moved)
        for run in np.split(np.arange(len(moved)), np.flatnonzero(np.diff(moved) > 1) + 1):
            if _harm(after[run]) < good_enough * _harm(depth[moved[run]]):
                track[moved[run]], depth[moved[run]] = detoured[run], after[run]
    return track


def _harm(depth: Array) -> float:
    return float(np.sum(np.maximum(depth - GRAZE_M, 0) ** 2))
