"""A `Shot` is one continuous camera take within one move."""

import math
from dataclasses import dataclass

import numpy as np

from core.body.rotations import Z, cross, unit
from core.body.skeleton import Array

Point = tuple[float, float, float]

LEAST_S = 1.5
"""No shot is held for less."""


@dataclass(frozen=True)
class Shot:
    """A move's shots follow each other without a gap, from its frame 0 to its last.

    An exporter takes `poses()` and `fov_deg`: row `n` is the move's frame `first + n`. There is a cut at
    `first` unless the shot `continues`.
    """

    kind: str
    """One of `core.world.performance.SHOTS`."""
    first: int
    end: int
    """Frames of its move, `end` excluded."""
    people: tuple[str, ...]
    """The ids of those whom it is framed on, the main one first."""
    caption: str
    """For a storyboard: "Over Sam's shoulder, on Maya"."""
    places: tuple[Point, ...]
    """Where the camera stands, in the world: one point, or one for each frame."""
    targets: tuple[Point, ...]
    """The point in the middle of the picture, at the subject's distance: one, or one for each frame."""
    fov_deg: float
    """From the picture's bottom to its top. It never changes within a shot."""
    thing: str | None = None
    """What an insert shows."""
    held: int = 0
    """For how many frames it had already run when its move began."""
    least_aspect: float = 0.0
    """The narrowest picture that holds its subject. `aim` widens the lens for a narrower one."""
    set_name: str = ""
    """Where it is filmed."""
    axis: tuple[str, ...] = ()
    """The ids of the two whose line it keeps to one side of. Empty if there is only one person."""

    @property
    def frames(self) -> int:
        return self.end - self.first

    @property
    def continues(self) -> bool:
        """Whether it carries on from the move before, with no cut."""
        return self.held > 0

    @property
    def is_still(self) -> bool:
        return len(self.places) == len(self.targets) == 1

    @property
    def lens(self) -> float:
        """Half the picture's height over its distance."""
        return math.tan(math.radians(self.fov_deg) / 2)

    def track(self) -> tuple[Array, Array]:
        """The places and the targets, each [frames, 3]."""
        places, targets = (np.broadcast_to(each, (self.frames, 3)) for each in (self.places, self.targets))
        return places, targets

    def poses(self) -> tuple[Array, Array]:
        """Places [frames, 3] and rotations [frames, 3, 3], in the world, where Z is up.

        A rotation's columns point to the picture's right, to its top, and back at the camera. So the camera
        looks down its own −Z with +Y up, as Blender's and glTF's do.
        """
        places, targets = self.track()
        return places, looking(places, targets)


def looking(places: Array, targets: Array) -> Array:
    """[..., 3, 3]: the axes of level cameras."""
    back = unit(places - targets)
    right = unit(cross(Z, back))
    return np.stack([right, cross(back, right), back], axis=-1)
