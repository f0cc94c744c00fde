"""A tailor's dummy: a dressed figure in the canonical rest pose, to measure and to pin cloth to."""

from collections.abc import Collection
from functools import cached_property

import numpy as np
from scipy.spatial import KDTree

from core.body.rotations import length
from core.body.skeleton import BONES, INDEX, SIGN, Array, descendants
from render.people.body.modelling import hull_reach
from render.people.body.surface import blend
from render.people.parts import Figure, Indices

ARMS = ("upperarm", "lowerarm", "wrist", "finger", "metacarpal")
BALLS_APART_M = 0.06
Balls = tuple[Indices, Array]
"""Bones [N], and the centres and radii [N, 4] of balls that ride on them."""


class Dummy:
    """Of the named parts, with no head and, unless asked for, no arms."""

    def __init__(self, figure: Figure, names: Collection[str], arms: bool = False) -> None:
        self.body, parts = figure.body, [part for part in figure.parts if part.name in names]
        starts = np.cumsum([0, *(len(part.vertices) for part in parts)])
        self._points = np.concatenate([figure.at_rest(part) for part in parts])
        self._bones, self._weights = (
            np.concatenate([getattr(part, name) for part in parts]) for name in ("bones", "weights")
        )
        left_out = ("head", "eye", *(ARMS[2:] if arms else ARMS))
        unwanted = [index for index, name in enumerate(BONES) if name.startswith(left_out)]
        self._kept = (np.isin(self._bones, unwanted) * self._weights).sum(axis=1) < 0.5
        triangles = np.concatenate([part.triangles + at for part, at in zip(parts, starts, strict=False)])
        edges = triangles[self._kept[triangles].all(axis=1)][:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2)
        self._edges = edges[edges[:, 0] < edges[:, 1]]
        self._heights = self._points[self._edges, 2].T.copy()

    def section(self, z: float) -> Array:
        """The points [N, 2] at which it passes through a height."""
        first, second = self._heights - z
        through = (first > 0) != (second > 0)
        a, b = self._points[self._edges[through].T, :2]
        return a + (b - a) * (first[through] / (first - second)[through])[:, None]

    def girths(self, heights: Array, centre: Array, ways: Array) -> Array:
        """[heights, ways]: from an upright line through `centre` to a tape drawn round it."""
        core = centre + 0.004 * np.array([[1, 0], [0, 1], [-1, 0], [0, -1]])
        return np.array([hull_reach(np.r_[self.section(z), core], centre, ways) for z in heights])

    @cached_property
    def _on_body(self) -> tuple[KDTree, Indices]:
        mine = np.flatnonzero(self._kept & (self._bones < len(BONES)).all(axis=1))
        return KDTree(self._points[mine]), mine

    def weights(self, points: Array) -> Array:
        """[..., B]: those of the body nearest to each point. An arm leaves its share to the shoulder."""
        tree, mine = self._on_body
        gaps, near = tree.query(points.reshape(-1, 3), 4)
        shares = 1 / (gaps + 0.002) ** 2
        shares = (shares / shares.sum(axis=1, keepdims=True))[..., None] * self._weights[mine[near]]
        found = blend(self._bones[mine[near]].reshape(len(near), -1), shares, len(BONES)).toarray()
        for side in SIGN:
            arm = descendants(f"upperarm01.{side}")
            found[:, INDEX[f"shoulder01.{side}"]] += found[:, arm].sum(axis=1)
            found[:, arm] = 0
        return found.reshape(*points.shape[:-1], -1)

    def leg_balls(self, ease_m: float) -> Balls:
        """Balls that fill both legs, as they are dressed, and `ease_m` more."""
        hip, knee, ankle = (self.body.joint(f"{bone}.L") for bone in ("upperleg01", "lowerleg01", "foot"))
        count = max(round((hip[2] - knee[2]) / (BALLS_APART_M * self.body.scale)), 3)
        heights = np.r_[
            np.linspace(hip[2], knee[2], count + 1)[1:], np.linspace(knee[2], ankle[2], count + 1)[1:]
        ]
        bones, balls = [], []
        for z in heights:
            thigh = z >= knee[2]
            capsule, ring = self.body.capsules["thigh.L" if thigh else "shin.L"], self.section(z + 1e-4)
            ring = ring[ring[:, 0] > 0.01 * self.body.scale]
            centre = (ring.min(axis=0) + ring.max(axis=0)) / 2 if len(ring) else capsule.ends[0, :2]
            radius = np.percentile(length(ring - centre), 90) if len(ring) else capsule.radius
            for side, sign in SIGN.items():
                bones.append(INDEX[f"{'upperleg02' if thigh else 'lowerleg01'}.{side}"])
                balls.append(
                    [
                        sign * centre[0],
                        centre[1],
                        z,
                        np.clip(radius, 0.9 * capsule.radius, 1.3 * capsule.radius) + ease_m,
                    ]
                )
        return np.array(bones, dtype=np.int32), np.array(balls)

    def capsule_balls(self, names: Collection[str], ease_m: float) -> Balls:
        capsules = [self.body.capsules[name] for name in names]
        balls = [
            np.c_[np.linspace(each.ends[0], each.ends[1], 4), np.full(4, each.radius + ease_m)]
            for each in capsules
        ]
        return np.repeat([INDEX[each.bone] for each in capsules], 4).astype(np.int32), np.concatenate(balls)
