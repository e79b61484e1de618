"""A map of a set's walls and furniture, in which finding the nearest takes one look-up however many there are."""

from dataclasses import dataclass

import numpy as np

from greenroom.base.arrays import Bools, Complexes, Floats, Ints
from greenroom.bodies.scenery.solids import Solid, solids_by_prop
from greenroom.content.scenes.sets import Set

CELL = 0.1  # metres
_LOWEST, _HIGHEST = 0.2, 1.5  # Anything lower is stepped on, and anything higher is walked under.
_EYE_LEVEL, _HIDING = 1.4, 0.8  # What stands this high and is this long hides someone. A post does not.
_TOUCHING = 0.25  # Furniture farther than this outside the area is in nobody's way.
_FARTHEST = 40.0  # Metres from the middle of the set, along x and z. Beyond is only landscape, too large to map.
_MARGIN = 2.0  # The map reaches this far past the furniture, which is beyond where anyone steers.


@dataclass(frozen=True, slots=True)
class ObstacleMap:
    """A grid over the floor that holds, for each cell, the place of the nearest obstacle."""

    corner: complex  # x + iz of the first cell's centre
    nearest: Complexes  # (x cells, z cells), x + iz in metres of the nearest cell that is furnished

    def closest(self, places: Complexes) -> Complexes:
        """The furnished cell nearest to each place. Off the map it is only one that is too far to matter."""
        offset = (places - self.corner) / CELL
        cells: list[Ints] = [
            np.clip(np.rint(along), 0, size - 1).astype(int)
            for along, size in zip((offset.real, offset.imag), self.nearest.shape, strict=True)
        ]
        return np.asarray(self.nearest[cells[0], cells[1]])

    def clearance(self, places: Complexes) -> Floats:
        return np.asarray(np.abs(places - self.closest(places)))

    def between(self, places: Complexes, first: Ints, second: Ints, distance: Floats) -> Bools:
        """For pairs of places, whether something stands on the line from one to the other."""
        free = np.minimum(self.clearance(places), _MARGIN) - CELL
        blocked = np.zeros(len(first), bool)
        pairs = np.flatnonzero(free[first] + free[second] < distance)
        start, left = places[first[pairs]], distance[pairs]
        way = (places[second[pairs]] - start) / np.maximum(left, 1e-6)
        while len(pairs):  # Each goes along its line by as much as is known to be free.
            step = np.minimum(self.clearance(start), _MARGIN) - CELL / 2
            blocked[pairs] = hit = step < CELL / 2
            going = ~hit & (step < left)
            pairs, start, left, way = pairs[going], (start + way * step)[going], (left - step)[going], way[going]
        return blocked


def obstacle_maps(design: Set, bounds: Floats) -> tuple[ObstacleMap | None, ObstacleMap | None]:
    """What is in a body's way within the bounds (2, 2), and what is in the way of its senses. None for nothing."""
    solids = [solid for group in solids_by_prop(design) for solid in group]
    ground = _map(solids, bounds, _LOWEST, 0)
    return ground, ground and _map(solids, bounds, _EYE_LEVEL, _HIDING)


def _map(solids: list[Solid], bounds: Floats, lowest: float, shortest: float) -> ObstacleMap | None:
    boxes = [(solid, _box(solid, bounds, lowest)) for solid in solids]
    standing = [(solid, box) for solid, box in boxes if (box[0] <= box[1]).all()]
    if not standing:
        return None
    corners = np.concatenate([box[:, ::2] for _, box in standing])
    corner = corners.min(0) - _MARGIN
    furnished = np.zeros(np.ceil((corners.max(0) + _MARGIN - corner) / CELL).astype(int) + 1, bool)
    for solid, box in standing:
        (left, back), (right, front) = np.rint((box[:, ::2] - corner) / CELL).astype(int) + np.array([[0], [1]])
        x, z = np.mgrid[left:right, back:front] * CELL + corner[:, None, None]
        furnished[left:right, back:front] |= _covers(solid, x, z, box[:, 1])

    from scipy.ndimage import distance_transform_edt, find_objects, label

    things = label(furnished, np.ones((3, 3)))[0]
    lengths = [max(side.stop - side.start for side in box) * CELL for box in find_objects(things)]
    furnished &= np.array([0, *lengths])[things] >= shortest
    if not furnished.any():
        return None
    across, along = np.asarray(distance_transform_edt(~furnished, return_distances=False, return_indices=True))
    return ObstacleMap(complex(*corner), (complex(*corner) + CELL * (across + 1j * along)).astype(np.complex64))


def _box(solid: Solid, bounds: Floats, lowest: float) -> Floats:
    """(2, 3): the least and greatest x, y and z of the part of it that a body could meet."""
    left, back = np.maximum(bounds[0] - _TOUCHING, -_FARTHEST)
    right, front = np.minimum(bounds[1] + _TOUCHING, _FARTHEST)
    extent = solid.extent(np.eye(3))
    least = np.maximum(solid.centre - extent, (left, lowest, back))
    return np.stack([least, np.minimum(solid.centre + extent, (right, _HIGHEST, front))])


def _covers(solid: Solid, x: Floats, z: Floats, heights: Floats) -> Bools:
    """Within a cell counts, or a thin rail would fall between two."""
    points = np.broadcast_arrays(x, np.linspace(heights[0], heights[1], 5)[:, None, None], z)
    return np.asarray((solid.distance(np.stack(points, -1)) < CELL * 0.6).any(0))
