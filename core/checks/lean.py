"""Checks that a standing or walking body leans its trunk about as far as its style asks."""

import numpy as np

from core.body.rotations import about_z, apply
from core.checks.report import Finding, nearest_its_limit
from core.checks.subject import CM, Subject, worst
from core.program.moods import NEUTRAL

BEHIND_CM, AHEAD_CM = 8, 20
CURVE_LEANS = 0.37
"""A radian of the spine's curve carries the neck as far forward as this much lean."""
UPRIGHT = 0.9
"""With the pelvis above this share of its height, a body stands."""


def lean(subject: Subject) -> Finding:
    body, posed, style = subject.body, subject.posed, subject.style
    back, at_rest = posed.place("neck01") - posed.place("root"), body.joint("neck01") - body.joint("root")
    ahead = at_rest[1] - apply(about_z(-subject.path[:, 2]), back)[:, 1]
    styled = at_rest[2] * np.sin(
        style["lean_deg"] - np.radians(NEUTRAL["lean_deg"]) + CURVE_LEANS * style["spine_curve_deg"]
    )
    judged = (
        (posed.place("root")[:, 2] > UPRIGHT * body.joint("root")[2])
        & ~subject.during(subject.bent)
        & ~subject.seated
        & ~subject.leant_on
    )
    off = np.where(judged, CM * (ahead - styled), 0)[:, None]
    findings = []
    for sign, limit, way in ((1, AHEAD_CM, "ahead of"), (-1, BEHIND_CM, "behind")):
        value, frame, _ = worst(sign * off)
        findings.append(
            Finding(value, limit * body.scale, "cm", frame, "neck01", detail=f"the neck is {way} its place")
        )
    return nearest_its_limit(findings)
