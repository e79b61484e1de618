"""Everything that a viewer needs to draw a crowd at one moment. Nobody is posed until a viewer asks."""

from dataclasses import dataclass

from greenroom.content.arrays import Floats, Ints
from greenroom.content.vocabulary import FAMILIES, NEUTRAL
from greenroom.motion.crowd import posing
from greenroom.motion.crowd.acting import CrowdActing
from greenroom.motion.crowd.library import Library
from greenroom.motion.posing import Posed
from greenroom.stage.crowds.dress import Dress

KINDS = (*FAMILIES, NEUTRAL)
FELT, SHOWN = range(2)


@dataclass(frozen=True, slots=True, eq=False)
class CrowdFrame:
    area: tuple[float, float]  # metres along x and z
    centre: tuple[float, float]
    acting: CrowdActing
    through: float  # the share of the tick that has passed
    library: Library
    dress: Dress
    kind: Ints  # (felt and shown, n), among KINDS
    intensity: Floats  # (felt and shown, n)
    counts: Ints  # (felt and shown, KINDS)
    history: Ints  # (moments, felt and shown, KINDS), the oldest first
    history_seconds: float  # between those moments

    @property
    def count(self) -> int:
        return len(self.acting.scale)

    def places(self) -> Floats:
        """(3, n): x, z and heading."""
        start, end = self.acting.start[:3], self.acting.end[:3]
        places: Floats = start + (end - start) * self.through
        return places

    def pose(self, who: Ints | slice = slice(None)) -> Posed:
        return posing.pose(self.acting.of(who), self.dress.build[who], self.library, self.through)
