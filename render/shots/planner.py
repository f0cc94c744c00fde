"""From moves to shots."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from core.motion.performance import Performance
from render.shots.shot import Shot


def plan_shots(
    performances: Sequence[Performance], aspect: float = 16 / 9, names: Mapping[str, str] | None = None
) -> Iterator[tuple[Shot, ...]]:
    """Each move's shots, for a picture of this width over height. `names`, by id, are for the captions.

    Each move is read once, and let go before the next. Draw one with `View(shots=...)`.
    """
    for move in performances:
        spots = np.concatenate([move.clips[who].path[:, :2] for who in move.on_stage])
        low, high = spots.min(axis=0), spots.max(axis=0)
        x, y = float(low[0] + high[0]) / 2, float(low[1])
        back = max(3.6, float(high[0] - low[0] + 1.2) / aspect / 0.64)
        place, target = (x, y - back, 1.4), (x, y, 0.95)
        yield (Shot("wide", 0, move.frames, tuple(move.on_stage), "Wide", (place,), (target,), 36.0),)
