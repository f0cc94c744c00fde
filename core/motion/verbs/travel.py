"""Walking and running: a row of footsteps, and a path that passes between them."""

import math

import numpy as np

from core.body.body import REFERENCE_LEG_M, Body
from core.body.rotations import wrap
from core.body.skeleton import Array
from core.motion.curves import TICKS_PER_S
from core.motion.footwork import OTHER, STANCE_WIDTH, Underway
from core.motion.gait import DOUBLE_SUPPORT, FULL_TOE_OFF_DEG, Footfall, Pace, run_step, walk_step
from core.motion.sheet import Sheet
from core.motion.styling import overrides
from core.motion.verbs.postures import change_posture
from core.motion.verbs.turn import natural_ticks, step_round
from core.program.moods import NEUTRAL
from core.program.schema import Beat
from grammars.vocabulary import VERBS

ARRIVED_M = 0.12
STEER = math.radians(40)
"""A change of direction up to this is made in the first steps; a wider one takes a turn first."""
TRACK_WIDTH = 0.62
"""Under way, the ankles are this share of the hip joints' width apart."""
RUN_SPEED_MS = 3.0

# As shares of the leg's length.
LONGEST_STEP, FLAT_FOOTED_STEP = 0.85, 0.66
RUN_FIRST_STEP, RUN_STEP_GAIN = 0.55, 0.4

WEIGHT_SHIFT = 0.35
"""Before the first foot lifts, as a share of a step's time."""


def travel(sheet: Sheet, beat: Beat, start: float) -> float:
    footwork = sheet.footwork
    start = change_posture(footwork, start, "stand")
    if "target" in beat.args:
        goal = np.array(beat.args["target"], dtype=float)
        distance, angle = _course(footwork.station, goal)
        if distance > ARRIVED_M and abs(angle) > STEER:
            start = step_round(sheet, start, angle, natural_ticks(angle))
    else:
        heading = footwork.station[2]
        goal = footwork.station[:2] + beat.args["distance"] * np.array(
            [math.sin(heading), -math.cos(heading)]
        )
    end = start + 1
    if _course(footwork.station, goal)[0] > ARRIVED_M:
        end = _step_out(sheet, beat, start, goal)
    if "target" in beat.args:
        # A walk that flows into the next passes over its target just after its last footfall.
        sheet.want("place", "root", end - 1, end + (12 if footwork.underway else 0), *goal)
    return end


def _course(station: Array, goal: Array) -> tuple[float, float]:
    """The distance to a goal, and the turn that faces it."""
    x, y = goal - station[:2]
    return math.hypot(x, y), float(wrap(math.atan2(x, -y) - station[2]))


def _pace(sheet: Sheet, beat: Beat) -> Pace:
    style, leg = {**sheet.style, **overrides(sheet.program, beat)}, sheet.body.leg
    size = math.sqrt(leg / REFERENCE_LEG_M)
    if running := beat.verb.startswith("run"):
        speed = beat.arg("speed") or RUN_SPEED_MS * size * (style["speed_ms"] / NEUTRAL["speed_ms"]) ** 0.5
        cadence = (132 + 12 * speed / size) / size * (style["cadence_spm"] / NEUTRAL["cadence_spm"]) ** 0.2
    else:
        speed = beat.arg("speed") or style["speed_ms"] * size
        longest = float(
            np.interp(style["toe_off_deg"], (0, FULL_TOE_OFF_DEG), (FLAT_FOOTED_STEP, LONGEST_STEP))
        )
        cadence = max(style["cadence_spm"] / size, 60 * speed / (longest * leg))
    return Pace(running, 60 * speed / cadence, 60 * TICKS_PER_S / cadence, style)


