"""Head counts by family."""

import numpy as np

from greenroom.base.arrays import Ints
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
    for label, heads in enumerate(np.bincount(labels + 1).tolist(), -1):
        counts[population.families[label]] += heads
    return counts
