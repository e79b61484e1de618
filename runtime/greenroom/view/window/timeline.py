"""A replay's bar along the bottom of the window, and the keys that move it."""

from functools import lru_cache

import numpy as np

from greenroom.stage.cameras.camera import Size
from greenroom.view.overlay.bubble_layout import Box
from greenroom.view.overlay.canvas import Canvas
from greenroom.view.overlay.cards import MIST, NIGHT, SUN, WHITE, Card, blank_card, channels, scale_for, type_at
from greenroom.view.window.player import Seekable

_SPEEDS = (0.25, 0.5, 0.75, 1.0, 1.5, 2.0, 4.0)
_SKIP = 5.0  # seconds
_TEXT, _PADDING = 15, 14


def steer(player: Seekable, action: str) -> None:
    match action:
        case "back" | "forward":
            player.seek(min(max(player.time + (_SKIP if action == "forward" else -_SKIP), 0.0), player.duration))
        case "restart":
            player.seek(0.0)
        case "slower":
            player.speed = max((speed for speed in _SPEEDS if speed < player.speed), default=_SPEEDS[0])
        case "faster":
            player.speed = min((speed for speed in _SPEEDS if speed > player.speed), default=_SPEEDS[-1])


class Timeline:
    """The bar that shows how far a replay has played, and seeks when it is dragged."""

    def __init__(self, player: Seekable, size: Size) -> None:
        self._player, self._scale = player, scale_for(size)
        style, padding = type_at(_TEXT, self._scale), _PADDING * self._scale
        self.box: Box = 0, size[1] - style.line_height - round(12 * self._scale), size[0], size[1]
        self._start = 2 * padding + style.width(_times(player.duration, player.duration))
        self._length = max(size[0] - 2 * padding - style.width("0.25\u00d7") - self._start, 1)

    def holds(self, pointer: tuple[float, float]) -> bool:
        return pointer[1] >= self.box[1]

    def seek_to(self, x: float) -> None:
        self._player.seek(min(max((x - self._start) / self._length, 0.0), 1.0) * self._player.duration)

    def draw(self, canvas: Canvas) -> None:
        player, scale, (_, top, width, bottom) = self._player, self._scale, self.box
        canvas.card(_bar(width, bottom - top, _times(player.time, player.duration), player.speed, scale), 0, top)
        played = self._length * min(player.time / player.duration, 1) if player.duration else 0
        middle, knob = (top + bottom) / 2, _knob(scale)
        for length, colour in ((self._length, channels(MIST, 0.45)), (played, channels(SUN))):
            if length >= 1:
                line = np.array([(self._start + length * share, middle) for share in (0, 0.5, 1)])
                canvas.stroke(line, (5 * scale, 5 * scale), colour)
        canvas.card(knob, self._start + played - knob.size[0] / 2, middle - knob.size[1] / 2)


def _times(time: float, duration: float) -> str:
    return " / ".join(f"{int(seconds) // 60}:{int(seconds) % 60:02}" for seconds in (time, duration))


@lru_cache(maxsize=2)
def _bar(width: float, height: float, times: str, speed: float, scale: float) -> Card:
    style, pace = type_at(_TEXT, scale), f"{speed:g}\u00d7"
    card, top = blank_card(width, height, 0, NIGHT, opacity=0.86), (height - style.line_height) / 2
    card.write(_PADDING * scale, top, times, style, WHITE)
    card.write(width - _PADDING * scale - style.width(pace), top, pace, style, WHITE if speed == 1 else SUN)
    return card


@lru_cache(maxsize=2)
def _knob(scale: float) -> Card:
    return blank_card(15 * scale, 15 * scale, 8 * scale, WHITE)
