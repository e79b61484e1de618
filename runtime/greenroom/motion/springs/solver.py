"""Stepping one body's spring joints, by the Verlet scheme of VRMC_springBone 1.0.

A joint's result is how it differs from the skinned body: a turn in the world's axes, about its head. The meshes
therefore keep their weights on the rig's 55 joints, and are whole without springs. `air`, `widest`, `keeps_side` and
`walls` are our additions to the specification.
"""

import math
from typing import NamedTuple

from greenroom.base.arrays import Floats2, Floats3
from greenroom.base.compiling.kernels import compiled, kernel
from greenroom.content.appearance.springs import CARRIERS, NO_JOINT
from greenroom.motion.body.rig import JOINT
from greenroom.motion.maths import rotations as r
from greenroom.motion.maths import vectors as v
from greenroom.motion.maths.vectors import Vector
from greenroom.motion.springs.rig import WALL, SpringRig

STEPS_PER_SECOND = 60  # Drag is a share for each step, so a step's length is fixed.

# The rows of the arrays below.
TAIL, EARLIER_TAIL = range(2)
TURN, SHIFT = range(2)
START, END, NOW = range(3)

_HIPS = JOINT["hips"]
_OPPOSITE = -0.9999  # Beyond this cosine, a turn has no axis.


class BodyPose(NamedTuple):
    """One body's 55 joints in the world."""

    positions: Floats2  # (55, 3), metres
    rotations: Floats2  # (55, 4)


@kernel
def swing(
    rig: SpringRig,
    start: BodyPose,
    end: BodyPose,
    steps: float,
    from_rest: bool,
    tails: Floats3,
    points: Floats3,
    moves: Floats3,
) -> None:
    """Move `tails` (joints, 2, 3) on while the body goes from one pose to another. `points` (3, points, 3) is scratch.

    The last step may be a part of one, or nothing. After such a step the tails can be shown, but not moved on again.
    `moves` (joints, 2, 4) gets each joint's turn about the hips, and the shift that follows it.
    """
    for point in range(len(rig.carriers)):
        v.write(points[START, point], _carried(rig, point, start))
        v.write(points[END, point], _carried(rig, point, end))
    if from_rest:
        for joint in range(len(tails)):
            v.write(tails[joint, TAIL], v.read(points[START, 2 * joint + 1], 0))
            v.write(tails[joint, EARLIER_TAIL], v.read(points[START, 2 * joint + 1], 0))
    done = was = 0.0
    while was < 1:
        part = steps - done if steps - done < 1 else 1.0
        done += 1
        share = done / steps if done < steps else 1.0
        for point in range(len(rig.carriers)):
            v.write(points[NOW, point], v.mix(v.read(points[START, point], 0), v.read(points[END, point], 0), share))
        hips = v.mix(v.read(start.positions[_HIPS], 0), v.read(end.positions[_HIPS], 0), share)
        for joint in range(len(tails)):
            if rig.centres[joint] != NO_JOINT:
                _move_with_centre(tails[joint], rig.centres[joint], start, end, was, share)
            _step_joint(rig, joint, part, share - was, hips, tails[joint], points, moves)
        was = share


@compiled
def _carried(rig: SpringRig, point: int, pose: BodyPose) -> Vector:
    place = v.ZERO
    for each in range(CARRIERS):
        carrier = rig.carriers[point, each]
        offset = r.rotate(r.read(pose.rotations[carrier]), v.read(rig.offsets[point, each], 0))
        place = v.add_scaled(place, v.add(v.read(pose.positions[carrier], 0), offset), rig.shares[point, each])
    return place


@compiled
def _move_with_centre(tails: Floats2, centre: int, start: BodyPose, end: BodyPose, was: float, share: float) -> None:
    first, last = r.read(start.rotations[centre]), r.read(end.rotations[centre])
    turn = r.multiply(r.blend(first, last, share), r.inverse(r.blend(first, last, was)))
    here, there = v.read(start.positions[centre], 0), v.read(end.positions[centre], 0)
    for row in range(len(tails)):
        offset = v.subtract(v.read(tails[row], 0), v.mix(here, there, was))
        v.write(tails[row], v.add(v.mix(here, there, share), r.rotate(turn, offset)))


