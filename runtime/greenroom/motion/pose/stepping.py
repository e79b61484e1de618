"""Where the cast's feet are in the steps that a tick planned, and how the rest of the body walks with them."""

import math

from greenroom.base.arrays import Floats, Floats1, Floats3
from greenroom.base.compiling.kernels import compiled, kernel
from greenroom.base.timing import TICK
from greenroom.motion.body.rig import LEFT, RIGHT, SIGNS
from greenroom.motion.body.skeleton import at
from greenroom.motion.clips import channels as c
from greenroom.motion.clips import hand_keys as h
from greenroom.motion.maths import vectors as v
from greenroom.motion.maths.ramps import DEGREE, bump, ease, mix
from greenroom.motion.maths.vectors import Vector
from greenroom.motion.planning.footwork import STEP_TICKS, Footwork
from greenroom.motion.pose.buffers import Channels, Moment
from greenroom.motion.pose.legs import ANKLE_Z, SWING, place_foot

_FULL_STRIDE = 0.8  # metres
# A foot is clear of the floor before it travels, and stops before it lands. Each pair is for no stride and a full one.
_STILL_SHARES, _STEP_HEIGHTS = (0.17, 0.09), (0.048, 0.038)
_ARC_POWER = 0.65
_HEEL_OFF, _HEEL_OFF_LASTS = 0.62, 0.7  # radians, and a share of the step
_TOES_UP, _TOES_UP_FROM, _TOES_UP_LASTS = 0.25, 0.55, 0.55

_WIDE_APART = 0.45  # between the feet
_PELVIS_SWING, _CHEST_SWING, _WALKING_LEAN = 8 * DEGREE, 4 * DEGREE, 3 * DEGREE
_HIPS_DROP, _HIPS_RISE = 0.024, 0.018  # They are highest over the standing leg.
_HAND_AROUND, _HAND_OUT, _HAND_UP, _HAND_UP_IN_FRONT = 0.75, 0.065, 0.05, 0.02


@kernel
def take_steps(
    footwork: Footwork, rest: Floats3, scale: Floats1, time: float, moment: Moment, channels: Channels, feet: Floats3
) -> None:
    for who in range(len(feet)):
        began, asked = footwork.step_began[who], channels.legs[who]
        progress = (time / TICK - began[LEFT]) / STEP_TICKS, (time / TICK - began[RIGHT]) / STEP_TICKS
        arcs = bump(progress[LEFT]) ** _ARC_POWER, bump(progress[RIGHT]) ** _ARC_POWER
        for side in range(2):
            start, end, through = (
                at(footwork.lifted_from[who], side),
                at(footwork.planted_at[who], side),
                progress[side],
            )
            stride = min(v.flat_length(end[0] - start[0], end[1] - start[1]) / _FULL_STRIDE, 1.0)
            still = mix(_STILL_SHARES[0], _STILL_SHARES[1], stride)
            spot = from_root(
                v.mix(start, end, ease((through - still) / (1 - 2 * still))), at(moment.root, who), scale[who]
            )
            roll = _HEEL_OFF * bump(through / _HEEL_OFF_LASTS) - _TOES_UP * bump(
                (through - _TOES_UP_FROM) / _TOES_UP_LASTS
            )
            lift = max(asked[c.FOOT_LIFTED[side]], 0.0) * (1 - arcs[1 - side])
            lift += mix(_STEP_HEIGHTS[0], _STEP_HEIGHTS[1], stride) * arcs[side]
            place_foot(
                feet[who, side], rest[who], spot, asked[c.HEEL_RAISED[side]] + stride * roll, lift, bump(through)
            )
        if moment.pace[who]:
            _walk(channels.torso[who], asked, channels.hands[who], feet[who], moment.pace[who])


@compiled
def from_root(spot: Vector, root: Vector, scale: float) -> Vector:
    """A place on the floor, as x, z and a yaw, in a body's own space."""
    x, z, yaw = v.subtract(spot, root)
    sine, cosine = math.sin(root[2]) / scale, math.cos(root[2]) / scale
    return x * cosine - z * sine, x * sine + z * cosine, yaw


@compiled
def _walk(torso: Floats, legs: Floats, hands: Floats, feet: Floats, pace: float) -> None:
    left_ahead = math.tanh((feet[LEFT, ANKLE_Z] - feet[RIGHT, ANKLE_Z]) / _WIDE_APART) * pace
    legs[c.PELVIS + c.YAW] -= _PELVIS_SWING * left_ahead
    legs[c.HIPS_UP] -= (_HIPS_DROP - _HIPS_RISE * (feet[LEFT, SWING] + feet[RIGHT, SWING])) * pace
    torso[c.CHEST + c.YAW] += _CHEST_SWING * left_ahead
    torso[c.WAIST + c.PITCH] += _WALKING_LEAN * pace
    for side in range(2):
        swing = -left_ahead * SIGNS[side] * hands[side, h.UPRIGHT]
        hands[side, h.AROUND] -= _HAND_AROUND * swing
        hands[side, h.RADIUS] += _HAND_OUT * swing**2
        hands[side, h.HEIGHT] += _HAND_UP * swing**2 + _HAND_UP_IN_FRONT * swing
