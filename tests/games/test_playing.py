"""`greenroom play`, in its real window, by a real keyboard and mouse."""

import os
import subprocess
import sys
from contextlib import contextmanager

import numpy as np
import pytest

from displays import PATIENCE, wait_for, xvfb
from gaming import KIND, trading
from greenroom.games import saves
from greenroom.games.dragon_protectors.rules import DragonProtectors
from greenroom.games.session import Session
from greenroom.games.trader.rules import Trader
from greenroom.games.trader.screens import TraderScreens
from greenroom.view.controls import Drag, Key
from greenroom.view.panel import Panel

PLAY = [sys.executable, "-m", "greenroom", "play"]
SAVE_AND_QUIT = ("Escape", "s", "q")


@pytest.fixture(scope="module")
def display():
    with xvfb() as started:
        yield started


@contextmanager
def playing(display, *arguments):
    command = [*PLAY, *map(str, arguments)]
    with subprocess.Popen(command, env=display.environment, stderr=subprocess.PIPE, text=True) as process:
        try:
            window = display.window()
            wait_for(lambda: shows_panel(display.picture(window)), "the panel")
            yield window
            assert process.wait(PATIENCE) == 0
            assert process.stderr.read() == ""
        finally:
            process.kill()


def shows_panel(picture):
    return (np.asarray(picture)[:, picture.width * 3 // 4 :] == (0x23, 0x27, 0x34)).all(axis=2).mean() > 0.1


def place_of(label, session, size):
    panel = Panel(session)
    panel.arrange(size)
    return next(target.centre for target in panel._targets if target.item.label == label)


def keys_for(move, session):
    """Makes the move as a player would, from what the screen offers, and yields the keys."""

    def press(*wanted):
        choice = next(each for each in session.screen().choices if each.move[: len(wanted)] == wanted)
        session.choose(choice.move)
        return {"Esc": "Escape", "Enter": "Return"}.get(choice.key, choice.key.lower())

    while any(choice.label == "Back" for choice in session.screen().choices):
        yield press("open")
    if move[0] in ("buy", "sell", "use"):
        yield press("open", move[0])
    if move[0] in ("buy", "sell"):
        yield press("haggle", move[1])
        yield from str(move[2])
        session.choose(("offer", move[2]))
    yield press(*move)
    session.choose(("hurry",))
    yield "space"


def test_trader_is_won_in_its_window(display, tmp_path):
    save = tmp_path / "new folder" / "game.save"
    rehearsal = Session(Trader.new(4), TraderScreens, save)
    with playing(display, "trader", "--seed", 4, "--save", save) as window:
        x, y = place_of("Unselfish", rehearsal, display.picture(window).size)
        rehearsal.choose(("preset", "unselfish"))
        keys = []
        for move in trading(KIND)(rehearsal.game):
            keys += keys_for(move, rehearsal)
            if rehearsal.game.over:
                break
        display.xdotool("mousemove", "--window", window, round(x), round(y), "click", 1, "key", *keys, *SAVE_AND_QUIT)
    game = saves.load(Trader, save)
    assert (game.phase, game.progress.cleared, game.progress.personality["agreeableness"]) == ("won", 9, 0.75)


def test_dragon_protectors_is_played_to_its_end_in_its_window(display, tmp_path):
    meeting = ["Return", "space"] * 2
    fight = ["Return", "space", *["2", "1", "space"] * 24]  # 2 goes berserk if he can; afterwards neither is a place.
    with playing(display, "dragon-protectors", "--seed", 1, "--save", tmp_path / "game.save"):
        display.xdotool("key", *meeting * 4, *fight, *meeting * 3, *fight, *SAVE_AND_QUIT)
    game = saves.load(DragonProtectors, tmp_path / "game.save")
    assert game.over
    assert (game.unvisited, game.progress.items) == ([], ["sword", "potion"])


def test_the_panel_takes_arrows_drags_and_typed_prices_at_any_size(tmp_path):
    session = Session(Trader.new(), TraderScreens, tmp_path / "game.save")
    panel = Panel(session)
    for size in ((1, 1), (200, 900), (2000, 120), (1280, 720)):
        panel.arrange(size)

    def press(*names):
        return panel.take([Key(name, typed=len(name) == 1) for name in names], None, None)[0]

    press("arrow_down", "arrow_left")
    x, y = place_of("Agreeableness", session, (1280, 720))
    panel.take([], Drag("orbit", (x, y), (0, y), (-x, 0)), None)
    traits = session.game.progress.personality
    assert (traits["agreeableness"], traits["extraversion"]) == (-1, 0.45)
    assert press("b", " ", "b", "2", "7", "7", "backspace", "o") == [Key("o", typed=True)]
    assert session.screen().dials[0].value == 1
    press("escape", "escape", "arrow_right", "enter", " ")
    assert session.game.progress.said == {"offer_help": 1}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["trade"], "unknown game 'trade'; did you mean 'trader'?"),
        (["trader", "--load", __file__], "test_playing.py: is not a saved game, or is damaged"),
        (["dragon-protectors"], "a game needs a window"),
    ],
)
def test_what_cannot_be_played_is_explained(arguments, message):
    environment = {name: value for name, value in os.environ.items() if name != "DISPLAY"}
    done = subprocess.run([*PLAY, *arguments], env=environment, capture_output=True, text=True, timeout=PATIENCE)
    assert done.returncode == 2
    assert message in done.stderr
