"""The name under each figure. With the overlay on, it opens into a readout of what they feel."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from greenroom.base.schema import display_name
from greenroom.stage.cameras.camera import Size
from greenroom.stage.frames.labels import FAMILY_COLOURS, accent
from greenroom.view.overlay.bubble_layout import Box, overlaps
from greenroom.view.overlay.canvas import Canvas
from greenroom.view.overlay.cards import MIST, NIGHT, WHITE, Card, blank_card, scale_for, type_at
from greenroom.view.overlay.projection import ScreenFigure
from greenroom.view.text.typesetting import reads_leftward

_TERMS = ("own", "response")  # after the base, which a catch raises to a "level"
_TRACK = "#454b5e"
_REASON_LINES = 4
_BELOW_FEET = 0.8  # head radii


def draw_tags(
    canvas: Canvas,
    screen_figures: Sequence[ScreenFigure],
    size: Size,
    readouts: bool,
    avoid: Sequence[Box],
    floor: float,
) -> list[Box]:
    """Returns where they went, above the height `floor`. Nearer figures come first; one with no room is left out."""
    scale = scale_for(size)
    taken = np.array([*(each.face for each in screen_figures), *avoid]).reshape(-1, 4)
    drawn: list[Box] = []
    bodies = np.array([(*each.face[:3], each.feet[1]) for each in screen_figures]).reshape(-1, 4)
    for rank, screen_figure in enumerate(screen_figures):
        figure = screen_figure.figure
        if not screen_figure.visible or not 0 <= screen_figure.feet[0] <= size[0]:
            continue
        if overlaps(np.tile(screen_figure.feet, 2), bodies[:rank]).any():
            continue  # It would seem to name whoever stands in front.
        name, colour = display_name(figure.name), accent(figure.look, 0.62)
        card = _tag(name, colour, scale)
        bottom = min(screen_figure.feet[1] + _BELOW_FEET * screen_figure.radius + card.size[1], floor - 6 * scale)
        width, height = _readout_size(scale, figure.mind) if readouts else card.size
        below, step = screen_figure.feet[0] - width / 2, height + 3 * scale
        for top in (bottom - height + shift for shift in (0, step, -step)):
            left = below if readouts else _aside((below, top, below + width, top + height), drawn, 3 * scale)
            left = min(max(left, 0), size[0] - width)
            box = left, top, left + width, top + height
            if top >= 0 and box[3] <= floor and not overlaps(np.array(box), taken).any():
                if readouts:
                    values = tuple(round(value, 2) for value in (figure.shown[1], *figure.terms))
                    first = "level" if figure.caught else "base"
                    card = _readout(name, colour, figure.shown[0], figure.family, values, scale, figure.mind, first)
                canvas.card(card, left, top)
                taken = np.vstack([taken, box])
                drawn.append(box)
                break
    return drawn


def _aside(box: Box, drawn: Sequence[Box], gap: float) -> float:
    """The left edge of a tag that has slid clear of a neighbour's, if it is then still under its figure."""
    left, width = box[0], box[2] - box[0]
    for other in drawn:
        if overlaps(np.array(box), np.array([other])).any():
            slid = other[2] + gap if box[0] + box[2] > other[0] + other[2] else other[0] - gap - width
            return slid if abs(slid - left) <= width / 2 else left
    return left


@lru_cache(maxsize=256)
def _tag(name: str, colour: str, scale: float) -> Card:
    style = type_at(15, scale, bold=True)
    name = style.shorten(name, 11 * style.size)
    height = style.line_height + 8 * scale
    card = blank_card(style.width(name) + 38 * scale, height, height, NIGHT, opacity=0.82)
    card.pill(10 * scale, height / 2 - 4.5 * scale, 9 * scale, 9 * scale, colour)
    card.write(25 * scale, 4 * scale, name, style, WHITE, reads_leftward(name))
    return card


def _readout_size(scale: float, mind: tuple[str, str] | None) -> Size:
    small = type_at(13, scale)
    ems, lines = (15.5, 6.7 + _REASON_LINES) if mind else (11.5, 5.4)
    return round(small.size * ems + 20 * scale), round(small.line_height * lines + 18 * scale)


@lru_cache(maxsize=64)
def _readout(
    name: str,
    colour: str,
    emotion: str,
    family: str,
    values: tuple[float, ...],
    scale: float,
    mind: tuple[str, str] | None,
    first_term: str,
) -> Card:
    """`values` are the shown intensity and the three terms."""
    title, strong, small = type_at(15, scale, bold=True), type_at(13, scale, bold=True), type_at(13, scale)
    width, height = _readout_size(scale, mind)
    card = blank_card(width, height, 11 * scale, NIGHT, opacity=0.88)
    left, right, y = 10 * scale, width - 10 * scale, 8 * scale
    card.pill(left, y + title.line_height / 2 - 4.5 * scale, 9 * scale, 9 * scale, colour)
    card.write(25 * scale, y, title.shorten(name, right - 25 * scale), title, WHITE, reads_leftward(name))
    y += small.line_height * 1.25
    tint, figures = FAMILY_COLOURS.get(family, MIST), strong.width(" 0.00")
    card.write(left, y, strong.shorten(emotion.replace("_", " "), right - left - figures), strong, tint)
    if family != "neutral":
        card.write(right - strong.width("0.00"), y, f"{values[0]:.2f}", strong, tint)
    y += small.line_height * 1.15
    start = left + small.width("response ")
    track = right - figures - start
    for term, value in zip((first_term, *_TERMS), values[1:], strict=True):
        card.write(left, y, term, small, MIST)
        middle = y + small.line_height / 2 - 2 * scale
        card.pill(start, middle, track, 5 * scale, _TRACK)
        if value > 0:
            card.pill(start, middle, track * min(value, 1), 5 * scale, tint)
        text = f"{value + 0.0:.2f}"
        card.write(right - small.width(text), y, text, small, WHITE if value else MIST)
        y += small.line_height
    if mind:
        card.write(left, y, "mood", small, MIST)
        card.write(start, y, mind[0], strong, WHITE)
        lines = small.wrap(mind[1], right - left)
        lines[_REASON_LINES - 1 :] = [small.shorten(" ".join(lines[_REASON_LINES - 1 :]), right - left)]
        for number, line in enumerate(lines):
            card.write(left, y + small.line_height * (number + 1.3), line, small, WHITE)
    return card
