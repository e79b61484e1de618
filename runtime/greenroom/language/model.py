"""The trained model that reads lines which no rule settles. It gives linear scores over hashed features.

scripts/train_detector.py writes its file.
"""

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from greenroom.language.features import Place, features
from greenroom.language.words.lexicon import DATA
from greenroom.language.words.normalising import Line

MODEL_FILE = DATA / "model.npz"
KINDS = ("anger", "disgust", "fear", "joy", "sadness", "surprise", "neutral")
# GoEmotions' finer labels, which the model tells apart within a class.
SHADES = {
    "anger": ("anger", "annoyance", "disapproval"),
    "joy": ("joy", "admiration", "approval", "caring", "gratitude", "love", "optimism", "pride", "relief"),
    "sadness": ("sadness", "disappointment", "embarrassment", "remorse"),
    "surprise": ("surprise", "realization", "confusion", "curiosity"),
}
SHADE_NAMES = tuple(shade for shades in SHADES.values() for shade in shades)
STEP = 1 / 40  # What one unit of a stored weight is worth.
_SHARPNESS = 2.7  # Turns margins into probabilities that matched accuracy on the tuning rows.
_REGISTER_SHARPNESS = 3.0


@dataclass(frozen=True, slots=True)
class Reading:
    """The trained model's scores for one line, and its best finer label within each class of emotion."""

    scores: dict[str, float]  # by class, as logarithms of odds
    shades: dict[str, str]  # the best within each class that has them

    def chances(self, votes: Mapping[str, float]) -> dict[str, float]:
        odds = {kind: math.exp(score + votes.get(kind, 0)) for kind, score in self.scores.items()}
        total = sum(odds.values())
        return {kind: each / total for kind, each in odds.items()}


@dataclass(frozen=True, slots=True)
class Model:
    """The trained model's weights, with a row for each hashed feature.

    The columns are the classes as written comments use them, the classes as speech uses them, how much a line is like a
    comment, and the finer labels. Sums are of integers, so they are the same on every machine.
    """

    hashes: NDArray[np.uint32]  # (features,), sorted
    salience: NDArray[np.uint8]  # (features,)
    weights: NDArray[np.int8]  # (features, columns)
    biases: NDArray[np.float64]  # (columns,)

    def read(self, line: Line, hidden: Collection[Place] = ()) -> Reading:
        words, pieces = features(line, hidden)
        wanted = np.fromiter(words | pieces, np.uint32)
        rows = np.searchsorted(self.hashes, wanted) % len(self.hashes)
        rows = rows[self.hashes[rows] == wanted]
        values = self.salience[rows].astype(np.int64)
        length = math.sqrt(int(values @ values)) or 1.0
        margins = ((values @ self.weights[rows]) * (STEP / length) + self.biases).tolist()
        count = len(KINDS)
        comment_like = 1 / (1 + math.exp(-_REGISTER_SHARPNESS * margins[2 * count]))
        scores = {
            kind: _SHARPNESS * (comment_like * margins[at] + (1 - comment_like) * margins[count + at])
            for at, kind in enumerate(KINDS)
        }
        by_shade = dict(zip(SHADE_NAMES, margins[2 * count + 1 :], strict=True))
        return Reading(scores, {kind: max(shades, key=by_shade.__getitem__) for kind, shades in SHADES.items()})


@cache
def model() -> Model:
    with np.load(MODEL_FILE, allow_pickle=False) as stored:
        return Model(stored["hashes"], stored["salience"], stored["weights"].T.copy(), stored["biases"])
