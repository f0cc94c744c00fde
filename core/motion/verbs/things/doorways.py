"""Working a door by hand. It opens out of the room: it is pushed from inside, and pulled from outside."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

import numpy as np

from core.body.body import Body
from core.body.rotations import about_z, wrap
from core.body.skeleton import Array
from core.motion.solve.arms.placing import carried, landmark, palm_of, sided
from core.motion.tracks.arm_goals import Aim, Angles
from core.motion.tracks.footwork import OTHER
from core.motion.tracks.goal_tracks import GoalTracks
from core.motion.tracks.key_blending import Phrase
from core.motion.tracks.world_view import Blocked, Refusal
from core.motion.verbs.feet.step import step_by
from core.motion.verbs.feet.travel import arrive, half_width
from core.motion.verbs.things.handles import (
    GRASP_TICKS,
    REACH_TICKS,
    Handle,
    from_above,
    hand_for,
    head_room,
    hold_on,
    side_on,
)
from core.program.schema import Beat
from core.world.curves import Curve, ease
from core.world.movables import KNOB_M, LEAF_M, OPEN_DOOR, hinge_side, knob_of
from core.world.props import can, prop_of, turned
from core.world.solids import WALL_M, Solids
from core.world.things import Thing

PASSABLE = math.radians(65)
SHOVED_AT, FLUNG_AT = math.radians(24), math.radians(18)
"""How far a door has gone when a hand that pushes it, or pulls it, lets it swing on."""
SWING_TICKS, SHUTTING_TICKS, LADEN_TICKS = 19, 30, 9
EARLY_TICKS = 10
"""The hand sets off for the knob this long before the feet have stopped."""
SLAM, FLUNG_SHUT_TICKS = 0.75, 10
HIGHEST_KNOB = 0.45
"""Above the shoulder, as a share of the arm. Someone who is smaller puts a hand on the leaf below it."""
WING_M, SLIP_M = 3.0, 0.22
CARRIED_M = 0.05
"""Someone who carries a thing stands this much further from the leaf."""
LADEN_JAMB_M, LADEN_LEAF_M = (0.16, 0.4), 0.3
"""How wide and deep the jamb, and how thick the open leaf, are taken to be for a thing carried past."""
LADEN_ASKEW_DEG = 25
"""They turn what is in their other hand away from the leaf."""
TWO_HANDED_M = 0.17
"""And with both hands full, this much further beyond its edge."""
HELD_BACK = Angles(forward=-6, out=9, elbow=14)
"""The other arm does not swing into a door that is being pushed."""
LOWERED = Angles(forward=-6, out=22, twist=15, elbow=24)
"""For a hand with a thing that can't be spilt, out of the way of the leaf and of the other arm."""
BY_THE_HIP, HANGING = np.array([0.17, -0.14, -0.72]), np.array([0.15, -0.03, -1.05])
"""From the shoulder, in arm lengths: where a thing is kept while a door is shut, and one that can't spill."""
OFF_HAND_DEG = -15
"""Whoever pulls it shut with the hand on the hinge's side is turned so far from it throughout."""
LEGS_M = 0.33
"""The room that someone who steps backward needs before them."""


