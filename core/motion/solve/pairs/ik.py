"""Finds where the doer stands, and how two people who touch bend and hold their arms."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from core.base.memo import cached_by_value
from core.body.collision import ARM, segment_distance
from core.body.skeleton import SIGN, Array
from core.motion.solve.mannequin import Mannequin
from core.motion.solve.pairs.pairing import Pairing, Placed, Solution
from core.motion.solve.pairs.problem import (
    ARMS,
    HANGING,
    NEAR_ENOUGH_M,
    POSE,
    STATION,
    STIFF_M,
    WIDTH,
    PairProblem,
)
from core.motion.tracks.arm_goals import Joints
from core.world.solids import Solids

EVALUATIONS, NUDGE = 40, 1e-5


# An offer, staging's dry runs and the compiler all ask for the same meeting.
@cached_by_value(64)
def solve_pair(
    pairing: Pairing,
    figures: Sequence[Mannequin],
    stations: Sequence[Array],
    solids: Solids,
    may_move: bool,
    near: Solution | None = None,
) -> Solution | None:
    """None if there is no such pose. The doer's station is only a first guess if they `may_move`."""
    problem = PairProblem(pairing, figures, stations, solids.near(np.array(stations), 1.2), may_move)
    wish = problem.unknowns[0]
    solution, worst_m = _solved(problem, wish, near.unknowns if near else wish)
    return solution if worst_m <= NEAR_ENOUGH_M else None


def clear_way(
    pairing: Pairing,
    figures: Sequence[Mannequin],
    solids: Solids,
    first: Solution,
    last: Solution,
    count: int,
) -> list[tuple[Placed, Placed]]:
    """So many poses between two, each moved no further than it takes for nobody to pass through anything."""
    stations = [each.station for each in first.people]
    bare = replace(pairing, contacts=(), embraces=False)
    problem = PairProblem(bare, figures, stations, solids.near(np.array(stations), 1.2), may_move=False)
    found, moved = [], np.zeros(2 * WIDTH)
    for wish in np.linspace(first.unknowns[: 2 * WIDTH], last.unknowns[: 2 * WIDTH], count + 2)[1:-1]:
        # Each starts on the side of an obstacle that the last one took.
        solution, _ = _solved(problem, wish, wish + moved)
        found.append(solution.people)
        moved = solution.unknowns - wish
    return found


def _solved(problem: PairProblem, wish: Array, guess: Array) -> tuple[Solution, float]:
    """And the worst of its stiff terms."""
    from scipy.optimize import least_squares

    pairing, figures, (_, gives, low, high) = problem.pairing, problem.figures, problem.unknowns
    free = np.flatnonzero(gives)
    nudges = np.r_[np.zeros((1, len(wish))), NUDGE * np.eye(len(wish))[free]]

    def whole(values: Array) -> Array:
        unknowns = wish.copy()
        unknowns[free] = values
        return unknowns

    @lru_cache(maxsize=1)
    def nudged(values: tuple[float, ...]) -> Array:
        """The residuals there, and beside it along each unknown, from one batch of poses."""
        tried = whole(np.array(values)) + nudges
        stiff, soft, _ = problem.residuals(tried)
        return np.concatenate([stiff / STIFF_M, soft, (tried - wish)[:, free] / gives[free]], axis=1)

    found = least_squares(
        lambda values: nudged(tuple(values))[0],
        np.clip(guess, low + 1e-3, high - 1e-3)[free],
        lambda values: (nudged(tuple(values))[1:] - nudged(tuple(values))[0]).T / NUDGE,
        (low[free], high[free]),
        x_scale=gives[free],
        ftol=3e-3,
        max_nfev=EVALUATIONS,
    )
    stiff, _, posed = problem.residuals((unknowns := whole(found.x))[None])
    first, second = (
        Placed(
            own[STATION],
            own[POSE],
            figure.rest,
            figure.body.leg,
            {side: Joints(tuple(own[ARMS[side]]), is_pinned=True) for side in arms},
        )
        for own, figure, arms in zip(unknowns[: 2 * WIDTH].reshape(2, -1), figures, pairing.arms, strict=True)
    )
    slides = unknowns[2 * WIDTH :].reshape(-1, 2)
    return Solution((first, second), slides, posed, unknowns), float(np.abs(stiff).max())


def arm_clearance(figures: Sequence[Mannequin], moments: Sequence[tuple[Placed, Placed]], side: str) -> Array:
    """For each moment, the metres between that arm of the doer, which is solved, and the other person."""
    angles = np.array([aim.angles for mine, _ in moments if isinstance(aim := mine.arms[side], Joints)])
    first, second = (
        figure.posed(
            np.array([each[n].station for each in moments]),
            np.array([each[n].pose for each in moments]),
            {side: np.tile(HANGING, (len(moments), 1)) for side in SIGN} if n else {side: angles},
        )
        for n, figure in enumerate(figures)
    )
    gaps = [
        segment_distance(first.capsule(arm), second.capsule(part))
        - (first.body.capsules[arm].radius + second.body.capsules[part].radius)
        for arm in (f"{each}.{side}" for each in ARM)
        for part in ("head", "chest", "ribs", "upper_arm.L", "upper_arm.R")
    ]
    return np.min(gaps, axis=0)
