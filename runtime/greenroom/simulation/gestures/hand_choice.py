"""Which hand leads a gesture that is left to choose."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

from greenroom.content.animation.gestures import gesture_shapes
from greenroom.motion.body.rig import LEFT, RIGHT
from greenroom.motion.clips.timed_gestures import Gesturing, uses_hands
from greenroom.motion.maths.ramps import DEGREE, wrap
from greenroom.motion.planning.composition import ARMS, NEWEST

if TYPE_CHECKING:
    from greenroom.simulation.simulation import Simulation

_EITHER_HAND_WITHIN, _ACROSS_WITHIN = 20 * DEGREE, 50 * DEGREE  # of straight ahead


def leading_side(simulation: "Simulation", who: int, gesture: Gesturing, others: Sequence[Gesturing]) -> int:
    """The free one, or that on the target's side, or else the one that is up already."""
    acting, shape, yaw = simulation.state.acting, gesture_shapes()[gesture.name], 0.0
    if shape.aim and gesture.point:
        x, z, facing = acting.footwork.root[who].tolist()
        yaw = wrap(math.atan2(gesture.point[0] - x, gesture.point[2] - z) - facing)
    elif shape.aim:
        yaw = float(acting.gaze.aim[who])
    if acting.holding.prop[who]:
        return LEFT if shape.with_prop and (yaw > _ACROSS_WITHIN or not shape.aim) else RIGHT
    if abs(yaw) > _EITHER_HAND_WITHIN:
        return LEFT if yaw > 0 else RIGHT
    for other in reversed(others):
        if uses_hands(other.name) and other.start <= gesture.start < other.end:
            return other.sides[0]
    return RIGHT if acting.composition.mirrored[who, ARMS, NEWEST] else LEFT
