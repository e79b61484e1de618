"""Posing a crowd above the legs: each person's take, mixed with a baked walk or run, and turned to look."""

import numpy as np

from greenroom.base.arrays import Floats, Floats3, Singles2, Singles4
from greenroom.base.compiling.kernels import CROWDS, compiled, kernel_for
from greenroom.motion.body.rig import ARM_JOINTS, HEAD, HIPS, JAW, LEFT, PARENTS, RIGHT, SHOULDERS, SPINE
from greenroom.motion.body.skeleton import Skeletons, place, set_turn, turn_of
from greenroom.motion.crowd import baking
from greenroom.motion.crowd.crowd_motion import ARM_PACE, LEG_PACE, LOOK, CrowdMotionState
from greenroom.motion.crowd.sampling import now
from greenroom.motion.maths import rotations as r
from greenroom.motion.maths import vectors as v
from greenroom.motion.maths.ramps import clamp, ease, mix
from greenroom.motion.maths.rotations import Rotation
from greenroom.motion.maths.vectors import Vector
from greenroom.motion.pose.legs import ANKLE_Z, SWING

# For each joint from the spine to the head, its share of: a look, a look with the head in the hands, a lean, and
# undoing the hips' swing.
_LOOK, _HELD_LOOK = (0.06, 0.08, 0.1, 0.3, 0.4), (0.14, 0.16, 0.16, 0.0, 0.0)
_LEAN, _UNSWING = (0.7, 0.3, 0.0, -0.3, -0.45), (0.6, 0.6, 0.5, -0.3, -0.4)
_HIPS_SWING, _WALKING_LEAN, _RUNNING_LEAN = 0.15, 0.05, 0.2  # radians
# The hips' height with both feet down, and its change for each foot in the air. A walker is highest over one leg.
_WALKING_HIPS, _RUNNING_HIPS, _RUNNING_AHEAD = (0.776, 0.02), (0.748, -0.025), 0.03
_SWAYS = (0.03, 0.016)  # Over the standing foot, on the spot and in a walk.
_FULLEST_LEAD = 0.999
_WALK, _RUN = range(2)


@kernel_for(CROWDS)
def pose_bodies(
    state: CrowdMotionState,
    first: int,
    through: float,
    acted: Singles2,
    strides: Singles4,
    feet: Floats3,
    skeletons: Skeletons,
) -> None:
    for row in range(len(acted)):
        who, values, rotations = first + row, acted[row], skeletons.rotations[row]
        pace, arm_pace = now(state, LEG_PACE, who, through), now(state, ARM_PACE, who, through)
        walking, running, arms_running = ease(pace), ease(pace - 1), ease(arm_pace - 1)
        keeps_arms = mix(
            np.double(values[baking.KEEPS_ARMS + _WALK]), np.double(values[baking.KEEPS_ARMS + _RUN]), arms_running
        )
        swinging = ease(arm_pace) * (1 - keeps_arms)
        lead = clamp((feet[row, LEFT, ANKLE_Z] - feet[row, RIGHT, ANKLE_Z]) / baking.STRIDE, -1.0, _FULLEST_LEAD)
        stride = strides[skeletons.body[row]], lead, arms_running
        _mix_in_stride(values, HIPS, HIPS + 1, stride, walking)
        for side in range(2):
            _mix_in_stride(values, SHOULDERS[side], ARM_JOINTS[side, -1] + 1, stride, swinging)

        place(skeletons.positions[row], HIPS, _hips(v.read(values, baking.HIPS), feet[row], walking, running))
        set_turn(rotations, HIPS, r.unit(_baked(values, HIPS)))
        look, held = now(state, LOOK, who, through), values[baking.HOLDS_HEAD] * (1 - swinging)
        lean = _WALKING_LEAN * walking + _RUNNING_LEAN * running
        for joint in range(SPINE, HEAD + 1):
            each = joint - SPINE
            turn = look * mix(_LOOK[each], _HELD_LOOK[each], held) + _HIPS_SWING * lead * walking * _UNSWING[each]
            _attach(rotations, joint, r.multiply(r.from_pitch_and_yaw(lean * _LEAN[each], turn), _baked(values, joint)))
        for joint in range(HEAD + 1, JAW + 1):
            _attach(rotations, joint, _baked(values, joint))
        for number in range(ARM_JOINTS.shape[1]):
            for side in range(2):
                joint = ARM_JOINTS[side, number]
                _attach(rotations, joint, _baked(values, joint))


@compiled
def _baked(values: Floats, joint: int) -> Rotation:
    first = 4 * joint
    return (
        np.double(values[first]),
        np.double(values[first + 1]),
        np.double(values[first + 2]),
        np.double(values[first + 3]),
    )


@compiled
def _attach(rotations: Floats, joint: int, local: Rotation) -> None:
    set_turn(rotations, joint, r.multiply(turn_of(rotations, PARENTS[joint]), r.unit(local)))


@compiled
def _mix_in_stride(values: Floats, first: int, stop: int, stride: tuple[Floats, float, float], share: float) -> None:
    """For the joints from `first`. `stride` holds the baked poses, the left foot's lead and the share of a run."""
    if not share:
        return
    poses, lead, running = stride
    between = (lead + 1) * (baking.STRIDES - 1) / 2 if lead > -1 else 0.0
    step, own = int(between), values[4 * first : 4 * stop]
    for channel in range(len(own)):
        own[channel] *= np.float32(1 - share)
    for gait in (_WALK, _RUN):
        for later in range(2):
            weight = (
                share * (running if gait == _RUN else 1 - running) * (between - step if later else 1 - between + step)
            )
            baked = poses[gait, step + later, 4 * first : 4 * stop]
            for channel in range(len(own) if weight else 0):
                own[channel] += baked[channel] * np.float32(weight)


@compiled
def _hips(acted: Vector, feet: Floats, walking: float, running: float) -> Vector:
    airborne = feet[LEFT, SWING] + feet[RIGHT, SWING]
    height = mix(
        _WALKING_HIPS[0] + _WALKING_HIPS[1] * airborne, _RUNNING_HIPS[0] + _RUNNING_HIPS[1] * airborne, running
    )
    x, y, z = v.mix(acted, (0.0, height, _RUNNING_AHEAD * running), walking)
    return x - mix(_SWAYS[0], _SWAYS[1], walking) * (1 - running) * (feet[LEFT, SWING] - feet[RIGHT, SWING]), y, z
