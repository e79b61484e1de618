"""Turning arms that are already posed, as an imported clip's or an avatar's are, out of the head and the table."""

from dataclasses import dataclass

import numpy as np

from greenroom.base.arrays import Floats, Ints
from greenroom.content.scenes.furniture import TABLE_GAP, TABLE_HEIGHT
from greenroom.motion.body import quaternions as q
from greenroom.motion.body.rig import FINGERS, JOINT, SIDES, both, finger_joints
from greenroom.motion.body.skeleton import Skeleton
from greenroom.motion.easing import ease

# Each probe lies a share of the way from one joint to another, and has a radius.
_PROBES = (
    ("UpperArm", "LowerArm", 1.0, 0.03),
    ("LowerArm", "Hand", 0.5, 0.03),
    ("LowerArm", "Hand", 1.0, 0.02),
    ("Hand", "IndexProximal", 1.0, 0.012),
    ("Hand", "LittleProximal", 1.0, 0.012),
    ("Hand", "ThumbDistal", 1.0, 0.008),
    ("MiddleIntermediate", "MiddleDistal", 1.8, 0.008),
)
_FROM, _TO = np.array([(both(start), both(end)) for start, end, _, _ in _PROBES]).transpose(1, 2, 0)
_ALONG, _RADII = np.array([probe[2:] for probe in _PROBES]).T[..., None]

_ARM = [both(bone) for bone in ("UpperArm", "LowerArm", "Hand")]
_FINGERS = [[JOINT[name] for finger in FINGERS for name in finger_joints(side, finger)] for side in SIDES]
_BEYOND_ELBOW = np.column_stack([_ARM[1], _ARM[2], _FINGERS])
_HEAD = JOINT["head"]
_ROUNDS = 4
_DAMPING = 0.06**2  # A probe that no joint can move outward must not spin the arm.
_THROAT = np.array([0, -0.7, -0.15])  # in a head whose radii are 1
_MOST_TURN = 0.3  # radians a round; a larger one would overshoot
_TABLE_EDGE = 0.12


@dataclass(frozen=True, slots=True)
class SeenBodies:
    """The measurements of the cast as it is drawn, which for an avatar differ from those of its stand-in.

    Lengths are in units that `scale` turns into metres.
    """

    scale: Floats  # (n,), metres per unit
    rest: Floats  # (n, joints, 3), positions in the T-pose
    head_centre: Floats  # (n, 3)
    head_radii: Floats  # (n, 3)


def clear_arms(skeleton: Skeleton, positions: Floats, bodies: SeenBodies, shares: Floats, at_table: Floats) -> None:
    """Changes the rotations and `positions` of those whose `shares` (n,) are over 0. A free arm stays as it is."""
    rows = np.flatnonzero(shares)
    own = Skeleton(bodies.rest[rows], skeleton.hips[rows])
    own.rotations[:], posed = skeleton.rotations[rows], positions[rows]
    for _ in range(_ROUNDS):
        points = posed[:, _FROM] + (posed[:, _TO] - posed[:, _FROM]) * _ALONG
        push = _out_of_head(points, own, posed, bodies, rows)
        if at_table.any():
            push += _out_of_table(points, bodies.scale[rows, None, None]) * at_table[rows, None, None, None]
        if not push.any():
            break
        _turn(own, posed, points, push * shares[rows, None, None, None])
        skeleton.rotations[rows] = own.rotations
        positions[rows] = posed = own.positions()


def _out_of_head(points: Floats, own: Skeleton, posed: Floats, bodies: SeenBodies, rows: Ints) -> Floats:
    """Away from the throat. Away from the centre, a hand that sweeps through would leap to the far side."""
    turn, radii = own["head"][:, None, None], bodies.head_radii[rows, None, None] + _RADII
    centre = posed[:, _HEAD] + q.rotate(own["head"], bodies.head_centre[rows] - own.rest[:, _HEAD])
    inside = q.rotate(q.inverse(turn), points - centre[:, None, None]) / radii
    way = inside - _THROAT
    return q.rotate(
        turn, way * radii * (np.maximum(1 - q.length(inside), 0) / np.maximum(q.length(way), 0.3))[..., None]
    )


def _out_of_table(points: Floats, scale: Floats) -> Floats:
    depth = np.maximum(TABLE_HEIGHT / scale + _RADII[:, 0] - points[..., 1], 0)
    return np.asarray((depth * ease((points[..., 2] - TABLE_GAP / scale) / _TABLE_EDGE + 1))[..., None] * q.Y)


def _turn(own: Skeleton, posed: Floats, points: Floats, push: Floats) -> None:
    """The shoulder, and the elbow about its hinge, by as little as frees the deepest probes."""
    shoulder, elbow, wrist = (posed[:, joints, None] for joints in _ARM)
    hinge = q.cross(q.unit(elbow - shoulder), q.unit(wrist - elbow))  # It fades as the arm straightens.
    outward, depth = q.unit(push), q.length(push)
    by_shoulder = q.cross(points - shoulder, outward)
    by_elbow = q.dot(q.cross(points - elbow, outward), hinge)
    lead = depth**2 / ((depth**2).sum(-1, keepdims=True) + 1e-12)
    effort = lead * depth / (q.dot(by_shoulder, by_shoulder) + by_elbow**2 + _DAMPING)
    turns = (np.stack([by_shoulder, hinge * by_elbow[..., None]]) * effort[..., None]).sum(-2)
    swing, bend = q.about(q.unit(turns), _MOST_TURN * np.tanh(q.length(turns) / _MOST_TURN))
    rotations = own.rotations
    rotations[:, _ARM[0]] = q.multiply(swing, rotations[:, _ARM[0]])
    rotations[:, _BEYOND_ELBOW] = q.multiply(q.multiply(swing, bend)[:, :, None], rotations[:, _BEYOND_ELBOW])
