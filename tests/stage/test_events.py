import contextlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from greenroom import GreenroomError, Stage
from greenroom.base import limits
from greenroom.content.protocol.events import EVENTS
from greenroom.stage.live import LiveStage
from running import lines
from staging import cast, feel, felt, look, of, send, stage_of

SAD = {"type": "emotion", "character": "lisa", "emotion": "sad"}


@pytest.mark.parametrize(
    ("event", "reason"),
    [
        ([], "an event is an object"),
        ({}, "type: is required"),
        ({"type": "emtion"}, "did you mean 'emotion'"),
        (SAD | {"character": "lissa"}, "character: unknown character 'lissa'; did you mean 'lisa'"),
        (SAD | {"emotion": "sadd"}, "did you mean 'sad'"),
        (SAD | {"intensty": 1}, "did you mean 'intensity'"),
        (SAD | {"intensity": float("nan")}, "intensity: should be a finite number"),
        (SAD | {"intensity": 1.5}, "intensity: should be less than or equal to 1, not 1.5"),
        (SAD | {"intensity": True}, "intensity: should be a number"),
        (SAD | {"intensity": "0.5"}, "intensity: should be a number"),
        (SAD | {"seconds": 0}, "seconds: should be greater than 0"),
        (SAD | {"seconds": 10**400}, "seconds: should be a number"),
        ({"type": "say", "character": "lisa", "text": "a\x01b"}, "U\\+0001"),
        ({"type": "say", "character": "lisa", "text": "\ud800"}, "surrogate"),
        ({"type": "say", "character": "lisa", "text": "a" * 2001}, "at most 2000"),
        ({"type": "look", "character": "lisa", "target": "LISA"}, "name another"),
        ({"type": "gesture", "character": "lisa", "clip": "waev"}, "did you mean 'wave'"),
        ({"type": "relate", "character": "lisa", "to": "dave", "kind": "fiend"}, "did you mean 'friend'"),
        ({"type": "join", "character": "Lisa"}, "already on stage"),
        ({"type": "join", "character": "new", "like": "../x.toml"}, "only a built-in"),
        ({"type": "join", "character": "new", "base": {"neutral": 1}}, "base.neutral"),
    ],
)
def test_a_bad_event_names_its_fault_and_changes_nothing(event, reason):
    stage = stage_of(cast("lisa", "dave"))
    before = stage.snapshot()
    with pytest.raises(GreenroomError, match=reason):
        stage.send(event)
    assert stage.snapshot() == before


@pytest.mark.parametrize("seconds", [-1, float("nan"), float("inf"), "1", None])
def test_a_bad_step_is_refused(seconds):
    with pytest.raises(GreenroomError, match="finite number of seconds"):
        stage_of(cast("a")).step(seconds)


NAMES = st.sampled_from(["a", "b", "B", "c"])
VALUES = {
    "target": NAMES,
    "to": NAMES,
    "emotion": st.sampled_from(["joy", "neutral", "angry"]),
    "text": st.text(max_size=20),
    "clip": st.sampled_from(["wave", "stamp"]),
    "units": st.sampled_from(["6+12", "L43", 27]),
    "body": st.sampled_from(["joy", "angry"]),
    "head_yaw": st.floats(-80, 80),
    "apex": st.floats(0, 1),
    "kind": st.just("bully"),
    "seconds": st.floats(1e-9, 3),
    "at": st.floats(0, 2),
}


def events_of(kind):
    fields = {name: field for name, field in EVENTS[kind].model_fields.items() if name in VALUES}
    required = {name: VALUES[name] for name, field in fields.items() if field.is_required()}
    optional = {name: VALUES[name] for name in fields if name not in required}
    return st.fixed_dictionaries({"type": st.just(kind), "character": NAMES, **required}, optional=optional)


@pytest.mark.slow
@given(st.lists(st.one_of(*map(events_of, EVENTS), st.floats(0, 0.5)), max_size=25))
def test_any_accepted_sequence_of_events_can_be_played(steps):
    stage = stage_of(cast("a", "b"))
    for step in steps:
        if isinstance(step, float):
            stage.step(step)
        else:
            with contextlib.suppress(GreenroomError):
                stage.send(step)
    stage.step(2.1)
    pose = stage.pose()
    assert pose.characters == tuple(stage.state()["characters"])
    assert (abs(pose.positions) < 20).all()


def test_events_apply_at_the_next_tick_in_the_order_sent():
    stage = stage_of(cast("lisa"))
    feel(stage, "LISA", "joy")
    feel(stage, "Lisa", "fear")
    stage.step(0.09)
    assert of(stage, "lisa")["felt"] == {}
    stage.step(0.01)
    assert of(stage, "lisa")["felt"] == {"fear": 0.8}


def test_relate_replaces_a_relationship_and_with_no_keys_removes_it():
    stage = stage_of(cast("lisa", "dave") + '[relationships.dave.lisa]\nkind = "friend"')
    look(stage, "dave", "lisa")
    feel(stage, "lisa", "sadness", 1)
    send(stage, "relate", "dave", to="lisa", responses=[{"sees": "sad", "feels": "happy", "weight": 0.5}])
    stage.step(20)
    assert of(stage, "dave")["felt"] == {"joy": pytest.approx(0.5)}
    send(stage, "relate", "dave", to="lisa")
    stage.step(20)
    assert of(stage, "dave")["felt"] == {}


def test_a_neutral_line_leaves_the_present_emotion_alone():
    stage = stage_of(cast("lisa"))
    feel(stage, "lisa", "joy")
    send(stage, "say", "lisa", text="Anyway.", emotion="neutral")
    stage.step(0.5)
    assert of(stage, "lisa")["speaking"]
    assert felt(stage, "lisa", "joy") == 0.8


def test_a_timed_event_may_name_someone_who_is_due_to_join_by_then():
    stage = stage_of(cast("a"), seed=np.int64(3))
    send(stage, "join", "z", at=2)
    send(stage, "emotion", "z", emotion="joy", at=3)
    with pytest.raises(GreenroomError, match="unknown character 'z'"):
        send(stage, "emotion", "z", emotion="joy", at=1)
    stage.step(3)
    assert felt(stage, "z", "joy") == 0.7


def test_a_live_stage_is_in_a_burst_only_until_its_events_are_applied():
    live = LiveStage("school_gate")
    event = {"type": "emotion", "character": "lisa", "emotion": "sad"}
    live.send(event)
    assert not live.in_a_burst
    for _ in range(1000):
        live.send(event)
    assert live.in_a_burst
    live._performance.step(0.2)
    assert not live.in_a_burst


def test_a_long_script_leaves_the_whole_limit_on_waiting_lines_to_senders(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "QUEUED_LINES", 20)
    line = {"type": "say", "character": "lisa", "text": "On and on.", "emotion": "neutral"}
    (tmp_path / "long.jsonl").write_bytes(lines(*[line] * 25))
    stage = Stage.load("school_gate", script=tmp_path / "long.jsonl")
    stage.step(0.1)
    send(stage, "say", "dave", text="May I?")
    stage.step(0.1)
    assert of(stage, "dave")["speaking"]
    for each in (Stage.restore(stage.snapshot()), stage):
        for _ in range(20):
            each.send(line)
        with pytest.raises(GreenroomError, match="20 lines are waiting"):
            each.send(line)
