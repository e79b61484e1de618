"""The command `greenroom play`, which opens a game in a window."""

from pathlib import Path
from typing import Annotated

import typer

from greenroom.base.errors import GreenroomError
from greenroom.cli import terminal


def play(
    game: Annotated[str, typer.Argument(metavar="GAME", help="trader or dragon-protectors.")],
    load: Annotated[Path | None, typer.Option(metavar="FILE", help="Carry on from this save.")] = None,
    save: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Where the menu saves and loads. By default, --load or your data folder."),
    ] = None,
    seed: Annotated[int | None, typer.Option(metavar="N", help="For a new game. By default, any.")] = None,
) -> None:
    """Play a game on the stage."""
    from greenroom.games import catalogue, saves
    from greenroom.games.session import Session, fresh_seed

    kind, presenter = catalogue.find(game)
    if load and seed is not None:
        raise GreenroomError("--seed: a saved game has its own; leave out --seed or --load")
    started = saves.load(kind, load) if load else kind.new(fresh_seed() if seed is None else seed)
    session = Session(started, presenter, save or load or saves.default_path(kind.NAME))
    terminal.unwind_on_signals()
    from greenroom.view.window.game_panel import GamePanel
    from greenroom.view.window.window import NoDisplayError, open_window

    try:
        window = open_window(panel=GamePanel(session))
    except NoDisplayError as error:
        raise GreenroomError(f"a game needs a window, but {error}; run it on a desktop") from None
    window.build_meshes_ahead(session.looks_to_come())
    window.run(session)
    session.keep()  # The window was closed, or the command interrupted.
