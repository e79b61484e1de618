"""How the hips, trunk and arms move with the feet in a walk or a run."""

import math

from greenroom.base.arrays import Floats, Floats1, Floats2, Floats3, Floats4
from greenroom.base.compiling.kernels import compiled, kernel
from greenroom.motion.body.rig import LEFT, RIGHT, SIGNS
from greenroom.motion.clips import channels as c
from greenroom.motion.clips import gait_style as g
from greenroom.motion.clips import hand_keys as h
from greenroom.motion.maths.ramps import DEGREE, bump, clamp, ease, mix
from greenroom.motion.pose.legs import ANKLE_X, ANKLE_Z, SWING

# Each pair is for a walk and a run.
_TRUNK_CLIP_KEPT = (0.45, 0.2)
_PELVIS_SWING, _CHEST_SWING, _LEAN = (8 * DEGREE, 9 * DEGREE), (4 * DEGREE, 11 * DEGREE), (3 * DEGREE, 17 * DEGREE)
_WIDE_APART = 0.45  # between the feet
# A walker's hips are highest over the standing leg, and lower between longer steps. A runner's are highest in the air.
_HIPS_DROP, _LEAST_DIP, _DIP_PER_STEP_SQUARED = 0.004, 0.016, 0.1
_RUNNER_RISE, _RUNNER_DIP = 0.012, 0.075
_BOUNCE_FROM_BELOW = 0.85  # Legs cannot grow, so most of a bounce is a deeper dip.
_WEIGHT_LASTS = 0.55  # of the step after a foot lands
_HIP_DROP, _SWAY_AS_METRES, _CHEST_SWAY = 2 * DEGREE, 0.12, 0.9
_JOLT_IN_CHEST = 1.2  # radians for each metre that the hips sink
_HIPS_UNDER_LEAN = 0.1
_HEAD_LEVELLED = 0.4  # of the lean
_PELVIS_TWIST, _WAIST_TWIST = 0.62, 0.45

_HAND_AROUND, _HAND_OUT, _HAND_UP, _HAND_UP_IN_FRONT = 0.75, 0.065, 0.05, 0.02
_FULL_PUMP = 0.85  # how far one foot leads, at the ends of a runner's swing
_WALKER_PUMPS = 0.8
_BACKING_STILLS = 0.6


@compiled
def carry_body(
    head: Floats, torso: Floats, legs: Floats, feet: Floats, progress: tuple[float, float], gait: Floats, pace: float
) -> None:
    """`progress` is how far each foot is through its step."""
    running, ahead = gait[g.RUNNING], _left_ahead(feet, gait[g.TWIST]) * pace
    for channel in range(len(torso)):
        torso[channel] *= mix(1.0, mix(_TRUNK_CLIP_KEPT[0], _TRUNK_CLIP_KEPT[1], running), pace)
    in_air, on_right = feet[LEFT, SWING] + feet[RIGHT, SWING], (feet[LEFT, SWING] - feet[RIGHT, SWING]) * pace
    sunk = gait[g.WEIGHT] * (bump(progress[LEFT] / _WEIGHT_LASTS) + bump(progress[RIGHT] / _WEIGHT_LASTS)) * pace
    dip = max(_LEAST_DIP, _DIP_PER_STEP_SQUARED * gait[g.STEP] ** 2) + gait[g.BOUNCE]
    walker = (1 - _BOUNCE_FROM_BELOW) * gait[g.BOUNCE] - _HIPS_DROP - dip * (1 - in_air)
    runner = _RUNNER_RISE - (_RUNNER_DIP + gait[g.BOUNCE] / 2) * in_air
    legs[c.HIPS_UP] += (mix(walker, runner, running) - gait[g.CROUCH]) * pace - sunk
    legs[c.HIPS_LEFT] -= _SWAY_AS_METRES * gait[g.SWAY] * on_right
    legs[c.PELVIS + c.YAW] += _PELVIS_TWIST * gait[g.TWIST] - mix(_PELVIS_SWING[0], _PELVIS_SWING[1], running) * ahead
    legs[c.PELVIS + c.ROLL] -= (_HIP_DROP + gait[g.SWAY] / 2) * on_right

    lean = (mix(_LEAN[0], _LEAN[1], running) * (1 - gait[g.BACKING]) + gait[g.LEAN]) * pace
    legs[c.HIPS_FORWARD] -= _HIPS_UNDER_LEAN * gait[g.LEAN] * pace
    torso[c.WAIST + c.PITCH] += lean * math.cos(gait[g.TWIST])
    torso[c.WAIST + c.YAW] += _WAIST_TWIST * gait[g.TWIST]
    torso[c.CHEST + c.PITCH] += gait[g.CHEST] * pace + _JOLT_IN_CHEST * sunk
    torso[c.CHEST + c.YAW] += (mix(_CHEST_SWING[0], _CHEST_SWING[1], running) + gait[g.SHOULDERS]) * ahead
    torso[c.CHEST + c.ROLL] += _CHEST_SWAY * gait[g.SWAY] * on_right
    for side in range(2):
        torso[c.SHOULDER_RAISED[side]] += gait[g.HUNCH] * pace
        torso[c.SHOULDER_FORWARD[side]] += gait[g.CHEST] * pace
    head[c.PITCH] += gait[g.HEAD] * pace - _HEAD_LEVELLED * lean * running


