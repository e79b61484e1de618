"""Frames as pictures, at full quality and with no display."""

from typing import Self

from PIL import Image

from greenroom.stage.cameras.camera import Camera, Size
from greenroom.stage.cameras.shot_chooser import ShotChooser
from greenroom.stage.frames.crowd.colouring import NATURAL
from greenroom.stage.frames.frame import Frame
from greenroom.view.gl.engine import Engine
from greenroom.view.painter import Layers, Painter


class Renderer:
    """Draws frames into pictures, with no window.

    Draw consecutive frames with one renderer, in a `with` block, so that bubbles and cuts keep steady.
    """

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
    ) -> None:
        """`camera` is a name from `content.scenes.camera_names`, and overrides the scene's."""
        self._shot_chooser = ShotChooser(camera)
        self._layers = Layers(tags, bubbles, overlay, colouring, chart)
        self._engine = Engine.offscreen(size)
        self._painter = Painter(self._engine, "full")

    def draw(self, frame: Frame, camera: Camera | None = None) -> Image.Image:
        """An RGB picture, by default through the named camera."""
        headroom = self._layers.bubbles or self._layers.overlay
        camera = camera or self._shot_chooser.shot(frame, self._engine.size, headroom).camera()
        self._painter.paint(frame, camera, self._layers)
        return self._engine.capture()

    def close(self) -> None:
        self._engine.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
