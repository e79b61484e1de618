"""VRM's range maps, which say how far a model's eye bones turn for a given line of sight.

A set of ranges is (4, 2) in degrees: for outward, inward, down and up, the widest sight and the turn that it gives.
"""

import numpy as np

from greenroom.base.arrays import Floats
from greenroom.content.appearance.avatars import ImportedLook
from greenroom.content.appearance.looks import Look
from greenroom.motion.body import quaternions as q

OUTWARD, INWARD, DOWN, UP = range(4)
USUAL_RANGES = np.tile([90.0, 10.0], (4, 1))
WHOLE_RANGES = np.tile([90.0, 90.0], (4, 1))

_LEFT_IS_OUTWARD = np.array([True, False])  # for the left eye and the right


def own_ranges(look: Look) -> Floats | None:
    """None unless it is a VRM avatar: other eyes turn by the whole angle."""
    if not isinstance(look, ImportedLook):
        return None
    measures = look.avatar.measures
    if measures.eye_ranges:
        return np.array(measures.eye_ranges)
    return WHOLE_RANGES * (1, measures.eye_share) if measures.eye_share < 1 else None


def mapped_eyes(eyes: Floats, ranges: Floats) -> Floats:
    """`eyes` (..., 2, 4) are the left and right rotations against the head, and `ranges` is (..., 4, 2)."""
    x, y, z = np.moveaxis(q.rotate(eyes, q.Z), -1, 0)
    sight = np.stack([np.arctan2(-y, np.hypot(x, z)), np.arctan2(x, z)], -1)  # pitch down, and yaw to the left
    outward, inward, down, up = (ranges[..., None, way, :] for way in (OUTWARD, INWARD, DOWN, UP))
    vertical = np.where(sight[..., :1] > 0, down, up)
    horizontal = np.where((sight[..., 1:] > 0) == _LEFT_IS_OUTWARD[:, None], outward, inward)
    chosen = np.radians(np.stack([vertical, horizontal], -2))
    angles = np.clip(sight / chosen[..., 0], -1, 1) * chosen[..., 1]
    return q.multiply(q.about(q.Y, angles[..., 1]), q.about(q.X, angles[..., 0]))
