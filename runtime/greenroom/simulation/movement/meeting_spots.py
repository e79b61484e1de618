"""Where two characters stand to touch, and where they go when they let go. A place is x + iz, in metres."""

import cmath
import math

import numpy as np

from greenroom.base.arrays import Complexes
from greenroom.content.animation.touches import Touch
from greenroom.motion.maths.ramps import DEGREE, clamp, mix, within, wrap
from greenroom.motion.planning.goals import FLOOR, FURNITURE, STAND
from greenroom.simulation.movement import spots
from greenroom.simulation.movement.errands import Errands
from greenroom.simulation.movement.floor import BODY_RADIUS
from greenroom.simulation.movement.intentions import Spot

STRETCH = 0.36  # How much farther apart than a touch asks two can be, and still reach by leaning.

_CENTIMETRE = 0.01
_REACHER_COUNTS = 0.7  # in their distance, where only one of them reaches
_STOOPS_FROM, _ROOM_TO_STOOP = 0.25, 0.2  # metres taller, and the room that an embrace needs for each one more
_AROUND = np.exp(2j * np.pi * np.arange(36) / 36)
_FARTHER = np.array([0.0, 1 / 3, 2 / 3, 1.0])[:, None] * STRETCH
_BESIDE_SEATED, _BEFORE_SEATED, _KNEES_WITHIN = 0.52, 0.72, 50 * DEGREE
_CLEAR_OF_OTHERS = 0.45
# How far round from the front of someone who cannot turn: for an embrace or a push, for their hand, for their shoulder.
_FACE_TO_FACE, _IN_FRONT, _ANYWHERE = 25 * DEGREE, 95 * DEGREE, math.pi
_OUT_OF_LINE, _WALKING, _STRETCHING, _ROUND_THE_SIDE, _HIDING, _CROWDING = 2.0, 0.3, 6.0, 1.2, 0.8, 4.0
_TALKING = (0.85, 1.1)  # metres, the least and the most
_LONGEST_STEP_BACK = 0.42  # Someone who went farther would turn round to walk.
_STEP = 0.05


def middle_of(errands: Errands, who: int) -> complex:
    """Where its body is to be. Someone on furniture is behind their place."""
    aims = errands.motion.goals
    if aims.posture[who] != STAND and aims.support[who] == FURNITURE:
        return complex(aims.seat[who, 0], aims.seat[who, 2])
    return complex(*aims.place[who, :2].tolist())


def is_on_floor(errands: Errands, who: int) -> bool:
    aims = errands.motion.goals
    return bool(aims.posture[who] != STAND and aims.support[who] == FLOOR)


def usual_distance(errands: Errands, touch: Touch, pair: tuple[int, int]) -> float:
    """By the length of their arms, which an avatar's height does not tell. `pair` is in the order of the roles."""
    first, second = errands.model.motion.arm_sizes[list(pair)].tolist()
    usual = touch.apart * _CENTIMETRE * mix(second, first, 1 / 2 if touch.roles[1].reaches else _REACHER_COUNTS)
    taller = float(np.ptp(errands.model.motion.members.head_height[list(pair)]))
    return usual + _ROOM_TO_STOOP * max(taller - _STOOPS_FROM, 0.0) * touch.taller_is_first


def can_reach(errands: Errands, touch: Touch, who: int, other: int) -> bool:
    """From where both are, if neither turns."""
    here, there = middle_of(errands, who), middle_of(errands, other)
    facings = errands.motion.goals.place[[who, other], 2].tolist()
    return (
        abs(here - there) <= usual_distance(errands, touch, (who, other)) + STRETCH
        and abs(wrap(spots.bearing(here, there) - facings[0])) <= max(_widest(touch, 0), _IN_FRONT / 2)
        and abs(wrap(spots.bearing(there, here) - facings[1])) <= _widest(touch, 1)
    )


def choose(errands: Errands, touch: Touch, walker: int, other: int, role: int, is_fixed: bool) -> Spot | None:
    """For the one who has this role, beside another who stays where they are, and who turns unless `is_fixed`."""
    aims, floor, centre = errands.motion.goals, errands.model.floor, middle_of(errands, other)
    farther = _FARTHER[:1] if touch.needs_standing else _FARTHER
    radii = (
        usual_distance(errands, touch, (other, walker) if role else (walker, other)) + farther + np.zeros(len(_AROUND))
    )
    round_side = np.abs(np.angle((_AROUND.imag + 1j * _AROUND.real) / cmath.exp(1j * aims.place[other, 2])))
    places: Complexes = centre + radii * _AROUND
    others = np.abs(places[..., None] - errands.others(errands.goal_places(), walker, other))
    fits = (floor.clearance(places) >= BODY_RADIUS) & (others >= _CLEAR_OF_OTHERS).all(-1)
    costs = (
        _OUT_OF_LINE * np.abs(_AROUND.imag)
        + _HIDING * np.maximum(_AROUND.imag, 0)
        + _WALKING * np.abs(places - errands.places()[walker])
        + _STRETCHING * farther
        + _CROWDING * np.maximum(spots.SHOULDER_TO_SHOULDER + _STEP - others, 0).sum(-1)
    )
    if is_fixed:
        fits &= round_side <= _widest(touch, 1 - role)
        costs += _ROUND_THE_SIDE * np.abs(round_side - touch.turned[1 - role] * DEGREE)
    if aims.posture[other] != STAND:
        fits &= radii >= np.where(round_side < _KNEES_WITHIN, _BEFORE_SEATED, _BESIDE_SEATED)
    else:  # Not through a wall.
        fits &= floor.clearance(np.asarray((places + centre) / 2)) > BODY_RADIUS / 2
    if not fits.any():
        return None
    place = complex(places.flat[np.argmin(np.where(fits, costs, np.inf))])
    return place.real, place.imag, facing(place, centre, touch.turned[role])


def facing(here: complex, there: complex, opened: float) -> float:
    """Toward another place, and then up to `opened` degrees toward the audience."""
    bearing = spots.bearing(here, there)
    return bearing - within(bearing, opened * DEGREE)


def room_behind(errands: Errands, who: int, away_from: complex, wanted: float) -> complex:
    """As far as that many metres straight back, short of furniture and of other people."""
    here = complex(errands.places()[who])
    way = (here - away_from) / (abs(here - away_from) or 1)
    steps: Complexes = here + way * np.arange(0, wanted + _STEP / 2, _STEP)
    others = np.abs(steps[:, None] - errands.others(errands.places(), who))
    clear = errands.model.floor.clearance(steps)
    is_free = clear >= min(BODY_RADIUS + _STEP, clear[0])
    is_free &= (others >= np.minimum(spots.SHOULDER_TO_SHOULDER, others[0])).all(1)
    return complex(steps[np.logical_and.accumulate(is_free).sum() - 1])


def for_talking(errands: Errands, who: int, other: int) -> Spot:
    """A step back from the other's goal, and turned to them and the audience."""
    there = middle_of(errands, other)
    short = clamp(float(errands.model.rapport.distance[who, other]), *_TALKING) - abs(errands.places()[who] - there)
    place = room_behind(errands, who, there, clamp(short, 0.0, _LONGEST_STEP_BACK))
    return place.real, place.imag, spots.opened(spots.bearing(place, there))


def _widest(touch: Touch, role: int) -> float:
    return _FACE_TO_FACE if touch.needs_standing else _IN_FRONT if touch.roles[role].reaches else _ANYWHERE
