"""A thing changes hands: giving, taking, and fetching it from wherever it is."""

import math
from functools import partial

import numpy as np

from core.body.rotations import Z, about_z
from core.body.skeleton import Array
from core.motion.solve.arms.grips import in_hand
from core.motion.solve.arms.placing import hand_for, landmark
from core.motion.tracks.footwork import OTHER
from core.motion.tracks.goal_tracks import GoalTracks
from core.motion.tracks.placings import Placing
from core.motion.tracks.world_view import Refusal
from core.motion.verbs.feet.approach import facing
from core.motion.verbs.people.meeting import ask_to_move, turn_to
from core.motion.verbs.people.two_person import APART, meet, meet_from_a_seat, step_back
from core.motion.verbs.things.handling import LIFT_TICKS
from core.motion.verbs.things.hands import close_on, hands_for, held, let_go, own_name, roughly, shut, visit
from core.motion.verbs.things.lifting import flowing, into_pocket, lift, out_of_pocket, portable, require_use
from core.program.schema import Beat
from core.world.props import prop_of
from core.world.things import Thing

WAY_TICKS = 27
HANDY_M = 0.3
"""People get up to pass anything longer."""
HANDS, ROOM_M = np.array([0, -0.7, -0.65]), 0.13
"""Where a thing is used, from the throat in arm lengths; and the room that it needs."""
ABOVE_M = 0.09
"""On a tall thing, the taker's hand goes this far above the giver's."""


def give(sheet: GoalTracks, beat: Beat, start: float) -> float:
    (side, thing), (who, _) = held(sheet, beat.arg("target")), sheet.scenery.person(beat.args["to"])
    theirs = hands_for(sheet, thing, side + OTHER[side], who)[0]
    return _exchange(sheet, beat, shut(sheet, thing, start), thing, who, (side, theirs), gives=True)


def take(sheet: GoalTracks, beat: Beat, start: float) -> float:
    scenery, thing = sheet.scenery, portable(sheet, beat.args["target"])
    source = scenery.find(beat.args["from"]) if "from" in beat.args else None
    if isinstance(source, str) and scenery.holder(thing) != source:
        raise Refusal(f"{scenery.world.people[source].name or source} does not have {thing.words}")
    if thing.name in scenery.holding.values():
        raise Refusal(f"{own_name(sheet)} is already holding {thing.words}")
    return _fetched(sheet, beat, start, thing, beat.arg("side") or "RL")


def pocket(sheet: GoalTracks, beat: Beat, start: float) -> float:
    scenery = sheet.scenery
    thing = portable(sheet, beat.args["target"]) if "target" in beat.args else held(sheet, None)[1]
    require_use(thing, "pocket", "{} does not fit in a pocket")
    if thing.name in scenery.pockets[scenery.who]:
        raise Refusal(f"{thing.words} is already in {own_name(sheet)}'s pocket")
    side, start = fetch(sheet, beat, start, thing, needs_room=False)
    return into_pocket(sheet, start, side, thing)


def fetch(
    sheet: GoalTracks, beat: Beat, start: float, thing: Thing, order: str = "RL", needs_room: bool = True
) -> tuple[str, float]:
    """The hand that has the thing, and when it can go on. It is got from wherever it is, if need be."""
    if thing.name not in sheet.scenery.holding.values():
        end = _fetched(sheet, beat, start, thing, order, stays=True)
        start = flowing(start, step_back(sheet, end) if needs_room and _is_hemmed_in(sheet) else end)
    return held(sheet, thing.name)[0], start


def _is_hemmed_in(sheet: GoalTracks) -> bool:
    """Whether they stand at a table that is as high as their hands would be."""
    hands = roughly(sheet, landmark(sheet.body, "throat", "L") + sheet.body.arm * HANDS)
    return (
        sheet.footwork.posture == "stand" and sheet.scenery.furniture.distances(hands).min(initial=1) < ROOM_M
    )


