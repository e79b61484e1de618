"""What was said, as files to keep. They hold character names, and nothing about which pupil played them."""

import csv
import io
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from greenroom.base.schema import display_name
from greenroom.base.spreadsheets import inert
from greenroom.base.timing import TICKS_PER_SECOND
from greenroom.base.worker_pool import WorkerPool
from greenroom.content.protocol.events import dump_event
from greenroom.rooms.debrief import PlayedScene
from greenroom.rooms.records import Line, Room
from greenroom.rooms.register import Register
from greenroom.rooms.workbooks import workbook
from greenroom.simulation.snapshot import dump_scene
from greenroom.stage.recordings.recording import Recording, encode, header

_COLUMNS = "room", "place", "seconds", "kind", "character", "to", "text", "emotion", "intensity", "corrected"
_LONG_WORKBOOK = 200  # rows
_NICENESS = 10
_PLAYERS = {"ai": "AI", "director": "played by the director"}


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
            notes = [_PLAYERS[line.player]] if line.role and line.player in _PLAYERS else []
            notes += [f"whispered to {_name(line.addressee) or 'a pupil'}"] * (line.kind == "whisper")
            notes += ["hidden"] * line.hidden
            notes += [line.emotion.replace("_", " ")] * (line.emotion != "neutral")
            manner = f" ({', '.join(notes)})" if notes else ""
            rows.append(f"{when}{line.speaker}{manner}: {line.text}")
    return "\n".join([*rows, ""]).encode()


def as_csv(register: Register, rooms: Sequence[Room], full: bool) -> bytes:
    output = io.StringIO()
    rows = ([inert(cell) if isinstance(cell, str) else cell for cell in row] for row in _table(register, rooms, full))
    csv.writer(output, quoting=csv.QUOTE_ALL).writerows(rows)
    return output.getvalue().encode("utf-8-sig")  # Excel needs the mark.


def as_workbook(register: Register, rooms: Sequence[Room], full: bool) -> bytes:
    if len(rows := list(_table(register, rooms, full))) < _LONG_WORKBOOK:
        return workbook(rows)
    with WorkerPool("the server", niceness=_NICENESS) as pool:  # On a thread, it would slow every lesson down.
        return pool.submit(workbook, rows).result()


def with_ai_marked(played: PlayedScene) -> PlayedScene:
    """For a video, in which nothing but its bubble can say whose a line was."""
    marked = [replace(line, text=f"[AI] {line.text}") if line.player == "ai" else line for line in played.lines]
    return replace(played, lines=marked)


def write_recording(recording: Recording, path: Path) -> None:
    with path.open("wb") as file:
        file.write(encode(header(recording.scene)))
        for tick in sorted({*recording.events, *recording.edits, recording.ticks}):
            file.write(encode({"tick": tick, "events": list(map(dump_event, recording.events.get(tick, ())))}))
            for scene in recording.edits.get(tick, ()):
                file.write(encode({"tick": tick, "scene": dump_scene(scene)}))


def _lines(register: Register, room: Room, full: bool) -> Iterator[Line]:
    return (line for line in register.lines_in_order(room) if full or not (line.hidden or line.kind == "whisper"))


def _table(register: Register, rooms: Sequence[Room], full: bool) -> Iterator[list[str | float]]:
    yield [*_COLUMNS, "played_by", *["hidden"] * full]
    for room in rooms:
        for line in _lines(register, room, full):
            yield [
                *(room.number, line.place, line.tick / TICKS_PER_SECOND, line.kind),
                *(line.speaker, _name(line.addressee), line.text, line.emotion),
                *(0 if line.emotion == "neutral" else round(line.intensity, 2), int(line.corrected), line.player),
                *[int(line.hidden)] * full,
            ]


def _name(role: str | None) -> str:
    return display_name(role) if role else ""
