"""A video's lines mixed into one track, a piece at a time."""

from collections import deque
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from greenroom.stage.frames import resampling
from greenroom.stage.frames.resampling import REACH_SECONDS, SAMPLE_RATE
from greenroom.stage.output.video_plan import VideoSound

_FADE_SAMPLES = SAMPLE_RATE // 100  # A line that is cut off would otherwise click.


class Mixer:
    """Mixes the sounds of a video's lines into one track."""

    def __init__(self, sounds: Iterable[VideoSound]) -> None:
        """`sounds` are in the order that they begin."""
        self.position = 0  # samples read
        self._coming = deque(sounds)
        self._heard: list[VideoSound] = []

    def read_to(self, end: int) -> NDArray[np.float32]:
        seconds = end / SAMPLE_RATE
        while self._coming and self._coming[0].began - REACH_SECONDS < seconds:
            self._heard.append(self._coming.popleft())
        mixed = np.zeros(end - self.position, np.float32)
        for each in self._heard:
            resampling.add(each.sound, each.began, samples := np.zeros_like(mixed), self.position)
            left = each.until * SAMPLE_RATE - np.arange(self.position, end)
            mixed += samples * (left / _FADE_SAMPLES).clip(0, 1)
        self._heard = [
            each for each in self._heard if min(each.began + each.sound.seconds + REACH_SECONDS, each.until) > seconds
        ]
        self.position = end
        return mixed.clip(-1, 1)
