"""One body that is already posed in the world: places on it, and turning its limbs further. Lengths are metres."""

import math
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from greenroom.base.arrays import Floats, Ints
from greenroom.motion.body import two_bone_ik
from greenroom.motion.body.anatomy import torso_radii
from greenroom.motion.body.physique import FOREARM, PALM_HALF_THICKNESS, UPPER_ARM, physique
from greenroom.motion.body.rig import (
    ARM_JOINTS,
    CHEST,
    EYES,
    HANDS,
    HEAD,
    HIPS,
    JAW,
    JOINT,
    LEFT,
    LOWER_ARMS,
    NECK,
    SHOULDERS,
    SIGNS,
    SPINE,
    UPPER_ARMS,
    UPPER_CHEST,
    UPPER_LEGS,
)
from greenroom.motion.body.skeleton import Skeletons
from greenroom.motion.body.two_bone_ik import Limb, Reach
from greenroom.motion.maths import rotations as r
from greenroom.motion.maths import vectors as v
from greenroom.motion.maths.ramps import mix, read_between, soft_cap, wrap
from greenroom.motion.maths.rotations import Rotation
from greenroom.motion.maths.vectors import Vector
from greenroom.motion.model import MotionModel
from greenroom.motion.pose.world import place_in_world

_REFERENCE = physique("teen", "average").rest
_KNUCKLE = JOINT["leftMiddleProximal"]
_PALM_ALONG = 0.64  # of the way from the wrist to the knuckles
_SHOULDER_TOP = (0.024, 0.04, 0.028)  # from the arm's socket, for limbs of the usual girth
_STAYS_ON_TOP = 0.55  # How far a hand keeps to the top of a shoulder that slumps.
# Each place on the torso: how far up it is from the hips' sockets to the arms', its angle from the front, its joint.
_ON_TORSO = {"chest": (0.9, 0.72, UPPER_CHEST), "upper_back": (0.84, 2.5, UPPER_CHEST), "lower_back": (0.5, 2.4, CHEST)}
_CLOTHES = 0.008
_HEAD_JOINTS = np.array([HEAD, *EYES, JAW])
_HAND_JOINTS = ARM_JOINTS[:, 3:]
_ABOVE_CHEST = np.array([UPPER_CHEST, NECK, *ARM_JOINTS.ravel()])
_SPINE_SHARE, _HEAD_SHARE = 0.7, 0.35  # of a bend of the trunk. The head stays nearly level.
_NEAREST, _STRAIGHTEST, _SOFTNESS = 0.22, 0.998, 0.015  # shares of an arm's length
_PASSING_SOFTNESS, _PASSING_RAMP = 0.3, 6.0
_HINGE_BIAS = 0.02
_FOREARM_SHARE_OF_TWIST = 0.55
_ORIGIN = np.zeros((1, 3))


class Measures(NamedTuple):
    """One body as it is drawn. Offsets are from a joint in the T-pose, on the left."""

    scale: float
    arm: float  # from the shoulder to the wrist
    palm: Vector  # its surface, from the wrist
    head_centre: Vector
    head_radius: float
    shoulder: Vector  # where a hand rests on it, from the arm's socket
    # At each place on the torso: the centre of its section, its half width and its half depth.
    sections: dict[str, tuple[Vector, float, float]]


_measured: WeakKeyDictionary[MotionModel, dict[int, Measures]] = WeakKeyDictionary()


def measure(motion: MotionModel, who: int) -> Measures:
    known = _measured.setdefault(motion, {})
    return known.get(who) or known.setdefault(who, _measure(motion, who))


