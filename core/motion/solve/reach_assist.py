"""Extends a hand's reach by twisting and bending the trunk and bending the knees."""

from itertools import product

import numpy as np

from core.body.body import Body
from core.body.rotations import about_z, apply, from_angles, length, unit
from core.body.skeleton import SIGN, Array
from core.motion.solve.trunk import COUNTERWEIGHT
from core.motion.tracks.goal_tracks import PELVIS, SHIFT, SPINE, TRUNK_COLUMNS, GoalTracks, Stretch
from core.motion.tracks.key_blending import Phrase
from core.world.clip import Clip
from core.world.curves import blur

BENDS, TWISTS, TILTS = range(0, 81, 8), range(-40, 41, 20), (-20, -10, 0, 10, 20)
SQUATS = (0, 0.1, 0.2, 0.3, 0.42)
"""As shares of the leg."""
LOW_M, STOOPING_REACH_M, STOOPING_KNEES = 0.3, 0.64, np.radians(40)
"""Someone stoops for a thing under the first and within the second, with their knees so far out."""
STOOP = np.r_[np.radians([50, -25, 0, 37, 0, 0]), 0, 0, -0.6]
"""The trunk's goal for a left hand on the floor, with the shift in legs."""
HIPS_SHARE = 0.4
EASY_BEND, FLAT_PALM_M, HOOKED_M = np.radians(41), 0.06, 0.015
SETTLED_TICKS, NEAR_ENOUGH_M, FURTHER_M = 4, 0.012, 0.05
KNEE_HIGH_M = 0.15
LOW_HANDLES = np.array([0.42, 0.55])
"""As shares of the height. For a handle below each, the knees may bend one step more."""
COMFORTABLE_REACH = 0.93
EASY_BEARINGS = np.radians([-25, 70])
"""An arm points without help between these: across the body, and out from it."""

_OPTIONS = np.array(
    [(*np.radians(angles), squat) for *angles, squat in product(BENDS, TWISTS, TILTS, SQUATS)]
)
_EFFORT = (_OPTIONS**2 @ [1, 0.8, 2.5, 7]) + np.abs(_OPTIONS) @ [0.2, 0.1, 0.2, 0.5]
_AT_A_TABLE = 3 * _OPTIONS[:, 3] + 6 * np.maximum(_OPTIONS[:, 0] - np.radians(50), 0)
_AT_A_TABLE += 14 * np.maximum(_OPTIONS[:, 3] - SQUATS[2], 0)
_AT_A_HANDLE = 2 * _OPTIONS[:, 3] + 2.5 * np.maximum(_OPTIONS[:, 0] - np.radians(16), 0)
_TURNS = from_angles(_OPTIONS[:, :3] * [0.8, 1, 0.6])
"""The spine is a curve, so the line from the pelvis to the shoulder leans less than the chest does."""


def help_hands(sheet: GoalTracks) -> list[Phrase[Array]]:
    """What the trunk is to do."""
    goals, footwork = np.zeros((len(sheet.stretches), TRUNK_COLUMNS)), sheet.footwork
    for number, stretch in enumerate(sheet.stretches):
        point = np.add(stretch.target, sheet.misses.get(number, 0))
        there = np.array([stretch.phrase.keys[0][0]])
        if stretch.moving and stretch.moving.offsets:
            point = point + stretch.moving.offsets(there)[0]
        x, y, heading = footwork.path.at(there)[0]
        target, hips = (
            about_z(-heading) @ (point - [x, y, 0]),
            footwork.shift.at(there)[0] * footwork.perched.at(there)[0],
        )
        goal = _reaching(sheet, stretch, target, hips) if stretch.touch else _facing(stretch.side, target)
        goal[SPINE][1] = goal[SPINE][1] or stretch.twist
        goals[number] = goal
    # Along one handle's way the trunk changes gradually, though each of its goals is one of a few options.
    for way in {each.moving for each in sheet.stretches if each.in_passing}:
        rows = [each.moving is way for each in sheet.stretches]
        goals[rows] = blur(goals[rows], 2)
    return [
        Phrase(each.phrase.start, [(tick, goal) for tick, _ in each.phrase.keys], each.phrase.end)
        for each, goal in zip(sheet.stretches, goals, strict=True)
        if goal.any()
    ]


def note_misses(sheet: GoalTracks, clip: Clip, ticks: Array) -> float:
    """The trunk is to aim further wherever a hand has missed its contact. Returns the worst miss, or 0."""
    missed = 0.0
    for number, stretch in enumerate(sheet.stretches):
        held = (ticks >= stretch.phrase.keys[0][0] + SETTLED_TICKS) & (
            ticks <= stretch.phrase.keys[-1][0] - 2
        )
        if stretch.in_passing:
            held = np.abs(ticks - stretch.phrase.keys[0][0]) <= 1
        if stretch.is_goal or not held.any():
            continue
        misses = stretch.target - sheet.scenery.me.to_own(clip.posed.spot(f"palm.{stretch.side}")[held])
        if placing := stretch.placing:
            touching = clip.posed.carry(
                wrist := f"wrist.{stretch.side}", sheet.body.joint(wrist) + placing.pivot
            )
            misses = placing.place - sheet.scenery.me.to_own(touching[held])
        if stretch.moving and stretch.moving.offsets:
            misses += stretch.moving.offsets(ticks[held])
        if length(worst := misses[length(misses).argmax()]) > NEAR_ENOUGH_M:
            sheet.misses[number] = sheet.misses.get(number, 0) + worst + FURTHER_M * unit(worst)
            missed = max(missed, float(length(worst)))
    return missed


