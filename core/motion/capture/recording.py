"""`Recording` is a motion file's raw data, with the file's own joints, units and axes."""

from dataclasses import dataclass

import numpy as np

from core.base.errors import BadInput
from core.body.skeleton import Array

MAX_BYTES = 200 * 2**20
MAX_SECONDS = 600
FINEST_FPS = 60
"""Clips have 30 frames a second at most, so frames closer together than this are skipped."""
WHOLE = (0.0, float("inf"))

Part = tuple[float, float]
"""The seconds at which to start and stop reading."""


@dataclass(frozen=True, eq=False)
class Recording:
    names: tuple[str, ...]
    parents: tuple[int, ...]
    """Each comes before its children; −1 for a root."""
    offsets: Array
    """[J, 3]: from the parent, when no joint is turned."""
    places: Array
    """[F, J, 3]"""
    turns: Array
    """[F, J, 3, 3], in the world."""
    fps: float
    up: str | None = None
    """The axis, where the format fixes it."""

    @property
    def rest(self) -> Array:
        """[J, 3]: the joints when none is turned."""
        places = self.offsets.copy()
        for joint, parent in enumerate(self.parents):
            if parent >= 0:
                places[joint] += places[parent]
        return places

    def ancestors(self, joint: int) -> list[int]:
        """From its parent to the root."""
        found = []
        while (joint := self.parents[joint]) >= 0:
            found.append(joint)
        return found


def chosen_frames(count: int, fps: float, part: Part) -> tuple[slice, float]:
    """The frames worth reading, and their rate."""
    if not 0 <= part[0] < part[1]:
        raise BadInput("--start is 0 or more, and --end comes after it.")
    first, end = round(min(part[0] * fps, count)), round(min(part[1] * fps + 1, count))
    stride = max(1, int(np.round(fps / FINEST_FPS, 1)))
    if len(range(first, end, stride)) < 2:
        raise BadInput(
            f"a motion needs two frames or more, and this has {count:,} in {count / fps:.1f} s"
            + (f", of which {end - first} are in the part asked for." if part != WHOLE else ".")
        )
    if (end - first - 1) / fps > MAX_SECONDS:
        raise BadInput(
            f"it lasts {(end - first) / fps:,.0f} s, and a motion has at most {MAX_SECONDS}. "
            "`director motions import` takes a part of it with --start and --end."
        )
    return slice(first, end, stride), fps / stride
