"""The ramps of `maths.ramps`, for code that loads or exports whole arrays."""

import numpy as np

from greenroom.base.arrays import Floats


def ease(progress: Floats) -> Floats:
    """0 up to 0 and 1 from 1, starting and ending at rest."""
    share = np.clip(progress, 0, 1)
    return np.asarray(share * share * (3 - 2 * share))


def mix(start: Floats, end: Floats, share: Floats | float) -> Floats:
    return np.asarray(start + (end - start) * share)


def soft_cap(value: Floats, most: Floats | float, softness: float) -> Floats:
    """The value itself until `softness` below `most`, which it then approaches."""
    over = np.maximum(value - (most - softness), 0)
    return np.asarray(value - over + softness * np.tanh(over / softness))


def wrap(angle: Floats) -> Floats:
    """From -pi up to pi."""
    return np.asarray(angle - 2 * np.pi * np.floor(angle / (2 * np.pi) + 0.5))
