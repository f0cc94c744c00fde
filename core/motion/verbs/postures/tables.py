"""A chair or a stool at a table: how close someone sits, the room to get up, and pulling it out by hand."""

import math
from dataclasses import dataclass

import numpy as np

from core.body.collision import TRUNK
from core.body.rotations import about_z, length, wrap
from core.body.skeleton import SIGN, Array
from core.motion.tracks.arm_goals import Aim, Touch
from core.motion.tracks.goal_tracks import GoalTracks
from core.motion.tracks.paths import SQUEEZE, route
from core.motion.tracks.seating import Fit
from core.motion.tracks.world_view import Refusal, WorldView
from core.motion.verbs.feet.approach import setting_off
from core.motion.verbs.feet.step import step_by
from core.motion.verbs.feet.travel import arrive, half_width
from core.motion.verbs.postures.seat_fit import on_thigh
from core.motion.verbs.things.handles import (
    GRASP_TICKS,
    REACH_TICKS,
    Handle,
    from_above,
    head_room,
    hold_on,
    side_on,
)
from core.program.schema import Beat
from core.world.movables import slides
from core.world.solids import Solids, boxes_of
from core.world.things import Thing

STEP_M = 0.01
FURTHEST_M = 1.1
"""From the middle of a seat to a table that it is at."""
ABOVE_SEAT_M = 0.12
"""A surface that is any lower is not sat at."""
BELLY_ROOM_M, TOES_M, PASSING_M = 0.18, 0.2, 0.04
LEAST_SCOOT_M = 0.06
BOWING = 1.7
"""The head needs this much more room before it as they sit down."""
BELOW_SHOULDER = 0.45
"""As a share of the arm. With a table that is any higher, the hands stay in the lap."""
HANDS_IN_M, HANDS_OUT_M, CLEAR_OF_THINGS_M = 0.13, (0.13, 0.19, 0.08, 0.25, 0.31), 0.07
STANCES = ((0.31, 1.0, 50), (0.4, 1.0, 50), (0.27, 0.0, 15))
"""Where someone may stand to pull a seat out, the best first: metres to the side of the grip; the share of
its own pull that the arm makes, where a step back does the rest; and degrees that they turn to the seat."""
ARM_PULLS, MOST_BY_ARM_M = 0.85, 0.44
"""The first is a share of the arm."""
PULL_TICKS, EDGING_TICKS = 18, 27
SPARE_M = 0.05
"""Someone who is not going to sit stands so much further from the seat."""


@dataclass(frozen=True)
class Table:
    """What a seat faces. Lengths are along the way that it faces, from its middle."""

    thing: Thing
    edge_m: float
    close_m: float
    """How far the seat goes forward for this body to sit close. Under 0, it is too close already."""
    back_m: float
    """How far it goes back for them to stand before it."""
    blocked_by: str
    """What stops it from going that far, in words."""


def table_at(scenery: WorldView, seat: Thing, fit: Fit) -> Table | None:
    if not slides(seat):
        return None
    body, furniture = scenery.me.body, scenery.furniture
    surfaces = {each.name: each for each in scenery.world.set.of("surface")}
    tops = furniture.only([name in surfaces for name in furniture.names])
    metres = np.arange(0, FURTHEST_M, STEP_M)
    if not (is_over := tops.across(_ahead(scenery, seat, metres)) < 0).any():
        return None
    first, which = np.argwhere(is_over)[0]
    table, others = (
        surfaces[tops.names[which]],
        furniture.only([name != seat.name for name in furniture.names]),
    )
    standing = _ahead(scenery, seat, fit.forward_m + fit.feet_m + fit.turning_m - metres)
    room = others.only([name == table.name for name in others.names]).clearance(standing)
    back = float(
        metres[np.argmax(room >= max(SQUEEZE * half_width(body) + PASSING_M, BOWING * head_room(body)[0]))]
    )
    close = _closest(scenery, seat, fit, others, float(metres[first]))
    if scenery.place(table)[2] + table.size[2] < (seat.seat_m or 0) + ABOVE_SEAT_M:
        close = min(close, 0)
    return Table(
        table, float(metres[first]), close, back, _behind(scenery, seat, others + scenery.people, back)
    )


def _ahead(scenery: WorldView, seat: Thing, metres: Array, x: float = 0, z: float = 0) -> Array:
    """[N, 3]: points so far in front of the middle of a seat."""
    return scenery.beside(seat, x, 0, z) - np.outer(metres, about_z(scenery.heading(seat))[:, 1])


