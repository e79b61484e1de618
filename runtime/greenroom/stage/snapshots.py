"""A whole performance as bytes: gzipped JSON with a format version. docs/reference/python.md describes it."""

import gzip
import io
import json
import zlib
from collections import deque
from dataclasses import asdict
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from greenroom.base import limits
from greenroom.base.errors import GreenroomError
from greenroom.base.timing import TICK_NANOSECONDS
from greenroom.content.appearance.avatar_files import verify
from greenroom.content.imported_files import MovedFileFinder, StaleFileError
from greenroom.content.protocol.events import AWAITED, Event, dump_event, parse_event
from greenroom.language.actor.talk import Talk
from greenroom.simulation import snapshot
from greenroom.stage.performance import Performance

FORMAT = 1
_KIND = "greenroom snapshot"


def to_bytes(performance: Performance) -> bytes:
    data = {
        "kind": _KIND,
        "format": FORMAT,
        "nanoseconds": performance.nanoseconds,
        "simulation": snapshot.dump(performance.simulation),
        "scripted_lines": performance.scripted_lines,
        "talk": asdict(performance.ai_actors.talk),
        **{name: list(map(_with_its_id, getattr(performance, name))) for name in ("script", "scheduled", "pending")},
    }
    return gzip.compress(
        json.dumps(data, separators=(",", ":"), default=str, skipkeys=True).encode(), compresslevel=6, mtime=0
    )


def _with_its_id(event: Event) -> dict[str, Any]:
    """For one whose end is announced. An id that JSON cannot hold is stored as its text."""
    is_awaited = event.id is not None and event.type in AWAITED
    return dump_event(event) | ({"id": event.id} if is_awaited else {})


def from_bytes(stored: bytes, folder: Path = Path()) -> Performance:
    """Avatars and motion that have moved are looked for from `folder`."""
    data = _unpack(stored, MovedFileFinder(folder))
    if data.get("format") != FORMAT:
        raise GreenroomError("the snapshot was made by a later Greenroom; upgrade to open it")
    try:
        performance = Performance(snapshot.load(data["simulation"]), map(parse_event, data["script"]))
        at_tick, performance.nanoseconds = performance.nanoseconds, int(data["nanoseconds"])
        if abs(performance.nanoseconds - at_tick) > TICK_NANOSECONDS:
            raise ValueError("its time and its count of ticks disagree")
        performance.ai_actors.talk = TypeAdapter(Talk).validate_python(data.get("talk", {}))
        performance.scripted_lines = int(data.get("scripted_lines", 0))
        for message in data["pending"]:
            performance.send(message)
        performance.scheduled = deque(map(parse_event, data["scheduled"]))
    except StaleFileError:
        raise
    except (LookupError, TypeError, ValueError, AttributeError, OverflowError) as error:
        raise GreenroomError(f"the snapshot is damaged: {error}") from None
    verify(member.look for member in performance.simulation.model.scene.cast)
    return performance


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
