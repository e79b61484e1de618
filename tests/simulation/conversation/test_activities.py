"""Thinking and listening, which are held until they are ended or the character speaks."""

import numpy as np
import pytest

from greenroom import GreenroomError, Stage
from staging import cast, of, send, stage_of

USER = "[cast.you]\nunseen = true\n"


def states(stage, seconds):
    return [stage.step(0.5) or of(stage, "ana") for _ in range(2 * seconds)]


def test_a_thinker_looks_away_and_brings_a_hand_to_the_chin_now_and_then():
    stage = stage_of(cast("ana") + USER)
    send(stage, "activity", "ana", activity="thinking")
    minute = states(stage, 60)
    assert all(each["activity"] == "thinking" for each in minute)
    assert np.mean([each["focus"] is None for each in minute]) > 0.85
    assert 0.3 < np.mean([each["clips"]["arms"] == "stroke_chin" for each in minute]) < 0.8


def test_a_listener_watches_whoever_speaks():
    stage = stage_of(cast("ana", "b", "c"))
    send(stage, "activity", "ana", activity="listening")
    send(stage, "say", "b", text="On and on", to="c", seconds=20)
    assert np.mean([each["focus"] == "b" for each in states(stage, 20)]) > 0.8


@pytest.mark.parametrize("ending", [{"type": "activity", "activity": None}, {"type": "say", "text": "I have it now."}])
def test_an_activity_ends_and_the_hand_comes_down(ending):
    stage = stage_of(cast("ana"))
    send(stage, "activity", "ana", activity="thinking")
    stage.step(2.5)
    assert of(stage, "ana")["clips"]["arms"] == "stroke_chin"
    stage.send({"character": "ana", **ending})
    stage.step(0.5)
    assert "activity" not in of(stage, "ana")
    assert of(stage, "ana")["clips"]["arms"] != "stroke_chin"
    stage.step(4)
    assert not stage._performance.simulation.state.acting.attentiveness.levels.any()


@pytest.mark.parametrize("activity", ["thinking", "listening"])
def test_an_activity_outlasts_a_join_and_a_snapshot(activity):
    stage = stage_of(cast("ana") + USER)
    send(stage, "activity", "ana", activity=activity)
    send(stage, "join", "b", at=1)
    stage.step(3.3)
    twin = Stage.restore(stage.snapshot())
    assert states(twin, 10) == states(stage, 10)
    assert of(twin, "ana")["activity"] == activity
    assert np.array_equal(twin.pose().rotations, stage.pose().rotations)


def test_thinking_lasts_until_an_open_line_has_more_words():
    stage = stage_of(cast("ana"))
    send(stage, "activity", "ana", activity="thinking")
    for event in ({"type": "say", "open": True}, {"type": "activity", "activity": "thinking"}):
        stage.send({"character": "ana", **event})
        stage.step(1)
        assert of(stage, "ana")["activity"] == "thinking"
        send(stage, "more", "ana", text="Let me see. ")
        stage.step(0.1)
        assert "activity" not in of(stage, "ana")


def test_an_unknown_activity_is_refused():
    with pytest.raises(GreenroomError, match="thinking"):
        send(stage_of(cast("ana")), "activity", "ana", activity="thinkin")
