"""Which joints move each vertex. Weights depend on place alone, so layers of clothing move together."""

from collections.abc import Sequence

import numpy as np

from greenroom.base.arrays import Floats
from greenroom.bodies.people.curves import mix, ramp
from greenroom.motion.body.physique import FOREARM, UPPER_ARM
from greenroom.motion.body.rig import JOINT, JOINTS

Link = tuple[str, float, float]  # a joint, and where it starts and finishes taking over from the one before


def rigid(joint: str) -> Floats:
    return np.asarray(np.eye(len(JOINTS))[JOINT[joint]])


def chain(places: Floats, first: str, links: Sequence[Link]) -> Floats:
    weights = np.tile(rigid(first), (len(places), 1))
    for joint, start, end in links:
        weights = mix(weights, rigid(joint), ramp(start, end, places)[:, None])
    return weights


def hair_weights(points: Floats) -> Floats:
    """In the head's own space. Long hair lies on the shoulders, and only partly follows the head."""
    return chain(points[:, 1], "head", [("upperChest", -0.07, -0.27)])


def arm_weights(along: Floats) -> Floats:
    """For the left arm, by distance from the shoulder."""
    elbow, wrist = UPPER_ARM, UPPER_ARM + FOREARM
    links = [("leftLowerArm", elbow - 0.048, elbow + 0.048), ("leftHand", wrist - 0.022, wrist + 0.014)]
    return chain(along, "leftUpperArm", links)


def body_weights(points: Floats, skirt: float = 0) -> Floats:
    """For all but the arms. Cloth that hangs within `skirt` of the middle follows both legs, and neither foot."""
    x, y, z = points.T
    spine = [("spine", 0.83, 0.95), ("chest", 0.94, 1.06), ("upperChest", 1.04, 1.14)]
    weights = chain(y, "hips", spine)
    collarbone = ramp(0.04, 0.14, np.abs(x)) * ramp(1.03, 1.16, y)
    shoulder = np.where(x[:, None] > 0, rigid("leftShoulder"), rigid("rightShoulder"))
    weights = mix(weights, shoulder, collarbone[:, None])
    # The neck leans forward from its root, so the throat and nape begin at different heights.
    weights = mix(weights, chain(y, "neck", [("head", 1.25, 1.32)]), ramp(1.205, 1.26, y + 0.2 * z)[:, None])

    knee = 0.055 if skirt else 0.04
    links = [("LowerLeg", 0.43 + knee, 0.43 - knee), *([] if skirt else [("Foot", 0.125, 0.06)])]
    left, right = (
        chain(y, f"{side}UpperLeg", [(side + bone, start, end) for bone, start, end in links])
        for side in ("left", "right")
    )
    shared = skirt or mix(0.001, 0.07, ramp(0.58, 0.72, y))
    legs = mix(right, left, ramp(-shared, shared, x)[:, None])
    # The seat stays with the hips further down than the lap does.
    return mix(weights, legs, ramp(0.80, 0.68, y - 0.12 * z)[:, None])
