"""The poses of a crowd's stick figures. The smaller a figure looks, the less often it is posed."""

import numpy as np

from greenroom.base.arrays import Floats, Ints
from greenroom.content.appearance.builds import builds
from greenroom.content.appearance.crowd_wardrobe import DYES, crowd_wardrobe
from greenroom.content.appearance.wardrobe import hair_styles
from greenroom.motion.body.quaternions import rotate
from greenroom.motion.body.rig import JOINT
from greenroom.stage.frames.crowd.crowd_frame import CrowdFrame
from greenroom.view.crowds.strokes import JOINTS, ON_HEAD, POINTS, StrokeFigures

_PIXELS, _SECONDS = (8, 16, 32), (0.2, 0.1, 0.0)  # how long a pose is kept, by the figure's height
_JOINTS, _HEAD = [JOINT[name] for name in JOINTS], [JOINT["head"]]
_ON_HEAD = np.array(list(ON_HEAD.values()))
_HAIR, _HEADWEAR = DYES.index("hair"), DYES.index("headwear")


class StickPoses:
    """Poses and dresses people as stick figures, and keeps their poses between frames."""

    def __init__(self) -> None:
        bodies = crowd_wardrobe().bodies
        styles = [hair_styles().styles[body.hair] for body in bodies]
        # (bodies,), whether cloth hides the hair
        self._covered = np.array([style.hijab or style.cloth for style in styles])
        self._hair_length = np.array([0.4 if style.ears else 0.95 for style in styles], np.float32)  # (bodies,), 0..1
        self._girth = np.array([builds().builds[body.build].girth for body in bodies], np.float32)  # (bodies,)
        # The last frame's people: their numbers, their points as in `StrokeFigures`, and when they were posed.
        self._who: Ints = np.zeros(0, int)
        self._points, self._posed_at = np.zeros((0, len(POINTS), 3), np.float32), np.zeros(0)
        self._outfits: object = None
        self.posed = 0  # for the last frame

    def figures(
        self, crowd: CrowdFrame, time: float, who: Ints, places: Floats, pixels: Floats, dyes: Ints
    ) -> StrokeFigures:
        """`places` are (x and z, n)."""
        places = np.ascontiguousarray(places.T, np.float32)
        self._refresh(crowd, time, who, places, np.interp(pixels, _PIXELS, _SECONDS))
        body, dyes = crowd.outfits.body[who], dyes.copy()
        dyes[:, _HAIR] = np.where(self._covered[body], dyes[:, _HEADWEAR], dyes[:, _HAIR])
        size = crowd.motion.scale[who].astype(np.float32)
        return StrokeFigures(places, self._points, size, self._girth[body], self._hair_length[body], dyes)

    def _refresh(self, crowd: CrowdFrame, time: float, who: Ints, places: Floats, keeps: Floats) -> None:
        points, posed_at = np.zeros((len(who), len(POINTS), 3), np.float32), np.full(len(who), -1.0)
        if crowd.outfits is self._outfits:
            _, now, before = np.intersect1d(who, self._who, assume_unique=True, return_indices=True)
            points[now], posed_at[now] = self._points[before], self._posed_at[before]
        # Each has a beat of their own, which spreads the work over the frames.
        beat, keeps = who * 0.618 % 1, np.maximum(keeps, 1e-6)
        stale = np.flatnonzero(np.floor(time / keeps + beat) != np.floor(posed_at / keeps + beat))
        if len(stale):
            points[stale], posed_at[stale] = _points(crowd, who[stale], places[stale]), time
        self._outfits, self._who, self._points, self._posed_at = crowd.outfits, who, points, posed_at
        self.posed = len(stale)


def _points(crowd: CrowdFrame, who: Ints, places: Floats) -> Floats:
    posed = crowd.pose(who)
    points = posed.positions.take(_JOINTS + _HEAD * len(ON_HEAD), 1)
    points[..., 0] -= places[:, :1]
    points[..., 2] -= places[:, 1:]
    points /= crowd.motion.scale[who, None, None]
    points[:, len(JOINTS) :] += rotate(posed.rotations[:, _HEAD], _ON_HEAD)
    return points
