"""The keyboard and mouse, as keys and drags."""

from dataclasses import dataclass

from panda3d import core

# Letters and signs go by what was typed, so that they work on any keyboard layout.
_TYPED = {
    **dict.fromkeys("h?", "help"),
    **dict.fromkeys("+=", "closer"),
    **dict.fromkeys("-_", "further"),
    **dict.fromkeys("j,", "back"),
    **dict.fromkeys("l.", "forward"),
    **dict.fromkeys("[<", "slower"),
    **dict.fromkeys("]>", "faster"),
    "0": "restart",
    " ": "pause",
    "a": "pan_left",
    "c": "camera",
    "d": "pan_right",
    "e": "colouring",
    "g": "chart",
    "o": "overlay",
    "q": "quit",
    "r": "reset",
    "s": "screenshot",
}
_BUTTONS = {
    "escape": "escape",
    "enter": "chat",
    "home": "restart",
    "f1": "help",
    "wheel_up": "closer",
    "wheel_down": "further",
    "arrow_left": "left",
    "arrow_right": "right",
    "arrow_up": "up",
    "arrow_down": "down",
}
_DRAGS = {"mouse1": "orbit", "mouse2": "pan", "mouse3": "pan"}


@dataclass(frozen=True, slots=True)
class Key:
    """One press of a key. A letter key gives two: the button, and then the character."""

    name: str
    typed: bool = False  # whether `name` is a character rather than a button

    @property
    def action(self) -> str | None:
        return _TYPED.get(self.name.lower()) if self.typed else _BUTTONS.get(self.name)


@dataclass(frozen=True, slots=True)
class Drag:
    """A drag of the mouse, in pixels from the top left. A click is a drag that does not move."""

    kind: str  # "orbit" or "pan"
    start: tuple[float, float]
    at: tuple[float, float]
    moved: tuple[float, float]  # since the last poll


class Controls:
    """Reads a window's keyboard and mouse."""

    def __init__(self, window: core.GraphicsWindow) -> None:
        self._window = window
        thrower = core.ButtonThrower("buttons")
        thrower.specific_flag = False
        thrower.button_down_event, thrower.button_repeat_event, thrower.button_up_event = "down", "down", "up"
        thrower.keystroke_event = "typed"
        thrower.modifier_buttons = core.ModifierButtons()
        self._root = core.NodePath("input")
        self._root.attach_new_node(core.MouseAndKeyboard(window, 0, "devices")).attach_new_node(thrower)
        self._traverser = core.DataGraphTraverser()
        self._dragging: str | None = None
        self._start = (0.0, 0.0)
        self.pointer: tuple[float, float] | None = None

    def poll(self) -> tuple[list[Key], Drag | None]:
        """What has happened since the last call."""
        self._traverser.traverse(self._root.node())
        pointer, before = self._window.get_pointer(0), self.pointer
        self.pointer = now = (pointer.x, pointer.y) if pointer.in_window else None
        keys, dragged, pressed = [], self._dragging, False
        queue = core.EventQueue.get_global_event_queue()
        while not queue.is_queue_empty():
            event = queue.dequeue_event()
            if event.name == "typed":
                keys += [Key(character, typed=True) for character in event.parameters[0].get_wstring_value()]
            elif event.name in ("down", "up"):
                button = event.parameters[0].get_string_value()
                if button not in _DRAGS:
                    keys += [Key(button)] if event.name == "down" else []
                elif event.name == "up":
                    self._dragging = None
                elif now:
                    self._dragging = dragged = _DRAGS[button]
                    self._start, before, pressed = now, now, True
        if not (dragged and now and before and (pressed or now != before)):
            return keys, None
        return keys, Drag(dragged, self._start, now, (now[0] - before[0], now[1] - before[1]))
