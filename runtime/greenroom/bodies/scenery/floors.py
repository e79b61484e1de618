"""The ground, and the paving and paint that lie on it."""

from collections.abc import Iterator, Sequence
from math import ceil

import numpy as np

from greenroom.base.arrays import Bools, Floats
from greenroom.bodies.scenery.surfaces import Surface, grid_triangles, spacing_at
from greenroom.bodies.shading import linear
from greenroom.content.scenes.sets import Patch

HORIZON = 400.0  # metres to the ground's edge

_LAYER = 0.001  # Layers stack up to y = 0, so that feet and their shadows are never under one.


def floor_surfaces(ground: str | None, patches: Sequence[Patch]) -> Iterator[tuple[Surface, Floats]]:
    """Each with its linear colour, the topmost first: what it hides is then never shaded."""
    for depth, patch in enumerate(reversed(patches)):
        for place in patch.at:
            spacing = spacing_at(float(np.hypot(*place)))
            grids = _tiles(patch, place) if patch.tiles else [(_rounded(patch, spacing), 1.0)]
            for grid, tone in grids:
                yield _flat(grid @ _axes(patch) + place, -depth * _LAYER), linear(patch.colour) * tone
    if ground is not None:
        stops = [0.0]
        while stops[-1] < HORIZON:
            stops.append(stops[-1] + max(0.8, (stops[-1] - 20) * 0.45))
        both = np.array([*np.negative(stops[:0:-1]), *stops])
        whole = _flat(_grid(both, both), -(len(patches) + 1) * _LAYER)
        seen = np.ones(len(whole.triangles), bool)
        for patch in patches:
            for place in patch.at:
                seen &= ~_covers(patch, place, whole.positions[:, ::2])[whole.triangles].all(axis=1)
        yield Surface(whole.positions, whole.normals, whole.triangles[seen]), linear(ground)


def _axes(patch: Patch) -> Floats:
    sine, cosine = np.sin(np.radians(patch.turn)), np.cos(np.radians(patch.turn))
    return np.array([[cosine, -sine], [sine, cosine]])


def _covers(patch: Patch, place: tuple[float, float], points: Floats) -> Bools:
    inside = np.abs((points - place) @ _axes(patch).T) <= np.divide(patch.size, 2) - 0.3 * patch.round
    return np.asarray(inside.all(axis=1) & (patch.line is None))


def _grid(x: Floats, z: Floats) -> Floats:
    return np.stack(np.meshgrid(x, z), axis=-1)


def _flat(grid: Floats, height: float) -> Surface:
    positions = np.insert(grid.reshape(-1, 2), 1, height, axis=1)
    return Surface(positions, np.tile([0.0, 1.0, 0.0], (len(positions), 1)), grid_triangles(*grid.shape[:2]))


def _span(low: float, high: float, spacing: float) -> Floats:
    return np.linspace(low, high, ceil((high - low) / spacing - 1e-6) + 1)


def _tiles(patch: Patch, place: tuple[float, float]) -> Iterator[tuple[Floats, float]]:
    assert patch.tiles is not None
    (width, depth), (right, front) = patch.tiles, np.divide(patch.size, 2)
    tones = np.random.default_rng(1)
    for row, back in enumerate(np.arange(-front, front - 1e-6, depth)):
        for left in np.arange(-right - width / 2 * (row % 2), right - 1e-6, width):
            spacing = 1.25 * spacing_at(float(np.hypot(*(np.array([left, back]) @ _axes(patch) + place))))
            x = _span(max(left, -right), min(left + width, right), spacing)
            yield _grid(x, _span(back, min(back + depth, front), spacing)), 1 + patch.variety * tones.uniform(-1, 1)


def _rounded(patch: Patch, spacing: float) -> Floats:
    """Rings from the outline inward: to the width of a line, or to the middle."""
    half = np.divide(patch.size, 2)
    radius = min(patch.round, half.min())
    arc = np.linspace(0, np.pi / 2, int(np.clip(3 + 9 * radius, 3, 14)) if radius else 1)
    corners = []
    for quarter, signs in enumerate(((1, 1), (-1, 1), (-1, -1), (1, -1))):
        angles = arc + quarter * np.pi / 2
        corners.append((half - radius) * signs + radius * np.column_stack([np.cos(angles), np.sin(angles)]))
    outline = []
    for corner, following in zip(corners, [*corners[1:], corners[0]], strict=True):
        steps = ceil(np.linalg.norm(following[0] - corner[-1]) / spacing)
        outline += [*corner, *np.linspace(corner[-1], following[0], steps + 1)[1:-1]]
    ring = np.array([*outline, outline[0]])
    if patch.line is not None:
        return np.array([ring, ring * np.maximum(1 - patch.line / half, 0)])
    return np.asarray(ring * np.linspace(1, 0, ceil(half.max() / spacing) + 1)[:, None, None])
