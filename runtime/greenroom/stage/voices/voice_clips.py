"""The sound of a spoken line."""

import wave
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from greenroom.motion.clips.speech_tracks import Visemes

SAMPLE_RATE = 24_000


@dataclass(frozen=True, slots=True)
class VoiceClip:
    """The sound of one line in a WAV file, with the mouth shapes that go with it."""

    file: str
    seconds: float
    visemes: Visemes  # Empty if the text had nothing to say.
    word_times: tuple[float, ...] = ()  # The second at which each word of the text begins.

    def samples(self) -> NDArray[np.int16]:
        with wave.open(self.file) as sound:
            return np.frombuffer(sound.readframes(sound.getnframes()), np.int16)


def write_sound(path: Path, samples: NDArray[np.int16]) -> None:
    with wave.open(str(path), "wb") as sound:
        sound.setparams((1, samples.itemsize, SAMPLE_RATE, len(samples), "NONE", ""))
        sound.writeframes(samples.tobytes())


def take_from(data: dict[str, Any]) -> VoiceClip:
    visemes = tuple((start, name) for start, name in data["visemes"])
    return VoiceClip(data["file"], float(data["seconds"]), visemes, tuple(data["word_times"]))
