"""Detects in a clip the signs that `signs.toml` defines: the visible features of each gesture or pose."""

import re
import tomllib
import warnings
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from importlib import resources
from itertools import product
from typing import Any

import numpy as np
from scipy.signal import find_peaks

from core.body.skeleton import Array
from core.lab.judge.events import Event, way_out
from core.lab.judge.tracks import Seen, Tracks
from core.world.curves import bridged_runs

FLICKER_FRAMES = 2
LONGEST_BEAT_S = 1.25
"""From one peak to the next, at the slowest pace."""
WIDEST_PEAK_S = 0.62
LONGEST_WAY_S = 2.0
STAGES_APART_S = 1.2
MOVERS = {
    "arm": (("hand_out", "hand_ahead", "hand_up"), 0.15),
    "hand": (("index", "curl"), 0.05),
    "head": (("nod", "turn", "tilt"), 4),
    "trunk": (("bend", "twist", "lean", "shrug"), 3),
}
"""The tracks that move with each part, and the least change in them that is a movement."""


@dataclass(frozen=True)
class Sign:
    shows: str
    hold: float = 0.1
    beat: str = ""
    swing: float = 0
    then: str = ""
    both: bool = False


def _signs(entry: Any) -> tuple[Sign, ...]:
    entries = entry if isinstance(entry, list) else [entry]
    return tuple(Sign(each) if isinstance(each, str) else Sign(**each) for each in entries)


_TABLE = tomllib.loads(resources.files(__package__).joinpath("signs.toml").read_text(encoding="utf-8"))
SIGNS: Mapping[str, Mapping[str, tuple[Sign, ...]]] = {
    kind: {way: _signs(entry) for way, entry in entries.items()} for kind, entries in _TABLE.items()
}


def holds(conditions: str, tracks: Tracks) -> Array:
    mask = np.ones(len(tracks["nod"]), dtype=bool)
    for name, relation, limit in re.findall(r"(\S+)([<>])(\S+)", conditions):
        mask &= tracks[name] > float(limit) if relation == ">" else tracks[name] < float(limit)
    return mask


def find(seen: Seen, sign: Sign, part: str, sides: str, where: Array | bool = True) -> list[Event]:
    """Each time that `part` shows a sign on all of `sides`, within the frames `where`."""
    each_side = [list(_on_one_side(seen, sign, part, side, where)) for side in sides]
    return [
        replace(
            events[0],
            begin=min(each.begin for each in events),
            end=max(each.end for each in events),
            parts=frozenset().union(*(each.parts for each in events)),
        )
        for events in product(*each_side)
        if max(each.start for each in events) < min(each.stop for each in events)
    ]


def _on_one_side(seen: Seen, sign: Sign, part: str, side: str, where: Array | bool) -> Iterator[Event]:
    tracks = seen.sides[side]
    mask, shortest = holds(sign.shows, tracks) & where, seen.count(sign.hold)
    if sign.beat:
        beat = -tracks[sign.beat[1:]] if sign.beat.startswith("-") else tracks[sign.beat]
        found = _beats(seen, beat, sign.swing, mask) if mask.any() else []
    else:
        found = [(*each, 1) for each in bridged_runs(mask, shortest, FLICKER_FRAMES)]
    if sign.then and found:
        stages = product(found, bridged_runs(holds(sign.then, tracks), shortest, FLICKER_FRAMES))
        found = [
            (min(a, c), max(b, d), 1)
            for (a, b, _), (c, d) in stages
            if max(a, c) - min(b, d) < seen.count(STAGES_APART_S)
        ]
    names, least = MOVERS[part]
    parts = {f"arm.{side}", f"hand.{side}"} if part == "arm" else {f"hand.{side}" if part == "hand" else part}
    for start, stop, beats in found:
        track, longest = np.column_stack([tracks[name] for name in names]), seen.count(LONGEST_WAY_S)
        begin = start - way_out(track[start::-1][:longest], least)
        end = stop + way_out(track[stop - 1 :][:longest], least)
        yield Event(begin, start, stop, end, frozenset(parts), beats)


def _beats(seen: Seen, track: Array, swing: float, mask: Array) -> list[tuple[int, int, int]]:
    """The start and stop of each row of peaks, and how many it has."""
    apart = seen.count(LONGEST_BEAT_S)
    with warnings.catch_warnings(action="ignore"):  # Of flat stretches, which count as peaks of no height.
        peaks, shapes = find_peaks(track, prominence=swing, width=(0, seen.count(WIDEST_PEAK_S)), wlen=apart)
    rows: list[tuple[int, int, int]] = []
    for peak, rises, falls in zip(peaks, shapes["left_ips"], shapes["right_ips"], strict=True):
        if mask[peak]:
            start, _, count = rows.pop() if rows and peak - rows[-1][1] < 0.75 * apart else (int(rises), 0, 0)
            rows.append((start, int(falls) + 1, count + 1))
    return rows
