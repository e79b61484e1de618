"""Where the cast's feet are in the steps that a tick planned."""

import math

from greenroom.base.arrays import Floats1, Floats3
from greenroom.base.compiling.kernels import compiled, kernel
from greenroom.base.timing import TICK
from greenroom.motion.body.rig import LEFT, RIGHT
from greenroom.motion.body.skeleton import at
from greenroom.motion.clips import channels as c
from greenroom.motion.clips import gait_style as g
from greenroom.motion.maths import vectors as v
from greenroom.motion.maths.ramps import bump, clamp, ease, mix, soft_cap
from greenroom.motion.maths.vectors import Vector
from greenroom.motion.planning.footwork import LASTS, Footwork
from greenroom.motion.planning.postures import ON_FLOOR
from greenroom.motion.planning.strides import travelled
from greenroom.motion.pose import walking
from greenroom.motion.pose.buffers import Channels, Moment
from greenroom.motion.pose.legs import place_foot

_STEP_HEIGHTS = (0.048, 0.038)  # for no stride and a full one
_ARC_POWER = 0.65
_STILLED_BY_SEAT = 0.5  # Of what a clip does with the feet. On the floor they keep still.
_STAMP_DELAY = 0.7  # A stamping foot is highest late in its step, and comes down fast.
_HEEL_OFF, _HEEL_OFF_LASTS = 0.42, 0.75  # radians, and a share of the step
_TOES_UP, _TOES_UP_FROM, _TOES_UP_LASTS = 0.3, 0.55, 0.6
_TRAILING_FROM, _TRAILING_RAMP, _TRAILING_HEEL = 0.06, 0.34, 0.55  # The heel of a foot that is left behind rises.
_BACKWARD_ROLL = 0.4  # Of the heel's, in a step that does not go forward.
# A runner's heel kicks up behind, and then the knee comes through high.
_KICK, _KICK_LASTS, _KICK_PITCH, _KNEE_DRIVE = 0.14, 0.85, 0.45, 0.07
_FARTHEST, _FARTHEST_SOFTNESS = 0.58, 0.08  # A host can move a body faster than feet can follow, and then drags them.


@kernel
def take_steps(
    footwork: Footwork,
    rest: Floats3,
    scale: Floats1,
    time: float,
    moment: Moment,
    channels: Channels,
    feet: Floats3,
) -> None:
    for who in range(len(feet)):
        began, steps, asked, gait = footwork.step_began[who], footwork.steps[who], channels.legs[who], moment.gait[who]
        pace, now = moment.pace[who], time / TICK
        acted = 1 - (_STILLED_BY_SEAT if footwork.seat[who] < ON_FLOOR else 1.0) * ease(moment.seated[who])
        progress = (now - began[LEFT]) / steps[LEFT, LASTS], (now - began[RIGHT]) / steps[RIGHT, LASTS]
        for side in range(2):
            through, (_, length, forward) = progress[side], at(steps, side)
            stride, forward = min(length, 1.0), max(forward, 0.0)
            start, end = at(footwork.lifted_from[who], side), at(footwork.planted_at[who], side)
            x, z, yaw = from_root(v.mix(start, end, travelled(through, length)), at(moment.root, who), scale[who])
            away = v.flat_length(x, z) + v.TINY
            kept = mix(soft_cap(away, _FARTHEST, _FARTHEST_SOFTNESS) / away, 1.0, min(2 * moment.seated[who], 1.0))

            running, behind = gait[g.RUNNING] * stride, -x * math.sin(yaw) - z * math.cos(yaw)
            kick = bump(through / _KICK_LASTS) * running * mix(_BACKWARD_ROLL, 1.0, forward)
            pitch = asked[c.HEEL_RAISED[side]] * acted + _KICK_PITCH * kick
            pitch += _HEEL_OFF * bump(through / _HEEL_OFF_LASTS) * stride * mix(_BACKWARD_ROLL, 1.0, forward)
            pitch += _TRAILING_HEEL * ease((behind - _TRAILING_FROM) / _TRAILING_RAMP) * pace
            pitch -= _TOES_UP * bump((through - _TOES_UP_FROM) / _TOES_UP_LASTS) * stride * forward * (1 - running / 2)

            stamped = clamp(through, 0.0, 1.0) ** (1 + _STAMP_DELAY * gait[g.STAMP] * pace)
            lift = max(asked[c.FOOT_LIFTED[side]], 0.0) * acted * (1 - bump(progress[1 - side]) ** _ARC_POWER)
            height = mix(_STEP_HEIGHTS[0], _STEP_HEIGHTS[1], stride) + min(gait[g.LIFT], 0.0) * pace
            lift += (height + _KNEE_DRIVE * running) * bump(through) ** _ARC_POWER + _KICK * kick
            lift += max(gait[g.LIFT], 0.0) * pace * stride * bump(stamped)
            place_foot(feet[who, side], rest[who], (x * kept, z * kept, yaw), pitch, lift, bump(through))
        if pace:
            walking.carry_body(channels.head[who], channels.torso[who], asked, feet[who], progress, gait, pace)


@compiled
def from_root(spot: Vector, root: Vector, scale: float) -> Vector:
    """A place on the floor, as x, z and a yaw, in a body's own space."""
    x, z, yaw = v.subtract(spot, root)
    sine, cosine = math.sin(root[2]) / scale, math.cos(root[2]) / scale
    return x * cosine - z * sine, x * sine + z * cosine, yaw
