"""A dressed person as plain arrays: what the renderer draws and the exporters write."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from core.body.body import Body
from core.body.rotations import apply, unit
from core.body.skeleton import BONES, Array

Floats = NDArray[np.float32]
Indices = NDArray[np.int32]


@dataclass(frozen=True, eq=False)
class Shape:
    """One face shape at full weight, for only the vertices that it moves."""

    vertices: Indices
    """[N], ascending."""
    offsets: Floats
    """[N, 3]"""
    normals: Floats
    """[N, 3]: what it adds to those vertices' normals."""


@dataclass(frozen=True, eq=False)
class Part:
    """One mesh of one material, in Anny's A-pose. Both sides of its triangles are to be drawn."""

    name: str
    """Unique within its figure: "skin", "eyes", "hair", "shoes" and so on."""
    vertices: Floats
    """[V, 3]"""
    normals: Floats
    """[V, 3], of unit length."""
    triangles: Indices
    """[T, 3], anticlockwise from outside."""
    bones: Indices
    """[V, 4], into its figure's bones, the strongest first. A slot of weight 0 names bone 0."""
    weights: Floats
    """[V, 4], each row summing to 1."""
    colours: Floats
    """[V, 3]: linear RGB from 0 to 1."""
    roughness: float
    shapes: Mapping[str, Shape] = field(default_factory=dict)
    """By ARKit name. A shape that leaves this part still is left out."""


@dataclass(frozen=True, eq=False)
class Drape:
    """Cloth that swings: strands that hang side by side. Every point under the top row is a bone.

    All is as in the canonical rest pose.
    """

    name: str
    points: Array
    """[K, S, 3]: rows from the top, and strands anticlockwise from above."""
    carriers: Array
    """[K, S, B]: the weights by which the body would carry each point, if the cloth were stiff."""
    slack: Array
    """[K, S]: how far inward each may go from there."""
    closed: bool
    """Whether the last strand is sewn to the first."""
    looseness: float
    """0 is carried as it is cut; 1 is left to gravity and the air."""
    ball_bones: Indices
    balls: Array
    """[N, 4]: the centres and radii of what it stays outside of, each on one of `ball_bones`."""

    @property
    def bones(self) -> list[str]:
        rows, strands, _ = self.points.shape
        return [f"{self.name}{strand + 1:02}-{row}" for row in range(1, rows) for strand in range(strands)]

    @property
    def joints(self) -> Array:
        return self.points[1:].reshape(-1, 3)


@dataclass(frozen=True, eq=False)
class Figure:
    """Its bones are the body's, and then each drape's."""

    body: Body
    parts: tuple[Part, ...]
    body_joints: Array
    """[B, 3]: the body's joints in the pose that the parts are given in."""
    drapes: tuple[Drape, ...] = ()

    @cached_property
    def rest_joints(self) -> Array:
        """[bones, 3]: in the canonical rest pose."""
        return np.concatenate([self.body.joints, *(drape.joints for drape in self.drapes)])

    @cached_property
    def bind_joints(self) -> Array:
        """[bones, 3]: in the pose that the parts are given in."""
        cloth = self.rest_joints[len(BONES) :] + self.body_joints[0] - self.body.joints[0]
        return np.concatenate([self.body_joints, cloth])

    @cached_property
    def _bind(self) -> Array:
        return np.concatenate(
            [self.body.bind, np.tile(np.eye(3), (len(self.bind_joints) - len(BONES), 1, 1))]
        )

    def skin_matrices(self, places: Array, turns: Array) -> Array:
        """[..., bones, 3, 4]: T(places) · turns · bind · T(−bind_joints), for what `swing.moving` gives."""
        rotations = turns @ self._bind
        moves = places - np.einsum("...bij,bj->...bi", rotations, self.bind_joints)
        return np.concatenate([rotations, moves[..., None]], axis=-1)

    def at_rest(self, part: Part) -> Array:
        """A part's vertices in the canonical rest pose."""
        matrices = self._resting(part)
        return apply(matrices[..., :3], part.vertices) + matrices[..., 3]

    def bound(self, part: Part) -> Part:
        """A part that was modelled in the canonical rest pose, in the pose that parts are given in."""
        matrices = self._resting(part)
        back = np.linalg.inv(matrices[..., :3])
        vertices, normals = apply(back, part.vertices - matrices[..., 3]), unit(apply(back, part.normals))
        return replace(part, vertices=vertices.astype(np.float32), normals=normals.astype(np.float32))

    def _resting(self, part: Part) -> Array:
        matrices = self.skin_matrices(self.rest_joints, np.eye(3))
        return np.einsum("vk,vkij->vij", part.weights, matrices[part.bones])
