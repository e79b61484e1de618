"""Places and directions as tuples of x, y and z, which compiled code keeps in registers."""

import math
from typing import TypeAlias

from numpy import double  # In compiled code, `float` would leave a 32-bit number as it is.

from greenroom.base.arrays import Floats
from greenroom.base.compiling.kernels import compiled

Vector: TypeAlias = tuple[float, float, float]

ZERO, X, Y, Z = (0.0, 0.0, 0.0), (1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, 0.0, 1.0)
DOWN = (0.0, -1.0, 0.0)
TINY = 1e-12  # Keeps a division away from zero.


@compiled
def read(array: Floats, first: int = 0) -> Vector:
    return double(array[first]), double(array[first + 1]), double(array[first + 2])


@compiled
def write(array: Floats, a: Vector) -> None:
    array[0], array[1], array[2] = a


@compiled
def add(a: Vector, b: Vector) -> Vector:
    return a[0] + b[0], a[1] + b[1], a[2] + b[2]


@compiled
def subtract(a: Vector, b: Vector) -> Vector:
    return a[0] - b[0], a[1] - b[1], a[2] - b[2]


@compiled
def scale(a: Vector, factor: float) -> Vector:
    return a[0] * factor, a[1] * factor, a[2] * factor


@compiled
def add_scaled(a: Vector, b: Vector, factor: float) -> Vector:
    return a[0] + b[0] * factor, a[1] + b[1] * factor, a[2] + b[2] * factor


@compiled
def times(a: Vector, b: Vector) -> Vector:
    """Axis by axis."""
    return a[0] * b[0], a[1] * b[1], a[2] * b[2]


@compiled
def over(a: Vector, b: Vector) -> Vector:
    """Axis by axis."""
    return a[0] / b[0], a[1] / b[1], a[2] / b[2]


@compiled
def mix(a: Vector, b: Vector, share: float) -> Vector:
    return a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share, a[2] + (b[2] - a[2]) * share


@compiled
def dot(a: Vector, b: Vector) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@compiled
def cross(a: Vector, b: Vector) -> Vector:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


@compiled
def length(a: Vector) -> float:
    return math.sqrt(a[0] * a[0] + a[1] * a[1] + a[2] * a[2])


@compiled
def flat_length(x: float, z: float) -> float:
    """Along the floor. `math.hypot` takes several times as long."""
    return math.sqrt(x * x + z * z)


@compiled
def unit(a: Vector) -> Vector:
    """A zero vector stays zero."""
    size = math.sqrt(a[0] * a[0] + a[1] * a[1] + a[2] * a[2])
    factor = 1 / (size if size > TINY else TINY)
    return a[0] * factor, a[1] * factor, a[2] * factor


@compiled
def mirror(a: Vector, sign: float) -> Vector:
    """With a sign of -1, from a left limb's space to the right's, or back."""
    return a[0] * sign, a[1], a[2]


@compiled
def pitch_and_yaw(a: Vector) -> tuple[float, float]:
    """Of a direction, in radians: down from level, and to the left of +Z."""
    return math.atan2(-a[1], math.sqrt(a[0] * a[0] + a[2] * a[2])), math.atan2(a[0], a[2])
