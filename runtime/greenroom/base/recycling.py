"""Large arrays whose memory is used again once nothing refers to them.

The system clears every page that it hands out. That would be a tenth of the work of a crowd,
which makes new arrays on each tick.
"""

import math
import weakref
from collections import defaultdict, deque
from typing import Any

import numpy as np

from greenroom.base.arrays import AnyArray

_LEAST_BYTES = 1 << 20  # The allocator itself reuses anything smaller.
_MOST_OF_A_SIZE = 8
_spare: defaultdict[int, deque[AnyArray]] = defaultdict(lambda: deque(maxlen=_MOST_OF_A_SIZE))


def empty(shape: int | tuple[int, ...], dtype: Any) -> AnyArray:
    """As `np.empty`."""
    count = math.prod(shape) if isinstance(shape, tuple) else shape
    size = count * np.dtype(dtype).itemsize
    if size < _LEAST_BYTES:
        return np.empty(shape, dtype)
    size = 1 << (size - 1).bit_length()  # So there are few sizes. Pages that are never touched cost nothing.
    try:
        memory = _spare[size].pop()
    except IndexError:
        memory = np.empty(size, np.uint8)
    array = np.frombuffer(memory.data, dtype, count)  # Every view of it keeps this array alive.
    weakref.finalize(array, _spare[size].append, memory).atexit = False
    return array.reshape(shape)


def empty_like(array: AnyArray) -> AnyArray:
    return np.empty(array.shape, array.dtype) if array.nbytes < _LEAST_BYTES else empty(array.shape, array.dtype)
