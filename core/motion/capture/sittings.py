"""Finds when a motion's performer sat on a seat, which no capture records. Lengths are in leg lengths.

Someone is seated if their hips rest well above the floor, and their feet and hands could not hold them there.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from core.body.rotations import Y, about_z, dot, from_quaternion, length, unit
from core.body.skeleton import Array
from core.motion.capture.motion import PARTS, Motion
from core.world.curves import blur, ease, runs

TRUNK, UPPER_ARM, FOREARM, THIGH = 0.55, 0.32, 0.29, 0.5
HIPS = (0.2, 0.95)
"""Their height on a seat, from a low step to a high stool. Lower down, someone sits on the floor."""
RESTING = 0.3
"""The hips' speed, a second."""
RAISED, LAP = np.radians([30, 52])
"""Of the thighs from hanging: their mean throughout a sitting, and both at some time in it."""
BEHIND = 0.03
"""The centre of mass is this far behind the ankles, which is over the very edge of the heels."""
LIFTED, PROPPED = 0.08, 0.2
"""A sole above the first bears nothing, and a wrist that is within the second of the floor may."""
STOOL = 0.7
"""With the hips above this, both feet may be on a rung."""
LEAST_S, LEAST_ON_RUNGS_S = 0.3, 0.9
SHIFTING = 0.12
"""Hips that rise less than this between two rests have not left the seat."""
LEVELS_OFF, LONGEST_RISE_S = 0.15, 1.5
"""Getting up ends when the hips rise slower than this, a second."""
LEAST_RISE_S = 0.5
LYING_S = 4.0
"""Whoever sits up this soon after lying, or before it, is on the floor or a bed."""


@dataclass(frozen=True, eq=False)
class Sitting:
    """Its times are the motion's frames. It includes `first` and `last`."""

    lowering: int
    """When the body starts down. It equals `first` if the motion opens seated."""
    first: int
    last: int
    risen: int
    """When it is up again. It equals `last` if the motion ends seated."""
    hips: Array
    """[3]: where they mostly are. The height is counted from a standing ankle's."""
    heading: float

    def share(self, frames: Array, margin: float = 0) -> Array:
        """From 0 to 1: how far the body is on the seat. With a `margin`, 1 from `lowering` to `risen`."""
        if margin:
            return ease((frames - self.lowering) / margin + 1) * ease((self.risen - frames) / margin + 1)
        down = ease((frames - self.first) / max(self.first - self.lowering, 1) + 1)
        return down * ease((self.last - frames) / max(self.risen - self.last, 1) + 1)


def seated_share(sittings: Sequence[Sitting], frames: Array) -> Array:
    return np.max([0.0 * frames, *(each.share(frames) for each in sittings)], axis=0)


def find_sittings(motion: Motion) -> list[Sitting]:
    hips, fps = motion.path * [1, 1, 0] + motion.hips, motion.fps
    if hips[:, 2].min() > HIPS[1]:
        return []
    velocity = np.gradient(blur(hips, round(0.1 * fps)), axis=0) * fps
    posed, borne, on_rungs, lying = _signs(motion)
    rests: list[list[int]] = []
    for first, end in runs(posed & (length(velocity) < RESTING)):
        since = rests[-1][1] - 1 if rests else 0
        if rests and np.ptp(hips[since : first + 1, 2]) < SHIFTING and posed[since:first].all():
            rests[-1][1] = end
        else:
            rests.append([first, end])
    near = round(LYING_S * fps)
    found = [
        _sitting(motion, hips, velocity[:, 2], first, end - 1)
        for first, end in rests
        if borne[first:end].sum() >= LEAST_S * fps or on_rungs[first:end].sum() >= LEAST_ON_RUNGS_S * fps
        if not lying[max(first - near, 0) : end + near].any()
    ]
    for before, after in pairwise(range(len(found))):
        if found[before].risen > found[after].lowering:
            top = (found[before].last + found[after].first) // 2
            found[before], found[after] = (
                replace(found[before], risen=top),
                replace(found[after], lowering=top),
            )
    return found


def _signs(motion: Motion) -> tuple[Array, Array, Array, Array]:
    """[F] of bool each: shaped like a sitter; too far back to stand; high up with no foot down; lying."""

    def hanging(*parts: str) -> Array:
        return -from_quaternion(motion.turns[:, [PARTS.index(part) for part in parts]])[..., 2]

    def both(part: str) -> Array:
        return hanging(f"{part}.L", f"{part}.R")

    hips, feet, thighs = motion.hips, motion.feet, both("thigh")
    trunk, knees = -unit(hanging("pelvis", "chest").sum(axis=1)), hips[:, None] + THIGH * thighs
    arms = UPPER_ARM * both("upper_arm") + FOREARM * both("forearm")
    wrists = (hips + TRUNK * trunk)[:, None] + arms
    raised = np.arccos(np.clip(-thighs[..., 2], -1, 1))
    posed = (HIPS[0] < hips[:, 2]) & (hips[:, 2] < HIPS[1]) & (raised.mean(axis=1) > RAISED)
    posed &= (trunk[:, 2] > 0.3) & (knees[..., 2].min(axis=1) > LIFTED)

    # The trunk with the head and arms, the thighs, and the shins, by their shares of the mass.
    centre = 0.62 * (hips + 0.6 * TRUNK * trunk) + (0.13 * (hips[:, None] + knees)).mean(axis=1)
    centre += (0.06 * (knees + feet)).mean(axis=1)
    lowest = feet[..., 2].min(axis=1)
    ahead = dot(feet - centre[:, None], (about_z(motion.path[:, 2]) @ -Y)[:, None])
    behind = np.where(feet[..., 2] < lowest[:, None] + LIFTED, ahead, np.inf).min(axis=1)
    unaided = (raised.min(axis=1) > LAP) & (wrists[..., 2].min(axis=1) > lowest + PROPPED)
    on_rungs = unaided & (lowest > LIFTED) & (hips[:, 2] > STOOL)
    # Someone who bends double on a chair has their back up.
    backs = from_quaternion(motion.turns[:, PARTS.index("chest")])[:, 2, 1]
    return posed, unaided & (behind > BEHIND), on_rungs, (trunk[:, 2] < 0.35) & (backs < 0.5)


def _sitting(motion: Motion, hips: Array, climb: Array, first: int, last: int) -> Sitting:
    end, least = len(hips) - 1, round(LEAST_RISE_S * motion.fps)

    def rise(frame: int, way: int) -> int:
        """The frame at which the hips are up, going this way in time from the seat."""
        frames = np.clip(frame + way * np.arange(least, round(LONGEST_RISE_S * motion.fps) + 1), 0, end)
        is_up = (hips[frames, 2] > hips[frame, 2] + SHIFTING) & (way * climb[frames] < LEVELS_OFF)
        return int(frames[np.argmax(is_up)] if is_up.any() else frames[-1])

    # A motion that opens or closes with a mere shift on the seat is seated to its end.
    first = 0 if first < least and np.ptp(hips[: first + 1, 2]) < SHIFTING else first
    last = end if end - last < least and np.ptp(hips[last:, 2]) < SHIFTING else last
    seated = slice(first, last + 1)
    heading = float(np.median(motion.path[seated, 2]))
    return Sitting(rise(first, -1), first, last, rise(last, 1), np.median(hips[seated], axis=0), heading)
