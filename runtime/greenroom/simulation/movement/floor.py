"""The floor as the cast meets it: the map that crowds use too, and the table. A place on it is x + iz, in metres."""

from functools import cached_property

import numpy as np

from greenroom.base.arrays import Complexes, Floats
from greenroom.content.scenes.furniture import Table
from greenroom.content.scenes.places import Seat
from greenroom.content.scenes.scene import Scene
from greenroom.content.scenes.sets import Set
from greenroom.simulation.obstacle_map import CELL, ObstacleMap, whole_ground

BODY_RADIUS = 0.25
NOTHING_NEAR = complex(1e6, 1e6)

_SEARCH_STEP = 0.05
_grounds: dict[object, ObstacleMap | None] = {}  # by `Floor._source`
_MOST_GROUNDS = 8


class Floor:
    """What stands in the way on one stage. It is mapped when it is first needed, which a tableau may never do."""

    def __init__(self, scene: Scene, table: Table | None) -> None:
        self._scene, self._table = scene, table
        self._source = scene.set, scene.backdrop is None, scene.obstacles

    @cached_property
    def design(self) -> Set:
        return self._scene.scenery()

    @cached_property
    def table_seats(self) -> list[Seat]:
        """Those between a chair and a table, where the map is too coarse to find a way."""
        return [seat for place in self.design.places.values() for seat in place.seats if seat.at_table]

    @cached_property
    def ground(self) -> ObstacleMap | None:
        ground = _grounds[self._source] if self._source in _grounds else whole_ground(self.design)
        if len(_grounds) >= _MOST_GROUNDS:
            _grounds.clear()
        _grounds[self._source] = ground
        return ground

    def clearance(self, places: Complexes) -> Floats:
        """Metres from each place to the nearest obstacle."""
        clear = self.ground.clearance(places) if self.ground else np.full(places.shape, abs(NOTHING_NEAR))
        if table := self._table:
            clear = np.minimum(clear, np.maximum(np.abs(places - complex(*table.centre)) - table.radius, 0))
        return clear

    def nearest_obstacle(self, place: complex) -> complex:
        nearest = NOTHING_NEAR
        if ground := self.ground:
            (across, along), offset = ground.nearest.shape, (place - complex(ground.left, ground.back)) / CELL
            x, z = min(max(round(offset.real), 0), across - 1), min(max(round(offset.imag), 0), along - 1)
            nearest = complex(ground.nearest[x, z])
        if (table := self._table) and (out := place - complex(*table.centre)):
            edge = complex(*table.centre) + out * min(table.radius / abs(out), 1)
            nearest = min(nearest, edge, key=lambda each: abs(each - place))
        return nearest

    def has_room_at(self, place: complex) -> bool:
        """Whether a body fits there, within any walls."""
        room = self.design.room
        is_inside = room is None or (abs(place.real) < room.width / 2 and room.back < place.imag < room.front)
        return is_inside and abs(self.nearest_obstacle(place) - place) >= BODY_RADIUS

    def is_in_the_way(self, start: complex, end: complex) -> bool:
        """Whether a body would meet anything on the straight line between two places."""
        line = start + (end - start) * np.linspace(0, 1, int(abs(end - start) / CELL) + 2)
        return bool(self.clearance(np.asarray(line, complex)).min() < BODY_RADIUS - CELL)

    def extent(self) -> tuple[complex, complex] | None:
        """The least and the greatest x and z of the map, outside which nothing stands but the table."""
        if (ground := self.ground) is None:
            return None
        corner = complex(ground.left, ground.back)
        return corner, corner + CELL * complex(*ground.nearest.shape)

    def standing_room(self, place: complex, within: float, toward: complex) -> complex | None:
        """The nearest place where a body fits, if one is `within` so many metres. Near ties go `toward` another."""
        if abs(self.nearest_obstacle(place) - place) >= BODY_RADIUS:
            return place
        steps = np.arange(-within, within + _SEARCH_STEP, _SEARCH_STEP)
        near = (place + steps[:, None] + 1j * steps).ravel()
        near = near[(self.clearance(near) >= BODY_RADIUS + _SEARCH_STEP) & (np.abs(near - place) <= within)]
        return complex(near[np.argmin(np.abs(near - place) + 0.6 * np.abs(near - toward))]) if len(near) else None
