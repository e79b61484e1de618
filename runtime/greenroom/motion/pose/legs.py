"""Posing the hips and legs over feet that are planted or stepping."""

from dataclasses import dataclass

import numpy as np

from greenroom.base.arrays import Floats
from greenroom.base.timing import TICK
from greenroom.motion.body import quaternions as q
from greenroom.motion.body.anatomy import Anatomy
from greenroom.motion.body.rig import JOINT, both
from greenroom.motion.body.skeleton import Skeleton
from greenroom.motion.clips import channels
from greenroom.motion.easing import bump, clamp, ease, soft_cap
from greenroom.motion.planning.footwork import STEP_TICKS, Footwork

_STRAIGHTEST = 0.997
_HEEL_BEHIND_ANKLE = 0.05
_FULL_STRIDE = 0.8
_SIDES = np.array([1.0, -1.0])


@dataclass(frozen=True, slots=True)
class Feet:
    """Where the cast's feet are at one moment, in each character's own space and the reference teenager's units."""

    ankle: Floats  # (n, 2 feet, 3), a position
    yaw: Floats  # (n, 2 feet), radians
    pitch: Floats  # (n, 2 feet), radians that the heel is raised
    toe_pitch: Floats  # (n, 2 feet), radians
    swing: Floats  # (n, 2 feet), 0..1..0 through a step


def place_feet(footwork: Footwork, anatomy: Anatomy, root: Floats, legs: Floats, time: float) -> Feet:
    progress = (time / TICK - footwork.step_began) / STEP_TICKS
    travel = footwork.planted_at - footwork.lifted_from
    stride = np.minimum(q.length(travel[..., :2]) / _FULL_STRIDE, 1)
    # The foot is clear of the floor before it travels, and stops before it lands.
    still = 0.17 - 0.08 * stride
    place = footwork.lifted_from + travel * ease((progress - still) / (1 - 2 * still))[..., None] - root[:, None]
    swing = bump(progress)
    arc = swing**0.65
    heel, raised = np.moveaxis(legs[:, channels.FEET].reshape(-1, 2, 2), -1, 0)
    pitch = heel + stride * (0.62 * bump(progress / 0.7) - 0.25 * bump((progress - 0.55) / 0.55))
    lift = np.maximum(raised, 0) * (1 - arc[:, ::-1]) + (0.048 - 0.01 * stride) * arc

    # A raised heel pivots on the ball of the foot; raised toes leave the ankle over its place.
    ankle_at_rest = anatomy.rest[:, None, JOINT["leftFoot"]] * q.Y
    ball = anatomy.rest[:, None, JOINT["leftToes"]] * (0, 1, 1)
    pivoted = ball + q.rotate(q.about(q.X, np.maximum(pitch, 0)), ankle_at_rest - ball)
    pivoted[..., 1] += lift - np.sin(np.minimum(pitch, 0)) * _HEEL_BEHIND_ANKLE
    floor = np.stack([place[..., 0], np.zeros_like(lift), place[..., 1]], -1) / anatomy.scale[:, None, None]
    ankle = q.rotate(q.about(q.Y, -root[:, 2:]), floor) + q.rotate(q.about(q.Y, place[..., 2]), pivoted)
    return Feet(ankle, place[..., 2], pitch, np.where(pitch > 0, pitch * ease(lift / 0.08), pitch), swing)


def place_hips(rest: Floats, wanted: Floats, pelvis: Floats, feet: Feet, pace: Floats) -> Floats:
    """The hips lean over the standing foot during a step, and sink as far as both legs need."""
    hips = wanted.copy()
    hips[:, 0] -= (0.034 - 0.018 * pace) * (feet.swing @ _SIDES)
    sockets = q.rotate(pelvis[:, None], rest[:, both("UpperLeg")] - rest[:, :1])
    leg = _STRAIGHTEST * (rest[:, JOINT["leftUpperLeg"], 1] - rest[:, JOINT["leftFoot"], 1])[:, None]
    aside = (hips[:, None] + sockets - feet.ankle)[..., ::2]
    highest = feet.ankle[..., 1] - sockets[..., 1] + np.sqrt(np.maximum(leg**2 - q.dot(aside, aside), 0.3**2))
    for side in range(2):
        hips[:, 1] = soft_cap(hips[:, 1], highest[:, side], 0.004)
    return hips


def pose_legs(skeleton: Skeleton, feet: Feet) -> None:
    rest = skeleton.rest
    socket = skeleton.hips[:, None] + q.rotate(skeleton["hips"][:, None], rest[:, both("UpperLeg")] - rest[:, :1])
    heights = rest[:, [JOINT["leftUpperLeg"], JOINT["leftLowerLeg"], JOINT["leftFoot"]], 1:2]
    thigh, shin = heights[:, 0] - heights[:, 1], heights[:, 1] - heights[:, 2]
    span = clamp(q.length(feet.ankle - socket), 0.1 + np.abs(thigh - shin), 0.9999 * (thigh + shin))
    at_hip = np.arccos((thigh**2 + span**2 - shin**2) / (2 * thigh * span))
    at_ankle = np.arccos((shin**2 + span**2 - thigh**2) / (2 * shin * span))
    axis = q.unit(feet.ankle - socket)
    # Knees point where the feet do.
    plane = q.multiply(q.between(np.broadcast_to(-q.Y, axis.shape), axis), q.about(q.Y, feet.yaw))
    heading = q.about(q.Y, feet.yaw)
    for bone, frame, pitch in (
        ("UpperLeg", plane, -at_hip),
        ("LowerLeg", plane, at_ankle),
        ("Foot", heading, feet.pitch),
        ("Toes", heading, feet.toe_pitch),
    ):
        skeleton.rotations[:, both(bone)] = q.multiply(frame, q.about(q.X, pitch))
