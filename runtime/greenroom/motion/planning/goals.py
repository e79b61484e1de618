"""Where each body is to go, and how it is to stand there. The simulation sets these, and motion follows them."""

from typing import Annotated, NamedTuple

import numpy as np

from greenroom.base.arrays import NOBODY, Bools, Bools1, Column, Floats, Floats1, Floats2, Ints1

POSTURES = ("stand", "sit", "kneel")
STAND, SIT, KNEEL = range(len(POSTURES))
OWN_CHAIR, FURNITURE, FLOOR = SUPPORTS = range(3)
# TO_MARK is a tableau's walk on or off, which follows no route. PLACED keeps up with a position that a host owns.
TO_MARK, WALK, HURRY, RUN, PLACED = MANNERS = range(5)
NO_WALL = 1e6
CUT_BEYOND = 1.0  # metres in one tick. Someone who is PLACED so far away appears there at once.


class Goals(NamedTuple):
    """Where each character is going or staying, by which way, and in what posture. Lengths are metres."""

    place: Floats2  # (n, 3): x, z and a facing in radians
    via: Floats2  # (n, 2), the next corner of the route, or the place itself
    beyond: Floats1  # (n,), along the route from that corner to the place
    wall: Floats2  # (n, 2), the nearest point of any wall or furniture, for someone on a route; otherwise NO_WALL
    manner: Annotated[Ints1, Column(choices=len(MANNERS))]  # (n,)
    posture: Annotated[Ints1, Column(choices=len(POSTURES))]  # (n,), to take on arrival
    support: Annotated[Ints1, Column(choices=len(SUPPORTS))]  # (n,), what it sits on
    seat: Floats2  # (n, 3): x, y and z of the seat's top, on FURNITURE. The place is then just in front of it.
    toward: Annotated[Ints1, Column(holds="characters")]  # (n,), whom its stance is about, or NOBODY for its focus
    may_touch: Bools1  # (n,), whether it is going to touch someone, and so may come as near as their places are
    sight: Floats2  # (n, 3): x, y and z of something to look at, other than a character
    sight_ends: Ints1  # (n,), the tick at which it stops looking there; 0 after a look at a character


def initial(marks: Floats, has_chair: Bools) -> Goals:
    count = len(marks)
    return Goals(
        place=marks.copy(),
        via=marks[:, :2].copy(),
        beyond=np.zeros(count),
        wall=np.full((count, 2), NO_WALL),
        manner=np.full(count, TO_MARK),
        posture=np.where(has_chair, SIT, STAND),
        support=np.full(count, OWN_CHAIR),
        seat=np.zeros((count, 3)),
        toward=np.full(count, NOBODY),
        may_touch=np.zeros(count, bool),
        sight=np.zeros((count, 3)),
        sight_ends=np.zeros(count, int),
    )


def aim(goals: Goals, who: int, place: tuple[float, float, float], manner: int, posture: int = STAND) -> None:
    """Straight there, until a route says otherwise."""
    goals.place[who], goals.via[who], goals.beyond[who], goals.wall[who] = place, place[:2], 0.0, NO_WALL
    goals.manner[who], goals.posture[who] = manner, posture
