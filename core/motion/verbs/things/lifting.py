"""Picking a thing up and putting it down, and putting it into a pocket and taking it out."""

from dataclasses import replace

import numpy as np

from core.body.rotations import Z, about_z, length
from core.body.skeleton import SIGN, Array
from core.motion.solve.arms.placing import landmark, palm_of, sided
from core.motion.tracks.goal_tracks import GoalTracks
from core.motion.tracks.key_blending import Phrase
from core.motion.tracks.placings import SETTLE_TICKS, Placing, rising_ticks
from core.motion.tracks.world_view import Refusal
from core.motion.verbs.feet.approach import can_reach, seen
from core.motion.verbs.things.hands import (
    FLOW_TICKS,
    OFF_THE_FLOOR_M,
    at_rest,
    close_on,
    come_to,
    grip_point,
    hands_for,
    hangs,
    let_go,
    roughly,
    shut,
    visit,
)
from core.program.schema import Beat
from core.world.ledges import ledges_of
from core.world.movables import slides
from core.world.props import can, prop_of, turned
from core.world.things import Thing

EDGE_M, APART_M = 0.09, 0.15
"""A thing is put down this far inside a surface's edge, and from any other. A large one needs more."""
NEAREST_SURFACE_M, STANDING_OFF_M, BESIDE_THEM_M = 4.0, 0.55, 0.36
COVERS_M = 0.14
"""Something flat of a larger radius, such as a coat, may be laid over papers and keys."""
FLOOR = "the floor"
POCKET_TICKS = 14, 21, 25, 31, 42
"""When the hand is over the pocket, in it, about to leave it, over it again, and back."""


def portable(sheet: GoalTracks, name: str) -> Thing:
    if (thing := sheet.scenery.thing(name)).role != "held":
        raise Refusal(f"{thing.words} can't be picked up")
    return thing


def lift(sheet: GoalTracks, beat: Beat, start: float, thing: Thing, order: str) -> float:
    """With the first of these hands that can reach it, or else with the first that is free."""
    scenery, prop = sheet.scenery, prop_of(thing)
    if holder := scenery.holder(thing):
        name = scenery.world.people[holder].name
        if thing.name in scenery.pockets[holder]:
            raise Refusal(f"{thing.words} is in {name or 'the character'}'s pocket")
        if scenery.wearer(thing):
            raise Refusal(f"{name or 'the character'} is wearing {thing.words}")
        raise Refusal(f"{name or 'this hand'} is already holding {thing.words}")
    place, turn = scenery.place(thing), scenery.turn(thing)
    grip, free = grip_point(prop, place, turn), hands_for(sheet, thing, order)
    near = (side for side in free if can_reach(sheet, side, grip) and not sheet.variant.swaps_hands)
    side = next(near, free[0])
    start = come_to(sheet, beat, start, side, prop, grip, thing.words)
    phrase = visit(sheet, side, thing, at_rest(sheet, side, prop, place, turn)[0], start, takes=True)
    taken = phrase.keys[2][0] - 1
    waits = rising_ticks(prop, place, turn)
    close_on(sheet, side, prop, taken, settles=waits and waits + SETTLE_TICKS / 2)
    scenery.hand_over(taken, thing, (scenery.who, side))
    return phrase.end


def set_down(sheet: GoalTracks, beat: Beat, start: float, side: str, thing: Thing, on: str | None) -> float:
    return set_down_at(sheet, beat, start, side, thing, *place_for(sheet, side, thing, on))


def set_down_at(
    sheet: GoalTracks, beat: Beat, start: float, side: str, thing: Thing, place: Array, where: str
) -> float:
    prop = prop_of(thing)
    is_stood_by = hangs(prop) and place[2] < OFF_THE_FLOOR_M
    point = grip_point(prop, place, np.eye(3)) if is_stood_by else place + prop.middle
    start = come_to(sheet, beat, shut(sheet, thing, start), side, prop, point, where)
    placing, turn = at_rest(sheet, side, prop, place)
    phrase = visit(sheet, side, thing, placing, start, takes=False)
    left = phrase.keys[1][0] + 1
    let_go(sheet, side, left)
    sheet.scenery.hand_over(left, thing, None, place, turn)
    rest_on_seat(sheet, thing, left + 1)
    return phrase.end


