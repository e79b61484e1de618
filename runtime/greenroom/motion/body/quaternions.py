"""Rotations as xyzw quaternions on an array's last axis, for code that loads, builds or exports whole arrays.

Angles are radians, and other axes broadcast. Posing is compiled, and uses `motion.maths`.
"""

import numpy as np

from greenroom.base.arrays import Floats

IDENTITY = np.array([0.0, 0.0, 0.0, 1.0])
X, Y, Z = np.eye(3)
_CONJUGATE = np.array([-1.0, -1.0, -1.0, 1.0])
_NEXT, _LAST = np.array([1, 2, 0]), np.array([2, 0, 1])
# A product as one gather and one sum: with a small cast, the number of NumPy calls is the cost.
_PRODUCT_ORDER = np.array([[3, 2, 1, 0], [2, 3, 0, 1], [1, 0, 3, 2], [0, 1, 2, 3]])
_PRODUCT_SIGNS = np.array([[1.0, 1, -1, 1], [-1, 1, 1, 1], [1, -1, 1, 1], [-1, -1, -1, 1]])


def dot(a: Floats, b: Floats) -> Floats:
    return np.asarray(np.vecdot(a, b))


def length(vectors: Floats) -> Floats:
    return np.asarray(np.sqrt(np.vecdot(vectors, vectors)))


def unit(vectors: Floats) -> Floats:
    """A zero vector stays zero."""
    return np.asarray(vectors / np.maximum(length(vectors), 1e-12)[..., None])


def cross(a: Floats, b: Floats) -> Floats:
    return np.asarray(a.take(_NEXT, -1) * b.take(_LAST, -1) - a.take(_LAST, -1) * b.take(_NEXT, -1))


def multiply(a: Floats, b: Floats) -> Floats:
    """The rotation `b`, then `a`."""
    return dot(a[..., None, :], b.take(_PRODUCT_ORDER, -1) * _PRODUCT_SIGNS)


def inverse(rotations: Floats) -> Floats:
    return np.asarray(rotations * _CONJUGATE)


def rotate(rotations: Floats, vectors: Floats) -> Floats:
    axis = rotations[..., :3]
    twice = 2 * cross(axis, vectors)
    return np.asarray(vectors + rotations[..., 3:] * twice + cross(axis, twice))


def about(axis: Floats, angle: Floats | float) -> Floats:
    """Right-handed rotations about a unit axis."""
    half = np.asarray(angle)[..., None] / 2
    vector = axis * np.sin(half)
    result = np.empty((*vector.shape[:-1], 4))
    result[..., :3], result[..., 3:] = vector, np.cos(half)
    return result


def from_angles(angles: Floats) -> Floats:
    """From (pitch, yaw, roll) about X, Y and Z. Roll is applied first and yaw last, as a head moves."""
    return multiply(about(Y, angles[..., 1]), multiply(about(X, angles[..., 0]), about(Z, angles[..., 2])))


def between(start: Floats, end: Floats) -> Floats:
    """The shortest turn from one unit vector to another, which must not be its opposite."""
    return unit(np.concatenate([cross(start, end), 1 + dot(start, end)[..., None]], axis=-1))


def blend(a: Floats, b: Floats, share: Floats | float) -> Floats:
    """From `a` to `b` the short way round; exact at 0, 0.5 and 1."""
    weight = np.asarray(share)[..., None]
    return unit(a * (1 - weight) + b * np.copysign(weight, dot(a, b)[..., None]))


def angle_between(a: Floats, b: Floats) -> Floats:
    return np.asarray(2 * np.arccos(np.minimum(np.abs(dot(a, b)), 1.0)))


def pitch_and_yaw(directions: Floats) -> Floats:
    """(..., 2): down from level, and to the left of +Z."""
    x, y, z = np.moveaxis(directions, -1, 0)
    return np.stack([np.arctan2(-y, np.hypot(x, z)), np.arctan2(x, z)], -1)
