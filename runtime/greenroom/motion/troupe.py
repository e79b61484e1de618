"""What motion knows about the cast before anything happens, and what the mind tells it each tick."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from greenroom.content.arrays import Bools, Floats, Ints
from greenroom.content.looks import Look
from greenroom.motion.anatomy import Anatomy
from greenroom.motion.physique import physique
from greenroom.motion.repertoire import Repertoire
from greenroom.motion.rig import JOINT


class Troupe:
    def __init__(self, looks: Sequence[Look], marks: Floats, streams: Ints, repertoire: Repertoire) -> None:
        self.marks = marks  # (n, 3): x and z in metres, and facing in radians
        self.streams = streams
        self.repertoire = repertoire
        self.everyone = np.arange(len(looks))
        self.anatomy = Anatomy.of([physique(look.age, look.build, look.height) for look in looks])
        self.head_height = self.anatomy.rest[:, JOINT["head"], 1] * self.anatomy.scale
        self._builds = sorted({(look.age, look.build) for look in looks})
        self.build = np.array([self._builds.index((look.age, look.build)) for look in looks], dtype=int)

    @cached_property
    def arm_curves(self) -> Floats:
        """Indexed by `build`. They are fitted at the first pose, which a plain simulation never asks for."""
        return np.stack([self.repertoire.arm_curves(*build) for build in self._builds])


@dataclass(frozen=True, slots=True)
class Cues:
    tick: int
    label: Ints  # (n,), shown
    intensity: Floats  # (n,)
    fresh: Bools  # (n,), an own emotion began on this tick
    speaking: Bools  # (n,)
    focus: Ints  # (n,)
    gaze_age: Ints  # (n,), ticks
