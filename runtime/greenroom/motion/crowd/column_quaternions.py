"""Quaternions with their components on the first axis, which is several times faster over thousands of them."""

import numpy as np

from greenroom.base.arrays import Floats


def multiply(a: Floats, b: Floats) -> Floats:
    """The rotation `b`, then `a`."""
    (ax, ay, az, aw), (bx, by, bz, bw) = a, b
    return np.array(
        [
            aw * bx + ax * bw + ay * bz - az * by,
            aw * by + ay * bw + az * bx - ax * bz,
            aw * bz + az * bw + ax * by - ay * bx,
            aw * bw - ax * bx - ay * by - az * bz,
        ]
    )


def rotate(rotations: Floats, vectors: Floats) -> Floats:
    (x, y, z, w), (a, b, c) = rotations, vectors
    p, q, r = 2 * (y * c - z * b), 2 * (z * a - x * c), 2 * (x * b - y * a)
    return np.array([a + w * p + y * r - z * q, b + w * q + z * p - x * r, c + w * r + x * q - y * p])


def about(axis: int, angle: Floats) -> Floats:
    """`axis` is 0, 1 or 2 for X, Y or Z."""
    rotations = np.zeros((4, *angle.shape), angle.dtype)
    rotations[axis], rotations[3] = np.sin(angle / 2), np.cos(angle / 2)
    return rotations


def length(vectors: Floats) -> Floats:
    return np.asarray(np.sqrt(np.einsum("i...,i...->...", vectors, vectors)))


def unit(vectors: Floats) -> Floats:
    return np.asarray(vectors / np.maximum(length(vectors), 1e-9))
