import json
import shutil
import signal
import threading
from pathlib import Path

import numpy as np
import pytest

from greenroom import GreenroomError, Stage
from greenroom.base import limits
from greenroom.base.files import replacing
from greenroom.stage.checking.inspection import inspect
from greenroom.stage.loading import read_scene_and_script
from greenroom.stage.performance import Performance
from greenroom.stage.recordings.live_playback import LivePlayback
from greenroom.stage.recordings.playback import Playback
from greenroom.stage.recordings.recorder import RecordingWriter, following
from greenroom.stage.recordings.recording import read_recording
from places import FIXTURES
from running import PAIR, feel, greenroom, invoke, stage_process
from waiting import wait_for

SENT = {
    3: feel(),
    12: {"type": "say", "character": "dave", "text": "Are you all right, Zoë?", "emotion": "pity"},
    60: {"type": "join", "character": "kim", "like": "nora"},
    95: {"type": "say", "character": "kim", "text": "A line that is under way at a snapshot."},
    99: {"type": "relate", "character": "kim", "to": "lisa", "kind": "rival"},
    150: {"type": "gesture", "character": "dave", "clip": "hug_self"},
    160: {"type": "set", "set": "cafe"},
    165: {"type": "camera", "camera": "closeup:kim"},
    190: {"type": "leave", "character": "kim"},
}


def moment(run):
    frame = run.frame()
    return (
        run.state(),
        (frame.figures, frame.set, frame.camera, frame.set_since),
        np.concatenate([frame.pose.positions.ravel(), frame.faces.ravel()]),
    )


def assert_same(first, second):
    assert first[:2] == second[:2]
    np.testing.assert_array_equal(first[2], second[2])


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    """A recording's file, and the run that made it at half a tick past each tick. The scene is edited at 10 s."""
    folder = tmp_path_factory.mktemp("original")
    scene, path, moments = folder / "scene.toml", folder / "take.jsonl", {}
    scene.write_text(PAIR)
    performance = Performance.load(scene)
    writer = RecordingWriter(path, performance.simulation.authored, pytest.fail)
    with following(performance, writer.write):
        performance.step(0.05)
        for tick in range(1, 234):
            if tick in SENT:
                performance.send(SENT[tick])
            if tick == 101:
                scene.write_text(PAIR.replace("0.5", "0.9") + "[cast.elise]")
                performance.revise(*read_scene_and_script(scene))
            performance.step(0.1)
            moments[tick] = moment(performance)
    writer.close()
    return path, moments


@pytest.mark.slow
def test_a_playback_gives_the_same_states_and_poses(original):
    path, moments = original
    playback = Playback(read_recording(path))
    playback.step(0.05)
    for expected in moments.values():
        playback.step(0.1)
        assert_same(moment(playback), expected)
    assert playback.is_finished


@pytest.mark.slow
def test_seeking_either_way_lands_on_the_same_moment(original):
    path, moments = original
    replay = LivePlayback(read_recording(path))
    assert (replay.duration, list(replay.playback.recording.snapshots)) == (23.3, [100, 200])
    ticks = []
    replay.playback.listeners.append(ticks.append)
    replay.seek(22.45)
    assert len(ticks) == 24  # from the last snapshot that leaves springs their run-up
    for tick in (204, 100, 101, 7, 232, 200, 199, 99, 150):
        replay.seek(tick / 10 + 0.05)
        assert_same(moment(replay.playback), moments[tick])


def test_a_replay_follows_the_clock_at_its_speed_and_pauses_at_the_end(original, monkeypatch):
    now = [0.0]
    monkeypatch.setattr("greenroom.stage.wall_clock.monotonic", lambda: now[0])
    replay = LivePlayback(read_recording(original[0]), speed=2)

    def after(seconds):
        now[0] += seconds
        replay.advance()
        return round(replay.frame().time, 6), replay.paused

    assert [after(9), after(0.5)] == [(0, False), (1, False)]
    replay.toggle_pause()
    assert after(0.5) == (1, True)
    replay.seek(22)
    replay.toggle_pause()
    assert [after(0.5), after(0.5)] == [(23, False), (23.3, True)]
    replay.toggle_pause()
    assert after(0.25) == (0.5, False)
    replay.seek(-5)
    replay.stop()
    assert (after(1), replay.stopped) == ((0, False), True)


