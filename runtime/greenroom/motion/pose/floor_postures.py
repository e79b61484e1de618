"""The hips and feet of someone who kneels or sits on the floor, all the way down and up.

It is plain Python, and runs only for those who do. Lengths are in each body's own space.
"""

import math

import numpy as np

from greenroom.base.arrays import Floats
from greenroom.content.scenes.furniture import SEAT_HEIGHT
from greenroom.motion.body.rig import FEET, HIPS, LEFT, SIGNS, TOES, UPPER_LEGS
from greenroom.motion.body.skeleton import at
from greenroom.motion.clips import channels as c
from greenroom.motion.clips import hand_keys as h
from greenroom.motion.maths import vectors as v
from greenroom.motion.maths.ramps import DEGREE, bump, clamp, ease, mix
from greenroom.motion.maths.vectors import Vector
from greenroom.motion.model import MotionModel
from greenroom.motion.planning.footwork import Footwork
from greenroom.motion.planning.postures import CROUCHED, ON_FLOOR
from greenroom.motion.pose import legs
from greenroom.motion.pose.buffers import Channels

_CROUCH_DROP, _CROUCH_BACK, _CROUCHES_BY = 0.33, 0.1, 0.62
_FOOT_LIFT, _ARC_POWER, _STILL_SHARE, _WEIGHT_SHIFT = 0.045, 0.65, 0.17, 0.03
# When each movement begins and ends, as shares of the way down. The feet go one after the other.
_ONTO_FLOOR, _CROSSING = (CROUCHED, 0.82), ((0.6, 0.88), (0.7, 1.0))
_KNEES_OPENING, _HANDS_OVER_KNEES = (CROUCHED, 0.8), (CROUCHED, 1.0)
_ONTO_HEELS, _STEPPING_BACK = (CROUCHED, 1.0), ((CROUCHED, 0.65), (0.62, 0.92))
_KNEELS_BY, _SLIDING = 0.75, (0.71, 1.0)  # on the way to sitting aside

# Crossed legs. Each ankle is out from the middle, up, and ahead of the hips.
_CROSSED_ANKLES = ((-0.075, 0.07, 0.21), (-0.075, 0.07, 0.345))
_CROSSED_KNEES = (41 * DEGREE, 54 * DEGREE)
_CROSSED_YAW, _CROSSED_PITCH, _CROSSED_ROLL = -22 * DEGREE, 28 * DEGREE, -62 * DEGREE
_FLOOR_SLOUCH, _HANDS_RAISED, _HANDS_AHEAD = 6 * DEGREE, 0.26, 0.1
# Kneeling is on tucked toes, with the hips over the heels.
_KNEELING_PITCH, _KNEE_RADIUS, _KNEELING_THIGH = 78 * DEGREE, 0.058, 44 * DEGREE  # The last is from upright.
_KNEELING_FEET, _KNEES_APART = -0.25, 5 * DEGREE
# Sitting aside keeps the knees together and low, as a skirt needs.
_ASIDE_HIPS, _ASIDE_LIST, _ASIDE_BALANCE = (-0.09, -0.09), 3 * DEGREE, 9 * DEGREE  # The first is left and forward.
_ASIDE_ANKLES, _ASIDE_KNEES = ((0.22, 0.065, -0.08), (0.09, 0.06, 0.02)), (3 * DEGREE, -22 * DEGREE)
_ASIDE_FOOT = (10 * DEGREE, 95 * DEGREE, 84 * DEGREE)  # yaw, pitch and roll
_CROSSED_UNTWISTED, _ASIDE_UNTWISTED = 0.35, 0.8  # A twisted thigh wrings the clothes round it.


def lower_to_floor(footwork: Footwork, motion: MotionModel, lowered: Floats, channels: Channels, feet: Floats) -> None:
    """After `postures.lower_bodies`, which has leant their trunks and stilled their hips."""
    for who in np.flatnonzero((footwork.seat >= ON_FLOOR) & (lowered > 0)).tolist():
        seated, scale, rest = float(lowered[who]), float(motion.anatomy.scale[who]), motion.anatomy.rest[who]
        hips, torso, sits = channels.legs[who], channels.torso[who], footwork.seat[who] == ON_FLOOR
        drop, back = float(motion.seats.drop[who]) + SEAT_HEIGHT / scale, float(footwork.seat_place[who, 1]) / scale
        if not sits:
            _kneel(hips, feet[who], rest, seated)
        elif motion.seats.crosses_legs[who]:
            _cross_legs(hips, torso, channels.hands[who], feet[who], seated, drop, back)
        else:
            _kneel(
                hips, feet[who], rest, seated + max(seated - CROUCHED, 0) * (1 - _KNEELS_BY) / (_KNEELS_BY - CROUCHED)
            )
            _sit_aside(hips, torso, feet[who], _through(seated, _SLIDING), drop)


