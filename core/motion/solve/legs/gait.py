"""One step of the gait cycle, walking or running: when the foot lifts, how it rolls, how the pelvis moves."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from core.body.body import Body
from core.body.skeleton import SIGN, Array
from core.motion.solve.legs.feet import rolled_ankle
from core.motion.tracks.footwork import Footstep, Footwork
from core.program.moods import NEUTRAL

# As shares of the leg's length.
FULL_STEP = 0.7
"""The step at which the style's angles and lengths hold as given; shorter steps get less."""
LIST_SINKS = 0.005
"""The hips list towards the swinging leg, which lowers their middle by this."""
RUN_LANDS_AHEAD, RUN_LEAVES_BEHIND = 0.26, 0.56

# As shares of a step's time, from the other foot's landing.
DOUBLE_SUPPORT = 0.22
LOWEST, HIGHEST = 0.07, 0.52
HEEL_RISES = 0.45

FULL_TOE_OFF_DEG = 38
FULL_DIP_TOE_OFF_DEG, FLAT_FOOTED_DIP = 24, 0.55
"""Over a foot that stays flat the hips dip less, or its ankle would have to bend past its range."""
LANDS_AHEAD = (0.44, 0.54)
"""The least and the most of a step's length that a walker's foot lands ahead of the body."""
STANCE_KNEE = math.radians(4)
UNHURRIED_TICKS, HURRIED_TICKS = 13, 7
HURRIED_KNEE, HURRY_SINKS = math.radians(13), 0.035
"""A knee that straightened fully in a very quick step would snap, so a hurried walker stays lower."""
FULL_TURN, TURN_SWINGS, TURN_SINKS = math.radians(50), 0.45, 0.018
"""However short, a step that turns this far swings the arms this share as much as a full one, and lowers the
hips by this share of the leg."""
HEEL_ANGLES = np.radians(np.arange(0, 56, 5))


@dataclass(frozen=True)
class Pace:
    running: bool
    step_m: float
    period: float
    """Ticks from one footfall to the next."""
    style: Mapping[str, float]
    urge: float = 1.0
    """The same steps are made this many times as fast."""

    @property
    def haste(self) -> float:
        return float(np.interp(self.period / self.urge, (HURRIED_TICKS, UNHURRIED_TICKS), (1, 0)))


@dataclass(frozen=True)
class Footfall:
    side: str
    plant: Array
    other_landed: float
    land: float
    behind_m: float
    """How far behind the other foot this one starts."""
    ahead_m: float
    """And how far ahead of it it lands."""
    turn: float
    """How far the hips turn meanwhile."""

    @property
    def period(self) -> float:
        return self.land - self.other_landed


class _Stride:
    """The geometry of a walking step of some length, which keeps both knees all but straight."""

    def __init__(self, body: Body, pace: Pace, length: float) -> None:
        style, self.body, self.length = pace.style, body, length
        self.reach = body.leg * math.cos(STANCE_KNEE + pace.haste * HURRIED_KNEE)
        self.sink = pace.haste * HURRY_SINKS * body.leg
        self.size = min(length / (FULL_STEP * body.leg), 1.0)
        self.dip = 2 * style["hip_bob_cm"] / 100 * body.scale * self.size**1.7
        self.dip *= float(np.interp(style["toe_off_deg"], (0, FULL_DIP_TOE_OFF_DEG), (FLAT_FOOTED_DIP, 1)))
        self.heel_strike = -math.radians(style["heel_up_deg"]) * self.size
        self.twist = body.joint("upperleg01.L")[0] * math.sin(
            math.radians(style["hip_twist_deg"]) * self.size
        )
        self.hip = body.joint("upperleg01.L")[2] - LIST_SINKS * body.leg - self.sink
        _, back, up = rolled_ankle(body, "L", np.array(self.heel_strike))
        above = self.hip - 0.95 * self.dip - up
        room = math.sqrt(max(self.reach**2 - above**2, 0))
        self.ahead = float(np.clip(room + back + self.twist, *np.multiply(LANDS_AHEAD, length)))

    def heel_needed(self, share: float) -> float:
        """How far up the trailing heel must be for its leg to reach, `share` of the way through the step."""
        body, sunk = self.body, (1 - math.cos(math.pi * (share - HIGHEST) / (1 + LOWEST - HIGHEST))) / 2
        _, back, up = rolled_ankle(body, "L", HEEL_ANGLES).T
        behind = share * self.length - self.ahead - self.twist * share + back
        lengths = np.hypot(behind, self.hip - sunk * self.dip - up)
        return float(np.interp(-self.reach, -lengths, HEEL_ANGLES))


