"""The bones that swing a figure's cloth, as children of its root."""

import numpy as np

from core.body.body import Body
from core.body.rotations import apply, inverse, length, to_quaternion
from core.body.skeleton import BONES, Array
from render.export.reel import Stretch
from render.export.rig import unbroken
from render.people.clothes.swing import Spring, moving
from render.people.parts import Figure

AXES = np.array([[1.0, 0, 0], [0, 0, 1], [0, -1, 0]])
"""Every cloth bone's at rest, as columns: its length hangs down."""


class ClothBones:
    """All is in the A-pose's space: as if the root had not moved."""

    def __init__(self, figure: Figure, body: Body) -> None:
        self._figure, self._root, self._springs = figure, body.spread[0], list[Spring]()
        self.names = [name for drape in figure.drapes for name in drape.bones]
        self.heads: Array = figure.rest_joints[len(BONES) :] + self._root - body.joints[0]
        """[N, 3]"""
        links = [length(np.diff(each.points, axis=0)).ravel() for each in figure.drapes]
        self.tails: Array = self.heads + 0.5 * np.concatenate([[], *links])[:, None] * AXES[:, 1]

    def swing(self, stretch: Stretch, parent_axes: Array) -> tuple[Array, Array]:
        """Places [F, N, 3], and quaternions [F, N, 4] of each bone's axes in those given.

        Ask for each move in turn: the cloth swings on from the one before, except after a cut.
        """
        clip, cloth = stretch.clip, np.s_[len(BONES) :]
        if not self.names:
            return np.zeros((len(clip), 0, 3)), np.zeros((len(clip), 0, 4))
        if not stretch.continues:
            self._springs = [Spring() for _ in self._figure.drapes]
        places, turns = moving(self._figure, clip.posed, clip.fps, self._springs)
        back = inverse(turns[:, :1])
        return (
            self._root + apply(back, places[:, cloth] - places[:, :1]),
            unbroken(to_quaternion(parent_axes.T @ back @ turns[:, cloth] @ AXES)),
        )
