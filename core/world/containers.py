"""Things that are kept in or on another, and go where it goes.

One that is inside rides at its container's `hollow`, where nothing else could be. As with a pocket, that is
what hides it, however a move is cut or retimed.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from core.body.rotations import about_z, apply, from_quaternion, length
from core.body.skeleton import Array
from core.world.hatches import DOORS, DRAWERS, hatch_of
from core.world.things import Set, Thing

OPEN_TOPPED = ("sink", "plant", "flowers", "bin", "mesh")
OPEN_FRONTED = ("shelf", "bottle_shelf", "fireplace")
DEEPEST_M, NEAR_SHARE, BEHIND_M = 0.03, 0.6, 0.04
"""How high in a prop its hollow is at most, and the share of that within which a thing is taken to be there.
Furniture's is the last behind its door or drawer."""
ANY_FITS_M = 0.35
"""A prop often stands in for something of another size, so nothing this short is too big for a container."""
CLOTH, BUNCHED = ("coat", "scarf", "apron"), 0.6


@dataclass(frozen=True)
class Kept:
    by: str
    """The name of the thing that it is in or on."""
    pose: tuple[float, ...] = ()
    """Its place and quaternion in that thing's frame. With none it is inside, and out of sight."""


def is_container(thing: Thing) -> bool:
    return thing.role == "held" or thing.kind in (*DOORS, *DRAWERS, *OPEN_TOPPED, *OPEN_FRONTED)


def bundled_m(thing: Thing) -> float:
    """How long it is at the least. Cloth can be bunched up."""
    return max(thing.size) * (BUNCHED if thing.kind in CLOTH else 1)


def why_not_inside(thing: Thing, container: Thing) -> str:
    """Empty if it can go in."""
    if thing.role != "held":
        return f"{thing.words} can't be picked up, so it can't be inside anything"
    if thing.name == container.name:
        return f"{thing.words} can't go inside itself"
    if not is_container(container):
        return f"nothing goes inside {container.words}"
    is_big = max(thing.size) > max(ANY_FITS_M, *container.size) and bundled_m(thing) > max(container.size)
    return f"{thing.words} does not fit in {container.words}" * is_big


def hollow(stage: Set, container: Thing) -> Array:
    """In its own frame."""
    if hatch := hatch_of(stage, container):
        return np.array([hatch.x, hatch.y + BEHIND_M, hatch.z + hatch.handle[2]])
    high = container.size[2]
    return np.array([0, 0, min(0.3 * high, DEEPEST_M) if container.role == "held" else 0.6 * high])


def within(stage: Set, kept: Kept, places: Array, turns: Array) -> tuple[Array, Array]:
    """The places [..., 3] and turns [..., 3, 3] of a kept thing, given those of what keeps it."""
    if kept.pose:
        return places + turns @ kept.pose[:3], turns @ from_quaternion(np.array(kept.pose[3:]))
    container = stage.thing(kept.by)
    assert container, kept.by
    return places + turns @ hollow(stage, container), turns


def keepers(kept: Mapping[str, Kept], name: str) -> Iterator[str]:
    """What a thing is in or on, then what that is in or on, and so on."""
    for _ in kept:
        if name not in kept:
            return
        yield (name := kept[name].by)


def is_in_hollow(stage: Set, container: Thing, poses: Array, places: Array) -> np.ndarray:
    """[F]: for its poses [F, 7] or [7], whether a thing at these places [F, 3] is inside it."""
    own = hollow(stage, container)
    near = NEAR_SHARE * min(own[2], DEEPEST_M)
    return length(poses[..., :3] + apply(from_quaternion(poses[..., 3:]), own) - places) < near


def resting_inside(stage: Set, container: Thing) -> tuple[float, float, float]:
    """The `position` of a thing that starts in it."""
    x, y, z = (container.position + about_z(container.heading) @ hollow(stage, container)).tolist()
    return x, y, z
