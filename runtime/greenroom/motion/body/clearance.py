"""Keeping a hand and forearm out of the head, torso and table. Everything is in the space of `body.arm`."""

import math
from typing import NamedTuple

import numpy as np

from greenroom.base.arrays import Floats
from greenroom.base.compiling.kernels import compiled
from greenroom.motion.body.anatomy import torso_radii
from greenroom.motion.body.arm import Arm
from greenroom.motion.body.skeleton import at
from greenroom.motion.maths import rotations as r
from greenroom.motion.maths import vectors as v
from greenroom.motion.maths.ramps import ease, look_up, mix
from greenroom.motion.maths.rotations import Rotation
from greenroom.motion.maths.vectors import Vector

TABLE_EDGE = 0.12  # A table takes hold over this distance before its edge.

_SPINE_HEIGHTS = np.array([0.84, 0.95, 1.05, 1.15])  # Where the torso moves wholly with each joint from the hips up.
_SPINE_LEVELS = np.arange(len(_SPINE_HEIGHTS), dtype=float)
_NECK_BASE, _NECK_TOP = 1.24, 1.32
_DEEPEST = 0.2  # Nearer than this share of the way to an ellipsoid's centre, the way out is unsure.

# Probes: one on the upper arm and three along the forearm, then in the hand's frame the wrist, palm, outer
# knuckles and thumb, then the middle joint of the most curled finger and the tip of the straightest.
_ABOVE_ELBOW = 0.09
_ALONG_FOREARM = np.array([0.0, 0.35, 0.7])
_IN_HAND = np.array([[0, 0, 0], [0.04, 0, 0], [0.075, 0, 0.028], [0.072, 0, -0.028], [0.06, -0.016, 0.052]])
_RADII = np.array([0.018, 0.032, 0.032, 0.030, 0.022, 0.016, 0.012, 0.012, 0.008, 0.012, 0.009])
_SLEEVED = 1 + len(_ALONG_FOREARM)
_MIDDLE_JOINT = _SLEEVED + len(_IN_HAND)
_MOVED_BY_WRIST = np.array([0.6, 0.5, 0.6, 0.9, *[1] * (len(_RADII) - _SLEEVED)])
_MOVED_BY_SWIVEL = np.array([1.3, 1.0, 1.0, 0.5, *[0] * (len(_RADII) - _SLEEVED)])
_FINGERS = 4
_PHALANX, _PHALANX_ANGLE = 0.034, 1.65
_KNUCKLE, _FINGER_CHORD, _FIST_CHORD, _FIST_ANGLE = 0.075, 0.068, 0.034, 2.7
_SWIVEL_DAMPING = 0.1**2


class Movement(NamedTuple):
    """A rotation about the origin, and then a shift."""

    rotation: Rotation
    shift: Vector


class TableTop(NamedTuple):
    """A table's top. A point `p` is `up . p - height` above it, and `ahead . p - edge` past its edge."""

    up: Vector
    height: float
    ahead: Vector
    edge: float
    solid: float  # 0..1, as the character sits down


class Obstacles(NamedTuple):
    """What an arm must keep out of: the head, the torso and any table."""

    head_centre: Vector
    head_rotation: Rotation
    head_radii: Vector
    sections: Floats  # as in `Anatomy`
    limbs: float  # as in `Anatomy`
    unbend: tuple[Movement, Movement, Movement]  # To where a point would lie against the hips, spine and chest at rest.
    table: TableTop


UNMOVED = Movement(r.IDENTITY, v.ZERO)
NO_TABLE = TableTop(v.Y, 0.0, v.Z, 0.0, 0.0)


@compiled
def moved(movement: Movement, point: Vector) -> Vector:
    return v.add(r.rotate(movement.rotation, point), movement.shift)


@compiled
def table_solidity(seated: float) -> float:
    """A table is in the way only for the second half of sitting down."""
    return ease(2 * seated - 1)


