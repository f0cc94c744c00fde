"""The keyframes of each lasting way to sit, fitted to the body and to the furniture round it."""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from itertools import product

import numpy as np

from core.body.rotations import Y, Z, about_z, length
from core.body.skeleton import SIGN, Array
from core.motion.tracks.arm_goals import Touch
from core.motion.tracks.base_tracks import PELVIS, Crossing
from core.motion.tracks.held_pose import CROSSED, HEAD_DOWN, KNEES_UP, Keyframe
from core.motion.verbs.postures.crossed_legs import CROSSED_LEAN, crossing_angles, legs_have_room
from core.motion.verbs.postures.seat_fit import on_thigh
from core.motion.verbs.postures.sitter import UPPER_BODY, Sitter, between

Ways = Iterator[list[Keyframe]]
"""Each way into a pose, the best first."""

SLIDES_M, ON_THE_SEAT_M = (0.0, 0.05, 0.1, 0.15), 0.1
"""How far the hips may go forward, and how far from the seat's edge they stay."""
HANDS_IN_M = 0.1
ON_THE_ARMS_M, HOVERING_M = 0.135, 0.22
"""A head that rests on the arms is between these heights above the table."""
HANDS_COMING = np.array([(0.2, -0.09, 0.07), (-0.2, 0.06, 0.07)])
HANDS_FOLDED = np.array([(0.05, -0.12, 0.005), (-0.05, 0.0, 0.025)])
"""The left and the right, from the spot under the head."""
FEET_ON_M, BEARINGS = 0.01, (0, 15, -15, 30, -30, 45, -45, 60, -60)
RECLINES = ((-34, 10), (-34, 20), (-26, 6), (-20, 10))
"""Of the pelvis and the spine, with the feet up."""
FOLDS = ((-32, 36), (-34, 24), (-24, 28), (-24, 14), (-15, 19))
"""The same, with the knees drawn up."""
HEELS = ((0.5, 0), (0.57, 0), (0.64, 0), (0.56, 0.16), (0.62, 0.24))
"""With the knees drawn up: how far ahead of the hips they are, and below the seat, as shares of the leg."""


def _edge_m(sitter: Sitter) -> float:
    """From the hips to the front of the seat."""
    line = np.arange(0, 0.8, 0.01)
    gaps = _across(sitter, sitter.sheet.scenery.seat or "", sitter.outer(sitter.hips - np.outer(line, Y)))
    return float(line[np.argmin(gaps < 0)])


def _slid(sitter: Sitter) -> list[Array]:
    most = max(_edge_m(sitter) - ON_THE_SEAT_M, 0)
    return [sitter.hips - each * Y for each in SLIDES_M if each <= most]


def _on_thighs(sitter: Sitter) -> tuple[Touch, Touch]:
    return on_thigh(sitter.body, "L"), on_thigh(sitter.body, "R")


def _has_room_behind(sitter: Sitter, key: Keyframe) -> bool:
    """For the sway and the mood, which move the trunk a little whatever its pose."""
    depths = sitter.depths(sitter.posed([sitter.rest, key]), UPPER_BODY)
    return bool(depths[1] <= max(-0.015, depths[0]))


def _upright(sitter: Sitter, _: str) -> Ways:
    pelvis = math.degrees(sitter.rest.pelvis[0]) + 9
    spine = math.degrees(sitter.rest.spine[0]) - 17
    yield [sitter.trunk(1, sitter.hips, pelvis, spine, -(pelvis + spine) - 3)]


def _slump(sitter: Sitter, _: str) -> Ways:
    pelvis, spine = np.degrees([sitter.rest.pelvis[0], sitter.rest.spine[0]])
    for hips, share in product(_slid(sitter), (1, 0.7)):
        yield [sitter.trunk(1, hips, pelvis - 11 * share, min(spine + 38 * share, 62), 10)]


