"""Turning a run into a recording's entries, and writing them while it goes on."""

import logging
import os
import queue
import stat
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from greenroom.base import limits
from greenroom.base.errors import GreenroomError
from greenroom.base.files import replacing
from greenroom.base.timing import TICKS_PER_SECOND
from greenroom.content.protocol.events import Event, dump_event
from greenroom.content.scenes.scene import Scene
from greenroom.simulation import snapshot
from greenroom.stage.recordings.recording import SNAPSHOT_TICKS, Entry, encode, header
from greenroom.stage.run import Run

log = logging.getLogger("greenroom")
_MARK_TICKS = TICKS_PER_SECOND // 2
_CLOSING_SECONDS = 10.0


@contextmanager
def following(run: Run, write: Callable[[Entry], object], snapshots: bool = True) -> Iterator[None]:
    """Give `write` every entry that follows the header. Enter it before the first tick."""

    def after_tick(_: object) -> None:
        tick = run.simulation.ticks
        if run.applied:
            write({"tick": tick, "events": list(map(_stored, run.applied))})
        if snapshots and tick % SNAPSHOT_TICKS == 0:
            write({"tick": tick, "snapshot": snapshot.dump(run.simulation)})
        elif tick % _MARK_TICKS == 0 and not run.applied:
            write({"tick": tick})

    def after_edit(scene: Scene) -> None:
        write({"tick": run.simulation.ticks, "scene": snapshot.dump_scene(scene)})

    run.listeners.append(after_tick)
    run.revision_listeners.append(after_edit)
    try:
        yield
    finally:
        run.listeners.remove(after_tick)
        run.revision_listeners.remove(after_edit)
        write({"tick": run.simulation.ticks})


def _stored(event: Event) -> Entry:
    if (event.type == "say" or event.type == "more") and event.audio:
        return dump_event(event.model_copy(update={"audio": None})) | {"audio": event.audio}
    return dump_event(event)


def _sound_bytes(entry: Entry) -> int:
    return sum(len(event["audio"].wav) for event in entry.get("events", ()) if event.get("audio"))


@contextmanager
def recorded(run: Run, path: Path) -> Iterator[None]:
    """For a run that keeps no clock. The file appears only if the block succeeds."""
    check_destination(path)
    with replacing(path) as draft, draft.open("wb") as file:
        file.write(encode(header(run.simulation.authored)))
        with following(run, lambda entry: file.write(encode(entry))):
            yield


def check_destination(path: Path) -> None:
    """A recording cannot be made again, so it never takes the place of anything."""
    try:
        if path.is_dir():
            raise GreenroomError(f"{path}: is a folder; give a file name")
        if path.is_file() and path.stat().st_size:
            raise GreenroomError(f"{path}: already exists, and a recording never replaces a file; choose another name")
        if not os.path.lexists(path):
            path.touch(exist_ok=False)
            path.unlink()
    except OSError as error:
        raise _unwritable(path, error) from None


def _unwritable(path: Path, error: OSError) -> GreenroomError:
    reason = error.strerror if os.path.isdir(path.parent) else f"there is no folder {path.parent}"  # noqa: PTH112
    return GreenroomError(f"{path}: cannot be written: {reason}")


class RecordingWriter:
    """A recording's file. `write` never waits: a thread hands each entry to the system, where it outlives a kill."""

    def __init__(self, path: Path, scene: Scene, on_failure: Callable[[str], None]) -> None:
        check_destination(path)
        self._path, self._on_failure = path, on_failure
        self._entries: queue.SimpleQueue[Entry | None] = queue.SimpleQueue()
        self._written = 0  # bytes
        self._sound_given = self._sound_written = 0  # bytes; each is counted by one thread
        self.failed = False
        try:
            self._file = path.open("ab", buffering=0)
        except OSError as error:
            raise _unwritable(path, error) from None
        try:
            self._append(header(scene))
            opened = os.fstat(self._file.fileno())
        except OSError as error:
            with suppress(OSError), self._file:
                self._file.truncate(0)  # So that the name can be used again.
            raise _unwritable(path, error) from None
        self._is_named_file = stat.S_ISREG(opened.st_mode) and opened.st_nlink > 0  # and not a pipe or a device
        self._has_moved = False
        self._thread = threading.Thread(target=self._drain, name="recording", daemon=True)
        self._thread.start()

    def write(self, entry: Entry) -> None:
        unwritten_sound = self._sound_given - self._sound_written
        if self._entries.qsize() >= limits.UNWRITTEN_ENTRIES or unwritten_sound > limits.UNWRITTEN_SOUND_BYTES:
            self._fail("the disk is not keeping up")
        if not self.failed:
            self._sound_given += _sound_bytes(entry)
            self._entries.put(entry)

    def close(self) -> None:
        self._entries.put(None)
        self._thread.join(_CLOSING_SECONDS)
        if self._thread.is_alive():
            self._fail("the disk does not answer")

    def _drain(self) -> None:
        try:
            with self._file:
                while (entry := self._entries.get()) is not None:
                    if loss := self._loss():
                        self._fail(loss, "")
                        return
                    self._append(entry)
                    self._sound_written += _sound_bytes(entry)
        except OSError as error:
            self._fail(str(error.strerror))

    def _loss(self) -> str | None:
        """The system goes on taking writes for a file that has gone."""
        if not self._is_named_file:
            return None
        now = os.fstat(self._file.fileno())
        if now.st_nlink == 0:
            return "the file was deleted or replaced"
        if now.st_size != self._written:
            return "another program has changed the file"
        if not (self._has_moved or self._path.exists()):  # A file manager deletes by moving to the bin.
            self._has_moved = True
            log.warning("%s: has been moved; recording goes on in the moved file", self._path)
        return None

    def _append(self, entry: Entry) -> None:
        rest = memoryview(encode(entry))
        self._written += len(rest)
        while rest:
            rest = rest[self._file.write(rest) :]

    def _fail(self, reason: str, outcome: str = " What it holds so far still plays.") -> None:
        if not self.failed:
            self.failed = True
            message = f"{self._path}: recording has stopped: {reason}.{outcome}"
            log.error("%s", message)
            self._on_failure(message)
