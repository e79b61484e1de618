"""The measurements of many bodies as arrays, in the reference teenager's units."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from greenroom.base.arrays import Floats
from greenroom.motion.body.physique import HEAD_RADII, Physique, physique
from greenroom.motion.body.rig import JOINTS

# Below the hips, the two thighs count as one more section of the torso.
_THIGHS_HEIGHT, _THIGHS_SHARE = 0.55, np.array([0.95, 0.7])
_HEIGHTS = np.array([_THIGHS_HEIGHT, *physique("teen", "average").torso[:, 0]])
_SECTIONS = np.arange(len(_HEIGHTS))


@dataclass(frozen=True, slots=True)
class Anatomy:
    """The measurements of several bodies, a row for each. Lengths are in units that `scale` turns into metres."""

    scale: Floats  # (n,), metres per unit
    rest: Floats  # (n, joints, 3), positions in the T-pose
    head_centre: Floats  # (n, 3)
    head_radii: Floats  # (n, 3)
    hair_centre: Floats  # (n, 3), of an ellipsoid round the head and its hair that still passes through the face
    hair_radii: Floats  # (n, 3)
    sections: Floats  # (n, sections, 2), the torso's half width and half depth, from the thighs up
    limbs: Floats  # (n,), a factor on the girth of arms and legs

    @classmethod
    def of(cls, physiques: Sequence[Physique], hair: Floats | float = 0.0) -> "Anatomy":
        """`hair` is its thickness."""
        centre = np.array([each.head_centre for each in physiques]).reshape(-1, 3)
        radii = np.array([HEAD_RADII * each.head_size for each in physiques]).reshape(-1, 3)
        thickness = np.reshape(hair, (-1, 1))
        sections = [[each.torso[0, 1:] * _THIGHS_SHARE, *each.torso[:, 1:]] for each in physiques]
        return cls(
            scale=np.array([each.scale for each in physiques]),
            rest=np.array([each.rest for each in physiques]).reshape(-1, len(JOINTS), 3),
            head_centre=centre,
            head_radii=radii,
            hair_centre=centre + thickness * (0, 0.5, -0.4),
            hair_radii=radii + thickness * (0.9, 0.5, 0.5),
            sections=np.array(sections).reshape(-1, len(_HEIGHTS), 2),
            limbs=np.array([each.limbs for each in physiques]),
        )

    def torso_radii(self, height: Floats) -> Floats:
        """The torso's half width and half depth, (n, ..., 2), at heights (n, ...)."""
        between = np.interp(height.reshape(len(self.scale), -1), _HEIGHTS, _SECTIONS)
        shares = np.maximum(1 - np.abs(between[..., None] - _SECTIONS), 0)
        return np.asarray((shares @ self.sections).reshape(*height.shape, 2))


def hips_share(height: Floats) -> Floats:
    """How far the torso's surface at a height moves with the hips, and not with the upper chest."""
    return np.asarray(np.interp(height, [0.82, 1.10], [1.0, 0.0]))
