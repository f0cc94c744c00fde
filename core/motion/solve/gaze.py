"""The gaze pass: turns the eyes to a target first, then the head, and last and least the chest."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from core.body.rotations import apply, from_angles, inverse, wrap
from core.body.skeleton import CHEST, SIGN, Array
from core.motion.solve.trunk import Carriage
from core.motion.tracks.goal_tracks import Glance, GoalTracks
from core.motion.tracks.held_pose import HEAD_DOWN
from core.motion.tracks.key_blending import Phrase, follow, layer, weave
from core.motion.tracks.pose_buffer import Pose
from core.world.clip import Posed
from core.world.curves import blur, ease, swell

EYE_LIMITS = np.radians([[-18, -32], [26, 32]])
EYE_SHARES = np.radians([13, 24])
"""Of a wide look, down and sideways, the eyes keep about this much to themselves."""
WIDEST = np.radians([85, 150])
CHEST_JOINS_AT = np.radians(25)
OUT_OF_SIGHT = np.radians(75), np.radians(115)
"""Someone is let go between these bearings."""
ATTENTIVE_HEAD = 0.65
"""How much of the style's own carriage of the head gives way to facing someone."""


@dataclass(frozen=True)
class _Follower:
    """In ticks; `per_radian` is added for each radian of the look."""

    delay: float
    least: float
    per_radian: float


EYES, HEAD, CHEST_FOLLOWS = _Follower(0, 3, 0), _Follower(1, 7, 3.5), _Follower(2, 10, 3)


def _bearings(posed: Posed, bone: str, target: Array, frames: slice = slice(None)) -> Array:
    """[F, 2]: how far down and left a target lies from between the eyes, in a bone's axes."""
    eyes = (posed.place("eye.L")[frames] + posed.place("eye.R")[frames]) / 2
    x, y, z = apply(inverse(posed.turn(bone)[frames]), target - eyes).T
    return np.column_stack([np.arctan2(-z, np.hypot(x, y)), np.arctan2(x, -y)])


def _unwound(posed: Posed, glance: Glance, frames: slice, arrival: int) -> Array:
    """A glance's bearings from the chest, which stay on one side when the target passes behind."""
    bearings = _bearings(posed, CHEST, np.array(glance.target), frames)
    turn = np.unwrap(bearings[:, 1])
    at = arrival - frames.start
    bearings[:, 1] = turn + wrap(turn[at]) - turn[at]
    return np.clip(bearings, -WIDEST, WIDEST)


class Gaze:
    """`partner` [F, 3] is whose eyes they meet when no beat says otherwise."""

    def __init__(self, sheet: GoalTracks, ticks: Array, partner: Array | None, before: Posed) -> None:
        self.sheet, self.ticks, self.partner, self.before = sheet, ticks, partner, before
        self.glances = sheet.glances + [
            each
            for each in sheet.glimpses
            if not any(other.start < each.end and each.start < other.end for other in sheet.glances)
        ]
        self.attention = np.zeros(len(ticks))
        self.bearings = np.zeros((len(ticks), 2))
        if partner is not None:
            self.bearings = _bearings(before, CHEST, partner)
            near, far = OUT_OF_SIGHT
            self.attention = blur(ease((far - np.abs(self.bearings[:, 1])) / (far - near)), sheet.frames(7))
            self.bearings = blur(np.clip(self.bearings, -near, near), sheet.frames(2))
            hidden = [each.lasts for each in sheet.footwork.poses if each.name == HEAD_DOWN]
            for start, end in (*sheet.absent, *hidden):
                self.attention *= 1 - swell(ticks, start, 8, end, 8)

    def _track(
        self, follower: _Follower, rest: Array, value: Callable[[Glance, slice, slice], Array]
    ) -> Array:
        phrases = []
        for glance in self.glances:
            at = min(self.sheet.frame(glance.start + 8), len(self.ticks) - 1)
            width = float(np.linalg.norm(_unwound(self.before, glance, slice(at, at + 1), at)))
            way = follower.least + follower.per_radian * width
            start, end = (
                glance.start + follower.delay,
                glance.end + follower.delay - (5 if follower is EYES else 0),
            )
            leave = max(end - way, start + way + 2)
            phrases.append(Phrase(start, [(start + way, glance), (leave, glance)], leave + way))
        return follow(weave(phrases), self.ticks, rest, value)

    def turn_head_and_chest(self, carriage: Carriage) -> Array:
        """Returns [F]: the share of the chest's own turning that the head now undoes."""

        def wanted(glance: Glance, frames: slice, held: slice) -> Array:
            bearings = blur(_unwound(self.before, glance, frames, held.start), 2)
            return glance.amount * np.column_stack([bearings, np.ones(len(bearings))])

        attention = self.attention * (1 - 0.7 * carriage.running)
        rest = (
            np.column_stack([self.bearings * [0.8, 1], np.full(len(attention), ATTENTIVE_HEAD)])
            * attention[:, None]
        )
        nod, turn, _ = self._track(CHEST_FOLLOWS, rest, wanted).T
        beyond = np.sign(turn) * np.maximum(np.abs(turn) - CHEST_JOINS_AT, 0)
        chest = np.column_stack([0.1 * nod, 0.06 * turn + 0.3 * beyond])
        chest *= ((1 - carriage.lying) * (1 - carriage.exact) * (1 - 0.6 * carriage.leaning))[:, None]
        carriage.spine[:, :2] += chest
        look = self._track(HEAD, rest, wanted)
        carriage.head[:, :2] *= 1 - look[:, 2:]
        carriage.head[:, :2] += look[:, :2] - EYE_SHARES * np.tanh(look[:, :2] / (4 * EYE_SHARES)) - chest
        for glance in self.sheet.glances:
            if not any(
                0 <= other.start - glance.start < 22 and other is not glance for other in self.sheet.glances
            ):
                self.sheet.want("gaze", "head", glance.start, glance.end, *glance.target, glance.amount)
        return 0.75 * np.minimum(look[:, 2] / ATTENTIVE_HEAD, 1)

    def turn_eyes(self, pose: Pose, posed: Posed) -> Array:
        """Aim the eyes from where the head has got to. Returns how far down they look, for the lids."""

        def aimed(target: Array, frames: slice = slice(None)) -> Array:
            return np.clip(_bearings(posed, "head", target, frames), *EYE_LIMITS)

        rest = _saccades(self.sheet, self.ticks) * (1 - 0.6 * self.attention)[:, None]
        if self.partner is not None:
            rest += _bearings(posed, "head", self.partner).clip(*(2 * EYE_LIMITS)) * self.attention[:, None]
        rest = np.clip(rest + self.sheet.base.eyes.at(self.ticks), *EYE_LIMITS)
        look = self._track(EYES, rest, lambda glance, frames, _: aimed(np.array(glance.target), frames))
        look = layer(self.sheet.eyes, self.ticks, look)
        for side in SIGN:
            pose.set(f"eye.{side}", from_angles(np.column_stack([look, np.zeros(len(look))])))
        return look[:, 0]


def _saccades(sheet: GoalTracks, ticks: Array) -> Array:
    """Eyes at rest hop between nearby points."""
    rng = sheet.random("saccades")
    draws = rng.uniform(-1, 1, (int(ticks[-1] / 14) + 2, 3))
    return blur(draws[np.searchsorted(np.cumsum(28 + 14 * draws[:, 2]), ticks), :2], 1) * np.radians([2, 5])
