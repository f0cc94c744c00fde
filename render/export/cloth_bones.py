"""The bones that swing a figure's cloth, as children of its root."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from core.body.rotations import apply, inverse, length, to_quaternion
from core.body.skeleton import BONES, Array
from core.world.clip import Clip
from render.export.rig import unbroken
from render.people.clothes.swing import moving
from render.people.parts import Figure

AXES = np.array([[1.0, 0, 0], [0, 0, 1], [0, -1, 0]])
"""Every cloth bone's at rest, as columns: its length hangs down."""


@dataclass(frozen=True, eq=False)
class ClothBones:
    """All is in the A-pose's space: as if the root had not moved."""

    names: list[str]
    heads: Array
    """[N, 3]"""
    tails: Array
    places: Array
    """[F, N, 3]"""
    turns: Array
    """[F, N, 3, 3]: from rest."""

    @classmethod
    def of(cls, figure: Figure, clip: Clip, cuts: Sequence[int] = ()) -> "ClothBones":
        """The cloth starts at rest on each of the frames in `cuts`."""
        root, cloth = clip.body.spread[0], np.s_[len(BONES) :]
        heads = figure.rest_joints[cloth] + root - clip.body.joints[0]
        if not figure.drapes:
            return cls([], heads, heads, np.zeros((len(clip), 0, 3)), np.zeros((len(clip), 0, 3, 3)))
        links = np.concatenate([length(np.diff(each.points, axis=0)).ravel() for each in figure.drapes])
        stretches = (clip[first:end] if cuts else clip for first, end in pairwise([0, *cuts, len(clip)]))
        swung = [moving(figure, each.posed, clip.fps) for each in stretches]
        places, turns = (np.concatenate(each) for each in zip(*swung, strict=True))
        back = inverse(turns[:, :1])
        return cls(
            [name for drape in figure.drapes for name in drape.bones],
            heads,
            heads + 0.5 * links[:, None] * AXES[:, 1],
            root + apply(back, places[:, cloth] - places[:, :1]),
            back @ turns[:, cloth],
        )

    def rotations(self, parent_axes: Array) -> Array:
        """Quaternions [F, N, 4]: each bone's axes in those given."""
        return (
            unbroken(to_quaternion(parent_axes.T @ self.turns @ AXES))
            if self.names
            else np.zeros((len(self.turns), 0, 4))
        )
