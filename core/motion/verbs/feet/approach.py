"""Chooses a place to stand within reach of a thing or a person, and walks there."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from core.body.rotations import Z, about_z, length, unit
from core.body.skeleton import SIGN, Array
from core.motion.solve.reach_assist import LOW_M, can_stoop_to, shortfall
from core.motion.tracks.goal_tracks import GoalTracks
from core.motion.tracks.paths import SQUEEZE, route
from core.motion.tracks.world_view import Blocked, Refusal
from core.motion.verbs.feet.flow import next_for_legs
from core.motion.verbs.feet.travel import arrive, half_width, settling, want_place
from core.program.schema import Beat
from core.world.solids import WALL_M, Solids
from core.world.things import Thing

REACHES_M = (0.44, 0.5, 0.56, 0.62, 0.7, 0.8)
"""How far from what they take someone may stand, the easiest first."""
STANDING_ROOM_M = 0.27
ELBOW_ROOM_M = 0.25
SWAYING_M = 0.05
"""Someone who will stay there wants this much more, to shift their weight and to turn."""
TALKING_M, LOOKING_M = 1.1, 0.75
EASY_BEARING = math.radians(75)
BEARINGS, SPOTS_TRIED = 24, 6
ELSEWHERE_M = 0.35
"""Places to stand that are closer together than this count as one."""
ROUND_ABOUT_M, PERSONAL_M = 1.5, 0.55
"""What going round something adds to a way, and the room that someone who reaches leaves to another."""
NARROW, NOOK_M = 1.1, 0.5
"""A way is narrow under this share of a half width, and it is a nook if it ends so for this far."""
BY_A_DOOR_M = (0.35, 0.65)
"""Beyond its jamb, and in from its wall."""


def spot_near(
    sheet: GoalTracks,
    centre: Array,
    radii: Sequence[float],
    what: str,
    front: float | None = None,
    reaches: bool = False,
    stays: bool = False,
    within: float = 0.4,
) -> Array:
    """The free spot on rings round a point that is quickest to get to. `front` is a bearing to favour.

    A spot is at the front if the cosine of its bearing from it is `within` this or more.
    For someone who `stays` there, room comes before nearness.
    """
    here, obstacles = setting_off(sheet)
    turns = math.atan2(here[0] - centre[0], centre[1] - here[1]) + np.linspace(
        0, 2 * np.pi, BEARINGS, endpoint=False
    )
    spots = centre[:2] + np.multiply.outer(radii, np.c_[np.sin(turns), -np.cos(turns)])
    room = obstacles.clearance(spots)
    cost = (
        length(spots - here)
        + 14 * (np.array(radii) - radii[0])[:, None]
        + (200 if stays else 4) * np.maximum(half_width(sheet.body) + SWAYING_M * stays - room, 0)
    )
    lines = here + np.multiply.outer(np.linspace(0.1, 0.9, 9), spots - here)
    cost += ROUND_ABOUT_M * (obstacles.clearance(lines).min(axis=0) < 0)
    if berth := sheet.variant.berth_m:
        cost += 20 * np.maximum(half_width(sheet.body) + berth - room, 0)
    if reaches:
        cost += 8 * np.maximum(PERSONAL_M + berth - sheet.scenery.people.clearance(spots), 0)
        # The idle arm swings out as the trunk turns, and a wall beside it would be in its way.
        x, _, z = sheet.body.joint("upperarm01.L")
        across = np.c_[np.cos(turns), np.sin(turns), 0 * turns] * (x + ELBOW_ROOM_M * sheet.body.scale)
        elbows = np.insert(spots, 2, z - 0.4 * sheet.body.arm, axis=-1) + np.array([across, -across])[:, None]
        cost += 20 * np.maximum(0.05 - obstacles.distances(elbows).min(axis=(0, -1), initial=1), 0)
    if front is not None:
        cost += 3 * np.maximum(within - np.cos(turns - front), 0)
    free = room >= STANDING_ROOM_M * sheet.body.scale
    if reaches:
        # The knees come forward as they bend, but a squeeze is better than a reach from far off.
        cost += 22 * np.maximum(
            STANDING_ROOM_M * sheet.body.scale + sheet.body.capsules["thigh.L"].radius - room, 0
        )
    free &= on_the_same_side(sheet, spots, centre)
    width, squeezed = half_width(sheet.body), []
    in_nooks = []
    for spot in (spots[free][index] for index in best_places(sheet, spots[free], cost[free])):
        if (points := route(obstacles, here, spot, width)) is not None:
            rooms = obstacles.clearance(points)
            if rooms.min() < min(SQUEEZE * width, rooms[0], rooms[-1]):
                squeezed.append(spot)
            elif _ends_in_a_nook(points, rooms, width):
                in_nooks.append(spot)
            else:
                return spot
    if in_nooks or squeezed:
        return [*in_nooks, *squeezed][0]
    raise Blocked(
        f"there is no way to get near {what}" if free.any() else f"there is no room to stand near {what}"
    )


def _ends_in_a_nook(points: Array, rooms: Array, width: float) -> bool:
    """Whether a way's last stretch is too narrow to turn round in, as between a table and a wall."""
    if len(points) == 2 or not (roomy := np.flatnonzero(rooms > NARROW * width)).size:
        return False
    return bool(length(points[-1] - points[roomy[-1]]) > NOOK_M)


