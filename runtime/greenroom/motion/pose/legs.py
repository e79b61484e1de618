"""Posing the legs of cast and crowd over their feet. Lengths are the reference teenager's, in each body's own space."""

import math
from typing import NamedTuple

import numpy as np

from greenroom.base.arrays import Floats, Floats3
from greenroom.base.compiling.kernels import compiled, kernel
from greenroom.motion.body import two_bone_ik
from greenroom.motion.body.rig import FEET, HIPS, LEFT, LOWER_LEGS, TOES, UPPER_LEGS
from greenroom.motion.body.skeleton import Skeleton, Skeletons, at, carried, set_turn, skeleton_of, turn_of
from greenroom.motion.body.soles import HEEL_BEHIND_ANKLE
from greenroom.motion.body.two_bone_ik import HARD, Limb, Reach
from greenroom.motion.maths import rotations as r
from greenroom.motion.maths import vectors as v
from greenroom.motion.maths.ramps import ease, mix, soft_cap
from greenroom.motion.maths.rotations import Rotation
from greenroom.motion.maths.vectors import Vector

# A foot's row. It begins with the ankle's position. Angles are radians, and a pitch raises the heel.
# SWING goes 0..1..0 through a step. UNTWISTED is the share of the thigh's twist that is left to the knee.
_FOOT_FIELDS = 10
ANKLE_X, ANKLE_Y, ANKLE_Z, YAW, KNEE_YAW, PITCH, TOE_PITCH, ROLL, UNTWISTED, SWING = range(_FOOT_FIELDS)

_TOES_FOLLOW_WITHIN = 0.08  # Toes stay flat on the floor, and follow the foot once it is lifted so far.
_NEAREST = 0.1  # from a hip to its ankle
# A knee would snap straight, so a foot in the air may give up some reach: how much, how softly and how soon.
_REACH_GIVEN_UP, _GIVING_SOFTNESS, _GIVING_RATE = 0.012, 0.07, 4.0


class LegLimits(NamedTuple):
    """How straight the legs may be, and how the hips sink to keep them so."""

    standing: float  # the share of its length to which a standing leg straightens
    straightest: float  # the same for any leg
    softness: float  # of the hips' sinking
    deepest: float  # the least height of a hip over its ankle
    yielding: float  # 1 if a foot in the air lets go of the hips and gives up reach, as long strides need, or else 0


CAST_LIMITS = LegLimits(standing=0.997, straightest=0.9999, softness=0.004, deepest=0.3, yielding=0.0)
CROWD_LIMITS = LegLimits(standing=0.994, straightest=0.9995, softness=0.02, deepest=0.52, yielding=1.0)


def unplaced_feet(count: int) -> Floats:
    return np.empty((count, 2, _FOOT_FIELDS))


@compiled
def place_foot(foot: Floats, rest: Floats, spot: Vector, pitch: float, lift: float, swing: float) -> None:
    """Fills a foot's row, from its x, z and yaw on the floor.

    A raised heel pivots on the ball of the foot, and raised toes leave the ankle over its place.
    """
    x, z, yaw = spot
    ball, height, ahead = at(rest, TOES[LEFT]), rest[FEET[LEFT], 1], 0.0
    if pitch > 0:
        _, rise, forward = r.rotate(r.about(v.X, pitch), (0.0, height - ball[1], -ball[2]))
        height, ahead = ball[1] + rise, ball[2] + forward
    else:
        height -= math.sin(pitch) * HEEL_BEHIND_ANKLE
    v.write(foot, (x + ahead * math.sin(yaw), height + lift, z + ahead * math.cos(yaw)))
    foot[YAW], foot[KNEE_YAW], foot[PITCH], foot[ROLL], foot[SWING] = yaw, yaw, pitch, 0.0, swing
    foot[UNTWISTED] = 0
    foot[TOE_PITCH] = pitch * ease(lift / _TOES_FOLLOW_WITHIN) if pitch > 0 else pitch


@kernel
def pose_legs(feet: Floats3, limits: LegLimits, skeletons: Skeletons) -> None:
    """The hips have their rotation and their wanted position. They sink as far as the legs need."""
    for who in range(len(feet)):
        skeleton = skeleton_of(skeletons, who)
        rest, positions, rotations = skeleton
        thigh, shin = leg_lengths(rest)
        for side in range(2):
            leg = v.subtract(carried(skeleton, HIPS, at(rest, UPPER_LEGS[side])), at(feet[who], side))
            swing = feet[who, side, SWING] * limits.yielding
            sunk = sinking(leg, limits.standing * (thigh + shin), limits.deepest, limits.softness)
            positions[HIPS, 1] -= sunk * (1 - swing) ** 2
        for side in range(2):
            foot = feet[who, side]
            line = v.subtract(v.read(foot), carried(skeleton, HIPS, at(rest, UPPER_LEGS[side])))
            span, longest = v.length(line), limits.straightest * (thigh + shin)
            given_up = ease(_GIVING_RATE * foot[SWING]) * limits.yielding
            if given_up:
                span = mix(min(span, longest), soft_cap(span, longest - _REACH_GIVEN_UP, _GIVING_SOFTNESS), given_up)
            knee, heading = r.about(v.Y, foot[KNEE_YAW]), r.about(v.Y, foot[YAW])
            if foot[ROLL]:
                heading = r.multiply(heading, r.about(v.Z, foot[ROLL]))
            reach_with_leg(skeleton, side, knee, v.scale(v.unit(line), span), limits.straightest)
            if foot[UNTWISTED]:
                upper = turn_of(rotations, UPPER_LEGS[side])
                untwisted = r.between(v.DOWN, r.rotate(upper, v.DOWN))
                set_turn(rotations, UPPER_LEGS[side], r.blend(upper, untwisted, foot[UNTWISTED]))
            set_turn(rotations, FEET[side], r.multiply(heading, r.about(v.X, foot[PITCH])))
            set_turn(rotations, TOES[side], r.multiply(heading, r.about(v.X, foot[TOE_PITCH])))


@compiled
def leg_lengths(rest: Floats) -> tuple[float, float]:
    """The thigh's and the shin's."""
    knee = rest[LOWER_LEGS[LEFT], 1]
    return rest[UPPER_LEGS[LEFT], 1] - knee, knee - rest[FEET[LEFT], 1]


@compiled
def sinking(leg: Vector, longest: float, deepest: float, softness: float) -> float:
    """How far a hip must come down for its foot to reach. `leg` runs from the ankle to the hip."""
    upright = math.sqrt(max(longest**2 - leg[0] ** 2 - leg[2] ** 2, deepest**2))
    return leg[1] - soft_cap(leg[1], upright, softness)


@compiled
def reach_with_leg(skeleton: Skeleton, side: int, start: Rotation, line: Vector, straightest: float) -> None:
    """It swings a straight leg from the rotation `start` onto the line from hip to ankle, and bends it to fit."""
    thigh, shin = leg_lengths(skeleton.rest)
    down = r.rotate(start, v.DOWN)
    limb = Limb(v.scale(down, thigh), v.scale(down, shin), r.rotate(start, v.X))
    knee = r.rotate(r.between(down, v.unit(line)), r.rotate(start, v.Z))
    solved = two_bone_ik.solve(
        limb, line, knee, 1.0, Reach(_NEAREST + abs(thigh - shin), HARD, straightest * (thigh + shin), HARD)
    )
    set_turn(skeleton.rotations, UPPER_LEGS[side], r.multiply(solved.upper, start))
    set_turn(skeleton.rotations, LOWER_LEGS[side], r.multiply(solved.lower, start))
