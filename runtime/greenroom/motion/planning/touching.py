"""Who is touching whom, and how far that has got. The simulation begins and ends a touch, and posing shows it."""

from typing import Annotated, NamedTuple

import numpy as np

from greenroom.base.arrays import NOBODY, Column, Floats1, Ints1, some
from greenroom.base.timing import TICK
from greenroom.content.animation.touches import TOUCHES, Role, TouchName, touches

FIRST, SECOND = range(2)
_NEVER = 1e12


class Touching(NamedTuple):
    """Each character's part in a touch. Times are seconds from its start."""

    touch: Annotated[Ints1, Column(choices=len(TOUCHES) + 1)]  # (n,), from 1 in TOUCHES; 0 for none
    partner: Annotated[Ints1, Column(holds="characters")]  # (n,)
    role: Annotated[Ints1, Column(choices=2)]  # (n,)
    lead: Annotated[Ints1, Column(choices=2)]  # (n,), the side of its lead hand, or of the shoulder that is touched
    age: Floats1  # (n,), at the start of this tick
    lets_go: Floats1  # (n,)


def initial(count: int) -> Touching:
    touch, role, lead = (np.zeros(count, int) for _ in range(3))
    return Touching(touch, np.full(count, NOBODY), role, lead, np.zeros(count), np.zeros(count))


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


def update(state: Touching) -> None:
    if some(state.touch):
        for who in np.flatnonzero(state.touch).tolist():
            state.age[who] += TICK
            if state.age[who] >= state.lets_go[who] + role_of(state, who).release:
                state.touch[who] = 0
