"""Times a row of footprints, and writes its steps and the path of the body between them."""

import math
from collections.abc import Sequence

import numpy as np

from core.body.body import REFERENCE_LEG_M, Body
from core.body.rotations import about_z, wrap
from core.body.skeleton import SIGN, Array
from core.motion.base.figures import FIGURES
from core.motion.solve.legs.feet import swing_wide
from core.motion.solve.legs.gait import DOUBLE_SUPPORT, FULL_TOE_OFF_DEG, Footfall, Pace, run_step, walk_step
from core.motion.solve.legs.steering import STEERING_TICKS
from core.motion.tracks.footstep_planner import Footprint
from core.motion.tracks.footwork import OTHER, TOE_OUT, Footwork, Underway
from core.motion.tracks.goal_tracks import GoalTracks
from core.motion.tracks.style_tracks import overrides
from core.motion.verbs.flow import is_run
from core.program.moods import NEUTRAL
from core.program.schema import Beat
from core.world.curves import TICKS_PER_S, blur, swell, through

_FITTED = FIGURES["locomotion"]
# As shares of a full step's length, and of its time.
FIRST_STEP, LAST_STEP = (float(np.clip(_FITTED[f"{end}_step_length"], 0.5, 1)) for end in ("first", "last"))
FIRST_SWING, CLOSING, SETTLING = (
    float(np.clip(_FITTED[f"{part}_time"], least, 1.2))
    for part, least in (("first_swing", 0.7), ("closing", 0.7), ("settling", 0.3))
)
WEIGHT_SHIFT = 0.35
"""Before the first foot lifts."""
TURNING_STEP = float(np.clip(_FITTED["turning_step_s"] * NEUTRAL["cadence_spm"] / 60, 0.7, 1))
SETTING_OFF_RATE, IN_STRIDE_RATE, ARRIVING_RATE = (
    math.radians(_FITTED[f"{phase}_deg_s"]) / TICKS_PER_S
    for phase in ("setting_off", "in_stride", "arriving")
)
"""The fastest that the hips turn, in a tick."""
KEY_TICKS = 2
QUICKEST_TICKS = 9
"""A step is not hurried past this for being short."""
HIPS_FOLLOW = 0.55
"""As a foot lands, the hips have turned this share of the way from the other foot's heading to its own."""

RUN_SPEED_MS = 3.0
# As shares of the leg's length.
LONGEST_STEP, FLAT_FOOTED_STEP = 0.85, 0.66
RUN_FIRST_STEP, RUN_STEP_GAIN = 0.55, 0.4


def pace_of(sheet: GoalTracks, beat: Beat) -> Pace:
    style, leg = {**sheet.style, **overrides(sheet.program, beat)}, sheet.body.leg
    size = math.sqrt(leg / REFERENCE_LEG_M)
    if running := is_run(beat):
        speed = beat.arg("speed") or RUN_SPEED_MS * size * (style["speed_ms"] / NEUTRAL["speed_ms"]) ** 0.5
        cadence = (132 + 12 * speed / size) / size * (style["cadence_spm"] / NEUTRAL["cadence_spm"]) ** 0.2
    else:
        speed = beat.arg("speed") or style["speed_ms"] * size
        longest = float(
            np.interp(style["toe_off_deg"], (0, FULL_TOE_OFF_DEG), (FLAT_FOOTED_STEP, LONGEST_STEP))
        )
        cadence = max(style["cadence_spm"] / size, 60 * speed / (longest * leg))
    return Pace(running, 60 * speed / cadence, 60 * TICKS_PER_S / cadence, style)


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
    sides = [each.side for each in footprints]
    # Both feet as they are, and then each footprint, without its toe-out.
    feet = np.array([*map(footwork.last_plant, (sides[0], OTHER[sides[0]])), *(e.plant for e in footprints)])
    feet[:, 2] -= SIGN[sides[0]] * TOE_OUT * (-1.0) ** np.arange(len(feet))
    feet[:2, 2] = footwork.path.last[2] + wrap(feet[:2, 2] - footwork.path.last[2])
    headings = feet[:-1, 2] + HIPS_FOLLOW * np.diff(feet[:, 2])
    headings[0] = footwork.path.last[2]
    forward = np.column_stack([np.sin(headings), -np.cos(headings)])
    lengths = np.maximum((np.diff(feet[:, :2], axis=0) * forward).sum(axis=1), 0)
    lengths[lengths < 0.01] = 0

    # The speed is kept, so the cadence gives a little where whole steps do not fit the distance.
    period = pace.period * float(np.clip(lengths[1:].max() / pace.step_m, 0.9, 1.1))
    times = _step_times(pace, period, lengths[1:], np.diff(headings), not underway, stop is not None)
    times *= 1 + 0.06 * sheet.program.clip.variation * sheet.random(f"steps {beat.id}").uniform(
        -1, 1, len(times)
    )
    going, strike = footwork.running if pace.running else footwork.walking, start
    if not underway:
        footwork.rest_until(start)
        footwork.steering.key(start + STEERING_TICKS, 1)
        strike += (WEIGHT_SHIFT - DOUBLE_SUPPORT) * times[0]
        going.key(strike + times[0], 1)
    strikes = strike + np.r_[0, np.cumsum(times)]
    stations = []
    for number, footprint in enumerate(footprints):
        behind, ahead = lengths[number : number + 2]
        closes = stop is not None and number == len(footprints) - 1
        turn = 0 if closes else headings[number + 1] - headings[number]
        fall = Footfall(footprint.side, footprint.plant, *strikes[number : number + 2], behind, ahead, turn)
        short = (run_step if pace.running else walk_step)(footwork, pace, fall) or 0.03 * behind * (
            stop is not None and number == len(footprints) - 1
        )
        swing_wide(footwork, footprint.side)
        heading, between = headings[number + 1], feet[number + 1 : number + 3].mean(axis=0) * [1, 1, 0]
        onward = about_z(heading) @ [0, short - ahead / 2 - sheet.body.joint("foot.L")[1], 0]
        stations.append(between + onward + [0, 0, heading])

    end = strikes[-1]
    if stop is not None:
        end += SETTLING * times[-1]
        for curve, until in ((going, strikes[-2]), (footwork.steering, strikes[-1])):
            curve.hold(until)
        stations.append(stop)
        for curve in (going, footwork.steering, footwork.stride, footwork.support, footwork.dip):
            curve.key(end, 0)
    ticks = np.r_[strikes[1:], end]
    keys = np.c_[np.r_[strikes[1:], end - 1][: len(stations)], stations]
    keys = np.r_[underway.keys if underway else [[start, *footwork.path.last]], keys]
    _follow(footwork, keys)
    footwork.underway = Underway(OTHER[sides[-1]], lengths[-1], keys) if stop is None else None
    return ticks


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


def _step_times(pace: Pace, period: float, lengths: Array, turns: Array, starts: bool, stops: bool) -> Array:
    """Ticks. A short step is quicker than a full one, as far as the hips can turn in the time."""
    shares = np.interp(lengths / pace.step_m, (0.4, 0.85), (1 if pace.running else TURNING_STEP, 1))
    rates = np.full(len(lengths), IN_STRIDE_RATE)
    if stops:
        shares[-1], rates[-3:] = shares[-1] * CLOSING, ARRIVING_RATE
    if starts:
        shares[0], rates[:2] = shares[0] * (DOUBLE_SUPPORT + FIRST_SWING), SETTING_OFF_RATE
    return np.maximum(np.maximum(shares * period, min(period, QUICKEST_TICKS)), np.abs(turns) / rates)
