"""Converts a path and target points for the hands and feet into Kimodo's constraint format.

Kimodo can't constrain a single point: it takes a whole pose, and holds that pose's hand or foot and its hips.
So each point is converted to a pose of Kimodo's skeleton that reaches it.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from core.base.errors import BadInput
from core.body.rotations import X, Y, Z, about_x, across, between, length, to_vector, unit
from core.body.skeleton import Array
from core.motion.capture.kimodo_npz import FPS, SOMA_30

LIMBS = ("left_hand", "right_hand", "left_foot", "right_foot")
PATH_FRAMES = 10
"""Between the frames that hold it to the path."""
TO_KIMODO = np.array([X, Z, -Y])

# Kimodo's body, in its own axes and in metres: the left side, from the hips, and then each bone.
HIPS_M, LOWEST_HIPS_M = 0.98, 0.45
WAIST = np.array([0, 0.05, 0])
SHOULDER_FROM_WAIST = np.array([0.164, 0.379, -0.012])
ARM = np.array([[0.287, 0, 0], [0.271, 0, 0]])
HIP = np.array([0.1, -0.084, 0.026])
LEG = np.array([[0, -0.432, -0.008], [0, -0.422, -0.035]])
ANKLE_M = 0.07
EASY_REACH = 0.97
STOOP_FROM_M, STOOP = 0.9, np.radians(65)
"""For a hand below this height the body stoops, this far for one on the floor."""


@dataclass(frozen=True)
class Point:
    """Where a wrist or an ankle is at one moment, in the frame that a program's targets are in."""

    limb: str
    second: float
    place: tuple[float, ...]


def constraints(
    path: Sequence[tuple[float, ...]], points: Sequence[Point], frames: int
) -> list[dict[str, Any]]:
    """The path starts at the origin, and is walked at an even speed."""
    corners = np.array([(0, 0), *path], dtype=float) * [1, -1]
    covered = np.concatenate([[0], np.cumsum(length(np.diff(corners, axis=0)))])

    def on_path(frame: int) -> list[float]:
        return [float(np.interp(covered[-1] * frame / (frames - 1), covered, each)) for each in corners.T]

    found, held = [], {min(round(point.second * FPS), frames - 1): list[Point]() for point in points}
    for point in points:
        held[min(round(point.second * FPS), frames - 1)].append(point)
    for frame, together in sorted(held.items()):
        x, z = on_path(frame)
        found += _poses(together, frame, np.array([x, HIPS_M, z]))
    if path:
        # A pose holds the hips itself, so near one the path gives way.
        even = [*range(0, frames - 1, PATH_FRAMES), frames - 1]
        kept = [frame for frame in even if all(abs(frame - each) >= PATH_FRAMES for each in held)]
        route = np.round([on_path(frame) for frame in kept], 4).tolist()
        found += [{"type": "root2d", "frame_indices": kept, "smooth_root_2d": route}] * bool(kept)
    return found


def _poses(points: Sequence[Point], frame: int, hips: Array) -> list[dict[str, Any]]:
    """One pose for all the points of a moment, so that they agree on where the hips are."""
    lowest = min((point.place[2] for point in points if point.limb.endswith("hand")), default=STOOP_FROM_M)
    low = max(1 - lowest / STOOP_FROM_M, 0)
    hips, stoop = hips - Y * low * (HIPS_M - LOWEST_HIPS_M), about_x(STOOP * low)
    limbs = []
    for point in points:
        side, kind = point.limb.title().split("_")
        mirror, target = np.array([1 if side == "Left" else -1, 1, 1]), TO_KIMODO @ point.place
        if kind == "Hand":
            limbs.append((point, side, WAIST + stoop @ (SHOULDER_FROM_WAIST * mirror), ARM * mirror, target))
        else:
            limbs.append((point, side, HIP * mirror, LEG, np.maximum(target, [-np.inf, ANKLE_M, -np.inf])))
    for _, _, top, bones, target in limbs * 20:
        line = target - hips - top
        hips = hips + unit(line) * max(float(length(line) - EASY_REACH * length(bones).sum()), 0)
        hips[1] = min(hips[1], HIPS_M)

    turns = {"Spine1": stoop}
    for point, side, top, bones, target in limbs:
        if length(line := target - hips - top) > length(bones).sum():
            raise BadInput(
                f"Nobody who stands can reach the point for the {point.limb} at {point.second:g} s."
            )
        if point.limb.endswith("hand"):
            upper, lower = _bent(line, bones, -Y - Z)
            turns |= {f"{side}Arm": stoop.T @ upper, f"{side}ForeArm": upper.T @ lower}
        else:
            upper, lower = _bent(line, bones, Z + 0.3 * Y)
            turns |= {f"{side}Leg": upper, f"{side}Shin": upper.T @ lower, f"{side}Foot": lower.T}
    rotations = to_vector(np.array([turns.get(joint, np.eye(3)) for joint in SOMA_30]))
    pose = {"local_joints_rot": [rotations.round(4).tolist()], "root_positions": [hips.round(4).tolist()]}
    return [{"type": point.limb.replace("_", "-"), "frame_indices": [frame], **pose} for point in points]


def _bent(line: Array, bones: Array, towards: Array) -> tuple[Array, Array]:
    """How two bones turn to span `line`, with their joint to one side."""
    (upper, lower), span = length(bones), max(float(length(line)), 0.05)
    along = (span**2 + upper**2 - lower**2) / (2 * span)
    joint = along * unit(line) + np.sqrt(max(upper**2 - along**2, 0)) * unit(across(towards, unit(line)))
    first = between(bones[0], joint)
    return first, between(first @ bones[1], line - joint) @ first
