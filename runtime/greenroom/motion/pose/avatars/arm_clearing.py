"""Turning arms that are already posed, as an imported clip's or an avatar's are, out of the head and the table."""

import numpy as np

from greenroom.base.arrays import Floats, Floats1
from greenroom.base.compiling.kernels import IMPORTS, compiled, kernel_for
from greenroom.content.scenes.furniture import TABLE_GAP, TABLE_HEIGHT
from greenroom.motion.body.clearance import TABLE_EDGE, table_solidity
from greenroom.motion.body.rig import ARM_JOINTS, HANDS, HEAD, LOWER_ARMS, UPPER_ARMS, both
from greenroom.motion.body.skeleton import (
    EVERY_JOINT,
    Skeleton,
    Skeletons,
    add_turn,
    at,
    carried,
    skeleton_of,
    turn_of,
    update_positions,
)
from greenroom.motion.maths import rotations as r
from greenroom.motion.maths import vectors as v
from greenroom.motion.maths.ramps import ease, saturate
from greenroom.motion.maths.rotations import Rotation
from greenroom.motion.maths.vectors import Vector
from greenroom.motion.model import MotionModel
from greenroom.motion.planning.composition import ARMS
from greenroom.motion.pose.mocap.playing import Playing
from greenroom.motion.proportions import SeenBodies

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
_FROM, _TO = np.array([(both(start), both(end)) for start, end, _, _ in _PROBES]).transpose(1, 2, 0).copy()
_ALONG, _RADII = np.array([probe[2:] for probe in _PROBES]).T.copy()

_ROUNDS = 4
_DAMPING = 0.06**2  # A probe that no joint can move outward must not spin the arm.
_THROAT, _NEAR_THROAT = (0.0, -0.7, -0.15), 0.3  # in a head whose radii are 1
_MOST_TURN = 0.3  # radians a round; a larger one would overshoot
_FOREARM = 2  # Its place in a row of ARM_JOINTS. All that follow it turn with it.


def clear_arms(motion: MotionModel, imported: Playing | None, at_table: Floats, skeletons: Skeletons) -> None:
    """A generated body's arms are cleared as far as they follow an imported clip. A free arm stays as it is."""
    shares = imported.layers.share[:, ARMS].sum(1) if imported else np.zeros(len(at_table))
    shares[motion.avatars.rows] = 1
    _clear(motion.seen, motion.anatomy.scale, shares, at_table, skeletons)


@kernel_for(IMPORTS)
def _clear(seen: SeenBodies, scale: Floats1, shares: Floats1, at_table: Floats1, skeletons: Skeletons) -> None:
    for who in range(len(shares)):
        skeleton, table = skeleton_of(skeletons, who), (scale[who], table_solidity(at_table[who]))
        for _ in range(_ROUNDS if shares[who] else 0):
            update_positions(skeleton, EVERY_JOINT)
            head, turned = (carried(skeleton, HEAD, at(seen.head_centre, who)), at(seen.head_radii, who)), False
            for side in range(2):
                turned |= _turn_arm(skeleton, side, head, table, shares[who])
            if not turned:
                break


@compiled
def _turn_arm(
    skeleton: Skeleton, side: int, head: tuple[Vector, Vector], table: tuple[float, float], share: float
) -> bool:
    """The shoulder, and the elbow about its hinge, by as little as frees the deepest probes. False if all are free."""
    _, positions, rotations = skeleton
    shoulder, elbow, wrist = (
        at(positions, UPPER_ARMS[side]),
        at(positions, LOWER_ARMS[side]),
        at(positions, HANDS[side]),
    )
    hinge = v.cross(
        v.unit(v.subtract(elbow, shoulder)), v.unit(v.subtract(wrist, elbow))
    )  # It fades as the arm straightens.
    swing, bend, total = v.ZERO, v.ZERO, 0.0
    for probe in range(len(_RADII)):
        point = v.mix(at(positions, _FROM[side, probe]), at(positions, _TO[side, probe]), _ALONG[probe])
        push = _out_of_head(point, _RADII[probe], head[0], head[1], turn_of(rotations, HEAD))
        push = v.add_scaled(push, v.Y, _under_table(point, _RADII[probe], table[0]) * table[1])
        outward, depth = v.unit(push), v.length(push) * share
        by_shoulder = v.cross(v.subtract(point, shoulder), outward)
        by_elbow = v.dot(v.cross(v.subtract(point, elbow), outward), hinge)
        effort = depth**3 / (v.dot(by_shoulder, by_shoulder) + by_elbow**2 + _DAMPING)
        swing, bend = v.add_scaled(swing, by_shoulder, effort), v.add_scaled(bend, hinge, by_elbow * effort)
        total += depth**2
    if not total:
        return False
    upper = _limited_turn(v.scale(swing, 1 / (total + v.TINY)))
    lower = r.multiply(upper, _limited_turn(v.scale(bend, 1 / (total + v.TINY))))
    add_turn(rotations, UPPER_ARMS[side], upper)
    for joint in range(_FOREARM, ARM_JOINTS.shape[1]):
        add_turn(rotations, ARM_JOINTS[side, joint], lower)
    return True


@compiled
def _limited_turn(turn: Vector) -> Rotation:
    return r.about(v.unit(turn), saturate(v.length(turn), _MOST_TURN))


@compiled
def _out_of_head(point: Vector, radius: float, centre: Vector, head_radii: Vector, turn: Rotation) -> Vector:
    """Away from the throat. Away from the centre, a hand that sweeps through would leap to the far side."""
    radii = v.add(head_radii, (radius, radius, radius))
    inside = v.over(r.rotate(r.inverse(turn), v.subtract(point, centre)), radii)
    way = v.subtract(inside, _THROAT)
    return r.rotate(
        turn, v.scale(v.times(way, radii), max(1 - v.length(inside), 0.0) / max(v.length(way), _NEAR_THROAT))
    )


@compiled
def _under_table(point: Vector, radius: float, scale: float) -> float:
    return max(TABLE_HEIGHT / scale + radius - point[1], 0.0) * ease((point[2] - TABLE_GAP / scale) / TABLE_EDGE + 1)
