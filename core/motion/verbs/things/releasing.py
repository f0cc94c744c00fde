"""Sending a thing off: dropping, throwing and sliding it. It comes to rest on whatever is under it."""

import math
from dataclasses import dataclass, replace
from functools import partial
from itertools import product

import numpy as np

from core.body.rotations import Y, Z, about_z, length, slerp, twist_about_z, unit, wrap
from core.body.skeleton import SIGN, Array
from core.motion.solve.arms.fingers import hand_shape
from core.motion.solve.arms.grips import in_hand
from core.motion.solve.arms.placing import hand_for, landmark, sided
from core.motion.solve.prop_tracks import GRAVITY, glided
from core.motion.tracks.figures import stroke_ticks
from core.motion.tracks.footwork import OTHER
from core.motion.tracks.goal_tracks import PELVIS, SHIFT, SPINE, TRUNK_COLUMNS, GoalTracks
from core.motion.tracks.key_blending import Phrase
from core.motion.tracks.placings import Grasp, Placing
from core.motion.tracks.world_view import Refusal
from core.motion.verbs.feet.approach import can_reach, come_within_reach, facing
from core.motion.verbs.feet.travel import arrive
from core.motion.verbs.people.meeting import turn_to
from core.motion.verbs.people.two_person import shoulders_of
from core.motion.verbs.postures.postures import change_posture
from core.motion.verbs.things import hands
from core.motion.verbs.things.hands import close_on, held, lean_to, let_go, roughly, shut, watch
from core.motion.verbs.things.lifting import (
    is_clear_of_things,
    place_for,
    portable,
    radius_of,
    set_down,
)
from core.motion.verbs.things.passing import fetch
from core.program.schema import Beat
from core.world.props import Prop, prop_of, sunk, turned
from core.world.solids import Solids
from core.world.things import Thing

WAY_TICKS, BOUNCE_TICKS, BOUNCE_M, SPARE_M = 18, 4, 0.04, 0.025
THROW_M, FURTHEST_THROW_M, LARGEST_THROWN_M, OVERARM_M = 3.0, 8.0, 0.3, 3.5
WEIGHT_SHIFTS_M = np.array([[0, 0.025, -0.025], [0, -0.025, -0.012], [0, -0.04, -0.008]])
"""Of the hips, as a thrower winds up, lets go and follows through."""
LOBS = (1, 1.3, 1.6, 2)
"""A throw takes so many times as long, and so goes higher, if it has to clear something."""
SLIDE_M, LEAST_SLIDE_M, PUSH_M = 0.6, 0.1, 0.13
_NEARBY = np.array(
    [
        np.zeros(3),
        *(
            about_z(turn) @ Y * far
            for far in (0.07, 0.15, 0.28, 0.45, 0.7)
            for turn in np.arange(8) * np.pi / 4
        ),
    ]
)


@dataclass(frozen=True)
class Swing:
    """A way to throw: where a left hand winds up, lets go and ends, from the shoulder in arm lengths."""

    places: tuple[tuple[float, float, float], ...]
    turns: tuple[str, ...]
    trunk_deg: tuple[tuple[float, float, float], ...]
    ticks_per_m: float


UNDERARM = Swing(
    ((0.24, 0.16, -1.06), (0.1, -0.85, -0.6), (0.05, -1.05, -0.2)),
    ("z50 x2", "z60 x-72", "z60 x-105"),
    ((6, 10, 0), (5, -4, 0), (2, -8, 0)),
    2.6,
)
OVERARM = Swing(
    ((0.6, 0.12, 0.5), (0.28, -0.85, 0.45), (-0.05, -1.05, -0.3)),
    ("z-50 x-195", "z-70 x-140", "z-70 x-65"),
    ((-5, 24, 0), (6, -8, 0), (13, -20, 0)),
    1.5,
)


