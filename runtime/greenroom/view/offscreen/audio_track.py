"""A video's lines mixed into one track, a piece at a time."""

from collections import deque
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from greenroom.stage.output.video_plan import Sound
from greenroom.stage.voices.voice_clips import SAMPLE_RATE

_FULL_SCALE = 2**15
_FADE_SAMPLES = SAMPLE_RATE // 100  # A line that is cut off would otherwise click.


class Mixer:
    """Mixes the voices of a video's lines into one track. Only the lines being heard are in memory."""

    def __init__(self, sounds: Iterable[Sound]) -> None:
        """`sounds` are in the order that they begin."""
        self.position = 0  # samples read
        self._coming = deque(sounds)
        self._heard: list[tuple[int, NDArray[np.float32]]] = []

    def read_to(self, end: int) -> NDArray[np.float32]:
        while self._coming and (first := round(self._coming[0].began * SAMPLE_RATE)) < end:
            self._heard.append((first, _samples(self._coming.popleft())))
        mixed = np.zeros(end - self.position, np.float32)
        for first, samples in self._heard:
            piece = samples[max(self.position - first, 0) : end - first]
            offset = max(first - self.position, 0)
            mixed[offset : offset + len(piece)] += piece
        self._heard = [(first, samples) for first, samples in self._heard if first + len(samples) > end]
        self.position = end
        return mixed.clip(-1, 1)


def _samples(sound: Sound) -> NDArray[np.float32]:
    samples = sound.clip.samples()[: round((sound.until - sound.began) * SAMPLE_RATE)]
    fade = np.minimum(np.arange(len(samples), 0, -1) / _FADE_SAMPLES, 1)
    return np.asarray(samples * fade / _FULL_SCALE, np.float32)
