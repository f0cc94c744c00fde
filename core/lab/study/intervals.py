"""Means and shares with 95% intervals, which allow for a run's moves not being independent."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import stdtrit

NORMAL_QUANTILE = 1.96
Runs = Sequence[Sequence[float]]
"""Each run's values. A run has at least one, and counts as much as any other."""


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float | None = None
    high: float | None = None
    """None with one run, which can't show how runs differ."""


def mean(runs: Runs) -> Estimate:
    """Student's interval on the runs' own means."""
    value = float(_means(runs).mean())
    if len(runs) < 2:
        return Estimate(value)
    margin = _quantile(runs) * math.sqrt(_variance(runs))
    return Estimate(value, value - margin, value + margin)


def share(runs: Runs) -> Estimate:
    """Wilson's interval, for as many independent moves as would vary this much, with Student's quantile.

    Unlike one from `mean`, it stays within 0 and 1, and keeps a width when every move is alike: each run
    is then one observation.
    """
    value = float(_means(runs).mean())
    if len(runs) < 2:
        return Estimate(value)
    if variance := _variance(runs):
        count, t = value * (1 - value) / variance, _quantile(runs)
    else:
        count, t = len(runs), NORMAL_QUANTILE
    middle, scale = value + t**2 / (2 * count), 1 + t**2 / count
    margin = t * math.sqrt(value * (1 - value) / count + t**2 / (4 * count**2))
    return Estimate(value, max((middle - margin) / scale, 0.0), min((middle + margin) / scale, 1.0))


def _variance(runs: Runs) -> float:
    """Of the mean. A few runs can agree by luck, so it is never less than that of independent moves."""
    values = np.concatenate(runs, dtype=float)
    return float(max(_means(runs).var(ddof=1) / len(runs), values.var() / values.size))


def _means(runs: Runs) -> np.ndarray:
    return np.array([np.mean(each) for each in runs])


def _quantile(runs: Runs) -> float:
    return float(stdtrit(len(runs) - 1, 0.975))