def _in_hand(sheet: GoalTracks, beat: Beat, start: float) -> tuple[str, Thing, float]:
    thing = portable(sheet, beat.args["target"]) if "target" in beat.args else held(sheet, None)[1]
    side, start = fetch(sheet, beat, start, thing)
    return side, thing, shut(sheet, thing, start)


def _by_its_middle(
    sheet: GoalTracks, side: str, prop: Prop, place: Array, hand: Array
) -> tuple[Placing, Array]:
    """A hand in the world with a thing's `middle` at that place, and the thing's turn."""
    offset, turn = in_hand(sheet.body, prop, "main", side)
    return Placing(None, place, hand, offset + turn @ prop.middle, exact=True), hand @ turn


def drop(sheet: GoalTracks, beat: Beat, start: float) -> float:
    (side, thing, start), body = _in_hand(sheet, beat, start), sheet.body
    prop, on = prop_of(thing), beat.arg("to")
    under = -float(prop.skin[:, 2].min() - prop.middle[2])
    if on and on.casefold() != "floor":
        spot, where = place_for(sheet, side, thing, on)
        point = spot + (under + 0.1 + radius_of(thing) * prop.flat + 0.4 * (spot[2] < 0.1)) * Z
        start = come_within_reach(sheet, beat, start, side, point, where)
        points = [point]
    else:
        shoulder = landmark(body, "throat" if prop.is_even else "shoulder", side)
        offsets = (0.12, -0.8, -0.62), (0.55, -0.62, -0.6), (0.3, -0.85, -0.3), (0.85, -0.2, -0.5)
        points = [roughly(sheet, shoulder + body.arm * sided(np.array(each), side)) for each in offsets]
        points += [each + 0.2 * Z for each in points]
    hand = (
        about_z(sheet.footwork.station[2])
        @ hand_for(body, prop, side, "offer" if "offer" in prop.poses else "carry")[0]
    )
    # Best of all, it goes straight down.
    for near, point in product((1, 17, len(_NEARBY)), points):
        point[2] = max(point[2], under + 0.05)
        placing, turn = _by_its_middle(sheet, side, prop, point, hand)
        if not on and _is_cramped(sheet, side, prop.surface(point - turn @ prop.middle, turn), placing):
            continue
        stands = bool(on) and point[2] - under > 0.3
        if fall := _fall(sheet, thing, point, turn, point, 0, stands, near):
            break
    else:
        raise Refusal(f"there is no room to drop {thing.words}")
    there = math.ceil(start + WAY_TICKS + 6 * prop.hands)
    keys = [(there - 3, placing), (there + 8, placing)]
    phrase = Phrase(start, keys, there + 8 + WAY_TICKS, handling=True)
    sheet.placings[side].append(phrase)
    lean_to(sheet, side, placing, phrase, prop.is_even)
    if sheet.scenery.holding.get(OTHER[side]) == thing.name:
        let_go(sheet, OTHER[side], there if prop.is_even else start)
    return max(phrase.end, _release(sheet, side, thing, there, fall))


def _is_cramped(sheet: GoalTracks, side: str, surface: Array, placing: Placing) -> bool:
    """Whether a thing with that surface, the hand or the forearm would be against the furniture."""
    shoulder, furniture = roughly(sheet, landmark(sheet.body, "shoulder", side)), sheet.scenery.furniture
    elbow = (shoulder + placing.wrist) / 2 - 0.25 * sheet.body.arm * Z
    arm = np.array([placing.place, placing.wrist, (placing.wrist + elbow) / 2])
    return bool(
        max(sunk(surface, furniture, SPARE_M).max(initial=0), sunk(arm, furniture, 0.06).max(initial=0)) > 0
    )


@dataclass(frozen=True)
class Fall:
    ticks: int
    touches: Array
    rests: Array
    """Its places as it comes down, and after its bounce."""
    turn: Array


