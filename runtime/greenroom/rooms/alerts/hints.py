"""Hints of self-harm that use none of the words in signs.toml. scripts/train_hints.py makes the weights."""

import re
from pathlib import Path

import numpy as np

from greenroom.base.arrays import Floats
from greenroom.base.command_lines import install_line
from greenroom.base.errors import GreenroomError
from greenroom.rooms.alerts.signs import plain_words

WEIGHTS_FILE = Path(__file__).with_name("hints.npy")  # One for each number of a vector, and then the bias.
_LEAST_WORDS = 3  # Fewer say too little.
_MOST_SENTENCES = 4  # Each keeps every room waiting for a millisecond or two.


class Hints:
    """The optional model that notices a hint of self-harm from a line's meaning."""

    def __init__(self) -> None:
        """The first time, it downloads a model of 23 MB."""
        try:
            from greenroom.rooms.alerts.meaning import Encoder
        except ImportError:
            raise GreenroomError(
                f"--alert-model needs the optional extra `alerts`; run {install_line('alerts')}"
            ) from None
        self._encoder = Encoder()
        self._weights: Floats = np.load(WEIGHTS_FILE)

    def of_self_harm(self, text: str) -> bool:
        """In the whole line, or in a sentence that the rest would drown."""
        sentences = sorted(re.split(r"[.!?]+\s", text), key=len)[-_MOST_SENTENCES:]
        parts = {plain_words(each) for each in (text, *sentences)}
        vectors = (self._encoder.vector(each) for each in parts if len(each.split()) >= _LEAST_WORDS)
        return any(vector @ self._weights[:-1] + self._weights[-1] > 0 for vector in vectors)
