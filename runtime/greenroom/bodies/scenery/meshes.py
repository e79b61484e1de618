"""A set as meshes that are ready to draw."""

from dataclasses import dataclass

import numpy as np

from greenroom.base.arrays import Floats, Ints
from greenroom.bodies.scenery.baking import hazed, illumination
from greenroom.bodies.scenery.floors import floor_surfaces
from greenroom.bodies.scenery.solids import Solid, solids_by_prop
from greenroom.bodies.scenery.surfaces import Surface, grid_triangles, join
from greenroom.bodies.shading import GAMMA, linear
from greenroom.content.scenes.sets import Set, Sky
from greenroom.motion.body.quaternions import cross, length

_FLOOR = -1
_SKY_ELEVATIONS = np.radians([-90, -30, 0, 2, 5, 9, 14, 20, 30, 50, 90])


@dataclass(frozen=True, slots=True, eq=False)
class Piece:
    """One mesh of a set, with its light baked into its colours."""

    positions: Floats  # (vertices, 3), metres
    colours: Floats  # (vertices, 3), 0 to 1, lit and ready to display
    triangles: Ints  # (triangles, 3)


@dataclass(frozen=True, slots=True)
class SetMeshes:
    """All the meshes of one set."""

    sky: Piece  # its positions are directions
    floor: Piece | None
    props: tuple[Piece, ...]  # apart, so that a viewer can hide one that comes between the camera and the cast


def build_set(design: Set) -> SetMeshes:
    solids: list[Solid] = []
    # Each surface, with its colour, its glow, its index in `solids` and the number of its piece.
    rows: list[tuple[Surface, Floats, float, int, int]] = [
        (surface, colour, 0.0, -1, _FLOOR) for surface, colour in floor_surfaces(design.ground, design.floor)
    ]
    everything = design.model_copy(update={"scenery": (*design.scenery, *design.distance)})
    for number, group in enumerate(solids_by_prop(everything)):
        for solid, surface in zip(group, _exposed_surfaces(group), strict=True):
            rows.append((surface, linear(solid.colour), solid.part.glow, len(solids), number))
            solids.append(solid)
    if not rows:
        return SetMeshes(_sky(design.sky), None, ())

    surfaces = [row[0] for row in rows]
    whole, counts = join(surfaces), [len(surface.positions) for surface in surfaces]
    albedo, glow, owners, numbers = (np.repeat([row[column] for row in rows], counts, axis=0) for column in range(1, 5))
    light = illumination(whole, owners, solids, design.light)
    lit = hazed(albedo * light, whole.positions, design.sky)
    colours = np.clip(lit + (albedo - lit) * glow[:, None], 0, 1) ** (1 / GAMMA)
    of_triangle = numbers[whole.triangles[:, 0]]
    pieces = {
        number: _piece(whole.positions, colours, whole.triangles[of_triangle == number])
        for number in np.unique(of_triangle).tolist()
    }
    return SetMeshes(_sky(design.sky), pieces.pop(_FLOOR, None), tuple(pieces.values()))


def _exposed_surfaces(group: list[Solid]) -> list[Surface]:
    """Without the triangles that have no area, lie on the ground or are buried in another of the prop's shapes."""
    centres = np.array([solid.centre for solid in group]).reshape(-1, 3)
    extents = np.array([solid.extent(np.eye(3)) for solid in group]).reshape(-1, 3)
    surfaces = []
    for index, solid in enumerate(group):
        surface = solid.surface()
        corners = surface.positions[surface.triangles]
        seen = length(cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])) > 1e-9
        seen &= corners[..., 1].max(axis=1) > 1e-3
        for other in np.flatnonzero((np.abs(centres - solid.centre) < extents + extents[index]).all(axis=1)):
            # The margin allows for a curved shape's flat facets, which lie inside its distance field.
            margin = 0.002 if group[other].part.shape == "box" else 0.1 * group[other].half.max()
            if other != index and group[other].part.shape != "ring":
                seen &= ~(group[other].distance(surface.positions) < -margin)[surface.triangles].all(axis=1)
        above_ground = np.maximum(surface.positions, (-np.inf, 0, -np.inf))  # A backdrop's floor hides nothing.
        surfaces.append(Surface(above_ground, surface.normals, surface.triangles[seen]))
    return surfaces


def _piece(positions: Floats, colours: Floats, triangles: Ints) -> Piece:
    used, renumbered = np.unique(triangles, return_inverse=True)
    return Piece(positions[used].astype("f4"), colours[used].astype("f4"), renumbered.reshape(-1, 3).astype("u4"))


def _sky(sky: Sky) -> Piece:
    up, around = np.meshgrid(_SKY_ELEVATIONS, np.linspace(0, 2 * np.pi, 17), indexing="ij")
    directions = np.stack([np.sin(around) * np.cos(up), np.sin(up), np.cos(around) * np.cos(up)], -1).reshape(-1, 3)
    blue = 1 - np.exp(-5 * np.maximum(directions[:, 1:2], 0))
    colours = (linear(sky.horizon) * (1 - blue) + linear(sky.zenith) * blue) ** (1 / GAMMA)
    return _piece(directions, colours, grid_triangles(*up.shape))
