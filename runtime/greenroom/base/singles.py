"""32-bit arithmetic for the kernels of crowds. A point is a place or a direction on the floor, as x + iz.

Walkers who differ in one last bit soon take different paths. So lengths and products round as NumPy's operations on
arrays do, which is what released traces hold. A plain float would widen a sum to 64 bits, so constants are `Single`.
"""

import math
from typing import TypeAlias, TypeVar

import numpy as np

from greenroom.base.compiling.kernels import compiled

Single: TypeAlias = np.float32
Point: TypeAlias = np.complex64
_Number = TypeVar("_Number")

ZERO, HALF, ONE, TWO, TINY = np.array([0, 0.5, 1, 2, 1e-6], Single)
_QUARTER_TURN, _HALF_TURN, _TURN = np.array([math.pi / 2, math.pi, 2 * math.pi], Single)
# The arctangent over its argument, in even powers from the highest (Abramowitz and Stegun 4.4.49).
_ARCTANGENT = np.array(
    [0.002866226, -0.01616574, 0.04290961, -0.07528964, 0.1065626, -0.142089, 0.1999355, -0.3333315, 1], Single
)


@compiled
def clamp(value: Single, low: Single, high: Single) -> Single:
    raised = value if value > low else low
    return raised if raised < high else high


@compiled
def either(condition: bool | np.bool_, chosen: _Number, otherwise: _Number) -> _Number:
    """A choice between two values that are both worked out. With an `if`, a loop may not be vectorised well."""
    return chosen if condition else otherwise


@compiled
def wrap(angle: Single) -> Single:
    """From -pi up to pi."""
    return Single(angle - _TURN * np.floor(angle / _TURN + HALF))


@compiled
def rough_bearing(x: Single, z: Single) -> Single:
    """`arctan2` to within 1e-6, for vectorised loops. It rounds differently, so no walker may steer by it."""
    across, along = abs(x), abs(z)
    longer, shorter = (across if across > along else along), (along if across > along else across)
    ratio, series = shorter / (longer if longer > ZERO else ONE), ZERO
    for term in range(len(_ARCTANGENT)):
        series = series * (ratio * ratio) + _ARCTANGENT[term]
    angle = _QUARTER_TURN - series * ratio if across > along else series * ratio
    angle = _HALF_TURN - angle if z < ZERO else angle
    return Single(-angle if x < ZERO else angle)


@compiled
def length(point: Point) -> Single:
    """From the ratio of its sides, as `np.abs` works it out."""
    x, z = abs(point.real), abs(point.imag)
    longer, shorter = (x if x > z else z), (z if x > z else x)
    ratio = np.float64(shorter / (longer if longer > ZERO else ONE))
    return longer * Single(math.sqrt(Single(ratio * ratio + 1)))


@compiled
def scaled(point: Point, factor: Single) -> Point:
    return Point(complex(point.real * factor, point.imag * factor))


@compiled
def dot(first: Point, second: Point) -> Single:
    """One of its products is not rounded, as in a fused multiply and add."""
    return Single(np.float64(first.real) * second.real + first.imag * second.imag)


@compiled
def turned(point: Point, by: Point) -> Point:
    """The complex product, with the same fused rounding."""
    x = np.float64(point.real)
    return Point(complex(x * by.real - point.imag * by.imag, x * by.imag + point.imag * by.real))
