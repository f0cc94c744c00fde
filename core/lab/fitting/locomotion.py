"""Fits how people start, turn and stop. Each is found in the motion, whatever the take is called."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from core.body.rotations import about_z, from_quaternion, length, wrap
from core.body.skeleton import Array
from core.lab.fitting.takes import Take
from core.motion.capture.motion import PARTS, Motion
from core.world.curves import runs

# Lengths are in legs.
UPRIGHT, SHORTEST_SWING, FULL_STEP, SHORT_STEP = 0.85, 0.08, 0.5, 0.25
LONGEST_STEP_S, LONGEST_SWING_S = 1.0, 0.9
STILL = 0.15
"""The speed of someone who has stopped."""
STRAIGHT, TURNING = np.radians(15), np.radians(35)
"""How far the pelvis turns in a step."""
SIDEWAYS, BACKWARD = 0.15, 0.05
FEWEST = 3
"""A figure needs this many examples."""
PERCENTILES = {"opening_deg": 98, "backstep_legs": 90}
PERCENTILES |= dict.fromkeys(("setting_off_deg_s", "in_stride_deg_s", "arriving_deg_s"), 90)
"""Of the figures that stand for the most that people do. The others are medians."""
LEADS_S = np.arange(-0.2, 0.6, 0.01)

Sample = tuple[str, float]


@dataclass(frozen=True)
class _Step:
    """One foot's swing, and where it lands beside the other, in the axes midway between the two."""

    foot: int
    lift: int
    land: int
    ahead: float
    out: float
    opening: float
    """Radians by which the toes point apart."""


def fit(takes: Iterable[Take]) -> dict[str, float]:
    """The `[locomotion]` figures. One of which the takes have too few examples is left out."""
    samples = defaultdict[str, list[float]](list)
    for take in takes:
        facing = _facing(take.motion)
        for bout in _bouts(take.motion, facing):
            for name, value in (*_ends(take.motion, facing, bout), *_turns(take.motion, facing, bout)):
                samples[name].append(value)
    return {
        name: round(float(np.percentile(values, PERCENTILES.get(name, 50))), 2)
        for name, values in sorted(samples.items())
        if len(values) >= FEWEST
    }


def _facing(motion: Motion) -> dict[str, Array]:
    """[F] radians about the vertical for each part, with no jumps."""
    parts = "pelvis", "chest", "head", "foot.L", "foot.R"
    turns = from_quaternion(motion.turns[:, [PARTS.index(part) for part in parts]])
    angles = np.arctan2(turns[..., 1, 0] - turns[..., 0, 1], turns[..., 0, 0] + turns[..., 1, 1])
    return dict(zip(parts, np.unwrap(angles, axis=0).T, strict=True))


def _steps(motion: Motion, facing: dict[str, Array]) -> Iterator[_Step]:
    """Those of someone upright, with the other foot on the floor throughout: no runs, jumps or falls."""
    ankles, down = motion.path[:, None, :2] + motion.feet[..., :2], motion.planted > 0.5
    for foot, sign in ((0, 1), (1, -1)):
        for lift, land in runs(~down[:, foot]):
            if land == len(down) or land - lift > LONGEST_SWING_S * motion.fps:
                continue
            is_walked = down[lift:land, 1 - foot].all() and motion.hips[lift:land, 2].min() > UPRIGHT
            if is_walked and length(ankles[land, foot] - ankles[lift, foot]) > SHORTEST_SWING:
                opening = float(wrap(facing["foot.L"][land] - facing["foot.R"][land]))
                axes = about_z(facing["foot.R"][land] + opening / 2)[:2, :2]
                x, y = (ankles[land, foot] - ankles[land, 1 - foot]) @ axes
                yield _Step(foot, int(lift), int(land), -y, sign * x, opening)


def _bouts(motion: Motion, facing: dict[str, Array]) -> Iterator[list[_Step]]:
    """Unbroken rows of steps, with each foot in turn."""
    bout: list[_Step] = []
    for step in sorted(_steps(motion, facing), key=lambda each: each.land):
        if bout and (step.foot == bout[-1].foot or step.land - bout[-1].land > LONGEST_STEP_S * motion.fps):
            yield bout
            bout = []
        bout.append(step)
    if bout:
        yield bout


