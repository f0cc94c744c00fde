"""The verbs that move two people: shaking hands, and putting a hand on a shoulder."""

import math
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from core.body.body import Body
from core.body.rotations import Z, about_z, length, unit, wrap
from core.body.skeleton import SIGN, Array
from core.motion.solve.arms.fingers import hand_shape
from core.motion.tracks.arm_goals import Moving
from core.motion.tracks.footwork import OTHER
from core.motion.tracks.goal_tracks import PELVIS, SHIFT, SPINE, TRUNK_COLUMNS, GoalTracks
from core.motion.tracks.key_blending import Phrase
from core.motion.tracks.world_view import Refusal
from core.motion.verbs.feet.approach import facing, spot_near
from core.motion.verbs.feet.travel import arrive, half_width, settling
from core.motion.verbs.feet.turn import natural_ticks
from core.motion.verbs.people.meeting import NOTICE_TICKS, ask_to_move, turn_to
from core.motion.verbs.postures.seat_fit import edge_along, on_thigh
from core.motion.verbs.things.handling import LIFT_TICKS, Hold
from core.program.schema import Beat
from core.world.curves import swell
from core.world.props import can
from core.world.world import Presence

APART = 0.78
"""Between two who meet, as a share of their two arms."""
SEATED_REACH = 1.25
"""The same, at the most, for a mover who stays seated."""
WAY_TICKS, SHAKE_TICKS, TOUCH_TICKS = 27, 34, 34
PUMP_M, PUMP_TICKS, SHAKE_TWIST = 0.022, 10, math.radians(12)
SHOULDER_FIRST = math.radians(22), math.radians(50)
STEP_BACK_M, HEADS_APART_M = 0.28, 0.32
STOOP, DEEPEST_SQUAT = math.radians(30), 0.46


@dataclass(frozen=True)
class _Pair:
    """In the mover's frame, once the two are face to face."""

    who: str
    other: Presence
    ready: float
    ahead: Array
    """From the mover to the other."""
    mine: Array
    theirs: Array
    """The middles of their shoulders."""

    def meeting(self, body: Body) -> Array:
        """Where their hands meet: low enough for the shorter, and further from the longer arm."""
        mine, theirs = body.arm, self.other.body.arm
        point = self.mine + (self.theirs - self.mine) * mine / (mine + theirs)
        easy = self.mine[2] - 0.68 * mine, self.theirs[2] - 0.68 * theirs
        highest = min(self.mine[2] - 0.1 * mine, self.theirs[2] - 0.1 * theirs)
        return np.array([*point[:2], min(0.75 * max(easy) + 0.25 * min(easy), highest)])

    def side_of(self, side: str) -> Array:
        """Towards that hand of the mover's."""
        return SIGN[side] * np.cross(Z, self.ahead)


def shake_hands(sheet: GoalTracks, beat: Beat, start: float) -> float:
    scenery = sheet.scenery
    who, other = scenery.person(beat.args["target"])
    free = [side for side in "RL" if side not in scenery.holding and side not in scenery.hands[who]]
    if not free:
        raise Refusal(f"{scenery.me.name} and {other.name} have no hands free to shake")
    pair, side = meet(sheet, beat, start, who, APART * (sheet.body.arm + other.body.arm)), free[0]
    hold = _hold(pair, side, pair.meeting(sheet.body), pair.side_of(side), SHAKE_TICKS)
    size = PUMP_M * min(sheet.body.scale, other.body.scale)

    def pump(ticks: Array) -> Array:
        rise = np.sin(2 * np.pi * (ticks - hold.there) / PUMP_TICKS) * swell(
            ticks, hold.there + 2, 5, hold.leaves - 3, 6
        )
        return np.outer(size * rise, Z)

    def clasp(on: GoalTracks, mine: Hold) -> None:
        mine.write(on, hand_shape("open", 0.6))
        # That shoulder leads, which keeps the upper arm off the ribs.
        on.stretches[-1] = replace(on.stretches[-1], twist=-SIGN[side] * SHAKE_TWIST)
        on.hands[side] += [
            (hold.there, hold.there + 5, "grip", 0.7),
            (hold.leaves - 3, hold.leaves + 3, "relaxed", 1.0),
        ]
        on.nods.append((hold.there + 6, np.radians([6, 0, 0])))

    # The other pumps, and the mover goes with that hand.
    clasp(sheet, replace(hold, moving=Moving(on=(who, f"palm.{side}"))))
    sheet.asks.append(
        (
            who,
            lambda on: clasp(on, _theirs(sheet, on, replace(hold, normal=-hold.normal, moving=Moving(pump)))),
        )
    )
    sheet.want("meet", f"palm.{side}", hold.there + 4, hold.leaves - 2, other=who, other_spot=f"palm.{side}")
    return step_back(sheet, hold.end)


