"""Smooth interpolation, and the outlines that lofts are made of."""

import numpy as np
from numpy.typing import ArrayLike

from greenroom.base.arrays import Floats


def ramp(start: Floats | float, end: Floats | float, values: Floats) -> Floats:
    """Eases from 0 at `start` to 1 at `end`, which may be the smaller."""
    share = np.clip((values - start) / (end - start), 0, 1)
    return np.asarray(share * share * (3 - 2 * share))


def bell(values: Floats, centre: float, width: float) -> Floats:
    return np.asarray(np.exp(-(((values - centre) / width) ** 2)))


def mix(a: Floats | float, b: Floats | float, share: Floats | float) -> Floats:
    return np.asarray(a + (b - a) * share)


def profile(table: ArrayLike, at: Floats) -> Floats:
    """A cubic through the rows of a table whose first column rises. It is level beyond the ends."""
    rows = np.asarray(table, float)
    knots, values = rows[:, 0], rows[:, 1:]
    slopes = np.gradient(values, knots, axis=0)
    index = np.clip(np.searchsorted(knots, at) - 1, 0, len(knots) - 2)
    span = (knots[index + 1] - knots[index])[..., None]
    t = np.clip((at - knots[index])[..., None] / span, 0, 1)
    bend = span * t * (1 - t) * (slopes[index] * (1 - t) - slopes[index + 1] * t)
    return np.asarray(mix(values[index], values[index + 1], t * t * (3 - 2 * t)) + bend)


def spline(points: ArrayLike, count: int) -> Floats:
    """`count` samples of a curve through evenly timed points."""
    rows = np.asarray(points, float)
    return profile(np.column_stack([np.linspace(0, 1, len(rows)), rows]), np.linspace(0, 1, count))


def turn(count: int) -> Floats:
    """Angles once round, from behind, with one at zero if the count is even."""
    return np.linspace(-np.pi, np.pi, count, endpoint=False)


def squircle(angles: Floats, power: float = 2) -> tuple[Floats, Floats]:
    """Sine and cosine, pushed out toward a square as `power` passes 2."""
    sine, cosine = np.sin(angles), np.cos(angles)
    radius = (np.abs(sine) ** power + np.abs(cosine) ** power) ** (-1 / power)
    return sine * radius, cosine * radius


def vectors(x: Floats | float, y: Floats | float, z: Floats | float) -> Floats:
    return np.stack(np.broadcast_arrays(x, y, z), axis=-1).astype(float)


def direction_at(azimuth: Floats, elevation: Floats) -> Floats:
    """Unit vectors. Azimuth runs from the front toward the character's left."""
    return vectors(np.sin(azimuth) * np.cos(elevation), np.sin(elevation), np.cos(azimuth) * np.cos(elevation))


def sunflower(count: int) -> Floats:
    """Directions spread evenly over the sphere."""
    order = np.arange(count)
    return direction_at(order * np.pi * (3 - 5**0.5), np.arcsin(1 - (2 * order + 1) / count))
