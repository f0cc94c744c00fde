"""A permutation test of whether steered lines score higher than a control's lines."""

from collections.abc import Sequence

import numpy as np

ALPHA = 0.05
LEAST_FLUENT = 0.5
"""With fewer of its lines fluent than this, a persona is weak whatever they score."""
SHUFFLES = 9999


def beats(ours: Sequence[float], theirs: Sequence[float], groups: int = 1) -> float:
    """The one-sided p-value of the difference of means, by permutation.

    Each is in `groups` equal runs, one for each situation, and is shuffled only within its own.
    """
    own, other = np.reshape(ours, (groups, -1)), np.reshape(theirs, (groups, -1))
    pooled = np.broadcast_to(np.hstack([own, other]), (SHUFFLES, groups, own.shape[1] + other.shape[1]))
    sums = np.random.default_rng(0).permuted(pooled, axis=2)[:, :, : own.shape[1]].sum((1, 2))
    return float((1 + (sums >= own.sum() - 1e-9).sum()) / (1 + SHUFFLES))
