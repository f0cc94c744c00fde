"""A simple dance: steps from side to side, with the hips and arms going along. Two do it hand in hand."""

import math
from functools import partial

import numpy as np

from core.body.rotations import X, Z, about_z
from core.body.skeleton import SIGN, Array
from core.motion.tracks.arm_goals import Aim, Angles, Moving, Touch
from core.motion.tracks.goal_tracks import PELVIS, SHIFT, SPINE, TRUNK_COLUMNS, GoalTracks
from core.motion.tracks.key_blending import Phrase
from core.motion.verbs.feet.approach import facing, spot_near
from core.motion.verbs.feet.step import step_by
from core.motion.verbs.feet.travel import arrive, half_width
from core.motion.verbs.people.meeting import ask_to_move, station_of, take_posture, turn_to
from core.motion.verbs.postures.postures import change_posture
from core.motion.verbs.things.freeing import free_if_easy
from core.program.schema import Beat

BAR_TICKS, BARS, MOST_BARS = 26, 3, 40
STEPS, ROOM = (0.3, 0.2, 0.1), 1.35
"""As shares of the leg, and of their half width."""
HIGH, LOW = Angles(forward=52, out=30, twist=10, elbow=108), Angles(forward=4, out=24, twist=-5, elbow=80)
APART, CLOSEST_M, HANDS_OUT_M, BETWEEN_PALMS_M = 0.62, 0.64, 0.24, 0.028
"""The first is a share of their two arms."""


def dance(sheet: GoalTracks, beat: Beat, start: float) -> float:
    scenery, footwork, width = sheet.scenery, sheet.footwork, half_width(sheet.body)
    bars = min(max(round(sheet.lasting(beat, BARS * BAR_TICKS) / BAR_TICKS), 2), MOST_BARS)
    tick = change_posture(footwork, free_if_easy(sheet, beat, start), "stand")
    if "with" in beat.args:
        return _together(sheet, beat, tick, bars)
    if scenery.obstacles.clearance(footwork.station[:2]) < ROOM * width + STEPS[-1]:
        spots = footwork.station + np.multiply.outer([0.4, 0.8, 1.2], about_z(np.arange(12) / 2) @ X)
        room = np.minimum(scenery.obstacles.clearance(spots), 0.75) - [[0.0], [0.05], [0.1]]
        spot = spot_near(sheet, spots.reshape(-1, 3)[room.argmax()], [0.01, 0.3], "there", stays=True)
        tick = arrive(sheet, beat, tick, spot, footwork.station[2], "a clear space")
    _sway(
        scenery.me.to_world(_step(sheet, [footwork.station])) - scenery.me.to_world(0 * X), tick, bars, sheet
    )
    for side in SIGN:
        aims: list[tuple[float, Aim | None]] = [
            (tick + (n + 1) * BAR_TICKS / 2 - 2, (HIGH, LOW)[(n + (side == "L")) % 2])
            for n in range(2 * bars - 1)
        ]
        sheet.arms[side].append(Phrase(tick, aims, footwork.free_at + 4))
    return footwork.free_at + 4


def _together(sheet: GoalTracks, beat: Beat, start: float, bars: int) -> float:
    scenery, footwork, me = sheet.scenery, sheet.footwork, sheet.scenery.me
    who, other = scenery.person(beat.args["with"])
    there = station_of(ask_to_move(sheet, who, partial(take_posture, "stand", start)), sheet)
    apart = max(APART * (sheet.body.arm + other.body.arm), CLOSEST_M)
    spot = spot_near(sheet, there, [apart, apart + 0.1], other.name or who, stays=True)
    tick = arrive(sheet, beat, start, spot, facing(spot, there), other.name or who)
    turn = partial(turn_to, me.to_world(footwork.station * [1, 1, 0]), 0.0, max(tick - 30, start))
    theirs = ask_to_move(sheet, who, turn)
    tick, there = max(tick, theirs.footwork.free_at), station_of(theirs, sheet)
    step = _step(sheet, [footwork.station, there], other.name or "someone")
    step = me.to_world(step) - me.to_world(0 * X)
    _sway(step, tick, bars, sheet)
    ask_to_move(sheet, who, partial(_sway, step, tick, bars))
    elbows = [each.joint("upperarm01.L")[2] - 0.42 * each.arm for each in (sheet.body, other.body)]
    middle = (footwork.station + there) / 2 * [1, 1, 0] + np.mean(elbows) * Z
    for side, their_side in ("LR", "RL"):
        if side not in scenery.holding and their_side not in scenery.hands[who]:
            place = me.to_world(middle + SIGN[side] * HANDS_OUT_M * about_z(footwork.station[2]) @ X)
            _hold_hand(side, place, -1, tick, footwork.free_at, sheet)
            sheet.asks.append((who, partial(_hold_hand, their_side, place, 1, tick, footwork.free_at)))
    return footwork.free_at + 8


def _step(sheet: GoalTracks, stations: list[Array], partner: str = "") -> Array:
    """The longest to one side for which all of these have room."""
    obstacles, left = sheet.scenery.obstacles, about_z(stations[0][2]) @ X * sheet.body.leg
    obstacles = obstacles.only([name != partner for name in obstacles.names])
    steps = np.outer([way * each for each in STEPS for way in (1, -1)], left)
    room = obstacles.clearance(np.array(stations)[:, None] + steps).min(axis=0)
    return np.array(steps[np.minimum(room, ROOM * half_width(sheet.body)).argmax()])


def _sway(step: Array, start: float, bars: int, sheet: GoalTracks) -> None:
    """There and back by a step [3] of the world."""
    footwork, tick, keys = sheet.footwork, start, []
    shift = step @ about_z(sheet.scenery.me.heading)
    for _ in range(bars):
        way = math.copysign(1, (shift @ about_z(footwork.station[2]))[0])
        for at, side, sink in ((0.4, way, 0.06), (0.85, -0.6 * way, 0.01)):
            goal = np.zeros(TRUNK_COLUMNS)
            goal[PELVIS], goal[SPINE] = np.radians([(2, 8 * side, 5 * side), (3, -14 * side, -12 * side)])
            goal[SHIFT] = np.array([0.03 * side, 0, -sink]) * sheet.body.leg
            keys.append((tick + at * BAR_TICKS, goal))
        tick, shift = step_by(footwork, tick, shift, "left" if way > 0 else "right", BAR_TICKS), -shift
    sheet.trunk.append(Phrase(start, keys[:-1], tick))
    footwork.free_at = tick


def _hold_hand(side: str, place: Array, above: int, start: float, end: float, sheet: GoalTracks) -> None:
    """One palm lies on the other, at a point of the world that goes along with the steps."""
    path, first = sheet.footwork.path, np.array([start])
    moving = Moving(lambda ticks: (path.at(ticks) - path.at(first)) * [1, 1, 0])
    point = sheet.scenery.me.to_own(place) + above * BETWEEN_PALMS_M * Z
    aim: Aim = Touch(None, tuple(point), (0, 0, above), "forward", moving=moving)
    sheet.arms[side].append(Phrase(start - 6, [(start + 10, aim), (end - 10, aim)], end + 8))
