"""Frames as pictures, with no display."""

from collections.abc import Sequence
from typing import Self

from PIL import Image

from greenroom.stage.cameras.camera import Camera, Size
from greenroom.stage.cameras.reframing import Reframer
from greenroom.stage.cameras.shot_chooser import LONGEST_STEP, ShotChooser
from greenroom.stage.frames.crowd.colouring import NATURAL
from greenroom.stage.frames.frame import Frame
from greenroom.view.gl.engine import Engine
from greenroom.view.overlay.bubble_layout import Box
from greenroom.view.painter import Layers, Painter


class Renderer:
    """Draws frames into pictures, with no window.

    Draw consecutive frames with one renderer, in a `with` block, so that bubbles and cuts keep steady.
    """

    camera: Camera  # of the latest picture

    def __init__(
        self,
        size: Size,
        camera: str | None = None,
        *,
        overlay: bool = False,
        tags: bool = True,
        bubbles: bool = True,
        colouring: str = NATURAL,
        chart: bool = True,
        live: bool = False,
        software_antialias: bool = True,
    ) -> None:
        """`camera` is a name from `content.scenes.camera_names`, and overrides the scene's.

        If it is `live` and has no GPU, it draws with the window's lighter detail, in about half the time.
        Without `software_antialias` it then leaves edges jagged, as the window does, which halves that again.
        """
        self._shot_chooser = ShotChooser(camera)
        self._reframer, self._time = Reframer(), 0.0
        self._layers = Layers(tags, bubbles, overlay, colouring, chart)
        self._engine = Engine.offscreen(size, software_antialias=software_antialias)
        self._painter = Painter(self._engine, "light" if live and self._engine.software else "full")

    def draw(self, frame: Frame, camera: Camera | None = None, avoid: Sequence[Box] = ()) -> Image.Image:
        """An RGB picture, by default through the named camera. Tags and bubbles keep out of `avoid`."""
        self.camera = camera or self._named_camera(frame)
        self._painter.paint(frame, self.camera, self._layers, avoid)
        return self._engine.capture()

    @property
    def faces(self) -> list[Box]:
        """Where they are in the latest picture."""
        return [each.face for each in self._painter.screen_figures]

    def _named_camera(self, frame: Frame) -> Camera:
        size, elapsed, self._time = self._engine.size, frame.time - self._time, frame.time
        if not 0 <= elapsed <= LONGEST_STEP:
            self._reframer = Reframer()
        wanted = self._shot_chooser.shot(frame, size, self._layers.bubbles or self._layers.overlay)
        return self._reframer.follow(wanted, elapsed, size).camera()

    def close(self) -> None:
        self._engine.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
