"""Inertialization between moves: a move starts from the pose and velocity at which the last one ended."""

from collections.abc import Sequence

import numpy as np

from core.body.rotations import about_z, from_quaternion, from_vector, inverse, length, slerp, to_vector
from core.body.skeleton import INDEX, SIGN, Array
from core.motion.solve.arms.kinematics import LIMITS, arm_of
from core.motion.solve.legs.feet import Foot, clear_floor, place_foot
from core.motion.tracks.goal_tracks import GoalTracks
from core.motion.tracks.pose_buffer import Pose
from core.motion.verbs.postures import change_posture
from core.motion.verbs.seat_fit import sit_down
from core.motion.verbs.seats import perch_on
from core.world.curves import ease, hermite
from core.world.world import Presence

BLEND_TICKS, BLEND_TICKS_PER_RADIAN = 14, 6
BLEND_TICKS_PER_M = 40
COAST_TICKS = 5
"""The incoming velocity dies away over this long."""
RECOVERY_TICKS = 9
MISPLACED_M = 0.003
LONG_AGO = -1000


class Transition:
    """Each pass makes its own motion, then adds its offset from the last move's end, which fades out."""

    def __init__(self, sheet: GoalTracks, presence: Presence) -> None:
        self.sheet, tail = sheet, presence.tail
        self.tail = tail if tail is not None and tail.body.look == presence.body.look else None
        if seat := sheet.scenery.seat:
            sit_down(sheet.footwork, LONG_AGO, perch_on(sheet.scenery, sheet.scenery.thing(seat)))
        else:
            change_posture(sheet.footwork, LONG_AGO, presence.posture)
        for side, (shape, amount) in presence.hands.items():
            sheet.hands[side].append((LONG_AGO, LONG_AGO + 1, shape, amount))
        self.strays: dict[str, Foot] = {}
        """The feet that are not where this posture has them, the higher first. Each takes a step there."""
        if self.tail is not None:
            posed, back = self.tail.posed, about_z(-presence.heading)
            for side in sorted(SIGN, key=lambda side: -posed.place(f"foot.{side}")[-1, 2]):
                toes = -to_vector(from_quaternion(self.tail.rotations[-1:, INDEX[f"toe3-1.{side}"]]))[:, 0]
                ankle = presence.to_own(posed.place(f"foot.{side}")[-1])[None]
                foot = Foot(ankle, back @ posed.turn(f"foot.{side}")[-1:], toes)
                wanted = place_foot(sheet.footwork, side, np.zeros(1))
                if (
                    length(foot.sole(presence.body, side) - wanted.sole(presence.body, side)).max()
                    > MISPLACED_M
                ):
                    self.strays[side] = foot
            sheet.footwork.free_at = RECOVERY_TICKS * len(self.strays)

    def _fading(self, ticks: Array, offset: Array, velocity: Array, duration: Array | float) -> Array:
        """[F, ...]: an offset that the last frame of the last move had, and its velocity, dying away."""
        since = (ticks + self.sheet.ticks(1)).reshape(-1, *[1] * offset.ndim)
        coast = hermite(np.minimum(since / COAST_TICKS, 1), 0 * offset, 0 * offset, velocity * COAST_TICKS, 0)
        return offset * (1 - ease(since / duration)) + coast

    def _blended(self, own: Array, tail: Array, ticks: Array, ticks_per_unit: float) -> Array:
        """A track that carries on from the last two values of `tail`."""
        step = own[min(1, len(own) - 1)] - own[0]
        offset, velocity = tail[-1] - (own[0] - step), (tail[-1] - tail[0] - step) / self.sheet.ticks(1)
        duration = BLEND_TICKS + ticks_per_unit * float(np.abs(offset).max())
        return own + self._fading(ticks, offset, velocity, duration)

    def blend_bones(self, pose: Pose, ticks: Array, bones: Sequence[int]) -> None:
        if self.tail is None:
            return
        early = ticks[ticks < BLEND_TICKS + np.pi * BLEND_TICKS_PER_RADIAN]
        own, first = pose.local[: len(early), bones], inverse(pose.local[0, bones])
        # The difference is worked out on rotation vectors about the first frame, where they are small.
        start = to_vector(own[:2] @ first)[np.minimum(np.arange(len(early)), 1)]
        tail = to_vector(from_quaternion(self.tail.rotations[:, bones]) @ first)
        fading = self._blended(start, tail, early, BLEND_TICKS_PER_RADIAN) - start
        pose.local[: len(early), bones] = from_vector(fading) @ own

    def blend_pelvis(self, pose: Pose, ticks: Array) -> None:
        if self.tail is not None:
            pose.pelvis = self._blended(pose.pelvis, self.tail.pelvis, ticks, BLEND_TICKS_PER_M)

    def blend_arm(self, side: str, angles: Array, shrug: Array, ticks: Array) -> Array:
        """In the arm's own angles and before it is kept clear, so the blend too stays out of the body.

        The shoulder's `shrug` is blended in place.
        """
        if self.tail is None:
            return angles
        last, last_shrug = arm_of(self.sheet.body).read(self.tail.posed, side)
        shrug[:] = self._blended(shrug, last_shrug, ticks, BLEND_TICKS_PER_RADIAN)
        return np.clip(self._blended(angles, last, ticks, BLEND_TICKS_PER_RADIAN), *LIMITS)

    def freedom(self, ticks: Array) -> Array:
        """[F] from 0 to 1: how far a later pass may change a frame without breaking the join."""
        return np.ones(len(ticks)) if self.tail is None else ease((ticks + 0.5) / COAST_TICKS)

    def blend_face(self, pose: Pose, ticks: Array) -> None:
        if self.tail is not None:
            offset = self.tail.face[-1] - pose.face[0]
            pose.face = pose.face + self._fading(ticks, offset, 0 * offset, BLEND_TICKS / 2)

    def recover_feet(self, feet: dict[str, Foot], ticks: Array) -> None:
        """A move that was cut short, or keyed, can end mid-stride. The feet step home; they do not slide."""
        for order, (side, stray) in enumerate(self.strays.items()):
            foot, body = feet[side], self.sheet.body
            u = np.clip((ticks + 1) / RECOVERY_TICKS - order, 0, 1)
            early = u < 1
            share, home = ease(u[early]), Foot(foot.ankle[early], foot.turn[early], foot.toes[early])
            ankle = stray.ankle + share[:, None] * (home.ankle - stray.ankle)
            ankle[:, 2] += 0.02 * body.scale * np.sin(np.pi * share)
            step = Foot(
                ankle, slerp(stray.turn, home.turn, share), stray.toes + share * (home.toes - stray.toes)
            )
            clear_floor(step, stray, home, body, side)
            foot.ankle[early], foot.turn[early], foot.toes[early] = step.ankle, step.turn, step.toes
