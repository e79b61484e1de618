"""Who is touching whom, and how far that has got. The simulation begins and ends a touch, and posing shows it."""

import cmath
from typing import Annotated, NamedTuple

import numpy as np

from greenroom.base.arrays import NOBODY, Column, Floats, Floats1, Floats2, Ints1, some
from greenroom.base.timing import TICK
from greenroom.content.animation.touches import TOUCHES, Role, TouchName, touches

FIRST, SECOND = range(2)
_NEVER, _ROUNDING = 1e12, 1e-6


class Touching(NamedTuple):
    """Each character's part in a touch. Times are seconds from its start."""

    touch: Annotated[Ints1, Column(choices=len(TOUCHES) + 1)]  # (n,), from 1 in TOUCHES; 0 for none
    partner: Annotated[Ints1, Column(holds="characters")]  # (n,)
    role: Annotated[Ints1, Column(choices=2)]  # (n,)
    lead: Annotated[Ints1, Column(choices=2)]  # (n,), the side of its lead hand, or of the shoulder that is touched
    age: Floats1  # (n,), at the start of this tick
    lets_go: Floats1  # (n,)
    # (n, 3): x, z and facing of the partner against its own when it let go. Its hands come back from there.
    parted: Floats2


def initial(count: int) -> Touching:
    touch, role, lead = (np.zeros(count, int) for _ in range(3))
    return Touching(touch, np.full(count, NOBODY), role, lead, np.zeros(count), np.zeros(count), np.zeros((count, 3)))


def start(state: Touching, name: TouchName, pair: tuple[int, int], leads: tuple[int, int], lasting: bool) -> None:
    """Call it, like `let_go`, before motion's part of the tick. `pair` is in the order of the roles."""
    for role, who in enumerate(pair):
        state.touch[who], state.partner[who] = TOUCHES.index(name) + 1, pair[1 - role]
        state.role[who], state.lead[who], state.age[who] = role, leads[role], -TICK
        state.lets_go[who] = _NEVER if lasting else touches()[name].roles[role].lets_go


def let_go(state: Touching, who: int) -> None:
    state.lets_go[who] = min(state.lets_go[who], state.age[who] + TICK)


def role_of(state: Touching, who: int) -> Role:
    return touches()[TOUCHES[state.touch[who] - 1]].roles[state.role[who]]


def update(state: Touching, root: Floats, velocity: Floats) -> None:
    """`root` and `velocity` are the footwork's, for this tick."""
    if some(state.touch):
        for who in state.touch.nonzero()[0].tolist():
            state.age[who] += TICK
            if -_ROUNDING < (until := state.lets_go[who] - state.age[who]) < TICK:
                own, theirs = (root + velocity * until)[[who, state.partner[who]]].tolist()
                away = complex(theirs[0] - own[0], theirs[1] - own[1]) * cmath.exp(1j * own[2])
                state.parted[who] = away.real, away.imag, theirs[2] - own[2]
            if state.age[who] >= state.lets_go[who] + role_of(state, who).release:
                state.touch[who] = 0
