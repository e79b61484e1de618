"""Plain tones, as the sound of a line."""

import base64
import io
import wave

import numpy as np

RATE = 24_000


def tone(seconds, hertz=440, rate=RATE):
    return 0.5 * np.sin(2 * np.pi * hertz * np.arange(round(seconds * rate)) / rate)


def audio(samples, rate=RATE):
    """As an event holds it."""
    with wave.open(data := io.BytesIO(), "wb") as file:
        file.setparams((1, 2, rate, 0, "NONE", ""))
        file.writeframes((samples * 32767).astype("<i2").tobytes())
    return base64.b64encode(data.getvalue()).decode()


def sounded(samples, character="lisa", rate=RATE, **more):
    return {"type": "say", "character": character, "audio": audio(samples, rate), **more}


def in_chunks(samples, size, character="lisa", rate=RATE, **more):
    """The events of an open line, each with `size` samples."""
    first, *rest = (samples[start : start + size] for start in range(0, len(samples), size))
    pieces = [{"type": "more", "character": character, "audio": audio(each, rate)} for each in rest]
    end = {"type": "more", "character": character, "end": True}
    return [sounded(first, character, rate, open=True, **more), *pieces, end]


def breaks(samples, hertz=440, rate=RATE):
    """The places at which a tone clicks or is silent. Each sample of a pure tone follows from the two before it."""
    surprise = samples[2:] - 2 * np.cos(2 * np.pi * hertz / rate) * samples[1:-1] + samples[:-2]
    is_silent = np.abs(samples[2:]) + np.abs(samples[:-2]) < 0.01
    return np.flatnonzero((np.abs(surprise) > 0.005) | is_silent)


def hums_and_pauses(lengths, rate):
    """16-bit samples with no header. The seconds in `lengths` are of a buzzing vowel and of silence by turns."""
    is_voiced = np.concatenate([[number % 2 == 0] * round(seconds * rate) for number, seconds in enumerate(lengths)])
    time = np.arange(len(is_voiced)) / rate
    samples = sum(np.sin(2 * np.pi * 120 * n * time) / (1 + abs(120 * n - 750) / 200) for n in range(1, 25))
    return (samples * is_voiced * 3000).astype("<i2").tobytes()
