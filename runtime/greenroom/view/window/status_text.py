"""What only the window shows: the line along the top, the error banner and the help."""

from functools import lru_cache

from greenroom.stage.cameras.camera import Size
from greenroom.view.overlay.bubble_layout import Box
from greenroom.view.overlay.canvas import Canvas
from greenroom.view.overlay.cards import INK, NIGHT, PAPER, SUN, WHITE, Card, blank_card, scale_for, type_at

Help = tuple[tuple[str, str], ...]  # keys, and what they do

CHAT_HELP = (("Enter", "Type a line for someone to say"),)
REPLAY_HELP = (("J, L", "Back or forward 5 s"), ("Home, 0", "Restart"), ("[ ]", "Slower or faster"))
CROWD_HELP = (("E", "Crowd colours: natural, felt, shown"), ("G", "Show or hide the crowd's chart"))
HELP = (
    ("Drag, arrows", "Orbit"),
    ("Wheel, + \u2212", "Zoom"),
    ("Right drag, A D", "Move sideways"),
    ("R", "Reset the view"),
    ("C", "Next camera"),
    ("Space", "Pause or play"),
    ("O", "Overlay: gaze and emotion"),
    ("S", "Save a screenshot"),
    ("H", "Show or hide this help"),
    ("Esc, Q", "Quit"),
)

_MARGIN = 10
_ALARM = "#b93a32"
_NOTICE_LINES = 5
_LONGEST_MESSAGE = 2000


class StatusText:
    """The status line, the error banner and the help for one frame.

    They are laid out first, so that bubbles can keep clear of them, and drawn last.
    """

    def __init__(self, size: Size, status: str | None, urgent: bool, notice: str | None, help_rows: Help) -> None:
        scale = scale_for(size)
        margin = _MARGIN * scale
        key = _pill("H for help", size[0], scale, False)
        self._cards = [(key, size[0] - margin - key.size[0], margin)]
        below = 2 * margin + key.size[1]
        if status:
            card = _pill(status, size[0] - 3 * margin - key.size[0], scale, urgent)
            self._cards.append((card, margin, margin))
            below = 2 * margin + card.size[1]
        if notice:
            card = _banner(notice, size[0] - 2 * margin, scale)
            self._cards.append((card, (size[0] - card.size[0]) / 2, below))
        self.boxes: list[Box] = [(x, y, x + card.size[0], y + card.size[1]) for card, x, y in self._cards]
        if help_rows:
            card = _help(help_rows, scale)
            self._cards.append((card, (size[0] - card.size[0]) / 2, (size[1] - card.size[1]) / 2))

    def draw(self, canvas: Canvas) -> None:
        for card, left, top in self._cards:
            canvas.card(card, left, top)


@lru_cache(maxsize=8)
def _pill(text: str, widest: float, scale: float, urgent: bool) -> Card:
    style, padding = type_at(14, scale), (12 * scale, 5 * scale)
    lines = style.wrap(text[:_LONGEST_MESSAGE], widest - 2 * padding[0])[:_NOTICE_LINES] or [""]
    size = max(map(style.width, lines)) + 2 * padding[0], len(lines) * style.line_height + 2 * padding[1]
    card = blank_card(*size, 14 * scale, SUN if urgent else NIGHT, opacity=1 if urgent else 0.66)
    for number, line in enumerate(lines):
        card.write(padding[0], padding[1] + number * style.line_height, line, style, INK if urgent else WHITE)
    return card


@lru_cache(maxsize=2)
def _banner(notice: str, widest: float, scale: float) -> Card:
    heading, style, padding = type_at(15, scale, bold=True), type_at(15, scale), (16 * scale, 10 * scale)
    room = widest - 2 * padding[0]
    title = heading.shorten("That save was not applied. The stage keeps the last good scene.", room)
    lines = style.wrap(notice[:_LONGEST_MESSAGE], room)
    if len(lines) > _NOTICE_LINES:
        lines[_NOTICE_LINES - 1 :] = [style.shorten(lines[_NOTICE_LINES - 1] + " \u2026", room)]
    width = max([heading.width(title), *map(style.width, lines)]) + 2 * padding[0]
    card = blank_card(width, (len(lines) + 1) * style.line_height + 2 * padding[1], 12 * scale, _ALARM, blur=9 * scale)
    card.write(*padding, title, heading, WHITE)
    for number, line in enumerate(lines, 1):
        card.write(padding[0], padding[1] + number * style.line_height, line, style, WHITE)
    return card


@lru_cache(maxsize=2)
def _help(rows: Help, scale: float) -> Card:
    title, strong, style = type_at(20, scale, bold=True), type_at(14, scale, bold=True), type_at(16, scale)
    padding, row = 26 * scale, style.line_height + 9 * scale
    column = padding + max(strong.width(keys) for keys, _ in rows) + 20 * scale
    width = column + 16 * scale + max(style.width(action) for _, action in rows) + padding
    top = padding + title.line_height + 6 * scale
    card = blank_card(width, top + row * len(rows) + padding * 0.7, 18 * scale, NIGHT, blur=14 * scale)
    card.write(padding, padding * 0.75, "Controls", title, WHITE)
    for number, (keys, action) in enumerate(rows):
        y, length = top + number * row, strong.width(keys) + 20 * scale
        card.pill(column - length, y, length, strong.line_height + 6 * scale, PAPER, radius=6 * scale)
        card.write(column - length + 10 * scale, y + 3 * scale, keys, strong, INK)
        card.write(column + 16 * scale, y + 2 * scale, action, style, WHITE)
    return card