@compiled
def _step_joint(
    rig: SpringRig, joint: int, part: float, way: float, hips: Vector, tails: Floats2, points: Floats3, moves: Floats3
) -> None:
    """It takes `part` of a step, in which the body goes `way` of the way from its start to its end."""
    parent, inherited, shift = rig.parents[joint], r.IDENTITY, v.ZERO
    if parent != NO_JOINT:
        inherited, shift = r.read(moves[parent, TURN]), v.read(moves[parent, SHIFT], 0)
    from_hips = v.subtract(v.read(points[NOW, 2 * joint], 0), hips)
    moved = v.add(r.rotate(inherited, from_hips), shift)
    head = v.add(hips, moved)
    bone = r.rotate(inherited, v.subtract(v.read(points[NOW, 2 * joint + 1], 0), v.read(points[NOW, 2 * joint], 0)))
    length, resting = v.length(bone), v.unit(bone)

    tail, drag = v.read(tails[TAIL], 0), rig.drag[joint]
    pull = v.add_scaled(v.read(rig.gravity[joint], 0), resting, rig.stiffness[joint])
    free = v.add_scaled(tail, v.subtract(tail, v.read(tails[EARLIER_TAIL], 0)), part * (1 - drag))
    free = v.add_scaled(free, pull, part / STEPS_PER_SECOND)
    carried = v.subtract(v.read(points[END, 2 * joint + 1], 0), v.read(points[START, 2 * joint + 1], 0))
    free = v.add_scaled(free, carried, way * drag * (1 - rig.air[joint]))
    direction = _within_cone(v.unit(v.subtract(free, head)), resting, rig.widest[joint])
    direction = _clear_of_colliders(rig, joint, points[NOW], head, length, direction)
    if v.dot(direction, resting) < _OPPOSITE:
        direction = resting

    v.write(tails[EARLIER_TAIL], tail)
    v.write(tails[TAIL], v.add_scaled(head, direction, length))
    turn = r.multiply(r.between(resting, direction), inherited)
    r.write(moves[joint, TURN], turn)
    v.write(moves[joint, SHIFT], v.subtract(moved, r.rotate(turn, from_hips)))


@compiled
def _clear_of_colliders(
    rig: SpringRig, joint: int, points: Floats2, head: Vector, length: float, direction: Vector
) -> Vector:
    posed = v.read(points[2 * joint + 1], 0)
    for collider in range(len(rig.clearances[joint])):
        clearance, ends = rig.clearances[joint, collider], 2 * (len(rig.parents) + collider)
        if clearance > 0:
            first, second = v.read(points[ends], 0), v.read(points[ends + 1], 0)
            place = v.add_scaled(head, direction, length)
            # Measured from the posed tail, a collider is the whole plane that touches it on that side.
            origin = posed if rig.keeps_side[joint] or clearance == WALL else place
            away = _from_segment(origin, first, second)
            outward = v.unit(away)
            room = 0.0 if clearance == WALL else v.length(away) - clearance
            depth = -room - v.dot(v.subtract(place, origin), outward)
            if depth > 0:
                direction = v.unit(v.subtract(v.add_scaled(place, outward, depth), head))
    return direction


@compiled
def _within_cone(direction: Vector, axis: Vector, cosine: float) -> Vector:
    along = v.dot(direction, axis)
    if along >= cosine:
        return direction
    aside = v.unit(v.add_scaled(direction, axis, -along))
    return v.unit(v.add_scaled(v.scale(axis, cosine), aside, math.sqrt(1 - cosine * cosine)))


@compiled
def _from_segment(place: Vector, start: Vector, end: Vector) -> Vector:
    """To a place, from the nearest point of a segment."""
    span, offset = v.subtract(end, start), v.subtract(place, start)
    share = v.dot(offset, span) / (v.dot(span, span) + v.TINY)
    return v.add_scaled(offset, span, 0.0 if share < 0 else -1.0 if share > 1 else -share)
