"""The walk and run verbs: plans the footsteps, and a root path that passes between them."""

import math

import numpy as np

from core.body.body import REFERENCE_LEG_M, Body
from core.body.rotations import length, wrap
from core.body.skeleton import Array
from core.motion.solve.legs.feet import swing_wide
from core.motion.solve.legs.gait import DOUBLE_SUPPORT, FULL_TOE_OFF_DEG, Footfall, Pace, run_step, walk_step
from core.motion.tracks.footwork import OTHER, STANCE_WIDTH, Underway
from core.motion.tracks.goal_tracks import GoalTracks
from core.motion.tracks.paths import Way, route
from core.motion.tracks.style_tracks import overrides
from core.motion.tracks.world_view import Refusal
from core.motion.verbs.postures import change_posture
from core.motion.verbs.turn import natural_ticks, step_round, turning_shift
from core.program.moods import NEUTRAL
from core.program.schema import Beat
from core.world.curves import TICKS_PER_S
from grammars.vocabulary import VERBS

ARRIVED_M = 0.12
STEER = math.radians(40)
"""A change of direction up to this is made in the first steps; a wider one takes a turn first."""
TRACK_WIDTH = 0.62
"""Under way, the ankles are this share of the hip joints' width apart."""
RUN_SPEED_MS = 3.0
ARM_ROOM_M, LOOK_AHEAD_M = 0.13, 0.3
TIGHTEST = 0.5
"""Nobody stops with less room than this share of their half width."""
EASY_BEND, SQUARE = math.radians(28), math.radians(4)
"""The most that a way should turn in one step; a heading that is near enough."""

# As shares of the leg's length.
LONGEST_STEP, FLAT_FOOTED_STEP = 0.85, 0.66
RUN_FIRST_STEP, RUN_STEP_GAIN = 0.55, 0.4

BEND_COSTS = 0.9
"""A radian of turning takes as long as this share of a step."""
WEIGHT_SHIFT = 0.35
"""Before the first foot lifts, as a share of a step's time."""


def travel(sheet: GoalTracks, beat: Beat, start: float) -> float:
    footwork = sheet.footwork
    start = change_posture(footwork, start, "stand")
    if "target" in beat.args:
        goal = np.array(beat.args["target"], dtype=float)
    else:
        heading = footwork.station[2]
        goal = footwork.station[:2] + beat.args["distance"] * np.array(
            [math.sin(heading), -math.cos(heading)]
        )
    end = _go(sheet, beat, start, goal, "that spot", may_flow=True)
    if "target" in beat.args:
        # A walk that flows into the next passes over its target just after its last footfall.
        sheet.want("place", "root", end - 1, end + (12 if footwork.underway else 0), *goal)
    return end


def arrive(
    sheet: GoalTracks, beat: Beat, start: float, spot: Array, heading: float | None, what: str
) -> float:
    """For any verb: stand up, go to a spot, and end there facing the way that is given."""
    footwork = sheet.footwork
    gait = {name: value for name, value in beat.args.items() if name in ("speed", "mood")}
    walk = Beat(beat.id, "run_to" if beat.verb == "run_to" else "walk_to", gait)
    start = change_posture(footwork, start, "stand")
    if heading is not None:
        # Turning shifts the body a little, so the walk ends where that will bring it on to the spot.
        last = (
            _way(sheet, spot, what).heading(math.inf)
            if length(spot - footwork.station[:2]) > ARRIVED_M
            else footwork.station[2]
        )
        spot = spot - turning_shift(sheet.body, last, heading)[:2]
    end = _go(sheet, walk, start, spot, what, may_flow=False)
    angle = 0.0 if heading is None else float(wrap(heading - footwork.station[2]))
    return step_round(sheet, end, angle, natural_ticks(angle)) if abs(angle) > SQUARE else end


def half_width(body: Body) -> float:
    """Of someone walking, with their arms."""
    return float(body.joint("upperarm01.L")[0] + ARM_ROOM_M * body.scale)


