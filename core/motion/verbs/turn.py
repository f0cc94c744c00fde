"""Turning on the spot: the inner foot opens, the outer one follows, and the head goes first."""

import math

import numpy as np

from core.body.body import Body
from core.body.rotations import about_z
from core.body.skeleton import Array
from core.motion.tracks.footwork import OTHER
from core.motion.tracks.goal_tracks import GoalTracks
from core.motion.verbs.postures import change_posture
from core.program.schema import Beat

PAIR_TICKS = 20
"""For one pair of steps."""
QUICKEST_PAIR_TICKS = 13
WIDEST_PAIR = math.radians(91)
SMALLEST = math.radians(1)
PIVOT_BEHIND_M = 0.04
"""The feet fan out from a point between the heels, which keeps them clear of each other."""
HEAD_LEAD, CHEST_LEAD = 0.3, 0.12


def turn(sheet: GoalTracks, beat: Beat, start: float) -> float:
    start = change_posture(sheet.footwork, start, "stand")
    angle = math.radians(beat.arg("deg"))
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
    pairs, inner = _pairs(angle), "L" if angle > 0 else "R"
    each = ticks / (2 * pairs + 0.5)
    tick = start + 0.3 * each
    for _ in range(pairs):
        before, heading = footwork.station, footwork.station[2] + angle / pairs
        footwork.station = before + turning_shift(sheet.body, before[2], heading) + [0, 0, angle / pairs]
        for side in (inner, OTHER[inner]):
            footwork.shuffle(side, tick, tick + 0.85 * each, footwork.plant(side, footwork.station))
            tick += each
        footwork.path.key(tick - each, (before + footwork.station) / 2)
    footwork.path.key(end, footwork.station)
    footwork.support.key(end, 0)
    for curve, lead in ((footwork.head, HEAD_LEAD), (footwork.spine, CHEST_LEAD)):
        curve.key(start + 0.4 * ticks / pairs, (0, lead * angle / pairs, 0))
        curve.key(end, (0, 0, 0))
    return end