def _fall(
    sheet: GoalTracks,
    thing: Thing,
    origin: Array,
    turn: Array,
    aim: Array,
    ticks: float,
    stands: bool = False,
    near: int = len(_NEARBY),
) -> Fall | None:
    """To the nearest spot by `aim` where it can get and can lie. With no `ticks`, it is let fall."""
    scenery, prop = sheet.scenery, prop_of(thing)
    solids, heading = scenery.obstacles, sheet.footwork.station[2]
    lying = np.eye(3) if stands else prop.falls
    # Something long comes to lie across the way that they face.
    lying = about_z(heading + np.pi / 2 if lying[2, 2] < 0.5 else twist_about_z(turn)) @ lying
    skin, legs = prop.skin @ lying.T, _legs(sheet)
    for spot in aim * [1, 1, 0] + _NEARBY[:near]:
        tops = (scenery.furniture.centres + scenery.furniture.halves)[:, 2]
        is_under = (scenery.furniture.across(spot) < 0) & (tops < max(origin[2], aim[2] + 0.05))
        middle = spot + (tops[is_under].max(initial=0) - (skin - lying @ prop.middle)[:, 2].min()) * Z
        rests = middle - lying @ prop.middle
        overhangs = (
            is_under.any() and scenery.furniture.across(rests + skin)[:, is_under].min(axis=1).max() > 0
        )
        if overhangs or not is_clear_of_things(sheet, thing, rests[None])[0]:
            continue
        touches = middle - BOUNCE_M * unit((middle - origin) * [1, 1, 0]) * bool(ticks)
        for slower in LOBS if ticks else (1,):
            lasts = max(round(max(ticks * slower, math.sqrt(2 * max(origin[2] - middle[2], 0) / GRAVITY))), 2)
            shares = np.linspace(0, 1, 2 * lasts + 1)
            turns = slerp(turn, lying, shares)
            places: Array = _arc(origin, touches, lasts, shares) - turns @ prop.middle
            points = prop.surface(np.r_[places, rests[None]], np.r_[turns, lying[None]])
            points[..., 2] += np.maximum((rests + skin)[:, 2].min() - points[..., 2].min(axis=1), 0)[:, None]
            # The hand may not be quite where it was asked to be, so the way down has some room to spare.
            spread = points + SPARE_M * unit((points - points.mean(axis=1, keepdims=True)) * [1, 1, 0])
            if sunk(np.r_[spread[:-2], points[-2:]], solids + legs).max() < 0.004:
                return Fall(lasts, touches - lying @ prop.middle, rests, lying)
    return None


def _arc(origin: Array, end: Array, ticks: float, shares: Array) -> Array:
    return (
        origin + np.outer(shares, end - origin) + np.outer(GRAVITY / 2 * ticks**2 * shares * (1 - shares), Z)
    )


def _legs(sheet: GoalTracks) -> Solids:
    """A box round their own, standing or seated."""
    footwork, scale = sheet.footwork, sheet.body.scale
    hips, feet = roughly(sheet, sheet.body.joint("root")), footwork.station * [1, 1, 0]
    x, y, _ = (hips + feet) / 2
    deep = float(length((hips - feet)[:2])) + 0.42 * scale
    return Solids.of(
        [("legs", (x, y, 0.42 * scale, deep, 0, hips[2] + 0.1 * scale), footwork.station[2], 0.12 * scale)]
    )


def _release(sheet: GoalTracks, side: str, thing: Thing, tick: float, fall: Fall) -> float:
    """Returns when it is at rest."""
    _open_hand(sheet, side, tick)
    lands = tick + fall.ticks
    sheet.scenery.hand_over(lands, thing, None, fall.touches, fall.turn, flight=fall.ticks)
    sheet.scenery.hand_over(lands + BOUNCE_TICKS, thing, None, fall.rests, fall.turn, flight=BOUNCE_TICKS)
    watch(sheet, tick - 4, lands + 22, fall.rests, 0.7)
    return lands + BOUNCE_TICKS + 2


def _open_hand(sheet: GoalTracks, side: str, tick: float) -> None:
    let_go(sheet, side, tick - 2)
    opened = hand_shape("open", 0.8)
    sheet.fingers[side].append(
        Phrase(tick - 6, [(tick - 1, opened), (tick + 6, opened)], tick + 20, handling=True)
    )


