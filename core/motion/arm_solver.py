"""From an aim to an arm's angles: within the joints' limits, outside the body, and as easy as can be."""

from functools import cache, lru_cache
from itertools import product

import numpy as np

from core.body.body import Body
from core.body.rotations import (
    X,
    Y,
    Z,
    about_x,
    about_y,
    about_z,
    across,
    between,
    cross,
    dot,
    hanging,
    inverse,
    length,
    unit,
)
from core.body.skeleton import CHEST, Array
from core.motion import arm as columns
from core.motion.aims import Aim, Angles, Between, Folded, Point, Touch, Words
from core.motion.arm import LIMITS, Reach, arm_angles, arm_of, from_degrees, wrist_angles, wrist_turn
from core.motion.curves import blur
from core.motion.legs import two_bones
from core.motion.pose import FLIP
from core.motion.surroundings import Surroundings, arms_overlap, at_rest

AXES = {"up": Z, "down": -Z, "forward": -Y, "back": Y, "out": X, "across": -X}
ELBOWS = {"straight": np.radians(8), "bent": np.radians(88), "tight": np.radians(135)}
EASY_WRIST = np.radians([-20, 4, 0])
REACHING_WRIST = np.radians([-35, -10, 0])
POINTING_WRIST = np.radians([-45, -4, 8])
POINTING_REACH = 0.97
MARGIN_M, STANDOFF_M = 0.004, 0.02
SWIVELS = np.radians(np.arange(-30, 151, 15))
"""Of the elbow about the line from shoulder to wrist: 0 hangs below it, and positive lifts it outward."""
HAND_ROLLS = np.radians(np.arange(0, 360, 30))
AHEAD = unit(np.array([0.3, -1.0, 0.0]))
FOLDS = np.radians(list(product(range(12, 62, 7), (-12, -3, 6), range(-100, -55, 10), range(75, 125, 10))))
FOLDED_WRIST = np.radians([0, 32, 0])
ONE_FRAME = slice(0, 1)


def direction(words: str) -> Array:
    return unit(np.sum([AXES[word] for word in words.split("_")], axis=0))


def solve(aim: Aim | None, around: Surroundings, rest: Array, frames: slice, held: slice) -> Array:
    """The angles for an aim on some frames, [7] or [frames, 7]. `rest` [F, 7] is the arm left alone."""
    match aim:
        case None:
            return rest[frames]
        case Words():
            return from_words(around.arm.body, aim)
        case Angles():
            return from_degrees(aim)
        case Folded():
            return _folded(around.arm.body)[aim.on_top]
        case Between():
            first, second = (solve(each, around, rest, frames, held) for each in (aim.first, aim.second))
            return first + aim.share * (second - first)
    # On the way there and back the place may be out of all reach, so the arm makes for the pose that it will need.
    nearest = np.clip(np.arange(frames.start, frames.stop), held.start, held.stop - 1) - held.start
    return blur(_hand_at(aim, around, held)[nearest], 1)


def _strain(angles: Array, reach: Reach) -> Array:
    """How awkward a pose is. The steep terms are the ends of the shoulder's range."""
    out, back, up = np.moveaxis(-reach.upper[..., 2], -1, 0)
    beyond = np.maximum(back - 0.75 + 0.7 * np.maximum(up + 0.5, 0), 0) + np.maximum(-out - 0.6, 0)
    twist = np.maximum(np.abs(angles[..., columns.TWIST]) - 1.2, 0)
    wrist = (angles[..., columns.WRIST] - EASY_WRIST) ** 2 @ [0.03, 0.08, 0.25]
    return 0.12 * (1 + up) + 0.015 * angles[..., columns.TWIST] ** 2 + 0.2 * twist**2 + wrist + 5 * beyond


# Body words -----------------------------------------------------------------------------------------

GRID_STEP = np.radians([20, 20, 27.5, 23.6, 0, 0, 0])
_NEIGHBOURS = np.array([(*steps, 0, 0, 0) for steps in product((0, -1, 1), repeat=4)])
_WRISTS = np.radians(list(product(range(-90, 91, 10), range(-60, 61, 10), (-15, 0, 20))))


@cache
def _grid() -> Array:
    swings = [each for each in product(range(-120, 121, 20), repeat=2) if np.hypot(*each) <= 130]
    rows = product(swings, np.linspace(-105, 115, 9), np.linspace(4, 146, 7))
    return np.array([(*np.radians([*swing, twist, elbow]), *EASY_WRIST) for swing, twist, elbow in rows])