def walk_step(footwork: Footwork, pace: Pace, fall: Footfall) -> float:
    """Write the step, and return how far ahead of the body the foot lands."""
    body, style, period = footwork.body, pace.style, fall.period
    last, this = _Stride(body, pace, fall.behind_m), _Stride(body, pace, fall.ahead_m)
    # A foot that hardly rolls must leave the floor sooner, and even so roll as far as the leg needs to reach.
    shared = float(
        np.interp(style["toe_off_deg"], (0, FULL_TOE_OFF_DEG), (0.4 * DOUBLE_SUPPORT, DOUBLE_SUPPORT))
    )
    lift = fall.other_landed + shared * period
    height = style["lift_cm"] / 100 * body.scale * (0.5 + 0.5 * max(last.size, this.size))
    height *= 1 - 0.4 * pace.haste
    speeds = 0.36 * last.size, 0.25 * this.size
    footwork.steps[fall.side].append(
        Footstep(lift, fall.land, fall.plant, height, 0.42 - 0.12 * last.size, speeds)
    )

    pitch, toe_off = footwork.pitch[fall.side], math.radians(style["toe_off_deg"]) * max(last.size, 0.25)
    if fall.behind_m:
        toe_off = max(toe_off, last.heel_needed(1 + shared))
        pitch.hold(fall.other_landed - (1 - HEEL_RISES) * period)
        for share, least, most in ((0.8, 0.01, 0.45), (1.0, 0.14, 0.8)):
            angle = np.clip(last.heel_needed(share), least * toe_off, most * toe_off)
            pitch.key(fall.other_landed - (1 - share) * period, angle)
    else:
        pitch.hold(lift - 0.3 * period)
    pitch.key(lift, toe_off)
    pitch.key(lift + 0.14 * period, 1.3 * toe_off)
    pitch.key(fall.land, this.heel_strike)
    pitch.key(fall.land + DOUBLE_SUPPORT * period, 0)

    footwork.support.key(fall.other_landed + HIGHEST * period, -SIGN[fall.side])
    turning = min(abs(fall.turn) / FULL_TURN, 1)
    soft = turning * TURN_SINKS * body.leg
    footwork.stride.key(fall.land, SIGN[fall.side] * (max(this.size, TURN_SWINGS * turning) or -0.1))
    footwork.dip.key(fall.other_landed + HIGHEST * period, max(last.sink * last.size, soft / 2))
    footwork.dip.key(fall.land + LOWEST * period, max(this.dip + this.sink * this.size, soft))
    return this.ahead


def run_step(footwork: Footwork, pace: Pace, fall: Footfall) -> float:
    """As `walk_step`. A foot is down only while the body passes over it; the rest is flight."""
    style, leg, period = pace.style, footwork.body.leg, fall.period
    effort = min(max(fall.behind_m, fall.ahead_m) / (1.2 * leg), 1.5)
    push, reach = min(fall.behind_m / (0.85 * leg), 1.0), min(fall.ahead_m / (0.85 * leg), 1.0)
    down = (RUN_LANDS_AHEAD + RUN_LEAVES_BEHIND) * leg / max(fall.behind_m, 1e-3)
    down = min(down, 1 + DOUBLE_SUPPORT - 0.4 * push**4)
    lift = fall.other_landed + (down - 1) * period
    height = leg * (0.09 + 0.15 * effort**1.5) * (style["lift_cm"] / NEUTRAL["lift_cm"]) ** 0.3
    speeds = 0.3 * push * effort, 0.42 * reach * effort**0.5
    footwork.steps[fall.side].append(Footstep(lift, fall.land, fall.plant, height, 0.42, speeds))

    pitch, toe_off = footwork.pitch[fall.side], math.radians(25 + 0.4 * style["toe_off_deg"]) * max(push, 0.3)
    pitch.hold(lift - 0.5 * down * period)
    pitch.key(lift, toe_off)
    pitch.key(lift + 0.33 * (fall.land - lift), toe_off * (1 + 0.9 * effort))
    pitch.key(fall.land, -math.radians(0.45 * style["heel_up_deg"]) * reach)
    pitch.key(fall.land + 0.18 * period, 0)

    bounce = leg * (0.066 + style["hip_bob_cm"] / 100)
    footwork.support.key(fall.other_landed + 0.4 * period, -0.4 * SIGN[fall.side])
    footwork.stride.key(fall.land - 0.2 * period, SIGN[fall.side] * (reach or -0.1))
    footwork.dip.key(fall.other_landed + 0.3 * period, 0.008 * leg + bounce * max(push, 0.4))
    footwork.dip.key(fall.land - 0.22 * period, 0.008 * leg + bounce * 0.3 * (1 - reach))
    return min(0.28 * fall.ahead_m, RUN_LANDS_AHEAD * leg)
