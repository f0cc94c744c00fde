"""Chooses where to stand for a point that furniture is in the way of: on a seat, a shelf, or in a drawer."""

import math
from collections.abc import Sequence

import numpy as np

from core.body.rotations import Z, about_z, length, unit
from core.body.skeleton import SIGN, Array
from core.motion.solve.reach_assist import shortfall
from core.motion.tracks.goal_tracks import GoalTracks
from core.motion.tracks.paths import route
from core.motion.tracks.world_view import Blocked, Refusal
from core.motion.verbs.feet.approach import SPOTS_TRIED, can_reach, facing, on_the_same_side, setting_off
from core.motion.verbs.feet.travel import arrive, half_width, settling
from core.program.schema import Beat
from core.world.solids import Solids

RADII_M = (0.42, 0.47, 0.52, 0.57, 0.62, 0.68, 0.74, 0.8)
BEARINGS = np.linspace(-np.pi, np.pi, 36, endpoint=False)
LEAST_ROOM_M, ROOMS_M = 0.23, (0.44, 0.33, 0.26)
"""From the furniture: the least, and what is wanted for a point at the knees, the hips and the shoulders."""
ARM_M, HEAD_M, SWING_M = 0.07, 0.15, 0.26
ALONG = np.linspace(0.1, 0.85, 7)[:, None]


def step_up_to(
    sheet: GoalTracks,
    beat: Beat,
    start: float,
    side: str | None,
    point: Array,
    what: str,
    *,
    front: float | None = None,
    swept: Solids | None = None,
    least_m: float = 0.0,
) -> float:
    """To where that hand, or with none either, has a clear way to a point. Returns when it can set out.

    `front` is the bearing from the point to keep near, and `swept` is what a door or a drawer moves through.
    """
    body, footwork = sheet.body, sheet.footwork
    hips = about_z(footwork.station[2]) @ footwork.shift.last * (footwork.perch is not None)
    here = (footwork.station + hips)[None, :2]
    is_placed = all(can_reach(sheet, each, point) for each in side or "LR")
    is_placed &= math.dist(here[0], point[:2]) > least_m and not _hindrance(sheet, here, point, hips[2])[0]
    if is_placed and (swept is None or swept.across(here).min() > 0.8 * SWING_M * body.scale):
        return start
    shoulder_m = 0.6 * body.joint("upperarm01.L")[0]
    across = shoulder_m * (side is not None)
    radii = [
        each
        for each in body.scale * np.array(RADII_M)
        if each > least_m and not shortfall(sheet, "L", np.array([shoulder_m, -each, point[2]]), np.zeros(3))
    ]
    if not radii:
        raise Refusal(f"{what} is out of reach")
    spot = _best_spot(sheet, point, radii, what, front, swept)
    aside = SIGN[side or "L"] * math.asin(across / math.dist(spot, point[:2]))
    return settling(footwork, start, arrive(sheet, beat, start, spot, facing(spot, point) - aside, what))


def come_in_sight_of(
    sheet: GoalTracks, beat: Beat, start: float, point: Array, what: str, radii: Sequence[float]
) -> float:
    """Unless they are within the last of these distances of a point already, with nothing in between."""
    footwork = sheet.footwork
    hips = about_z(footwork.station[2]) @ footwork.shift.last * (footwork.perch is not None)
    here = (footwork.station + hips)[None, :2]
    if math.dist(here[0], point[:2]) < radii[-1] and not _hindrance(sheet, here, point, hips[2], False)[0]:
        return start
    spot = _best_spot(sheet, point, radii, what, None, None, leans=False)
    return arrive(sheet, beat, start, spot, facing(spot, point), what)


def _hindrance(
    sheet: GoalTracks, spots: Array, point: Array, lower_m: float = 0, leans: bool = True
) -> Array:
    """[N]: how many metres the arm and the head would lack, reaching from these spots [N, 2]."""
    body, solids = sheet.body, sheet.scenery.furniture + sheet.scenery.people
    shoulders = np.insert(spots, 2, body.joint("upperarm01.L")[2] + lower_m, axis=-1)
    line = point - shoulders
    arm = solids.distances(shoulders[:, None] + ALONG * line[:, None]).min(axis=(1, 2), initial=1)
    leaning = shoulders + unit(line) * np.maximum(length(line) - body.arm, 0)[:, None] * leans
    head = solids.distances(leaning + body.scale * (0.15 * Z + 0.1 * unit(line * [1, 1, 0])))
    return np.maximum(ARM_M - arm, 0) + np.maximum(HEAD_M * body.scale - head.min(axis=1, initial=1), 0)


def _best_spot(
    sheet: GoalTracks,
    point: Array,
    radii: Sequence[float],
    what: str,
    front: float | None,
    swept: Solids | None,
    leans: bool = True,
) -> Array:
    (here, obstacles), body = setting_off(sheet), sheet.body
    turns, metres = (each.ravel() for each in np.meshgrid(BEARINGS + (front or 0), radii))
    spots = point[:2] + metres[:, None] * np.c_[np.sin(turns), -np.cos(turns)]
    room = obstacles.clearance(spots)
    wanted = body.scale * np.interp(point[2] / body.height, (0.27, 0.5, 0.8), ROOMS_M)
    costs = 0.5 * length(spots - here) + 8 * metres + 22 * np.maximum(wanted - room, 0)
    costs += 50 * _hindrance(sheet, spots, point, leans=leans)
    # The elbows need room, and more so by a wall.
    beside = np.c_[np.cos(turns), np.sin(turns), 0 * turns] * (half_width(body) + 0.12 * body.scale)
    elbows = np.insert(spots, 2, 0.65 * body.height, axis=-1) + np.array([beside, -beside])
    costs += 20 * np.maximum(0.05 - obstacles.distances(elbows).min(axis=(0, -1), initial=1), 0)
    is_free = (room > LEAST_ROOM_M * body.scale) & on_the_same_side(sheet, spots, point)
    if front is not None:
        costs += 3 * (1 - np.cos(turns - front))
        is_free &= np.cos(turns - front) > 0.3
    if swept is not None:
        costs += 40 * np.maximum(SWING_M * body.scale - swept.across(spots).min(axis=-1), 0)
    for spot in spots[is_free][np.argsort(costs[is_free])][:SPOTS_TRIED]:
        if route(obstacles, here, spot, half_width(body)) is not None:
            return spot
    raise Blocked(f"there is no way to get near {what}" if is_free.any() else f"{what} is out of reach")
