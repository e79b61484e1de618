"""The real window, in another process, driven by a real keyboard and mouse."""

import select
import signal
import subprocess
import sys
from ast import literal_eval
from contextlib import ExitStack, contextmanager

import numpy as np
import pytest
from PIL import Image

from caches import full_cache
from displays import changed_share, xvfb
from waiting import PATIENCE, wait_for

SCENE = 'set = "schoolyard"\n[cast.lisa]\n'
VIEWER = """
import itertools, pathlib, signal, sys, threading
from greenroom.stage.live import LiveStage
from greenroom.view.window.window import open_window

class Watched(LiveStage):
    frames = itertools.count()

    def frame(self):
        # By this frame the set has been photographed and shown, and a paused picture changes no more.
        if next(self.frames) == 12:
            pathlib.Path("settled").touch()
        return super().frame()

    def send(self, message):
        super().send(message)
        print(ascii(message), flush=True)

signal.signal(signal.SIGINT, signal.default_int_handler)  # A shell has its background jobs ignore it.
live = Watched("scene.toml")
live.toggle_pause()
threading.Thread(target=lambda: (sys.stdin.buffer.raw.read(1), live.stop()), daemon=True).start()
window = open_window((480, 270))
window.wait_for_meshes(live.frame())
window.run(live, "a hint")
print("closed", "paused" if live.paused else "not paused")
"""
REPLAY = """
import pathlib
from greenroom.stage.performance import Performance
from greenroom.view.window.window import open_window

class Player:
    duration, time, speed, paused, stopped, notice = 100.0, 50.0, 1.0, True, False, None
    held = Performance.load("scene.toml").frame()

    def advance(self):
        pathlib.Path("settled").touch()

    def frame(self):
        return self.held

    def seek(self, seconds):
        self.time = seconds
        print(seconds, self.speed, flush=True)

window = open_window((480, 270))
window.wait_for_meshes(Player.held)
window.run(Player())
"""


@contextmanager
def viewer(display, folder, program=VIEWER, scene=SCENE, **environment):
    (folder / "scene.toml").write_text(scene)
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    command = [sys.executable, "-c", program]
    with subprocess.Popen(command, cwd=folder, env=display.environment | environment, text=True, **pipes) as process:
        try:
            window = display.window()
            wait_for((folder / "settled").exists, "the picture to settle")
            wait_for(lambda: shows_lisa(display.picture(window)), "Lisa to be shown")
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
        changes_and_returns(press("Return"), press("Escape"))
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


def next_line(process):
    assert select.select([process.stdout], [], [], PATIENCE)[0], "the viewer printed nothing"
    return process.stdout.readline().strip()


@pytest.mark.thorough
def test_typed_lines_are_said_and_their_letters_fire_no_keys(display, tmp_path):
    with viewer(display, tmp_path, scene=SCENE + "[cast.dave]\n") as (process, _):
        display.xdotool("key", "Return", "Tab", "q", "space", "s", "x", "BackSpace", "Return")
        assert literal_eval(next_line(process)) == {"type": "say", "character": "dave", "text": "q s"}
        display.xdotool("type", "Lisa: so: yes")
        display.xdotool("key", "Return")
        assert literal_eval(next_line(process)) == {"type": "say", "character": "lisa", "text": "so: yes"}
        display.xdotool("key", "Escape", "q")
        assert process.wait(PATIENCE) == 0
        assert process.stdout.read() == "closed paused\n"
        assert not list(tmp_path.glob("*.png"))


def test_c_goes_round_the_cameras(display, tmp_path):
    with viewer(display, tmp_path) as (_, window):

        def differs():
            below_the_toast = (0, 60, 480, 270)
            return changed_share(still.crop(below_the_toast), display.picture(window).crop(below_the_toast))

        still = display.picture(window)
        display.xdotool("key", "c", "c")
        wait_for(lambda: differs() > 0.2, "the close-up")
        display.xdotool("key", "c")
        wait_for(lambda: differs() < 0.002, "the tableau")


def test_a_replay_is_steered_by_keys_and_by_its_timeline(display, tmp_path):
    with viewer(display, tmp_path, REPLAY) as (process, window):

        def after(*arguments):
            display.xdotool(*arguments)
            return tuple(map(float, next_line(process).split()))

        assert after("key", "l") == (55, 1)
        assert after("key", "bracketright", "Home") == (0, 1.5)
        assert after("key", *["bracketleft"] * 6, "j") == (0, 0.25)
        assert 40 < after("mousemove", "--window", window, 260, 262, "mousedown", 1)[0] < 60
        assert after("mousemove", "--window", window, 478, 100)[0] == 100
        display.xdotool("mouseup", 1)


@pytest.mark.parametrize("how", ["escape", "interrupt", "stop"])
@pytest.mark.thorough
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


@pytest.mark.thorough
def test_the_cast_appears_even_when_the_cache_cannot_be_written(display, tmp_path):
    with viewer(display, tmp_path, GREENROOM_CACHE=full_cache(tmp_path / "cache")) as (_, window):
        assert shows_lisa(display.picture(window))


def test_a_key_turns_a_crowd_to_the_colours_of_what_it_feels(display, tmp_path):
    def red_share():
        red, green, _ = np.moveaxis(np.asarray(display.picture(window), int)[:, :300], 2, 0)
        return (red > green + 80).mean()

    crowd = '[crowd]\ncount = 300\narea = [20, 14]\ncolour = "#279a94"\nemotions = { anger = 1 }\n'
    with viewer(display, tmp_path, scene=crowd) as (_, window):
        assert red_share() < 0.02
        display.xdotool("key", "e")
        wait_for(lambda: red_share() > 0.05, "the crowd to turn red")
        display.xdotool("key", "e", "e")
        wait_for(lambda: red_share() < 0.02, "its own colours")


@pytest.mark.window
@pytest.mark.thorough
def test_losing_the_display_ends_the_viewer_with_a_message(tmp_path):
    with ExitStack() as server, viewer(server.enter_context(xvfb()), tmp_path) as (process, _):
        server.close()
        assert process.wait(PATIENCE) == 1
        assert process.stderr.read() == "the connection to the display was lost\n"


def test_ctrl_c_at_the_moment_the_display_is_lost_changes_nothing(display):
    # Two calls from C with no Python between them, as when the signal comes while Panda3D draws.
    program = (
        "import _thread, functools, operator, signal\n"
        "from greenroom.view.gl import x11\nfrom greenroom.view.window import window\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\nopened = window.open_window((480, 270))\n"
        "list(map(operator.call, [_thread.interrupt_main, functools.partial(x11._HANDLER, None)]))"
    )
    done = subprocess.run([sys.executable, "-c", program], env=display.environment, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (1, "the connection to the display was lost\n")


@pytest.mark.window
@pytest.mark.thorough
def test_a_program_ends_quietly_if_the_display_goes_after_its_window_has_closed(tmp_path):
    lingering = (
        VIEWER + "import time\nsys.stdout.flush()\nwhile pathlib.Path('settled').exists():\n    time.sleep(0.05)\n"
    )
    with ExitStack() as server, viewer(server.enter_context(xvfb()), tmp_path, lingering) as (process, _):
        process.stdin.close()
        assert process.stdout.readline().startswith("closed")
        server.close()
        (tmp_path / "settled").unlink()
        assert (process.wait(PATIENCE), process.stderr.read()) == (0, "")
