"""Pulling out a chair or a stool that nobody is on, and pushing it in."""

import numpy as np

from core.body.rotations import about_z
from core.motion.tracks.goal_tracks import GoalTracks
from core.motion.tracks.world_view import Refusal
from core.motion.verbs.postures.postures import change_posture
from core.motion.verbs.postures.tables import slide_seat, stance_at
from core.motion.verbs.things.freeing import free_up
from core.program.schema import Beat
from core.world.movables import slides
from core.world.solids import boxes_of
from core.world.things import Thing

METRES = np.arange(0.02, 0.37, 0.02)
"""It goes as far as the last of these, or until it would touch something."""
LEAST_M, GAP_M = 0.07, 0.03


def move_seat(sheet: GoalTracks, beat: Beat, start: float) -> float:
    scenery, way = sheet.scenery, 1 if beat.arg("way") == "out" else -1
    if not slides(seat := scenery.thing(beat.args["target"])):
        raise Refusal(f"{seat.words} is no chair or stool, and can't be moved")
    for who, person in scenery.world.people.items():
        if who != scenery.who and person.support == seat.name:
            raise Refusal(f"{person.name or who} is on {seat.words}")
    start = change_posture(sheet.footwork, free_up(sheet, beat, start), "stand")
    if seat.kind == "stool" and _room(sheet, seat, 1) < _room(sheet, seat, -1):
        way = -way  # It has no front, so out is where there is more room.
    if (metres := _room(sheet, seat, way)) < LEAST_M:
        raise Refusal(f"there is no room to move {seat.words} that way")
    # A push is the pull from where it ends, run backwards.
    side, handle, spot, step, _ = stance_at(sheet, seat, metres, None, ahead_m=metres * (way < 0))
    return slide_seat(sheet, beat, start, side, handle, spot, step, way * metres)[1]


def _room(sheet: GoalTracks, seat: Thing, way: int) -> float:
    """How far it can slide back, or with a `way` of −1 forward."""
    scenery = sheet.scenery
    others = scenery.obstacles.only([name != seat.name for name in scenery.obstacles.names])
    edge = [
        scenery.beside(seat, x + across * wide / 2, y + way * deep / 2, z)
        for x, y, wide, deep, low, high in boxes_of(seat)
        for across in (-1, 0, 1)
        for z in np.linspace(low, high, 8)
    ]
    points = np.array(edge) + way * METRES[:, None, None] * about_z(scenery.heading(seat))[:, 1]
    is_clear = others.distances(points).min(axis=(1, 2), initial=1) > GAP_M
    return float(METRES[np.cumprod(is_clear) > 0].max(initial=0))
