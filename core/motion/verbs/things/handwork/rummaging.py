"""Rummaging in a pocket, or behind a door or in a drawer, which is opened for it."""

from dataclasses import replace

import numpy as np

from core.body.rotations import Y, about_z
from core.body.skeleton import SIGN
from core.motion.solve.arms.placing import sided
from core.motion.tracks.footwork import OTHER
from core.motion.tracks.goal_tracks import GoalTracks
from core.motion.tracks.key_blending import Phrase
from core.motion.verbs.things.freeing import free_up
from core.motion.verbs.things.handwork.lying import work_at
from core.motion.verbs.things.handwork.sites import Site
from core.motion.verbs.things.handwork.strokes import NEAR_TICKS, STROKES, Bout
from core.motion.verbs.things.lifting import flowing, pocket_placings
from core.motion.verbs.things.stowing.hatches import hand_for_door, is_open, move_hatch, stand_at
from core.program.schema import Beat
from core.world.hatches import Hatch
from core.world.things import Thing

TO_THE_POCKET_TICKS, BEFORE_THE_FRONT_M = 22, 0.11
GLANCE_DEG = np.array([18, 20, 0])
"""Down and round, to a left pocket."""


def in_a_pocket(sheet: GoalTracks, beat: Beat, start: float) -> float:
    start = free_up(sheet, beat, start)
    side = "L" if "R" in sheet.scenery.holding else "R"
    bout = Bout.of(sheet, beat, STROKES["pocket"], start, TO_THE_POCKET_TICKS)
    over, inside = pocket_placings(sheet, side)
    dug = [replace(inside, place=inside.place + sided(key.at, side)) for key in bout.stroke.keys]
    keys = bout.timed(bout.stroke.keys, dug)
    keys = [(bout.there - NEAR_TICKS, over), *keys, (bout.leaves + NEAR_TICKS, over)]
    sheet.placings[side].append(bout.phrase(keys))
    bout.shape_fingers(sheet, side)
    glance = np.radians(GLANCE_DEG * [1, SIGN[side], 1])
    sheet.head.append(Phrase(start, [(bout.there, glance), (bout.leaves, glance)], bout.end))
    return bout.absorb(sheet)


def behind_a_hatch(sheet: GoalTracks, beat: Beat, start: float, thing: Thing, hatch: Hatch) -> float:
    """It is left as it was found. By a door, there is room only for the hand that did not open it."""
    scenery, stroke, was_shut = sheet.scenery, STROKES["rummage"], not is_open(sheet, thing)
    start = stand_at(sheet, beat, free_up(sheet, beat, start, 2), thing, hatch)
    if was_shut:
        start = flowing(start, move_hatch(sheet, start, thing, hatch, opens=True))
    front, outward = -thing.size[1] / 2, about_z(scenery.heading(thing)) @ -Y
    if opener := hand_for_door(hatch):
        x, z = hatch.x - 0.2 * hatch.hinge * hatch.wide, hatch.z + hatch.handle[2]
        site = Site(scenery.beside(thing, x, front, z), outward, is_upright=True)
        stroke = replace(stroke, other="idle")
    else:
        point = scenery.beside(thing, hatch.x, front - BEFORE_THE_FRONT_M, hatch.z + hatch.high / 2)
        site = Site(point, outward, above_m=hatch.high)
    end = work_at(sheet, beat, start, stroke, site, OTHER[opener or "L"], thing, None).absorb(sheet)
    return move_hatch(sheet, flowing(start, end), thing, hatch, opens=False) if was_shut else end
