"""Choosing one shape for each step, so that the mouth follows the likeliest shapes without flickering."""

from dataclasses import dataclass, field
from functools import cache

import numpy as np

from greenroom.content.animation.faces import FACE_CHANNELS, faces
from greenroom.motion.clips.speech_tracks import REST
from greenroom.stage.voices.lip_sync.hearing import Singles
from greenroom.stage.voices.lip_sync.shape_model import SHAPES

_CHANGE_COST = 1.5  # the natural logarithm of the odds against a change
_CAUTION = 2.5  # the cost of each unit by which a shape is expected to be off, so that doubt gives a mild one
_LEAST_STEPS = 2
_LEAST_CHANCE = 1e-6
# Lips that fail to close are noticed at once, while nn is common and looks like little.
_WEIGHTS = np.array([{"mbp": 4.0, "fv": 1.5, "nn": 0.7}.get(shape, 1.0) for shape in SHAPES])


@dataclass(slots=True)
class ShapeChoice:
    """A Viterbi search that goes on from piece to piece. A snapshot holds it as JSON."""

    scores: list[float] = field(default_factory=lambda: [0.0] * len(SHAPES))  # of the best path to each shape
    shape: str = REST
    held: int = _LEAST_STEPS

    def follow(self, chances: Singles) -> list[str]:
        scores, earlier = np.array(self.scores), np.empty(chances.shape)
        risks = chances @ _distances() / chances.sum(axis=1, keepdims=True)
        for step, fit in enumerate(np.log(chances * _WEIGHTS + _LEAST_CHANCE) - _CAUTION * risks):
            earlier[step] = scores
            scores = np.maximum(scores, scores.max() - _CHANGE_COST) + fit
        self.scores = (scores - scores.max()).tolist()
        bests, changes = earlier.argmax(axis=1), earlier < earlier.max(axis=1, keepdims=True) - _CHANGE_COST
        path = [int(scores.argmax())]
        for step in range(len(chances) - 1, 0, -1):
            path.append(bests[step] if changes[step, path[-1]] else path[-1])
        return [self._held(SHAPES[shape]) for shape in reversed(path)]

    def _held(self, wanted: str) -> str:
        if wanted != self.shape and self.held >= _LEAST_STEPS:
            self.shape, self.held = wanted, 0
        self.held += 1
        return self.shape


@cache
def _distances() -> Singles:
    """(SHAPES, SHAPES): how unlike each two look."""
    looks = np.array([[getattr(faces().visemes[shape], channel) for channel in FACE_CHANNELS] for shape in SHAPES])
    return np.asarray(np.linalg.norm(looks[:, None] - looks, axis=2), np.float32)
