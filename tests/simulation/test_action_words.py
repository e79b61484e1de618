"""What `check`, the state message and the viewers say about actions."""

import pytest

from greenroom.stage.checking.findings import of_scene
from greenroom.stage.performance import Performance
from greenroom.view.overlay.contagion_overlay import notes_on
from greenroom.web.viewer.description import describe_reasons

FRIENDS = "[cast.lisa]\n[cast.dave]\n[relationships.dave.lisa]\nkind = 'friend'\n"
NATURAL = "staging = 'natural'\n"
OWN = "actions = [{ sees = 'sad', does = 'comfort', weight = 0 }, { feels = 'fear', does = 'approach', weight = 1 }]"


@pytest.fixture
def written(tmp_path):
    def write(text):
        (tmp_path / "scene.toml").write_text(text)
        return tmp_path / "scene.toml"

    return write


def test_check_says_what_a_kind_and_a_pair_will_do(written):
    finding = of_scene(written(NATURAL + FRIENDS + OWN))
    assert "dave approaches lisa on feeling fear (1); never comforts lisa at sadness (0)." in finding.sentences
    assert any(each.startswith("A friend") and "comforts them at sadness" in each for each in finding.sentences)
    assert not finding.warnings


@pytest.mark.parametrize(("own", "warnings"), [("", 0), (OWN, 1)])
def test_in_a_tableau_check_promises_no_action_and_warns_of_written_ones(written, own, warnings):
    finding = of_scene(written(FRIENDS + own))
    assert not any("comforts" in each for each in finding.sentences)
    assert ['add staging = "natural"' in each for each in finding.warnings] == [True] * warnings


def test_check_warns_of_what_is_inside_an_obstacle(written):
    text = "obstacles = [{ at = [2, 0], size = [1, 1] }]\nplaces = { box = [2, 0.2], lamp = [2, 1, 0], by = [1, 0] }\n"
    assert of_scene(written(text + "[cast.lisa]\nposition = [2.1, 0]")).warnings == [
        "lisa's position, [2.1, 0], is inside obstacle 1; move it onto open floor",
        "the place box, [2, 0.2], is inside obstacle 1; move it onto open floor",
    ]


def test_an_action_is_explained_in_the_state_the_panel_and_the_overlay(written):
    performance = Performance.load(written(NATURAL + FRIENDS))
    assert "action" not in performance.state()["characters"]["dave"]
    performance.send({"type": "emotion", "character": "lisa", "emotion": "sadness", "intensity": 0.9, "seconds": 9})
    performance.step(4)
    why, frame = "Dave comforts Lisa, because Dave sees Lisa's sadness and is Lisa's friend.", performance.frame()
    action = performance.state()["characters"]["dave"]["action"]
    assert action == {"does": "comfort", "target": "lisa", "sees": "sadness", "why": why}
    assert why in describe_reasons(frame)["reasons"][-1]["notes"]
    assert [row[:2] for row in notes_on(frame.figures[1], frame)][:2] == [("comforts", "Lisa"), ("sees", "sadness")]
