"""Distances between collision capsules, and the pairs of a body's capsules that must not intersect."""

from functools import lru_cache
from itertools import product

import numpy as np

from core.body.body import Body
from core.body.rotations import TINY, about_y, dot, length
from core.body.skeleton import SIGN, Array

TRUNK = ("pelvis", "belly", "ribs", "chest")
ARM = ("upper_arm", "forearm", "hand")
LEGS = ("thigh.L", "thigh.R", "shin.L", "shin.R")
OBSTACLES = (*TRUNK, "head", *LEGS)
"""What an arm can run into, apart from the other arm."""
JOINED = {("upper_arm", "chest")}
"""These share flesh, so they overlap in any pose."""
MASSES = {"pelvis": 0.13, "belly": 0.1, "ribs": 0.1, "chest": 0.115, "head": 0.075}
MASSES |= {"upper_arm": 0.028, "forearm": 0.016, "hand": 0.006, "thigh": 0.13, "shin": 0.06}
"""Each capsule's share of the body's mass."""
REST_ARMS_OUT = np.radians(12)

PAIRS: tuple[tuple[str, str], ...] = (
    *((f"{a}.{side}", b) for side in SIGN for a, b in product(ARM, OBSTACLES) if (a, b) not in JOINED),
    *((f"{a}.L", f"{b}.R") for a, b in product(ARM, ARM)),
    *((f"{a}.L", f"{b}.R") for a, b in product(("thigh", "shin"), repeat=2)),
    *product(LEGS, ("ribs", "chest", "head")),
)


def segment_distance(a: Array, b: Array) -> Array:
    """The distance between segments [..., 2, 3]."""
    along_a, along_b = a[..., 1, :] - a[..., 0, :], b[..., 1, :] - b[..., 0, :]
    gap = a[..., 0, :] - b[..., 0, :]
    aa, bb, ab = dot(along_a, along_a) + TINY, dot(along_b, along_b) + TINY, dot(along_a, along_b)
    ag, bg = dot(along_a, gap), dot(along_b, gap)
    s = np.clip((ab * bg - ag * bb) / (aa * bb - ab * ab + TINY), 0, 1)
    t = np.clip((ab * s + bg) / bb, 0, 1)
    s = np.clip((ab * t - ag) / aa, 0, 1)
    return length(gap + s[..., None] * along_a - t[..., None] * along_b)


@lru_cache(maxsize=64)
def touching_distances(body: Body) -> dict[tuple[str, str], float]:
    """For each pair, how close their axes come when they touch, or overlap no more than at rest."""

    def at_rest(name: str) -> Array:
        part, _, side = name.partition(".")
        ends = body.capsules[name].ends
        if part not in ARM:
            return ends
        shoulder = body.joint(f"upperarm01.{side}")
        return shoulder + (ends - shoulder) @ about_y(-SIGN[side] * REST_ARMS_OUT).T

    ends = {name: at_rest(name) for name in body.capsules}
    apart = segment_distance(*(np.array([ends[pair[n]] for pair in PAIRS]) for n in (0, 1)))
    return {
        (a, b): min(body.capsules[a].radius + body.capsules[b].radius, float(distance))
        for (a, b), distance in zip(PAIRS, apart, strict=True)
    }
