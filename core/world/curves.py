"""Easing and keyed curves. The compiler counts time in ticks of 1/24 s, whatever the clip's frame rate."""

import numpy as np
from numpy.typing import ArrayLike

from core.body.skeleton import Array

TICKS_PER_S = 24
SAME_TICK = 1e-3


def ease(share: ArrayLike) -> Array:
    """From 0 to 1 as `share` goes from 0 to 1, starting and ending at rest."""
    u = np.clip(share, 0.0, 1.0)
    return u * u * (3 - 2 * u)


def swell(ticks: Array, start: float, rise: float, end: float, fall: float) -> Array:
    """1 from `start + rise` to `end - fall`, easing to 0 at `start` and `end`."""
    return ease((ticks - start) / max(rise, SAME_TICK)) * ease((end - ticks) / max(fall, SAME_TICK))


def hermite(u: Array, first: Array, last: Array, leaving: Array | float, arriving: Array | float) -> Array:
    """The cubic from `first` to `last` with the given slopes, per unit of `u`."""
    return first + (last - first) * ease(u) + u * (1 - u) * ((1 - u) * leaving - u * arriving)


def clamped_slopes(times: Array, values: Array) -> Array:
    """Slopes [K, D] at keys for a curve that flows through them and never overshoots; flat at both ends."""
    slopes = np.zeros_like(values)
    if len(times) > 2:
        gaps = np.diff(times)[:, None]
        rates = np.diff(values, axis=0) / gaps
        before, after = rates[:-1], rates[1:]
        w1, w2 = 2 * gaps[1:] + gaps[:-1], gaps[1:] + 2 * gaps[:-1]
        np.divide(
            (w1 + w2) * before * after, w1 * after + w2 * before, slopes[1:-1], where=before * after > 0
        )
    return slopes


def through(times: Array, values: Array, ticks: Array) -> Array:
    """[F, D] on a smooth curve through keys [K] and [K, D], level before and after them."""
    if len(times) == 1:
        return np.repeat(values, len(ticks), axis=0)
    slopes = clamped_slopes(times, values)
    at = np.clip(np.searchsorted(times, ticks, side="right") - 1, 0, len(times) - 2)
    gap = (times[at + 1] - times[at])[:, None]
    u = np.clip((ticks - times[at])[:, None] / gap, 0, 1)
    return hermite(u, values[at], values[at + 1], slopes[at] * gap, slopes[at + 1] * gap)


class Curve:
    """Keys written in order of time. A key erases any that lie at or after it."""

    def __init__(self, rest: ArrayLike) -> None:
        self._times, self._values = [-1e4], [np.asarray(rest, dtype=float)]

    @property
    def last(self) -> Array:
        return self._values[-1]

    @property
    def ends(self) -> float:
        """The tick of the last key."""
        return self._times[-1]

    def key(self, tick: float, value: ArrayLike) -> None:
        while self._times[-1] >= tick - SAME_TICK:
            del self._times[-1], self._values[-1]
        self._times.append(tick)
        self._values.append(np.asarray(value, dtype=float))

    def hold(self, tick: float) -> None:
        """Keep the last value until `tick`, so that the next key's change starts there."""
        if tick > self._times[-1] + SAME_TICK:
            self.key(tick, self.last)

    def at(self, ticks: Array) -> Array:
        """[F], or [F, D] for a curve of vectors."""
        values = np.array(self._values)
        track = through(np.array(self._times), values.reshape(len(values), -1), ticks)
        return track.reshape(len(ticks), *values.shape[1:])


def delayed(track: Array, ticks: Array, lag: Array | float) -> Array:
    """A track [F] or [F, D] as it was `lag` ticks earlier."""
    if track.ndim == 1:
        return np.interp(ticks - lag, ticks, track)
    return np.stack([delayed(column, ticks, lag) for column in track.T], axis=1)


def _windows(track: Array, radius: int) -> Array:
    """[F, 2 × radius + 1, ...]: each frame's neighbours, with the ends repeated."""
    frames = np.arange(len(track))[:, None] + np.arange(-radius, radius + 1)
    return track[np.clip(frames, 0, len(track) - 1)]


def blur(track: Array, radius: int) -> Array:
    kernel = np.hanning(2 * radius + 3)[1:-1]
    return np.einsum("fw...,w->f...", _windows(track, radius), kernel / kernel.sum())


def cover(track: Array, radius: int) -> Array:
    """A smooth track [F] that is nowhere below `track`."""
    return blur(_windows(track, radius).max(axis=1), radius)


def runs(flags: np.ndarray) -> np.ndarray:
    """[N, 2]: the first frame of each run of true frames, and the one after its last."""
    return np.flatnonzero(np.diff(flags, prepend=False, append=False)).reshape(-1, 2)


def bridged_runs(flags: np.ndarray, shortest: int = 1, bridge: int = 0) -> list[tuple[int, int]]:
    """As `runs`, but joined over gaps of up to `bridge` frames."""
    found: list[tuple[int, int]] = []
    for start, stop in runs(flags).tolist():
        found.append((found.pop()[0] if found and start - found[-1][1] <= bridge else start, stop))
    return [(start, stop) for start, stop in found if stop - start >= shortest]
