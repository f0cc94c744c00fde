"""No part of the body passes through another, and the feet keep apart."""

import numpy as np

from core.body.collision import PAIRS, segment_distance, touching_distances
from core.checks.report import Finding
from core.checks.subject import CM, Subject, in_words, worst

LIMIT_CM = 1.0
FEET_APART_CM = 4.0
_INNER_EDGE = np.array([[0, 1], [1, 3]])
"""Of a sole: from the heel to the inside of the ball, and on to the tip."""


def self_contact(subject: Subject) -> Finding:
    body = subject.body
    ends = (np.stack([subject.capsules[pair[n]] for pair in PAIRS], axis=1) for n in (0, 1))
    depth, frame, pair = worst(
        CM * (np.array(list(touching_distances(body).values())) - segment_distance(*ends))
    )
    part, other = PAIRS[pair]
    detail = f"{in_words(part)} into {in_words(other)}"
    overlap = Finding(depth, LIMIT_CM, "cm", frame, body.capsules[part].bone, detail=detail)

    left, right = subject.soles[:, :4][:, _INNER_EDGE], subject.soles[:, 4:][:, _INNER_EDGE]
    gaps = CM * segment_distance(left[:, :, None], right[:, None]).min(axis=(1, 2))
    frame, least = int(np.argmin(gaps)), FEET_APART_CM * body.scale
    if gaps[frame] < least and LIMIT_CM + least - gaps[frame] > depth:
        detail = f"the feet come within {gaps[frame]:.1f} cm, and need {least:.1f}"
        return Finding(LIMIT_CM + least - float(gaps[frame]), LIMIT_CM, "cm", frame, "foot.L", detail=detail)
    return overlap
