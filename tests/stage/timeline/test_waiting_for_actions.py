"""Events that wait for a walk, a touch or an entrance, and members of the cast who wait off stage."""

import json

import pytest

from greenroom import GreenroomError, Stage
from greenroom.api.stage import run_of

SCENE = """
staging = "natural"
set = "living_room"
[cast.Ana]
[cast.Ben]
look = { build = "slim", hair_colour = "#112233" }
[cast.Cy]
offstage = true
look = { hair_colour = "#445566" }
[relationships.Cy.Ana]
kind = "friend"
"""


def staged(folder, *events):
    (folder / "scene.toml").write_text(SCENE)
    (folder / "script.jsonl").write_text("\n".join(map(json.dumps, events)))
    return Stage.load(folder / "scene.toml", script=folder / "script.jsonl")


def say(character, **fields):
    return {"type": "say", "character": character, "text": "Hello.", "seconds": 1.0, "emotion": "neutral", **fields}


def times(stage, seconds):
    stage.step(seconds)
    return {(each["type"], each["id"]): each["time"] for each in stage.notices() if "id" in each}


def hair_of(stage, name):
    return next(member.look.hair_colour for member in run_of(stage).model.scene.cast if member.name == name)


THERE_AND_BACK = (
    {"type": "join", "character": "cy", "id": "in"},
    say("Cy", id=1, after="in"),
    {"type": "leave", "character": "Cy", "id": "out", "after": 1},
    {"type": "move", "character": "Ben", "to": "window", "id": "walk", "after": 1},
    {"type": "join", "character": "Cy", "id": "back", "after": ["walk", "out"]},
    say("Cy", id=2, after="back"),
)


def test_a_line_waits_for_a_walk_and_for_all_of_a_list(tmp_path):
    walk = {"type": "move", "character": "Ana", "to": "door", "id": "walk"}
    long_look = {"type": "look", "character": "Ben", "target": "Ana", "seconds": 12, "id": "look"}
    told = times(
        staged(tmp_path, walk, long_look, say("Ana", id=1, after="walk"), say("Ben", id=2, after=["walk", "look"])), 14
    )
    assert told["arrived", "walk"] > 2
    assert told["line_began", 1] == pytest.approx(told["arrived", "walk"] + 0.1)
    assert told["line_began", 2] == pytest.approx(12.1)


def test_someone_who_is_to_come_back_keeps_their_lines_and_their_look(tmp_path, caplog):
    stage = staged(tmp_path, *THERE_AND_BACK)
    assert list(run_of(stage).model.index) == ["Ana", "Ben"]
    told = times(stage, 25)
    assert 2 < told["line_began", 1] < told["arrived", "walk"] < told["line_began", 2]
    assert hair_of(stage, "Cy") == "#445566"
    assert run_of(stage).model.scene.relationship("Cy", "Ana").kind == "friend"
    assert not caplog.records


def test_under_natural_staging_anyone_comes_back_as_cast_unless_the_join_describes_them(tmp_path):
    stage = staged(tmp_path)
    for keys, is_as_cast in (({}, True), ({"look": {"build": "slim"}}, False)):
        stage.send({"type": "leave", "character": "Ben"})
        stage.step(8)
        stage.send({"type": "join", "character": "Ben", **keys})
        stage.step(0.1)
        assert (hair_of(stage, "Ben") == "#112233") == is_as_cast


@pytest.mark.parametrize("seconds", [0.1, 2.5, 5])
def test_a_snapshot_keeps_the_waits(tmp_path, seconds):
    stage = staged(tmp_path, *THERE_AND_BACK)
    times(stage, seconds)
    restored = Stage.restore(stage.snapshot())
    assert ("line_began", 2) in (told := times(stage, 22))
    assert times(restored, 22) == told


def test_an_action_has_no_words_to_land_on_and_never_takes_a_line_s_id(tmp_path):
    walk = {"type": "move", "character": "Ana", "to": "door", "id": 1}
    with pytest.raises(GreenroomError, match="line 2: during: 1 is the id of an action"):
        staged(tmp_path, walk, say("Ben", during=1))
    assert times(staged(tmp_path, say("Ben", id=1), walk, say("Ana", id=2, after=1)), 2)["line_began", 2] == 1.1
