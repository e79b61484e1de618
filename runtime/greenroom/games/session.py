"""A game in the window: its clock, its menu, and saving and loading."""

import os
import secrets
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from greenroom.api.stage import run_of
from greenroom.base.errors import GreenroomError
from greenroom.content.appearance.looks import Look
from greenroom.content.protocol.admission import joining_member
from greenroom.content.protocol.events import Join
from greenroom.games import saves
from greenroom.games.presenter import Presenter
from greenroom.games.turns import Game
from greenroom.stage.frames.frame import Frame
from greenroom.stage.wall_clock import WallClock
from greenroom.view.window.game_screen import Choice, Move, Popup, Screen

_LONGEST_STEP = 0.5  # After a longer gap, such as a wait for a costume, the game carries on from where it was.
_LOG_LINES = 14
_HURT, _HEALED = "#ff8570", "#8fe0a8"
_KEPT = "An unfinished game is kept, and a new one offers to continue it."
_NEW = Choice("N", "New game", ("new",), hint=_KEPT)
_QUIT = Choice("Q", "Quit", ("quit",), hint=_KEPT, tone="harsh")
_MENU = Choice("Esc", "Menu", ("menu",), hint="Save, load, start again or quit.")
_CONTINUE = Choice("C", "Continue", ("continue",), "last game", "The game that you last saved or left.", "main")


class Session:
    """A game being played in the window, with its clock, menu and saves.

    It serves as the window's `Player` and as the panel's `Playable`.
    """

    paused, notice = False, None
    _in_menu: bool
    _idle: Screen
    _saved_log: list[str]

    def __init__(self, game: Game[Any], present: Callable[[Any], Presenter[Any]], path: Path) -> None:
        self._present, self._path = present, path
        self._autosave = saves.autosave_path(path)
        self._saves = sorted(filter(os.path.isfile, (self._autosave, path)), key=os.path.getmtime)  # the latest last
        self._clock = WallClock(_LONGEST_STEP)
        self.stopped = False
        self._begin(game)

    def advance(self) -> None:
        seconds = self._clock.read()
        if not self._in_menu:
            self.game.step(seconds)

    def frame(self) -> Frame:
        return replace(run_of(self.game.stage).frame(), set=self._presenter.set)

    def looks_to_come(self) -> list[Look]:
        vocabulary = run_of(self.game.stage).model.vocabulary
        joins = (Join(type="join", character=name, **keys) for name, keys in self._presenter.TO_COME.items())
        return [joining_member(join, vocabulary).look for join in joins]

    def toggle_pause(self) -> None:
        self._in_menu = not self._in_menu

    def screen(self) -> Screen:
        game, screen = self.game, self._presenter.screen()
        load = [Choice("L", "Load game", ("load",), hint=str(self._path))] * (self._path in self._saves)
        if self._in_menu:
            save = Choice("S", "Save game", ("save",), hint=str(self._path))
            choices = Choice("Esc", "Back to the game", ("menu",), tone="main", wide=True), save, *load, _NEW, _QUIT
            screen = replace(screen, prompt=self._status or "Paused", dials=(), choices=choices)
        elif game.over:
            screen = replace(screen, choices=(_NEW, *load, _QUIT))
        elif game.busy:
            screen = replace(screen, prompt=self._idle.prompt, choices=self._idle.choices, dials=())
        elif not any(choice.key == "Esc" for choice in screen.choices):
            opening = self._saves and game.phase == game.OPENING and not (game.progress.rolls or self._played)
            screen = replace(screen, choices=(*screen.choices, *[_CONTINUE] * bool(opening), _MENU))
        if not (game.busy or self._in_menu):
            self._idle = replace(screen, prompt="")  # Its choices stay, dimmed, so that the panel does not jump.
        popups = [
            Popup(who, f"{change:+d}".replace("-", "\u2212"), _HEALED if change > 0 else _HURT, time)
            for who, change, time in game.blows
        ]
        log, fresh = tuple(game.progress.log[-_LOG_LINES:]), game.fresh_lines
        return replace(screen, log=log, fresh=fresh, warning=self._warning, busy=game.busy, popups=tuple(popups))

    def choose(self, move: Move) -> None:
        self._warning = self._status = ""
        try:
            self._do(move)
        except GreenroomError as error:
            self._warning = str(error)

    def keep(self) -> None:
        """Autosave a game that is being left. If that fails it raises only once, so that the player can still leave."""
        self.game.finish_turn()
        if self._played and not self.game.over:
            self._saved_log = self.game.progress.log
            self._save(self._autosave)

    @property
    def _played(self) -> bool:
        """Since it was begun, loaded or saved. Every move that matters writes in the log."""
        return bool(self.game.progress.log != self._saved_log)

    def _do(self, move: Move) -> None:
        match move[0]:
            case "hurry":
                self.game.finish_turn()
            case "menu":
                self.toggle_pause()
            case "save":
                kept = self._save(self._path)
                self._status = f"Saved. The file that was there is now {kept.name}." if kept else "Saved."
            case "load" | "continue":
                loaded = saves.load(type(self.game), self._path if move[0] == "load" else self._saves[-1])
                self._leave()
                self._begin(loaded)
            case "new":
                self._leave()
                self._begin(self.game.new(fresh_seed()))
            case "quit":
                self._leave()
                self.stopped = True
            case _:
                self._presenter.choose(move)

    def _begin(self, game: Game[Any]) -> None:
        self.game, self._presenter = game, self._present(game)
        self._in_menu, self._warning, self._status = False, "", ""
        self._idle, self._saved_log = self._presenter.screen(), game.progress.log

    def _leave(self) -> None:
        try:
            self.keep()
        except GreenroomError as error:
            raise GreenroomError(f"{error}. Choose again to leave this game unsaved.") from None

    def _save(self, path: Path) -> Path | None:
        kept = saves.save(self.game, path)
        self._saves, self._saved_log = [*(each for each in self._saves if each != path), path], self.game.progress.log
        return kept


def fresh_seed() -> int:
    return secrets.randbelow(2**32)
