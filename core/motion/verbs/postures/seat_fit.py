"""Sitting down on a seat and getting up from it, for any height of either."""

import math
from dataclasses import replace

import numpy as np

from core.body.body import Body
from core.body.rotations import Y, Z, about_z
from core.body.skeleton import SIGN
from core.motion.tracks.arm_goals import Aim, Touch
from core.motion.tracks.footwork import Footstep, Footwork
from core.motion.tracks.held_pose import LIE
from core.motion.tracks.seating import Perch
from core.motion.tracks.world_view import Refusal
from core.motion.verbs.postures.held_poses import leave_pose

SEATED = "seat"
"""The posture's name within the compiler."""
SIT_TICKS, RISE_TICKS, STEP_TICKS, SETTLE_TICKS, HOP_TICKS = 32, 28, 9, 5, 22
BRACING_TICKS, SCOOT_TICKS, SCOOT_TICKS_PER_M, FEET_APART_TICKS = 7, 9, 20, 4
AT_EASE, AT_A_TABLE, BRACED = (-6, 10), (-2, 11), (5, 14)
"""How far the pelvis and the spine nod, in degrees."""
LOW_SEAT = 0.42
"""As a share of the leg: from this far down, getting up takes a full bow."""
SEAT_EDGE_M = 0.25
HOVER_M = 0.055
HITCH, HITCH_TICKS = 0.33, 11
"""The furthest that someone slides along a seat at one go, as a share of the leg, and how long that takes."""


def seen_as(footwork: Footwork, tick: float = 1e6) -> str:
    """The posture by the name that it has outside the compiler, by default once all is done."""
    posture, pose = [name for at, name in footwork.postures if at <= tick][-1], footwork.pose_at(tick)
    return LIE if pose and pose.name == LIE else "sit" if posture == SEATED else posture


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
    _key(footwork, perch, end, 1, fit.drop_m, *(AT_A_TABLE if perch.hands else AT_EASE))
    footwork.dangle.key(end, fit.dangle)
    footwork.knees_out.key(end, math.radians(3))
    footwork.put_arms(landed + 3, *(perch.hands or _on_thighs(footwork.body)))
    footwork.perch = perch
    return landed, end


def scoot(footwork: Footwork, tick: float, back_m: float, hands: tuple[Aim, Aim] | None = None) -> float:
    """Slide the seat back, or forward, while sitting on it. Returns when it stops.

    The hands stay as they are until it moves, and then go to `hands` on a table, or else to the thighs.
    """
    perch, body = footwork.perch, footwork.body
    assert perch and perch.slide
    begins = tick + BRACING_TICKS
    ends = begins + SCOOT_TICKS + SCOOT_TICKS_PER_M * abs(back_m) / body.scale
    footwork.rest_until(tick)
    _key(footwork, perch, begins + 3, 1, perch.fit.drop_m, *BRACED)
    _key(footwork, perch, ends + 6, 1, perch.fit.drop_m, *(AT_A_TABLE if hands else AT_EASE))
    shift = about_z(footwork.station[2]) @ [0, back_m, 0]
    footwork.station = footwork.station + shift
    for curve, value in ((footwork.path, footwork.station), (perch.slide, perch.slide.last + back_m)):
        curve.hold(begins)
        curve.key(ends, value)
    # Feet on the floor go ahead of a seat that is drawn in, and follow one that is pushed back.
    lead = 0.0 if perch.fit.dangle[1] else math.copysign(FEET_APART_TICKS, back_m)
    for side, lag in (("R", min(lead, 0)), ("L", max(lead, 0))):
        lift, land = (begins + lag + 0.2 * lead, ends + lag - 0.9 * abs(lead)) if lead else (begins, ends)
        step = Footstep(lift, land, footwork.plant(side, footwork.station), 0.02 * bool(lead))
        footwork.steps[side].append(step)
    if hands:
        for (side, keys), aim in zip(footwork.arms.items(), hands, strict=True):
            keys.append((max(ends - 11, begins + 1), keys[-1][1]))
            keys += [*_over_the_edge(body, perch, side, aim, ends), (ends + 12, aim)]
    else:
        footwork.put_arms(begins + 2, *(keys[-1][1] for keys in footwork.arms.values()))
        footwork.put_arms(ends + 4, *_on_thighs(body))
    footwork.perch = replace(
        perch, hips=perch.hips + shift[:2], back_m=max(perch.back_m - back_m, 0), hands=hands
    )
    return ends