def best_places(sheet: GoalTracks, spots: Array, costs: Array) -> Iterator[int]:
    """The indices of the cheapest few spots [N, 2], and then of the best of each other place.

    The beat's variant may pass over the first places.
    """
    order, places = np.argsort(costs), list[int]()
    left = order
    while len(left) and len(places) < SPOTS_TRIED:
        places.append(int(left[0]))
        left = left[length(spots[left] - spots[left[0]]) > ELSEWHERE_M]
    cheapest = [] if sheet.variant.passes_over else order[:SPOTS_TRIED].tolist()
    return iter(dict.fromkeys([*cheapest, *places[sheet.variant.passes_over :]]))


def setting_off(sheet: GoalTracks) -> tuple[Array, Solids]:
    """Where a walk would start, and what would be in its way. At a table, the seat goes back first."""
    scenery, perch, station = sheet.scenery, sheet.footwork.perch, sheet.footwork.station
    if not (perch and perch.slide and perch.back_m and scenery.seat):
        return station[:2], scenery.obstacles
    furniture = scenery.furniture_with(
        {**scenery.amounts, scenery.seat: float(perch.slide.last) + perch.back_m}
    )
    here = station + about_z(station[2]) @ [0, perch.back_m - perch.fit.turning_m, 0]
    return here[:2], furniture + scenery.people


def on_the_same_side(sheet: GoalTracks, spots: Array, centre: Array) -> np.ndarray:
    """Of the walls. Just beyond one there is room to stand, and a way there by the door."""
    room, me = sheet.scenery.world.set.room, sheet.scenery.me
    if room is None or (np.abs(me.to_world([*centre[:2], 0])[:2]) > np.divide(room[:2], 2) + WALL_M).any():
        return np.ones(spots.shape[:-1], bool)
    x, y, _ = np.moveaxis(me.to_world(np.insert(spots, 2, 0, axis=-1)), -1, 0)
    return (np.abs(x) < room[0] / 2) & (y < room[1] / 2)


def facing(spot: Array, point: Array) -> float:
    return math.atan2(point[0] - spot[0], spot[1] - point[1])


def seen(sheet: GoalTracks, point: Array) -> Array:
    """A point, from where the character will be once all that is written is done."""
    x, y, heading = sheet.footwork.station
    return (point - [x, y, 0]) @ about_z(heading)


def can_reach(sheet: GoalTracks, side: str, point: Array) -> bool:
    """Without moving the feet, or leaving a seat."""
    footwork = sheet.footwork
    is_placed = (footwork.posture == "stand" and not footwork.leans_on) or footwork.perch is not None
    hips = footwork.shift.last * (footwork.perch is not None)
    return is_placed and is_in_reach(sheet, side, seen(sheet, point), hips)


def is_in_reach(sheet: GoalTracks, side: str, target: Array, hips: Array) -> bool:
    """Of a body at the origin. `hips` is their shift on a seat, or zero."""
    x, y = float(target[0] - hips[0]), float(target[1] - hips[1])
    bearing = SIGN[side] * math.atan2(x, -y)
    is_easy = (
        -0.5 * EASY_BEARING < bearing < EASY_BEARING + 0.3 and math.hypot(x, y) > 0.25 * sheet.body.scale
    )
    if not hips.any() and can_stoop_to(sheet.body, target * [1.25, 1.25, 1]):
        return is_easy
    return is_easy and shortfall(sheet, side, target, hips, easily=True) == 0


def come_within_reach(
    sheet: GoalTracks, beat: Beat, start: float, side: str, point: Array, what: str
) -> float:
    goes_elsewhere = sheet.variant.passes_over and not any(sheet.footwork.steps.values())
    if can_reach(sheet, side, point) and not goes_elsewhere:
        return start
    body = sheet.body
    spot = spot_near(
        sheet,
        point,
        np.multiply(REACHES_M, body.scale).tolist(),
        what,
        reaches=True,
    )
    # With it before that shoulder, and not the breastbone.
    aside = math.asin(0.6 * body.joint("upperarm01.L")[0] / float(length(point[:2] - spot)))
    heading = facing(spot, point) - SIGN[side] * aside
    # Refused before any step is written, since the caller may then try another way from the same start.
    target = (point - [*spot, 0]) @ about_z(heading)
    if shortfall(sheet, side, target, np.zeros(3)) > 0 and not can_stoop_to(body, target):
        raise Refusal(f"{what} is out of reach")
    return settling(sheet.footwork, start, arrive(sheet, beat, start, spot, heading, what))


