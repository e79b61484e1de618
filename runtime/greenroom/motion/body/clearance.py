"""Keeping hands and forearms out of the head, torso and table. Arrays are (n, 2 arms, ...), as arm_ik sees them."""

from dataclasses import dataclass

import numpy as np

from greenroom.base.arrays import Floats
from greenroom.motion.body import quaternions as q
from greenroom.motion.body.anatomy import Anatomy
from greenroom.motion.body.arm_ik import Arm, hand_rotation
from greenroom.motion.easing import ease, mix

LOWER_SPINE = ("hips", "spine", "chest")
_SPINE_HEIGHTS = (0.84, 0.95, 1.05, 1.15)  # Where the torso moves wholly with each of those, and with the upper chest.

# Probes: one on the upper arm and three along the forearm, then in the hand's frame the wrist, palm, outer
# knuckles and thumb, then the middle joint of the most curled finger and the tip of the straightest.
_ABOVE_ELBOW = 0.09
_ALONG_FOREARM = np.array([0.0, 0.35, 0.7])
_IN_HAND = np.zeros((7, 3))
_IN_HAND[1:5] = [[0.04, 0, 0], [0.075, 0, 0.028], [0.072, 0, -0.028], [0.06, -0.016, 0.052]]
_RADII = np.array([0.018, 0.032, 0.032, 0.030, 0.022, 0.016, 0.012, 0.012, 0.008, 0.012, 0.009])
_SLEEVED = np.arange(len(_RADII)) <= len(_ALONG_FOREARM)
_MOVED_BY_WRIST = np.array([0.6, 0.5, 0.6, 0.9, *[1] * len(_IN_HAND)])
_MOVED_BY_SWIVEL = np.array([1.3, 1.0, 1.0, 0.5, *[0] * len(_IN_HAND)])
_PHALANX, _PHALANX_ANGLE = 0.034, 1.65
_KNUCKLE, _FINGER_CHORD, _FIST_CHORD, _FIST_ANGLE = 0.075, 0.068, 0.034, 2.7
_SWIVEL_DAMPING = 0.1**2
_TABLE_EDGE = 0.12
_NECK = (1.24, 1.32)


@dataclass(frozen=True, slots=True)
class TableTop:
    """A table's top, in the upper chest's frame.

    A point `p` is `up . p - height` above it, and `ahead . p - edge` past its edge.
    """

    up: Floats  # (n, 2 arms, 3), a unit vector
    height: Floats  # (n, 2 arms)
    ahead: Floats  # (n, 2 arms, 3), a unit vector
    edge: Floats  # (n, 2 arms)
    solid: Floats  # (n, 1), 0..1, as the character sits down


@dataclass(frozen=True, slots=True)
class Obstacles:
    """What an arm must keep out of: the head, the torso and any table, in the upper chest's frame."""

    anatomy: Anatomy
    head_centre: Floats  # (n, 2 arms, 3)
    head_rotation: Floats  # (n, 2 arms, 4)
    # These take a point to where it would lie against each joint of the lower spine at rest.
    unbend_rotation: Floats  # (n, 2 arms, LOWER_SPINE, 4)
    unbend_shift: Floats  # (n, 2 arms, LOWER_SPINE, 3)
    table: TableTop | None = None


def escape(arm: Arm, angles: Floats, curl: Floats, obstacles: Obstacles) -> tuple[Floats, Floats]:
    """The change of wrist position and swivel that takes an arm out of the body. `curl` is by finger."""
    points = _probes(arm, angles, curl[..., 1:].min(-1), curl[..., 1:].max(-1))
    radii = _RADII * np.where(_SLEEVED, obstacles.anatomy.limbs[:, None, None], 1)
    push = _out_of_torso(points, radii, obstacles) + _out_of_head(points, radii, obstacles)
    if obstacles.table is not None:
        push += _out_of_table(points, radii, obstacles.table)
    # The deepest probe leads, without the jump that picking one would give.
    weight = q.dot(push, push)
    weight /= weight.sum(-1, keepdims=True) + 1e-12
    travel = arm.elbow_travel
    turn = (q.dot(push, travel[..., None, :]) * weight * _MOVED_BY_SWIVEL).sum(-1)
    return (push * (weight * _MOVED_BY_WRIST)[..., None]).sum(-2), turn / (q.dot(travel, travel) + _SWIVEL_DAMPING)


def _probes(arm: Arm, angles: Floats, curl: Floats, tightest: Floats) -> Floats:
    in_hand = np.tile(_IN_HAND, (*curl.shape, 1, 1))
    chord, angle = _FINGER_CHORD + (_FIST_CHORD - _FINGER_CHORD) * curl, _FIST_ANGLE * curl
    in_hand[..., -1, 0], in_hand[..., -1, 1] = _KNUCKLE + chord * np.cos(angle), -chord * np.sin(angle)
    angle = _PHALANX_ANGLE * tightest
    in_hand[..., -2, 0], in_hand[..., -2, 1] = _KNUCKLE + _PHALANX * np.cos(angle), -_PHALANX * np.sin(angle)
    wrist = arm.wrist[..., None, :]
    hand = wrist + q.rotate(hand_rotation(arm.lower, angles)[..., None, :], in_hand)
    upper_arm = (arm.elbow - q.rotate(arm.upper, q.X * _ABOVE_ELBOW))[..., None, :]
    return np.concatenate([upper_arm, mix(arm.elbow[..., None, :], wrist, _ALONG_FOREARM[:, None]), hand], -2)


def _out_of_torso(points: Floats, radii: Floats, obstacles: Obstacles) -> Floats:
    rotation, shift = obstacles.unbend_rotation[..., None, :, :], obstacles.unbend_shift[..., None, :, :]
    by_joint = q.rotate(rotation, points[..., None, :]) + shift
    level = np.interp(by_joint[..., 1, 1], _SPINE_HEIGHTS, np.arange(len(_SPINE_HEIGHTS)))
    shares = np.maximum(1 - np.abs(level[..., None] - np.arange(len(LOWER_SPINE))), 0)
    at_rest = points + ((by_joint - points[..., None, :]) * shares[..., None]).sum(-2)
    height = at_rest[..., 1]
    outward = _out_of_ellipsoid(at_rest[..., ::2], obstacles.anatomy.torso_radii(height) + radii[..., None])
    push = np.zeros_like(points)
    push[..., ::2] = outward * ease((_NECK[1] - height) / (_NECK[1] - _NECK[0]))[..., None]
    return push


def _out_of_head(points: Floats, radii: Floats, obstacles: Obstacles) -> Floats:
    rotation = obstacles.head_rotation[..., None, :]
    local = q.rotate(q.inverse(rotation), points - obstacles.head_centre[..., None, :])
    return q.rotate(rotation, _out_of_ellipsoid(local, obstacles.anatomy.hair_radii[:, None, None] + radii[..., None]))


def _out_of_table(points: Floats, radii: Floats, table: TableTop) -> Floats:
    up = table.up[..., None, :]
    depth = np.maximum(table.height[..., None] + radii - q.dot(points, up), 0)
    over = ease((q.dot(points, table.ahead[..., None, :]) - table.edge[..., None]) / _TABLE_EDGE + 1)
    return np.asarray(up * (depth * over * table.solid[..., None])[..., None])


def _out_of_ellipsoid(points: Floats, radii: Floats) -> Floats:
    level = np.maximum(q.length(points / radii), 0.2)
    return np.asarray(points * np.maximum(1 / level - 1, 0)[..., None])