@lru_cache(maxsize=16)
def _grid_reach(body: Body) -> tuple[Reach, Array]:
    reach = arm_of(body).reach(_grid(), np.zeros(2))
    return reach, _strain(_grid(), reach)


def _mismatch(body: Body, words: Words, angles: Array, reach: Reach) -> Array:
    elbow, line = angles[:, columns.ELBOW], unit(reach.wrist - reach.shoulder)
    cost = np.zeros(len(angles))
    for word, actual in (
        (words.dir, line),
        (words.upper, -reach.upper[..., 2]),
        (words.forearm, -reach.lower[..., 2]),
    ):
        if word:
            cost += 3 * (1 - actual @ direction(word))
    if words.elbow:
        cost += 1.5 * (elbow - ELBOWS[words.elbow]) ** 2
    elif not words.forearm and (words.dir or words.upper):
        cost += 0.15 * (elbow - np.radians(16)) ** 2
    if words.level:
        marks = {"low": body.joint("root")[2] - 0.1 * body.scale, "waist": body.spots["belly"].place[2]}
        marks |= {"chest": body.spots["chest"].place[2], "head": body.eye_height, "above": 1.14 * body.height}
        cost += 60 * ((reach.palm[:, 2] + body.joint(CHEST)[2] - marks[words.level]) / body.scale) ** 2
    if not (words.dir or words.forearm):
        cost += 0.12 * (1 - line @ AHEAD) * bool(words.level or words.elbow)
    return cost


@lru_cache(maxsize=2048)
def from_words(body: Body, words: Words) -> Array:
    """The best of a coarse grid over the shoulder and elbow, refined; then the best wrist for it."""
    around, (reach, strain) = at_rest(body), _grid_reach(body)
    poses = _grid()[np.argpartition(_mismatch(body, words, _grid(), reach) + strain, 120)[:120]]
    for step in (0.5, 0.3, 0.15, 0):
        reach = around.arm.reach(poses[:, None], np.zeros(2))
        inside = np.maximum(around.depth(reach, ONE_FRAME)[:, 0] + 3 * MARGIN_M, 0)
        reach = Reach(*(part[:, 0] for part in vars(reach).values()))
        best = poses[np.argmin(_mismatch(body, words, poses, reach) + _strain(poses, reach) + 40 * inside)]
        poses = np.clip(best + step * GRID_STEP * _NEIGHBOURS, *LIMITS)
    if words.palm or words.fingers:
        hands = around.arm.reach(best, np.zeros(2)).lower @ wrist_turn(_WRISTS)
        cost = (_WRISTS - EASY_WRIST) ** 2 @ [0.02, 0.2, 0.5]
        for word, axis in ((words.palm, 0), (words.fingers, 2)):
            cost += 1 + hands[..., axis] @ direction(word) if word else 0
        best = np.concatenate([best[:4], _WRISTS[np.argmin(cost)]])
    return best


@lru_cache(maxsize=16)
def _folded(body: Body) -> tuple[Array, Array]:
    """The lower arm lies across the body, as close as it can; the upper one then lies on that."""
    around, arm = at_rest(body), arm_of(body)
    forward, out, twist, elbow = FOLDS.T[..., None]
    poses = arm_angles(about_y(-out) @ about_x(-forward) @ about_z(twist), elbow, FOLDED_WRIST)
    reach = arm.reach(poses, np.zeros(2))
    cost = 50 * np.maximum(around.depth(reach, ONE_FRAME) + MARGIN_M, 0) + 0.4 * forward
    lower = poses[np.argmin(cost + 8 * length(reach.palm - (reach.elbow * FLIP + [0.07, 0, -0.05])))]
    under = arm.reach(lower, np.zeros(2))
    cost += 50 * np.maximum(arms_overlap(arm, reach, under) - MARGIN_M, 0)
    grip = (0.7 * under.elbow + 0.3 * under.shoulder) * FLIP - 0.05 * Y
    return lower[0], poses[np.argmin(cost + 8 * length(reach.palm - grip)), 0]


# A hand at a place ----------------------------------------------------------------------------------


