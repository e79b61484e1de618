"""Seating any clip: the hips go down to the chair, and hands that would hang come to rest on the lap or the table."""

import math

import numpy as np

from greenroom.base.arrays import Floats, Floats1, Floats2, Floats3, Floats4
from greenroom.base.compiling.kernels import compiled, kernel
from greenroom.motion.clips import channels as c
from greenroom.motion.clips import hand_keys as h
from greenroom.motion.clips.sitting import Seats
from greenroom.motion.maths.ramps import DEGREE, bump, ease, mix

# How much of each legs channel's movement a chair stops: the hips' place, the pelvis's angles, and the feet.
_STILLED = np.repeat([0.9, 0.75, 0.5], [3, 3, 4])
_LEAN_TO_SIT = 24 * DEGREE
_WRIST_ABOVE_TABLE = 0.034
# Hands in the air are lifted clear of a table: by at least this, this softly, and keeping this share of their height.
_CLEAR_OF_TABLE, _LIFT_SOFTNESS, _HEIGHT_KEPT = 0.04, 0.06, 0.85
_TABLE_CATCHES_ABOVE, _TABLE_RAMP = 0.02, 0.05
_FOLDED = 0.3  # Radians across the body. Folded arms are close enough to it to stay as they are.
_LAP_LIFT, _LAP_LIFTS_BELOW, _LAP_LIFT_RAMP = 0.08, 1.0, 0.25
_LAP_CATCHES_BELOW, _LAP_RAMP = 0.85, 0.03
_MOSTLY_ON_HIPS = 0.5


@kernel
def lower_to_seats(seated: Floats1, drop: Floats1, torso: Floats2, legs: Floats2) -> None:
    for who in range(len(seated)):
        down = ease(seated[who])
        for channel in range(len(_STILLED)):
            legs[who, channel] *= 1 - _STILLED[channel] * down
        legs[who, c.HIPS_UP] -= drop[who] * down
        torso[who, c.WAIST + c.PITCH] += _LEAN_TO_SIT * bump(seated[who])


@kernel
def rest_hands(seated: Floats1, seats: Seats, rests: Floats3, shares: Floats2, layers: Floats4) -> None:
    """It changes the layers before they blend, so that cross-fades keep their pace. `rests` is by hand."""
    for who in range(len(seated)):
        surface = seats.table_top[who] + seats.drop[who] + _WRIST_ABOVE_TABLE
        for layer in range(shares.shape[1]):
            if shares[who, layer]:
                for side in range(2):
                    _rest_hand(layers[who, layer, side], rests[who, side], ease(seated[who]), seats.has_table, surface)


@compiled
def _rest_hand(hand: Floats, rest: Floats, down: float, has_table: bool, surface: float) -> None:
    height = hand[h.HEIGHT]
    if has_table:
        above = math.log1p(math.exp((height - surface) / _LIFT_SOFTNESS)) * _LIFT_SOFTNESS
        height += down * hand[h.FREE] * max(surface + _CLEAR_OF_TABLE + above * _HEIGHT_KEPT - height, 0.0)
        low = ease((surface + _TABLE_CATCHES_ABOVE - height) / _TABLE_RAMP) * ease(hand[h.AROUND] / _FOLDED + 1)
    else:
        height += down * hand[h.FREE] * _LAP_LIFT * ease((_LAP_LIFTS_BELOW - height) / _LAP_LIFT_RAMP)
        low = ease((_LAP_CATCHES_BELOW - height) / _LAP_RAMP)
    hand[h.HEIGHT] = height
    resting = min(low * hand[h.ON_HIPS] / _MOSTLY_ON_HIPS + hand[h.UPRIGHT], 1.0) * down
    for channel in range(h.THUMB_CURL):
        hand[channel] = mix(hand[channel], surface if has_table and channel == h.HEIGHT else rest[channel], resting)
