"""Posing the hips and spine."""

from greenroom.base.arrays import Floats, Floats3
from greenroom.base.compiling.kernels import compiled, kernel
from greenroom.motion.body.rig import HIPS, LEFT, RIGHT, UPPER_CHEST
from greenroom.motion.body.skeleton import Skeletons, at, place, set_turn, skeleton_of
from greenroom.motion.clips import channels as c
from greenroom.motion.clips import hand_keys as h
from greenroom.motion.maths import rotations as r
from greenroom.motion.maths import vectors as v
from greenroom.motion.maths.ramps import DEGREE, mix, saturate
from greenroom.motion.maths.vectors import Vector
from greenroom.motion.planning.gaze import CHEST_YAW, HEAD_YAW
from greenroom.motion.pose.buffers import Channels, Moment
from greenroom.motion.pose.legs import SWING

# Each spine joint's share, hips first, of: the pelvis's angles, the waist's, the chest's, and the turn to the focus.
# The spine undoes most of the pelvis's tilt, as a person's does when the weight goes onto one leg.
_OF_PELVIS = (1.0, 0.45, 0.0, -0.2)
_OF_WAIST = (0.15, 0.65, 1.0, 1.0)
_OF_CHEST = (0.0, 0.0, 0.4, 1.0)
_OF_GAZE = (0.25, 0.45, 0.75, 1.0)
_CARRIED_BY_HANDS, _MOST_CARRIED = 0.7, 45 * DEGREE  # A head that is held in the hands takes the chest round with it.
_LEANS = (0.034, 0.016)  # Over the standing foot during a step, on the spot and in a walk.


@kernel
def pose_trunk(moment: Moment, channels: Channels, feet: Floats3, skeletons: Skeletons) -> None:
    for who in range(len(feet)):
        rest, positions, rotations = skeleton_of(skeletons, who)
        torso, legs, turn = channels.torso[who], channels.legs[who], moment.turn[who]
        chest_yaw = spine_angles(torso, legs, UPPER_CHEST)[c.YAW] + turn[CHEST_YAW]
        held = (channels.hands[who, LEFT, h.ON_HEAD] + channels.hands[who, RIGHT, h.ON_HEAD]) / 2
        to_focus = turn[CHEST_YAW] + _CARRIED_BY_HANDS * held * saturate(turn[HEAD_YAW] - chest_yaw, _MOST_CARRIED)
        for joint in range(UPPER_CHEST + 1):
            pitch, yaw, roll = spine_angles(torso, legs, joint)
            set_turn(rotations, joint, r.from_angles(pitch, yaw + to_focus * _OF_GAZE[joint], roll))
        lean = mix(_LEANS[0], _LEANS[1], max(moment.pace[who], moment.seated[who]))
        place(positions, HIPS, v.add(at(rest, HIPS), v.read(legs)))
        positions[HIPS, 0] -= lean * (feet[who, LEFT, SWING] - feet[who, RIGHT, SWING])


@compiled
def spine_angles(torso: Floats, legs: Floats, joint: int) -> Vector:
    """A joint's pitch, yaw and roll, before any turn to the focus."""
    angles = v.scale(v.read(legs, c.PELVIS), _OF_PELVIS[joint])
    angles = v.add_scaled(angles, v.read(torso, c.WAIST), _OF_WAIST[joint])
    return v.add_scaled(angles, v.read(torso, c.CHEST), _OF_CHEST[joint])
