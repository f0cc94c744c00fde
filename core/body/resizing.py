"""Turns a style's proportions and the size sliders into one scaling for each bone, in Anny's A-pose."""

from dataclasses import dataclass, replace

import numpy as np

from core.body.anatomy import SKIN_VERTICES, Anatomy
from core.body.look import Look
from core.body.rotations import apply, unit
from core.body.skeleton import BONES, INDEX, NECK, PARENTS, SIGN, SPINE, Array, descendants
from core.body.styles import REALISTIC, STYLES

ADULT_HEAD_SHARE, TODDLER_HEAD_SHARE = 0.092, 0.125
"""Of a body's height, how much lies above the base of the skull."""
TODDLER_STYLING = 0.5
"""A toddler already has a large head and short limbs, so takes only this much of a style's."""
TODDLER_LEGS, TODDLER_LIMBS = 0.8, 1.15
"""In any style a toddler is drawn short in the leg, and plump."""


@dataclass(frozen=True, eq=False)
class Resizing:
    before: Array
    """[B, 3]: the joints as Anny has them."""
    after: Array
    stretches: Array
    """[B, 3, 3]: each about its own joint."""

    def moved(self, points: Array, bones: np.ndarray, weights: Array) -> Array:
        """Points [V, 3] that are skinned by `bones` and `weights` [V, 4]."""
        shifts = self.after - apply(self.stretches, self.before)
        return apply(self.blended(bones, weights), points) + np.einsum("vk,vki->vi", weights, shifts[bones])

    def blended(self, bones: np.ndarray, weights: Array) -> Array:
        """[V, 3, 3]"""
        return np.einsum("vk,vkij->vij", weights, self.stretches[bones])

    @property
    def feet(self) -> float:
        return float(self.stretches[INDEX["foot.L"], 2, 2])

    def applied(self, anatomy: Anatomy) -> Anatomy:
        vertices = self.moved(anatomy.vertices, anatomy.bones, anatomy.weights)
        return replace(anatomy, vertices=vertices, joints=self.after)


def resizing(look: Look, anatomy: Anatomy) -> Resizing:
    """The bare soles stay on the floor."""
    joints, stretches = anatomy.joints, _stretches(look, anatomy)
    after = joints.copy()
    for bone, parent in enumerate(PARENTS[1:], start=1):
        after[bone] = after[parent] + stretches[parent] @ (joints[bone] - joints[parent])
    ankle = INDEX["foot.L"]
    after[:, 2] += stretches[ankle, 2, 2] * joints[ankle, 2] - after[ankle, 2]
    return Resizing(joints, after, stretches)


def _stretches(look: Look, anatomy: Anatomy) -> Array:
    style, sizes, joints = STYLES[look.style], look.sizes, anatomy.joints
    head_share = 1 - joints[INDEX["head"], 2] / anatomy.vertices[:SKIN_VERTICES, 2].max()
    young = np.interp(head_share, [ADULT_HEAD_SHARE, TODDLER_HEAD_SHARE], [0, look.style != REALISTIC])
    styling = 1 - young * (1 - TODDLER_STYLING)
    # Tall people's heads are less big than they are tall.
    head = style.head**styling * sizes.head / np.sqrt(sizes.height)
    legs, girth = (
        (1 - young) * adult + young * toddler
        for adult, toddler in ((style.legs, TODDLER_LEGS), (style.limbs, TODDLER_LIMBS))
    )
    legs, arms = legs * sizes.legs, style.arms**styling * sizes.arms
    depth, girth = style.thickness * sizes.thickness, girth * sizes.thickness
    hips, shoulders = style.hips * sizes.hips, style.shoulders * sizes.shoulders
    trunk, broader = style.trunk**styling, np.sqrt(sizes.thickness)
    found = np.tile(np.eye(3), (len(BONES), 1, 1))
    found[INDEX["root"]] = np.diag([hips * broader, depth, trunk])
    for bone, up, flesh in zip(SPINE, np.linspace(0, 1, 5), (1, 2, 2, 1.5, 1), strict=True):
        found[INDEX[bone]] = np.diag([(hips + up * (shoulders - hips)) * broader**flesh, depth, trunk])
    nape = (depth * sizes.head) ** 0.5
    found[[INDEX[bone] for bone in NECK[:-1]]] = np.diag([nape, nape, style.neck * sizes.neck])
    found[descendants("head")] *= head
    for side in SIGN:
        found[INDEX[f"pelvis.{side}"]] = found[INDEX["root"]]
        found[[INDEX[f"{bone}.{side}"] for bone in ("clavicle", "shoulder01")]] = found[INDEX[SPINE[-1]]]
        for limb, end, long, wide in (
            ("upperleg", "lowerleg01", legs, girth * np.sqrt(hips)),
            ("lowerleg", "foot", legs, girth),
            ("upperarm", "lowerarm01", arms, girth),
            ("lowerarm", "wrist", arms, girth),
        ):
            pair = [INDEX[f"{limb}{part}.{side}"] for part in ("01", "02")]
            axis = unit(joints[INDEX[f"{end}.{side}"]] - joints[pair[0]])
            found[pair] = wide * np.eye(3) + (long - wide) * np.outer(axis, axis)
        found[descendants(f"wrist.{side}")] *= style.hands
        found[descendants(f"foot.{side}")] *= style.feet
    return found * sizes.height
