"""Keyframes that are made a move at a time, and how one move's keys join the next one's."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np

from core.body.skeleton import Array
from render.export.reel import Stretch

Keys = dict[tuple[Any, str], Array]
"""[frames, ...] by what is keyed and its property. A "rotation" holds quaternions."""
Keyed = Iterable[tuple[Stretch, Keys]]


def continuous(moves: Keyed) -> Iterator[tuple[Stretch, Keys]]:
    """With each move's quaternions signed so that blending from the move before goes the short way."""
    last: Keys = {}
    for stretch, keys in moves:
        for track in (each for each in keys if each[1] == "rotation"):
            if track in last:
                leans = np.sum(last[track] * keys[track][0], axis=-1, keepdims=True)
                keys[track] = np.where(leans < 0, -keys[track], keys[track])
            last[track] = keys[track][-1]
        yield stretch, keys


def overlapping(moves: Keyed, holds: bool = False) -> Iterator[tuple[Stretch, Keys]]:
    """Each move with the next one's first frame after its own, so that they join when played in turn.

    If it `holds`, a move at a cut or at the end repeats its own last frame instead.
    """
    coming = iter(moves)
    now = next(coming, None)
    while now:
        (stretch, keys), now = now, next(coming, None)
        if now and (now[0].continues or not holds):
            keys = {track: np.concatenate([each, now[1][track][:1]]) for track, each in keys.items()}
        elif holds:
            keys = {track: np.concatenate([each, each[-1:]]) for track, each in keys.items()}
        yield stretch, keys


def as_clips(moves: Keyed, names: Mapping[int, str]) -> Iterator[tuple[str, Keys]]:
    """The moves that have a name, by their numbers from 0, as clips that can each be played alone."""
    clips = enumerate(overlapping(moves, holds=True))
    return ((names[number], keys) for number, (_, keys) in clips if number in names)
