"""Unlit triangle meshes, and how finely the scenery is divided."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from greenroom.base.arrays import Floats, Ints


@dataclass(frozen=True, slots=True)
class Surface:
    """A triangle mesh of scenery, before it is coloured and lit."""

    positions: Floats  # (vertices, 3), metres
    normals: Floats  # (vertices, 3), unit vectors
    triangles: Ints  # (triangles, 3), counter-clockwise from outside


def spacing_at(distance: float) -> float:
    """Metres between vertices. Shadows live in the vertices, so they are closest near the cast."""
    return 0.2 + 0.035 * distance


def grid_triangles(rows: int, columns: int) -> Ints:
    """For vertices listed row by row. They face along the cross product of the row and column directions."""
    corner = (np.arange(rows - 1)[:, None] * columns + np.arange(columns - 1)).reshape(-1, 1)
    return np.asarray((corner + np.array([0, columns, columns + 1, 0, columns + 1, 1])).reshape(-1, 3))


def join(surfaces: Sequence[Surface]) -> Surface:
    starts = np.cumsum([0, *(len(each.positions) for each in surfaces)])
    return Surface(
        np.concatenate([each.positions for each in surfaces]),
        np.concatenate([each.normals for each in surfaces]),
        np.concatenate([each.triangles + start for each, start in zip(surfaces, starts, strict=False)]),
    )
