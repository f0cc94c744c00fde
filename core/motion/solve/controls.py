"""The rig controls that keyframes can set: the bones that each rotates, and the meaning of its 3 numbers."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from core.body.rotations import about_x, about_y, about_z, from_angles
from core.body.skeleton import BONES, INDEX, PARENTS, SIGN, SPINE, Array
from core.motion.solve.trunk import SPINE_SHARES
from core.motion.tracks.pose_buffer import MIRROR
from grammars.vocabulary import FINGERS


@dataclass(frozen=True)
class Control:
    bones: tuple[str, ...]
    """A chain, which shares the rotation."""
    shares: tuple[float, ...]
    axes: str
    side: str = "L"

    @property
    def parent(self) -> str:
        return BONES[PARENTS[INDEX[self.bones[0]]]]

    def turn(self, degrees: Array) -> Array:
        """The chain's rotation from rest for `rot` values [F, 3]. The right side mirrors the left."""
        angles = np.radians(degrees)
        x, y, z = angles.T
        match self.axes:
            case "trunk":
                return from_angles(angles)
            case "forward":  # swings forward, twists outward, swings out
                turn = about_y(-z) @ about_x(-x) @ about_z(y)
            case "back":  # folds back or points down, turns out, rolls out
                turn = about_z(y) @ about_x(x) @ about_y(-z)
            case "palm":  # bends towards the palm, rolls the palm forward, sways to the little finger
                turn = about_z(y) @ about_y(x) @ about_x(z)
            case _:  # a shoulder: rises, comes forward, rolls forward
                turn = about_z(-y) @ about_y(-x) @ about_x(z)
        return turn if SIGN[self.side] > 0 else turn * MIRROR


def _limb_controls(side: str) -> dict[str, Control]:
    chains = {
        "shoulder": ("shoulder", {"clavicle": 1.0}),
        "upper_arm_fk": ("forward", {"upperarm01": 1.0, "upperarm02": 0.0}),
        "forearm_fk": ("forward", {"lowerarm01": 1.0, "lowerarm02": 0.0}),
        "hand_fk": ("palm", {"wrist": 1.0}),
        "palm": ("palm", {"metacarpal4": 1.0}),
        "thigh_fk": ("forward", {"upperleg01": 1.0}),
        "shin_fk": ("back", {"lowerleg01": 1.0}),
        "foot_fk": ("back", {"foot": 1.0}),
        "toe_fk": ("forward", {"toe3-1": 1.0}),
        "toe_ik": ("forward", {"toe3-1": 1.0}),
    }
    for number, finger in enumerate(FINGERS, start=1):
        chains |= {f"{finger}.0{n}": ("palm", {f"finger{number}-{n}": 1.0}) for n in (1, 2, 3)}
    return {
        f"{name}.{side}": Control(
            tuple(f"{bone}.{side}" for bone in bones), tuple(bones.values()), axes, side
        )
        for name, (axes, bones) in chains.items()
    }


CHAINS: Mapping[str, Control] = {
    "chest": Control(SPINE, SPINE_SHARES, "trunk"),
    "neck": Control(("neck01", "neck02"), (0.6, 0.4), "trunk"),
    "head": Control(("neck03", "head"), (0.35, 0.65), "trunk"),
    **_limb_controls("L"),
    **_limb_controls("R"),
}
"""The controls that simply turn bones. The others move the pelvis or the end of a limb."""
