"""Checking that a script's events wait for lines that it has, and that its pieces have a line to join."""

from collections.abc import Sequence

from greenroom.base.errors import quote, unknown
from greenroom.base.schema import fold
from greenroom.content.protocol.events import Event, Say, awaited_id, awaiting_field
from greenroom.content.transcripts.cues import LineError


def check_waits(numbered: Sequence[tuple[int, Event]]) -> None:
    """An id means the latest line so far that has it, or else the first that will."""
    lines = [event for _, event in numbered if isinstance(event, Say) and type(event.id) in (str, int)]
    by_id = {line.id: line for line in reversed(lines)}
    awaited: dict[int, Say] = {}  # by the identity of the line that waits
    named: set[int] = set()  # Only a line that something waits for can close a circle.
    open_lines: dict[str, Say] = {}
    for number, event in numbered:
        own: Say | None = event if event.type == "say" else None
        if event.type == "more":
            own = open_lines.get(fold(event.character))
            if own is None:
                raise LineError(number, no_open_line(event.character))
        if (line_id := awaited_id(event)) is not None:
            if line_id not in by_id:
                raise LineError(number, f"{awaiting_field(event)}: {unknown_line(line_id, list(by_id))}")
            if problem := missing_word(event, by_id[line_id]):
                raise LineError(number, f"word: {problem}")
            named.add(id(by_id[line_id]))
            line = by_id[line_id] if id(own) in named else None
            while line is not None and line is not own:
                line = awaited.get(id(line))
            if line is not None:
                raise LineError(number, f"{awaiting_field(event)}: {circle(line_id)}")
            if event.type == "say":
                awaited[id(event)] = by_id[line_id]
        if event.type == "say":
            by_id |= {event.id: event} if type(event.id) in (str, int) else {}
            open_lines |= {fold(event.character): event} if event.open else {}
        elif event.type == "more" and event.end:
            del open_lines[fold(event.character)]


def no_open_line(character: str) -> str:
    return f'{character} has no open line, or it has ended; begin one with a say that has "open": true'


def unknown_line(line_id: str | int, known: Sequence[object] = ()) -> str:
    if known and isinstance(line_id, str) and line_id not in map(str, known):
        return str(unknown("line id", line_id, list(map(str, known))))
    return f"no line has the id {quote(line_id)}, so the id is unknown; give that id to a say first"


def circle(line_id: str | int) -> str:
    return f"waiting for {quote(line_id)} makes a circle, in which a line waits for itself; remove one of the waits"


def missing_word(event: Event, line: Say) -> str | None:
    """The words of an open line are not known yet."""
    count = len(line.text.split())
    if not event.word or line.open or event.word < count:
        return None
    return f"the line {quote(line.id)} has {count} words, counted from 0, so it has no word {event.word}"
