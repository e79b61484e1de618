"""Moving a camera smoothly to a shot that has changed. The window, the browser and videos all do it this way."""

from dataclasses import replace
from math import exp, hypot, radians, tan

import numpy as np

from greenroom.base.arrays import Floats
from greenroom.stage.cameras.camera import Size
from greenroom.stage.cameras.shots import Shot

_STIFFNESS = 2.6  # per second, of a critically damped spring. It covers nine tenths of a move in 1.5 s.
_AT_REST = 1e-3
_BESIDE_BODY = 0.2  # metres of picture that are always left beside someone who is kept in it


class Reframer:
    """Follows the wanted shot, easing in and out without overshooting. A change of subjects is a cut."""

    def __init__(self) -> None:
        self._shot: Shot | None = None
        self._speeds = np.zeros(8)  # of `_numbers`

    def follow(self, wanted: Shot, elapsed: float, size: Size) -> Shot:
        """The spring is solved exactly, so the path is the same at any frame rate."""
        if self._shot is None or self._shot.cuts_to(wanted):
            self._shot, self._speeds = wanted, np.zeros_like(self._speeds)
        if self._shot == wanted and not self._speeds.any():
            return wanted
        goal = _numbers(wanted)
        offset = _numbers(self._shot) - goal
        change, decay = (self._speeds + _STIFFNESS * offset) * elapsed, exp(-_STIFFNESS * elapsed)
        offset, self._speeds = (offset + change) * decay, (self._speeds - _STIFFNESS * change) * decay
        if max(np.abs(offset).max(), np.abs(self._speeds).max()) < _AT_REST:
            self._shot, self._speeds = wanted, np.zeros_like(self._speeds)
            return wanted
        x, y, z, distance, pitch, fov, head_height, yaw = (goal + offset).tolist()
        self._shot = Shot((x, y, z), distance, pitch, fov, head_height, yaw, wanted.subjects, wanted.kept, wanted.take)
        return _drawn_back(self._shot, size)


def _numbers(shot: Shot) -> Floats:
    return np.array([*shot.target, shot.distance, shot.pitch, shot.fov, shot.head_height, shot.yaw])


def _drawn_back(shot: Shot, size: Size) -> Shot:
    """Far enough for someone who has outrun the spring, such as a body that a host is placing."""
    if not shot.kept:
        return shot
    # In plain numbers, which for so few points are ten times as quick as arrays.
    back = [(eye - target) / shot.distance for eye, target in zip(shot.camera().eye, shot.target, strict=True)]
    level, slope, distance = hypot(back[0], back[2]), tan(radians(shot.fov) / 2), shot.distance
    for point in shot.kept:
        x, y, z = point[0] - shot.target[0], point[1] - shot.target[1], point[2] - shot.target[2]
        right, toward = (x * back[2] - z * back[0]) / level, (x * back[0] + z * back[2]) / level
        up, near = y * level - toward * back[1], y * back[1] + toward * level
        distance = max(distance, near + max((abs(right) + _BESIDE_BODY) * size[1] / size[0], abs(up)) / slope)
    return shot if distance == shot.distance else replace(shot, distance=distance)