def can_be_thrown(thing: Thing) -> bool:
    return max(thing.size) <= LARGEST_THROWN_M and prop_of(thing).hands == 1


def throw(sheet: GoalTracks, beat: Beat, start: float) -> float:
    """Someone with a hand free catches it. Otherwise it lands by whatever it is thrown to."""
    (side, thing, start), scenery, body = _in_hand(sheet, beat, start), sheet.scenery, sheet.body
    if not can_be_thrown(thing):
        raise Refusal(f"{thing.words} is too big to throw")
    prop, name = prop_of(thing), beat.arg("to")
    found, aim = scenery.find(name) if name and name.casefold() != "floor" else None, _aim(sheet, name, thing)
    here = roughly(sheet, landmark(body, "throat", side))
    if (metres := float(length((aim - here)[:2]))) > FURTHEST_THROW_M:
        raise Refusal(f"{name} is too far off to throw to")
    heading, is_seated = facing(here, aim), sheet.footwork.posture != "stand"
    if abs(off := float(wrap(heading - sheet.footwork.station[2]))) > (1.0 if is_seated else 0.3):
        start = change_posture(sheet.footwork, start, "stand")
        start, off = arrive(sheet, beat, start, sheet.footwork.station[:2], heading, name or "there"), 0.0
    is_overarm = sheet.footwork.posture != "stand" or (
        not isinstance(found, str) and (metres > OVERARM_M or not name)
    )
    swing, ahead = OVERARM if is_overarm else UNDERARM, about_z(sheet.footwork.station[2] + off)
    shoulder = roughly(sheet, about_z(off / 2) @ landmark(body, "shoulder", side))
    poses = [
        _by_its_middle(
            sheet,
            side,
            prop,
            shoulder + ahead @ sided(np.array(place), side) * body.arm,
            ahead @ sided(turned(turn), side),
        )
        for place, turn in zip(swing.places, swing.turns, strict=True)
    ]
    stroke = max(stroke_ticks("throw"), 8)
    wound = start + WAY_TICKS + 4
    lets_go = math.ceil(wound + 0.6 * stroke)
    times = wound, lets_go, lets_go + 0.5 * stroke
    keys = [
        (tick, replace(pose, exact=tick == lets_go)) for tick, (pose, _) in zip(times, poses, strict=True)
    ]
    sheet.placings[side].append(Phrase(start, keys, end := times[-1] + WAY_TICKS, handling=True))
    trunk = np.zeros((3, TRUNK_COLUMNS))
    trunk[:, SPINE] = np.radians(swing.trunk_deg) * [1, SIGN[side], 1] + [0, off / 2, 0]
    trunk[:, PELVIS], trunk[:, SHIFT] = trunk[:, SPINE] * [0, 0.3, 0], WEIGHT_SHIFTS_M * body.scale
    sheet.trunk.append(Phrase(start, list(zip(np.subtract(times, 1), trunk, strict=True)), end))
    sheet.hurry("throw", wound - 2, times[-1] + 4)
    watch(sheet, start, lets_go + 10, aim)
    origin, ticks = poses[1][0].place, 5 + swing.ticks_per_m * metres
    if isinstance(found, str) and (caught := _catch(sheet, found, thing, origin, lets_go, ticks)):
        _open_hand(sheet, side, lets_go)
        return max(end, caught)
    if not (fall := _fall(sheet, thing, origin, poses[1][1], aim, ticks)):
        raise Refusal(f"something is in the way of throwing {thing.words}")
    return max(end, _release(sheet, side, thing, lets_go, fall))


