"""Trader's rules, with no window."""

import subprocess
import sys
from functools import cache

import pytest

from game_players import CRUEL, KIND, all_the_gold, play, play_out, trading
from greenroom import GreenroomError, Stage
from greenroom.games.trader import prices
from greenroom.games.trader.content import AMULET, CONTENT
from greenroom.games.trader.rules import Trader
from places import manual_page

PERSONALITIES = list(CONTENT.personalities)
A_FAIR_HAUL = 260  # gold, as a careful player has it at the end


@cache
def begun(personality, seed):
    game = play(Trader.new(seed, CONTENT.personalities[personality]), ["begin"])
    return game.progress, {name: stage.snapshot() for name, stage in game.stages.items()}


def at_the_stall(personality="even", seed=0, **changes):
    progress, snapshots = begun(personality, seed)
    stages = {name: Stage.restore(snapshot) for name, snapshot in snapshots.items()}
    return Trader(progress.model_copy(update=changes, deep=True), stages, "stall")


def interact(game, *names):
    return play(game, *(("interact", name) for name in names))


def everything_about(game):
    return game.phase, game.progress.model_dump(), [stage.snapshot() for stage in game.stages.values()]


@pytest.mark.slow
def test_kindness_wins_a_whole_game_with_the_sourest_trader():
    game = play_out(Trader.new(1, CONTENT.personalities["selfish"]), trading(KIND))
    assert game.phase == "won"
    assert game.over


@pytest.mark.slow
def test_cruelty_loses_a_whole_game_with_the_sweetest_trader_though_it_finds_everything():
    game = play_out(Trader.new(1, CONTENT.personalities["unselfish"]), trading(CRUEL, rounds=1))
    assert game.progress.next_place is None
    assert game.progress.gold > prices.asking_price(AMULET, 1)
    assert AMULET not in game.progress.pack


@pytest.mark.slow
@pytest.mark.parametrize(("seed", "personality"), list(enumerate(PERSONALITIES)))
def test_kindness_makes_the_amulet_affordable(seed, personality):
    game = at_the_stall(personality, seed, gold=A_FAIR_HAUL)
    for name in KIND * 4:
        if interact(game, name).pleasure > 0.33:
            break
    assert play(game, ("buy", AMULET, A_FAIR_HAUL)).phase == "won"


@pytest.mark.slow
@pytest.mark.parametrize(("seed", "personality"), list(enumerate(PERSONALITIES)))
def test_after_cruelty_all_the_gold_in_the_game_is_too_little_even_a_minute_later(seed, personality):
    game = interact(at_the_stall(personality, seed, gold=all_the_gold()), *CRUEL, "insult")
    assert prices.asking_price(AMULET, game.pleasure) > all_the_gold()
    assert play(game, ("buy", AMULET, all_the_gold())).phase == "stall"
    game.step(60)
    assert play(game, ("buy", AMULET, all_the_gold())).phase == "stall"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("personality", "deals", "phase"),
    [
        ("social", 0, "won"),
        ("unselfish", 0, "won"),
        ("even", 4, "won"),
        ("unsocial", 7, "stall"),
        ("selfish", 7, "stall"),
    ],
)
def test_only_a_cheerful_trader_is_won_with_no_kindness(personality, deals, phase):
    game = at_the_stall(personality, gold=A_FAIR_HAUL, pack={"wolf_pelt": 8})
    for _ in range(deals):
        play(game, ("sell", "wolf_pelt", int(prices.bid("wolf_pelt", game.pleasure - 0.05))))
    assert game.progress.pack["wolf_pelt"] == 8 - deals
    assert play(game, ("buy", AMULET, A_FAIR_HAUL)).phase == phase


def test_amends_end_a_grudge():
    game = interact(at_the_stall(gold=A_FAIR_HAUL), *CRUEL)
    assert game.bears_grudge
    assert play(interact(game, *KIND * 2), ("buy", AMULET, A_FAIR_HAUL)).phase == "won"


def test_gold_alone_cannot_buy_the_amulet():
    assert all_the_gold() < CONTENT.items[AMULET].value
    assert play(at_the_stall(gold=A_FAIR_HAUL), ("buy", AMULET, A_FAIR_HAUL)).phase == "stall"


def test_a_potion_costs_8_to_12_as_in_the_thesis():
    assert [prices.asking_price("health_potion", pleasure) for pleasure in (0.9, 0, -0.9)] == [8, 10, 12]
    assert play(at_the_stall("social"), ("buy", "health_potion", 8)).progress.pack == {"health_potion": 1}
    assert play(at_the_stall("selfish", gold=11), ("buy", "health_potion", 11)).progress.gold == 11


def test_gold_cannot_be_farmed_by_trading_her_wares_back():
    for name, item in CONTENT.items.items():
        assert not item.stock or name == AMULET or prices.bid(name, 1) < prices.asking_price(name, 1)
    game = play(at_the_stall("social"), ("buy", "gloves", 8), ("sell", "gloves", 4))
    assert (game.progress.gold, "gloves" in game.progress.stock) == (6, False)


