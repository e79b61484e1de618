"""The events that send someone somewhere."""

import numpy as np
import pytest

from greenroom import GreenroomError, Stage
from staging import apart, cast, degrees_off, feel, notices_of, of, path_of, related, revise, send, stage_of

WALL = "obstacles = [{ at = [0, 1], size = [3, 0.3] }]\n"
PEN = """obstacles = [
    { at = [3, 1], size = [2.2, 0.05] }, { at = [3, -1], size = [2.2, 0.05] },
    { at = [2, 0], size = [0.05, 2.2] }, { at = [4, 0], size = [0.05, 2.2] },
]
"""
ALONE = "[cast.a]\nposition = [0, 0]\n"
BENCH = "[places]\nBench = [0, 2]\nlamp = [3, 2.5, 1]\n"


def endings(notices):
    return [
        (each["type"], each["character"], each.get("id"), each.get("reason"))
        for each in notices
        if each["type"] in ("arrived", "blocked")
    ]


@pytest.mark.parametrize("staging", ["tableau", "natural"])
def test_a_move_goes_round_a_wall_announces_its_arrival_and_stays(staging):
    stage = stage_of(f"staging = '{staging}'\n" + WALL + BENCH + ALONE)
    notices = notices_of(stage)
    send(stage, "move", "a", to="bench", facing=90, id="go")
    x, z = path_of(stage, 30)[:, 0].T
    assert np.hypot(np.maximum(abs(x) - 1.5, 0), np.maximum(abs(z - 1) - 0.15, 0)).min() > 0.15
    assert (of(stage, "a")["position"], of(stage, "a")["facing"]) == ([0, 2], 90)
    assert endings(notices) == [("arrived", "a", "go", None)]


@pytest.mark.parametrize(
    ("scene", "to"),
    [(PEN, [3, 0]), ("obstacles = [{ at = [3, 0], size = [2, 2] }]\n", [3, 0]), ("set = 'living_room'\n", [30, 0])],
    ids=["fenced in", "inside a box", "outside the room"],
)
def test_a_place_that_cannot_be_reached_is_blocked_and_the_next_move_works(scene, to):
    stage = stage_of(scene + ALONE)
    notices = notices_of(stage)
    send(stage, "move", "a", to=to, id=1)
    send(stage, "move", "a", to=[-1, 0], id=2, at=2)
    stage.step(8)
    assert endings(notices) == [("blocked", "a", 1, "unreachable"), ("arrived", "a", 2, None)]


def test_a_move_to_someone_follows_them_and_is_blocked_if_they_leave():
    stage = stage_of("[cast.a]\nposition = [-4, 0]\n[cast.b]\nposition = [1, 0]\n[cast.c]\nposition = [9, 0]\n")
    notices = notices_of(stage)
    send(stage, "move", "a", to="B", id=1)
    send(stage, "move", "b", to=[2, -2], at=1)
    stage.step(15)
    assert 0.5 < apart(stage, "a", "b") < 1
    send(stage, "move", "a", to="c", id=2)
    send(stage, "leave", "c", at=16)
    stage.step(3)
    assert [each for each in endings(notices) if each[1] == "a"] == [
        ("arrived", "a", 1, None),
        ("blocked", "a", 2, "gone"),
    ]


def test_several_who_are_sent_to_one_place_all_arrive_side_by_side():
    stage = stage_of(BENCH + cast(*"abcd"))
    notices = notices_of(stage)
    for name in "abcd":
        send(stage, "move", name, to="bench")
    places = path_of(stage, 25)[-1] @ (1, 1j)
    assert sorted(each[:2] for each in endings(notices)) == [("arrived", name) for name in "abcd"]
    assert abs(places - 2j).max() < 1.2
    assert np.sort(abs(places[:, None] - places), axis=None)[4] > 0.4


def test_of_a_thousand_moves_the_last_wins_and_each_id_gets_one_notice():
    stage = stage_of(WALL + ALONE)
    notices = notices_of(stage)
    for number in range(1000):
        send(stage, "move", "a", to=[number % 7 - 3, 2], id=number)
        stage.step(0.001)
    stage.step(15)
    assert [each[2] for each in endings(notices)] == list(range(1000))
    assert [each[3] for each in endings(notices)] == ["replaced"] * 999 + [None]
    assert of(stage, "a")["position"] == [2, 2]


def test_a_move_wins_over_an_impulse_until_there_is_a_new_reason():
    stage = stage_of("staging = 'natural'\n" + cast("a", "b") + related("b a friend"))
    feel(stage, "a", "sadness")
    send(stage, "move", "b", to=[3, 0])
    stage.step(20)
    assert of(stage, "b")["position"] == [3, 0]
    feel(stage, "a", "sadness", seconds=10)
    stage.step(9)
    assert apart(stage, "a", "b") < 0.9
    stage.step(20)
    assert of(stage, "b")["position"] == [3, 0]


