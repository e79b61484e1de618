import logging
import os
import signal
import subprocess
import sys
from concurrent.futures import wait
from dataclasses import replace
from pathlib import Path

import av
import numpy as np
import pytest

from bml_blocks import Sender, block
from greenroom import GreenroomError, Stage
from greenroom.base import limits
from greenroom.content.animation.faces import FACE, faces
from greenroom.content.appearance.looks import Look
from greenroom.content.protocol.events import Say
from greenroom.content.psychology.vocabulary import Vocabulary
from greenroom.content.scenes.scene import Member
from greenroom.stage.loading import read_scene_and_script
from greenroom.stage.output.video_plan import VideoPlan
from greenroom.stage.performance import Performance
from greenroom.stage.recordings.live_playback import LivePlayback
from greenroom.stage.recordings.recorder import following
from greenroom.stage.recordings.recording import Recording, read_recording
from greenroom.stage.sources import open_source
from greenroom.stage.voices.clause_voices import clause_end
from greenroom.stage.voices.live_voices import LiveVoices
from greenroom.stage.voices.recorded_voices import RecordedVoices
from greenroom.stage.voices.synthesiser import SpeechSynthesiser
from greenroom.stage.voices.visemes import visemes_of
from greenroom.stage.voices.voice_choice import HIGHER, LOWER, Voice, VoiceChooser
from greenroom.stage.voices.voice_clips import SAMPLE_RATE
from needs import lacking
from running import greenroom, lines, stage_process
from tones import in_chunks, sounded, tone
from waiting import wait_for

JOHN = Voice(LOWER)
LONG = "This is a rather long line, which goes on for a good while before it comes to its end."


@pytest.fixture(scope="module")
def synthesiser():
    try:
        opened = SpeechSynthesiser()
    except GreenroomError:
        lacking("the extra `voices`")
    with opened:
        if error := opened.order(JOHN, None).exception():
            lacking(f"a Piper voice: {error}")
        yield opened


def say(character, text, **more):
    return {"type": "say", "character": character, "text": text, "emotion": "neutral", **more}


def scene_in(folder, *script, voice=LOWER):
    cast = f"[cast.dave]\nvoice = '{voice}'\n[cast.frank]\n"
    (folder / "scene.toml").write_text(f'script = "script.jsonl"\n{cast}')
    (folder / "script.jsonl").write_bytes(lines(*script))
    return folder


def prompted(synthesiser, folder, patient=False):
    performance, applied = Performance.load(scene_in(folder)), []
    LiveVoices(synthesiser, folder, performance, patient)
    performance.listeners.append(lambda _: applied.extend(performance.applied))
    return performance, applied


def speech_worker(synthesiser):
    (worker,) = synthesiser._pool._workers
    return worker


def step_until(performance, condition):
    wait_for(lambda: performance.step(0.1) or condition(), "the lines")


def onsets(samples, rate):
    """The seconds at which sound starts after a silence."""
    loud = np.flatnonzero(np.abs(samples) > 0.02)
    return (loud[np.diff(loud, prepend=-rate) > 0.6 * rate] / rate).tolist()


