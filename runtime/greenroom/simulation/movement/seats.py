"""Which of a set's seats someone takes."""

import math

import numpy as np

from greenroom.base.arrays import Complexes
from greenroom.content.scenes.places import Seat
from greenroom.simulation.movement import spots
from greenroom.simulation.movement.errands import Errands
from greenroom.simulation.movement.intentions import Spot
from greenroom.simulation.movement.routes import past_chair

Found = tuple[str, int, Seat]  # a place's name, and which of its seats

_HIDDEN_SEAT, _EACH_RANK, _BARRED_SEAT = 1.0, 8.0, 200.0  # Each counts as so many metres farther.
_SEAT_WITHIN = 6.0  # With no `on`, a farther seat is not worth the walk, unless the set is furnished for sitting.
_INSTEAD_WITHIN = 4.0  # metres from a place that is full


def choose(errands: Errands, who: int, on: str | None) -> Found | None:
    """A free seat at that place or, if it is full, one beside it. With no place, it is the best that is free."""
    scene, here = errands.model.scene, complex(errands.places()[who])
    places, held = scene.named_places(), errands.people[who].seat
    taken = {places[each.seat[0]].seats[each.seat[1]] for each in errands.people if each.seat and each.seat != held}
    others = errands.others(errands.goal_places(), who)
    free = [
        (name, number, seat)
        for name, place in places.items()
        for number, seat in enumerate(place.seats)
        if seat not in taken and name not in place.also
        if scene.is_furnished or not _is_near(seat.before, others)
    ]
    wanted = [each for each in free if on is None or each[2] in places[on].seats]
    if kept := [each for each in wanted if each[:2] == held]:
        return kept[0]

    def metres(found: Found) -> float:
        seat = found[2]
        way_in = past_chair(errands.model.floor, seat, here)[-1] if seat.at_table else seat.before
        is_barred = _is_near(seat.before, others) or _is_near(way_in, others)
        return abs(seat.before - here) + _HIDDEN_SEAT * _is_hidden(seat, others) + _BARRED_SEAT * is_barred

    if on is None and not scene.is_furnished:
        wanted = [each for each in wanted if metres(each) < _SEAT_WITHIN]
    if wanted or on is None:
        return min(wanted, key=lambda each: (metres(each) + _EACH_RANK * each[2].rank, *each[:2]), default=None)
    full = complex(places[on].at[0], places[on].at[-1])
    nearest = min(free, key=lambda each: abs(each[2].before - full), default=None)
    return nearest if nearest and (scene.is_furnished or abs(nearest[2].before - full) < _INSTEAD_WITHIN) else None


def spot_before(seat: Seat) -> Spot:
    return seat.before.real, seat.before.imag, math.radians(seat.facing)


def _is_near(place: complex, others: Complexes) -> bool:
    return bool((np.abs(others - place) < spots.SHOULDER_TO_SHOULDER).any())


def _is_hidden(seat: Seat, others: Complexes) -> bool:
    offsets = others - complex(*seat.at)
    return bool(((np.abs(offsets.real) < spots.SHOULDER_TO_SHOULDER) & (offsets.imag > 1)).any())
