"""What each character holds. A prop is always in the left hand, which leaves the right one to act and to touch."""

from typing import Annotated, NamedTuple

import numpy as np

from greenroom.base.arrays import NOBODY, Bools, Column, Floats, Floats1, Floats2, Ints1, some
from greenroom.base.timing import TICK
from greenroom.content.animation.props import PROPS, PropName
from greenroom.motion.maths.ramps import ease
from greenroom.motion.planning.composition import ARMS, NEWEST, Composition

CHANGE_SECONDS = 0.8


class Holding(NamedTuple):
    """Each character's prop, and its hand's way from the pose that it had before."""

    prop: Annotated[Ints1, Column(choices=len(PROPS) + 1)]  # (n,), from 1 in PROPS; 0 for none
    before: Floats2  # (n, PROPS), the share of each carrying pose when the prop last changed
    changing: Floats1  # (n,), the seconds that were left of that change at the start of this tick
    passed: Annotated[Ints1, Column(holds="characters")]  # (n,), the other, if that change was from hand to hand


def initial(count: int) -> Holding:
    return Holding(np.zeros(count, int), np.zeros((count, len(PROPS))), np.zeros(count), np.full(count, NOBODY))


def prop_of(state: Holding, who: int) -> PropName | None:
    return PROPS[state.prop[who] - 1] if state.prop[who] else None


def take(state: Holding, who: int, prop: PropName | None, passed: int = NOBODY) -> None:
    """Call it before motion's part of the tick."""
    if prop != prop_of(state, who):
        state.before[who] = shares(state, who, 1.0)
        state.prop[who] = PROPS.index(prop) + 1 if prop else 0
        state.changing[who], state.passed[who] = CHANGE_SECONDS + TICK, passed


def hand_over(state: Holding, giver: int, taker: int) -> None:
    take(state, taker, prop_of(state, giver), giver)
    take(state, giver, None, taker)


def progress(state: Holding, who: int, through: float) -> float:
    """Of the latest change, from 0 to 1."""
    return min(max(1 - (float(state.changing[who]) - through * TICK) / CHANGE_SECONDS, 0.0), 1.0)


def shares(state: Holding, who: int, through: float) -> Floats:
    """(PROPS,), of each carrying pose in the hand's own."""
    done = ease(progress(state, who, through))
    now: Floats = state.before[who] * (1 - done)
    if state.prop[who]:
        now[state.prop[who] - 1] += done
    return now


def update(state: Holding, composition: Composition, aimed: Bools, tick: int) -> None:
    """After clips have been chosen. `aimed` is by clip."""
    if some(state.changing):
        np.maximum(state.changing - TICK, 0.0, out=state.changing)
    for who in state.prop.nonzero()[0].tolist():
        # A clip is written for the left hand, so a holder plays it mirrored. One that points keeps to its own side.
        newest = who, ARMS, NEWEST
        if composition.began[newest] >= tick * TICK and not aimed[composition.clip[newest]]:
            composition.mirrored[newest] = True
