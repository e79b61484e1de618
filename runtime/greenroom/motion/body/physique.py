"""One body's measurements in the T-pose. Meshes are built to them and hands are placed by them."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from greenroom.base.arrays import Floats
from greenroom.content.appearance.builds import Build, builds
from greenroom.motion.body.rig import FINGERS, JOINT, JOINTS, finger_joints

# The measurements in this module are those of a reference teenager, which `scale` brings to each height.
_CHIN = 1.258
_SKULL_CENTRE_ABOVE_CHIN = 0.145
_SKULL_TOP_ABOVE_CENTRE = 0.152
HEAD_RADII = np.array([0.128, 0.150, 0.132])  # An ellipsoid close to the bare head, without its nose.
UPPER_ARM, FOREARM = 0.235, 0.21
PALM_HALF_THICKNESS = 0.016
# Height, half width, half depth, and how much the belly counts, of the clothed torso's elliptical sections.
_TORSO = np.array(
    [
        [0.72, 0.146, 0.096, 0.0],
        [0.80, 0.150, 0.106, 0.4],
        [0.90, 0.136, 0.100, 1.0],
        [0.99, 0.126, 0.094, 0.8],
        [1.08, 0.132, 0.098, 0.2],
        [1.16, 0.126, 0.078, 0.0],
        [1.22, 0.060, 0.052, 0.0],
    ]
)
# From the wrist: each finger's knuckle (along, forward) and its length.
_KNUCKLES = {
    "Index": (0.072, 0.028, 0.064),
    "Middle": (0.075, 0.009, 0.070),
    "Ring": (0.074, -0.010, 0.065),
    "Little": (0.070, -0.028, 0.052),
}
_THUMB = np.array([[0.014, -0.004, 0.014], [0.036, -0.012, 0.040], [0.056, -0.016, 0.054], [0.074, -0.018, 0.064]])


@dataclass(frozen=True, slots=True, eq=False)
class Physique:
    """One body's measurements in the T-pose.

    Lengths are the reference teenager's, and `scale` turns them into metres.
    """

    scale: float
    rest: Floats  # (joints, 3), positions
    fingertips: Floats  # (5, 3), the left hand's, from the thumb
    head_centre: Floats  # (3,)
    head_size: float  # a factor on HEAD_RADII
    torso: Floats  # (sections, 3): height, half width, half depth, from the hips up
    limbs: float  # a factor on the girth of arms and legs


@lru_cache(maxsize=256)
def physique(age: str, build: str, height: float | None = None) -> Physique:
    """`height` is the top of the skull in metres; by default the usual one for the age."""
    grown, shape = builds().ages[age], builds().builds[build]
    centre = np.array([0.0, _CHIN + _SKULL_CENTRE_ABOVE_CHIN * grown.head, 0.005])
    joints, fingertips = _left_and_centre_joints(shape, centre, grown.head)
    rest = np.zeros((len(JOINTS), 3))
    for name, position in joints.items():
        rest[JOINT[name]] = position
        if name.startswith("left"):
            rest[JOINT[name.replace("left", "right")]] = np.multiply(position, (-1, 1, 1))
    belly = 1 + (shape.belly - 1) * _TORSO[:, 3]
    width, depth = _TORSO[:, 1] * shape.girth * belly**0.5, _TORSO[:, 2] * shape.girth * belly * grown.plumpness
    torso = np.stack([_TORSO[:, 0], width, depth], 1)
    scale = (height or grown.height) / float(centre[1] + _SKULL_TOP_ABOVE_CENTRE * grown.head)
    return Physique(scale, rest, fingertips, centre, grown.head, torso, shape.limbs * grown.plumpness)


def _left_and_centre_joints(shape: Build, head_centre: Floats, head: float) -> tuple[dict[str, Floats], Floats]:
    hip = 0.08 * shape.hips
    shoulder = np.array([0.148 * shape.shoulders, 1.148, -0.005])
    wrist = np.add(shoulder, (UPPER_ARM + FOREARM, 0, 0))
    places = {
        "hips": (0, 0.80, 0),
        "spine": (0, 0.90, 0),
        "chest": (0, 1.00, 0),
        "upperChest": (0, 1.10, 0),
        "neck": (0, 1.22, -0.008),
        "head": (0, 1.30, -0.008),
        "leftEye": head_centre + head * np.array([0.055, -0.006, 0.095]),
        "jaw": head_centre + head * np.array([0, -0.045, 0.0]),
        "leftUpperLeg": (hip, 0.77, 0),
        "leftLowerLeg": (hip, 0.43, 0),
        "leftFoot": (hip, 0.085, 0),
        "leftToes": (hip, 0.022, 0.095),
        "leftShoulder": (0.03, 1.17, -0.005),
        "leftUpperArm": shoulder,
        "leftLowerArm": np.add(shoulder, (UPPER_ARM, 0, 0)),
        "leftHand": wrist,
    }
    joints = {name: np.asarray(place, dtype=float) for name, place in places.items()}
    fingertips = []
    for finger in FINGERS:
        if finger == "Thumb":
            points = wrist + _THUMB
        else:
            along, forward, reach = _KNUCKLES[finger]
            points = wrist + np.array([[along + reach * share, 0, forward] for share in (0, 0.42, 0.73, 1)])
        joints.update(zip(finger_joints("left", finger), points, strict=False))
        fingertips.append(points[-1])
    return joints, np.array(fingertips)
