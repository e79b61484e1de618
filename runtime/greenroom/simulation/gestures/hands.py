"""Which hand leads a gesture that is left to choose, and how far it has room to reach."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

from greenroom.content.animation.gestures import gesture_shapes
from greenroom.motion.body.rig import LEFT, RIGHT
from greenroom.motion.clips.timed_gestures import Gesturing, uses_hands
from greenroom.motion.maths.ramps import DEGREE, clamp, wrap
from greenroom.motion.maths.vectors import Vector
from greenroom.motion.planning.composition import ARMS, NEWEST

if TYPE_CHECKING:
    from greenroom.simulation.simulation import Simulation

_EITHER_HAND_WITHIN, _ACROSS_WITHIN = 20 * DEGREE, 50 * DEGREE  # of straight ahead
_IN_THE_WAY_WITHIN, _ARM_AND_BODY, _HAND_AND_BODY = 0.42, 1.05, 0.55  # metres, between the middles of two bodies
_LEAST_REACH = 0.35


def leading_side(
    simulation: "Simulation", who: int, gesture: Gesturing, others: Sequence[Gesturing], is_spare: bool
) -> int:
    """The free one, or that on the target's side, or else the one that is up already.

    With `is_spare`, it is the one that the clip has less use for.
    """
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
    return RIGHT if acting.composition.mirrored[who, ARMS, NEWEST] != is_spare else LEFT


def reach_toward(simulation: "Simulation", who: int, point: Vector) -> float:
    """The share of a full reach that stops short of anyone in the way."""
    places = simulation.errands.places().tolist()
    way = complex(point[0], point[2]) - places[who]
    others = [(places[other] - places[who]) / (way / abs(way) if way else 1) for other in simulation.model.on_stage]
    room = min(
        (each.real for each in others if each.real > 0 and abs(each.imag) < _IN_THE_WAY_WITHIN), default=math.inf
    )
    return clamp((room - _HAND_AND_BODY) / (_ARM_AND_BODY - _HAND_AND_BODY), _LEAST_REACH, 1.0)
