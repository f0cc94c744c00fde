"""Removes intersections after retargeting.

Legs that cleared each other and the trunk on the performer may pass through them on a stouter body.
"""

from collections.abc import Mapping, Sequence
from itertools import product

import numpy as np

from core.body.body import Body
from core.body.collision import LEGS, segment_distance, touching_distances
from core.body.rotations import X, about_x, about_z, dot
from core.body.skeleton import INDEX, NECK, SIGN, SPINE, Array
from core.motion.solve.legs.feet import Foot
from core.motion.solve.legs.ik import solve_leg
from core.motion.solve.trunk import SPINE_SHARES
from core.motion.tracks.pose_buffer import Pose
from core.world.clip import Posed
from core.world.curves import cover, ease, runs
from core.world.solids import Solids

CROSSING = tuple(product(("thigh.L", "shin.L"), ("thigh.R", "shin.R")))
FOLDING = tuple(product(LEGS, ("ribs", "chest", "head")))
GRAZE_M = 0.008
DETOURS = [size * about_z(turn * np.pi / 4) @ X for size in (0.05, 0.1, 0.17) for turn in range(8)]
"""In leg lengths, the shortest first."""
FREE_AT_M = 0.025
"""A foot this far off the floor can be moved all the way."""
WORTH_IT = 0.75
"""A longer detour must leave less than this share of the overlap."""
UNFOLDINGS, MOST_UNFOLD = 3, np.radians(15)
UNFOLD_LEVER = 0.1
"""In body heights: how far a radian of the spine takes the ribs from a thigh."""
INNER_EDGES = np.array([[0, 1], [1, 3]])
"""Of a sole: from the heel to the inside of the ball, and on to the tip."""
SHOES_APART_M = (0.013, 0.03)
"""Soles that come within the first are parted to the second."""
LEANING = ("ribs", "chest", "head")
LEANINGS, LEAN_LEVER = 5, 0.16


def _depth(posed: Posed, pairs: Sequence[tuple[str, str]]) -> Array:
    """[F]: the deepest overlap among these capsules, beyond a graze."""
    touching = touching_distances(posed.body)
    depths = [touching[pair] - segment_distance(*map(posed.capsule, pair)) for pair in pairs]
    return np.maximum(np.max(depths, axis=0) - GRAZE_M, 0)


def unfold(pose: Pose, radius: int) -> None:
    """Straighten the back where a knee comes up into the trunk."""
    for _ in range(UNFOLDINGS):
        if not (depth := _depth(pose.posed(), FOLDING)).any():
            return
        angle = cover(np.minimum(depth / (UNFOLD_LEVER * pose.body.height), MOST_UNFOLD), radius)
        pose.local[:, [INDEX[bone] for bone in SPINE]] @= about_x(-angle[:, None] * SPINE_SHARES)


def _crowding(body: Body, feet: Mapping[str, Foot]) -> Array:
    """[F]: how much further apart the shoes should be, where ones wider than the performer's would touch."""
    left, right = (feet[side].sole(body, side)[:, INNER_EDGES] for side in SIGN)
    gaps = segment_distance(left[:, :, None], right[:, None]).min(axis=(1, 2))
    return (gaps < SHOES_APART_M[0]) * (SHOES_APART_M[1] - gaps)


def parting(body: Body, feet: Mapping[str, Foot], left: Array, radius: int) -> Array:
    """[F]: how much further out to put each foot. Feet that are crossed stay so."""
    wanted = _crowding(body, feet) / 2 * (dot(feet["L"].ankle - feet["R"].ankle, left) > 0)
    return cover(wanted, radius)


def step_over(body: Body, feet: Mapping[str, Foot], radius: int) -> None:
    """Raise a foot that is in the air where it would still brush the other."""
    for _ in range(UNFOLDINGS):
        if not (needed := cover(_crowding(body, feet), radius)).any():
            return
        heights = {side: feet[side].sole(body, side)[..., 2].min(axis=1) for side in SIGN}
        for side, other in ("LR", "RL"):
            feet[side].ankle[:, 2] += needed * ease((heights[side] - heights[other]) / SHOES_APART_M[0])


def lean_clear(pose: Pose, furniture: Solids, share: Array, radius: int) -> None:
    """Lean the trunk away from a backrest, a wall or a table that the performer did not have."""
    radii = np.array([pose.body.capsules[part].radius for part in LEANING])
    for _ in range(LEANINGS * bool(len(furniture))):
        posed = pose.posed()
        ends = np.stack([posed.capsule(part) for part in LEANING], axis=1)
        depths = furniture.depths(ends, radii)
        if not (depth := share * np.maximum(depths.max(axis=(1, 2)) - GRAZE_M / 2, 0)).any():
            return
        ahead = furniture.depths(ends - GRAZE_M * posed.turn("root")[:, None, None, :, 1], radii)
        forward = ahead.max(axis=(1, 2)) < depths.max(axis=(1, 2))
        needed = np.minimum(depth / (LEAN_LEVER * pose.body.height), MOST_UNFOLD)
        angle = share * (cover(needed * forward, radius) - cover(needed * ~forward, radius))
        # The lowest joint does the most to move the ribs, and the neck keeps the head level.
        pose.local[:, INDEX[SPINE[0]]] = about_x(angle) @ pose.local[:, INDEX[SPINE[0]]]
        pose.local[:, INDEX[NECK[0]]] = about_x(-angle / 2) @ pose.local[:, INDEX[NECK[0]]]


def uncross(pose: Pose, feet: Mapping[str, Foot], hinges: Mapping[str, Array], radius: int) -> None:
    """Take a foot that is in the air round the other leg, each time that it would pass through."""
    body, depth = pose.body, _depth(pose.posed(), CROSSING)
    need = cover((depth > 0).astype(float), radius)
    for first, end in runs(need > 0):
        run, least = slice(first, end), np.sum(depth[first:end] ** 2)
        before = pose.local[run].copy()
        for detour, side in product(DETOURS, SIGN):
            foot = Foot(feet[side].ankle[run], feet[side].turn[run], feet[side].toes[run])
            free = need[run] * ease(foot.sole(body, side)[..., 2].min(axis=1) / FREE_AT_M)
            if not (least and free.max() > 0.1):
                continue
            foot.ankle = foot.ankle + body.leg * free[:, None] * detour
            tried = Pose(body, pose.path[run])
            tried.pelvis, tried.local = pose.pelvis[run], before.copy()
            solve_leg(tried, side, foot, hinge=hinges[side][run])
            if (left := np.sum(_depth(tried.posed(), CROSSING) ** 2)) < WORTH_IT * least:
                least, pose.local[run] = left, tried.local
