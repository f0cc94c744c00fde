"""Checks for foot skate: a sole that is on the floor must stay where it landed."""

import numpy as np

from core.body.rotations import length
from core.checks.report import Finding
from core.checks.subject import CM, SOLE_SPOTS, TOUCHING_M, Subject, in_words, worst
from core.world.curves import runs

LIMIT_CM = 1.5
"""For the 95th percentile of contacts."""
WORST_CM = 3.0
SHORTEST_CONTACT = 3


def foot_slide(subject: Subject) -> Finding:
    soles = subject.soles
    strays, contacts = np.zeros(soles.shape[:2]), [0.0]
    for point in range(len(SOLE_SPOTS)):
        for first, end in runs(soles[:, point, 2] < TOUCHING_M):
            if end - first >= SHORTEST_CONTACT:
                strays[first:end, point] = length(
                    (soles[first:end, point] - soles[first, point]) * [CM, CM, 0]
                )
                contacts.append(strays[first:end, point].max())
    furthest, frame, point = worst(strays)
    value = max(float(np.percentile(contacts[1:] or contacts, 95)), furthest * LIMIT_CM / WORST_CM)
    foot = f"foot.{SOLE_SPOTS[point][-1]}"
    return Finding(value, LIMIT_CM, "cm", frame, foot, detail=f"{in_words(foot)} strays {furthest:.1f} cm")
