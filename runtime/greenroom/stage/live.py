"""A performance that follows the wall clock and its files, shared by the window and the sockets."""

import logging
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from time import monotonic
from typing import Any

from transitions import Machine

from greenroom.base.command_lines import command_line
from greenroom.base.errors import GreenroomError
from greenroom.base.timing import NANOSECONDS, TICK, TICK_NANOSECONDS
from greenroom.content.scenes.scene import Scene
from greenroom.content.scenes.scene_files import scene_path
from greenroom.language.detector import warm_up
from greenroom.stage import file_watcher
from greenroom.stage.frames.frame import Frame
from greenroom.stage.performance import Performance, read_scene_and_script
from greenroom.stage.recordings.recorder import RecordingWriter, following
from greenroom.stage.recordings.recording import is_recording
from greenroom.stage.voices.recorded_voices import PlayingClip
from greenroom.stage.voices.synthesiser import SpeechSynthesiser
from greenroom.stage.voices.voice_gate import VoiceGate

log = logging.getLogger("greenroom")
_LONGEST_CATCH_UP = 1.0  # After a longer gap, such as a closed lid, the stage carries on from where it was.
_HEAVY = 20_000  # So large a crowd falls behind the clock, and nobody waits to draw it while another thread ticks.
_BURST = 500  # events in a tick or two
_WATCHED_SECONDS = 2.0


class LiveStage:
    """Every method may be called from any thread. Hold `lock` to use `performance` directly."""

    def __init__(
        self, scene: str | Path | Scene, script: Path | None = None, seed: int | None = None, demo: bool = False
    ) -> None:
        """In a `demo`, the script gives way to the first event that someone sends.

        A resolved `Scene` has no files to follow and takes no script or seed: the caller revises `performance`.
        """
        self._demo = demo
        self._voice_gate: VoiceGate | None = None
        self._script_dropped = False
        self._watcher: threading.Thread | None = None
        self._stop = threading.Event()
        self._folder = Path()
        self.performance = Performance.of(scene) if isinstance(scene, Scene) else self._open(scene, script, seed)
        self.lock = threading.RLock()
        self.notice: str | None = None  # Why the last save was not applied, or why recording stopped.
        self._playback = Machine(states=["ready", "playing", "paused", "stopped"], initial="ready")
        self._playback.add_transition("play", ["ready", "paused"], "playing")
        self._playback.add_transition("pause", "playing", "paused")
        self._playback.add_transition("stop", "*", "stopped")
        self._clock = monotonic()
        self._spare: Frame | None = None  # What a heavy stage shows while it is busy.
        self._watched_until = 0.0

    @property
    def paused(self) -> bool:
        return bool(self._playback.state == "paused")

    @property
    def stopped(self) -> bool:
        return self._stop.is_set()

    @property
    def in_a_burst(self) -> bool:
        return not self.paused and len(self.performance.pending) + len(self.performance.applied) >= _BURST

    def give_voices(self, synthesiser: SpeechSynthesiser) -> None:
        """Call it before the clock starts. It waits for the cast's voices to load."""
        self._voice_gate = VoiceGate(synthesiser, self._folder, self.performance)

    @contextmanager
    def recording(self, path: Path) -> Iterator[RecordingWriter]:
        """Enter it before the clock starts. The stage stops when it ends."""
        writer = RecordingWriter(path, self.performance.simulation.authored, partial(setattr, self, "notice"))
        with closing(writer), following(self.performance, writer.write):
            try:
                yield writer
            finally:
                self.stop()

    def cues(self) -> list[PlayingClip]:
        """What should be heard now."""
        with self.lock:
            if self._voice_gate is None or self._playback.state != "playing":
                return []
            self.advance()
            return self._voice_gate.cues()

    def advance(self) -> None:
        """Bring the performance up to the present. The first call starts the clock and the watching of files."""
        with self._turn() as granted:
            if not granted:
                return
            now = monotonic()
            elapsed, self._clock = now - self._clock, now
            if self._playback.state == "playing":
                self._step(elapsed)
            elif self._playback.state == "ready":
                self._playback.dispatch("play")
                if self._watcher:
                    self._watcher.start()
                threading.Thread(target=warm_up, name="detector", daemon=True).start()

    def seconds_to_next_tick(self) -> float:
        with self.lock:
            due = (self.performance.simulation.ticks + 1) * TICK_NANOSECONDS - self.performance.nanoseconds
            return TICK if self.paused else max(due / NANOSECONDS - (monotonic() - self._clock), 0.0)

    def toggle_pause(self) -> None:
        with self.lock:
            self.advance()
            if not self.stopped:
                self._playback.dispatch("play" if self.paused else "pause")

    def stop(self) -> None:
        with self.lock:
            self._playback.dispatch("stop")
            self._stop.set()

    def send(self, message: object) -> None:
        with self.lock:
            self.performance.send(message)
            if self._demo:
                self.performance.script.clear()
                self._script_dropped = True

    def state(self) -> dict[str, Any]:
        with self.lock:
            return self.performance.state()

    def frame(self) -> Frame:
        self._watched_until = monotonic() + _WATCHED_SECONDS
        with self._turn() as granted:
            if not granted and (spare := self._spare):
                return spare
            with self.lock:
                self._spare = self.performance.frame()
                return self._spare

    def _step(self, elapsed: float) -> None:
        heavy, ticks = self._is_heavy(), self.performance.simulation.ticks
        self.performance.step(min(elapsed, 2 * TICK if heavy else _LONGEST_CATCH_UP))
        if self.performance.simulation.ticks != ticks:
            self._spare = self.performance.frame() if heavy and monotonic() < self._watched_until else None

    def _is_heavy(self) -> bool:
        crowd = self.performance.simulation.model.crowd
        return crowd is not None and crowd.count >= _HEAVY

    @contextmanager
    def _turn(self) -> Iterator[bool]:
        """Holds the lock, unless the stage is heavy and another thread has it."""
        granted = self.lock.acquire(blocking=not self._is_heavy())
        try:
            yield granted
        finally:
            if granted:
                self.lock.release()

    def _open(self, scene: str | Path, script: Path | None, seed: int | None) -> Performance:
        path = scene_path(scene)
        if is_recording(path):
            raise GreenroomError(f"{scene}: is a recording; play it with `{command_line('replay', scene)}`")
        opened: list[Path] = []
        first_stamp = file_watcher.stamps([path])
        performance = Performance.of(*read_scene_and_script(path, script, seed, opened))
        arguments = (file_watcher.stamps(opened) | first_stamp, partial(self._reload, path, script, seed), self._stop)
        self._watcher = threading.Thread(target=file_watcher.watch, args=arguments, name="scene files", daemon=True)
        self._folder = path.parent
        return performance

    def _reload(self, path: Path, script_path: Path | None, seed: int | None) -> list[Path]:
        opened: list[Path] = []
        try:
            scene, script = read_scene_and_script(path, script_path, seed, opened)
            if not (scene.cast or scene.crowd) and self.performance.simulation.authored.cast:
                raise GreenroomError(f"{path}: has no cast; add a table such as [cast.lisa]")
        except GreenroomError as error:
            self.notice = str(error)
            log.error("%s\nThe stage keeps the last good scene.", error)
        else:
            with self.lock:
                self.performance.revise(scene, [] if self._script_dropped else script)
            self.notice = None
            log.info("Reloaded %s", path)
        return opened
