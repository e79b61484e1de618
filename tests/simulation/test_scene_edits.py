import numpy as np
import pytest

from staging import cast, feel, felt, look, of, responds, revise, send, stage_of


def test_an_edit_keeps_time_emotions_gaze_and_pose_and_changes_the_response():
    stage = stage_of(cast("a", "b", "c") + responds("b", "a", "sadness", "sadness", 0.5))
    look(stage, "b", "a")
    feel(stage, "a", "sadness", 1)
    stage.step(20.03)
    before, pose = stage.state(), stage.pose()
    revise(stage, cast("a", "b", "c") + responds("b", "a", "sadness", "joy", 0.25))
    assert stage.state() == before
    assert np.array_equal(stage.pose().positions, pose.positions)
    stage.step(20)
    assert of(stage, "b")["focus"] == "a"
    assert of(stage, "b")["felt"] == {"joy": pytest.approx(0.25)}


def test_state_follows_names_when_the_cast_is_reordered_or_cut():
    stage = stage_of('[emotions.awe]\nfamily = "love"\n' + cast("a", "b", "c"))
    look(stage, "c", "b")
    look(stage, "b", "a")
    feel(stage, "c", "fear")
    feel(stage, "b", "awe")
    send(stage, "say", "a", text="I am about to be cut.")
    stage.step(1)
    send(stage, "emotion", "a", emotion="joy")
    revise(stage, cast("new", "c", "b"))
    stage.step(0.1)
    assert list(stage.state()["characters"]) == list(stage.pose().characters) == ["new", "c", "b"]
    assert (of(stage, "c")["focus"], felt(stage, "c", "fear")) == ("b", 0.8)
    assert of(stage, "b")["felt"] == {}


def test_changing_the_case_of_a_name_keeps_the_character():
    stage = stage_of(cast("lisa", "dave"))
    feel(stage, "lisa", "sadness")
    look(stage, "dave", "lisa")
    for _ in range(2):
        send(stage, "say", "lisa", text="Still here.", seconds=4, emotion="neutral")
    stage.step(1)
    revise(stage, cast("Lisa", "dave"))
    stage.step(6)
    assert (felt(stage, "Lisa", "sadness"), of(stage, "Lisa")["speaking"]) == (0.8, True)
    assert of(stage, "dave")["focus"] == "Lisa"


def test_an_edit_keeps_joins_and_relates_that_it_does_not_touch():
    scene = cast("a", "b", "gone")
    stage = stage_of(scene)
    send(stage, "join", "guest")
    send(stage, "leave", "gone")
    for name in ("guest", "b"):
        send(stage, "relate", name, to="a", kind="bully")
        look(stage, name, "a")
    feel(stage, "a", "sadness")
    stage.step(1)
    revise(stage, scene + '[relationships.b.a]\nkind = "friend"')
    stage.step(10)
    shown = {name: each["shown"]["emotion"] for name, each in stage.state()["characters"].items()}
    assert shown == {"a": "sadness", "b": "sadness", "guest": "gloating"}