def _cross_legs(
    hips: Floats, torso: Floats, hands: Floats, feet: Floats, seated: float, drop: float, back: float
) -> None:
    down, over_knees = _through(seated, _ONTO_FLOOR), bump(_through(seated, _HANDS_OVER_KNEES))
    opened = ease(_through(seated, _KNEES_OPENING))
    _crouch(hips, seated, ease(down), drop, -back)
    torso[c.WAIST + c.PITCH] += _FLOOR_SLOUCH * ease(down)
    for side in range(2):
        foot, sign, (out, up, ahead) = feet[side], SIGNS[side], _CROSSED_ANKLES[side]
        share = _move_foot(foot, (sign * out, up, ahead - back), _through(seated, _CROSSING[side]))
        _turn_foot(foot, (sign * _CROSSED_YAW, _CROSSED_PITCH, sign * _CROSSED_ROLL), share)
        foot[legs.KNEE_YAW] = mix(foot[legs.KNEE_YAW], sign * _CROSSED_KNEES[side], opened)
        foot[legs.UNTWISTED] = _CROSSED_UNTWISTED * share
        hands[side, h.HEIGHT] += _HANDS_RAISED * over_knees * min(hands[side, h.ON_HIPS], 1.0)
        hands[side, h.RADIUS] += _HANDS_AHEAD * over_knees * min(hands[side, h.ON_HIPS], 1.0)


def _kneel(hips: Floats, feet: Floats, rest: Floats, seated: float) -> None:
    """Each foot steps back onto its toes, and the knees come down where shins and thighs of this length put them."""
    (thigh, shin), (_, ball_up, ball_ahead) = legs.leg_lengths(rest), at(rest, TOES[LEFT])
    rise, sine, cosine = rest[FEET[LEFT], 1] - ball_up, math.sin(_KNEELING_PITCH), math.cos(_KNEELING_PITCH)
    height, ankle = (
        ball_up + rise * cosine + ball_ahead * sine,
        _KNEELING_FEET + ball_ahead * (1 - cosine) + rise * sine,
    )
    for side in range(2):
        foot, through = feet[side], _through(seated, _STEPPING_BACK[side])
        share = _move_foot(foot, (SIGNS[side] * rest[FEET[LEFT], 0], height, ankle), through)
        foot[legs.PITCH], foot[legs.YAW] = mix(foot[legs.PITCH], _KNEELING_PITCH, share), foot[legs.YAW] * (1 - share)
        foot[legs.KNEE_YAW] = mix(foot[legs.KNEE_YAW], SIGNS[side] * _KNEES_APART, share)
        hips[c.HIPS_LEFT] -= SIGNS[side] * _WEIGHT_SHIFT * bump(through)
    knee = ankle + shin * math.sqrt(1 - clamp((height - _KNEE_RADIUS) / shin, 0.0, 1.0) ** 2)
    drop = rest[UPPER_LEGS[LEFT], 1] - _KNEE_RADIUS - thigh * math.cos(_KNEELING_THIGH)
    ahead = knee - thigh * math.sin(_KNEELING_THIGH) - rest[UPPER_LEGS[LEFT], 2] + rest[HIPS, 2]
    _crouch(hips, seated, ease(_through(seated, _ONTO_HEELS)), drop, ahead)


def _sit_aside(hips: Floats, torso: Floats, feet: Floats, through: float, drop: float) -> None:
    """From kneeling, the hips slide off the heels to the right, and the feet roll onto their sides at the left."""
    share = ease(through)
    hips[c.HIPS_LEFT] += _ASIDE_HIPS[0] * share
    hips[c.HIPS_UP] = mix(hips[c.HIPS_UP], -drop, share * share)
    hips[c.HIPS_FORWARD] = mix(hips[c.HIPS_FORWARD], _ASIDE_HIPS[1], share)
    torso[c.WAIST + c.ROLL] += _ASIDE_LIST * share - _ASIDE_BALANCE * bump(share)
    for side in range(2):
        foot = feet[side]
        moved = _move_foot(foot, _ASIDE_ANKLES[side], through)
        _turn_foot(foot, _ASIDE_FOOT, moved)
        foot[legs.KNEE_YAW] = mix(foot[legs.KNEE_YAW], _ASIDE_KNEES[side], moved)
        foot[legs.UNTWISTED] = _ASIDE_UNTWISTED * share


def _through(seated: float, movement: tuple[float, float]) -> float:
    return (seated - movement[0]) / (movement[1] - movement[0])


def _crouch(hips: Floats, seated: float, down: float, drop: float, ahead: float) -> None:
    crouch = ease(seated / _CROUCHES_BY)
    hips[c.HIPS_UP] -= mix(_CROUCH_DROP * crouch, drop, down)
    hips[c.HIPS_FORWARD] += mix(-_CROUCH_BACK * crouch, ahead, down)


def _move_foot(foot: Floats, ankle: Vector, through: float) -> float:
    """It lifts before it moves. It gives the share of the way that it has gone."""
    share = ease((through - _STILL_SHARE) / (1 - 2 * _STILL_SHARE))
    v.write(foot, v.add_scaled(v.mix(v.read(foot), ankle, share), v.Y, _FOOT_LIFT * bump(through) ** _ARC_POWER))
    return share


def _turn_foot(foot: Floats, angles: Vector, share: float) -> None:
    yaw, pitch, roll = angles
    foot[legs.YAW], foot[legs.ROLL] = mix(foot[legs.YAW], yaw, share), roll * share
    foot[legs.PITCH] = mix(foot[legs.PITCH], pitch, share * share)
    foot[legs.TOE_PITCH] = mix(foot[legs.TOE_PITCH], pitch, share * share)
