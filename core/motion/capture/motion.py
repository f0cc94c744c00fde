"""`Motion` is a body-independent clip: part rotations, and hip and foot positions in leg lengths."""

from dataclasses import dataclass

import numpy as np

from core.body.rotations import from_quaternion, length, slerp
from core.body.skeleton import SIGN, Array

PARTS = (
    *("pelvis", "chest", "head"),
    *(f"{part}.{side}" for part in ("upper_arm", "forearm", "hand", "thigh", "foot") for side in SIGN),
)


@dataclass(frozen=True, eq=False)
class Motion:
    """Z is up and the floor is at 0. It starts at the origin, facing −Y. Sides are left, then right."""

    fps: float
    hip_width: float
    """From the middle of the pelvis to a hip joint."""
    path: Array
    """[F, 3]: x and y on the floor, and the heading in radians."""
    hips: Array
    """[F, 3]: the middle of the hips from the path. Its height is counted from a standing ankle's."""
    turns: Array
    """[F, P, 4]: each of `PARTS` in the world, from our rest pose, as quaternions."""
    shrugs: Array
    """[F, 2, 2]: how far each collarbone is raised and brought forward, in radians."""
    feet: Array
    """[F, 2, 3]: each ankle's x and y from the path, and the height of the lowest point of its sole."""
    planted: Array
    """[F, 2]: 1 where a foot stands on the floor."""
    knees: Array | None = None
    """[F, 2]: how far each knee is bent, in radians. Older files of the library have none."""
    fingers: Array | None = None
    """[F, 2, 5, 3, 3]: each finger bone's direction, as `fingers` reads it. Zero if not recorded."""

    @property
    def seconds(self) -> float:
        return (len(self.path) - 1) / self.fps

    @property
    def travel(self) -> float:
        """The furthest that it gets from its start."""
        return float(length(self.path[:, :2]).max())

    @property
    def is_sound(self) -> bool:
        """Whether its tracks have their shapes and hold numbers, as those of a damaged file may not."""
        tracks = self.path, self.hips, self.turns, self.shrugs, self.feet, self.planted
        shapes, frames = ((3,), (3,), (len(PARTS), 4), (2, 2), (2, 3), (2,)), self.path.size // 3
        return (
            frames > 1
            and self.fps > 0
            and all(track.shape == (frames, *shape) for track, shape in zip(tracks, shapes, strict=True))
            and (self.knees is None or self.knees.shape == (frames, 2))
            and (self.fingers is None or self.fingers.shape == (frames, 2, 5, 3, 3))
            and all(np.isfinite(each).all() for each in vars(self).values() if each is not None)
        )

    def _between(self, seconds: Array) -> tuple[Array, Array]:
        frames = np.clip(seconds * self.fps, 0, len(self.path) - 1)
        before = np.minimum(frames.astype(int), len(self.path) - 2)
        return before, frames - before

    def at(self, track: Array, seconds: Array) -> Array:
        """One of its tracks, other than `turns`, at these times."""
        before, share = self._between(seconds)
        return track[before] + share.reshape(-1, *[1] * (track.ndim - 1)) * (
            track[before + 1] - track[before]
        )

    def turns_at(self, seconds: Array) -> dict[str, Array]:
        before, share = self._between(seconds)
        turns = slerp(
            from_quaternion(self.turns[before]), from_quaternion(self.turns[before + 1]), share[:, None]
        )
        return dict(zip(PARTS, turns.swapaxes(0, 1), strict=True))