def _aim(sheet: GoalTracks, name: str | None, thing: Thing) -> Array:
    """With no name, as far ahead as there is room, or to a side if there is little."""
    scenery, station = sheet.scenery, sheet.footwork.station
    here = station * [1, 1, 0]
    if name and name.casefold() != "floor":
        found, point = scenery.find(name), scenery.point(name)
        if isinstance(found, str):
            return scenery.me.to_own(shoulders_of(scenery.world.people[found]))
        if isinstance(found, Thing) and found.role not in ("surface", "seat"):
            return point - unit((point - here) * [1, 1, 0]) * (found.size[1] / 2 + radius_of(thing) + 0.1)
        return point
    ways = about_z(station[2] + np.radians([0, 30, -30, 60, -60, 100, -100, 180])) @ -Y
    spots = here + ways[:, None] * np.linspace(0.6, THROW_M / (2 if name else 1), 9)[:, None]
    room = np.cumprod(scenery.obstacles.clearance(spots) > 0.25, axis=1).sum(axis=1)
    way = int(np.minimum(room, 5).argmax())
    return spots[way, max(room[way] - 1, 0)]


def _catch(
    sheet: GoalTracks, who: str, thing: Thing, origin: Array, tick: float, ticks: float
) -> float | None:
    """Has them turn and catch it, if they can. Returns when they have brought it in."""
    scenery, other = sheet.scenery, sheet.scenery.world.people[who]
    if other.posture == "lie" or not (free := [side for side in "RL" if side not in scenery.hands[who]]):
        return None
    chest = scenery.me.to_own(shoulders_of(other))
    heading = facing(chest, origin)
    if other.posture != "stand" and abs(wrap(heading + scenery.me.heading - other.heading)) > 1.2:
        return None
    offset = np.array([other.body.joint("upperarm01.L")[0], -0.72 * other.body.arm, -0.3 * other.body.arm])
    point = chest + about_z(heading) @ sided(offset, free[0])
    for lasts in (round(ticks * slower) for slower in LOBS):
        path = _arc(origin, point, lasts, np.linspace(0, 1, 40))
        third = scenery.obstacles.only(
            [name != (other.name or "someone") for name in scenery.obstacles.names]
        )
        if third.distances(path).min(initial=1) > max(thing.size) / 2:
            break
    else:
        raise Refusal(f"something is in the way of throwing {thing.words} to {other.name or 'them'}")
    world = scenery.me.to_world
    sheet.asks.append((who, partial(_catching, thing, free[0], world(origin), world(point), tick + lasts)))
    scenery.hand_over(tick + lasts, thing, (who, free[0]), flight=lasts)
    return tick + lasts + 6 + WAY_TICKS


def _catching(thing: Thing, side: str, origin: Array, point: Array, tick: float, sheet: GoalTracks) -> None:
    me, prop = sheet.scenery.me, prop_of(thing)
    if me.posture == "stand":
        turn_to(origin, 0.0, max(tick - 56, 0), sheet)
    at = me.to_own(point)
    ahead = about_z(facing(at, me.to_own(origin)))
    waits, _ = _by_its_middle(sheet, side, prop, at, ahead @ sided(turned("x-105 y50 z-10"), side))
    gives = replace(waits, place=at + sheet.body.scale * ahead @ [0, 0.06, -0.07], exact=False)
    start = tick - WAY_TICKS - 3
    sheet.placings[side].append(
        Phrase(
            start, [(tick - 3, waits), (tick, waits), (tick + 6, gives)], tick + 6 + WAY_TICKS, handling=True
        )
    )
    opened = hand_shape("open", 0.9)
    sheet.fingers[side].append(Phrase(start, [(tick - 8, opened), (tick, opened)], tick + 6, handling=True))
    close_on(sheet, side, prop, tick + 2)
    hands.want_grip(sheet, side, thing, waits, tick)


