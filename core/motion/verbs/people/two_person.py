"""The verbs that move two people: shaking hands, and putting a hand on a shoulder."""

import math
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from core.body.body import Body
from core.body.rotations import Y, Z, about_z, length, unit, wrap
from core.body.skeleton import SIGN, Array
from core.motion.solve.arms.fingers import hand_shape
from core.motion.solve.pairs.pairing import Contact, Pairing
from core.motion.solve.reach_assist import shortfall
from core.motion.tracks.arm_goals import Angles, Moving
from core.motion.tracks.footwork import OTHER
from core.motion.tracks.goal_tracks import PELVIS, SHIFT, SPINE, TRUNK_COLUMNS, GoalTracks
from core.motion.tracks.key_blending import Phrase
from core.motion.tracks.world_view import Refusal
from core.motion.verbs.feet.approach import facing, seen, spot_near
from core.motion.verbs.feet.travel import arrive, half_width, settling
from core.motion.verbs.feet.turn import natural_ticks
from core.motion.verbs.people.free_hands import free_one_each
from core.motion.verbs.people.meeting import (
    NOTICE_TICKS,
    ask_to_move,
    come_together,
    have_them_sit_up,
    joint_of,
    near_side,
    stand_in,
    turn_to,
)
from core.motion.verbs.people.seated import have_them_come
from core.motion.verbs.postures.seat_fit import edge_along, on_thigh
from core.motion.verbs.postures.seats import move_up
from core.motion.verbs.things.freeing import free_hand
from core.motion.verbs.things.handling import LIFT_TICKS, Hold
from core.motion.verbs.things.hands import roughly
from core.program.schema import Beat
from core.world.curves import swell
from core.world.props import can
from core.world.world import Presence

APART = 0.78
"""Between two who meet, as a share of their two arms."""
KNEES_M = 0.15
"""More, for a mover who stays seated."""
STANDING_REACH, BEFORE_BOTH = 1.25, 0.72
"""In arms: how far someone standing reaches to a sitter, and how far ahead two who sit side by side meet."""
ABOVE_A_TABLE_M, LOWEST_ELBOW = 0.2, 0.3
"""The second is how far under the shoulder a table must be to be reached over, in arms."""
BEHIND = -0.35
"""The cosine of the bearing beyond which a sitter can't turn to someone."""
WAY_TICKS, SHAKE_TICKS, TOUCH_TICKS = 24, 34, 24
PUMP_M, PUMP_TICKS, SHAKE_TWIST = 0.022, 10, math.radians(12)
SHOULDER_FIRST = math.radians(22), math.radians(50)
STEP_BACK_M, HEADS_APART_M = 0.28, 0.32
ON_A_SHOULDER = Angles(forward=60, out=5, twist=-35, elbow=70, roll=-50, flex=10)
IN_THE_LAP = Angles(forward=18, out=6, twist=-15, elbow=62, roll=-60)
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
    before: Array | float = 0.0
    """From between the two to where their hands meet."""

    def meeting(self, body: Body) -> Array:
        """Where their hands meet: low enough for the shorter, and further from the longer arm."""
        mine, theirs = body.arm, self.other.body.arm
        point = self.mine + (self.theirs - self.mine) * mine / (mine + theirs)
        easy = self.mine[2] - 0.68 * mine, self.theirs[2] - 0.68 * theirs
        highest = min(self.mine[2] - 0.1 * mine, self.theirs[2] - 0.1 * theirs)
        return np.array([*point[:2], min(0.75 * max(easy) + 0.25 * min(easy), highest)]) + self.before

    def side_of(self, side: str) -> Array:
        """Towards that hand of the mover's."""
        return SIGN[side] * np.cross(Z, self.ahead)