def _speed(motion: Motion) -> Array:
    return length(np.gradient(motion.path[:, :2], axis=0)) * motion.fps


def _ends(motion: Motion, facing: dict[str, Array], bout: list[_Step]) -> Iterator[Sample]:
    """Straight starts and stops, as shares of the length and the time of the full steps next to them."""

    def is_straight(steps: list[_Step]) -> bool:
        return bool(np.ptp(motion.path[steps[0].lift : steps[-1].land, 2]) < 2 * STRAIGHT)

    for a, b, c, d in zip(bout, bout[1:], bout[2:], bout[3:], strict=False):
        if min(b.ahead, c.ahead) < SHORT_STEP or not is_straight([a, b, c, d]):
            continue
        if a is bout[0] and min(c.ahead, d.ahead) > FULL_STEP and _is_from_rest(motion, a):
            yield "first_step_length", 2 * a.ahead / (c.ahead + d.ahead)
            yield "first_swing_time", 2 * (a.land - a.lift) / (d.land - b.land)
        if min(a.ahead, b.ahead) > FULL_STEP and abs(d.ahead) < SHORT_STEP:
            still = np.flatnonzero(_speed(motion)[d.land : d.land + round(motion.fps)] < STILL)
            if still.size:
                yield "last_step_length", 2 * c.ahead / (a.ahead + b.ahead)
                yield "closing_time", 2 * (d.land - c.land) / (c.land - a.land)
                yield "settling_time", 2 * still[0] / (c.land - a.land)


def _is_from_rest(motion: Motion, step: _Step) -> bool:
    """Whether the feet were side by side, and both down, as the step began."""
    apart = motion.feet[step.lift, 0, :2] - motion.feet[step.lift, 1, :2]
    ahead = (apart @ about_z(motion.path[step.lift, 2])[:2, :2])[1]
    return bool(step.lift > 0 and abs(ahead) < SHORT_STEP)


def _turns(motion: Motion, facing: dict[str, Array], bout: list[_Step]) -> Iterator[Sample]:
    heading, usual = motion.path[:, 2], [step for step in bout if step.ahead > FULL_STEP]
    width = np.median([step.out for step in usual]) if usual else 2 * motion.hip_width
    splay = np.median([step.opening for step in usual]) if usual else 0
    for number, step in enumerate(bout):
        if step.out - width > SIDEWAYS and abs(step.ahead) < SHORT_STEP:
            yield "sidestep_legs", float(step.out - width)
        begin = bout[number - 1].land if number else step.lift
        turned, seconds = heading[step.land] - heading[begin], (step.land - begin) / motion.fps
        if abs(turned) < TURNING:
            continue
        if (turned > 0) == (step.foot == 0):
            yield "opening_deg", np.degrees(step.opening - splay)
        else:
            yield "toe_in_deg", np.degrees(splay - step.opening)
        if step.ahead < -BACKWARD:
            yield "backstep_legs", -step.ahead
        if number:
            yield "turning_step_s", seconds
        before, after = (
            any(each.ahead > FULL_STEP for each in steps)
            for steps in (bout[max(number - 2, 0) : number], bout[number + 1 : number + 3])
        )
        if before or after:
            phase = "in_stride" if before and after else "arriving" if before else "setting_off"
            yield f"{phase}_deg_s", np.degrees(abs(turned)) / seconds
        yield from _leads(motion, facing, np.arange(begin, step.land), np.sign(turned))


def _leads(motion: Motion, facing: dict[str, Array], frames: Array, way: float) -> Iterator[Sample]:
    """How much sooner than the pelvis the head and the chest face each way, in a step that turns."""
    pelvis = facing["pelvis"]
    later = np.interp(frames + LEADS_S[:, None] * motion.fps, np.arange(len(pelvis)), pelvis)
    for part in ("head", "chest"):
        ahead = wrap(facing[part][frames] - pelvis[frames])
        misses = ((later - pelvis[frames] - ahead) ** 2).sum(axis=1)
        yield f"{part}_lead_s", LEADS_S[misses.argmin()]
        if part == "head":
            yield "head_lead_deg", np.degrees((way * ahead).max())
