"""The stage in a window."""

import logging
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from math import exp
from pathlib import Path
from time import monotonic, sleep

from panda3d import core

from greenroom.content.errors import GreenroomError
from greenroom.stage.frame import Frame
from greenroom.stage.live import LiveStage
from greenroom.view.camera import Size
from greenroom.view.chrome import Chrome
from greenroom.view.controls import Controls, Drag
from greenroom.view.dressing import Dresser
from greenroom.view.engine import Engine, NoDisplayError
from greenroom.view.framing import Orbit, Shot, tableau
from greenroom.view.painter import Layers, Painter
from greenroom.view.screenshots import save_screenshot

__all__ = ["NoDisplayError", "Window", "open_window"]

log = logging.getLogger("greenroom")

_SIZE, _SOFTWARE_SIZE = (1280, 720), (960, 540)
_FRAME = 1 / 60
_IDLE_FRAME = 1 / 10  # while the cast is being dressed, which needs the processor more
_BREATH = 0.001  # Even a late frame sleeps this long, so that other threads get the interpreter.
_TOAST_SECONDS = 5.0
_CAMERA_LAG, _REFRAMING_LAG = 0.07, 0.35
_TURNS = {"left": (-7.5, 0), "right": (7.5, 0), "up": (0, 4), "down": (0, -4)}
_ZOOM_STEP, _PAN_STEP = 1.12, 0.08
_DEGREES_PER_HEIGHT = 150


def open_window(size: Size | None = None) -> "Window":
    """Raises `NoDisplayError` where there is none. Call it, and `run`, on the main thread."""
    return Window(Engine.windowed(size or _SIZE, "Greenroom", software_size=size or _SOFTWARE_SIZE))


class Window:
    def __init__(self, engine: Engine) -> None:
        assert isinstance(engine.output, core.GraphicsWindow)
        self._engine, self._window = engine, engine.output
        self._dresser = Dresser("light" if engine.software else "full")
        self._painter = Painter(engine, self._dresser.detail, wait=False)
        self._controls = Controls(self._window)
        self._layers = Layers()
        self._orbit, self._wanted_orbit = Orbit(), Orbit()
        self._shot: Shot | None = None
        self._title: str | None = None
        self._toast = "", 0.0  # and when it ends
        self._helping = self._photographing = self._closed = False

    def run(self, live: LiveStage, hint: str | None = None) -> None:
        """Draw until the user quits or the stage stops, then close. `hint` stays in the top left corner."""
        try:
            with suppress(KeyboardInterrupt):
                before = monotonic()
                while not (self._closed or live.stopped or self._window.is_closed()):
                    began = monotonic()
                    self._show(live, hint, began - before)
                    period = _IDLE_FRAME if self._dresser.waiting else _FRAME
                    sleep(max(began + period - monotonic(), _BREATH))
                    before = began
        finally:
            self.close()

    def close(self) -> None:
        self._closed = True
        self._dresser.close()
        self._engine.close()

    def _show(self, live: LiveStage, hint: str | None, elapsed: float) -> None:
        live.advance()
        frame, size = live.frame(), self._engine.size
        self._dresser.attend([figure.look for figure in frame.figures])
        if self._dresser.failed:
            self._painter.wait_for_meshes()
        self._retitle(frame)
        wanted = tableau(frame.figures, size)
        self._shot = shot = (self._shot or wanted).blend(wanted, 1 - exp(-elapsed / _REFRAMING_LAG))
        actions, drag = self._controls.poll()
        for action in actions:
            self._act(action, live, shot)
        if drag:
            self._drag(drag, shot)
        self._orbit = self._orbit.blend(self._wanted_orbit, 1 - exp(-elapsed / _CAMERA_LAG))

        status = self._status(live)
        chrome = Chrome(size, status or hint, status is not None, live.notice, self._helping)
        self._painter.paint(frame, self._orbit.camera(shot), self._layers, chrome.boxes, self._dresser.waiting)
        if self._photographing:
            self._photograph()
        else:
            chrome.draw(self._painter.canvas)
            self._engine.render()

    def _status(self, live: LiveStage) -> str | None:
        if monotonic() < self._toast[1]:
            return self._toast[0]
        if live.paused:
            return "Paused. Press Space to play."
        return "Dressing the cast\u2026" if self._dresser.waiting else None

    def _retitle(self, frame: Frame) -> None:
        if frame.title != self._title:
            self._title = frame.title
            title = " - ".join(filter(None, [" ".join(frame.title.split()), "Greenroom"]))
            self._window.request_properties(core.WindowProperties(title=title))

    def _act(self, action: str, live: LiveStage, shot: Shot) -> None:
        match action:
            case "escape" if self._helping:
                self._helping = False
            case "quit" | "escape":
                self._closed = True
            case "help":
                self._helping = not self._helping
            case "pause":
                self._toast = "", 0.0
                live.toggle_pause()
            case "overlay":
                self._layers = replace(self._layers, overlay=not self._layers.overlay)
            case "screenshot":
                self._photographing = True
            case "reset":
                self._wanted_orbit = Orbit()
            case "closer" | "further":
                self._wanted_orbit.approach(shot, _ZOOM_STEP if action == "further" else 1 / _ZOOM_STEP)
            case "pan_left" | "pan_right":
                self._wanted_orbit.pan(shot, _PAN_STEP if action == "pan_right" else -_PAN_STEP)
            case _:
                self._wanted_orbit.turn(shot, *_TURNS[action])

    def _drag(self, drag: Drag, shot: Shot) -> None:
        height = self._engine.size[1]
        if drag.kind == "pan":
            self._wanted_orbit.pan(shot, -drag.x / height)
        else:
            self._wanted_orbit.turn(shot, -drag.x / height * _DEGREES_PER_HEIGHT, drag.y / height * _DEGREES_PER_HEIGHT)

    def _photograph(self) -> None:
        self._photographing = False
        try:
            message = f"Saved {save_screenshot(self._engine.capture(), Path(), datetime.now())}"
            log.info("%s", message)
        except GreenroomError as error:
            message = str(error)
            log.error("%s", message)
        self._toast = message, monotonic() + _TOAST_SECONDS
