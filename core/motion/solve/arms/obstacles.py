"""The body and the floor as obstacles for one arm, in the chest's axes and mirrored for the right arm."""

from functools import lru_cache

import numpy as np

from core.body.body import Body
from core.body.collision import ARM, OBSTACLES, segment_distance, touching_distances
from core.body.rotations import Z, about_z, apply, between, dot, inverse
from core.body.skeleton import CHEST, SIGN, Array
from core.motion.solve.arms.kinematics import Arm, Reach, arm_of
from core.motion.tracks.arm_goals import Touch
from core.motion.tracks.footwork import OTHER
from core.motion.tracks.other_bodies import OtherBodies
from core.motion.tracks.pose_buffer import FLIP, Pose
from core.world.clip import Posed
from core.world.solids import MovingSolids, Solids

MARGIN_M = 0.004
ONE_FRAME = slice(0, 1)
Frames = slice | np.ndarray


class Obstacles:
    def __init__(self, posed: Posed, path: Array, side: str, shrug: Array) -> None:
        self.posed, self._path, self.side, self.shrug = posed, path, side, shrug
        self.arm: Arm = arm_of(posed.body)
        self._view = inverse(posed.turn(CHEST)) * (1 if SIGN[side] > 0 else FLIP[:, None])
        self._origin = posed.place(CHEST)
        ends = np.stack([posed.capsule(name) for name in OBSTACLES], axis=1)
        self._obstacles = (ends - self._origin[:, None, None]) @ inverse(self._view)[:, None]
        touching = touching_distances(posed.body)
        self._touching = np.array([[touching.get((f"{a}.{side}", b), 0) for b in OBSTACLES] for a in ARM])
        self.other: Array | None = None
        """The other arm's angles [F, 7], once they are known."""
        self.other_shrug: Array = shrug
        self.stoop: Array = np.zeros(len(path))
        """How far a crouch or a slouch tips the chest. Body words allow for it, so that up stays up."""
        self.ticks: Array = np.zeros(len(path))
        self.solids: Solids | None = None
        """The furniture that is within reach at some time."""
        self.moving: list[MovingSolids] = []
        """The furniture that they move."""
        self.company: OtherBodies | None = None
        self.tracked: dict[Touch, tuple[int, Array]] = {}
        """Aims already solved: from which frame, and the angles from there on."""

    @property
    def axes(self) -> tuple[Array, Array]:
        """On each frame, what turns the world's axes into the arm's, and the arm's origin."""
        return self._view, self._origin

    def point(self, place: Array, frames: Frames) -> Array:
        return apply(self._view[frames], place - self._origin[frames])

    def direction(self, vector: Array, frames: Frames) -> Array:
        return apply(self._view[frames], vector)

    def swung(self, vector: Array, angles: Array, frames: slice) -> Array:
        """A direction of the first of these frames, turned about the world's vertical by `angles` [F]."""
        return self.direction(about_z(angles - angles[0]) @ (vector @ self._view[frames.start]), frames)

    def to_path(self, places: Array) -> Array:
        """A point of the arm on every frame, from the path but in the world's axes."""
        return apply(inverse(self._view), places) + self._origin - self._path * [1, 1, 0]

    def other_reach(self, frames: Frames) -> Reach | None:
        """The other arm, in its own mirrored axes."""
        return None if self.other is None else self.arm.reach(self.other[frames], self.other_shrug[frames])

    def on_bone(self, bone: str, place: Array, normal: Array, frames: Frames) -> tuple[Array, Array]:
        """Where a spot of the resting body has gone, and the way that it faces."""
        body, other = self.posed.body, self.other_reach(frames)
        if other and bone == f"upperarm02.{OTHER[self.side]}":
            mirror = FLIP if self.side == "L" else 1
            offset = (place - body.joint(f"upperarm01.{OTHER[self.side]}")) * mirror
            # The arm turns inside its sleeve of skin, so the spot swings with it but does not twist.
            turn = between(Z, other.upper[..., 2])
            return (other.shoulder + turn @ offset) * FLIP, turn @ (normal * mirror) * FLIP
        facing = self.posed.turn(bone)[frames] @ normal
        return self.point(self.posed.carry(bone, place)[frames], frames), self.direction(facing, frames)

    def depth(self, reach: Reach, frames: Frames, other_arm: bool = True) -> Array:
        """How far the arm is inside anything, or clear if negative. `reach` may have more axes in front."""
        parts = self.arm.capsules(reach)
        apart = segment_distance(parts[..., None, :, :], self._obstacles[frames][:, None])
        depth = (self._touching - apart).max(axis=(-1, -2))
        heights = (
            dot(parts, self._view[frames][:, None, None, :, 2]).min(axis=-1) + self._origin[frames][:, 2:]
        )
        depth = np.maximum(depth, (self.arm.radii - heights).max(axis=-1))
        if self.solids or self.moving or self.company:
            ends = parts @ self._view[frames][:, None] + self._origin[frames][:, None, None]
        if self.company:
            depth = np.maximum(depth, self.company.depth(self.side, ends, self.arm.radii, frames))
        if self.solids:
            depth = np.maximum(depth, self.solids.depths(ends, self.arm.radii).max(axis=(-1, -2)))
        for each in self.moving:
            depth = np.maximum(
                depth, each.depths(ends, self.arm.radii, frames).max(axis=(-1, -2), initial=-1)
            )
        if other_arm and (other := self.other_reach(frames)):
            depth = np.maximum(depth, arms_overlap(self.arm, reach, other))
        return depth


def arms_overlap(arm: Arm, one: Reach, other: Reach) -> Array:
    apart = segment_distance(
        arm.capsules(one)[..., None, :, :], (arm.capsules(other) * FLIP)[..., None, :, :, :]
    )
    return (arm.radii[:, None] + arm.radii - apart).max(axis=(-1, -2))


@lru_cache(maxsize=128)
def at_rest(body: Body, side: str = "L") -> Obstacles:
    """One frame of the body standing straight."""
    pose = Pose(body, np.zeros((1, 3)))
    return Obstacles(pose.posed(), pose.path, side, np.zeros((1, 2)))
