import json
import re
import runpy

import pytest

from greenroom import GreenroomError, Stage
from greenroom.stage.checking.inspection import inspect
from personalities import after, goal, happen, person
from places import ROOT, manual_page
from staging import cast, of, send, stage_of


@pytest.mark.parametrize(
    ("scene", "message"),
    [
        (person(extroversion=1), r"line 2.*personality.extroversion.*extraversion"),
        (person(openness=2), r"personality.openness.*1"),
        (goal("x", 'hinders = ["welth"]') + goal("wealth"), r"goals.x.hinders.*wealth"),
        (goal("x", 'supports = "X"'), "names the goal itself"),
        (goal("x", 'parent = "y"') + goal("y", 'parent = "x"'), "a part of itself"),
        (goal("x") + goal("X"), "given twice"),
        (goal("x", 'events = { rain = "maybe" }'), r"events.rain.*happened"),
        ("".join(goal(f"g{number}") for number in range(65)), "64"),
    ],
)
def test_a_fault_in_a_scene_is_named(scene, message):
    with pytest.raises(GreenroomError, match=message):
        stage_of(scene)


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({}, "name: is required"),
        ({"name": "x", "effects": {"welth": 0.1}}, r"effects.welth.*wealth"),
        ({"name": "x", "effects": {"wealth": 3}}, r"effects.wealth.*1"),
        ({"name": "x", "effects": {"wealth": True}}, "number"),
        ({"name": "x", "effects": ["wealth"]}, "table"),
        ({"name": "x", "affects": [3]}, "text"),
        ({"name": "x", "gain": float("nan")}, "gain"),
        ({"name": "x", "character": "a"}, "character"),
    ],
)
def test_a_bad_event_is_refused_and_changes_nothing(fields, message):
    stage = stage_of(goal("wealth"))
    before = stage.snapshot()
    with pytest.raises(GreenroomError, match=message):
        stage.send({"type": "happen", **fields})
    assert stage.snapshot() == before


def test_a_cast_table_overrides_single_traits_of_a_character_file(tmp_path):
    (tmp_path / "kim.toml").write_text("personality = { openness = 0.5, neuroticism = 0.5 }\n[goals.rest]\n")
    (tmp_path / "scene.toml").write_text(
        person(keys='character = "kim.toml"', neuroticism=-1) + goal("work", 'hinders = "rest"')
    )
    character = of(Stage.load(tmp_path), "a")
    assert (character["personality"]["openness"], character["personality"]["neuroticism"]) == (0.5, -1)
    assert list(character["goals"]) == ["rest", "work"]


def test_check_finds_a_broken_link_in_a_character_file(tmp_path):
    (tmp_path / "kim.toml").write_text("[goals.rest]\nhinders = 'work'\n")
    (finding,) = inspect([str(tmp_path / "kim.toml")])
    assert re.search("kim.toml.*line 2.*work", finding.fault)


def test_someone_can_join_with_goals_and_hear_of_them_on_the_same_tick():
    stage = stage_of(goal("other", owner="b"))
    send(stage, "join", "a", personality={"extraversion": 1}, goals={"win": {"desirability": 1}})
    happen(stage, affects="A", effects={"win": 0.3})
    assert of(stage, "a")["why"]["goal"] == "win"


def test_events_pass_by_a_cast_with_no_personality_or_with_it_switched_off():
    for scene in (cast("a"), goal("x") + "[models]\npersonality = false", ""):
        stage = stage_of(scene)
        happen(stage, affects="a", gain=1, effects={"x": 0.3})
        assert all(not each["felt"] and "mood" not in each for each in stage.state()["characters"].values())


def test_a_name_alone_is_an_event_and_common_names_have_a_meaning():
    assert after(person(), "sunrise")["felt"] == {}
    assert after(person(), "Gift", cause="b", affects="a")["shown"]["emotion"] == "gratitude"


def test_check_describes_personality_and_goals():
    (finding,) = inspect(["results_day"])
    assert "amina wants pass (desirability 0.9, likelihood 0.7), which leads to college." in finding.sentences
    assert any("kenji" in each and "resting mood is relaxed" in each for each in finding.sentences)


def test_results_day_plays_as_its_comment_says():
    stage = Stage.load("results_day")
    stage.step(6)
    assert of(stage, "amina")["felt"]["fear"] > 0.5
    assert of(stage, "kenji")["felt"].get("fear", 0) < 0.1
    stage.step(49)
    assert of(stage, "mayid")["shown"]["emotion"] == "disappointment"
    assert of(stage, "zuri")["shown"]["emotion"] == "gloating"
    assert stage._performance.frame().figures[3].mind == (
        of(stage, "mayid")["mood"]["name"],
        of(stage, "mayid")["why"]["text"],
    )


def test_the_example_runs(capsys):
    runpy.run_path(str(ROOT / "examples" / "shopkeeper.py"))
    assert "I remember Customer's theft" in capsys.readouterr().out


def test_the_manuals_scene_takes_the_manuals_event():
    page = manual_page("personality.md")
    scene, event = (re.search(rf"```{kind}\n(.*?)```", page, re.DOTALL)[1] for kind in ("toml", "json"))
    stage = stage_of(scene)
    stage.send(json.loads(event))
    stage.step(0.1)
    assert of(stage, "trader")["why"]["text"] in page


def test_a_name_that_looks_mistyped_is_warned_of_once_and_still_taken(tmp_path, caplog):
    scene = person("lisa", "attitudes.cave = {}") + cast("dave")
    stage = stage_of(scene)
    for cause in ("dav", "Dav", "cave", "storm", "DAVE"):
        happen(stage, "insult", cause=cause, affects="lisa")
    assert [record.getMessage() for record in caplog.records] == [
        "At 0.0 s, the event 'insult' names 'dav', who is not on stage and is taken for an object; did you mean 'dave'?"
    ]
    assert of(stage, "lisa")["relationships"]["dav"]["liking"] < 0
    (tmp_path / "scene.toml").write_text(f'script = "script.jsonl"\n{scene}')
    (tmp_path / "script.jsonl").write_text('{"at": 1, "type": "happen", "name": "gift", "affects": "lsia"}')
    (finding,) = inspect([str(tmp_path / "scene.toml")], {})
    assert ["did you mean 'lisa'?" in warning for warning in finding.warnings] == [True]


def test_null_is_the_same_as_leaving_a_field_out():
    assert after(person(), gain=0.5, cause=None, affects=None, effects=None, position=None) == after(person(), gain=0.5)
