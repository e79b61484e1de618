import signal
import subprocess

import av
import numpy as np
import pytest
from PIL import Image, ImageSequence

from displays import changed_share
from greenroom.stage.output.video_plan import VideoPlan
from greenroom.stage.sources import open_source
from greenroom.view.offscreen.video import write_mp4
from greenroom.view.offscreen.video_gif import write_gif
from running import COMMAND, invoke, lines
from waiting import wait_for

SCRIPT = [
    {"type": "say", "character": "<b>", "text": "1 < 2 & so\n\n--> on", "seconds": 2, "at": 0.5},
    {"type": "say", "character": "<b>", "text": "Cut off", "seconds": 9},
    {"type": "cancel", "character": "<b>", "at": 3},
]


@pytest.fixture(scope="module")
def scene(tmp_path_factory):
    folder = tmp_path_factory.mktemp("video")
    (folder / "scene.toml").write_text('script = "script.jsonl"\n[cast."<b>"]\ncharacter = "lisa"')
    (folder / "script.jsonl").write_bytes(lines(*SCRIPT))
    return folder


def moving_square(count):
    for number in range(count):
        pixels = np.zeros((64, 96, 3), np.uint8)
        pixels[..., 0], pixels[..., 2] = np.linspace(0, 255, 96), np.linspace(0, 255, 64)[:, None]
        pixels[:16, number : number + 16] = (30, 200, 2 * number)
        yield Image.fromarray(pixels)


def test_captions_are_escaped_cut_off_and_counted_from_the_start(scene):
    film = VideoPlan(open_source(str(scene)), 1, None, 10, None)
    assert (film.frame_count, film.seconds) == (40, 4)
    assert film.captions().split("\n\n") == [
        "WEBVTT",
        "00:00:00.000 --> 00:00:01.500\n<v &lt;b&gt;>1 &lt; 2 &amp; so --&gt; on",
        "00:00:01.500 --> 00:00:02.000\n<v &lt;b&gt;>Cut off\n",
    ]
    assert [frame.time for frame in film.frames()] == pytest.approx(np.arange(10, 50) / 10)


@pytest.mark.graphics
def test_an_mp4_of_a_recording_shows_what_a_picture_of_its_scene_does(scene, tmp_path):
    invoke("simulate", scene, "--record", tmp_path / "take.jsonl")
    options = ("--at", 1, "--seconds", 1, "--fps", 5, "--size", "241x135")
    done = invoke("render", "take.jsonl", "-o", "take.mp4", *options, cwd=tmp_path)
    assert (done.returncode, done.stdout) == (0, "")
    assert "5/5" in done.stderr
    invoke("render", scene, "-o", "first.png", "--at", 1, "--size", "242x136", cwd=tmp_path)
    with av.open(tmp_path / "take.mp4") as file:
        (video,) = file.streams
        assert (video.codec_context.name, video.pix_fmt, file.duration) == ("h264", "yuv420p", av.time_base)
        frames = [frame.to_image() for frame in file.decode(video)]
    assert len(frames) == 5
    assert changed_share(frames[0], Image.open(tmp_path / "first.png")) < 0.06
    assert changed_share(frames[0], frames[-1]) > 0
    with av.open(tmp_path / "take.vtt") as file:
        assert len([packet for packet in file.demux() if packet.size]) == 1


@pytest.mark.graphics
def test_a_gif_may_leave_out_bubbles_and_put_captions_elsewhere(scene, tmp_path):
    options = ("--at", 1, "--seconds", 0.25, "--size", "161x91", "--camera", "closeup:<B>")
    invoke("render", scene, "-o", "a.gif", *options, cwd=tmp_path)
    invoke("render", scene, "-o", "b.gif", *options, "--no-bubbles", "--no-tags", "--captions", "c", cwd=tmp_path)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.gif", "a.vtt", "b.gif", "c"]
    first, second = (Image.open(tmp_path / name) for name in ("a.gif", "b.gif"))
    assert (first.size, first.n_frames) == ((161, 91), 3)
    assert changed_share(first.convert("RGB"), second.convert("RGB")) > 0.02


@pytest.mark.parametrize("fps", [0.5, 12, 50])
def test_a_gif_keeps_time_and_what_is_still_does_not_flicker(tmp_path, fps):
    write_gif(tmp_path / "a.gif", moving_square(60), (96, 64), fps)
    with Image.open(tmp_path / "a.gif") as gif:
        frames = [(frame.info["duration"], frame.convert("RGB")) for frame in ImageSequence.Iterator(gif)]
    assert sum(delay for delay, _ in frames) == 60_000 / fps
    for (_, shown), drawn in zip(frames, moving_square(60), strict=True):
        assert changed_share(shown, drawn) < 0.1
        assert (np.asarray(shown)[16:] == np.asarray(frames[0][1])[16:]).all()


def test_an_mp4_keeps_its_colours_and_a_fractional_rate(tmp_path):
    write_mp4(tmp_path / "a.mp4", [Image.new("RGB", (32, 32), (200, 40, 90))] * 30, (32, 32), 29.97)
    with av.open(tmp_path / "a.mp4") as file:
        assert float(file.streams.video[0].average_rate) == pytest.approx(29.97)
        frame = next(file.decode(video=0))
    assert frame.to_ndarray(format="rgb24")[16, 16].tolist() == pytest.approx([200, 40, 90], abs=4)


@pytest.mark.graphics
@pytest.mark.process
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_render_leaves_the_old_files(scene, tmp_path, stop):
    for name in ("a.mp4", "a.vtt"):
        (tmp_path / name).write_text("good")
    command = [*COMMAND, "render", scene, "-o", "a.mp4", "--seconds", "60", "--fps", "240", "--size", "64x36"]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as process:
        wait_for(lambda: any(path.stat().st_size for path in tmp_path.glob(".*.mp4")), "the first frames")
        process.send_signal(stop)
        assert "Traceback" not in process.stderr.read()
    assert process.returncode == 130
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"a.mp4": "good", "a.vtt": "good"}


def test_a_replay_plays_in_a_window_until_it_is_closed(scene, tmp_path, display):
    invoke("simulate", scene, "--record", tmp_path / "take.jsonl", "--seconds", 90)
    command = [*COMMAND, "replay", tmp_path / "take.jsonl", "--at", "1", "--speed", "2"]
    with subprocess.Popen(command, env=display.environment, stderr=subprocess.PIPE, text=True) as process:
        try:
            window = display.window()
            first = wait_for(lambda: np.std(picture := display.picture(window)) > 10 and picture, "the first frame")
            wait_for(lambda: changed_share(first, display.picture(window)) > 0.005, "the picture to move")
            display.xdotool("key", "q")
            assert (process.stderr.read(), process.wait()) == ("", 0)
        finally:
            process.kill()
