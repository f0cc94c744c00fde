"""Both arms through the clip: hanging and swinging, the beats on top, clear of the body, never too fast."""

from functools import lru_cache
from itertools import pairwise

import numpy as np

from core.body.body import Body
from core.body.rotations import Z, about_x, about_y, about_z, between, dot, length, unit
from core.body.skeleton import SIGN, Array
from core.motion.aims import Aim, Angles, Between, Touch
from core.motion.arm import ELBOW, FASTEST_HAND_M, FLEX, LIMITS, ROLL, WRIST, arm_angles, from_degrees
from core.motion.arm_solver import solve
from core.motion.clearance import keep_clear
from core.motion.clip import Posed
from core.motion.curves import blur, cover, delayed, swell
from core.motion.footwork import OTHER
from core.motion.incoming import Incoming
from core.motion.phrases import Keys, follow, weave
from core.motion.pose import Pose
from core.motion.sheet import Sheet
from core.motion.surroundings import ONE_FRAME, Surroundings, at_rest
from core.motion.trunk import Carriage

WALK_SWING, RUN_SWING = np.radians(19), np.radians(32)
ELBOW_SWING, RUN_ELBOW = np.radians(19), np.radians(92)
HANGING_WRIST = np.radians([-12, 6, 0])
STIR, STIR_TICKS = np.radians(2), 68
HIP_ROOM_M = 0.02
"""Between a hanging hand and the thigh, for clothes and for the hips' sway."""
BESIDE_HEAD_M = (0.16, -0.03, 0.0)
UPRIGHT_WORDS = 0.75
LANDMARK_M = 0.03
WRIST_LAG_TICKS = 1.2
DRAG = 3.5
"""Radians that the hand trails for each metre a tick that it moves palm first."""


def move_arms(
    pose: Pose, posed: Posed, sheet: Sheet, carriage: Carriage, incoming: Incoming, ticks: Array
) -> None:
    around = {side: Surroundings(posed, pose.path, side, carriage.shoulders[side]) for side in SIGN}
    keys = {side: _round_the_head(weave(sheet.arms[side]), side) for side in SIGN}
    rests = {}
    for side in SIGN:
        rests[side] = _hanging(around[side], carriage, ticks)
        if any(aim for _, aim in sheet.footwork.arms[side]):
            rests[side] = _through(sheet.footwork.arms[side], around[side], rests[side], ticks)
            stir = np.sin(ticks / STIR_TICKS * 2.6 * np.pi + SIGN[side] + carriage.phase)
            rests[side][:, [ELBOW, ROLL]] += (
                np.outer(carriage.lying * (1 + stir), [5 * STIR, 4 * STIR]) / sheet.body.scale
            )
        crouched = carriage.down * np.maximum(carriage.pelvis[:, 0] + carriage.spine[:, 0], 0)
        around[side].stoop = UPRIGHT_WORDS * (crouched + np.maximum(carriage.curve, 0))
        around[OTHER[side]].other_shrug = carriage.shoulders[side]
    # The second arm keeps out of the first one's way, and is the one that can lay a hand on it.
    first, second = "LR" if any(_holds_an_arm(aim) for _, aim in keys["R"]) else "RL"
    tracks = {first: _through(keys[first], around[first], rests[first], ticks)}
    around[second].other = tracks[first]
    tracks[second] = _through(keys[second], around[second], rests[second], ticks)
    if any(_holds_an_arm(aim) for _, aim in keys[first]):
        around[first].other = tracks[second]
        tracks[first] = _through(keys[first], around[first], rests[first], ticks)
    for side in SIGN:
        if keys[side]:
            tracks[side] = _slowed(_followed_through(tracks[side], around[side], ticks), around[side], sheet)
            _want_palms(sheet, side, keys[side])
        tracks[side] = incoming.blend_arm(side, tracks[side], around[side].shrug, ticks)
    keep_clear(
        tracks, around, sheet, incoming.freedom(ticks), {side: _contact(keys[side], ticks) for side in SIGN}
    )
    for side in SIGN:
        busy = keys[side] or carriage.down.any()
        track = _slowed(tracks[side], around[side], sheet) if busy else tracks[side]
        _warn_of_misses(sheet, keys[side], track, around[side], ticks)
        around[side].arm.write(pose, side, track, carriage.shoulders[side])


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


def _through(keys: Keys[Aim], around: Surroundings, rest: Array, ticks: Array) -> Array:
    return follow(keys, ticks, rest, lambda aim, frames, held: solve(aim, around, rest, frames, held))


