"""What stands between a camera and the cast."""

from collections.abc import Sequence

import numpy as np

from greenroom.base.arrays import Bools, Floats
from greenroom.content.scenes.sets import load_set
from greenroom.stage.cameras.camera import Camera
from greenroom.stage.frames.frame import Frame

_SIGHT_HEIGHTS = (0.8, 1.5)  # metres above each mark that must stay in view
_CLEARANCE = 0.2
_FITTINGS, _TALLER_THAN_FURNITURE = 0.9, 2.8  # metres: how far things stand out from a wall, and a height
_FURNITURE_HEIGHT, _IN_USE_WITHIN = 1.15, 0.5  # What is so low, and so near someone, is being sat on or stood at.


def places_in_view(frame: Frame) -> list[tuple[float, float]]:
    """Where people stay or are going. Passing behind a prop does not hide it, or props would flicker."""
    places = [each.place for each in frame.figures if not each.leaving]
    return places if places or frame.crowd else [(0.0, 0.0)]  # The near wall must not hide an empty room.


def hidden_props(set_name: str, bounds: Floats, camera: Camera, marks: Sequence[tuple[float, float]]) -> Bools:
    """People walk behind a furnished set's furniture all the time, so only its walls and trees are ever hidden."""
    design = load_set(set_name)
    if design.stand_at is None:
        return in_the_way(bounds, camera, marks)
    if room := design.room:  # Someone at the window is not behind the wall.
        side, back, front = room.width / 2 - _FITTINGS, room.back + _FITTINGS, room.front - _FITTINGS
        marks = [(min(max(x, -side), side), min(max(z, back), front)) for x, z in marks]
    hidden = bounds[:, 1, 1] - bounds[:, 0, 1] > _TALLER_THAN_FURNITURE
    hidden[hidden] = in_the_way(bounds[hidden], camera, marks)
    return np.asarray(hidden)


def in_the_way(bounds: Floats, camera: Camera, marks: Sequence[tuple[float, float]]) -> Bools:
    """Which of the boxes, (boxes, low and high, 3), a line from the eye to someone passes through."""
    aims = np.array([(x, height, z) for x, z in marks for height in _SIGHT_HEIGHTS]).reshape(-1, 3)
    rays = aims - camera.eye
    rays[np.abs(rays) < 1e-9] = 1e-9
    padded = bounds + np.outer((-1, 1), (_CLEARANCE, 0, _CLEARANCE))
    crossings = (padded[:, None] - camera.eye) / rays[:, None]
    enters, leaves = crossings.min(axis=2).max(axis=2), crossings.max(axis=2).min(axis=2)
    # The line stops short, so that to stand with one's back to something does not hide it.
    ends = 1 - 2 * _CLEARANCE / np.linalg.norm(rays, axis=1)
    outside = np.maximum(bounds[:, None, 0, ::2] - aims[:, ::2], aims[:, ::2] - bounds[:, None, 1, ::2]).max(axis=2)
    is_in_use = (bounds[:, 1, 1] < _FURNITURE_HEIGHT) & (outside < _IN_USE_WITHIN).any(axis=1)
    return np.asarray((np.maximum(enters, 0) <= np.minimum(leaves, ends)).any(axis=1) & ~is_in_use)
