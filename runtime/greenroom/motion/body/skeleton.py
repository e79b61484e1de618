"""Bodies while they are being posed: their joints' rotations, and the positions that follow from those."""

from typing import NamedTuple

import numpy as np

from greenroom.base.arrays import Floats, Floats3, Ints, Ints1
from greenroom.base.compiling.kernels import compiled
from greenroom.motion.body.rig import HIPS, JOINTS, PARENTS
from greenroom.motion.maths import rotations as r
from greenroom.motion.maths import vectors as v
from greenroom.motion.maths.rotations import Rotation
from greenroom.motion.maths.vectors import Vector

EVERY_JOINT = len(JOINTS)


class Skeleton(NamedTuple):
    """One body's rows of `Skeletons`."""

    rest: Floats  # (joints, 3)
    positions: Floats  # (joints, 3)
    rotations: Floats  # (joints, 4)


class Skeletons(NamedTuple):
    """Several bodies, each in its own space and the reference teenager's units.

    Rotations are against that space, and not each joint's parent. Only the hips' position is always up to date.
    """

    rest: Floats3  # (bodies, joints, 3), positions in the T-pose
    body: Ints1  # (n,), which of those each has
    positions: Floats3  # (n, joints, 3)
    rotations: Floats3  # (n, joints, 4)


def unposed(rest: Floats, body: Ints) -> Skeletons:
    return Skeletons(rest, body, np.empty((len(body), EVERY_JOINT, 3)), np.empty((len(body), EVERY_JOINT, 4)))


@compiled
def skeleton_of(skeletons: Skeletons, who: int) -> Skeleton:
    return Skeleton(skeletons.rest[skeletons.body[who]], skeletons.positions[who], skeletons.rotations[who])


@compiled
def at(points: Floats, joint: int) -> Vector:
    """A joint's row of `rest` or `positions`."""
    return points[joint, 0], points[joint, 1], points[joint, 2]


@compiled
def bone(points: Floats, start: int, end: int) -> Vector:
    return points[end, 0] - points[start, 0], points[end, 1] - points[start, 1], points[end, 2] - points[start, 2]


@compiled
def place(points: Floats, joint: int, point: Vector) -> None:
    points[joint, 0], points[joint, 1], points[joint, 2] = point


@compiled
def turn_of(rotations: Floats, joint: int) -> Rotation:
    return rotations[joint, 0], rotations[joint, 1], rotations[joint, 2], rotations[joint, 3]


@compiled
def set_turn(rotations: Floats, joint: int, rotation: Rotation) -> None:
    rotations[joint, 0], rotations[joint, 1], rotations[joint, 2], rotations[joint, 3] = rotation


@compiled
def add_turn(rotations: Floats, joint: int, turn: Rotation) -> None:
    """Turns a joint further. Its children do not follow."""
    set_turn(rotations, joint, r.multiply(turn, turn_of(rotations, joint)))


@compiled
def update_positions(skeleton: Skeleton, stop: int) -> None:
    """From the hips' position and the rotations, for the joints before `stop`."""
    rest, positions, rotations = skeleton
    for joint in range(HIPS + 1, stop):
        parent = PARENTS[joint]
        place(
            positions,
            joint,
            v.add(at(positions, parent), r.rotate(turn_of(rotations, parent), bone(rest, parent, joint))),
        )


@compiled
def carried(skeleton: Skeleton, joint: int, point: Vector) -> Vector:
    """Where a joint takes a point of the T-pose."""
    offset = v.subtract(point, at(skeleton.rest, joint))
    return v.add(at(skeleton.positions, joint), r.rotate(turn_of(skeleton.rotations, joint), offset))


@compiled
def carried_back(skeleton: Skeleton, joint: int, point: Vector) -> Vector:
    """The inverse of `carried`."""
    offset = v.subtract(point, at(skeleton.positions, joint))
    return v.add(at(skeleton.rest, joint), r.rotate(r.inverse(turn_of(skeleton.rotations, joint)), offset))
