"""The arm pass: layers beats over the resting or swinging arms, avoids the body and limits speed."""

from collections.abc import Mapping
from itertools import pairwise
from typing import Protocol

import numpy as np

from core.body.rotations import dot, length
from core.body.skeleton import SIGN, Array
from core.motion.solve.arms.clearance import keep_clear
from core.motion.solve.arms.holding import engaged, handle_things, handling
from core.motion.solve.arms.ik import through_aims
from core.motion.solve.arms.kinematics import FASTEST_HAND_M, FLEX, LIMITS, WRIST
from core.motion.solve.arms.obstacles import Obstacles
from core.motion.solve.arms.swing import left_alone
from core.motion.solve.trunk import Carriage
from core.motion.tracks.arm_goals import Aim, Between, Joints, Touch
from core.motion.tracks.figures import FIGURES
from core.motion.tracks.footwork import OTHER
from core.motion.tracks.goal_tracks import GoalTracks
from core.motion.tracks.key_blending import Keys, weave
from core.motion.tracks.pose_buffer import Pose
from core.world.clip import Posed
from core.world.curves import TICKS_PER_S, blur, cover, delayed, swell

BESIDE_HEAD_M = (0.16, -0.03, 0.0)
UPRIGHT_WORDS = 0.75
LANDMARK_M = 0.03
WRIST_LAG_TICKS, PINNING_TICKS = 1.2, 4
DRAG = 3.5
"""Radians that the hand trails for each metre a tick that it moves palm first."""


class ArmTransition(Protocol):
    """How the arms carry on from the end of the last move."""

    def blend_arm(self, side: str, angles: Array, shrug: Array, ticks: Array) -> Array:
        """The arm's angles with the last move's end blended in. `shrug` is blended in place."""

    def freedom(self, ticks: Array) -> Array:
        """[F] from 0 to 1: how far a frame may be changed without breaking the join."""


def move_arms(
    pose: Pose, posed: Posed, sheet: GoalTracks, carriage: Carriage, transition: ArmTransition, ticks: Array
) -> None:
    around = {side: Obstacles(posed, pose.path, side, carriage.shoulders[side]) for side in SIGN}
    keys = {side: _round_the_head(weave(sheet.arms[side]), side) for side in SIGN}
    still, moving = sheet.scenery.furniture_during(ticks)
    furniture = still.near(posed.place("spine01")[::4], sheet.body.arm + 0.4)
    crouched = carriage.down * np.maximum(carriage.pelvis[:, 0] + carriage.spine[:, 0], 0)
    for side in SIGN:
        around[side].stoop = UPRIGHT_WORDS * (crouched + np.maximum(carriage.curve, 0))
        around[side].ticks, around[side].solids, around[side].moving = ticks, furniture, moving
        around[side].company = sheet.company
        around[side].other_shrug = carriage.shoulders[OTHER[side]]
    rests = {side: left_alone(around[side], sheet, carriage, ticks) for side in SIGN}
    rests = handle_things(rests, around, sheet, carriage, ticks)
    tracks = _both_through(keys, around, rests, ticks)
    loose = {side: 1 - _pinned(keys[side], ticks) for side in SIGN}
    for side in SIGN:
        if keys[side]:
            eased = _slowed(_followed_through(tracks[side], around[side], sheet), around[side], sheet)
            tracks[side] += loose[side][:, None] * (eased - tracks[side])
            _want_palms(sheet, side, keys[side])
        tracks[side] = transition.blend_arm(side, tracks[side], around[side].shrug, ticks)
    contact = {side: _contact(keys[side], ticks) for side in SIGN}
    # An arm that has a thing has been kept clear already, in a way that spills nothing.
    free = {
        side: transition.freedom(ticks) * loose[side] * (1 - engaged(sheet, side, ticks)) for side in SIGN
    }
    keep_clear(tracks, around, sheet, free, contact)
    for side in SIGN:
        busy = (
            keys[side]
            or sheet.placings[side]
            or carriage.down.any()
            or any(aim for _, aim in sheet.base.arms[side])
        )
        track = _slowed(tracks[side], around[side], sheet) if busy else tracks[side]
        track = tracks[side] + loose[side][:, None] * (track - tracks[side])
        _warn_of_misses(sheet, keys[side], track, around[side], ticks)
        around[side].arm.write(pose, side, track, carriage.shoulders[side])


def _both_through(
    keys: Mapping[str, Keys[Aim]],
    around: Mapping[str, Obstacles],
    rests: Mapping[str, Array],
    ticks: Array,
) -> dict[str, Array]:
    """An arm keeps out of the way of one solved before it, and can lay a hand on that one."""
    holds = {side: any(_holds_an_arm(aim) for _, aim in keys[side]) for side in SIGN}
    tracks: dict[str, Array] = {}
    for side in "LRL" if all(holds.values()) else "LR" if holds["R"] else "RL":
        around[side].other = tracks.get(OTHER[side])
        tracks[side] = through_aims(keys[side], around[side], rests[side], ticks)
    return tracks


