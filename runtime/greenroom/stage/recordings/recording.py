"""A recording in memory, and its file of JSON Lines. docs/guides/recording.md describes the format."""

import base64
import json
import re
import zlib
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import chain
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from greenroom.base import limits
from greenroom.base.command_lines import command_line
from greenroom.base.errors import GreenroomError, quote
from greenroom.base.schema import Schema, at_field, validate
from greenroom.base.timing import TICKS_PER_SECOND
from greenroom.content.appearance.avatar_files import verify
from greenroom.content.imported_files import MovedFileFinder
from greenroom.content.protocol.events import Event, Piece, parse_stored_event
from greenroom.content.protocol.sounds import Sound, to_base64
from greenroom.content.scenes.scene import Scene
from greenroom.simulation import snapshot
from greenroom.stage.timeline import storage
from greenroom.stage.timeline.timeline import Timeline

FORMAT = 1
SNAPSHOT_TICKS = 10 * TICKS_PER_SECOND
_KIND = "greenroom recording"
_OPENING = re.compile(rb'(\xef\xbb\xbf)?\{.*"kind": ?"greenroom recording"')
_OPENING_BYTES = 200

Entry = dict[str, Any]  # One line of the file.


class _Entry(Schema):
    tick: Annotated[int, Field(strict=True, ge=0, le=int(limits.SECONDS) * TICKS_PER_SECOND)]
    events: tuple[Any, ...] = ()
    scene: Scene | None = None
    snapshot: str | None = None


@dataclass
class Recording:
    """A scene, with the events and edits of each tick, and snapshots from which to seek."""

    scene: Scene
    ticks: int = 0
    events: dict[int, list[Event]] = field(default_factory=dict)  # By the tick that applied them.
    edits: dict[int, list[Scene]] = field(default_factory=dict)  # By the tick that they followed.
    snapshots: dict[int, str] = field(default_factory=dict)  # Packed. Each is from before its tick's edits.
    torn: bool = False  # Its file ended in part of a line.

    @cached_property
    def sounds(self) -> dict[str, Sound]:
        """By key, for the snapshots, which leave them out. Ask only once the recording is complete."""
        events = chain.from_iterable(self.events.values())
        return {event.audio.key: event.audio for event in events if isinstance(event, Piece) and event.audio}

    @property
    def duration(self) -> float:
        return self.ticks / TICKS_PER_SECOND

    def add(self, line: object) -> None:
        entry = validate(_Entry, line)
        if entry.tick < self.ticks:
            raise GreenroomError(f"tick: goes back from {self.ticks} to {entry.tick}")
        self.ticks = entry.tick
        for number, event in enumerate(entry.events):
            self.events.setdefault(entry.tick, []).append(at_field(("events", number), parse_stored_event, event))
        if entry.scene is not None:
            self.edits.setdefault(entry.tick, []).append(entry.scene)
        if entry.snapshot is not None:
            self.snapshots[entry.tick] = entry.snapshot


def header(scene: Scene) -> Entry:
    return {"kind": _KIND, "format": FORMAT, "seed": scene.seed, "scene": snapshot.dump_scene(scene)}


def encode(entry: Entry) -> bytes:
    """Snapshots and sounds are packed here, so that a writer's thread can do it."""
    if "snapshot" in entry:
        entry = entry | {"snapshot": pack(entry["snapshot"])}
    line = json.dumps(entry, ensure_ascii=False, separators=(",", ":"), default=to_base64)
    return line.encode(errors="backslashreplace") + b"\n"


def pack(dumped: dict[str, Any]) -> str:
    return base64.b64encode(zlib.compress(json.dumps(dumped, separators=(",", ":")).encode())).decode()


def unpack(packed: str, tick: int) -> Timeline:
    """The simulation, with any lines that were waiting for their turn."""
    try:
        data = _unpacked(packed)
        timeline = storage.load_turns(data, snapshot.load(data))
    except (zlib.error, LookupError, TypeError, ValueError, AttributeError, OverflowError, RecursionError):
        timeline = None
    if timeline is None or timeline.simulation.ticks != tick:
        raise GreenroomError(f"the snapshot at {tick / TICKS_PER_SECOND:g} s is damaged")
    return timeline


def _unpacked(packed: str, finder: MovedFileFinder | None = None) -> Any:
    text = zlib.decompressobj().decompress(base64.b64decode(packed), limits.SNAPSHOT_BYTES)
    return json.loads(text, object_hook=finder)


def is_recording(path: Path) -> bool:
    """Its opening tells, whatever its name."""
    try:
        if path.is_file():
            with path.open("rb") as file:
                return bool(_OPENING.match(file.read(_OPENING_BYTES)))
    except (OSError, ValueError):
        pass
    return False


def read_recording(path: Path) -> Recording:
    finder = MovedFileFinder(path.parent)
    try:
        with path.open("rb") as file:
            if not is_recording(path):
                record = command_line("stage", "--record", "take.jsonl")
                raise GreenroomError(f"{path}: is not a recording; make one with `{record}`")
            lines = enumerate(iter(partial(file.readline, limits.SNAPSHOT_BYTES), b""), 1)
            number, line = next(lines)
            try:
                recording = _begin(_parse(line, finder))
                for number, line in lines:  # noqa: B007 - the error below names the line
                    _continue(recording, line, finder)
            except GreenroomError as error:
                fix = "" if number == 1 else "; delete this line and those after it to keep the rest"
                raise GreenroomError(f"{path}, line {number}: {error}{fix}") from None
    except OSError as error:
        raise GreenroomError(f"{path}: cannot be read: {error.strerror}") from None
    for tick, packed in recording.snapshots.items() if finder.any_moved else ():
        with suppress(zlib.error, ValueError, RecursionError):  # Playing it says that it is damaged.
            recording.snapshots[tick] = pack(_unpacked(packed, finder))
    scenes = chain([recording.scene], *recording.edits.values())
    try:
        verify(member.look for scene in scenes for member in scene.cast)
    except GreenroomError as error:
        raise GreenroomError(f"{path}: {error}") from None
    return recording


def _begin(first: Any) -> Recording:
    if first.get("format") != FORMAT:
        raise GreenroomError(f"format {quote(first.get('format'))} is not one that this Greenroom reads; upgrade it")
    return Recording(at_field(("scene",), validate, Scene, first.get("scene")))


def _continue(recording: Recording, line: bytes, finder: MovedFileFinder) -> None:
    try:
        entry = _parse(line, finder) if line.strip() else None
    except GreenroomError:
        if line.endswith(b"\n"):
            raise
        recording.torn = True
    else:
        if entry is not None:
            recording.add(entry)


def _parse(line: bytes, finder: MovedFileFinder) -> Any:
    try:
        return json.loads(line, object_hook=finder)
    except (ValueError, RecursionError):
        raise GreenroomError("is damaged, and not valid JSON") from None
