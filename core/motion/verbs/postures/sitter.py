"""Builds the keyframes of a pose for someone who sits, and tests them against the furniture."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from core.body.collision import LEGS, TRUNK, segment_distance, touching_distances
from core.body.rotations import Z, about_z, from_angles, inverse
from core.body.skeleton import NECK, SIGN, SPINE, Array
from core.motion.solve.legs.feet import lifted, place_foot, rolled_ankle
from core.motion.solve.legs.ik import solve_leg
from core.motion.solve.mannequin import AT_LAST
from core.motion.solve.trunk import NECK_SHARES, SPINE_SHARES
from core.motion.tracks.goal_tracks import GoalTracks
from core.motion.tracks.held_pose import Keyframe
from core.motion.tracks.pose_buffer import Pose
from core.motion.verbs.postures.held_poses import as_it_is
from core.world.clip import Posed

EASY_ANKLE, MOST_HIP = math.radians(28), math.radians(132)
UPPER_BODY, SAT_ON = (*TRUNK[2:], "head"), ("pelvis", "belly", "thigh.L", "thigh.R")
GRAZE_M, SKIMMING_M, FEET_APART = 0.006, 0.04, 1.15
"""The last is a share of the hips' width."""


class Sitter:
    """Places are from the station and in its axes, as a shift is. Angles are degrees."""

    def __init__(self, sheet: GoalTracks) -> None:
        footwork, body = sheet.footwork, sheet.body
        self.sheet, self.body, self.station, self.rest = sheet, body, footwork.station, as_it_is(footwork)
        self._hip = body.joint("upperleg01.L") * [0, 1, 1] - body.joint("root")
        self.hips = body.joint("root") + self.rest.shift + from_angles(self.rest.pelvis) @ self._hip
        """Midway between their joints."""
        self._turn = about_z(self.station[2])

    def own(self, points: Array) -> Array:
        """From the frame that the character starts in."""
        return (points - self.station * [1, 1, 0]) @ self._turn

    def outer(self, points: Array) -> Array:
        return points @ self._turn.T + self.station * [1, 1, 0]

    def trunk(
        self, at: float, hips: Array, pelvis: float, spine: float, head: float, turn: float = 0
    ) -> Keyframe:
        """With the feet where they are."""
        angles = np.radians([(pelvis, turn, 0), (spine, 0, 0), (head, 0, 0)])
        shift = hips - self.body.joint("root") - from_angles(angles[0]) @ self._hip
        return Keyframe(at, shift, angles[0], angles[1], angles[2], self.rest.lifts)

    def legs(self, key: Keyframe, ahead: float, height: float, rests: bool = False) -> Keyframe:
        """With the ankles so far ahead of its hips, and so high. If they rest, it is the heels that are."""
        body, footwork, turn = self.body, self.sheet.footwork, key.pelvis[1]
        hips = body.joint("root") + key.shift + from_angles(key.pelvis) @ self._hip
        below = hips[2] - height - rests * body.joint("foot.L")[2]
        shin = math.atan2(ahead, below) - math.acos(min(math.hypot(ahead, below) / body.leg, 1))
        pitch = -max(shin - EASY_ANKLE, 0)
        if rests:
            ankle = rolled_ankle(body, "L", np.array(pitch))[2]
            height += max(ankle, body.capsules["shin.L"].radius * (pitch < -0.5))
        lifts = []
        for side in SIGN:
            left = SIGN[side] * FEET_APART * max(body.stance, body.joint("upperleg01.L")[0])
            place = self.outer(hips * [1, 1, 0] + about_z(turn) @ [left, -ahead, height])
            offset = place - place_foot(footwork, side, AT_LAST).ankle[0]
            lifts.append([*offset, turn, pitch - footwork.pitch[side].last])
        return replace(key, lifts=np.array(lifts))

    def skimming(self, key: Keyframe) -> list[Keyframe]:
        """The way to it for feet that go from one place on the floor to another."""
        way = [between(self.rest, key, share, at) for share, at in ((0.1, 0.25), (0.9, 0.75))]
        return [*(replace(each, lifts=each.lifts + np.r_[SKIMMING_M * Z, 0, 0]) for each in way), key]

    def posed(self, keys: Sequence[Keyframe]) -> Posed:
        footwork, ticks = self.sheet.footwork, np.repeat(AT_LAST, len(keys))
        pose = Pose(self.body, np.tile(self.station, (len(keys), 1)))
        pose.set("root", from_angles(np.array([each.pelvis for each in keys])))
        pose.spread(SPINE, from_angles(np.array([each.spine for each in keys])), SPINE_SHARES)
        pose.spread(NECK, from_angles(np.array([each.head for each in keys])), NECK_SHARES)
        pose.pelvis += np.array([each.shift for each in keys])
        for number, side in enumerate(SIGN):
            lifts = np.array([each.lifts[number] for each in keys])
            solve_leg(pose, side, lifted(place_foot(footwork, side, ticks), lifts), footwork.knees_out.last)
        return pose.posed()

    def depths(self, posed: Posed, parts: Sequence[str]) -> Array:
        """[F]: how far those parts are inside the furniture or another person."""
        scenery = self.sheet.scenery
        solids, ends = (
            scenery.furniture + scenery.people,
            np.stack([posed.capsule(each) for each in parts], 1),
        )
        depths = solids.depths(ends, np.array([self.body.capsules[each].radius for each in parts]))
        is_sat_on = np.outer(np.isin(parts, SAT_ON), [each == scenery.seat for each in solids.names])
        return np.where(is_sat_on, -1, depths).max(axis=(1, 2), initial=-1)

    def fits(self, way: Sequence[Keyframe]) -> bool:
        """Whether the whole way is clear, and folds them no further than they can go."""
        keys = [self.rest, *way]
        steps = zip(keys, way, strict=False)
        posed = self.posed([keys[0], *(between(a, b, u, 0) for a, b in steps for u in (0.33, 0.67, 1))])
        _, y, z = (inverse(posed.turn("root")) @ posed.turn("upperleg01.L"))[..., 2].T
        upper, legs = self.depths(posed, UPPER_BODY), self.depths(posed, LEGS)
        is_clear = all(each.max() <= max(GRAZE_M, each[0]) for each in (upper, legs))
        touching, thigh = touching_distances(self.body), posed.capsule("thigh.L")
        gaps = [
            segment_distance(thigh, posed.capsule(part)) - touching["thigh.L", part] for part in UPPER_BODY
        ]
        is_clear &= bool(np.min(gaps) > -GRAZE_M)
        return is_clear and bool(np.arctan2(y, z).max() < MOST_HIP)


def between(first: Keyframe, last: Keyframe, share: float, at: float) -> Keyframe:
    names = "shift", "pelvis", "spine", "head", "lifts"
    shift, pelvis, spine, head, lifts = (
        getattr(first, name) + share * (getattr(last, name) - getattr(first, name)) for name in names
    )
    return Keyframe(at, shift, pelvis, spine, head, lifts)
