"""Any stretch of a sound at the one rate at which all sound is played.

It is windowed sinc interpolation. FFmpeg's resampler would click where two chunks meet unless it were fed every chunk
in turn. Here each chunk rings a little beyond its ends, so the sum of the chunks is exactly the whole, in any order.
"""

import math
from functools import lru_cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from greenroom.content.protocol.sounds import Sound
from greenroom.content.protocol.wav_files import Wav

SAMPLE_RATE = 24_000
REACH_SECONDS = 0.002  # of the ringing, at most
_LOBES = 8  # on each side
_PHASES = 1024  # between one sample and the next


def add(sound: Sound, start: float, mixed: NDArray[np.float32], first: int) -> None:
    """The sound begins at `start` seconds, and `mixed` at sample number `first`."""
    low = max(math.floor((start - REACH_SECONDS) * SAMPLE_RATE), first)
    high = min(math.ceil((start + sound.seconds + REACH_SECONDS) * SAMPLE_RATE), first + len(mixed))
    if low >= high:
        return
    rate, samples = _decoded(sound)
    weights = _weights(rate)
    reach = weights.shape[1] // 2
    places = (np.arange(low, high) / SAMPLE_RATE - start) * rate
    before, phase = np.divmod(np.rint(places * _PHASES).astype(np.int64), _PHASES)
    lowest, end = int(before[0]) - reach + 1, int(before[-1]) + reach + 1
    nearby, inside = np.zeros(end - lowest, np.float32), samples[max(lowest, 0) : max(end, 0)]
    nearby[max(-lowest, 0) :][: len(inside)] = inside
    windows = sliding_window_view(nearby, 2 * reach)[before - before[0]]
    mixed[low - first : high - first] += np.einsum("ij,ij->i", windows, weights[phase])


@lru_cache(maxsize=16)
def _decoded(sound: Sound) -> tuple[int, NDArray[np.float32]]:
    wav = Wav.read(sound.wav)
    return wav.rate, wav.samples()


@lru_cache(maxsize=8)
def _weights(rate: int) -> NDArray[np.float32]:
    """(phases, samples around the place)."""
    width = max(rate / SAMPLE_RATE, 1.0)  # A wider filter removes what is too high to keep.
    reach = math.ceil(_LOBES * width)
    distance = np.arange(1 - reach, reach + 1) - np.arange(_PHASES)[:, None] / _PHASES
    return np.asarray(np.sinc(distance / width) / width * np.cos(np.pi / 2 * distance / reach) ** 2, np.float32)
