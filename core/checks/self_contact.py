"""Checks that no part of the body passes through another, and that the feet stay apart."""

import numpy as np

from core.body.collision import PAIRS, segment_distance, touching_distances
from core.checks.report import Finding
from core.checks.subject import CM, Subject, in_words, worst

LIMIT_CM = 1.0
CAPTURED_LIMIT_CM = 4.0
"""A performer's limbs press into each other and their feet touch, which rigid capsules count as overlap."""
FEET_APART_CM = 4.0
_INNER_EDGE = np.array([[0, 1], [1, 3]])
"""Of a sole: from the heel to the inside of the ball, and on to the tip."""


def self_contact(subject: Subject) -> Finding:
    body = subject.body
    ends = (np.stack([subject.capsules[pair[n]] for pair in PAIRS], axis=1) for n in (0, 1))
    depths = CM * (np.array(list(touching_distances(body).values())) - segment_distance(*ends))
    limits = np.where(subject.captured, CAPTURED_LIMIT_CM, LIMIT_CM)
    _, frame, pair = worst(depths / limits[:, None])
    depth = max(float(depths[frame, pair]), 0.0)
    part, other = PAIRS[pair]
    detail = f"{in_words(part)} into {in_words(other)}"
    overlap = Finding(depth, float(limits[frame]), "cm", frame, body.capsules[part].bone, detail=detail)

    left, right = subject.soles[:, :4][:, _INNER_EDGE], subject.soles[:, 4:][:, _INNER_EDGE]
    gaps = CM * segment_distance(left[:, :, None], right[:, None]).min(axis=(1, 2))
    least = FEET_APART_CM * body.scale
    crowding = np.where(gaps < least, LIMIT_CM + least - gaps, 0)
    frame = int(np.argmax(crowding / limits))
    if crowding[frame] / limits[frame] > overlap.error:
        detail = f"the feet come within {gaps[frame]:.1f} cm, and need {least:.1f}"
        return Finding(float(crowding[frame]), float(limits[frame]), "cm", frame, "foot.L", detail=detail)
    return overlap
