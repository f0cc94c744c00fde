"""Checks that the body is never completely frozen."""

import numpy as np

from core.body.rotations import length
from core.body.skeleton import BONES, DIGITS
from core.checks.report import Finding
from core.checks.subject import Subject

LEAST_MS = 0.01
MAIN_JOINTS = [index for index, name in enumerate(BONES) if not name.startswith(DIGITS)]
"""Two bones in three are in fingers and toes, which would outvote the body."""


def moving(subject: Subject) -> Finding:
    if len(subject) < 2:
        return Finding(LEAST_MS, LEAST_MS, "m/s", 0, "root", detail="one frame has no speed", at_least=True)
    places = subject.posed.places[:, MAIN_JOINTS] - (subject.path * [1, 1, 0])[:, None]
    speeds = length(np.diff(places, axis=0)).mean(axis=1) * subject.fps
    stillest, detail = int(np.argmin(speeds)), "the joints' mean speed"
    return Finding(float(speeds.mean()), LEAST_MS, "m/s", stillest, "root", detail=detail, at_least=True)
