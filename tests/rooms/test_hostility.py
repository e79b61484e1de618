"""With Hostile responses off, no model gives a character a hostile emotion."""

from math import dist

import pytest

from greenroom.content.scenes.scenarios import load_scenario
from greenroom.rooms.staging.hostility import without_hostility
from greenroom.stage.performance import Performance

HOSTILE = {"gloating", "threatening", "hate", "disgust", "disliking", "resentment", "contempt"}
# How Bo comes by each emotion, when Ann shows the first.
SOURCES = {
    "a kind": ("sadness", "gloating", '[relationships.bo.ann]\nkind = "bully"'),
    "joining in": ("gloating", "joy", '[relationships.bo.ann]\nkind = "friend"'),
    "an emotion of the scenario's": (
        "joy",
        "contempt",
        '[emotions.contempt]\nfamily = "anger"\n'
        '[relationships.bo.ann]\nresponses = [{ sees = "joy", feels = "contempt", weight = 0.8 }]',
    ),
    "contagion": ("hate", "hate", 'susceptibility = 1\n[relationships.bo.ann]\nmodel = "contagion"'),
    "a personality": (None, "gloating", "attitudes.ann.liking = -0.9"),
}


def shown_by_bo(performance, emotion):
    shown = set()
    performance.send({"type": "look", "character": "bo", "target": "ann", "seconds": 9})
    if emotion:
        performance.send({"type": "emotion", "character": "ann", "emotion": emotion, "intensity": 1})
    else:
        performance.send({"type": "happen", "name": "fall", "affects": "ann", "gain": -0.9})
    for _ in range(8):
        performance.step(0.5)
        shown.add(performance.state()["characters"]["bo"]["shown"]["emotion"])
    return shown


@pytest.mark.parametrize(("seen", "felt", "text"), SOURCES.values(), ids=SOURCES)
def test_hostility_stops_whatever_its_source(seen, felt, text, tmp_path):
    (tmp_path / "mine.toml").write_text(f"[cast.ann]\nextroversion = 1\n[cast.bo]\n{text}")
    scene = load_scenario(tmp_path / "mine.toml").scene
    assert felt in shown_by_bo(Performance.of(scene), seen)
    unticked = Performance.of(scene)
    unticked.revise(without_hostility(scene), [])
    assert not shown_by_bo(unticked, seen) & {felt, *HOSTILE}


def test_friends_who_caught_sadness_still_share_it(tmp_path):
    text = 'default_relationship = "friend"\ndefault_model = "contagion"\n[cast.ann]\n[cast.bo]'
    (tmp_path / "mine.toml").write_text(text)
    scene = without_hostility(load_scenario(tmp_path / "mine.toml").scene)
    assert "sadness" in shown_by_bo(Performance.of(scene), "sadness")


def test_the_ai_bully_keeps_to_its_story_and_shows_no_hostility():
    scenario, notices = load_scenario("school_bullying"), []
    performance = Performance.of(without_hostility(scenario.played_by_ai(scenario.cards)))
    performance.listeners.append(notices.extend)
    performance.step(60)
    assert any(each["type"] == "line_began" and each["character"] == "Mayid" for each in notices)
    assert not {each["emotion"] for each in notices} & HOSTILE


# How Bo comes to act against Ann, and what Ann shows.
GRUDGES = {
    "a kind": ("sadness", 'kind = "bully"'),
    "fear": ("anger", 'kind = "victim"'),
    "a written weight": ("joy", 'actions = [{ sees = "joy", does = "confront", weight = 1 }]'),
    "an implied weight": ("joy", 'responses = [{ sees = "joy", feels = "anger", weight = 0.9 }]'),
}


@pytest.mark.parametrize(("seen", "text"), GRUDGES.values(), ids=GRUDGES)
def test_nobody_looms_flees_or_is_shut_out(seen, text, tmp_path):
    def acted(scene):
        performance, actions = Performance.of(scene), set()
        performance.send({"type": "emotion", "character": "ann", "emotion": seen, "intensity": 1, "seconds": 9})
        for _ in range(8):
            performance.step(1)
            people = performance.state()["characters"].values()
            actions |= {each["action"]["does"] for each in people if "action" in each}
        return actions & {"confront", "avoid", "flee", "turn_away"}, dist(*(each["position"] for each in people))

    (tmp_path / "mine.toml").write_text(f"staging = 'natural'\n[cast.ann]\n[cast.bo]\n[relationships.bo.ann]\n{text}")
    scene = load_scenario(tmp_path / "mine.toml").scene
    assert acted(scene)[0]
    actions, apart = acted(without_hostility(scene))
    assert not actions
    assert 1 < apart < 1.3
