"""Runs of agents on a walled grid. Only their moves belong to the experiment: all emotion is the stage's."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from greenroom.base import randomness
from greenroom.base.arrays import Complexes, Floats
from greenroom.base.schema import validate
from greenroom.content.psychology.vocabulary import NEUTRAL, NEUTRAL_INDEX, Vocabulary
from greenroom.content.scenes.crowds import Crowd
from greenroom.content.scenes.scene import Scene
from greenroom.mind import masking
from greenroom.simulation.crowd import feeling
from greenroom.simulation.crowd.feeling import CastInCrowd
from greenroom.simulation.crowd.population import Population, compile_crowd
from greenroom.simulation.crowd.state import CrowdState, blank

RUNS, ITERATIONS, AGENTS, SIDE = 50, 100, 100, 20
EMOTIONS = ("joy", "anger", "confusion", "sadness", NEUTRAL)
CONDITIONS = ("unmasked", "published", "leak")
_WAYS = np.array([1, 1j, -1, -1j])
_WIDEST_TURN = np.radians(30)


@dataclass(frozen=True, slots=True)
class Outcome:
    """The counts and means of one condition over time. The first axis is the start, followed by each iteration."""

    felt: Floats  # (iterations + 1, runs, emotions), head counts
    shown: Floats
    intensity: Floats  # (iterations + 1,), the mean of what is felt
    changed: Floats  # (iterations + 1,), the share who feel another emotion than they began with


def run(condition: str, runs: int = RUNS, iterations: int = ITERATIONS, seed: int = 0, **rules: Any) -> Outcome:
    """`rules` are keys of [crowd]. The runs go on side by side as one crowd, each out of the others' range."""
    vocabulary = Vocabulary()
    table = {
        "count": runs * AGENTS,
        "area": [SIDE, SIDE],
        "emotions": {label: [0, 1] for label in EMOTIONS[:-1]},
        "mask": None if condition == "unmasked" else {"intensity": [0.1, 0.5], "mode": condition},
    }
    crowd = validate(Crowd, table | rules)
    population = compile_crowd(Scene(seed=seed, crowd=crowd), vocabulary, np.zeros((0, 3)))
    state, weights, nobody = blank(population), masking.weight_table(vocabulary), CastInCrowd.none()
    run_of = np.arange(population.count) // AGENTS
    corner = run_of * np.ceil(SIDE + max(crowd.sight, crowd.earshot))
    x, z = (np.floor(SIDE * randomness.uniform(population.streams, axis)) for axis in ("cell x", "cell z"))
    cell: Complexes = x + 1j * z
    feeling.begin(state, population, weights)
    first, labels = state.felt, np.array([vocabulary.index[label] for label in EMOTIONS])
    moments = []
    for iteration in range(iterations + 1):
        if iteration:
            state.places = (corner + cell).astype(np.complex64)
            feeling.iterate(state, population, nobody, feeling.sense(state, population, nobody), iteration)
            feeling.display(state, population, weights)
            cell = _move(state, population, cell, iteration)
        felt, shown = ((each.reshape(runs, AGENTS, 1) == labels).sum(1) for each in (state.felt, state.shown))
        changed = (state.felt != first) & (state.felt != NEUTRAL_INDEX)
        moments.append((felt, shown, state.felt_intensity.mean(), changed.mean()))
    return Outcome(*map(np.array, zip(*moments, strict=True)))


def _move(state: CrowdState, population: Population, cell: Complexes, iteration: int) -> Complexes:
    """Each either steps to one of the four cells beside it, or turns a little."""
    steps = randomness.uniform(population.streams, "steps", iteration) < 0.5
    ahead = cell + _WAYS[(len(_WAYS) * randomness.uniform(population.streams, "way", iteration)).astype(int)] * steps
    state.heading += randomness.between(-_WIDEST_TURN, _WIDEST_TURN, population.streams, "turns", iteration) * ~steps
    return np.asarray(np.clip(ahead.real, 0, SIDE - 1) + 1j * np.clip(ahead.imag, 0, SIDE - 1))
