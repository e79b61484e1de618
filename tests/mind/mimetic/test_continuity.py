import gzip
import json

import numpy as np
import pytest

from greenroom import GreenroomError, Stage
from greenroom.language import reader
from greenroom.stage.performance import Performance
from greenroom.stage.recordings.playback import Playback
from greenroom.stage.recordings.recorder import RecordingWriter, following
from greenroom.stage.recordings.recording import read_recording
from personalities import goal, happen, person
from places import FIXTURES
from staging import cast, feel, of, revise, send, stage_of


def busy():
    stage = Stage.load("results_day")
    send(stage, "join", "kim", at=8, personality={"neuroticism": 0.5, "drift": True})
    send(stage, "leave", "kenji", at=14)
    send(stage, "relate", "zuri", at=15, to="mayid", kind="rival")
    send(stage, "join", "kenji", at=20, personality={})
    stage.send({"type": "happen", "at": 22, "name": "rumour", "cause": "a note"})
    return stage


@pytest.mark.slow
def test_a_snapshot_at_any_moment_and_any_slicing_of_time_continue_identically():
    whole, hopping = busy(), busy()
    whole.step(30)
    for _ in range(8):
        for _ in range(90):
            hopping.step(1 / 24)
        hopping = Stage.restore(hopping.snapshot())
    assert hopping.state()["characters"] == whole.state()["characters"]
    np.testing.assert_allclose(hopping.pose().positions, whole.pose().positions, atol=1e-5)


def test_a_stored_snapshot_with_minds_opens():
    stage = Stage.restore((FIXTURES / "snapshot-format-1-minds.json.gz").read_bytes())
    assert of(stage, "zuri")["relationships"]["mayid"]["liking"] < 0
    happen(stage, "visit", cause="mayid", affects="zuri")
    assert of(stage, "zuri")["why"]["memory"]["event"] == "insult"


@pytest.mark.parametrize(
    ("key", "value"), [("half_life", 0), ("strength", float("nan")), ("emotion", "zeal"), ("pad", [99, 0, 0])]
)
def test_a_damaged_mind_is_refused(key, value):
    stage = stage_of(person())
    happen(stage, gain=1)
    data = json.loads(gzip.decompress(stage.snapshot()))
    data["simulation"]["minds"]["a"]["memories"][0][key] = value
    with pytest.raises(GreenroomError, match="damaged"):
        Stage.restore(gzip.compress(json.dumps(data).encode()))


def test_a_replay_feels_the_same_without_the_detector(tmp_path, monkeypatch):
    performance, path = Performance.load("results_day"), tmp_path / "take.jsonl"
    writer = RecordingWriter(path, performance.simulation.authored, pytest.fail)
    with following(performance, writer.write):
        performance.step(28)
    writer.close()
    monkeypatch.setattr(reader, "read_line", pytest.fail)
    replay = Playback(read_recording(path))
    replay.step(28)
    assert replay.state() == performance.state()
    assert replay.state()["characters"]["zuri"]["why"]["event"] == "insult"


def test_an_edit_keeps_what_was_learned_and_applies_what_was_changed():
    stage = stage_of(person() + goal("kept") + goal("reset") + goal("dropped") + cast("b"))
    happen(stage, then=2, cause="b", affects="a", effects={"kept": -0.3, "reset": -0.3, "dropped": -0.4})
    before = of(stage, "a")
    revise(stage, cast("b") + person(extraversion=1) + goal("kept") + goal("reset", "likelihood = 0.9") + goal("new"))
    now = of(stage, "a")
    assert {name: each["likelihood"] for name, each in now["goals"].items()} == {"kept": 0.2, "reset": 0.9, "new": 0.5}
    assert now["mood"]["pad"] == pytest.approx(np.add(before["mood"]["pad"], [0.21, 0, 0.6]))
    assert (now["memories"], now["relationships"]) == (before["memories"], before["relationships"])
    happen(stage, cause="b", affects="a")
    revise(stage, cast("a", "b"))
    stage.step(1)
    assert "mood" not in of(stage, "a")


def test_both_sides_remember_across_a_leave_and_a_return():
    stage = stage_of(person() + person("b"))
    happen(stage, "attack", cause="b", affects="a")
    happen(stage, "gift", cause="a", affects="b")
    before = of(stage, "a")["relationships"]["b"]
    send(stage, "leave", "b")
    stage.step(40)
    assert of(stage, "a")["relationships"]["b"] == before
    send(stage, "join", "B", personality={})
    stage.step(1)
    assert (of(stage, "a")["why"]["emotion"], of(stage, "a")["why"]["about"]) == ("disliking", "B")
    assert "gift" in [memory["event"] for memory in of(stage, "B")["memories"]["strongest"]]


def test_one_characters_personality_leaves_anothers_movement_alone():
    poses = []
    for scene in (cast("a", "b"), person(extraversion=1) + cast("b")):
        stage = stage_of(scene)
        feel(stage, "b", "joy", 0.5, 2)
        stage.step(8)
        poses.append((of(stage, "b"), stage.pose().positions[1]))
    assert poses[0][0] == poses[1][0]
    np.testing.assert_allclose(poses[0][1], poses[1][1], atol=0.02)
