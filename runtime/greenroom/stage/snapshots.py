"""A whole performance as bytes: gzipped JSON with a format version. docs/reference/python.md describes it."""

import gzip
import io
import json
import zlib
from dataclasses import asdict
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from greenroom.base import limits
from greenroom.base.errors import GreenroomError
from greenroom.base.timing import TICK_NANOSECONDS
from greenroom.content.appearance.avatar_files import verify
from greenroom.content.imported_files import MovedFileFinder, StaleFileError
from greenroom.content.protocol.events import dump_with_id, parse_stored_event
from greenroom.language.actor.talk import Talk
from greenroom.language.readings import Reading
from greenroom.simulation import snapshot
from greenroom.stage.performance import Performance
from greenroom.stage.timeline import storage
from greenroom.stage.timeline.entries import Entry
from greenroom.stage.timeline.timeline import Timeline

FORMAT = 2  # The first had three queues in place of the timeline.
_KIND = "greenroom snapshot"


def to_bytes(performance: Performance) -> bytes:
    data = {
        "kind": _KIND,
        "format": FORMAT,
        "nanoseconds": performance.nanoseconds,
        "simulation": snapshot.dump(performance.simulation, with_sound=True),
        "notices": performance.simulation.notices,
        "talk": asdict(performance.ai_actors.talk),
        "history": list(map(asdict, performance.intake.line_reader.history)),
        "script": list(map(dump_with_id, performance.script)),
        "timeline": storage.dump(performance.timeline),
        "blocks": performance.realiser.dump() if performance.plays_blocks else None,
    }
    return gzip.compress(
        json.dumps(data, separators=(",", ":"), default=str, skipkeys=True).encode(), compresslevel=6, mtime=0
    )


def from_bytes(stored: bytes, folder: Path = Path()) -> Performance:
    """Avatars and motion that have moved are looked for from `folder`."""
    data = _unpack(stored, MovedFileFinder(folder))
    if data.get("format") not in range(1, FORMAT + 1):
        raise GreenroomError("the snapshot was made by a later Greenroom; upgrade to open it")
    try:
        performance = Performance(_timeline_in(data), map(parse_stored_event, data["script"]))
        at_tick, performance.nanoseconds = performance.nanoseconds, int(data["nanoseconds"])
        if abs(performance.nanoseconds - at_tick) > TICK_NANOSECONDS:
            raise ValueError("its time and its count of ticks disagree")
        performance.ai_actors.talk = TypeAdapter(Talk).validate_python(data.get("talk", {}))
        performance.intake.line_reader.history = TypeAdapter(list[Reading]).validate_python(data.get("history", []))
        performance.simulation.notices = list(map(dict, data.get("notices", ())))
        if data.get("blocks"):
            performance.realiser.load(data["blocks"])
        for message in data.get("pending", ()):
            performance.send(message)
        performance.intake.recast()
    except StaleFileError:
        raise
    except (LookupError, TypeError, ValueError, AttributeError, OverflowError) as error:
        raise GreenroomError(f"the snapshot is damaged: {error}") from None
    verify(member.look for member in performance.simulation.model.scene.cast)
    return performance


def _timeline_in(data: dict[str, Any]) -> Timeline:
    simulation = snapshot.load(data["simulation"])
    if "timeline" in data:
        return storage.load(data["timeline"], simulation)
    timeline = storage.load_turns(data["simulation"], simulation, int(data.get("scripted_lines", 0)))  # Format 1's.
    for message in data["scheduled"]:
        timeline.add(Entry(parse_stored_event(message)))
    return timeline


def _unpack(stored: bytes, finder: MovedFileFinder) -> dict[str, Any]:
    try:
        with gzip.GzipFile(fileobj=io.BytesIO(stored)) as file:
            text = file.read(limits.SNAPSHOT_BYTES + 1)
        data = json.loads(text, object_hook=finder) if len(text) <= limits.SNAPSHOT_BYTES else None
    except (OSError, EOFError, zlib.error, ValueError, TypeError, RecursionError):
        data = None
    if not isinstance(data, dict) or data.get("kind") != _KIND:
        raise GreenroomError("this is not a Greenroom snapshot, or it is damaged; pass the bytes from Stage.snapshot()")
    return data
