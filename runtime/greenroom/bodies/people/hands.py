"""Hands, and as much of the arms as the sleeves leave bare."""

import numpy as np

from greenroom.base.arrays import Floats
from greenroom.bodies.people.curves import mix, profile, ramp, squircle, turn, vectors
from greenroom.bodies.people.fitting import Fitting
from greenroom.bodies.people.surfaces import SKIN, Surface, join, loft, paired, tube
from greenroom.bodies.people.weights import arm_weights, chain
from greenroom.motion.body.physique import FOREARM, PALM_HALF_THICKNESS, UPPER_ARM
from greenroom.motion.body.quaternions import Y, length, unit
from greenroom.motion.body.rig import FINGERS, finger_joints

_WRIST = UPPER_ARM + FOREARM
# Distance from the shoulder, half thickness and half width.
_ARM = ((0.06, 0.035, 0.035), (0.15, 0.034, 0.035), (0.235, 0.029, 0.030), (0.29, 0.031, 0.033), (0.41, 0.020, 0.023))
_ARM_RINGS = np.array([0.07, 0.12, 0.17, 0.195, 0.21, 0.223, 0.235, 0.247, 0.26, 0.275, 0.3, 0.33, 0.37, 0.41])
# The same, from the wrist.
_PALM = np.array(
    [
        (-0.016, 0.0180, 0.0215),
        (0.0, 0.0170, 0.0230),
        (0.018, PALM_HALF_THICKNESS, 0.0310),
        (0.042, PALM_HALF_THICKNESS - 0.001, 0.0375),
        (0.064, 0.0130, 0.0390),
        (0.076, 0.0100, 0.0365),
        (0.082, 0.0002, 0.0290),
    ]
)


def make_hands(fitting: Fitting, sleeve: float) -> Surface:
    hand = join([_arm(fitting, sleeve), *(_finger(fitting, index) for index in range(len(FINGERS)))])
    past_wrist = hand.points[:, 0] - _WRIST
    skin = fitting.colour("skin")
    # Palms are paler than dark skin, and fingertips are warmer than any.
    palm = ramp(-0.01, 0.02, past_wrist) * ramp(0.1, -0.7, hand.normals[:, 1])
    colour = mix(skin, np.maximum(skin, (0.5, 0.27, 0.18)), 0.55 * palm[:, None])
    colour = colour * mix(1.0, np.array([1, 0.86, 0.82]), ramp(0.06, 0.14, past_wrist)[:, None])
    return paired(fitting.on_arm(hand.having(colour=colour, finish=SKIN, shading=0.6)))


def _arm(fitting: Fitting, sleeve: float) -> Surface:
    along = _ARM_RINGS[sleeve - 0.07 < _ARM_RINGS]
    rows = np.vstack([np.column_stack([along, profile(_ARM, along)]), _PALM + np.array([_WRIST, 0, 0])])
    x, thickness, width = rows.T[..., None]
    girth = mix(fitting.body.limbs, 1.0, ramp(_WRIST - 0.04, _WRIST + 0.03, x))
    angles = turn(fitting.around(16))
    sine, cosine = mix(np.array(squircle(angles))[:, None], np.array(squircle(angles, 3))[:, None], x > _WRIST + 0.02)
    arm = loft(vectors(x, thickness * girth * cosine, width * girth * sine))
    return arm.having(weights=arm_weights(arm.points[:, 0]))


def _finger(fitting: Fitting, index: int) -> Surface:
    names = finger_joints("left", FINGERS[index])
    joints: Floats = np.array([*map(fitting.joint, names), fitting.body.fingertips[index]])
    joints = joints - fitting.joint("leftUpperArm")
    reach = np.concatenate([[0], np.cumsum(length(np.diff(joints, axis=0)))])
    _, middle, last, tip = reach
    knuckles = [middle - 0.005, middle + 0.005, last - 0.004, last + 0.004] if fitting.fineness == 1 else [middle, last]
    stops = np.array([-0.016, -0.007, 0.006, *knuckles, tip - 0.006, tip - 0.001, tip + 0.0015])
    root = joints[0] - (joints[1] - joints[0]) * 0.016 / middle
    path = profile(np.column_stack([[-0.016, *reach[:3], tip + 0.0015], np.vstack([root, joints])]), stops)
    girths = (0.0155, 0.0128, 0.0108) if index == 0 else (0.0112, 0.0102, 0.0088)
    radius = np.interp(stops, [0, middle, tip], girths) * (0.92 if FINGERS[index] == "Little" else 1)
    radius[[0, -2, -1]] *= (0.3, 0.68, 0.02)
    around = fitting.around(8)
    links = [(name, at - blur, at + blur) for name, at, blur in zip(names, reach, (0.01, 0.007, 0.006), strict=False)]
    finger, along = tube(path, Y, radius, around), np.repeat(stops, around)
    # Lighting the root as the palm is lit hides the join.
    merged = ramp(0.03 if index == 0 else 0.012, 0.0, along)[:, None]
    palm = unit(finger.points * (0, 1 / 0.016**2, 1 / 0.034**2))
    return finger.facing(mix(finger.normals, palm, 0.85 * merged)).having(weights=chain(along, "leftHand", links))