@dataclass(frozen=True)
class Doorway:
    """A door, for one character. `u` runs from its hinge to its latch, and `v` out of the room."""

    sheet: GoalTracks
    door: Thing

    @property
    def swing(self) -> Curve:
        return self.sheet.scenery.shift(self.door)

    @property
    def angle(self) -> float:
        return float(self.swing.last)

    @property
    def wide(self) -> float:
        return self.door.size[0]

    @property
    def is_outside(self) -> bool:
        return bool(self.own(self.sheet.footwork.station)[1] > WALL_M / 2)

    @property
    def latch_hand(self) -> str:
        return "R" if hinge_side(self.door) > 0 else "L"

    def spot(self, u: float, v: float) -> Array:
        return self.sheet.scenery.beside(self.door, hinge_side(self.door) * (u - self.wide / 2), v)[:2]

    def own(self, spots: Array) -> Array:
        """[..., (u, v)]"""
        scenery = self.sheet.scenery
        found = (spots[..., :2] - scenery.place(self.door)[:2]) @ about_z(scenery.heading(self.door))[:2, :2]
        return found * [hinge_side(self.door), 1] + [self.wide / 2, 0]

    def heading(self, degrees: float) -> float:
        """Facing out of the room at 0, and towards the hinge at 90."""
        return self.sheet.scenery.heading(self.door) + math.pi + hinge_side(self.door) * math.radians(degrees)

    def knob(self, face: float) -> Handle:
        body, point = self.sheet.body, knob_of(self.door, face) + KNOB_M * np.array([0, 0.5 * face, 1])
        point[1] += 0.015 * face * side_on(body)
        if point[2] > (shoulder := body.joint("upperarm01.L")[2]) + HIGHEST_KNOB * body.arm:
            along = point[0] if face > 0 else 0.85 * point[0]
            point = np.array([along, face * (LEAF_M / 2 + 0.04), shoulder + 0.15 * body.arm])
        return Handle(self.door, point, from_above(body, point[2]), elbow_out=face > 0)

    def knob_at(self, face: float, angles: Array | float) -> Array:
        """[..., (u, v)]"""
        places = self.knob(face).places(self.sheet.scenery, np.atleast_1d(angles))
        return self.own(places).reshape(*np.shape(angles), 2)

    def go_to(self, beat: Beat, start: float, uv: Array, degrees: float, lowers: bool = True) -> float:
        """Returns when the door may start to move: they are there, and nobody else is using it."""
        sheet = self.sheet
        start = max(start, sheet.scenery.in_use.get(self.door.name, 0) - SHUTTING_TICKS)
        tick = arrive(sheet, beat, start, self.spot(*uv), self.heading(degrees), self.door.words)
        ready = max(tick - EARLY_TICKS, start) + REACH_TICKS + GRASP_TICKS
        ready = max(ready, sheet.scenery.in_use.get(self.door.name, 0) + REACH_TICKS)
        for side, name in sheet.scenery.holding.items():
            if lowers and prop_of(sheet.scenery.thing(name)).flat:
                keys = [(start + REACH_TICKS, LOWERED), (ready + SWING_TICKS, LOWERED)]
                sheet.arms[side].append(Phrase[Aim](start, keys, keys[-1][0] + REACH_TICKS, handling=True))
        return ready

    @contextmanager
    def _fenced(self) -> Iterator[None]:
        """While a walk is planned through the doorway, there is no way round a door that stands by itself."""
        scenery, heading = self.sheet.scenery, self.sheet.scenery.heading(self.door)
        middles = (self.spot(u, WALL_M / 2) for u in (-WING_M / 2, self.wide + WING_M / 2))
        fences = [(x, y, WING_M, WALL_M, 0, 2) for x, y in middles]
        if self.latch_hand in scenery.holding or (self.is_outside and scenery.holding):
            x, y = self.spot(self.wide, WALL_M / 2)
            fences.append((x, y, *LADEN_JAMB_M, 0, 2))
        elif scenery.holding:
            x, y = self.spot(0, self.wide / 2)
            fences.append((x, y, LADEN_LEAF_M, self.wide + LADEN_LEAF_M, 0, 2))
        scenery.fences = Solids.of([("wall", each, heading, 0) for each in fences])
        try:
            yield
        finally:
            scenery.fences = Solids.of([])

    def walk_through(
        self, beat: Beat, start: float, spot: Array, heading: float | None, what: str, flows: bool = False
    ) -> float:
        with self._fenced():
            return arrive(self.sheet, beat, start, spot, heading, what, is_all=flows or heading is not None)

    def require_clear(self, low: float, high: float) -> None:
        """That the leaf can swing between these angles."""
        people, angles = self.sheet.scenery.people, np.linspace(low, high, 8)
        spots = np.array(
            [self.spot(r * math.cos(a), r * math.sin(a)) for a in angles for r in (0.5, self.wide)]
        )
        if (room := people.clearance(spots)).min() < 0:
            raise Blocked(f"{people.nearest(spots[room.argmin()])} is in the way of {self.door.words}")


