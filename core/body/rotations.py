"""Vectors and rotation matrices, over any leading axes. Angles are radians; quaternions are x, y, z, w."""

import numpy as np
from numpy.typing import ArrayLike

from core.body.skeleton import Array

X, Y, Z = np.eye(3)
TINY = 1e-12


def dot(a: Array, b: Array) -> Array:
    return np.einsum("...i,...i->...", a, b)


def length(vector: Array) -> Array:
    return np.sqrt(dot(vector, vector))


def unit(vector: Array) -> Array:
    return vector / np.maximum(length(vector), TINY)[..., None]


def cross(a: Array, b: Array) -> Array:
    """As `np.cross`, whose overhead is several times the work on arrays as small as ours."""
    x = a[..., 1] * b[..., 2] - a[..., 2] * b[..., 1]
    result = np.empty((*np.shape(x), 3))
    result[..., 0] = x
    result[..., 1] = a[..., 2] * b[..., 0] - a[..., 0] * b[..., 2]
    result[..., 2] = a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0]
    return result


def across(vector: Array, axis: Array) -> Array:
    """The part of `vector` at right angles to the unit vector `axis`."""
    return vector - dot(vector, axis)[..., None] * axis


def angle_between(a: Array, b: Array) -> Array:
    return np.arctan2(length(cross(a, b)), dot(a, b))


def wrap(angle: ArrayLike) -> Array:
    """The same angle within ±π."""
    return (np.asarray(angle) + np.pi) % (2 * np.pi) - np.pi


def apply(rotation: Array, vector: Array) -> Array:
    return np.einsum("...ij,...j->...i", rotation, vector)


def inverse(rotation: Array) -> Array:
    return np.swapaxes(rotation, -1, -2)


def _about(axis: int, angle: ArrayLike) -> Array:
    cos, sin = np.cos(angle), np.sin(angle)
    matrix = np.zeros((*np.shape(cos), 3, 3))
    a, b = (axis + 1) % 3, (axis + 2) % 3
    matrix[..., axis, axis] = 1
    matrix[..., a, a] = matrix[..., b, b] = cos
    matrix[..., a, b], matrix[..., b, a] = -sin, sin
    return matrix


def about_x(angle: ArrayLike) -> Array:
    """Positive nods down, and swings a hanging limb back."""
    return _about(0, angle)


def about_y(angle: ArrayLike) -> Array:
    """Positive tilts to the left, and swings a hanging limb to the right."""
    return _about(1, angle)


def about_z(angle: ArrayLike) -> Array:
    """Positive turns left."""
    return _about(2, angle)


def from_angles(angles: Array) -> Array:
    """The rotation for [..., (nod down, turn left, tilt right)]: the turn, then the nod, then the tilt."""
    return about_z(angles[..., 1]) @ about_x(angles[..., 0]) @ about_y(-angles[..., 2])


def to_angles(rotation: Array) -> Array:
    """The inverse of `from_angles`, with the nod within ±π/2."""
    nod = np.arcsin(np.clip(rotation[..., 2, 1], -1, 1))
    turn = np.arctan2(-rotation[..., 0, 1], rotation[..., 1, 1])
    return np.stack([nod, turn, np.arctan2(rotation[..., 2, 0], rotation[..., 2, 2])], axis=-1)


def from_quaternion(quaternion: Array) -> Array:
    x, y, z, w = np.moveaxis(unit(np.asarray(quaternion, dtype=float)), -1, 0)
    matrix = np.empty((*x.shape, 3, 3))
    xx, yy, zz, xy, xz, yz, wx, wy, wz = x * x, y * y, z * z, x * y, x * z, y * z, w * x, w * y, w * z
    rows = (
        (0.5 - yy - zz, xy - wz, xz + wy),
        (xy + wz, 0.5 - xx - zz, yz - wx),
        (xz - wy, yz + wx, 0.5 - xx - yy),
    )
    for i, row in enumerate(rows):
        for j, value in enumerate(row):
            matrix[..., i, j] = 2 * value
    return matrix


def to_quaternion(rotation: Array) -> Array:
    """The unit quaternion with w ≥ 0."""
    (a, b, c), (d, e, f), (g, h, i) = np.moveaxis(rotation, (-2, -1), (0, 1))
    # Each row is the quaternion times one of its own components; the largest is the best conditioned.
    rows = np.array(
        [
            [1 + a - e - i, b + d, c + g, h - f],
            [b + d, 1 - a + e - i, f + h, c - g],
            [c + g, f + h, 1 - a - e + i, d - b],
            [h - f, c - g, d - b, 1 + a + e + i],
        ]
    )
    best = np.argmax(rows[range(4), range(4)], axis=0)
    quaternion = unit(np.moveaxis(np.take_along_axis(rows, best[None, None], axis=0)[0], 0, -1))
    return np.where(quaternion[..., 3:] < 0, -quaternion, quaternion)


def from_vector(vector: Array) -> Array:
    """The rotation about `vector` by its length."""
    half = length(vector)[..., None] / 2
    return from_quaternion(np.concatenate([vector * np.sinc(half / np.pi) / 2, np.cos(half)], axis=-1))


def to_vector(rotation: Array) -> Array:
    quaternion = to_quaternion(rotation)
    axis = quaternion[..., :3]
    return unit(axis) * 2 * np.arctan2(length(axis), quaternion[..., 3])[..., None]


def slerp(a: Array, b: Array, share: ArrayLike) -> Array:
    """`share` of the shortest way from one rotation to another."""
    return a @ from_vector(to_vector(inverse(a) @ b) * np.asarray(share)[..., None])


def between(a: Array, b: Array) -> Array:
    """The smallest rotation that takes the direction of `a` to that of `b`."""
    return from_vector(unit(cross(a, b)) * angle_between(a, b)[..., None])


def hanging(along: Array, left: Array) -> Array:
    """The rotation that points a hanging bone (−Z) `along`, with its X as near to `left` as can be."""
    z = -unit(along)
    x = unit(across(left, z))
    return np.stack(np.broadcast_arrays(x, cross(z, x), z), axis=-1)


def twist_about_z(rotation: Array) -> Array:
    """The angle by which a rotation twists a hanging bone about its own length."""
    return np.arctan2(rotation[..., 1, 0] - rotation[..., 0, 1], rotation[..., 0, 0] + rotation[..., 1, 1])
