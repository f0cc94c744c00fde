"""Collision capsules of the other people within a character's reach, for the arms to avoid."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from core.body.collision import ARM, segment_distance
from core.body.rotations import length
from core.body.skeleton import SIGN, Array
from core.motion.tracks.placings import Grasp
from core.world.clip import Clip
from core.world.world import Presence, World

NEAR_M = 1.15
"""Between two people's paths, or from a path to someone who stays where they are."""
GRAZE_M = 0.008
_ABOVE_THE_KNEES = ("head", "chest", "ribs", "belly", "pelvis", "thigh", *ARM)


@dataclass(frozen=True, eq=False)
class OtherBodies:
    ends: Array
    """[F, C, 2, 3], in the frame that the character starts in."""
    radii: Mapping[str, Array]
    """As each arm sees them: what it is to meet has no size."""

    def depth(self, side: str, ends: Array, radii: Array, frames: slice | np.ndarray) -> Array:
        """[..., F]: how far the deepest of an arm's capsules [..., F, A, 2, 3] is inside anyone."""
        apart = segment_distance(ends[..., None, :, :], self.ends[frames][:, None])
        return (radii[:, None] + self.radii[side] - apart).max(axis=(-1, -2))

    def touches(self, clip: Clip, start: Presence, grasps: Mapping[str, Sequence[Grasp]]) -> bool:
        """Whether an arm does, or a thing in its hand might."""
        for side in SIGN:
            names = [f"{part}.{side}" for part in ARM]
            ends = start.to_own(np.stack([clip.posed.capsule(name) for name in names], axis=1))
            radii = np.array([clip.body.capsules[name].radius for name in names])
            radii[-1] += max((2 * each.prop.halves.max() for each in grasps[side]), default=0)
            if self.depth(side, ends, radii, slice(None)).max() > GRAZE_M:
                return True
        return False


def company_of(
    world: World, who: str, clips: Mapping[str, Clip], meeting: Mapping[str, Collection[str]]
) -> OtherBodies | None:
    """`meeting` has the sides of everyone's hands that go out to a thing or a person."""
    me, ends, radii, met = world.people[who], [], [], []
    path = clips[who].path[:, :2] if who in clips else np.array(me.place)
    for other, clip in clips.items():
        if other == who or length(clip.posed.place("root")[:, :2] - path).min() > NEAR_M:
            continue
        for name, capsule in clip.body.capsules.items():
            if name.startswith(_ABOVE_THE_KNEES):
                ends.append(me.to_own(clip.posed.capsule(name)))
                radii.append(capsule.radius)
                met.append(name.startswith(("hand", "forearm")) and name[-1] in meeting[other])
    # Nobody flinches from a hand that comes to touch them.
    seen = {
        side: np.where(np.logical_and(met, side in meeting[who] or not meeting[who]), -1.0, radii)
        for side in SIGN
    }
    return OtherBodies(np.stack(ends, axis=1), seen) if ends else None
