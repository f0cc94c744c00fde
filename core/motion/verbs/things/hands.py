"""What the verbs for things share: closing a hand on a thing, letting go, and reaching to where it rests."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from core.body.rotations import (
    Z,
    about_z,
    angle_between,
    between,
    length,
    slerp,
    twist_about_z,
    unit,
    wrap,
)
from core.body.skeleton import CHEST, SIGN, Array
from core.body.styles import STYLES
from core.motion.solve.arms.fingers import hand_shape
from core.motion.solve.arms.grips import hand_length, in_hand
from core.motion.solve.arms.placing import landmark, on_thing, palm_of, sided
from core.motion.solve.prop_tracks import OPENING_TICKS
from core.motion.solve.reach_assist import LOW_M, STOOPING_KNEES
from core.motion.tracks.arm_goals import Angles
from core.motion.tracks.footwork import OTHER
from core.motion.tracks.goal_tracks import Glance, GoalTracks, Stretch
from core.motion.tracks.key_blending import Phrase
from core.motion.tracks.placings import Grasp, Placing
from core.motion.tracks.world_view import Refusal
from core.motion.verbs.feet.access import step_up_to
from core.motion.verbs.feet.approach import REACHES_M, can_reach, come_within_reach, facing, seen, spot_near
from core.motion.verbs.feet.stoop import stand_over
from core.motion.verbs.feet.travel import arrive, settling
from core.program.schema import Beat
from core.world.props import Prop, can, prop_of, turned
from core.world.things import Thing

REACH_TICKS, STOOP_TICKS_PER_M, NEAR_TICKS, CLOSE_TICKS, JOIN_TICKS = 20, 24, 7, 7, 14
HIDING_TICKS = 20
FLOW_TICKS = 6
"""What is done with a thing begins this long before the hand has brought it in."""
FINGERTIPS = np.array([-0.62, -0.15, -1.45])
EDGES = np.array([[0, 0.4, -0.95], [0, -0.42, -1], [0.2, 0, -1.15], [0, 0.3, 0], [0.2, 0, 0]])
"""Of a left hand, in hand lengths: what lifts a flat thing, and what must stay above the table."""
STRAIGHTEST = math.radians(50)
"""A reaching hand points no further than this from the line of the arm."""
OUT_OF_THE_WAY = Angles(forward=-8, out=26, twist=-20, elbow=50, roll=-20)
"""The idle arm of someone who stoops, which would hang into their thigh."""
HUNG = np.array([-0.1, -0.62, -0.95])
EVEN_REACH_M, OFF_THE_FLOOR_M, LOWEST_HANDLE_M = 0.5, 0.15, 0.28
SQUARE = math.radians(30)
Keys = Sequence[tuple[float, Placing]]


def own_name(sheet: GoalTracks) -> str:
    return sheet.scenery.me.name or "the character"


def held(sheet: GoalTracks, name: str | None) -> tuple[str, Thing]:
    """The hand that has the named thing, or anything. Of two hands on one thing, the left leads."""
    scenery = sheet.scenery
    wanted = scenery.thing(name) if name else None
    for _, each in sorted(scenery.holding.items(), reverse=True):
        if wanted is None or each == wanted.name:
            return min(side for side, own in scenery.holding.items() if own == each), scenery.thing(each)
    raise Refusal(f"{own_name(sheet)} is not holding {wanted.words if wanted else 'anything'}")


def hands_for(sheet: GoalTracks, thing: Thing, order: str = "RL", who: str | None = None) -> list[str]:
    """Those of someone's hands that could take it. Raises `Refusal` if there is none."""
    who = who or sheet.scenery.who
    full, whose = sheet.scenery.hands[who], sheet.scenery.world.people[who].name
    if prop_of(thing).hands == 2:
        if full:
            raise Refusal(f"{thing.words} takes both hands, and {whose or 'the character'} holds something")
        return ["L"]
    if not (free := [side for side in order if side not in full]):
        is_mine = who == sheet.scenery.who
        raise Refusal(f"{'no hand is' if is_mine else f'{whose} has no hand'} free for {thing.words}")
    return free[::-1] if sheet.variant.swaps_hands else free


def roughly(sheet: GoalTracks, point: Array) -> Array:
    """Where a point of the resting body is, once all that is written is done."""
    station = sheet.footwork.station
    return station * [1, 1, 0] + about_z(station[2]) @ (point + sheet.footwork.shift.last)


