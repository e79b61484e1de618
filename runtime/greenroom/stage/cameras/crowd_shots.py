"""Views of a crowd: all of it from above, or from among it."""

from collections.abc import Sequence
from functools import lru_cache
from math import dist

import numpy as np

from greenroom.base.arrays import Floats
from greenroom.stage.cameras.camera import Size
from greenroom.stage.cameras.shots import Shot
from greenroom.stage.frames.crowd.crowd_frame import CrowdFrame
from greenroom.stage.frames.frame import Figure

_FOV = 30.0
_HEADS = 1.5  # metres
_TALLEST, _MARGIN = 2.1, 0.6
_SIDES, _LOWEST, _HIGHEST = 0.97, -0.94, 0.9  # the part of the picture to fill, from -1 to 1
_AMONG = 3.4  # metres each way from the middle


def overview(crowd: CrowdFrame, figures: Sequence[Figure], size: Size) -> Shot:
    """The whole area, and any of the cast who stand outside it."""
    corners = crowd.centre + np.outer((-0.5, 0.5), crowd.area)
    centre, reach = _around(np.vstack([corners, *(each.place for each in figures if not each.leaving)]))
    return _overview(tuple(centre.tolist()), tuple(reach.tolist()), size[0] / size[1])


def among(crowd: CrowdFrame, figures: Sequence[Figure], size: Size) -> Shot:
    """Over the nearest heads, at the cast or else at the middle of the crowd."""
    centre, reach = _around(np.array([each.place for each in figures if not each.leaving] or [crowd.centre]))
    reach = np.maximum(reach, np.minimum(np.divide(crowd.area, 2) + _MARGIN, _AMONG))
    return _framing(tuple(centre.tolist()), tuple(reach.tolist()), 15.0, size[0] / size[1])


def _around(points: Floats) -> tuple[Floats, Floats]:
    return (points.min(0) + points.max(0)) / 2, np.ptp(points, axis=0) / 2 + _MARGIN


@lru_cache(maxsize=16)
def _overview(centre: tuple[float, float], reach: tuple[float, float], aspect: float) -> Shot:
    """As steep as it can be without drawing back, because people then hide each other least."""
    lowest = float(np.interp(2 * reach[1], (4, 30, 200), (16, 30, 46)))
    shots = [_framing(centre, reach, lowest + more, aspect) for more in range(0, 16, 3)]
    away = [dist(shot.camera().eye, (centre[0], 0, centre[1])) for shot in shots]
    return [shot for shot, metres in zip(shots, away, strict=True) if metres <= 1.02 * away[0]][-1]


@lru_cache(maxsize=16)
def _framing(centre: tuple[float, float], reach: tuple[float, float], pitch: float, aspect: float) -> Shot:
    x, y, z = np.array(np.meshgrid(reach[0], (0, _TALLEST), (-reach[1], reach[1]))).reshape(3, -1)
    sine, cosine = np.sin(np.radians(pitch)), np.cos(np.radians(pitch))
    up, near = y * cosine - z * sine, y * sine + z * cosine
    slope = np.tan(np.radians(_FOV) / 2)
    top, bottom = _HIGHEST * slope, _LOWEST * slope
    above, below = np.max(up + top * near), np.min(up + bottom * near)
    back = max((above - below) / (top - bottom), np.max(near + x / (_SIDES * slope * aspect)))
    lift = 0.2 * (above - top * back) + 0.8 * (below - bottom * back)  # Spare room goes above, to the chart.
    # The line of sight is followed to the height of faces, which a zoom then closes in on.
    beyond = (lift * cosine - _HEADS) / sine
    target = centre[0], _HEADS, float(centre[1] - lift * sine - beyond * cosine)
    return Shot(target, float(back + beyond), pitch, _FOV, _HEADS)
