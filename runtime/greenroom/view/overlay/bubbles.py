"""Speech bubbles: their text in pages, their cards and their tails."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate
from math import ceil

import numpy as np

from greenroom.base.schema import display_name
from greenroom.motion.body.quaternions import length, unit
from greenroom.stage.cameras.camera import Size
from greenroom.stage.frames.frame import Speech
from greenroom.stage.frames.labels import accent
from greenroom.view.overlay.bubble_layout import Box, Placement, Request, place_bubbles, tail_root
from greenroom.view.overlay.canvas import Canvas
from greenroom.view.overlay.cards import INK, NIGHT, PAPER, Card, blank_card, channels, scale_for, type_at
from greenroom.view.overlay.projection import ScreenFigure
from greenroom.view.text.typesetting import reads_leftward

MOST_BUBBLES = 8

_SHAPES = ((24, 3), (15, 4), (10.5, 4), (7.5, 4), (7.5, 2))  # the widest line in ems, and the lines on a page
_TEXT, _NAME = 20, 13
_PADDING = (16, 10)
_GAP = 9
_RAISE = 1.1  # head radii


@dataclass(frozen=True, slots=True)
class Pages:
    """One line of speech, set in one shape. Every page has the same size, so the bubble keeps still."""

    pages: tuple[tuple[str, ...], ...]
    size: Size
    leftward: bool

    def index_at(self, speech: Speech, time: float) -> int:
        """Each page has a share of the line's duration that matches its length."""
        ends = list(accumulate(sum(map(len, page)) for page in self.pages))
        if speech.reached is not None:
            letters = len("".join(speech.text[: speech.reached].split()))  # Wrapping drops some of the spaces.
            ends = list(accumulate(len("".join("".join(page).split())) for page in self.pages))
            return sum(end <= letters for end in ends[:-1])
        spoken = ends[-1] * (time - speech.began) / max(speech.ends - speech.began, 1e-9)
        return sum(end <= spoken for end in ends[:-1])


@lru_cache(maxsize=128)
def paginate(text: str, name: str, shape: int, scale: float, grows: bool = False) -> Pages:
    """In a line that `grows`, each word keeps its place as more come."""
    style, (ems, most_lines) = type_at(_TEXT, scale), _SHAPES[shape]
    heading = type_at(_NAME, scale, bold=True)
    limit = ems * style.size
    lines = style.wrap(text, limit)
    if 1 < len(lines) <= most_lines and not grows:  # Even the lines out, rather than leave one word on the last.
        longest_word = max(map(style.width, text.split()))
        narrowest = max(sum(map(style.width, lines)) / len(lines), longest_word if longest_word <= limit else 0)
        trials = (style.wrap(text, width) for width in np.linspace(narrowest, limit, 8))
        lines = next(trial for trial in trials if len(trial) <= len(lines))
    count = ceil(len(lines) / most_lines)
    each = most_lines if grows else len(lines) / count
    pages = tuple(tuple(lines[ceil(i * each - 1e-9) : ceil((i + 1) * each - 1e-9)]) for i in range(count))
    width = max(
        *map(style.width, lines), min(heading.width(name), limit), 2 * style.size if count == 1 else limit * 0.8
    )
    height = max(map(len, pages)) * style.line_height + heading.line_height
    size = ceil(width + 2 * _PADDING[0] * scale), ceil(height + 2 * _PADDING[1] * scale)
    return Pages(pages, size, reads_leftward(text))


