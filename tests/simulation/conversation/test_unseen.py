"""A cast member who is the user: present to the others, and absent from the floor and from every picture."""

import numpy as np
import pytest

from greenroom import GreenroomError, Stage
from greenroom.stage.sources import names_in
from greenroom.web.viewer.description import describe_people
from staging import cast, feel, felt, of, path_of, related, revise, send, stage_of

USER = "[cast.you]\nunseen = true\n"
NATURAL = "staging = 'natural'\n"


def places(stage):
    return {name: (each["position"], each["facing"]) for name, each in stage.state()["characters"].items()}


@pytest.mark.parametrize("head", ["", NATURAL, "table = true\n"])
@pytest.mark.parametrize("where", ["", "position = [0, 0]\n"])
def test_the_others_stand_as_if_the_user_were_absent(head, where):
    with_user, without = stage_of(head + USER + where + cast("a", "b", "c")), stage_of(head + cast("a", "b", "c"))
    for stage in (with_user, without):
        send(stage, "leave", "b")
        stage.step(8)
    assert {name: each for name, each in places(with_user).items() if name != "you"} == places(without)


def test_the_user_is_in_the_state_and_the_captions_but_has_no_pose():
    stage = stage_of(USER + "[cast.ana]\nlook = { hair = 'ponytail' }\n")
    send(stage, "say", "you", text="Hello")
    send(stage, "hold", "ana", prop="cup")
    stage.step(1)
    frame = stage._performance.frame()
    assert of(stage, "you")["speaking"]
    assert of(stage, "you")["unseen"]
    assert stage.pose().characters == frame.pose.characters == tuple(frame.springs) == ("ana",)
    assert [each.name for each in frame.figures] == names_in([stage._performance.model.scene], []) == ["ana"]
    assert [prop.holder for prop in frame.props] == [0]
    assert [line["name"] for line in describe_people(frame)["lines"]] == ["you"]


def test_a_scene_may_have_nobody_else():
    stage = stage_of(NATURAL + USER)
    send(stage, "say", "you", text="Anyone there?", emotion="anger")
    send(stage, "move", "you", to=[1, 0])
    stage.step(2)
    assert stage.pose().positions.shape[0] == 0
    assert not stage._performance.frame().figures


def test_the_user_joins_and_leaves_at_once_and_nobody_moves():
    stage = stage_of(NATURAL + cast("a", "b"))
    before = places(stage)
    send(stage, "join", "you", unseen=True)
    stage.step(0.1)
    assert of(stage, "you")["position"] == [0, 7]
    assert stage.pose().characters == ("a", "b")
    send(stage, "leave", "you")
    stage.step(0.1)
    assert stage._performance.model.names == ("a", "b")
    stage.step(3)
    assert places(stage) == before


@pytest.mark.parametrize(("kind", "emotion"), [("friend", "sadness"), ("rival", "anger")])
def test_the_user_is_responded_to_but_nobody_walks_to_the_camera(kind, emotion):
    stage = stage_of(NATURAL + cast("ana") + USER + related(f"ana you {kind}", f"you ana {kind}"))
    feel(stage, "you", emotion, 0.9)
    path = path_of(stage, 8)
    assert sum(of(stage, "ana")["felt"].values()) > 0.2
    assert (path == path[0]).all()


def test_a_mask_is_worn_before_the_user():
    mask = "mask = { emotion = 'happiness', before = 'outsiders' }\n"
    stage = stage_of(NATURAL + cast("ana") + mask + USER)
    feel(stage, "ana", "sadness", 0.5)
    stage.step(2)
    assert "mask" in of(stage, "ana")
    assert felt(stage, "ana", "sadness")


def test_a_friend_comes_to_a_player_with_a_position_but_does_not_touch_them():
    stage = stage_of(
        NATURAL + cast("ana") + USER + "position = [2.5, 0]\n" + related("ana you friend", "you ana friend")
    )
    feel(stage, "you", "sadness", 0.9)
    for _ in range(100):
        stage.step(0.1)
        assert not stage._performance.simulation.errands.people[0].partner
    assert of(stage, "ana")["position"][0] > 1.2
    assert of(stage, "you")["position"] == [2.5, 0]


def test_people_walk_through_where_a_player_is():
    stage = stage_of("[cast.ana]\nposition = [-2, 0]\n" + USER + "position = [0, 0]\n")
    send(stage, "move", "ana", to=[2, 0])
    path = path_of(stage, 6)[:, 0]
    assert np.abs(path[:, 1]).max() < 0.01
    assert path[-1, 0] == pytest.approx(2, abs=0.05)


def test_a_player_is_moved_from_the_camera_and_back():
    stage = stage_of("set = 'living_room'\n" + cast("ana") + USER)
    for to, seconds, place in (([1, 1], 0.5, [1, 1]), ([-1, 1], 5, [-1, 1]), ("camera", 0.5, [0, 7])):
        send(stage, "move", "you", to=to)
        stage.step(seconds)
        assert of(stage, "you")["position"] == pytest.approx(place, abs=0.05)
    send(stage, "move", "ana", to="you")
    stage.step(5)
    assert [each["type"] for each in stage.notices()] == ["arrived"] * 4
    assert 1 < of(stage, "ana")["position"][1] < 2


@pytest.mark.parametrize(
    "event",
    [
        {"type": "gesture", "character": "you", "clip": "wave"},
        {"type": "posture", "character": "you", "posture": "sit"},
        {"type": "hold", "character": "you", "prop": "cup"},
        {"type": "interact", "character": "ana", "with": "You", "action": "hug"},
    ],
)
def test_events_that_need_a_body_are_refused(event):
    stage = stage_of(cast("ana"))
    send(stage, "join", "you", unseen=True)
    with pytest.raises(GreenroomError, match="you is unseen"):
        stage.send(event)


def test_a_close_up_of_the_user_is_refused():
    with pytest.raises(GreenroomError, match="camera: you is unseen"):
        stage_of("camera = 'closeup:You'\n" + USER)


def test_the_users_tags_are_not_acted_and_bring_no_warning(caplog):
    stage = stage_of(USER)
    send(stage, "say", "you", text="Well *sighs* all right", tags=True)
    stage.step(3)
    assert not caplog.records


def test_an_edit_hides_someone_and_brings_them_back():
    stage = stage_of(NATURAL + cast("ana", "you"))
    before = places(stage)
    revise(stage, NATURAL + cast("ana") + USER)
    stage = Stage.restore(stage.snapshot())
    stage.step(4)
    assert stage.pose().characters == ("ana",)
    assert of(stage, "you")["position"] == [0, 7]
    revise(stage, NATURAL + cast("ana", "you"))
    stage.step(0.3)
    assert stage.pose().characters == ("ana", "you")
    assert of(stage, "you")["position"] == before["you"][0]
