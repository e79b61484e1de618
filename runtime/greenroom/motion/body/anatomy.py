"""The measurements of many bodies as arrays, in the reference teenager's units."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from greenroom.base.arrays import Floats, Floats1, Floats2, Floats3
from greenroom.base.compiling.kernels import compiled
from greenroom.motion.body.physique import HEAD_RADII, Physique, physique
from greenroom.motion.body.rig import JOINTS
from greenroom.motion.maths.ramps import look_up, read_between

# Below the hips, the two thighs count as one more section of the torso.
_THIGHS_HEIGHT, _THIGHS_SHARE = 0.55, np.array([0.95, 0.7])
_HEIGHTS = np.array([_THIGHS_HEIGHT, *physique("teen", "average").torso[:, 0]])
_SECTIONS = np.arange(len(_HEIGHTS), dtype=float)
# For each unit of the hair's thickness, how far the ellipsoid round the head moves, and how much it grows.
_HAIR_SHIFT, _HAIR_GROWTH = (0, 0.5, -0.4), (0.9, 0.5, 0.5)
_ALL_HIPS, _ALL_CHEST = 0.82, 1.10  # heights


class Anatomy(NamedTuple):
    """The measurements of several bodies, a row for each. Lengths are in units that `scale` turns into metres."""

    scale: Floats1  # (n,), metres per unit
    rest: Floats3  # (n, joints, 3), positions in the T-pose
    head_centre: Floats2  # (n, 3)
    head_radii: Floats2  # (n, 3)
    hair_centre: Floats2  # (n, 3), of an ellipsoid round the head and its hair that still passes through the face
    hair_radii: Floats2  # (n, 3)
    sections: Floats3  # (n, sections, 2), the torso's half width and half depth, from the thighs up
    limbs: Floats1  # (n,), a factor on the girth of arms and legs


def anatomy_of(physiques: Sequence[Physique], hair: Floats | float = 0.0) -> Anatomy:
    """`hair` is its thickness."""
    centre = np.array([each.head_centre for each in physiques]).reshape(-1, 3)
    radii = np.array([HEAD_RADII * each.head_size for each in physiques]).reshape(-1, 3)
    thickness = np.reshape(hair, (-1, 1))
    sections = [[each.torso[0, 1:] * _THIGHS_SHARE, *each.torso[:, 1:]] for each in physiques]
    return Anatomy(
        scale=np.array([each.scale for each in physiques], float),
        rest=np.array([each.rest for each in physiques]).reshape(-1, len(JOINTS), 3),
        head_centre=centre,
        head_radii=radii,
        hair_centre=centre + thickness * _HAIR_SHIFT,
        hair_radii=radii + thickness * _HAIR_GROWTH,
        sections=np.array(sections).reshape(-1, len(_HEIGHTS), 2),
        limbs=np.array([each.limbs for each in physiques], float),
    )


@compiled
def torso_radii(sections: Floats, height: float) -> tuple[float, float]:
    """The half width and half depth of one torso at a height."""
    row = look_up(height, _HEIGHTS, _SECTIONS)
    return read_between(sections, row, 0), read_between(sections, row, 1)


def hips_share(height: float) -> float:
    """How far the torso's surface at a height moves with the hips, and not with the upper chest."""
    return float(np.interp(height, [_ALL_HIPS, _ALL_CHEST], [1.0, 0.0]))
