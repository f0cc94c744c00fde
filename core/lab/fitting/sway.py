"""Fits the small movements of someone who stays in place: their sizes, timing and pauses.

A stretch is cut wherever its speed is lowest. Each piece is a movement, or if too small, stillness.
"""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from core.body.rotations import about_z, apply, length, to_angles
from core.body.skeleton import SIGN, Array
from core.lab.fitting.takes import Take, run_slices, spread
from core.motion.capture.retarget import arm_angles_of
from core.motion.solve.arms.kinematics import ELBOW
from core.motion.tracks.base_tracks import CHEST, ELBOWS, HEAD, HIPS, MIRROR
from core.world.curves import TICKS_PER_S, blur

VISIBLE_DEG = 2.0
TRUNK = CHEST.stop
WAYS = 6
"""So many principal directions are kept."""
NOD_DEG = 0.35
"""A nod takes the head at least this far from its smoothed path."""


def fit(takes: Iterable[Take]) -> dict[str, Any]:
    stretches = [_columns(take, part) for take in takes for part in take.in_place]
    necks = [each[:, HEAD] - each[:, CHEST] for each in stretches]
    return {
        "body": _movements([blur(each, 4) for each in stretches], np.r_[HIPS, CHEST], MIRROR),
        "head": _movements([blur(each, 9) for each in necks], np.arange(3), np.diag([1.0, -1, -1])),
        "elbows": _movements([blur(each[:, ELBOWS], 4) for each in stretches], np.arange(2), np.eye(2)[::-1]),
        "nods": _nods([each[:, 0] for each in necks]),
    }


def _columns(take: Take, part: slice) -> Array:
    """[F, COLUMNS], from the stretch's own middle pose. A hundredth of a leg counts as a degree."""
    motion = take.motion
    path = take.track(motion.path)[part]
    back = about_z(-np.median(path[:, 2]))
    hips = apply(back, take.track(motion.hips)[part] + path * [1, 1, 0])[:, :2]
    angles = [to_angles(back @ take.turns[name][part]) for name in ("pelvis", "chest", "head")]
    elbows = [arm_angles_of(take.turns, side)[part, ELBOW] for side in SIGN]
    shrugs = take.track(motion.shrugs)[part, :, 0]
    columns = np.column_stack([100 * hips, np.degrees(np.column_stack([*angles, shrugs, *elbows]))])
    return columns - np.median(columns, axis=0)


def _movements(stretches: Sequence[Array], leading: np.ndarray, mirror: Array) -> dict[str, Any]:
    """`leading` are the columns whose speed says when something moves. `mirror` swaps left and right."""
    starts, steps, lengths, holds = [], [], [], []
    for track in stretches:
        speed = length(np.gradient(track[:, leading], axis=0))
        cuts = np.flatnonzero((speed[1:-1] < speed[:-2]) & (speed[1:-1] <= speed[2:])) + 1
        still = 0
        for first, last in pairwise(cuts):
            if length((step := track[last] - track[first])[leading]) < VISIBLE_DEG:
                still += last - first
                continue
            starts.append(track[first])
            steps.append(step)
            lengths.append(last - first)
            holds.append(still)
            still = 0
    timing = {
        "move_s": spread(np.divide(lengths, TICKS_PER_S)),
        "still_s": spread(np.divide(holds, TICKS_PER_S)),
    }
    places, moves = np.array(starts), np.array(steps)
    weights = 1 / np.maximum(length(places[:, leading]), 3)[:, None] ** 2
    back = -np.sum(weights * (places * moves)[:, leading]) / np.sum(weights * places[:, leading] ** 2)
    fresh = moves + back * places
    sizes = length(fresh[:, leading])
    ways = fresh / sizes[:, None]
    # The head and the hands have movements of their own. Only what goes with the trunk's is kept here.
    both = np.vstack([ways, ways @ mirror])
    both = both[:, :TRUNK] @ np.linalg.lstsq(both[:, :TRUNK], np.clip(both, -3, 3), rcond=0.15)[0]
    _, amounts, axes = np.linalg.svd(both, full_matrices=False)
    kept = (amounts[:, None] * axes / np.sqrt(2 * len(ways)))[:WAYS]
    kept *= np.sign(kept[np.arange(len(kept)), np.abs(kept).argmax(axis=1)])[:, None]
    return {**timing, "size_deg": spread(sizes), "back": round(back, 2), "ways": (kept.round(2) + 0).tolist()}


def _nods(pitches: Sequence[Array]) -> dict[str, Any]:
    """Nods come in trains."""
    periods, depths, counts = [], [], []
    for pitch in pitches:
        quick = blur(pitch, 2) - blur(pitch, 12)
        dips = [each.start + int(quick[each].argmax()) for each in run_slices(quick > NOD_DEG)]
        gaps = np.diff(dips)
        periods += [gap / TICKS_PER_S for gap in gaps if gap < TICKS_PER_S]
        depths += [np.ptp(pitch[max(at - 7, 0) : at + 7]) for at in dips]
        counts += [len(train) for train in np.split(dips, np.flatnonzero(gaps >= TICKS_PER_S) + 1) if dips]
    return {"period_s": spread(periods), "depth_deg": spread(depths), "count": spread(counts)}
