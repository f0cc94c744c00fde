"""Means, shares and paired differences with 95% intervals that allow for a run's moves going together."""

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


@dataclass(frozen=True)
class Difference(Estimate):
    n: int = 1
    """The number of pairs of runs."""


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


def difference(gaps: Sequence[float]) -> Difference:
    """Student's paired interval. A gap is one run's mean minus that of the run it is paired with."""
    found = mean([[each] for each in gaps])
    return Difference(found.value, found.low, found.high, len(gaps))


def share_difference(gaps: Sequence[float]) -> Difference:
    """The same for shares, within -1 and 1.

    Equal gaps would give no width. Wilson's bound then says what part of all pairs could still differ from
    them, and the interval allows for that part lying at either extreme.
    """
    found = difference(gaps)
    if found.low is None or found.high is None:
        return found
    low, high = found.low, found.high
    if math.isclose(low, high, abs_tol=1e-9):
        unseen = NORMAL_QUANTILE**2 / (found.n + NORMAL_QUANTILE**2)
        low, high = low - unseen * (1 + low), high + unseen * (1 - high)
    return Difference(found.value, max(low, -1.0), min(high, 1.0), found.n)


def _variance(runs: Runs) -> float:
    """Of the mean. A few runs can agree by luck, so it is never less than that of independent moves."""
    values = np.concatenate(runs, dtype=float)
    return float(max(_means(runs).var(ddof=1) / len(runs), values.var() / values.size))


def _means(runs: Runs) -> np.ndarray:
    return np.array([np.mean(each) for each in runs])


def _quantile(runs: Runs) -> float:
    return float(stdtrit(len(runs) - 1, 0.975))
