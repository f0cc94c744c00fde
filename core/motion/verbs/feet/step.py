"""Stepping back, forward or sideways, while facing the same way."""

import math

import numpy as np

from core.body.rotations import Y, about_z, length
from core.body.skeleton import SIGN, Array
from core.motion.solve.legs.feet import swing_wide
from core.motion.tracks.footwork import OTHER, Footwork
from core.motion.tracks.goal_tracks import GoalTracks
from core.motion.tracks.world_view import Refusal
from core.motion.verbs.feet.travel import half_width
from core.motion.verbs.postures.postures import change_posture
from core.program.schema import Beat
from grammars.vocabulary import FLOOR_DIRECTIONS

LONGEST_STEP = 0.52
"""As a share of the leg's length."""
FOOTFALL_TICKS, QUICKEST_FOOTFALL_TICKS = 13, 9
IN_THE_AIR = 0.88
"""The share of a footfall's time for which the foot is off the floor."""
SETTLING = 0.8
"""The time, in footfalls, for the weight to shift before the first step and to settle after the last."""
ALMOST_THERE = 0.97
"""The share of the distance that the body has covered as the last foot lands."""
LIFT_M = 0.035
FURTHEST_FOOT, SOFT_KNEES = 0.64, 0.012
"""The hips stay low enough for a foot this share of a step away, and lower by this share of the leg. A knee
that straightened between steps would snap."""
MID_STEP_DIP = 0.35
LIKE_A_WALK = 0.3
"""How far the body carries itself as in a walk, when there is more than one step."""
STEP_TICKS, STEP_TICKS_PER_LEG, SETTLE_TICKS = 9, 7, 4
IN_PLACE, SHIFTING_DIP = 0.045, 0.09
"""In `shift_feet`, a foot within this share of the leg stays, and the hips dip by this of the way."""
ROOM = 0.85
"""The way must be clear by this share of the body's half width."""


def step(sheet: GoalTracks, beat: Beat, start: float) -> float:
    footwork = sheet.footwork
    start = change_posture(footwork, start, "stand")
    origin, way, distance = footwork.station, beat.arg("dir"), beat.arg("distance")
    shift = about_z(origin[2] + math.radians(FLOOR_DIRECTIONS[way])) @ [0, -distance, 0]
    _require_room(sheet, origin[:2], shift[:2])

    end = step_by(footwork, start, shift, way, sheet.lasting(beat, 0))
    sheet.want("place", "root", end - 1, end, *footwork.station[:2])
    return end


def shift_feet(footwork: Footwork, tick: float, station: Array, stride_m: float = 0.0) -> float:
    """A step of each foot that needs one, to a station close by, with the left foot `stride_m` ahead."""
    left, back, turn = (station - footwork.station) @ about_z(station[2])
    plants = {side: footwork.plant(side, station, ahead=SIGN[side] * stride_m / 2) for side in SIGN}
    rear = max(SIGN, key=lambda side: float(footwork.last_plant(side) @ about_z(station[2]) @ Y))
    lead = rear if back > 0 else "L" if stride_m > 0 else "R"
    # The foot on the side that they go or turn to opens first.
    left += turn * footwork.body.joint("foot.L")[0] * 2
    first = lead if abs(left) < IN_PLACE * footwork.body.leg else "L" if left > 0 else "R"
    for curve in (footwork.path, footwork.support, footwork.dip):
        curve.hold(tick)
    end, leg, begun = tick + STEP_TICKS, footwork.body.leg, tick
    for side in (first, OTHER[first]):
        if (metres := float(length((plants[side] - footwork.last_plant(side))[:2]))) > IN_PLACE * leg:
            end = tick + STEP_TICKS + STEP_TICKS_PER_LEG * metres / leg
            footwork.shuffle(side, tick + 2, end, plants[side], 0.03)
            swing_wide(footwork, side)
            tick = end - 1
    # A knee that straightened between the steps would snap.
    footwork.dip.key((begun + end) / 2 + 1, SHIFTING_DIP * math.hypot(left, back))
    footwork.station = station
    footwork.path.key(end + 1, station)
    for curve in (footwork.support, footwork.dip):
        curve.key(end + SETTLE_TICKS, 0)
    return end + SETTLE_TICKS


def step_by(footwork: Footwork, start: float, shift: Array, way: str, ticks: float = 0) -> float:
    """Move by `shift` [3], which goes about that `way` and may turn, in so many ticks or at an easy pace."""
    body, origin, distance = footwork.body, footwork.station, math.hypot(*shift[:2])
    footfalls = _footfalls(way, math.ceil(distance / (LONGEST_STEP * body.leg)))
    if shift[2] and way not in ("left", "right") and (shift @ about_z(origin[2]))[0] > 0:
        # On a slant, the foot on the side that they go to leads, or the other would cross it.
        footfalls = [(OTHER[side], share) for side, share in footfalls]
    usual = FOOTFALL_TICKS * math.sqrt(body.scale) * (len(footfalls) + SETTLING)
    each = max((ticks or usual) / (len(footfalls) + SETTLING), QUICKEST_FOOTFALL_TICKS)
    footwork.rest_until(start)
    tick, reached = start + each * SETTLING / 2, dict.fromkeys(OTHER, 0.0)
    stride_m = distance * footfalls[0][1] + (way in ("left", "right")) * body.joint("foot.L")[0]
    dip = body.leg - math.sqrt(body.leg**2 - (FURTHEST_FOOT * stride_m) ** 2) + SOFT_KNEES * body.leg
    footwork.walking.key(tick + each, LIKE_A_WALK * (len(footfalls) > 2))
    for number, (side, share) in enumerate(footfalls):
        reached[side], landing = share, tick + IN_THE_AIR * each
        footwork.shuffle(side, tick, landing, footwork.plant(side, origin + share * shift), LIFT_M)
        if shift[2]:
            swing_wide(footwork, side)
        # As a foot lands, the body is midway between the two.
        footwork.path.key(landing, origin + min(sum(reached.values()) / 2, ALMOST_THERE) * shift)
        footwork.dip.key(tick + 0.55 * each, MID_STEP_DIP * dip)
        if number < len(footfalls) - 1:
            footwork.dip.key(tick + 1.05 * each, dip)
        tick += each
    end = tick + each * SETTLING / 2
    footwork.station = origin + shift
    footwork.path.key(end, footwork.station)
    footwork.walking.hold(tick - each)
    for curve in (footwork.support, footwork.dip, footwork.walking):
        curve.key(end, 0)
    return end


def _footfalls(way: str, steps: int) -> list[tuple[str, float]]:
    """Each foot in turn, with the share of the distance at which it lands."""
    shares = [(number + 1) / steps for number in range(steps)]
    if way in ("left", "right"):
        # The feet never cross: one opens, and the other closes.
        lead = way[0].upper()
        return [(side, share) for share in shares for side in (lead, OTHER[lead])]
    return [("RL"[number % 2], share) for number, share in enumerate([*shares, 1.0])]


def _require_room(sheet: GoalTracks, place: Array, shift: Array) -> None:
    """Someone who already stands close to a thing may step along it or away from it."""
    obstacles = sheet.scenery.obstacles
    spots = place + np.linspace(0, 1, 2 + int(10 * math.hypot(*shift)))[:, None] * shift
    room = obstacles.clearance(spots)
    if (tight := room < min(ROOM * half_width(sheet.body), room[0] - 0.01)).any():
        raise Refusal(f"{obstacles.nearest(spots[tight.argmax()]).replace('_', ' ')} is in the way")