def _back(sitter: Sitter, _: str) -> Ways:
    for pelvis, hips in product((-26, -21, -16, -12, -9), _slid(sitter)):
        if _has_room_behind(sitter, key := sitter.trunk(1, hips, pelvis, 6, -0.7 * (pelvis + 6))):
            yield [replace(key, arms=_on_thighs(sitter))]


def _legs_out(sitter: Sitter, _: str) -> Ways:
    leg, height = sitter.body.leg, sitter.hips[2] - sitter.body.joint("foot.L")[2]
    below = (
        min(height, 0.62 * leg) if not sitter.sheet.footwork.dangle.last.any() else min(height, 0.25 * leg)
    )
    for share, pelvis, hips in product((0.975, 0.92), (-20, -12), _slid(sitter)):
        key = sitter.trunk(1, hips, pelvis, 12, -0.7 * (pelvis + 12))
        key = sitter.legs(key, math.sqrt((share * leg) ** 2 - below**2), height - below, rests=True)
        if _has_room_behind(sitter, key):
            yield sitter.skimming(key)


def _feet_up(sitter: Sitter, on: str) -> Ways:
    body, line, thing = sitter.body, np.arange(0, 1.5, 0.01), sitter.sheet.scenery.thing(on)
    top = thing.position[2] + (thing.seat_m or thing.size[2])
    for turn, hips, (pelvis, spine) in product(BEARINGS, _slid(sitter)[1:], RECLINES):
        inside = _across(sitter, on, sitter.outer(hips - np.outer(line, about_z(math.radians(turn)) @ Y)))
        edge = float(line[np.argmax(inside < 0)])
        furthest = math.sqrt(max((0.985 * body.leg) ** 2 - (top + 0.07 - hips[2]) ** 2, 0))
        ahead = min(max(edge + 0.12, 0.8 * body.leg), furthest)
        if np.interp(ahead, line, inside) > -FEET_ON_M or on == sitter.sheet.scenery.seat:
            continue
        key = sitter.trunk(1, hips, pelvis, spine, -0.7 * (pelvis + spine), turn)
        if _has_room_behind(sitter, key):
            before = min(max(edge - 0.12 * body.scale, 0.55 * body.leg), ahead)
            yield [
                sitter.legs(between(sitter.rest, key, 0.7, 0.35), before - 0.06, 0.65 * top),
                sitter.legs(replace(key, at=0.68), before, top + 0.1 * body.scale),
                replace(sitter.legs(key, ahead, top, rests=True), arms=_on_thighs(sitter)),
            ]


def _knees_up(sitter: Sitter, _: str) -> Ways:
    body, leg, arms = sitter.body, sitter.body.leg, _on_knees(sitter)
    if not sitter.sheet.footwork.perch:
        for ahead, pelvis in ((0.6, -22), (0.68, -22), (0.76, -20)):
            key = sitter.trunk(1, sitter.hips, pelvis, 40, -12)
            yield sitter.skimming(replace(sitter.legs(key, ahead * leg, 0, rests=True), arms=arms))
        return
    top, edge = sitter.hips[2] - body.seat_m, _edge_m(sitter)
    # On a shallow seat the heels hang just off its edge.
    for (ahead, below), (pelvis, spine), back in product(HEELS, FOLDS, (0.12, 0.0, -0.06)):
        key = sitter.trunk(1, sitter.hips + back * Y, pelvis, spine, -0.7 * (pelvis + spine))
        if (ahead * leg < edge + back + 0.12 or below) and _has_room_behind(sitter, key):
            last = replace(sitter.legs(key, ahead * leg, top - below * leg, rests=True), arms=arms)
            clear = max(edge + back / 2 + 0.22 * leg, ahead * leg)
            over = sitter.legs(replace(key, at=0.68), (ahead + 0.14) * leg, top + 0.12 * body.scale)
            yield (
                [last]
                if below
                else [sitter.legs(between(sitter.rest, key, 0.5, 0.35), clear, 0.8 * top), over, last]
            )


