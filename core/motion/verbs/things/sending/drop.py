"""Letting a thing fall, where they are or over a surface."""

import math
from itertools import product

import numpy as np

from core.body.rotations import Z, about_z
from core.body.skeleton import Array
from core.motion.solve.arms.placing import hand_for, landmark, sided
from core.motion.tracks.footwork import OTHER
from core.motion.tracks.goal_tracks import GoalTracks
from core.motion.tracks.key_blending import Phrase
from core.motion.tracks.placings import Placing
from core.motion.tracks.world_view import Refusal
from core.motion.verbs.feet.approach import come_within_reach
from core.motion.verbs.postures.postures import change_posture
from core.motion.verbs.things.hands import lean_to, let_go, roughly
from core.motion.verbs.things.lifting import (
    place_for,
    radius_of,
)
from core.motion.verbs.things.sending.falling import (
    NEARBY,
    SPARE_M,
    WAY_TICKS,
    by_its_middle,
    find_fall,
    ready_to_send,
    release,
)
from core.program.schema import Beat
from core.world.props import prop_of, sunk


def drop(sheet: GoalTracks, beat: Beat, start: float) -> float:
    (side, thing, start), body = ready_to_send(sheet, beat, start), sheet.body
    prop, on = prop_of(thing), beat.arg("to")
    under = -float(prop.skin[:, 2].min() - prop.middle[2])
    if on and on.casefold() != "floor":
        spot, where = place_for(sheet, side, thing, on)
        point = spot + (under + 0.1 + radius_of(thing) * prop.flat + 0.4 * (spot[2] < 0.1)) * Z
        start = come_within_reach(sheet, beat, start, side, point, where)
        points = [point]
    else:
        shoulder = landmark(body, "throat" if prop.is_even else "shoulder", side)
        offsets = (0.12, -0.8, -0.62), (0.55, -0.62, -0.6), (0.3, -0.85, -0.3), (0.85, -0.2, -0.5)
        points = [roughly(sheet, shoulder + body.arm * sided(np.array(each), side)) for each in offsets]
        points += [each + 0.2 * Z for each in points]
    hand = (
        about_z(sheet.footwork.station[2])
        @ hand_for(body, prop, side, "offer" if "offer" in prop.poses else "carry")[0]
    )
    # Best of all, it goes straight down.
    for near, point in product((1, 17, len(NEARBY)), points):
        point[2] = max(point[2], under + 0.05)
        placing, turn = by_its_middle(sheet, side, prop, point, hand)
        if not on and _is_cramped(sheet, side, prop.surface(point - turn @ prop.middle, turn), placing):
            continue
        stands = bool(on) and point[2] - under > 0.3
        if fall := find_fall(sheet, thing, point, turn, point, 0, stands, near):
            break
    else:
        if sheet.footwork.perch:
            return drop(sheet, beat, change_posture(sheet.footwork, start, "stand"))
        raise Refusal(f"there is no room to drop {thing.words}")
    there = math.ceil(start + WAY_TICKS + 6 * prop.hands)
    keys = [(there - 3, placing), (there + 8, placing)]
    phrase = Phrase(start, keys, there + 8 + WAY_TICKS, handling=True)
    sheet.placings[side].append(phrase)
    lean_to(sheet, side, placing, phrase, prop.is_even)
    if sheet.scenery.holding.get(OTHER[side]) == thing.name:
        let_go(sheet, OTHER[side], there if prop.is_even else start)
    return max(phrase.end, release(sheet, side, thing, there, fall))


def _is_cramped(sheet: GoalTracks, side: str, surface: Array, placing: Placing) -> bool:
    """Whether a thing with that surface, the hand or the forearm would be against the furniture."""
    shoulder, furniture = roughly(sheet, landmark(sheet.body, "shoulder", side)), sheet.scenery.furniture
    elbow = (shoulder + placing.wrist) / 2 - 0.25 * sheet.body.arm * Z
    arm = np.array([placing.place, placing.wrist, (placing.wrist + elbow) / 2])
    return bool(
        max(sunk(surface, furniture, SPARE_M).max(initial=0), sunk(arm, furniture, 0.06).max(initial=0)) > 0
    )
