"""Walking up to a seat and sitting on it: choosing a place, clearing it, and drawing it up to a table."""

import math
from dataclasses import replace

import numpy as np

from core.body.body import Body
from core.body.rotations import about_z, length
from core.body.skeleton import SIGN, Array
from core.motion.tracks.goal_tracks import Glance, GoalTracks
from core.motion.tracks.paths import route
from core.motion.tracks.seating import Fit, Perch
from core.motion.tracks.world_view import Refusal, WorldView
from core.motion.verbs.feet.approach import is_in_reach, setting_off
from core.motion.verbs.feet.travel import arrive, half_width, settling
from core.motion.verbs.postures.edges import edge_fit, free_edges
from core.motion.verbs.postures.postures import posture
from core.motion.verbs.postures.seat_fit import on_the_seat, push_back, scoot, sidle, sit_down
from core.motion.verbs.postures.tables import LEAST_SCOOT_M, hands_on, pull_out, table_at
from core.motion.verbs.things.freeing import free_up
from core.motion.verbs.things.hands import held
from core.motion.verbs.things.lifting import lift, set_down
from core.program.schema import Beat
from core.world.movables import slides
from core.world.props import prop_of
from core.world.seats import is_shared, place_of, places_on
from core.world.things import Thing
from core.world.world import Presence

ELBOWS_M, HIPS_M = 0.095, 0.07
"""The room that someone seated takes beyond a shoulder joint, and beyond a thigh."""
BEHIND_HIPS_M = 0.3
SETTLE_TICKS = 14
EASE_M = 0.22
"""The room between two who sit side by side at their ease."""


def sit(sheet: GoalTracks, beat: Beat, start: float) -> float:
    if "on" not in beat.args:
        return posture(sheet, beat, start)
    scenery, footwork = sheet.scenery, sheet.footwork
    seat = scenery.thing(beat.args["on"])
    if footwork.perch and scenery.seat == seat.name:
        return start + max(sheet.lasting(beat, 0), 1)
    if seat.role == "surface":
        return max(_sit_on_the_edge(sheet, beat, start, seat), start + sheet.lasting(beat, 0))
    places = free_places(scenery, seat)
    if not (fit := Fit.of(sheet.body, seat)).can_get_on(sheet.body):
        raise Refusal(f"{seat.words} is too high for {scenery.me.name or 'this body'} to get on to")
    along = _chosen(sheet, beat, seat, places)
    tick, room = push_back(footwork, start), fit
    tick = clear_place(sheet, beat, tick, seat, along)
    if (table := table_at(scenery, seat, fit)) and table.back_m >= LEAST_SCOOT_M:
        tick = free_up(sheet, beat, tick)
        tick, room = pull_out(sheet, beat, tick, seat, table, fit), replace(fit, turning_m=0)
    table = table_at(scenery, seat, fit)
    close_m = table.close_m if table and table.close_m >= LEAST_SCOOT_M else 0.0
    perch = replace(
        perch_on(scenery, seat, along), fit=room, hands=on_the_seat(sheet.body) if close_m else None
    )
    end = take_seat(sheet, beat, tick, seat, perch)
    if table and close_m:
        end = scoot(footwork, end - 3, -close_m, hands_on(scenery, seat, table, close_m))
        _want_seat(sheet, end := end + SETTLE_TICKS, seat)
    footwork.perch = perch_on(scenery, seat)
    return max(end, start + sheet.lasting(beat, 0))


def _sit_on_the_edge(sheet: GoalTracks, beat: Beat, start: float, surface: Thing) -> float:
    scenery, fit = sheet.scenery, edge_fit(sheet.body, surface)
    if not fit.can_get_on(sheet.body):
        raise Refusal(f"{surface.words} is too high for {scenery.me.name or 'this body'} to get on to")
    tick = push_back(sheet.footwork, start)
    (here, obstacles), width = setting_off(sheet), half_width(sheet.body)
    for edge in free_edges(scenery, surface, here):
        before = edge.hips - (fit.feet_m + fit.turning_m) * about_z(scenery.heading(edge.seat))[:2, 1]
        if route(obstacles, here, before, width) is not None:
            others = [each for each in scenery.world.set.of("surface") if each.name != surface.name]
            near = min(others, key=lambda each: math.dist(each.position, surface.position), default=None)
            for thing in edge.in_the_way:
                tick = _clear_away(sheet, beat, tick, surface, thing, near.name if near else "floor")
            return take_seat(sheet, beat, tick, edge.seat, Perch(fit, edge.hips))
    raise Refusal(f"there is no room to sit on {surface.words}")


def _chosen(sheet: GoalTracks, beat: Beat, seat: Thing, places: list[float]) -> float:
    near = sheet.scenery.point(beat.args["beside"]) if "beside" in beat.args else sheet.footwork.station
    return min(places, key=lambda x: _cost(sheet.scenery, seat, x, near))