def watch(sheet: GoalTracks, start: float, end: float, point: Array, amount: float = 0.8) -> None:
    """A big head turns less, and leaves more to the eyes. It would nod into what the hands are doing."""
    sheet.glimpses.append(
        Glance(start, end, tuple(point), amount / STYLES[sheet.body.look.style].head ** 1.5)
    )


def close_on(
    sheet: GoalTracks, side: str, prop: Prop, tick: float, second: bool = False, settles: float = 0
) -> None:
    """The `second` hand on a thing comes to it from `tick` on."""
    sheet.grasps[side].append(
        Grasp(prop, "second" if second else "main", tick, leads=not second, settles=settles)
    )
    sheet.holding[side].hold(tick)
    sheet.holding[side].key(tick + (JOIN_TICKS if second else 1), 1)


def let_go(sheet: GoalTracks, side: str, tick: float) -> None:
    if sheet.grasps[side] and (grasp := sheet.grasps[side][-1]).last == math.inf:
        ticks = 1 if grasp.leads else JOIN_TICKS
        sheet.grasps[side][-1] = replace(grasp, last=tick + ticks - 1)
        sheet.hands[side].append((tick - 6, tick, "relaxed", 1.0))
        sheet.holding[side].hold(tick)
        sheet.holding[side].key(tick + ticks, 0)


def second_hand(sheet: GoalTracks, side: str, prop: Prop, phrase: Phrase[Placing], takes: bool) -> None:
    """For a thing that takes two: the other hand shares the reach if the grips are alike, or else waits."""
    if prop.hands == 1 or not (takes or any(not each.leads for each in sheet.grasps[OTHER[side]][-1:])):
        return
    if takes:
        close_on(sheet, OTHER[side], prop, phrase.start if prop.is_even else phrase.end - JOIN_TICKS, True)
    else:
        let_go(sheet, OTHER[side], phrase.end - JOIN_TICKS if prop.is_even else phrase.start)


def hide_away(sheet: GoalTracks, side: str, start: float) -> float:
    """Returns when that hand is behind the back."""
    return _keep_behind(sheet, side, start, 1)


def bring_out(sheet: GoalTracks, side: str, start: float) -> float:
    """From behind the back, if that hand is there. Returns when it can go on."""
    return max(start, _keep_behind(sheet, side, start, 0) - FLOW_TICKS)


def bring_both_out(sheet: GoalTracks, start: float) -> float:
    return max(bring_out(sheet, side, start) for side in SIGN)


def _keep_behind(sheet: GoalTracks, side: str, start: float, share: float) -> float:
    if (curve := sheet.hiding[side]).last == share:
        return start
    curve.hold(start := max(start, curve.ends))
    curve.key(start + HIDING_TICKS, share)
    return start + HIDING_TICKS


def shut(sheet: GoalTracks, thing: Thing, start: float) -> float:
    """Before a thing leaves the hand, it comes out from behind the back, and a book falls shut."""
    for side in (side for side, name in sheet.scenery.holding.items() if name == thing.name):
        start = bring_out(sheet, side, start)
    if not (can(thing, "open") and sheet.scenery.is_open(thing)):
        return start
    sheet.scenery.change(start, thing, "closes")
    return start + OPENING_TICKS / 2


def come_to(
    sheet: GoalTracks, beat: Beat, start: float, side: str, prop: Prop | None, point: Array, what: str
) -> float:
    """Within reach of where a thing rests, or is to. For an even grip, they stand square to it."""
    keeps_seat = sheet.footwork.perch and can_reach(sheet, side, point)
    if prop and _is_a_handle_by_the_floor(prop, point) and not keeps_seat:
        return stand_over(sheet, beat, start, side, point, what, beside=True)
    is_low = point[2] < LOW_M * sheet.body.scale and not keeps_seat
    is_even = prop is not None and prop.is_even
    if is_low and not is_even:
        return stand_over(sheet, beat, start, side, point, what)
    if _is_awkward(sheet, point - (prop.middle if prop else 0)):
        least_m = EVEN_REACH_M * sheet.body.scale * is_even
        return step_up_to(sheet, beat, start, None if is_even else side, point, what, least_m=least_m)
    if prop is None or not is_even:
        try:
            return come_within_reach(sheet, beat, start, side, point, what)
        except Refusal:
            # With less room, and more of a stretch.
            return step_up_to(sheet, beat, start, side, point, what)
    x, y, _ = seen(sheet, point) - sheet.footwork.shift.last
    if abs(math.atan2(x, -y)) < SQUARE / 2 and all(can_reach(sheet, each, point) for each in SIGN):
        return start
    radii = np.multiply(REACHES_M, sheet.body.scale) + 0.4 * float(prop.halves[0, 1])
    spot = spot_near(sheet, point, radii.tolist(), what, reaches=True)
    return settling(sheet.footwork, start, arrive(sheet, beat, start, spot, facing(spot, point), what))