def push_open(way: Doorway, beat: Beat, start: float, onward: Array | None = None) -> float:
    """From inside. They take a step with it, or walk on through to a spot."""
    sheet, scale, first = way.sheet, way.sheet.body.scale, way.angle
    side, knob = hand_for(sheet.scenery, way.latch_hand), way.knob_at(-1, first)
    way.require_clear(first, OPEN_DOOR)
    aside = max(0.25 * scale, head_room(sheet.body)[1]) if side == way.latch_hand else 0.16 * scale
    stance = np.array(
        [
            min(knob[0] - aside, way.wide - 0.25),
            knob[1] - 0.37 * scale - CARRIED_M * bool(sheet.scenery.holding),
        ]
    )
    degrees = LADEN_ASKEW_DEG * bool(sheet.scenery.holding) if side == way.latch_hand else -32
    moves, handle = way.go_to(beat, start, stance, degrees), way.knob(-1)
    way.swing.hold(moves)
    way.swing.key(moves + 1, OPEN_DOOR)
    if onward is None:
        ahead = about_z(sheet.footwork.station[2]) @ [0, -0.34 * scale, 0]
        end = step_by(sheet.footwork, moves, ahead, "forward")
    else:
        end = way.walk_through(
            beat, moves + 1 + 4 * bool(sheet.scenery.holding), onward, None, way.door.words
        )
    # The knob keeps ahead of the body, as the arm straightens.
    ticks, angles = np.arange(moves, min(end, moves + 40), 3), np.linspace(first, OPEN_DOOR, 30)
    gone = (
        way.own(sheet.footwork.path.at(ticks))[:, 1]
        - stance[1]
        + (0.16 + 0.08 * bool(sheet.scenery.holding)) * sheet.body.arm * ease((ticks - moves) / 14)
    )
    pushed = np.interp(np.maximum.accumulate(gone), way.knob_at(-1, angles)[:, 1] - knob[1], angles)
    pushed[0] = first
    count = max(int(np.searchsorted(pushed, first + SHOVED_AT * 0.88 * min(scale, 1))), 2)
    for tick, angle in zip(ticks[:count], pushed, strict=False):
        way.swing.key(tick, angle)
    leaves = float(ticks[count - 1])
    way.swing.key(leaves + SWING_TICKS - 4 * bool(sheet.scenery.holding), OPEN_DOOR)
    if side:
        hold_on(sheet, side, handle, moves, leaves + 1)
        if not sheet.scenery.holding:
            held_back = [(moves + 6, HELD_BACK), (leaves + 6, HELD_BACK)]
            sheet.arms[OTHER[side]].append(Phrase[Aim](moves - 4, held_back, leaves + 20))
    return end


def pull_open(way: Doorway, beat: Beat, start: float) -> float:
    """From outside, standing clear of its sweep. Returns when they can start through."""
    sheet, first, scale = way.sheet, way.angle, max(way.sheet.body.scale, 0.8)
    side, turn = hand_for(sheet.scenery, way.latch_hand), about_z(first)[:2, :2]
    way.require_clear(first, OPEN_DOOR)
    if beat.verb == "enter" and side != way.latch_hand:
        side = None  # The other hand would be caught by the leaf's edge, and the wall hides them.
    share, head = side_on(sheet.body), sheet.body.capsules["head"].radius
    shoulder = sheet.body.joint("upperarm01.L")[0]
    facing, beside = (
        np.array([0.24 * min(scale, 0.9) + 0.05, 0.3 * scale + 0.08]),
        np.array([max(head + 0.09, shoulder + 0.15), head + 0.17]),
    )
    stance = way.knob_at(1, first) + turn @ (facing + share * (beside - facing))
    degrees = 150 + 52 * share
    if sheet.scenery.holding:
        # What they carry must be clear of the wall, of the leaf and of the other arm.
        stance = stance + turn @ ([-0.03, 0.1] if side == way.latch_hand else [0.0, 0.19])
        stance = stance + turn @ [TWO_HANDED_M, 0] * (len(sheet.scenery.holding) == 2)
        degrees = max(degrees, 165) if side == way.latch_hand else 100
    # A lowered hand would be against the wall.
    moves = way.go_to(beat, start, stance, degrees + math.degrees(first), lowers=False)
    leaves, rest = moves + 11, OPEN_DOOR - first
    way.swing.hold(moves)
    way.swing.key(leaves, first + min(FLUNG_AT * scale, rest / 3))
    way.swing.key(leaves + SWING_TICKS + 8, OPEN_DOOR)
    if side:
        hold_on(sheet, side, replace(way.knob(1), slip_m=hinge_side(way.door) * SLIP_M), moves, leaves - 2)
    # A load before them would catch up with the leaf.
    return leaves + 5 + LADEN_TICKS * (side is None and bool(sheet.scenery.holding))


