"""Posing the neck and head. Clips move the head about the line of gaze."""

import numpy as np

from greenroom.base.arrays import Floats, Floats3
from greenroom.base.compiling.kernels import compiled, kernel
from greenroom.motion.body.rig import HEAD, NECK, UPPER_CHEST
from greenroom.motion.body.skeleton import Skeletons, at, place, set_turn, skeleton_of, turn_of, update_positions
from greenroom.motion.clips import channels as c
from greenroom.motion.maths import rotations as r
from greenroom.motion.maths import vectors as v
from greenroom.motion.maths.ramps import DEGREE, mix, saturate, soft_cap, wrap
from greenroom.motion.model import Members
from greenroom.motion.planning.gaze import HEAD_PITCH, HEAD_YAW, SLACK, resting_head
from greenroom.motion.pose.buffers import Channels, Moment
from greenroom.motion.pose.trunk import spine_angles
from greenroom.motion.pose.world import in_world

_CONE_ON_A_FACE, _CONE_ON_NOTHING, _CONE_SOFTNESS = 20.5 * DEGREE, 42 * DEGREE, 8 * DEGREE  # about that line
_MOST_PARALLAX = 22 * DEGREE
_CARRIED_BY_CHEST = (0.45, 0.0, 0.6)  # Of the chest's pitch, yaw and roll.
NECK_SHARE = 0.45  # of the head's turn from the chest


def pose_heads(
    regard: Floats, members: Members, through: float, moment: Moment, channels: Channels, skeletons: Skeletons
) -> None:
    """`regard` is `Gaze`'s. It also corrects each line of sight for how the two characters are leaning."""
    _pose_heads(regard, members, through, moment, channels, skeletons, np.empty((len(regard), 2, 3)))


@kernel
def _pose_heads(
    regard: Floats3,
    members: Members,
    through: float,
    moment: Moment,
    channels: Channels,
    skeletons: Skeletons,
    heads: Floats3,
) -> None:
    for who in range(len(heads)):
        skeleton, root = skeleton_of(skeletons, who), at(moment.root, who)
        jut = r.about(v.X, channels.head[who, c.JUT])
        set_turn(skeleton.rotations, NECK, r.multiply(turn_of(skeleton.rotations, UPPER_CHEST), jut))
        update_positions(skeleton, HEAD + 1)
        posed = in_world(root, members.scale[who], at(skeleton.positions, HEAD))
        place(heads[who], 0, resting_head(members, who, root, at(moment.head_shift, who)))
        place(heads[who], 1, v.add_scaled(posed, v.Y, members.head_lift[who]))
    for who in range(len(heads)):
        pitch, yaw, settled = _parallax(regard[who], through, heads, who)
        moment.sight[who, c.PITCH] += pitch
        moment.sight[who, c.YAW] += yaw
        chest_angles = spine_angles(channels.torso[who], channels.legs[who], UPPER_CHEST)
        acted = v.add(v.read(channels.head[who]), v.times(chest_angles, _CARRIED_BY_CHEST))
        rotations, turn = skeletons.rotations[who], moment.turn[who]
        astray = v.flat_length(acted[c.PITCH], acted[c.YAW] - turn[SLACK]) + v.TINY
        kept = soft_cap(astray, mix(_CONE_ON_NOTHING, _CONE_ON_A_FACE, settled), _CONE_SOFTNESS) / astray
        pitch += acted[c.PITCH] * kept + turn[HEAD_PITCH]
        yaw += (acted[c.YAW] - turn[SLACK]) * kept + turn[HEAD_YAW] + turn[SLACK]
        head = r.from_angles(pitch, yaw, acted[c.ROLL])
        neck = r.blend(turn_of(rotations, UPPER_CHEST), head, NECK_SHARE)
        set_turn(rotations, NECK, r.multiply(neck, r.about(v.X, channels.head[who, c.JUT])))
        set_turn(rotations, HEAD, head)


@compiled
def _parallax(regard: Floats, through: float, heads: Floats, who: int) -> tuple[float, float, float]:
    """The pitch and yaw by which leaning has moved the focus from where the tick aimed, and how settled the gaze is.

    `heads` holds each one's place at rest, and as posed.
    """
    pitch = yaw = settled = 0.0
    for other in range(len(heads)):
        share = mix(regard[other, 0], regard[other, 1], through)
        if share:
            aimed = v.pitch_and_yaw(v.subtract(at(heads[other], 0), at(heads[who], 0)))
            posed = v.pitch_and_yaw(v.subtract(at(heads[other], 1), at(heads[who], 1)))
            pitch += saturate(wrap(posed[0] - aimed[0]), _MOST_PARALLAX) * share
            yaw += saturate(wrap(posed[1] - aimed[1]), _MOST_PARALLAX) * share
            settled += share
    return pitch, yaw, min(settled, 1.0)
