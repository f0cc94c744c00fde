"""The per-frame pose arrays that the solver passes change, in the character's starting coordinates."""

from collections.abc import Sequence

import numpy as np

from core.body.body import Body
from core.body.rotations import about_z, apply, from_vector, inverse, to_quaternion, to_vector
from core.body.skeleton import BONES, INDEX, Array, forward
from core.world.clip import Clip, Posed
from core.world.world import Presence
from grammars.vocabulary import ARKIT_SHAPES

FLIP = np.array([-1.0, 1.0, 1.0])
"""Times a vector, its mirror image from left to right."""
MIRROR = np.outer(FLIP, FLIP)
"""Times a rotation, element by element, its mirror image."""


class Pose:
    def __init__(self, body: Body, path: Array) -> None:
        self.body, self.path = body, path
        self.pelvis: Array = np.tile(body.joint("root"), (len(path), 1))
        """From the path, in its axes."""
        self.local: Array = np.tile(np.eye(3), (len(path), len(BONES), 1, 1))
        """[F, B, 3, 3], in the parent's axes; the root's in the path's."""
        self.face: Array = np.zeros((len(path), len(ARKIT_SHAPES)))

    def place_of(self, offset: Array) -> Array:
        """Where a point given from the path, in its axes, lies."""
        return self.path * [1, 1, 0] + apply(about_z(self.path[:, 2]), offset)

    def posed(self, digits: bool = False) -> Posed:
        """Every joint as the pose now stands; fingers and toes only if `digits` asks for them."""
        local = self.local.copy()
        local[:, 0] = about_z(self.path[:, 2]) @ local[:, 0]
        return Posed(self.body, *forward(self.body.joints, self.place_of(self.pelvis), local, digits))

    def set(self, bone: str, rotation: Array) -> None:
        self.local[:, INDEX[bone]] = rotation

    def get(self, bones: Sequence[str]) -> Array:
        """The rotation of a whole chain of bones."""
        total = self.local[:, INDEX[bones[0]]].copy()
        for bone in bones[1:]:
            total = total @ self.local[:, INDEX[bone]]
        return total

    def spread(self, bones: Sequence[str], rotation: Array, shares: Sequence[float]) -> None:
        """Share a rotation out along a chain, so that the chain as a whole makes exactly that rotation."""
        parts = to_vector(rotation)[:, None] * np.array(shares)[:, None]
        self.local[:, [INDEX[bone] for bone in bones]] = from_vector(parts)

    def aim(self, bone: str, parent_turn: Array, turn: Array) -> None:
        """Give a bone an orientation in the world, given its parent's."""
        self.set(bone, inverse(parent_turn) @ turn)

    def clip(self, fps: int, start: Presence) -> Clip:
        path = (self.path * [1, 1, 0]) @ about_z(start.heading).T + [*start.place, start.heading]
        path[:, 2] += self.path[:, 2]
        # Single precision is finer than a skin can show, and halves the scene file.
        rotations = to_quaternion(self.local).astype(np.float32, order="C")
        return Clip(self.body, fps, path, self.pelvis, rotations, np.clip(self.face, 0, 1).astype(np.float32))