def push_shut(way: Doorway, beat: Beat, start: float, amount: float) -> float:
    """From outside, standing beyond its edge."""
    sheet, first, scale = way.sheet, way.angle, max(way.sheet.body.scale, 0.8)
    side = _a_hand(way)
    way.require_clear(0, first)
    handle, (shoulder_x, _, shoulder_z) = way.knob(1), sheet.body.joint("upperarm01.L")
    beyond, degrees = np.array([0.28 * scale + 0.06, 0.14]), 110.0
    if handle.point[2] > shoulder_z:
        # Someone small pushes the leaf by its edge, from arm's length.
        point = np.array([hinge_side(way.door) * (way.wide / 2), LEAF_M / 2 + 0.045, shoulder_z - 0.1])
        handle, degrees = Handle(way.door, point, 0.8, elbow_out=True), 110.0
        beyond = np.array([head_room(sheet.body)[0] + 0.125, -0.6 * shoulder_x * (side == way.latch_hand)])
    stance = way.knob_at(1, first) + about_z(first)[:2, :2] @ beyond
    moves = way.go_to(beat, start, stance, degrees + math.degrees(first))
    leaves = moves + float(np.interp(amount, (0, 1), (13, 8)))
    way.swing.hold(moves)
    way.swing.key(leaves, max(first - 0.7 * FLUNG_AT * sheet.body.scale, 2 * first / 3))
    shut = leaves + first / OPEN_DOOR * float(np.interp(amount, (0, 0.5, 1), (44, 32, 11)))
    _latch(way, shut, amount)
    return max(shut, hold_on(sheet, side, handle, moves, leaves - 2))


def pull_shut(way: Doorway, beat: Beat, start: float, amount: float) -> float:
    """From inside: they go out to the knob, and back into the room with it."""
    sheet, first, body = way.sheet, way.angle, way.sheet.body
    side, scale = _a_hand(way), body.scale
    way.require_clear(0, first)
    out, home = closing_stance(way), way.knob_at(-1, 0) - (0.4 * body.arm, 0.37 * scale)
    home[0] = min(home[0], way.wide + 0.05 - half_width(body))
    line = home - out
    # They face the knob as they take it, and turn with it. Someone broad keeps it outside the shoulder.
    askew = float(np.interp(scale, (0.9, 1.0), (15, 27)))
    knob = way.knob_at(-1, first) - out
    degrees = math.degrees(math.atan2(-knob[0], knob[1])) + (
        askew if side == way.latch_hand else OFF_HAND_DEG
    )
    moves, handle = way.go_to(beat, start, out, degrees), way.knob(-1)
    station = sheet.footwork.station
    turn = wrap(way.heading(OFF_HAND_DEG * (side != way.latch_hand)) - station[2])
    shift = np.append(way.spot(*home) - station[:2], turn)
    pace = float(np.interp(amount, (0, 0.5, 1), (62, 50, 34))) * math.hypot(*line) / math.sqrt(scale)
    end = step_by(sheet.footwork, moves - 2, shift, "back", pace + 10)
    ticks = np.arange(moves, end - 6, 4)
    spots = way.own(sheet.footwork.path.at(ticks))
    gone, (u, v) = (spots - out) @ line / (line @ line), spots.T
    way.swing.hold(moves)
    # A door that is slammed trails behind them, and is wrenched shut at the last.
    left = (1 - gone.clip(0, 1)) ** (1.0 if amount >= SLAM else 1.15)
    room = _room_before(body) + 0.025 * (amount >= SLAM)
    clear = np.arctan2(v, u) + np.arcsin(np.minimum(room / np.hypot(u, v), 1))
    left = np.minimum.accumulate(np.clip(clear / first, left, 1))
    for tick, share in zip(ticks[1:], left[1:], strict=True):
        if share > (0.2 if amount >= SLAM else 0.03):
            way.swing.key(tick, first * share)
    shut = way.swing.ends + (way.angle * way.wide / (0.05 * math.sqrt(scale)) if amount >= SLAM else 9)
    _latch(way, shut, amount)
    hold_on(sheet, side, handle, moves, shut + 4)
    keep_by_the_hip(sheet, start, shut + 4)
    return max(end, shut + 6)


