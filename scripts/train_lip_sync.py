"""Trains the network that finds mouth shapes in sound. Needs the extras `voices` and `train`.

The speech and its labels come from three of Piper's voices, which give the time of each phoneme. Those were made from
public-domain recordings by LibriVox readers. The voice cori is left out, so that benchmarks/lip_sync.py can test on it.
"""

import tomllib
import warnings
from pathlib import Path

import numpy as np
from scipy.signal import fftconvolve
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

from greenroom.stage.voices.lip_sync.hearing import STEP_SECONDS, Hearing
from greenroom.stage.voices.lip_sync.shape_model import SHAPES, WEIGHTS_FILE
from greenroom.stage.voices.piper_voices import speak
from greenroom.stage.voices.voice_choice import Voice
from greenroom.stage.voices.voice_clips import SAMPLE_RATE

MODELS = ("en_US-john-medium", "en_US-ljspeech-medium", "en_US-john-medium", "en_US-kristin-medium")  # half are low
PACES = (0.9, 1.0, 1.15)
LINES, VERSIONS, TONES = 320, 16, 150
SPEEDS = np.geomspace(0.76, 1.32, 15)  # Playing faster raises the pitch and shrinks the throat.
PIECE_SECONDS = (0.02, 0.04, 0.04, 0.1, 0.3, 60, 60, 60)
LAYERS, PENALTY, BATCH = (128, 64), 0.05, 512
LEARNING_RATES = (0.002, 0.002, 0.002, 0.001, 0.001, 0.0005, 0.0002, 0.0001)  # one for each pass


def spoken_lines():
    texts = tomllib.loads(Path(__file__).with_name("hint_lines.toml").read_text("utf-8"))["none"][:LINES]
    voices = (Voice(MODELS[number % len(MODELS)], pace=PACES[number % len(PACES)]) for number in range(LINES))
    return [speak(voice, text)[:2] for voice, text in zip(voices, texts, strict=True)]


def tone(chance):
    """People try a mouth with a beep, which would otherwise be taken for a hum with the lips shut."""
    seconds, hertz = chance.uniform(0.2, 1.2), np.exp(chance.uniform(np.log(110), np.log(1000)))
    phase = 2 * np.pi * hertz * np.arange(round(seconds * SAMPLE_RATE)) / SAMPLE_RATE
    harmonics = range(1, chance.choice([2, 2, 2, 4, 10]))
    return 6000 * sum(np.sin(each * phase) / each for each in harmonics), ((0.0, "aa"), (seconds, "rest"))


def coloured(sound, rate, decibels):
    """`decibels` is a function of hertz."""
    size = 1 << len(sound).bit_length()
    gains = 10 ** (decibels(np.fft.rfftfreq(size, 1 / rate)) / 20)
    return np.fft.irfft(np.fft.rfft(sound, size) * gains)[: len(sound)]


def as_recorded(sound, rate, chance):
    """In some room, through some microphone, perhaps on a telephone, and at some level."""
    knots = np.geomspace(100, 8000, 9)
    if chance.random() < 0.35:
        times = np.arange(rate // 4) / rate
        echoes = chance.normal(size=len(times)) * np.exp(-times / chance.uniform(0.01, 0.05))
        echoes *= chance.uniform(0.1, 0.7) / np.linalg.norm(echoes)
        sound = sound + fftconvolve(sound, echoes)[: len(sound)]
    if chance.random() < 0.7:
        slope = chance.uniform(-8, 1)
        noise = coloured(chance.normal(size=len(sound)), rate, lambda hertz: slope * np.log2(1 + hertz / 100))
        sound = sound + noise * sound.std() / noise.std() * 10 ** (-chance.uniform(8, 45) / 20)
    tilt = chance.normal(0, 4, len(knots)) + chance.normal(0, 5) * np.linspace(-1, 1, len(knots))
    low, high = [(300, 3400), (0, 3800), (0, 5300), (0, 7000), (0, rate), (0, rate), (0, rate)][chance.integers(7)]
    sound = coloured(
        sound, rate, lambda hertz: np.interp(hertz, knots, tilt) - 35 * (hertz < low) - 80 * (hertz > high)
    )
    sound *= 10 ** (chance.uniform(-50, -10) / 20) / sound.std()
    return (np.round(sound.clip(-1, 1) * 2**15) / 2**15).astype(np.float32)


def examples(samples, visemes, chance):
    """The features are made as they are on a stage, from pieces of any length."""
    speed, before = chance.choice(SPEEDS), round(chance.choice([0, 0.05, 0.4]) * SAMPLE_RATE)
    rate, hearing = round(SAMPLE_RATE * speed), Hearing()
    sound = as_recorded(np.pad(samples / 2**15, (before, round(chance.uniform(0, 0.3) * rate))), rate, chance)
    starts, names = zip((-np.inf, "rest"), *visemes, strict=True)
    labels, size = np.array([SHAPES.index(name) for name in names]), round(chance.choice(PIECE_SECONDS) * rate)
    for first in range(0, len(sound), size):
        heard = hearing.hear(sound[first : first + size], rate)
        middles = ((heard.starts + STEP_SECONDS / 2) * rate + first - before) / SAMPLE_RATE
        if len(middles):
            yield heard.features, labels[np.searchsorted(starts, middles) - 1]


def train(lines):
    chance = np.random.default_rng(0)
    sounds = [*lines * VERSIONS, *(tone(chance) for _ in range(TONES))]
    found = [each for samples, visemes in sounds for each in examples(samples, visemes, chance)]
    features, labels = map(np.concatenate, zip(*found, strict=True))
    model = MLPClassifier(LAYERS, alpha=PENALTY, batch_size=BATCH, max_iter=1, warm_start=True)
    warnings.simplefilter("ignore", ConvergenceWarning)
    for seed, rate in enumerate(LEARNING_RATES):
        model.set_params(learning_rate_init=rate, random_state=seed).fit(features, labels)
        print(f"{len(labels):,} steps, loss {model.loss_:.3f}", flush=True)
    pairs = zip(model.coefs_, model.intercepts_, strict=True)
    np.savez_compressed(WEIGHTS_FILE, *(array.astype(np.float16) for pair in pairs for array in pair))


if __name__ == "__main__":
    train(spoken_lines())
