"""Turning on the spot: the inner foot opens and the outer one follows. A walk makes the turns next to it."""

import math

import numpy as np

from core.body.body import Body
from core.body.rotations import about_z
from core.body.skeleton import Array
from core.motion.solve.legs.feet import swing_wide
from core.motion.solve.legs.steering import STEERING_TICKS
from core.motion.tracks.footwork import OTHER, PendingTurn
from core.motion.tracks.gait_figures import SETTING_OFF_RATE
from core.motion.tracks.goal_tracks import GoalTracks
from core.motion.verbs.feet.flow import is_run, next_for_legs, sets_off
from core.motion.verbs.postures.postures import change_posture
from core.program.schema import Beat

PAIR_TICKS = 20
"""For one pair of steps."""
QUICKEST_PAIR_TICKS = 13
WIDEST_PAIR = math.radians(91)
SMALLEST = math.radians(1)
PIVOT_BEHIND_M = 0.04
"""The feet fan out from a point between the heels, which keeps them clear of each other."""
RUNNER_TURNS_TICKS = 8
"""A turn that a run makes is over this soon, so that every quick step counts as the run's."""


def turn(sheet: GoalTracks, beat: Beat, start: float) -> float:
    footwork, angle = sheet.footwork, math.radians(beat.arg("deg"))
    if beat.id in footwork.turned:
        return footwork.turned[beat.id]
    start = change_posture(footwork, start, "stand")
    if beat.dur is None and (walk := next_for_legs(sheet.program, beat)) and sets_off(walk):
        footwork.pending_turn = PendingTurn(start, angle)
        ticks = max(abs(angle) / SETTING_OFF_RATE, 1)
        return start + (min(ticks, RUNNER_TURNS_TICKS) if is_run(walk) else ticks)
    wanted, least = sheet.lasting(beat, natural_ticks(angle)), _pairs(angle) * QUICKEST_PAIR_TICKS
    if wanted < least:
        sheet.warnings.append(
            f"{beat.id} (turn) takes {sheet.frame(least)} frames: the feet can go no faster."
        )
    return step_round(sheet, start, angle, max(wanted, least))


def natural_ticks(angle: float) -> float:
    return PAIR_TICKS if _pairs(angle) == 1 else PAIR_TICKS + 6 + 12 * (abs(angle) / math.pi * 2 - 1)


def _pairs(angle: float) -> int:
    return max(1, math.ceil(abs(angle) / WIDEST_PAIR))


def turning_shift(body: Body, before: float, after: float) -> Array:
    """How far turning from one heading to another moves someone, who pivots near their heels."""
    return (about_z(before) - about_z(after)) @ np.array([0, PIVOT_BEHIND_M * body.scale, 0])


def step_round(sheet: GoalTracks, start: float, angle: float, ticks: float) -> float:
    footwork, end = sheet.footwork, start + ticks
    if abs(angle) < SMALLEST:
        return end
    footwork.rest_until(start)
    footwork.steering.key(start + STEERING_TICKS, 1)
    pairs, inner = _pairs(angle), "L" if angle > 0 else "R"
    each = ticks / (2 * pairs + 0.5)
    tick = start + 0.3 * each
    for _ in range(pairs):
        before, heading = footwork.station, footwork.station[2] + angle / pairs
        footwork.station = before + turning_shift(sheet.body, before[2], heading) + [0, 0, angle / pairs]
        for side in (inner, OTHER[inner]):
            footwork.shuffle(side, tick, tick + 0.85 * each, footwork.plant(side, footwork.station))
            swing_wide(footwork, side)
            tick += each
        footwork.path.key(tick - each, (before + footwork.station) / 2)
    footwork.path.key(end, footwork.station)
    footwork.support.key(end, 0)
    footwork.steering.key(end - 1, 1)
    footwork.steering.key(end, 0)
    return end
