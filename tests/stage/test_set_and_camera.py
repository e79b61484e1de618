"""The `set` and `camera` events."""

import json

import numpy as np
import pytest

from greenroom import Stage
from greenroom.base.errors import GreenroomError
from greenroom.stage.cameras.reframing import Reframer
from greenroom.stage.cameras.shot_chooser import ShotChooser
from staging import cast, of, path_of, revise, send, stage_of

NATURAL = 'set = "living_room"\nstaging = "natural"\n'
SIZE = 160, 90


def frame_of(stage):
    return stage._performance.frame()


def cut(stage, name):
    stage.send({"type": "set", "set": name})


def ends(stage):
    return {each["id"]: each.get("reason", each["type"]) for each in stage.notices() if "id" in each}


def scripted(folder, *events):
    (folder / "lines.jsonl").write_text("\n".join(map(json.dumps, events)))
    (folder / "scene.toml").write_text('script = "lines.jsonl"\n' + NATURAL + cast("a", "b"))
    return Stage.load(folder / "scene.toml")


@pytest.mark.parametrize("staging", ["tableau", "natural"])
def test_a_cut_ends_walks_touches_and_seats_and_leaves_everyone_standing_still(staging):
    stage = stage_of(f'set = "living_room"\nstaging = "{staging}"\n' + cast(*"abcde"))
    send(stage, "posture", "a", posture="sit", on="sofa")
    stage.step(8)
    send(stage, "move", "b", to="television", id="walk")
    send(stage, "interact", "c", action="hug", id="hug", **{"with": "d"})
    send(stage, "leave", "e")
    stage.step(0.5)
    cut(stage, "Street")
    stage.step(0.1)
    assert ends(stage) == {"walk": "gone", "hug": "gone"}
    frame = frame_of(stage)
    assert (frame.set, frame.pose.characters) == ("street", tuple("abcd"))
    assert {of(stage, name)["posture"] for name in "abcd"} == {"stand"}
    assert np.ptp(path_of(stage, 0.4), axis=0).max() < 0.01
    with pytest.raises(GreenroomError, match="sofa"):
        send(stage, "move", "a", to="sofa")


def test_nobody_walks_on_the_tick_of_a_cut():
    stage = stage_of('staging = "natural"\n' + cast("a", "b"))
    send(stage, "join", "c")
    cut(stage, "living_room")
    send(stage, "leave", "b")
    send(stage, "join", "d")
    send(stage, "posture", "d", posture="sit", on="sofa", id="sits")
    send(stage, "move", "a", to=[2, 1], id="goes")
    stage.step(0.1)
    assert frame_of(stage).pose.characters == ("a", "c", "d")
    assert (of(stage, "d")["posture"], of(stage, "a")["position"]) == ("sit", [2, 1])
    assert abs(of(stage, "c")["position"][0]) < 2
    assert ends(stage) == {"sits": "arrived", "goes": "arrived"}
    before = stage.pose().positions
    stage.step(0.3)
    assert np.abs(stage.pose().positions - before).max() < 0.1


def test_diners_are_at_the_table_after_a_cut_and_a_position_in_the_furniture_is_dropped():
    stage = stage_of("table = true\n" + cast("a", "b") + "[cast.c]\nseated = false\nposition = [-1.75, -2.7]")
    send(stage, "move", "a", to=[3, 2])
    stage.step(3)
    cut(stage, "living_room")
    stage.step(0.1)
    assert [of(stage, name)["posture"] for name in "abc"] == ["sit", "sit", "stand"]
    assert of(stage, "c")["position"][1] > -2


def test_a_script_names_the_places_of_the_set_that_it_has_reached(tmp_path):
    street, walk = {"at": 1, "type": "set", "set": "street"}, {"type": "move", "character": "a", "to": "lamp"}
    scripted(tmp_path, street, walk | {"at": 2})
    with pytest.raises(GreenroomError, match=r"line 2.*lamp"):
        scripted(tmp_path, street, walk | {"at": 0.5})
    with pytest.raises(GreenroomError, match="did you mean 'street'"):
        scripted(tmp_path, street | {"set": "stret"})


def test_cuts_and_their_moves_can_wait_for_lines(tmp_path, caplog):
    lines = [{"type": "say", "character": "a", "text": "Well.", "id": number, "seconds": 1} for number in (1, 2)]
    stage = scripted(
        tmp_path,
        *lines,
        {"type": "set", "set": "street", "after": 1},
        {"type": "move", "character": "b", "to": "lamp", "after": 1, "id": "lamp"},
        {"type": "set", "set": "forest", "after": 2},
    )
    stage.step(4)
    assert (ends(stage)["lamp"], frame_of(stage).set, caplog.text) == ("arrived", "forest", "")


def test_the_set_and_the_camera_survive_a_snapshot_and_an_edit_of_something_else():
    stage = stage_of(NATURAL + cast("a", "b"))
    stage.step(1)
    cut(stage, "street")
    stage.send({"type": "camera", "camera": "Close-up:B"})
    stage.step(0.1)
    copy = Stage.restore(stage.snapshot())
    assert np.array_equal(path_of(stage, 1), path_of(copy, 1))
    revise(stage, NATURAL + 'title = "New"\n' + cast("a", "b"))
    for frame in map(frame_of, (stage, copy)):
        assert (frame.set, frame.camera, frame.set_since) == ("street", "closeup:b", pytest.approx(1.1))


def test_a_viewer_follows_camera_events_unless_it_has_chosen_its_own():
    stage = stage_of(cast("a", "b") + "[cast.you]\nunseen = true")
    stage.send({"type": "camera", "camera": "closeup:a"})
    stage.step(0.1)
    assert ShotChooser().shot(frame_of(stage), SIZE).subjects == ("a",)
    assert ShotChooser("tableau").shot(frame_of(stage), SIZE).subjects == ()
    for camera, reason in (("flim", "did you mean 'film'"), ("closeup:you", "unseen"), ("closeup:z", "unknown")):
        with pytest.raises(GreenroomError, match=reason):
            stage.send({"type": "camera", "camera": camera})


def test_the_camera_does_not_glide_across_a_cut():
    stage, chooser, reframer = stage_of(cast("a", "b")), ShotChooser(), Reframer()
    send(stage, "place", "a", position=[-4, 0])
    stage.step(0.1)
    reframer.follow(chooser.shot(frame_of(stage), SIZE), 0.1, SIZE)
    cut(stage, "street")
    stage.step(0.1)
    assert reframer.follow(chooser.shot(frame_of(stage), SIZE), 0.1, SIZE) == ShotChooser().shot(frame_of(stage), SIZE)
