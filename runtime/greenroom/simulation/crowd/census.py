"""Head counts by family."""

import numpy as np

from greenroom.base.arrays import Ints, Ints1, SmallInts1
from greenroom.base.compiling.kernels import CROWDS, kernel_for
from greenroom.content.psychology.vocabulary import FAMILIES, NEUTRAL
from greenroom.simulation.crowd.population import Population
from greenroom.simulation.crowd.state import CrowdState


def head_counts(state: CrowdState, population: Population) -> dict[str, dict[str, int]]:
    return {"feeling": _by_family(state.felt, population), "showing": _by_family(state.shown, population)}


def extend_tally(state: CrowdState, population: Population) -> None:
    """With a new array, as a viewer may still be drawing the last."""
    latest = [list(counts.values()) for counts in head_counts(state, population).values()]
    state.tally = np.concatenate([state.tally[1:], np.array([latest], np.int32)])


def _by_family(labels: Ints, population: Population) -> dict[str, int]:
    counts = dict.fromkeys((*FAMILIES, NEUTRAL), 0)
    by_label = np.zeros(len(population.families), np.int64)
    _count(labels, by_label)
    for family, heads in zip(population.families, by_label.tolist(), strict=True):
        counts[family] += heads
    return counts


@kernel_for(CROWDS)
def _count(labels: SmallInts1, heads: Ints1) -> None:
    for who in range(len(labels)):
        heads[labels[who]] += 1