def shake_hands(sheet: GoalTracks, beat: Beat, start: float) -> float:
    scenery = sheet.scenery
    who, other = scenery.person(beat.args["target"])
    start = free_one_each(sheet, beat, start, who, "R")
    free = [side for side in "RL" if side not in scenery.holding and side not in scenery.hands[who]]
    if not free:
        raise Refusal(f"{scenery.me.name} and {other.name} have no hands free to shake")
    seated = meet_from_a_seat(sheet, beat, start, who, (side := free[0], side))
    pair = seated or meet(sheet, beat, start, who, APART * (sheet.body.arm + other.body.arm))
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
    return hold.end if seated else step_back(sheet, hold.end)


def touch(sheet: GoalTracks, beat: Beat, start: float) -> float:
    scenery, body = sheet.scenery, sheet.body
    who, other = scenery.person(beat.args["target"])
    start = free_hand(sheet, beat, start, beat.arg("side"))
    # A guitar's neck is in the way of its player's left shoulder.
    order = "LR" if any(can(scenery.thing(each), "play") for each in scenery.hands[who].values()) else "RL"
    free = [side for side in beat.arg("side") or order if side not in scenery.holding]
    if not free:
        raise Refusal("no hand is free")
    if near := near_side(sheet, stand_in(sheet, who)):
        return _touch_beside(sheet, beat, start, who, near, OTHER[near] if OTHER[near] in free else free[0])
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


def _touch_beside(sheet: GoalTracks, beat: Beat, start: float, who: str, near: str, side: str) -> float:
    """Side by side on a seat, they turn to the other's `near` shoulder."""
    contact, bends = Contact(0, f"palm.{side}", f"shoulder.{OTHER[near]}"), {"spine": (4, 22 * SIGN[near], 0)}
    pairing = Pairing([contact], ({side: ON_A_SHOULDER}, {OTHER[near]: IN_THE_LAP}), (bends, {}), yields=0.6)
    met = come_together(sheet, beat, start, who, lambda *_: pairing, WAY_TICKS + 4)
    (mine, theirs), there, leaves = met.people, met.there, met.there + TOUCH_TICKS
    lifted = mine.bent(0.6).swung(forward=12, elbow=25)
    keys = [(there - 11, lifted), (there, mine), (leaves, mine), (leaves + 11, lifted)]
    met.pose(0, keys, end := leaves + WAY_TICKS + 4, hand_shape("flat", 0.6))
    met.pose(1, [(there - 11, theirs), (leaves + 11, theirs)], end)
    met.touch(leaves)
    return met.part(leaves, end)


def meet(sheet: GoalTracks, beat: Beat, start: float, who: str, apart_m: float, aside: float = 0.0) -> _Pair:
    """The mover goes up to the other, who turns to them if standing, and sits up if lying."""
    scenery = sheet.scenery
    me, other = scenery.me, scenery.world.people[who]
    name, theirs = other.name or "them", me.to_own(shoulders_of(other))
    sat_up = start
    if other.posture == "lie":
        them = have_them_sit_up(sheet, start, who)
        theirs = np.mean([joint_of(them, sheet, f"upperarm01.{side}") for side in SIGN], axis=0)
        sat_up = them.footwork.free_at
    apart_m = max(
        apart_m, sheet.body.capsules["head"].radius + other.body.capsules["head"].radius + HEADS_APART_M
    )
    front = None if other.posture == "stand" else other.heading - me.heading
    spot = spot_near(sheet, theirs, [apart_m, apart_m + 0.08, apart_m + 0.16, apart_m + 0.26], name, front)
    ready = settling(sheet.footwork, start, arrive(sheet, beat, start, spot, facing(spot, theirs), name))
    station, ready = sheet.footwork.station, max(ready, sat_up)
    if other.posture == "stand":
        goal = me.to_world([*station[:2], 0])
        takes = natural_ticks(float(wrap(math.radians(other.bearing(goal)) - aside)))
        begins = max(ready - takes - 12, start + NOTICE_TICKS)
        ready = max(ready, begins + 1.2 * takes - LIFT_TICKS)
        ask_to_move(sheet, who, partial(turn_to, goal, aside, begins))
    mine = station * [1, 1, 0] + about_z(station[2]) @ (sheet.body.joint("upperarm01.L") * [0, 1, 1])
    return _Pair(who, other, ready, unit((theirs - mine) * [1, 1, 0]), mine, theirs)