def rest_on_seat(sheet: GoalTracks, thing: Thing, tick: float) -> None:
    """What has come to rest on a chair or a stool goes with it."""
    scenery, place = sheet.scenery, sheet.scenery.place(thing)
    for seat in filter(slides, scenery.world.set.things):
        x, y, z = place - scenery.place(seat)
        if (
            np.hypot(x, y) < 0.7 * seat.size[0]
            and 0 <= z - (seat.seat_m or 0) + 0.01 < radius_of(thing) + 0.02
        ):
            scenery.keep(tick, thing, seat, is_inside=False)


def place_for(sheet: GoalTracks, side: str, thing: Thing, on: str | None) -> tuple[Array, str]:
    """A clear spot on a surface, within reach if there is one; with none near, on the floor."""
    scenery, here = sheet.scenery, sheet.footwork.station
    hand = here * [1, 1, 0] + about_z(here[2]) @ (
        sheet.footwork.shift.last + np.array([0.2 * SIGN[side], -0.4, 0]) * sheet.body.scale
    )
    surfaces = [] if thing.size[2] > 0.5 else scenery.world.set.of("surface")
    if on and on.casefold() != "floor":
        if not isinstance(found := scenery.find(on), Thing):
            return scenery.point(on) * [1, 1, 0], f"the mark {on}"
        if found.role != "surface":
            return nearest_spot(sheet, found, thing), found.words
        surfaces = [found]
    spots = [
        (float(length((spot - hand)[:2])), spot, each.words)
        for each in (surfaces if (on or "").casefold() != "floor" else [])
        for spot in spots_on(sheet, each, thing)
    ]
    if spots and ((best := min(spots, key=lambda each: each[0]))[0] < NEAREST_SURFACE_M or on):
        return best[1], best[2]
    if on and on.casefold() != "floor":
        raise Refusal(f"there is no room on {surfaces[0].words}")
    floor = hand * [1, 1, 0]
    floor = floor if seen(sheet, floor)[1] < 0 else floor + about_z(here[2]) @ [0.15 * SIGN[side], 0, 0]
    turns = about_z(here[2] + SIGN[side] * np.radians([0, 45, -45, 90, -90, 135, 180]))
    spots_near = floor + np.concatenate([turns @ [0, -metres, 0] for metres in (0, 0.15, 0.3, 0.5, 0.8)])
    room = np.minimum(scenery.obstacles.clearance(spots_near), length((spots_near - here)[:, :2]) - 0.2)
    return spots_near[np.argmax(room > radius_of(thing) + 0.03)], FLOOR


def nearest_spot(sheet: GoalTracks, furniture: Thing, thing: Thing) -> Array:
    """On a seat, a shelf or the like: near to them and at an easy height, with room to stand by it."""
    if not len(ledges_of(furniture, 0.01, 0.01)):
        raise Refusal(f"nothing can be put on {furniture.words}")
    if not len(spots := spots_on(sheet, furniture, thing)):
        raise Refusal(f"there is no room on {furniture.words}")
    around = about_z(np.arange(12) * np.pi / 6)[:, 0] * STANDING_OFF_M
    room = np.minimum(sheet.scenery.obstacles.clearance(spots[:, None] + around).max(axis=1), STANDING_OFF_M)
    costs = 0.3 * length((spots - sheet.footwork.station)[:, :2]) - 3 * room
    return spots[np.argmin(costs + np.abs(spots[:, 2] - 0.62 * sheet.body.height))]


def radius_of(thing: Thing) -> float:
    """Of the floor that it covers."""
    return max(thing.size[:2]) / 2


def is_clear_of_things(sheet: GoalTracks, thing: Thing, spots: Array, room_m: float = APART_M) -> np.ndarray:
    """[N]: whether it could rest at each of the spots [N, 3] without touching another that lies about."""
    scenery, clear = sheet.scenery, np.ones(len(spots), dtype=bool)
    for other in scenery.world.set.of("held"):
        is_covered = prop_of(other).flat and prop_of(thing).flat and radius_of(thing) > COVERS_M
        if other.name != thing.name and not (scenery.holder(other) or scenery.container(other) or is_covered):
            apart = max(room_m, radius_of(thing) + radius_of(other) + room_m / 4)
            clear &= length(spots - scenery.place(other)) > apart
    return clear


