"""Finds how one body holds one thing behind its back, from a grid of arm poses."""

from functools import lru_cache
from itertools import product

import numpy as np

from core.body.body import Body
from core.body.collision import TRUNK
from core.body.skeleton import CHEST, Array
from core.motion.solve.arms.grips import in_hand
from core.motion.solve.arms.kinematics import from_degrees
from core.motion.solve.arms.obstacles import ONE_FRAME, at_rest
from core.motion.solve.arms.placing import palm_of, sided
from core.motion.tracks.arm_goals import Angles
from core.motion.tracks.placings import Placing
from core.world.props import Prop

ROLLS = (-70, -35, 0, 35, 70)
"""Of the forearm."""
PASSING = (-18, -30), (24, 34), (-20, -45), (30, 50)
STANDING = (-25, -35, -45, -55), (0, 8, 18), (-60, -80, -100), (35, 55, 75)
SEATED = (-25, -38, -50), (12, 20, 28), (10, -15, -40), (30, 45, 60, 75)
"""In degrees: the arm forward, out and twisted, and the elbow."""
ROOM_M = 0.025


@lru_cache(maxsize=64)
def behind_the_back(body: Body, prop: Prop, side: str) -> tuple[Placing, ...]:
    """Where the hand passes the hip, where it stays, and where it stays on a seat: low beside the hips."""
    up, roll = _best(body, prop, side, (*STANDING, ROLLS))
    # The forearm keeps about that roll in the others, so that the thing does not swing into the body.
    rolls = tuple(each for each in ROLLS if abs(each - roll) <= 35)
    passes, _ = _best(body, prop, side, (*PASSING, rolls), room_m=3 * ROOM_M)
    return passes, up, _best(body, prop, side, (*SEATED, rolls), is_seated=True)[0]


def _best(
    body: Body,
    prop: Prop,
    side: str,
    grid: tuple[tuple[int, ...], ...],
    is_seated: bool = False,
    room_m: float = ROOM_M,
) -> tuple[Placing, int]:
    """The nearest to the spine that is clear of the body and a seat, and its roll. A drink stays upright."""
    around, (offset, held) = at_rest(body), in_hand(body, prop, "main")
    poses = list(product(*grid))
    angles: Array = np.array([from_degrees(Angles(*each)) for each in poses])
    reach = around.arm.reach(angles[:, None], np.zeros(2))
    wrists, hands = reach.wrist[:, 0] + body.joint(CHEST), reach.hand[:, 0]
    places, turns = wrists + hands @ offset, hands @ held
    parts = [body.capsules[name] for name in (*TRUNK, "thigh.L")]
    ends, radii = np.array([each.ends for each in parts]), np.array([each.radius for each in parts])
    inside = np.maximum(prop.depths(places, turns, ends, radii).max(axis=-1) + room_m, 0)
    inside += np.maximum(around.depth(reach, ONE_FRAME)[:, 0], 0)
    points = np.concatenate([prop.surface(places, turns), wrists[:, None]], axis=1)
    x, y, _ = points.mean(axis=1).T
    cost = np.abs(x) + 0.5 * np.abs(y - (0.5 if is_seated else 1) * radii[0])
    if is_seated:
        seat = body.joint("upperleg01.L")[2] - body.seat_m
        inside += np.maximum(seat + ROOM_M - points[..., 2].min(axis=1), 0)
        inside += np.maximum(points[..., 1].max(axis=1) - radii[0], 0) / 2 + np.maximum(-y, 0) / 2
    best = int(np.argmin(cost + 12 * inside + ("drink" in prop.uses) * 0.4 * (1 - turns[:, 2, 2])))
    palm = wrists[best] + hands[best] @ palm_of(body, "L")
    placing = Placing(
        CHEST, sided(palm, side), sided(hands[best], side), palm_of(body, side), level=is_seated
    )
    return placing, poses[best][-1]
