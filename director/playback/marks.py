"""Draws a ring around the body part that a check names. In text cells the part alone is a pixel or two."""

from collections.abc import Callable

import numpy as np

from core.world.performance import Performance
from director.playback.film import Framing, Pixels
from render.camera import aim

RING_M = 0.2
RING_COLOUR = (255, 30, 110)


def marker(performance: Performance, framing: Framing) -> Callable[[Pixels, int], Pixels]:
    """What finishes each picture of a film, given its frame."""
    mark = framing.view.mark
    if mark is None or mark[0] not in performance.clips:
        return lambda picture, _: picture
    camera, places = (
        aim(performance, framing.view, framing.size),
        performance.clips[mark[0]].posed.place(mark[1]),
    )
    rows, columns = np.indices(framing.size[::-1]) + 0.5

    def ringed(picture: Pixels, frame: int) -> Pixels:
        centre = camera.project(frame, places[frame])
        if centre is None:
            return picture
        radius = max(RING_M / camera.pixel_m(frame), 3.0)
        off = np.abs(np.hypot(columns - centre[0], rows - centre[1]) - radius)
        cover = np.clip(1 + radius / 40 - off, 0, 1)[..., None]
        return (picture * (1 - cover) + cover * RING_COLOUR).astype(np.uint8)

    return ringed