@pytest.mark.parametrize(
    ("name", "emotion", "goal"),
    [
        ("compliment", "gratitude", "company"),
        ("offer_help", "gratitude", "job"),
        ("small_talk", "joy", "company"),
        ("complain", "anger", "job"),
        ("insult", "anger", "company"),
        ("threaten", "fear", "death"),
        ("steal", "anger", "wealth"),
        ("attack", "anger", "company"),
    ],
)
def test_she_works_out_what_to_feel_from_her_goals(name, emotion, goal):
    game = at_the_stall()
    game.play("interact", name)
    while game.busy and game.trader.get("why", {}).get("source") != "event":
        game.step(0.1)
    assert (game.trader["shown"]["emotion"], game.trader["why"]["goal"]) == (emotion, goal)


def test_her_mood_decides_what_she_does_about_a_theft():
    happy, sour = (interact(at_the_stall(personality), "steal").progress for personality in ("unselfish", "selfish"))
    assert (sum(happy.pack.values()), happy.health) == (1, CONTENT.health)
    assert AMULET not in happy.pack
    assert sour.pack == {}
    assert sour.health < CONTENT.health


def test_a_meek_trader_cowers_and_a_bold_one_hits_back():
    assert interact(at_the_stall("unsocial"), "attack").progress.health == CONTENT.health
    assert interact(at_the_stall("even"), "attack").progress.health < CONTENT.health


def test_equipment_lessens_harm_and_potions_heal():
    bare = play(at_the_stall(cleared=6), ["adventure"], ["fight"])
    armed = play(
        at_the_stall(cleared=6, pack={"chainmail": 1, "iron_sword": 1, "health_potion": 1}), ["adventure"], ["fight"]
    )
    assert armed.progress.health == bare.progress.health + 5
    assert play(armed, ("use", "health_potion")).progress.health == CONTENT.health


def test_her_mood_returns_toward_her_personality_while_the_player_is_away():
    game = interact(at_the_stall(), "insult", "insult")
    game.step(8)
    before = game.pleasure
    assert before + 0.1 < play(game, ["adventure"], ["fight"], ["go_back"]).pleasure < 0.25


@pytest.mark.parametrize(
    ("progress", "moves", "ending"),
    [
        ({"health": 2}, [["adventure"], ["fight"]], "dead"),
        ({"health": 2}, [("interact", "attack")], "dead"),
        ({"trader_health": 3}, [("interact", "attack")], "arrested"),
        ({"cleared": 9}, [("interact", "small_talk")], "broke"),
    ],
)
def test_the_ways_to_lose(progress, moves, ending):
    game = play(at_the_stall(**progress), *moves)
    assert game.phase == ending
    with pytest.raises(GreenroomError, match="the game is over"):
        game.play("adventure")


def test_an_illegal_move_is_explained_and_changes_nothing():
    game = at_the_stall(pack={"apple": 2}, health=1, cleared=9, gold=300, stock={AMULET: 1})
    before = everything_about(game)
    for move, message in {
        ("fight",): "cannot 'fight' now: choose from .*interact",
        ("next",): "cannot 'next' now",
        ("buy",): "takes item, offer",
        ("buy", "dragon", 5): "no ware 'dragon'; choose from amulet",
        ("buy", AMULET, 301): "only 300 gold",
        ("buy", AMULET, -5): "whole number",
        ("buy", AMULET, float("nan")): "whole number",
        ("sell", "apple", 2, 3): "only 2 to sell",
        ("sell", "apple", "2"): "whole number",
        ("sell", "ruby", 2): "no item in your pack called 'ruby'",
        ("use", None): "no remedy",
        ("interact", "hug"): "choose from compliment",
        ("interact", "steal"): "chained",
        ("interact", "offer_help"): "too hurt",
        ("adventure",): "been everywhere",
    }.items():
        with pytest.raises(GreenroomError, match=message):
            game.play(*move)
        assert everything_about(game) == before
    game.play("interact", "small_talk")
    with pytest.raises(GreenroomError, match="wait for this turn"):
        game.play("interact", "small_talk")


def test_the_personality_screen_sets_her_resting_mood():
    game = play(Trader.new(), ("shape", CONTENT.personalities["unsocial"]))
    assert game.trader["mood"]["name"] == "anxious"
    before = everything_about(game)
    for traits in ({"openness": 2}, {"charm": 0}, "social"):
        with pytest.raises(GreenroomError):
            game.play("shape", traits)
    assert everything_about(game) == before


def test_a_turn_goes_the_same_way_however_its_time_is_sliced():
    whole, sliced = at_the_stall(seed=3), at_the_stall(seed=3)
    for game, steps in ((whole, 1), (sliced, 96)):
        game.play("interact", "attack")
        for _ in range(steps):
            game.step(12 / steps)
    assert sliced.progress == whole.progress
    assert sliced.trader == whole.trader


@pytest.mark.process
def test_the_rules_load_no_graphics():
    program = "import sys, greenroom.games.trader.rules as t, greenroom.games.dragon_protectors.rules; t.Trader.new()"
    subprocess.run([sys.executable, "-c", f"{program}; assert 'panda3d' not in sys.modules"], check=True)


@pytest.mark.parametrize("number", [1, 2])
def test_the_manuals_examples_run(number, capsys):
    manual = manual_page("games.md")
    exec(manual.split("```python\n")[number].partition("```")[0], {})
    assert "I feel" in capsys.readouterr().out