def touch(sheet: GoalTracks, beat: Beat, start: float) -> float:
    scenery, body = sheet.scenery, sheet.body
    who, other = scenery.person(beat.args["target"])
    # A guitar's neck is in the way of its player's left shoulder.
    order = "LR" if any(can(scenery.thing(each), "play") for each in scenery.hands[who].values()) else "RL"
    free = [side for side in beat.arg("side") or order if side not in scenery.holding]
    if not free:
        raise Refusal("no hand is free")
    above = shoulders_of(other)[2] + 0.07 * other.body.scale - body.joint("upperarm01.L")[2]
    stoop = (above - 0.3 * body.arm) * bool(above > 0.42 * body.arm)
    if stoop > 0.4 * body.arm + DEEPEST_SQUAT * other.body.leg * (other.posture == "stand"):
        raise Refusal(f"{other.name}'s shoulder is out of reach")
    stoop *= other.posture == "stand"
    # Whoever is standing turns that shoulder a little towards the hand, and further if they must squat.
    side = free[0]
    deep = min(stoop / (DEEPEST_SQUAT * other.body.leg), 1) ** 2
    aside = -SIGN[side] * float(np.interp(deep, (0, 1), SHOULDER_FIRST))
    pair = meet(
        sheet,
        beat,
        start,
        who,
        0.9 * body.arm
        + 0.75 * other.body.joint("upperarm01.L")[0]
        + 0.04
        + other.body.joint("upperarm01.L")[0] * abs(math.sin(aside)),
        aside,
    )
    # The nearer shoulder: face to face, a right hand finds a left one.
    theirs = OTHER[side]
    if other.posture != "stand":
        ends = {
            each: scenery.me.to_own(other.to_world(other.body.joint(f"upperarm01.{each}"))) for each in SIGN
        }
        theirs = min(
            ends, key=lambda each: float(length((ends[each] - pair.mine - 0.2 * pair.side_of(side))[:2]))
        )
    spot, guess = f"shoulder.{theirs}", pair.theirs + 0.14 * pair.side_of(side) + (0.07 - stoop) * Z
    hold = replace(
        _hold(pair, side, guess, unit(Z - 0.25 * pair.ahead), TOUCH_TICKS), moving=Moving(on=(who, spot))
    )
    hold = replace(hold, via=body.scale * (0.07 * Z - 0.15 * pair.ahead + 0.05 * pair.side_of(side)))
    hold.write(sheet, None)
    sheet.fingers[side].append(
        Phrase(hold.start, [(hold.there, flat := hand_shape("flat", 0.6)), (hold.leaves, flat)], hold.end)
    )

    def answer(on: GoalTracks) -> None:
        on.nods.append((hold.there + 8, np.radians([4, 5 * SIGN[theirs], 0])))
        if stoop:
            goal, squat = np.zeros(TRUNK_COLUMNS), min(stoop, DEEPEST_SQUAT * on.body.leg)
            goal[SPINE][0], goal[PELVIS][0], goal[SHIFT] = (
                0.3 * deep * STOOP,
                0.6 * deep * STOOP,
                (0, 0.15 * squat, -squat),
            )
            on.trunk.append(Phrase(hold.start, [(hold.there - 3, goal), (hold.leaves + 3, goal)], hold.end))
            for each in (each for each in SIGN if deep > 0.5 and each not in on.scenery.holding):
                propped = on_thigh(on.body, each)
                on.arms[each].append(
                    Phrase(hold.start, [(hold.there - 6, propped), (hold.leaves + 6, propped)], hold.end)
                )

    sheet.asks.append((who, answer))
    sheet.want("meet", f"palm.{side}", hold.there + 4, hold.leaves - 2, other=who, other_spot=spot)
    return step_back(sheet, hold.end)


