"""Times a row of footprints, and writes its steps and the path of the body between them."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from core.body.body import REFERENCE_LEG_M, Body
from core.body.rotations import about_z, wrap
from core.body.skeleton import SIGN, Array
from core.motion.solve.legs.feet import swing_wide
from core.motion.solve.legs.gait import DOUBLE_SUPPORT, FULL_TOE_OFF_DEG, Footfall, Pace, run_step, walk_step
from core.motion.solve.legs.steering import STEERING_TICKS
from core.motion.tracks.footstep_planner import Footprint
from core.motion.tracks.footwork import OTHER, TOE_OUT, Footwork, Underway
from core.motion.tracks.gait_figures import (
    ARRIVING_RATE,
    CLOSING,
    FIRST_STEP,
    FIRST_SWING,
    IN_STRIDE_RATE,
    LAST_STEP,
    SETTING_OFF_RATE,
    SETTLING,
    TURNING_STEP_S,
)
from core.motion.tracks.goal_tracks import GoalTracks
from core.motion.tracks.style_tracks import overrides
from core.motion.verbs.feet.flow import is_run
from core.program.moods import NEUTRAL
from core.program.schema import Beat
from core.world.curves import TICKS_PER_S, blur, swell, through

WEIGHT_SHIFT = 0.35
"""Before the first foot lifts, as a share of a step's time."""
TURNING_STEP = TURNING_STEP_S * NEUTRAL["cadence_spm"] / 60
KEY_TICKS = 2
LEVEL_M = 0.01
"""Feet that are no further than this apart, along the way, are side by side."""
QUICKEST_TICKS = 9
"""A step is not hurried past this for being short."""
HIPS_FOLLOW = 0.55
"""As a foot lands, the hips have turned this share of the way from the other foot's heading to its own."""

ERRAND_URGE, ERRAND_CADENCE_SPM, UNSEEN_URGE = 1.25, 113, 1.45
"""Whoever goes to a thing, a seat, a door or a person steps faster than a stroller, up to this cadence."""

RUN_SPEED_MS = 3.0
# As shares of the leg's length.
LONGEST_STEP, FLAT_FOOTED_STEP = 0.85, 0.66
RUN_FIRST_STEP, RUN_STEP_GAIN = 0.55, 0.4
STILTS = (0.04, 0.14), (0.72, 1.0)
"""Feet this short have nothing to roll over, so their steps are only this share as long as usual."""


def pace_of(sheet: GoalTracks, beat: Beat) -> Pace:
    style, leg = {**sheet.style, **overrides(sheet.program, beat)}, sheet.body.leg
    size = math.sqrt(leg / REFERENCE_LEG_M)
    if running := is_run(beat):
        speed = beat.arg("speed") or RUN_SPEED_MS * size * (style["speed_ms"] / NEUTRAL["speed_ms"]) ** 0.5
        cadence = (132 + 12 * speed / size) / size * (style["cadence_spm"] / NEUTRAL["cadence_spm"]) ** 0.2
    else:
        speed = beat.arg("speed") or style["speed_ms"] * size * float(
            np.interp(sheet.body.foot / leg, *STILTS)
        )
        longest = float(
            np.interp(style["toe_off_deg"], (0, FULL_TOE_OFF_DEG), (FLAT_FOOTED_STEP, LONGEST_STEP))
        )
        cadence = max(style["cadence_spm"] / size, 60 * speed / (longest * leg))
    return Pace(running, 60 * speed / cadence, 60 * TICKS_PER_S / cadence, style)


def errand_pace(sheet: GoalTracks, beat: Beat) -> Pace:
    """A speed that is asked for is kept. Behind the wall of a room they waste no time."""
    pace, scenery = pace_of(sheet, beat), sheet.scenery
    if pace.running or beat.arg("speed"):
        return pace
    if not scenery.present and scenery.world.set.room:
        return replace(pace, urge=UNSEEN_URGE)
    return replace(pace, urge=float(np.clip(ERRAND_CADENCE_SPM / pace.style["cadence_spm"], 1, ERRAND_URGE)))


def step_lengths(body: Body, pace: Pace, underway: Underway | None, flows: bool, count: int) -> Array:
    """Of straight steps, which grow from a standstill and shrink to one."""
    first, last, gain = FIRST_STEP * pace.step_m, LAST_STEP * pace.step_m, pace.step_m
    if pace.running:
        first, last, gain = np.multiply((RUN_FIRST_STEP, RUN_FIRST_STEP, RUN_STEP_GAIN), body.leg)
    ramp = gain * np.arange(count)
    rising = ramp + (underway.step_m + gain if underway else first)
    return np.minimum(np.minimum(rising, np.inf if flows else last + ramp[::-1]), pace.step_m)


