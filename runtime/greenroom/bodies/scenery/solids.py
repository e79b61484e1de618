"""The rounded shapes that props are made of. Each has a surface to draw and a distance field to cast shade."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from math import ceil

import numpy as np

from greenroom.base.arrays import Floats
from greenroom.bodies.scenery.rooms import walls
from greenroom.bodies.scenery.surfaces import Surface, grid_triangles, join, spacing_at
from greenroom.content.scenes.sets import Part, Set, shared_props
from greenroom.motion.body.quaternions import from_angles, length, rotate, unit

_UNCOLOURED = "#d9d4cc"
_VISIBLE_ROUNDING = 0.003  # a radius below this share of its distance is drawn as a sharp edge
_WIDE_DISC, _SIDES_OF_WIDE_DISC = 0.14, 56  # A radius over this share of its distance would show its facets.


@dataclass(frozen=True, slots=True, eq=False)
class Solid:
    """One box, cylinder, ball or ring of a prop, placed in the world."""

    part: Part
    centre: Floats  # (3,), metres
    axes: Floats  # (3, 3), its own x, y and z as rows; left-handed when mirrored
    half: Floats  # (3,), half its size, in metres
    radius: float  # of its edges
    colour: str
    shadow: bool

    def extent(self, directions: Floats) -> Floats:
        """How far it may reach from its centre along each of (directions, 3)."""
        return np.asarray(np.abs(directions @ self.axes.T) @ (self.half * max(1.0, *self.part.taper)))

    def distance(self, points: Floats) -> Floats:
        """Roughly how far each point is from the surface; negative inside."""
        local = (points - self.centre) @ self.axes.T
        x, y, z = local[..., 0], local[..., 1], local[..., 2]
        width, height, depth = self.half
        if self.part.shape == "ball":
            reach = np.maximum(length(local / self.half), 1e-6)
            return np.asarray(reach * (reach - 1) / np.maximum(length(local / self.half**2), 1e-6 / self.half.min()))
        if self.part.shape == "ring":
            return np.asarray(np.hypot(np.hypot(x, z * width / depth) - width + height, y) - height)
        if self.part.taper != (1.0, 1.0):
            width, depth = np.moveaxis(self._taper(np.clip(y, -height, height)) * (width, depth), -1, 0)
        if self.part.shape == "cylinder":
            beyond = [np.hypot(x, z * width / depth) - width, np.abs(y) - height]
        else:
            beyond = [np.abs(x) - width, np.abs(y) - height, np.abs(z) - depth]
        outside = np.sqrt(sum(np.maximum(each + self.radius, 0) ** 2 for each in beyond))
        return np.asarray(outside + np.minimum(np.maximum.reduce(beyond) + self.radius, 0) - self.radius)

    def surface(self) -> Surface:
        away = max(float(np.hypot(self.centre[0], self.centre[2])), 3.0)
        radius = self.radius if self.radius > _VISIBLE_ROUNDING * away else 0.0
        sides = int(np.clip(75 * np.sqrt(self.half[[0, 2]].max() / away) + 3, 6, 22))
        if self.part.shape == "cylinder" and self.half[0] > _WIDE_DISC * away:
            sides = _SIDES_OF_WIDE_DISC
        match self.part.shape:
            case "box":
                local = _box(self.half, radius, spacing_at(away))
            case "cylinder":
                local = _cylinder(self.half, radius, spacing_at(away), sides)
            case "ball":
                angles = np.linspace(-np.pi / 2, np.pi / 2, ceil(sides * 0.55) + 1)
                circle = np.column_stack([np.cos(angles), np.sin(angles)])
                local = _lathe(circle, circle, sides, self.half)
            case "ring":
                angles = np.linspace(-np.pi, np.pi, 7)
                circle = np.column_stack([np.cos(angles), np.sin(angles)])
                profile = circle * self.half[1] + (self.half[0] - self.half[1], 0)
                local = _lathe(profile, circle, sides + 4, np.array([1, 1, self.half[2] / self.half[0]]))
        positions, normals = local.positions.copy(), local.normals.copy()
        if self.part.shape in ("box", "cylinder"):
            narrowing = self._taper(positions[:, 1])
            slope = np.subtract(self.part.taper, 1) / (2 * self.half[1])
            normals[:, ::2] /= narrowing
            normals[:, 1] -= (normals[:, ::2] * positions[:, ::2] * slope).sum(axis=1)
            positions[:, ::2] *= narrowing
        triangles = local.triangles if np.linalg.det(self.axes) > 0 else local.triangles[:, ::-1]
        return Surface(positions @ self.axes + self.centre, unit(normals) @ self.axes, triangles)

    def _taper(self, y: Floats) -> Floats:
        return np.asarray(1 + np.subtract(self.part.taper, 1) * (y[..., None] / (2 * self.half[1]) + 0.5))


def solids_by_prop(design: Set) -> Iterator[list[Solid]]:
    """The shapes of each thing that a set places, its walls included."""
    wall_props, wall_parts = walls(design.room) if design.room else ({}, [])
    props = shared_props() | design.props | wall_props
    for part in (*design.scenery, *wall_parts):
        for placing in copies(part):
            yield list(solids_of(part, *placing, props))


def copies(part: Part) -> Iterator[tuple[Floats, Floats]]:
    """The origin and the scaled axes of each copy of a part, in its parent's space."""
    axes = rotate(from_angles(np.radians([part.tilt[0], part.turn, part.tilt[1]])), np.eye(3)) * part.scale
    for index in range(part.count):
        for side in (1, -1) if part.mirror else (1,):
            yield np.add(part.at, np.multiply(part.step, index)) * (side, 1, 1), axes * (side, 1, 1)


