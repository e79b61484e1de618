"""The live chart of what a crowd feels and shows, which is also the legend to its colours."""

from functools import lru_cache

import numpy as np
from PIL import Image, ImageColor

from greenroom.base.arrays import Ints
from greenroom.stage.cameras.camera import Size
from greenroom.stage.frames.crowd.colouring import KIND_COLOURS, NATURAL, SIDE
from greenroom.stage.frames.crowd.crowd_frame import KINDS, CrowdFrame
from greenroom.view.overlay.bubble_layout import Box
from greenroom.view.overlay.canvas import Canvas
from greenroom.view.overlay.cards import MIST, NIGHT, WHITE, Card, blank_card, scale_for, type_at

_TOP = 48  # below the window's own line
_SHORTEST_SPAN = 10.0  # seconds
_PALETTE = np.array([(*ImageColor.getrgb(colour), 255) for colour in KIND_COLOURS.values()], np.uint8)


class Chart:
    """The chart of a crowd's emotions over time, in the top right corner.

    It is redrawn only when a number in it changes.
    """

    def __init__(self) -> None:
        self._drawn: object = None
        self._card: Card | None = None

    def draw(self, canvas: Canvas, crowd: CrowdFrame, colouring: str, size: Size) -> Box:
        scale = scale_for(size)
        showing = crowd.history.tobytes(), colouring, scale
        if self._card is None or showing != self._drawn:
            self._drawn, self._card = showing, _chart(crowd, colouring, scale)
        left, top = size[0] - self._card.size[0] - 10 * scale, _TOP * scale
        canvas.card(self._card, left, top)
        return left, top, left + self._card.size[0], top + self._card.size[1]


def _chart(crowd: CrowdFrame, colouring: str, scale: float) -> Card:
    history = crowd.history
    present = tuple(np.flatnonzero(history.any(axis=(0, 1))).tolist())
    seconds = max((len(history) - 1) * crowd.history_seconds, _SHORTEST_SPAN)
    backing, columns, (plot_top, plot_height) = _backing(crowd.count, present, colouring, round(seconds), scale)
    card, small = Card(backing.image.copy(), backing.margin), type_at(13, scale)
    for side, (left, right) in enumerate(columns):
        plot = _stacked(history[:, side], seconds / crowd.history_seconds, (right - left, plot_height))
        card.image.alpha_composite(plot, (left, plot_top))
        for row, kind in enumerate(present):
            text, y = f"{crowd.counts[side, kind]:,}", plot_top + plot_height + (row + 0.3) * small.line_height
            card.write(right - small.width(text), y, text, small, MIST if SIDE.get(colouring) == 1 - side else WHITE)
    return card


@lru_cache(maxsize=4)
def _backing(
    count: int, kinds: tuple[int, ...], colouring: str, seconds: int, scale: float
) -> tuple[Card, list[tuple[int, int]], tuple[int, int]]:
    """With the left and right of each plot, and their top and height."""
    strong, small, padding = type_at(13, scale, bold=True), type_at(13, scale), round(10 * scale)
    first, width, height = round(small.width("happiness") + 3.2 * padding), round(small.size * 5.6), round(44 * scale)
    columns = [(first + side * (width + padding), first + side * (width + padding) + width) for side in range(2)]
    top = round(padding + 1.15 * small.line_height)
    bottom = top + height + (len(kinds) + 0.3) * small.line_height + padding
    card = blank_card(columns[1][1] + padding, bottom, 11 * scale, NIGHT, opacity=0.88)
    card.write(padding, padding, f"{count:,}", strong, WHITE)
    card.write(padding, top, "person" if count == 1 else "people", small, MIST)
    card.write(padding, top + height - small.line_height, f"last {seconds} s", small, MIST)
    for name, (left, _) in zip(SIDE, columns, strict=True):
        card.write(left, padding, name, strong, WHITE if colouring in (name, NATURAL) else MIST)
        if colouring == name:
            card.pill(
                left + strong.width(name + " "),
                padding + small.line_height / 2 - 3 * scale,
                7 * scale,
                7 * scale,
                WHITE,
            )
    for row, kind in enumerate(kinds):
        y = top + height + (row + 0.3) * small.line_height
        card.pill(padding, y + small.line_height / 2 - 4.5 * scale, 9 * scale, 9 * scale, KIND_COLOURS[KINDS[kind]])
        card.write(2.4 * padding, y, KINDS[kind], small, WHITE)
    return card, columns, (top, height)


def _stacked(counts: Ints, moments: float, size: Size) -> Image.Image:
    """Shares of the crowd over time, one on another, drawn at twice the height to smooth their edges."""
    moment = np.linspace(0, moments, size[0])
    running = counts.cumsum(1) / counts.sum(1, keepdims=True)
    tops = np.array([np.interp(moment, np.arange(len(counts)), each) for each in running.T[:-1]])
    heights = (np.arange(2 * size[1])[::-1, None, None] + 0.5) / (2 * size[1])
    pixels = _PALETTE[(heights > tops).sum(1)]
    pixels[:, moment > len(counts) - 0.5] = (255, 255, 255, 24)
    return Image.fromarray(pixels).reduce((1, 2))
