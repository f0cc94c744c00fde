"""The body is never frozen."""

import numpy as np

from core.body.rotations import length
from core.checks.report import Finding
from core.checks.subject import Subject

LEAST_MS = 0.01
FROZEN = 1000.0


def moving(subject: Subject) -> Finding:
    """Given as seconds for each centimetre, so that as in every check, less is better."""
    places = subject.posed.places - (subject.path * [1, 1, 0])[:, None]
    if len(subject) < 2:
        return Finding(0.0, 0.01 / LEAST_MS, "s/cm", 0, "root", detail="one frame has no speed")
    speeds = length(np.diff(places, axis=0)).mean(axis=1) * subject.fps
    mean = float(speeds.mean())
    value = min(0.01 / max(mean, 1e-9), FROZEN)
    detail = f"the joints move {mean:.3f} m/s on average"
    return Finding(value, 0.01 / LEAST_MS, "s/cm", int(np.argmin(speeds)), "root", detail=detail)