def solids_of(
    part: Part,
    origin: Floats,
    axes: Floats,
    props: Mapping[str, tuple[Part, ...]],
    colour: str = _UNCOLOURED,
    shadow: bool = True,
) -> Iterator[Solid]:
    """Every shape in one copy of a part."""
    colour, shadow = part.colour or colour, part.shadow and shadow
    if part.prop is None:
        scale = float(length(axes[0]))
        half = np.multiply(part.size, scale / 2)
        yield Solid(part, origin, axes / scale, half, min(part.round * scale, float(half.min())), colour, shadow)
        return
    for inner in props[part.prop]:
        for inner_origin, inner_axes in copies(inner):
            yield from solids_of(inner, origin + inner_origin @ axes, inner_axes @ axes, props, colour, shadow)


def _steps(half: float, spacing: float) -> Floats:
    return np.linspace(-half, half, ceil(2 * half / spacing - 1e-6) + 1)


def _box(half: Floats, radius: float, spacing: float) -> Surface:
    inner = half - radius
    rim = (0.5, 1.0) if radius > 0.12 else (1.0,) if radius else ()
    edges = np.multiply(rim, radius)
    stops = [np.concatenate([-each - edges[::-1], _steps(each, spacing), each + edges]) for each in inner]
    faces = []
    for axis in range(3):
        for side in (1, -1):
            first, second = ((axis + 1) % 3, (axis + 2) % 3)[::side]
            points: Floats = np.empty((len(stops[first]), len(stops[second]), 3))
            points[..., axis], points[..., first], points[..., second] = (
                side * half[axis],
                stops[first][:, None],
                stops[second],
            )
            triangles, points = grid_triangles(*points.shape[:2]), points.reshape(-1, 3)
            core = np.clip(points, -inner, inner)
            normals = unit(points - core) if radius else np.tile(np.eye(3)[axis] * side, (len(points), 1))
            faces.append(Surface(core + normals * radius, normals, triangles))
    return join(faces)


def _cylinder(half: Floats, radius: float, spacing: float, sides: int) -> Surface:
    width, height = half[:2]
    wall = [(width, y, 1, 0) for y in _steps(height - radius, spacing)]
    shoulder = [(width - 0.293 * radius, height - 0.293 * radius, 0.707, 0.707)] if radius else []
    top = np.array([*shoulder, (width - radius, height, 0, 1), (0, height, 0, 1)])
    profile = np.array([*(top[::-1] * (1, -1, 1, -1)), *wall, *top])
    return _lathe(profile[:, :2], profile[:, 2:], sides, np.array([1, 1, half[2] / width]))


def _lathe(profile: Floats, normals: Floats, sides: int, stretch: Floats) -> Surface:
    """Turn a profile of (radius, height), listed upward, about Y."""
    angles = np.linspace(0, 2 * np.pi, sides + 1)[:, None]

    def turned(flat: Floats) -> Floats:
        parts = np.broadcast_arrays(np.sin(angles) * flat[:, 0], flat[:, 1], np.cos(angles) * flat[:, 0])
        return np.stack(parts, axis=-1).reshape(-1, 3)

    return Surface(turned(profile) * stretch, unit(turned(normals) / stretch), grid_triangles(sides + 1, len(profile)))
