"""Retargets a motion to one body's bones, and blends it with the compiler's pose on the same frames."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from core.body.collision import ARM
from core.body.rotations import X, about_z, apply, inverse, length, slerp, to_vector, twist_about_z
from core.body.skeleton import INDEX, NECK, SIGN, SPINE, Array
from core.motion.capture.depenetrate import lean_clear, parting, step_over, uncross, unfold
from core.motion.capture.fingers import matching_turns
from core.motion.capture.foot_lock import lift_clear, pinned_foot
from core.motion.capture.knees import match_knees
from core.motion.capture.playback import Playing
from core.motion.solve.arms.clearance import keep_clear
from core.motion.solve.arms.fingers import finger_bones
from core.motion.solve.arms.kinematics import MIDDLE, ROLL, TWIST, arm_angles, arm_of, wrist_angles
from core.motion.solve.arms.obstacles import Obstacles
from core.motion.solve.legs.feet import Foot
from core.motion.solve.legs.ik import lower_pelvis, solve_leg
from core.motion.solve.trunk import NECK_SHARES, SPINE_SHARES
from core.motion.tracks.goal_tracks import GoalTracks
from core.motion.tracks.key_blending import Phrase
from core.motion.tracks.pose_buffer import MIRROR, Pose
from core.world.clip import Posed
from core.world.curves import TICKS_PER_S, cover, ease, swell

STANCE_FOLLOWS_HIPS = 0.7
"""Of the width that these hips have over the performer's, the feet take this share."""
FIRST_STEP, SECOND_STEP = (0.1, 0.55), (0.55, 1.0)
"""As shares of a blend: one foot steps while the other stands, and both are down before a move ends."""
STEP_HEIGHT_M = 0.035
SINKS_M = 0.01
"""Flesh and clothes give this much on the floor."""
FLOOR_ROUNDS, PARTINGS = 3, 6
ARM_YIELDS_TICKS = 6
WRAPS_FROM = np.radians(140)


