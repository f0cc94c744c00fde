"""Caches the set's picture for a still camera, and redraws it only where a moving shadow falls."""

from collections.abc import Callable, Iterable

import numpy as np

from core.body.skeleton import Array
from render.camera import Size
from render.draw.framebuffers import Picture
from render.draw.set_meshes import Batch
from render.light import Three
from render.sets.lighting import Source

MARGIN_TEXELS = 5
"""A shadow is looked up a little off its surface, and blurred."""


class Backdrop:
    def __init__(self) -> None:
        self._picture = Picture()
        self._last: object = None
        self._kept: object = None
        self._bounds: dict[Batch, Array] = {}

    def of(self, key: object, size: Size, blank: Three, draw: Callable[[], None]) -> Picture | None:
        """`key` stands for all that `draw` depends on. It is worth a picture once it comes twice running."""
        if key == self._last and key != self._kept:
            self._picture.begin(size, blank)
            draw()
            self._kept, self._bounds = key, {}
        self._last = key
        return self._picture if key == self._kept else None

    def touched(self, batch: Batch, to_world: Array, source: Source, shadows: Array) -> np.ndarray:
        """Those of a batch's triangles on which any of these `footprints` may fall."""
        if batch not in self._bounds:
            corners = source.in_map(batch.mesh.data[:, :3] @ to_world[:3, :3].T + to_world[:3, 3])
            corners = corners[batch.mesh.triangles.T]
            self._bounds[batch] = np.r_[corners.min(axis=0).T, corners.max(axis=0).T].astype(np.float32)
        left, bottom, _, right, top, furthest = self._bounds[batch]
        low, high = shadows[:, 0].T[..., None], shadows[:, 1].T[..., None]
        within = (
            (right > low[0]) & (left < high[0]) & (top > low[1]) & (bottom < high[1]) & (furthest > low[2])
        )
        return batch.mesh.triangles[within.any(axis=0)]


def footprints(clouds: Iterable[Array], source: Source, texels: int) -> Array:
    """[N, 2, 3]: the lowest and the highest corner of each cloud of points, in the map of shadows."""
    margin = np.array([2 * MARGIN_TEXELS / texels] * 2 + [0.1])
    mapped = [np.ascontiguousarray(source.in_map(cloud).T) for cloud in clouds]
    corners = [(each.min(axis=1) - margin, each.max(axis=1) + margin) for each in mapped]
    return np.array(corners, dtype=np.float32).reshape(-1, 2, 3)