@compiled
def finger_probes(curls: Floats, first: int) -> tuple[Vector, Vector]:
    """The last two probes, from the curls of the four fingers, which begin at `first`."""
    loosest = tightest = curls[first]
    for finger in range(first + 1, first + _FINGERS):
        loosest, tightest = min(loosest, curls[finger]), max(tightest, curls[finger])
    chord, tip, middle = mix(_FINGER_CHORD, _FIST_CHORD, loosest), _FIST_ANGLE * loosest, _PHALANX_ANGLE * tightest
    return (
        (_KNUCKLE + _PHALANX * math.cos(middle), -_PHALANX * math.sin(middle), 0.0),
        (_KNUCKLE + chord * math.cos(tip), -chord * math.sin(tip), 0.0),
    )


@compiled
def escape(arm: Arm, hand: Rotation, fingers: tuple[Vector, Vector], obstacles: Obstacles) -> tuple[Vector, float]:
    """The change of wrist position and swivel that takes an arm out of the obstacles."""
    shift, turn, total = v.ZERO, 0.0, v.TINY
    for probe in range(len(_RADII)):
        if probe == 0:
            point = v.add_scaled(arm.elbow, r.rotate(arm.upper, v.X), -_ABOVE_ELBOW)
        elif probe < _SLEEVED:
            point = v.mix(arm.elbow, arm.wrist, _ALONG_FOREARM[probe - 1])
        else:
            in_hand = at(_IN_HAND, probe - _SLEEVED) if probe < _MIDDLE_JOINT else fingers[probe - _MIDDLE_JOINT]
            point = v.add(arm.wrist, r.rotate(hand, in_hand))
        push = _push(point, _RADII[probe] * (obstacles.limbs if probe < _SLEEVED else 1.0), obstacles)
        # The deepest probe leads, without the jump that picking one would give.
        weight = v.dot(push, push)
        total += weight
        shift = v.add_scaled(shift, push, weight * _MOVED_BY_WRIST[probe])
        turn += v.dot(push, arm.elbow_travel) * weight * _MOVED_BY_SWIVEL[probe]
    return v.scale(shift, 1 / total), turn / total / (v.dot(arm.elbow_travel, arm.elbow_travel) + _SWIVEL_DAMPING)


@compiled
def _push(point: Vector, radius: float, obstacles: Obstacles) -> Vector:
    x, height, z = _against_torso_at_rest(point, obstacles.unbend)
    width, depth = torso_radii(obstacles.sections, height)
    outward = _outward(v.flat_length(x / (width + radius), z / (depth + radius)))
    push = v.scale((x, 0.0, z), outward * ease((_NECK_TOP - height) / (_NECK_TOP - _NECK_BASE)))

    from_head = v.subtract(point, obstacles.head_centre)
    in_head = r.rotate(r.inverse(obstacles.head_rotation), from_head)
    radii = v.add(obstacles.head_radii, (radius, radius, radius))
    push = v.add_scaled(push, from_head, _outward(v.length(v.over(in_head, radii))))

    table = obstacles.table
    below = max(table.height + radius - v.dot(point, table.up), 0.0)
    over = ease((v.dot(point, table.ahead) - table.edge) / TABLE_EDGE + 1)
    return v.add_scaled(push, table.up, below * over * table.solid)


@compiled
def _against_torso_at_rest(point: Vector, unbend: tuple[Movement, Movement, Movement]) -> Vector:
    by_spine = moved(unbend[1], point)
    level = look_up(by_spine[1], _SPINE_HEIGHTS, _SPINE_LEVELS)
    if level < 1:
        return v.mix(moved(unbend[0], point), by_spine, level)
    by_chest = moved(unbend[2], point)
    return v.mix(by_spine, by_chest, level - 1) if level < 2 else v.mix(by_chest, point, level - 2)


@compiled
def _outward(level: float) -> float:
    """The share of its distance by which to move a point that is `level` of the way to an ellipsoid's surface."""
    return 1 / max(level, _DEEPEST) - 1 if level < 1 else 0.0
