"""One body's springs as time passes. They are moved on by its poses at fixed times, so a frame rate changes nothing."""

import numpy as np

from greenroom.base.arrays import Floats
from greenroom.motion.springs.rig import SpringRig
from greenroom.motion.springs.solver import STEPS_PER_SECOND, BodyPose, swing

SAMPLES_PER_SECOND = 30

_STEPS_PER_SAMPLE = STEPS_PER_SECOND / SAMPLES_PER_SECOND
_SETTLING_STEPS = 90.0


class SwingingBody:
    """Where one body's spring joints are, and how they are moving, at its latest sample."""

    def __init__(self, rig: SpringRig, pose: BodyPose) -> None:
        """They begin as they would hang if the body had long been still."""
        self.rig, self._pose = rig, pose
        self._tails = np.zeros((len(rig.parents), 2, 3))
        self._points = np.zeros((3, len(rig.carriers), 3))
        self._moves = np.zeros((len(rig.parents), 2, 4))
        swing(rig, pose, pose, _SETTLING_STEPS, True, self._tails, self._points, self._moves)

    def follow(self, pose: BodyPose) -> None:
        """Move on to the next sample."""
        swing(self.rig, self._pose, pose, _STEPS_PER_SAMPLE, False, self._tails, self._points, self._moves)
        self._pose = pose

    def moves(self, pose: BodyPose, seconds: float) -> Floats:
        """The solver's result for a pose that comes `seconds` after the latest sample. Nothing is changed."""
        moves = np.zeros_like(self._moves)
        swing(self.rig, self._pose, pose, seconds * STEPS_PER_SECOND, False, self._tails.copy(), self._points, moves)
        return moves
