import signal
import subprocess
import sys
from pathlib import Path

import av
import numpy as np
import pytest

from greenroom import GreenroomError, render
from greenroom.base.progress import Progress, ProgressDisplay
from greenroom.stage.output.render_options import Lettering, RenderOptions
from running import invoke
from waiting import PATIENCE, wait_for

SCENE = 'title = "The ladder"\ncamera = "film"\nscript = "chat.txt"\n[cast.lisa]'
CHAT = "Lisa: I went round on Tuesday, because the ladder had been in our shed since Easter. She was out, of course.\n"
HOST = """
import signal, sys, greenroom
signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job inherits none.
assert not {"numpy", "pydantic"} & set(sys.modules)
from direct.showbase.ShowBase import ShowBase
base = ShowBase(windowType="none")
print(greenroom.render(".", "python.mp4", size=(180, 320), fps=2))
base.taskMgr.step()
greenroom.render(".", "long.mp4", size=(64, 36), seconds=3000)
"""


@pytest.mark.graphics
@pytest.mark.process
def test_a_program_renders_what_the_command_does_and_an_interruption_leaves_nothing(tmp_path):
    (tmp_path / "scene.toml").write_text(SCENE)
    (tmp_path / "chat.txt").write_text(CHAT)
    host = [sys.executable, "-c", HOST]
    with subprocess.Popen(host, cwd=tmp_path, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            invoke("render", ".", "-o", "command.mp4", "--size", "180x320", "--fps", 2, cwd=tmp_path)
            wait_for(lambda: process.poll() is not None or list(tmp_path.glob(".long.*.mp4")), "the second render")
            process.send_signal(signal.SIGINT)
            printed, errors = process.communicate(timeout=PATIENCE)
        finally:
            process.kill()
    assert (printed.strip(), errors.split()[-1]) == ("python.mp4", "KeyboardInterrupt")
    assert not list(tmp_path.glob("*long*"))
    assert (tmp_path / "python.vtt").read_text() == (tmp_path / "command.vtt").read_text()
    assert (tmp_path / "python.vtt").read_text().count("<v lisa>") > 1
    ours, theirs = (frames_of(tmp_path / name) for name in ("python.mp4", "command.mp4"))
    assert np.abs(ours - theirs).mean() < 1
    assert np.median(ours[0]) < 5 < 200 < ours[0].max()  # It opens with its title on black.
    assert ours[-1].max() < 5 < 60 < ours[len(ours) // 2].mean()
    data = (tmp_path / "python.mp4").read_bytes()
    assert data.index(b"moov") < data.index(b"mdat")  # A browser can start it before it has all arrived.


def frames_of(path):
    with av.open(path) as file:
        codec = file.streams.video[0].codec_context
        assert (codec.colorspace, codec.color_primaries, codec.color_trc, codec.color_range) == (1, 1, 1, 1)
        return np.array([frame.to_ndarray(format="rgb24") for frame in file.decode(video=0)], float)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"fsp": 24}, "unknown option 'fsp'.*fps"),
        ({"fps": "fast"}, "^fps: should be a number"),
        ({"fps": 0}, "^fps: should be from"),
        ({"seconds": float("nan")}, "^seconds: "),
        ({"size": (640, 0)}, "^size: .*upright or square"),
        ({"tags": "no"}, "^tags: should be true or false"),
        ({"title": "x" * 201}, "^title: "),
        ({"subtitles": True, "bubbles": True}, "^subtitles: "),
        pytest.param({"camera": "flim"}, "^camera: .*film", marks=pytest.mark.process),
    ],
)
def test_a_bad_option_is_refused_by_its_python_name(tmp_path, options, message):
    with pytest.raises(GreenroomError, match=message):
        render("school_gate", tmp_path / "a.mp4", **options)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("is_film", "options", "drawn"),
    [
        (False, {}, {"bubbles", "tags"}),
        (False, {"bubbles": False}, {"tags"}),
        (False, {"subtitles": True}, {"subtitles"}),
        (True, {}, {"subtitles"}),
        (True, {"bubbles": True}, {"bubbles"}),
        (True, {"bubbles": False}, set()),
        (True, {"subtitles": False, "tags": True}, {"tags"}),
    ],
)
def test_the_camera_chooses_the_lettering_unless_an_option_does(is_film, options, drawn):
    lettering = RenderOptions("a", Path("a.mp4"), **options).lettering(is_film)
    assert lettering == Lettering("subtitles" in drawn, "bubbles" in drawn, "tags" in drawn)


def test_a_log_gets_few_lines_of_progress_with_the_time_left(capsys):
    now = [0.0]
    with ProgressDisplay(lambda: now[0]) as display:
        for done in range(1, 3601):
            now[0] = done / 2
            display.show(Progress("Drawing", done, 3600, "frames"))
    written = capsys.readouterr().err.splitlines()
    assert written[0] == "Drawing: 20/3600 frames, about 30 min left"
    assert len(written) < 20
