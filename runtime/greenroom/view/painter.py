"""Turns a `Frame` into a scene on an engine. The window and offscreen rendering both draw through it."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import dist

from greenroom.bodies.cache import Detail
from greenroom.content.appearance.looks import Look
from greenroom.content.scenes.sets import Light, load_set
from greenroom.stage.cameras.camera import Camera
from greenroom.stage.cameras.eye_contact import meet_lens
from greenroom.stage.cameras.sightlines import places_in_view
from greenroom.stage.frames.crowd.colouring import NATURAL
from greenroom.stage.frames.frame import Frame
from greenroom.view.crowds.chart import Chart
from greenroom.view.crowds.crowd_view import CrowdView
from greenroom.view.gl.engine import Engine
from greenroom.view.overlay.bubble_layout import Box
from greenroom.view.overlay.bubbles import Bubbles
from greenroom.view.overlay.canvas import Canvas
from greenroom.view.overlay.cards import scale_for
from greenroom.view.overlay.contagion_overlay import draw_catches, draw_notes
from greenroom.view.overlay.gaze_arrows import draw_gaze_arrows
from greenroom.view.overlay.name_tags import draw_tags
from greenroom.view.overlay.projection import FigureProjector, ScreenFigure
from greenroom.view.overlay.subtitles import draw_subtitles
from greenroom.view.scene.figures import Figures
from greenroom.view.scene.furniture_view import FurnitureView
from greenroom.view.scene.picture_backdrop import PictureBackdrop
from greenroom.view.scene.prop_view import PropView
from greenroom.view.scene.set_view import SetView
from greenroom.view.text.missing_letters import warn_once

_PLAIN_LIGHT = Light()
_LONGEST_STEP = 1.0  # seconds between frames that still belong to one sequence
_CUT = 0.6  # metres that the camera moves in one frame, past which bubbles are placed afresh


@dataclass(frozen=True, slots=True)
class Layers:
    """The choice of what is drawn over the stage, and of how a crowd is coloured."""

    tags: bool = True
    bubbles: bool = True
    overlay: bool = False
    colouring: str = NATURAL  # of a crowd
    chart: bool = True


class Painter:
    """Draws a whole frame on an engine: the set, the cast, the crowd and the overlay."""

    def __init__(self, engine: Engine, detail: Detail, wait: bool = True) -> None:
        self._engine = engine
        self._set = SetView(engine, cache_backdrop=detail == "light")
        self._picture, self._furniture = PictureBackdrop(engine), FurnitureView(engine.root)
        self._light: Light | None = None
        self._detail: Detail = detail
        self._waits = wait
        self._cast = engine.root.attach_new_node("cast")
        self._figures = Figures(self._cast, detail, wait=wait)
        self._props = PropView(engine.root)
        self.canvas = Canvas(engine.root)
        self._projector, self._bubbles = FigureProjector(), Bubbles()
        self.crowd: CrowdView | None = None
        self.screen_figures: list[ScreenFigure] = []  # of the latest frame
        self._chart = Chart()
        self._time = 0.0
        self._camera: Camera | None = None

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
        frame, size = meet_lens(frame, camera), self._engine.size
        if not 0 <= frame.time - self._time <= _LONGEST_STEP:
            self._projector, self._bubbles = FigureProjector(), Bubbles()
        elif self._camera is not None and dist(camera.eye, self._camera.eye) > _CUT:
            self._bubbles = Bubbles()
        self._time, self._camera = frame.time, camera
        self._engine.set_camera(camera)
        self._show_scenery(frame, camera)
        self._figures.update([figure.look for figure in frame.figures], frame.pose, frame.faces, frame.springs)
        self._figures.cull(frame.pose, camera.view_projection(size))
        self._props.show([prop for prop in frame.props if frame.figures[prop.holder].look not in absent])
        if frame.crowd or self.crowd:
            self.crowd = self.crowd or CrowdView(self._engine.root, self._detail)
            self.crowd.draw(frame, camera, size, layers.colouring, self._waits)

        self.canvas.begin()
        if frame.crowd and layers.chart:
            avoid = [*avoid, self._chart.draw(self.canvas, frame.crowd, layers.colouring, size)]
        screen_figures = self.screen_figures = [
            each for each in self._projector.project(frame, camera, size) if each.figure.look not in absent
        ]
        if layers.overlay:
            draw_gaze_arrows(self.canvas, screen_figures, scale_for(size))
            draw_catches(self.canvas, screen_figures, frame, size)
        floor = min((top for _, top, _, bottom in avoid if bottom >= size[1]), default=size[1])
        if layers.bubbles:
            cast = frame.figures + frame.unseen
            warn_once(each.speech.text for each in cast if each.speech)  # Whole lines, before they are paged.
            seen = {each.figure.name for each in screen_figures if each.visible}
            unseen = [each for each in frame.figures if each.name not in seen and each.look not in absent]
            unseen += frame.unseen
            avoid = [*avoid, *draw_subtitles(self.canvas, unseen, frame.time, size, floor)]
        if layers.tags or layers.overlay:
            avoid = [*avoid, *draw_tags(self.canvas, screen_figures, size, layers.overlay, avoid, floor)]
        if layers.overlay:
            avoid = [*avoid, *draw_notes(self.canvas, screen_figures, frame, size, avoid)]
        if layers.bubbles:
            self._bubbles.draw(self.canvas, screen_figures, frame.time, size, avoid, layers.overlay)

    def _show_scenery(self, frame: Frame, camera: Camera) -> None:
        if self._picture.show(frame.backdrop):
            light = _PLAIN_LIGHT
            self._set.hide()
        else:
            light = load_set(frame.set).light
            is_still = frame.crowd is None and not any(each.passing for each in frame.figures)
            marks = places_in_view(frame) if camera.cleared is None else camera.cleared
            self._set.show(frame.set, camera, marks, is_still)
        if light is not self._light:
            self._light = light
            self._engine.set_light(light)
        self._furniture.show(frame, light)
