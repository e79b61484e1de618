"""The base class that joins one game's rules to the window."""

from collections.abc import Mapping
from typing import Any, ClassVar, Generic, TypeVar

from greenroom.games.turns import Game
from greenroom.view.window.game_screen import Move, Screen

G = TypeVar("G", bound=Game[Any])


class Presenter(Generic[G]):
    """The base of each game's presenter, which describes the game as a `Screen` and passes on the player's choices.

    It also keeps what the rules need not know, such as which list is open.
    """

    TO_COME: ClassVar[Mapping[str, Mapping[str, Any]]] = {}  # Who may join, with the keys of their join events.

    def __init__(self, game: G) -> None:
        self.game = game

    @property
    def set(self) -> str:
        """The name of the set to draw behind the cast."""
        raise NotImplementedError

    def screen(self) -> Screen:
        raise NotImplementedError

    def choose(self, move: Move) -> None:
        self.game.play(*move)
