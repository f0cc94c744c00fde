"""Pictures of a scene from Blender's Cycles, through the same .blend that an export writes."""

import threading
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from core.errors import Missing
from core.motion.performance import Performance
from render.camera import Size


def frames(
    performances: Sequence[Performance],
    names: Mapping[str, str],
    wanted: Sequence[int] | None,
    size: Size,
    cancel: threading.Event | None = None,
) -> Iterator[np.ndarray]:
    """[height, width, 3] bytes for each wanted frame of the whole reel, in that order, or for all."""
    raise Missing("Cycles can't render a scene yet.")
