"""Repeatable randomness with no state.

A draw is a hash of the seed, the character's name, its purpose and a counter such as the tick. Changing one character
or one model therefore leaves every other choice alone, and results do not depend on NumPy's generators.
"""

from collections.abc import Iterable
from functools import cache
from hashlib import blake2b

import numpy as np

from greenroom.base.arrays import Bools, Floats, Ints
from greenroom.base.compiling.kernels import compiled
from greenroom.base.schema import fold

# SplitMix64 (Steele, Lea and Flood 2014).
_GOLDEN = 0x9E3779B97F4A7C15
_GOLDEN_BITS = np.uint64(_GOLDEN)
_FIRST, _SECOND = np.uint64(0xBF58476D1CE4E5B9), np.uint64(0x94D049BB133111EB)


def _hashed(text: str) -> int:
    return int.from_bytes(blake2b(text.encode(), digest_size=8).digest(), "little")


_purpose = cache(_hashed)


def streams(seed: int, names: Iterable[str]) -> Ints:
    return np.array([_hashed(f"{seed}/{fold(name)}") for name in names], dtype=np.uint64)


def spawn(stream: Ints, count: int) -> Ints:
    """Many streams from one, for those who have no names."""
    return _mixed(stream + np.arange(1, count + 1, dtype=np.uint64) * np.uint64(_GOLDEN))


@compiled
def paired(first: Ints, second: Ints) -> Ints:
    """A stream for each ordered pair, or for one pair in compiled code."""
    return first + second * _FIRST


def _mixed(mixed: Ints) -> Ints:
    mixed = (mixed ^ (mixed >> 30)) * _FIRST
    mixed = (mixed ^ (mixed >> 27)) * _SECOND
    return np.asarray(mixed ^ (mixed >> 31))


def uniform(stream: Ints, purpose: str, counter: int | Ints = 0) -> Floats:
    """A number in [0, 1) for each stream, broadcast against an array of counters."""
    mixed: Ints
    if isinstance(counter, int):
        mixed = stream + np.uint64((_purpose(purpose) + counter * _GOLDEN) % 2**64)
    else:
        mixed = stream + (counter.astype(np.uint64) * np.uint64(_GOLDEN) + np.uint64(_purpose(purpose)))
    return np.asarray((_mixed(mixed) >> 11) * 2.0**-53)


def purpose(name: str) -> np.uint64:
    """A purpose in the form that compiled code takes. Keep it in a constant."""
    return np.uint64(_purpose(name))


@compiled
def draw(stream: np.uint64, purpose: np.uint64, counter: int) -> float:
    """`uniform` for one stream, in compiled code."""
    mixed = stream + purpose + np.uint64(np.int64(counter)) * _GOLDEN_BITS
    mixed = (mixed ^ (mixed >> np.uint64(30))) * _FIRST
    mixed = (mixed ^ (mixed >> np.uint64(27))) * _SECOND
    return float((mixed ^ (mixed >> np.uint64(31))) >> np.uint64(11)) * 2.0**-53


def between(low: float, high: float, stream: Ints, purpose: str, counter: int | Ints = 0) -> Floats:
    return low + (high - low) * uniform(stream, purpose, counter)


def normal(stream: Ints, purpose: str, counter: int) -> Floats:
    radius = np.sqrt(-2 * np.log1p(-uniform(stream, purpose, 2 * counter)))
    return np.asarray(radius * np.cos(2 * np.pi * uniform(stream, purpose, 2 * counter + 1)))


@compiled
def pick_one(weights: Floats, number: float) -> int:
    """`pick` for one row, in compiled code."""
    total = running = 0.0
    for at in range(len(weights)):
        total += weights[at]
    for at in range(len(weights)):
        running += weights[at]
        if running > number * total:
            return at
    return -1


def pick(weights: Floats | Ints | Bools, draws: Floats) -> Ints:
    """An index along the last axis in proportion to its weight, or -1 where every weight is zero."""
    running = weights.cumsum(-1)
    total = running[..., -1]
    return np.where(total > 0, (running <= (draws * total)[..., None]).sum(-1), -1)
