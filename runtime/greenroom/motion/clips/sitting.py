"""How each body fits a chair and a table, and where its hands rest there."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from greenroom.base.arrays import Bools1, Floats1
from greenroom.content.animation.clips import Clip, Key
from greenroom.content.animation.hands import Hand
from greenroom.content.appearance.avatars import ImportedLook
from greenroom.content.appearance.looks import Look
from greenroom.content.appearance.wardrobe import clothes
from greenroom.content.scenes.furniture import SEAT_HEIGHT, TABLE_GAP, TABLE_HEIGHT
from greenroom.motion.body.anatomy import Anatomy
from greenroom.motion.body.rig import HIPS

# There is a key for each seat of `planning.postures`, and then one for a table.
ON_TABLE = 4
HANDS_AT_REST = Clip(
    part="arms",
    seconds=5,
    keys=(
        Key(time=0, both=Hand(at="knee")),
        Key(time=1, left=Hand(at="knee", offset=(0, -0.5, 2)), right=Hand(at="knee", offset=(1, -0.5, -1))),
        Key(time=2, left=Hand(at="knee", offset=(6, 2, 2)), right=Hand(at="knee", offset=(5, 2, 0))),
        Key(time=3, both=Hand(at="knee", offset=(0, -9, -4), fingers="forward down", palm="down back")),
        Key(time=4, left=Hand(at="table"), right=Hand(at="table", offset=(2, 0, -3))),
    ),
)
_FLESH = 0.062  # Under the hip sockets.
_SOCKETS_BELOW_HIPS = 0.03
_SMALLEST_AT_TABLE = 0.75  # just under any generated body's scale


class Seats(NamedTuple):
    """The furniture, in each body's own units. A short avatar's stand-in has a table of its own size."""

    drop: Floats1  # (n,), how far the hips come down to a chair
    table_top: Floats1  # (n,), its height
    table_edge: Floats1  # (n,), the distance to it
    crosses_legs: Bools1  # (n,), on the floor. Someone in a skirt, or in clothes that we know nothing of, sits aside.


def seats_for(looks: Sequence[Look], anatomy: Anatomy) -> Seats:
    seat, scale = SEAT_HEIGHT / anatomy.scale, np.maximum(anatomy.scale, _SMALLEST_AT_TABLE)
    drop = anatomy.rest[:, HIPS, 1] - seat - _FLESH * anatomy.limbs - _SOCKETS_BELOW_HIPS
    crosses = [not (isinstance(look, ImportedLook) or _is_skirted(look)) for look in looks]
    return Seats(drop, seat + (TABLE_HEIGHT - SEAT_HEIGHT) / scale, TABLE_GAP / scale, np.array(crosses, bool))


def _is_skirted(look: Look) -> bool:
    """Whether cloth hangs round both legs, as a skirt, a long coat or an apron does."""
    overwear = clothes().overwear.get(look.overwear)
    return bool(clothes().bottoms[look.bottom].skirt or clothes().tops[look.top].drape or (overwear and overwear.drape))
