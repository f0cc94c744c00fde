"""The measurements of one body on one seat, and its place on that seat."""

import math
from dataclasses import dataclass

import numpy as np

from core.body.body import Body
from core.body.skeleton import Array
from core.motion.tracks.arm_goals import Aim
from core.world.curves import Curve
from core.world.solids import FIRST_TREAD
from core.world.things import Thing

HEELS_CLEAR_M, TURNING_ROOM_M = 0.12, 0.29
"""From a seat's front edge to the ankles: when about to sit, and when turning round in front of it."""
HANDS_CLEAR_M = 0.07
"""More, where a hanging hand is no higher than the seat."""
STEEPEST_THIGH, DANGLING_THIGH, SHIN_TUCK = np.radians([22, 6, 5])
BEDCLOTHES_M = 0.015
ON_A_STEP_M = 0.1
"""From the hips to the edge of a step."""
HIGHEST_HOP = 0.5
"""Above where they would sit if they stood, as a share of the leg."""


@dataclass(frozen=True)
class Fit:
    """One body on one seat. Lengths are along the way that the seat faces."""

    forward_m: float
    """From the middle of the seat to the hips: short thighs sit nearer the edge."""
    feet_m: float
    """From the hips to where the ankles stand."""
    turning_m: float
    """From there to where there is room to turn round."""
    drop_m: float
    dangle: tuple[float, float]
    """How far the feet then go back and up, if they can't reach the floor."""
    hops: bool

    @classmethod
    def of(cls, body: Body, seat: Thing) -> "Fit":
        thigh, shin = body.span("upperleg01.L", "lowerleg01.L"), body.span("lowerleg01.L", "foot.L")
        ankle, edge = body.joint("foot.L")[2], seat.seat[1] / 2
        hip = seat.position[2] + (seat.seat_m or 0) + body.seat_m
        forward = max(edge + body.capsules["shin.L"].radius + 0.035 * body.scale - 0.97 * thigh, 0)
        forward += BEDCLOTHES_M * (seat.kind == "bed")
        if seat.kind == "steps":
            # The feet are on the floor beyond the step below.
            forward, edge = max(forward, edge - ON_A_STEP_M * body.scale), edge + FIRST_TREAD * seat.seat[1]
        slope = math.asin(np.clip((hip - ankle - shin) / thigh, -0.8, 1))
        feet = max(thigh * math.cos(slope) - shin * SHIN_TUCK, edge - forward + HEELS_CLEAR_M * body.scale)
        dangle = (0.0, 0.0)
        if slope > STEEPEST_THIGH:
            dangle = (
                feet - thigh * math.cos(DANGLING_THIGH),
                hip - thigh * math.sin(DANGLING_THIGH) - shin - ankle,
            )
        turning = max(edge - forward + TURNING_ROOM_M * body.scale - feet, 0)
        hops = math.hypot(feet, hip - ankle) > 0.96 * body.leg
        return cls(
            forward, feet, turning + hops * HANDS_CLEAR_M, body.joint("upperleg01.L")[2] - hip, dangle, hops
        )

    def can_get_on(self, body: Body) -> bool:
        return -self.drop_m <= HIGHEST_HOP * body.leg


@dataclass(frozen=True)
class Perch:
    fit: Fit
    hips: Array
    """Their x and y when seated."""
    slide: Curve | None = None
    """How far back the seat has gone, if it is one that slides."""
    back_m: float = 0.0
    """How far it must be pushed back from a table before they can stand."""
    blocked_by: str = ""
    """What leaves no room for that, in words."""
    hands: tuple[Aim, Aim] | None = None
    """Where the left and the right hand rest, if they are at a table."""
