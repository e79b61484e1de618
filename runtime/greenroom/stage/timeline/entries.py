"""An event in the timeline, and the lines that events wait for."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, Protocol

from greenroom.base import limits
from greenroom.base.schema import fold
from greenroom.content.protocol.events import Event, More
from greenroom.simulation.speech.lines import Line
from greenroom.stage.dialogue.line_stream import LineStream

Phase = Literal["coming", "waiting", "speaking", "acting", "ended"]  # It is coming until its time, and then waiting.


class SoundOrder(Protocol):
    """A voice that is being made for an event."""

    def voiced(self, give_up: bool) -> Event | None:
        """The event with its sound, or without if that has failed. None while it must wait. It is asked each tick."""

    def cancel(self) -> None: ...


class LineVoice(Protocol):
    """A voice for an open line. It has the text of the line's `say`, and every later piece passes through it."""

    def take(self, piece: More) -> None: ...

    def ready(self, line: Line, tick: int) -> Iterator[More]: ...

    def cancel(self) -> None: ...


@dataclass(slots=True, eq=False)
class PlannedLine:
    """A line from the moment that it is sent, or first named, until it is forgotten. So is an action with an id."""

    character: str
    id: object = None
    phase: Phase = "coming"
    say: "Entry | None" = None  # until it begins
    pieces: "deque[Entry]" = field(default_factory=deque)  # in order, until each is added
    followers: "list[Entry]" = field(default_factory=list)  # They wait for its end, or for one of its words.
    stream: LineStream | None = None  # while it can take more pieces
    voice: LineVoice | None = None
    sender: object = None
    last_piece: int = 0  # the tick at which it was sent
    words_said: int | None = None  # Set if it was interrupted or dropped.
    kind: str = "say"  # the type of its event
    ends: int = 0  # for a look, a gesture or a join, the first tick at which it may be over


@dataclass(slots=True, eq=False)
class Entry:
    """An event, and what it still waits for."""

    event: Event
    line: PlannedLine | None = None  # the one that a say or an action begins, or that a piece joins
    awaits: PlannedLine | None = None
    then_awaits: list[PlannedLine] = field(default_factory=list)  # the rest of a list
    word: int | None = None  # of the awaited line; None for its end
    sound: SoundOrder | None = None
    group: str | None = None  # A name under which several can be dropped together.
    is_scripted: bool = False  # It takes no sender's room.
    is_due: bool = False  # Its time has come.
    has_turn: bool = False  # A say that has a place in its speaker's queue.
    order: int = 0


class LineRegister:
    """Finds a line by its id, and a character's open line."""

    def __init__(self) -> None:
        self.by_id: dict[object, PlannedLine] = {}  # An id that is used again means the latest line.
        self.open: dict[str, PlannedLine] = {}  # by folded name
        self.ended: deque[PlannedLine] = deque()

    def add(self, line: PlannedLine) -> PlannedLine:
        """An action does not take a line's id from it."""
        if type(line.id) in (str, int):
            earlier = self.by_id.get(line.id)
            if line.kind == "say" or earlier is None or earlier.kind != "say":
                self.by_id[line.id] = line
        return line

    def close(self, line: PlannedLine) -> None:
        """It takes no more pieces."""
        line.stream = None
        for name in [name for name, each in self.open.items() if each is line]:
            del self.open[name]

    def end(self, line: PlannedLine) -> None:
        line.phase, line.say, line.sender = "ended", None, None
        self.close(line)
        if type(line.id) in (str, int):
            self.ended.append(line)
        if len(self.ended) > limits.REMEMBERED_LINES and self.by_id.get(self.ended[0].id) is (
            old := self.ended.popleft()
        ):
            del self.by_id[old.id]

    def open_line(self, character: str) -> PlannedLine | None:
        return self.open.get(fold(character))
