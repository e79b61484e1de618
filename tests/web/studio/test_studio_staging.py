"""Editing the staging, the floor and action weights in the studio."""

import json
import tomllib

import pytest

from greenroom.web.studio.document import Document
from greenroom.web.studio.editing.edits import parse_edit
from greenroom.web.studio.editing.renaming import renamed_script

SCENE = """\
[cast.lisa]
[cast.dave]

[relationships.dave.lisa]
kind = "friend"
actions = [{ sees = "happy", does = "celebrate with", weight = 0.1 }]
"""


@pytest.fixture
def edited(tmp_path):
    (tmp_path / "scene.toml").write_text(SCENE)
    document = Document(tmp_path / "scene.toml")

    def edit(**fields):
        document.edit(parse_edit(fields))
        return tomllib.loads(document.draft.data.decode())

    return edit


def weigh(edited, emotion, does, value):
    pair = {"character": "dave", "to": "lisa"}
    written = edited(type="actionweight", **pair, cause="sees", emotion=emotion, does=does, value=value)
    return [tuple(each.values()) for each in written["relationships"]["dave"]["lisa"].get("actions", [])]


def test_an_action_weight_is_changed_as_it_was_spelt_and_removed(edited):
    assert weigh(edited, "joy", "celebrate", 0.9) == [("happy", "celebrate with", 0.9)]
    assert weigh(edited, "joy", "celebrate", None) == []


def test_a_new_label_keeps_what_it_had_from_its_family(edited):
    assert {each[:2] for each in weigh(edited, "shame", "avoid", 0.3)[1:]} >= {("shame", "comfort"), ("shame", "avoid")}


def test_places_and_obstacles_come_and_go_without_a_trace(edited):
    edited(type="put", place=["places", "bench"], value=[2, 0.5])
    edited(type="put", place=["obstacles", 0], value={"at": [0, 1], "size": [1, 0.4]})
    written = edited(type="put", place=["obstacles", 0, "size"], value=[2, 0.3])
    assert (written["places"], written["obstacles"]) == ({"bench": [2, 0.5]}, [{"at": [0, 1], "size": [2, 0.3]}])
    edited(type="put", place=["places", "bench"], value=None)
    assert edited(type="put", place=["obstacles", 0], value=None) == tomllib.loads(SCENE)


def test_someone_is_made_unseen_and_seen_again(edited):
    assert edited(type="part", character="dave", key="unseen", value=True)["cast"]["dave"] == {"unseen": True}
    assert edited(type="part", character="dave", key="unseen", value=None) == tomllib.loads(SCENE)


def test_a_new_name_reaches_touches_and_moves():
    script = '{"type": "interact", "with": "Lisa"}\n{"type": "move", "to": [1, 0], "facing": "lisa"}'
    hug, move = map(json.loads, renamed_script(script, "lisa", "Liz").splitlines())
    assert (hug["with"], move["facing"], move["to"]) == ("Liz", "Liz", [1, 0])