def is_within_reach(sheet: GoalTracks, beat: Beat, seat: Thing, point: Array) -> bool:
    """Once that beat has them on the seat, and drawn up to any table that it is at."""
    if seat.role == "surface":
        return False
    scenery, along = sheet.scenery, _chosen(sheet, beat, seat, free_places(sheet.scenery, seat))
    table = table_at(scenery, seat, fit := Fit.of(sheet.body, seat))
    feet = scenery.beside(seat, along, -fit.forward_m - fit.feet_m - (table.close_m if table else 0))
    target = (point - feet * [1, 1, 0]) @ about_z(scenery.heading(seat))
    hips = np.array([0, fit.feet_m - sheet.body.joint("upperleg01.L")[1], -fit.drop_m])
    return any(is_in_reach(sheet, side, target, hips) for side in SIGN)


def move_up(sheet: GoalTracks, start: float, other: Presence) -> float:
    """Along the seat that the two share, until they are side by side. Nobody and nothing is passed over."""
    scenery, footwork = sheet.scenery, sheet.footwork
    if not footwork.perch or not _side_by_side(scenery, other):
        return start
    seat, here = scenery.thing(other.support), scenery.along_seat
    gap = place_of(seat, other.place) - here
    metres = gap - math.copysign(_half_width(sheet.body) + _half_width(other.body), gap)
    sitters = (each for who, each in scenery.world.people.items() if who != scenery.who)
    between = (each for each in sitters if each.support == seat.name and each is not other)
    if (
        metres / gap <= 0
        or abs(metres) < LEAST_SCOOT_M
        or any(0 < (place_of(seat, each.place) - here) / gap < 1 for each in between)
    ):
        return start
    if any(_lying_at(scenery, seat, x) for x in here + np.linspace(0, metres, 5)):
        return start
    return slide_along(sheet, start, seat, metres)


def move_apart(sheet: GoalTracks, start: float, other: Presence) -> float:
    """After `move_up`. So close, the two could not talk or listen without their arms meeting."""
    scenery = sheet.scenery
    if not sheet.footwork.perch or not _side_by_side(scenery, other):
        return start
    seat, here = scenery.thing(other.support), scenery.along_seat
    gap, places = place_of(seat, other.place) - here, places_on(seat)
    lacking = _half_width(sheet.body) + _half_width(other.body) + EASE_M - abs(gap)
    goal = float(np.clip(here - math.copysign(max(lacking, 0), gap), min(*places, here), max(*places, here)))
    sitters = (each for who, each in scenery.world.people.items() if who != scenery.who and each is not other)
    is_taken = any(
        each.support == seat.name and abs(place_of(seat, each.place) - goal) < 2 * _half_width(each.body)
        for each in sitters
    )
    if is_taken or abs(goal - here) < LEAST_SCOOT_M or _lying_at(scenery, seat, goal):
        return start
    return slide_along(sheet, start, seat, goal - here)


def _side_by_side(scenery: WorldView, other: Presence) -> bool:
    return (
        other.support == scenery.seat
        and other.posture == "sit"
        and scenery.thing(other.support).role == "seat"
    )


def slide_along(sheet: GoalTracks, start: float, seat: Thing, metres: float) -> float:
    end = sidle(sheet.footwork, start, metres)
    sheet.scenery.sit_on(seat, sheet.scenery.along_seat + metres)
    _want_seat(sheet, end, seat)
    return end


def take_seat(sheet: GoalTracks, beat: Beat, start: float, seat: Thing, perch: Perch) -> float:
    """Walk up to a seat as it stands, turn round and sit down."""
    scenery, footwork, fit = sheet.scenery, sheet.footwork, perch.fit
    if footwork.perch and scenery.seat == seat.name:
        return start + 1
    before = perch.hips - (fit.feet_m + fit.turning_m) * about_z(scenery.heading(seat))[:2, 1]
    sheet.glimpses.append(Glance(start, start + 24, tuple(scenery.point(seat.name)), 0.5))
    tick = arrive(sheet, beat, start, before, scenery.heading(seat), seat.words, fit.turning_m)
    tick = settling(footwork, start, tick)
    landed, end = sit_down(footwork, tick, perch)
    if fit.hops:
        footwork.hops.append((tick, landed))
    scenery.sit_on(seat, along_seat(scenery, seat, perch))
    _want_seat(sheet, end, seat)
    return end


def _want_seat(sheet: GoalTracks, end: float, seat: Thing) -> None:
    assert sheet.footwork.perch
    top = sheet.scenery.place(seat)[2] + (seat.seat_m or 0)
    sheet.want("seat", "root", end - 2, end, *sheet.footwork.perch.hips, top, thing=seat.name)


def perch_on(scenery: WorldView, seat: Thing, along: float | None = None) -> Perch:
    """So far `along` a seat for several. By default, where they sit already or else in its middle."""
    if seat.role == "surface":
        fit = edge_fit(scenery.me.body, seat)
        return Perch(fit, np.array([0, fit.feet_m]))
    along = scenery.along_seat * (scenery.seat == seat.name) if along is None else along
    fit = Fit.of(scenery.me.body, seat)
    perch = Perch(fit, np.array(scenery.beside(seat, along, -fit.forward_m)[:2]))
    if not slides(seat):
        return perch
    perch = replace(perch, slide=scenery.shift(seat))
    if not (table := table_at(scenery, seat, fit)):
        return perch
    back = table.back_m * (table.back_m >= LEAST_SCOOT_M)
    return replace(perch, back_m=back, blocked_by=table.blocked_by, hands=hands_on(scenery, seat, table))


