"""A class that is open: its records, and the stages and alert rules that follow them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from time import time

from greenroom.base import limits
from greenroom.base.timing import TICKS_PER_SECOND
from greenroom.content.scenes.scene import Scene
from greenroom.language import reader
from greenroom.language.readings import Reading
from greenroom.language.words.cast import Cast
from greenroom.rooms import alerts
from greenroom.rooms.records import Alert, Line, Place, Record, Room, SchoolClass, Staging
from greenroom.rooms.register import Register
from greenroom.rooms.staging import scenes
from greenroom.rooms.staging.room_stage import Opening, PlayingStage, RoomStage
from greenroom.stage.dialogue.line_reader import LineReader

_READ_AGAIN = 12  # lines of each room
_PAUSED = "frozen", "debrief"


def cast_of(register: Register, room: Room) -> Cast:
    cards = register.scenario.cards
    return Cast.of(register.looks(room), {name: (*card.called, *card.role.called) for name, card in cards.items()})


def place_of(room: Room) -> Place:
    return "green_room" if room.phase == "green_room" else "stage"


class Lesson:
    """An open class: its records, with a running stage and an alert monitor for each room."""

    def __init__(self, head: SchoolClass, records: Sequence[Record], hints: alerts.Hints | None = None) -> None:
        """It goes through every line again, so make it away from the event loop."""
        self.register = Register(head).after(records)
        self.audience = 0  # With no page or projector open, its stages stand still.
        self._raised: list[Alert] = []  # They have no ids yet.
        self._room_stages: dict[tuple[int, Place], PlayingStage] = {}
        self._shown: dict[int, object] = {}  # by room, what its scene was made from
        self._hints = hints
        self._watches: dict[int, alerts.RoomMonitor] = {}
        raised = {(record.line_id, record.kind) for record in records if isinstance(record, Alert)}
        self._histories: defaultdict[tuple[int, Place], LineReader] = defaultdict(LineReader)
        for lines in self.register.lines.values():
            for age, line in zip(range(len(lines), 0, -1), lines.values(), strict=True):
                found = self._hear(self._read_again(line, age <= _READ_AGAIN))
                self._note([each for each in found if (line.id, each.kind) not in raised], line)
        # A crash may have come between a line and its alert.
        self._raised = [alert for alert in self._raised if alert.withholds_line]
        for room in self.register.rooms.values():
            self.room_stage(room)

    def room_stage(self, room: Room) -> PlayingStage:
        """Its green room, or after the first Action its stage."""
        key = room.id, place_of(room)
        if key not in self._room_stages:
            self._room_stages.pop((room.id, "green_room"), None)
            self._room_stages[key] = RoomStage(*self._opening(room))
        return self._room_stages[key]

    def opening(self, room_id: int) -> Opening:
        """What the records now say of a room's stage."""
        return self._opening(self.register.room(room_id))

    def replace_stage(self, room: Room, stage: PlayingStage) -> None:
        self._room_stages[room.id, place_of(room)] = stage

    def history(self, room: Room, place: Place) -> list[Reading]:
        return self._histories[room.id, place].history

    def tick(self, room: Room) -> int:
        """Time on stage, which the green room does not count towards."""
        return 0 if room.phase == "green_room" else self.room_stage(room).ticks

    def stagings(self, changes: Sequence[Record]) -> Iterator[Staging]:
        """What these changes do to the stages, to be stored with them. The ids are still to be given."""
        if all(isinstance(each, Line | Alert) for each in changes):
            return
        after = self.register.after(changes)
        for room in after.rooms.values():
            if room.phase != "green_room":
                tick, head = self.tick(self.register.room(room.id)), after.head
                new = Staging(0, room.class_id, room.id, tick, room.set, head.hostile, after.looks(room), head.touch)
                if [new] != [replace(old, id=0, tick=tick) for old in after.stagings.get(room.id, [])[-1:]]:
                    yield new

    def apply(self, stored: Sequence[Record]) -> None:
        before, self.register = self.register, self.register.after(stored)
        if not all(isinstance(each, Line | Alert) for each in stored):
            for room in self.register.rooms.values():
                self._restage(room)
        for line in stored:
            if isinstance(line, Line) and line.kind == "say":
                self._act(line, before.lines[line.room_id].get(line.key))

    def look_for_the_quiet(self, room: Room) -> None:
        able = [role for role in self.register.played_by(room, "actor") if not room.muted.get(role)]
        self._note(self._watch(room.id).check(self.tick(room) / TICKS_PER_SECOND, able), room)

    def monitor(self, room: Room) -> alerts.RoomMonitor:
        return self._watch(room.id)

    def take_alerts(self) -> list[Alert]:
        """Those raised since the last call. Among too many, one that can wait is filed as dismissed."""
        raised, self._raised = self._raised, []
        if len(self.register.alerts) < limits.OPEN_ALERTS:
            return raised
        return [replace(each, dismissed=not each.is_pressing) for each in raised if each.concerns_safety]

    def _opening(self, room: Room) -> Opening:
        earlier = [line for line in self.register.lines[room.id].values() if line.place == "stage"]
        tick, history = self.register.last_tick(room), self.history(room, "stage")
        return Opening(self._scene(room), tick, earlier, history, room.phase in _PAUSED)

    def _restage(self, room: Room) -> None:
        register, stage = self.register, self.room_stage(room)
        settings = register.head.hostile, register.head.touch
        sources = place_of(room), room.set, settings, register.looks(room), self._ai_parts(room)
        if self._shown.get(room.id) != sources:
            self._shown[room.id] = sources
            stage.revise(self._scene(room))
        stage.pause(room.phase in _PAUSED)

    def _ai_parts(self, room: Room) -> list[str]:
        return [role for role in self.register.played_by(room, "ai") if not room.muted.get(role)]

    def _scene(self, room: Room) -> Scene:
        register = self.register
        if room.phase == "green_room":
            return scenes.backstage(register.scenario, "green_room", register.looks(room))
        played = register.scenario.played_by_ai(self._ai_parts(room))
        return scenes.on_stage(register.scenario, register.stagings[room.id][-1], played)

    def _act(self, line: Line, was: Line | None) -> None:
        room = self.register.room(line.room_id)
        room_stage = self.room_stage(room)
        if was is None:
            if line.place == place_of(room):
                room_stage.say(line)
            self._note(self._hear(line, self._hints), line)
        elif line.hidden:
            room_stage.take_back(line)
            self._histories[line.room_id, line.place].forget(line.text)
        elif line.emotion != was.emotion and line.place == place_of(room):
            latest = next(each for each in reversed(self.register.lines[room.id].values()) if each.role == line.role)
            room_stage.correct(line, latest.id == line.id)
            if line.role and line.place == "stage":
                seconds = self.tick(room) / TICKS_PER_SECOND
                self._note(self._watch(room.id).corrected(line.role, line.emotion, seconds), line)

    def _read_again(self, line: Line, is_recent: bool) -> Line:
        """Readings are not stored. Only the latest matter after a restart, and reading all would be slow."""
        role, room = line.role or "", self.register.room(line.room_id)
        if not (is_recent and role):
            return replace(line, reading=reader.unread(line.text, role, line.addressee))
        history, cast = self.history(room, line.place), cast_of(self.register, room)
        return replace(line, reading=reader.read_line(line.text, role, cast, history, line.addressee))

    def _hear(self, line: Line, hints: alerts.Hints | None = None) -> list[alerts.Alert]:
        if line.role is None:
            return []
        reading = line.reading or reader.unread(line.text, line.role, line.addressee)
        if not line.hidden:
            self._histories[line.room_id, line.place].remember(reading, line.emotion)
        return self._watch(line.room_id).hear(
            line.role,
            line.text,
            line.emotion,
            line.tick / TICKS_PER_SECOND,
            to=line.addressee,
            on_stage=line.place == "stage",
            by_pupil=line.player == "actor",
            hints=hints,
            reading=reading,
        )

    def _watch(self, room_id: int) -> alerts.RoomMonitor:
        if room_id not in self._watches:
            self._watches[room_id] = alerts.RoomMonitor(self.register.scenario.cards)
        return self._watches[room_id]

    def _note(self, found: Iterable[alerts.Alert], about: Line | Room) -> None:
        for each in found:
            if isinstance(about, Line):
                room_id, line_id, pupil = about.room_id, about.id, self.register.pupils.get(about.pupil_id or 0)
            else:
                room_id, line_id, pupil = about.id, None, self.register.seated(about, each.role)
            alert = Alert(0, about.class_id, time(), each.kind, each.message, each.urgent, room_id, each.role)
            self._raised.append(replace(alert, line_id=line_id).about(pupil))
