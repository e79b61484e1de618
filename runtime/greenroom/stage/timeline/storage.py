"""A timeline as plain JSON data, and back. Lines are numbered, and entries refer to them by number."""

from dataclasses import asdict
from typing import Any

from pydantic import TypeAdapter

from greenroom.base.schema import fold
from greenroom.content.protocol.events import dump_with_id, parse_stored_event
from greenroom.language.readings import Reading
from greenroom.simulation.simulation import Simulation
from greenroom.stage.dialogue.line_reader import ReadSay, with_reading
from greenroom.stage.dialogue.line_stream import LineStream
from greenroom.stage.timeline.entries import Entry, PlannedLine
from greenroom.stage.timeline.timeline import Timeline


def dump(timeline: Timeline) -> dict[str, Any]:
    register, entries = timeline.lines, sorted(timeline.entries, key=lambda entry: entry.order)
    named = (line for entry in entries for line in (entry.line, entry.awaits, *entry.then_awaits) if line)
    lines = dict.fromkeys(
        [*register.ended, *timeline.speaking.values(), *timeline.acting, *named, *register.by_id.values()]
    )
    numbers: dict[PlannedLine | None, int] = {line: number for number, line in enumerate(lines)}
    is_filed = timeline.filed().__contains__
    return {
        "lines": [
            {
                "character": line.character,
                "id": line.id,
                "is_latest": type(line.id) in (str, int) and register.by_id.get(line.id) is line,
                "phase": line.phase,
                "stream": line.stream and asdict(line.stream),
                "last_piece": line.last_piece,
                "words_said": line.words_said,
                "kind": line.kind,
                "ends": line.ends,
            }
            for line in lines
        ],
        "entries": [
            {
                "event": dump_with_id(entry.event),
                "reading": asdict(entry.event.reading) if isinstance(entry.event, ReadSay) else None,
                "line": numbers.get(entry.line),
                "awaits": numbers.get(entry.awaits),
                "then_awaits": [numbers[line] for line in entry.then_awaits],
                "is_filed": is_filed(entry),
                **{name: getattr(entry, name) for name in ("word", "group", "is_scripted", "is_due", "has_turn")},
            }
            for entry in entries
        ],
    }


def load(data: dict[str, Any], simulation: Simulation) -> Timeline:
    timeline, lines = Timeline(simulation), dict[int | None, PlannedLine]()
    for number, stored in enumerate(data["lines"]):
        line = lines[number] = PlannedLine(str(stored["character"]), stored["id"], stored["phase"])
        line.last_piece, line.words_said = int(stored["last_piece"]), _whole(stored["words_said"])
        line.kind, line.ends = str(stored.get("kind", "say")), int(stored.get("ends", 0))
        if stored["is_latest"]:
            timeline.lines.add(line)
        if stored["stream"]:
            line.stream = TypeAdapter(LineStream).validate_python(stored["stream"])
            timeline.lines.open[fold(line.character)] = line
        if line.phase == "speaking":
            timeline.speaking[line.character] = line
        elif line.phase == "acting":
            timeline.acting.append(line)
        elif line.phase == "ended":
            timeline.lines.end(line)
    for stored in data["entries"]:
        flags: dict[str, Any] = {name: bool(stored[name]) for name in ("is_scripted", "is_due", "has_turn")}
        own, awaits = lines.get(stored["line"]), lines.get(stored["awaits"])
        event, word = parse_stored_event(stored["event"]), _whole(stored["word"])
        if event.type == "say" and stored.get("reading"):
            event = with_reading(event, TypeAdapter(Reading).validate_python(stored["reading"]))
        rest = [lines[number] for number in stored.get("then_awaits", ())]
        timeline.add(Entry(event, own, awaits, rest, word, group=stored["group"], **flags))
        if stored["is_filed"]:
            timeline.file(timeline.next.pop())
    return timeline


def dump_turns(timeline: Timeline) -> dict[str, Any]:
    """For a playback, in which lines wait for nothing but their turn."""
    return {"waiting": [[entry.order, dump_with_id(entry.event)] for entry in timeline.entries]}


def load_turns(data: dict[str, Any], simulation: Simulation, scripted: int = 0) -> Timeline:
    """`data` is a simulation's, which in the first release held the lines that waited for their turn."""
    timeline = Timeline(simulation)
    for name, line in simulation.lines.speaking.items():
        timeline.speaking[name] = PlannedLine(name, line.say.id, "speaking")
    for place, (_, say) in enumerate(sorted(data.get("waiting", ()), key=lambda each: each[0])):
        timeline.add(Entry(parse_stored_event(say), is_scripted=place < scripted, is_due=True))
        timeline.file(timeline.next.pop())
    return timeline


def _whole(number: Any) -> int | None:
    return None if number is None else int(number)
