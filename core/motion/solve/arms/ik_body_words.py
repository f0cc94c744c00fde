"""Arm IK for a pose in body words: finds the most relaxed angles within joint limits and outside the body."""

from functools import cache, lru_cache
from itertools import product

import numpy as np

from core.body.body import Body
from core.body.rotations import Y, about_x, about_y, about_z, length, unit
from core.body.skeleton import CHEST, Array
from core.motion.solve.arms.kinematics import (
    EASY_WRIST,
    ELBOW,
    LIMITS,
    Reach,
    arm_angles,
    arm_of,
    strain,
    wrist_turn,
)
from core.motion.solve.arms.obstacles import MARGIN_M, ONE_FRAME, arms_overlap, at_rest
from core.motion.tracks.arm_goals import Words, direction
from core.motion.tracks.pose_buffer import FLIP

ELBOWS = {"straight": np.radians(8), "bent": np.radians(88), "tight": np.radians(135)}
AHEAD = unit(np.array([0.3, -1.0, 0.0]))
FOLDS = np.radians(list(product(range(10, 56, 5), (-12, -4, 4, 12), range(-100, -55, 10), range(72, 116, 7))))
FOLDED_WRIST = np.radians([0, 32, 0])
GRID_STEP = np.radians([20, 20, 27.5, 23.6, 0, 0, 0])
_NEIGHBOURS = np.array([(*steps, 0, 0, 0) for steps in product((0, -1, 1), repeat=4)])
_WRISTS = np.radians(list(product(range(-90, 91, 10), range(-60, 61, 10), (-15, 0, 20))))


@cache
def _grid() -> Array:
    swing = np.arange(-120, 121, 20)
    axes = swing, swing, np.linspace(-105, 115, 9), np.linspace(4, 146, 7), *np.degrees(EASY_WRIST)
    grid = np.stack(np.meshgrid(*axes), axis=-1).reshape(-1, len(axes))
    return np.radians(grid[np.hypot(grid[:, 0], grid[:, 1]) <= 130])


@lru_cache(maxsize=16)
def _grid_reach(body: Body) -> tuple[Reach, Array]:
    reach = arm_of(body).reach(_grid(), np.zeros(2))
    return reach, strain(_grid(), reach)


def _mismatch(body: Body, words: Words, angles: Array, reach: Reach) -> Array:
    elbow, line = angles[:, ELBOW], unit(reach.wrist - reach.shoulder)
    cost = np.zeros(len(angles))
    for word, actual in (
        (words.dir, line),
        (words.upper, -reach.upper[..., 2]),
        (words.forearm, -reach.lower[..., 2]),
    ):
        if word:
            cost += 3 * (1 - actual @ direction(word))
    if words.elbow:
        cost += 1.5 * (elbow - ELBOWS[words.elbow]) ** 2
    elif not words.forearm and (words.dir or words.upper):
        cost += 0.15 * (elbow - np.radians(16)) ** 2
    if words.level:
        marks = {"low": body.joint("root")[2] - 0.1 * body.scale, "waist": body.spots["belly"].place[2]}
        marks |= {"chest": body.spots["chest"].place[2], "head": body.eye_height, "above": 1.14 * body.height}
        cost += 60 * ((reach.palm[:, 2] + body.joint(CHEST)[2] - marks[words.level]) / body.scale) ** 2
    if not (words.dir or words.forearm):
        cost += 0.12 * (1 - line @ AHEAD) * bool(words.level or words.elbow)
    return cost


@lru_cache(maxsize=2048)
def from_words(body: Body, words: Words) -> Array:
    """The best of a coarse grid over the shoulder and elbow, refined; then the best wrist for it."""
    around, (reach, effort) = at_rest(body), _grid_reach(body)
    poses = _grid()[np.argpartition(_mismatch(body, words, _grid(), reach) + effort, 120)[:120]]
    for step in (0.5, 0.3, 0.15, 0):
        reach = around.arm.reach(poses[:, None], np.zeros(2))
        inside = np.maximum(around.depth(reach, ONE_FRAME)[:, 0] + 3 * MARGIN_M, 0)
        reach = Reach(*(part[:, 0] for part in vars(reach).values()))
        best = poses[np.argmin(_mismatch(body, words, poses, reach) + strain(poses, reach) + 40 * inside)]
        poses = np.clip(best + step * GRID_STEP * _NEIGHBOURS, *LIMITS)
    if words.palm or words.fingers:
        hands = around.arm.reach(best, np.zeros(2)).lower @ wrist_turn(_WRISTS)
        cost = (_WRISTS - EASY_WRIST) ** 2 @ [0.02, 0.2, 0.5]
        for word, axis in ((words.palm, 0), (words.fingers, 2)):
            cost += 1 + hands[..., axis] @ direction(word) if word else 0
        best = np.concatenate([best[:4], _WRISTS[np.argmin(cost)]])
    return best


@lru_cache(maxsize=16)
def folded(body: Body) -> tuple[Array, Array]:
    """The lower arm lies across the body, as close as it can; the upper one then lies on that."""
    around, arm = at_rest(body), arm_of(body)
    forward, out, twist, elbow = FOLDS.T[..., None]
    poses = arm_angles(about_y(-out) @ about_x(-forward) @ about_z(twist), elbow, FOLDED_WRIST)
    reach = arm.reach(poses, np.zeros(2))
    cost = 50 * np.maximum(around.depth(reach, ONE_FRAME) + MARGIN_M, 0) + 1.2 * forward
    lower = poses[np.argmin(cost + 8 * length(reach.palm - (reach.elbow * FLIP + [0.07, 0, -0.05])))]
    under = arm.reach(lower, np.zeros(2))
    cost += 50 * np.maximum(arms_overlap(arm, reach, under) + MARGIN_M, 0)
    grip = (0.7 * under.elbow + 0.3 * under.shoulder) * FLIP - 0.05 * Y
    return lower[0], poses[np.argmin(cost + 8 * length(reach.palm - grip)), 0]