def _flows_on(sheet: Sheet, beat: Beat, arrival: Array) -> bool:
    """Whether the next thing that the legs do is more of the same, straight away and much the same way."""
    followers = [each for each in sheet.program.beats if each.after == beat.id and VERBS[each.verb].legs]
    if len(followers) != 1 or followers[0].verb.removesuffix("_to") != beat.verb.removesuffix("_to"):
        return False
    others = [each for each in sheet.program.beats if each is not beat and each is not followers[0]]
    if any(each.verb == "pose" or (VERBS[each.verb].legs and (each.start or 0) > 0) for each in others):
        return False  # Another beat may claim the legs in between.
    args = followers[0].args
    distance, angle = (
        _course(arrival, np.array(args["target"])) if "target" in args else (args["distance"], 0)
    )
    return (
        distance > 2 * sheet.body.leg * (1 if beat.verb.startswith("run") else 0.4) and abs(angle) < STEER / 2
    )


def _step_lengths(body: Body, pace: Pace, distance: float, entering: float | None, flows: bool) -> Array:
    """Steps that add up to `distance`, growing from a standstill and shrinking to one."""
    first, gain = 0.75 * pace.step_m, pace.step_m
    if pace.running:
        first, gain = RUN_FIRST_STEP * body.leg, RUN_STEP_GAIN * body.leg

    def row(count: int) -> Array:
        ramp = gain * np.arange(count)
        rising = ramp + (first if entering is None else entering + gain)
        return np.minimum(np.minimum(rising, np.inf if flows else first + ramp[::-1]), pace.step_m)

    count = max(1, int(distance / pace.step_m))
    while row(count).sum() * (1 + min(0.1, 0.5 / count)) < distance:
        count += 1
    return row(count) * distance / row(count).sum()


def _step_out(sheet: Sheet, beat: Beat, start: float, goal: Array) -> float:
    footwork, pace = sheet.footwork, _pace(sheet, beat)
    origin, underway = footwork.station, footwork.underway
    distance, angle = _course(origin, goal)
    arrival = np.array([*goal, origin[2] + angle])
    flows = distance > sheet.body.leg and _flows_on(sheet, beat, arrival)
    lengths = _step_lengths(sheet.body, pace, distance, underway.step_m if underway else None, flows)
    # The speed is kept, so the cadence gives a little where whole steps do not fit the distance.
    period = pace.period * float(np.clip(lengths.max() / pace.step_m, 0.9, 1.1))
    rng, variation = sheet.random(f"steps {beat.id}"), sheet.program.clip.variation
    going = footwork.running if pace.running else footwork.walking

    if underway:
        side, behind, strike = underway.side, underway.step_m, start
    else:
        footwork.rest_until(start)
        side, behind = "L" if angle > 0.01 else "R", 0.0
        strike = start + (WEIGHT_SHIFT - DOUBLE_SUPPORT) * period
        going.key(strike + period, 1)
    covered = 0.0
    for length in (*lengths, *(() if flows else (0.0,))):
        covered += length
        station = np.array([*origin[:2] + (goal - origin[:2]) * covered / distance, arrival[2]])
        took = period * (1 + 0.06 * variation * rng.uniform(-1, 1)) * (1 if length else 0.9)
        stopping = not flows and covered > distance - 1e-6
        plant = footwork.plant(side, station, STANCE_WIDTH if stopping else TRACK_WIDTH)
        footfall = Footfall(side, plant, strike, strike + took, behind, length)
        short = (run_step if pace.running else walk_step)(footwork, pace, footfall) or 0.03 * behind
        place = station[:2] - (goal - origin[:2]) * short / distance
        footwork.path.key(
            strike + took, (*place, arrival[2] - (0.35 * angle if covered == lengths[0] else 0))
        )
        side, behind, strike = OTHER[side], length, strike + took

    footwork.station = arrival
    footwork.underway = Underway(side, behind) if flows else None
    if flows:
        return strike
    end = strike + 0.4 * period + 1
    going.hold(strike - period)
    footwork.path.key(end, arrival)
    for curve in (going, footwork.stride, footwork.support, footwork.dip):
        curve.key(end, 0)
    return end
