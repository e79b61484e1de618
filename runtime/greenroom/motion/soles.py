"""Where a foot meets the floor, on the reference teenager."""

import numpy as np

from greenroom.content.arrays import Floats
from greenroom.motion import quaternions as q

_BALL_JOINT = np.array([0.0, -0.063, 0.095])
_HEEL_AND_BALL = np.array([[0.0, -0.085, -0.05], [0.0, -0.085, 0.095]])
_TOE_TIP = np.array([0.0, -0.022, 0.05])
_LEAST = 0.04  # The ankle's own thickness, for a foot that lies on its side or points up.


def ankle_height(foot: Floats, toes: Floats) -> Floats:
    """How high the ankle is when a foot with these rotations just touches the floor."""
    sole = q.rotate(foot[..., None, :], _HEEL_AND_BALL)[..., 1].min(-1)
    tip = (q.rotate(foot, _BALL_JOINT) + q.rotate(toes, _TOE_TIP))[..., 1]
    return np.asarray(np.maximum(-np.minimum(sole, tip), _LEAST))