def meet(sheet: GoalTracks, beat: Beat, start: float, who: str, apart_m: float, aside: float = 0.0) -> _Pair:
    """The mover goes up to the other, who turns to them if they are standing."""
    scenery = sheet.scenery
    me, other = scenery.me, scenery.world.people[who]
    name, theirs = other.name or "them", me.to_own(shoulders_of(other))
    if other.posture == "lie":
        raise Refusal(f"{name} is lying down")
    apart_m = max(
        apart_m, sheet.body.capsules["head"].radius + other.body.capsules["head"].radius + HEADS_APART_M
    )
    front = None if other.posture == "stand" else other.heading - me.heading
    spot = spot_near(sheet, theirs, [apart_m, apart_m + 0.08, apart_m + 0.16, apart_m + 0.26], name, front)
    ready = settling(sheet.footwork, start, arrive(sheet, beat, start, spot, facing(spot, theirs), name))
    station = sheet.footwork.station
    if other.posture == "stand":
        goal = me.to_world([*station[:2], 0])
        takes = natural_ticks(float(wrap(math.radians(other.bearing(goal)) - aside)))
        begins = max(ready - takes - 12, start + NOTICE_TICKS)
        ready = max(ready, begins + 1.2 * takes - LIFT_TICKS)
        ask_to_move(sheet, who, partial(turn_to, goal, aside, begins))
    mine = station * [1, 1, 0] + about_z(station[2]) @ (sheet.body.joint("upperarm01.L") * [0, 1, 1])
    return _Pair(who, other, ready, unit((theirs - mine) * [1, 1, 0]), mine, theirs)


def meet_from_a_seat(sheet: GoalTracks, start: float, who: str) -> _Pair | None:
    """As `meet`, if the two can reach each other without the mover getting up."""
    footwork, me, other = sheet.footwork, sheet.scenery.me, sheet.scenery.world.people[who]
    if footwork.perch is None or not (other.posture == "stand" or other.support != "floor"):
        return None
    turn, theirs = about_z(footwork.station[2]), me.to_own(shoulders_of(other))
    mine = footwork.station * [1, 1, 0] + turn @ (
        sheet.body.joint("upperarm01.L") * [0, 1, 1] + footwork.shift.last
    )
    ahead, goal = unit((theirs - mine) * [1, 1, 0]), me.to_world(mine)
    off = math.radians(other.bearing(goal))
    is_near = math.dist(mine, theirs) < SEATED_REACH * (sheet.body.arm + other.body.arm)
    if not is_near or (ahead @ turn)[1] > -0.4 or (other.posture != "stand" and math.cos(off) < 0.4):
        return None
    ready = start + NOTICE_TICKS
    if other.posture == "stand":
        ask_to_move(sheet, who, partial(turn_to, goal, 0.0, ready))
        ready += max(1.2 * natural_ticks(off) - LIFT_TICKS, 0)
    return _Pair(who, other, ready, ahead, mine, theirs)


def step_back(sheet: GoalTracks, end: float) -> float:
    """To where two people talk, as the hand comes down, if there is room behind."""
    footwork, metres = sheet.footwork, STEP_BACK_M * sheet.body.scale
    for share in (1, 0.5):
        behind = (footwork.station + about_z(footwork.station[2]) @ [0, share * metres, 0])[:2]
        if sheet.scenery.obstacles.clearance(behind) >= 0.95 * half_width(sheet.body):
            return max(end, edge_along(footwork, end - LIFT_TICKS, -share * metres))
    return end


def shoulders_of(person: Presence) -> Array:
    if person.tail is None or person.posture == "stand":
        return person.to_world(person.body.joint("upperarm01.L") * [0, 1, 1])
    return np.mean([person.tail.posed.place(f"upperarm01.{side}")[-1] for side in SIGN], axis=0)


def _hold(pair: _Pair, side: str, palm: Array, normal: Array, ticks: float) -> Hold:
    there = pair.ready + WAY_TICKS
    return Hold(side, palm, normal, pair.ready, there, there + ticks, there + ticks + WAY_TICKS)


def _theirs(mover: GoalTracks, other: GoalTracks, hold: Hold) -> Hold:
    """A hold that was worked out in the mover's frame, in the other's."""
    me, them = mover.scenery.me, other.scenery.me
    return replace(
        hold,
        palm=them.to_own(me.to_world(hold.palm)),
        normal=about_z(me.heading - them.heading) @ hold.normal,
    )