def test_no_impulse_moves_someone_whose_position_a_host_owns():
    stage = stage_of("staging = 'natural'\n" + cast("a", "b") + related("b a friend"))
    send(stage, "place", "b", position=[3, 1], facing=-30)
    stage.step(0.1)
    feel(stage, "a", "sadness")
    assert (path_of(stage, 10)[:, 1] == (3, 1)).all()
    assert of(stage, "b")["facing"] == -30


def test_a_posture_that_follows_a_move_is_taken_on_arrival():
    stage = stage_of(ALONE)
    notices = notices_of(stage)
    send(stage, "move", "a", to=[2, 0], id=1)
    send(stage, "posture", "a", posture="kneel", id=2)
    stage.step(10)
    assert (of(stage, "a")["position"], of(stage, "a")["posture"]) == ([2, 0], "kneel")
    assert endings(notices) == [("arrived", "a", 1, None), ("arrived", "a", 2, None)]


def test_a_diner_gets_up_and_comes_back_to_their_own_chair():
    stage = stage_of("table = true\n" + cast(*"abc"))
    chair = of(stage, "b")["position"]
    send(stage, "move", "b", to=[0, 2.2])
    path = path_of(stage, 20)[:, 1] @ (1, 1j)
    table = stage._performance.model.motion.seating.table
    assert (of(stage, "b")["position"], of(stage, "b")["posture"]) == ([0, 2.2], "stand")
    assert abs(path - complex(*table.centre)).min() > table.radius + 0.1
    send(stage, "posture", "b", posture="sit")
    stage.step(20)
    assert (of(stage, "b")["position"], of(stage, "b")["posture"]) == (pytest.approx(chair, abs=0.03), "sit")


def test_a_look_and_a_gesture_take_a_place():
    stage = stage_of(BENCH + ALONE + "facing = 0\n[cast.marker]\nposition = [-6, 6]\n")
    send(stage, "look", "a", target=[-3, 1.5, 3], seconds=5)
    stage.step(2)
    assert of(stage, "a")["focus"] is None
    assert degrees_off(stage.pose(), "leftEye", 0, 1) < 12
    send(stage, "gesture", "a", clip="point", target="lamp", seconds=6)
    stage.step(5.5)
    joints = dict(zip(stage.pose().joints, stage.pose().positions[0], strict=True))
    assert joints["leftHand"][0] > 0.45
    assert of(stage, "a")["clips"]["arms"] == "point"
    stage.step(1)
    assert of(stage, "a")["clips"]["arms"] != "point"


@pytest.mark.parametrize("seconds", [0.1, 1.35, 2.6])
def test_a_snapshot_in_the_middle_of_a_step_continues_identically(seconds):
    stage = stage_of("staging = 'natural'\n" + WALL + BENCH + cast(*"abc") + related("b c friend"))
    send(stage, "move", "a", to="bench", id="go")
    feel(stage, "c", "sadness", seconds=6)
    stage.step(seconds)
    restored = Stage.restore(stage.snapshot())
    notices = notices_of(restored)
    assert np.array_equal(restored.pose().positions, stage.pose().positions)
    assert np.array_equal(path_of(restored, 15), path_of(stage, 15))
    assert endings(notices) == [("arrived", "a", "go", None)]


def test_a_join_leaves_someone_where_they_were_sent_and_an_edit_of_their_position_does_not():
    stage = stage_of(ALONE)
    send(stage, "move", "a", to=[2, 1])
    send(stage, "join", "b", at=1)
    stage.step(12)
    assert of(stage, "a")["position"] == [2, 1]
    revise(stage, ALONE.replace("0, 0", "-2, 0"))
    stage.step(12)
    assert of(stage, "a")["position"] == [-2, 0]


@pytest.mark.parametrize(
    ("event", "words"),
    [
        ({"type": "move", "to": "bnch"}, "to: unknown character or place 'bnch'; did you mean 'bench'"),
        ({"type": "move", "to": "a"}, "is a again"),
        ({"type": "move", "to": [1]}, r"to: is a name, \[x, z\] or \[x, y, z\]"),
        ({"type": "move", "to": [1, 5000]}, r"to\[1\]: .*1000"),
        ({"type": "move", "to": "bench", "facing": "lmp"}, "did you mean 'lamp'"),
        ({"type": "move", "to": "bench", "manner": "sprint"}, "'walk' or 'run'"),
        ({"type": "look", "target": "camra"}, "did you mean 'camera'"),
        ({"type": "posture", "posture": "sit", "on": "bench"}, "bench has no seats"),
        ({"type": "posture", "posture": "sit", "on": "flor"}, "did you mean 'floor'"),
    ],
)
def test_a_bad_target_is_refused_with_its_cause(event, words):
    with pytest.raises(GreenroomError, match=words):
        stage_of(BENCH + ALONE).send({"character": "a", **event})


def test_a_program_reads_each_notice_once_with_an_id_that_outlived_a_snapshot():
    stage = stage_of(ALONE)
    send(stage, "move", "a", to=[1, 0], id="later", at=2)
    stage = Stage.restore(stage.snapshot())
    stage.step(8)
    assert endings(stage.notices()) == [("arrived", "a", "later", None)]
    assert stage.notices() == []
