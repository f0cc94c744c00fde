"""Ways of sitting that last: slumped, leaning back, with the head down, or with the legs up or crossed."""

import numpy as np

from core.body.skeleton import SIGN
from core.motion.tracks.goal_tracks import GoalTracks
from core.motion.tracks.held_pose import CROSSED, HEAD_DOWN, KNEES_UP, LIE
from core.motion.tracks.world_view import Refusal
from core.motion.verbs.postures import seats
from core.motion.verbs.postures.crossed_legs import CROSS_TICKS
from core.motion.verbs.postures.held_poses import leave_pose, take_pose
from core.motion.verbs.postures.lying import lie_back
from core.motion.verbs.postures.postures import change_posture
from core.motion.verbs.postures.seat_fit import push_back, scoot
from core.motion.verbs.postures.sitter import Sitter
from core.motion.verbs.postures.tables import LEAST_SCOOT_M, hands_on, table_at
from core.motion.verbs.postures.ways_to_sit import WAYS
from core.motion.verbs.things.freeing import free_up
from core.motion.verbs.things.hands import bring_both_out
from core.program.schema import Beat
from grammars.vocabulary import VERBS

TICKS = {HEAD_DOWN: 34, KNEES_UP: 36, "feet_up": 42, "legs_out": 28, CROSSED: CROSS_TICKS}
USUAL_TICKS, SHOWN_TICKS, HANDS_TICKS = 22, 10, 6
HEAD_DOWN_M, FEET_UP_AT = 0.11, 0.96
"""How much further out than usual a chair is for the one; and from the hips to the table, in legs."""
ON_THE_FLOOR = (KNEES_UP, "slump")
NEED_ROOM = (KNEES_UP, "feet_up", CROSSED)
"""For these, a chair is first pushed back from its table."""
KEPT_DURING = ("read", "phone", "smoke", "drink")
"""A thing that is in hand is used without leaving a pose. Nobody drinks lying down."""


def settle(sheet: GoalTracks, beat: Beat, start: float) -> float:
    footwork, how, on = sheet.footwork, beat.arg("how"), beat.arg("on") or ""
    if how in (HEAD_DOWN, "feet_up"):
        if not on:
            raise Refusal(f"how={how} needs a thing, in `on`")
        on = sheet.scenery.thing(on).name
    was = footwork.pose
    if was and (was.name, was.on) == (how, on):
        return start + max(sheet.lasting(beat, 0), 1)
    if footwork.posture == "lie" and how == "upright":
        return change_posture(footwork, start, "sit")
    if not (footwork.perch or (footwork.posture == "sit" and how in (*ON_THE_FLOOR, "upright", "easy"))):
        raise Refusal(f"{sheet.scenery.me.name or 'the character'} is not on a seat")
    tick = leave_pose(footwork, start)
    if how == "easy" or (how == "upright" and was):
        return max(tick, start + 1)
    if how == CROSSED and sheet.scenery.me.demeanour.seat == CROSSED and not any(footwork.steps.values()):
        return start + SHOWN_TICKS
    # The hands need a moment to come from wherever the last move left them.
    tick = bring_both_out(sheet, max(tick, HANDS_TICKS))
    if how == HEAD_DOWN:
        tick = free_up(sheet, beat, tick, len(SIGN), walks=False)
        if held := next(iter(sheet.scenery.holding.values()), None):
            raise Refusal(f"there is nowhere to put {sheet.scenery.thing(held).words}")
    tick = _at_the_table(sheet, tick, how, on)
    return max(assume(sheet, tick, how, on) + SHOWN_TICKS, start + sheet.lasting(beat, 0))


def assume(sheet: GoalTracks, tick: float, how: str, on: str) -> float:
    """From sitting as usual, just where they are. Raises `Refusal`."""
    if how == LIE:
        return lie_back(sheet, tick)
    sitter = Sitter(sheet)
    if (way := next(filter(sitter.fits, WAYS[how](sitter, on)), None)) is None:
        raise Refusal("there is no room to sit that way")
    return take_pose(sheet.footwork, tick, how, way, TICKS.get(how, USUAL_TICKS) * sheet.body.scale**0.25, on)


def ready_for(sheet: GoalTracks, beat: Beat, start: float) -> float:
    """Out of any pose that is in a beat's way. Returns when it can start."""
    pose, verb, scenery = sheet.footwork.pose, VERBS[beat.verb], sheet.scenery
    if pose is None or beat.verb in ("settle", "lie_on"):
        return start
    if pose.name == HEAD_DOWN:
        stays = not set(verb.parts) - {"face"}
    elif verb.legs:
        name, held = beat.args.get("target"), scenery.holding.values()
        is_in_hand = name in held if name else bool(held)
        stays = beat.verb in KEPT_DURING and is_in_hand and (pose.name, beat.verb) != (LIE, "drink")
    else:
        stays = beat.verb != "reach"
    if not stays:
        return leave_pose(sheet.footwork, start)
    return max(start, pose.entering[1]) if verb.legs else start


def _at_the_table(sheet: GoalTracks, tick: float, how: str, on: str) -> float:
    """With their chair at the right distance for that pose, if it is at a table."""
    scenery, footwork, perch = sheet.scenery, sheet.footwork, sheet.footwork.perch
    if not (perch and (table := table_at(scenery, seat := scenery.thing(scenery.seat or ""), perch.fit))):
        return tick
    if table.thing.name != on:
        return push_back(footwork, tick) + 6 if how in NEED_ROOM and perch.back_m else tick
    for_the_feet = FEET_UP_AT * sheet.body.leg + perch.fit.forward_m - table.edge_m
    for_the_head = np.interp(sheet.body.scale, (0.8, 1), (0, HEAD_DOWN_M)) - table.close_m
    back = float(for_the_head) if how == HEAD_DOWN else for_the_feet
    if abs(back) < LEAST_SCOOT_M or (back > 0 and table.blocked_by):
        return tick
    tick = scoot(footwork, tick, back, hands := hands_on(scenery, seat, table, -back)) + (12 if hands else 6)
    footwork.perch = seats.perch_on(scenery, seat)
    return tick
