"""A dressed person as plain arrays: what the renderer draws and the exporters write."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from core.body.body import Body
from core.body.skeleton import Array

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
    """[V, 4], into `skeleton.BONES`, the strongest first. A slot of weight 0 names bone 0."""
    weights: Floats
    """[V, 4], each row summing to 1."""
    colours: Floats
    """[V, 3]: linear RGB from 0 to 1."""
    roughness: float
    shapes: Mapping[str, Shape] = field(default_factory=dict)
    """By ARKit name. A shape that leaves this part still is left out."""


@dataclass(frozen=True, eq=False)
class Figure:
    body: Body
    parts: tuple[Part, ...]
    bind_joints: Array
    """[B, 3]: the joints in the pose that the parts are given in."""

    def skin_matrices(self, places: Array, turns: Array) -> Array:
        """[..., B, 3, 4]: T(places) · turns · body.bind · T(−bind_joints), for a `Posed`'s arrays."""
        rotations = turns @ self.body.bind
        moves = places - np.einsum("...bij,bj->...bi", rotations, self.bind_joints)
        return np.concatenate([rotations, moves[..., None]], axis=-1)
