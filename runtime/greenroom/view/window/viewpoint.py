"""The window's camera: the shot that is called for, and how the user has moved away from it."""

from math import exp

from greenroom.base.schema import display_name
from greenroom.content.scenes.camera_names import AMONG, CLOSE_UP, CUTS, FILM, TABLEAU
from greenroom.stage.cameras.camera import Camera, Size
from greenroom.stage.cameras.reframing import Reframer
from greenroom.stage.cameras.shot_chooser import ShotChooser
from greenroom.stage.cameras.shots import Orbit, Shot
from greenroom.stage.frames.frame import Frame
from greenroom.view.window.controls import Drag

_LAG = 0.07
_TURNS = {"left": (-7.5, 0), "right": (7.5, 0), "up": (0, 4), "down": (0, -4)}
_ZOOMS = {"closer": 1 / 1.12, "further": 1.12}
_PANS = {"pan_left": -0.08, "pan_right": 0.08}
_DEGREES_PER_HEIGHT = 150
_DEPTH_PER_HEIGHT = 2.0  # The ground is foreshortened.

MOVES = ("reset", *_TURNS, *_ZOOMS, *_PANS)


class Viewpoint:
    """The window's camera, which eases toward the chosen shot and the user's moves.

    Each frame begins with `follow`, and ends with `camera`.
    """

    def __init__(self, shot_chooser: ShotChooser) -> None:
        self.shot_chooser = shot_chooser
        self._orbit, self._wanted = Orbit(), Orbit()
        self._reframer = Reframer()
        self._shot: Shot | None = None

    def follow(self, shot: Shot, elapsed: float, size: Size) -> None:
        self._shot = self._reframer.follow(shot, elapsed, size)

    def camera(self, elapsed: float) -> Camera:
        assert self._shot
        self._orbit = self._orbit.blend(self._wanted, 1 - exp(-elapsed / _LAG))
        return self._orbit.camera(self._shot)

    def move(self, action: str) -> None:
        """One of MOVES."""
        assert self._shot
        if action in _TURNS:
            self._wanted.turn(self._shot, *_TURNS[action])
        elif action in _ZOOMS:
            self._wanted.approach(self._shot, _ZOOMS[action])
        elif action in _PANS:
            self._wanted.pan(self._shot, _PANS[action])
        else:
            self._wanted = Orbit()

    def drag(self, drag: Drag, frame: Frame, height: int) -> None:
        assert self._shot
        right, down = (pixels / height for pixels in drag.moved)
        if drag.kind == "pan":
            self._wanted.pan(self._shot, -right, _DEPTH_PER_HEIGHT * down if frame.crowd else 0.0)
        else:
            self._wanted.turn(self._shot, -right * _DEGREES_PER_HEIGHT, down * _DEGREES_PER_HEIGHT)

    def next_camera(self, frame: Frame) -> str:
        """Returns its title."""
        titles = {TABLEAU: "the whole crowd", AMONG: "among the crowd"} if frame.crowd else {TABLEAU: "tableau"}
        if frame.figures:
            titles[CUTS] = "cuts to whoever speaks or reacts"
        for figure in frame.figures:
            if not figure.leaving:
                titles[CLOSE_UP + figure.name] = f"close-up of {display_name(figure.name)}"
        cameras, present = list(titles), self.shot_chooser.camera or frame.camera
        present = CUTS if present == FILM else present
        following = cameras[(cameras.index(present) + 1) % len(cameras)] if present in cameras else TABLEAU
        # Back at the scene's own camera, the window follows `camera` events again.
        is_scenes_own = following == (CUTS if frame.camera == FILM else frame.camera)
        self.shot_chooser.camera = None if is_scenes_own else following
        self._orbit, self._wanted = Orbit(), Orbit()
        return titles[following]
