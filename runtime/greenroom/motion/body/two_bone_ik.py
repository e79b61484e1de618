"""The inverse kinematics of every arm and leg: two bones and a hinge, turned so that their end meets a target."""

import math
from typing import NamedTuple

from greenroom.base.compiling.kernels import compiled
from greenroom.motion.maths import rotations as r
from greenroom.motion.maths import vectors as v
from greenroom.motion.maths.ramps import soft_cap, within
from greenroom.motion.maths.rotations import Rotation
from greenroom.motion.maths.vectors import Vector

NO_POLE = v.ZERO
HARD = 1e-9  # A softness that makes a limit abrupt.
_NEAR_ENOUGH = 0.001


class Limb(NamedTuple):
    """A limb as it is now. All of a call's vectors are in one space, which may be any."""

    upper: Vector  # from the top joint to the middle one
    lower: Vector  # from the middle joint to the end
    hinge: Vector  # the unit axis about which the lower bone turns as the limb folds


class Reach(NamedTuple):
    """How near to its top joint a limb's end may come, and how far it may go. It slows over the softness."""

    nearest: float
    near_softness: float
    farthest: float
    far_softness: float


class Solution(NamedTuple):
    """The turns to apply to each bone, after the rotation that it already has."""

    upper: Rotation
    lower: Rotation
    end: Vector  # from the top joint
    reached: bool  # whether that is the target


@compiled
def solve(limb: Limb, target: Vector, pole: Vector, weight: float, reach: Reach) -> Solution:
    """`target` is from the top joint. One that is out of reach is approached along the line to it.

    The middle joint points toward the direction `pole`. With NO_POLE, or one along the line to the target, the limb
    swings by as little as it can. A `weight` of 0 leaves the limb as it is, and 1 goes the whole way.
    """
    wanted = v.mix(v.add(limb.upper, limb.lower), target, weight)
    axis, distance = v.unit(wanted), v.length(wanted)
    span = -soft_cap(-soft_cap(distance, reach.farthest, reach.far_softness), -reach.nearest, reach.near_softness)
    fold = _fold(limb, distance + (span - distance) * weight)
    folded = v.add(limb.upper, r.rotate(fold, limb.lower))
    swing = r.between(v.unit(folded), axis)
    middle = v.cross(axis, r.rotate(swing, limb.hinge))
    sine, cosine = v.dot(axis, v.cross(middle, pole)), v.dot(middle, pole)
    if abs(sine) + abs(cosine) > v.TINY:
        swing = r.multiply(r.about(axis, weight * math.atan2(sine, cosine)), swing)
    end = r.rotate(swing, folded)
    return Solution(swing, r.multiply(swing, fold), end, v.length(v.subtract(end, target)) < _NEAR_ENOUGH)


@compiled
def _fold(limb: Limb, span: float) -> Rotation:
    """By the law of cosines. Half angles come from square roots, which are cheaper than an arc cosine and a sine."""
    upper, lower = v.length(limb.upper), v.length(limb.lower)
    now = within(v.dot(limb.upper, limb.lower) / (upper * lower), 1.0)
    wanted = within((span * span - upper * upper - lower * lower) / (2 * upper * lower), 1.0)
    sine = (math.sqrt((1 - wanted) * (1 + now)) - math.sqrt((1 + wanted) * (1 - now))) / 2
    cosine = (math.sqrt((1 + wanted) * (1 + now)) + math.sqrt((1 - wanted) * (1 - now))) / 2
    return limb.hinge[0] * sine, limb.hinge[1] * sine, limb.hinge[2] * sine, cosine
