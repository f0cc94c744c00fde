"""Where a thing lies in a hand, and how the fingers close on its surface."""

import tomllib
from functools import lru_cache
from itertools import product
from pathlib import Path

import numpy as np

from core.body.body import Body
from core.body.rotations import about_x, about_y, about_z, apply, from_vector, hanging, length, slerp
from core.body.skeleton import SIGN, Array
from core.body.styles import REALISTIC, STYLED_THUMB
from core.motion.solve.arms.fingers import (
    FINGER_BENDS,
    SPREADS,
    THUMB_AXES,
    THUMB_BENDS,
    finger_bones,
    finger_turns,
)
from core.motion.tracks.goal_tracks import GoalTracks
from core.motion.tracks.placings import SETTLE_TICKS
from core.motion.tracks.pose_buffer import FLIP, MIRROR, Pose
from core.world.curves import swell
from core.world.props import Prop

HOLDS = tomllib.loads(Path(__file__).with_name("holds.toml").read_text(encoding="utf-8"))
FINGER, STYLED_FINGER = 0.08, 0.125
"""The radius of a real finger and of a figure's, in hand lengths."""
STYLED_THUMB_GIRTH = 1.6
THUMB_ROOM, TIP = 0.56, 0.72
"""In hand lengths from the wrist; and a digit's last bone, to the middle of its pad, over the one before."""
CLOSING_TICKS = 6
_ALONG = np.linspace(0.25, 1, 4)[:, None]
_CURLS = np.array(
    [(a, b, b + c) for a, b, c in product(np.linspace(-0.2, 1.1, 17), np.linspace(0, 1, 13), (-0.15, 0, 0.2))]
).clip([-1, 0, 0], None)
_THUMBS = np.array(
    list(
        product(
            *map(np.radians, (range(-40, 61, 10), range(-50, 41, 10), range(-50, 51, 25))),
            (-0.3, 0, 0.3, 0.6, 0.9),
        )
    )
)
"""Turns of its base about X, Y and Z, and its curl."""


def hand_length(body: Body) -> float:
    return body.span("wrist.L", "finger3-1.L")


@lru_cache(maxsize=512)
def in_hand(body: Body, prop: Prop, grip: str, side: str = "L") -> tuple[Array, Array]:
    """The thing's place and turn, from the wrist and in the hand's axes."""
    if SIGN[side] < 0:
        place, turn = in_hand(body, prop, grip)
        return place * FLIP, turn * MIRROR
    held, hand = prop.grips[grip], hand_length(body)
    hold = HOLDS[held.hold]
    point = hand * np.array(hold["point"])
    point[0] -= hand * hold.get("styled", 0) * (body.look.style != REALISTIC)
    if hold.get("girth"):
        point[2] = min(point[2], -THUMB_ROOM * hand - abs(float(held.at @ held.normal)))
    fingers: Array = held.fingers - (held.fingers @ held.normal) * held.normal
    turn = about_y(np.radians(hold.get("tilt", 0))) @ hanging(fingers, -held.normal).T
    return point - turn @ held.at, turn


