import re

import pytest

from greenroom import GreenroomError, Stage
from greenroom.base.paths import SCENARIOS
from greenroom.content.scenes.scenarios import Scenario, built_in_scenarios, load_scenario
from greenroom.web.studio.document import Document
from greenroom.web.studio.editing import edits
from places import manual_page


@pytest.mark.parametrize("name", built_in_scenarios())
def test_a_built_in_scenario_is_complete_and_is_also_a_scene(name):
    scenario = load_scenario(name)
    assert all([scenario.summary, scenario.story, scenario.notes, scenario.questions, scenario.scene.relationships])
    assert all(card.description and card.brief and card.role.moves["press"].lines for card in scenario.cards.values())
    assert list(Stage.load(name).state()["characters"]) == list(scenario.cards)
    assert Scenario.model_validate_json(scenario.model_dump_json()) == scenario
    assert not any(card.brief[:40] in scenario.scene.model_dump_json() for card in scenario.cards.values())


def test_a_plain_scene_can_be_played_and_its_ai_actor_keeps_a_bit_part():
    cards = load_scenario("new_girl").cards
    assert [name for name, card in cards.items() if card.bit_part] == ["dave"]


def test_a_card_adds_to_its_role_and_a_family_stands_for_its_emotions(tmp_path):
    path = tmp_path / "mine.toml"
    path.write_text('[cast.a.card]\nrole = "victim"\nout_of_role = ["fear", "smug"]\nmoves.retort.lines = ["Ow."]')
    card = load_scenario(path).cards["a"]
    retort = card.role.moves["retort"]
    assert (retort.lines[0], retort.emotion, len(retort.lines) > 1) == ("Ow.", "sadness", True)
    assert card.out_of_role == ("fear", "gloating", "inhibition")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('[cast.a.card]\nout_of_role = ["joi"]', r"line 2: cast\.a\.card\.out_of_role.*'joy'"),
        ('[cast.a.card]\nrole = "buly"', r"line 2: cast\.a\.card\.role.*'bully'"),
        ('[cast.a.card]\nmoves.pres.lines = ["x"]', r"line 2.*'press'"),
        ('[cast.a.card]\nmoves.press.emotion = "sadd"', r"line 2.*moves\.press\.emotion"),
        ('[cast.a.card]\ncues."," = "x"', r"line 2.*no word"),
        ('[scenario]\nmedia = "gone.mp4"', r"line 2: scenario\.media.*gone\.mp4: cannot be read"),
        ('[scenario]\nmedia = "mine.toml"', r"line 2: scenario\.media.*not a video or picture"),
        ("[scenario]", "no parts to play"),
    ],
)
def test_a_fault_names_its_line_and_its_fix(text, message, tmp_path):
    (tmp_path / "mine.toml").write_text(text)
    with pytest.raises(GreenroomError, match=message):
        load_scenario(tmp_path / "mine.toml")


def test_the_studio_edits_a_copy_and_keeps_the_other_cards(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    before, document = load_scenario("school_bullying"), Document(SCENARIOS / "school_bullying.toml")
    document.edit(edits.Remove(character="Elise"))
    document.edit(edits.Dress(character="Dave", key="hair", value="bald"))
    document.save()
    copy = load_scenario(tmp_path / "school_bullying.toml")
    assert copy.cards == {name: card for name, card in before.cards.items() if name != "Elise"}
    assert (copy.story, copy.scene.cast[0].look.hair) == (before.story, "bald")
    assert load_scenario("school_bullying") == before


def test_the_manuals_example_loads(tmp_path):
    page = manual_page("scenarios.md")
    (tmp_path / "phone.toml").write_text(re.search(r"```toml\n(.*?)```", page, re.DOTALL)[1])
    assert list(load_scenario(tmp_path / "phone.toml").cards) == ["Amina", "Kenji"]
