"""Small WAV files for lines that bring their own sound."""

import base64
import io
import wave

import numpy as np


def hum(seconds, rate=16_000):
    """A WAV file of a buzzing vowel."""
    time = np.arange(round(seconds * rate)) / rate
    samples = sum(np.sin(2 * np.pi * 120 * n * time) / (1 + abs(120 * n - 750) / 200) for n in range(1, 25))
    with io.BytesIO() as file:
        with wave.open(file, "wb") as sound:
            sound.setparams((1, 2, rate, 0, "NONE", ""))
            sound.writeframes((samples * 3000).astype("<i2").tobytes())
        return file.getvalue()


def audio(seconds):
    return base64.b64encode(hum(seconds)).decode()
