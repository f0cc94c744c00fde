"""Seeing to someone else's clothes: going up to them, and bringing the hands to where a garment is worn."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import cycle
from typing import Literal

import numpy as np

from core.body.rotations import Z, hanging, length, unit
from core.body.skeleton import SIGN, Array
from core.motion.solve.arms.fingers import hand_shape
from core.motion.solve.arms.placing import palm_of
from core.motion.solve.reach_assist import LOW_M
from core.motion.tracks.footwork import OTHER
from core.motion.tracks.goal_tracks import SHIFT, TRUNK_COLUMNS, GoalTracks
from core.motion.tracks.key_blending import Phrase
from core.motion.tracks.placings import Placing
from core.motion.verbs.feet.approach import can_reach, facing, seen, spot_near
from core.motion.verbs.feet.stoop import stand_over
from core.motion.verbs.feet.travel import arrive, settling
from core.motion.verbs.people.two_person import DEEPEST_SQUAT, meet, step_back
from core.motion.verbs.things.hands import lean_to, reach_ticks, roughly, watch
from core.program.schema import Beat

SPOTS: Mapping[str, str] = {
    "hat": "head_top",
    "glasses": "ear",
    "collar": "collar",
    "tie": "collar",
    "shoes": "tip",
    "gloves": "palm",
}
"""Where on them the hands go. For anything else it is the shoulders, or the belly of someone on a bed."""
IN_FRONT = ("collar", "ear")
"""The spots that are seen to from the front."""
CLEAR_M, HAT_M = 0.05, 0.11
"""How far a palm stays from that spot, and from the top of the head."""
FROM_ABOVE_M, FROM_BEFORE_M = (0.06, 0.1), (0.03, 0.27)
"""How far above that place, and short of it, the hand passes."""
HIGHEST_REACH, BEDSIDE_REACH = 0.75, 1.5
"""In arms: above the shoulder, and ahead of the feet."""
RINGS_M = (0.55, 0.62, 0.7, 0.78, 0.86, 0.95, 1.05, 1.15, 1.3)
LAYING_TICKS, STAY_TICKS, TUG_M = 10, 12, 0.02
Deed = Literal["on", "off", "adjust"]


def attend(
    sheet: GoalTracks, beat: Beat, start: float, who: str, what: str, lead: str, deed: Deed
) -> tuple[float, float]:
    """`what` is how a prop is worn, or the part to adjust. Returns when the prop changes, and the end."""
    them = sheet.scenery.world.people[who]
    spot = SPOTS.get(what, "belly" if them.posture == "lie" and them.support != "floor" else "shoulder")
    start = _go_up(sheet, beat, start, who, spot, lead)
    spots = _marks(sheet, who, spot)
    if spot == "belly":
        # A blanket is spread from the bedside.
        line = (spots - sheet.footwork.station) * [1, 1, 0]
        spots -= unit(line) * np.maximum(length(line) - BEDSIDE_REACH * sheet.body.arm, 0)
    dip_m = _dip_m(sheet, who, spots[0, 2] + HAT_M * (spot == "head_top"))
    marks = _for_each_hand(sheet, spots - dip_m * Z, lead)
    near = start + 0.85 * reach_ticks(sheet, lead, marks[lead])
    there = near + LAYING_TICKS
    leaves = there + STAY_TICKS * (2 if deed == "adjust" else 1)
    away, end = leaves + LAYING_TICKS, leaves + there - start
    for side, mark in marks.items():
        off, on, tugged = _placings(sheet, side, mark, spot, deed)
        stay = zip(np.arange(there, leaves + 1, STAY_TICKS / 2), cycle((on, tugged)))
        sheet.placings[side].append(Phrase(start, [(near, off), *stay, (away, off)], end, handling=True))
        shape = hand_shape("pinch" if deed == "adjust" else "grip", 0.5)
        sheet.fingers[side].append(Phrase(start, [(there, shape), (leaves, shape)], end, handling=True))
        if side == lead:
            if (
                length(on.wrist - roughly(sheet, sheet.body.joint(f"upperarm01.{side}")))
                > 0.9 * sheet.body.arm
            ):
                lean_to(sheet, side, on, Phrase(start, [(there, on), (leaves, on)], end), len(marks) == 2)
            sheet.want("palm", side, there, leaves, *on.place)
    sheet.want("meet", f"palm.{lead}", there, leaves, other=who)
    watch(sheet, start, leaves, marks[lead], 0.6)

    def keep_still(theirs: GoalTracks) -> None:
        theirs.still.append((start, end))
        theirs.absent.append((start, end))
        if dip_m:
            (goal := np.zeros(TRUNK_COLUMNS))[SHIFT] = 0, 0, -dip_m
            theirs.trunk.append(Phrase(start, [(near, goal), (away, goal)], end))

    sheet.asks.append((who, keep_still))
    # A hat can rest on the head while it is still a prop. Anything else would be inside them.
    first, last = (there, leaves) if spot == "head_top" else (near, away)
    end = step_back(sheet, end) if sheet.footwork.posture == "stand" else end
    return first if deed == "on" else last, end


def _placings(sheet: GoalTracks, side: str, mark: Array, spot: str, deed: Deed) -> tuple[Placing, ...]:
    """A hand on its way to their spot, at it, and as it presses or tugs there."""
    body, is_on_top, is_in_front = sheet.body, spot == "head_top", spot in IN_FRONT
    line = mark - roughly(sheet, body.joint(f"upperarm01.{side}"))
    ahead = unit(line * [1, 1, 0])
    clear = -ahead if is_in_front else Z
    turn = hanging(
        ahead + Z * (1.2 if is_in_front else np.clip(0.7 + 2.5 * line[2], -0.3, 0.7)), SIGN[side] * clear
    )
    place = (
        mark + (HAT_M * Z if is_on_top else body.scale * CLEAR_M * clear) - 0.7 * body.scale * CLEAR_M * ahead
    )
    on = Placing(None, place, turn, palm_of(body, side))
    up, back = FROM_ABOVE_M if is_on_top or mark[2] < LOW_M * body.scale else FROM_BEFORE_M
    way = body.scale * (up * Z - back * ahead)
    if deed == "adjust":
        off = replace(on, place=place + 0.4 * way)
    else:
        off = replace(on, place=place + way, turn=hanging(ahead - 0.3 * Z * (not is_on_top), SIGN[side] * Z))
    tug = -2 * Z if is_on_top else SIGN[side] * np.cross(Z, ahead) + Z
    return off, on, replace(on, place=place + TUG_M * tug)


def _marks(sheet: GoalTracks, who: str, spot: str) -> Array:
    """[1 or 2, 3]: that spot of theirs, on each side if it has two."""
    them = sheet.scenery.world.people[who]
    names = [spot] if spot in them.body.spots else [f"{spot}.{side}" for side in SIGN]
    if them.tail is None:
        return sheet.scenery.me.to_own(
            them.to_world(np.array([them.body.spots[name].place for name in names]))
        )
    return sheet.scenery.me.to_own(np.array([them.tail.posed.spot(name)[-1] for name in names]))


def _dip_m(sheet: GoalTracks, who: str, height: float) -> float:
    """How far someone standing bends their knees, for a hand that can't reach that height."""
    them, body = sheet.scenery.world.people[who], sheet.body
    above = height - body.joint("upperarm01.L")[2] - HIGHEST_REACH * body.arm
    return float(np.clip(above, 0, DEEPEST_SQUAT * them.body.leg)) * (them.posture == "stand")


