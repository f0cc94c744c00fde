"""Inertialization between moves: a move starts from the pose and velocity at which the last one ended."""

from collections.abc import Sequence

import numpy as np

from core.body.collision import ARM, PAIRS, segment_distance, touching_distances
from core.body.rotations import (
    X,
    about_z,
    from_quaternion,
    from_vector,
    inverse,
    length,
    slerp,
    to_vector,
)
from core.body.skeleton import INDEX, SIGN, Array
from core.motion.solve.arms.kinematics import LIMITS, arm_of
from core.motion.solve.legs.feet import SOLE, Foot, clear_floor, place_foot
from core.motion.solve.legs.ik import swivel_leg, swivel_line
from core.motion.tracks.goal_tracks import GoalTracks
from core.motion.tracks.pose_buffer import Pose
from core.motion.verbs.feet.travel import half_width
from core.motion.verbs.resume import LONG_AGO, resume_posture
from core.world.clip import Clip, Posed
from core.world.curves import ease
from core.world.world import Presence

BLEND_TICKS, BLEND_TICKS_PER_RADIAN = 15, 8
BLEND_TICKS_PER_M = 45
COAST_TICKS, FREEING_TICKS = 6, 5
"""The incoming velocity dies away over this long, and later passes are given their way over this."""
COASTS_FOR = 1.6
"""At its furthest, it has carried on about as far as in this many frames."""
PRESSING_M = 0.009
"""A coasting arm may press this far into the body."""
RECOVERY_TICKS = 9
MISPLACED_M, DOWN_M = 0.003, 0.002
STOPPING_TICKS, FURTHEST_STOP = 9, 0.22
"""Someone who is cut off under way stops in this time, or within this share of the leg's length."""
UNDER_WAY = np.array([0.003, 0.003, 0.01])
"""In a tick: along x and y, and turning."""


def _coasting(since: Array) -> Array:
    """How far a unit of velocity carries on after so many ticks. It slows gently at first, and ends at 0."""
    u = np.minimum(since / COAST_TICKS, 1)
    return since * (1 - u) ** 3 * (1 + 3 * u)


def _height(posed: Posed, side: str) -> float:
    """Of a foot on the last frame. Clear air under it counts for more than a raised heel."""
    lowest = min(posed.spot(f"{name}.{side}")[-1, 2] for name in SOLE)
    return float(posed.place(f"foot.{side}")[-1, 2] + (lowest > DOWN_M))


def _momentum(posed: Posed) -> dict[str, float]:
    """For each arm, the share of its speed that it can keep without hitting the body or the other arm."""
    ends = {name: posed.capsule(name) for name in posed.body.capsules}
    apart = segment_distance(*(np.stack([ends[pair[n]] for pair in PAIRS], axis=1) for n in (0, 1)))
    room = apart[-1] - list(touching_distances(posed.body).values()) + PRESSING_M
    shares = np.clip(room / np.maximum(COASTS_FOR * (apart[0] - apart[-1]), 1e-6), 0, 1)
    arms = {side: {f"{part}.{side}" for part in ARM} for side in SIGN}
    return {side: float(shares[[bool(arm & {*pair}) for pair in PAIRS]].min()) for side, arm in arms.items()}