def sidle(footwork: Footwork, tick: float, left_m: float) -> float:
    """Along a long seat, in hitches: one foot goes out, the hips follow, and the other foot closes."""
    perch, body, tick = footwork.perch, footwork.body, leave_pose(footwork, tick)
    assert perch
    count = math.ceil(abs(left_m) / (HITCH * body.leg))
    shift, sides = about_z(footwork.station[2]) @ [left_m / count, 0, 0], "LR" if left_m > 0 else "RL"
    footwork.rest_until(tick)
    _key(footwork, perch, tick + BRACING_TICKS + 2, 1, perch.fit.drop_m, *BRACED)
    for _ in range(count):
        begins, ends = tick + BRACING_TICKS, tick + BRACING_TICKS + HITCH_TICKS
        footwork.path.hold(begins)
        footwork.station, perch = footwork.station + shift, replace(perch, hips=perch.hips + shift[:2])
        footwork.path.key(ends, footwork.station)
        for side, times in zip(sides, ((tick + 2, begins + 4), (begins + 4, ends + 2)), strict=True):
            lift, land, height = (begins, ends, 0.0) if perch.fit.dangle[1] else (*times, 0.02)
            footwork.steps[side].append(Footstep(lift, land, footwork.plant(side, footwork.station), height))
        tick = ends + 1
    _key(footwork, perch, tick - 2, 1, perch.fit.drop_m, *BRACED)
    _key(footwork, perch, tick + BRACING_TICKS, 1, perch.fit.drop_m, *AT_EASE)
    footwork.perch = perch
    return tick + 2


def push_back(footwork: Footwork, tick: float) -> float:
    """From a table, if they are too close to it to stand. Returns when they can."""
    tick = leave_pose(footwork, tick)
    if not (perch := footwork.perch) or not perch.back_m:
        return tick
    if perch.blocked_by:
        raise Refusal(f"there is no room to get up from the table: {perch.blocked_by} is behind the seat")
    return scoot(footwork, tick, perch.back_m) + FEET_APART_TICKS / 2


def rise(footwork: Footwork, tick: float) -> float:
    """Returns when they are upright, still too close to the seat to turn round."""
    tick = push_back(footwork, tick)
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
        # From a seat that is high for them, they hardly need to bow.
        bow = float(np.clip(fit.drop_m / (LOW_SEAT * footwork.body.leg), 0.45, 1))
        _key(footwork, perch, tick + 0.62 * RISE_TICKS, 0.55, 0.55 * fit.drop_m, 24 * bow, 13 * bow)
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


def _over_the_edge(body: Body, perch: Perch, side: str, aim: Aim, tick: float) -> list[tuple[float, Aim]]:
    """A hand that is to lie on a table comes up beside the ribs first."""
    if not isinstance(aim, Touch) or aim.bone:
        return []
    x, y, _ = body.joint(f"upperarm01.{side}")
    beside = 1.25 * x, y - 0.13 * body.scale, aim.place[2] + perch.fit.drop_m + HOVER_M
    above = replace(aim, place=tuple(aim.place + HOVER_M * Z))
    return [(tick - 1, Touch("root", beside)), (tick + 6, above)]


def on_the_seat(body: Body) -> tuple[Aim, Aim]:
    return _on_the_seat(body, "L"), _on_the_seat(body, "R")


def _on_the_seat(body: Body, side: str) -> Touch:
    """At its edge, beside the thigh."""
    hip = body.joint(f"upperleg01.{side}")
    out = SIGN[side] * max(SEAT_EDGE_M * body.scale, abs(hip[0]) + body.capsules["thigh.L"].radius + 0.06)
    place = out, hip[1] - 0.1 * body.scale, hip[2] - body.seat_m + 0.05 * body.scale
    return Touch("root", place, (SIGN[side], 0, 0.4), "down")


def _on_thighs(body: Body) -> tuple[Aim, Aim]:
    return on_thigh(body, "L"), on_thigh(body, "R")


def on_thigh(body: Body, side: str) -> Touch:
    thigh = body.capsules[f"thigh.{side}"]
    along = thigh.ends[0] + 0.68 * (thigh.ends[1] - thigh.ends[0])
    return Touch(thigh.bone, tuple(along - (thigh.radius + 0.018 * body.scale) * Y), tuple(-Y), "forward")
