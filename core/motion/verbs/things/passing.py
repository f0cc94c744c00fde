"""A thing changes hands: both people reach out, and one gives it or the other takes it."""

import math
from functools import partial

from core.body.rotations import Z, about_z
from core.body.skeleton import Array
from core.motion.solve.arms.grips import in_hand
from core.motion.solve.arms.placing import hand_for
from core.motion.tracks.footwork import OTHER
from core.motion.tracks.goal_tracks import GoalTracks
from core.motion.tracks.placings import Placing
from core.motion.verbs.clothes.undressing import remove
from core.motion.verbs.feet.approach import facing
from core.motion.verbs.people.free_hands import ask_of_hands, have_theirs_freed
from core.motion.verbs.people.meeting import ask_to_move, near_side, stand_in, turn_to
from core.motion.verbs.people.two_person import APART, meet, meet_from_a_seat, step_back
from core.motion.verbs.postures.seats import move_apart
from core.motion.verbs.things.freeing import HANDY_M, free_up
from core.motion.verbs.things.handling import LIFT_TICKS
from core.motion.verbs.things.hands import (
    bring_out,
    close_on,
    hands_for,
    held,
    let_go,
    shut,
    visit,
)
from core.motion.verbs.things.lifting import flowing, out_of_pocket
from core.program.schema import Beat
from core.world.props import prop_of
from core.world.things import Thing

WAY_TICKS = 22
BESIDE_M = 0.05
ABOVE_M = 0.09
"""On a tall thing, the taker's hand goes this far above the giver's."""


def give(sheet: GoalTracks, beat: Beat, start: float) -> float:
    scenery, name, (who, _) = sheet.scenery, beat.arg("target"), sheet.scenery.person(beat.args["to"])
    near = near_side(sheet, stand_in(sheet, who))
    if name and (thing := scenery.thing(name)).name in scenery.pockets[scenery.who]:
        # To someone beside them the far hand passes it, and the two forearms keep apart.
        order = OTHER[near] + near if near else "RL"
        start = flowing(start, out_of_pocket(sheet, free_up(sheet, beat, start), thing, order))
    elif name and scenery.wearer(thing := scenery.thing(name)) == scenery.who:
        start = flowing(start, remove(sheet, beat, start, thing))
    side, thing = held(sheet, name)
    start = max(shut(sheet, thing, start), have_theirs_freed(sheet, beat, start, who, prop_of(thing).hands))
    theirs = hands_for(sheet, thing, OTHER[near] + near if near else side + OTHER[side], who)[0]
    return _exchange(sheet, beat, start, thing, who, (side, theirs), gives=True)


def take_from(sheet: GoalTracks, beat: Beat, start: float, thing: Thing, who: str, order: str) -> float:
    """Out of their hand, with one of these."""
    theirs = min(side for side, name in sheet.scenery.hands[who].items() if name == thing.name)
    best = near_side(sheet, stand_in(sheet, who)) or theirs
    mine = hands_for(sheet, thing, "".join(sorted(order, key=lambda side: side != best)))[0]
    start = ask_of_hands(sheet, who, start, lambda on, tick: bring_out(on, theirs, tick))
    return _exchange(sheet, beat, shut(sheet, thing, start), thing, who, (mine, theirs), gives=False)


def have_taken_out(sheet: GoalTracks, beat: Beat, start: float, who: str, thing: Thing) -> float:
    """Someone else takes a thing out of their pocket. Returns when they have."""

    def take_out(theirs: GoalTracks, tick: float) -> float:
        return out_of_pocket(theirs, free_up(theirs, beat, tick, walks=False), thing, "RL")

    return flowing(start, ask_of_hands(sheet, who, start, take_out, even_if_empty=True))


def _exchange(
    sheet: GoalTracks, beat: Beat, start: float, thing: Thing, who: str, sides: tuple[str, str], gives: bool
) -> float:
    """Both reach out, and the thing turns from one's grip to the other's. `sides` are mine and theirs."""
    scenery, prop, other = sheet.scenery, prop_of(thing), sheet.scenery.world.people[who]
    room = 0.05 + 0.6 * max(thing.size[:2])
    apart = APART * (sheet.body.arm + other.body.arm) + room
    is_handy = max(thing.size) <= HANDY_M and prop.hands == 1
    seated = meet_from_a_seat(sheet, beat, start, who, sides) if is_handy else None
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
    mine, theirs = (scenery.me.heading + facing(each, middle) for each in (pair.mine, pair.theirs))
    # Side by side, the two forearms would otherwise run into each other.
    is_beside = seated and near_side(sheet, stand_in(sheet, who))
    gap = scenery.me.to_world(middle + BESIDE_M * bool(is_beside) * pair.ahead) - point
    end, tick = _reach_out(thing, point - gap, pair.ready, there, mine, sides[0], not gives, sheet)
    part = partial(_reach_out, thing, point + gap, pair.ready, there, theirs, sides[1], gives)
    sheet.asks.append((who, lambda on: (part(on), None)[1]))
    scenery.hand_over(tick, thing, (who, sides[1]) if gives else (scenery.who, sides[0]))
    return move_apart(sheet, end, other) if seated else step_back(sheet, end)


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
