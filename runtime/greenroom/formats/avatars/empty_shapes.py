"""Telling which of an avatar's shapes move nothing. Exporters keep the names of shapes that were never sculpted."""

from collections.abc import Sequence

import numpy as np

from greenroom.base.schema import at_field
from greenroom.formats.avatars.surfaces import Surface
from greenroom.motion.body import quaternions as q

Shape = tuple[int, int]  # a mesh, and one of its morph targets

_LEAST_SEEN = 1e-4  # of the avatar's size. Some tools nudge a vertex, so that an empty shape is not stripped.


class EmptyShapes:
    """The set of an avatar's morph targets that move nothing.

    A shape is read only when it is asked about, since a file may hold hundreds that are never used.
    """

    def __init__(self, surfaces: Sequence[Surface]) -> None:
        self._surfaces = surfaces
        self._least = _LEAST_SEEN * np.ptp(np.concatenate([each.positions for each in surfaces]), axis=0).max()
        self._answers: dict[Shape, bool] = {}

    def __contains__(self, shape: Shape) -> bool:
        if shape not in self._answers:
            self._answers[shape] = not at_field(("meshes", shape[0]), self._moves, *shape)
        return self._answers[shape]

    @property
    def found(self) -> list[Shape]:
        """Among those that were asked about."""
        return [shape for shape, empty in self._answers.items() if empty]

    def _moves(self, mesh: int, target: int) -> bool:
        shifts = (each.influences.vectors(each.geometry.target(target)) for each in self._surfaces if each.mesh == mesh)
        return any((q.length(each) > self._least).any() for each in shifts)
