"""All the records of one class, and the questions that are asked of them."""

from collections.abc import Iterable, Mapping
from copy import copy
from typing import TypeVar

from greenroom.base.errors import GreenroomError, unknown
from greenroom.base.schema import validate
from greenroom.content.psychology.vocabulary import Vocabulary
from greenroom.content.scenes.scenarios import Scenario
from greenroom.rooms.records import VIEWPOINTS, Alert, Line, Player, Pupil, Record, Room, SchoolClass, Staging, Step

T = TypeVar("T")


class Register:
    """It never changes: `after` makes the next one, which takes its place once the store has the change."""

    def __init__(self, head: SchoolClass) -> None:
        self.head = head
        self.scenario = validate(Scenario, {key: each for key, each in head.scenario.items() if key != VIEWPOINTS})
        self.vocabulary = Vocabulary(self.scenario.scene.emotions)
        self.rooms: dict[int, Room] = {}
        self.pupils: dict[int, Pupil] = {}
        self.alerts: dict[int, Alert] = {}  # the undismissed
        self.flagged: frozenset[int] = frozenset()  # ids of the lines that an alert withholds, even once dismissed
        self.grave: dict[int, Alert] = {}  # those that may be disclosures, even once dismissed
        self.lines: dict[int, dict[str, Line]] = {}  # by room and key, in order
        self.stagings: dict[int, list[Staging]] = {}  # by room
        self.steps: dict[int, Step] = {}  # the assistant director's, in order
        self._whispers: dict[int, Line] = {}
        self._seats: dict[tuple[int | None, str | None], Pupil] = {}

    def after(self, records: Iterable[Record]) -> "Register":
        new = copy(self)
        new.rooms, new.pupils, new.alerts = dict(self.rooms), dict(self.pupils), dict(self.alerts)
        new.lines, new.stagings = dict(self.lines), dict(self.stagings)
        for record in records:
            match record:
                case SchoolClass() if record.id == self.head.id:
                    new.head = record
                case Room():
                    new.rooms[record.id], new.lines[record.id] = record, new.lines.get(record.id, {})
                case Pupil() if record.class_id == self.head.id:
                    new.pupils[record.id] = record
                case Pupil():
                    del new.pupils[record.id]  # They have moved to another class.
                case Line():
                    if new.lines[record.room_id] is self.lines.get(record.room_id):
                        new.lines[record.room_id] = dict(self.lines[record.room_id])
                    new.lines[record.room_id][record.key] = record
                    if record.kind == "whisper":
                        new._whispers = new._whispers | {record.id: record}
                case Staging():
                    new.stagings[record.room_id] = [*new.stagings.get(record.room_id, ()), record]
                case Step():
                    new.steps = new.steps | {record.id: record}
                case Alert():
                    new.alerts[record.id] = record
                    if record.dismissed:
                        del new.alerts[record.id]
                    if record.withholds_line:
                        new.grave = new.grave | {record.id: record}
                    if record.line_id and record.withholds_line:
                        new.flagged |= {record.line_id}
        new._seats = {(pupil.room_id, pupil.role): pupil for pupil in new.pupils.values() if pupil.role}
        return new

    def room(self, room_id: int | None) -> Room:
        return _found(self.rooms, room_id, "room")

    def pupil(self, pupil_id: int) -> Pupil:
        return _found(self.pupils, pupil_id, "pupil")

    def line(self, line_id: int) -> Line:
        return _found({line.id: line for lines in self.lines.values() for line in lines.values()}, line_id, "line")

    def lines_in_order(self, room: Room) -> list[Line]:
        """The green room's come first, even one that arrived after Action."""
        return sorted(self.lines[room.id].values(), key=lambda line: line.place == "stage")

    def is_withheld(self, line: Line) -> bool:
        return line.id in self.flagged and not line.approved

    def unread_whispers(self, pupil_id: int) -> list[Line]:
        """The teacher's come first, so that the assistant's can never cover one."""
        theirs = (line for line in self._whispers.values() if line.pupil_id == pupil_id)
        unread = (line for line in theirs if not (line.acknowledged or line.hidden or self._is_outdated(line)))
        return sorted(unread, key=lambda line: line.player == "assistant")

    def _is_outdated(self, whisper: Line) -> bool:
        """The assistant's whisper is for one part in a scene that is still going on."""
        if whisper.player != "assistant":
            return False
        room = self.rooms[whisper.room_id]
        pupil = self.seated(room, whisper.addressee or "")
        return room.phase == "debrief" or pupil is None or pupil.id != whisper.pupil_id

    def steps_in(self, room: Room) -> list[Step]:
        return [step for step in self.steps.values() if step.room_id == room.id]

    def line_of(self, step: Step) -> Line | None:
        return self.lines[step.room_id].get(step.line_key)

    def is_standing(self, step: Step) -> bool:
        """Whether it was sent, and has not been undone."""
        return (line := self.line_of(step)) is not None and not line.hidden

    def role(self, name: str) -> str:
        if name not in self.scenario.cards:
            raise unknown("role", name, self.scenario.cards)
        return name

    def seated(self, room: Room, role: str) -> Pupil | None:
        return self._seats.get((room.id, role))

    def onlookers(self) -> list[Pupil]:
        """Those with no role, and no line, whisper or open alert of their own."""
        known = {line.pupil_id for lines in self.lines.values() for line in lines.values()}
        known |= {alert.pupil_id for alert in self.alerts.values()}
        return [pupil for pupil in self.pupils.values() if pupil.step == "choosing" and pupil.id not in known]

    def is_free(self, room: Room, role: str) -> bool:
        return room.cast[role] in ("open", "pupil") and not self.seated(room, role)

    def player(self, room: Room, role: str) -> Player | None:
        """In an open seat, the AI actor stands in for a pupil until they are ready."""
        if (pupil := self.seated(room, role)) and pupil.step == "ready":
            return "actor"
        cast = room.cast[role]
        return None if cast in ("off", "pupil") else "director" if cast == "director" else "ai"

    def played_by(self, room: Room, *players: Player) -> list[str]:
        return [role for role in self.scenario.cards if self.player(room, role) in players]

    def looks(self, room: Room) -> dict[str, Mapping[str, object]]:
        """Who is there to be seen, with what their pupils changed. The AI actor does not warm up."""
        players: list[Player] = ["actor", "director"] if room.phase == "green_room" else ["actor", "director", "ai"]
        pupils = {role: self.seated(room, role) for role in self.played_by(room, *players)}
        return {role: pupil.look if pupil and pupil.step == "ready" else {} for role, pupil in pupils.items()}

    def last_tick(self, room: Room) -> int:
        """The latest moment of its stage that is on record."""
        moments: list[Line | Staging] = [*self.lines[room.id].values(), *self.stagings.get(room.id, ())]
        return max([room.tick, *(each.tick for each in moments), *(step.tick for step in self.steps_in(room))])


def _found(records: Mapping[int, T], wanted: int | None, kind: str) -> T:
    if wanted is None or wanted not in records:
        raise GreenroomError(f"There is no such {kind} in this class.")
    return records[wanted]