class Bubbles:
    """Draws the speech bubbles, and remembers where they were so that they keep still."""

    def __init__(self) -> None:
        self._placed: dict[object, Placement] = {}

    def draw(
        self,
        canvas: Canvas,
        screen_figures: Sequence[ScreenFigure],
        time: float,
        size: Size,
        avoid: Sequence[Box],
        raised: bool,
    ) -> None:
        """`avoid` is whatever else is on the screen, besides faces. `raised` leaves room for the gaze arrows."""
        scale = scale_for(size)
        gap = _GAP * scale
        speaking = [(each, each.figure.speech) for each in screen_figures if each.visible and each.figure.speech]
        speaking = sorted((pair for pair in speaking if pair[1].text.strip()), key=lambda pair: -pair[1].began)
        # From the middle outward, so that bubbles fan out to the sides.
        speaking = sorted(speaking[:MOST_BUBBLES], key=lambda pair: abs(pair[0].anchor[0] - size[0] / 2))
        requests, settings = [], []
        for screen_figure, speech in speaking:
            name, grows = display_name(screen_figure.figure.name), speech.reached is not None
            settings.append([paginate(speech.text, name, shape, scale, grows) for shape in range(len(_SHAPES))])
            key = screen_figure.figure.name, speech.began, size, raised
            anchor = screen_figure.anchor[0], screen_figure.anchor[1] - raised * _RAISE * screen_figure.radius
            requests.append(Request(key, anchor, tuple(pages.size for pages in settings[-1])))
        obstacles = [*(each.face for each in screen_figures if each.visible), *avoid]
        self._placed = place_bubbles(requests, obstacles, (gap, gap, size[0] - gap, size[1] - gap), gap, self._placed)

        shown = [
            (screen_figure, speech, placement, setting[placement.shape])
            for (screen_figure, speech), request, setting in zip(speaking, requests, settings, strict=True)
            if (placement := self._placed.get(request.key))
        ]
        # The furthest first, so that a long tail passes behind nearer bubbles.
        for screen_figure, speech, placement, pages in sorted(shown, key=lambda each: -_tail_length(each[2])):
            figure = screen_figure.figure
            card = _card(
                pages, pages.index_at(speech, time), display_name(figure.name), accent(figure.look, 0.36), scale
            )
            _draw_with_tail(canvas, card, placement, screen_figure, scale)


def _tail_length(placement: Placement) -> float:
    return float(length(tail_root(np.array(placement.box), placement.anchor, 0) - placement.anchor))


def _draw_with_tail(
    canvas: Canvas, card: Card, placement: Placement, screen_figure: ScreenFigure, scale: float
) -> None:
    box = np.array(placement.box)
    above = box[3] <= screen_figure.head[1] - 0.5 * screen_figure.radius
    aim = screen_figure.anchor[0], screen_figure.anchor[1] + (0 if above else screen_figure.radius)
    root = tail_root(box, aim, 30 * scale)
    if above or box[0] < aim[0] < box[2]:
        outward = np.array([0.0, 1.0 if above else -1.0])
        root[1] = box[3] if above else box[1]
    else:
        outward = np.array([np.sign(aim[0] - root[0]), 0.0])
        root[0] = box[2] if outward[0] > 0 else box[0]
    tip = screen_figure.head + unit(root - screen_figure.head) * (screen_figure.radius + 3 * scale)
    reach = float((tip - root) @ outward)
    if reach < 8 * scale:
        tip, reach = tip + outward * (8 * scale - reach), 8 * scale
    curve = np.array([root - outward * 2 * scale, root + outward * reach * 0.6, tip])
    canvas.stroke(curve, (24 * scale, 2.5 * scale), channels(NIGHT, 0.12))
    canvas.card(card, box[0], box[1])
    canvas.stroke(curve, (21 * scale, 0.5), channels(PAPER))


@lru_cache(maxsize=4 * MOST_BUBBLES)
def _card(pages: Pages, index: int, name: str, colour: str, scale: float) -> Card:
    style, heading = type_at(_TEXT, scale), type_at(_NAME, scale, bold=True)
    card = blank_card(*pages.size, radius=17 * scale, colour=PAPER, blur=9 * scale)
    left, top = _PADDING[0] * scale, _PADDING[1] * scale
    room = pages.size[0] - 2 * left
    if len(pages.pages) > 1:
        track, y = 30 * scale, top + heading.line_height / 2 - 2 * scale
        card.pill(left + room - track, y, track, 4 * scale, "#dcdad6")
        card.pill(left + room - track, y, max(track * (index + 1) / len(pages.pages), 4 * scale), 4 * scale, colour)
        name = heading.shorten(name, room - track - 4 * scale)
    card.write(left, top, heading.shorten(name, room), heading, colour, reads_leftward(name))
    for number, line in enumerate(pages.pages[index]):
        x = left + (room - style.width(line) if pages.leftward else 0)
        card.write(x, top + heading.line_height + number * style.line_height, line, style, INK, pages.leftward)
    return card