class Retarget:
    """`pose` holds just the frames at `ticks`, and is changed in place. `fps` is their rate."""

    def __init__(
        self, playing: Playing, pose: Pose, sheet: GoalTracks, ticks: Array, fps: float | None = None
    ) -> None:
        self.fps, self.seated = fps or sheet.fps, playing.seated(ticks)
        self.playing, self.pose, self.sheet, self.ticks = playing, pose, sheet, ticks
        self.seconds, self.share, self.compiled = playing.seconds(ticks), playing.share(ticks), pose.posed()
        facing = about_z(playing.station[2])
        self.turns = {part: facing @ turn for part, turn in playing.motion.turns_at(self.seconds).items()}
        self._under = playing.path(ticks) * [1, 1, 0]

    def _track(self, track: Array) -> Array:
        return self.playing.motion.at(track, self.seconds)

    def _frames(self, ticks: float) -> int:
        """A radius for smoothing."""
        return max(1, round(ticks * self.fps / TICKS_PER_S))

    def trunk(self) -> None:
        pose, body, turns, back = self.pose, self.pose.body, self.turns, about_z(-self.pose.path[:, 2])
        hips = self._under + self.playing.scaled(self._track(self.playing.motion.hips))
        hips[:, 2] += body.joint("foot.L")[2]
        root = hips + turns["pelvis"] @ (body.joint("root") - body.joint("upperleg01.L") * [0, 1, 1])
        pose.pelvis += self.share[:, None] * (apply(back, root - pose.path * [1, 1, 0]) - pose.pelvis)
        pose.set("root", slerp(pose.local[:, 0], back @ turns["pelvis"], self.share))
        for bones, shares, below, above in (
            (SPINE, SPINE_SHARES, "pelvis", "chest"),
            (NECK, NECK_SHARES, "chest", "head"),
        ):
            columns = [INDEX[bone] for bone in bones]
            compiled = pose.local[:, columns]
            pose.spread(bones, inverse(turns[below]) @ turns[above], shares)
            pose.local[:, columns] = slerp(compiled, pose.local[:, columns], self.share[:, None])

    def legs(self) -> None:
        pose, still = self.pose, np.zeros(len(self.ticks))
        feet = self._feet()
        hinges = {
            side: slerp(self.compiled.turn(f"upperleg01.{side}"), self.turns[f"thigh.{side}"], self.share) @ X
            for side in SIGN
        }
        if (knees := self.playing.motion.knees) is not None:
            # Until a blend has nearly ended, the feet are not where the performer's were.
            share = ease(4 * self.share - 3) * (1 - self.seated)
            match_knees(pose, feet, self._track(knees), share, self._frames(1))
        lower_pelvis(pose, self.sheet, feet, still, self.seated)
        for left in reversed(range(FLOOR_ROUNDS)):
            for side in SIGN:
                solve_leg(pose, side, feet[side], hinge=hinges[side])
            sunk = np.maximum(-_lowest(pose.posed()) - SINKS_M, 0)
            if not (left and sunk.any()):
                break
            # A deeper trunk or thicker legs than the performer's would go through the floor.
            pose.pelvis[:, 2] += cover(sunk, self._frames(2))
        uncross(pose, feet, hinges, self._frames(3))
        unfold(pose, self._frames(4))
        if self.playing.sittings:
            furniture = self.sheet.scenery.furniture.near(pose.path, pose.body.height / 2)
            lean_clear(pose, furniture, np.minimum(3 * self.share, 1) * (self.seated > 0), self._frames(5))

    def _feet(self) -> dict[str, Foot]:
        playing, body, motion = self.playing, self.pose.body, self.playing.motion
        wider = STANCE_FOLLOWS_HIPS * (body.joint("upperleg01.L")[0] - motion.hip_width * body.leg)
        ankles, planted = playing.scaled(self._track(motion.feet)), self._track(motion.planted) > 0.5
        # The foot that bears the weight is the first to take its place, and the last to leave it.
        ends = motion.at(motion.feet, playing.seconds(np.array([playing.start, playing.end])))[..., 2].argmin(
            axis=1
        )
        left, apart = self.turns["pelvis"] @ X * [1, 1, 0], np.full(len(self.ticks), wider)
        feet = {}
        for _ in range(PARTINGS):
            for n, (side, sign) in enumerate(SIGN.items()):
                ankle = self._under + ankles[:, n] + sign * apart[:, None] * left
                foot = pinned_foot(body, side, ankle, self.turns[f"foot.{side}"], planted[:, n], self.fps)
                entering = FIRST_STEP if ends[0] == n else SECOND_STEP
                leaving = FIRST_STEP if ends[1] == n else SECOND_STEP
                feet[side] = self._stepped(foot, side, playing.share(self.ticks, entering, leaving))
            if not (wanted := parting(body, feet, left, self._frames(8))).any():
                break
            apart = apart + wanted
        step_over(body, feet, self._frames(3))
        return feet

    def _stepped(self, foot: Foot, side: str, share: Array) -> Foot:
        """A foot steps between where the compiler has it and where the motion does. It never slides there."""
        ankle, turn = self.compiled.place(f"foot.{side}"), self.compiled.turn(f"foot.{side}")
        toes = -to_vector(self.pose.local[:, INDEX[f"toe3-1.{side}"]])[:, 0]
        step = Foot(
            ankle + share[:, None] * (foot.ankle - ankle),
            slerp(turn, foot.turn, share),
            toes + share * (foot.toes - toes),
        )
        size = np.minimum(length(foot.ankle - ankle) / (0.2 * self.pose.body.leg), 1)
        step.ankle[:, 2] += STEP_HEIGHT_M * self.pose.body.scale * size * np.sin(np.pi * share)
        lift_clear(step, (share > 0) & (share < 1), self.pose.body, side)
        return step

    def arms(self) -> None:
        """In the arm's own angles, which keeps them in range. A beat for an arm takes that arm over."""
        arm, posed, tracks, around = arm_of(self.pose.body), self.pose.posed(), {}, {}
        shrugs = self._track(self.playing.motion.shrugs)
        furniture = self.sheet.scenery.furniture.near(posed.place("spine01"), self.pose.body.arm + 0.4)
        for n, side in enumerate(SIGN):
            share = self._left_by(self.sheet.arms[side])
            angles, shrug = arm.read(self.compiled, side)
            tracks[side] = angles + share[:, None] * (arm_angles_of(self.turns, side) - angles)
            # Many rigs never move a collarbone, so ours does half of what it would by itself.
            drawn = _collar_angles(arm.reach(tracks[side], np.zeros(2)).collar)
            shrug += share[:, None] * (shrugs[:, n] - drawn / 2 - shrug)
            around[side] = Obstacles(posed, self.pose.path, side, shrug)
            around[side].solids = furniture
        freedom = dict.fromkeys(SIGN, np.minimum(3 * self.share, 1))
        keep_clear(tracks, around, self.sheet, freedom, dict.fromkeys(SIGN, 0 * self.share))
        for side in SIGN:
            arm.write(self.pose, side, tracks[side], around[side].shrug)

    def fingers(self) -> None:
        """A hand that holds a thing, or that a beat has shaped or is using, keeps its own."""
        if (recorded := self.playing.motion.fingers) is None:
            return
        sheet, local, directions = self.sheet, self.pose.local, self._track(recorded)
        for n, side in enumerate(SIGN):
            shaped = np.zeros(len(self.ticks))
            for start, end, name, _ in sheet.hands[side]:
                shaped += ease((self.ticks - start) / (end - start)) * ((name != "relaxed") - shaped)
            share = self._left_by([*sheet.arms[side], *sheet.fingers[side]]) * (1 - shaped)
            share *= 1 - sheet.holding[side].at(self.ticks)
            for finger in np.flatnonzero(recorded[0, n].any(axis=(1, 2))).tolist():
                turns = matching_turns(self.pose.body, side, finger, directions[:, n, finger])
                bones = finger_bones(side, finger)
                local[:, bones] = slerp(local[:, bones], turns, share[:, None])

    def _left_by(self, phrases: Iterable[Phrase[Any]]) -> Array:
        """The motion's share of a part that these phrases take over."""
        share = self.share.copy()
        for phrase in phrases:
            share *= 1 - swell(self.ticks, phrase.start, ARM_YIELDS_TICKS, phrase.end, ARM_YIELDS_TICKS)
        return share


