"""A scene's files, read again whenever one of them is saved."""

import logging
import threading
from collections.abc import Callable
from pathlib import Path

from greenroom.base.command_lines import command_line
from greenroom.base.errors import GreenroomError
from greenroom.content.protocol.events import Event
from greenroom.content.scenes.scene import Scene
from greenroom.content.scenes.scene_files import scene_path
from greenroom.stage.file_watcher import stamps, watch
from greenroom.stage.loading import read_scene_and_script
from greenroom.stage.recordings.recording import is_recording

log = logging.getLogger("greenroom")


class WatchedScene:
    """A scene and its script, as last read without a fault."""

    def __init__(self, name: str | Path, script: Path | None, seed: int | None, part: str | None = None) -> None:
        self.path = scene_path(name)
        if is_recording(self.path):
            raise GreenroomError(f"{name}: is a recording; play it with `{command_line('replay', name)}`")
        self._script_path, self._seed, self._part = script, seed, part
        opened: list[Path] = []
        first_stamp = stamps([self.path])
        self.scene, self.script = read_scene_and_script(self.path, script, seed, opened, part=part)
        self._known = stamps(opened) | first_stamp

    def watch(
        self, on_read: Callable[[Scene, list[Event]], None], on_fault: Callable[[str], None], stop: threading.Event
    ) -> None:
        """Returns once `stop` is set."""

        def reload() -> list[Path]:
            opened: list[Path] = []
            try:
                self._read(opened)
            except GreenroomError as error:
                on_fault(str(error))
                log.error("%s\nThe stage keeps the last good scene.", error)
            else:
                on_read(self.scene, self.script)
                log.info("Reloaded %s", self.path)
            return opened

        watch(self._known, reload, stop)

    def _read(self, opened: list[Path]) -> None:
        scene, script = read_scene_and_script(self.path, self._script_path, self._seed, opened, part=self._part)
        if self.scene.cast and not (scene.cast or scene.crowd):
            raise GreenroomError(f"{self.path}: has no cast; add a table such as [cast.lisa]")
        self.scene, self.script = scene, script
