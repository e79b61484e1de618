"""Rotations as tuples that hold a quaternion's x, y, z and w. Angles are radians, and right-handed."""

import math
from typing import TypeAlias

from numpy import double

from greenroom.base.arrays import Floats
from greenroom.base.compiling.kernels import compiled
from greenroom.motion.maths.vectors import TINY, Vector, cross

Rotation: TypeAlias = tuple[float, float, float, float]

IDENTITY = (0.0, 0.0, 0.0, 1.0)


@compiled
def read(array: Floats) -> Rotation:
    return double(array[0]), double(array[1]), double(array[2]), double(array[3])


@compiled
def write(array: Floats, a: Rotation) -> None:
    array[0], array[1], array[2], array[3] = a


@compiled
def multiply(a: Rotation, b: Rotation) -> Rotation:
    """The rotation `b`, then `a`."""
    ax, ay, az, aw = a
    bx, by, bz, bw = b
    return (
        aw * bx + ax * bw + ay * bz - az * by,
        aw * by + ay * bw + az * bx - ax * bz,
        aw * bz + az * bw + ax * by - ay * bx,
        aw * bw - ax * bx - ay * by - az * bz,
    )


@compiled
def inverse(a: Rotation) -> Rotation:
    return -a[0], -a[1], -a[2], a[3]


@compiled
def rotate(a: Rotation, vector: Vector) -> Vector:
    x, y, z, w = a
    u, v, t = vector
    p, q, r = 2 * (y * t - z * v), 2 * (z * u - x * t), 2 * (x * v - y * u)
    return u + w * p + y * r - z * q, v + w * q + z * p - x * r, t + w * r + x * q - y * p


@compiled
def about(axis: Vector, angle: float) -> Rotation:
    """`axis` has unit length."""
    sine = math.sin(angle / 2)
    return axis[0] * sine, axis[1] * sine, axis[2] * sine, math.cos(angle / 2)


@compiled
def from_angles(pitch: float, yaw: float, roll: float) -> Rotation:
    """About X, Y and Z. Roll is applied first and yaw last, as a head moves."""
    tilted = multiply(about((1.0, 0.0, 0.0), pitch), about((0.0, 0.0, 1.0), roll))
    return multiply(about((0.0, 1.0, 0.0), yaw), tilted)


@compiled
def from_pitch_and_yaw(pitch: float, yaw: float) -> Rotation:
    return multiply(about((0.0, 1.0, 0.0), yaw), about((1.0, 0.0, 0.0), pitch))


def from_axes(x: Vector, y: Vector) -> Rotation:
    """The rotation that takes X and Y to these two, which have unit length and are at right angles."""
    z = cross(x, y)
    # Each row is the answer times one of its own four numbers, so the one with the largest of those is the surest.
    rows = (
        (1 + x[0] - y[1] - z[2], x[1] + y[0], x[2] + z[0], y[2] - z[1]),
        (x[1] + y[0], 1 - x[0] + y[1] - z[2], y[2] + z[1], z[0] - x[2]),
        (x[2] + z[0], y[2] + z[1], 1 - x[0] - y[1] + z[2], x[1] - y[0]),
        (y[2] - z[1], z[0] - x[2], x[1] - y[0], 1 + x[0] + y[1] + z[2]),
    )
    return unit(rows[max(range(len(rows)), key=lambda row: rows[row][row])])


@compiled
def dot(a: Rotation, b: Rotation) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3]


@compiled
def scale(a: Rotation, factor: float) -> Rotation:
    return a[0] * factor, a[1] * factor, a[2] * factor, a[3] * factor


@compiled
def add_scaled(a: Rotation, b: Rotation, factor: float) -> Rotation:
    """A step in a weighted sum, which `unit` then makes a rotation."""
    return a[0] + b[0] * factor, a[1] + b[1] * factor, a[2] + b[2] * factor, a[3] + b[3] * factor


@compiled
def unit(a: Rotation) -> Rotation:
    x, y, z, w = a
    size = math.sqrt(x * x + y * y + z * z + w * w)
    factor = 1 / (size if size > TINY else TINY)
    return x * factor, y * factor, z * factor, w * factor


@compiled
def between(start: Vector, end: Vector) -> Rotation:
    """The shortest turn from one unit vector to another, which must not be its opposite."""
    a, b, c = start
    x, y, z = end
    return unit((b * z - c * y, c * x - a * z, a * y - b * x, 1 + (a * x + b * y + c * z)))


@compiled
def blend(a: Rotation, b: Rotation, share: float) -> Rotation:
    """From `a` to `b` the short way round; exact at 0, 0.5 and 1."""
    return unit(add_scaled(scale(a, 1 - share), b, math.copysign(share, dot(a, b))))


@compiled
def mirror(a: Rotation, sign: float) -> Rotation:
    """With a sign of -1, from a left limb's space to the right's, or back."""
    return a[0], a[1] * sign, a[2] * sign, a[3]
