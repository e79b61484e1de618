"""Events that wait for a line or a word, and the one last notice of every line."""

import json
from collections import Counter
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from greenroom import GreenroomError, Stage
from greenroom.stage.recordings.playback import Playback
from greenroom.stage.recordings.recorder import following
from greenroom.stage.recordings.recording import Recording
from staging import cast, felt, of, revise, send, stage_of

THREE = cast("a", "b", "c")
COUNTING = {"text": "one two three four", "word_times": [0.0, 1.0, 2.0, 3.0], "emotion": "neutral"}


def told(stage, seconds):
    stage.step(seconds)
    return [(each["type"], each.get("id"), each["time"]) for each in stage.notices() if each["type"].startswith("line")]


def script_of(folder, *events):
    (folder / "scene.toml").write_text(THREE)
    (folder / "script.jsonl").write_text("\n".join(map(json.dumps, events)))
    return Stage.load(folder / "scene.toml", script=folder / "script.jsonl")


def say(character, **fields):
    return {"type": "say", "character": character, "text": "Hello there.", "seconds": 1.0, **fields}


def test_a_dialogue_follows_its_waits_and_a_speaker_s_lines_keep_their_order():
    stage = stage_of(THREE)
    for event in (say("a", id=1), say("b", id=2, after=1), say("a", id=3, after=2), say("a", id=4)):
        stage.send(event)
    assert [each[1:] for each in told(stage, 5) if each[0] == "line_began"] == [(1, 0.1), (2, 1.1), (3, 2.1), (4, 3.1)]


def test_a_line_may_wait_for_its_speaker_s_line_that_is_due_later():
    stage = stage_of(THREE)
    for event in (say("a", id="x", at=2), say("a", id="y", after="x"), say("a", id="z")):
        stage.send(event)
    assert [each[1] for each in told(stage, 5) if each[0] == "line_began"] == ["z", "x", "y"]


def test_an_event_lands_on_its_word_and_one_for_a_word_never_said_is_dropped():
    stage = stage_of(THREE)
    send(stage, "say", "a", id="n", **COUNTING)
    send(stage, "emotion", "b", emotion="joy", during="n", word=1)
    send(stage, "emotion", "c", emotion="fear", during="n", word=3)
    stage.send(say("c", id="late", during="n", word=3))
    stage.step(1.0)
    assert not felt(stage, "b", "joy")
    stage.step(0.1)
    assert felt(stage, "b", "joy")
    send(stage, "cancel", "a", at=2.2)
    stage.step(5)
    last = {each["id"]: each for each in stage.notices() if each["type"] in ("line_ended", "line_dropped")}
    assert (last["n"]["interrupted"], last["n"]["spoken"], last["late"]["type"]) == (True, "one two", "line_dropped")
    assert not felt(stage, "c", "fear")


def test_a_line_on_a_word_cuts_in_where_the_cast_takes_turns():
    stage = stage_of("take_turns = true\n" + THREE)
    send(stage, "say", "a", id="n", **COUNTING)
    stage.send(say("b", id="polite"))
    stage.send(say("c", id="rude", during="n", word=2))
    assert ("line_began", "rude", 2.1) in told(stage, 3)


def test_an_event_after_a_line_that_has_ended_happens_at_once():
    stage = stage_of(THREE)
    stage.send(say("a", id=1))
    stage.step(2)
    send(stage, "emotion", "b", emotion="joy", after=1)
    stage.step(0.1)
    assert felt(stage, "b", "joy")


def test_someone_can_join_and_speak_after_a_line_and_another_can_leave():
    stage = stage_of(THREE)
    stage.send(say("a", id=1))
    send(stage, "leave", "b", after=1)
    send(stage, "join", "d", after=1)
    stage.send(say("d", id=2, after=1))
    stage.step(1.0)
    send(stage, "gesture", "b", clip="wave")  # For the very tick on which b leaves.
    assert ("line_began", 2, 1.1) in told(stage, 1)
    assert list(stage.state()["characters"]) == ["a", "c", "d"]


@pytest.mark.parametrize(
    ("event", "reason"),
    [
        (say("b", after="nobody"), "after: no line has the id 'nobody'"),
        (say("b", id="me", after="me"), "makes a circle"),
        (say("b", during="whole", word=2), "word: .* has 2 words"),
        (say("b", word=1), "word: needs `during`"),
        (say("b", after="whole", during="whole"), "cannot go with `after`"),
        (say("b", after=[1.5]), "after: should be the id of a line"),
        ({"type": "more", "character": "b", "text": "x"}, "b has no open line"),
        ({"type": "more", "character": "c", "text": "x", "after": "open"}, "makes a circle"),
        ({"type": "more", "character": "c", "text": "x", "after": "next"}, "makes a circle"),
        ({"type": "say", "character": "b"}, "text: is required"),
        ({"type": "sentence", "character": "b", "text": "x"}, "unknown event type"),
    ],
)
def test_a_bad_wait_is_refused_and_changes_nothing(event, reason):
    stage = stage_of(THREE)
    stage.send(say("a", id="whole"))
    send(stage, "say", "c", text="So", open=True, id="open")
    stage.send(say("a", id="next", after="open"))
    before = stage.snapshot()
    with pytest.raises(GreenroomError, match=reason):
        stage.send(event)
    assert stage.snapshot() == before


