"""Sweeping the floor with a broom, in both hands. With no broom, the same is mimed."""

from dataclasses import replace

import numpy as np

from core.body.rotations import Y, Z, about_x, about_y, about_z, length
from core.body.skeleton import Array
from core.motion.solve.arms.fingers import hand_shape
from core.motion.solve.arms.placing import in_other_hand, on_thing, sided
from core.motion.tracks.footwork import OTHER
from core.motion.tracks.goal_tracks import PELVIS, SPINE, TRUNK_COLUMNS, GoalTracks
from core.motion.tracks.key_blending import Phrase
from core.motion.tracks.placings import Grasp, Placing
from core.motion.verbs.feet.approach import facing, seen
from core.motion.verbs.feet.travel import arrive, settling
from core.motion.verbs.things.fetching import fetch
from core.motion.verbs.things.freeing import free_up
from core.motion.verbs.things.hands import roughly, watch
from core.motion.verbs.things.handwork.sites import open_floor
from core.motion.verbs.things.handwork.strokes import STROKES, WAY_TICKS, Bout
from core.program.schema import Beat
from core.world.props import prop_of, turned
from core.world.things import KINDS, Thing

MIMED = Thing("broom", "broom", (0, 0, 0), 0, KINDS["broom"].size, "", role="held")
HANDS_AHEAD_M, HANDS_APART_M, OFF_THE_FLOOR_M = 0.42, 0.26, 0.025
LEAST_TILT, AHEAD, SWING, BEND = np.radians([14, 14, 1.1, 28])
"""Of the handle, sideways and forward; for each centimetre of the stroke; and of the trunk."""
LOWER_HAND = 0.56
"""At most this share of the body's height."""


def sweep(sheet: GoalTracks, beat: Beat, start: float, broom: Thing | None) -> float:
    body, side, prop = sheet.body, "R", prop_of(broom or MIMED)
    if broom:
        side, start = fetch(sheet, beat, start, broom, is_for_use=False)
    start, other = free_up(sheet, beat, start, 1 if broom else 2, [broom] if broom else []), OTHER[side]
    point, here, ahead = open_floor(sheet), sheet.footwork.station, HANDS_AHEAD_M * body.scale
    if (
        sheet.footwork.posture != "stand"
        or sheet.footwork.leans_on
        or length(seen(sheet, point) + ahead * Y) > 0.1
    ):
        heading = facing(here, point)
        spot = (point + about_z(heading) @ Y * ahead)[:2]
        start = settling(sheet.footwork, start, arrive(sheet, beat, start, spot, heading, "the open floor"))
    bout, grip = Bout.of(sheet, beat, STROKES["sweep"], start, WAY_TICKS + 7), prop.grips["main"].at
    tilt = max(np.arccos(min(LOWER_HAND * body.height / grip[2], 1)), LEAST_TILT)
    forward, placings = about_z(sheet.footwork.station[2]), list[Placing]()
    for key in bout.stroke.keys:
        turn = about_x(-AHEAD) @ about_y(-tilt - 100 * SWING * key.at[0]) @ turned("z70")
        height = OFF_THE_FLOOR_M + key.at[2] - ((prop.skin - grip) @ turn[2]).min()
        hand = np.array([0.08 * body.scale + 0.8 * key.at[0], -ahead, height])
        turn = forward @ sided(turn, side)
        place: Array = roughly(sheet, sided(hand, side)) - turn @ sided(grip, side)
        placings.append(replace(on_thing(body, prop, side, "main", place, turn), exact=False))
    sheet.placings[side].append(bout.phrase(bout.timed(bout.stroke.keys, placings)))
    above = on_thing(body, prop, other, "main", HANDS_APART_M * body.scale * Z, sided(turned("z115"), other))
    above = in_other_hand(body, prop, other, replace(above, exact=False))
    sheet.placings[other].append(bout.phrase([(bout.there, above), (bout.leaves, above)]))
    if broom:
        sheet.grasps[other].append(Grasp(prop, "main", bout.there, bout.leaves, leads=False))
    for each in () if broom else (side, other):
        sheet.fingers[each].append(
            bout.phrase([(bout.there, fist := hand_shape("fist", 0.8)), (bout.leaves, fist)])
        )
    trunk = np.zeros(TRUNK_COLUMNS)
    trunk[SPINE][0], trunk[PELVIS][0] = 0.6 * BEND, 0.4 * BEND
    sheet.trunk.append(Phrase(start, [(bout.there, trunk), (bout.leaves, trunk)], bout.end))
    watch(sheet, start, bout.leaves + 6, roughly(sheet, -2 * ahead * Y), 0.7)
    return bout.absorb(sheet)
