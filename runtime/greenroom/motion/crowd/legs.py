"""A crowd's hips and legs, over the feet that `gait` has planned. Lengths are the reference teenager's."""

from dataclasses import dataclass

import numpy as np

from greenroom.base.arrays import Floats
from greenroom.base.timing import TICK
from greenroom.motion.body.physique import physique
from greenroom.motion.body.rig import JOINT
from greenroom.motion.crowd import column_quaternions
from greenroom.motion.crowd.crowd_motion import CrowdMotionState
from greenroom.motion.easing import bump, ease, mix, soft_cap

_REST = physique("adult", "average").rest
_HIP, _KNEE, _ANKLE, _TOES = (
    float(_REST[JOINT["left" + each], 1]) for each in ("UpperLeg", "LowerLeg", "Foot", "Toes")
)
_THIGH, _SHIN, _BALL = _HIP - _KNEE, _KNEE - _ANKLE, float(_REST[JOINT["leftToes"], 2])
_STRAIGHTEST = 0.994 * (_THIGH + _SHIN)
_HEEL_BEHIND_ANKLE = 0.05
_DEEPEST_CROUCH = 0.52  # the least height of a hip over its ankle


@dataclass(frozen=True, slots=True)
class Feet:
    """Where a crowd's feet are at one moment, in each body's own space."""

    ankle: Floats  # (3, 2 feet, n), a position
    yaw: Floats  # (2 feet, n), radians
    pitch: Floats  # (2 feet, n), radians that the heel is raised
    toe_pitch: Floats  # (2 feet, n), radians
    swing: Floats  # (2 feet, n), 0..1..0 through a step


def place_feet(
    state: CrowdMotionState, root: Floats, through: float, running: Floats, heel: Floats, raised: Floats
) -> Feet:
    """`heel` and `raised` are what the legs' clips ask for."""
    progress = (through * TICK - state.lift) / (state.land - state.lift)
    travel = mix(state.aimed_at, state.lands_at, through) - state.lifted_from
    x, z, yaw = state.lifted_from + travel * ease((progress - 0.04) / 0.92) - root[:3, None]
    sine, cosine = np.sin(root[2]) / state.scale, np.cos(root[2]) / state.scale
    x, z = x * cosine - z * sine, x * sine + z * cosine
    swing = bump(progress)
    arc = np.sqrt(swing + 0.01) - 0.1
    # The heel peels off as the body passes over the foot, and a foot that reaches ahead lands on it.
    pitch = heel + 0.95 * ease((-z - 0.08) / 0.42) - 0.28 * ease((z - 0.1) / 0.22) * (1 - 0.6 * running)
    pitch += 0.6 * running * swing * ease(0.5 - 2 * z)
    kick = running * arc * (0.07 + 0.2 * ease(0.55 - 1.4 * z))  # A runner's heel comes up behind.
    lift = raised * (1 - arc[::-1]) + 0.05 * arc + kick

    tipped = np.maximum(pitch, 0)
    rise = (_ANKLE - _TOES) * np.cos(tipped) + _BALL * np.sin(tipped)
    ahead = (_ANKLE - _TOES) * np.sin(tipped) + _BALL * (1 - np.cos(tipped))
    height = _TOES + rise + lift - np.sin(np.minimum(pitch, 0)) * _HEEL_BEHIND_ANKLE
    ankle = np.array([x + ahead * np.sin(yaw), height, z + ahead * np.cos(yaw)])
    return Feet(ankle, yaw, pitch, np.where(pitch > 0, pitch * ease(lift / 0.08), pitch), swing)


def place_hips(wanted: Floats, sockets: Floats, feet: Feet) -> Floats:
    """They sink as far as a standing leg needs. `sockets`, (3, 2, n), are the hip joints from the hips."""
    hips = wanted.copy()
    aside = hips[:, None] + sockets - feet.ankle
    upright = np.sqrt(np.maximum(_STRAIGHTEST**2 - aside[0] ** 2 - aside[2] ** 2, _DEEPEST_CROUCH**2))
    # A foot in the air lets go of them gradually, or they would spring up as it lifts.
    for highest, swing in zip(feet.ankle[1] - sockets[1] + upright, feet.swing, strict=True):
        hips[1] = mix(soft_cap(hips[1], highest, 0.02), hips[1], swing * (2 - swing))
    return hips


def pose_legs(sockets: Floats, feet: Feet) -> Floats:
    """The thighs, shins, feet and toes as (4, 4 bones, 2 sides, n), given the hip joints' places."""
    line = feet.ankle - sockets
    span, longest = np.maximum(column_quaternions.length(line), 0.1), 0.9995 * (_THIGH + _SHIN)
    # A knee would snap straight, so a foot in the air gives up some of its reach.
    span = mix(np.minimum(span, longest), soft_cap(span, longest - 0.012, 0.07), ease(4 * feet.swing))
    at_hip = np.arccos((_THIGH**2 + span**2 - _SHIN**2) / (2 * _THIGH * span))
    at_ankle = np.arccos((_SHIN**2 + span**2 - _THIGH**2) / (2 * _SHIN * span))
    x, y, z = column_quaternions.unit(line)
    heading = column_quaternions.about(1, feet.yaw)
    plane = column_quaternions.multiply(
        column_quaternions.unit(np.array([-z, 0 * x, x, 1 - y])),
        column_quaternions.about(1, 0.7 * np.tanh(feet.yaw / 0.7)),
    )
    pitches = column_quaternions.about(0, np.array([-at_hip, at_ankle, feet.pitch, feet.toe_pitch]))
    return column_quaternions.multiply(np.stack([plane, plane, heading, heading], 1), pitches)
