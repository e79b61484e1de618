"""The hands of someone who sits or kneels: those that would hang come to rest on the lap or the table."""

import math

from greenroom.base.arrays import Floats, Floats1, Floats2, Floats4, Ints1
from greenroom.base.compiling.kernels import compiled, kernel
from greenroom.content.scenes.furniture import TABLE_GAP
from greenroom.motion.clips import hand_keys as h
from greenroom.motion.clips.sitting import ON_TABLE, Seats
from greenroom.motion.maths import vectors as v
from greenroom.motion.maths.ramps import ease, mix
from greenroom.motion.maths.vectors import Vector
from greenroom.motion.planning.postures import ON_CHAIR, ON_FLOOR
from greenroom.motion.pose.buffers import Moment

NO_TABLE = (0.0, 0.0, -math.inf)

_TABLE_WITHIN, _TABLE_AHEAD = 2 * TABLE_GAP, 0.3  # From its edge, and the cosine of its bearing.
_WRIST_ABOVE_TABLE = 0.034
# Hands in the air are lifted clear of a table: by at least this, this softly, and keeping this share of their height.
_CLEAR_OF_TABLE, _LIFT_SOFTNESS, _HEIGHT_KEPT = 0.04, 0.06, 0.85
_TABLE_CATCHES_ABOVE, _TABLE_RAMP = 0.02, 0.05
_FOLDED = 0.3  # Radians across the body. Folded arms are close enough to it to stay as they are.
_LAP_LIFT, _LAP_LIFTS_BELOW, _LAP_LIFT_RAMP = 0.08, 1.0, 0.25
_LAP_CATCHES_BELOW, _LAP_RAMP = 0.85, 0.03
_MOSTLY_ON_HIPS = 0.5


@compiled
def faces_table(seat: int, root: Vector, table: Vector) -> bool:
    """`table` is its x, z and radius."""
    x, z = table[0] - root[0], table[1] - root[1]
    away, ahead = v.flat_length(x, z), x * math.sin(root[2]) + z * math.cos(root[2])
    return seat == ON_CHAIR and away < table[2] + _TABLE_WITHIN and ahead > _TABLE_AHEAD * away


@kernel
def rest_hands(
    on: Ints1, seated: Floats1, at_table: Floats1, seats: Seats, rests: Floats4, shares: Floats2, layers: Floats4
) -> None:
    """It changes the layers before they blend, so that cross-fades keep their pace. `on` is `Footwork.seat`."""
    for who in range(len(seated)):
        surface, has_table = seats.table_top[who] + seats.drop[who] + _WRIST_ABOVE_TABLE, at_table[who] > 0
        has_lap = on[who] == ON_FLOOR and not seats.crosses_legs[who]
        rest = rests[who, ON_TABLE if has_table else ON_CHAIR if has_lap else on[who]]
        for layer in range(shares.shape[1]):
            if shares[who, layer]:
                for side in range(2):
                    _rest_hand(layers[who, layer, side], rest[side], ease(seated[who]), has_table, surface)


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


def lift_hand(hand: Floats, who: int, seats: Seats, moment: Moment) -> None:
    """Raises a hand that is in the air clear of the lap or the table, as `rest_hands` does for a clip's."""
    surface = seats.table_top[who] + seats.drop[who] + _WRIST_ABOVE_TABLE
    _rest_hand(hand, hand, ease(moment.seated[who]), moment.at_table[who] > 0, surface)
