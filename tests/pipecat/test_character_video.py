"""The processor, in real Pipecat pipelines. Pipecat is imported by each test, as that takes seconds."""

import asyncio
import os
import subprocess
import sys
from contextlib import suppress

import psutil
import pytest
from PIL import Image

from greenroom import GreenroomError
from needs import lacking
from places import ROOT
from tones import hums_and_pauses
from waiting import PATIENCE, wait_for

pytestmark = [pytest.mark.process, pytest.mark.graphics]
SIZE, SCENE = (128, 128), {"cast": {"nora": {}}}


def is_drawing(process):
    """Pipecat's libraries may start processes of their own."""
    with suppress(psutil.Error):
        return "greenroom.base.worker_process" in " ".join(process.cmdline())
    return False


def new_children(before):
    return [each for each in psutil.Process().children() if each not in before and is_drawing(each)]


def test_a_reply_is_heard_whole_and_seen_and_the_end_waits_for_it():
    from pipecat.frames import frames

    from calls import RATE, calling, mouth_size, speech
    from greenroom.pipecat import CharacterVideo

    sound, before = hums_and_pauses([0.5, 0.1, 0.4], RATE), psutil.Process().children()

    async def call():
        async with calling(CharacterVideo(SCENE, size=SIZE), size=SIZE) as (worker, screen):
            await screen.shows(3)
            said = frames.TTSTextFrame("Ah, ah.", "sentence")
            await worker.queue_frames([frames.TTSStartedFrame(), *speech(sound), said, frames.TTSStoppedFrame()])
        return screen

    screen = asyncio.run(call())
    assert (screen.pcm, screen.errors) == (sound, [])
    assert [at for at, frame in screen.others if isinstance(frame, frames.TTSTextFrame)] == [len(sound)]
    assert {(frame.size, frame.format, len(frame.image)) for _, frame in screen.pictures} == {(SIZE, "RGB", 3 * 128**2)}
    mouths = [mouth_size(frame) for _, frame in screen.pictures]
    assert max(mouths[3:]) > max(mouths[:3]) + 5
    assert new_children(before) == []


def test_the_sound_outlives_the_drawing_process_and_stops_on_interruption():
    from pipecat.frames import frames

    from calls import RATE, calling, speech, until
    from greenroom.pipecat import CharacterVideo

    long, before = hums_and_pauses([1.0], RATE) * 600, psutil.Process().children()
    kept = frames.TextFrame("It must arrive.")
    kept.interruptible = False

    async def call():
        async with calling(CharacterVideo(SCENE, size=SIZE), size=SIZE) as (worker, screen):
            await screen.shows(1)
            await worker.queue_frames([*speech(long), frames.TextFrame("It is never reached."), kept])
            (drawing,) = new_children(before)
            drawing.kill()
            await until(lambda: screen.errors)
            await screen.shows(3)
            heard = len(screen.pcm)
            await until(lambda: len(screen.pcm) > heard)
            await worker.queue_frame(frames.InterruptionFrame())
            await until(lambda: screen.others)
            await screen.shows(5)
            assert screen.others == [(len(screen.pcm), kept)]
            assert long.startswith(screen.pcm)
            assert ["the sound goes on" in each.error and not each.fatal for each in screen.errors] == [True]
            (drawing,) = new_children(before)
            await worker.queue_frames(speech(long))
            await worker.cancel()
        return drawing

    drawing = asyncio.run(call())
    wait_for(lambda: drawing not in new_children(before), "the drawing process to end")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"scene": {"cast": {"a": {"hat": 1}}}}, "hat"),
        ({"scene": 3}, "a scene is a path"),
        ({"character": "norah"}, "did you mean 'nora'"),
        ({"size": (0, 10)}, "size: "),
        ({"fps": float("nan")}, "fps: "),
    ],
)
def test_a_fault_is_refused_before_any_pipeline_runs(arguments, message):
    from greenroom.pipecat import CharacterVideo

    with pytest.raises(GreenroomError, match=message):
        CharacterVideo(**arguments)


def test_without_the_extra_the_error_says_how_to_install_it():
    code = "import sys; sys.modules['pipecat'] = None; import greenroom.pipecat"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, timeout=PATIENCE)
    assert "needs the optional extra `pipecat`; run " in done.stderr


@pytest.fixture
def voice_model():
    try:
        from greenroom.stage.voices.piper_voices import model_file

        return model_file("en_US-ljspeech-medium")
    except (ImportError, GreenroomError) as error:
        return lacking(f"the extra `voices`, and a Piper voice: {error}")


@pytest.mark.models
@pytest.mark.thorough
def test_the_example_shows_pipers_speech(tmp_path, voice_model):
    """Pipecat looks for the voice in the home folder, and would download it if it were not there."""
    (tmp_path / ".cache/pipecat").mkdir(parents=True)
    (tmp_path / ".cache/pipecat/piper").symlink_to(voice_model.parent)
    command, home = [sys.executable, ROOT / "examples/pipecat_video.py"], {"HOME": str(tmp_path)}
    done = subprocess.run(
        command, cwd=tmp_path, env=os.environ | home, capture_output=True, text=True, timeout=PATIENCE
    )
    assert (done.returncode, "| ERROR" in done.stderr) == (0, False), done.stderr
    with Image.open(tmp_path / "hello.gif") as video:
        assert (video.size, video.n_frames > 1) == ((512, 512), True)
