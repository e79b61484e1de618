"""Marks in conversational groups: friends together, enemies apart, and all open to the audience."""

import math
from collections.abc import Sequence

import numpy as np

from greenroom.base.arrays import Bools, Complexes, Floats
from greenroom.content.scenes.scene import Member
from greenroom.content.scenes.sets import Room
from greenroom.simulation.movement.floor import Floor
from greenroom.simulation.movement.rapport import COMPANY_WITHIN, ENEMIES_BEYOND

LARGEST = 12  # A larger cast stands in rows.

_INDIFFERENT, _FONDNESS = 1.15, 3.0  # a pair's distance, and how much more liking counts than dislike
_TIGHTEST_GAP, _WIDEST, _WIDTH_EACH = 0.72, 5.6, 0.8
_BEND_OF_ALL, _BEND_OF_GROUP, _DEEPEST_GROUP = 0.5, 0.25, 0.45
_TURNED_IN, _TURNED_TO_ENEMY, _TURNED_OFF = map(math.radians, (36, 18, 14))
_ROOM_WITHIN, _CLEAR_OF_FURNITURE = 1.5, 0.35
_SPACINGS, _LATTICE = (
    (1.1, 0.95, 0.8, 0.7, 0.6, 0.52),
    14,
)  # metres between people, and places to each side of the middle
_FREE_PLACES = (np.arange(-30, 31) / 10 + 1j * np.array([0, -0.35, -0.8, -1.3])[:, None]).ravel()
_OPEN_FLOOR = np.asarray(np.arange(-50, 51) / 10 + 1j * np.arange(-30, 41)[:, None] / 10, complex).ravel()
_CLEAR_OF_PEOPLE, _CROWDING = 0.62, 100.0  # metres, and the cost of each that is lacking
_MOST_IN_CLOSED_LINE, _ROOM_TO_PASS = 5, 0.95  # A longer line would reach from the furniture on one side to the other.
_TOO_NEAR, _HIDING, _HIDES_WITHIN, _OFF_CENTRE, _UPSTAGE = 4.0, 4.0, 0.7, 0.15, 0.8


def marks_in_groups(cast: Sequence[Member], distance: Floats, floor: Floor) -> Floats:
    """(n, 3): x, z and facing in radians. `distance` (n, n) is `Rapport`'s."""
    if any(member.position for member in cast):
        places = _among_placed(cast, distance, floor)
    else:
        places = _in_line(distance) + complex(*(floor.design.stand_at or (0, 0)))
        free = [floor.standing_room(each, _ROOM_WITHIN, 0j) for each in places.tolist()]
        places = np.array([place if room is None else room for place, room in zip(places, free, strict=True)])
    facings = [
        _facing(who, places, distance) if member.facing is None else math.radians(member.facing)
        for who, member in enumerate(cast)
    ]
    return np.column_stack([places.real, places.imag, facings])


def marks_that_fit(cast: Sequence[Member], marks: Floats, floor: Floor, room: Room | None) -> Floats:
    """A large cast's rows, unless they meet furniture or a wall. Then those with no position fill the open floor."""
    is_free, places = np.array([member.position is None for member in cast]), marks[:, :2] @ (1, 1j)

    def fits(spots: Complexes) -> Bools:
        return np.asarray((floor.clearance(spots) > _CLEAR_OF_FURNITURE) & _are_inside(spots, room))

    if fits(places[is_free]).all():
        return marks
    for spacing in _SPACINGS:
        across, along = np.mgrid[-_LATTICE:_LATTICE, -_LATTICE:_LATTICE]
        spots = (spacing * (across + along % 2 / 2 + 1j * along * math.sqrt(3) / 2)).ravel()
        spots = spots[fits(spots) & (np.abs(spots[:, None] - places[~is_free]) > spacing).all(1)]
        if len(spots) >= is_free.sum():
            spots = spots[np.argsort(np.hypot(spots.real / 2, spots.imag), kind="stable")[: is_free.sum()]]
            places[is_free] = spots[np.lexsort((spots.real, -spots.imag))]
            return np.column_stack([places.real, places.imag, marks[:, 2]])
    return marks


def marks_among_furniture(cast: Sequence[Member], marks: Floats, floor: Floor) -> Floats:
    """In a furnished set, each who has no position takes the nearest place that is clear of things and people."""
    design, places, facings = floor.design, marks[:, :2] @ (1, 1j), marks[:, 2]
    room, seats = design.room, np.array([seat.before for place in design.places.values() for seat in place.seats])
    spots = _OPEN_FLOOR[floor.clearance(_OPEN_FLOOR) > _CLEAR_OF_FURNITURE]
    spots = spots[_are_inside(spots, room) & (np.abs(spots[:, None] - seats) > _CLEAR_OF_PEOPLE).all(1)]
    is_free = np.array([member.position is None for member in cast], bool)
    if len(cast) and is_free.all():
        places += complex(*(design.stand_at or (0, 0))) - places.mean()
        if room and room.doorway is not None and room.doorway < 0:  # A newcomer's end of the line is by the door.
            is_unturned = np.array([member.facing is None for member in cast])
            places, facings = -places.conj(), np.where(is_unturned, -facings, facings)
    apart = _CLEAR_OF_PEOPLE if len(cast) <= _MOST_IN_CLOSED_LINE else _ROOM_TO_PASS
    settled = places[~is_free].tolist()
    for who in np.flatnonzero(is_free).tolist():
        crowding = np.maximum(apart - np.abs(spots[:, None] - np.array(settled, complex)), 0).sum(1)
        places[who] = spots[np.argmin(np.abs(spots - places[who]) + _CROWDING * crowding)]
        settled.append(places[who])
    return np.column_stack([places.real, places.imag, facings])


