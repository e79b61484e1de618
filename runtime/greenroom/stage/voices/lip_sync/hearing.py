"""From samples to what the model of mouth shapes reads: spectra, evened out for the recording's level and colour."""

import base64
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Singles = NDArray[np.float32]
STEP_SECONDS = 0.02
_WINDOW_SECONDS = 0.032
_BANDS, _LOWEST_HZ, _HIGHEST_HZ = 24, 80.0, 7600.0
_BEFORE, _AFTER = 5, 2  # The model sees so many steps on each side of one, as far as they have come.
_STEPS_AT_ONCE = 1000  # bounds the memory for a long sound

# These are in decibels, and a level is of full scale.
_NOTHING, _QUIETEST_VOICE = -110.0, -55.0
_RANGE, _VOICED_RANGE, _UNIT = 65.0, 20.0, 15.0  # The first two count down from the peak.
_DRIFT = 3.0 * STEP_SECONDS  # in a step, of the peak and the floor
_USUAL_COLOUR = np.linspace(-14.0, -38.0, _BANDS)  # a voice's mean spectrum, from its peak
_USUAL_STEPS, _REMEMBERED_STEPS = 15, 500  # how much that guess counts for, and the most that a voice's own does


class Heard(NamedTuple):
    """One piece of sound, in steps."""

    starts: NDArray[np.float64]  # (steps,), seconds from the piece's start; the first may have begun before it
    levels: Singles  # (steps,), decibels of full scale
    features: Singles  # (steps, features)


@dataclass(slots=True)
class Hearing:
    """What is remembered of a line's earlier sound. A snapshot holds it as JSON."""

    rate: int = 0
    tail: str = ""  # the samples that the next step needs, as base64 of 32-bit floats
    recent: list[list[float]] = field(default_factory=list)  # the last steps' bands
    peak: float = _QUIETEST_VOICE
    floor: float = 0.0
    colour: list[float] = field(default_factory=_USUAL_COLOUR.tolist)
    voiced_steps: int = 0

    def hear(self, samples: Singles, rate: int) -> Heard:
        starts, power = self._spectra(samples, rate)
        if not len(starts):
            return Heard(starts, np.zeros(0, np.float32), np.zeros((0, 0), np.float32))
        bands, levels = _decibels(power), _decibels(power.sum(axis=1))
        peaks = np.maximum(_envelope(levels, self.peak), _QUIETEST_VOICE)
        floors = np.maximum(-_envelope(-levels, -self.floor), peaks - _RANGE)
        self.peak, self.floor = float(peaks[-1]), float(floors[-1])
        colour = self._colour(np.maximum(bands - peaks[:, None], -_RANGE)[levels > peaks - _VOICED_RANGE])

        earlier = np.array(self.recent, np.float32) if self.recent else bands[[0] * _BEFORE]
        known = np.concatenate([earlier, bands])
        self.recent, steps = known[-_BEFORE:].tolist(), np.arange(len(bands))
        around = known[np.minimum(steps[:, None] + np.arange(_BEFORE + 1 + _AFTER), len(known) - 1)]
        around = np.maximum(around - peaks[:, None, None], -_RANGE) - colour
        summary = [
            np.maximum(levels - peaks, -_RANGE),
            floors - peaks,
            peaks,
            np.minimum(steps[::-1], _AFTER) * _UNIT / _AFTER,
            np.full(len(steps), _UNIT * _USUAL_STEPS / (_USUAL_STEPS + self.voiced_steps)),
        ]
        tint = np.broadcast_to((colour - _USUAL_COLOUR)[::3], (len(steps), _BANDS // 3))
        features = np.concatenate([around.reshape(len(steps), -1), np.transpose(summary), tint], 1, dtype=np.float32)
        return Heard(starts, levels, features / np.float32(_UNIT))

    def _spectra(self, samples: Singles, rate: int) -> tuple[NDArray[np.float64], Singles]:
        """They are taken at the sound's own rate, as resampling each piece would leave a click at its ends."""
        window, filters = _analysis(rate)
        step, size = round(STEP_SECONDS * rate), 2 * (len(filters) - 1)
        overlap = len(window) - step
        tail = np.frombuffer(base64.b64decode(self.tail), "<f4") if rate == self.rate else samples[[0] * overlap]
        joined = np.concatenate([tail, samples])
        firsts = step * np.arange((len(joined) - overlap) // step)
        self.rate, self.tail = rate, base64.b64encode(joined[len(firsts) * step :].astype("<f4").tobytes()).decode()
        power = np.empty((len(firsts), _BANDS), np.float32)
        for first in range(0, len(firsts), _STEPS_AT_ONCE):
            some = slice(first, first + _STEPS_AT_ONCE)
            frames = joined[firsts[some, None] + np.arange(len(window))]
            spectra = np.fft.rfft((frames - frames.mean(axis=1, keepdims=True)) * window, size)
            power[some] = (spectra.real**2 + spectra.imag**2) @ filters
        return (firsts + overlap - len(tail)) / rate, power

    def _colour(self, voiced: Singles) -> Singles:
        """The voice's mean spectrum so far, which is mostly the microphone's and the speaker's own."""
        weight = _USUAL_STEPS + self.voiced_steps
        colour = (np.array(self.colour) * weight + voiced.sum(axis=0)) / (weight + len(voiced))
        self.colour, self.voiced_steps = colour.tolist(), min(self.voiced_steps + len(voiced), _REMEMBERED_STEPS)
        return np.asarray(colour, np.float32)


def _decibels(power: Singles) -> Singles:
    return np.asarray(10 * np.log10(power + 10 ** (_NOTHING / 10)), np.float32)


def _envelope(levels: Singles, earlier: float) -> Singles:
    """The greatest level near each step, where one that is further off counts for less."""
    drift = _DRIFT * np.arange(1, len(levels) + 1)
    before = np.maximum(np.maximum.accumulate(levels + drift), earlier) - drift
    after = np.maximum.accumulate((levels - drift)[::-1])[::-1] + drift
    return np.asarray(np.maximum(before, after), np.float32)


@lru_cache(maxsize=32)
def _analysis(rate: int) -> tuple[Singles, Singles]:
    """A window, and the triangular mel filters that give each band's share of the mean square."""
    window = np.hanning(round(_WINDOW_SECONDS * rate))
    size = 1 << (len(window) - 1).bit_length()
    mels = np.log1p(np.fft.rfftfreq(size, 1 / rate) / 700)
    edges = np.linspace(np.log1p(_LOWEST_HZ / 700), np.log1p(_HIGHEST_HZ / 700), _BANDS + 2)
    filters = np.maximum(1 - abs(mels[:, None] - edges[1:-1]) / (edges[1] - edges[0]), 0)
    return window.astype(np.float32), np.asarray(filters * 2 / (size * (window**2).sum()), np.float32)
