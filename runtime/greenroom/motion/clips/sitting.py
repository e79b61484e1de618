"""Seating any clip: the hips go down to the chair, and hands that would hang come to rest on the lap or the table."""

import numpy as np

from greenroom.base.arrays import Floats
from greenroom.content.animation.clips import Clip, Key
from greenroom.content.animation.hands import Hand
from greenroom.content.scenes.furniture import SEAT_HEIGHT, TABLE_GAP, TABLE_HEIGHT
from greenroom.motion.body.anatomy import Anatomy
from greenroom.motion.clips import channels, hand_keys
from greenroom.motion.easing import bump, ease, mix

# The first key is the hands on the lap, and the second on a table.
HANDS_AT_REST = Clip(
    part="arms",
    seconds=2,
    keys=(
        Key(time=0, both=Hand(at="knee")),
        Key(time=1, left=Hand(at="table"), right=Hand(at="table", offset=(2, 0, -3))),
    ),
)
_FLESH = 0.062  # Under the hip sockets.
_SOCKETS_BELOW_HIPS = 0.03
_WRIST_ABOVE_TABLE = 0.034
_LAP_CATCHES_BELOW = 0.85
_SMALLEST_AT_TABLE = 0.75  # just under any generated body's scale
_LEAN_TO_SIT = np.radians(24)


def drop(anatomy: Anatomy) -> Floats:
    """How far the hips come down to a chair."""
    return np.asarray(
        anatomy.rest[:, 0, 1] - SEAT_HEIGHT / anatomy.scale - _FLESH * anatomy.limbs - _SOCKETS_BELOW_HIPS
    )


def table_place(anatomy: Anatomy) -> tuple[Floats, Floats]:
    """The height of its top and the distance to its edge. A short avatar's stand-in has one of its own size."""
    scale = np.maximum(anatomy.scale, _SMALLEST_AT_TABLE)
    return SEAT_HEIGHT / anatomy.scale + (TABLE_HEIGHT - SEAT_HEIGHT) / scale, TABLE_GAP / scale


def lower_body(seated: Floats, anatomy: Anatomy, torso: Floats, legs: Floats) -> None:
    """Changes the channels in place. `seated` (n,) is 0..1."""
    down = ease(seated)
    legs[:, channels.HIPS] *= (1 - 0.9 * down)[:, None]
    legs[:, channels.PELVIS] *= (1 - 0.75 * down)[:, None]
    legs[:, channels.FEET] *= (1 - 0.5 * down)[:, None]
    legs[:, channels.HIPS.start + 1] -= drop(anatomy) * down
    torso[:, channels.WAIST.start] += _LEAN_TO_SIT * bump(seated)


def rest_hands(seated: Floats, at_table: bool, anatomy: Anatomy, rests: Floats, layers: Floats) -> None:
    """Changes `layers` (n, layers, 2 hands, channels) in place, before they blend, so cross-fades keep their pace.

    `rests` (n, 2 keys, 2 hands, channels) is HANDS_AT_REST on each body.
    """
    low: Floats
    rest = rests[:, None, int(at_table)].copy()
    down, height = ease(seated)[:, None, None], layers[..., hand_keys.HEIGHT]
    if at_table:
        surface = (table_place(anatomy)[0] + drop(anatomy) + _WRIST_ABOVE_TABLE)[:, None, None]
        rest[..., hand_keys.HEIGHT] = surface
        # Hands in the air are lifted clear. Folded arms are close enough to the body to stay as they are.
        lifted = surface + 0.04 + np.logaddexp(0, (height - surface) / 0.06) * 0.06 * 0.85
        height += down * layers[..., hand_keys.FREE] * np.maximum(lifted - height, 0)
        low = ease((surface + 0.02 - height) / 0.05) * ease((layers[..., hand_keys.AROUND] + 0.3) / 0.3)
    else:
        height += down * layers[..., hand_keys.FREE] * 0.08 * ease((1.0 - height) / 0.25)
        low = ease((_LAP_CATCHES_BELOW - height) / 0.03)
    low = np.minimum(low * layers[..., hand_keys.ON_HIPS] * 2 + layers[..., hand_keys.UPRIGHT], 1)
    placing = slice(0, hand_keys.CURL.start)
    layers[..., placing] = mix(layers[..., placing], rest[..., placing], (low * down)[..., None])