@pytest.mark.process
def test_a_killed_stage_leaves_all_but_its_last_second(tmp_path):
    scene, path = tmp_path / "scene.toml", tmp_path / "take.jsonl"
    scene.write_text(PAIR)
    with stage_process(tmp_path / "log", scene, "--headless", "--record", path) as stage, stage.connect() as wire:
        wire.send(feel())
        scene.write_text(PAIR + "[cast.elise]")
        wait_for(lambda: "elise" in wire.state()["characters"], "the edit")
        edited = wire.state()["time"]
        last = wait_for(lambda: (state := wire.state())["time"] > edited + 1.5 and state, "time to pass")
        stage.process.kill()
        stage.process.wait()
    assert read_recording(path).duration >= last["time"] - 1
    replayed = json.loads(greenroom("simulate", path, "--seconds", last["time"]).stdout)
    assert replayed == last
    assert replayed["characters"]["lisa"]["shown"]["emotion"] == "sadness"


@pytest.mark.process
def test_a_full_disk_is_reported_and_the_stage_goes_on(tmp_path):
    resource = pytest.importorskip("resource")
    if not hasattr(resource, "prlimit"):
        pytest.skip("needs a way to limit another process's files")
    path, log = tmp_path / "take.jsonl", tmp_path / "log"
    with stage_process(log, "school_gate", "--headless", "--record", path) as stage, stage.connect() as wire:
        room = path.stat().st_size + 100
        resource.prlimit(stage.process.pid, resource.RLIMIT_FSIZE, (room, room))
        wire.send({"type": "say", "character": "lisa", "text": "More than there is room for. " * 10})
        wait_for(lambda: "recording has stopped" in log.read_text(), "the report")
        wire.send(feel("elise"))
        stage.wait_until_felt("elise", "sadness")
        stage.process.send_signal(signal.SIGINT)
        assert stage.process.wait() == 0
    (finding,) = inspect([str(path)])
    assert finding.summary.startswith("ok, a recording")


def tape_after(tmp_path, accident):
    performance, reports, path = Performance.load("school_gate"), [], tmp_path / "take.jsonl"
    writer = RecordingWriter(path, performance.simulation.authored, reports.append)
    accident(path)
    with following(performance, writer.write):
        performance.step(2)
    writer.close()
    return reports


@pytest.mark.parametrize(
    ("accident", "words"),
    [
        (Path.unlink, "was deleted or replaced"),
        (lambda path: shutil.copy(__file__, path.with_name("other")).replace(path), "was deleted or replaced"),
        (lambda path: path.write_text("other words"), "another program has changed"),
    ],
)
def test_a_recording_that_is_lost_while_it_is_written_is_reported(tmp_path, accident, words):
    (report,) = tape_after(tmp_path, accident)
    assert words in report
    assert "still plays" not in report


def test_a_recording_that_is_moved_goes_on_with_a_warning(tmp_path, caplog):
    assert tape_after(tmp_path, lambda path: path.rename(tmp_path / "moved.jsonl")) == []
    assert caplog.text.count("has been moved") == 1
    assert read_recording(tmp_path / "moved.jsonl").duration == 2


def test_an_output_that_is_deleted_before_it_is_finished_is_an_error(tmp_path):
    """Traces, videos and exports are all written in this way."""
    with (
        pytest.raises(GreenroomError, match=r"trace\.csv: cannot be written"),
        replacing(tmp_path / "trace.csv") as draft,
    ):
        draft.unlink()


def test_a_disk_that_hangs_never_holds_up_the_tick(tmp_path, monkeypatch):
    performance, reports, disk = Performance.load("school_gate"), [], threading.Event()
    writer = RecordingWriter(tmp_path / "take.jsonl", performance.simulation.authored, reports.append)
    monkeypatch.setattr(writer, "_append", lambda _: disk.wait())
    monkeypatch.setattr(limits, "UNWRITTEN_ENTRIES", 3)
    with following(performance, writer.write):
        performance.step(5)
    disk.set()
    writer.close()
    assert len(reports) == 1
    assert "not keeping up" in reports[0]


def test_a_torn_last_line_is_dropped_wherever_it_is_cut(original, tmp_path):
    whole, path = original[0].read_bytes(), tmp_path / "torn.jsonl"
    for cut in (whole.index("ë".encode()) + 1, whole.index(b'"snapshot"') + 500, len(whole) - 3):
        path.write_bytes(whole[:cut])
        assert read_recording(path).ticks == json.loads(whole[:cut].split(b"\n")[-2])["tick"]
    (finding,) = inspect([str(tmp_path)])
    assert "cut short" in finding.warnings[0]


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('"format":1', '"format":2', "line 1: format 2"),
        ('{"tick":5}', '{"tick":5', "line 3: is damaged"),
        ('{"tick":5}', "[5]", "line 3: should be a table"),
        ('{"tick":10}', '{"tick":1}', "line 4: tick: goes back"),
        ('"type":"emotion"', '"type":"emote"', "line 2: events[0].type"),
        ('"default_relationship":null', '"default_relationship":"twin"', "names 'twin'"),
    ],
)
def test_check_names_the_damage(original, tmp_path, old, new, words):
    (tmp_path / "take").write_text(original[0].read_text("utf-8").replace(old, new, 1), "utf-8")
    (finding,) = inspect([str(tmp_path / "take")])
    assert words in finding.fault


