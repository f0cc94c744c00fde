"""Checks that the body touches the floor or a seat, except in the flight phase of a run or a jump."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from core.body.body import REFERENCE_LEG_M
from core.body.skeleton import Array
from core.checks.balance import centre_of_mass
from core.checks.report import Finding, nearest_its_limit
from core.checks.subject import CM, TOUCHING_M, Subject, worst

HOVER_CM, HOVER_S = 3.0, 0.4
"""A captured body may stay this far up for this long without falling."""
LEAST_FALL_MS2 = 2.0
"""A fifth of gravity, so that a jump which was recorded at half speed still counts as one."""


def airborne(subject: Subject) -> Finding:
    lowest = np.minimum(subject.soles[..., 2].min(axis=1), subject.undersides[..., 2].min(axis=(1, 2)))
    gaps = np.where(subject.seated, 0, CM * lowest)
    gap, frame, _ = worst(np.where(subject.athletic, 0, gaps)[:, None])
    found = [Finding(gap, CM * TOUCHING_M, "cm", frame, "root", detail="the lowest point is above the floor")]
    if subject.captured.any():
        gap, frame, _ = worst(_hovering(subject, gaps * subject.captured)[:, None])
        found.append(Finding(gap, HOVER_CM, "cm", frame, "root", detail="the body hovers above the floor"))
    return nearest_its_limit(found)


def _hovering(subject: Subject, gaps: Array) -> Array:
    """[F]: the least of the gaps in the `HOVER_S` round each frame, or 0 if the body is falling freely.

    A capture does not say when it jumps, so flight is told from hovering by the centre of mass's arc.
    """
    half, found = max(1, round(HOVER_S * subject.fps / 2)), np.zeros(len(gaps))
    if len(gaps) > 2 * half:
        height = centre_of_mass(subject)[:, 2]
        fall = (2 * height[half:-half] - height[: -2 * half] - height[2 * half :]) * (subject.fps / half) ** 2
        # A motion is scaled by the leg, and its gravity with it.
        flying = fall > LEAST_FALL_MS2 * subject.body.leg / REFERENCE_LEG_M
        found[half:-half] = np.where(flying, 0, sliding_window_view(gaps, 2 * half + 1).min(axis=1))
    return found
