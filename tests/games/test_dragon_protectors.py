"""Dragon Protectors' rules, with no window."""

from itertools import cycle

import pytest

from game_players import play, play_out, questing
from greenroom import GreenroomError
from greenroom.games.dragon_protectors.content import CONTENT, HEROES
from greenroom.games.dragon_protectors.rules import DragonProtectors
from greenroom.games.dragon_protectors.screens import DragonScreens


def before_event(number, seed=0):
    game = DragonProtectors.new(seed)
    game.progress.visited = CONTENT.places[: number - 1]
    return game


def at_the_troll(seed=0):
    return play(before_event(5, seed), ("travel", "Last Well"))


def make_feel(game, hero, emotion):
    game.stage.send({"type": "emotion", "character": hero, "emotion": emotion})
    game.step(0.1)


def test_joe_feels_table_1_in_order_whichever_way_the_party_goes_and_wins():
    game, felt, angered = DragonProtectors.new(1), [], set()
    for move in questing()(game):
        play(game, ("travel", game.unvisited[-1]) if move[0] == "travel" else move)
        shown = game.stage.state()["characters"]["joe"]["shown"]["emotion"]
        if move[0] == "approach" or (move[0] == "travel" and game.phase == "fight"):
            felt.append(shown)
        if shown == "anger":
            angered.add(len(game.progress.visited))
        if game.over:
            break
    assert felt == ["sadness", "love", "sadness", "joy", "fear", "sadness", "love", "joy", "fear"]
    assert angered == {5, 9}
    assert (game.phase, game.progress.items) == ("won", ["sword", "potion"])


@pytest.mark.slow
def test_a_slow_player_gets_the_same_game_as_a_fast_one():
    fast, slow = before_event(4, seed=2), before_event(4, seed=2)
    for move, thought in zip(questing()(fast), cycle((2.37, 0.61, 0.1))):
        slow.step(thought)
        assert play(slow, move).progress == play(fast, move).progress
        assert [slow.character(hero)["felt"] for hero in HEROES] == [fast.character(hero)["felt"] for hero in HEROES]
        if len(fast.progress.visited) == 7:
            break


def test_a_party_that_walks_past_everything_and_never_uses_its_anger_loses():
    assert play_out(before_event(8), questing(specials=(), approach=False)).phase == "lost"


def test_ben_catches_from_joe_through_the_stage_and_ace_never_does():
    casts = [
        play(DragonProtectors.new(seed), ("travel", "Old Ford"), ["approach"]).stage.state()["characters"]
        for seed in range(6)
    ]
    caught = [
        (cast["ben"]["caught"]["from"], cast["ben"]["shown"]["emotion"]) for cast in casts if cast["ben"].get("caught")
    ]
    assert len(caught) >= 3
    assert set(caught) == {("joe", "sadness")}
    assert not any(cast["ace"].get("caught") for cast in casts)
    assert len({cast["ace"]["shown"]["emotion"] for cast in casts} - {"sadness"}) >= 2


@pytest.mark.parametrize(
    ("emotion", "stats", "attacks"),
    [
        ("neutral", (6, 1, 1), ["attack"]),
        ("joy", (6, 1, 4), ["attack"]),
        ("sadness", (6, 1, 0), ["attack"]),
        ("love", (6, 5, 1), ["attack"]),
        ("anger", (6, 1, 1), ["attack", "berserk"]),
        ("fear", (6, 1, 1), ["attack", "fearful"]),
    ],
)
def test_emotions_change_stats_and_unlock_attacks(emotion, stats, attacks):
    game = DragonProtectors.new()
    make_feel(game, "ace", emotion)
    assert (tuple(game.stats("ace").values()), game.attacks("ace")) == (stats, attacks)


def test_a_berserk_attack_is_stronger_and_a_fearful_one_weaker():
    def damage(attack, emotion, items=()):
        game = at_the_troll()
        game.progress.items += items
        make_feel(game, "joe", emotion)
        return game.progress.monster_health - play(game, ("attack", attack)).progress.monster_health

    plain = damage("attack", "neutral")
    assert 0 < damage("fearful", "fear") < plain < damage("berserk", "anger")
    assert damage("attack", "neutral", ["sword"]) == plain + 2


def test_happiness_heals_on_the_road_and_sadness_stops_it():
    game = before_event(3)
    for hero in game.progress.heroes.values():
        hero.health = 10
    make_feel(game, "joe", "joy")
    make_feel(game, "ace", "sadness")
    heroes = play(game, ("travel", "Last Well")).progress.heroes
    assert (heroes["joe"].health, heroes["ace"].health) == (26, 10)


def test_the_monster_is_on_stage_and_blows_are_acted():
    game = at_the_troll()
    game.play("attack", "attack")
    game.step(1.3)
    cast = game.stage.state()["characters"]
    assert (cast["joe"]["clips"]["arms"], cast["troll"]["clips"]["torso"]) == ("punch", "flinch")


def test_the_heroes_surround_a_monster_and_step_in_to_strike():
    game = at_the_troll()
    game.step(5)
    game.progress.to_act, gaps = ["ace", "ben"], []
    assert game.character("joe")["position"][0] < game.character("troll")["position"][0]
    game.play("attack")
    for seconds in (0.1, 1.4, 3):
        game.step(seconds)
        gaps.append(game.character("ace")["position"][0] - game.character("troll")["position"][0])
    assert 0.6 < gaps[1] < 1.1 < 1.3 < min(gaps[0], gaps[2])


def test_the_panel_says_what_feelings_and_items_do():
    game = DragonProtectors.new()
    game.progress.items.append("sword")
    make_feel(game, "joe", "sadness")
    make_feel(game, "ace", "anger")
    assert DragonScreens(game).screen().facts == ("Sad: healing -1. Angry: berserk attack. Sword: attack +2.",)


def test_an_illegal_move_is_explained_and_changes_nothing():
    game = play(at_the_troll(), ("rally", "love"))
    make_feel(game, "ben", "neutral")
    before = game.progress.model_dump(), game.stage.snapshot()
    for move, message in {
        ("attack", "berserk"): "needs anger, which Ben does not feel",
        ("attack", "tickle"): "no attack 'tickle'; choose from attack",
        ("rally", "joy"): "no rally",
        ("leave",): "cannot 'leave' now",
        ("travel", "Old Ford"): "cannot 'travel' now",
    }.items():
        with pytest.raises(GreenroomError, match=message):
            game.play(*move)
    assert (game.progress.model_dump(), game.stage.snapshot()) == before
    with pytest.raises(GreenroomError, match="no unvisited place 'Mossy Hollow'"):
        before_event(2).play("travel", "Mossy Hollow")
