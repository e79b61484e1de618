"""Leaning to sit or kneel, and the hips and feet of someone on a seat. Lengths are in each body's own space."""

import math

import numpy as np

from greenroom.base.arrays import Floats, Floats1, Floats2, Floats3, Ints1
from greenroom.base.compiling.kernels import compiled, kernel
from greenroom.content.scenes.furniture import SEAT_HEIGHT
from greenroom.motion.body.rig import FEET, HIPS, LEFT, LOWER_LEGS, UPPER_LEGS
from greenroom.motion.clips import channels as c
from greenroom.motion.clips import hand_keys as h
from greenroom.motion.maths.ramps import DEGREE, bump, ease, mix
from greenroom.motion.planning.postures import ON_CHAIR, ON_FLOOR, ON_KNEES
from greenroom.motion.pose import legs
from greenroom.motion.pose.buffers import Channels, Moment
from greenroom.motion.pose.trunk import spine_angles

# How much of a clip's movement each seat stops, of the hips' place and the pelvis's angles.
_STILLED = np.repeat([[0.9, 0.75], [0.9, 0.75], [1.0, 0.85], [1.0, 0.85]], 3, axis=1)
# The lean that keeps the weight over the feet on the way down. A seat that is farther behind needs more.
_LEAN_TO_SIT, _LEAN_PER_METRE_BACK, _LEAN_TO_CROUCH = 24 * DEGREE, 38 * DEGREE, 36 * DEGREE
_PELVIS_LEANS = 0.45  # of that
_HEAD_KEPT_UP = 0.2
_BACK_BY = 0.9  # The hips are over the seat before they are down.
_STEEPEST_THIGH = 0.2  # On a seat, the knee is at most this share of the thigh below the hip. Shorter legs dangle.
_TIPTOE, _TIPTOE_WITHIN, _TIPTOE_AHEAD = 0.45, 0.036, 0.035  # A pitch, and how far it takes the ankle up and forward.
_SHIN_SWUNG, _HANGS_FREE_WITHIN = 0.12, 0.15
_DANGLING_FROM = 0.45
_THIGH_DEPTH = 0.105
# Hands on the lap move with the hips, so they are raised over thighs that slope up, and as the hips tip forward.
_LEVEL_LAP, _LAP_SHARE, _FLOOR_LAP, _LAP_AHEAD = 0.06, 0.6, 0.025, 0.22


@kernel
def lower_bodies(
    seats: Ints1,
    places: Floats2,
    drops: Floats1,
    rests: Floats3,
    scale: Floats1,
    moment: Moment,
    channels: Channels,
    feet: Floats3,
) -> None:
    """The first two are `Footwork`'s, and `drops` is down to a chair. `floor_postures` finishes those on the floor."""
    for who in range(len(seats)):
        seated, rest, hips, torso = moment.seated[who], rests[who], channels.legs[who], channels.torso[who]
        if not seated:
            continue
        for channel in range(c.PELVIS + 3):
            hips[channel] *= 1 - _STILLED[seats[who], channel] * ease(seated)
        drop, back = drops[who] + (SEAT_HEIGHT - places[who, 0]) / scale[who], places[who, 1] / scale[who]
        if seats[who] != ON_KNEES:
            moment.lap[who] = places[who, 0] / scale[who] + _THIGH_DEPTH + _FLOOR_LAP * (seats[who] == ON_FLOOR)
        lean = _LEAN_TO_CROUCH * bump(seated)
        if seats[who] < ON_FLOOR:
            lean = (_LEAN_TO_SIT + _LEAN_PER_METRE_BACK * places[who, 1]) * bump(seated)
            _onto_seat(hips, feet[who], rest, seated, drop, back)
        torso[c.WAIST + c.PITCH] += lean
        hips[c.PELVIS + c.PITCH] += _PELVIS_LEANS * lean
        channels.head[who, c.PITCH] -= _HEAD_KEPT_UP * lean
        if seats[who] != ON_CHAIR:
            knees_up = max(rest[LOWER_LEGS[LEFT], 1] - rest[UPPER_LEGS[LEFT], 1] + drop + _LEVEL_LAP, 0.0)
            raised = _LAP_AHEAD * max(spine_angles(torso, hips, HIPS)[c.PITCH], 0.0)
            raised += (0.0, _LAP_SHARE * knees_up, _FLOOR_LAP, 0.0)[seats[who]]
            for side in range(2):
                hand = channels.hands[who, side]
                hand[h.HEIGHT] += raised * ease(seated) * hand[h.ON_HIPS] * max(math.cos(hand[h.AROUND]), 0.0)


@compiled
def _onto_seat(hips: Floats, feet: Floats, rest: Floats, seated: float, drop: float, back: float) -> None:
    down = ease(seated if drop > 0 else 2 * seated)  # A very short body gets up onto the seat before it slides back.
    hips[c.HIPS_UP] -= drop * down
    hips[c.HIPS_FORWARD] -= back * ease(seated / _BACK_BY)
    thigh, shin = legs.leg_lengths(rest)
    short = rest[UPPER_LEGS[LEFT], 1] - drop - _STEEPEST_THIGH * thigh - shin - rest[FEET[LEFT], 1]
    dangling = down if drop < 0 else ease((seated - _DANGLING_FROM) / (1 - _DANGLING_FROM))
    for side in range(2 if short > 0 else 0):
        foot, clear = feet[side], ease((short * dangling - _TIPTOE_WITHIN) / _HANGS_FREE_WITHIN)
        tiptoe = min(short * dangling / _TIPTOE_WITHIN, 1.0)
        foot[legs.ANKLE_Y] += short * dangling
        foot[legs.ANKLE_Z] += _TIPTOE_AHEAD * tiptoe
        foot[legs.ANKLE_Z] = mix(foot[legs.ANKLE_Z], hips[c.HIPS_FORWARD] + thigh + _SHIN_SWUNG * shin, clear)
        foot[legs.PITCH] += _TIPTOE * tiptoe
        foot[legs.TOE_PITCH] = mix(foot[legs.TOE_PITCH], foot[legs.PITCH], clear)
