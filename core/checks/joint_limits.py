"""Checks that every joint stays within the human range of motion."""

from collections.abc import Iterator

import numpy as np

from core.body.rotations import inverse, to_angles, to_vector
from core.body.skeleton import CHEST, SIGN, Array
from core.checks.report import Finding
from core.checks.subject import Subject, in_words, worst
from core.world.clip import Posed

LIMIT_DEG = 5
"""How far past its range a joint may go."""
CAPTURED_LIMIT_DEG = 20
"""The ranges are those of easy movement. A performer's ankle goes 16° past its own in landing from a leap."""
HINGE_PLAY_DEG = 15
"""A knee or an elbow gives this much sideways."""

Measure = tuple[str, str, Array, float, float]
"""What it is, its bone, its angle on each frame, and its range in degrees."""


def _measures(posed: Posed) -> Iterator[Measure]:
    def against(parent: str, bone: str) -> Array:
        return inverse(posed.turn(parent)) @ posed.turn(bone)

    nod, turn, tilt = to_angles(against(CHEST, "head")).T
    yield from (("neck nod", "head", nod, -70, 70), ("neck turn", "head", turn, -85, 85))
    yield "neck tilt", "head", tilt, -45, 45
    # The spine bends as far as a right angle, where Euler angles break down.
    bend, side_bend, twist = to_vector(against("root", CHEST)).T
    yield from (("spine bend", CHEST, bend, -35, 90), ("spine twist", CHEST, twist, -50, 50))
    yield "spine side bend", CHEST, side_bend, -40, 40
    for side, sign in SIGN.items():
        thigh, shin, foot, upper, lower, wrist = (
            f"{name}.{side}"
            for name in ("upperleg01", "lowerleg01", "foot", "upperarm02", "lowerarm01", "wrist")
        )
        # A bone hangs along −Z, so its third column says where it has swung.
        _, y, z = against("root", thigh)[..., 2].T
        yield in_words(f"hip.{side}"), thigh, np.arctan2(y, z), -30, 130
        for name, above, bone, way, most in (("knee", thigh, shin, -1, 155), ("elbow", upper, lower, 1, 150)):
            x, y, z = against(above, bone)[..., 2].T
            bent = (np.arctan2(way * y, z) + np.pi / 2) % (2 * np.pi) - np.pi / 2
            yield in_words(f"{name}.{side}"), bone, bent, 0, most
            yield (
                in_words(f"{name}_sideways.{side}"),
                bone,
                np.arcsin(np.clip(x, -1, 1)),
                -HINGE_PLAY_DEG,
                HINGE_PLAY_DEG,
            )
        hand = against(lower, wrist)
        yield in_words(f"wrist.{side}"), wrist, np.arctan2(-sign * hand[:, 2, 0], hand[:, 2, 2]), -70, 80
        ankle = against(shin, foot)
        yield in_words(f"ankle.{side}"), foot, np.arctan2(ankle[:, 2, 1], ankle[:, 2, 2]), -40, 50


def joint_limits(subject: Subject) -> Finding:
    names, bones, angles, lows, highs = zip(*_measures(subject.posed), strict=True)
    degrees = np.degrees(np.stack(angles, axis=1))
    past = np.maximum(degrees - highs, lows - degrees)
    limits = np.where(subject.captured, CAPTURED_LIMIT_DEG, LIMIT_DEG)
    _, frame, joint = worst(past / limits[:, None])
    detail = f"{names[joint]} at {degrees[frame, joint]:.0f}°, of {lows[joint]}° to {highs[joint]}°"
    value = max(float(past[frame, joint]), 0.0)
    return Finding(value, int(limits[frame]), "deg", frame, bones[joint], detail=detail)
