"""Simplified people for shot planning: a head, a face, an outline, and the space that they occupy."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.body.body import Body
from core.body.rotations import Z, unit
from core.body.skeleton import INDEX, Array
from core.body.styles import REALISTIC
from core.body.wardrobe import SLOTS
from core.world.clip import Clip

REFERENCE_HEAD_M = 0.088
HAIR = 1.38
"""A head's radius with its hair, over its capsule's."""
HAT = 0.4
"""What a hat adds above the crown, in head radii."""
CLOTHES_M = 0.025
STEADY_S = 0.35
"""A camera that follows is smoothed over about this long."""
_OUTLINE = [
    INDEX[f"{bone}.{side}"]
    for bone in ("upperarm01", "lowerarm01", "finger3-2", "upperleg01", "lowerleg01", "foot", "toe3-1")
    for side in "LR"
]
_TRUNK = ("chest", "ribs", "pelvis")
_LIMBS = {
    "upper_arm": (0.0, 0.7),
    "forearm": (0.15, 0.7),
    "hand": (0.1, 0.8),
    "thigh": (0.4, 1.0),
    "shin": (0.6,),
}
"""Where along each a ball stands for it."""
HEAD_BALL, CHEST_BALL = 0, 1
IS_ARM = np.array(
    [False] * (1 + len(_TRUNK))
    + [limb in ("forearm", "hand") for limb, shares in _LIMBS.items() for _ in 2 * shares]
)
"""Of a figure's balls, those that can come before its own face."""


@dataclass(frozen=True, eq=False)
class Figure:
    """Frames are on the first axis of every array."""

    clip: Clip

    @cached_property
    def radius(self) -> float:
        """Of the head."""
        return HAIR * REFERENCE_HEAD_M * head_size(self.clip.body)

    @cached_property
    def head(self) -> Array:
        return self.clip.posed.capsule("head").mean(axis=1)

    @cached_property
    def face(self) -> Array:
        return self.clip.posed.spot("face")

    @cached_property
    def ahead(self) -> Array:
        return ahead(self.clip, "head")

    @cached_property
    def skull(self) -> Array:
        """[F, 6, 3]: the top of the head with its hat, and its other five sides."""
        has_hat = any(each.kind in SLOTS["headwear"] for each in self.clip.body.look.clothes)
        sides = np.array([Z * (1.08 + HAT * has_hat), *-np.eye(3), *np.eye(3)[:2]])
        return self.head[:, None] + self.radius * sides

    @cached_property
    def outline(self) -> Array:
        return np.concatenate([outline(self.clip), self.skull], axis=1)

    @cached_property
    def hands(self) -> Array:
        """[F, 2, 3]"""
        return self.clip.posed.places[:, [INDEX["finger3-2.L"], INDEX["finger3-2.R"]]]

    @cached_property
    def balls(self) -> tuple[Array, Array]:
        """Centres [F, B, 3] and radii [B] that fill the body."""
        posed, capsules = self.clip.posed, self.clip.body.capsules
        found = [(self.head, self.radius)]
        for name in _TRUNK:
            half = float(np.linalg.norm(np.subtract(*capsules[name].ends))) / 2
            found.append((posed.capsule(name).mean(axis=1), capsules[name].radius + half + CLOTHES_M))
        for limb, shares in _LIMBS.items():
            for name in (f"{limb}.L", f"{limb}.R"):
                ends, radius = posed.capsule(name), capsules[name].radius + CLOTHES_M
                found += [(ends[:, 0] + share * (ends[:, 1] - ends[:, 0]), radius) for share in shares]
        return np.stack([centres for centres, _ in found], axis=1), np.array([radius for _, radius in found])

    def lies(self, frames: Array | slice) -> bool:
        """Whether they are on their back for much of this time."""
        is_flat = unit(self.head[frames] - self.place("root")[frames])[:, 2] < 0.5
        return bool((is_flat & (self.ahead[frames, 2] > 0.3)).mean() > 0.3)

    def place(self, bone: str) -> Array:
        return self.clip.posed.place(bone)


def outline(clip: Clip) -> Array:
    """[F, N, 3]: the points that a body reaches out to."""
    posed = clip.posed
    crown = posed.spot("head_top") + 0.03 * head_size(clip.body) ** 2 * Z
    extremes = [crown, posed.spot("tip.L"), posed.spot("tip.R"), posed.place("root") * [1, 1, 0]]
    return np.concatenate([posed.places[:, _OUTLINE], np.stack(extremes, axis=1)], axis=1)


def head_size(body: Body) -> float:
    """Over the reference head's. A style's is also wider than it would be in life."""
    head = body.capsules["head"]
    # An avatar's may lie from side to side.
    return (
        (head.radius + float(np.ptp(head.ends[:, 0])) / 6)
        / REFERENCE_HEAD_M
        * (1 if body.look.style == REALISTIC else 1.12)
    )


def ahead(clip: Clip, bone: str) -> Array:
    return -clip.posed.turn(bone)[:, :, 1]


def steady(track: Array, fps: float) -> Array:
    spread = STEADY_S * fps
    reach = math.ceil(2 * spread)
    kernel = np.exp(-0.5 * (np.arange(-reach, reach + 1) / spread) ** 2)
    padded = np.pad(track, ((reach, reach), (0, 0)), mode="edge")
    return np.stack([np.convolve(each, kernel / kernel.sum(), "valid") for each in padded.T], axis=1)
