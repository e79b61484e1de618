"""Caught emotion: how far each level stands from its base, and how it returns (Dimas et al. 2011, equation 5)."""

import math
from typing import Annotated, NamedTuple, get_args

import numpy as np

from greenroom.base.arrays import NOBODY, Bools, Column, Floats, Floats1, Floats2, Ints, Ints1, Ints2
from greenroom.base.compiling.kernels import kernel
from greenroom.content.psychology.sociability import Curve
from greenroom.content.psychology.vocabulary import NEUTRAL_INDEX

CURVES: tuple[str, ...] = get_args(Curve)
_PROMPT, _STEADY, _DELAYED = range(len(CURVES))
_BEND = 3.0
_BENT = math.expm1(_BEND)


class Levels(NamedTuple):
    """The emotion that each character has caught from others and still holds, and its latest catch."""

    caught: Annotated[Floats2, Column(across="emotions")]  # (n, emotions), -1..1, level minus base
    start: Annotated[Floats2, Column(across="emotions")]  # (n, emotions), the same at its latest stimulus
    age: Annotated[Ints2, Column(across="emotions")]  # (n, emotions), ticks since then
    # The latest catch:
    label: Annotated[Ints1, Column(holds="emotions")]  # (n,)
    source: Annotated[Ints1, Column(holds="characters")]  # (n,), NOBODY for the crowd, or for someone who has gone
    amount: Floats1  # (n,), the intensity that was received
    tick: Ints1  # (n,), when it happened


def initial(base: Floats) -> Levels:
    count = len(base)
    return Levels(
        caught=np.zeros_like(base),
        start=np.zeros_like(base),
        age=np.zeros(base.shape, int),
        label=np.full(count, NEUTRAL_INDEX),
        source=np.full(count, NOBODY),
        amount=np.zeros(count),
        tick=np.zeros(count, int),
    )


def decay(levels: Levels, curve: Ints, ticks: int) -> None:
    """One tick of the `ticks` in which a level returns to its base."""
    if np.count_nonzero(levels.start):
        _decay(levels.caught, levels.start, levels.age, curve, ticks)


@kernel
def _decay(caught: Floats2, start: Floats2, age: Ints2, curve: Ints1, ticks: int) -> None:
    """The paper gives the curves names and no formulas."""
    for who in range(start.shape[0]):
        for label in range(start.shape[1]):
            age[who, label] += start[who, label] != 0
            if start[who, label] == 0 or age[who, label] >= ticks:
                caught[who, label] = start[who, label] = 0
                continue
            left = 1 - age[who, label] / ticks
            if curve[who] == _PROMPT:
                left = math.expm1(_BEND * left) / _BENT
            elif curve[who] == _DELAYED:
                left = math.log1p(_BENT * left) / _BEND
            caught[who, label] = start[who, label] * left


def stimulate(levels: Levels, base: Floats, change: Floats) -> None:
    """Add `change` (n, emotions). Each level that it touches begins its decay again."""
    touched = change != 0
    np.copyto(levels.caught, np.clip(base + levels.caught + change, 0, 1) - base, where=touched)
    levels.start[touched], levels.age[touched] = levels.caught[touched], 0


def note(levels: Levels, catchers: Bools, label: Ints, source: Ints, amount: Floats, tick: int) -> None:
    for record, latest in ((levels.label, label), (levels.source, source), (levels.amount, amount)):
        record[catchers] = latest[catchers]
    levels.tick[catchers] = tick
