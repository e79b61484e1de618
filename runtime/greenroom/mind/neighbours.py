"""Finding who is near whom. Each has a limited number of neighbours, so a dense crowd costs no more for each person.

Places are complex numbers, x + iz, which makes a gather or a turn one operation.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from greenroom.base import randomness
from greenroom.base.arrays import Bools, Complexes, Floats, Ints

_APART = 1e-7  # metres. Nudges break ties, and a tree of equal points would be searched one by one.


@dataclass(frozen=True, slots=True)
class Pairs:
    """The pairs of neighbours. A pair is listed once, if at least one of the two is among the other's nearest."""

    first: Ints  # (pairs,), an agent
    second: Ints  # (pairs,), an agent
    counts: Bools  # (2, pairs), whether the first counts the second as a neighbour, and the second the first
    reach: Floats  # (n,), metres within which each counts everyone


def nearest(places: Complexes, radius: float, most: int) -> Pairs:
    from scipy.spatial import KDTree

    count = len(places)
    points = np.stack([places.real, places.imag], 1) + _nudges(count)
    tree = KDTree(points, leafsize=24, balanced_tree=False, compact_nodes=False)
    reach = np.full(count, radius)
    if _mean_within(points, radius) <= 1.1 * most:
        # Listing every pair is several times faster than asking for each one's nearest, while pairs are few.
        first, second = np.ascontiguousarray(tree.query_pairs(radius, output_type="ndarray").T)
        crowded = np.flatnonzero(np.bincount(first, minlength=count) + np.bincount(second, minlength=count) > most)
        reach[crowded] = np.asarray(tree.query(points[crowded], [most + 1, most + 2])[0]).mean(1)
        counts, flat = np.ones((2, len(first)), bool), points.view(complex)[:, 0]
        if len(crowded):
            bounded = reach < radius
            doubtful = np.flatnonzero(bounded[first] | bounded[second])
            ends = np.stack([first[doubtful], second[doubtful]])
            counts[:, doubtful] = np.abs(flat[ends[0]] - flat[ends[1]]) <= reach[ends]
            kept = np.flatnonzero(counts[0] | counts[1])
            first, second, counts = first[kept], second[kept], counts.take(kept, 1)
        return Pairs(first, second, counts, reach)

    distances, others = map(np.asarray, tree.query(points, most + 2, distance_upper_bound=radius))
    crowded = np.flatnonzero(np.isfinite(distances[:, -1]))
    reach[crowded] = distances[crowded, -2:].mean(1)
    distances, others = distances[:, 1:-1], others[:, 1:-1]  # Less itself, and the first beyond its reach.
    mutual = distances <= reach.take(others, mode="clip")
    kept = np.flatnonzero((others < count) & (~mutual | (others > np.arange(count)[:, None])))
    return Pairs(kept // most, others.take(kept), np.stack([np.ones(len(kept), bool), mutual.take(kept)]), reach)


@lru_cache(maxsize=2)
def _nudges(count: int) -> Floats:
    return _APART * randomness.uniform(randomness.spawn(np.zeros(1, np.uint64), 2 * count), "nudge").reshape(count, 2)


def _mean_within(points: Floats, radius: float) -> float:
    """About how many others are within `radius` of someone, judged from squares of that side."""
    cells = np.floor(points / max(radius, 1e-3)).astype(np.int64)
    # Far squares may share a slot, which only errs toward the bounded search.
    heads = np.bincount((cells[:, 0] * 2654435761 + cells[:, 1]) % (8 * len(points) + 1))
    return float(np.pi * (heads @ heads / max(len(points), 1) - 1))
