"""Where a crowd's feet are in the steps that `gait` planned. Lengths are the reference teenager's."""

import math

import numpy as np

from greenroom.base.arrays import (
    Floats,
    Floats2,
    Floats3,
    Singles2,
)
from greenroom.base.compiling.kernels import CROWDS, compiled, kernel_for
from greenroom.base.timing import TICK
from greenroom.motion.body.rig import (
    LEFT,
    RIGHT,
)
from greenroom.motion.body.skeleton import (
    Skeletons,
    place,
)
from greenroom.motion.crowd import baking
from greenroom.motion.crowd.crowd_motion import HEADING, LEG_PACE, CrowdMotionState, X, Z
from greenroom.motion.crowd.sampling import now
from greenroom.motion.maths import vectors as v
from greenroom.motion.maths.ramps import (
    bump,
    ease,
    saturate,
)
from greenroom.motion.maths.vectors import Vector
from greenroom.motion.pose.legs import KNEE_YAW, place_foot
from greenroom.motion.pose.stepping import from_root

_STILL_SHARE = 0.04  # of a step, at each end
_ARC_ROUNDING, _STEP_HEIGHT = 0.1, 0.05
# The heel peels off as the body passes over the foot, and a foot that reaches ahead lands on it. Each has its angle,
# the distance at which it begins and the further one over which it grows.
_HEEL_OFF, _HEEL_OFF_BEHIND, _HEEL_OFF_RAMP = 0.95, 0.08, 0.42
_TOES_UP, _TOES_UP_AHEAD, _TOES_UP_RAMP = 0.28, 0.1, 0.22
# A runner lands flatter, points its toes in the air, and kicks its heel up behind.
_RUN_FLATTENS, _RUN_POINTS, _POINTS_BEHIND = 0.6, 0.6, 0.25
_RUN_LIFT, _KICK, _KICKS_BEHIND, _KICK_RAMP = 0.07, 0.2, 0.55 / 1.4, 1 / 1.4
_WIDEST_KNEE = 0.7  # radians


@kernel_for(CROWDS)
def take_steps(
    state: CrowdMotionState,
    first: int,
    through: float,
    acted: Singles2,
    skeletons: Skeletons,
    root: Floats2,
    feet: Floats3,
) -> None:
    for row in range(len(root)):
        who, rest = first + row, skeletons.rest[skeletons.body[row]]
        here = now(state, X, who, through), now(state, Z, who, through), now(state, HEADING, who, through)
        place(root, row, here)
        pace = now(state, LEG_PACE, who, through)
        standing, running = 1 - ease(pace), ease(pace - 1)
        progress = _progress(state, LEFT, who, through), _progress(state, RIGHT, who, through)
        swings = bump(progress[LEFT]), bump(progress[RIGHT])
        for side in range(2):
            end = v.mix(_spot(state.aimed_at, side, who), _spot(state.lands_at, side, who), through)
            travelled = ease((progress[side] - _STILL_SHARE) / (1 - 2 * _STILL_SHARE))
            spot = from_root(
                v.mix(_spot(state.lifted_from, side, who), end, travelled), here, np.double(state.scale[who])
            )
            ahead, arc = spot[1], _arc(swings[side])
            pitch = acted[row, baking.HEELS + side] * standing + _HEEL_OFF * ease(
                (-ahead - _HEEL_OFF_BEHIND) / _HEEL_OFF_RAMP
            )
            pitch -= _TOES_UP * ease((ahead - _TOES_UP_AHEAD) / _TOES_UP_RAMP) * (1 - _RUN_FLATTENS * running)
            pitch += _RUN_POINTS * running * swings[side] * ease((1 - ahead / _POINTS_BEHIND) / 2)
            lift = acted[row, baking.RAISED + side] * standing * (1 - _arc(swings[1 - side])) + _STEP_HEIGHT * arc
            lift += running * arc * (_RUN_LIFT + _KICK * ease((_KICKS_BEHIND - ahead) / _KICK_RAMP))
            place_foot(feet[row, side], rest, spot, pitch, lift, swings[side])
            feet[row, side, KNEE_YAW] = saturate(spot[2], _WIDEST_KNEE)


@compiled
def _progress(state: CrowdMotionState, side: int, who: int, through: float) -> float:
    return float((through * TICK - state.lift[side, who]) / (state.land[side, who] - state.lift[side, who]))


@compiled
def _spot(places: Floats, side: int, who: int) -> Vector:
    return np.double(places[0, side, who]), np.double(places[1, side, who]), np.double(places[2, side, who])


@compiled
def _arc(swing: float) -> float:
    return math.sqrt(swing + _ARC_ROUNDING**2) - _ARC_ROUNDING
