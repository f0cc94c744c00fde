"""The skeleton for export: its rest pose is the A-pose, and each bone's Y axis runs along its length.

In `core` every bone's axes are parallel to the world's, with the arms hanging. But skins are bound in Anny's
A-pose, and other programs can only retarget a file whose rest pose is its bind pose.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from core.body.body import Body
from core.body.rotations import X, Y, Z, across, apply, cross, inverse, length, to_quaternion, unit
from core.body.skeleton import BONES, PARENTS, SIGN, Array
from render.people.parts import Figure, Part

Y_UP = np.array([[1.0, 0, 0], [0, 0, 1], [0, -1, 0]])
"""From our axes to those of glTF and BVH, where Y is up and a body faces +Z."""
TIP_SHARE = 0.8
"""The length of a last finger or toe bone, over that of the one before."""
EYE_M = 0.03
ROOT_M = 0.2
_LEADS_TO = {"spine01": "neck01", "foot": "toe3-1", "wrist": "metacarpal2"}
"""For a bone with several children, the one that it points at."""
_FORE_AND_AFT_HINGES = ("finger", "metacarpal", "wrist", "clavicle", "shoulder", "pelvis")


@dataclass(frozen=True, eq=False)
class Rig:
    body: Body

    @property
    def heads(self) -> Array:
        """[B, 3]: the joints in the A-pose."""
        return self.body.spread

    @cached_property
    def tails(self) -> Array:
        """[B, 3]: each bone's far end in the A-pose."""
        return self.heads + apply(inverse(self.body.bind), self._lines)

    @cached_property
    def axes(self) -> Array:
        """[B, 3, 3]: each bone's axes, as columns, in core's rest pose. X is the joint's main hinge."""
        along = unit(self._lines)
        hinge = unit(across(np.array([_hinge(name) for name in BONES]), along))
        return np.stack([hinge, along, cross(hinge, along)], axis=-1)

    @cached_property
    def rest(self) -> Array:
        """[B, 3, 3]: each bone's axes in the A-pose."""
        return inverse(self.body.bind) @ self.axes

    @cached_property
    def _lines(self) -> Array:
        """An avatar's bone that starts and ends at one joint is given a length, which Blender needs."""
        lines = np.array([_line(self.body, bone) for bone in range(len(BONES))])
        return np.where(length(lines)[:, None] < 1e-6, Z * EYE_M, lines)


def standing(figure: Figure) -> tuple[Part, ...]:
    """The figure's meshes, where its rig stands."""
    lift = (figure.body.spread[0] - figure.bind_joints[0]).astype(np.float32)
    return tuple(replace(part, vertices=part.vertices + lift) for part in figure.parts)


def of_parents(matrices: Array, above_root: Array) -> Array:
    """[B, 3, 3]: each bone's parent's matrix."""
    return np.concatenate([above_root[None], matrices[PARENTS[1:]]])


def reframed(before: Array, rotations: Array, after: Array) -> Array:
    """Quaternions [F, B, 4] for `before[b] · rotation · after[b]`, each in the last frame's hemisphere.

    Multiplying by fixed rotations is linear in the quaternion, so a long scene needs no matrices.
    """
    first, last = to_quaternion(before)[:, None], to_quaternion(after)[:, None]
    linear = _product(_product(first, np.eye(4)), last)
    return unbroken(unit(np.einsum("fbi,bij->fbj", rotations, linear)))


def unbroken(quaternions: Array) -> Array:
    """The same rotations, signed so that blending from any frame to the next goes the short way."""
    leans = np.concatenate([quaternions[:1, ..., 3], np.sum(quaternions[1:] * quaternions[:-1], axis=-1)])
    return quaternions * np.cumprod(np.where(leans < 0, -1.0, 1.0), axis=0)[..., None]


def _product(a: Array, b: Array) -> Array:
    vector = a[..., 3:] * b[..., :3] + b[..., 3:] * a[..., :3] + np.cross(a[..., :3], b[..., :3])
    scalar = a[..., 3:] * b[..., 3:] - np.sum(a[..., :3] * b[..., :3], axis=-1, keepdims=True)
    return np.concatenate([vector, scalar], axis=-1)


def _hinge(name: str) -> Array:
    """Signed so that a positive X bends the knee, elbow, spine or finger, alike on both sides."""
    if name.startswith(_FORE_AND_AFT_HINGES):
        return SIGN[name[-1]] * Y
    return -X if name.startswith(("upperarm", "lowerarm")) else X


def _line(body: Body, bone: int) -> Array:
    """From a bone's head to its tail, in core's rest pose."""
    stem, dot, side = BONES[bone].partition(".")
    head, children = body.joints[bone], np.flatnonzero(bone == PARENTS)
    if stem == "root":
        # Backwards, where it can be picked, and so that its location channels are the path's axes.
        return Y * ROOT_M * body.scale
    if stem == "head":
        return Z * (body.height - head[2])
    if stem == "eye":
        return -Y * EYE_M * body.scale
    if stem in _LEADS_TO:
        return body.joint(_LEADS_TO[stem] + dot + side) - head
    if len(children):
        return body.joints[children[0]] - head
    before = head - body.joints[PARENTS[bone]]
    return TIP_SHARE * (-Y * length(before) if stem.startswith("toe") else before)
