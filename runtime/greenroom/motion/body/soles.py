"""Where a foot meets the floor."""

import numpy as np

from greenroom.base.arrays import Floats
from greenroom.motion.body import quaternions as q
from greenroom.motion.body.physique import physique
from greenroom.motion.body.rig import JOINT

_HEEL, _TOE_TIP = -0.05 * q.Z, 0.05 * q.Z  # from under the ankle, and from under the ball
_LEAST = 0.04  # The ankle's own thickness, for a foot that lies on its side or points up.


def ankle_height(foot: Floats, toes: Floats, rest: Floats | None = None) -> Floats:
    """How high the ankle is when a foot with these rotations just touches the floor.

    `rest` (..., joints, 3) broadcasts with them, and is the reference teenager's by default.
    """
    rest = physique("teen", "average").rest if rest is None else rest
    ankle, ball = rest[..., JOINT["leftFoot"], :], rest[..., JOINT["leftToes"], :]
    to_ball = (ball - ankle) * (0, 1, 1)
    heel, pad = q.rotate(foot, _HEEL - ankle * q.Y), q.rotate(foot, to_ball - ball * q.Y)
    tip = q.rotate(foot, to_ball) + q.rotate(toes, _TOE_TIP - ball * q.Y)
    lowest = np.minimum(np.minimum(heel, pad), tip)[..., 1]
    return np.asarray(np.maximum(-lowest, np.minimum(_LEAST, ankle[..., 1])))
