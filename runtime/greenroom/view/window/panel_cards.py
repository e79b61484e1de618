"""The pictures that make up a game's panel. Lengths are designed for a window 720 pixels high."""

from functools import lru_cache

from greenroom.view.overlay.cards import INK, MIST, NIGHT, PAPER, SUN, WHITE, Card, blank_card, type_at
from greenroom.view.window.game_screen import Choice, Dial, Meter

BUTTON_HEIGHT, SLIDER_HEIGHT = 32, 42

_TRACK, _WELL, _FADED, _ALARM = "#454b5e", "#1a1d28", "#8790a6", "#ff9d8c"
_TONES = {"plain": "#3a4054", "warm": "#2f5a55", "harsh": "#643c46", "main": "#3d5a94"}


@lru_cache(maxsize=2)
def backing(width: float, height: float, scale: float) -> Card:
    return blank_card(width, height, 18 * scale, NIGHT, blur=8 * scale)


@lru_cache(maxsize=4)
def heading(title: str, purse: str, width: float, scale: float) -> Card:
    style, small = type_at(24, scale, bold=True), type_at(16, scale, bold=True)
    card = _clear(width, style.line_height)
    room = _badge(card, purse, width, (style.line_height - small.line_height) / 2, SUN, scale, 16) if purse else width
    card.write(0, 0, style.shorten(title, room), style, WHITE)
    return card


@lru_cache(maxsize=16)
def gauge(meter: Meter, width: float, scale: float) -> Card:
    strong, small = type_at(15, scale, bold=True), type_at(13, scale)
    bar = strong.line_height + 5 * scale
    card = _clear(width, bar + 7 * scale + (small.line_height + 2 * scale if meter.note else 0))
    label, count = ("\u25b8 " if meter.active else "") + meter.label, f"{meter.value} / {meter.most}"
    card.write(0, scale, label, strong, SUN if meter.active else WHITE if meter.value else _FADED)
    card.write(width - small.width(count), 3 * scale, count, small, MIST)
    if meter.badge:
        _badge(card, meter.badge, width - small.width("000 / 000 "), 2 * scale, meter.badge_colour or MIST, scale, 13)
    card.pill(0, bar, width, 7 * scale, _TRACK)
    if meter.value > 0:
        card.pill(0, bar, max(width * meter.value / meter.most, 7 * scale), 7 * scale, meter.colour)
    card.write(0, bar + 9 * scale, small.shorten(meter.note, width), small, MIST)
    return card


@lru_cache(maxsize=32)
def paragraph(text: str, width: float, scale: float, kind: str, lines: int = 0) -> Card:
    """With `lines`, it is exactly that many high, so that what is near it does not move."""
    style = type_at(13, scale) if kind == "fact" else type_at(15, scale, bold=kind == "prompt")
    wrapped = style.wrap(text, width)
    card = _clear(width, max(lines or len(wrapped), 1) * style.line_height)
    colour = {"fact": MIST, "prompt": WHITE, "warning": _ALARM}[kind]
    for number, line in enumerate(wrapped[: lines or None]):
        card.write(0, number * style.line_height, line, style, colour)
    return card


@lru_cache(maxsize=2)
def journal(log: tuple[str, ...], fresh: int, width: float, height: float, scale: float) -> Card:
    """As many of the last entries as fit."""
    style, padding = type_at(14.5, scale), 10 * scale
    card = blank_card(width, height, 10 * scale, _WELL)
    placed: list[tuple[list[str], str]] = []
    room = height - 2 * padding + 4 * scale
    for age, entry in enumerate(reversed(log)):
        lines = style.wrap(entry, width - 2 * padding)
        if placed and len(lines) * style.line_height + 4 * scale > room:
            break
        lines = lines[: max(int(room // style.line_height), 0)]
        room -= len(lines) * style.line_height + 4 * scale
        placed.append((lines, PAPER if age < fresh else _FADED))
    y = padding
    for lines, colour in reversed(placed):
        for line in lines:
            card.write(padding, y, line, style, colour)
            y += style.line_height
        y += 4 * scale
    return card


@lru_cache(maxsize=96)
def button(choice: Choice, width: float, scale: float, focused: bool, dimmed: bool) -> Card:
    style, small, height = type_at(15, scale), type_at(12, scale, bold=True), BUTTON_HEIGHT * scale
    card = blank_card(width, height, 9 * scale, SUN if focused else _TONES[choice.tone], 0.35 if dimmed else 1)
    ink, cap = INK if focused else _FADED if dimmed else WHITE, max(small.width(choice.key) + 8 * scale, 20 * scale)
    card.pill(6 * scale, 6 * scale, cap, 20 * scale, NIGHT, radius=5 * scale)
    x, y = 6 * scale + (cap - small.width(choice.key)) / 2, (height - small.line_height) / 2
    card.write(x, y, choice.key, small, _FADED if dimmed else SUN)
    left, right = cap + 14 * scale, width - 10 * scale
    if choice.note:
        note = type_at(13, scale)
        text = note.shorten(choice.note, max(right - left - style.width(choice.label + " "), note.size))
        right -= note.width(text)
        card.write(right, (height - note.line_height) / 2, text, note, ink if focused or dimmed else MIST)
    card.write(left, (height - style.line_height) / 2, style.shorten(choice.label, right - left), style, ink)
    return card


def track(width: float, scale: float) -> tuple[float, float]:
    """Where a dial's least and greatest values are, from its left edge."""
    return 42 * scale, width - 42 * scale


@lru_cache(maxsize=24)
def slider(dial: Dial, width: float, scale: float, focused: bool) -> Card:
    style, strong = type_at(14, scale), type_at(14, scale, bold=True)
    card = blank_card(width, SLIDER_HEIGHT * scale, 9 * scale, _TRACK if focused else "#2e3343")
    start, end = track(width, scale)
    knob = start + (end - start) * (dial.value - dial.least) / (dial.most - dial.least or 1)
    card.write(start - 6 * scale, 3 * scale, dial.label, style, WHITE)
    card.write(end + 6 * scale - strong.width(dial.note), 3 * scale, dial.note, strong, SUN)
    card.pill(start, 28 * scale, end - start, 5 * scale, _WELL)
    card.pill(knob - 7 * scale, 23.5 * scale, 14 * scale, 14 * scale, SUN if focused else PAPER)
    sign = type_at(17, scale, bold=True)
    for x, text in ((17 * scale, "\u2212"), (width - 17 * scale, "+")):
        card.write(x - sign.width(text) / 2, 21 * scale - sign.line_height / 2, text, sign, MIST)
    return card


@lru_cache(maxsize=16)
def popup(text: str, colour: str, scale: float) -> Card:
    style = type_at(22, scale, bold=True)
    height = style.line_height + 8 * scale
    card = blank_card(style.width(text) + 24 * scale, height, height, colour, blur=5 * scale)
    card.write(12 * scale, 4 * scale, text, style, INK)
    return card


def _clear(width: float, height: float) -> Card:
    return blank_card(width, height, 0, NIGHT, opacity=0)


def _badge(card: Card, text: str, right: float, top: float, colour: str, scale: float, points: float) -> float:
    """Returns its left edge."""
    style = type_at(points, scale, bold=True)
    left = max(right - style.width(text) - 18 * scale, 0)
    card.pill(left, top - scale, right - left, style.line_height + 2 * scale, colour)
    card.write(left + 9 * scale, top, text, style, INK)
    return left