def slide(sheet: GoalTracks, beat: Beat, start: float) -> float:
    """Along the surface that it is on, towards `to` or away, as far as there is room."""
    scenery = sheet.scenery
    thing = portable(sheet, beat.args["target"]) if "target" in beat.args else held(sheet, None)[1]
    if scenery.holder(thing):
        side, start = fetch(sheet, beat, start, thing)
        start = set_down(sheet, beat, start, side, thing, None) - WAY_TICKS
    prop, place, turn = prop_of(thing), scenery.place(thing), scenery.turn(thing)
    tops = scenery.furniture.only(
        np.abs((scenery.furniture.centres + scenery.furniture.halves)[:, 2] - place[2]) < 0.02
    )
    if tops.across(place).min(initial=1) > 0 or turn[2, 2] < 0.9:
        raise Refusal(f"{thing.words} is not standing on a table or a counter")
    if not (free := [side for side in "RL" if side not in scenery.holding]):
        raise Refusal(f"no hand is free for {thing.words}")
    grip = hands.grip_point(prop, place, turn)
    side = next((side for side in free if can_reach(sheet, side, grip)), free[0])
    start = come_within_reach(sheet, beat, start, side, grip, thing.words)
    away = place + SLIDE_M * unit((place - roughly(sheet, np.zeros(3))) * [1, 1, 0])
    line = ((scenery.point(beat.args["to"]) if "to" in beat.args else away) - place) * [1, 1, 0]
    # If it is by the edge on that side already, it goes along the edge instead.
    spots = (
        place
        + (about_z(np.radians([0, 15, -15, 30, -30, 50, -50, 70, -70])) @ line)[:, None]
        * np.linspace(0, 1, 120)[1:, None]
    )
    inside = tops.across(spots).min(axis=-1) < max(
        -max(radius_of(thing), 0.07), float(tops.across(place).min()) + 1e-3
    )
    clear = is_clear_of_things(sheet, thing, spots.reshape(-1, 3), 0.0).reshape(inside.shape)
    reached = spots[np.cumprod(inside & clear, axis=1) > 0]
    rests = min(reached, key=lambda each: float(length(each - place - line)), default=place)
    if (metres := float(length(rests - place))) < LEAST_SLIDE_M:
        raise Refusal(f"there is no room to slide {thing.words} that way")
    placing, _ = hands.at_rest(sheet, side, prop, place, turn)
    there, lasts = math.ceil(start + hands.reach_ticks(sheet, side, grip)), round(12 + 14 * metres)
    pushes = there + hands.CLOSE_TICKS
    gone = [(n, (rests - place) * float(glided(n / lasts))) for n in range(2, lasts + 1, 2)]
    gone = [each for each in gone if length(each[1]) < PUSH_M * sheet.body.scale] or gone[:1]
    keys = [(pushes + n, replace(placing, place=placing.place + by)) for n, by in gone]

    def raised(each: Placing) -> Placing:
        return replace(each, place=each.place + 0.07 * sheet.body.scale * Z, exact=False)

    drawn_back = raised(replace(placing, place=placing.place - 0.1 * sheet.body.scale * unit(away - place)))
    keys = [
        (there - 7, raised(placing)),
        (there, placing),
        (pushes, placing),
        *keys,
        (keys[-1][0] + 7, raised(keys[-1][1])),
        (keys[-1][0] + 16, drawn_back),
    ]
    sheet.placings[side].append(Phrase(start, keys, end := keys[-1][0] + WAY_TICKS, handling=True))
    lean_to(sheet, side, placing, Phrase(start, keys[1:3], keys[-3][0]))
    lean_to(sheet, side, keys[-3][1], Phrase(pushes, keys[-3:-2], end))
    shape = hand_shape("tips") if prop.flat else hand_shape("open", 0.6)
    sheet.fingers[side].append(Phrase(start, [(there - 3, shape), (keys[-2][0], shape)], end, handling=True))
    if not prop.flat:
        sheet.grasps[side].append(Grasp(prop, "main", there + 3, pushes, leads=False))
    watch(sheet, start, pushes + 8, grip)
    watch(sheet, pushes, pushes + lasts + 10, rests, 0.7)
    hands.want_grip(sheet, side, thing, placing, there + 4)
    scenery.hand_over(pushes + lasts, thing, None, rests, turn, flight=lasts, glides=True)
    return max(end, pushes + lasts + 2)
