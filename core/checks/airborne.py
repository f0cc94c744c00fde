"""Something touches the floor or a seat, except in the flight of a run or a jump."""

import numpy as np

from core.checks.report import Finding
from core.checks.subject import CM, TOUCHING_M, Subject, worst


def airborne(subject: Subject) -> Finding:
    lowest = np.minimum(subject.soles[..., 2].min(axis=1), subject.undersides[..., 2].min(axis=(1, 2)))
    gap, frame, _ = worst(np.where(subject.athletic | subject.seated, 0, CM * lowest)[:, None])
    return Finding(gap, CM * TOUCHING_M, "cm", frame, "root", detail="the lowest point is above the floor")
