"""Shapes as signed distances, negative inside, for the parts that must flow into each other."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from greenroom.base.arrays import Floats
from greenroom.bodies.people.surfaces import Surface, neighbour_mean, surface
from greenroom.motion.body.quaternions import length, unit

Field = Callable[[Floats], Floats]


def ellipsoid(points: Floats, centre: ArrayLike, radii: ArrayLike) -> Floats:
    scaled = (points - np.asarray(centre)) / np.asarray(radii) + 1e-9
    reach = length(scaled)
    return np.asarray(reach * (reach - 1) / length(scaled / np.asarray(radii)))


def capsule(points: Floats, start: ArrayLike, end: ArrayLike, start_radius: float, end_radius: float) -> Floats:
    axis, offsets = np.subtract(end, start), points - np.asarray(start)
    share = np.clip(offsets @ axis / (axis @ axis), 0, 1)
    return np.asarray(length(offsets - share[..., None] * axis) - start_radius - (end_radius - start_radius) * share)


def blend(a: Floats, b: Floats, fillet: Floats | float) -> Floats:
    """The union of two shapes, with the crease between them filled."""
    overlap = np.maximum(1 - np.abs(a - b) / fillet, 0)
    return np.asarray(np.minimum(a, b) - overlap**3 * fillet / 6)


def folded(points: Floats) -> Floats:
    """Moved to the left side, so that one shape serves for both."""
    return np.concatenate([np.abs(points[..., :1]), points[..., 1:]], axis=-1)


def slope(field: Field, points: Floats, step: float = 0.002) -> Floats:
    rises = [field(points + offset) - field(points - offset) for offset in np.eye(3) * step]
    return np.asarray(np.stack(rises, axis=-1) / (2 * step))


def cast(field: Field, origins: Floats, directions: Floats, reach: float = 0.25) -> Floats:
    """Where rays that start inside a shape leave it."""
    distance = np.full(np.broadcast_shapes(origins.shape, directions.shape)[:-1], reach / 2)
    for halving in range(2, 15):
        distance -= np.sign(field(origins + directions * distance[..., None])) * reach / 2**halving
    return np.asarray(origins + directions * distance[..., None])


def polygonise(field: Field, low: ArrayLike, high: ArrayLike, step: float) -> Surface:
    """Surface nets (Gibson 1998), relaxed onto the shape. The mesh is open where the shape leaves the box."""
    axes = [np.arange(np.floor(a / step), np.ceil(b / step) + 1) * step for a, b in np.column_stack([low, high])]
    grid = np.stack(np.meshgrid(*axes, indexing="ij"), axis=-1)
    inside = field(grid) < 0
    faces = []
    for axis in range(3):
        ahead, first, second = np.roll(np.eye(3, dtype=int), -axis, axis=0)
        edges = np.argwhere(np.diff(inside, axis=axis))
        edges = edges[(edges @ first > 0) & (edges @ second > 0)]
        around = (edges, edges - first, edges - first - second, edges - second)
        cells = np.column_stack([np.ravel_multi_index(tuple(cell.T), inside.shape) for cell in around])
        faces.append(np.where(inside[tuple((edges + ahead).T)][:, None], cells[:, ::-1], cells))
    used, corners = np.unique(np.vstack(faces), return_inverse=True)
    quads = corners.reshape(-1, 4)
    points = grid.reshape(-1, 3)[used] + step / 2
    both_ways = np.vstack([np.roll(quads, shift, axis=1)[:, :3] for shift in range(4)])
    for relax in (False, True, True, True, False):
        points = neighbour_mean(points, both_ways) if relax else points
        uphill = slope(field, points)
        points = points - unit(uphill) * np.clip(field(points) / (length(uphill) + 1e-6), -step, step)[:, None]
    diagonals = length(points[quads[:, :2]] - points[quads[:, 2:]])
    quads = np.where((diagonals[:, 0] > diagonals[:, 1])[:, None], np.roll(quads, 1, axis=1), quads)
    return surface(points, np.vstack([quads[:, :3], quads[:, [0, 2, 3]]])).facing(slope(field, points, step / 3))
