"""Smooth ramps and limits on one number. A hard limit shows as a jolt, so motion uses these."""

import math

from greenroom.base.arrays import Floats
from greenroom.base.compiling.kernels import compiled

DEGREE, TURN = math.pi / 180, 2 * math.pi


@compiled
def clamp(value: float, low: float, high: float) -> float:
    return low if value < low else high if value > high else value


@compiled
def within(value: float, most: float) -> float:
    """Clamped to either side of zero."""
    return -most if value < -most else most if value > most else value


@compiled
def ease(progress: float) -> float:
    """0 up to 0 and 1 from 1, starting and ending at rest."""
    share = 0.0 if progress < 0 else 1.0 if progress > 1 else progress
    return share * share * (3 - 2 * share)


@compiled
def bump(progress: float) -> float:
    """Up to 1 and back between 0 and 1, starting and ending at rest."""
    height = math.sin(math.pi * progress) if 0 < progress < 1 else 0.0
    return height * height


@compiled
def mix(start: float, end: float, share: float) -> float:
    return start + (end - start) * share


@compiled
def soft_cap(value: float, most: float, softness: float) -> float:
    """The value itself until `softness` below `most`, which it then approaches."""
    over = value - (most - softness)
    return value - over + softness * math.tanh(over / softness) if over > 0 else value


@compiled
def saturate(value: float, most: float) -> float:
    """Near the value while it is small, and approaching `most` on either side of zero."""
    return most * math.tanh(value / most)


@compiled
def wrap(angle: float) -> float:
    """From -pi up to pi."""
    return angle - TURN * math.floor(angle / TURN + 0.5)


@compiled
def look_up(value: float, inputs: Floats, outputs: Floats) -> float:
    """Straight lines through a table whose inputs rise, and level beyond its ends, as `np.interp`."""
    if value <= inputs[0]:
        return float(outputs[0])
    for at in range(1, len(inputs)):
        if value < inputs[at]:
            slope = (outputs[at] - outputs[at - 1]) / (inputs[at] - inputs[at - 1])
            return float(slope * (value - inputs[at - 1]) + outputs[at - 1])
    return float(outputs[-1])


@compiled
def read_between(table: Floats, row: float, column: int) -> float:
    """A value from between two rows of a table. Beyond its ends, it is the first or the last row's."""
    last = len(table) - 1
    place = min(row, float(last)) if row > 0 else 0.0
    below = min(int(place), last - 1)
    return float(table[below, column] + (table[below + 1, column] - table[below, column]) * (place - below))
