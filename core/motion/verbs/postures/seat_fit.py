"""Sitting down on a seat and getting up from it, for any height of either."""

import math

import numpy as np

from core.body.body import Body
from core.body.rotations import Y, about_z
from core.motion.tracks.arm_goals import Touch
from core.motion.tracks.footwork import Footwork
from core.motion.tracks.seating import Perch

SEATED = "seat"
"""The posture's name within the compiler."""
SIT_TICKS, RISE_TICKS, STEP_TICKS, SETTLE_TICKS, HOP_TICKS = 32, 28, 9, 5, 22


def sit_down(footwork: Footwork, tick: float, perch: Perch) -> tuple[float, float]:
    """From standing before the seat. Returns when it takes the weight, and when the body has settled."""
    fit, ticks = perch.fit, HOP_TICKS + 12 if perch.fit.hops else SIT_TICKS
    footwork.rest_until(tick)
    landed, end = tick + (HOP_TICKS if fit.hops else 0.72 * ticks), tick + ticks
    if fit.hops:
        _key(footwork, perch, tick + 0.42 * HOP_TICKS, 0.08, 0.09 * footwork.body.leg, 14, 12)
        footwork.perched.key(tick + 0.42 * HOP_TICKS, 0)
        footwork.perched.key(tick + 0.55 * HOP_TICKS, 1)
        _key(
            footwork,
            perch,
            tick + 0.76 * HOP_TICKS,
            0.5,
            min(fit.drop_m, 0) - 0.03 * footwork.body.leg,
            10,
            12,
        )
        footwork.dangle.key(tick + 0.5 * HOP_TICKS, (0, 0))
        footwork.dangle.key(tick + 0.76 * HOP_TICKS, (0, 0.7 * fit.dangle[1] + 0.03))
    else:
        _key(footwork, perch, tick + 0.42 * ticks, 0.62, 0.55 * fit.drop_m, 24, 14)
        footwork.perched.key(landed, 1)
        footwork.dangle.key(landed, (0, 0))
        footwork.dangle.key(landed + 3, (0, 0.4 * fit.dangle[1]))
    _key(footwork, perch, landed, 1, fit.drop_m, 9, 15)
    footwork.down.key(landed, 1)
    footwork.postures.append((landed, SEATED))
    _key(footwork, perch, end, 1, fit.drop_m, -6, 10)
    footwork.dangle.key(end, fit.dangle)
    footwork.knees_out.key(end, math.radians(3))
    footwork.put_arms(landed + 3, *(on_thigh(footwork.body, side) for side in "LR"))
    footwork.perch = perch
    return landed, end


def rise(footwork: Footwork, tick: float) -> float:
    """Returns when they are upright, still too close to the seat to turn round."""
    perch = footwork.perch
    assert perch is not None
    fit, off, end = perch.fit, tick + 0.34 * RISE_TICKS, tick + RISE_TICKS
    footwork.rest_until(tick)
    _key(footwork, perch, off, 1, fit.drop_m, 16, 16)
    if fit.hops:
        footwork.hops.append((off, end))
        footwork.dangle.key(off, fit.dangle)
        _key(footwork, perch, off + 5, 0.55, min(fit.drop_m, 0), 10, 10)
        footwork.dangle.key(off + 5, (0, 0.6 * fit.dangle[1]))
        footwork.dangle.key(off + 9, (0, 0))
        footwork.perched.key(off + 6, 1)
        footwork.perched.key(off + 9, 0)
        _key(footwork, perch, off + 11, 0.08, 0.1 * footwork.body.leg, 14, 12)
    else:
        footwork.dangle.key(off - 3, (0, 0.4 * fit.dangle[1]))
        footwork.dangle.key(off, (0, 0))
        footwork.perched.key(off, 1)
        _key(footwork, perch, tick + 0.62 * RISE_TICKS, 0.55, 0.55 * fit.drop_m, 26, 14)
    footwork.down.key(off, 1)
    footwork.postures.append((off, "stand"))
    _key(footwork, perch, end, 0, 0, 0, 0)
    for curve in (footwork.down, footwork.perched, footwork.knees_out):
        curve.key(end, 0)
    footwork.put_arms(end, None, None)
    footwork.perch = None
    return end


def edge_along(footwork: Footwork, tick: float, ahead_m: float) -> float:
    """Two small steps forward, or back."""
    if abs(ahead_m) < 0.03:
        return tick + 2
    footwork.path.hold(tick)
    footwork.support.hold(tick)
    footwork.station = footwork.station + about_z(footwork.station[2]) @ [0, -ahead_m, 0]
    for side in "RL":
        footwork.shuffle(side, tick + 2, tick + STEP_TICKS, footwork.plant(side, footwork.station))
        tick += STEP_TICKS - 1
    end = tick + SETTLE_TICKS
    footwork.path.key(end, footwork.station)
    footwork.support.key(end, 0)
    return end


def _key(
    footwork: Footwork, perch: Perch, tick: float, share: float, drop: float, pelvis: float, spine: float
) -> None:
    """The hips `share` of the way back to the seat, with the trunk nodded by so many degrees."""
    body, station = footwork.body, footwork.station
    x, y, _ = np.array([*(perch.hips - station[:2]), 0]) @ about_z(station[2])
    footwork.shift.key(tick, (share * x, share * (y - body.joint("upperleg01.L")[1]), -drop))
    for curve, nod in (
        (footwork.pelvis, pelvis),
        (footwork.spine, spine),
        (footwork.head, -0.6 * (pelvis + spine)),
    ):
        curve.key(tick, (math.radians(nod), 0, 0))


def on_thigh(body: Body, side: str) -> Touch:
    thigh = body.capsules[f"thigh.{side}"]
    along = thigh.ends[0] + 0.68 * (thigh.ends[1] - thigh.ends[0])
    return Touch(thigh.bone, tuple(along - (thigh.radius + 0.018 * body.scale) * Y), tuple(-Y), "forward")