def pitch(take):
    samples = take.samples().astype(float)
    windows = samples[: len(samples) // 1200 * 1200].reshape(-1, 1200)
    loud = windows[windows.std(axis=1) > windows.std()]
    return np.median([SAMPLE_RATE / (80 + np.correlate(each, each, "full")[1279:1600].argmax()) for each in loud])


def test_stress_marks_lead_into_their_vowel_and_spaces_hold_a_shape():
    phonemes = zip("^m\u02c8\u0251\u02d0 p.$", [0.1] * 9, strict=True)
    assert visemes_of(phonemes) == ((0, "rest"), (0.1, "mbp"), (0.2, "aa"), (0.6, "mbp"), (0.7, "rest"))


def test_default_voices_are_distinct_and_do_not_change_as_the_cast_does():
    scene, _ = read_scene_and_script("school_gate")
    casting, again = VoiceChooser(Path()), VoiceChooser(Path())
    voices = [casting.voice(member) for member in scene.cast]
    assert len(set(voices)) == 5
    assert [voice.model for voice in voices] == [LOWER, HIGHER, HIGHER, LOWER, HIGHER]
    again.admit(scene)
    again.voice(Member(name="kim", look=scene.cast[0].look))
    assert [again.voice(member) for member in reversed(scene.cast)] == voices[::-1]


def test_a_boy_has_a_higher_voice_than_a_woman_and_an_elder_a_slower_one_than_when_younger():
    def voice(**look):
        return VoiceChooser(Path()).voice(Member(name="kim", look=Look(**look)))

    boy, woman = voice(age="child"), voice(age="adult", lashes=True)
    assert boy.model == woman.model
    assert boy.pitch > 1.2 * woman.pitch
    assert voice(age="elder").pace < voice(age="adult").pace


def test_only_an_authored_scene_can_name_a_voice_file():
    scene, _ = read_scene_and_script("school_gate")
    member = scene.cast[0].model_copy(update={"voice": "mine.onnx"})
    with pytest.raises(GreenroomError, match="a join cannot name a file"):
        Performance.of(scene).send({"type": "join", "character": "kim", "voice": "mine.onnx"})
    casting = VoiceChooser(Path("play"))
    casting.admit(scene.model_copy(update={"cast": (member,)}))
    assert casting.voice(member).model == str(Path("play/mine.onnx").absolute())


@pytest.mark.thorough
def test_a_take_is_cached_and_is_the_same_when_made_again(synthesiser):
    first = synthesiser.order(JOHN, LONG).result()
    sound, inode = first.samples(), Path(first.file).stat().st_ino
    assert synthesiser.order(JOHN, LONG).result() == first
    assert Path(first.file).stat().st_ino == inode
    Path(first.file).write_bytes(b"damaged")
    assert synthesiser.order(JOHN, LONG).result() == first
    np.testing.assert_array_equal(first.samples(), sound)


def test_the_mouth_is_open_when_the_sound_is_loud(synthesiser):
    take = synthesiser.order(Voice(LOWER, pitch=1.17), "Mama. Papa, are you far apart? Bye bye.").result()
    starts, names = zip(*take.visemes, strict=True)
    assert set(names) <= faces().visemes.keys()
    shape = np.array(names)[np.searchsorted(starts, np.arange(len(take.samples())) / SAMPLE_RATE, "right") - 1]
    loudness = {name: take.samples()[shape == name].std() for name in ("aa", "mbp", "rest")}
    assert loudness["aa"] > loudness["mbp"]
    assert loudness["aa"] > 5 * loudness["rest"]


def test_pitch_changes_the_voice_and_a_short_slot_hurries_it(synthesiser):
    plain, high = (synthesiser.order(voice, LONG).result() for voice in (JOHN, Voice(LOWER, pitch=1.17)))
    assert pitch(high) / pitch(plain) == pytest.approx(1.17, abs=0.06)
    assert high.seconds == pytest.approx(plain.seconds, rel=0.1)
    assert synthesiser.order(JOHN, LONG, plain.seconds * 0.8).result().visemes[-1][0] <= plain.seconds * 0.8


@pytest.mark.parametrize("text", ["", "...", "[[ x", "\U0001f600 \u4f60\u597d", "a"])
def test_odd_text_is_spoken_or_silent(synthesiser, text):
    take = synthesiser.order(JOHN, text).result()
    assert bool(take.visemes) == bool(len(take.samples()))


def test_a_held_line_keeps_its_order_and_does_not_hold_up_others(synthesiser, tmp_path):
    performance, applied = prompted(synthesiser, tmp_path)
    os.kill(speech_worker(synthesiser).process.pid, signal.SIGSTOP)
    try:
        performance.send(say("dave", "First of all."))
        performance.send({"type": "emotion", "character": "dave", "emotion": "joy"})
        performance.send({"type": "emotion", "character": "frank", "emotion": "fear"})
        performance.send(say("frank", "Never said."))
        performance.send({"type": "cancel", "character": "frank"})
        performance.send(say("frank", "My own speech.", visemes=[[0, "aa"], [1, "rest"]]))
        performance.step(1)
        assert [(event.type, event.character) for event in applied] == [("emotion", "frank"), ("cancel", "frank")]
    finally:
        os.kill(speech_worker(synthesiser).process.pid, signal.SIGCONT)
    step_until(performance, lambda: len(applied) == 5)
    line, feeling, own = applied[2:]
    assert (line.text, feeling.emotion, own.visemes) == ("First of all.", "joy", ((0, "aa"), (1, "rest")))
    assert line.seconds > line.visemes[-1][0] > 0.5


@pytest.mark.thorough
def test_a_worker_that_hangs_or_dies_costs_a_silent_line_and_a_warning(synthesiser, tmp_path, caplog, monkeypatch):
    monkeypatch.setattr(logging.getLogger("greenroom"), "propagate", True)
    performance, applied = prompted(synthesiser, tmp_path)
    os.kill(speech_worker(synthesiser).process.pid, signal.SIGSTOP)
    performance.send(say("dave", "Too slow."))
    performance.step(limits.VOICE_WAIT_SECONDS + 2)
    speech_worker(synthesiser).process.kill()
    wait([synthesiser.order(JOHN, None), synthesiser.order(JOHN, None)])
    worker = speech_worker(synthesiser)
    os.kill(worker.process.pid, signal.SIGSTOP)
    performance.send(say("dave", "Lost."))
    performance.send(say("dave", "Back again."))
    performance.step(0.1)
    wait_for(lambda: worker.unanswered, "the line to reach the worker")
    worker.process.kill()
    monkeypatch.setattr(limits, "VOICE_WAIT_SECONDS", 1000)
    step_until(performance, lambda: len(applied) == 3)
    assert [bool(event.visemes) for event in applied] == [False, False, True]
    assert ["took too long" in caplog.messages[0], "process stopped" in caplog.messages[1]] == [True, True]


def test_a_silent_recording_is_dubbed_without_changing_its_timing(synthesiser, tmp_path):
    performance = Performance.load(scene_in(tmp_path, say("dave", "Hello there.", at=0.5)))
    recording = Recording(performance.simulation.authored)
    with following(performance, recording.add, snapshots=False):
        performance.step(30)
    plain, dubbed = (
        LivePlayback(recording),
        LivePlayback(recording, recorded_voices=RecordedVoices(synthesiser, tmp_path, recording)),
    )
    dubbed.advance()
    (cue,) = wait_for(lambda: dubbed.seek(0.8) or dubbed.sound().lines, "the line")
    assert (cue.character, cue.began) == ("dave", 5)
    dubbed.toggle_pause()
    assert dubbed.sound() is None
    for replay in (plain, dubbed):
        replay.seek(0.8)
    assert dubbed.frame().figures == plain.frame().figures
    assert dubbed.frame().faces[0, FACE["mouth_open"]] != plain.frame().faces[0, FACE["mouth_open"]]


def more(text="", **fields):
    return {"type": "more", "character": "dave", "text": text, **fields}


@pytest.mark.parametrize(
    ("text", "clause"),
    [
        ("Well, I asked Dr. Lee, and", "Well, I asked Dr. Lee,"),
        ("Yes. No", "Yes."),
        ("... it costs 1,250 or 3.", None),
        ("word " * 50, ("word " * 40).strip()),
    ],
)
def test_a_clause_ends_where_a_speaker_could_pause(text, clause):
    assert clause_end(text) == (clause and len(clause))


def test_streamed_text_is_one_line_that_is_spoken_a_clause_at_a_time(synthesiser, tmp_path):
    performance, applied = prompted(synthesiser, tmp_path, patient=True)
    notices = []
    performance.listeners.append(notices.extend)
    performance.send(say("dave", "Good morning to", open=True, id=1))
    performance.step(0.5)
    line = performance.simulation.lines.speaking["dave"]
    assert not line.pieces.visemes
    performance.send(more(" you, my fri"))
    performance.step(0.2)
    assert (line.say.text, len(line.pieces.sounds)) == ("Good morning to you,", 1)
    performance.send(more("end. And then"))
    performance.step(4)  # The sender stalls.
    assert line.say.text == "Good morning to you, my friend. And then"
    performance.send(more(" goodbye", end=True))
    performance.step(0.3)
    assert performance.sound().lines
    assert len(line.pieces.word_times) == 9
    performance.step(2)
    clauses = [event.text for event in applied if event.type == "more" and event.audio]
    assert clauses == ["Good morning to you,", " my friend.", " And then", " goodbye"]
    assert [each["spoken"] for each in notices if each["type"] == "line_ended"] == ["".join(clauses)]


def test_a_line_with_its_own_sound_is_neither_voiced_nor_dubbed(synthesiser, tmp_path):
    first, *rest = in_chunks(tone(0.6), 7200, "dave", at=4)
    script = (
        sounded(tone(0.5), "dave", text="Mine."),
        say("dave", "Mine as well", open=True, at=2),
        more(".", audio=first["audio"], end=True, at=2.3),
        first | {"text": "And mine."},
        *rest,
        say("dave", "But this one", open=True, at=6),
        more(" is yours.", end=True),
    )
    performance = Performance.load(scene_in(tmp_path, *script))
    silent = Recording(performance.simulation.authored)
    with following(performance, silent.add, snapshots=False):
        performance.step(9)
    source = open_source(str(tmp_path))
    for each in (source, replace(source, recording=silent)):
        *own, ours = [sound.sound.seconds for sound in VideoPlan(each, 0, 9, 1, synthesiser).sounds()]
        assert own == pytest.approx([0.5, 0.3, 0.3, 0.3])
        assert ours > 0.8


@pytest.mark.thorough
def test_a_voice_may_be_a_file_beside_the_scene(synthesiser, tmp_path):
    from greenroom.stage.voices.piper_voices import model_file

    source = open_source(str(scene_in(tmp_path, say("dave", "Hello."), voice="mine.onnx")))
    with pytest.raises(GreenroomError, match=r"cast.dave.voice: .*mine.onnx: is not there"):
        VideoPlan(source, 0, 1, 1, synthesiser)
    for ending in ("", ".json"):
        (tmp_path / f"mine.onnx{ending}").symlink_to(f"{model_file(LOWER)}{ending}")
    (sound,) = VideoPlan(source, 0, 1, 1, synthesiser).sounds()
    assert sound.sound.seconds == pytest.approx(synthesiser.order(JOHN, "Hello.").result().seconds)


def test_sound_in_an_mp4_starts_with_its_line_and_stops_on_cancel(synthesiser, tmp_path):
    script = (
        say("dave", "Are you there?", at=1),
        say("dave", LONG, at=4),
        {"type": "cancel", "character": "dave", "at": 5},
    )
    options = ("--voices", "--at", 0.5, "--seconds", 6, "--fps", 1.5, "--size", "64x36")
    assert greenroom("render", scene_in(tmp_path, *script), "-o", tmp_path / "a.mp4", *options).returncode == 0
    with av.open(tmp_path / "a.mp4") as file:
        assert file.streams.audio[0].codec_context.name == "aac"
        frames = list(file.decode(audio=0))
    samples = np.concatenate([frame.to_ndarray()[0] for frame in frames])
    leads = [
        onsets(synthesiser.order(JOHN, text).result().samples() / 2**15, SAMPLE_RATE)[0]
        for text in ("Are you there?", LONG)
    ]
    assert max(leads) < 0.15
    assert frames[0].time == 0
    assert onsets(samples, SAMPLE_RATE) == pytest.approx([0.5 + leads[0], 3.5 + leads[1]], abs=0.02)
    assert np.abs(samples[round(4.55 * SAMPLE_RATE) :]).max() < 0.005


@pytest.mark.thorough
def test_a_live_stage_is_heard_records_its_timings_and_refuses_a_voice_file(synthesiser, tmp_path, display):
    heard, settings, take = tmp_path / "heard.wav", tmp_path / "openal.conf", tmp_path / "take.jsonl"
    settings.write_text(f"[general]\ndrivers = wave\nsample-type = int16\n[wave]\nfile = {heard}\n")
    environment = {"DISPLAY": display.name, "ALSOFT_CONF": str(settings)}

    def loudest_lately():
        return np.abs(np.frombuffer(heard.read_bytes()[-40_000:], np.int16).astype(int)).max()

    speech = synthesiser.order(JOHN, text := f"{LONG} " * 5).result()
    arguments = (scene_in(tmp_path), "--voices", "--record", take)
    with stage_process(tmp_path / "log", *arguments, **environment) as stage, stage.connect() as wire:
        wire.send({"type": "join", "character": "kim", "voice": "mine.onnx", "id": 1})
        assert "cannot name a file" in wire.read()["message"]
        window = display.window()
        wire.send(say("dave", text))
        wait_for(lambda: heard.stat().st_size > 80_000 and loudest_lately() > 1000, "speech")
        display.xdotool("windowfocus", window, "key", "space")
        wait_for(lambda: loudest_lately() < 3 and wire.state()["time"] == wire.state()["time"], "a silent pause")
        assert wire.state()["characters"]["dave"]["speaking"]
        display.xdotool("key", "space")
        wait_for(lambda: loudest_lately() > 1000, "speech again")
        wire.send({"type": "cancel", "character": "dave"})
        wait_for(lambda: not wire.state()["characters"]["dave"]["speaking"], "the cancel")
        cancelled = heard.stat().st_size
        wait_for(lambda: heard.stat().st_size > cancelled + 200_000, "a second more")
        assert loudest_lately() < 3
    (line,) = [event for events in read_recording(take).events.values() for event in events if isinstance(event, Say)]
    assert line.visemes == speech.visemes
    assert line.seconds > speech.seconds


@pytest.mark.process
def test_no_sound_device_is_only_a_warning():
    code = "from greenroom.view.window.audio import sounding\nwith sounding(list, expects_sound=True): print('went on')"
    environment = os.environ | {"ALSOFT_DRIVERS": "absent"}
    done = subprocess.run([sys.executable, "-c", code], env=environment, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "went on\n")
    assert done.stderr.startswith("No sound device")


@pytest.mark.process
def test_without_the_extra_voices_says_how_to_install_it(tmp_path):
    code = "import sys; sys.modules['piper'] = None; from greenroom.cli import main; main()"
    command = [sys.executable, "-c", code, "render", "school_gate", "-o", "a.mp4", "--voices"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, list(tmp_path.iterdir())) == (2, [])
    assert "pip install" in done.stderr
    assert "[voices]" in done.stderr


def test_a_voice_carries_the_emotion_in_its_pace_pitch_and_loudness(synthesiser):
    voices = (JOHN.feeling(Vocabulary().pad(label), 0.7) for label in ("sadness", "neutral", "anger"))
    clips = [synthesiser.order(voice, "I did not expect to see you here.").result() for voice in voices]
    for measure in (pitch, lambda clip: 1 / clip.seconds, lambda clip: clip.samples().std()):
        sad, neutral, angry = map(measure, clips)
        assert 1.02 * sad < neutral < angry / 1.02


def test_a_clip_times_every_word_even_where_a_number_is_said_as_several(synthesiser):
    clip = synthesiser.order(JOHN, "Pay 1,275 to my mum").result()
    pay, number, to, _, mum = clip.word_times
    assert pay < 0.2
    assert to - number > 1
    assert min(abs(start - mum) for start, shape in clip.visemes if shape == "mbp") < 0.05


def test_a_voice_keeps_to_the_words_of_a_bml_block_and_is_ready_on_time(synthesiser, tmp_path):
    performance, applied = prompted(synthesiser, tmp_path)
    words = 'Look over there, and then come <sync id="m"/>with me.'
    sender = Sender(Stage(performance), block(f'<speech id="s" start="1" end="5">{words}</speech>'))
    performance.step(0.2)
    synthesiser.order(JOHN, None).result()  # Orders are met in turn.
    performance.step(2)
    assert sender.passed["b:s:start"] == pytest.approx(sender.passed["b:start"] + 1)
    assert applied[0].audio
    assert 1 + applied[0].word_times[6] == pytest.approx(sender.predicted["s:m"], abs=0.35)