def _closest(scenery: WorldView, seat: Thing, fit: Fit, others: Solids, edge_m: float) -> float:
    """With room for the belly, and as far as the knees and the toes can go under."""
    body = scenery.me.body
    belly = max(each.radius - each.ends[0, 1] for each in map(body.capsules.get, TRUNK[:3]) if each)
    metres = np.arange(edge_m - fit.forward_m - belly - BELLY_ROOM_M * body.scale, -FURTHEST_M, -STEP_M)
    thigh, hip = body.capsules["thigh.L"], body.joint("upperleg01.L")
    knee = fit.forward_m + body.span("upperleg01.L", "lowerleg01.L")
    parts = [
        (knee, hip[0], hip[2] - fit.drop_m, thigh.radius),
        (knee, hip[0], (hip[2] - fit.drop_m) / 2, thigh.radius),
        (fit.forward_m + fit.feet_m + TOES_M * body.scale, hip[0], 0.03, 0.01),
        (seat.size[1] / 2, seat.size[0] / 2, (seat.seat_m or 0) - 0.02, 0.01),
    ]
    fits = [
        others.distances(_ahead(scenery, seat, metres + ahead, side * x, z)).min(axis=1) >= radius
        for ahead, x, z, radius in parts
        for side in (-1, 1)
    ]
    return float(metres[np.argmax(np.all(fits, axis=0))])


def _behind(scenery: WorldView, seat: Thing, obstacles: Solids, back_m: float) -> str:
    """Whatever the seat would run into."""
    _, y, wide, deep, _, _ = boxes_of(seat)[-1]
    metres = -np.linspace(0, back_m, 6)[1:] - y - deep / 2
    spots = np.concatenate([_ahead(scenery, seat, metres, x * wide / 2) for x in (-1, 0, 1)])
    if not back_m or (room := obstacles.clearance(spots)).min() > 0:
        return ""
    name = obstacles.nearest(spots[room.argmin()])
    return name if name in scenery.people.names else f"the {name.replace('_', ' ')}"


def hands_on(scenery: WorldView, seat: Thing, table: Table, forward_m: float = 0) -> tuple[Aim, Aim] | None:
    """Where they rest once the seat is so much further forward, if the table is then within easy reach."""
    body, top = scenery.me.body, scenery.place(table.thing)[2] + table.thing.size[2]
    if table.close_m - forward_m > 2 * LEAST_SCOOT_M or top < (seat.seat_m or 0) + ABOVE_SEAT_M:
        return None
    if top > body.joint("upperarm01.L")[2] - Fit.of(body, seat).drop_m - BELOW_SHOULDER * body.arm:
        return None
    surface = scenery.furniture.only([name == table.thing.name for name in scenery.furniture.names])
    lying = [
        (scenery.place(each), max(each.size[:2]) / 2)
        for each in scenery.world.set.things
        if each is not table.thing and abs(scenery.place(each)[2] - top) < 0.03 and not scenery.holder(each)
    ]

    def resting(side: str) -> Aim:
        inward = np.array([table.edge_m + HANDS_IN_M * body.scale])
        places = np.concatenate(
            [_ahead(scenery, seat, inward, SIGN[side] * x * body.scale, top + 0.012) for x in HANDS_OUT_M]
        )
        room = np.minimum(-2 * surface.across(places).min(axis=1), CLEAR_OF_THINGS_M)
        for place, radius in lying:
            room = np.minimum(room, length((places - place)[:, :2]) - radius)
        if room.max() < 0:
            return on_thigh(body, side)
        return Touch(None, tuple(places[room.argmax()]), (0, 0, 1), "forward_across")

    return resting("L"), resting("R")


def pull_out(sheet: GoalTracks, beat: Beat, start: float, seat: Thing, table: Table, fit: Fit) -> float:
    """Go to a seat, take it by a corner, draw it back and edge in before it. Returns when they are there."""
    scenery, footwork = sheet.scenery, sheet.footwork
    if table.blocked_by:
        raise Refusal(f"{seat.words} can't be pulled out: {table.blocked_by} is behind it")
    back = max(table.back_m - fit.turning_m, LEAST_SCOOT_M)
    home = np.append(scenery.beside(seat, 0, back - fit.forward_m - fit.feet_m)[:2], scenery.heading(seat))
    side, handle, spot, step, level = stance_at(sheet, seat, back, home)
    tick, _ = slide_seat(sheet, beat, start, side, handle, spot, step, back)
    for goal, way in ((level, "forward"), (home, "right" if side == "R" else "left")):
        shift = np.append((goal - footwork.station)[:2], wrap(goal[2] - footwork.station[2]))
        tick = step_by(footwork, tick, shift, way, EDGING_TICKS)
    return tick