def within_reach(sheet: GoalTracks, name: str) -> Array:
    """Where a palm goes to reach a name: just short of a thing, and out towards a person."""
    scenery, body, station = sheet.scenery, sheet.body, sheet.footwork.station
    found, point = scenery.find(name), scenery.point(name)
    hips = sheet.footwork.shift.last * (sheet.footwork.perch is not None)
    chest = station * [1, 1, 0] + about_z(station[2]) @ (hips + body.joint("spine01"))
    if isinstance(found, str):
        return chest + unit(point - 0.35 * Z - chest) * min(
            body.arm + 0.05, 0.5 * float(length(point - chest))
        )
    if isinstance(found, Thing):
        # Along the line to it, up to where the hand would go in.
        line = np.linspace(chest, point, 80)
        clear = scenery.furniture.distances(line).min(axis=1, initial=1) > 0.045
        point = (
            line[max(int(np.argmin(clear)) - 1, 0)] if not clear.all() else point - 0.05 * unit(point - chest)
        )
    if min(shortfall(sheet, side, seen(sheet, point), hips) for side in SIGN) > 0:
        raise Refusal(f"{getattr(found, 'words', name)} is out of reach; walk_to it first")
    return point


def _beside_door(sheet: GoalTracks, door: Thing) -> Array:
    """Out of the way of whoever comes in."""
    here, obstacles = setting_off(sheet)
    aside, width = door.size[0] / 2 + BY_A_DOOR_M[0], half_width(sheet.body)
    spots = [sheet.scenery.beside(door, side * aside, -BY_A_DOOR_M[1])[:2] for side in (-1, 1)]
    best = min(spots, key=lambda each: (bool(obstacles.clearance(each) < width), float(length(each - here))))
    return spot_near(sheet, best, [0.01, 0.3, 0.6], door.words, stays=True)


def _fetched_from(sheet: GoalTracks, beat: Beat, place: Thing) -> Thing | None:
    """What lies there, above the floor, and is picked up straight after this beat."""
    scenery, following = sheet.scenery, next_for_legs(sheet.program, beat)
    if not (following and following.verb == "pick_up"):
        return None
    thing = scenery.world.set.thing(following.args["target"])
    if not thing or thing.role != "held" or scenery.holder(thing) or scenery.container(thing):
        return None
    lies = scenery.place(thing)
    is_there = length((lies - scenery.place(place))[:2]) <= length(np.array(place.size[:2])) / 2
    return thing if is_there and lies[2] > LOW_M * sheet.body.scale else None


def go_to(sheet: GoalTracks, beat: Beat, start: float) -> float:
    """`walk_to` or `run_to` a name: on to a mark, or up to a thing or a person, facing them."""
    scenery, name, s = sheet.scenery, beat.args["target"], sheet.body.scale
    found, point = scenery.find(name), scenery.point(name)
    if isinstance(found, Thing) and (wanted := _fetched_from(sheet, beat, found)):
        side = next((each for each in "RL" if each not in scenery.holding), "R")
        come_within_reach(sheet, beat, start, side, scenery.point(wanted.name), wanted.words)
        return max(sheet.footwork.path.ends, start + 1)
    if isinstance(found, str):
        what = scenery.world.people[found].name or name
        spot = spot_near(sheet, point, [TALKING_M, TALKING_M + 0.4], what, stays=True)
    elif isinstance(found, Thing) and found.role == "door" and scenery.present:
        what, spot = found.words, _beside_door(sheet, found)
    elif isinstance(found, Thing):
        what, out = (
            found.words,
            min(found.size[:2]) / 2 + LOOKING_M * s * (0.7 if found.role == "held" else 1),
        )
        is_faced = found.role in ("seat", "door") or found.kind in ("window", "picture", "shelf", "counter")
        spot = spot_near(
            sheet,
            point,
            [out, out + 0.3, out + 0.7],
            what,
            scenery.heading(found) if is_faced else None,
            stays=True,
        )
    else:
        what, spot = f"the mark {name}", point[:2]
    heading = facing(spot, point) if isinstance(found, str | Thing) else None
    end = arrive(sheet, beat, start, spot, heading, what, is_all=heading is None)
    want_place(sheet, end, spot)
    return end
