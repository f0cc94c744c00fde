"""The walk and run verbs: finds the way, and takes in the turns before and after it."""

import math
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from core.body.body import Body
from core.body.rotations import Z, about_z, length, unit, wrap
from core.body.skeleton import SIGN, Array
from core.motion.solve.legs.gait import Pace
from core.motion.tracks.footstep_planner import Trip, plan_footsteps
from core.motion.tracks.footwork import TOE_OUT, Footwork, PendingTurn
from core.motion.tracks.gait_figures import ARRIVING_RATE
from core.motion.tracks.goal_tracks import GoalTracks
from core.motion.tracks.paths import Way, route
from core.motion.tracks.world_view import Blocked, Refusal
from core.motion.verbs.feet.flow import is_run, next_for_legs, sets_off
from core.motion.verbs.feet.strides import errand_pace, pace_of, step_lengths, write_strides
from core.motion.verbs.feet.turn import natural_ticks, step_round
from core.motion.verbs.postures.postures import change_posture
from core.motion.verbs.postures.seat_fit import edge_along, push_back, rise
from core.program.schema import Beat
from core.world.things import Thing

ARRIVED_M, AT_THE_GOAL_M = 0.12, 0.03
FAR_OFF_M = 2.5
"""From this far, going to a thing or a person is sure to take a few steps."""
ARM_ROOM_M = 0.13
LADEN_M = 0.15
"""A hand that holds a thing goes before them, so they pass people this much wider if they can."""
TIGHTEST, EASY_ROOM = 0.5, 1.25
"""As shares of their half width: nobody stops with less room, and a walker tries to keep this much."""
SQUARE = math.radians(4)
"""A heading that is near enough."""
EITHER_WAY = math.radians(140)
"""A turn wider than this may be better made the long way round."""
TURNS_BACK, WIDEST_TURN, RUNNERS_CORNER = np.radians([20, 200, 60])
"""A turn flows into a walk that undoes no more of it than this, and with which it comes to no more than this.
A runner stops for a corner wider than the last."""
RUNNERS_AGILITY = 0.6
LOOKS_AHEAD_AT = math.radians(50)
"""Turning further than this, they look where they are going, whoever is talking."""
PASSING_TICKS = 12
RISEN_TICKS = 6
"""The first step from a seat begins this long before they are upright."""
# As shares of the leg's length.
SHORTEST_TURNING_WALK, SHORTEST_ZIGZAG, SHORTEST_WALK_ON, SHORTEST_RUN_ON = 0.5, 1.7, 0.4, 2.0
SIDESTEPS_FOR = 1.0
A_SPOT = "that spot"


@dataclass(frozen=True)
class _Ending:
    heading: float
    """At the goal, counted on from the way's."""
    turn: Beat | None = None
    """The beat whose turn this makes."""
    onward: float | None = None
    """If the next walk carries on without a stop, the heading that it counts from."""


def travel(sheet: GoalTracks, beat: Beat, start: float) -> float:
    if "target" not in beat.args:
        return _go(sheet, beat, start, None, A_SPOT)
    goal = np.array(beat.args["target"], dtype=float)
    end = _go(sheet, beat, start, goal, A_SPOT)
    want_place(sheet, end, goal)
    return end


def want_place(sheet: GoalTracks, end: float, spot: Array) -> None:
    """A walk that flows into what follows is at its target only after its own end."""
    footwork = sheet.footwork
    last = max(end, footwork.path.ends) + (PASSING_TICKS if footwork.underway else 0)
    sheet.want("place", "root", end - 1, last, *spot)


def arrive(
    sheet: GoalTracks,
    beat: Beat,
    start: float,
    spot: Array,
    heading: float | None,
    what: str,
    backing_m: float = 0.0,
    is_all: bool = False,
) -> float:
    """For any verb: stand up, go to a spot, and end there facing the way that is given.

    The last steps back `backing_m` from the spot. If this `is_all` that the beat does, and its facing does
    not matter for long, they also make any turn that comes next.
    """
    gait = {name: value for name, value in beat.args.items() if name in ("speed", "mood")}
    walk = Beat(beat.id, "run_to" if beat.verb == "run_to" else "walk_to", gait)
    return _go(sheet, walk, start, spot, what, heading, backing_m, is_all, is_errand=True)


def walk_along(sheet: GoalTracks, beat: Beat, start: float, points: Array, heading: float) -> float:
    """From standing at the first of these points [N, 2], without a stop, to the last and that heading."""
    way = Way(points, sheet.footwork.station[2])
    last = way.heading(way.length)
    ending = _Ending(last + float(wrap(heading - last)))
    walk = Beat(beat.id, "walk_to")
    return _step_out(sheet, walk, start, way, points[-1], ending, [(0.0, 0.0)], pace_of(sheet, walk))