def _fetched(
    sheet: GoalTracks, beat: Beat, start: float, thing: Thing, order: str, stays: bool = False
) -> float:
    scenery = sheet.scenery
    if thing.name in scenery.pockets[scenery.who]:
        return out_of_pocket(sheet, start, thing, order)
    if (who := scenery.holder(thing)) is None or thing.name in scenery.pockets[who]:
        return lift(sheet, beat, start, thing, order)
    if not scenery.world.people[who].present:
        raise Refusal(f"{scenery.world.people[who].name or who} has left with {thing.words}")
    theirs = min(side for side, name in scenery.hands[who].items() if name == thing.name)
    mine = hands_for(sheet, thing, "".join(sorted(order, key=lambda side: side != theirs)))[0]
    end = _exchange(sheet, beat, shut(sheet, thing, start), thing, who, (mine, theirs), gives=False)
    return end + (end - flowing(start, end)) * stays


def _exchange(
    sheet: GoalTracks, beat: Beat, start: float, thing: Thing, who: str, sides: tuple[str, str], gives: bool
) -> float:
    """Both reach out, and the thing turns from one's grip to the other's. `sides` are mine and theirs."""
    scenery, prop, other = sheet.scenery, prop_of(thing), sheet.scenery.world.people[who]
    room = 0.05 + 0.6 * max(thing.size[:2])
    apart = APART * (sheet.body.arm + other.body.arm) + room
    seated = meet_from_a_seat(sheet, start, who) if max(thing.size) < HANDY_M and prop.hands == 1 else None
    if sheet.footwork.perch and not seated and other.posture == "stand":
        start = _have_room_made(sheet, start, who, apart)
        other = scenery.world.people[who]
    pair = seated or meet(sheet, beat, start, who, apart)
    middle = pair.meeting(sheet.body)
    # Any lower, and the shorter of the two would have to bend for it.
    easy = min(pair.mine[2], pair.theirs[2]) - 0.4 * min(sheet.body.arm, other.body.arm)
    hangs = prop.grips["main"].hold == "hook"
    middle[2] = max(middle[2] - 0.05 if hangs else max(middle[2], easy), prop.middle[2] + 0.05)
    while (
        seated
        and scenery.furniture.distances(middle - prop.middle).min(initial=1) < ABOVE_M
        and middle[2] < pair.mine[2]
    ):
        middle[2] += 0.03
    there, point = sheet.ticks(sheet.frame(pair.ready + WAY_TICKS)), scenery.me.to_world(middle)
    heading = scenery.me.heading + facing(np.zeros(2), pair.ahead)
    part = partial(_reach_out, thing, point, pair.ready, there)
    end, tick = part(heading, sides[0], not gives, sheet)
    sheet.asks.append((who, lambda on: (part(heading + np.pi, sides[1], gives, on), None)[1]))
    scenery.hand_over(tick, thing, (who, sides[1]) if gives else (scenery.who, sides[0]))
    return end if seated else step_back(sheet, end)


def _have_room_made(sheet: GoalTracks, start: float, who: str, apart_m: float) -> float:
    """Someone who stands over a seat steps back, so that its sitter can get up. Returns when they have."""
    here = sheet.scenery.me.to_world(sheet.footwork.station * [1, 1, 0])
    if math.dist(here[:2], sheet.scenery.world.people[who].place) > apart_m:
        return start

    def back_off(theirs: GoalTracks) -> None:
        turn_to(here, 0.0, start, theirs)
        for _ in range(2):
            theirs.footwork.free_at = step_back(theirs, theirs.footwork.free_at + LIFT_TICKS)

    return max(start, ask_to_move(sheet, who, back_off).footwork.free_at - WAY_TICKS / 2)


def _reach_out(
    thing: Thing,
    point: Array,
    start: float,
    there: float,
    heading: float,
    side: str,
    takes: bool,
    sheet: GoalTracks,
) -> tuple[float, float]:
    """To a point of the world, facing that way. Returns when it ends, and when the thing changes hands."""
    prop, me = prop_of(thing), sheet.scenery.me
    hand, _ = hand_for(sheet.body, prop, side, "offer" if "offer" in prop.poses else "carry")
    place, turn = in_hand(sheet.body, prop, "main", side)
    at = me.to_own(point) + ABOVE_M * Z * (takes and thing.size[2] > 0.5)
    placing = Placing(None, at, about_z(heading - me.heading) @ hand, place + turn @ prop.middle, exact=True)
    phrase = visit(sheet, side, thing, placing, start, takes, there, lifts=False)
    tick = phrase.keys[1][0] + 4
    if takes:
        close_on(sheet, side, prop, tick)
    else:
        let_go(sheet, side, tick)
    return phrase.end, tick
