"""Detects walks, runs, turns, jumps and postures from a clip's root path and pelvis."""

import math
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise

import numpy as np
from scipy.signal import find_peaks

from core.body.body import REFERENCE_LEG_M
from core.body.skeleton import Array
from core.lab.judge.asks import Ask
from core.lab.judge.events import Event
from core.lab.judge.tracks import Seen
from core.world.curves import bridged_runs

LEGS = frozenset({"legs"})
BEARINGS = {
    None: 0,
    "ahead": 0,
    "left": 90,
    "right": -90,
    "behind": 180,
    "ahead_left": 45,
    "ahead_right": -45,
}
NEAR_M, NEAR_SHARE, JUMP_NEAR_M = 0.25, 0.1, 0.2
BEARING_DEG, TURN_DEG = 20, 12
SIDEWAYS_DEG = 25, 135
CLEAR_M, CLEAR_DEG = 0.18, 10
STEP_M = {"walk": (0.45, 0.9), "run": (0.8, 1.4)}
USUAL_MS = {"walk": (0.85, 1.15), "run": (2.45, 3.2)}
"""Slow is below the first and fast above the second, on the body that programs are written for."""
FULL_SPEED_M = {"walk": 1.5, "run": 8.0}
"""Over less than this, nobody gets up to speed."""
AIRBORNE_M = 0.008
LOWEST_JUMP_M = 0.05
ADJOINING_S = 0.7
SPLIT_FRAMES = 3
STEERING_DEG = 40
"""A smaller change of course is not what "turns" means."""
IN_STRIDE = 0.25
"""A turn is part of a walk if the body travels for more than this share of it."""
LADDER = ("stand", "crouch", "sit", "lie")
"""A body passes through these in turn on its way down and up."""