def _go(sheet: GoalTracks, beat: Beat, start: float, goal: Array, what: str, may_flow: bool) -> float:
    footwork = sheet.footwork
    if length(goal - footwork.station[:2]) <= ARRIVED_M:
        return start + 1
    way = _way(sheet, goal, what)
    angle = way.heading(LOOK_AHEAD_M * sheet.body.scale) - footwork.station[2]
    if abs(angle) > STEER and not footwork.underway:
        start = step_round(sheet, start, angle, natural_ticks(angle))
        if length(goal - footwork.station[:2]) <= ARRIVED_M:
            return start + 1
        way = _way(sheet, goal, what)
    return _step_out(sheet, beat, start, way, may_flow and not sheet.scenery.furniture)


def _way(sheet: GoalTracks, goal: Array, what: str) -> Way:
    obstacles, station, width = sheet.scenery.obstacles, sheet.footwork.station, half_width(sheet.body)
    if obstacles.clearance(goal) < TIGHTEST * width:
        raise Refusal(f"{obstacles.nearest(goal).replace('_', ' ')} is in the way of {what}")
    points = route(obstacles, station[:2], goal, width)
    if points is None:
        raise Refusal(f"there is no way to {what}")
    return Way(points, station[2])


def _course(station: Array, goal: Array) -> tuple[float, float]:
    """The distance to a goal, and the turn that faces it."""
    x, y = goal - station[:2]
    return math.hypot(x, y), float(wrap(math.atan2(x, -y) - station[2]))


def _pace(sheet: GoalTracks, beat: Beat) -> Pace:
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


def _flows_on(sheet: GoalTracks, beat: Beat, arrival: Array) -> bool:
    """Whether the next thing that the legs do is more of the same, straight away and much the same way."""
    followers = [each for each in sheet.program.beats if each.after == beat.id and VERBS[each.verb].legs]
    if len(followers) != 1 or followers[0].verb.removesuffix("_to") != beat.verb.removesuffix("_to"):
        return False
    others = [each for each in sheet.program.beats if each is not beat and each is not followers[0]]
    if any(each.verb == "pose" or (VERBS[each.verb].legs and (each.start or 0) > 0) for each in others):
        return False  # Another beat may claim the legs in between.
    args = followers[0].args
    if isinstance(args.get("target"), str):
        return False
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


def _step_out(sheet: GoalTracks, beat: Beat, start: float, way: Way, may_flow: bool) -> float:
    footwork, pace = sheet.footwork, _pace(sheet, beat)
    origin, underway, distance = footwork.station, footwork.underway, way.length
    angle, arrival = way.heading(0) - origin[2], np.array([*way.points[-1], way.heading(distance)])
    flows = may_flow and distance > sheet.body.leg and _flows_on(sheet, beat, arrival)
    radian_m = BEND_COSTS * pace.step_m
    lengths = _step_lengths(
        sheet.body, pace, way.effort(radian_m), underway.step_m if underway else None, flows
    )
    lengths = way.spaced(lengths, radian_m) if len(way.points) > 2 else lengths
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
    for step in (*lengths, *(() if flows else (0.0,))):
        covered += step
        station = np.array([*way.at(covered), way.heading(covered)])
        took = period * (1 + 0.06 * variation * rng.uniform(-1, 1)) * (1 if step else 0.9)
        stopping = not flows and covered > distance - 1e-6
        # Round a bend the feet keep further apart.
        bent = min(abs(way.heading(covered + step) - way.heading(covered - step)) / (2 * EASY_BEND), 1)
        width = STANCE_WIDTH if stopping else TRACK_WIDTH + bent * (STANCE_WIDTH - TRACK_WIDTH)
        plant = footwork.plant(side, station, width)
        footfall = Footfall(side, plant, strike, strike + took, behind, step)
        short = (run_step if pace.running else walk_step)(footwork, pace, footfall) or 0.03 * behind
        if len(way.points) > 2:
            swing_wide(
                footwork,
                side,
                (TRACK_WIDTH + 1.4 * bent * (STANCE_WIDTH - TRACK_WIDTH)) * 2 * sheet.body.joint("foot.L")[0],
            )
        heading = way.heading(covered - short) - (0.35 * angle if covered == lengths[0] else 0)
        footwork.path.key(strike + took, (*way.at(covered - short), heading))
        side, behind, strike = OTHER[side], step, strike + took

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
