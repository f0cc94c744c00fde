"""Chooses the spot of some furniture, of a lying prop or of the floor that is worked on, and goes to it."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import product

import numpy as np

from core.body.rotations import Y, Z, about_z, length, unit
from core.body.skeleton import Array
from core.motion.solve.arms.placing import sided
from core.motion.solve.reach_assist import LOW_M, shortfall
from core.motion.tracks.goal_tracks import GoalTracks
from core.motion.tracks.world_view import Refusal
from core.motion.verbs.feet.approach import (
    REACHES_M,
    STANDING_ROOM_M,
    can_reach,
    facing,
    seen,
    setting_off,
    spot_near,
)
from core.motion.verbs.feet.stoop import stand_over
from core.motion.verbs.feet.travel import arrive, settling
from core.motion.verbs.things.hands import roughly
from core.motion.verbs.things.handwork.fitting import centre, extent, leaves_at
from core.motion.verbs.things.lifting import radius_of
from core.program.schema import Beat
from core.world.props import prop_of
from core.world.solids import boxes_of
from core.world.things import Thing

INSET_M, SPACING_M, CLEAR_M, FRAME_M = 0.13, 0.1, 0.2, 0.04
"""Work on a top is this far from its edge, tried this often, and this far from other things. A picture or a
window stands the last from its wall."""
STANDING_OFF_M, SQUARE, TRIED = 0.5, np.radians(32), 4
HANDY_M = np.array([0.25, -0.4, 0])
"""Where a left hand would like to work, from the hips."""
HIGHEST_TOP = 0.38
"""In arm lengths below the shoulders."""
OPEN_FLOOR_M, TALL_M, BULKY_M = 0.85, 0.15, 0.1
SPOTS = {"sink": (0, -0.14), "stove": (0.14, -0.16), "computer": (0, -0.115)}
"""Where these are worked at, in their own frame: the basin, the free ring and the keyboard."""


@dataclass(frozen=True)
class Site:
    point: Array
    outward: Array | None = None
    """The level way in which someone would stand from it, if that matters."""
    is_upright: bool = False
    above_m: float = 0.0
    """Whatever is solid there."""
    radius_m: float = 0.0
    """Of a prop."""


def site_on(sheet: GoalTracks, thing: Thing) -> Site:
    """The top of a prop that lies somewhere."""
    prop, place, turn = prop_of(thing), sheet.scenery.place(thing), sheet.scenery.turn(thing)
    top = turn @ leaves_at(prop, centre(prop), turn[2])
    above = float(top[2] - (prop.skin @ turn[2]).min())
    return Site(place + top, above_m=above, radius_m=float(np.sort(extent(prop)[:2]).mean()) / 2)


def keys_of(sheet: GoalTracks, site: Site) -> Site:
    """Where a prop is typed on. One that stands up is the screen, so that is on the table before it."""
    if site.above_m < TALL_M:
        return site
    back = unit((roughly(sheet, np.zeros(3)) - site.point) * [1, 1, 0])
    return Site(site.point - site.above_m * Z + (site.radius_m + FRAME_M) * back)


def _sites_of(sheet: GoalTracks, thing: Thing) -> list[Site]:
    """Round the edge of its top. If that is too high, across its front."""
    scenery, body, (wide, _, high) = sheet.scenery, sheet.body, thing.size
    turn, base = about_z(scenery.heading(thing)), scenery.place(thing)[2]
    shoulder = body.joint("upperarm01.L")[2]
    x, y, wide, deep, low, high = (*boxes_of(thing), (0, 0, wide, 2 * FRAME_M, 0, high))[0]
    if base + high > shoulder - HIGHEST_TOP * body.arm:
        middle = (low + high) / 2
        height = np.clip(shoulder - 0.15 * body.arm - base, min(low + 0.06, middle), max(high - 0.1, middle))
        points = (
            scenery.beside(thing, x + each, y - deep / 2, height) for each in _steps(wide / 2 - CLEAR_M)
        )
        return [Site(each, turn @ -Y, is_upright=True) for each in points]
    if thing.kind in SPOTS:
        return [Site(scenery.beside(thing, *SPOTS[thing.kind], high), turn @ -Y)]
    halves, rim = np.maximum(np.array([wide, deep]) / 2 - INSET_M, 0), []
    if thing.kind in ("round_table", "stool"):
        rim = [(halves[0] * way, way) for way in about_z(np.arange(16) * np.pi / 8) @ Y]
    else:
        for axis, sign in product((0, 1), (-1, 1)):
            way, along = sign * np.eye(3)[axis], np.eye(3)[1 - axis]
            rim += [(halves[axis] * way + each * along, way) for each in _steps(halves[1 - axis] - 0.05)]
    return [Site(scenery.beside(thing, x + at[0], y + at[1], high), turn @ way) for at, way in rim]


def _steps(half_m: float) -> Array:
    count = int(max(half_m, 0) / SPACING_M)
    return np.arange(-count, count + 1) * SPACING_M


def _clutter(sheet: GoalTracks, points: Array, thing: Thing) -> Array:
    """[N]: how much each point lacks of being clear of props, and of other furniture."""
    scenery = sheet.scenery
    others = scenery.furniture.only([name != thing.name for name in scenery.furniture.names])
    room = others.distances(points + CLEAR_M * Z).min(axis=1, initial=1)
    for each in scenery.world.set.of("held"):
        if not scenery.holder(each):
            room = np.minimum(room, length(points - scenery.place(each)) - radius_of(each))
    return np.maximum(CLEAR_M - room, 0)


def is_at(sheet: GoalTracks, site: Site, sides: Sequence[str]) -> bool:
    """Whether one of these hands can work there now. From a seat, a bulky thing may be too high."""
    x, y, _ = seen(sheet, site.point)
    is_faced = sheet.footwork.perch is not None or abs(np.arctan2(x, -y)) < SQUARE
    shoulder = sheet.body.joint("upperarm01.L")[2] + sheet.footwork.shift.last[2]
    if (
        sheet.footwork.perch
        and site.radius_m > BULKY_M
        and site.above_m > TALL_M
        and site.point[2] > shoulder - TALL_M
    ):
        return False
    return is_faced and any(can_reach(sheet, side, site.point) for side in sides)


def go_to_furniture(
    sheet: GoalTracks, beat: Beat, start: float, thing: Thing, sides: Sequence[str], is_for_both: bool = True
) -> tuple[Site, float]:
    """They stay where they are if any of it is within reach. One hand then works on its own side."""
    sites, scale = _sites_of(sheet, thing), sheet.body.scale
    points, ways = (
        np.array(each) for each in zip(*((site.point, site.outward) for site in sites), strict=True)
    )
    ahead = roughly(sheet, scale * sided(HANDY_M * [not is_for_both, 1, 1], sides[0]))
    clutter = 3 * _clutter(sheet, points, thing)
    for index in np.argsort(clutter + length((points - ahead)[:, :2]))[: 2 * TRIED]:
        is_before = ways[index] @ (roughly(sheet, 0 * Y) - points[index]) > 0
        if is_before and is_at(sheet, sites[index], sides):
            return sites[index], start
    (here, obstacles), spots = setting_off(sheet), (points + STANDING_OFF_M * scale * ways)[:, :2]
    cramped = np.maximum((STANDING_ROOM_M + 0.06) * scale - obstacles.clearance(spots), 0)
    *likely, last = np.argsort(length(spots - here) + 30 * cramped + 3 * clutter)[:TRIED]
    for index in likely:
        with suppress(Refusal):
            spot = _spot_for(sheet, sites[index], thing.words)
            return sites[index], _stand_on(sheet, beat, start, spot, sites[index], thing.words)
    return sites[last], go_to_site(sheet, beat, start, sites[last], sides, thing.words)


def go_to_site(
    sheet: GoalTracks, beat: Beat, start: float, site: Site, sides: Sequence[str], what: str
) -> float:
    if is_low(sheet, site):
        return stand_over(sheet, beat, start, sides[0], site.point, what)
    if is_at(sheet, site, sides):
        return start
    return _stand_on(sheet, beat, start, _spot_for(sheet, site, what), site, what)


def is_low(sheet: GoalTracks, site: Site) -> bool:
    return bool(site.point[2] < LOW_M * sheet.body.scale)


def _spot_for(sheet: GoalTracks, site: Site, what: str) -> Array:
    front = None if site.outward is None else facing(np.zeros(2), site.outward)
    radii = np.multiply(REACHES_M[2 * site.is_upright :], sheet.body.scale).tolist()
    spot = spot_near(sheet, site.point, radii, what, front, reaches=True, stays=True, within=1)
    if shortfall(sheet, "R", np.array([0, -length(site.point[:2] - spot), site.point[2]]), np.zeros(3)) > 0:
        raise Refusal(f"{what} is out of reach")
    return spot


def _stand_on(sheet: GoalTracks, beat: Beat, start: float, spot: Array, site: Site, what: str) -> float:
    return settling(sheet.footwork, start, arrive(sheet, beat, start, spot, facing(spot, site.point), what))


def open_floor(sheet: GoalTracks) -> Array:
    """The nearest point of the floor with room all round it, by choice just ahead."""
    scenery, (here, obstacles) = sheet.scenery, setting_off(sheet)
    ahead = np.r_[here, 0] + about_z(sheet.footwork.station[2]) @ Y * -0.4 * sheet.body.scale
    points = ahead + np.array([(x, y, 0) for x, y in product(np.arange(-15, 16) / 5, repeat=2)])
    room = obstacles.clearance(points)
    if stage := scenery.world.set.room:
        room = np.minimum(
            room, (np.divide(stage[:2], 2) - np.abs(scenery.me.to_world(points)[:, :2])).min(axis=1)
        )
    return points[(length(points - ahead) + 20 * np.maximum(OPEN_FLOOR_M - room, 0)).argmin()]


def heading_at(sheet: GoalTracks, site: Site) -> float:
    """The way that the hands point."""
    if site.is_upright and site.outward is not None:
        return facing(site.outward, np.zeros(2))
    return facing(np.zeros(2), unit(site.point - roughly(sheet, np.zeros(3))))
