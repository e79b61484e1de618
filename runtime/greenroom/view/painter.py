"""Turns a `Frame` into a scene on an engine. The window and offscreen rendering both draw through it."""

from collections.abc import Sequence
from dataclasses import dataclass

from greenroom.bodies.cache import Detail
from greenroom.content.looks import Look
from greenroom.stage.frame import Frame
from greenroom.view.bubble_layout import Box
from greenroom.view.bubbles import Bubbles
from greenroom.view.camera import Camera
from greenroom.view.canvas import Canvas
from greenroom.view.cards import scale_for
from greenroom.view.engine import Engine
from greenroom.view.figures import Figures
from greenroom.view.gaze_arrows import draw_gaze_arrows
from greenroom.view.scenery import SetView
from greenroom.view.sightings import Spotter
from greenroom.view.tags import draw_tags

_LONGEST_STEP = 1.0  # seconds between frames that still belong to one sequence


@dataclass(frozen=True, slots=True)
class Layers:
    """What is drawn over the stage."""

    tags: bool = True
    bubbles: bool = True
    overlay: bool = False


class Painter:
    def __init__(self, engine: Engine, detail: Detail, wait: bool = True) -> None:
        self._engine = engine
        self._set = SetView(engine, photograph=detail == "light")
        self._detail: Detail = detail
        self._waits = wait
        self._cast = engine.root.attach_new_node("cast")
        self._figures = Figures(self._cast, detail, wait=wait)
        self.canvas = Canvas(engine.root)
        self._spotter, self._bubbles = Spotter(), Bubbles()
        self._time = 0.0

    def wait_for_meshes(self) -> None:
        """From now on, build a missing mesh here rather than leave its figure out."""
        if not self._waits:
            self._waits = True
            self._cast.get_children().detach()
            self._figures = Figures(self._cast, self._detail, wait=True)

    def paint(
        self, frame: Frame, camera: Camera, layers: Layers, avoid: Sequence[Box] = (), absent: Sequence[Look] = ()
    ) -> None:
        """Tags and bubbles keep out of `avoid`, and the `absent` have none. More may then be drawn on `canvas`."""
        size = self._engine.size
        if not 0 <= frame.time - self._time <= _LONGEST_STEP:
            self._spotter, self._bubbles = Spotter(), Bubbles()
        self._time = frame.time
        self._engine.set_camera(camera)
        self._set.show(frame.set, camera, [figure.place for figure in frame.figures])
        self._figures.update([figure.look for figure in frame.figures], frame.pose, frame.faces)

        self.canvas.begin()
        sightings = [each for each in self._spotter.spot(frame, camera, size) if each.figure.look not in absent]
        if layers.overlay:
            draw_gaze_arrows(self.canvas, sightings, scale_for(size))
        if layers.tags or layers.overlay:
            avoid = [*avoid, *draw_tags(self.canvas, sightings, size, layers.overlay, avoid)]
        if layers.bubbles:
            self._bubbles.draw(self.canvas, sightings, frame.time, size, avoid, layers.overlay)