def _are_inside(spots: Complexes, room: Room | None) -> Bools:
    if room is None:
        return np.ones(spots.shape, bool)
    return np.asarray((np.abs(spots.real) < room.width / 2) & (room.back < spots.imag) & (spots.imag < room.front))


def _in_line(distance: Floats) -> Complexes:
    order = _order(distance)
    x = np.zeros(len(order))
    for at in range(1, len(order)):
        wanted = distance[order[:at], order[at]]
        x[at] = max(x[at - 1] + wanted[-1], (x[:at] + wanted * (wanted > COMPANY_WITHIN)).max())
    gaps, spare = np.diff(x), max(_WIDEST, _WIDTH_EACH * (len(x) - 1)) - _TIGHTEST_GAP * (len(x) - 1)
    group = np.concatenate([[0], np.cumsum(gaps > COMPANY_WITHIN)])
    loose = np.maximum(gaps - _TIGHTEST_GAP, 0)
    x[1:] = np.cumsum(_TIGHTEST_GAP + loose * min(spare / (loose.sum() or 1), 1))
    x -= x[-1] / 2
    z = _BEND_OF_ALL * x**2 / max(np.ptp(x), 2.0) / 2
    for members in (group == each for each in range(group[-1] + 1)):
        bend = _BEND_OF_GROUP * (x[members] - x[members].mean()) ** 2
        z[members] += (bend - bend.mean()) * min(_DEEPEST_GROUP / (np.ptp(bend) or 1), 1)
    return np.asarray((x + 1j * (z - (z.min() + z.max()) / 2))[np.argsort(order)])


def _order(distance: Floats) -> list[int]:
    """Each joins the line where it suits best, so a newcomer changes nobody else's order. Ties go to the end."""
    pull = (_INDIFFERENT - distance) * np.where(distance < _INDIFFERENT, _FONDNESS, 1)
    order: list[int] = []
    for who in range(len(distance)):
        apart = np.abs(np.subtract.outer(range(who + 1), range(who + 1))) ** 0.5
        lines = [[*order[:at], who, *order[at:]] for at in range(who, -1, -1)]
        order = min(lines, key=lambda line: round(float((pull[np.ix_(line, line)] * apart).sum()), 6))
    return order


def _among_placed(cast: Sequence[Member], distance: Floats, floor: Floor) -> Complexes:
    """Those with no position take their places one by one, around those who have."""
    places = {who: complex(*member.position) for who, member in enumerate(cast) if member.position}
    middle = complex(np.mean(list(places.values())))
    free = middle + _FREE_PLACES
    usual = _OFF_CENTRE * np.abs(_FREE_PLACES.real) - _UPSTAGE * _FREE_PLACES.imag + 100 * (floor.clearance(free) < 0.4)
    for who in range(len(cast)):
        if who not in places:
            offsets, wanted = free[:, None] - np.array(list(places.values())), distance[who, list(places)]
            beyond = np.abs(offsets) - wanted
            costs = _TOO_NEAR * np.maximum(-beyond, 0) + _HIDING * np.maximum(_HIDES_WITHIN - np.abs(offsets.real), 0)
            costs += np.maximum(beyond, 0) * np.maximum(_INDIFFERENT - wanted, 0) * _FONDNESS
            places[who] = complex(free[np.argmin(usual + costs.sum(1))])
    return np.array([places[who] for who in range(len(cast))])


def _facing(who: int, places: Complexes, distance: Floats) -> float:
    """Into its own group, which turns its back on the rest. Someone alone eyes an enemy, or looks elsewhere."""
    group, are_company = {who}, (distance < COMPANY_WITHIN) & (np.abs(places[:, None] - places) < ENEMIES_BEYOND)
    for _ in places:
        group |= set(np.flatnonzero(are_company[list(group)].any(0)).tolist())
    across = places.real - places[who].real
    if len(group) > 1:
        theirs = across[list(group)]
        return float(_TURNED_IN * (theirs.min() + theirs.max()) / (np.ptp(theirs) or 1))
    others = np.delete(distance[who], who)
    is_aloof = len(others) > 0 and others.min() > COMPANY_WITHIN and others.max() < ENEMIES_BEYOND
    return float(np.tanh(2 * across.mean()) * (-_TURNED_OFF if is_aloof else _TURNED_TO_ENEMY))