class Transition:
    """Each pass makes its own motion, then adds its offset from the last move's end, which fades out.

    The offset is a quintic with no acceleration at the join, so neither a pose nor a speed jumps there.
    """

    def __init__(self, sheet: GoalTracks, presence: Presence) -> None:
        self.sheet, tail = sheet, presence.tail
        self.tail = tail if tail is not None and tail.body.look == presence.body.look else None
        resume_posture(sheet)
        for side, (shape, amount) in presence.hands.items():
            sheet.hands[side].append((LONG_AGO, LONG_AGO + 1, shape, amount))
        self.strays: dict[str, Foot] = {}
        """The last frames of each foot that is out of place, the higher first. Each takes a step home."""
        self.momentum = dict.fromkeys(SIGN, 1.0) if self.tail is None else _momentum(self.tail.posed)
        if self.tail is not None:
            stopped = self._come_to_rest(self.tail, presence) if presence.posture == "stand" else 0
            posed, back = self.tail.posed, about_z(-presence.heading)
            for side in sorted(SIGN, key=lambda side: _height(posed, side), reverse=True):
                toes = -to_vector(from_quaternion(self.tail.rotations[:, INDEX[f"toe3-1.{side}"]]))[:, 0]
                foot = Foot(
                    presence.to_own(posed.place(f"foot.{side}")), back @ posed.turn(f"foot.{side}"), toes
                )
                wanted = place_foot(sheet.footwork, side, np.zeros(1)).sole(presence.body, side)
                if length(foot.sole(presence.body, side)[-1] - wanted).max() > MISPLACED_M:
                    self.strays[side] = foot
            sheet.footwork.free_at = max(RECOVERY_TICKS * len(self.strays), stopped)

    def _come_to_rest(self, tail: Clip, presence: Presence) -> float:
        """Carry on a walk or a turn that was cut off, to a stop a little further on. Returns when that is."""
        footwork, frame = self.sheet.footwork, self.sheet.ticks(1)
        velocity = (tail.path[-1] - tail.path[0]) @ about_z(presence.heading) / frame
        if (np.abs(velocity) < UNDER_WAY).all():
            return 0
        ticks = min(
            STOPPING_TICKS, 2 * FURTHEST_STOP * presence.body.leg / max(float(length(velocity[:2])), 1e-6)
        )
        here, there = self.sheet.scenery.obstacles.clearance(np.outer([0, ticks / 2], velocity[:2]))
        if there < min(here, half_width(presence.body)):
            ticks /= 3
        for since in (-frame, *np.linspace(0, ticks, 7)):
            footwork.path.key(since - frame, velocity * (since - max(since, 0) ** 2 / (2 * ticks)))
        footwork.station = footwork.path.last
        footwork.first_plants = {side: footwork.plant(side, footwork.station) for side in SIGN}
        return ticks

    def _fading(self, ticks: Array, offset: Array, velocity: Array, duration: Array | float) -> Array:
        """[F, ...]: an offset that the last frame of the last move had, and its velocity, dying away."""
        since = (ticks + self.sheet.ticks(1)).reshape(-1, *[1] * offset.ndim)
        u = np.minimum(since / duration, 1)
        return offset * (1 - u) ** 3 * (1 + 3 * u + 6 * u**2) + velocity * _coasting(since)

    def _blended(
        self, own: Array, tail: Array, ticks: Array, ticks_per_unit: float, momentum: float = 1.0
    ) -> Array:
        """A track that carries on from the last two values of `tail`, with that share of their speed."""
        step = own[min(1, len(own) - 1)] - own[0]
        offset, velocity = (
            tail[-1] - (own[0] - step),
            (momentum * (tail[-1] - tail[0]) - step) / self.sheet.ticks(1),
        )
        duration = BLEND_TICKS + ticks_per_unit * float(np.abs(offset).max())
        return own + self._fading(ticks, offset, velocity, duration)

    def blend_bones(self, pose: Pose, ticks: Array, bones: Sequence[int], momentum: float = 1.0) -> None:
        if self.tail is None:
            return
        early = ticks[ticks < BLEND_TICKS + np.pi * BLEND_TICKS_PER_RADIAN]
        own, first = pose.local[: len(early), bones], inverse(pose.local[0, bones])
        # The difference is worked out on rotation vectors about the first frame, where they are small.
        start = to_vector(own[:2] @ first)[np.minimum(np.arange(len(early)), 1)]
        tail = to_vector(from_quaternion(self.tail.rotations[:, bones]) @ first)
        fading = self._blended(start, tail, early, BLEND_TICKS_PER_RADIAN, momentum) - start
        pose.local[: len(early), bones] = from_vector(fading) @ own

    def blend_pelvis(self, pose: Pose, ticks: Array) -> None:
        if self.tail is not None:
            pose.pelvis = self._blended(pose.pelvis, self.tail.pelvis, ticks, BLEND_TICKS_PER_M)

    def blend_knees(self, pose: Pose, ticks: Array) -> None:
        """Swivel each leg about the line from its hip to its ankle, which leaves the foot where it is."""
        if self.tail is None:
            return
        early = ticks[ticks < BLEND_TICKS + np.pi * BLEND_TICKS_PER_RADIAN]
        for side in SIGN:
            thigh, line = INDEX[f"upperleg01.{side}"], swivel_line(pose, side, len(early))
            hinges = (
                np.r_[from_quaternion(self.tail.rotations[:, thigh]), pose.local[: len(early), thigh][:2]] @ X
            )
            first = hinges[len(self.tail)]
            swivels = np.arctan2(np.cross(first, hinges) @ line[0], hinges @ first)
            tail, own = np.split(swivels, [len(self.tail)])
            own = own[np.minimum(np.arange(len(early)), 1)]
            fading = self._blended(own, tail, early, BLEND_TICKS_PER_RADIAN) - own
            swivel_leg(pose, side, fading[:, None] * line)

    def blend_arm(self, side: str, angles: Array, shrug: Array, ticks: Array) -> Array:
        """In the arm's own angles and before it is kept clear, so the blend too stays out of the body.

        The shoulder's `shrug` is blended in place.
        """
        if self.tail is None:
            return angles
        last, last_shrug = arm_of(self.sheet.body).read(self.tail.posed, side)
        shrug[:] = self._blended(shrug, last_shrug, ticks, BLEND_TICKS_PER_RADIAN, self.momentum[side])
        return np.clip(
            self._blended(angles, last, ticks, BLEND_TICKS_PER_RADIAN, self.momentum[side]), *LIMITS
        )

    def freedom(self, ticks: Array) -> Array:
        """[F] from 0 to 1: how far a later pass may change a frame without breaking the join."""
        return np.ones(len(ticks)) if self.tail is None else ease((ticks + 0.5) / FREEING_TICKS)

    def blend_face(self, pose: Pose, ticks: Array) -> None:
        if self.tail is not None:
            offset = self.tail.face[-1] - pose.face[0]
            pose.face = pose.face + self._fading(ticks, offset, 0 * offset, BLEND_TICKS / 2)

    def recover_feet(self, feet: dict[str, Foot], ticks: Array) -> None:
        """A move that was cut short, or keyed, can end mid-stride. The feet step home; they do not slide."""
        frame, body = self.sheet.ticks(1), self.sheet.body
        for order, (side, tail) in enumerate(self.strays.items()):
            foot, u = feet[side], np.clip((ticks + frame) / RECOVERY_TICKS - order, 0, 1)
            early = u < 1
            stray = Foot(tail.ankle[-1:], tail.turn[-1:], tail.toes[-1:])
            share, home = ease(u[early]), Foot(foot.ankle[early], foot.turn[early], foot.toes[early])
            # One that has only just come down has stopped.
            heights = tail.sole(body, side)[..., 2].min(axis=1)
            coast = _coasting(ticks[early] + frame)[:, None] / frame * (not heights[0] > DOWN_M > heights[-1])
            ankle = stray.ankle + share[:, None] * (home.ankle - stray.ankle)
            ankle += coast * (tail.ankle[-1] - tail.ankle[0])
            ankle[:, 2] += 0.02 * body.scale * np.sin(np.pi * share)
            turn = from_vector(coast * to_vector(stray.turn @ inverse(tail.turn[0])))
            toes = (
                stray.toes + share * (home.toes - stray.toes) + coast[:, 0] * (tail.toes[-1] - tail.toes[0])
            )
            step = Foot(ankle, turn @ slerp(stray.turn, home.turn, share), toes)
            # A foot that bears weight stays on the floor until its own step begins.
            stepping = np.maximum(ease(u[early] / 0.25), heights[-1] > DOWN_M)
            lowest, before = step.sole(body, side)[..., 2].min(axis=1), step.ankle[:, 2].copy()
            clear_floor(step, stray, home, body, side)
            step.ankle[:, 2] += (1 - stepping) * (before - lowest + heights[-1] - step.ankle[:, 2])
            foot.ankle[early], foot.turn[early], foot.toes[early] = step.ankle, step.turn, step.toes
