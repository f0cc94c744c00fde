"""Arm IK that puts the palm on a point, or points a finger at one."""

import numpy as np

from core.body.rotations import (
    X,
    Y,
    Z,
    about_x,
    about_z,
    across,
    apply,
    between,
    cross,
    dot,
    hanging,
    inverse,
    length,
    unit,
)
from core.body.skeleton import Array
from core.motion.solve.arms.kinematics import ELBOW, LIMITS, WRIST, Reach, arm_angles, strain, wrist_angles
from core.motion.solve.arms.obstacles import MARGIN_M, Obstacles
from core.motion.solve.legs.ik import two_bones
from core.motion.tracks.arm_goals import Point, Touch, direction
from core.world.curves import blur

REACHING_WRIST = np.radians([-35, -10, 0])
POINTING_WRIST = np.radians([-45, -4, 8])
POINTING_REACH = 0.97
SWIVELS = np.radians(np.arange(-30, 151, 15))
"""Of the elbow about the line from shoulder to wrist: 0 hangs below it, and positive lifts it outward."""
HAND_ROLLS = np.radians(np.arange(0, 360, 30))
AHEAD = unit(np.array([0.3, -1.0, 0.0]))
STANDOFF_M = 0.023
RETREATS_M = (0, 0.05, 0.12)
"""Where every way to a place goes through the body, the hand stops this far short of it."""


def hand_at(aim: Touch | Point, around: Obstacles, frames: slice) -> Array:
    """Choose the elbow's swivel and the hand's roll once, on arrival, and then track the place with them."""
    shrug, wrist = around.shrug[frames], POINTING_WRIST if isinstance(aim, Point) else REACHING_WRIST
    place, normal = _place(aim, around, frames)
    arrival = slice(frames.start, frames.start + 1)
    if normal is None and isinstance(aim, Touch) and aim.moving:
        # A place that travels needs the elbow to find its way as it goes.
        cost, _ = _cost(*palm_on(around, place, shrug, SWIVELS[:, None], None, wrist), place, around, frames)
        return palm_on(around, place, shrug, blur(SWIVELS[blur(cost.T, 5).argmin(axis=1)], 5), None, wrist)[0]
    if normal is None or isinstance(aim, Point):
        angles, reach = palm_on(around, place[:1], shrug[:1], SWIVELS[:, None], None, wrist)
        cost, _ = _cost(angles, reach, place[0], around, arrival)
        return palm_on(around, place, shrug, SWIVELS[np.argmin(cost)], None, wrist)[0]

    at = len(place) - 1 if aim.bears_weight else 0
    one, arrival, facing = slice(at, at + 1), slice(frames.start + at, frames.start + at + 1), normal[at]
    start = unit(across(Z if abs(facing[2]) < 0.8 else Y, facing))
    rolls = np.outer(np.cos(HAND_ROLLS), start) + np.outer(np.sin(HAND_ROLLS), cross(facing, start))
    swivels, fingers = np.repeat(SWIVELS, len(rolls))[:, None], np.tile(rolls, (len(SWIVELS), 1))[:, None]
    hands = hanging(fingers, facing)
    for retreat in RETREATS_M:
        short = place + retreat * around.arm.body.scale * unit(normal + AHEAD + X)
        angles, reach = palm_on(around, short[one], shrug[one], swivels, hands, wrist)
        cost, inside = _cost(angles, reach, short[at], around, arrival)
        cost += 1.5 * (1 - dot(reach.hand[..., 0], hands[..., 0]))
        cost += 0.8 * (1 + reach.hand[..., 2] @ direction(aim.fingers)) if aim.fingers else 0
        cost += 2.5 * (1 + reach.upper[..., 2] @ direction(aim.upper)) if aim.upper else 0
        best = int(np.argmin(cost))
        if inside[best, 0] < STANDOFF_M:
            break
    # A hand that can't lie quite flat rests on its edge, with the palm a little off the surface.
    short += normal * min(1.3 * inside[best, 0], STANDOFF_M)
    if aim.moving and aim.moving.turns:
        hands = hanging(
            around.swung(fingers[best, 0], aim.moving.turns(around.ticks[frames]), frames), normal
        )
    else:
        hands = hanging(between(facing, normal) @ fingers[best, 0], normal)
    return palm_on(around, short, shrug, swivels[best], hands, wrist)[0]


