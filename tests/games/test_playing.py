"""`greenroom play`, in its real window, by a real keyboard and mouse."""

import subprocess
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest

from greenroom import GreenroomError
from greenroom.cli.commands.play import play
from greenroom.games import saves
from greenroom.games.catalogue import find
from greenroom.games.dragon_protectors.rules import DragonProtectors
from greenroom.games.session import Session
from greenroom.games.trader.rules import Trader
from greenroom.games.trader.screens import TraderScreens
from greenroom.view.window.controls import Drag, Key
from greenroom.view.window.game_panel import GamePanel
from running import COMMAND, greenroom
from waiting import PATIENCE, wait_for

SAVE_AND_QUIT = ("Escape", "s", "q")


@contextmanager
def playing(display, *arguments):
    command = [*COMMAND, "play", *map(str, arguments)]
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
    panel = GamePanel(session)
    panel.arrange(size)
    return next(target.centre for target in panel._targets if target.item.label == label)


def typed(*turns):
    """Each turn's keys, and Space to hurry it."""
    return [key for turn in turns for key in (*turn.split(), "space")]


@pytest.mark.thorough
def test_trader_is_won_in_its_window(display, tmp_path):
    save, begin, compliment, home = tmp_path / "new folder" / "game.save", "b", "1", "b"
    onward, heal, heal_again = ("a", "f"), "u 1", "1"
    gloves, chainmail, potion = "b 2 1 1 Return", "b 4 2 9 Return", "b 1 1 2 Return"
    keys = typed(begin, compliment, *onward * 3, home, compliment, gloves, "Escape", *onward, heal, heal_again)
    keys += typed("Escape", *onward, heal, *[heal_again] * 3, "Escape", home, compliment, chainmail, "Escape")
    keys += typed(*onward, heal, home, compliment, potion, "Escape", heal, *onward * 2, heal, *onward, home, "2", "s")
    keys += typed(*(f"1 {' '.join(str(price))} Return" for price in (1, 5, 8, 14, 19, 26, 42)), "b 4 Return")
    with playing(display, "trader", "--seed", 4, "--save", save) as window:
        x, y = place_of("Unselfish", Session(Trader.new(4), TraderScreens, save), display.picture(window).size)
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
    panel = GamePanel(session)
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


@pytest.mark.slow
@pytest.mark.parametrize(("name", "move"), [("trader", ["adventure"]), ("dragon-protectors", ("travel", "Last Well"))])
def test_the_window_is_told_beforehand_how_a_foe_will_look(name, move, tmp_path):
    kind, screens = find(name)
    game = kind.new(5)
    if kind is Trader:
        game.play("begin")
        game.finish_turn()
    else:
        game.progress.visited = game.unvisited[:8]
    session = Session(game, screens, tmp_path / "game.save")
    expected, before = session.looks_to_come(), {each.look for each in session.frame().figures}
    game.play(*move)
    game.finish_turn()
    (foe,) = {each.look for each in session.frame().figures} - before
    assert foe in expected


def test_an_unknown_game_and_a_file_that_is_no_save_are_explained():
    with pytest.raises(GreenroomError, match="unknown game 'trade'; did you mean 'trader'"):
        play("trade")
    with pytest.raises(GreenroomError, match=r"test_playing\.py: is not a saved game, or is damaged"):
        play("trader", load=Path(__file__))


@pytest.mark.process
def test_a_game_without_a_display_is_explained():
    done = greenroom("play", "trader")
    assert done.returncode == 2
    assert "a game needs a window" in done.stderr
