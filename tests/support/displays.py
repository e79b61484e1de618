"""A private X display for tests of the real window."""

import os
import shutil
import subprocess
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np
from PIL import ImageGrab

from needs import lacking, require_mark
from waiting import wait_for


def changed_share(first, second):
    """The share of pixels that visibly differ between two pictures of one size."""
    return float((np.abs(np.asarray(first, int) - np.asarray(second, int)).max(axis=2) > 16).mean())


@dataclass(frozen=True)
class Display:
    name: str

    @property
    def environment(self):
        return {**os.environ, "DISPLAY": self.name}

    def xdotool(self, *arguments, check=True):
        command = ["xdotool", *map(str, arguments)]
        done = subprocess.run(command, env=self.environment, capture_output=True, text=True, check=check, timeout=30)
        return done.stdout

    def window(self):
        """Waits for the viewer and gives it the keyboard and the pointer, as a window manager would."""

        def search():
            return self.xdotool("search", "--onlyvisible", "--name", "Greenroom", check=False).split()

        window = wait_for(search, "the window")[0]
        self.xdotool("windowfocus", window, "mousemove", "--window", window, 100, 100)
        return window

    def picture(self, window):
        """What the window shows, read from the screen."""
        shape = dict(line.split("=") for line in self.xdotool("getwindowgeometry", "--shell", window).split())
        x, y, width, height = (int(shape[key]) for key in ("X", "Y", "WIDTH", "HEIGHT"))
        return ImageGrab.grab((x, y, x + width, y + height), xdisplay=self.name).convert("RGB")


@contextmanager
def xvfb():
    """The server picks a free display number, so parallel tests never share one."""
    require_mark("window")
    for program in ("Xvfb", "xdotool"):
        if shutil.which(program) is None:
            lacking(program)
    reading, writing = os.pipe()
    command = ["Xvfb", "-displayfd", str(writing), "-screen", "0", "1400x900x24", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, pass_fds=[writing], stderr=subprocess.DEVNULL) as server:
        os.close(writing)
        try:
            with os.fdopen(reading) as pipe:
                number = pipe.readline().strip()
            assert number, "Xvfb did not start"
            yield Display(f":{number}")
        finally:
            server.terminate()
