"""Reading a user's picture."""

import warnings
from pathlib import Path
from typing import TYPE_CHECKING

from greenroom.base import limits
from greenroom.base.errors import GreenroomError
from greenroom.base.files import read_bytes

if TYPE_CHECKING:
    from PIL import Image

_FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "BMP", "TIFF")


def read_picture(path: Path) -> "Image.Image":
    """As RGB, upright, with anything transparent on white."""
    from io import BytesIO

    from PIL import Image, ImageOps

    data = read_bytes(path)
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(BytesIO(data), formats=_FORMATS) as picture:
            too_large = picture.width * picture.height > limits.PICTURE_PIXELS
            upright = None if too_large else ImageOps.exif_transpose(picture).convert("RGBA")
    except Image.DecompressionBombError:
        upright = None
    except (OSError, ValueError, SyntaxError, EOFError):
        raise GreenroomError(f"{path}: is not a picture, or is damaged; give a PNG, JPEG or WebP file") from None
    if upright is None:
        raise GreenroomError(f"{path}: has over {limits.PICTURE_PIXELS // 10**6} million pixels; make it smaller")
    return Image.alpha_composite(Image.new("RGBA", upright.size, "white"), upright).convert("RGB")
