"""Steps in which feelings stand still."""

import numpy as np

from greenroom import Stage
from personalities import happen, person
from staging import cast, feel, felt, of, send, stage_of

FRIENDS = 'default_model = "contagion"\n' + "".join(f"[cast.{name}]\nextroversion = 0.8\n" for name in "abc")


def feelings(stage):
    return [(each["felt"], each.get("mood")) for each in stage.state()["characters"].values()]


def test_emotions_and_moods_stand_still_while_bodies_and_lines_go_on():
    stage = stage_of(person() + cast("b") + '[relationships.b.a]\nkind = "friend"')
    send(stage, "say", "a", text="Hm.", emotion="neutral", seconds=5)
    happen(stage, "insult", then=2, cause="b", affects="a")
    before, pose = feelings(stage), stage.pose()
    stage.step(20, idle=True)
    assert feelings(stage) == before
    assert felt(stage, "a", "anger") > 0.3
    assert not of(stage, "a")["speaking"]
    assert not np.allclose(stage.pose().positions, pose.positions, atol=0.005)


def test_an_event_is_felt_at_once_and_then_lasts():
    stage = stage_of(cast("a"))
    feel(stage, "a", "joy", seconds=1)
    stage.step(5, idle=True)
    assert felt(stage, "a", "joy") == 0.8
    stage.step(1)
    assert felt(stage, "a", "joy") == 0


def test_contagion_resumes_as_if_there_had_been_no_pause_even_from_a_snapshot():
    steady, halting, catches = stage_of(FRIENDS), stage_of(FRIENDS), 0
    for emotion in ("joy", "fear", "sadness", "love"):
        for stage in (steady, halting):
            send(stage, "emotion", "a", emotion=emotion, intensity=0.4)
        for _ in range(3):
            steady.step(3)
            halting.step(3)
            halting.step(1.37, idle=True)
            assert feelings(halting) == feelings(steady)
        halting = Stage.restore(halting.snapshot())
        catches += felt(steady, "b", emotion) > 0
    assert catches


def test_a_crowd_walks_on_and_keeps_its_feelings():
    stage = stage_of("[crowd]\ncount = 40\narea = [8, 8]\n")
    stage.send({"type": "stimulus", "position": [0, 0], "radius": 2, "emotion": "fear", "intensity": 1})
    stage.step(0.1)
    before, pose = stage.state()["crowd"]["feeling"], stage.pose(crowd=True)
    stage.step(5, idle=True)
    assert stage.state()["crowd"]["feeling"] == before
    assert np.abs(stage.pose(crowd=True).positions - pose.positions).max() > 1
    stage.step(5)
    assert stage.state()["crowd"]["feeling"] != before
