"""Contact sheets: one character in many captioned cells."""

from collections.abc import Callable, Sequence
from math import ceil, sqrt

from PIL import Image

from greenroom.content.appearance.avatars import ImportedLook
from greenroom.content.appearance.looks import Look
from greenroom.motion.proportions import body_of
from greenroom.stage.cameras.camera import Camera
from greenroom.stage.frames.frame import Frame
from greenroom.view.offscreen.renderer import Renderer
from greenroom.view.text.typesetting import TextStyle

_BODY_CELL, _FACE_CELL = (264, 400), (264, 280)
_CAPTION = TextStyle(17, bold=True)
_INK = "#2b3440"
_WIDTH_TO_HEIGHT = 1.45


def portrait(look: Look, face_only: bool = False) -> Camera:
    """For a character at the origin. The full view leaves room for raised arms."""
    body = body_of(look)
    if face_only:
        eyes = float(body.head_centre[1] - 0.05) * body.scale
        zoom = body.head_size**0.75 if isinstance(look, ImportedLook) else 1
        return Camera((0.9, eyes, 3.0), (0.02, eyes, 0.05), 11.5 * body.scale * zoom)
    return Camera((0.0, 1.3 * body.scale, 6.0), (0.0, 0.85 * body.scale, 0.0), 18.6 * body.scale)


def contact_sheet(
    captions: Sequence[str], frame_for: Callable[[str], Frame], look: Look, face_only: bool
) -> Image.Image:
    width, height = _FACE_CELL if face_only else _BODY_CELL
    step = height + _CAPTION.line_height + 8
    columns = min(ceil(sqrt(len(captions) * _WIDTH_TO_HEIGHT * step / width)), 8)
    sheet = Image.new("RGBA", (columns * width, ceil(len(captions) / columns) * step), "white")
    with Renderer((width, height), tags=False, bubbles=False) as renderer:
        for number, caption in enumerate(captions):
            left, top = number % columns * width, number // columns * step
            sheet.paste(renderer.draw(frame_for(caption), portrait(look, face_only)), (left, top))
            _CAPTION.draw(sheet, left + (width - _CAPTION.width(caption)) / 2, top + height + 3, caption, _INK)
    return sheet.convert("RGB")
