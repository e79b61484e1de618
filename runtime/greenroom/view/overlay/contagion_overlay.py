"""The overlay's account of actions, contagion and masks: who does or caught what and why, and what a mask hides."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from greenroom.base.schema import display_name
from greenroom.motion.body.quaternions import length, unit
from greenroom.simulation.explaining.action_reports import VERBS
from greenroom.stage.cameras.camera import Size
from greenroom.stage.frames.crowd.colouring import KIND_COLOURS
from greenroom.stage.frames.frame import Figure, Frame
from greenroom.stage.frames.labels import FAMILY_COLOURS, caught_from
from greenroom.view.overlay.bubble_layout import Box, overlaps
from greenroom.view.overlay.canvas import Canvas
from greenroom.view.overlay.cards import MIST, NIGHT, WHITE, Card, blank_card, channels, scale_for, type_at
from greenroom.view.overlay.projection import ScreenFigure

Row = tuple[str, str, str]  # a plain word, what it names, and the colour of that

_FRESH_SECONDS = 4.0  # for which a catch has its arrow
_CHEST = 0.3  # of the way from the head to the feet


def draw_catches(canvas: Canvas, screen_figures: Sequence[ScreenFigure], frame: Frame, size: Size) -> None:
    """An arrow in the emotion's colour, from chest to chest. Gaze has the space above the heads."""
    scale, by_name = scale_for(size), {each.figure.name: each for each in screen_figures}
    for catcher in screen_figures:
        catch = catcher.figure.caught
        if catch is None or catch.source not in by_name:
            continue
        start, tip = (each.head + _CHEST * (each.feet - each.head) for each in (by_name[catch.source], catcher))
        span = tip - start
        control = (start + tip) / 2 + (0, float(length(span)) * (0.14 if span[0] > 0 else 0.3))
        start, tip = (end + unit(control - end) * 0.6 * catcher.radius for end in (start, tip))
        heading = unit(tip - control)
        neck, tint = tip - heading * 17 * scale, KIND_COLOURS[frame.families[catch.emotion]]
        width = scale * float(np.interp(frame.time - catch.time, (0, _FRESH_SECONDS), (7, 3)))
        for colour, edge in ((channels(NIGHT, 0.85), 3 * scale), (channels(tint), 0.0)):
            canvas.stroke(np.array([start, control, neck + heading]), (width / 2 + edge, width + edge), colour)
            point = np.linspace(neck - heading * edge / 2, tip + heading * edge, 3)
            canvas.stroke(point, (11 * scale + width + 1.8 * edge, 0), colour)


def draw_notes(
    canvas: Canvas, screen_figures: Sequence[ScreenFigure], frame: Frame, size: Size, avoid: Sequence[Box]
) -> list[Box]:
    """A card on each who acts, responds, shows two emotions, is masked or has caught one. Returns where they went."""
    scale, drawn = scale_for(size), list[Box]()
    faces = [each.face for each in screen_figures]
    for screen_figure in screen_figures:
        if not screen_figure.visible or not (rows := notes_on(screen_figure.figure, frame)):
            continue
        card = _card(rows, scale)
        (width, height), (x, crown), gap = card.size, screen_figure.anchor, 4 * scale
        left, waist = min(max(x - width / 2, 0), size[0] - width), (screen_figure.head[1] + screen_figure.feet[1]) / 2
        for top in (waist, *(crown - row * (height + gap) for row in (1, 2, 3)), waist - height - gap):
            box = left, top, left + width, top + height
            if top >= 0 and box[3] <= size[1] and not overlaps(np.array(box), np.array([*faces, *avoid, *drawn])).any():
                canvas.card(card, left, top)
                drawn.append(box)
                break
    return drawn


def notes_on(figure: Figure, frame: Frame) -> tuple[Row, ...]:
    def row(word: str, label: str, intensity: float) -> Row:
        colour = FAMILY_COLOURS.get(frame.families[label])
        return word, label.replace("_", " ") + (f" {intensity:.2f}" if colour else ""), colour or WHITE

    rows = []
    if doing := figure.doing:
        rows += [(VERBS[doing.action], display_name(doing.target), WHITE)]
        rows += [("from", display_name(doing.threat), WHITE)] if doing.threat else []
        rows += [(doing.cause, doing.emotion.replace("_", " "), WHITE)] if doing.emotion != "neutral" else []
        rows += [("as", doing.kind.replace("_", " "), WHITE)] if doing.kind else []
    if figure.mask is not None:
        leaks = figure.shown[0] != figure.mask and figure.shown[0] == figure.felt[0] != "neutral"
        last = row("leaks" if leaks else "shows", *figure.shown)
        rows += [row("feels", *figure.felt), row("leaks", *figure.undertone) if figure.undertone else last]
    elif figure.undertone:
        rows.append(row("also", *figure.undertone))
    if figure.responding_to and not (doing and doing.target == figure.responding_to):
        rows.append(("because of", display_name(figure.responding_to), WHITE))
    if catch := figure.caught:
        rows += [row("caught", catch.emotion, min(catch.intensity, 1)), ("from", caught_from(catch, frame), WHITE)]
    return tuple(rows)


@lru_cache(maxsize=64)
def _card(rows: tuple[Row, ...], scale: float) -> Card:
    strong, small, padding = type_at(13, scale, bold=True), type_at(13, scale), 7 * scale
    column = padding + max(small.width(word + "  ") for word, _, _ in rows)
    texts = [strong.shorten(text, 13 * strong.size) for _, text, _ in rows]
    width = column + max(map(strong.width, texts)) + padding
    card = blank_card(width, len(rows) * small.line_height + 1.4 * padding, 9 * scale, NIGHT, opacity=0.88)
    for number, ((word, _, colour), text) in enumerate(zip(rows, texts, strict=True)):
        card.write(padding, 0.7 * padding + number * small.line_height, word, small, MIST)
        card.write(column, 0.7 * padding + number * small.line_height, text, strong, colour)
    return card
