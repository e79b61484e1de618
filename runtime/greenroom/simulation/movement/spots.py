"""Choosing where to stand: near or far from someone, clear of the rest, and where the audience can see."""

import math
from dataclasses import dataclass

import numpy as np

from greenroom.base.arrays import Bools, Complexes, Floats
from greenroom.motion.maths.ramps import within, wrap
from greenroom.simulation.movement.errands import Errands
from greenroom.simulation.movement.floor import BODY_RADIUS
from greenroom.simulation.movement.intentions import Spot

SHOULDER_TO_SHOULDER = 0.5  # metres between two bodies' middles

_OPEN_WITHIN = math.radians(52)  # of the audience. Any more, and a face is lost in profile.
_AROUND = np.exp(2j * np.pi * np.arange(24) / 24)
_NEARBY = (np.array([0.3, 0.6, 0.95, 1.35, 1.8, 2.4])[:, None] * _AROUND[::2]).ravel()
_CLOSE_RINGS = (np.array([0.3, 0.56, 0.85, 1.2])[:, None] * _AROUND[::2]).ravel()
_HIDES_WITHIN = 0.62  # metres across the stage, at which one body begins to hide another
_BETWEEN_WITHIN = 0.75  # metres from the line that joins two who are busy with each other
_SIDES, _UPSTAGE, _DOWNSTAGE = 1.2, 0.7, 0.35  # The cast plays within so many metres of its homes' outline.
_ELBOW_ROOM, _NEAR_ENOUGH = 0.15, 0.07
# What each thing costs a spot, for each metre by which it is so.
FIRM, _IN_FURNITURE, _IN_A_BODY, _TOO_NEAR, _HIDING, _BETWEEN = 9.0, 100.0, 60.0, 2.5, 3.0, 2.5
_OUT_OF_AREA, _WALKING, _FROM_HOME, _OUT_OF_LINE = 1.0, 0.25, 0.5, 0.9
_BEHIND_FURNITURE, _DOWNSTAGE_STEP = 2.0, 0.9j  # the cost of having some so far in front
_BACK_TO_AUDIENCE = 0.5  # for each metre upstage
_SETTING_OFF, _PASSING = 0.3, 0.5  # the costs of going anywhere but home, and of changing sides with someone


@dataclass(frozen=True, slots=True)
class Wish:
    """What one character wants of a spot."""

    keep: Floats  # (n,), the metres that it would keep from each of the others
    minds: Floats  # (n,), how much it cares about each: 0 for those who will get out of its way
    near: complex | None = None  # What it goes to, if anything. Otherwise it would rather be at home.
    at: float = 0.0  # metres from that
    firmness: float = FIRM  # the cost of each metre by which it misses that
    pairs: tuple[tuple[complex, complex], ...] = ()  # others, between whom it should not stand
    home_suits: Bools | None = None  # (n,), those beside whom the author has put it, who are no trouble there


def bearing(start: complex, end: complex) -> float:
    """The facing, in radians, that looks from one place to another."""
    return math.atan2(end.real - start.real, end.imag - start.imag)


def opened(facing: float) -> float:
    """The nearest facing that shows the audience a face."""
    return within(wrap(facing), _OPEN_WITHIN)


