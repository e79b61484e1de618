"""The lines of those who are out of the picture, along its bottom."""

from collections.abc import Sequence
from functools import lru_cache
from math import ceil

from greenroom.base.schema import display_name
from greenroom.stage.cameras.camera import Size
from greenroom.stage.frames.frame import Figure
from greenroom.stage.frames.labels import accent
from greenroom.view.overlay.bubble_layout import Box
from greenroom.view.overlay.bubbles import Pages
from greenroom.view.overlay.canvas import Canvas
from greenroom.view.overlay.cards import NIGHT, WHITE, Card, blank_card, scale_for, type_at
from greenroom.view.text.typesetting import reads_leftward

_MOST_SUBTITLES = 2
_LINES = 2
_TEXT, _NAME, _WIDEST_EMS = 21, 14, 36
_PADDING = (16, 8)
_MARGIN = 12


def draw_subtitles(canvas: Canvas, unseen: Sequence[Figure], time: float, size: Size, floor: float) -> list[Box]:
    """The newest lines, stacked upward from the height `floor`. Returns where they went."""
    scale = scale_for(size)
    lines = [(figure, figure.speech) for figure in unseen if figure.speech and figure.speech.text.strip()]
    boxes: list[Box] = []
    for figure, speech in sorted(lines, key=lambda line: -line[1].began)[:_MOST_SUBTITLES]:
        name = display_name(figure.name)
        pages = _paginate(speech.text, name, size[0], scale)
        card = _card(pages, pages.index_at(speech, time), name, accent(figure.look, 0.72), scale)
        left, floor = (size[0] - card.size[0]) / 2, floor - _MARGIN * scale - card.size[1]
        canvas.card(card, left, floor)
        boxes.append((left, floor, left + card.size[0], floor + card.size[1]))
    return boxes


@lru_cache(maxsize=16)
def _paginate(text: str, name: str, picture_width: int, scale: float) -> Pages:
    style, heading = type_at(_TEXT, scale), type_at(_NAME, scale, bold=True)
    limit = max(min(_WIDEST_EMS * style.size, picture_width - 2 * (_MARGIN + _PADDING[0]) * scale), 2 * style.size)
    lines = style.wrap(text, limit)
    pages = tuple(tuple(lines[first : first + _LINES]) for first in range(0, len(lines), _LINES))
    width = max(*map(style.width, lines), min(heading.width(name), limit)) + 2 * _PADDING[0] * scale
    height = len(pages[0]) * style.line_height + heading.line_height + 2 * _PADDING[1] * scale
    return Pages(pages, (ceil(width), ceil(height)), reads_leftward(text))


@lru_cache(maxsize=4 * _MOST_SUBTITLES)
def _card(pages: Pages, index: int, name: str, colour: str, scale: float) -> Card:
    style, heading = type_at(_TEXT, scale), type_at(_NAME, scale, bold=True)
    card = blank_card(*pages.size, radius=12 * scale, colour=NIGHT, opacity=0.86)
    left, top = _PADDING[0] * scale, _PADDING[1] * scale
    room = pages.size[0] - 2 * left
    card.write(left, top, heading.shorten(name, room), heading, colour, reads_leftward(name))
    for number, line in enumerate(pages.pages[index]):
        x = left + (room - style.width(line) if pages.leftward else 0)
        card.write(x, top + heading.line_height + number * style.line_height, line, style, WHITE, pages.leftward)
    return card
