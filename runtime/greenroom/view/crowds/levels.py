"""Who in a crowd is drawn how, by their height in the picture and a budget for each level."""

from dataclasses import dataclass

import numpy as np

from greenroom.base.arrays import Floats, Ints
from greenroom.bodies.cache import Detail
from greenroom.stage.cameras.camera import Camera, Size

_HEIGHT, _REACH = 1.75, 1.3  # metres: a person, and how far they may stretch from their middle
# The least height in pixels and the most people for whole meshes, thinned ones, stick figures and sprites.
# Everyone else is drawn in the colour map.
_BUDGETS: dict[Detail, tuple[tuple[float, int], ...]] = {
    "full": ((190, 40), (48, 400), (9, 6_000), (2.5, 60_000)),
    "light": ((200, 4), (70, 24), (9, 1_200), (2.5, 15_000)),
}
# Stick figures and sprites below this height in pixels are painted by a kernel, if there are enough to repay it.
_PAINTED_BELOW: dict[Detail, float] = {"full": 0, "light": 100}
_FEWEST_PAINTED = 300
_CLOSE_SHOT, _CLEARED = 5.0, 0.7  # Within these metres of its target, a camera sees through this share of the way.


@dataclass(frozen=True, slots=True)
class DetailLevels:
    """The people in view, sorted into the levels of detail at which they are drawn."""

    who: Ints  # (drawn,), people, level by level
    pixels: Floats  # (drawn,), their heights in the picture
    ends: list[int]  # where each level ends in those
    painted_from: int  # where those begin whom a kernel paints, unless they are meshes
    mapped: Ints  # (mapped,), the people who show only in the colour map


def levels_of(places: Floats, camera: Camera, size: Size, detail: Detail) -> DetailLevels:
    axes = camera.axes()
    origin = (axes @ np.subtract((0, _HEIGHT / 2, 0), camera.eye)).tolist()
    # A matrix product this large would wake BLAS's threads, which then spin on the cores that drawing needs.
    across, up, back = (x * places[0] + z * places[1] + o for (x, _, z), o in zip(axes.tolist(), origin, strict=True))
    slope, aim = (
        float(np.tan(np.radians(camera.fov) / 2)),
        float(np.linalg.norm(np.subtract(camera.eye, camera.target))),
    )
    in_view = (np.abs(across) < _REACH - back * (slope * size[0] / size[1])) & (np.abs(up) < _REACH - back * slope)
    seen = np.flatnonzero(in_view & (-back > (_CLEARED * aim if aim < _CLOSE_SHOT else 1)))
    pixels = (_HEIGHT * size[1] / 2 / slope) / -back[seen]

    budgets = _BUDGETS[detail]
    nearest, most = np.flatnonzero(pixels >= budgets[-1][0]), sum(count for _, count in budgets)
    if len(nearest) > most:
        nearest = nearest[np.argpartition(-pixels[nearest], most)[:most]]
    nearest = nearest[np.argsort(-pixels[nearest])]
    ends = [0]
    for least, count in budgets:
        ends.append(min(int(np.count_nonzero(pixels[nearest] >= least)), ends[-1] + count))
    nearest = nearest[: ends[-1]]
    large = int(np.count_nonzero(pixels[nearest] >= _PAINTED_BELOW[detail]))
    painted_from = large if len(nearest) - large >= _FEWEST_PAINTED else len(nearest)
    return DetailLevels(seen[nearest], pixels[nearest], ends[1:], painted_from, np.delete(seen, nearest))