def _hand_at(aim: Touch | Point, around: Surroundings, frames: slice) -> Array:
    """Choose the elbow's swivel and the hand's roll once, on arrival, and then track the place with them."""
    arm, shrug, normal = around.arm, around.shrug[frames], None
    wrist = POINTING_WRIST if isinstance(aim, Point) else REACHING_WRIST
    if isinstance(aim, Point):
        shoulder = arm.collar_at + arm.collarbone
        line = _within_range(unit(around.point(np.array(aim.target), frames) - shoulder))
        place = (
            shoulder
            + line * POINTING_REACH * (arm.upper + arm.lower - arm.palm[2])
            + 0.03 * arm.body.scale * AHEAD
        )
    elif aim.bone is None:
        place = around.point(np.array(aim.place), frames)
        normal = around.direction(np.array(aim.normal), frames) if aim.normal else None
    else:
        place, normal = around.on_bone(aim.bone, np.array(aim.place), np.array(aim.normal or Z), frames)
        normal = normal if aim.normal else None

    at, now = ONE_FRAME, slice(frames.start, frames.start + 1)
    swivels, hands, fingers = SWIVELS[:, None], None, Z
    if normal is not None:
        start = unit(across(Z if abs(normal[at][0, 2]) < 0.8 else Y, normal[at]))
        rolls = np.cos(HAND_ROLLS)[:, None] * start + np.sin(HAND_ROLLS)[:, None] * cross(normal[at], start)
        swivels, choices = np.repeat(swivels, len(rolls), axis=0), np.tile(rolls, (len(SWIVELS), 1))[:, None]
        hands = hanging(choices, normal[at])
    angles, reach = _palm_on(around, place[at], shrug[at], swivels, hands, wrist)
    cost = _strain(angles, reach) + 30 * length(reach.palm - place[at])
    inside = np.maximum(around.depth(reach, now), 0)
    cost += 50 * np.maximum(inside - MARGIN_M, 0)
    if hands is not None and isinstance(aim, Touch):
        cost += 1.5 * (1 - dot(reach.hand[..., 0], hands[..., 0]))
        cost += 0.8 * (1 + reach.hand[..., 2] @ direction(aim.fingers)) if aim.fingers else 0
        cost += 2.5 * (1 + reach.upper[..., 2] @ direction(aim.upper)) if aim.upper else 0
    best = int(np.argmin(cost))
    if normal is not None:
        fingers = between(normal[at], normal) @ choices[best, 0]
        hands = hanging(fingers, normal)
        # A hand that can't lie quite flat rests on its edge, with the palm a little off the surface.
        place = place + normal * min(inside[best, 0], STANDOFF_M)
    return _palm_on(around, place, shrug, swivels[best], hands, wrist)[0]


def _within_range(line: Array) -> Array:
    """The nearest direction that a straight arm can take: not far across the chest, nor far behind."""
    bearing = np.arctan2(line[:, 0], -line[:, 1])
    flat = np.hypot(line[:, 0], line[:, 1])
    bearing = np.clip(np.unwrap(np.where(bearing < -2.4, bearing + 2 * np.pi, bearing)), -0.55, 2.0)
    return np.column_stack([flat * np.sin(bearing), -flat * np.cos(bearing), line[:, 2]])


def _palm_on(
    around: Surroundings, place: Array, shrug: Array, swivel: Array, hand: Array | None, wrist: Array
) -> tuple[Array, Reach]:
    """The shoulder moves with the arm, and the wrist may not bend as asked, so this takes a few rounds."""
    arm = around.arm
    line = place - (arm.collar_at + arm.collarbone)
    line = line - (hand @ arm.palm if hand is not None else unit(line) * -arm.palm[2])
    longest = (arm.upper + arm.lower) * np.cos(LIMITS[0, columns.ELBOW])
    for _ in range(4):
        line = line * np.minimum(1, longest / np.maximum(length(line), 1e-6))[..., None]
        hinge = (between(AHEAD, line) @ hanging(AHEAD, X) @ about_z(-swivel))[..., 0]
        upper, elbow = two_bones(line, hinge, arm.upper, arm.lower, way=-1)
        angles = arm_angles(upper, elbow, wrist)
        if hand is not None:
            lower = upper @ about_x(-angles[..., columns.ELBOW])
            angles[..., columns.WRIST] = np.clip(
                wrist_angles(inverse(lower) @ hand), *LIMITS[:, columns.WRIST]
            )
        reach = arm.reach(angles, shrug)
        line = line + 0.85 * (place - reach.palm)
    return angles, reach
