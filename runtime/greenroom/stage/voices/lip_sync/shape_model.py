"""A small neural network that says how likely each mouth shape is. scripts/train_lip_sync.py fits it.

It was fitted to speech from Piper's voices ljspeech, john and kristin, which were themselves made from LibriVox
readers' public-domain recordings.
"""

from functools import cache
from pathlib import Path

import numpy as np

from greenroom.motion.clips.speech_tracks import REST
from greenroom.stage.voices.lip_sync.hearing import Heard, Singles

SHAPES = (REST, "aa", "ee", "ih", "oh", "ou", "mbp", "fv", "th", "ss", "sh", "nn")
WEIGHTS_FILE = Path(__file__).with_name("weights.npz")
_SILENCE = -70.0  # decibels of full scale


def chances(heard: Heard) -> Singles:
    """(steps, SHAPES). Each row sums to 1."""
    *hidden, (weights, biases) = _layers()
    values = heard.features
    for inner_weights, inner_biases in hidden:
        values = np.maximum(values @ inner_weights + inner_biases, 0)
    values = values @ weights + biases
    odds = np.exp(values - values.max(axis=1, keepdims=True))
    odds[heard.levels < _SILENCE] = np.arange(len(SHAPES)) == SHAPES.index(REST)
    return np.asarray(odds / odds.sum(axis=1, keepdims=True), np.float32)


@cache
def _layers() -> list[tuple[Singles, Singles]]:
    with np.load(WEIGHTS_FILE) as file:
        arrays = [file[name].astype(np.float32) for name in file.files]
    return list(zip(arrays[::2], arrays[1::2], strict=True))