def hangs(prop: Prop) -> bool:
    """From a handle on top of it, as a bag does."""
    grip = prop.grips["main"]
    return bool(grip.hold == "hook" and grip.at[2] > LOWEST_HANDLE_M)


def _is_a_handle_by_the_floor(prop: Prop, point: Array) -> bool:
    return hangs(prop) and bool(abs(point[2] - prop.grips["main"].at[2]) < OFF_THE_FLOOR_M / 3)


def _is_awkward(sheet: GoalTracks, place: Array) -> bool:
    """Whether a thing there is off the floor and on no table: on a seat, a shelf or a hook."""
    solids, tables = sheet.scenery.furniture, [each.name for each in sheet.scenery.world.set.of("surface")]
    tops = solids.only([name in tables for name in solids.names])
    is_on_a_table = (tops.across(place) < 0) & (np.abs((tops.centres + tops.halves)[:, 2] - place[2]) < 0.3)
    return bool(place[2] > OFF_THE_FLOOR_M and not is_on_a_table.any())


def grip_point(prop: Prop, place: Array, turn: Array) -> Array:
    """Near where a hand takes a thing that rests so."""
    return place + turn @ (prop.grips["main"].at * [0, prop.flat, 1])


def is_lifted_from_above(prop: Prop, turn: Array | None) -> bool:
    return prop.flat or (turn is not None and turn[2, 2] < 0.9)


def at_rest(
    sheet: GoalTracks, side: str, prop: Prop, place: Array, turn: Array | None = None
) -> tuple[Placing, Array]:
    """A hand on a resting thing, and the thing's turn. With no `turn`, it rests as suits the hand.

    With one, the hand still takes it as suits the hand, and the thing comes round as it is lifted.
    """
    body, size = sheet.body, hand_length(sheet.body)
    shoulder = roughly(sheet, landmark(body, "throat" if prop.is_even else "shoulder", side))
    line = grip_point(prop, place, np.eye(3) if turn is None else turn) - shoulder
    ahead, gripped = about_z(facing(np.zeros(2), line)), in_hand(body, prop, "main", side)[1]
    if is_lifted_from_above(prop, turn):
        pitch = np.clip(math.degrees(math.asin(-unit(line)[2])) - 22, 14, 62)
        hand = ahead @ sided(turned(f"x-90 y-78 x{pitch:.0f} z-8"), side)
        turn = about_z(twist_about_z(hand @ gripped)) if turn is None else turn
        top = grip_point(prop, place, turn) + (0.006 if prop.flat else 0.02) * Z
        return Placing(None, top, hand, size * sided(FINGERTIPS, side), exact=True), turn
    # A plate is taken by its near rim, with the fingers pointing ahead. They go across what is upright.
    way = gripped if prop.grips["main"].hold == "under" else gripped.T
    suits = about_z(twist_about_z(ahead @ sided(turned("x-90 z-12"), side) @ way))
    if prop.is_even:
        skew = 0 if turn is None else wrap(twist_about_z(turn @ ahead.T) * prop.symmetry) / prop.symmetry
        suits = ahead @ about_z(np.clip(skew, -SQUARE / 2, SQUARE / 2))
    placing = on_thing(body, prop, side, "main", place, suits)
    fingers = placing.turn @ -Z
    if (off := float(angle_between(fingers, line))) > STRAIGHTEST and not prop.is_even:
        placing = replace(
            placing, turn=slerp(np.eye(3), between(fingers, line), 1 - STRAIGHTEST / off) @ placing.turn
        )
    lowest = (placing.wrist + size * (EDGES * [SIGN[side], 1, 1]) @ placing.turn.T)[:, 2].min()
    lowest = min(lowest, placing.wrist[2] - body.capsules["forearm.L"].radius)
    raised = replace(placing, place=placing.place + max(place[2] + 0.004 - lowest, 0) * Z)
    return raised, suits if turn is None else turn


def reach_ticks(sheet: GoalTracks, side: str, point: Array) -> float:
    beyond = float(length(point - roughly(sheet, landmark(sheet.body, "shoulder", side)))) - sheet.body.arm
    return REACH_TICKS + STOOP_TICKS_PER_M * max(beyond, 0)