def _want_palms(sheet: Sheet, side: str, keys: Keys[Aim]) -> None:
    """A reach counts unless a later beat took the arm before it got there."""
    for stretch in sheet.stretches:
        held = [tick for tick, aim in keys if aim is stretch.phrase.keys[0][1]]
        if stretch.touch and stretch.side == side and len(held) > 1:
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


def _warn_of_misses(sheet: Sheet, keys: Keys[Aim], track: Array, around: Surroundings, ticks: Array) -> None:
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


@lru_cache(maxsize=64)
def _hanging_out(body: Body) -> float:
    """How far from the side this body's arms must hang to clear its hips."""
    outs, around = np.arange(4, 30), at_rest(body)
    poses = np.array([from_degrees(Angles(out=out, elbow=10)) for out in outs])[:, None]
    hands = around.arm.reach(poses, np.zeros(2))
    widest = max(
        body.capsules[name].ends[0, 0] + body.capsules[name].radius for name in ("pelvis", "thigh.L")
    )
    clear = (hands.palm[:, 0, 0] > widest + HIP_ROOM_M * body.scale) & (
        around.depth(hands, ONE_FRAME)[:, 0] < 0.002
    )
    return float(np.radians(outs[np.argmax(clear)] if clear.any() else outs[-1]))


def _hanging(around: Surroundings, carriage: Carriage, ticks: Array) -> Array:
    """Arms hang towards the floor however the chest leans, and swing against the legs."""
    style, running, everything = carriage.style, carriage.running, slice(None)
    stride = -SIGN[around.side] * carriage.stride * style["arm_swing"] ** (1 - 0.5 * running)
    lag = (style["arm_lag_f"] + 0.9) * (1 - 0.6 * running)
    swing, late = delayed(stride, ticks, lag), delayed(stride, ticks, lag + 3.5 - 2 * running)
    forward = swing * (WALK_SWING + running * (RUN_SWING - WALK_SWING)) - np.radians(3) * carriage.walking
    elbow = style["elbow_bend_deg"] + running * (RUN_ELBOW - style["elbow_bend_deg"])
    forward -= 0.22 * elbow
    elbow = elbow + ELBOW_SWING * late * (0.55 + 0.45 * np.tanh(2 * late))
    # Hanging arms are never quite still.
    phase = ticks / STIR_TICKS * 2 * np.pi + SIGN[around.side] + carriage.phase
    elbow = elbow + STIR * (1 + 1.2 * carriage.down) * (1 + np.sin(phase)) / around.arm.body.scale
    out = _hanging_out(around.arm.body) + np.radians(2) * carriage.walking + np.radians(5) * running
    out = out - 0.25 * np.minimum(around.shrug[:, 0], 0) + 0.3 * STIR * (1 + np.cos(phase))
    down = unit(around.direction(-Z, everything) * (0.85 * (1 - carriage.seated))[:, None] - 0.15 * Z)
    twist = -np.radians(8) - 0.13 * elbow
    upper = between(-Z, down) @ about_y(-out) @ about_x(-forward) @ about_z(twist)
    wrist = HANGING_WRIST + np.outer(swing - late, np.radians([0, 0, 12]))
    return arm_angles(upper, elbow, wrist)


def _followed_through(track: Array, around: Surroundings, ticks: Array) -> Array:
    """The wrist arrives a little after the arm, and the hand trails its own movement."""
    if len(ticks) < 3:
        return track
    track = track.copy()
    track[:, WRIST] = delayed(track[:, WRIST], ticks, WRIST_LAG_TICKS)
    reach = around.arm.reach(track, around.shrug)
    palm_first = -dot(np.gradient(reach.wrist, ticks, axis=0), reach.hand[..., 0])
    track[:, FLEX] -= DRAG * delayed(palm_first, ticks, 0.7) / around.arm.body.scale
    return np.clip(track, *LIMITS)


def _slowed(track: Array, around: Surroundings, sheet: Sheet) -> Array:
    """Spread over more frames any movement that a takeover or a moving trunk has made too quick."""
    if len(track) < 3:
        return track
    limit = 0.94 * FASTEST_HAND_M * sheet.ticks(1)
    for attempt in range(10):
        tips = around.to_path(around.arm.fingertips(around.arm.reach(track, around.shrug)))
        steps = np.diff(tips, axis=0, prepend=tips[:1])
        jolts = length(np.diff(steps, axis=0, append=steps[-1:])) > 0.8 * limit * sheet.ticks(1)
        if not (hasty := (length(steps) > limit) | jolts).any():
            break
        radius = sheet.frames(3 + attempt)
        track = track + cover(hasty.astype(float), radius)[:, None] * (blur(track, radius) - track)
    return track
