"""The other people who come within someone's reach, as capsules that their arms keep out of."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from core.body.collision import ARM, segment_distance
from core.body.rotations import length
from core.body.skeleton import SIGN, Array
from core.motion.clip import Clip
from core.motion.performance import Goal
from core.motion.world import Presence, World

NEAR_M = 1.15
"""Between two people's paths, or from a path to someone who stays where they are."""
GRAZE_M = 0.008
_ABOVE_THE_KNEES = ("head", "chest", "belly", "pelvis", "thigh", *ARM)


@dataclass(frozen=True, eq=False)
class Company:
    ends: Array
    """[F, C, 2, 3], in the frame that the character starts in."""
    radii: Array

    def depth(self, ends: Array, radii: Array, frames: slice | np.ndarray) -> Array:
        """[..., F]: how far the deepest of some capsules [..., F, A, 2, 3] is inside anyone."""
        apart = segment_distance(ends[..., None, :, :], self.ends[frames][:, None])
        return (radii[:, None] + self.radii - apart).max(axis=(-1, -2))

    def touches(self, clip: Clip, start: Presence) -> bool:
        names = [f"{part}.{side}" for part in ARM for side in SIGN]
        ends = start.to_own(np.stack([clip.posed.capsule(name) for name in names], axis=1))
        radii = np.array([clip.body.capsules[name].radius for name in names])
        return bool(self.depth(ends, radii, slice(None)).max() > GRAZE_M)


def company_of(world: World, who: str, clips: Mapping[str, Clip], goals: Sequence[Goal]) -> Company | None:
    """Without the hands and forearms that the mover's `goals` have meet."""
    me, ends, radii = world.people[who], [], []
    path = clips[who].path[:, :2] if who in clips else np.array(me.place)
    meets = any(each.kind == "meet" and "shoulder" not in each.subject for each in goals)
    meets |= any(each.kind == "grip" for each in goals)
    for other, clip in clips.items():
        if other == who or length(clip.posed.place("root")[:, :2] - path).min() > NEAR_M:
            continue
        for name, capsule in clip.body.capsules.items():
            if name.startswith(_ABOVE_THE_KNEES) and not (meets and name.startswith(("hand", "forearm"))):
                ends.append(me.to_own(clip.posed.capsule(name)))
                radii.append(capsule.radius)
    return Company(np.stack(ends, axis=1), np.array(radii)) if ends else None
