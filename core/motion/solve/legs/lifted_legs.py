"""Converts a pose's leg controls to IK targets for the feet, and shifts the weight over the standing foot.

Rotating the joints directly, as a keyframe does, would drag a planted foot along the floor before it rose.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np

from core.body.body import Body
from core.body.rotations import X, Y, Z
from core.body.skeleton import SIGN, Array
from core.motion.solve.controls import CHAINS
from core.motion.tracks.footwork import OTHER

RANGES = {
    "thigh_fk": ((-25, -40, -8), (95, 45, 45)),
    "shin_fk": ((0, 0, 0), (140, 0, 0)),
    "foot_fk": ((-30, 0, 0), (40, 0, 0)),
}
CLIMB, CLEAR_M = 0.6, 0.08
"""A foot rises by this share of how far it goes along, until it is this high."""
LEG_MASS = 0.14
ON_TIPTOE_M = 0.14

Controls = Mapping[tuple[str, str], Any]


def lift_legs(body: Body, controls: Controls) -> tuple[dict[tuple[str, str], Any], Array]:
    """The controls with each leg's joints turned into its `foot_ik`, and the pelvis's shift."""
    result = {key: value for key, value in controls.items() if not key[0].startswith(tuple(RANGES))}
    for side in SIGN:
        if any((f"{name}.{side}", "rot") in controls for name in RANGES):
            place, pitch = _foot(body, side, controls)
            result |= {(f"foot_ik.{side}", "loc"): tuple(place), (f"foot_ik.{side}", "rot"): (pitch, 7, 0)}
    feet = {side: np.array(result.get((f"foot_ik.{side}", "loc"), (0, 0, 0))) for side in SIGN}
    lifted = [side for side, place in feet.items() if place[2] > 0.01]
    if len(lifted) == 1:
        standing = body.joint(f"foot.{OTHER[lifted[0]]}")
        return result, 1.05 * standing * X - LEG_MASS * feet[lifted[0]] * (X + Y)
    heels = [result.get((f"foot_heel_ik.{side}", "rot"), (0,))[0] for side in SIGN]
    return result, -ON_TIPTOE_M * body.scale * Y * (min(heels) > 3) + Z * 0.15 * np.sin(
        np.radians(max(min(heels), 0))
    )


def _foot(body: Body, side: str, controls: Controls) -> tuple[Array, float]:
    """Where the ankle goes from rest, and how far the foot points down, in degrees."""
    angles = {
        name: np.clip(controls.get((f"{name}.{side}", "rot"), (0, 0, 0)), *span)
        for name, span in RANGES.items()
    }
    thigh, shin = (CHAINS[f"{name}.{side}"].turn(angles[name][None])[0] for name in ("thigh_fk", "shin_fk"))
    hip, knee, ankle = (body.joint(f"{bone}.{side}") for bone in ("upperleg01", "lowerleg01", "foot"))
    place = hip + thigh @ (knee - hip) + thigh @ shin @ (ankle - knee) - ankle
    pitch = float(angles["shin_fk"][0] + angles["foot_fk"][0] - angles["thigh_fk"][0])
    toes = (ankle - body.spots[f"tip.{side}"].place)[1] * np.radians(np.clip(pitch, 0, 90))
    place[2] = max(place[2], toes + min(CLIMB * np.hypot(*place[:2]), CLEAR_M * body.scale))
    return place, pitch
