"""What stands between a camera and the cast."""

from collections.abc import Sequence

import numpy as np

from greenroom.base.arrays import Bools, Floats
from greenroom.stage.cameras.camera import Camera

_SIGHT_HEIGHTS = (0.8, 1.5)  # metres above each mark that must stay in view
_CLEARANCE = 0.2


def in_the_way(bounds: Floats, camera: Camera, marks: Sequence[tuple[float, float]]) -> Bools:
    """Which of the boxes, (boxes, low and high, 3), a line from the eye to someone passes through."""
    aims = np.array([(x, height, z) for x, z in marks for height in _SIGHT_HEIGHTS]).reshape(-1, 3)
    rays = aims - camera.eye
    rays[np.abs(rays) < 1e-9] = 1e-9
    padded = bounds + np.outer((-1, 1), (_CLEARANCE, 0, _CLEARANCE))
    crossings = (padded[:, None] - camera.eye) / rays[:, None]
    enters, leaves = crossings.min(axis=2).max(axis=2), crossings.max(axis=2).min(axis=2)
    return np.asarray((np.maximum(enters, 0) <= np.minimum(leaves, 1)).any(axis=1))
