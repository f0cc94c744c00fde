"""Walking backwards: up to a thing or a wall, or away from someone, with the eyes on them."""

import math

import numpy as np

from core.body.rotations import Y, about_z, length, wrap
from core.body.skeleton import Array
from core.motion.tracks.goal_tracks import Glance, GoalTracks
from core.motion.tracks.world_view import Refusal
from core.motion.verbs.feet.approach import facing
from core.motion.verbs.feet.step import LONGEST_STEP, SETTLING, step_by
from core.motion.verbs.feet.travel import arrive, half_width
from core.motion.verbs.feet.turn import natural_ticks, step_round
from core.motion.verbs.places.outline import Outline, best_reachable, heading_of, is_indoors
from core.motion.verbs.postures.postures import change_posture
from core.program.schema import Beat

SHORT_M, LAST_STRETCH_M, LEAST_M = 0.31, 0.7, 0.15
"""How far from its target a walk back stops; how much of it is backwards if it can't all be; its shortest."""
AWAY_M, SWINGS = (1.2, 0.9, 0.6, 0.35), np.radians([0, 20, -20, 40, -40, 60, -60, 80, -80, 100, -100])
IN_STRIDE, FACING = math.radians(14), math.radians(45)
"""So much of a turn is made in the steps themselves. Further than the second from someone, they turn back."""
FOOTFALL_TICKS = 10.5


def back(sheet: GoalTracks, beat: Beat, start: float) -> float:
    target = Outline.of(sheet.scenery, beat.args["target"])
    tick = change_posture(sheet.footwork, start, "stand")
    end = _away(sheet, tick, target) if beat.arg("way") == "from" else _up_to(sheet, beat, tick, target)
    sheet.want("place", "root", end - 1, end, *sheet.footwork.station[:2])
    return end


def _away(sheet: GoalTracks, start: float, target: Outline) -> float:
    footwork = sheet.footwork
    here = footwork.station * [1, 1, 0]
    ways = about_z(facing(here, target.centre) + SWINGS) @ Y
    spots = (here + np.multiply.outer(AWAY_M, ways)).reshape(-1, 3)
    costs = np.add.outer(-np.array(AWAY_M), 0.6 * np.abs(SWINGS)).ravel()
    if not (is_clear := _is_straight(sheet, here, spots)).any():
        raise Refusal(f"there is no room to back away from {target.words}")
    end = _backwards(sheet, start, spots[np.where(is_clear, costs, np.inf).argmin()])
    if abs(angle := float(wrap(facing(footwork.station, target.centre) - footwork.station[2]))) > FACING:
        end = step_round(sheet, end, angle, natural_ticks(angle))
    sheet.glimpses.append(Glance(start, end, tuple(target.point), 1.0))
    return end


def _up_to(sheet: GoalTracks, beat: Beat, start: float, target: Outline) -> float:
    scenery, station = sheet.scenery, sheet.footwork.station
    (edges, out), here = target.edges(), station * [1, 1, 0]
    short = SHORT_M * sheet.body.scale + 0.2 * (target.person is not None)
    gaps = np.repeat(short + np.arange(0, 0.8, 0.15), len(edges))
    edges, out = (np.tile(each, (len(gaps) // len(edges), 1)) for each in (edges, out))
    spots = edges + gaps[:, None] * out
    fits = is_indoors(scenery, spots) & (scenery.obstacles.clearance(spots) > short - 0.02)
    fits &= gaps < gaps[fits].min(initial=np.inf) + 0.2
    spots, out, gaps = spots[fits], out[fits], gaps[fits]
    headings, metres = heading_of(here - spots), length(spots - here)
    askew = np.abs(wrap(headings - heading_of(out)))
    costs = 4 * gaps + metres + askew + 1.2 * np.abs(wrap(headings - station[2]))
    if (is_direct := _is_straight(sheet, here, spots) & (askew < 1) & (metres > LEAST_M)).any():
        return _backwards(sheet, start, spots[np.where(is_direct, costs, np.inf).argmin()])
    before = spots + LAST_STRETCH_M * out
    is_clear = _is_straight(sheet, before, spots) & (scenery.obstacles.clearance(before) > short)
    costs = np.where(is_clear, 4 * gaps + length(before - here), np.inf)
    best = best_reachable(sheet, before, costs, f"near {target.words}")
    tick = arrive(sheet, beat, start, before[best, :2], float(heading_of(out[best])), target.words)
    return _backwards(sheet, tick, spots[best])


def _is_straight(sheet: GoalTracks, first: Array, spots: Array) -> np.ndarray:
    """Whether the straight way to each is clear. It may begin in a tight place."""
    room = sheet.scenery.obstacles.clearance(np.linspace(np.broadcast_to(first, spots.shape), spots, 24))
    wanted = 0.9 * half_width(sheet.body)
    is_wide = (room >= np.minimum(wanted, room[0] - 0.01)).all(axis=0)
    return np.asarray(is_wide & (room[-1] >= wanted) & is_indoors(sheet.scenery, spots))


def _backwards(sheet: GoalTracks, tick: float, spot: Array) -> float:
    footwork, body = sheet.footwork, sheet.body
    angle = float(wrap(facing(spot, footwork.station) - footwork.station[2]))
    if abs(angle) > IN_STRIDE:
        tick, angle = step_round(sheet, tick, angle, 0.85 * natural_ticks(angle)), 0.0
    shift = np.append((spot - footwork.station)[:2], angle)
    footfalls = math.ceil(length(shift[:2]) / (LONGEST_STEP * body.leg)) + 1 + SETTLING
    return step_by(footwork, tick, shift, "back", FOOTFALL_TICKS * math.sqrt(body.scale) * footfalls)
