"""One character's random numbers, for the few choices that a conversation makes."""

from functools import lru_cache

import numpy as np

from greenroom.base import randomness
from greenroom.simulation.model import Model


class Chance:
    """The same purpose and occasion always give the same number."""

    def __init__(self, model: Model, who: int) -> None:
        self._stream = int(model.motion.streams[who])

    def draw(self, purpose: str, occasion: int) -> float:
        """From 0 to 1."""
        return _uniform(self._stream, purpose, occasion)

    def between(self, bounds: tuple[float, float], purpose: str, occasion: int) -> float:
        return bounds[0] + (bounds[1] - bounds[0]) * self.draw(purpose, occasion)

    def side(self, purpose: str, occasion: int) -> float:
        return 1.0 if self.draw(purpose, occasion) < 0.5 else -1.0


@lru_cache(maxsize=1024)  # A choice is asked for again on every tick that it lasts.
def _uniform(stream: int, purpose: str, occasion: int) -> float:
    return float(randomness.uniform(np.array([stream], np.uint64), purpose, occasion)[0])