def write_strides(
    sheet: GoalTracks,
    beat: Beat,
    start: float,
    pace: Pace,
    footprints: Sequence[Footprint],
    stop: Array | None,
) -> Array:
    """Returns when each foot lands and, last, when it is all over.

    With a station to `stop` at, the other foot closes up there. Otherwise the next walk carries on.
    """
    footwork, underway = sheet.footwork, sheet.footwork.underway
    if stop is not None:
        side = OTHER[footprints[-1].side]
        footprints = [*footprints, Footprint(side, footwork.plant(side, stop))]
    feet = _feet(footwork, footprints)
    headings = np.r_[footwork.path.last[2], feet[1:-1, 2] + HIPS_FOLLOW * np.diff(feet[1:, 2])]
    lengths = (np.diff(feet[:, :2], axis=0) * np.column_stack([np.sin(headings), -np.cos(headings)])).sum(
        axis=1
    )
    lengths[lengths < LEVEL_M] = 0
    turns = np.diff(headings)
    times = _step_times(pace, lengths[1:], turns, starts=not underway, stops=stop is not None)
    chance = sheet.random(f"steps {beat.id}").uniform(-1, 1, len(times))
    times *= 1 + 0.06 * sheet.program.clip.variation * chance

    going, strikes = (
        footwork.running if pace.running else footwork.walking,
        start + np.r_[0, np.cumsum(times)],
    )
    if not underway:
        strikes += (WEIGHT_SHIFT - DOUBLE_SUPPORT) * times[0]
        footwork.rest_until(start)
        footwork.steering.key(start + STEERING_TICKS, 1)
        going.key(strikes[1], 1)
    keys = list(underway.keys) if underway else [np.r_[start, footwork.path.last]]
    for n, footprint in enumerate(footprints):
        closes = stop is not None and n == len(footprints) - 1
        behind, ahead, turn = lengths[n], lengths[n + 1], 0 if closes else turns[n]
        fall = Footfall(footprint.side, footprint.plant, strikes[n], strikes[n + 1], behind, ahead, turn)
        short = (run_step if pace.running else walk_step)(footwork, pace, fall) + closes * 0.03 * behind
        swing_wide(footwork, footprint.side)
        back = about_z(headings[n + 1]) @ [0, short - ahead / 2 - sheet.body.joint("foot.L")[1], 0]
        keys.append(np.r_[fall.land, (feet[n + 1 : n + 3].mean(axis=0) + back)[:2], headings[n + 1]])

    end = strikes[-1]
    if stop is not None:
        end += SETTLING * times[-1]
        keys.append(np.r_[end - 1, stop])
        going.hold(strikes[-2])
        footwork.steering.hold(strikes[-1])
        for curve in (going, footwork.steering, footwork.stride, footwork.support, footwork.dip):
            curve.key(end, 0)
    _follow(footwork, np.array(keys))
    footwork.underway = (
        Underway(OTHER[footprints[-1].side], lengths[-1], tuple(keys)) if stop is None else None
    )
    return np.r_[strikes[1:], end]


def _feet(footwork: Footwork, footprints: Sequence[Footprint]) -> Array:
    """[2 + N, 3]: the foot that steps first and the other, as they are, then each footprint. No toe-out."""
    first, heading = footprints[0].side, footwork.path.last[2]
    feet = np.array([*map(footwork.last_plant, (first, OTHER[first])), *(each.plant for each in footprints)])
    feet[:, 2] -= SIGN[first] * TOE_OUT * (-1.0) ** np.arange(len(feet))
    feet[:2, 2] = heading + wrap(feet[:2, 2] - heading)
    return feet


def _follow(footwork: Footwork, keys: Array) -> None:
    """Key the path through rows of tick, x, y and heading, rounded off so that the speed changes smoothly."""
    times = keys[:, 0]
    ticks = np.linspace(times[0], times[-1], math.ceil((times[-1] - times[0]) / KEY_TICKS) + 1)
    track, step = through(times, keys[:, 1:], ticks), float(np.median(np.diff(times)))
    # Its ends stay as they are, or it would start and stop with a jerk.
    share = swell(ticks, times[0], 1.5 * step, times[-1], 1.5 * step)
    track += share[:, None] * (blur(track, round(step / 2 / KEY_TICKS)) - track)
    for tick, station in zip(ticks[1:], track[1:], strict=True):
        footwork.path.key(tick, station)


def _step_times(pace: Pace, lengths: Array, turns: Array, starts: bool, stops: bool) -> Array:
    """Ticks. A short step is quicker than a full one, as far as the hips can turn in the time."""
    # The speed is kept, so the cadence gives a little where whole steps do not fit the distance.
    period = pace.period * float(np.clip(lengths.max() / pace.step_m, 0.9, 1.1))
    shares = np.interp(lengths / pace.step_m, (0.4, 0.85), (1 if pace.running else TURNING_STEP, 1))
    rates = np.full(len(lengths), IN_STRIDE_RATE)
    if stops:
        shares[-1], rates[-3:] = shares[-1] * CLOSING, ARRIVING_RATE
    if starts:
        shares[0], rates[:2] = shares[0] * (DOUBLE_SUPPORT + FIRST_SWING), SETTING_OFF_RATE
    times = np.maximum(shares * period, np.abs(turns) / rates) / pace.urge
    return np.maximum(times, min(period, QUICKEST_TICKS))
