"""The user's own picture behind the cast, in place of a set."""

import logging
from pathlib import Path

from panda3d import core
from PIL import Image, ImageOps

from greenroom.base.errors import GreenroomError
from greenroom.base.pictures import read_picture
from greenroom.stage.file_watcher import stamps
from greenroom.view.gl.cached_backdrop import screen_filling
from greenroom.view.gl.engine import Engine

log = logging.getLogger("greenroom")


class PictureBackdrop:
    """Draws a picture file behind the cast, cropped to fill the view."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._texture = core.Texture("picture backdrop")
        self._screen = screen_filling(engine, self._texture)
        self._stamp: object = None
        self._picture: Image.Image | None = None
        self._fitted: object = None

    def show(self, path: str | None) -> bool:
        """Whether there is a picture to show. Each version of a file is read, or warned about, once."""
        stamp = None if path is None else stamps([Path(path)])
        if stamp != self._stamp:
            self._stamp, self._fitted = stamp, None
            self._picture = None if path is None else _read(Path(path))
        if self._picture is None:
            self._screen.hide()
            return False
        if (size := self._engine.size) != self._fitted:
            self._fitted = size
            covering = ImageOps.fit(self._picture, size, Image.Resampling.BICUBIC).convert("RGBA")
            self._texture.setup_2d_texture(*size, core.Texture.T_unsigned_byte, core.Texture.F_rgba8)
            self._texture.set_ram_image(covering.tobytes("raw", "BGRA", 0, -1))
        self._screen.show()
        return True


def _read(path: Path) -> Image.Image | None:
    try:
        return read_picture(path)
    except GreenroomError as error:
        log.warning("%s\nThe set is shown in place of the backdrop.", error)
        return None
