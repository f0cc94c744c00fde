"""Plays a captured sit on a real seat: goes to it, and leaves the person as the motion does."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from core.body.rotations import about_z, wrap
from core.body.skeleton import Array
from core.motion.capture.motion import Motion
from core.motion.capture.playback import Playing, follow
from core.motion.capture.seat_warp import Seated
from core.motion.capture.sittings import Sitting
from core.motion.tracks.goal_tracks import GoalTracks
from core.motion.tracks.seating import TURNING_ROOM_M
from core.motion.tracks.world_view import Refusal
from core.motion.verbs.clips.clip_placement import Placement, placements
from core.motion.verbs.feet.travel import arrive
from core.motion.verbs.postures.postures import change_posture
from core.motion.verbs.postures.seat_fit import SIT_TICKS, STEP_TICKS, edge_along, rise, sit_down
from core.motion.verbs.postures.seats import along_seat, take_seat
from core.program.schema import Beat
from core.world.curves import SAME_TICK, TICKS_PER_S

EDGINGS = np.array([0, 0.05, 0.1, 0.15, 0.2, 0.25])
"""How far to step forward, in metres, to have room to turn round."""


def play_seated(
    sheet: GoalTracks, beat: Beat, start: float, motion: Motion, sittings: Sequence[Sitting]
) -> tuple[Playing, float]:
    """Also returns when they are done. Raises `Refusal` if there is no seat that they can get to."""
    found = placements(sheet, motion, sittings, beat.args["name"], beat.args.get("on"))
    if "bare" in beat.args:
        if len(found[0].seats) < len(sittings):
            raise Refusal(f"the motion {beat.args['name']!r} sits again where there is no seat")
        placement = replace(found[0], first=0, last=len(motion.path) - 1)
        _write(sheet, placement, playing := _playing(sheet, placement, start))
        return playing, playing.end
    placement, start = _go_to(sheet, beat, start, found)
    whole = _playing(sheet, placement, start)
    playing = whole.blended(sheet.lasting(beat, math.inf), placement.stops)
    _warn_of_cuts(sheet, beat, placement)
    _write(sheet, placement, playing)
    if not sheet.footwork.perch:
        edging = _edging(sheet, sheet.footwork.station)
        return playing, edge_along(sheet.footwork, playing.end, edging) if edging else playing.end
    if placement.ends_seated or playing.played < whole.played - SAME_TICK:
        return playing, playing.end
    return playing, change_posture(sheet.footwork, playing.end, "stand")


def _playing(sheet: GoalTracks, placement: Placement, start: float) -> Playing:
    motion, station = placement.motion, placement.station.copy()
    # Headings count whole turns, and the motion's must carry on from the body's.
    turn = station[2] + motion.path[placement.first, 2] - sheet.footwork.station[2]
    station[2] += wrap(turn) - turn
    skipped, end = (frame * TICKS_PER_S / motion.fps for frame in (placement.first, placement.last))
    return Playing(
        motion, sheet.body, station, start, end - skipped, skipped=skipped, sittings=placement.sittings
    )


def _go_to(sheet: GoalTracks, beat: Beat, start: float, found: list[Placement]) -> tuple[Placement, float]:
    """To where the best of them starts, or else on to its seat. Returns the one reached, and when."""
    refusals = []
    for each in found:
        seat = each.opening.seat
        for placement in (each, replace(each, first=max(each.first, each.opening.sitting.first))):
            try:
                if placement.seat_at(placement.first):
                    return placement, take_seat(sheet, Beat(beat.id, "sit"), start, seat, each.opening.perch)
                start = change_posture(sheet.footwork, start, "stand")
                spot = _playing(sheet, placement, start).path(np.array([start]))[0]
                edging = _edging(sheet, spot)
                before = spot[:2] - edging * about_z(spot[2])[:2, 1]
                arrived = arrive(sheet, beat, start, before, spot[2], seat.words)
                return placement, edge_along(sheet.footwork, arrived, -edging)
            except Refusal as refusal:
                refusals.append(refusal)
                start = max(start, sheet.footwork.postures[-1][0] + SIT_TICKS + 2 * STEP_TICKS)
    raise refusals[0]


def _edging(sheet: GoalTracks, station: Array) -> float:
    """The shortest step forward from there that gives room to turn round, or else the most room."""
    room = sheet.scenery.obstacles.clearance(station[:2] - EDGINGS[:, None] * about_z(station[2])[:2, 1])
    return float(EDGINGS[np.argmax(np.minimum(room, TURNING_ROOM_M * sheet.body.scale))])


def _warn_of_cuts(sheet: GoalTracks, beat: Beat, placement: Placement) -> None:
    motion = placement.motion
    if placement.first or placement.last < len(motion.path) - 1:
        sheet.warnings.append(
            f"{beat.id} (clip) plays {beat.args['name']} from {placement.first / motion.fps:.1f} s to "
            f"{placement.last / motion.fps:.1f} s of its {motion.seconds:.1f} s: "
            f"the rest does not fit around {placement.opening.seat.words}."
        )


def _write(sheet: GoalTracks, placement: Placement, playing: Playing) -> None:
    """Under the motion, the compiler's own body gets up and sits down with it, so that it can take over."""
    footwork, stood = sheet.footwork, sheet.footwork.station
    first, last = playing.seconds(np.array([playing.start, playing.end])) * playing.motion.fps
    opening, closing, free_at = placement.seat_at(first), placement.seat_at(last), playing.start
    homes = {each: _before(each, playing) for each in placement.seats}
    if opening and footwork.perch:
        homes[opening] = stood
        if closing is not opening:
            footwork.perch = replace(footwork.perch, fit=replace(footwork.perch.fit, turning_m=0), back_m=0)
            free_at = rise(footwork, max(playing.tick_of(opening.sitting.last) - SIT_TICKS / 3, free_at))
    if closing and not footwork.perch:
        footwork.station = homes[closing]
        sheet.scenery.sit_on(closing.seat, along_seat(sheet.scenery, closing.seat, closing.perch))
        tick = min(playing.tick_of(closing.sitting.first), playing.end - playing.leads[1]) - SIT_TICKS
        sit_down(footwork, tick if closing is opening else max(tick, free_at), closing.perch)
        footwork.station = stood

    def stations(ticks: Array) -> Array:
        way, frames = playing.path(ticks), playing.seconds(ticks) * playing.motion.fps
        for each, home in homes.items():
            way += each.sitting.share(frames)[:, None] * (home - way)
        return way

    follow(footwork, playing, stations)
    for each in placement.seats:
        if each.sitting.first <= last + 0.5 and first <= each.sitting.last + 0.5:
            top = sheet.scenery.place(each.seat)[2] + (each.seat.seat_m or 0)
            during = math.ceil(playing.tick_of(each.sitting.first)), int(playing.tick_of(each.sitting.last))
            sheet.want("seat", "root", during[0], max(during), *each.perch.hips, top, thing=each.seat.name)


def _before(seated: Seated, playing: Playing) -> Array:
    """The station of someone who sits there: over their feet, and facing as the seat does."""
    heading = playing.station[2] + seated.sitting.heading
    place = seated.perch.hips + seated.perch.fit.feet_m * seated.ahead
    return np.array([*place, heading + wrap(seated.heading - heading)])
