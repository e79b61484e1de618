"""Everything that a viewer needs to draw a crowd at one moment. Nobody is posed until a viewer asks."""

from dataclasses import dataclass

import numpy as np

from greenroom.content.arrays import Floats, Ints
from greenroom.content.vocabulary import FAMILIES, NEUTRAL
from greenroom.motion.crowd import posing
from greenroom.motion.crowd.acting import CrowdActing
from greenroom.motion.crowd.library import library_of
from greenroom.motion.posing import Posed
from greenroom.motion.repertoire import Repertoire
from greenroom.stage.crowds.dress import Dress

KINDS = (*FAMILIES, NEUTRAL)
FELT, SHOWN = range(2)


@dataclass(frozen=True, slots=True, eq=False)
class CrowdFrame:
    area: tuple[float, float]  # metres along x and z
    centre: tuple[float, float]
    acting: CrowdActing
    through: float  # the share of the tick that has passed
    repertoire: Repertoire
    dress: Dress
    kind: Ints  # (felt and shown, n), among KINDS
    intensity: Floats  # (felt and shown, n)
    history: Ints  # (moments, felt and shown, KINDS) head counts; the last moment is now
    history_seconds: float  # between those moments

    @property
    def count(self) -> int:
        return len(self.acting.scale)

    @property
    def counts(self) -> Ints:
        return np.asarray(self.history[-1])

    def places(self) -> Floats:
        """(3, n): x, z and heading."""
        start, end = self.acting.start[:3], self.acting.end[:3]
        return np.asarray(start + (end - start) * self.through)

    def pose(self, who: Ints | slice = slice(None)) -> Posed:
        return posing.pose(self.acting.of(who), self.dress.build[who], library_of(self.repertoire), self.through)
