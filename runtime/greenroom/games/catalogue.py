"""The games, by the names that `greenroom play` takes."""

from pathlib import Path
from typing import Any

from greenroom.base.errors import GreenroomError, unknown
from greenroom.games import saves
from greenroom.games.dragon_protectors.rules import DragonProtectors
from greenroom.games.dragon_protectors.screens import DragonScreens
from greenroom.games.presenter import Presenter
from greenroom.games.trader.rules import Trader
from greenroom.games.trader.screens import TraderScreens
from greenroom.games.turns import Game

Entry = tuple[type[Game[Any]], type[Presenter[Any]]]

GAMES: dict[str, Entry] = {
    Trader.NAME: (Trader, TraderScreens),
    DragonProtectors.NAME: (DragonProtectors, DragonScreens),
}


def find(name: str) -> Entry:
    spelling = "-".join(name.casefold().replace("_", " ").split())
    if spelling not in GAMES:
        raise unknown("game", name, GAMES)
    return GAMES[spelling]


def describe_save(path: Path) -> str:
    """For `greenroom check`."""
    name = saves.game_in(path)
    if not isinstance(name, str) or name not in GAMES:
        raise GreenroomError(f"{path}: {unknown('game', str(name), GAMES)}")
    return f"a saved game of {name}, in its {saves.load(GAMES[name][0], path).phase!r} phase"
