"""A line's own sound, on its way to recordings, videos, mirrors and the window."""

import json
import os

import av
import numpy as np
import pytest

from greenroom.base import limits
from greenroom.stage import mirror
from greenroom.stage.frames.resampling import SAMPLE_RATE
from greenroom.stage.live import LiveStage
from greenroom.stage.performance import Performance
from greenroom.stage.recordings.playback import Playback
from greenroom.stage.recordings.recorder import recorded
from greenroom.stage.recordings.recording import read_recording
from running import PAIR, invoke, lines, stage_process
from tones import breaks, in_chunks, sounded, tone
from waiting import wait_for


def scene_in(folder, *script):
    (folder / "scene.toml").write_text('script = "script.jsonl"\n' + PAIR)
    (folder / "script.jsonl").write_bytes(lines(*script))
    return folder


@pytest.mark.parametrize("rate", [8000, 22_050, 24_000, 48_000])
def test_chunks_at_any_rate_join_into_the_whole_sound(tmp_path, rate):
    performance = Performance.load(scene_in(tmp_path, *in_chunks(tone(1, rate=rate), 1001, rate=rate)))
    performance.step(0.2)
    (line,) = performance.frame().sounds
    first = round(line.pieces[0][0] * SAMPLE_RATE)
    heard = np.concatenate([line.samples(start, start + 600) for start in range(first, first + SAMPLE_RATE, 600)])
    np.testing.assert_allclose(heard[50:-50], tone(1)[50:-50], atol=0.003)


def test_a_recording_holds_a_sound_once_and_plays_it_after_a_seek(tmp_path):
    say = sounded(tone(4), at=9)
    performance = Performance.load(scene_in(tmp_path, say))
    with recorded(performance, take := tmp_path / "take.jsonl"):
        performance.step(12.5)
    assert len(say["audio"]) < take.stat().st_size < 1.2 * len(say["audio"])
    playback, ticks = Playback(read_recording(take)), []
    playback.listeners.append(ticks.append)
    playback.seek(12.5)
    assert len(ticks) == 25
    assert playback.sound().lines == performance.sound().lines != ()


def test_a_mirror_that_joins_mid_line_has_the_sound(tmp_path):
    performance, copy = Performance.load(scene_in(tmp_path, sounded(tone(2)))), mirror.StageMirror()
    performance.step(1)
    copy.receive(json.loads(json.dumps(mirror.snapshot_entry(performance, paused=False))))
    copy.advance()
    assert copy.sound().lines == performance.sound().lines != ()


def test_recording_stops_when_too_much_sound_is_unwritten(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "UNWRITTEN_SOUND_BYTES", 100_000)
    live = LiveStage(performance := Performance.load(scene_in(tmp_path)))
    os.mkfifo(pipe := tmp_path / "unread")
    reader = os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)
    with live.recording(pipe):
        live.send(sounded(tone(5)))
        performance.step(1)
        os.close(reader)
    assert "not keeping up" in live.notice


@pytest.mark.graphics
def test_a_video_has_a_scripts_sound_in_step_without_voices(tmp_path):
    chunks = in_chunks(tone(3, rate=16_000), 8000, rate=16_000, at=1)
    scene = scene_in(tmp_path, *chunks, {"type": "cancel", "character": "lisa", "at": 2.5})
    options = ("--at", 0.5, "--seconds", 3, "--fps", 1, "--size", "64x36")
    assert invoke("render", scene, "-o", tmp_path / "a.mp4", *options).returncode == 0
    with av.open(tmp_path / "a.mp4") as file:
        samples = np.concatenate([frame.to_ndarray()[0] for frame in file.decode(audio=0)])
    loud = np.flatnonzero(np.abs(samples) > 0.2) / SAMPLE_RATE
    assert (loud[0], loud[-1]) == pytest.approx((0.5, 2.0), abs=0.015)
    assert np.diff(loud).max() < 0.001


@pytest.mark.process
def test_the_window_plays_chunks_without_a_break_and_without_voices(tmp_path, display):
    heard, settings = tmp_path / "heard.wav", tmp_path / "openal.conf"
    general = f"drivers = wave\nsample-type = int16\nchannels = mono\nfrequency = {SAMPLE_RATE}"
    settings.write_text(f"[general]\n{general}\n[wave]\nfile = {heard}\n")
    environment = {"DISPLAY": display.name, "ALSOFT_CONF": str(settings)}

    def unbroken_seconds():
        samples = np.frombuffer(heard.read_bytes()[100:], np.int16) / 2**15 if heard.exists() else np.zeros(0)
        return np.diff([0, *breaks(samples), len(samples)]).max() / SAMPLE_RATE

    with stage_process(tmp_path / "log", scene_in(tmp_path), **environment) as stage, stage.connect() as wire:
        wire.send(*in_chunks(tone(30, rate=22_050), 4410, rate=22_050))
        wait_for(lambda: unbroken_seconds() > 2, "two seconds of a pure tone")
