"""How each character shows its attention: meeting the viewer's eye, looking aside, thinking and listening.

The simulation says what is wanted on each tick, and the levels here follow that smoothly.
"""

from typing import Annotated, NamedTuple

import numpy as np

from greenroom.base.arrays import Column, Floats, Floats2, Floats3, Ints1

ACTIVITIES = (None, "thinking", "listening")
NO_ACTIVITY, THINKING, LISTENING = range(len(ACTIVITIES))

LEVELS = 14
# 0..1: how far the eyes and the head are on the lens, and how far clips are kept from averting them and from nodding.
EYES_ON_LENS, HEAD_ON_LENS, STEADY, NOT_NODDING = range(4)
EYES_ASIDE, HEAD_ASIDE = slice(4, 6), slice(6, 8)  # pitch and yaw in radians, from the line of sight
TILT = 8  # the head's roll, in radians
THOUGHTFUL, ATTENTIVE, SMILE, BROWS, SKEW = range(9, LEVELS)  # 0..1, but a skew has a side, from -1 to 1

# The share of the way that each goes in a tick, twice over, so that it starts and stops gently. Eyes jump.
_RATES = np.array([1.0, 0.5, 0.5, 0.4, 1.0, 1.0, 0.42, 0.42, 0.25, 0.42, 0.35, 0.3, 0.5, 0.35])
_AT_REST = 1e-3


class Attentiveness(NamedTuple):
    """Each character's held activity, the timing of its looks away and nods, and the levels that posing reads."""

    activity: Annotated[Ints1, Column(choices=len(ACTIVITIES))]  # (n,)
    aside: Floats2  # (n, 2), the pitch and yaw of the latest look away
    aside_until: Ints1  # (n,), the tick at which that ends, or ended
    hand_until: Ints1  # (n,), the same for the hand at a thinker's chin
    hand_due: Ints1  # (n,), the tick at which it next goes there
    nodded_at: Ints1  # (n,), a tick
    eased: Floats2  # (n, LEVELS), on their way to `levels`
    levels: Floats3  # (n, 2 moments, LEVELS), at the tick's start and end


def initial(count: int, tick: int) -> Attentiveness:
    ticks = np.full((4, count), tick)
    eased, levels = np.zeros((count, LEVELS)), np.zeros((count, 2, LEVELS))
    return Attentiveness(
        np.zeros(count, int), np.zeros((count, 2)), ticks[0], ticks[1], ticks[2], ticks[3], eased, levels
    )


def follow(state: Attentiveness, wanted: Floats) -> None:
    """One tick. `wanted` is (n, LEVELS). Levels come to exactly zero, so that their cost ends."""
    eased, before, after = state.eased, state.levels[:, 0], state.levels[:, 1]
    before[:] = after
    eased += (wanted - eased) * _RATES
    after += (eased - after) * _RATES
    ended = (wanted == 0) & (np.abs(after) + np.abs(eased) < _AT_REST)
    eased[ended] = after[ended] = 0


def levels_at(state: Attentiveness, through: float) -> Floats:
    """(n, LEVELS), `through` of the way to the next tick."""
    return np.asarray((1 - through, through) @ state.levels)
