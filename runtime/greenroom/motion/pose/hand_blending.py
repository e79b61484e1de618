"""Cross-fading hands. On a long journey between two clips, a hand swings ahead of the body or out from it."""

import math

from greenroom.base.arrays import Floats, Floats2, Floats3, Floats4
from greenroom.base.compiling.kernels import compiled, kernel
from greenroom.motion.clips import hand_keys as h
from greenroom.motion.maths import vectors as v
from greenroom.motion.maths.ramps import DEGREE, ease

_AROUND_AS_LENGTH = 0.3
_SHORT_JOURNEY = 0.1  # One that is shorter than this hardly swings.
_ARC, _LEAST_ARC = 0.6, 0.16  # How far it swings, for each unit of the journey.
_BEHIND, _BEHIND_RAMP = 122 * DEGREE, 0.7  # On the way to or from the back, it swings out and not ahead.


@kernel
def blend_hands(layers: Floats4, shares: Floats2, hands: Floats3) -> None:
    """From `layers` (n, layers, 2 hands, channels), of which those with no share may hold anything."""
    for who in range(len(hands)):
        for side in range(2):
            hand = hands[who, side]
            for channel in range(h.HAND_CHANNELS):
                hand[channel] = 0
            for layer in range(shares.shape[1]):
                if shares[who, layer]:
                    for channel in range(h.HAND_CHANNELS):
                        hand[channel] += layers[who, layer, side, channel] * shares[who, layer]
            spread = around = 0.0
            for layer in range(shares.shape[1]):
                if shares[who, layer]:
                    own = v.read(layers[who, layer, side])
                    apart = v.times(v.subtract(own, v.read(hand)), (_AROUND_AS_LENGTH, 1.0, 1.0))
                    spread += v.dot(apart, apart) * shares[who, layer]
                    around += own[h.AROUND] ** 2 * shares[who, layer]
            if spread:
                _swing(hand, spread / math.sqrt(spread + _SHORT_JOURNEY**2), math.sqrt(around))


@compiled
def _swing(hand: Floats, journey: float, around: float) -> None:
    in_front = ease((_BEHIND - around) / _BEHIND_RAMP)
    ahead = (_ARC - _LEAST_ARC) * journey * in_front
    along = hand[h.RADIUS] + _ARC * journey - ahead + ahead * math.cos(hand[h.AROUND])
    across = ahead * math.sin(hand[h.AROUND])
    hand[h.AROUND] -= math.atan2(across, along)
    hand[h.RADIUS] = v.flat_length(along, across)
