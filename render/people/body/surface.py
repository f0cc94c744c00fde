"""A mesh under construction. Cutting and joining keep its skin weights, colours and blend shapes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

from core.body.rotations import cross, dot, unit
from core.body.skeleton import BONES, INDEX, Array
from grammars.vocabulary import ARKIT_SHAPES
from render.people.parts import Part, Shape

Ints = NDArray[np.intp]
Mask = NDArray[np.bool_]

_OTHER_SIDE = [INDEX[name.translate(str.maketrans("LR", "RL"))] for name in BONES]
STILL_M = 2e-5
"""A face shape that moves a vertex less than this leaves it out."""


@dataclass(frozen=True, eq=False)
class Surface:
    points: Array
    """[V, 3]"""
    triangles: Ints
    """[T, 3]"""
    weights: Array
    """[V, B]"""
    colours: Array
    """[V, 3], linear."""
    moves: Array | None = None
    """[V, 52, 3]: each face shape's offsets, if any moves it."""

    def at(self, points: Array) -> "Surface":
        return replace(self, points=points)

    def painted(self, colour: ArrayLike, share: ArrayLike = 1.0) -> "Surface":
        """With a colour, or one for each vertex, mixed in by a share, or one for each vertex."""
        mix = np.asarray(share, dtype=float)[..., None]
        return replace(self, colours=self.colours * (1 - mix) + np.asarray(colour) * mix)

    def shaded(self, light: ArrayLike) -> "Surface":
        return replace(self, colours=self.colours * np.asarray(light)[..., None])

    def share(self, *stems: str) -> Array:
        """[V]: how much of each vertex the bones whose names begin with a stem carry."""
        return self.weights[:, [name.startswith(stems) for name in BONES]].sum(axis=1)

    def normals(self) -> Array:
        return vertex_normals(self.points, self.triangles)

    def mixed(self, mix: sparse.csr_matrix, triangles: Ints) -> "Surface":
        """A surface whose vertices are the given weighted sums [V', V] of this one's."""
        moves = self.moves
        if moves is not None:
            moves = (mix @ moves.reshape(len(moves), -1)).reshape(-1, *moves.shape[1:])
        return Surface(mix @ self.points, triangles, mix @ self.weights, mix @ self.colours, moves)

    def picked(self, vertices: Ints, triangles: Ints) -> "Surface":
        moves = None if self.moves is None else self.moves[vertices]
        return Surface(
            self.points[vertices], triangles, self.weights[vertices], self.colours[vertices], moves
        )

    def only(self, triangles: Mask) -> "Surface":
        """The chosen triangles, and no vertex that they do not use."""
        used, renumbered = np.unique(self.triangles[triangles], return_inverse=True)
        return self.picked(used, renumbered.reshape(-1, 3))

    def cut(self, field: Array) -> "Surface":
        """What lies where `field` [V] is positive, with triangles split along its zero line."""
        inside = field[self.triangles] > 0
        count = inside.sum(axis=1)
        crossed = (count == 1) | (count == 2)
        alone = count[crossed] == 1
        # Turn each crossed triangle so that its odd corner comes first.
        odd = np.argmax(inside[crossed] == alone[:, None], axis=1)
        a, b, c = np.take_along_axis(self.triangles[crossed], (odd[:, None] + np.arange(3)) % 3, axis=1).T
        edges, which = np.unique(np.sort(np.c_[np.r_[a, a], np.r_[b, c]]), axis=0, return_inverse=True)
        ab, ac = which.reshape(2, -1) + len(field)
        along = field[edges[:, 0]] / (field[edges[:, 0]] - field[edges[:, 1]])
        along = np.clip(along, 0.01, 0.99)
        mix = sparse.vstack([sparse.identity(len(field)), blend(edges, np.c_[1 - along, along], len(field))])
        pieces = np.c_[a, ab, ac][alone], np.c_[ab, b, c][~alone], np.c_[ab, c, ac][~alone]
        whole = self.mixed(mix.tocsr(), np.concatenate([self.triangles[count == 3], *pieces]))
        return whole.only(np.ones(len(whole.triangles), dtype=bool))

    def divided(self) -> "Surface":
        """Each triangle as four."""
        size = len(self.points)
        edges, which = np.unique(np.sort(_edges(self.triangles)), axis=0, return_inverse=True)
        (a, b, c), (ab, bc, ca) = self.triangles.T, which.reshape(-1, 3).T + size
        mix = sparse.vstack([sparse.identity(size), blend(edges, np.full(edges.shape, 0.5), size)])
        pieces = np.c_[a, ab, ca], np.c_[ab, b, bc], np.c_[ca, bc, c], np.c_[ab, bc, ca]
        return self.mixed(mix.tocsr(), np.concatenate(pieces))

    def stuck(self, outline: Array, triangles: Ints, lift: ArrayLike, side: float = -1) -> "Surface":
        """A patch that lies `lift` off this surface and moves with it.

        `outline` [..., 2] holds its vertices' X and Z, as seen from the front, or from behind if `side` is 1.
        """
        flat, corners = outline.reshape(-1, 2), self.points[self.triangles]
        seen = corners[..., ::2]
        near = ((seen.max(axis=1) > flat.min(axis=0)) & (seen.min(axis=1) < flat.max(axis=0))).all(axis=1)
        near &= side * cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])[:, 1] > 1e-12
        frames = np.concatenate([seen[near], np.ones((near.sum(), 3, 1))], axis=2)
        shares = (np.c_[flat, np.ones(len(flat))] @ np.linalg.inv(frames)).swapaxes(0, 1)
        depth = side * (shares.clip(0, 1) * corners[near][..., 1]).sum(axis=2) / shares.clip(0, 1).sum(axis=2)
        # The nearest triangle that is hit; for a point that hits none, the one least missed.
        best = (depth + 10 * np.minimum(shares.min(axis=2), 0)).argmax(axis=1)
        shares = shares[np.arange(len(flat)), best].clip(0)
        mix = blend(self.triangles[near][best], shares / shares.sum(axis=1, keepdims=True), len(self.points))
        patch = self.mixed(mix, triangles)
        normals = unit(mix @ self.normals())
        lifts = np.broadcast_to(lift, outline.shape[:-1]).reshape(-1, 1)
        return patch.at(patch.points + lifts * normals).facing(normals)

    def facing(self, outward: Array) -> "Surface":
        """With every triangle wound to face as its first vertex does in `outward` [V, 3]."""
        a, b, c = self.points[self.triangles.T]
        wrong = dot(cross(b - a, c - a), outward[self.triangles[:, 0]]) < 0
        return replace(self, triangles=np.where(wrong[:, None], self.triangles[:, ::-1], self.triangles))

    def faceted(self) -> "Surface":
        """With no vertex shared, so that each triangle is lit as one plane."""
        return self.picked(self.triangles.ravel(), np.arange(self.triangles.size).reshape(-1, 3))

    def mirrored(self) -> "Surface":
        """The same on the body's other side. It takes no face shapes along."""
        weights = self.weights[:, _OTHER_SIDE]
        return Surface(self.points * [-1, 1, 1], self.triangles[:, ::-1], weights, self.colours)

    def smoothed(self, values: Array, passes: int) -> Array:
        """Values [V, ...] blurred over the surface."""
        average = self.averaging()
        for _ in range(passes):
            values = 0.3 * values + 0.7 * (average @ values)
        return values

    def averaging(self) -> sparse.csr_matrix:
        """[V, V]: takes each vertex to the mean of its neighbours; on a border, of those along it."""
        edges, border = _edges(self.triangles), self.border()
        inner = edges[~np.isin(edges[:, 0], border)]
        pairs = np.concatenate([inner, border, border[:, ::-1]])
        links = sparse.csr_matrix((np.ones(len(pairs)), pairs.T), shape=(len(self.points),) * 2)
        return sparse.diags(1 / np.maximum(links.sum(axis=1).A1, 1)) @ links

    def border(self) -> Ints:
        """[E, 2]: the edges that have one triangle, each in that triangle's direction."""
        edges, size = _edges(self.triangles), len(self.points)
        return edges[~np.isin(edges @ [size, 1], edges @ [1, size])]

    def loops(self) -> list[Ints]:
        """Each border's vertices, in order."""
        after, found = dict(self.border().tolist()), []
        while after:
            loop = [next(iter(after))]
            while loop[-1] in after:
                loop.append(after.pop(loop[-1]))
            found.append(np.array(loop[:-1]))
        return found

    def finished(self, name: str, roughness: float, normals: Array | None = None) -> Part:
        """Face shapes leave `normals` as they are, if those are given."""
        bones = np.argsort(-self.weights, axis=1, kind="stable")[:, :4]
        weights = np.take_along_axis(self.weights, bones, axis=1)
        weights[weights < 1e-3] = 0
        turning, normals = normals is None, self.normals() if normals is None else normals
        return Part(
            name,
            self.points.astype(np.float32),
            normals.astype(np.float32),
            self.triangles.astype(np.int32),
            np.where(weights > 0, bones, 0).astype(np.int32),
            (weights / weights.sum(axis=1, keepdims=True)).astype(np.float32),
            np.clip(self.colours, 0, 1).astype(np.float32),
            roughness,
            self._shapes(normals, turning),
        )

    def _shapes(self, normals: Array, turning: bool) -> dict[str, Shape]:
        if self.moves is None:
            return {}
        shapes = {}
        for name, offsets in zip(ARKIT_SHAPES, self.moves.swapaxes(0, 1), strict=True):
            moving = np.abs(offsets).max(axis=1) > STILL_M
            if moving.any():
                turned = np.zeros((moving.sum(), 3))
                if turning:
                    near = self.triangles[moving[self.triangles].any(axis=1)]
                    turned = (vertex_normals(self.points + offsets, near) - normals)[moving]
                vertices = np.flatnonzero(moving).astype(np.int32)
                shapes[name] = Shape(vertices, offsets[moving].astype(np.float32), turned.astype(np.float32))
        return shapes