def slide_seat(
    sheet: GoalTracks,
    beat: Beat,
    start: float,
    side: str,
    handle: Handle,
    spot: Array,
    step: Array,
    back_m: float,
) -> tuple[float, float]:
    """Go to a stance and move the seat. Returns when the feet stop, and when all is done."""
    footwork, seat = sheet.footwork, handle.thing
    tick = arrive(sheet, beat, start, spot[:2], spot[2], seat.words)
    moves = max(tick - 1, start + REACH_TICKS + GRASP_TICKS)
    stops = tick = moves + PULL_TICKS * math.sqrt(sheet.body.scale)
    if length(step) > LEAST_SCOOT_M:
        way = "left" if (step @ about_z(footwork.station[2]))[0] > 0 else "right"
        stops = (tick := step_by(footwork, moves + 2, step, way, PULL_TICKS + 8)) - 3
    curve = sheet.scenery.shift(seat)
    curve.hold(moves)
    curve.key(stops, curve.last + back_m)
    return tick, max(tick, hold_on(sheet, side, handle, moves, stops + 1))


def stance_at(
    sheet: GoalTracks, seat: Thing, back_m: float, home: Array | None, ahead_m: float = 0.0
) -> tuple[str, Handle, Array, Array, Array]:
    """The hand and its handle; the stance, the step that goes with the pull, and a spot beside `home`.

    With `ahead_m`, they are those for pushing the seat so far.
    """
    scenery, body, turn = sheet.scenery, sheet.body, about_z(sheet.scenery.heading(seat))
    (here, obstacles), width = setting_off(sheet), half_width(body)
    others = obstacles.only([name != seat.name for name in obstacles.names])
    _, y, wide, deep, _, high = boxes_of(seat)[-1]
    shoulder, found = body.joint("upperarm01.L")[2], []
    for way, side in ((1, "R"), (-1, "L")):
        corner = (way * (wide / 2 - 0.05), y) if seat.kind == "chair" else (way * 0.27 * wide, 0.27 * deep)
        grip = np.array([*corner, high + 0.012])
        if seat.kind == "chair" and grip[2] > shoulder - 0.35 * body.arm:
            # Someone small takes the post below it.
            grip = np.array(
                [way * (wide / 2 + 0.045), y, max(shoulder - 0.35 * body.arm, (seat.seat_m or 0) + 0.1)]
            )
        handle = Handle(seat, grip, from_above(body, grip[2]))
        level_m = math.sqrt(max((0.65 * body.arm) ** 2 - (shoulder - grip[2]) ** 2, 0))
        shoulder_m = (0.65 + 0.3 * side_on(body)) * body.joint("upperarm01.L")[0]
        uncramped = abs(grip[0] - corner[0]) + shoulder_m + level_m
        # An arm that hangs straight down to a stool can swing only a little, and only before the body.
        swing, ahead = (0.4, 1.1) if shoulder - grip[2] > 1.3 * body.arm else (1.0, 0.3)
        arm_m = swing * min(ARM_PULLS * body.arm, MOST_BY_ARM_M)
        for number, (aside_m, share, degrees) in enumerate(STANCES):
            by_arm = min(share * arm_m, back_m)
            by_arm = back_m if back_m - by_arm <= 1.5 * LEAST_SCOOT_M else by_arm
            out = way * max(aside_m * body.scale, wide / 2 - abs(corner[0]) + 0.6 * width, uncramped)
            out += way * SPARE_M * (home is None)
            spot = scenery.beside(
                seat, corner[0] + out, corner[1] + (ahead * by_arm if share else 0.25 * body.scale)
            )
            spot[2] = scenery.heading(seat) - way * math.radians(degrees) * (1 - 0.6 * side_on(body))
            step = turn[:, 1] * (back_m - by_arm)
            if ahead_m:
                spot, step = spot + step - ahead_m * turn[:, 1], -step
            level = spot if home is None else home + 0.85 * (corner[0] + out) * turn[:, 0]
            if others.clearance(np.array([spot, spot + step, level])).min() > SQUEEZE * width:
                found.append((float(length(spot[:2] - here)) + number, side, handle, spot, step, level))
    if not (free := [each for each in found if each[1] not in scenery.holding]) and found:
        raise Refusal(f"no hand is free to pull out {seat.words}")
    for _, side, handle, spot, step, level in sorted(free, key=lambda each: each[0]):
        if route(obstacles, here, spot[:2], width) is not None:
            return side, handle, spot, step, level
    raise Refusal(f"there is no room to pull out {seat.words}")
