"""The measurements of imported avatars, and of the stand-ins that act for them.

A stand-in is posed as any generated body is. It has the avatar's own legs, so feet find their places. The passes in
`pose.avatars` then carry its pose over to the avatar.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from greenroom.base.arrays import Floats, Floats2, Floats3, Floats4, Ints1
from greenroom.content.appearance.avatars import SOLE_POINTS, TORSO_LEVELS, ImportedLook
from greenroom.content.appearance.looks import Look
from greenroom.motion.body.anatomy import Anatomy
from greenroom.motion.body.eye_ranges import WHOLE_RANGES, own_ranges
from greenroom.motion.body.physique import HEAD_RADII, Physique, physique
from greenroom.motion.body.rig import FEET, HIPS, LEFT, LOWER_LEGS, TOES, UPPER_LEGS

_REFERENCE, _SOCKET = physique("teen", "average"), UPPER_LEGS[LEFT]
HIPS_OVER_SOCKETS = float(_REFERENCE.rest[HIPS, 1] / _REFERENCE.rest[_SOCKET, 1])
SOLES = (*FEET, *TOES)

_LEGS = [HIPS, *UPPER_LEGS, *LOWER_LEGS, *FEET, *TOES]
_WITH_HAIR = 1.1  # An avatar's head is measured with its hair.


class SeenBodies(NamedTuple):
    """The cast as it is drawn, in the units of `Anatomy`. An avatar's rows differ from those of its stand-in."""

    rest: Floats3  # (n, joints, 3), positions in the T-pose
    head_centre: Floats2  # (n, 3)
    head_radii: Floats2  # (n, 3), with the hair


class Avatars(NamedTuple):
    """The further measurements of the imported avatars in a cast, in their stand-ins' units."""

    rows: Ints1  # (avatars,), in the cast
    torso: Floats3  # (avatars, TORSO_LEVELS, 3): half width, half depth, and how far forward its centre is
    soles: Floats4  # (avatars, SOLES, SOLE_POINTS, 3), from each ankle and toe
    eye_ranges: Floats3  # (avatars, 4, 2), degrees, as in body.eye_ranges


@lru_cache(maxsize=256)
def body_of(look: Look) -> Physique:
    """The body that is seen. An avatar's torso is not described."""
    usual = physique(look.age, look.build, look.height)
    if not isinstance(look, ImportedLook):
        return usual
    measures, height = look.avatar.measures, (look.height or 1) / usual.scale
    size = float(np.mean(np.divide(measures.head_radii, HEAD_RADII))) * height / _WITH_HAIR
    centre = np.multiply(measures.head_centre, height)
    return replace(usual, rest=np.multiply(measures.rest, height), head_centre=centre, head_size=size)


@lru_cache(maxsize=256)
def stand_in(look: Look) -> Physique:
    """The body that clips are played on. For a generated look it is the one that is seen."""
    usual = physique(look.age, look.build, look.height)
    if not isinstance(look, ImportedLook):
        return usual
    own = np.multiply(look.avatar.measures.rest, look.height or 1)
    scale, rest = float(own[_SOCKET, 1] / usual.rest[_SOCKET, 1]), usual.rest.copy()
    rest[_LEGS] = own[_LEGS] / scale
    return replace(usual, scale=scale, rest=rest)


def measure(looks: Sequence[Look], anatomy: Anatomy) -> tuple[SeenBodies, Avatars]:
    """`anatomy` is the whole cast's, with stand-ins."""
    seen = SeenBodies(anatomy.rest.copy(), anatomy.hair_centre.copy(), anatomy.hair_radii.copy())
    imported = {row: look for row, look in enumerate(looks) if isinstance(look, ImportedLook)}
    avatars = Avatars(
        np.array(list(imported), int),
        np.zeros((len(imported), TORSO_LEVELS, 3)),
        np.zeros((len(imported), len(SOLES), SOLE_POINTS, 3)),
        np.tile(WHOLE_RANGES, (len(imported), 1, 1)),
    )
    for number, (row, look) in enumerate(imported.items()):
        measures, unit = look.avatar.measures, (look.height or 1) / anatomy.scale[row]
        own: tuple[Floats, ...] = seen.rest[row], seen.head_centre[row], seen.head_radii[row], avatars.torso[number]
        for array, name in zip(own, ("rest", "head_centre", "head_radii", "torso"), strict=True):
            array[:] = np.multiply(getattr(measures, name), unit)
        if measures.soles:
            avatars.soles[number] = np.reshape(measures.soles, (len(SOLES), SOLE_POINTS, 3)) * unit
        if (ranges := own_ranges(look)) is not None:
            avatars.eye_ranges[number] = ranges
    return seen, avatars
