"""A left arm and its wrist, in the upper chest's frame. A right arm is worked out as its mirror image.

The elbow is placed by a swivel angle and the hand by wrist angles, because angles blend between clips without the
flips that blended directions suffer.
"""

import math
from typing import NamedTuple

from greenroom.base.arrays import Floats
from greenroom.base.compiling.kernels import compiled
from greenroom.motion.body import two_bone_ik
from greenroom.motion.body.physique import FOREARM, UPPER_ARM
from greenroom.motion.body.rig import LEFT, SHOULDERS, UPPER_ARMS
from greenroom.motion.body.skeleton import at, bone
from greenroom.motion.body.two_bone_ik import NO_POLE, Limb, Reach
from greenroom.motion.maths import rotations as r
from greenroom.motion.maths import vectors as v
from greenroom.motion.maths.ramps import DEGREE, clamp, ease, within, wrap
from greenroom.motion.maths.rotations import Rotation
from greenroom.motion.maths.vectors import Vector

# The swivel is measured from a frame carried here by the shortest turn from this direction. Its opposite, the one
# direction where that frame is undefined, points through the spine.
_EASIEST = v.unit((0.8, 0.1, 0.6))
_TO_EASIEST = r.multiply(r.between(v.X, _EASIEST), r.about(v.X, -math.pi / 2))
_REACH = Reach(nearest=0.11, near_softness=0.03, farthest=0.997 * (UPPER_ARM + FOREARM), far_softness=0.02)
_CROWDED = 0.19  # A wrist that is nearer than this to the shoulder is moved aside.
# A wrist's angles are its twist, its bend toward the back of the hand, and its bend toward the thumb.
_WRIST_LOW, _WRIST_HIGH = v.scale((-115, -65, -40), DEGREE), v.scale((125, 80, 32), DEGREE)


class Arm(NamedTuple):
    """A solved left arm, in the upper chest's frame and the reference teenager's units."""

    upper: Rotation
    lower: Rotation  # before the forearm's twist
    elbow: Vector
    wrist: Vector
    elbow_travel: Vector  # how the elbow moves per radian of swivel


@compiled
def reach(shoulder: Vector, wrist: Vector, swivel: float) -> Arm:
    line = v.subtract(wrist, shoulder)
    # A wrist that passed through the shoulder would spin the arm, so it passes in front.
    line = v.add_scaled(line, _EASIEST, _REACH.nearest * ease(1 - v.length(line) / _CROWDED))
    axis = v.unit(line)
    frame = r.multiply(_frame_along(axis), r.about(v.X, swivel))
    straight = Limb(v.scale(axis, UPPER_ARM), v.scale(axis, FOREARM), r.rotate(frame, v.DOWN))
    solved = two_bone_ik.solve(straight, line, NO_POLE, 1.0, _REACH)
    upper_arm = r.rotate(solved.upper, straight.upper)
    upper, lower = r.multiply(solved.upper, frame), r.multiply(solved.lower, frame)
    return Arm(upper, lower, v.add(shoulder, upper_arm), v.add(shoulder, solved.end), v.cross(axis, upper_arm))


@compiled
def swivel_toward(shoulder: Vector, wrist: Vector, elbow_direction: Vector) -> float:
    local = r.rotate(r.inverse(_frame_along(v.unit(v.subtract(wrist, shoulder)))), elbow_direction)
    return math.atan2(local[1], -local[2])


@compiled
def wrist_angles(lower: Rotation, fingers: Vector, palm: Vector) -> Vector:
    """The nearest that a wrist can come to pointing the fingers and palm these ways."""
    along = r.rotate(r.inverse(lower), v.unit(fingers))
    facing = r.rotate(r.between(along, v.X), r.rotate(r.inverse(lower), palm))
    twist = wrap(math.atan2(-facing[2], -facing[1]))
    along = r.rotate(r.about(v.X, -clamp(twist, _WRIST_LOW[0], _WRIST_HIGH[0])), along)
    return _limited((twist, math.atan2(along[1], along[0]), math.asin(within(along[2], 1.0))))


@compiled
def wrist_nudged(lower: Rotation, angles: Vector, fingers: Vector, palm: Vector, share: float) -> Vector:
    """`angles` moved toward those directions. Unlike `wrist_angles`, it is continuous however far off they are."""
    into_hand = r.inverse(r.multiply(lower, wrist_turn(angles)))
    along, facing = r.rotate(into_hand, fingers), r.rotate(into_hand, palm)
    return _limited(v.add_scaled(angles, (-facing[2], along[1], along[2]), share))


@compiled
def wrist_turn(angles: Vector) -> Rotation:
    """The hand's rotation against `Arm.lower`."""
    twist, bend, sideways = angles
    level = math.cos(sideways)
    swing = r.unit((0.0, -math.sin(sideways), level * math.sin(bend), 1 + level * math.cos(bend)))
    return r.multiply(r.about(v.X, twist), swing)


@compiled
def collarbone(raised: float, forward: float) -> Rotation:
    return r.multiply(r.about(v.Y, -forward), r.about(v.Z, raised))


@compiled
def shoulder_of(rest: Floats, collarbone: Rotation) -> Vector:
    return v.add(at(rest, SHOULDERS[LEFT]), r.rotate(collarbone, bone(rest, SHOULDERS[LEFT], UPPER_ARMS[LEFT])))


@compiled
def _frame_along(axis: Vector) -> Rotation:
    return r.multiply(r.between(_EASIEST, axis), _TO_EASIEST)


@compiled
def _limited(angles: Vector) -> Vector:
    low, high = _WRIST_LOW, _WRIST_HIGH
    return clamp(angles[0], low[0], high[0]), clamp(angles[1], low[1], high[1]), clamp(angles[2], low[2], high[2])
