"""Pouring from any prop into another, into a sink or onto a plant. `working.py` fills a glass."""

import numpy as np

from core.body.rotations import Z, about_x, about_y
from core.body.skeleton import SIGN
from core.motion.tracks.goal_tracks import GoalTracks
from core.motion.tracks.world_view import Refusal
from core.motion.verbs.feet.access import step_up_to
from core.motion.verbs.things.hands import held
from core.motion.verbs.things.stowing.contact import Site, as_held, cleared, held_up, moved
from core.motion.verbs.things.stowing.containers import mouth_of
from core.motion.verbs.things.stowing.putting import with_both
from core.program.schema import Beat
from core.world.containers import OPEN_TOPPED
from core.world.props import prop_of
from core.world.things import Thing

TIP_TICKS, POURING_TICKS = 11, 20
TIPS = np.radians([85, 65])
"""How far something tall is tipped, and something flat or held in both hands."""
ABOVE_M, LOWEST = 0.08, 0.42
"""Between the lip and the mouth; and the least height of the lip, as a share of their own."""
LONGEST_M = 0.5


def tip_into(sheet: GoalTracks, beat: Beat, start: float, source: Thing, into: Thing) -> float:
    scenery, prop = sheet.scenery, prop_of(source)
    if source.role != "held" or max(source.size) > LONGEST_M:
        raise Refusal(f"nothing can be poured from {source.words}")
    if into == source or not (into.role == "held" or into.kind in OPEN_TOPPED):
        raise Refusal(f"nothing can be poured into {into.words}")
    start = with_both(sheet, beat, start, source, into)
    side, out = held(sheet, source.name)[0], Z
    if into.name in scenery.holding.values():
        site = held_up(sheet, side, into, start)
    else:
        front = scenery.heading(into) if into.kind == "sink" else None
        hand_side, least_m = (None, 0.55 * sheet.body.scale) if prop.is_even else (side, 0.0)
        lowest, (point, out) = LOWEST * sheet.body.height, mouth_of(sheet, into, source)
        point[2] = max(point[2], lowest)
        start = step_up_to(
            sheet, beat, start, hand_side, point + 0.08 * out, into.words, front=front, least_m=least_m
        )
        point, out = mouth_of(sheet, into, source)
        site = Site(sheet, side, source, np.r_[point[:2], max(point[2], lowest)], start)
    hand, place, turn = as_held(sheet, side, prop)
    angle = TIPS[int(prop.hands == 2 or prop.grips["main"].hold != "wrap")]
    tip = about_x(angle) if prop.hands == 2 else about_y(-SIGN[side] * angle)
    # The lip is the corner of its top that leads as it tips.
    skin = prop.surface(place, turn)
    leads = skin @ (Z + 0.5 * (tip @ Z * [1, 1, 0]))
    lip = skin[leads > leads.max() - 0.005].mean(axis=0)
    tipped = cleared(sheet, side, site.at(ABOVE_M * Z, tip @ hand, hand.T @ lip, exact=True), out, prop)
    upright = site.at(np.zeros(3), hand, hand.T @ lip)
    upright = cleared(sheet, side, moved(upright, tipped.place - upright.place + ABOVE_M * Z), out, prop)
    there = site.there + TIP_TICKS
    leaves = there + max(sheet.lasting(beat, POURING_TICKS), TIP_TICKS)
    return site.write(
        [(site.there, upright), (there, tipped), (leaves, tipped), (leaves + TIP_TICKS, upright)]
    )
