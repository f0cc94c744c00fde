"""Detects a motion file's units and its up axis."""

from collections.abc import Mapping

import numpy as np

from core.base.errors import BadInput
from core.body.body import REFERENCE_LEG_M
from core.body.bone_names import LIMBS
from core.body.rotations import X, Y, Z, cross, length, unit
from core.body.skeleton import SIGN, Array
from core.motion.capture.recording import Recording

AXES = {"y": Y, "z": Z, "x": X, "-y": -Y, "-z": -Z, "-x": -X}
UNITS_M = {"metres": 1, "decimetres": 0.1, "CMU units": 0.0254 / 0.45, "inches": 0.0254, "centimetres": 0.01}
UNITS_M |= {"millimetres": 0.001}
LIKELY_LEGS_M = (0.68, 1.08)
# In leg lengths.
ON_THE_FLOOR, SHORTEST_BONE = 0.2, 0.05
UPRIGHT_COS, SOMETIMES = 0.9, 0.1
"""A body stands along an axis if it is this near to it in this share of the frames."""


def leg_length(recording: Recording, joints: Mapping[str, int]) -> float:
    """From hip to ankle, in the file's units. Refuses a skeleton that has a limb of no length."""

    def span(first: str, second: str) -> float:
        return float(
            np.median(length(recording.places[:, joints[first]] - recording.places[:, joints[second]]))
        )

    pairs = [
        (f"{limb[n]}.{side}", f"{limb[n + 1]}.{side}") for limb in LIMBS for side in SIGN for n in (0, 1)
    ]
    leg = sum(span(*pair) for pair in pairs[:4]) / 2
    for pair in (*pairs, ("hip.L", "hip.R"), ("shoulder.L", "shoulder.R")):
        if not span(*pair) > SHORTEST_BONE * leg:
            raise BadInput(
                f"its {pair[0]} and {pair[1]} are in one place. Correct them with --map ROLE=JOINT."
            )
    return leg


def unit_name(leg: float) -> str:
    """For the report alone: a motion is fitted to a body by its leg, so a wrong guess does no harm."""
    name = min(UNITS_M, key=lambda each: abs(np.log(leg * UNITS_M[each] / REFERENCE_LEG_M)))
    return name if LIKELY_LEGS_M[0] < leg * UNITS_M[name] < LIKELY_LEGS_M[1] else "units of its own"


def nearest_axis(direction: Array) -> str:
    return max(AXES, key=lambda name: float(AXES[name] @ direction))


def stature(places: Array, joints: Mapping[str, int]) -> Array:
    """From between the ankles to the head."""
    ankles = (places[..., joints["ankle.L"], :] + places[..., joints["ankle.R"], :]) / 2
    return places[..., joints["head"], :] - ankles


def up_axis(recording: Recording, joints: Mapping[str, int], leg: float) -> str:
    """The way that the body mostly stands, unless it lies on a floor across the rest pose's own up."""

    def lowest(axis: str) -> Array:
        return (recording.places[:, list(joints.values())] @ AXES[axis]).min(axis=1) / leg

    def has_floor(axis: str) -> bool:
        return bool(np.percentile(np.abs(lowest(axis)), 75) < ON_THE_FLOOR)

    directions = unit(stature(recording.places, joints))
    standing = nearest_axis(directions.mean(axis=0))
    at_rest = nearest_axis(stature(recording.rest, joints))
    # Someone who falls or gets up may lie for most of the time, in a file whose floor is not at zero.
    stands_at_rest = np.mean(directions @ AXES[at_rest] > UPRIGHT_COS) > SOMETIMES
    if stands_at_rest and np.ptp(np.percentile(lowest(standing), [10, 90])) > ON_THE_FLOOR:
        return at_rest
    return at_rest if has_floor(at_rest) and not has_floor(standing) else standing


def upright(up: str) -> Array:
    """A rotation that takes that axis to Z."""
    left = Y if up.endswith("x") else X
    return np.stack([left, cross(AXES[up], left), AXES[up]])
