"""Emotion passed between acquaintances, in rounds (Dimas et al. 2011).

docs/models/contagion.md gives the reason for each departure from the paper.
"""

from dataclasses import dataclass
from typing import Annotated, NamedTuple

import numpy as np

from greenroom.base import randomness
from greenroom.base.arrays import NOBODY, Bools, Column, Floats, Ints, Ints1, Ints2, some
from greenroom.content.psychology.vocabulary import NEUTRAL_INDEX
from greenroom.mind import levels
from greenroom.mind.levels import Levels


@dataclass(frozen=True, slots=True)
class Ties:
    """The scene's settings for contagion: who catches emotion from whom, how readily, and how it fades."""

    expressiveness: Floats  # (n,), the chance of expressing in a round
    susceptibility: Floats  # (n, emotions + 1), 0..1, the chance of catching each label
    tied: Bools  # (n, n), whether the row catches from the column
    gain: Floats  # (n, n), the received intensity over the sent one
    any_tied: bool
    continuous: bool
    round_ticks: int
    curve: Ints  # (n,), in levels.CURVES
    decay_ticks: int


class Chances(NamedTuple):
    """Who may express an emotion in the next round of contagion.

    An emotional event is known by whose own emotion it was and by its tick, so that it gives nobody a second chance.
    """

    origin: Annotated[Ints1, Column(holds="characters")]  # (n,), who began the event, or NOBODY for no chance
    began: Ints1  # (n,), the tick of that event
    # (n, n), the tick of the column's latest event to give the row a chance
    had: Annotated[Ints2, Column(across="characters")]


def initial(count: int) -> Chances:
    return Chances(np.full(count, NOBODY), np.zeros(count, int), np.zeros((count, count), int))


def expressiveness(extroversion: Floats, average_power: Floats, expression_range: float) -> Floats:
    return np.asarray(np.maximum(extroversion + average_power * (1 - extroversion) * expression_range, 0))


def gain(intimacy: Floats, power: Floats, intimacy_range: float, power_range: float) -> Floats:
    """Equation 4. `power` is the receiver's less the sender's."""
    return np.asarray(1 + intimacy_range * intimacy + power_range * power)


def earn(chances: Chances, fresh: Bools, tick: int) -> None:
    """A new own emotion earns one chance to express."""
    who = np.flatnonzero(fresh)
    chances.origin[who], chances.began[who], chances.had[who, who] = who, tick, tick


def skip_round(chances: Chances, ties: Ties, shown: Ints) -> bool:
    """If nobody has anything to express, ends the round as `run_round` would, and says so."""
    if some((shown != NEUTRAL_INDEX) & (ties.continuous | (chances.origin != NOBODY))):
        return False
    chances.origin[:], chances.began[:] = NOBODY, chances.began[0]
    return True


def run_round(
    chances: Chances,
    found: Levels,
    ties: Ties,
    base: Floats,
    shown: tuple[Ints, Floats],
    streams: Ints,
    tick: int,
    clock: int,
) -> Bools:
    """`shown` is last tick's, and `clock` seeds the dice. Returns who caught something, which `found` notes."""
    label, intensity = shown
    everyone = np.arange(len(label))
    willing = randomness.uniform(streams, "express", clock) < ties.expressiveness
    expresses = willing & (label != NEUTRAL_INDEX) & (ties.continuous | (chances.origin != NOBODY))
    open_to = (
        randomness.uniform(randomness.paired(streams[:, None], streams), "catch", clock) < ties.susceptibility[:, label]
    )
    received = (ties.tied & expresses & open_to) * ties.gain * intensity
    source, amount = received.argmax(1), received.max(1)
    catchers = amount > 0
    change = np.zeros_like(base)
    change[everyone, label[source]] = amount
    levels.stimulate(found, base, change)
    levels.note(found, catchers, label[source], source, amount, tick)

    origin, began = chances.origin[source], chances.began[source]
    passes_on = catchers & (origin != NOBODY) & (began > chances.had[everyone, origin])
    chances.had[passes_on, origin[passes_on]] = began[passes_on]
    chances.origin[:], chances.began[:] = np.where(passes_on, origin, NOBODY), began
    return np.asarray(catchers)