def settling(footwork: Footwork, start: float, end: float) -> float:
    """When the last foot of a walk between these ticks is coming down. What it was for can begin then."""
    steps = (steps[-1] for steps in footwork.steps.values() if steps)
    closing = max(((step.lift + step.land) / 2 for step in steps), default=start)
    return closing if start < closing < end else end


def half_width(body: Body) -> float:
    """Of someone walking, with their arms."""
    return float(body.joint("upperarm01.L")[0] + ARM_ROOM_M * body.scale)


def _ahead(station: Array, metres: float) -> Array:
    return station + about_z(station[2]) @ [0, -metres, 0]


def _go(
    sheet: GoalTracks,
    beat: Beat,
    start: float,
    goal: Array | None,
    what: str,
    heading: float | None = None,
    backing_m: float = 0.0,
    may_flow: bool = True,
    is_errand: bool = False,
) -> float:
    """With no goal, straight ahead by the beat's distance."""
    footwork = sheet.footwork
    turn, footwork.pending_turn = footwork.pending_turn, None
    start = push_back(footwork, start)
    origin = footwork.station + (turn.angle if turn else 0) * Z
    if footwork.perch:
        origin = _ahead(origin, footwork.perch.fit.turning_m)
    goal = _ahead(origin, beat.args["distance"])[:2] if goal is None else goal
    place = goal if heading is None else _ahead(np.array([*goal, heading]), -backing_m)[:2]
    if length(place - origin[:2]) <= ARRIVED_M or length(goal - origin[:2]) < AT_THE_GOAL_M:
        return max(_stay(sheet, start, turn, heading, place), start + 1)

    way, tick, leg = _way(sheet, origin, goal, what), start, sheet.body.leg
    may_turn = way.length > SHORTEST_TURNING_WALK * leg
    if turn and may_turn and _carries_on(turn.angle, way, origin[2]):
        tick = turn.start
    elif turn:
        tick, turn = step_round(sheet, turn.start, turn.angle, natural_ticks(turn.angle)), None
    else:
        tick = (
            rise(footwork, tick) - RISEN_TICKS if footwork.perch else change_posture(footwork, tick, "stand")
        )

    last = way.heading(way.length)
    ending = _Ending(last if heading is None else last + float(wrap(heading - last)))
    if may_flow and may_turn:
        flowing = _flowing(sheet, beat, goal, last, ending.heading)
        # In a short walk, turning back at its end would swallow the turn at its start.
        if not turn or turn.angle * (flowing.heading - last) >= 0 or way.length > SHORTEST_ZIGZAG * leg:
            ending = flowing
    is_free = not turn and not footwork.underway, not ending.turn and ending.onward is None
    windings = _windings(sheet, way, ending.heading, *is_free)
    pace = errand_pace(sheet, beat) if is_errand else pace_of(sheet, beat)
    return max(_step_out(sheet, beat, tick, way, place, ending, windings, pace), start + 1)


def _stay(
    sheet: GoalTracks, start: float, turn: PendingTurn | None, heading: float | None, place: Array
) -> float:
    """They are there already, and at most have to turn, and to back up to a seat."""
    footwork = sheet.footwork
    tick = change_posture(footwork, start, "stand")
    if turn:
        tick = step_round(sheet, turn.start, turn.angle, natural_ticks(turn.angle))
    if heading is not None and abs(angle := float(wrap(heading - footwork.station[2]))) > SQUARE:
        tick = step_round(sheet, tick, angle, natural_ticks(angle))
    behind = float(((place - footwork.station[:2]) @ about_z(footwork.station[2])[:2, :2])[1])
    return edge_along(footwork, tick, -behind) if heading is not None and behind > ARRIVED_M else tick


def _way(sheet: GoalTracks, origin: Array, goal: Array, what: str) -> Way:
    obstacles, width = sheet.scenery.obstacles, half_width(sheet.body)
    if obstacles.clearance(goal) < TIGHTEST * width:
        # Nobody gives up their own spot just because another has picked it.
        refusal = Refusal if what == A_SPOT else Blocked
        raise refusal(f"{obstacles.nearest(goal).replace('_', ' ')} is in the way of {what}")
    scenery, berth, tries = sheet.scenery, sheet.variant.berth_m, [(obstacles, width)]
    if (laden := LADEN_M * bool(scenery.holding and scenery.people)) or berth:
        people = replace(scenery.people, rounding=scenery.people.rounding + laden)
        tries.insert(0, (scenery.furniture + people + scenery.fences, width + berth))
    for solids, wanted in tries:
        if (points := route(solids, origin[:2], goal, wanted)) is not None:
            return Way(points, origin[2])
    raise Blocked(f"there is no way to {what}")


def _carries_on(angle: float, way: Way, heading: float) -> bool:
    """Whether a turn by `angle` to `heading` can be made in setting off along a way, and still be seen."""
    further = (way.heading(0) - heading) * math.copysign(1, angle)
    return further > -TURNS_BACK and abs(angle) + further < WIDEST_TURN


