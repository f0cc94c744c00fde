"""A model's bones as the mapping sees them: where each is, and how much of the surface it moves."""

from functools import cached_property

import numpy as np

from core.base.mesh_files.gltf_model import Model
from core.body.rotations import cross, length
from core.body.skeleton import Array

SAMPLES = 20_000
"""Spread evenly over the surface, so that a model of a few large triangles is measured as well as any."""


class Armature:
    """Bones are the model's nodes, by their numbers. All is at rest, in the file's axes and units."""

    def __init__(self, model: Model) -> None:
        self.model, self.names, self.parents, self.places = (
            model,
            model.names,
            model.parents,
            model.rest[:, :3, 3],
        )
        starts = np.cumsum([0, *(len(each.points) for each in model.surfaces)])
        triangles = np.concatenate(
            [each.triangles + at for each, at in zip(model.surfaces, starts, strict=False)]
        )
        points, nodes, weights = (
            np.concatenate([getattr(each, name) for each in model.surfaces])
            for name in ("points", "nodes", "weights")
        )
        a, b, c = points[triangles.T]
        areas = length(cross(b - a, c - a))
        share = np.bincount(triangles.ravel(), np.repeat(areas, 3), len(points)) / (3 * areas.sum())
        self.own = np.bincount(nodes.ravel(), (weights * share[:, None]).ravel(), len(self.names))
        """[N]: the share of the surface that each bone moves itself."""
        self.carried = self.own.copy()
        """The same, with all that hangs from it."""
        for node in reversed(model.order):
            if self.parents[node] >= 0:
                self.carried[self.parents[node]] += self.carried[node]

        rng, used = np.random.default_rng(0), np.unique(triangles)
        chosen = triangles[
            np.searchsorted(np.cumsum(areas), (np.arange(SAMPLES) + 0.5) / SAMPLES * areas.sum())
        ]
        mix = rng.dirichlet(np.ones(3), SAMPLES)
        nearest = np.r_[chosen[range(SAMPLES), mix.argmax(axis=1)], used]
        self.points: Array = np.r_[np.einsum("sk,ski->si", mix, points[chosen]), points[used]]
        """[S, 3]: `SAMPLES` points of the surface, and then its vertices."""
        self.owners = nodes[nearest, 0]
        """[S]: the bone that moves each most."""
        self._nodes, self._weights, self._vertices = nodes[used], weights[used], points[used]

    def skin_of(self, node: int) -> tuple[Array, Array]:
        """The vertices [V, 3] that a bone and its descendants have any hold on, and how much [V]."""
        holds = (self._weights * np.isin(self._nodes, [node, *self.below(node)])).sum(axis=1)
        return self._vertices[holds > 0], holds[holds > 0]

    def ancestors(self, node: int) -> list[int]:
        return self.model.ancestors(node)

    @cached_property
    def _children(self) -> dict[int, list[int]]:
        found: dict[int, list[int]] = {node: [] for node in (-1, *range(len(self.names)))}
        for node in sorted(self.model.order):
            if self.carried[node]:
                found[self.parents[node]].append(node)
        return found

    def children(self, node: int) -> list[int]:
        """Those that move some of the surface. The children of −1 are the bones at the top."""
        return self._children[node]

    def below(self, node: int) -> list[int]:
        """Its descendants that move some of the surface, each after its parent."""
        found = list(self.children(node))
        for each in found:
            found += self.children(each)
        return found

    def surface(self, *nodes: int) -> Array:
        """[S, 3]: the points that these bones and their descendants move."""
        return self.points[
            np.isin(self.owners, [each for node in nodes for each in (node, *self.below(node))])
        ]

    def chain(self, node: int) -> tuple[list[int], Array]:
        """The bones from this one to the point of its surface that is furthest from it, and that point."""
        rows = np.flatnonzero(np.isin(self.owners, [node, *self.below(node)]))
        if not len(rows):
            return [node], self.places[node]
        row = rows[length(self.points[rows] - self.places[node]).argmax()]
        path = [int(self.owners[row]), *self.ancestors(int(self.owners[row]))]
        return path[: path.index(node) + 1][::-1], self.points[row]

    def span(self, first: int, last: int) -> float:
        return float(length(self.places[last] - self.places[first]))