def shortfall(sheet: GoalTracks, side: str, target: Array, hips: Array, easily: bool = False) -> float:
    """In metres, with all the help that the trunk can give. `hips` is their shift on a seat, or zero."""
    line = target - hips - sheet.body.joint(f"upperarm01.{side}")
    short = _short(sheet.body, side, target + easily * FLAT_PALM_M * unit(line), hips)
    # Rather than squat to reach across a table, people take a step.
    deepest = SQUATS[1] if target[2] > 0.8 * sheet.body.leg else SQUATS[-1]
    return float(short[((_OPTIONS[:, 0] <= EASY_BEND) & (_OPTIONS[:, 3] <= deepest)) | (not easily)].min())


def can_stoop_to(body: Body, target: Array) -> bool:
    return bool(target[2] < LOW_M * body.scale and length(target[:2]) < STOOPING_REACH_M * body.scale)


def _facing(side: str, target: Array) -> Array:
    bearing = np.arctan2(target[0], -target[1]) * SIGN[side]
    goal = np.zeros(TRUNK_COLUMNS)
    goal[SPINE][1] = SIGN[side] * np.clip(bearing - np.clip(bearing, *EASY_BEARINGS), -0.7, 0.7)
    return goal


def _short(body: Body, side: str, target: Array, hips: Array) -> Array:
    """For each option, how far the hand falls short."""
    root, shoulder = body.joint("root"), body.joint(f"upperarm01.{side}")
    arm = COMFORTABLE_REACH * float(length(body.spots[f"palm.{side}"].place - shoulder))
    places: Array = root + apply(_TURNS, shoulder - root)
    places[:, :2] -= COUNTERWEIGHT * (places - shoulder)[:, :2] * (not hips.any())
    places[:, 2] -= _OPTIONS[:, 3] * body.leg
    line = target - places - hips
    across = np.maximum(-SIGN[side] * apply(_TURNS.transpose(0, 2, 1), line)[:, 0], 0)
    can_be_seated = (_OPTIONS[:, 3] == 0) & (_OPTIONS[:, 0] <= EASY_BEND)
    return np.where(can_be_seated | (not hips.any()), np.maximum(length(line) + 0.3 * across - arm, 0), 10)


def _reaching(sheet: GoalTracks, stretch: Stretch, target: Array, hips: Array) -> Array:
    body = sheet.body
    # A slouch has already brought the shoulders forward, which is no help to a hand going up or back.
    slouch = np.radians(max(sheet.style["lean_deg"] - 5, 0) + 0.4 * max(sheet.style["spine_curve_deg"], 0))
    slouch *= not hips.any()
    # A palm that must lie flat on its mark reaches less far than one that only has to get there.
    further = 0 if stretch.is_goal else (HOOKED_M if stretch.in_passing else FLAT_PALM_M) * body.scale
    further /= 2 if stretch.placing else 1
    line = target - hips - body.joint(f"upperarm01.{stretch.side}")
    short = _short(body, stretch.side, target + further * unit(line), hips) / body.scale
    if not (stretch.is_goal or hips.any()) and target[2] < LOW_M * body.scale:
        depth = np.interp(short.min(), (0, 0.2, 0.4), (0.85, 1.02, 1.12))
        return depth * STOOP * [1, SIGN[stretch.side] * (not stretch.square), *[1] * 6, body.leg]
    short += stretch.in_passing * (_OPTIONS[:, 3] > SQUATS[np.sum(target[2] < LOW_HANDLES * body.height)])
    # For what is handed over or lies on a table, people bend, and squat only rather than bend double.
    is_high = not stretch.is_goal and target[2] > body.joint("lowerleg01.L")[2] + KNEE_HIGH_M
    posture = _AT_A_HANDLE if stretch.in_passing else is_high * _AT_A_TABLE
    short += stretch.square * _OPTIONS[:, 1:3].any(axis=1)
    bend, twist, tilt, squat = _OPTIONS[np.argmin(_EFFORT + 40 * short + posture)]
    goal = np.zeros(TRUNK_COLUMNS)
    goal[SPINE] = (1 - HIPS_SHARE) * (bend - slouch), twist, tilt
    goal[PELVIS][0] = HIPS_SHARE * (bend - slouch)
    goal[SHIFT] = 0, 0.15 * squat * body.leg, -squat * body.leg
    return goal
