"""Saving a picture under a name that is not taken."""

from datetime import datetime
from itertools import count
from pathlib import Path

from PIL import Image

from greenroom.base.errors import GreenroomError


def save_screenshot(picture: Image.Image, folder: Path, moment: datetime) -> Path:
    paths = (folder / f"greenroom-{moment:%Y%m%d-%H%M%S}{f'-{n}' if n > 1 else ''}.png" for n in count(1))
    while True:
        path = next(paths)
        try:
            path.touch(exist_ok=False)
            try:
                picture.save(path, compress_level=3)
            except OSError:
                path.unlink()
                raise
            return path.absolute()
        except FileExistsError:
            continue
        except OSError as error:
            raise GreenroomError(f"{path}: cannot be written: {error.strerror or error}") from None
