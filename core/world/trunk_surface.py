"""Points on the surface of a trunk, for a hand that may land anywhere on the back or the chest."""

import numpy as np

from core.body.collision import TRUNK
from core.body.rotations import apply, unit
from core.body.skeleton import SIGN, Array
from core.world.clip import Posed

REGIONS = {"back": np.radians([12, 88]), "front": np.radians([125, 168])}
"""How far round the trunk each begins and ends, from the spine."""
CLOTHES_M = 0.01


def on_trunk(posed: Posed, side: str, level: Array | float, angle: Array | float) -> tuple[Array, Array]:
    """The point [F, 3] and its normal. `level` counts the trunk's capsules up from the pelvis's, at 0."""
    body, sine, cosine = posed.body, SIGN[side] * np.sin(angle), np.cos(angle)
    outward = np.stack([sine, cosine, 0 * sine], axis=-1)
    place, normal = np.zeros((2, len(posed.places), 3))
    for number, capsule in enumerate(body.capsules[name] for name in TRUNK):
        axis = capsule.ends[0] * np.stack([np.tanh(4 * sine), *[np.ones_like(sine)] * 2], axis=-1)
        offset = axis + (capsule.radius + CLOTHES_M * body.scale) * outward - body.joint(capsule.bone)
        share, turn = np.maximum(1 - np.abs(level - number), 0)[..., None], posed.turn(capsule.bone)
        place += share * (posed.place(capsule.bone) + apply(turn, offset))
        normal += share * apply(turn, outward)
    return place, unit(normal)
