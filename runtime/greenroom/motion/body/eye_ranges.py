"""VRM's range maps, which say how far a model's eye bones turn for a given line of sight.

A set of ranges is (4, 2) in degrees: for outward, inward, down and up, the widest sight and the turn that it gives.
"""

import numpy as np

from greenroom.base.arrays import Floats
from greenroom.base.compiling.kernels import compiled
from greenroom.content.animation.faces import EYE_PITCH_DEGREES, EYE_YAW_DEGREES
from greenroom.content.appearance.avatars import ImportedLook
from greenroom.content.appearance.looks import Look
from greenroom.motion.body.rig import LEFT
from greenroom.motion.maths import rotations as r
from greenroom.motion.maths import vectors as v
from greenroom.motion.maths.ramps import DEGREE, within
from greenroom.motion.maths.rotations import Rotation

EYE_LIMITS = np.radians([EYE_PITCH_DEGREES, EYE_YAW_DEGREES])
OUTWARD, INWARD, DOWN, UP = range(4)
USUAL_RANGES = np.tile([90.0, 10.0], (4, 1))
WHOLE_RANGES = np.tile([90.0, 90.0], (4, 1))


def own_ranges(look: Look) -> Floats | None:
    """None unless it is a VRM avatar: other eyes turn by the whole angle."""
    if not isinstance(look, ImportedLook):
        return None
    measures = look.avatar.measures
    if measures.eye_ranges:
        return np.array(measures.eye_ranges)
    return WHOLE_RANGES * (1, measures.eye_share) if measures.eye_share < 1 else None


@compiled
def mapped_eye(eye: Rotation, side: int, ranges: Floats) -> Rotation:
    """`eye` and the result are rotations against the head."""
    pitch, yaw = v.pitch_and_yaw(r.rotate(eye, v.Z))
    vertical, horizontal = DOWN if pitch > 0 else UP, OUTWARD if (yaw > 0) == (side == LEFT) else INWARD
    pitch = within(pitch / DEGREE / ranges[vertical, 0], 1.0) * ranges[vertical, 1] * DEGREE
    yaw = within(yaw / DEGREE / ranges[horizontal, 0], 1.0) * ranges[horizontal, 1] * DEGREE
    return r.from_pitch_and_yaw(pitch, yaw)