def test_a_bad_snapshot_or_event_is_skipped_with_a_warning(original, tmp_path):
    text = original[0].read_text("utf-8").replace('"snapshot":"', '"snapshot":"AAAA', 1).replace('hug_self"}]', 'x"}]')
    (tmp_path / "take").write_text(text, "utf-8")
    (finding,) = inspect([str(tmp_path / "take")])
    assert ["unknown clip" in finding.warnings[0], "10 s is damaged" in finding.warnings[1]] == [True, True]
    playback = Playback(read_recording(tmp_path / "take"))
    playback.seek(12.05)
    assert_same(moment(playback), original[1][120])


@pytest.mark.process
def test_detected_emotions_and_an_actors_lines_replay_to_the_same_trace(tmp_path):
    first = greenroom("simulate", "new_girl", "--seconds", 40, "--record", "take", "--trace", "-", cwd=tmp_path)
    assert greenroom("simulate", "take", "--trace", "-", cwd=tmp_path).stdout == first.stdout != ""
    recording = read_recording(tmp_path / "take")
    lines = [event for events in recording.events.values() for event in events if event.type == "say"]
    assert {line.character for line in lines} & {member.name for member in recording.scene.cast if member.actor}
    assert any(line.confidence for line in lines)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("stage school_gate --port 0 --headless --record take.jsonl", "already exists"),
        ("simulate school_gate --record take.jsonl", "already exists"),
        ("simulate take.jsonl --trace take.jsonl", "already uses"),
        ("simulate take.jsonl --script take.jsonl", "holds its own events"),
        ("stage take.jsonl --port 0 --headless", "greenroom replay"),
        ("replay take.jsonl", "greenroom render take.jsonl"),
        ("replay take.jsonl --at 99", "ends at 23.3 s"),
    ],
)
def test_misusing_a_recording_is_explained_and_leaves_it_whole(original, command, words):
    before = original[0].read_bytes()
    done = invoke(*command.split(), cwd=original[0].parent)
    assert (done.returncode, done.stdout) == (2, "")
    assert words in done.stderr
    assert original[0].read_bytes() == before


def test_a_scene_is_not_a_recording(original):
    with pytest.raises(GreenroomError, match="is not a recording"):
        read_recording(original[0].with_name("scene.toml"))


def test_the_stored_format_1_recording_still_plays():
    path = FIXTURES / "recording-format-1.jsonl"
    (finding,) = inspect([str(path)])
    assert (finding.fault, list(finding.warnings)) == (None, [])
    stepped, sought = Playback(read_recording(path)), Playback(read_recording(path))
    stepped.step(11)
    sought.seek(11)
    for playback in (stepped, sought):
        speeches = {figure.name: figure.speech and figure.speech.text for figure in playback.frame().figures}
        assert speeches == {"lisa": None, "dave": "It will be all right.", "elise": None, "kim": None}
        assert playback.state()["characters"]["lisa"]["shown"]["emotion"] == "sadness"


def test_the_stored_format_2_snapshot_goes_on_with_its_open_line_and_what_waits_for_it():
    stage = Stage.restore((FIXTURES / "snapshot-format-2.json.gz").read_bytes())
    stage.send({"type": "more", "character": "ana", "text": "ad] Goodbye.", "end": True})
    stage.step(9)
    ended = [(each["id"], each["spoken"]) for each in stage.notices() if each["type"] == "line_ended"]
    assert ended == [("first", "No, I cannot stay with you. Goodbye."), ("reply", "Wait!"), ("late", "Oh well.")]


def test_the_stored_format_1_snapshot_still_continues():
    stage = Stage.restore((FIXTURES / "snapshot-format-1.json.gz").read_bytes())
    assert (stage.state()["time"], stage.state()["characters"]["dave"]["speaking"]) == (11, True)
    stage.step(3)
    assert stage.state()["characters"]["lisa"]["shown"]["emotion"] == "joy"
    assert np.isfinite(stage.pose().positions).all()
