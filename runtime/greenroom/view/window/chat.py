"""The box in which the user types a line for someone to say."""

import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from greenroom.base import limits
from greenroom.base.errors import GreenroomError
from greenroom.base.schema import display_name, fold
from greenroom.stage.cameras.camera import Size
from greenroom.stage.frames.frame import Figure
from greenroom.stage.frames.labels import accent
from greenroom.view.overlay.bubble_layout import Box
from greenroom.view.overlay.canvas import Canvas
from greenroom.view.overlay.cards import INK, MIST, NIGHT, SUN, WHITE, Card, blank_card, scale_for, type_at
from greenroom.view.text.typesetting import clusters, reads_leftward
from greenroom.view.window.controls import Key
from greenroom.view.window.player import Listening

_PROMPT = "Type a line. Tab changes the speaker, Esc closes."
_TEXT, _PADDING = 18, 10
_MOST_SHOWN = 300  # characters, more than any window has room for


class Chat:
    """The chat box along the bottom of the window.

    It keeps its speaker, and any line that was not sent, while it is closed.
    """

    def __init__(self) -> None:
        self.open = False
        self.text = ""
        self._chosen: str | None = None

    def press(self, key: Key, figures: Sequence[Figure], stage: Listening) -> None:
        """If the stage refuses a line, this raises its error and the line stays in the box."""
        cast = _present(figures)
        speaker, words = self._line(cast)
        if key.typed:
            if unicodedata.category(key.name) not in ("Cc", "Cs") and len(self.text) < limits.TEXT_CHARACTERS:
                self.text += key.name
        elif key.name == "backspace":
            self.text = "".join(clusters(self.text)[:-1])
        elif key.name == "escape" or (key.name == "enter" and not self.text.strip()):
            self.open = False
        elif key.name == "tab" and speaker:
            names = [figure.name for figure in cast]
            self._chosen, self.text = names[(names.index(speaker.name) + 1) % len(names)], words
        elif key.name == "enter" and words.strip():
            if speaker is None:
                raise GreenroomError("nobody is on stage to say it")
            stage.send({"type": "say", "character": speaker.name, "text": words.strip()})
            self._chosen, self.text = speaker.name, ""

    def box(self, size: Size) -> Box:
        scale = scale_for(size)
        return 0, size[1] - type_at(_TEXT, scale).line_height - round(2 * _PADDING * scale), size[0], size[1]

    def draw(self, canvas: Canvas, figures: Sequence[Figure], size: Size) -> None:
        speaker, _ = self._line(_present(figures))
        name, colour = (display_name(speaker.name), accent(speaker.look, 0.72)) if speaker else ("Nobody", MIST)
        top = self.box(size)[1]
        canvas.card(_bar(size[0], size[1] - top, name, colour, self.text[-_MOST_SHOWN:], scale_for(size)), 0, top)

    def _line(self, cast: Sequence[Figure]) -> tuple[Figure | None, str]:
        """A cast member's name and a colon choose the speaker. Anything else before a colon is part of the line."""
        named, colon, words = self.text.partition(":")
        for figure in cast if colon else ():
            if fold(named.strip()) in (fold(figure.name), fold(display_name(figure.name))):
                return figure, words.lstrip()
        return next((each for each in cast if each.name == self._chosen), cast[0] if cast else None), self.text


def _present(figures: Sequence[Figure]) -> list[Figure]:
    return [figure for figure in figures if not figure.leaving]


@lru_cache(maxsize=2)
def _bar(width: int, height: float, name: str, colour: str, text: str, scale: float) -> Card:
    style, strong, padding = type_at(_TEXT, scale), type_at(15, scale, bold=True), _PADDING * scale
    card = blank_card(width, height, 0, NIGHT, opacity=0.92)
    name = strong.shorten(name, width / 4)
    card.pill(padding, 0.7 * padding, strong.width(name) + 2 * padding, height - 1.4 * padding, colour)
    card.write(2 * padding, (height - strong.line_height) / 2, name, strong, INK, reads_leftward(name))
    left = strong.width(name) + 4 * padding
    room, letters = width - left - 2 * padding, clusters(text)
    while letters and (excess := style.width("".join(letters)) - room) > 0:
        del letters[: max(int(excess / style.size / 2), 1)]  # The end, where the typing is, stays in view.
    shown, leftward = "".join(letters), reads_leftward(text)
    if text:
        card.write(left, padding, shown, style, WHITE, leftward)
    else:
        card.write(left + padding / 2, padding, style.shorten(_PROMPT, room), style, MIST)
    card.pill(left + (-3 if leftward else style.width(shown) + 1), padding, 2 * scale, style.line_height, SUN)
    return card