def visit(
    sheet: GoalTracks,
    side: str,
    thing: Thing,
    placing: Placing,
    start: float,
    takes: bool,
    there: float | None = None,
    lifts: bool = True,
) -> Phrase[Placing]:
    """The hand goes to a contact in the world, takes or leaves a thing there, and comes back.

    It takes the thing at the phrase's third key, or leaves it at the second. Unless it `lifts` it off
    something, it comes and goes on the level.
    """
    prop, scale, way = prop_of(thing), sheet.body.scale, reach_ticks(sheet, side, placing.place)
    there, way = (sheet.ticks(sheet.frame(start + way)), way) if there is None else (there, REACH_TICKS)
    shoulder = roughly(sheet, landmark(sheet.body, "throat" if prop.is_even else "shoulder", side))
    leaves, back = there + CLOSE_TICKS, unit((shoulder - placing.place) * [1, 1, 0])
    aside = placing.turn[:, 0] * SIGN[side] * (not prop.is_even)
    empty, full = (
        replace(placing, place=placing.place + scale * each, exact=False)
        for each in (
            0.045 * Z * lifts + 0.07 * back + 0.035 * aside,
            0.075 * Z + 0.02 * back if lifts else 0.06 * back,
        )
    )
    if is_by_the_tips := np.allclose(placing.pivot, hand_length(sheet.body) * sided(FINGERTIPS, side)):
        # The hand rolls over as it rises, so that the thing does not hang from it into the table.
        rolled = about_z(facing(shoulder, placing.place)) @ sided(turned("x-100 y-25 z-12"), side)
        full = replace(full, place=full.place + scale * 0.04 * (Z + back), turn=slerp(full.turn, rolled, 0.6))
    if is_low := placing.place[2] < LOW_M * scale and prop.hands == 1:
        # The arm stays long until the trunk is most of the way up, or its elbow would meet the thigh.
        empty = full = replace(placing, place=placing.place + 0.035 * scale * Z, exact=False)
    before, after = (empty, full) if takes else (full, empty)
    keys = [(there - NEAR_TICKS, before), (there, placing), (leaves, placing), (leaves + NEAR_TICKS, after)]
    phrase = Phrase(start, keys, leaves + way, handling=True)
    if is_low:
        hung = landmark(sheet.body, "shoulder", side) + sheet.body.arm * sided(HUNG, side)
        turn = about_z(-sheet.footwork.station[2]) @ full.turn
        long = replace(full, bone=CHEST, place=hung, turn=turn, level=True)
        keys = [*keys, (leaves + 0.55 * way, long)] if takes else [(there - 0.55 * way, long), *keys]
    sheet.placings[side].append(replace(phrase, keys=keys))
    lean_to(sheet, side, placing, Phrase(start, phrase.keys[1:3], phrase.end), prop.is_even)
    opened, tips = hand_shape("open", 0.75), hand_shape("tips")
    shapes = (
        [(there - 7, opened), (there - 2, opened)] if takes else [(leaves - 3, opened), (leaves + 5, opened)]
    )
    if is_by_the_tips:
        shapes = sorted([shapes[not takes], (there + 1, tips), (leaves - 4, tips)], key=lambda each: each[0])
    sheet.fingers[side].append(Phrase(start, shapes, leaves + 14, handling=True))
    watch(sheet, start, leaves + 6, placing.place, 0.8 if lifts else 0.5)
    want_grip(sheet, side, thing, placing, there + 4)
    second_hand(sheet, side, prop, phrase, takes)
    return phrase


def want_grip(sheet: GoalTracks, side: str, thing: Thing, placing: Placing, tick: float) -> None:
    """Have the checker hold the part of the hand that meets the thing to its place."""
    sheet.want("grip", side, tick, tick, *placing.place, *placing.pivot, thing=thing.name)


def lean_to(sheet: GoalTracks, side: str, placing: Placing, phrase: Phrase, square: bool = False) -> None:
    """Have the trunk help a hand to a placing in the world, from the phrase's first key to its last."""
    palm, knees = placing.wrist + placing.turn @ palm_of(sheet.body, side), sheet.footwork.knees_out
    sheet.stretches.append(Stretch(side, phrase, tuple(palm), True, False, square=square, placing=placing))
    if palm[2] < LOW_M * sheet.body.scale and sheet.footwork.posture == "stand":
        knees.hold(phrase.start)
        for tick, _ in phrase.keys:
            knees.key(tick, STOOPING_KNEES * (0.7 if square else 1))
        knees.key(phrase.end, 0)
        if not square:
            aside = [(phrase.keys[0][0] - 10, OUT_OF_THE_WAY), (phrase.keys[-1][0] + 10, OUT_OF_THE_WAY)]
            sheet.arms[OTHER[side]].append(Phrase(phrase.start, aside, phrase.end))
