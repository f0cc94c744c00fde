"""Blends the overlapping goals on one channel, such as an arm, into a single sequence of keys.

Each run of keys is a `Phrase`. A later phrase takes over from the pose that an earlier one has reached. One
that follows closely goes straight from pose to pose, without returning to rest.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np

from core.body.skeleton import Array
from core.world.curves import SAME_TICK, clamped_slopes, hermite

Target = TypeVar("Target")
Keys = list[tuple[float, Target | None]]
"""Ticks and targets. None is whatever the channel does when it is left alone."""

JOIN_TICKS = 6
"""Phrases closer than this run into one another."""


@dataclass(frozen=True)
class Phrase(Generic[Target]):
    """Leaves rest at `start`, passes through `keys`, and is back at `end`."""

    start: float
    keys: Sequence[tuple[float, Target | None]]
    end: float
    handling: bool = False
    """It takes, holds or lets go of a thing."""


def weave(phrases: Sequence[Phrase[Target]]) -> Keys[Target]:
    keys: Keys[Target] = []
    end = -np.inf
    for phrase in sorted(phrases, key=lambda each: each.start):
        if phrase.start > end + JOIN_TICKS:
            keys += [(end, None)] if keys else []
            keys.append((phrase.start, None))
        else:
            kept = [key for key in keys if key[0] <= phrase.start + SAME_TICK]
            holding = len(kept) < len(keys) and keys[len(kept)][1] is kept[-1][1]
            keys = [*kept, (phrase.start, kept[-1][1])] if holding else kept
        keys += phrase.keys
        end = phrase.end
    keys += [(end, None)] if keys else []
    return [key for key, later in zip(keys, [*keys[1:], (np.inf, None)], strict=False) if later[0] > key[0]]


def follow(
    keys: Keys[Target], ticks: Array, rest: Array, value: Callable[[Target, slice, slice], Array]
) -> Array:
    """The track [F, D] that passes through `keys`, and is `rest` where they leave it alone.

    `value(target, frames, held)` gives a target's value, [D], or [frames, D] for one that moves;
    `held` are the frames, among those, from when it is reached until it is left.
    """
    if not keys:
        return rest.copy()
    times = np.array([tick for tick, _ in keys])
    edges = np.searchsorted(ticks, times)
    arrivals = np.minimum(edges, len(ticks) - 1)
    tracks = [rest] * len(keys)
    first = 0
    while first < len(keys):
        target, last = keys[first][1], first
        while last + 1 < len(keys) and keys[last + 1][1] is target:
            last += 1
        if target is not None:
            stop = arrivals[last + 1] + 1 if last + 1 < len(keys) else len(ticks)
            frames = slice(arrivals[first - 1] if first else 0, stop)
            track = np.empty_like(rest)
            held = slice(arrivals[first], arrivals[last] + 1 if last + 1 < len(keys) else stop)
            track[frames] = value(target, frames, held)
            tracks[first : last + 1] = [track] * (last + 1 - first)
        first = last + 1

    slopes = clamped_slopes(times, np.array([track[at] for track, at in zip(tracks, arrivals, strict=True)]))
    for index in range(1, len(keys) - 1):
        # A target that moves already carries its own speed into a hold.
        if tracks[index] is rest or any(tracks[index] is tracks[index + step] for step in (-1, 1)):
            slopes[index] = 0
    result = tracks[0].copy()
    for index, gap in enumerate(np.diff(times)):
        frames = slice(edges[index], edges[index + 1])
        u = ((ticks[frames] - times[index]) / gap)[:, None]
        ends = tracks[index][frames], tracks[index + 1][frames]
        result[frames] = hermite(u, *ends, slopes[index] * gap, slopes[index + 1] * gap)
    result[edges[-1] :] = tracks[-1][edges[-1] :]
    return result


def layer(phrases: Sequence[Phrase[Array]], ticks: Array, rest: Array) -> Array:
    """The track of a channel whose targets are plain values."""
    return follow(weave(phrases), ticks, rest, lambda target, _frames, _held: target)
