"""Where a foot meets the floor."""

from greenroom.base.arrays import Floats
from greenroom.base.compiling.kernels import compiled
from greenroom.motion.body.rig import FEET, LEFT, TOES
from greenroom.motion.body.skeleton import at
from greenroom.motion.maths import rotations as r
from greenroom.motion.maths.rotations import Rotation

HEEL_BEHIND_ANKLE = 0.05
_TIP_BEYOND_BALL = 0.05
_LEAST = 0.04  # The ankle's own thickness, for a foot that lies on its side or points up.


@compiled
def ankle_height(foot: Rotation, toes: Rotation, rest: Floats) -> float:
    """How high the ankle is when a foot with these rotations just touches the floor. `rest` is (joints, 3)."""
    ankle, ball = at(rest, FEET[LEFT]), at(rest, TOES[LEFT])
    ahead = ball[2] - ankle[2]
    heel, pad = r.rotate(foot, (0.0, -ankle[1], -HEEL_BEHIND_ANKLE))[1], r.rotate(foot, (0.0, -ankle[1], ahead))[1]
    tip = r.rotate(foot, (0.0, ball[1] - ankle[1], ahead))[1] + r.rotate(toes, (0.0, -ball[1], _TIP_BEYOND_BALL))[1]
    return max(-min(heel, pad, tip), min(_LEAST, ankle[1]))
