"""A video's title, over its opening shot."""

from collections.abc import Sequence
from math import ceil

import numpy as np
from PIL import Image, ImageFilter

from greenroom.base import limits
from greenroom.stage.cameras.camera import Size
from greenroom.view.film.fades import eased
from greenroom.view.film.paging import reading_seconds
from greenroom.view.overlay.bubble_layout import Box
from greenroom.view.overlay.cards import WHITE
from greenroom.view.text.typesetting import TextStyle, reads_leftward

_TEXT_SHARES = 0.095, 0.075, 0.06, 0.045  # of the picture's shorter side; the first at which the title fits
_SUBHEADING_SHARE, _SMALLEST_TEXT = 0.55, 10
_WIDTH, _MOST_ROWS = 0.82, 3
_PLACES = 0.2, 0.14, 0.3, 0.5, 0.62  # of its middle, down the picture, from the best
# How much light is taken from the whole picture, from around the title, and from just under its letters.
_DIMMING, _SHADE, _SHADOW = 0.2, 0.34, 0.6
_SHADE_REACH = 0.3  # of the picture's shorter side
_LINGER, _FADE, _LEAST_SECONDS, _MOST_SECONDS = 2.2, 0.5, 2.0, 6.0


class Title:
    """Draws a title where it covers the least of any face, and then fades it away. An empty one draws nothing."""

    def __init__(self, text: str, size: Size, first_cut: float | None = None) -> None:
        """It is gone by the `first_cut`, in seconds from the start, if that leaves time to read it."""
        self._text, self._size = text.strip()[: limits.TITLE_CHARACTERS], size
        seconds = min(reading_seconds(self._text) + _LINGER, _MOST_SECONDS)
        if first_cut is not None and first_cut >= max(_LEAST_SECONDS, reading_seconds(self._text) + _FADE):
            seconds = min(seconds, first_cut)
        self._seconds = seconds if self._text else 0.0
        self._layer: Image.Image | None = None

    def draw(self, picture: Image.Image, seconds: float, faces: Sequence[Box]) -> None:
        if seconds >= self._seconds:
            return
        self._layer = self._layer or _layer(_lettering(self._text, self._size), self._size, faces)
        opacity = eased((self._seconds - seconds) / _FADE)
        cover = self._layer.getchannel("A").point([round(level * opacity) for level in range(256)])
        picture.paste(self._layer, mask=cover)


def _lettering(text: str, size: Size) -> Image.Image:
    """What follows a colon, as in "Pygmalion: Act 3", is set smaller underneath."""
    heading, _, subheading = text.partition(": ")
    width = _WIDTH * size[0]
    for share in _TEXT_SHARES:
        large = TextStyle(max(round(share * min(size)), _SMALLEST_TEXT), bold=True)
        small = TextStyle(max(round(_SUBHEADING_SHARE * large.size), _SMALLEST_TEXT))
        rows = [
            (style, row) for style, part in ((large, heading), (small, subheading)) for row in _even(part, style, width)
        ]
        if len(rows) <= _MOST_ROWS and all(large.width(word) <= width for word in heading.split() if word.isascii()):
            break
    image, top = Image.new("RGBA", (size[0], sum(style.line_height for style, _ in rows)), (255, 255, 255, 0)), 0
    for style, row in rows:
        style.draw(image, (size[0] - style.width(row)) / 2, top, row, WHITE, reads_leftward(text))
        top += style.line_height
    return image


def _even(text: str, style: TextStyle, width: float) -> list[str]:
    """Its rows, as alike in length as they can be without needing another."""
    rows = style.wrap(text, width)
    narrowest = min(max(map(style.width, text.split()), default=0), width)
    trials = (style.wrap(text, narrower) for narrower in np.linspace(max(narrowest, width / 2), width, 12))
    return next(trial for trial in trials if len(trial) <= len(rows))


def _layer(lettering: Image.Image, size: Size, faces: Sequence[Box]) -> Image.Image:
    """The whole picture's worth: the letters, over a soft dark band that sets them off from any set."""
    left, _, right, _ = lettering.getbbox() or (0, 0, 0, 0)

    def covered(top: int) -> float:
        spans = (
            (min(box[2], right) - max(box[0], left), min(box[3], top + lettering.height) - max(box[1], top))
            for box in faces
        )
        return sum(max(across, 0) * max(down, 0) for across, down in spans)

    highest = ceil(0.04 * size[1])
    top = min((max(round(place * size[1] - lettering.height / 2), highest) for place in _PLACES), key=covered)
    letters = Image.new("RGBA", size, (255, 255, 255, 0))
    letters.paste(lettering, (0, top))
    beyond = np.maximum(np.abs(np.arange(size[1]) - top - lettering.height / 2) - lettering.height / 3, 0)
    band = _SHADE * np.exp(-((beyond / (_SHADE_REACH * min(size))) ** 2))[:, None]
    blurred = letters.getchannel("A").filter(ImageFilter.GaussianBlur(min(size) / 120))
    darkness = 1 - (1 - _DIMMING) * (1 - band) * (1 - _SHADOW * np.asarray(blurred) / 255)
    layer = Image.new("RGBA", size, "black")
    layer.putalpha(Image.fromarray((darkness * 255).round().astype(np.uint8)))
    return Image.alpha_composite(layer, letters)
