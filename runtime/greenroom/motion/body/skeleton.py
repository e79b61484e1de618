"""Joint rotations in a character's own space, and the positions that follow from them."""

import numpy as np

from greenroom.base.arrays import Floats
from greenroom.motion.body import quaternions as q
from greenroom.motion.body.rig import JOINT, JOINTS, PARENTS

MIRROR_POINT = np.array([[1.0, 1, 1], [-1, 1, 1]])  # By side: from a left limb's space to that side's, and back.
MIRROR_ROTATION = np.array([[1.0, 1, 1, 1], [1, -1, -1, 1]])

_PARENTS = np.maximum(PARENTS, 0)
_ANCESTRY = np.eye(len(JOINTS))
for _joint in range(1, len(JOINTS)):
    _ANCESTRY[_joint] += _ANCESTRY[PARENTS[_joint]]


class Skeleton:
    """Several bodies while they are being posed.

    Index it by a joint's name for that joint's rotations. Rotations are against the character's root, not each joint's
    parent.
    """

    def __init__(self, rest: Floats, hips: Floats) -> None:
        self.rest, self.hips = rest, hips  # positions: (n, joints, 3) in the T-pose, and (n, 3) as posed
        self.rotations = np.tile(q.IDENTITY, (*rest.shape[:2], 1))  # (n, joints, 4)
        self._bones = rest - rest[:, _PARENTS]  # (n, joints, 3), from each joint's parent

    def __getitem__(self, joint: str) -> Floats:
        return self.rotations[:, JOINT[joint]]

    def __setitem__(self, joint: str, rotation: Floats) -> None:
        self.rotations[:, JOINT[joint]] = rotation

    def positions(self) -> Floats:
        """(n, joints, 3), from the rotations set so far."""
        return np.asarray(self.hips[:, None] + _ANCESTRY @ q.rotate(self.rotations[:, _PARENTS], self._bones))