def meet_from_a_seat(
    sheet: GoalTracks, beat: Beat, start: float, who: str, sides: tuple[str, str]
) -> _Pair | None:
    """As `meet`, if the mover's hand and the other's can meet without the mover getting up."""
    other = sheet.scenery.world.people[who]
    if sheet.footwork.perch is None or not (other.posture == "stand" or other.support != "floor"):
        return None
    if other.posture == "lie":
        start = max(start, have_them_sit_up(sheet, start, who).footwork.free_at)
    if not (pair := _within_reach(sheet, start, who, sides)):
        apart_m = APART * (sheet.body.arm + other.body.arm) + KNEES_M
        start = have_them_come(sheet, beat, move_up(sheet, start, other), who, _own_shoulders(sheet), apart_m)
        pair = _within_reach(sheet, start, who, sides)
    if pair and other.posture == "stand":
        goal = sheet.scenery.me.to_world(pair.mine)
        ask_to_move(sheet, who, partial(turn_to, goal, 0.0, pair.ready))
        turning = 1.2 * natural_ticks(math.radians(pair.other.bearing(goal)))
        return replace(pair, ready=pair.ready + max(turning - LIFT_TICKS, 0))
    return pair


def _own_shoulders(sheet: GoalTracks) -> Array:
    return roughly(sheet, sheet.body.joint("upperarm01.L") * [0, 1, 1])


def _within_reach(sheet: GoalTracks, start: float, who: str, sides: tuple[str, str]) -> _Pair | None:
    """Two who sit side by side meet before them both."""
    me, other, them = sheet.scenery.me, sheet.scenery.world.people[who], stand_in(sheet, who)
    mine, theirs = _own_shoulders(sheet), me.to_own(them.scenery.me.to_world(_own_shoulders(them)))
    ahead, fronts = unit((theirs - mine) * [1, 1, 0]), [about_z(sheet.footwork.station[2]) @ -Y]
    fronts.append(-ahead if other.posture == "stand" else about_z(other.heading - me.heading) @ -Y)
    if min(fronts[0] @ ahead, fronts[1] @ -ahead) < BEHIND:
        return None
    front = np.mean(fronts, axis=0)
    before = (front - (front @ ahead) * ahead) * BEFORE_BOTH * (sheet.body.arm + other.body.arm) / 2
    before += 0.5 * length(before) * Z  # Above their knees.
    pair = _Pair(who, other, start + NOTICE_TICKS, ahead, mine, theirs, before)
    middle, furniture = pair.meeting(sheet.body), sheet.scenery.furniture
    # Their hands meet well above any table that they reach over, and their elbows must clear it too.
    way = np.concatenate([np.linspace(middle, each, 4)[:3] for each in (mine, theirs)])
    tops = (furniture.centres + furniture.halves)[(furniture.across(way) < 0.03).any(axis=0), 2]
    top = tops[tops < middle[2] + ABOVE_A_TABLE_M].max(initial=0)
    if top > min(mine[2] - LOWEST_ELBOW * sheet.body.arm, theirs[2] - LOWEST_ELBOW * other.body.arm):
        return None
    pair = replace(
        pair, before=before + max(min(top + ABOVE_A_TABLE_M, mine[2], theirs[2]) - middle[2], 0) * Z
    )
    point = me.to_world(pair.meeting(sheet.body))
    for each, side in zip((sheet, them), sides, strict=True):
        at = each.scenery.me.to_own(point)
        if each.footwork.perch:
            is_short = shortfall(each, side, seen(each, at), each.footwork.shift.last) > 0
        else:
            is_short = math.dist(at[:2], each.footwork.station[:2]) > STANDING_REACH * each.body.arm
        if is_short:
            return None
    return pair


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