def along_seat(scenery: WorldView, seat: Thing, perch: Perch) -> float:
    return float((perch.hips - scenery.place(seat)[:2]) @ about_z(scenery.heading(seat))[:2, 0])


def free_places(scenery: WorldView, seat: Thing) -> list[float]:
    """Along the seat: its own places that nobody is in, or else the gaps between people. Raises `Refusal`."""
    if seat.role != "seat":
        raise Refusal(f"{seat.words} is not a seat")
    people = scenery.world.people
    sitters = [each for who, each in people.items() if who != scenery.who and each.support == seat.name]
    if seat.kind != "bed" and (lying := next((each for each in sitters if each.posture == "lie"), None)):
        raise Refusal(f"{lying.name or 'someone'} is lying on {seat.words}")
    places, wide = places_on(seat), _half_width(scenery.me.body)
    for tried in (places, np.linspace(places[0], places[-1], 13)):
        free = [
            float(x)
            for x in tried
            if all(
                is_shared(seat) and abs(x - place_of(seat, each.place)) >= wide + _half_width(each.body)
                for each in sitters
            )
        ]
        if free:
            return free
    names = " and ".join(each.name or "someone" for each in sitters)
    raise Refusal(f"{names} {'are' if sitters[1:] else 'is'} sitting on {seat.words}")


def _half_width(body: Body) -> float:
    return float(body.joint("upperarm01.L")[0] + ELBOWS_M * body.scale)


def _cost(scenery: WorldView, seat: Thing, along: float, near: np.ndarray) -> tuple[bool, int, float]:
    """A place that nobody stands before comes first, then one with nothing on it, and then the nearest."""
    metres = float(length((scenery.beside(seat, along, 0) - near)[:2]))
    return bool(standing_at(scenery, seat, along)), len(_lying_at(scenery, seat, along)), metres


def spot_before(scenery: WorldView, seat: Thing, along: float) -> Array:
    """Where they turn round to sit down."""
    fit = Fit.of(scenery.me.body, seat)
    return scenery.beside(seat, along, -fit.forward_m - fit.feet_m - fit.turning_m)[:2]


def standing_at(scenery: WorldView, seat: Thing, along: float) -> list[str]:
    """The ids of those who stand where they would turn round."""
    spot = scenery.me.to_world([*spot_before(scenery, seat, along), 0])[:2]
    return [
        who
        for who, each in scenery.world.people.items()
        if who != scenery.who and each.present and each.posture == "stand"
        if math.dist(each.place, spot) < half_width(scenery.me.body) + half_width(each.body)
    ]


def in_the_way(sheet: GoalTracks, beat: Beat, seat: Thing) -> tuple[Array, list[str]]:
    """The spot before the place that a beat takes them to, and who stands there."""
    along = _chosen(sheet, beat, seat, free_places(sheet.scenery, seat))
    return spot_before(sheet.scenery, seat, along), standing_at(sheet.scenery, seat, along)


def _lying_at(scenery: WorldView, seat: Thing, along: float) -> list[Thing]:
    """What they would sit on there, or tip off the seat."""
    body, (wide, deep) = scenery.me.body, seat.seat
    hips, turn = scenery.beside(seat, along, 0, seat.seat_m or 0), about_z(scenery.heading(seat))
    across = body.joint("upperleg01.L")[0] + body.capsules["thigh.L"].radius + HIPS_M
    behind = min(deep / 2, BEHIND_HIPS_M - Fit.of(body, seat).forward_m)
    found = []
    for thing in (each for each in scenery.world.set.of("held") if not scenery.holder(each)):
        (x, y, z), radius = (scenery.place(thing) - hips) @ turn, max(thing.size[:2]) / 2
        is_under = (
            abs(x) < (across + radius if is_shared(seat) else wide / 2) and -deep / 2 < y < behind + radius
        )
        found += [thing] * bool(is_under and -0.03 < z < 0.15)
    return found


def clear_place(sheet: GoalTracks, beat: Beat, tick: float, seat: Thing, along: float) -> float:
    for thing in _lying_at(sheet.scenery, seat, along):
        tick = _clear_away(sheet, beat, tick, seat, thing)
    return tick


def _clear_away(
    sheet: GoalTracks, beat: Beat, start: float, seat: Thing, thing: Thing, on: str | None = None
) -> float:
    """By default, on to the nearest surface or the floor."""
    try:
        start = lift(sheet, beat, free_up(sheet, beat, start, prop_of(thing).hands), thing, "RL")
        start = set_down(sheet, beat, start, *held(sheet, thing.name), on)
    except Refusal as refusal:
        raise Refusal(f"{thing.words} is on {seat.words}, and {refusal}") from None
    return start
