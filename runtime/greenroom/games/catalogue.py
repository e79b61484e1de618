"""The games, by the names that `greenroom play` takes."""

from typing import Any

from greenroom.content.errors import unknown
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
