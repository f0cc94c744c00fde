"""Two people clink glasses."""

import math
from functools import partial

from core.body.rotations import Z, about_z, unit
from core.body.skeleton import SIGN, Array
from core.motion.solve.arms.grips import in_hand
from core.motion.solve.arms.placing import hand_for
from core.motion.tracks.goal_tracks import GoalTracks
from core.motion.tracks.placings import Placing
from core.motion.tracks.world_view import Refusal
from core.motion.verbs.feet.approach import can_reach, facing
from core.motion.verbs.people.free_hands import ask_of_hands
from core.motion.verbs.people.meeting import stand_in
from core.motion.verbs.people.two_person import APART, meet, meet_from_a_seat, step_back
from core.motion.verbs.postures.seats import move_apart
from core.motion.verbs.things.fetching import fetch
from core.motion.verbs.things.hands import own_name, visit
from core.program.schema import Beat
from core.world.props import can, prop_of
from core.world.things import Thing

WAY_TICKS, RAISED_M, FINGERS_M = 24, 0.1, 0.004


def clink(sheet: GoalTracks, beat: Beat, start: float, who: str) -> float:
    """The other picks a drink up if one is within their reach, and the doer fetches the nearest."""
    scenery, other = sheet.scenery, sheet.scenery.world.people[who]
    theirs, asked = _their_drink(sheet, beat, start, who)
    drinks = [each for each in _drinks(sheet) if scenery.holder(each) in (None, scenery.who)]
    if not drinks:
        raise Refusal(f"there is no glass or cup for {own_name(sheet)}")
    here = sheet.footwork.station[:2]
    mine = min(
        drinks,
        key=lambda each: (
            not scenery.holder(each),
            can(each, "pour"),
            math.dist(scenery.place(each)[:2], here),
        ),
    )
    side, start = fetch(sheet, beat, start, mine)
    sides = side, next(hand for hand, name in scenery.hands[who].items() if name == theirs.name)
    seated = meet_from_a_seat(sheet, beat, max(start, asked), who, sides)
    pair = seated or meet(
        sheet, beat, max(start, asked), who, APART * (sheet.body.arm + other.body.arm) + 0.15
    )
    middle, there = pair.meeting(sheet.body) + RAISED_M * Z, sheet.ticks(sheet.frame(pair.ready + WAY_TICKS))
    writers = []
    for thing, hand, shoulders, way in ((mine, sides[0], pair.mine, -1), (theirs, sides[1], pair.theirs, 1)):
        point = scenery.me.to_world(middle + way * (thing.size[0] / 2 + FINGERS_M) * unit(pair.ahead))
        heading = scenery.me.heading + facing(shoulders, middle)
        writers.append(partial(_raise, thing, hand, point, heading, pair.ready, there))
    end = writers[0](sheet)
    sheet.asks.append((who, writers[1]))
    return move_apart(sheet, end, other) if seated else step_back(sheet, end)


def _drinks(sheet: GoalTracks) -> list[Thing]:
    return [each for each in sheet.scenery.world.set.of("held") if can(each, "drink")]


def _their_drink(sheet: GoalTracks, beat: Beat, start: float, who: str) -> tuple[Thing, float]:
    """And when it is in their hand."""
    scenery, them = sheet.scenery, stand_in(sheet, who)
    if found := next((each for each in _drinks(sheet) if each.name in scenery.hands[who].values()), None):
        return found, start
    lying = {each: them.scenery.place(each) for each in _drinks(sheet) if not scenery.holder(each)}
    near = [
        each
        for each, at in lying.items()
        if any(can_reach(them, side, at + prop_of(each).middle) for side in SIGN)
    ]
    if not near:
        raise Refusal(f"{scenery.world.people[who].name or 'the other'} has no glass or cup within reach")
    thing = min(near, key=lambda each: (can(each, "pour"), math.hypot(*lying[each][:2])))
    return thing, ask_of_hands(
        sheet,
        who,
        start,
        lambda on, tick: fetch(on, beat, tick, thing, is_for_use=False)[1],
        even_if_empty=True,
    )


def _raise(
    thing: Thing, side: str, point: Array, heading: float, start: float, there: float, sheet: GoalTracks
) -> float:
    """To a point of the world, facing that way."""
    prop, me = prop_of(thing), sheet.scenery.me
    place, turn = in_hand(sheet.body, prop, "main", side)
    hand = about_z(heading - me.heading) @ hand_for(sheet.body, prop, side, "carry")[0]
    placing = Placing(None, me.to_own(point), hand, place + turn @ prop.middle, exact=True)
    return visit(sheet, side, thing, placing, start, False, there, lifts=False).end
