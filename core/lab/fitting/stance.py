"""Fits how people stand: their feet, the body over one leg, and how often that leg changes."""

from collections.abc import Iterable
from itertools import pairwise
from typing import Any

import numpy as np

from core.body.rotations import about_z, apply, to_angles, wrap
from core.body.skeleton import SIGN, Array
from core.lab.fitting.takes import Take, TooFew, run_slices, spread
from core.world.curves import TICKS_PER_S

ON_ONE_LEG = 0.02
"""The hips are so far to one side of the feet's middle, in leg lengths."""


def fit(takes: Iterable[Take]) -> dict[str, Any]:
    """Lengths are in leg lengths. Sideways figures are for someone on their left leg."""
    parts = [(take, part) for take in takes for part in take.in_place]
    stretches = [_measures(*each) for each in parts]
    poses, shifts = [], []
    for rows in stretches:
        sides = np.sign(rows[:, 0]) * (np.abs(rows[:, 0]) > ON_ONE_LEG)
        held = sorted((*run_slices(sides > 0), *run_slices(sides < 0)), key=lambda each: each.start)
        for part in held:
            if part.stop - part.start > TICKS_PER_S:
                side = sides[part.start]
                poses.append(np.median(rows[part], axis=0) * [side, side, side, 1, side, 1])
        for one, other in pairwise(held):
            if sides[one.start] != sides[other.start]:
                # The middle of an eased shift goes 1.5 times as fast as the whole.
                way = abs(np.median(rows[one, 0]) - np.median(rows[other, 0]))
                shifts.append(1.5 * way / np.abs(np.diff(rows[one.stop - 1 : other.start + 1, 0])).max())
    if not poses:
        raise TooFew
    names = "hip_shift", "pelvis_tilt_deg", "chest_tilt_deg", "feet_apart", "free_foot_ahead", "toe_out_deg"
    return {
        **{name: spread(values) for name, values in zip(names, np.transpose(poses), strict=True)},
        **{name: spread([_carriage(*each)[name] for each in parts]) for name in _carriage(*parts[0])},
        "shift_s": spread(np.array(shifts) / TICKS_PER_S),
        "between_shifts_s": round(sum(map(len, stretches)) / len(shifts) / TICKS_PER_S, 1),
    }


def _carriage(take: Take, part: slice) -> dict[str, float]:
    """How this performer usually holds themselves."""
    tracks = {f"{name}_nod_deg": to_angles(take.turns[name][part])[:, 0] for name in ("chest", "head")}
    tracks["shrug_deg"] = take.track(take.motion.shrugs)[part, :, 0]
    return {name: float(np.degrees(np.median(track))) for name, track in tracks.items()}


def _measures(take: Take, part: slice) -> Array:
    motion, back = take.motion, about_z(-take.track(take.motion.path)[part, 2])
    feet = take.track(motion.feet)[part]
    hips, apart = (
        apply(back, take.track(motion.hips)[part] - feet.mean(axis=1)),
        apply(back, feet[:, 0] - feet[:, 1]),
    )
    tilts = [np.degrees(to_angles(take.turns[name][part])[:, 2]) for name in ("pelvis", "chest")]
    left, right = (to_angles(take.turns[f"foot.{side}"][part])[:, 1] for side in SIGN)
    return np.column_stack([hips[:, 0], *tilts, apart[:, 0], apart[:, 1], np.degrees(wrap(left - right)) / 2])