def spots_on(sheet: GoalTracks, surface: Thing, thing: Thing) -> Array:
    """[N, 3]: where it could rest on a surface."""
    if surface.role != "surface":
        return _spots_on_ledges(sheet, surface, thing)
    (wide, deep, high), edge = surface.size, max(EDGE_M, radius_of(thing))
    xs, ys = (
        np.linspace(-half, half, int(half / 0.04) + 1)
        for half in (max(each / 2 - edge, 0) for each in (wide, deep))
    )
    is_round = surface.kind == "round_table"
    spots = np.array(
        [
            sheet.scenery.beside(surface, x, y, high)
            for x in xs
            for y in ys
            if not is_round or np.hypot(x, y) <= wide / 2 - edge + 1e-6
        ]
    ).reshape(-1, 3)
    # A computer, a lamp or a plant may stand on it.
    solids = sheet.scenery.furniture
    upon = solids.only(
        np.abs((solids.centres - solids.halves)[:, 2] - sheet.scenery.place(surface)[2] - high) < 0.02
    )
    return spots[is_clear_of_things(sheet, thing, spots) & (upon.clearance(spots) > radius_of(thing) + 0.02)]


def _spots_on_ledges(sheet: GoalTracks, furniture: Thing, thing: Thing) -> Array:
    """Those that nobody sits on, and that no other furniture is over."""
    scenery, radius = sheet.scenery, radius_of(thing)
    own = ledges_of(furniture, radius, thing.size[2])
    spots = scenery.place(furniture) + own @ about_z(scenery.heading(furniture)).T
    others = scenery.obstacles.only([name != furniture.name for name in scenery.obstacles.names])
    room = others.distances(spots + (thing.size[2] + 0.05) * Z).min(axis=1, initial=1)
    is_free = (room > radius + 0.02) & is_clear_of_things(sheet, thing, spots)
    is_sat_on = sheet.footwork.perch and scenery.seat == furniture.name
    if is_sat_on:
        is_free &= length((spots - roughly(sheet, np.zeros(3)))[:, :2]) > radius + BESIDE_THEM_M
    return spots[is_free]


def into_pocket(sheet: GoalTracks, start: float, side: str, thing: Thing) -> float:
    phrase = _to_pocket(sheet, shut(sheet, thing, start), side, thing)
    let_go(sheet, side, tick := phrase.keys[1][0] + 1)
    sheet.scenery.hand_over(tick, thing, None, pocket=sheet.scenery.who)
    return phrase.end


def out_of_pocket(sheet: GoalTracks, start: float, thing: Thing, order: str) -> float:
    side = hands_for(sheet, thing, order)[0]
    phrase = _to_pocket(sheet, start, side, thing)
    close_on(sheet, side, prop_of(thing), tick := phrase.keys[2][0] - 1)
    sheet.scenery.hand_over(tick, thing, (sheet.scenery.who, side))
    return phrase.end


def pocket_placings(sheet: GoalTracks, side: str) -> tuple[Placing, Placing]:
    """A hand over the pocket at the front of that hip, and with its fingers down in it."""
    body, is_seated = sheet.body, sheet.footwork.posture != "stand"
    hip = landmark(body, "hip", side)
    at = hip + body.scale * sided(np.array([0.042, -0.03, 0.02 if is_seated else -0.06]), side)
    inside = Placing("root", at, sided(turned("x-22 y16 z-28"), side), palm_of(body, side), exact=True)
    above = np.array([0.075, -0.03, 0.06] if is_seated else [0.03, -0.03, 0.085])
    over = replace(inside, place=at + body.scale * sided(above, side))
    return replace(over, turn=sided(turned("x-40 y16 z-28"), side)), inside


def _to_pocket(sheet: GoalTracks, start: float, side: str, thing: Thing) -> Phrase[Placing]:
    over, inside = pocket_placings(sheet, side)
    *times, end = (start + each for each in POCKET_TICKS)
    phrase = Phrase(start, list(zip(times, (over, inside, inside, over), strict=True)), end, handling=True)
    sheet.placings[side].append(phrase)
    sheet.want("pocket", side, times[0] - 8, times[-1] + 8, thing=thing.name)
    return phrase


def require_use(thing: Thing, use: str, english: str) -> None:
    if not can(thing, use):
        raise Refusal(english.format(thing.words))


def flowing(start: float, end: float) -> float:
    """When the next thing may begin, after something that was done on the way to it."""
    return max(start, end - FLOW_TICKS)
