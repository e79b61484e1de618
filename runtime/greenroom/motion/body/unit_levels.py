"""From the intensities of action units to a face's channels, and back.

Levels are an array (..., 2, UNITS), from 0 to 1, for the left of the face and then the right.
"""

import numpy as np

from greenroom.base.arrays import Floats
from greenroom.content.animation.action_units import action_units, has_sides, sided_channel
from greenroom.content.animation.faces import FACE, Expression
from greenroom.motion.body.rig import LEFT, RIGHT, SIGNS

UNITS = tuple(sorted(action_units().units))


def channels_of(expression: Expression) -> Floats:
    return np.array(list(vars(expression).values()), float)


_FACES = np.array([channels_of(action_units().units[unit].face) for unit in UNITS])
_SIDED = [place for place, unit in enumerate(UNITS) if has_sides(unit)]
_SIDED_CHANNELS = [FACE[sided_channel(UNITS[place])] for place in _SIDED]


def face_with(levels: Floats) -> Floats:
    """(FACE_CHANNELS,), for one face's levels."""
    face: Floats = levels.min(0) @ _FACES
    face[_SIDED_CHANNELS] = (levels[LEFT] - levels[RIGHT])[_SIDED]
    return face


def levels_in(faces: Floats) -> Floats:
    """Of any faces, (..., FACE_CHANNELS), whether action units, emotions or speech made them."""
    left_over = np.stack([_one_side(faces, sign) for sign in SIGNS], axis=-2)
    levels = np.zeros((*left_over.shape[:-1], len(UNITS)))
    for number, unit in action_units().units.items():
        place, channels = UNITS.index(number), [FACE[name] for name in unit.read_from]
        levels[..., place] = np.maximum((left_over[..., channels] / _FACES[place, channels]).min(-1), 0)
        left_over -= levels[..., place, None] * _FACES[place]
        if not has_sides(number):
            levels[..., place] = levels[..., place].min(-1, keepdims=True)
    return np.minimum(levels, 1)


def _one_side(faces: Floats, sign: float) -> Floats:
    side: Floats = faces + np.maximum(sign * faces[..., _SIDED_CHANNELS], 0) @ _FACES[_SIDED]
    for name, skew in action_units().skews.items():
        side += sign * faces[..., FACE[name], None] * channels_of(skew)
    return side