def keep_by_the_hip(sheet: GoalTracks, start: float, end: float) -> None:
    """What is carried before the body would be between it and the leaf, or the wall."""
    body = sheet.body
    for side, name in sheet.scenery.holding.items():
        thing = sheet.scenery.thing(name)
        usual, hangs = carried(body, prop_of(thing), side, "main", False), can(thing, "read")
        place = landmark(body, "shoulder", side) + body.arm * sided(HANGING if hangs else BY_THE_HIP, side)
        if usual.place[1] < place[1]:
            place[2] = min(place[2], usual.place[2])
            kept = replace(usual, place=place)
            if hangs:
                kept = replace(kept, turn=turned("x-15"), pivot=palm_of(body, side))
            keys = [(start + REACH_TICKS, kept), (end, kept)]
            sheet.placings[side].append(Phrase(start, keys, end + REACH_TICKS, handling=True))


def _room_before(body: Body) -> float:
    return max(LEGS_M * body.scale + 0.03, head_room(body)[0] + 0.04)


def closing_stance(way: Doorway) -> Array:
    """(u, v): where someone stands to take the inner knob of the door as it is."""
    knob, body = way.knob_at(-1, way.angle), way.sheet.body
    clear = max(knob[0] + half_width(body) - 0.03, head_room(body)[0] + 0.16)
    clear += CARRIED_M * bool(way.sheet.scenery.holding)
    return np.array(
        [np.interp(way.angle, (0.5, OPEN_DOOR), (0.6 * way.wide, clear)), knob[1] - 0.24 * body.scale]
    )


def swing_to(way: Doorway, since: float, is_slammed: bool = False) -> None:
    """A door that someone has passed through shuts by itself, or is flung shut, once they are clear of it."""
    footwork, room = way.sheet.footwork, half_width(way.sheet.body) + 0.1
    ticks = np.arange(since, footwork.path.ends + 1)
    u, v = way.own(footwork.path.at(ticks)).T
    is_in_it = (v > -room) & (np.hypot(u, v) < way.wide + room)
    if is_in_it[-1]:
        return
    tick = max(float(ticks[is_in_it].max(initial=since)), way.swing.ends)
    way.swing.hold(tick)
    if is_slammed:
        _latch(way, tick + FLUNG_SHUT_TICKS, 1)
    else:
        way.swing.key(tick + SHUTTING_TICKS, 0)


def _a_hand(way: Doorway) -> str:
    if side := hand_for(way.sheet.scenery, way.latch_hand):
        return side
    raise Refusal(f"no hand is free for {way.door.words}")


def _latch(way: Doorway, tick: float, amount: float) -> None:
    """A slammed door meets its frame at full speed, and the head jerks with the bang."""
    if amount >= SLAM:
        way.swing.key(tick - 1, way.angle / max(tick - way.swing.ends, 1.5))
        way.sheet.nods.append((tick + 2, np.radians([7, 0, 0])))
    way.swing.key(tick, 0)
