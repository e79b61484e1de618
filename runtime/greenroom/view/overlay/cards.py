"""The look that everything drawn over the stage shares: its colours, its scale and its rounded cards."""

from dataclasses import dataclass
from math import ceil, sqrt

import numpy as np
from PIL import Image, ImageColor

from greenroom.stage.cameras.camera import Size
from greenroom.view.text.missing_letters import warn_once
from greenroom.view.text.typesetting import TextStyle

PAPER = "#fffdf8"
INK = "#262a36"
NIGHT = "#232734"
MIST = "#aeb6c8"
WHITE = "#ffffff"
SUN = "#ffd257"

_SMALLEST_TEXT = 10
_SHADOW_OPACITY = 0.26


@dataclass(frozen=True, slots=True, eq=False)
class Card:
    """An RGBA picture whose body is surrounded by `margin` pixels of shadow."""

    image: Image.Image
    margin: int

    @property
    def size(self) -> Size:
        return self.image.width - 2 * self.margin, self.image.height - 2 * self.margin

    def write(self, x: float, y: float, text: str, style: TextStyle, colour: str, leftward: bool = False) -> None:
        warn_once([text])
        style.draw(self.image, self.margin + x, self.margin + y, text, colour, leftward)

    def pill(self, x: float, y: float, width: float, height: float, colour: str, radius: float | None = None) -> None:
        size = max(round(width), 1), max(round(height), 1)
        patch = Image.new("RGBA", size, colour)
        patch.putalpha(_mask(0.5 - _distance(size, height / 2 if radius is None else radius, 0)))
        self.image.alpha_composite(patch, (self.margin + round(x), self.margin + round(y)))


def scale_for(size: Size) -> float:
    """Lengths are designed for 1280x720. The steps keep cards from being redrawn for each pixel of a resize."""
    return max(round(min(sqrt(size[0] * size[1]) / 960, min(size) / 560) * 20) / 20, 0.5)


def type_at(points: float, scale: float, bold: bool = False) -> TextStyle:
    return TextStyle(max(round(points * scale), _SMALLEST_TEXT), bold)


def blank_card(width: float, height: float, radius: float, colour: str, opacity: float = 1, blur: float = 0) -> Card:
    size, margin = (ceil(width), ceil(height)), ceil(blur * 1.5)
    distance = _distance(size, radius, margin)
    image = Image.new("RGBA", distance.shape[::-1], colour)
    image.putalpha(_mask(np.clip(0.5 - distance, 0, 1) * opacity))
    if not blur:
        return Card(image, margin)
    shadow = Image.new("RGBA", image.size, NIGHT)
    fade = np.clip(0.6 - _distance(size, radius, margin, drop=blur * 0.3) / (2 * blur), 0, 1)
    shadow.putalpha(_mask(fade * fade * (3 - 2 * fade) * _SHADOW_OPACITY))
    return Card(Image.alpha_composite(shadow, image), margin)


def channels(colour: str, opacity: float = 1) -> tuple[float, ...]:
    return (*(value / 255 for value in ImageColor.getrgb(colour)), opacity)


def _distance(size: Size, radius: float, margin: int, drop: float = 0) -> np.ndarray:
    """From each pixel to a rounded rectangle, negative inside it."""
    radius = min(radius, min(size) / 2)
    x, y = (
        np.abs(np.arange(-margin, length + margin, dtype=np.float32) + 0.5 - shift - length / 2) - length / 2 + radius
        for length, shift in zip(size, (0, drop), strict=True)
    )
    x, y = x[None, :], y[:, None]
    return np.asarray(np.sqrt(np.maximum(x, 0) ** 2 + np.maximum(y, 0) ** 2) + np.minimum(np.maximum(x, y), 0) - radius)


def _mask(cover: np.ndarray) -> Image.Image:
    return Image.fromarray((np.clip(cover, 0, 1) * 255 + 0.5).astype(np.uint8))
