"""Starting from the pose and the velocity that the last move left, whatever the new program begins with."""

from collections.abc import Sequence

import numpy as np

from core.body.rotations import about_z, from_quaternion, from_vector, inverse, length, slerp, to_vector
from core.body.skeleton import INDEX, SIGN, Array
from core.motion.curves import ease, hermite
from core.motion.feet import Foot, clear_floor, place_foot
from core.motion.pose import Pose
from core.motion.sheet import Sheet
from core.motion.verbs.postures import change_posture
from core.motion.world import Presence

BLEND_TICKS, BLEND_TICKS_PER_RADIAN = 14, 6
COAST_TICKS = 5
"""The incoming velocity dies away over this long."""
RECOVERY_TICKS = 9
MISPLACED_M = 0.003
LONG_AGO = -1000


class Incoming:
    """Each pass makes its own motion, then adds the difference from the last move's end and lets it fade."""

    def __init__(self, sheet: Sheet, presence: Presence) -> None:
        self.sheet, tail = sheet, presence.tail
        self.tail = tail if tail is not None and tail.body.look == presence.body.look else None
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

    def _velocity(self, step: Array) -> Array:
        return step / self.sheet.ticks(1)

    def blend_bones(self, pose: Pose, ticks: Array, bones: Sequence[int]) -> None:
        if self.tail is None:
            return
        before, last = from_quaternion(self.tail.rotations[[-min(2, len(self.tail)), -1]][:, bones])
        offset = to_vector(last @ inverse(pose.local[0, bones]))
        duration = BLEND_TICKS + BLEND_TICKS_PER_RADIAN * float(length(offset).max())
        early = ticks[ticks < duration]
        fading = self._fading(early, offset, self._velocity(to_vector(last @ inverse(before))), duration)
        pose.local[: len(early), bones] = from_vector(fading) @ pose.local[: len(early), bones]

    def blend_pelvis(self, pose: Pose, ticks: Array) -> None:
        if self.tail is not None:
            before, last = self.tail.pelvis[[-min(2, len(self.tail)), -1]]
            offset = last - pose.pelvis[0]
            duration = BLEND_TICKS + 40 * float(length(offset))
            pose.pelvis = pose.pelvis + self._fading(ticks, offset, self._velocity(last - before), duration)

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
