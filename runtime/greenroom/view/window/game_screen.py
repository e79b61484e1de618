"""What a game shows beside the stage, as plain data. `view.window.game_panel` draws it."""

from dataclasses import dataclass
from typing import Any, Literal, Protocol

Move = tuple[Any, ...]  # a name, and its arguments


@dataclass(frozen=True, slots=True)
class Meter:
    """A labelled bar, such as a fighter's health."""

    label: str
    value: int
    most: int
    colour: str
    note: str = ""  # under the bar
    badge: str = ""  # beside the label
    badge_colour: str = ""
    active: bool = False


@dataclass(frozen=True, slots=True)
class Choice:
    """A button for one move that the player can make."""

    key: str  # a capital or digit to type, or "Esc"
    label: str
    move: Move
    note: str = ""  # at the right
    hint: str = ""  # shown while it has the focus
    tone: Literal["plain", "warm", "harsh", "main"] = "plain"
    wide: bool = False


@dataclass(frozen=True, slots=True)
class Dial:
    """A slider for a number. Setting it makes its `move`, with the new value as a last argument."""

    label: str
    move: Move
    value: float
    least: float
    most: float
    step: float
    note: str
    hint: str = ""
    typed: bool = False  # whether digits set it


@dataclass(frozen=True, slots=True)
class Popup:
    """A word or number that floats up from a character."""

    character: str
    text: str
    colour: str
    began: float  # stage seconds


@dataclass(frozen=True, slots=True)
class Framing:
    """The upright rectangle that must be seen beside the panel, in metres."""

    centre: tuple[float, float, float]
    size: tuple[float, float]


@dataclass(frozen=True, slots=True)
class Screen:
    """Everything that a game's panel shows at one moment."""

    title: str
    framing: Framing
    purse: str = ""  # beside the title
    meters: tuple[Meter, ...] = ()
    facts: tuple[str, ...] = ()
    log: tuple[str, ...] = ()
    fresh: int = 0  # how many of the log's last lines are this turn's
    prompt: str = ""
    warning: str = ""
    dials: tuple[Dial, ...] = ()
    choices: tuple[Choice, ...] = ()
    busy: bool = False  # While a turn is acted out, the choices are dimmed.
    popups: tuple[Popup, ...] = ()


class Playable(Protocol):
    """What the panel needs from a game: its present screen, and a way to make a move."""

    def screen(self) -> Screen: ...

    def choose(self, move: Move, /) -> None:
        """Besides the screen's own moves, it is sent ("menu",) for Esc and ("hurry",) for Space."""
