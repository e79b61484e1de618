"""The keys `events.ID.FIELD` of a sweep, which vary the events of the script that have that id."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from greenroom.base.errors import GreenroomError, quote
from greenroom.content.protocol.events import Event
from greenroom.content.protocol.scripts import load_script
from greenroom.content.scenes.scene import Scene

EVENTS = "events"


def varied_script(path: Path | None, scene: Scene, changes: Any, opened: list[Path]) -> list[Event]:
    """`changes` holds a table of new fields for each id."""
    if not isinstance(changes, Mapping) or not all(isinstance(fields, Mapping) for fields in changes.values()):
        raise GreenroomError(f"name an event's id and one of its fields, as in {EVENTS}.smile.intensity")
    if path is None:
        raise GreenroomError("the scene has no `script`, so it has no events to vary")
    ids: list[str] = []

    def edit(message: object) -> object:
        if not isinstance(message, dict) or "id" not in message:
            return message
        ids.append(str(message["id"]))
        return message | dict(changes.get(ids[-1], {}))

    script = load_script(path, scene, opened, edit=edit)
    for missing in changes.keys() - ids:
        fix = f"choose from {', '.join(dict.fromkeys(ids))}" if ids else "give the event an `id`"
        raise GreenroomError(f"no event in {path.name} has the id {quote(missing)}; {fix}")
    return script
