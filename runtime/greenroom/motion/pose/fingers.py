"""Posing a hand's fingers from their curls and spread."""

import numpy as np

from greenroom.base.arrays import Floats
from greenroom.base.compiling.kernels import compiled
from greenroom.motion.body.rig import FINGER_JOINTS, HANDS, SIGNS
from greenroom.motion.body.skeleton import set_turn, turn_of
from greenroom.motion.clips import hand_keys as h
from greenroom.motion.maths import rotations as r
from greenroom.motion.maths import vectors as v
from greenroom.motion.maths.ramps import DEGREE

_FIST = np.cumsum(np.radians([84, 98, 52]))  # each joint's turn against the hand
_FAN = np.radians([-13, -3, 8, 19])  # from the index finger
_THUMB_FIST, _THUMB_HINGE = np.radians([0, 36, 84]), v.unit((0.25, 1.0, -0.35))
# A thumb that closes rolls under the palm and comes a little across. One that opens swings out, and bends back less.
_THUMB_ROLL, _THUMB_ACROSS, _THUMB_OUT, _THUMB_BENDS_BACK = 48 * DEGREE, 0.15, 45 * DEGREE, 0.4


@compiled
def pose_fingers(rotations: Floats, side: int, hand: Floats) -> None:
    """The hand's own joint is posed already."""
    wrist, joints = turn_of(rotations, HANDS[side]), FINGER_JOINTS[side]
    closed, opened = max(hand[h.THUMB_CURL], 0.0), min(hand[h.THUMB_CURL], 0.0)
    for finger in range(len(joints)):
        if finger == 0:
            base = r.multiply(
                r.about(v.X, closed * _THUMB_ROLL), r.about(v.Y, opened * _THUMB_OUT + closed * _THUMB_ACROSS)
            )
            hinge, curl, fist = _THUMB_HINGE, closed + _THUMB_BENDS_BACK * opened, _THUMB_FIST
        else:
            base = r.about(v.Y, hand[h.SPREAD] * _FAN[finger - 1])
            hinge, curl, fist = v.Z, -hand[h.THUMB_CURL + finger], _FIST
        for joint in range(len(fist)):
            in_hand = r.multiply(base, r.about(hinge, curl * fist[joint]))
            set_turn(rotations, joints[finger, joint], r.multiply(wrist, r.mirror(in_hand, SIGNS[side])))
