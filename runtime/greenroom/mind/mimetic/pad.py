"""Points in pleasure, arousal and dominance."""

import math
import sys
from collections.abc import Iterable
from typing import TypeAlias

from greenroom.content.psychology.moods import OCTANTS

Point: TypeAlias = tuple[float, float, float]
ORIGIN: Point = (0.0, 0.0, 0.0)
_ROUNDING = 1e-9


def octant(point: Point) -> str:
    """Zero counts as positive, and the origin is neutral."""
    if math.hypot(*point) < _ROUNDING:
        return "neutral"
    displeased, calm, submissive = (each < -_ROUNDING for each in point)
    return OCTANTS[4 * displeased + 2 * calm + submissive]


def clip(value: float, least: float = -1.0, most: float = 1.0) -> float:
    return min(max(value, least), most)


def add(point: Point, other: Point, times: float = 1.0) -> Point:
    return point[0] + times * other[0], point[1] + times * other[1], point[2] + times * other[2]


def along(point: Point, direction: Point) -> float:
    """How far the point lies in that direction."""
    return sum(a * b for a, b in zip(point, direction, strict=True)) / (math.hypot(*direction) or 1.0)


def condense(weighted: Iterable[tuple[Point, float]]) -> tuple[Point, float]:
    """The weighted mean, and the sum of the weights."""
    total, weights = ORIGIN, 0.0
    for point, weight in weighted:
        total, weights = add(total, point, weight), weights + weight
    # The reciprocal of a weight too small to feel may be infinite.
    return (add(ORIGIN, total, 1 / weights) if abs(weights) >= sys.float_info.min else ORIGIN), weights
