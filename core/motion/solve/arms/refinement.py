"""Damped least squares on an arm's angles, for the frames where closed-form IK has left something amiss."""

from collections.abc import Callable, Sequence

import numpy as np

from core.body.skeleton import Array
from core.motion.solve.arms.kinematics import LIMITS
from core.world.curves import blur, cover

NUDGE, DAMPING, LONGEST_STEP, STEPS = 0.01, 0.05, 0.3, 2
AMISS_M = 0.004
_NUDGES = NUDGE * np.eye(7)[:, None]
Residuals = Callable[[Array, np.ndarray], Array]
"""Given angles [..., F, 7] on those frames, what is wrong with them [..., F, R], in weighted metres."""


def refined(angles: Array, residuals: Residuals, frames: np.ndarray, radii: Sequence[int]) -> Array:
    """One round for each radius, over which its changes are smoothed and spread to the frames about them."""
    for radius in radii:
        errors = residuals(angles[frames], frames)
        if not (amiss := np.linalg.norm(errors, axis=-1) > AMISS_M).any():
            break
        change, chosen = np.zeros_like(angles), np.zeros(len(angles))
        at = frames[amiss]
        change[at], chosen[at] = _descended(angles[at], errors[amiss], residuals, at) - angles[at], 1
        spread = blur(change, 2 * radius) / np.maximum(blur(chosen, 2 * radius), 1e-6)[:, None]
        angles = np.clip(angles + cover(chosen, radius)[:, None] * spread, *LIMITS)
    return angles


def _descended(angles: Array, errors: Array, residuals: Residuals, frames: np.ndarray) -> Array:
    for _ in range(STEPS):
        jacobian = np.moveaxis(residuals(angles + _NUDGES, frames) - errors, 0, 1) / NUDGE
        slope = jacobian @ errors[..., None]
        # A joint at the end of its range leaves the work to the others.
        is_stopped = np.where(slope[..., 0] > 0, angles - LIMITS[0], LIMITS[1] - angles) < NUDGE
        jacobian[is_stopped], slope[is_stopped] = 0, 0
        step = np.linalg.solve(jacobian @ jacobian.swapaxes(1, 2) + DAMPING**2 * np.eye(7), -slope)[..., 0]
        step *= LONGEST_STEP / np.maximum(np.abs(step).max(axis=1, keepdims=True), LONGEST_STEP)
        tried = np.clip(angles + step, *LIMITS)
        after = residuals(tried, frames)
        is_better = ((after**2).sum(axis=1) < (errors**2).sum(axis=1))[:, None]
        angles, errors = np.where(is_better, tried, angles), np.where(is_better, after, errors)
    return angles