def _lowest(posed: Posed) -> Array:
    """[F]: of the trunk, the head and the legs."""
    parts = {name: each for name, each in posed.body.capsules.items() if not name.startswith(ARM)}
    return np.min([posed.capsule(name)[..., 2].min(axis=1) - each.radius for name, each in parts.items()], 0)


def _collar_angles(collar: Array) -> Array:
    x, y, z = collar[..., 0].T
    return np.column_stack([np.arcsin(np.clip(z, -1, 1)), np.arctan2(-y, x)])


def arm_angles_of(turns: Mapping[str, Array], side: str) -> Array:
    chest, upper, lower, hand = (
        turns[part] * (1 if SIGN[side] > 0 else MIRROR)
        for part in ("chest", f"upper_arm.{side}", f"forearm.{side}", f"hand.{side}")
    )
    elbow, wrist, upper = inverse(upper) @ lower, wrist_angles(inverse(lower) @ hand), inverse(chest) @ upper
    angles = arm_angles(upper, np.arctan2(elbow[:, 1, 2], elbow[:, 2, 2]), wrist)
    # A twist that passes half a turn would leap from one end of its range to the other, so it unwinds first.
    for column, twist in ((TWIST, twist_about_z(MIDDLE.T @ upper)), (ROLL, wrist[:, 0])):
        angles[:, column] *= np.minimum((np.pi - np.abs(twist)) / (np.pi - WRAPS_FROM), 1)
    return angles