def _round_the_head(keys: Keys[Aim], side: str) -> Keys[Aim]:
    """The straight way to the back of the head is through it, so the hand goes by a point beside it."""

    def beside(aim: Aim | None, other: Aim | None) -> Touch | None:
        behind = isinstance(aim, Touch) and aim.bone == "head" and aim.normal and aim.normal[1] > 0.5
        if not behind or not isinstance(aim, Touch) or aim == other or isinstance(other, Between):
            return None
        return Touch(
            "head",
            tuple(np.add(aim.place, np.multiply(BESIDE_HEAD_M, (SIGN[side], 1, 1)))),
            (SIGN[side], 0, 0),
        )

    routed = keys[:1]
    for (tick, aim), (until, later) in pairwise(keys):
        for point, share in ((beside(aim, later), 0.35), (beside(later, aim), 0.65)):
            routed += [(tick + share * (until - tick), point)] if point else []
        routed.append((until, later))
    return routed


def _holds_an_arm(aim: Aim | None) -> bool:
    if isinstance(aim, Between):
        return _holds_an_arm(aim.first) or _holds_an_arm(aim.second)
    return isinstance(aim, Touch) and (aim.bone or "").startswith("upperarm")


def _want_palms(sheet: GoalTracks, side: str, keys: Keys[Aim]) -> None:
    """A reach counts unless a later beat took the arm before it got there."""
    for stretch in sheet.stretches:
        held = [tick for tick, aim in keys if aim is stretch.phrase.keys[0][1]]
        if stretch.touch and stretch.is_goal and stretch.side == side and len(held) > 1:
            sheet.want("palm", side, held[0] - 2, held[-1] + 2, *stretch.target)


def _holds(keys: Keys[Aim]) -> list[tuple[float, float, Touch]]:
    """When a palm rests on a place."""
    pairs = pairwise(keys)
    return [
        (tick, until, aim) for (tick, aim), (until, later) in pairs if aim is later and isinstance(aim, Touch)
    ]


def _contact(keys: Keys[Aim], ticks: Array) -> Array:
    held = [swell(ticks, tick - 2, 5, until + 2, 5) for tick, until, _ in _holds(keys)]
    return np.max([np.zeros(len(ticks)), *held], axis=0)


def _is_pinned(aim: Aim | None) -> bool:
    return isinstance(aim, Joints | Touch) and aim.is_pinned


def _pinned(keys: Keys[Aim], ticks: Array) -> Array:
    pins = [
        swell(ticks, tick - PINNING_TICKS, PINNING_TICKS, last + PINNING_TICKS, PINNING_TICKS)
        for (tick, aim), (until, later) in pairwise(keys)
        if _is_pinned(aim)
        for last in [until if _is_pinned(later) else tick]
    ]
    return np.max([np.zeros(len(ticks)), *pins], axis=0)


def _warn_of_misses(
    sheet: GoalTracks, keys: Keys[Aim], track: Array, around: Obstacles, ticks: Array
) -> None:
    """Some landmarks are beyond some bodies, as the far hip is for most."""
    for tick, until, aim in _holds(keys):
        held = slice(*np.searchsorted(ticks, (tick, until)))
        if aim.bone and aim.normal and held.stop - held.start > 3:
            place, _ = around.on_bone(aim.bone, np.array(aim.place), np.array(aim.normal), held)
            miss = length(around.arm.reach(track[held], around.shrug[held]).palm - place).min()
            if miss > LANDMARK_M:
                sheet.warnings.append(
                    f"At frame {held.start} palm.{around.side} is {100 * miss:.0f} cm from its landmark: "
                    "this body can get it no nearer."
                )


def _followed_through(track: Array, around: Obstacles, sheet: GoalTracks) -> Array:
    """The wrist arrives a little after the arm, and an empty hand trails its own movement."""
    if len(ticks := around.ticks) < 3:
        return track
    late = track.copy()
    late[:, WRIST] = delayed(track[:, WRIST], ticks, WRIST_LAG_TICKS)
    reach = around.arm.reach(late, around.shrug)
    palm_first = -dot(np.gradient(reach.wrist, ticks, axis=0), reach.hand[..., 0])
    late[:, FLEX] -= DRAG * delayed(palm_first, ticks, 0.7) / around.arm.body.scale
    return np.clip(late + handling(sheet, around.side, ticks)[:, None] * (track - late), *LIMITS)


def _slowed(track: Array, around: Obstacles, sheet: GoalTracks) -> Array:
    """Spread over more frames any movement that a takeover or a moving trunk has made too quick."""
    if len(track) < 3:
        return track
    limit = np.full(len(track), 0.94 * FASTEST_HAND_M * sheet.ticks(1))
    sharpest = 0.8 * limit * sheet.ticks(1)
    for goal in (each for each in sheet.goals if each.kind == "haste"):
        (metres, jolt), frames = FIGURES["haste"][goal.subject]["body"], slice(goal.first, goal.last + 1)
        limit[frames] = np.maximum(limit[frames], metres * sheet.ticks(1))
        sharpest[frames] = np.maximum(sharpest[frames], jolt * (sheet.ticks(1) / TICKS_PER_S) ** 2)
    for attempt in range(10):
        tips = around.to_path(around.arm.fingertips(around.arm.reach(track, around.shrug)))
        steps = np.diff(tips, axis=0, prepend=tips[:1])
        jolts = length(np.diff(steps, axis=0, append=steps[-1:])) > sharpest
        if not (hasty := (length(steps) > limit) | jolts).any():
            break
        radius = sheet.frames(3 + attempt)
        track = track + cover(hasty.astype(float), radius)[:, None] * (blur(track, radius) - track)
    return track