def choose(errands: Errands, who: int, others: Complexes, wish: Wish) -> complex:
    """`others` (n,) is where everyone is to stand. It keeps its present goal, unless another spot is worth the walk."""
    goal, home = complex(errands.goal_places()[who]), complex(*errands.home_of(who)[:2])
    around = goal + _NEARBY if wish.near is None else wish.near + wish.at * _AROUND if wish.at else wish.near + _NEARBY
    spots: Complexes = np.concatenate([[goal, home, goal if wish.near is None else wish.near], around])
    if wish.near is not None and wish.firmness < FIRM:  # It may go only part of the way.
        spots = np.concatenate([spots, goal + _NEARBY])
    offsets, minds = spots[:, None] - others, np.where(np.arange(len(others)) == who, 0.0, wish.minds)
    for each in errands.model.unseen:  # They take up no room, unless someone is keeping away from them.
        minds[each] *= minds[each] > 1
    apart = np.abs(offsets)
    trouble = _TOO_NEAR * np.maximum(wish.keep - apart, 0)
    trouble += _HIDING * np.maximum(_HIDES_WITHIN - np.abs(offsets.real), 0)
    halfway = (spots + (wish.near or 0)) / 2
    clear, in_front, on_the_way = errands.model.floor.clearance(np.array([spots, spots + _DOWNSTAGE_STEP, halfway]))
    costs = _IN_FURNITURE * np.maximum(BODY_RADIUS + _ELBOW_ROOM - clear, 0) + _outside_area(errands, spots)
    costs += _BEHIND_FURNITURE * (in_front < _ELBOW_ROOM)
    if wish.home_suits is not None:
        at_home = spots == home
        trouble[at_home] *= ~wish.home_suits
        costs[at_home] = 0
    trouble += _IN_A_BODY * np.maximum(SHOULDER_TO_SHOULDER - apart, 0)
    costs += trouble @ minds + _WALKING * np.abs(spots - goal) + _SETTING_OFF * ((spots != goal) & (spots != home))
    costs += _PASSING * ((offsets.real * (goal - others).real < 0) @ (minds > 0).astype(float)) * (spots != home)
    for first, second in wish.pairs:
        along = np.minimum(np.maximum(((spots - first) / ((second - first) or 1)).real, 0), 1)
        costs += _BETWEEN * np.maximum(_BETWEEN_WITHIN - np.abs(spots - first - along * (second - first)), 0)
    if wish.near is None:
        costs += _FROM_HOME * np.abs(spots - home) + _BACK_TO_AUDIENCE * np.maximum(home.imag - spots.imag, 0)
    else:
        astray = np.maximum(np.abs(np.abs(spots - wish.near) - wish.at) - _NEAR_ENOUGH, 0)
        costs += wish.firmness * astray + FIRM * (on_the_way < _ELBOW_ROOM) * (spots != goal)
        costs += _OUT_OF_LINE * min(wish.firmness, 1) * np.abs(spots.imag - wish.near.imag)
    return complex(spots[np.argmin(costs)])


def beside(errands: Errands, who: int, other: int) -> Spot:
    """For someone who is told to go to another: within talking distance, and turned to them."""
    others = errands.goal_places()
    at = min(float(errands.model.rapport.distance[who, other]), 0.85)
    wish = Wish(np.full(len(others), 0.7), np.ones(len(others)), complex(others[other]), at)
    spot = choose(errands, who, others, wish)
    return spot.real, spot.imag, opened(bearing(spot, complex(others[other])))


def clear_of_people(errands: Errands, who: int, wanted: complex) -> complex:
    """The place itself, unless someone has it; then the nearest that is free, on this character's side."""
    others, here = errands.others(errands.goal_places(), who), errands.places()[who]
    away = np.abs(others - wanted)
    if not (away < SHOULDER_TO_SHOULDER).any():
        return wanted
    spots, others = wanted + _CLOSE_RINGS, others[away < abs(_CLOSE_RINGS[-1]) + 2 * SHOULDER_TO_SHOULDER]
    crowding = np.maximum(SHOULDER_TO_SHOULDER + 0.05 - np.abs(spots[:, None] - others), 0).sum(1)
    walls = errands.model.floor.clearance(spots) < BODY_RADIUS + 0.05
    costs = _IN_A_BODY * crowding + _IN_FURNITURE * walls + np.abs(spots - wanted) + _WALKING * np.abs(spots - here)
    return complex(spots[np.argmin(costs)])


def _outside_area(errands: Errands, spots: Complexes) -> Floats:
    x, z, _ = zip(*map(errands.home_of, errands.model.on_stage or errands.model.unseen), strict=True)
    left, right, back, front = min(x), max(x), min(z), max(z)
    across = np.maximum(np.abs(spots.real - (left + right) / 2) - (right - left) / 2 - _SIDES, 0)
    along = np.maximum(spots.imag - front - _DOWNSTAGE, 0) * 3 + np.maximum(back - _UPSTAGE - spots.imag, 0)
    return np.asarray(_OUT_OF_AREA * (across + along))
