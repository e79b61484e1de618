"""Going down onto a seat, the floor or the knees, and getting up again."""

import math

import numpy as np

from greenroom.base.arrays import Floats
from greenroom.base.compiling.kernels import compiled
from greenroom.content.scenes.furniture import SEAT_HEIGHT
from greenroom.motion.body.skeleton import at, place
from greenroom.motion.maths import vectors as v
from greenroom.motion.maths.ramps import clamp, ease
from greenroom.motion.maths.vectors import Vector
from greenroom.motion.planning.goals import FLOOR, FURNITURE, KNEEL, SIT, STAND

ON_CHAIR, ON_FURNITURE, ON_FLOOR, ON_KNEES = SEATS = range(4)  # What a body is lowered onto.
CHAIR = (SEAT_HEIGHT, 0.0)  # A seat's place is its height, and how far it is behind the root.
CROUCHED = 0.35  # The ways down to the floor and to the knees are the same this far, so a change can begin there.

_FLOOR_BEHIND, _HEELS_HEIGHT = 0.17, 0.24  # for the reference teenager
_FULL_SIZED, _PERCHING, _MOST_PERCH = 0.8, 0.35, 0.14  # Below that scale, short thighs sit nearer to a seat's edge.
_RATES = np.array([1 / 14, 1 / 13, 1 / 23, 1 / 18])  # a tick, by seat
_RISING_HASTE = np.array([1.0, 1.15, 1.4, 1.7, 3.0])  # by manner
_MOSTLY_DOWN = (0.5, 0.5, CROUCHED - 0.01, CROUCHED - 0.01)  # by seat


def posture_on(seat: int, seated: float) -> int:
    return STAND if seated <= _MOSTLY_DOWN[seat] else KNEEL if seat == ON_KNEES else SIT


@compiled
def seat_for(posture: int, support: int) -> int:
    if posture == KNEEL:
        return ON_KNEES
    return ON_FLOOR if support == FLOOR else ON_FURNITURE if support == FURNITURE else ON_CHAIR


@compiled
def place_of(seat: int, top: Vector, root: Vector, scale: float) -> tuple[float, float]:
    """`top` is that of any furniture, and `root` is where the body stands to sit."""
    if seat == ON_FURNITURE:
        perch = clamp((_FULL_SIZED - scale) * _PERCHING, 0.0, _MOST_PERCH)
        return top[1], v.flat_length(top[0] - root[0], top[2] - root[1]) - perch
    if seat == ON_KNEES:
        return _HEELS_HEIGHT * scale, 0.0
    return (0.0, _FLOOR_BEHIND * scale) if seat == ON_FLOOR else CHAIR


@compiled
def lower_or_raise(
    seated: Floats, seat_place: Floats, seat: int, wanted: int, spot: tuple[float, float], sits: bool, manner: int
) -> int:
    """One tick, on one character's rows of `Footwork`. It gives the seat that the body is then on."""
    before = seated[0] = seated[1]
    turns_at = CROUCHED if sits and min(seat, wanted) >= ON_FLOOR else 0.0
    if sits and (before <= turns_at or seat == wanted):
        seated[1], seat_place[0], seat_place[1] = min(before + _RATES[wanted], 1.0), spot[0], spot[1]
        return wanted
    seated[1] = max(before - _RATES[seat] * _RISING_HASTE[manner], turns_at)
    return seat


@compiled
def shift_head(shifts: Floats, seat_place: Floats, seated: float, chair_drop: float, facing: float) -> None:
    back, down = seat_place[1], chair_drop + SEAT_HEIGHT - seat_place[0]
    place(shifts, 0, at(shifts, 1))
    place(shifts, 1, v.scale((back * math.sin(facing), down, back * math.cos(facing)), -ease(seated)))