def _place(aim: Touch | Point, around: Obstacles, frames: slice) -> tuple[Array, Array | None]:
    """Where the palm goes on each frame, and the normal of the surface there, if there is one."""
    arm = around.arm
    if isinstance(aim, Point):
        shoulder = arm.collar_at + arm.collarbone + 0.03 * arm.body.scale * AHEAD
        line = _within_range(unit(around.point(np.array(aim.target), frames) - shoulder))
        return shoulder + line * POINTING_REACH * (arm.upper + arm.lower - arm.palm[2]), None
    place, normal = np.array(aim.place), np.array(aim.normal or Z)
    if aim.moving and aim.moving.offsets:
        place = place + aim.moving.offsets(around.ticks[frames])
    if aim.moving and aim.moving.turns:
        normal = about_z(aim.moving.turns(around.ticks[frames])) @ normal
    if aim.bone is None:
        place, normal = around.point(place, frames), around.direction(normal, frames)
    else:
        place, normal = around.on_bone(aim.bone, place, normal, frames)
    return place, normal if aim.normal else None


def _cost(angles: Array, reach: Reach, place: Array, around: Obstacles, frame: slice) -> tuple[Array, Array]:
    """How bad each candidate is, and how deep in the body."""
    inside = np.maximum(around.depth(reach, frame), 0)
    return strain(angles, reach) + 30 * length(reach.palm - place) + 70 * np.maximum(
        inside - MARGIN_M, 0
    ), inside


def _within_range(line: Array) -> Array:
    """The nearest direction that a straight arm can take: not far across the chest, nor far behind."""
    bearing = np.arctan2(line[:, 0], -line[:, 1])
    flat = np.hypot(line[:, 0], line[:, 1])
    bearing = np.clip(np.unwrap(np.where(bearing < -2.4, bearing + 2 * np.pi, bearing)), -0.55, 2.0)
    return np.column_stack([flat * np.sin(bearing), -flat * np.cos(bearing), line[:, 2]])


def palm_on(
    around: Obstacles,
    place: Array,
    shrug: Array,
    swivel: Array,
    hand: Array | None,
    wrist: Array,
    pivot: Array | None = None,
) -> tuple[Array, Reach]:
    """The shoulder moves with the arm, and the wrist may not bend as asked, so this takes a few rounds.

    `pivot` is a point from the wrist, in the hand's axes, that goes to the place in the palm's stead.
    """
    arm = around.arm
    # A thing at the ear or the lips may ask for more than the elbow can fold.
    folded = arm.upper**2 + arm.lower**2 + 2 * arm.upper * arm.lower * np.cos(LIMITS[1, ELBOW])
    shortest, pivot = (0, arm.palm) if pivot is None else (np.sqrt(folded), pivot)
    line = place - (arm.collar_at + arm.collarbone)
    line = line - (apply(hand, pivot) if hand is not None else unit(line) * -arm.palm[2])
    longest = (arm.upper + arm.lower) * np.cos(LIMITS[0, ELBOW])
    for _ in range(4):
        line = unit(line) * np.clip(length(line), shortest, longest)[..., None]
        hinge = (between(AHEAD, line) @ hanging(AHEAD, X) @ about_z(-swivel))[..., 0]
        upper, elbow = two_bones(line, hinge, arm.upper, arm.lower, way=-1)
        angles = arm_angles(upper, elbow, wrist)
        if hand is not None:
            lower = upper @ about_x(-angles[..., ELBOW])
            angles[..., WRIST] = np.clip(wrist_angles(inverse(lower) @ hand), *LIMITS[:, WRIST])
        reach = arm.reach(angles, shrug)
        line = line + 0.85 * (place - reach.wrist - apply(reach.hand, pivot))
    return angles, reach
