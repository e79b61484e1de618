"""The real window, in another process, driven by a real keyboard and mouse."""

import signal
import subprocess
import sys
from contextlib import contextmanager

import numpy as np
import pytest
from PIL import Image

from displays import PATIENCE, changed_share, wait_for, xvfb

SCENE = 'set = "schoolyard"\n[cast.lisa]\n'
VIEWER = """
import sys, threading
from greenroom.stage.live import LiveStage
from greenroom.view.window import open_window
live = LiveStage("scene.toml")
live.toggle_pause()
threading.Thread(target=lambda: (sys.stdin.buffer.raw.read(1), live.stop()), daemon=True).start()
open_window((480, 270)).run(live, "a hint")
print("closed", "paused" if live.paused else "not paused")
"""


@pytest.fixture(scope="module")
def display():
    with xvfb() as started:
        yield started


@contextmanager
def viewer(display, folder, **environment):
    (folder / "scene.toml").write_text(SCENE)
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    command = [sys.executable, "-c", VIEWER]
    with subprocess.Popen(command, cwd=folder, env=display.environment | environment, text=True, **pipes) as process:
        try:
            window = display.window()
            wait_for(lambda: shows_lisa(display.picture(window)), "Lisa to be dressed")
            yield process, window
        finally:
            process.kill()


def shows_lisa(picture):
    """Nothing else in the yard is as teal as her jumper."""
    red, green, blue = np.moveaxis(np.asarray(picture, int), 2, 0)
    return ((green > red + 70) & (blue > red + 60) & (green >= blue)).mean() > 0.002


def test_keys_mouse_resizing_and_a_broken_save_each_change_the_picture(display, tmp_path):
    with viewer(display, tmp_path) as (process, window):
        still = display.picture(window)

        def changes_and_returns(action, undo, least=0.02):
            action()
            wait_for(lambda: changed_share(still, display.picture(window)) > least, "the picture to change")
            undo()
            wait_for(lambda: changed_share(still, display.picture(window)) < 0.002, "the picture to return")

        def press(key):
            return lambda: display.xdotool("key", key)

        def drag():
            display.xdotool("mousedown", 1)
            wait_for(
                lambda: (
                    display.xdotool("mousemove_relative", 3, 0) or changed_share(still, display.picture(window)) > 0.1
                ),
                "the drag",
            )
            display.xdotool("mouseup", 1)

        def save(text):
            return lambda: (tmp_path / "scene.toml").write_text(text)

        changes_and_returns(press("h"), press("Escape"))
        changes_and_returns(press("o"), press("o"))
        changes_and_returns(press("Left"), press("Right"))
        changes_and_returns(press("plus"), press("minus"))
        changes_and_returns(press("d"), press("a"))
        changes_and_returns(lambda: display.xdotool("click", 5), press("r"))
        changes_and_returns(drag, press("r"))
        changes_and_returns(save(SCENE + "oops"), save(SCENE))

        display.xdotool("windowsize", window, 300, 400, "sleep", 0.5)
        wait_for(lambda: shows_lisa(display.picture(window)), "the new size")
        display.xdotool("key", "s")
        wait_for(lambda: list(tmp_path.glob("greenroom-*.png")), "the screenshot")
        display.xdotool("key", "space", "q")
        assert process.wait(PATIENCE) == 0
        assert process.stdout.read() == "closed not paused\n"
        with Image.open(next(tmp_path.glob("greenroom-*.png"))) as screenshot:
            assert screenshot.size == (300, 400)
            assert shows_lisa(screenshot)


@pytest.mark.parametrize("how", ["escape", "interrupt", "stop"])
def test_the_window_closes_cleanly(display, tmp_path, how):
    with viewer(display, tmp_path) as (process, _):
        if how == "escape":
            display.xdotool("key", "Escape")
        elif how == "interrupt":
            process.send_signal(signal.SIGINT)
        else:
            process.stdin.close()
        assert process.wait(PATIENCE) == 0
        assert process.stdout.read().startswith("closed")
        assert process.stderr.read() == ""


def test_the_cast_appears_even_when_the_cache_cannot_be_written(display, tmp_path):
    with viewer(display, tmp_path, GREENROOM_CACHE=str(tmp_path / "scene.toml" / "cache")) as (_, window):
        assert shows_lisa(display.picture(window))
