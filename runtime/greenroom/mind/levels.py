"""Caught emotion: how far each level stands from its base, and how it returns (Dimas et al. 2011, equation 5)."""

from dataclasses import dataclass
from typing import get_args

import numpy as np

from greenroom.base.arrays import NOBODY, Bools, Floats, Ints, column
from greenroom.content.psychology.sociability import Curve
from greenroom.content.psychology.vocabulary import NEUTRAL_INDEX

CURVES: tuple[str, ...] = get_args(Curve)
_BEND = 3.0


@dataclass(slots=True)
class Levels:
    """The emotion that each character has caught from others and still holds, and its latest catch."""

    caught: Floats = column(across="emotions")  # (n, emotions), -1..1, level minus base
    start: Floats = column(across="emotions")  # (n, emotions), the same at its latest stimulus
    age: Ints = column(across="emotions")  # (n, emotions), ticks since then
    # The latest catch:
    label: Ints = column(holds="emotions")  # (n,)
    source: Ints = column(holds="characters")  # (n,), NOBODY for the crowd, or for someone who has gone
    amount: Floats = column()  # (n,), the intensity that was received
    tick: Ints = column()  # (n,), when it happened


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


def remaining(curve: Ints, elapsed: Floats) -> Floats:
    """The share still felt once `elapsed`, 0 to 1, of the time has passed. The paper gives names and no formulas."""
    left = 1 - elapsed
    prompt, delayed = np.expm1(_BEND * left) / np.expm1(_BEND), np.log1p(np.expm1(_BEND) * left) / _BEND
    return np.asarray(np.choose(curve, (prompt, left, delayed)))


def decay(levels: Levels, curve: Ints, ticks: int) -> None:
    """One tick of the `ticks` in which a level returns to its base."""
    if np.count_nonzero(levels.start):
        levels.age += levels.start != 0
        levels.start *= levels.age < ticks
        levels.caught = levels.start * remaining(curve[:, None], np.minimum(levels.age / ticks, 1))


def stimulate(levels: Levels, base: Floats, change: Floats) -> None:
    """Add `change` (n, emotions). Each level that it touches begins its decay again."""
    touched = change != 0
    levels.caught = np.where(touched, np.clip(base + levels.caught + change, 0, 1) - base, levels.caught)
    levels.start[touched], levels.age[touched] = levels.caught[touched], 0


def note(levels: Levels, catchers: Bools, label: Ints, source: Ints, amount: Floats, tick: int) -> None:
    for record, latest in ((levels.label, label), (levels.source, source), (levels.amount, amount)):
        record[catchers] = latest[catchers]
    levels.tick[catchers] = tick
