"""The view of the whole cast."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from greenroom.content.scenes.furniture import TABLE_HEIGHT, Table
from greenroom.stage.cameras.camera import Size
from greenroom.stage.cameras.floor_in_use import Stand, stands_of
from greenroom.stage.cameras.shots import Shot
from greenroom.stage.cameras.stature import stature
from greenroom.stage.frames.frame import Figure

_FOV = 30.0  # degrees across the picture's shorter side, or a little more
_REACH = 0.45  # metres around a mark that gestures fill
_HAIR = 0.08
_SIDES = 0.97
_LOWEST, _HIGHEST = -0.88, 0.52  # the band that the cast fills, from -1 to 1: tags go below it and bubbles above
_HIGHEST_WITHOUT_BUBBLES = 0.84
_PITCH_OVER_TABLE = 13.0
_TABLE_SHOWN = 0.6  # of its radius, beyond its centre


def tableau(
    figures: Sequence[Figure],
    size: Size,
    bubbles: bool = True,
    table: Table | None = None,
    stands: tuple[Stand, ...] | None = None,
) -> Shot:
    """The closest view of everyone from the audience's side. It follows places and heights, so acting never moves it.

    `stands` are from `FloorInUse`. Without them it frames this moment alone.
    """
    stands = tuple(stands_of(figures)) if stands is None else stands
    highest = _HIGHEST if bubbles else _HIGHEST_WITHOUT_BUBBLES
    shot = _tableau(stands or ((0.0, 0.0, 1.7, 0.0),), table, size[0] / size[1], highest)
    on_stage = [each for each in figures if not (each.leaving or each.entering)]
    tops = [(*each.position, stature(each)) for each in on_stage]
    kept = tuple((x, y, z) for x, z, top in tops for y in (0.0, top))
    return replace(shot, kept=kept)


@lru_cache(maxsize=512)  # A school's rooms share it.
def _tableau(stands: tuple[Stand, ...], table: Table | None, aspect: float, highest: float) -> Shot:
    x, z, height, feet = np.array(stands).T
    centre = np.array([(x.min() + x.max()) / 2, 0, (z.min() + z.max()) / 2])
    corners = [
        (x + side * _REACH, y, z + front) for side in (-1, 1) for y, front in ((0 * x, 0.2 + feet), (height + _HAIR, 0))
    ]
    points = np.concatenate([np.column_stack(corner) for corner in corners]) - centre
    # A deep cast is seen from higher up, so that the front row does not hide the back.
    pitch = float(np.interp(np.ptp(z), (1.5, 8), (4.5, 24)))
    if table is not None:
        # The table's near edge is cropped, because all of a large table would leave the diners small.
        near_side = table.centre[0], TABLE_HEIGHT, table.centre[1] + _TABLE_SHOWN * table.radius
        points, pitch = np.vstack([points, near_side - centre]), max(pitch, _PITCH_OVER_TABLE)
    sine, cosine = np.sin(np.radians(pitch)), np.cos(np.radians(pitch))
    up, near = points[:, 1] * cosine - points[:, 2] * sine, points[:, 1] * sine + points[:, 2] * cosine
    slope = np.tan(np.radians(_FOV) / 2) * max(1.0, min(1.15 / aspect, 2.6))

    # The eye is `back` along the line of sight and `lift` above it. Each edge of the band bounds one mix of the two.
    top, bottom = highest * slope, _LOWEST * slope
    above, below = np.max(up + top * near), np.min(up + bottom * near)
    back = max((above - below) / (top - bottom), np.max(near + np.abs(points[:, 0]) / (_SIDES * slope * aspect)))
    lift = 0.35 * (above - top * back) + 0.65 * (below - bottom * back)
    target = float(centre[0]), float(lift / cosine), float(centre[2])
    distance = float(back - lift * sine / cosine)
    return Shot(target, distance, pitch, float(2 * np.degrees(np.arctan(slope))), float(height.mean()) - 0.15)