def _nearest(sheet: GoalTracks, marks: Array) -> Array:
    return marks[length((marks - sheet.footwork.station)[:, :2]).argmin()]


def _go_up(sheet: GoalTracks, beat: Beat, start: float, who: str, spot: str, lead: str) -> float:
    """Someone standing turns to them. Returns when the hands can begin."""
    them, body, marks = sheet.scenery.world.people[who], sheet.body, _marks(sheet, who, spot)
    name, mark = them.name or "them", _nearest(sheet, marks)
    if mark[2] < LOW_M * body.scale:
        return stand_over(sheet, beat, start, lead, mark, name)
    if them.posture == "stand":
        apart_m = (0.7 if spot == "head_top" else 0.82) * body.arm + them.body.capsules["chest"].radius
        return meet(sheet, beat, start, who, apart_m).ready
    if sheet.footwork.perch and can_reach(sheet, lead, mark):
        return start
    middle = marks.mean(axis=0)
    front = them.heading - sheet.scenery.me.heading if spot in IN_FRONT else None
    # A hat that is carried would be at their head as the doer arrives.
    place = spot_near(sheet, middle, RINGS_M[2 * (spot == "head_top") :], name, front, within=0.2)
    return settling(sheet.footwork, start, arrive(sheet, beat, start, place, facing(place, middle), name))


def _for_each_hand(sheet: GoalTracks, marks: Array, lead: str) -> dict[str, Array]:
    """The other hand joins in if it is empty, and they are square to each other."""
    own = seen(sheet, marks)
    is_square = len(marks) == 2 and np.ptp(own[:, 0]) > 2 * np.ptp(own[:, 1])
    if not is_square or sheet.footwork.perch or marks[0, 2] < LOW_M * sheet.body.scale:
        return {lead: _nearest(sheet, marks)}
    sides = dict(zip("RL", marks[own[:, 0].argsort()], strict=True))
    return {lead: sides[lead]} if OTHER[lead] in sheet.scenery.holding else sides
