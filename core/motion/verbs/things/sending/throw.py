"""Throwing a thing, underarm or overarm, and catching it."""

import math
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from core.body.rotations import Y, about_z, length, unit, wrap
from core.body.skeleton import SIGN, Array
from core.motion.solve.arms.fingers import hand_shape
from core.motion.solve.arms.placing import hand_for, landmark, sided
from core.motion.tracks.figures import stroke_ticks
from core.motion.tracks.goal_tracks import PELVIS, SHIFT, SPINE, TRUNK_COLUMNS, GoalTracks
from core.motion.tracks.key_blending import Phrase
from core.motion.tracks.world_view import Refusal
from core.motion.verbs.feet.approach import facing
from core.motion.verbs.feet.travel import arrive
from core.motion.verbs.people.meeting import turn_to
from core.motion.verbs.people.two_person import shoulders_of
from core.motion.verbs.postures.postures import change_posture
from core.motion.verbs.things import hands
from core.motion.verbs.things.hands import close_on, roughly, watch
from core.motion.verbs.things.lifting import (
    radius_of,
)
from core.motion.verbs.things.sending.falling import (
    LOBS,
    WAY_TICKS,
    arc,
    by_its_middle,
    find_fall,
    open_hand,
    ready_to_send,
    release,
)
from core.program.schema import Beat
from core.world.props import prop_of, turned
from core.world.things import Thing

THROW_M, FURTHEST_THROW_M, LARGEST_THROWN_M, OVERARM_M = 3.0, 8.0, 0.3, 3.5
WEIGHT_SHIFTS_M = np.array([[0, 0.025, -0.025], [0, -0.025, -0.012], [0, -0.04, -0.008]])
"""Of the hips, as a thrower winds up, lets go and follows through."""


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
FLICK = Swing(
    ((0.08, -0.5, -0.42), (0.0, -0.8, -0.3), (-0.02, -0.95, -0.18)),
    (),
    ((0, 4, 0), (2, -2, 0), (3, -4, 0)),
    2.6,
)
"""From before the chest, with the thing as it is carried."""


@dataclass(frozen=True)
class Throw:
    """The thing's middle and its turn as it leaves the hand at `tick`. The arm is back at `end`."""

    origin: Array
    turn: Array
    tick: float
    end: float
    ticks_per_m: float
    metres: float

    @property
    def ticks(self) -> float:
        """Of its flight."""
        return 5 + self.ticks_per_m * self.metres

    def to(self, point: Array) -> "Throw":
        return replace(self, metres=math.dist(self.origin, point))


def can_be_thrown(thing: Thing) -> bool:
    return max(thing.size) <= LARGEST_THROWN_M and prop_of(thing).hands == 1


def throw(sheet: GoalTracks, beat: Beat, start: float) -> float:
    """Someone with a hand free catches it. Otherwise it lands by whatever it is thrown to."""
    (side, thing, start), scenery, body = ready_to_send(sheet, beat, start), sheet.scenery, sheet.body
    if not can_be_thrown(thing):
        raise Refusal(f"{thing.words} is too big to throw")
    name = beat.arg("to")
    found, aim = scenery.find(name) if name and name.casefold() != "floor" else None, _aim(sheet, name, thing)
    here = roughly(sheet, landmark(body, "throat", side))
    if (metres := float(length((aim - here)[:2]))) > FURTHEST_THROW_M:
        raise Refusal(f"{name} is too far off to throw to")
    is_far = not isinstance(found, str) and (metres > OVERARM_M or not name)
    sent = swing_at(sheet, beat, start, side, thing, aim, OVERARM if is_far else UNDERARM)
    if isinstance(found, str) and (caught := _catch(sheet, found, thing, sent.origin, sent.tick, sent.ticks)):
        open_hand(sheet, side, sent.tick)
        return max(sent.end, caught)
    if not (fall := find_fall(sheet, thing, sent.origin, sent.turn, aim, sent.ticks)):
        raise Refusal(f"something is in the way of throwing {thing.words}")
    return max(sent.end, release(sheet, side, thing, sent.tick, fall))


def swing_at(
    sheet: GoalTracks, beat: Beat, start: float, side: str, thing: Thing, aim: Array, swing: Swing
) -> Throw:
    """They turn to it first. Nobody throws underarm from a seat."""
    body, prop = sheet.body, prop_of(thing)
    here = roughly(sheet, landmark(body, "throat", side))
    heading, is_seated = facing(here, aim), sheet.footwork.posture != "stand"
    if abs(off := float(wrap(heading - sheet.footwork.station[2]))) > (1.0 if is_seated else 0.3):
        start = change_posture(sheet.footwork, start, "stand")
        start, off = arrive(sheet, beat, start, sheet.footwork.station[:2], heading, "there"), 0.0
    swing = OVERARM if swing is UNDERARM and sheet.footwork.posture != "stand" else swing
    ahead = about_z(sheet.footwork.station[2] + off)
    hand = hand_for(body, prop, side, "offer" if "offer" in prop.poses else "carry")[0]
    turns = [sided(turned(each), side) for each in swing.turns] or [hand] * len(swing.places)
    shoulder = roughly(sheet, about_z(off / 2) @ landmark(body, "shoulder", side))
    poses = [
        by_its_middle(
            sheet,
            side,
            prop,
            shoulder + ahead @ sided(np.array(place), side) * body.arm,
            ahead @ turn,
        )
        for place, turn in zip(swing.places, turns, strict=True)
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
    metres = float(length((aim - here)[:2]))
    return Throw(poses[1][0].place, poses[1][1], lets_go, end, swing.ticks_per_m, metres)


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
        path = arc(origin, point, lasts, np.linspace(0, 1, 40))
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
    waits, _ = by_its_middle(sheet, side, prop, at, ahead @ sided(turned("x-105 y50 z-10"), side))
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
