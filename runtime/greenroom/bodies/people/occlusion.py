"""Ambient occlusion, baked into the vertices from depth maps taken all round the figure."""

import numpy as np

from greenroom.base.arrays import Floats, Ints
from greenroom.bodies.people.curves import sunflower
from greenroom.bodies.people.surfaces import Surface, neighbour_mean
from greenroom.motion.body.quaternions import Y, cross, length, unit

_VIEWS = 56
_PIXEL = 0.007
_SPLATS = 130_000
_SMOOTHING = 3


def openness(figure: Surface) -> Floats:
    """The share of the sky that each vertex sees, from 0 to 1. Light from above counts for more."""
    splats = _scatter(figure)
    probes = (figure.points + figure.normals * _PIXEL).astype(np.float32)
    seen, possible = np.zeros((2, len(probes)))
    middle = figure.points.mean(axis=0)
    side = int(2 * length(figure.points - middle).max() / _PIXEL) + 8
    splats, probes = ((points - middle).T.astype(np.float32) / _PIXEL for points in (splats, probes))
    for toward in sunflower(_VIEWS):
        right = unit(cross(Y, toward))
        frame = np.array([right, cross(toward, right), toward], np.float32)
        (pixels, depths), (probe_pixels, probe_depths) = (_project(frame, each, side) for each in (splats, probes))
        nearest = np.full(side * side, -np.inf, np.float32)
        np.maximum.at(nearest, pixels, depths)
        light = np.maximum(figure.normals @ toward, 0) * (1 + 0.6 * toward[1])
        seen += light * (nearest[probe_pixels] < probe_depths + 0.5)
        possible += light
    shares: Floats = (seen / np.maximum(possible, 1e-6))[:, None]
    for _ in range(_SMOOTHING):
        shares = neighbour_mean(shares, figure.triangles)
    return np.asarray(1 - (1 - shares[:, 0]) * figure.layers["shading"][:, 0])


def _project(frame: Floats, points: Floats, side: int) -> tuple[Ints, Floats]:
    x, y, depth = np.einsum("ij,jk->ik", frame, points)
    return (x + side / 2).astype(np.int32) * side + (y + side / 2).astype(np.int32), depth


def _scatter(figure: Surface) -> Floats:
    """Points spread evenly over whatever takes a shadow; thin things such as glasses take none and cast none."""
    corners = figure.points[figure.triangles]
    areas = length(cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]))
    total = np.cumsum(areas * (figure.layers["shading"][figure.triangles[:, 0], 0] > 0))
    chosen = np.searchsorted(total, np.linspace(0, total[-1], _SPLATS, endpoint=False))
    shares = np.random.default_rng(0).dirichlet(np.ones(3), _SPLATS)
    return np.asarray(np.einsum("ij,ijk->ik", shares, corners[chosen]))
