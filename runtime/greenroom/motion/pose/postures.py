"""The hips and feet of someone who sits or kneels, all the way down and up. Lengths are in each body's own space."""

import math

import numpy as np

from greenroom.base.arrays import Floats, Floats1, Floats2, Floats3, Ints1
from greenroom.base.compiling.kernels import compiled, kernel
from greenroom.content.scenes.furniture import SEAT_HEIGHT
from greenroom.motion.body.rig import FEET, HIPS, LEFT, SIGNS, TOES, UPPER_LEGS
from greenroom.motion.clips import channels as c
from greenroom.motion.maths import vectors as v
from greenroom.motion.maths.ramps import DEGREE, bump, clamp, ease, mix
from greenroom.motion.planning.postures import CROUCHED, ON_FLOOR, ON_KNEES
from greenroom.motion.pose import legs
from greenroom.motion.pose.buffers import Channels

# How much of a clip's movement each seat stops, of the hips' place and the pelvis's angles.
_STILLED = np.repeat([[0.9, 0.75], [0.9, 0.75], [1.0, 0.85], [1.0, 0.85]], 3, axis=1)
# The lean that keeps the weight over the feet on the way down. A seat that is farther behind needs more.
_LEAN_TO_SIT, _LEAN_PER_METRE_BACK, _LEAN_TO_CROUCH = 24 * DEGREE, 38 * DEGREE, 36 * DEGREE
_PELVIS_LEANS = 0.45  # of that
_HEAD_KEPT_UP = 0.2
_BACK_BY = 0.9  # The hips are over the seat before they are down.
_STEEPEST_THIGH = 0.2  # On a seat, the knee is at most this share of the thigh below the hip. Shorter legs dangle.
_TIPTOE, _TIPTOE_WITHIN, _SHIN_SWUNG = 0.45, 0.04, 0.12
_DANGLING_FROM = 0.45

_CROUCH_DROP, _CROUCH_BACK, _CROUCHES_BY = 0.33, 0.1, 0.62
_CROUCHING_KNEES = 8 * DEGREE
# Each is when a movement begins and how long it lasts, as shares of the way down. The feet go one after the other.
_ONTO_FLOOR, _CROSSING = (CROUCHED, 0.45), ((0.62, 0.28), (0.72, 0.28))
_ONTO_HEELS, _STEPPING_BACK = (CROUCHED, 1 - CROUCHED), ((CROUCHED, 0.3), (0.62, 0.3))
_FOOT_LIFT, _WEIGHT_SHIFT = 0.04, 0.03
_STILL_SHARE = 0.15  # A foot lifts before it moves.
# Crossed legs, by side: each ankle out from the middle, up, and ahead of the hips; then the knee's and foot's angles.
_CROSSED_ANKLES = ((-0.075, 0.062, 0.21), (-0.075, 0.062, 0.345))
_CROSSED_KNEE, _CROSSED_YAW, _CROSSED_PITCH, _CROSSED_ROLL = 66 * DEGREE, -22 * DEGREE, 28 * DEGREE, -62 * DEGREE
_FLOOR_SLOUCH = 6 * DEGREE
# Kneeling is on tucked toes, with the hips over the heels.
_KNEELING_PITCH, _KNEE_RADIUS, _KNEELING_THIGH = 78 * DEGREE, 0.058, 44 * DEGREE  # The last is from upright.
_KNEELING_TOES, _KNEES_APART = -0.25, 5 * DEGREE


@kernel
def lower_bodies(
    seats: Ints1,
    places: Floats2,
    drops: Floats1,
    rests: Floats3,
    scale: Floats1,
    lowered: Floats1,
    channels: Channels,
    feet: Floats3,
) -> None:
    """The first two are `Footwork`'s, and `drops` is down to a chair."""
    for who in range(len(seats)):
        seated, rest, hips, torso = lowered[who], rests[who], channels.legs[who], channels.torso[who]
        if not seated:
            continue
        for channel in range(c.PELVIS + 3):
            hips[channel] *= 1 - _STILLED[seats[who], channel] * ease(seated)
        drop, back = drops[who] + (SEAT_HEIGHT - places[who, 0]) / scale[who], places[who, 1] / scale[who]
        if seats[who] < ON_FLOOR:
            lean = (_LEAN_TO_SIT + _LEAN_PER_METRE_BACK * places[who, 1]) * bump(seated)
            _onto_seat(hips, feet[who], rest, seated, drop, back)
        else:
            lean, crouch = _LEAN_TO_CROUCH * bump(seated), ease(seated / _CROUCHES_BY)
            kneels = seats[who] == ON_KNEES
            timing, moves = (_ONTO_HEELS, _STEPPING_BACK) if kneels else (_ONTO_FLOOR, _CROSSING)
            down, ahead = ease((seated - timing[0]) / timing[1]), -back
            for side in range(2):
                foot, through = feet[who, side], (seated - moves[side][0]) / moves[side][1]
                share = ease((through - _STILL_SHARE) / (1 - 2 * _STILL_SHARE))
                foot[legs.KNEE_YAW] += SIGNS[side] * _CROUCHING_KNEES * crouch
                if kneels:
                    drop, ahead = _kneel(foot, rest, side, share)
                else:
                    _cross(foot, rest, side, share, back)
                foot[legs.ANKLE_Y] += _FOOT_LIFT * bump(through) ** 0.5
                hips[c.HIPS_LEFT] -= SIGNS[side] * _WEIGHT_SHIFT * bump(through) * kneels
            hips[c.HIPS_UP] -= mix(_CROUCH_DROP * crouch, drop, down)
            hips[c.HIPS_FORWARD] += mix(-_CROUCH_BACK * crouch, ahead, down)
            torso[c.WAIST + c.PITCH] += _FLOOR_SLOUCH * down * (not kneels)
        torso[c.WAIST + c.PITCH] += lean
        hips[c.PELVIS + c.PITCH] += _PELVIS_LEANS * lean
        channels.head[who, c.PITCH] -= _HEAD_KEPT_UP * lean


