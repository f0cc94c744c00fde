"""Fits the hands of talk: how they rise, strike, hold and fall."""

from collections.abc import Iterable
from itertools import pairwise
from typing import Any

import numpy as np

from core.body.skeleton import SIGN
from core.lab.fitting.takes import Take, run_slices, spread
from core.motion.capture.retarget import arm_angles_of
from core.motion.solve.arms.kinematics import ELBOW
from core.world.curves import TICKS_PER_S, blur

RAISED_DEG = 60
"""With its elbow bent further than this, an arm is up to talk."""
STROKE_DEG = 8
STOPPED_DEG = 0.4
"""In a tick."""


def fit(takes: Iterable[Take]) -> dict[str, Any]:
    found: dict[str, list[float]] = {
        name: []
        for name in ("prepare_s", "stroke_s", "stroke_deg", "between_strokes_s", "hold_s", "retract_s")
    }
    for take in takes:
        for side in SIGN:
            elbow = blur(np.degrees(arm_angles_of(take.turns, side)[:, ELBOW]), 2)
            speed, strokes = np.diff(elbow), []
            for part in run_slices(speed > STOPPED_DEG):
                if elbow[part.start] < RAISED_DEG - 15 and elbow[part.stop] > RAISED_DEG:
                    found["prepare_s"].append(_seconds(part))
            for part in run_slices(speed < -STOPPED_DEG):
                first, last = elbow[part.start], elbow[part.stop]
                if first > RAISED_DEG and last < RAISED_DEG - 15:
                    found["retract_s"].append(_seconds(part))
                elif first > RAISED_DEG and first - last > STROKE_DEG:
                    found["stroke_s"].append(_seconds(part))
                    found["stroke_deg"].append(first - last)
                    strokes.append(part.stop)
            found["between_strokes_s"] += [
                (b - a) / TICKS_PER_S for a, b in pairwise(strokes) if elbow[a:b].min() > RAISED_DEG - 15
            ]
            holds = run_slices((np.abs(speed) <= STOPPED_DEG) & (elbow[1:] > RAISED_DEG - 15))
            found["hold_s"] += [_seconds(part) for part in holds if part.start in strokes]
    return {name: spread(values) for name, values in found.items()}


def _seconds(part: slice) -> float:
    return (part.stop - part.start) / TICKS_PER_S