def _edges(triangles: Ints) -> Ints:
    return triangles[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2)


def vertex_normals(points: Array, triangles: Ints) -> Array:
    a, b, c = points[triangles.T]
    faces = np.repeat(cross(b - a, c - a), 3, axis=0)
    sums = np.stack([np.bincount(triangles.ravel(), each, len(points)) for each in faces.T], axis=1)
    sizes = np.linalg.norm(sums, axis=1, keepdims=True)
    return unit(np.where(sizes > 0, sums / np.maximum(sizes, 1e-300), [0, 0, 1]))


def blend(vertices: Ints, shares: Array, size: int) -> sparse.csr_matrix:
    """[N, size]: row n takes `shares[n]` of `vertices[n]`."""
    rows = np.repeat(np.arange(len(vertices)), vertices.shape[1])
    return sparse.csr_matrix((shares.ravel(), (rows, vertices.ravel())), shape=(len(vertices), size))


def joined(surfaces: Sequence[Surface]) -> Surface:
    starts = np.cumsum([0] + [len(each.points) for each in surfaces])
    moves = None
    if any(each.moves is not None for each in surfaces):
        moves = np.zeros((starts[-1], len(ARKIT_SHAPES), 3))
        for start, each in zip(starts, surfaces, strict=False):
            moves[start : start + len(each.points)] = 0 if each.moves is None else each.moves
    return Surface(
        np.concatenate([each.points for each in surfaces]),
        np.concatenate([each.triangles + start for start, each in zip(starts, surfaces, strict=False)]),
        np.concatenate([each.weights for each in surfaces]),
        np.concatenate([each.colours for each in surfaces]),
        moves,
    )