@kernel
def swing_arms(gaits: Floats2, paces: Floats1, feet: Floats3, keys: Floats4, hands: Floats3) -> None:
    """`keys` (n, keys, 2 hands, channels) are those of `gait_style.SWINGING_HANDS`. Hanging arms always swing."""
    for who in range(len(paces)):
        gait, pace = gaits[who], paces[who]
        running, taken = gait[g.RUNNING], ease(gait[g.SWINGING])
        size = mix(1 + gait[g.ARM_SWING], 1.0, running / 2) * (1 - _BACKING_STILLS * gait[g.BACKING]) * pace
        ahead = _left_ahead(feet[who], gait[g.TWIST]) * size
        bent = clamp(mix(gait[g.ELBOWS], 1.0, running), 0.0, 1.0) * taken
        for side in range(2 if pace or taken else 0):
            hand, own, swing = hands[who, side], keys[who, :, side], -ahead * SIGNS[side]
            for channel in range(h.HAND_CHANNELS):
                hand[channel] = mix(hand[channel], own[g.HANGING, channel], taken)
            hanging = swing * hand[h.UPRIGHT]
            hand[h.AROUND] -= _HAND_AROUND * hanging
            hand[h.RADIUS] += _HAND_OUT * hanging**2
            hand[h.HEIGHT] += _HAND_UP * hanging**2 + _HAND_UP_IN_FRONT * hanging
            pump = math.tanh(swing * mix(_WALKER_PUMPS, 1.0, running)) / math.tanh(_FULL_PUMP)
            for channel in range(h.HAND_CHANNELS):
                back, middle, front = (
                    own[g.BENT_BACK, channel],
                    own[g.BENT_MIDWAY, channel],
                    own[g.BENT_FORWARD, channel],
                )
                curved = middle + (front - back) / 2 * pump + ((front + back) / 2 - middle) * pump**2
                hand[channel] = mix(hand[channel], curved, bent)
            hand[h.RADIUS] += gait[g.ARMS_OUT] * taken
            hand[h.HEIGHT] += gait[g.ARMS_OUT] * taken / 2
            for finger in range(h.THUMB_CURL, h.SPREAD):
                hand[finger] = mix(hand[finger], 1.0, min(gait[g.FISTS], 1.0) * taken)


@compiled
def _left_ahead(feet: Floats, twist: float) -> float:
    """How far the left foot leads, from -1 to 1."""
    x, z = feet[LEFT, ANKLE_X] - feet[RIGHT, ANKLE_X], feet[LEFT, ANKLE_Z] - feet[RIGHT, ANKLE_Z]
    return math.tanh((x * math.sin(twist) + z * math.cos(twist)) / _WIDE_APART)