@compiled
def _onto_seat(hips: Floats, feet: Floats, rest: Floats, seated: float, drop: float, back: float) -> None:
    down = ease(seated if drop > 0 else 2 * seated)  # A very short body gets up onto the seat before it slides back.
    hips[c.HIPS_UP] -= drop * down
    hips[c.HIPS_FORWARD] -= back * ease(seated / _BACK_BY)
    thigh, shin = legs.leg_lengths(rest)
    short = rest[UPPER_LEGS[LEFT], 1] - drop - _STEEPEST_THIGH * thigh - shin - rest[FEET[LEFT], 1]
    dangling = down if drop < 0 else ease((seated - _DANGLING_FROM) / (1 - _DANGLING_FROM))
    for side in range(2 if short > 0 else 0):
        foot, clear = feet[side], ease(short / _TIPTOE_WITHIN - 1) * dangling
        foot[legs.ANKLE_Y] += short * dangling
        foot[legs.ANKLE_Z] = mix(foot[legs.ANKLE_Z], hips[c.HIPS_FORWARD] + thigh + _SHIN_SWUNG * shin, clear)
        foot[legs.PITCH] += _TIPTOE * min(short / _TIPTOE_WITHIN, 1.0) * dangling
        foot[legs.TOE_PITCH] = mix(foot[legs.TOE_PITCH], foot[legs.PITCH], clear)


@compiled
def _cross(foot: Floats, rest: Floats, side: int, share: float, back: float) -> None:
    out, up, ahead = _CROSSED_ANKLES[side]
    sign = SIGNS[side]
    v.write(foot, v.mix(v.read(foot), (sign * out, max(up, rest[FEET[LEFT], 1] * 0.7), ahead - back), share))
    foot[legs.KNEE_YAW] = mix(foot[legs.KNEE_YAW], sign * _CROSSED_KNEE, share)
    foot[legs.YAW], foot[legs.ROLL] = mix(foot[legs.YAW], sign * _CROSSED_YAW, share), sign * _CROSSED_ROLL * share
    foot[legs.PITCH] = mix(foot[legs.PITCH], _CROSSED_PITCH, share * share)
    foot[legs.TOE_PITCH] = mix(foot[legs.TOE_PITCH], _CROSSED_PITCH, share * share)


@compiled
def _kneel(foot: Floats, rest: Floats, side: int, share: float) -> tuple[float, float]:
    """It takes one foot back onto its toes, and gives how far the hips go down and forward in the end."""
    (thigh, shin), (ball_up, ball_ahead) = legs.leg_lengths(rest), (rest[TOES[LEFT], 1], rest[TOES[LEFT], 2])
    rise, pitch = rest[FEET[LEFT], 1] - ball_up, _KNEELING_PITCH * share
    foot[legs.ANKLE_X] = mix(foot[legs.ANKLE_X], SIGNS[side] * rest[FEET[LEFT], 0], share)
    foot[legs.ANKLE_Y] += rise * (math.cos(pitch) - 1) + ball_ahead * math.sin(pitch)
    ankle = _KNEELING_TOES + ball_ahead * (1 - math.cos(_KNEELING_PITCH)) + rise * math.sin(_KNEELING_PITCH)
    foot[legs.ANKLE_Z] = mix(foot[legs.ANKLE_Z], ankle, share)
    foot[legs.PITCH], foot[legs.YAW] = mix(foot[legs.PITCH], _KNEELING_PITCH, share), foot[legs.YAW] * (1 - share)
    foot[legs.KNEE_YAW] = mix(foot[legs.KNEE_YAW], SIGNS[side] * _KNEES_APART, share)
    height = ball_up + rise * math.cos(_KNEELING_PITCH) + ball_ahead * math.sin(_KNEELING_PITCH)
    knee = ankle + shin * math.sqrt(1 - clamp((height - _KNEE_RADIUS) / shin, 0.0, 1.0) ** 2)
    socket = _KNEE_RADIUS + thigh * math.cos(_KNEELING_THIGH)
    ahead = knee - thigh * math.sin(_KNEELING_THIGH) - rest[UPPER_LEGS[LEFT], 2] + rest[HIPS, 2]
    return rest[UPPER_LEGS[LEFT], 1] - socket, ahead
