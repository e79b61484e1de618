import gzip
import json
import os

import pytest

from game_players import play
from greenroom import GreenroomError
from greenroom.games import saves
from greenroom.games.catalogue import describe_save
from greenroom.games.dragon_protectors.rules import DragonProtectors
from greenroom.games.session import Session
from greenroom.games.trader.rules import Trader
from greenroom.games.trader.screens import TraderScreens
from places import FIXTURES

TRADER, DRAGONS = FIXTURES / "trader-1.save", FIXTURES / "dragon-protectors-1.save"


def edited(source, folder, edit):
    data = json.loads(gzip.decompress(source.read_bytes()))
    edit(data)
    (folder / "edited.save").write_bytes(gzip.compress(json.dumps(data).encode()))
    return folder / "edited.save"


def test_saves_of_format_1_open_and_play_on():
    game = saves.load(Trader, TRADER)
    assert (game.phase, game.progress.pack, game.bears_grudge) == ("stall", {"herb": 4}, True)
    assert play(game, ("sell", "herb", 1, 4)).progress.gold == 18
    quest = saves.load(DragonProtectors, DRAGONS)
    assert (quest.phase, quest.progress.to_act, quest.feelings("joe")) == ("fight", ["ben", "ace"], ["fear"])
    assert play(quest, ["attack"], ["attack"]).progress.to_act == ["joe", "ben", "ace"]
    assert describe_save(DRAGONS) == "a saved game of dragon-protectors, in its 'fight' phase"


@pytest.mark.parametrize(
    ("kind", "start", "before", "after"),
    [
        (Trader, TRADER, [["adventure"]], [["fight"], ["go_back"], ("interact", "steal")]),
        (DragonProtectors, DRAGONS, [["attack"]], [["attack"], ("rally", "love")]),
    ],
)
def test_a_loaded_game_goes_on_exactly_as_the_saved_one(kind, start, before, after, tmp_path):
    game = play(saves.load(kind, start), *before)
    saves.save(game, tmp_path / "game.save")
    twin = saves.load(kind, tmp_path / "game.save")
    assert play(twin, *after).progress == play(game, *after).progress
    assert twin.stage.state() == game.stage.state()


@pytest.mark.parametrize(
    ("source", "edit", "message"),
    [
        (TRADER, lambda data: data.update(format=2), "format 2.*upgrade"),
        (TRADER, lambda data: data.update(game="chess"), "is a save of 'chess'"),
        (TRADER, lambda data: data.update(phase="replying"), "not a phase"),
        (TRADER, lambda data: data.update(phase=[]), "not a phase"),
        (TRADER, lambda data: data.update(phase="ambush"), "not where the game says"),
        (TRADER, lambda data: data.update(stages=None), "damaged"),
        (TRADER, lambda data: data.pop("progress"), "lacks 'progress'"),
        (TRADER, lambda data: data["progress"].update(gold=-1), "gold: should be"),
        (TRADER, lambda data: data["progress"].update(pack={"laser": 1}), "no item 'laser'"),
        (TRADER, lambda data: data["stages"].update(market="AAAA"), "snapshot"),
        (TRADER, lambda data: data["stages"].update(market=data["stages"]["wilds"]), "no trader"),
        (DRAGONS, lambda data: data["progress"].update(to_act=[]), "no hero to move"),
        (DRAGONS, lambda data: data["progress"].update(visitor="ogre"), "lacks some of the cast"),
        (DRAGONS, lambda data: data["progress"].update(visited=["Mars"]), "not those of the map"),
    ],
)
def test_a_save_that_makes_no_sense_is_refused_by_name(source, edit, message, tmp_path):
    with pytest.raises(GreenroomError, match=f"edited.save: .*{message}"):
        saves.load(Trader if source == TRADER else DragonProtectors, edited(source, tmp_path, edit))


def test_damaged_bytes_lose_neither_the_game_in_hand_nor_the_file(tmp_path):
    path, sound = tmp_path / "game.save", TRADER.read_bytes()
    game = saves.load(Trader, TRADER)
    session = Session(game, TraderScreens, path)
    flipped = sound[:900] + bytes([sound[900] ^ 1]) + sound[901:]
    for number, damaged in enumerate((b"", sound[:-9], flipped, b"my diary", DRAGONS.read_bytes()), 1):
        path.write_bytes(damaged)
        session.choose(("load",))
        assert str(path) in session.screen().warning
        assert session.game is game
        session.choose(("save",))
        assert (tmp_path / f"game.save.kept-{number}").read_bytes() == damaged
        assert saves.load(Trader, path).progress == game.progress
    assert saves.save(game, path) is None


def test_a_save_that_cannot_be_made_leaves_the_last_one(tmp_path):
    game, path = saves.load(Trader, TRADER), tmp_path / "game.save"
    saves.save(game, path)
    before = path.read_bytes()
    session = Session(game, TraderScreens, path / "inside.save")
    session.choose(("save",))
    assert "cannot be made" in session.screen().warning
    game.play("adventure")
    with pytest.raises(GreenroomError, match="between turns"):
        saves.save(game, path)
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [before]


@pytest.mark.slow
@pytest.mark.parametrize("way_out", ["quit", "new", "load"])
def test_a_game_left_in_mid_turn_can_be_continued_and_the_players_own_save_is_untouched(way_out, tmp_path):
    path = tmp_path / "game.save"
    path.write_bytes(TRADER.read_bytes())
    os.utime(path, (0, 0))
    game = saves.load(Trader, path)
    session = Session(game, TraderScreens, path)
    session.choose(("sell", "herb", 1, 4))
    session.choose((way_out,))
    session.keep()
    later = Session(Trader.new(), TraderScreens, path)
    later.choose(("preset", "social"))
    later.keep()  # A game that was never begun replaces nothing.
    later.choose(next(choice.move for choice in later.screen().choices if choice.label == "Continue"))
    assert (later.game.progress, game.progress.gold) == (game.progress, 18)
    assert path.read_bytes() == TRADER.read_bytes()


def test_quitting_warns_once_if_the_game_cannot_be_kept():
    session = Session(saves.load(Trader, TRADER), TraderScreens, TRADER / "inside.save")
    session.choose(("sell", "herb", 1, 4))
    session.choose(("quit",))
    assert "Choose again" in session.screen().warning
    assert not session.stopped
    session.choose(("quit",))
    assert session.stopped
