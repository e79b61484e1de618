"""A game's status, log and choices, at the right of the window, for mouse and keyboard."""

from dataclasses import dataclass
from math import radians, tan

from greenroom.motion.body.rig import JOINT
from greenroom.stage.cameras.camera import Camera, Size
from greenroom.stage.cameras.shots import Shot
from greenroom.stage.frames.frame import Frame
from greenroom.view.overlay.bubble_layout import Box
from greenroom.view.overlay.canvas import Canvas
from greenroom.view.overlay.cards import Card
from greenroom.view.window import panel_cards as cards
from greenroom.view.window.controls import Drag, Key
from greenroom.view.window.game_screen import Choice, Dial, Move, Playable

_LEFT_TO_THE_WINDOW = ("help", "overlay", "reset", "closer", "further")
_ARROWS = {"arrow_left": (-1, 0), "arrow_right": (1, 0), "arrow_up": (0, -1), "arrow_down": (0, 1)}
_WIDTH, _MARGIN, _PADDING, _GAP, _LEAST_LOG = 420, 10, 16, 6, 44
_FOV, _PITCH = 26.0, 4.0
_POPUP_SECONDS, _POPUP_RISE = 1.6, 0.2

Point = tuple[float, float]


@dataclass(frozen=True, slots=True)
class _Target:
    item: Choice | Dial
    box: Box

    @property
    def centre(self) -> Point:
        return (self.box[0] + self.box[2]) / 2, (self.box[1] + self.box[3]) / 2


