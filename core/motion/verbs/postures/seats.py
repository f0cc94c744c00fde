"""Walking up to a seat, turning round and sitting on it."""

import numpy as np

from core.motion.tracks.goal_tracks import Glance, GoalTracks
from core.motion.tracks.seating import Fit, Perch
from core.motion.tracks.world_view import Refusal, WorldView
from core.motion.verbs.feet.travel import arrive, settling
from core.motion.verbs.postures.postures import posture
from core.motion.verbs.postures.seat_fit import sit_down
from core.program.schema import Beat
from core.world.things import Thing


def sit(sheet: GoalTracks, beat: Beat, start: float) -> float:
    if "on" not in beat.args:
        return posture(sheet, beat, start)
    scenery, footwork = sheet.scenery, sheet.footwork
    seat = scenery.thing(beat.args["on"])
    if footwork.perch and scenery.seat == seat.name:
        return start + max(sheet.lasting(beat, 0), 1)
    perch = perch_on(scenery, _free(scenery, seat))
    fit = perch.fit
    if not fit.can_get_on(sheet.body):
        raise Refusal(f"{seat.words} is too high for {scenery.me.name or 'this body'} to get on to")
    before = scenery.beside(seat, 0, -fit.forward_m - fit.feet_m - fit.turning_m)[:2]
    sheet.glimpses.append(Glance(start, start + 24, tuple(scenery.point(seat.name)), 0.5))
    tick = arrive(sheet, beat, start, before, scenery.heading(seat), seat.words, fit.turning_m)
    tick = settling(footwork, start, tick)
    landed, end = sit_down(footwork, tick, perch)
    if fit.hops:
        footwork.hops.append((tick, landed))
    scenery.seat = seat.name
    top = scenery.place(seat)[2] + (seat.seat_m or 0)
    sheet.want("seat", "root", end - 2, end, *perch.hips, top, thing=seat.name)
    return max(end, start + sheet.lasting(beat, 0))


def perch_on(scenery: WorldView, seat: Thing) -> Perch:
    fit = Fit.of(scenery.me.body, seat)
    return Perch(fit, np.array(scenery.beside(seat, 0, -fit.forward_m)[:2]))


def _free(scenery: WorldView, seat: Thing) -> Thing:
    if seat.role != "seat":
        raise Refusal(f"{seat.words} is not a seat")
    for who, person in scenery.world.people.items():
        if who != scenery.who and person.support == seat.name:
            raise Refusal(f"{person.name or 'someone'} is sitting on {seat.words}")
    return seat
