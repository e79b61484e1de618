"""The scene's camera for one shape of page. Pages of nearly the same shape share it."""

from math import dist, floor, log

import numpy as np

from greenroom.stage.cameras.eye_contact import meet_lens
from greenroom.stage.cameras.reframing import Reframer
from greenroom.stage.cameras.shot_chooser import ShotChooser
from greenroom.stage.cameras.shots import Shot
from greenroom.stage.cameras.sightlines import hidden_props, places_in_view
from greenroom.stage.frames.frame import Frame
from greenroom.web.viewer.assets import Asset
from greenroom.web.viewer.poses import encode_camera

_USUAL = 1600, 900
_STEP = 1.04  # from one shape to the next
_NARROWEST, _WIDEST = 0.2, 8.0
_NEW_SIGHTLINE = 0.2  # metres that a moving camera goes before we look again for props in its way


def shape_of(aspect: float) -> int:
    """It errs on the narrow side, so that nobody is cropped."""
    widening = min(max(aspect, _NARROWEST), _WIDEST) * _USUAL[1] / _USUAL[0]
    return floor(log(widening, _STEP) + 0.1)


class PageCamera:
    """Follows the scene's shots for pages of one aspect ratio, and encodes the camera for each frame."""

    def __init__(self, shape: int) -> None:
        self._size = round(_USUAL[0] * _STEP**shape), _USUAL[1]
        self._shot: Shot | None = None
        self._wanted: Shot | None = None
        self._wanted_at = 0.0
        self._reframer, self._take = Reframer(), 0
        self._view: object = None
        self._looked_from, self._hidden = (0.0, 0.0, 0.0), np.zeros(0, bool)

    def meet_lens(self, frame: Frame) -> Frame:
        """Call it after `follow`."""
        assert self._shot
        return meet_lens(frame, self._shot.camera())

    def follow(self, director: ShotChooser, frame: Frame, scenery: Asset | None, elapsed: float, held: float) -> bytes:
        """It heads for one shot for up to `held` seconds of the stage's before it asks for another."""
        if self._wanted is None or not 0 < frame.time - self._wanted_at < held:
            self._wanted, self._wanted_at = director.shot(frame, self._size), frame.time
        wanted = self._wanted
        self._take += self._shot is not None and self._shot.cuts_to(wanted)
        self._shot = self._reframer.follow(wanted, elapsed, self._size)
        marks, camera = places_in_view(frame), self._shot.camera()
        view, moved = (self._take, marks, scenery), dist(camera.eye, self._looked_from)
        if view != self._view or moved > _NEW_SIGHTLINE or (moved and self._shot == wanted):
            self._view, self._looked_from = view, camera.eye
            self._hidden = hidden_props(frame.set, scenery.props, camera, marks) if scenery else np.zeros(0, bool)
        return encode_camera(camera, self._take, self._hidden)
