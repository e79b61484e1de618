"""The stage in a window."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from time import monotonic, sleep

from panda3d import core

from greenroom.base.errors import GreenroomError
from greenroom.bodies.crowd_bodies import crowd_bodies
from greenroom.content.appearance.looks import Look
from greenroom.stage.cameras.camera import Size
from greenroom.stage.cameras.shot_chooser import ShotChooser
from greenroom.stage.frames.crowd.colouring import COLOURINGS, TITLES
from greenroom.stage.frames.frame import Frame
from greenroom.view.gl.engine import Engine, NoDisplayError
from greenroom.view.gl.x11 import explain_a_lost_display
from greenroom.view.painter import Layers, Painter
from greenroom.view.scene.mesh_builder import MeshBuilder
from greenroom.view.window.chat import Chat
from greenroom.view.window.controls import Controls, Key
from greenroom.view.window.game_panel import GamePanel
from greenroom.view.window.player import Listening, Overloadable, Player, Seekable, Still
from greenroom.view.window.screenshots import save_screenshot
from greenroom.view.window.status_text import CHAT_HELP, CROWD_HELP, HELP, REPLAY_HELP, Help, StatusText
from greenroom.view.window.timeline import Timeline, steer
from greenroom.view.window.viewpoint import MOVES, Viewpoint

__all__ = ["NoDisplayError", "Window", "open_window"]

log = logging.getLogger("greenroom")

_SIZE, _SOFTWARE_SIZE = (1280, 720), (960, 540)
_FRAME = 1 / 60
_IDLE_FRAME = 1 / 10  # while building meshes or taking a burst of events, which need the processor more
_SHORTEST_SLEEP = 0.001  # Even a late frame sleeps this long, so that other threads get the interpreter.
_TOAST_SECONDS = 5.0


def open_window(size: Size | None = None, camera: str | None = None, panel: GamePanel | None = None) -> "Window":
    """Raises `NoDisplayError` where there is none. Call it, and `run`, on the main thread.

    `camera` is a name from `content.scenes.camera_names`, and overrides the scene's. A game's `panel` frames the view.
    """
    shot_chooser = ShotChooser(camera)
    engine = Engine.windowed(size or _SIZE, "Greenroom", software_size=size or _SOFTWARE_SIZE)
    explain_a_lost_display(engine.output.pipe)
    return Window(engine, shot_chooser, panel)


class Window:
    """The interactive window, which draws a player's frames and acts on the keyboard and mouse."""

    def __init__(self, engine: Engine, shot_chooser: ShotChooser, panel: GamePanel | None = None) -> None:
        assert isinstance(engine.output, core.GraphicsWindow)
        self._engine, self._window = engine, engine.output
        self._mesh_builder = MeshBuilder("light" if engine.software else "full")
        self._crowd_builder = MeshBuilder("light")  # Nobody waits for it: a crowd has simpler bodies meanwhile.
        self._ahead_builder = MeshBuilder(self._mesh_builder.detail)
        self._to_come: Sequence[Look] = ()
        self._last_complete: Frame | None = None
        self._painter = Painter(engine, self._mesh_builder.detail, wait=False)
        self._controls = Controls(self._window)
        self._viewpoint, self._chat, self._panel = Viewpoint(shot_chooser), Chat(), panel
        self._layers = Layers()
        self._title: str | None = None
        self._toast = "", 0.0  # and when it ends
        self._helping = self._screenshot_wanted = self._closed = False

    def show_once(self, frame: Frame) -> None:
        """Something to look at, while the caller gets ready to `run`."""
        self._show(Still(frame), None, 0.0)

    def wait_for_meshes(self, frame: Frame) -> bool:
        """Hold one frame until everyone in it can be drawn. False if the user quit first; `run` then only closes."""
        self._loop(Still(frame), None, until_built=True)
        return not self._closed

    def build_meshes_ahead(self, looks: Sequence[Look]) -> None:
        """Build these meshes once the present cast has its own, so that nobody need wait when they enter."""
        self._to_come = looks

    def run(self, player: Player, hint: str | None = None) -> None:
        """Draw until the user quits or the player stops, then close. `hint` stays in the top left corner."""
        try:
            self._loop(player, hint)
        finally:
            self.close()

    def close(self) -> None:
        self._closed = True
        self._mesh_builder.close()
        self._crowd_builder.close()
        self._ahead_builder.close()
        if self._painter.crowd:
            self._painter.crowd.close()
        self._engine.close()

    def _loop(self, player: Player, hint: str | None, until_built: bool = False) -> None:
        before = monotonic()
        try:
            while not (self._closed or player.stopped or self._window.is_closed()):
                began = monotonic()
                self._show(player, hint, began - before)
                if until_built and not self._mesh_builder.waiting:
                    return
                busy = self._mesh_builder.waiting or (isinstance(player, Overloadable) and player.in_a_burst)
                period = _IDLE_FRAME if busy else _FRAME
                sleep(max(began + period - monotonic(), _SHORTEST_SLEEP))
                before = began
        except KeyboardInterrupt:
            pass
        self._closed = True

    def _show(self, player: Player, hint: str | None, elapsed: float) -> None:
        panel = self._panel
        if not (panel and self._mesh_builder.waiting):  # A game waits for whoever is about to enter.
            player.advance()
        frame, size = player.frame(), self._engine.size
        self._mesh_builder.attend([figure.look for figure in frame.figures])
        self._crowd_builder.attend(crowd_bodies() if frame.crowd and not self._mesh_builder.waiting else ())
        self._ahead_builder.attend(() if self._mesh_builder.waiting else self._to_come)
        if panel and self._mesh_builder.waiting:
            frame = self._last_complete or frame  # Or the party would face a monster who is not there.
        elif panel:
            self._last_complete = frame
        if self._mesh_builder.failed:
            self._painter.wait_for_meshes()
        self._retitle(frame)
        self._viewpoint.follow(
            panel.arrange(size) if panel else self._viewpoint.shot_chooser.shot(frame, size), elapsed, size
        )
        timeline = Timeline(player, size) if isinstance(player, Seekable) else None
        keys, drag = self._controls.poll()
        if panel and not self._helping:
            keys, drag = panel.take(keys, drag, self._controls.pointer)
        elif panel:
            self._helping, keys = not any(key.action in ("help", "escape") for key in keys), []
        for key in keys:
            self._press(key, player, frame)
        if drag and timeline and timeline.holds(drag.start):
            timeline.seek_to(drag.at[0])
        elif drag:
            self._viewpoint.drag(drag, frame, size[1])
        camera = self._viewpoint.camera(elapsed)

        status = self._status(player)
        room = panel.stage_size if panel else size
        status_text = StatusText(room, status or hint, status is not None, player.notice, self._help(player, frame))
        bars = (
            [timeline.box] if timeline else [self._chat.box(size)] if self._chat.open else [panel.box] if panel else []
        )
        self._painter.paint(frame, camera, self._layers, status_text.boxes + bars, self._mesh_builder.waiting)
        if self._screenshot_wanted:
            self._take_screenshot()
            return
        if timeline:
            timeline.draw(self._painter.canvas)
        elif self._chat.open:
            self._chat.draw(self._painter.canvas, frame.unseen + frame.figures, size)
        elif panel:
            panel.draw(self._painter.canvas, frame, camera, size)
        status_text.draw(self._painter.canvas)
        self._engine.render()

    def _status(self, player: Player) -> str | None:
        if monotonic() < self._toast[1]:
            return self._toast[0]
        if player.paused:
            return "Paused." if self._chat.open else "Paused. Press Space to play."
        return "Dressing the cast\u2026" if self._mesh_builder.waiting else None

    def _help(self, player: Player, frame: Frame) -> Help:
        if not self._helping:
            return ()
        if self._panel:
            return self._panel.help
        own = REPLAY_HELP if isinstance(player, Seekable) else CHAT_HELP if isinstance(player, Listening) else ()
        return (*own, *(CROWD_HELP if frame.crowd else ()), *HELP)

    def _announce(self, message: str) -> None:
        self._toast = message, monotonic() + _TOAST_SECONDS

    def _retitle(self, frame: Frame) -> None:
        if frame.title != self._title:
            self._title = frame.title
            title = " - ".join(filter(None, [" ".join(frame.title.split()), "Greenroom"]))
            self._window.request_properties(core.WindowProperties(title=title))

    def _press(self, key: Key, player: Player, frame: Frame) -> None:
        if self._chat.open and isinstance(player, Listening):
            try:
                self._chat.press(key, frame.unseen + frame.figures, player)
            except GreenroomError as error:
                self._announce(str(error))
        elif key.action:
            self._act(key.action, player, frame)

    def _act(self, action: str, player: Player, frame: Frame) -> None:
        match action:
            case "escape" if self._helping:
                self._helping = False
            case "quit" | "escape":
                self._closed = True
            case "help":
                self._helping = not self._helping
            case "pause":
                self._toast = "", 0.0
                player.toggle_pause()
            case "overlay":
                self._layers = replace(self._layers, overlay=not self._layers.overlay)
            case "colouring" if frame.crowd:
                following = COLOURINGS[(COLOURINGS.index(self._layers.colouring) + 1) % len(COLOURINGS)]
                self._layers = replace(self._layers, colouring=following)
                self._announce(f"Crowd: {TITLES[following]}")
            case "chart":
                self._layers = replace(self._layers, chart=not self._layers.chart)
            case "screenshot":
                self._screenshot_wanted = True
            case "camera":
                self._announce(f"Camera: {self._viewpoint.next_camera(frame)}")
            case _ if action in MOVES:
                self._viewpoint.move(action)
            case _ if isinstance(player, Seekable):
                steer(player, action)
            case "chat" if isinstance(player, Listening):
                self._chat.open, self._helping = True, False

    def _take_screenshot(self) -> None:
        self._screenshot_wanted = False
        try:
            message = f"Saved {save_screenshot(self._engine.capture(), Path(), datetime.now())}"
            log.info("%s", message)
        except GreenroomError as error:
            message = str(error)
            log.error("%s", message)
        self._announce(message)
