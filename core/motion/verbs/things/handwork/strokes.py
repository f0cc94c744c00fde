"""Reads `strokes.toml`, and lays a stroke's keys out in time."""

import math
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, TypeVar

import numpy as np

from core.body.skeleton import Array
from core.motion.solve.arms.fingers import hand_shape
from core.motion.tracks.goal_tracks import GoalTracks
from core.motion.tracks.key_blending import Phrase
from core.motion.verbs.things.using import lasting
from core.program.schema import Beat
from core.world.expressions import face_of
from core.world.props import turned

WAY_TICKS, NEAR_TICKS = 17, 6
"""A hand takes the first to get to its work, and passes just short of it the second before."""
Value = TypeVar("Value")


@dataclass(frozen=True, eq=False)
class Key:
    ticks: float
    """From the key before."""
    at: Array
    turn: Array
    fingers: Array


@dataclass(frozen=True, eq=False)
class Stroke:
    """One way of handling a thing. `strokes.toml` explains the fields."""

    hand: Array
    keys: tuple[Key, ...] = ()
    moves: tuple[Key, ...] = ()
    times: int = 0
    where: Literal["held", "lying", "either"] = "either"
    other: Literal["idle", "steadies", "mirrors", "alternates"] = "idle"
    alone: bool = False
    apart: float = 0.0
    wide: bool = False
    slant: float | None = None
    aim: tuple[float, ...] = ()
    tools: Sequence[str] = ()
    origin: str = "shoulder"
    offset: tuple[float, ...] = (-0.2, -0.66, -0.5)
    near: tuple[float, ...] = ()
    presents: Literal["", "face", "tip"] = ""
    looks: Literal["work", "ahead", "free"] = "work"
    face: Mapping[str, float] | None = None
    knocks: bool = False
    at_tip: bool = False
    at_the_lips: bool = False
    holder: str = ""

    @property
    def takes_both(self) -> bool:
        return self.other in ("mirrors", "alternates")


def _keys(rows: Sequence[Sequence[Any]], shape: str) -> tuple[Key, ...]:
    keys = []
    for ticks, x, y, z, *more in rows:
        turn, fingers = more[0] if more else "", more[1] if more[1:] else shape
        curls = hand_shape(fingers) if isinstance(fingers, str) else np.array(fingers, float)
        keys.append(Key(ticks, np.array([x, y, z]) / 100, turned(turn), curls))
    return tuple(keys)


def _strokes() -> dict[str, Stroke]:
    table, found = tomllib.loads(Path(__file__).with_name("strokes.toml").read_text(encoding="utf-8")), {}
    for name, own in table.items():
        row = {**table.get(own.pop("like", ""), {}), **own}
        shape, hand = row.pop("shape", "tips"), turned(row.pop("hand", "x-90 y-72 x18 z-22"))
        keys, moves = (_keys(row.pop(each, ()), shape) for each in ("keys", "moves"))
        found[name] = Stroke(hand, keys, moves, **row)
    return found


STROKES: Mapping[str, Stroke] = _strokes()


@dataclass(frozen=True)
class Bout:
    """A stroke's time: the hands leave rest at `start`, and work from `there` until they leave."""

    stroke: Stroke
    start: float
    there: float
    leaves: float
    rounds: int

    @classmethod
    def of(
        cls, sheet: GoalTracks, beat: Beat, stroke: Stroke, start: float, way: float = WAY_TICKS
    ) -> "Bout":
        """A stroke that repeats goes on for the beat's `times` or `dur`, or under the line."""
        there, times = math.ceil(start + way), beat.arg("times")
        period = max(sum(key.ticks for key in keys) for keys in (stroke.keys, stroke.moves))
        leaves = lasting(sheet, beat, there, period * (times or stroke.times or 1))
        rounds = times or (max(round((leaves - there) / period), 1) if stroke.times else 1)
        return cls(stroke, start, there, max(there + rounds * period, leaves * (not stroke.times)), rounds)

    @property
    def end(self) -> float:
        return self.leaves + self.there - self.start

    def timed(
        self, keys: Sequence[Key], values: Sequence[Value], is_late: bool = False
    ) -> list[tuple[float, Value]]:
        """Each key's value at each of its ticks. A hand that `is_late` is half a round behind."""
        shift = len(keys) // 2 * is_late
        order = [(n + shift) % len(keys) for n in range(len(keys))] * self.rounds
        ticks = self.there + np.cumsum([0, *(keys[n].ticks for n in order)])
        first = order[-1] if self.stroke.times else order[0]
        found = [(float(tick), values[n]) for tick, n in zip(ticks, [first, *order], strict=True)]
        return found + [(self.leaves, found[-1][1])] * bool(self.leaves > ticks[-1])

    def phrase(self, keys: Sequence[tuple[float, Value]]) -> Phrase[Value]:
        return Phrase(self.start, keys, self.end, handling=True)

    def shape_fingers(self, sheet: GoalTracks, side: str, is_late: bool = False) -> None:
        keys = self.stroke.keys
        shapes = self.timed(keys, [key.fingers for key in keys], is_late)
        sheet.fingers[side].append(self.phrase([(self.there - NEAR_TICKS, shapes[0][1]), *shapes]))

    def absorb(self, sheet: GoalTracks) -> float:
        """They make no gesture meanwhile, and wear the stroke's face. Returns when it ends."""
        sheet.still.append((self.start, self.end))
        if self.stroke.face:
            face = face_of(self.stroke.face)
            sheet.faces.append(
                Phrase(self.there - 8, [(self.there, face), (self.leaves, face)], self.leaves + 8)
            )
        return self.end
