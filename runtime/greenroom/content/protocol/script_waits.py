"""Checking that a script's events wait for lines that it has, and that its pieces have a line to join."""

from collections.abc import Sequence

from greenroom.base.errors import quote, unknown
from greenroom.base.schema import fold
from greenroom.content.protocol.events import Event, Say, awaited_ids, awaiting_field, can_be_awaited
from greenroom.content.transcripts.cues import LineError


def check_waits(numbered: Sequence[tuple[int, Event]]) -> None:
    """An id means the latest line so far that has it, or else the first that will, or else the latest action."""
    lines = [event for _, event in numbered if isinstance(event, Say) and type(event.id) in (str, int)]
    by_id: dict[object, Event] = {line.id: line for line in reversed(lines)}
    line_ids = set(by_id)
    awaited: dict[int, list[Event]] = {}  # by the identity of the event that waits
    named: set[int] = set()  # Only a line that something waits for can close a circle.
    open_lines: dict[str, Say] = {}
    for number, event in numbered:
        own: Say | None = event if event.type == "say" else None
        if event.type == "more":
            own = open_lines.get(fold(event.character))
            if own is None:
                raise LineError(number, no_open_line(event.character))
        for line_id in awaited_ids(event):
            if line_id not in by_id:
                raise LineError(number, f"{awaiting_field(event)}: {unknown_line(line_id, list(by_id))}")
            if not isinstance(line := by_id[line_id], Say) and event.during is not None:
                raise LineError(number, f"during: {not_a_line(line_id)}")
            if isinstance(line, Say) and (problem := missing_word(event, line)):
                raise LineError(number, f"word: {problem}")
            named.add(id(line))
            if id(own) in named and _leads_to(line, own, awaited):
                raise LineError(number, f"{awaiting_field(event)}: {circle(line_id)}")
            awaited.setdefault(id(event), []).append(line)
        if can_be_awaited(event) and (event.type == "say" or event.id not in line_ids):
            by_id[event.id] = event
        if event.type == "say" and event.open:
            open_lines[fold(event.character)] = event
        elif event.type == "more" and event.end:
            del open_lines[fold(event.character)]


def _leads_to(first: Event, last: Event | None, awaited: dict[int, list[Event]]) -> bool:
    events, seen = [first], set[int]()
    while events:
        if (event := events.pop()) is last:
            return True
        if id(event) not in seen:
            seen.add(id(event))
            events += awaited.get(id(event), ())
    return False


def not_a_line(action_id: str | int) -> str:
    return f"{quote(action_id)} is the id of an action, which has no words; wait for it with `after`"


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