def _on_knees(sitter: Sitter) -> tuple[Touch, Touch]:
    """Round the outside of each."""
    left, right = (
        Touch(thigh.bone, tuple(thigh.ends[1] + (thigh.radius + 0.015) * out), tuple(out))
        for side in SIGN
        for thigh, out in [(sitter.body.capsules[f"thigh.{side}"], np.array([SIGN[side], 0.0, 0]))]
    )
    return left, right


def _crossed(sitter: Sitter, _: str) -> Ways:
    sheet, when = sitter.sheet, sitter.sheet.footwork.shift.ends + 1
    for side in "RL":
        angles = crossing_angles(sheet, side, when, is_directed=True)
        if angles is not None and legs_have_room(sheet, side, angles, when):
            sheet.base.crossing = Crossing(side, angles, sheet.footwork.crossed)
            pelvis = sitter.rest.pelvis + CROSSED_LEAN[PELVIS]
            yield [replace(sitter.rest, at=1, pelvis=pelvis, arms=None, crossed=1)]


def _head_down(sitter: Sitter, on: str) -> Ways:
    """They turn to a table that is beside them, with the feet too if it is far round."""
    body, table = sitter.body, sitter.sheet.scenery.thing(on)
    top, radius = table.position[2] + table.size[2], body.capsules["head"].radius
    reach = sitter.outer(sitter.hips - 0.8 * body.arm * about_z(np.radians(BEARINGS)) @ Y)
    turn = BEARINGS[int(np.argmin(np.maximum(_across(sitter, on, reach), -0.12) + 2e-4 * np.abs(BEARINGS)))]
    keys = [
        sitter.trunk(1, sitter.hips, 0.4 * bend, 0.6 * bend, 34, 0.6 * turn) for bend in range(100, 15, -3)
    ]
    keys = [replace(each, spine=each.spine + np.radians([0, 0.4 * turn, 0])) for each in keys]
    heads = sitter.posed(keys).capsule("head")
    above, middles = heads[..., 2].min(axis=1) - radius - top, heads.mean(axis=1)
    rests = (
        (_across(sitter, on, middles) < 0.03) & (above > ON_THE_ARMS_M * body.scale) & (above < HOVERING_M)
    )
    for index in np.flatnonzero(rests):
        key, axes = keys[index], about_z(sitter.station[2] + math.radians(turn))
        under = middles[index] * [1, 1, 0] + (top + 0.012) * Z
        under -= max(_across(sitter, on, under[None])[0] + HANDS_IN_M, 0) * axes @ Y
        if abs(turn) > 20:
            first, late, key = sitter.skimming(
                sitter.legs(key, float(length(sitter.hips[:2])), 0, rests=True)
            )
        else:
            first, late = (between(sitter.rest, key, share, at) for share, at in ((0.1, 0.25), (0.75, 0.75)))
        raised, folded = (_palms(under + each * body.scale @ axes.T) for each in (HANDS_COMING, HANDS_FOLDED))
        yield [first, replace(between(first, late, 0.35, 0.45), arms=raised), late, replace(key, arms=folded)]


def _palms(places: Array) -> tuple[Touch, Touch]:
    left, right = (Touch(None, tuple(each), (0, 0, 1), "across", "forward_out") for each in places)
    return left, right


def _across(sitter: Sitter, name: str, points: Array) -> Array:
    """[N]: how far each is outside the footprint of that furniture."""
    furniture = sitter.sheet.scenery.furniture
    return furniture.only([each == name for each in furniture.names]).across(points).min(axis=1, initial=1)


WAYS: Mapping[str, Callable[[Sitter, str], Ways]] = {
    "upright": _upright,
    "slump": _slump,
    "back": _back,
    "legs_out": _legs_out,
    "feet_up": _feet_up,
    KNEES_UP: _knees_up,
    CROSSED: _crossed,
    HEAD_DOWN: _head_down,
}