def _measure(motion: MotionModel, who: int) -> Measures:
    scale, rest = float(motion.anatomy.scale[who]), motion.seen.rest[who]
    socket, wrist = rest[UPPER_ARMS[LEFT]], rest[HANDS[LEFT]]
    arm = float(np.linalg.norm(np.diff(rest[ARM_JOINTS[LEFT, 1:4]], axis=0), axis=1).sum())
    girth = float(motion.anatomy.limbs[who]) * min(arm / (UPPER_ARM + FOREARM), 1.0)

    def metres(offset: Floats) -> Vector:
        x, y, z = (offset * scale).tolist()
        return x, y, z

    shoulder, sections = metres(np.multiply(_SHOULDER_TOP, girth)), {}
    for name, (share, _, joint) in _ON_TORSO.items():
        width, depth, forward = _section(motion, who, share)
        middle = np.array([0.0, mix(rest[UPPER_LEGS[LEFT], 1], socket[1], share), forward])
        sections[name] = metres(middle - rest[joint]), (width + _CLOTHES) * scale, (depth + _CLOTHES) * scale
    palm = (rest[_KNUCKLE] - wrist) * (_PALM_ALONG, 0, 0) - (0, PALM_HALF_THICKNESS, 0)
    centre, radius = motion.seen.head_centre[who] - rest[HEAD], float(motion.seen.head_radii[who, ::2].mean())
    return Measures(scale, arm * scale, metres(palm), metres(centre), radius * scale, shoulder, sections)


def _section(motion: MotionModel, who: int, share: float) -> Vector:
    """The torso's half width and half depth, and how far forward its centre is."""
    for torso in motion.avatars.torso[motion.avatars.rows == who]:
        row = share * (len(torso) - 1)
        return read_between(torso, row, 0), read_between(torso, row, 1), read_between(torso, row, 2)
    height = mix(_REFERENCE[UPPER_LEGS[LEFT], 1], _REFERENCE[UPPER_ARMS[LEFT], 1], share)
    return *torso_radii(motion.anatomy.sections[who], height), 0.0


