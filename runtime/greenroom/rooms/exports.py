"""What was said, as files to keep. They hold character names, and nothing about who played them."""

import csv
import io
from collections.abc import Iterator, Sequence
from datetime import datetime
from pathlib import Path

from greenroom.content.events import dump_event
from greenroom.content.schema import display_name
from greenroom.content.spreadsheets import inert
from greenroom.content.timing import TICKS_PER_SECOND
from greenroom.rooms.records import Line, Room
from greenroom.rooms.register import Register
from greenroom.simulation.snapshot import dump_scene
from greenroom.stage.recording import Recording, encode, header

_COLUMNS = "room", "place", "seconds", "kind", "character", "to", "text", "emotion", "intensity", "corrected"


def as_text(register: Register, rooms: Sequence[Room], full: bool) -> bytes:
    """Only a `full` export has hidden lines and whispers."""
    date = datetime.fromtimestamp(register.head.created).date()
    rows = [f"{register.scenario.title} ({register.head.name}, {date})"]
    for room in rooms:
        place = None
        for line in _lines(register, room, full):
            if line.place != place:
                place = line.place
                rows += ["", f"{room.name}, {'on stage' if place == 'stage' else 'in the green room'}", ""]
            minutes, seconds = divmod(line.tick // TICKS_PER_SECOND, 60)
            when = f"[{minutes}:{seconds:02}] " if place == "stage" else ""
            notes = [f"whispered to {_name(line.addressee)}"] * (line.kind == "whisper") + ["hidden"] * line.hidden
            notes += [line.emotion.replace("_", " ")] * (line.emotion != "neutral")
            manner = f" ({', '.join(notes)})" if notes else ""
            rows.append(f"{when}{_name(line.role) or 'Director'}{manner}: {line.text}")
    return "\n".join([*rows, ""]).encode()


def as_csv(register: Register, rooms: Sequence[Room], full: bool) -> bytes:
    output = io.StringIO()
    writer = csv.writer(output, quoting=csv.QUOTE_ALL)
    writer.writerow([*_COLUMNS, *(("played_by", "hidden") if full else ())])
    for room in rooms:
        for line in _lines(register, room, full):
            said = [_name(line.role) or "Director", _name(line.addressee), line.text, line.emotion]
            writer.writerow(
                [
                    *(room.number, line.place, line.tick / TICKS_PER_SECOND, line.kind),
                    *map(inert, said),
                    *(0 if line.emotion == "neutral" else round(line.intensity, 2), int(line.corrected)),
                    *((line.player, int(line.hidden)) if full else ()),
                ]
            )
    return output.getvalue().encode("utf-8-sig")  # Excel needs the mark.


def write_recording(recording: Recording, path: Path) -> None:
    with path.open("wb") as file:
        file.write(encode(header(recording.scene)))
        for tick in sorted({*recording.events, *recording.edits, recording.ticks}):
            file.write(encode({"tick": tick, "events": list(map(dump_event, recording.events.get(tick, ())))}))
            for scene in recording.edits.get(tick, ()):
                file.write(encode({"tick": tick, "scene": dump_scene(scene)}))


def _lines(register: Register, room: Room, full: bool) -> Iterator[Line]:
    return (line for line in register.lines[room.id].values() if full or not (line.hidden or line.kind == "whisper"))


def _name(role: str | None) -> str:
    return display_name(role) if role else ""
