"""Finding a way over the floor, round walls and furniture and, where there is room, round people who are standing."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from greenroom.base.arrays import Complexes, Floats
from greenroom.content.scenes.places import Seat
from greenroom.simulation.movement.floor import BODY_RADIUS, Floor

_SPACING, _MOST_CELLS = 0.15, 40_000  # metres between the places that are searched, unless there would be more
_WIDEST_SPACING = 0.3  # Any wider, and a step could cross a thin wall.
_MARGINS = (1.8, 8.0, np.inf)  # metres around the two ends. Each is tried only if the one before finds no way.
_ROOMY, _PASSING, _BRUSHING = 0.4, 0.62, 0.45  # from an obstacle, and from a person
_NARROW_COST, _PASSING_COST, _BRUSHING_COST = 1.5, 3.0, 40.0  # added to the 1 of open floor
_ESCAPE_WITHIN = 1.2  # Someone who starts inside furniture may cross this much of it.
_SAMPLE_STEP, _CORNERS_AHEAD = 0.1, 30
# As a share of the way, and metres aside. The shortest come first.
_DETOURS = np.array(
    [along + 1j * side * aside for aside in (0.45, 0.8, 1.2) for along in (0.5, 0.2, 0.8) for side in (1, -1)]
)
_MOST_SAMPLES = 80
_BESIDE, _BETWEEN_CHAIRS = (0.66, 0.16), ((0.42, 0.24), (0.55, -0.65))  # metres aside and ahead of a seat
_AT_SEAT, _AMONG_CHAIRS, _OPEN_BESIDE = 0.3, 0.6, 0.28  # metres
_STEPS = ((0, 1), (1, 0), (1, 1), (1, -1))


@dataclass(frozen=True, slots=True)
class _Journey:
    """Two ends, and what lies between them."""

    floor: Floor
    start: complex
    end: complex
    people: Complexes

    def costs(self, places: Complexes) -> Floats:
        """For each metre walked at these places. It is infinite where a body does not fit."""
        clear = self.floor.clearance(places)
        needed, roomy = np.full(places.shape, BODY_RADIUS), clear >= _ROOMY
        costs = np.ones(places.shape)
        for tip in (self.start, self.end):  # Either may be nearer to things than a route would choose to go.
            has, away = abs(self.floor.nearest_obstacle(tip) - tip), np.abs(places - tip)
            if has < BODY_RADIUS + _SAMPLE_STEP:
                needed[away < (_ROOMY if has > _SAMPLE_STEP else _ESCAPE_WITHIN)] = min(has - _SAMPLE_STEP / 2, 0.2)
            roomy |= away < _ROOMY
        costs += _NARROW_COST * ~roomy + _BRUSHING_COST * (clear < _SAMPLE_STEP)
        if len(self.people):
            apart = np.abs(places[..., None] - self.people)
            at_ends = np.minimum(np.abs(self.people - self.start), np.abs(self.people - self.end)) - _SAMPLE_STEP / 2
            costs += _PASSING_COST * (apart < np.minimum(at_ends, _PASSING)).any(-1)
            costs += _BRUSHING_COST * (apart < np.minimum(at_ends, _BRUSHING)).any(-1)
        return np.where(clear >= needed, costs, np.inf)

    def dearest_on_lines(self, start: complex, ends: Complexes) -> Floats:
        samples = np.linspace(0, 1, int(np.abs(ends - start).max() / _SAMPLE_STEP) + 2)
        return np.asarray(self.costs(start + (ends - start)[:, None] * samples).max(1))


def find_route(floor: Floor, start: complex, end: complex, people: Complexes) -> list[complex] | None:
    """The corners to pass, without either end, or None if there is no way."""
    leaving, taking = (_table_seat_at(floor, each) for each in (start, end))
    if leaving is taking:
        return [] if leaving else _over_open_floor(floor, start, end, people)
    out = past_chair(floor, leaving, end) if leaving else []
    into = past_chair(floor, taking, start)[::-1] if taking else []
    between = _over_open_floor(floor, (out or [start])[-1], (into or [end])[0], people)
    return None if between is None else [*out, *between, *into]


def is_among_chairs(floor: Floor, place: complex) -> bool:
    """There, a walker keeps to the corners, and not to the usual distance from furniture."""
    return any(abs(seat.before - place) < _AMONG_CHAIRS for seat in floor.table_seats)


def _table_seat_at(floor: Floor, place: complex) -> Seat | None:
    return next((seat for seat in floor.table_seats if abs(seat.before - place) < _AT_SEAT), None)


def past_chair(floor: Floor, seat: Seat, toward: complex) -> list[complex]:
    """From between a chair and its table to open floor: aside, and back between the chairs if there is another."""
    sides = [seat.offset(side * _BESIDE[0], _BESIDE[1]) for side in (1, -1)]
    if free := [each for each in sides if abs(floor.nearest_obstacle(each) - each) > _OPEN_BESIDE]:
        return [min(free, key=lambda each: abs(each - toward))]
    return [seat.offset(*each) for each in _BETWEEN_CHAIRS]  # Everyone goes left, so no two need the same gap.


def _over_open_floor(floor: Floor, start: complex, end: complex, people: Complexes) -> list[complex] | None:
    journey = _Journey(floor, start, end, people)
    if abs(end - start) < _SAMPLE_STEP or journey.dearest_on_lines(start, np.array([end]))[0] == 1:
        return []
    if (corner := _one_corner(journey)) is not None:
        return [corner]
    searched = None
    for margin in _MARGINS:
        window = _window(journey, margin)
        if window != searched and (path := _cheapest_path(journey, *window)) is not None:
            return _corners(journey, path)
        searched = window
    return None


def _one_corner(journey: _Journey) -> complex | None:
    """Most walks only have someone to step round, and this takes a tenth of the time of a search."""
    way = journey.end - journey.start
    corners = journey.start + way * _DETOURS.real + 1j * way / abs(way) * _DETOURS.imag
    samples = np.linspace(0, 1, int((abs(way) + _DETOURS.imag.max()) / _SAMPLE_STEP) + 2)
    ends = np.array([journey.start, journey.end])[:, None, None]
    if len(samples) > _MOST_SAMPLES:
        return None
    is_clear = (journey.costs(ends + (corners[:, None] - ends) * samples) == 1).all((0, 2))
    return complex(corners[is_clear.argmax()]) if is_clear.any() else None


def _window(journey: _Journey, margin: float) -> tuple[complex, complex]:
    """Nothing stands outside the map and the people, so a far end is clipped to those."""
    things = np.array([*(journey.floor.extent() or ()), *journey.people, 0j])
    ends = np.array([journey.start, journey.end])
    low, high = [], []
    for own, all_things in ((ends.real, things.real), (ends.imag, things.imag)):
        least, most = np.clip([all_things.min() - _MARGINS[0], all_things.max() + _MARGINS[0]], -45, 45)
        low.append(np.clip(own.min() - margin, least, most - _MARGINS[0]))
        high.append(np.clip(own.max() + margin, least + _MARGINS[0], most))
    return complex(*low), complex(*high)


def _cheapest_path(journey: _Journey, low: complex, high: complex) -> Complexes | None:
    from scipy.sparse.csgraph import dijkstra

    size = high - low
    spacing = min(max(_SPACING, np.sqrt(size.real * size.imag / _MOST_CELLS)), _WIDEST_SPACING)
    places = low + np.arange(0, size.real, spacing)[:, None] + 1j * np.arange(0, size.imag, spacing)
    costs = journey.costs(places)
    closed = np.where(np.isfinite(costs), 0, np.inf)
    first_cell, cell = (int(np.argmin(np.abs(places - tip) + closed)) for tip in (journey.start, journey.end))
    reach, before = dijkstra(_graph(costs), directed=False, indices=[first_cell], return_predecessors=True)
    reach, before = reach[0], before[0]
    path = [cell]
    while np.isfinite(reach[cell]) and path[-1] != first_cell:
        path.append(before[path[-1]])
    found = places.ravel()[path[::-1]]
    legs = (journey.start, found[:1]), (journey.end, found[-1:])
    is_whole = np.isfinite(reach[cell]) and all(np.isfinite(journey.dearest_on_lines(*leg)[0]) for leg in legs)
    return np.append(found, journey.end) if is_whole else None


def _graph(costs: Floats) -> Any:
    """Each cell of a grid, joined to its eight neighbours unless either is closed."""
    from scipy.sparse import csr_array

    (rows, columns), flat = costs.shape, costs.ravel()
    cells, firsts, seconds, lengths = np.arange(flat.size).reshape(rows, columns), [], [], []
    for across, along in _STEPS:
        first = cells[: rows - across, max(-along, 0) : columns - max(along, 0)].ravel()
        second = first + across * columns + along
        length = (flat[first] + flat[second]) * np.hypot(across, along)
        is_open = np.isfinite(length)
        firsts.append(first[is_open])
        seconds.append(second[is_open])
        lengths.append(length[is_open])
    return csr_array((np.concatenate(lengths), (np.concatenate(firsts), np.concatenate(seconds))), (flat.size,) * 2)


def _corners(journey: _Journey, path: Complexes) -> list[complex]:
    """Each is the farthest point ahead that a straight line reaches over floor no worse than the path's."""
    costs, here, at = journey.costs(path), journey.start, 0
    corners: list[complex] = []
    while True:
        ahead = slice(at, at + _CORNERS_AHEAD)
        is_clear = journey.dearest_on_lines(here, path[ahead]) <= np.maximum.accumulate(costs[ahead])
        at += int(np.flatnonzero(is_clear).max(initial=0)) + 1
        if at == len(path):
            return corners
        here = complex(path[at - 1])
        corners.append(here)
