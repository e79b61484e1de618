"""Everything that a viewer needs to draw a crowd at one moment. Nobody is posed until a viewer asks."""

from dataclasses import dataclass

import numpy as np

from greenroom.base.arrays import Floats, Ints
from greenroom.content.psychology.vocabulary import FAMILIES, NEUTRAL
from greenroom.motion.clips.clip_library import ClipLibrary
from greenroom.motion.crowd import posing
from greenroom.motion.crowd.baked_clips import baked_clips_of
from greenroom.motion.crowd.crowd_motion import CrowdMotionState
from greenroom.motion.pose.world import Posed
from greenroom.stage.frames.crowd.outfits import Outfits

KINDS = (*FAMILIES, NEUTRAL)
FELT, SHOWN = range(2)


@dataclass(frozen=True, slots=True, eq=False)
class CrowdFrame:
    """A crowd at one moment, as viewers draw it: its motion, its outfits and its emotions."""

    area: tuple[float, float]  # metres along x and z
    centre: tuple[float, float]
    motion: CrowdMotionState
    through: float  # the share of the tick that has passed
    clip_library: ClipLibrary
    outfits: Outfits
    kind: Ints  # (felt and shown, n), among KINDS
    intensity: Floats  # (felt and shown, n), 0..1
    history: Ints  # (moments, felt and shown, KINDS) head counts; the last moment is now
    history_seconds: float  # between those moments

    @property
    def count(self) -> int:
        return len(self.motion.scale)

    @property
    def counts(self) -> Ints:
        return np.asarray(self.history[-1])

    def places(self) -> Floats:
        """(3, n): x, z and heading."""
        start, end = self.motion.start[:3], self.motion.end[:3]
        return np.asarray(start + (end - start) * self.through)

    def pose(self, who: Ints | slice = slice(None)) -> Posed:
        return posing.pose(
            self.motion.of(who), self.outfits.build[who], baked_clips_of(self.clip_library), self.through
        )
