"""Anny's 104 bones, and forward kinematics over them.

Z is up, a body faces −Y and its left is +X. In the canonical rest pose it stands with straight legs,
arms hanging, palms to the thighs and fingers straight, and every bone's axes are the world's.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
"""Of floats, in single or double precision."""

SIGN = {"L": 1.0, "R": -1.0}
"""The sign of X on each side of the body."""
SPINE = ("spine05", "spine04", "spine03", "spine02", "spine01")
NECK = ("neck01", "neck02", "neck03", "head")
CHEST = "spine01"
DIGITS = ("toe", "finger", "metacarpal")
_LEG = ("pelvis", "upperleg01", "upperleg02", "lowerleg01", "lowerleg02", "foot")
_ARM = ("clavicle", "shoulder01", "upperarm01", "upperarm02", "lowerarm01", "lowerarm02", "wrist")


def _tree() -> dict[str, str | None]:
    parents: dict[str, str | None] = {"root": None}

    def chain(parent: str, names: tuple[str, ...] | list[str], suffix: str = "") -> None:
        for name in names:
            parents[name + suffix] = parent
            parent = name + suffix

    for side in (".L", ".R"):
        chain("root", _LEG, side)
        for toe in range(1, 6):
            chain("foot" + side, [f"toe{toe}-{n}" for n in range(1, 3 if toe == 1 else 4)], side)
    chain("root", SPINE)
    for side in (".L", ".R"):
        chain(CHEST, _ARM, side)
        for finger in range(1, 6):
            palm = [f"metacarpal{finger - 1}"] if finger > 1 else []
            chain("wrist" + side, palm + [f"finger{finger}-{n}" for n in (1, 2, 3)], side)
    chain(CHEST, NECK)
    return parents | {"eye.L": "head", "eye.R": "head"}


BONES = tuple(_tree())
INDEX = {name: index for index, name in enumerate(BONES)}
PARENTS = np.array([INDEX[parent] if parent else -1 for parent in _tree().values()])
"""Each bone's parent, which always comes before it; −1 for the root."""


def _levels(digits: bool) -> list[NDArray[np.intp]]:
    depth = np.zeros(len(BONES), dtype=int)
    for bone in range(1, len(BONES)):
        depth[bone] = depth[PARENTS[bone]] + 1
    if not digits:
        depth[[name.startswith(DIGITS) for name in BONES]] = 0
    return [np.flatnonzero(depth == level) for level in range(1, depth.max() + 1)]


_LEVELS = {digits: _levels(digits) for digits in (False, True)}


def forward(rest: Array, root: Array, local: Array, digits: bool = True) -> tuple[Array, Array]:
    """Joint positions [F, B, 3] and orientations [F, B, 3, 3] in the space that the root is given in.

    `rest` [B, 3] holds the joints at rest, `root` [F, 3] the root's place, and `local` [F, B, 3, 3]
    each bone's rotation from rest in its parent's axes. Without `digits`, fingers and toes are left at zero.
    """
    places, turns = np.zeros((*local.shape[:2], 3)), np.zeros_like(local)
    places[:, 0], turns[:, 0] = root, local[:, 0]
    for bones in _LEVELS[digits]:
        above = PARENTS[bones]
        parents = turns[:, above]
        turns[:, bones] = parents @ local[:, bones]
        places[:, bones] = places[:, above] + np.einsum("fbij,bj->fbi", parents, rest[bones] - rest[above])
    return places, turns


def rebound(joints: Array, bind: Array) -> Array:
    """[B, 3]: where the joints go when each bone is turned by `bind` [B, 3, 3], and the root stays."""
    moved = joints.copy()
    for bone, parent in enumerate(PARENTS[1:], start=1):
        moved[bone] = moved[parent] + bind[parent] @ (joints[bone] - joints[parent])
    return moved


def descendants(name: str) -> list[int]:
    """A bone and all that hang from it."""
    found = [INDEX[name]]
    for bone in range(found[0] + 1, len(BONES)):
        if PARENTS[bone] in found:
            found.append(bone)
    return found
