"""A left arm's inverse kinematics, in the upper chest's frame. A right arm is solved as its mirror image.

The elbow is placed by a swivel angle and the hand by wrist angles, because angles blend between clips without the
flips that blended directions suffer.
"""

from dataclasses import dataclass

import numpy as np

from greenroom.base.arrays import Floats
from greenroom.motion.body import quaternions as q
from greenroom.motion.body.physique import FOREARM, UPPER_ARM
from greenroom.motion.easing import clamp, ease, soft_cap, wrap

# The swivel is measured from a frame carried here by the shortest turn from this direction. Its opposite, the one
# direction where that frame is undefined, points through the spine.
_EASIEST = q.unit(np.array([0.8, 0.1, 0.6]))
_TO_EASIEST = q.multiply(q.between(q.X, _EASIEST), q.about(q.X, -np.pi / 2))
_LONGEST = 0.997 * (UPPER_ARM + FOREARM)
_SHORTEST, _CROWDED = 0.11, 0.19
# Twist, bend toward the back of the hand, and bend toward the thumb.
_WRIST_LOW, _WRIST_HIGH = np.radians([-115, -65, -40]), np.radians([125, 80, 32])


@dataclass(frozen=True, slots=True)
class Arm:
    """A solved left arm, in the upper chest's frame and the reference teenager's units."""

    upper: Floats  # (..., 4), the upper arm's rotation
    lower: Floats  # (..., 4), the forearm's rotation before its twist
    elbow: Floats  # (..., 3), a position
    wrist: Floats  # (..., 3), a position
    elbow_travel: Floats  # (..., 3), how the elbow moves per radian of swivel


def _carried(axis: Floats) -> Floats:
    return q.multiply(q.between(np.broadcast_to(_EASIEST, axis.shape), axis), _TO_EASIEST)


def swivel_toward(shoulder: Floats, wrist: Floats, elbow_direction: Floats) -> Floats:
    local = q.rotate(q.inverse(_carried(q.unit(wrist - shoulder))), elbow_direction)
    return np.asarray(np.arctan2(local[..., 1], -local[..., 2]))


def reach(shoulder: Floats, wrist: Floats, swivel: Floats) -> Arm:
    """A target that is too far or too near is approached along the line to it."""
    line = wrist - shoulder
    # A wrist that passed through the shoulder would spin the arm, so it passes in front.
    line = line + _EASIEST * (_SHORTEST * ease(1 - q.length(line) / _CROWDED))[..., None]
    axis = q.unit(line)
    span = -soft_cap(-soft_cap(q.length(line), _LONGEST, 0.02), -_SHORTEST, 0.03)
    at_shoulder = np.arccos((UPPER_ARM**2 + span**2 - FOREARM**2) / (2 * UPPER_ARM * span))
    at_wrist = np.arccos(clamp((FOREARM**2 + span**2 - UPPER_ARM**2) / (2 * FOREARM * span), -1, 1))
    plane = q.multiply(_carried(axis), q.about(q.X, swivel))
    upper, lower = q.multiply(plane, q.about(q.Y, np.stack([at_shoulder, -at_wrist])))
    bone = q.rotate(upper, q.X * UPPER_ARM)
    return Arm(upper, lower, shoulder + bone, shoulder + axis * span[..., None], q.cross(axis, bone))


def wrist_angles(lower: Floats, fingers: Floats, palm: Floats) -> Floats:
    """The nearest that a wrist can come to pointing the fingers and palm these ways, as (..., 3)."""
    along, facing = q.rotate(q.inverse(lower), np.stack([q.unit(fingers), palm]))
    facing = q.rotate(q.between(along, np.broadcast_to(q.X, along.shape)), facing)
    twist = wrap(np.arctan2(-facing[..., 2], -facing[..., 1]))
    along = q.rotate(q.about(q.X, -clamp(twist, _WRIST_LOW[0], _WRIST_HIGH[0])), along)
    angles = np.stack([twist, np.arctan2(along[..., 1], along[..., 0]), np.arcsin(clamp(along[..., 2], -1, 1))], -1)
    return clamp(angles, _WRIST_LOW, _WRIST_HIGH)


def wrist_nudged(lower: Floats, angles: Floats, fingers: Floats, palm: Floats, share: Floats) -> Floats:
    """`angles` moved toward those directions. Unlike `wrist_angles`, it is continuous however far off they are."""
    along, facing = q.rotate(q.inverse(hand_rotation(lower, angles)), np.stack([fingers, palm]))
    turn = np.stack([-facing[..., 2], along[..., 1], along[..., 2]], -1)
    return clamp(angles + turn * share, _WRIST_LOW, _WRIST_HIGH)


def hand_rotation(lower: Floats, angles: Floats) -> Floats:
    twist, bend, sideways = angles[..., 0], angles[..., 1], angles[..., 2]
    level = np.cos(sideways)
    swing = np.stack([0 * bend, -np.sin(sideways), level * np.sin(bend), 1 + level * np.cos(bend)], -1)
    return q.multiply(q.multiply(lower, q.about(q.X, twist)), q.unit(swing))


def collarbone(angles: Floats) -> Floats:
    """A left collarbone's rotation from (..., 2): raised, and brought forward."""
    return q.multiply(q.about(q.Y, -angles[..., 1]), q.about(q.Z, angles[..., 0]))
