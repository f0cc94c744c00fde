"""Pushing a thing along its table, so that it glides to a stop."""

import math
from dataclasses import replace

import numpy as np

from core.body.rotations import Z, about_z, length, unit
from core.motion.solve.arms.fingers import hand_shape
from core.motion.solve.prop_tracks import glided
from core.motion.tracks.goal_tracks import GoalTracks
from core.motion.tracks.key_blending import Phrase
from core.motion.tracks.placings import Grasp, Placing
from core.motion.tracks.world_view import Refusal
from core.motion.verbs.feet.approach import can_reach, come_within_reach
from core.motion.verbs.things import hands
from core.motion.verbs.things.fetching import fetch, named_or_held, seat_of, sit_again
from core.motion.verbs.things.freeing import free_up
from core.motion.verbs.things.hands import lean_to, roughly, watch
from core.motion.verbs.things.lifting import (
    is_clear_of_things,
    radius_of,
    set_down,
)
from core.motion.verbs.things.sending.falling import (
    WAY_TICKS,
)
from core.program.schema import Beat
from core.world.props import prop_of

SLIDE_M, LEAST_SLIDE_M, PUSH_M = 0.6, 0.1, 0.13


def slide(sheet: GoalTracks, beat: Beat, start: float) -> float:
    """Along the surface that it is on, towards `to` or away, as far as there is room."""
    scenery, seat = sheet.scenery, seat_of(sheet)
    thing = named_or_held(sheet, beat)
    if scenery.holder(thing) or scenery.container(thing):
        side, start = fetch(sheet, beat, start, thing)
        start = set_down(sheet, beat, start, side, thing, None) - WAY_TICKS
    prop, place, turn = prop_of(thing), scenery.place(thing), scenery.turn(thing)
    tops = scenery.furniture.only(
        np.abs((scenery.furniture.centres + scenery.furniture.halves)[:, 2] - place[2]) < 0.02
    )
    if tops.across(place).min(initial=1) > 0 or turn[2, 2] < 0.9:
        raise Refusal(f"{thing.words} is not standing on a table or a counter")
    start = free_up(sheet, beat, start)
    if not (free := [side for side in "RL" if side not in scenery.holding]):
        raise Refusal(f"no hand is free for {thing.words}")
    grip = hands.grip_point(prop, place, turn)
    side = next((side for side in free if can_reach(sheet, side, grip)), free[0])
    start = come_within_reach(sheet, beat, start, side, grip, thing.words)
    away = place + SLIDE_M * unit((place - roughly(sheet, np.zeros(3))) * [1, 1, 0])
    is_away = "to" not in beat.args
    line = ((away if is_away else scenery.point(beat.args["to"])) - place) * [1, 1, 0]
    # If it is by the edge on that side already, it goes along the edge instead.
    spots = (
        place
        + (about_z(np.radians([0, 15, -15, 30, -30, 50, -50, 70, -70, *[90, -90] * is_away])) @ line)[:, None]
        * np.linspace(0, 1, 120)[1:, None]
    )
    inside = tops.across(spots).min(axis=-1) < max(
        -max(radius_of(thing), 0.07), float(tops.across(place).min()) + 1e-3
    )
    clear = is_clear_of_things(sheet, thing, spots.reshape(-1, 3), 0.0).reshape(inside.shape)
    reached = spots[np.cumprod(inside & clear, axis=1) > 0]
    reached = reached[length(reached - place) >= LEAST_SLIDE_M]
    rests = min(reached, key=lambda each: float(length(each - place - line)), default=place)
    if (metres := float(length(rests - place))) < LEAST_SLIDE_M:
        raise Refusal(f"there is no room to slide {thing.words} that way")
    placing, _ = hands.at_rest(sheet, side, prop, place, turn)
    there, lasts = math.ceil(start + hands.reach_ticks(sheet, side, grip)), round(12 + 14 * metres)
    pushes = there + hands.CLOSE_TICKS
    gone = [(n, (rests - place) * float(glided(n / lasts))) for n in range(2, lasts + 1, 2)]
    gone = [each for each in gone if length(each[1]) < PUSH_M * sheet.body.scale] or gone[:1]
    keys = [(pushes + n, replace(placing, place=placing.place + by)) for n, by in gone]

    def raised(each: Placing) -> Placing:
        return replace(each, place=each.place + 0.07 * sheet.body.scale * Z, exact=False)

    drawn_back = raised(replace(placing, place=placing.place - 0.1 * sheet.body.scale * unit(away - place)))
    keys = [
        (there - 7, raised(placing)),
        (there, placing),
        (pushes, placing),
        *keys,
        (keys[-1][0] + 7, raised(keys[-1][1])),
        (keys[-1][0] + 16, drawn_back),
    ]
    sheet.placings[side].append(Phrase(start, keys, end := keys[-1][0] + WAY_TICKS, handling=True))
    lean_to(sheet, side, placing, Phrase(start, keys[1:3], keys[-3][0]))
    lean_to(sheet, side, keys[-3][1], Phrase(pushes, keys[-3:-2], end))
    shape = hand_shape("tips") if prop.flat else hand_shape("open", 0.6)
    sheet.fingers[side].append(Phrase(start, [(there - 3, shape), (keys[-2][0], shape)], end, handling=True))
    if not prop.flat:
        sheet.grasps[side].append(Grasp(prop, "main", there + 3, pushes, leads=False))
    watch(sheet, start, pushes + 8, grip)
    watch(sheet, pushes, pushes + lasts + 10, rests, 0.7)
    hands.want_grip(sheet, side, thing, placing, there + 4)
    scenery.hand_over(pushes + lasts, thing, None, rests, turn, flight=lasts, glides=True)
    return sit_again(sheet, beat, max(end, pushes + lasts + 2), seat)