class PosedBody:
    """Its methods change the skeleton's rotations, and `settle` then brings the positions up to date."""

    def __init__(self, motion: MotionModel, skeletons: Skeletons, who: int, root: Floats) -> None:
        """`root` is the whole cast's."""
        x, z, facing = root[who].tolist()
        self.measures, self.ground, self.facing = measure(motion, who), (x, 0.0, z), r.about(v.Y, facing)
        self.has_bent = False
        self._positions, self._rotations = skeletons.positions[who], skeletons.rotations[who]
        self._motion, self._skeletons, self._row = motion, skeletons, slice(who, who + 1)

    def at(self, joint: int) -> Vector:
        x, y, z = self._positions[joint].tolist()
        return x, y, z

    def turn(self, joint: int) -> Rotation:
        x, y, z, w = self._rotations[joint].tolist()
        return x, y, z, w

    def carried(self, joint: int, offset: Vector) -> Vector:
        return v.add(self.at(joint), r.rotate(self.turn(joint), offset))

    def place(self, name: str, side: int, forward: float) -> tuple[Vector, Rotation]:
        """A point of its surface, and how the body is turned there. One on the back comes `forward` radians round."""
        if name == "shoulder":
            turn = r.blend(self.turn(SHOULDERS[side]), self.facing, _STAYS_ON_TOP)
            offset = r.rotate(turn, v.mirror(self.measures.shoulder, SIGNS[side]))
            return v.add(self.at(UPPER_ARMS[side]), offset), turn
        (_, around, joint), (middle, width, depth) = _ON_TORSO[name], self.measures.sections[name]
        forward *= around > math.pi / 2
        offset = v.add(
            middle, (width * math.sin(around - forward) * SIGNS[side], 0.0, depth * math.cos(around - forward))
        )
        turn = r.multiply(self.turn(joint), r.about(v.Y, -forward * SIGNS[side])) if forward else self.turn(joint)
        return self.carried(joint, offset), turn

    def head_centre(self) -> Vector:
        return self.carried(HEAD, self.measures.head_centre)

    def bend(self, axis: Vector, angle: float) -> None:
        """The trunk, from the waist."""
        whole = r.about(axis, angle)
        self._rotations[SPINE] = r.multiply(r.about(axis, angle * _SPINE_SHARE), self.turn(SPINE))
        self._rotations[CHEST] = r.multiply(whole, self.turn(CHEST))
        self._add_turn(_ABOVE_CHEST, whole)
        self._add_turn(_HEAD_JOINTS, r.about(axis, angle * _HEAD_SHARE))
        self.settle()
        self.has_bent = True

    def turn_head(self, wanted: Rotation, share: float) -> None:
        head = self.turn(HEAD)
        change = r.multiply(r.blend(head, wanted, share), r.inverse(head))
        self._rotations[NECK] = r.multiply(r.blend(r.IDENTITY, change, 0.5), self.turn(NECK))
        self._add_turn(_HEAD_JOINTS, change)

    def turn_hand(self, side: int, wanted: Rotation) -> None:
        self._add_turn(_HAND_JOINTS[side], r.multiply(wanted, r.inverse(self.turn(HANDS[side]))))

    def reach(self, side: int, wrist: Vector, hand: Rotation, elbow: Vector, share: float) -> None:
        """`share` of the way to putting the wrist there, with the hand so turned and the elbow pointing that way."""
        top, middle, end = UPPER_ARMS[side], LOWER_ARMS[side], HANDS[side]
        shoulder, length, was = self.at(top), self.measures.arm, self.turn(end)
        upper, lower = v.subtract(self.at(middle), shoulder), v.subtract(self.at(end), self.at(middle))
        bias = r.rotate(self.turn(top), (0.0, -SIGNS[side] * _HINGE_BIAS, 0.0))
        limb = Limb(upper, lower, v.unit(v.add(v.cross(v.unit(upper), v.unit(lower)), bias)))
        limits = Reach(_NEAREST * length, _SOFTNESS * length, _STRAIGHTEST * length, _SOFTNESS * length)
        target = v.subtract(wrist, shoulder)
        if share < 1:  # On its way it keeps the elbow a little bent, as one that came straight would snap.
            passing = v.mix(v.add(upper, lower), target, share)
            span, softness = v.length(passing), _PASSING_SOFTNESS * length
            excess = (span - soft_cap(span, length, softness)) * min(_PASSING_RAMP * share * (1 - share), 1.0)
            target = v.add_scaled(target, passing, -excess / (span * share))
        solved = two_bone_ik.solve(limb, target, elbow, share, limits)
        self._rotations[top] = r.multiply(solved.upper, self.turn(top))
        before = self.turn(middle)
        forearm, hand = r.multiply(solved.lower, before), r.blend(was, hand, share)
        twist = wrap(_twist(forearm, hand) - _twist(before, was)) * _FOREARM_SHARE_OF_TWIST
        self._rotations[middle] = r.multiply(
            r.about(v.unit(r.rotate(solved.lower, lower)), twist * SIGNS[side]), forearm
        )
        self.turn_hand(side, hand)

    def settle(self) -> None:
        rest, body, positions, rotations = self._skeletons
        hips, row = self.at(HIPS), self._row
        self._positions[HIPS] = v.scale(hips, 1 / self.measures.scale)  # Placing it at the origin undoes this.
        place_in_world(
            _ORIGIN, self._motion.anatomy.scale[row], Skeletons(rest, body[row], positions[row], rotations[row])
        )

    def _add_turn(self, joints: Ints, turn: Rotation) -> None:
        x, y, z, w = turn
        product = np.array(((w, z, -y, -x), (-z, w, x, -y), (y, -x, w, -z), (x, y, z, w)))
        self._rotations[joints] = self._rotations.take(joints, 0) @ product


def _twist(forearm: Rotation, hand: Rotation) -> float:
    """Of the hand against the forearm, about X."""
    x, _, _, w = r.multiply(r.inverse(forearm), hand)
    return 2 * math.atan2(x, w)
