"""Backing away from a table or a person, with something that would swing into them."""

import numpy as np

from core.body.rotations import Y, Z, about_z
from core.motion.tracks.goal_tracks import GoalTracks
from core.motion.verbs.feet.flow import next_for_legs, sets_off
from core.motion.verbs.feet.step import step_by
from core.motion.verbs.feet.travel import half_width
from core.motion.verbs.things.freeing import HANDY_M
from core.motion.verbs.things.lifting import flowing
from core.program.schema import Beat
from core.world.props import prop_of

SWEEP_M, WORTH_IT_M = 0.6, 0.1
"""A bag or a coat needs the first all round its bearer. Nobody moves to gain less than the second."""
SLANTS, BACK_M = np.radians([0, 20, -20, 40, -40]), np.array([0.3, 0.45, 0.6, 0.8])


def back_off(sheet: GoalTracks, beat: Beat, end: float) -> float:
    """After a beat that ends then, so that they can turn round. Returns when they have."""
    scenery, footwork, following = sheet.scenery, sheet.footwork, next_for_legs(sheet.program, beat)
    things = map(scenery.thing, scenery.holding.values())
    is_laden = any(max(each.size) > HANDY_M and prop_of(each).hands == 1 for each in things)
    if not is_laden or footwork.posture != "stand" or footwork.leans_on:
        return end
    here, sweep_m = footwork.station, SWEEP_M * sheet.body.scale
    # A walk takes them away from the furniture, and whatever else they do next chooses its own place.
    if following and following.verb != "turn":
        goes = sets_off(following) or following.verb == "exit"
        if not goes or scenery.people.clearance(here[:2]) > sweep_m:
            return end
    slants, metres = (each.ravel() for each in np.meshgrid(SLANTS, BACK_M))
    shifts, now = metres[:, None] * (about_z(here[2] + slants) @ Y), scenery.obstacles.clearance(here[:2])
    rooms = scenery.obstacles.clearance(here + np.multiply.outer([0.25, 0.5, 0.75, 1], shifts))
    is_open = rooms.min(axis=0) >= min(now, half_width(sheet.body))
    gains = np.where(is_open, np.minimum(rooms[-1], sweep_m) - now, 0)
    best = np.argmax(gains - 0.15 * metres - 0.05 * np.abs(slants))
    if gains[best] < WORTH_IT_M:
        return end
    return step_by(footwork, flowing(0, end), shifts[best] + slants[best] * Z, "back")
