"""The keyboard and mouse, as named actions and drags."""

from dataclasses import dataclass

from panda3d import core

# Letters and signs go by what was typed, so that they work on any keyboard layout.
_TYPED = {
    **dict.fromkeys("h?", "help"),
    **dict.fromkeys("+=", "closer"),
    **dict.fromkeys("-_", "further"),
    " ": "pause",
    "a": "pan_left",
    "d": "pan_right",
    "o": "overlay",
    "q": "quit",
    "r": "reset",
    "s": "screenshot",
}
_BUTTONS = {
    "escape": "escape",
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
class Drag:
    kind: str  # "orbit" or "pan"
    x: float  # pixels to the right
    y: float  # pixels down


class Controls:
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
        self._pointer: tuple[float, float] | None = None

    def poll(self) -> tuple[list[str], Drag | None]:
        """What has happened since the last call."""
        self._traverser.traverse(self._root.node())
        actions, dragged = [], self._dragging
        queue = core.EventQueue.get_global_event_queue()
        while not queue.is_queue_empty():
            event = queue.dequeue_event()
            if event.name == "typed":
                actions.append(_TYPED.get(event.parameters[0].get_wstring_value().lower()))
            elif event.name in ("down", "up"):
                button = event.parameters[0].get_string_value()
                if button in _DRAGS:
                    self._dragging = _DRAGS[button] if event.name == "down" else None
                elif event.name == "down":
                    actions.append(_BUTTONS.get(button))
        pointer, before = self._window.get_pointer(0), self._pointer
        self._pointer = now = (pointer.x, pointer.y) if pointer.in_window else None
        drag = Drag(dragged, now[0] - before[0], now[1] - before[1]) if dragged and now and before else None
        return [action for action in actions if action], drag