def test_a_script_may_wait_for_a_later_line_and_a_sender_for_the_script_s(tmp_path):
    stage = script_of(tmp_path, say("b", id=2, after="x"), say("a", id="x", at=1), say("a", id="y", at=4))
    stage.send(say("c", id=3, after="y"))
    began = [each[1:] for each in told(stage, 9) if each[0] == "line_began"]
    assert began == [("x", 1.0), (2, 2.0), ("y", 4.0), (3, 5.0)]


@pytest.mark.parametrize(
    ("events", "reason"),
    [
        ([say("a", id="x", after="y"), say("b", id="y", after="x")], "line 2: after: .* circle"),
        ([say("a", id="intro"), say("b", after="intr")], "line 2: after: unknown line id 'intr'; did you mean 'intro'"),
        ([say("a"), {"type": "more", "character": "a"}], "line 2: a has no open line"),
    ],
)
def test_a_script_with_a_bad_wait_is_refused_with_its_line(tmp_path, events, reason):
    with pytest.raises(GreenroomError, match=reason):
        script_of(tmp_path, *events)


def test_an_edit_that_removes_a_speaker_ends_their_lines_and_frees_what_waited():
    stage = stage_of(THREE)
    for event in (say("a", id=1), say("a", id=2), say("b", id=3, after=2)):
        stage.send(event)
    told(stage, 0.5)
    revise(stage, cast("b", "c"))
    assert [each[:2] for each in told(stage, 0.1)] == [("line_ended", 1), ("line_dropped", 2), ("line_began", 3)]
    assert of(stage, "b")["speaking"]


WAITS = st.one_of(
    st.just({}),
    st.just({}),
    st.fixed_dictionaries({"at": st.integers(0, 6)}),
    st.fixed_dictionaries({"after": st.integers(0, 8)}),
    st.fixed_dictionaries({"during": st.integers(0, 8), "word": st.integers(0, 3)}),
)
KINDS = st.sampled_from(
    [
        *[{"type": "say", "text": "I am so happy, b!", "to": "b"}, {"type": "say", "text": "Well now"}],
        *[{"type": "say", "text": "You [sa", "open": True, "tags": True}] * 2,
        *[{"type": "more", "text": "d] idiot. I "}, {"type": "more", "text": "*sighs* hate it.", "end": True}],
        *[{"type": "cancel"}, {"type": "leave"}, {"type": "join"}, {"type": "gesture", "clip": "wave"}],
    ]
)
STEPS = st.lists(st.tuples(KINDS, st.sampled_from("abc"), WAITS, st.sampled_from([0, 0, 0.1, 0.7])), max_size=14)


@pytest.mark.slow
@settings(max_examples=40)
@given(STEPS, st.booleans(), st.integers(0, 14))
def test_each_line_gets_one_last_notice_and_a_snapshot_or_a_replay_changes_nothing(steps, take_turns, restored_at):
    stages = [stage_of(f"take_turns = {str(take_turns).lower()}\n{THREE}") for _ in range(2)]
    performance, accepted, notices = stages[0]._performance, set(), ([], [])
    recording = Recording(performance.simulation.authored)
    with following(performance, lambda entry: recording.add(json.loads(json.dumps(entry))), snapshots=False):
        for number, (kind, name, waits, seconds) in enumerate([*steps, ({}, "a", {}, 0)]):
            stages[1] = Stage.restore(stages[1].snapshot()) if number >= restored_at else stages[1]
            for stage, seen in zip(stages, notices, strict=True):
                with suppress(GreenroomError):
                    stage.send({**kind, "character": name, "id": number, **waits})
                    accepted |= {number} if kind["type"] == "say" else set()
                stage.step(seconds)
                while not (kind or (performance.is_finished and stage.state()["time"] >= performance.time)):
                    stage.step(1)
                    assert performance.time < 300
                seen += stage.notices()
    last = Counter(each["id"] for each in notices[0] if each["type"] in ("line_ended", "line_dropped"))
    assert last == dict.fromkeys(accepted, 1)
    assert (notices[1], stages[1].state()) == (notices[0], stages[0].state())
    playback = Playback(recording)
    playback.step(performance.time)
    assert playback.state() == stages[0].state()
