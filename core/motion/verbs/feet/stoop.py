"""Where someone stands to stoop for a thing: with it under the shoulder, and with room for the head."""

from functools import lru_cache

import numpy as np

from core.body.body import Body
from core.body.rotations import X, about_z, length, wrap
from core.body.skeleton import SIGN, Array
from core.motion.solve.mannequin import Mannequin
from core.motion.solve.reach_assist import STOOP, STOOPING_KNEES
from core.motion.tracks.footwork import Footwork
from core.motion.tracks.goal_tracks import EXACT_COLUMNS, KNEES, TRUNK_COLUMNS, GoalTracks
from core.motion.tracks.paths import route
from core.motion.tracks.world_view import Refusal
from core.motion.verbs.feet.approach import best_places, seen, setting_off
from core.motion.verbs.feet.step import shift_feet
from core.motion.verbs.feet.travel import arrive, half_width, settling
from core.program.schema import Beat

NEAR_ENOUGH_M, WITHIN_A_STEP = 0.035, 0.4
"""The second is a share of the leg."""
AHEAD_M, HEAD_ROOM_M, ELBOW_M = 0.03, 0.04, 0.12
BY_THE_FOOT_M = np.array([0.33, -0.18, 0])
"""Where a bag stands for the left hand. The arm goes down to its handle outside the knee."""
DEPTHS = (0.3, 0.45, 0.6, 0.8, 1)
"""Shares of the stoop, on the way down."""
HEADINGS = np.linspace(-np.pi, np.pi, 24, endpoint=False)


@lru_cache(maxsize=64)
def _stooping(body: Body) -> tuple[Array, Array]:
    """For the left hand: the spot that it comes down on; and the head's places, then the limbs'."""
    poses = np.zeros((len(DEPTHS), EXACT_COLUMNS))
    poses[:, :TRUNK_COLUMNS] = np.outer(DEPTHS, STOOP * [*[1] * 8, body.leg])
    poses[:, KNEES] = STOOPING_KNEES
    posed = Mannequin(Footwork(body)).posed(np.zeros((len(DEPTHS), 3)), poses, {})
    x, y, _ = (shoulders := posed.place("upperarm01.L"))[-1]
    knees = [posed.place(f"lowerleg01.{side}") for side in SIGN]
    widest = np.concatenate(
        [posed.capsule("head").mean(axis=1), shoulders + ELBOW_M * body.scale * X, *knees]
    )
    return np.array([0.3 * x, y - AHEAD_M * body.scale, 0]), widest


def stand_over(
    sheet: GoalTracks, beat: Beat, start: float, side: str, point: Array, what: str, beside: bool = False
) -> float:
    """Or with it `beside` the foot on that side. Returns when they can stoop."""
    footwork, body = sheet.footwork, sheet.body
    under, widest = (each * [SIGN[side], 1, 1] for each in _stooping(body))
    if beside:
        under = BY_THE_FOOT_M * [SIGN[side], 1, 1] * body.scale
    is_up = footwork.posture == "stand" and not footwork.leans_on
    if is_up and length((seen(sheet, point) - under)[:2]) < NEAR_ENOUGH_M:
        return start
    (here, obstacles), width = setting_off(sheet), half_width(body)
    turns = about_z(headings := footwork.station[2] + HEADINGS)
    spots = point * [1, 1, 0] - turns @ under
    room = obstacles.distances(spots[:, None] + widest @ turns.swapaxes(1, 2)).min(axis=2, initial=1)
    room -= sheet.variant.berth_m / 2
    head, limbs = room[:, : len(DEPTHS)].min(axis=1), room[:, len(DEPTHS) :].min(axis=1)
    lack = 3 * np.maximum(body.capsules["head"].radius + HEAD_ROOM_M - head, 0)
    lack += 2 * np.maximum(body.capsules["thigh.L"].radius - limbs, 0)
    lack += np.maximum(width + sheet.variant.berth_m - obstacles.clearance(spots[:, :2]), 0)
    costs = length(spots[:, :2] - here) + 0.15 * np.abs(HEADINGS) + 25 * lack
    for best in best_places(sheet, spots[:, :2], costs):
        spot, heading = spots[best, :2], float(headings[best])
        if obstacles.clearance(spot) < 0.6 * width or route(obstacles, here, spot, width) is None:
            continue
        end = start
        if not (is_up and length(spot - here) < WITHIN_A_STEP * body.leg and abs(HEADINGS[best]) < 0.6):
            end = arrive(sheet, beat, start, spot, heading, what)
        if length(spot - footwork.station[:2]) > NEAR_ENOUGH_M:
            turn = wrap(heading - footwork.station[2])
            end = shift_feet(footwork, end, np.array([*spot, footwork.station[2] + turn]))
        return settling(footwork, start, end)
    raise Refusal(f"there is no room to stoop for {what}")
