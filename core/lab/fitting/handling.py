"""Fits the timing of a hand that brings something to the mouth: going up, staying, and coming down."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from core.body.rotations import length
from core.lab.fitting.haste import places_of
from core.lab.fitting.takes import Take, run_slices, spread
from core.world.curves import TICKS_PER_S, blur

WORDS = r"\b(drink|eat|smok)"
AT_THE_MOUTH_M, ARRIVED_M, CAME_M = 0.33, 0.04, 0.12
"""From the middle of the head; how near to its nearest a hand stays; and how far it must have come."""
STOPPED_M = 0.002
"""In a tick."""


def fit(takes: Iterable[Take]) -> dict[str, Any]:
    found: dict[str, list[float]] = {name: [] for name in ("raise_s", "sip_s", "bite_s", "lower_s")}
    for take in takes:
        body = places_of(take)["body"]
        for gap in blur(length(body[:, 3:] - body[:, 2:3]), 2).T:
            closing = -np.diff(gap)
            ups, downs = (
                [each for each in run_slices(way * closing > STOPPED_M) if np.ptp(gap[each]) > CAME_M]
                for way in (1, -1)
            )
            for up in (each for each in ups if gap[each.stop] < AT_THE_MOUTH_M):
                if down := next((each for each in downs if each.start >= up.stop), None):
                    near = up.start + np.flatnonzero(gap[up.start : down.stop] < gap[up.stop] + ARRIVED_M)
                    found["raise_s"].append(up.stop - up.start)
                    found["bite_s" if take.shows(r"\beat") else "sip_s"].append(near[-1] - near[0])
                    found["lower_s"].append(down.stop - down.start)
    return {name: spread(np.divide(ticks, TICKS_PER_S)) for name, ticks in found.items()}