class Legs:
    """The path cut into movements, each a start and a stop frame."""

    def __init__(self, seen: Seen) -> None:
        self.seen, self.place = seen, seen.clip.path[:, :2]
        self.speed = seen.speed
        self.flying = (seen.clearance > AIRBORNE_M) & (seen.drop < 0.3)
        self.rise = -seen.drop * seen.clip.body.leg
        self.jumps = [
            (start, stop)
            for start, stop in bridged_runs(self.flying, 3)
            if self.rise[start:stop].max() - self.rise[0] > LOWEST_JUMP_M and self._feet_together(start, stop)
        ]
        self.travels = [
            (start, stop)
            for start, stop in _movements(self.speed, 0.04)
            if self.metres(start, stop) > CLEAR_M and not any(start < b and a < stop for a, b in self.jumps)
        ]
        turning = [
            (start, stop)
            for start, stop in _movements(seen.turning, 2)
            if abs(self.degrees(start, stop)) > CLEAR_DEG
        ]
        moving = np.zeros(seen.frames, dtype=bool)
        for start, stop in self.travels:
            moving[start:stop] = True
        self.bends = [(start, stop) for start, stop in turning if moving[start:stop].mean() > IN_STRIDE]
        """Turns that are made in setting off, in stride or in arriving."""
        self.turns = [each for each in turning if each not in self.bends]
        """And those made on the spot."""

    def _feet_together(self, start: int, stop: int) -> bool:
        left, right = (self.seen.posed.place(f"foot.{side}")[(start + stop) // 2] for side in "LR")
        return bool(np.abs(self.seen.unturn[start] @ (left - right))[1:].max() < 0.1)

    def metres(self, start: int, stop: int) -> float:
        return math.dist(self.place[start], self.place[stop - 1])

    def degrees(self, start: int, stop: int) -> float:
        return float(self.seen.heading[stop - 1] - self.seen.heading[start])

    def gait(self, start: int, stop: int) -> str:
        return "run" if self.flying[start:stop].any() else "walk"

    @cached_property
    def visits(self) -> list[tuple[int, int, str]]:
        """Each stay in a posture, in order."""
        names = self.seen.postures
        return sorted(
            (*run, name) for name in (*LADDER, "kneel") for run in bridged_runs(names == name, bridge=3)
        )

    def around(self, start: int, stop: int) -> tuple[int, int]:
        """When the body last stood before these frames, and when it next does."""
        upright = [(a, b) for a, b, name in self.visits if name == "stand"]
        begin = max((b for _, b in upright if b <= start), default=0)
        return begin, min((a for a, _ in upright if a >= stop), default=self.seen.frames)

    def travel(self, ask: Ask, before: Event | None, then: Ask | None) -> Iterator[Event]:
        """`before` is what the legs last did. If `then` goes on from it, it may end in mid-stride."""
        flows, since = then is not None and then.do in (ask.do, "turn"), before.stop if before else 0
        for first, last in self.travels:
            start = max(first, since)
            stops = [last, *(range(start + SPLIT_FRAMES, last, SPLIT_FRAMES) if flows else ())]
            for stop in (each for each in stops if each > start and self.metres(start, each) > CLEAR_M):
                opening = min([start, *(max(a, since) for a, b in self.bends if a < start < b)])
                for begin in (opening, *self._turns_before(opening, since)):
                    facing, course = self._facing(before, begin), self._course(start, stop)
                    fault = self._strays(ask, facing, start, stop)
                    bend = self._bend_at(stop) if stop == last and not (then and then.do == "turn") else None
                    if bend and abs(turned := self.seen.heading[bend[1] - 1] - course) > BEARING_DEG:
                        fault = fault or f"turns {abs(turned):.0f}°, which was not asked"
                    yield Event(begin, begin, stop, stop, LEGS, fault=fault, facing=course)

    def _course(self, start: int, stop: int) -> float:
        """The bearing from one frame's place to another's, counted on from the heading between them."""
        (x, y), heading = self.place[stop - 1] - self.place[start], self.seen.heading[(start + stop) // 2]
        return float(heading + math.remainder(math.degrees(math.atan2(x, -y)) - heading, 360))

    def _bend_at(self, frame: int) -> tuple[int, int] | None:
        near = self.seen.count(ADJOINING_S)
        found = (each for each in self.bends if each[0] - near <= frame <= each[1] + near)
        return min(found, key=lambda each: max(each[0] - frame, frame - each[1]), default=None)

    def _facing(self, before: Event | None, frame: int) -> float:
        """The heading that the next thing counts from. In a bend, that is where the last thing left it."""
        if before and before.facing is not None and frame - before.stop <= self.seen.count(ADJOINING_S):
            return (
                before.facing
                if self._bend_at(frame)
                else float(self.seen.heading[min(frame, self.seen.frames - 1)])
            )
        return float(self.seen.heading[frame])

    def _turns_before(self, start: int, since: int) -> Iterator[int]:
        """Where the body may have begun to turn, to go the way that it sets off at `start`."""
        begin = start
        for first, last in reversed(self.turns):
            first = max(first, since)
            adjoins = first < min(begin, last - SPLIT_FRAMES) and begin - last < self.seen.count(ADJOINING_S)
            if adjoins and np.abs(np.diff(self.seen.heading[first:start])).sum() < 180 + TURN_DEG:
                yield (begin := first)

    def _strays(self, ask: Ask, facing: float, start: int, stop: int) -> str:
        metres = self.metres(start, stop)
        if (gait := self.gait(start, stop)) != ask.do:
            return f"{gait}s where it should {ask.do}"
        if ask.at or ask.way == "home":
            ahead, left = (ask.at or (0, 0))[:2]
            if (miss := math.dist(self.place[stop - 1], (left, -ahead))) > NEAR_M:
                return f"ends {miss:.1f} m from where it should"
        else:
            off = self._course(start, stop) - facing - BEARINGS[ask.way]
            if abs(off := (off + 180) % 360 - 180) > BEARING_DEG:
                return f"{ask.do}s {abs(off):.0f}° off course"
        if ask.metres is not None and abs(metres - ask.metres) > max(NEAR_M, NEAR_SHARE * ask.metres):
            return f"{ask.do}s {metres:.1f} m, not {ask.metres:g}"
        size, (short, long) = self.seen.clip.body.leg / REFERENCE_LEG_M, STEP_M[ask.do]
        if ask.steps and not short * min(size, 1) - 0.02 <= metres / ask.steps <= long * max(size, 1) + 0.02:
            return f"{metres:.1f} m is not {ask.steps} steps"
        speed, (slow, fast) = np.percentile(self.speed[start:stop], 75), USUAL_MS[ask.do]
        fast *= min(metres / FULL_SPEED_M[ask.do], 1) ** 0.6
        if {"slow": speed > slow * size**0.5, "fast": speed < fast * size**0.5}.get(ask.pace or ""):
            return f"{ask.do}s at {speed:.1f} m/s, which is not {ask.pace}"
        return ""

    def turn(self, ask: Ask, before: Event | None, then: Ask | None) -> Iterator[Event]:
        """`before` is what the legs last did. If `then` turns as well, it may take over in mid-turn."""
        flows = then is not None and (then.do == "turn" or then.way not in (None, "ahead") or bool(then.at))
        yield from self._turns_on_the_spot(ask, before.stop if before else 0, flows)
        yield from self._turns_in_stride(ask, before, flows or (then is not None and then.do != "jump"))

    def _turns_in_stride(self, ask: Ask, before: Event | None, walks_on: bool) -> Iterator[Event]:
        """Each counts as made at one frame, so that the walks before and after it keep their whole lengths.

        If the body `walks_on`, any heading on the way round will do: that walk is then held to it.
        """
        since = before.stop if before else 0
        for first, last in self.bends:
            if last + self.seen.count(ADJOINING_S) < since:
                continue
            frame = (
                since
                if first <= since
                else min([first, *(max(a, since) for a, b in self.travels if a < first < b)])
            )
            facing = self._facing(before, min(frame, self.seen.frames - 1))
            headings = self.seen.heading[range(last - 1, first if walks_on else last - 2, -1)]
            if abs(headings[0] - facing) < (STEERING_DEG if walks_on and ask.deg is None else CLEAR_DEG):
                continue
            fitting = [each for each in headings if _turned_right(ask, (each - facing) / (ask.times or 1))]
            for heading in fitting[::SPLIT_FRAMES] or headings[:1]:
                fault = "" if fitting else _instead(heading - facing)
                yield Event(
                    min(first, frame),
                    frame,
                    frame,
                    last,
                    fault=fault,
                    facing=heading,
                    parts=frozenset({"heading"}),
                )

    def _turns_on_the_spot(self, ask: Ask, since: int, flows: bool) -> Iterator[Event]:
        """A wide turn is made in several goes."""
        turns = [(max(first, since), last) for first, last in self.turns if last - SPLIT_FRAMES > since]
        for index, (start, _) in enumerate(turns):
            stop, way = start, self.degrees(*turns[index])
            for first, last in turns[index:]:
                if first - stop > self.seen.count(ADJOINING_S) or self.degrees(first, last) * way < 0:
                    break
                stop, degrees = last, self.degrees(start, last)
                fits = _turned_right(ask, degrees / (ask.times or 1))
                yield Event(start, start, stop, stop, LEGS, fault="" if fits else _instead(degrees))
                for cut in range(first + 1, last) if flows else ():
                    if _turned_right(ask, self.degrees(start, cut) / (ask.times or 1)):
                        yield Event(start, start, cut, cut, LEGS)

    def jump(self, ask: Ask) -> Iterator[Event]:
        for start, stop in self.jumps:
            begin, end = self.leap(start, stop)
            height, metres = self.rise[start:stop].max() - self.rise[0], self.metres(begin, end)
            fault = ""
            if ask.height is not None and abs(height - ask.height) > max(0.05, 0.25 * ask.height):
                fault = f"jumps {height:.2f} m high, not {ask.height:g}"
            elif ask.metres is not None and abs(metres - ask.metres) > JUMP_NEAR_M:
                fault = f"jumps {metres:.1f} m ahead, not {ask.metres:g}"
            yield Event(begin, start, stop, end, LEGS, fault=fault)

    def leap(self, start: int, stop: int) -> tuple[int, int]:
        """A flight with its gathering and its landing."""
        around = self.seen.count(0.5)
        return max(start - around, 0), min(stop + around, self.seen.frames)

    def posture(self, name: str) -> Iterator[Event]:
        if name != "stand":
            for start, stop, each in self.visits:
                if each == name:
                    begin, end = self.around(start, stop)
                    yield Event(begin, start, stop, end, frozenset({name}))
            return
        for (_, left, before), (start, _, each) in pairwise(self.visits):
            if each == "stand" and before != "stand":
                yield Event(left, start, start + 1, min(start + self.seen.count(0.3), self.seen.frames))


def _movements(rate: Array, least: float) -> list[tuple[int, int]]:
    """Runs of movement, cut where it all but stops."""
    found: list[tuple[int, int]] = []
    for start, stop in bridged_runs(rate > least):
        part = rate[start:stop]
        lulls, shapes = find_peaks(-part, prominence=least)
        cuts = start + lulls[part[lulls] < 0.6 * shapes["prominences"]]
        found += pairwise([start, *cuts.tolist(), stop])
    return found


def _instead(degrees: float) -> str:
    return f"turns {abs(degrees):.0f}° {'left' if degrees > 0 else 'right'} instead"


def _turned_right(ask: Ask, degrees: float) -> bool:
    side = {"left": 1, "right": -1}.get(ask.way or "")
    wanted = ask.deg if ask.deg is not None else {"around": 180, "spin": 360}.get(ask.way or "")
    if wanted is None:
        return side is None or SIDEWAYS_DEG[0] <= side * degrees <= SIDEWAYS_DEG[1] + 1
    if side:
        return abs(side * degrees - abs(wanted)) <= TURN_DEG
    return abs(abs(degrees) - abs(wanted) if wanted % 180 == 0 else degrees - wanted) <= TURN_DEG