class GamePanel:
    """The panel through which a game is played. On each frame, call `arrange`, then `take`, then `draw`."""

    help = (
        ("Click, or its key", "Choose"),
        ("Arrows, Enter", "Move among the choices, and choose"),
        ("Space", "Hurry the action"),
        ("Esc", "Back, or the menu: save, load and quit"),
        ("Drag, wheel, R", "Orbit, zoom, reset the view"),
        ("O", "Overlay: gaze and emotion"),
        ("H", "Show or hide this help"),
    )

    def __init__(self, game: Playable) -> None:
        self._game = game
        self._focus, self._digits = 0, ""
        self._pointer: Point | None = None
        self._targets: list[_Target] = []

    def arrange(self, size: Size) -> Shot:
        """Lay out the present screen, and return the shot that frames the action beside it."""
        self._scale = scale = max(round(min(size[1] / 720, size[0] / 960) * 20) / 20, 0.2)
        margin = _MARGIN * scale
        self.box: Box = size[0] - _WIDTH * scale - margin, margin, size[0] - margin, max(size[1] - margin, 2 * margin)
        self.stage_size = max(round(self.box[0]), 1), size[1]
        self._lay_out()
        (x, y, z), (width, height) = self._screen.framing.centre, self._screen.framing.size
        metres_a_pixel = max(height / size[1], width / self.stage_size[0])
        distance = metres_a_pixel * size[1] / 2 / tan(radians(_FOV) / 2)
        x += metres_a_pixel * (size[0] - self.stage_size[0]) / 2
        return Shot((x, y, z), distance, _PITCH, _FOV, y, subjects=(repr(self._screen.framing),))  # A change is a cut.

    def take(self, keys: list[Key], drag: Drag | None, pointer: Point | None) -> tuple[list[Key], Drag | None]:
        """Act on the input that is for the game, and return the rest."""
        if pointer and pointer != self._pointer and (hovered := self._at(pointer)) is not None:
            self._focus = hovered
        self._pointer = pointer
        if drag and drag.start[0] >= self.box[0]:
            self._click(drag)
            drag = None
        for key in keys:
            self._press(key)
        return [key for key in keys if key.action in _LEFT_TO_THE_WINDOW], drag

    def draw(self, canvas: Canvas, frame: Frame, camera: Camera, size: Size) -> None:
        screen, scale = self._screen, self._scale
        for popup in screen.popups:
            share = (frame.time - popup.began) / _POPUP_SECONDS
            if 0 <= share < 1 and popup.character in frame.pose.characters:
                waist = frame.pose.positions[frame.pose.characters.index(popup.character), JOINT["spine"]]
                x, y = camera.project(waist, size)[0] - (0, _POPUP_RISE * share**0.5 * camera.project(waist, size)[1])
                card = cards.popup(popup.text, popup.colour, scale)
                canvas.card(card, x - card.size[0] / 2, y - card.size[1] / 2)
        left, top, right, bottom = self.box
        canvas.card(cards.backing(right - left, bottom - top, scale), left, top)
        for card, y in self._words:
            canvas.card(card, left + _PADDING * scale, y)
        for number, target in enumerate(self._targets):
            width, focused = target.box[2] - target.box[0], number == self._focus and not screen.busy
            if isinstance(target.item, Dial):
                canvas.card(cards.slider(target.item, width, scale, focused), *target.box[:2])
            else:
                canvas.card(cards.button(target.item, width, scale, focused, screen.busy), *target.box[:2])

    def _lay_out(self) -> None:
        """Status from the top, choices from the bottom, and the log in what is left."""
        self._screen = screen = self._game.screen()
        scale, gap = self._scale, _GAP * self._scale
        left, top = (edge + _PADDING * scale for edge in self.box[:2])
        width, bottom = self.box[2] - _PADDING * scale - left, self.box[3] - 1.5 * gap
        self._words: list[tuple[Card, float]] = []
        status = [cards.heading(screen.title, screen.purse, width, scale)]
        status += [cards.gauge(meter, width, scale) for meter in screen.meters]
        for card in status + [cards.paragraph(fact, width, scale, "fact") for fact in screen.facts]:
            self._words.append((card, top))
            top += card.size[1] + gap
        hint_top = bottom - cards.paragraph("", width, scale, "fact", 2).size[1]
        before = [target.item.label for target in self._targets]
        self._targets, bottom = self._place([*screen.dials, *screen.choices], left, width, hint_top - gap)
        if before != [target.item.label for target in self._targets]:
            self._focus, self._digits = 0, ""
        hint = "Space hurries." if screen.busy else self._targets[self._focus].item.hint if self._targets else ""
        self._words.append((cards.paragraph(hint, width, scale, "fact", 2), hint_top))
        if text := screen.warning or screen.prompt:
            card = cards.paragraph(text, width, scale, "warning" if screen.warning else "prompt")
            bottom -= card.size[1] + gap
            self._words.append((card, bottom + gap / 2))
        if screen.log and bottom - top - gap >= _LEAST_LOG * scale:
            self._words.append((cards.journal(screen.log, screen.fresh, width, bottom - top - gap, scale), top))

    def _place(self, items: list[Dial | Choice], left: float, width: float, foot: float) -> tuple[list[_Target], float]:
        """In two columns that end at the height `foot`. Also returns where they begin."""
        gap = _GAP * self._scale
        rows: list[list[Dial | Choice]] = []
        for item in items:
            if rows and len(rows[-1]) == 1 and _is_narrow(item) and _is_narrow(rows[-1][0]):
                rows[-1].append(item)
            else:
                rows.append([item])
        targets: list[_Target] = []
        for row in reversed(rows):
            top = foot - (cards.SLIDER_HEIGHT if isinstance(row[0], Dial) else cards.BUTTON_HEIGHT) * self._scale
            step = (width + gap) / len(row)
            targets[:0] = [
                _Target(item, (left + column * step, top, left + (column + 1) * step - gap, foot))
                for column, item in enumerate(row)
            ]
            foot = top - gap
        return targets, foot

    def _at(self, point: Point) -> int | None:
        boxes = enumerate(target.box for target in self._targets)
        return next((n for n, box in boxes if box[0] <= point[0] <= box[2] and box[1] <= point[1] <= box[3]), None)

    def _click(self, drag: Drag) -> None:
        number, pressed = self._at(drag.start), drag.moved == (0, 0)
        target = None if number is None else self._targets[number]
        if pressed and self._screen.busy:
            self._choose(("hurry",))
        elif target and isinstance(target.item, Dial):
            dial, (start, end) = target.item, cards.track(target.box[2] - target.box[0], self._scale)
            grip, x = drag.start[0] - target.box[0], drag.at[0] - target.box[0]
            if start - 8 * self._scale <= grip <= end + 8 * self._scale:
                self._turn(dial, dial.least + (dial.most - dial.least) * (x - start) / (end - start))
            elif pressed:
                self._turn(dial, dial.value + (dial.step if grip > end else -dial.step))
        elif pressed and target:
            self._choose(target.item.move)

    def _press(self, key: Key) -> None:
        screen = self._screen
        item = self._targets[self._focus].item if self._targets else None
        typed = next((dial for dial in screen.dials if dial.typed), None)
        name = key.name.upper() if key.typed else {"escape": "Esc"}.get(key.name)
        keyed = next((choice for choice in screen.choices if choice.key == name), None)
        if name == " " or (screen.busy and (keyed or key.name in ("enter", "escape"))):
            self._choose(("hurry",))
        elif keyed:
            self._focus = [target.item for target in self._targets].index(keyed)
            self._choose(keyed.move)
        elif name == "Esc":
            self._choose(("menu",))
        elif typed and ((key.typed and key.name in "0123456789") or key.name == "backspace"):
            digits = self._digits + key.name if key.typed else f"{typed.value:.0f}"[:-1]
            self._turn(typed, int(digits or 0))
            self._digits = digits if int(digits or 0) <= typed.most else ""
        elif key.name == "enter" and screen.choices:
            main = next((choice for choice in screen.choices if choice.tone == "main"), screen.choices[0])
            self._choose((item if isinstance(item, Choice) else main).move)
        elif isinstance(item, Dial) and key.name in ("arrow_left", "arrow_right"):
            self._turn(item, item.value + _ARROWS[key.name][0] * item.step)
        elif item and key.name in _ARROWS:
            self._step(*_ARROWS[key.name])

    def _step(self, right: int, down: int) -> None:
        x, y = self._targets[self._focus].centre
        offsets = [(each.centre[0] - x, each.centre[1] - y) for each in self._targets]
        ahead = [n for n, (dx, dy) in enumerate(offsets) if (dy * down > 1 if down else dx * right > 1 > abs(dy))]
        self._focus = min(ahead, key=lambda n: (round(abs(offsets[n][1])), abs(offsets[n][0])), default=self._focus)

    def _turn(self, dial: Dial, value: float) -> None:
        self._digits = ""
        self._choose((*dial.move, min(max(round(value / dial.step) * dial.step, dial.least), dial.most)))

    def _choose(self, move: Move) -> None:
        self._game.choose(move)
        self._lay_out()  # The frame's next key is for the next screen.


def _is_narrow(item: Dial | Choice) -> bool:
    return isinstance(item, Choice) and not item.wide
