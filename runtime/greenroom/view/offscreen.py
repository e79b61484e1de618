"""Frames as pictures, at full quality and with no display."""

from typing import Self

from PIL import Image

from greenroom.stage.frame import Frame
from greenroom.view.camera import Camera, Size
from greenroom.view.engine import Engine
from greenroom.view.framing import Orbit, tableau
from greenroom.view.painter import Layers, Painter


class Renderer:
    """Draw consecutive frames with one renderer, and their bubbles keep still. Use it in a `with` block."""

    def __init__(self, size: Size, *, overlay: bool = False, tags: bool = True, bubbles: bool = True) -> None:
        self._layers = Layers(tags, bubbles, overlay)
        self._engine = Engine.offscreen(size)
        self._painter = Painter(self._engine, "full")

    def draw(self, frame: Frame, camera: Camera | None = None) -> Image.Image:
        """An RGB picture, by default of the whole cast."""
        headroom = self._layers.bubbles or self._layers.overlay
        camera = camera or Orbit().camera(tableau(frame.figures, self._engine.size, headroom))
        self._painter.paint(frame, camera, self._layers)
        return self._engine.capture()

    def close(self) -> None:
        self._engine.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
