"""Comparing the shapes and word times that are found in a sound with the true ones."""

import io
import wave

import numpy as np

from greenroom.content.animation.faces import FACE_CHANNELS, faces
from greenroom.content.protocol.events import More
from greenroom.content.protocol.sounds import sound_of
from greenroom.stage.voices.lip_sync.following import LipSync

STEP = 0.02


def wav_of(samples, rate):
    file = io.BytesIO()
    with wave.open(file, "wb") as sound:
        sound.setparams((1, 2, rate, len(samples), "NONE", ""))
        sound.writeframes(np.asarray(samples).clip(-32768, 32767).astype("<i2").tobytes())
    return file.getvalue()


def by_loudness(samples, rate):
    """The baseline knows the whole sound's level. Its shapes and thresholds did best on Piper's training voices."""
    step = round(STEP * rate)
    loudness = samples[: len(samples) // step * step].reshape(-1, step).std(axis=1) / samples.std()
    shapes = np.array(["rest", "nn", "ih"])[np.digitize(loudness, (0.03, 1.0))]
    return [(number * step / rate, str(shape)) for number, shape in enumerate(shapes)]


def by_model(samples, rate, text="", seconds=None):
    """The visemes and word times of a sound that comes whole, or after its text in pieces of so many seconds."""
    lip_sync, size, visemes, word_times = LipSync(), round(seconds * rate) if seconds else len(samples), [], []
    for first in range(0, len(samples), size):
        audio = sound_of(wav_of(samples[first : first + size], rate))
        piece = More(type="more", character="ana", audio=audio, text="" if seconds else text)
        piece = lip_sync.timed(piece, text, is_last=first + size >= len(samples))
        visemes += [(first / rate + time, shape) for time, shape in piece.visemes]
        word_times += [first / rate + time for time in piece.word_times]
    return visemes, word_times


def shapes_at(visemes, times):
    starts, shapes = zip((-1.0, "rest"), *visemes, strict=True)
    return np.array(shapes)[np.searchsorted(starts, times, "right") - 1]


def face_of(shapes):
    table = {name: [getattr(shape, channel) for channel in FACE_CHANNELS] for name, shape in faces().visemes.items()}
    return np.array([table[shape] for shape in shapes])


def likeness(found, true, lengths):
    """Each argument has an item for each line."""
    times = [np.arange(0.005, seconds, 0.01) for seconds in lengths]
    ours, theirs = (np.concatenate(list(map(shapes_at, each, times))) for each in (found, true))
    face, true_face, jaw = face_of(ours), face_of(theirs), FACE_CHANNELS.index("mouth_open")
    return {
        "same shape": float((ours == theirs).mean()),
        "jaw": float(np.corrcoef(face[:, jaw], true_face[:, jaw])[0, 1]),
        "face error": float(np.linalg.norm(face - true_face, axis=1).mean()),
        "lips shut": float(np.isin(ours[theirs == "mbp"], ("mbp", "rest")).mean()),
        "changes a second": float((ours[1:] != ours[:-1]).sum() / sum(lengths)),
    }
