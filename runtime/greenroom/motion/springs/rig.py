"""One body's springs as the arrays that the solver takes."""

from typing import NamedTuple

import numpy as np

from greenroom.base.arrays import Bools1, Floats, Floats1, Floats2, Floats3, Ints1, Ints2
from greenroom.content.appearance.springs import CARRIERS, NO_JOINT, Springs

# Under less drag a joint would still be swinging when the run-up to a seek is over, and would show the seek.
LEAST_DRAG = 0.05
WALL = np.inf


class SpringRig(NamedTuple):
    """One body's spring joints and colliders, in metres.

    Its points are each joint's head and tail, and then the two ends of each collider.
    """

    carriers: Ints2  # (points, CARRIERS), the rig's joints that carry each point
    shares: Floats2  # (points, CARRIERS), which add up to 1
    offsets: Floats3  # (points, CARRIERS, 3), from each of those joints, in the T-pose
    parents: Ints1  # (joints,), as are the next seven; `SpringJoint` describes them
    centres: Ints1
    stiffness: Floats1  # metres a second, gained in each step
    gravity: Floats2  # (joints, 3), likewise
    drag: Floats1
    air: Floats1
    widest: Floats1  # the cosine of the angle
    keeps_side: Bools1
    clearances: Floats2  # (joints, colliders), 0 where the two do not meet, or WALL


def spring_rig(springs: Springs, rest: Floats, metres: float) -> SpringRig:
    """`rest` (55, 3) is the body's T-pose in the springs' unit, which is `metres` long."""
    joints = springs.joints
    pairs = [*((joint.head, joint.tail) for joint in joints), *springs.colliders]
    points = [point for pair in pairs for point in pair]
    carriers, shares = np.zeros((len(points), CARRIERS), np.int64), np.zeros((len(points), CARRIERS))
    for row, point in enumerate(points):
        carriers[row, : len(point.on)], shares[row, : len(point.on)] = zip(*point.on, strict=True)
    clearances = np.zeros((len(joints), len(springs.colliders)))
    for row, joint in enumerate(joints):
        for collider, clearance in joint.clearances:
            clearances[row, collider] = clearance
        clearances[row, list(joint.walls)] = WALL
    return SpringRig(
        carriers=carriers,
        shares=shares / shares.sum(1, keepdims=True),
        offsets=(np.reshape([point.at for point in points], (-1, 1, 3)) - rest[carriers]) * metres,
        parents=np.array([joint.parent for joint in joints], np.int64),
        centres=np.array([NO_JOINT if joint.centre is None else joint.centre for joint in joints], np.int64),
        stiffness=np.array([joint.stiffness for joint in joints], float) * metres,
        gravity=np.array([joint.gravity for joint in joints], float).reshape(-1, 3) * metres,
        drag=np.array([max(joint.drag, LEAST_DRAG) for joint in joints], float),
        air=np.array([joint.air for joint in joints], float),
        widest=np.cos(np.radians([joint.widest for joint in joints])),
        keeps_side=np.array([joint.keeps_side for joint in joints], bool),
        clearances=clearances * metres,
    )
