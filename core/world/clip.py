"""A `Clip` is one body's animation, as arrays with one row for each frame."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.body.body import Body
from core.body.rotations import about_z, apply, from_quaternion
from core.body.skeleton import INDEX, Array, forward


@dataclass(frozen=True, eq=False)
class Clip:
    """Frames on the first axis of every array. The path is kept apart, so far walks lose no precision."""

    body: Body
    fps: int
    path: Array
    """[F, 3]: x and y on the floor, and the heading in radians: 0 faces −Y, and left is positive."""
    pelvis: Array
    """[F, 3]: the root joint, from the path and in its axes."""
    rotations: Array
    """[F, B, 4]: quaternions (x, y, z, w) from rest, in the parent's axes; the root's in the path's."""
    face: Array
    """[F, 52]: ARKit weights, without the mouth's speech."""

    def __len__(self) -> int:
        return len(self.path)

    def __getitem__(self, frames: slice) -> "Clip":
        tracks = self.path, self.pelvis, self.rotations, self.face
        return Clip(self.body, self.fps, *(track[frames].copy() for track in tracks))

    def then(self, later: "Clip") -> "Clip":
        """This clip's frames followed by another's."""
        names = "path", "pelvis", "rotations", "face"
        tracks = (np.concatenate([getattr(self, name), getattr(later, name)]) for name in names)
        return Clip(later.body, later.fps, *tracks)

    @cached_property
    def posed(self) -> "Posed":
        """Every joint in the world."""
        heading, local = about_z(self.path[:, 2]), from_quaternion(self.rotations)
        local[:, 0] = heading @ local[:, 0]
        root = self.path * [1, 1, 0] + apply(heading, self.pelvis)
        return Posed(self.body, *forward(self.body.joints, root, local))


@dataclass(frozen=True, eq=False)
class Posed:
    """A body's joints in the world, frame by frame."""

    body: Body
    places: Array
    """[F, B, 3]"""
    turns: Array
    """[F, B, 3, 3]: each bone's rotation from rest."""

    def place(self, bone: str) -> Array:
        return self.places[:, INDEX[bone]]

    def turn(self, bone: str) -> Array:
        return self.turns[:, INDEX[bone]]

    def carry(self, bone: str, rest_point: Array) -> Array:
        """[F, 3]: where a point given at rest goes as it rides on a bone."""
        return self.place(bone) + self.turn(bone) @ (rest_point - self.body.joint(bone))

    def spot(self, name: str) -> Array:
        return self.carry(self.body.spots[name].bone, self.body.spots[name].place)

    def capsule(self, name: str) -> Array:
        """[F, 2, 3]: a capsule's two ends."""
        capsule = self.body.capsules[name]
        return np.stack([self.carry(capsule.bone, end) for end in capsule.ends], axis=1)