def _flowing(sheet: GoalTracks, beat: Beat, goal: Array, course: float, heading: float) -> _Ending:
    """How a walk ends, given the turn and the walk that may follow it.

    It reaches the goal on a `course`, and would stop there with a `heading`.
    """
    turn, walk, angle = None, next_for_legs(sheet.program, beat), 0.0
    if walk and walk.verb == "turn" and walk.dur is None:
        angle = math.radians(walk.arg("deg"))
        turn, walk = walk, next_for_legs(sheet.program, walk)
    stop, corner = _Ending(heading + angle, turn), np.array([*goal, heading + angle])
    if not walk or is_run(walk) != is_run(beat):
        return stop
    try:
        way = _way_on(sheet, walk, corner)
    except Refusal:
        return stop  # That beat will say why.
    if way is None or (turn and not _carries_on(angle, way, corner[2])):
        return stop
    bend = way.heading(0) - course if turn else float(wrap(way.heading(0) - course))
    if is_run(beat) and abs(bend) > RUNNERS_CORNER:
        return stop
    return _Ending(course + bend / 2, turn, onward=corner[2] + course + bend - way.heading(0))


def _way_on(sheet: GoalTracks, beat: Beat, corner: Array) -> Way | None:
    """How a beat sets off from a station, if it is sure to go far enough to be worth not stopping."""
    target, leg = beat.args.get("on" if beat.verb == "sit" else "target"), sheet.body.leg
    if not sets_off(beat) or beat.verb == "exit":
        return None
    if isinstance(target, str):
        # Where they will stand is not chosen yet, so only the start of the way is known.
        line, found = sheet.scenery.point(target)[:2] - corner[:2], sheet.scenery.find(target)
        if length(line) < FAR_OFF_M + (min(found.size[:2]) if isinstance(found, Thing) else 0):
            return None
        goal = corner[:2] + leg * unit(line)
    else:
        goal = _ahead(corner, beat.args["distance"])[:2] if target is None else np.array(target, dtype=float)
        if length(goal - corner[:2]) <= max(
            (SHORTEST_RUN_ON if is_run(beat) else SHORTEST_WALK_ON) * leg, ARRIVED_M
        ):
            return None
    return _way(sheet, corner, goal, A_SPOT)


def _windings(
    sheet: GoalTracks, way: Way, heading: float, sets_off_freely: bool, ends_freely: bool
) -> list[tuple[float, float]]:
    """The ways of turning that are worth trying, as `Trip` takes them."""

    def other_way(angle: float, is_free: bool) -> list[float]:
        return [0.0, -math.copysign(math.tau, angle)] if is_free and abs(angle) > EITHER_WAY else [0.0]

    first = sheet.footwork.path.last[2]
    windings = [
        (opening, opening + closing)
        for opening in other_way(way.heading(0) - first, sets_off_freely)
        for closing in other_way(heading - way.heading(way.length), ends_freely)
    ]
    # To somewhere close, they need not face the way that they go.
    direct = math.tau * round((first - heading) / math.tau)
    is_close = sets_off_freely and ends_freely and way.length < SIDESTEPS_FOR * sheet.body.leg
    return windings + [(0.0, direct)] * (is_close and all(direct != end for _, end in windings))


def _step_out(
    sheet: GoalTracks,
    beat: Beat,
    start: float,
    way: Way,
    place: Array,
    ending: _Ending,
    windings: list[tuple[float, float]],
    pace: Pace,
) -> float:
    footwork, body = sheet.footwork, sheet.body
    underway, flows, first = footwork.underway, ending.onward is not None, footwork.path.last[2]
    longest = partial(step_lengths, body, pace, underway, flows)
    room = EASY_ROOM * half_width(body) + sheet.variant.berth_m
    agility = RUNNERS_AGILITY if pace.running else 1
    trip = Trip(
        way, np.array([*place, ending.heading]), windings, longest, sheet.scenery.obstacles, room, agility
    )
    footprints = plan_footsteps(footwork, trip, underway.side if underway else "RL")
    last = footprints[-1]
    end = np.array([*place, last.plant[2] - SIGN[last.side] * TOE_OUT])
    ticks = write_strides(sheet, beat, start, pace, footprints, None if flows else end)
    footwork.station = end if ending.onward is None else end + (ending.onward - ending.heading) * Z
    if abs(way.heading(0) - first) > LOOKS_AHEAD_AT and len(ticks) > 3:
        sheet.absent.append((start - 4, ticks[2]))
    if ending.turn is None:
        return ticks[-1]
    footwork.turned[ending.turn.id] = ticks[-1]
    turning = abs(math.radians(ending.turn.arg("deg"))) / ARRIVING_RATE / (2 if flows else 1)
    return min(ticks[-1 if flows else -2] - (0 if pace.running else turning), ticks[-1] - 1)
