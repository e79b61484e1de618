"""A map of a set's walls and furniture, in which finding the nearest takes one look-up however many there are."""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np

from greenroom.base import limits
from greenroom.base.arrays import Bools, Complexes, Floats, Points1, Points2
from greenroom.base.compiling.kernels import CROWDS, compiled, kernel_for
from greenroom.base.disk_cache import DAMAGE, DiskCache
from greenroom.base.singles import ONE, TINY, ZERO, Point, Single, clamp, length, scaled
from greenroom.bodies.scenery.solids import Solid, solids_by_prop
from greenroom.content.scenes.sets import Set, shared_props
from greenroom.mind.channels import Links

CELL = 0.1  # metres
_LOWEST, _HIGHEST = 0.2, 1.5  # Anything lower is stepped on, and anything higher is walked under.
_EYE_LEVEL, _HIDING = 1.4, 0.8  # What stands this high and is this long hides someone. A post does not.
_TOUCHING = 0.25  # Furniture farther than this outside the area is in nobody's way.
_FARTHEST = limits.MAPPED_METRES  # along x and z. Beyond is only landscape, too large to map.
_MARGIN = 2.0  # The map reaches this far past the furniture, which is beyond where anyone steers.
_CACHE = DiskCache("floors", ".npz", 40, __name__)


class ObstacleMap(NamedTuple):
    """A grid over the floor that holds, for each cell, the place of the nearest obstacle."""

    left: float  # x and z of the first cell's centre
    back: float
    nearest: Points2  # (x cells, z cells), x + iz in metres of the nearest cell that is furnished

    def nearest_to(self, places: Complexes) -> Complexes:
        """`closest`, for an array of places."""
        offset = (places - complex(self.left, self.back)) / CELL
        x, z = (
            np.minimum(np.maximum(np.rint(along), 0), size - 1).astype(int)
            for along, size in zip((offset.real, offset.imag), self.nearest.shape, strict=True)
        )
        return np.asarray(self.nearest[x, z])

    def clearance(self, places: Complexes) -> Floats:
        """Metres from each place to `closest`, in the places' own precision."""
        return np.asarray(np.abs(places - self.nearest_to(places)))


NO_OBSTACLES = ObstacleMap(0.0, 0.0, np.zeros((0, 0), Point))  # For kernels, which take no None.


@compiled
def closest(ground: ObstacleMap, place: Point) -> Point:
    """The furnished cell nearest to a place. Off the map it is only one that is too far to matter."""
    across, along = ground.nearest.shape
    x = clamp(np.rint((place.real - Single(ground.left)) * Single(1 / CELL)), ZERO, Single(across - 1))
    z = clamp(np.rint((place.imag - Single(ground.back)) * Single(1 / CELL)), ZERO, Single(along - 1))
    return Point(ground.nearest[np.uint32(x), np.uint32(z)])


@kernel_for(CROWDS)
def screen(first: int, stop: int, screens: ObstacleMap, places: Points1, links: Links) -> None:
    """Shuts each of a range of links if something stands on the line from its receiver to its sender."""
    margin, cell, half_cell = Single(_MARGIN), Single(CELL), Single(CELL / 2)
    for at in range(first, stop):
        receiver, sender, left = links.receiver[at], links.sender[at], links.distance[at]
        free = ZERO
        for place in (places[receiver], places[sender]):
            free += clamp(length(place - closest(screens, place)), ZERO, margin) - cell
        if links.open[at] and free < left:
            place = places[receiver]
            way = scaled(places[sender] - place, ONE / (left if left > TINY else TINY))
            while True:  # It goes along the line by as much as is known to be free.
                step = clamp(length(place - closest(screens, place)), ZERO, margin) - half_cell
                if step < half_cell:
                    links.open[at] = 0
                if not half_cell <= step < left:
                    break
                place, left = place + scaled(way, step), left - step


def obstacle_maps(design: Set, bounds: Floats) -> tuple[ObstacleMap | None, ObstacleMap | None]:
    """What is in a body's way within the bounds (2, 2), and what is in the way of its senses. None for nothing."""
    solids = [solid for group in solids_by_prop(design) for solid in group]
    ground = _map(solids, bounds, _LOWEST, 0)
    return ground, ground and _map(solids, bounds, _EYE_LEVEL, _HIDING)


def whole_ground(design: Set) -> ObstacleMap | None:
    """What is in a body's way anywhere. It is kept on disk, as making it would delay the first frame by 0.5 s."""
    path = _CACHE.path(repr((design, shared_props())))
    with suppress(*DAMAGE), np.load(path) as stored:
        left, back = stored["corner"].tolist()
        return ObstacleMap(left, back, stored["nearest"])
    solids = [solid for group in solids_by_prop(design) for solid in group]
    if ground := _map(solids, np.outer((-_FARTHEST, _FARTHEST), (1, 1)), _LOWEST, 0):
        _CACHE.keep(path, lambda draft: _write(ground, draft))
    return ground


def _write(ground: ObstacleMap, path: Path) -> None:
    with path.open("wb") as file:
        np.savez(file, corner=ground[:2], nearest=ground.nearest)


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
    nearest = complex(*corner) + CELL * (across + 1j * along)
    return ObstacleMap(float(corner[0]), float(corner[1]), nearest.astype(Point, order="C"))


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