@lru_cache(maxsize=256)
def closed_on(body: Body, prop: Prop, grip: str) -> Array:
    """[5, 3, 3, 3]: the turns of each bone of a left hand's digits, thumb first.

    Each digit takes, of a grid of poses, the one that lies closest along the surface without entering it.
    """
    hold, hand = HOLDS[prop.grips[grip].hold], hand_length(body)
    place, turn = in_hand(body, prop, grip)
    radius = hand * (FINGER if body.look.style == REALISTIC else STYLED_FINGER)
    found = []
    for digit, touches in enumerate(hold["touches"]):
        if digit:
            turns = about_y(_CURLS * FINGER_BENDS)
            turns[:, 0] = about_x(SPREADS[digit - 1] * hold.get("spread", 0.3)) @ turns[:, 0]
        else:
            turns = from_vector(_THUMBS[:, 3, None, None] * THUMB_BENDS[:, None] * THUMB_AXES)
            turns[:, 0] = about_x(_THUMBS[:, 0]) @ about_y(_THUMBS[:, 1]) @ about_z(_THUMBS[:, 2])
        points = digit_points(body, digit, turns)
        thicker = STYLED_THUMB_GIRTH if digit == 0 and body.look.style != REALISTIC else 1
        gaps = (prop.distances((points - place) @ turn) - radius * thicker) / hand
        if digit:
            cost = 0.25 * ((_CURLS - hold["curls"][digit - 1]) ** 2).sum(axis=1)
            cost += touches * np.abs(gaps[:, [2, 6, 11]]) @ [0.4, 1, 2]
        else:
            cost = 1.5 * length(points[:, -1] / hand - hold["thumb"]) + 0.08 * (_THUMBS**2).sum(axis=1)
            cost += touches * 2.5 * np.abs(gaps[:, -1])
        # Its root is where the hand has put it, and flesh gives a little.
        cost += 30 * np.maximum(-gaps[:, 2:] - 0.01, 0).max(axis=1) * any(hold["touches"])
        found.append(turns[cost.argmin()])
    return np.array(found)


def digit_points(body: Body, digit: int, turns: Array) -> Array:
    """[N, 12, 3]: points along a left digit with its bones turned [N, 3, 3, 3], from the wrist."""
    joints = np.array([body.joint(f"finger{digit + 1}-{n}.L") for n in (1, 2, 3)]) - body.joint("wrist.L")
    is_drawn_in = digit == 0 and body.look.style != REALISTIC
    flesh = joints[0] + (joints - joints[0]) * (STYLED_THUMB if is_drawn_in else 1)
    flesh = np.vstack([flesh, flesh[2] + (1 if is_drawn_in else TIP) * (flesh[2] - flesh[1])])
    at, turn, points = joints[0], np.eye(3), []
    for n in range(3):
        at = at + apply(turn, joints[n] - joints[max(n - 1, 0)])
        turn = turn @ turns[:, n]
        along = flesh[n] - joints[n] + _ALONG * (flesh[n + 1] - flesh[n])
        points.append(at[..., None, :] + along @ turn.swapaxes(1, 2))
    return np.concatenate(points, axis=1)


def close_fingers(pose: Pose, sheet: GoalTracks, ticks: Array) -> None:
    """On what each hand has. They close on a flat thing as it is lifted, and open as it is laid down."""
    for side in SIGN:
        bones = np.concatenate([finger_bones(side, digit) for digit in range(5)])
        for grasp in sheet.grasps[side]:
            early, lasts = (0, SETTLE_TICKS) if grasp.prop.flat and grasp.leads else (CLOSING_TICKS,) * 2
            early, lasts = (0, 2 * CLOSING_TICKS) if grasp.grip == "second" else (early, lasts)
            share = swell(ticks, grasp.first - early, lasts, grasp.last + early, lasts)
            closed = closed_on(sheet.body, grasp.prop, grasp.grip).reshape(-1, 3, 3) * (
                1 if side == "L" else MIRROR
            )
            full, partly = (
                np.ix_(np.flatnonzero(each), bones) for each in (share == 1, (share > 0) & (share < 1))
            )
            pose.local[full], pose.local[partly] = closed, slerp(pose.local[partly], closed, share[partly[0]])
        for tick in sheet.thumbed[side]:
            # It lifts before it presses, and again after.
            share = 0.8 * (swell(ticks, tick - 11, 5, tick, 3) + swell(ticks, tick + 3, 3, tick + 14, 6))
            lifted = np.ix_(np.flatnonzero(share), np.array(finger_bones(side, 0)))
            raised = finger_turns(side, 0, np.array([-0.2]), np.zeros(1))[0]
            pose.local[lifted] = slerp(pose.local[lifted], raised, share[lifted[0]])
