"""What the director may ask of one class."""

from abc import abstractmethod
from dataclasses import replace
from typing import ClassVar

from greenroom.base import limits
from greenroom.base.errors import GreenroomError, unknown
from greenroom.base.schema import Flag, Name, Schema, display_name
from greenroom.content.protocol.events import Say
from greenroom.content.scenes.sets import set_names
from greenroom.rooms.assistant import steps
from greenroom.rooms.debrief.viewpoints import staged_roles, with_viewpoint
from greenroom.rooms.lesson import Lesson
from greenroom.rooms.new_classes import new_room
from greenroom.rooms.phases import ROOM
from greenroom.rooms.records import AssistantMode, Cast, Place, Projected, Record, Room
from greenroom.rooms.requests import chat_lines
from greenroom.rooms.requests.pupil_requests import Id, unseated


class DirectorRequest(Schema):
    """A message from the director's page. `changes` gives the records to store, or refuses it."""

    protects: ClassVar[bool] = False  # It takes effect even if it cannot be stored yet.

    @abstractmethod
    def changes(self, lesson: Lesson) -> list[Record]: ...


class _ToRooms(DirectorRequest):
    room: Id | None = None

    def rooms(self, lesson: Lesson) -> list[Room]:
        return list(lesson.register.rooms.values()) if self.room is None else [lesson.register.room(self.room)]


class _Call(_ToRooms):
    trigger: ClassVar[str]

    def changes(self, lesson: Lesson) -> list[Record]:
        rooms = self.rooms(lesson)
        if self.room is None:
            # A room that finished early stays so, until every room has.
            unfinished = [room for room in rooms if room.phase != "debrief"] or rooms
            rooms = [room for room in unfinished if ROOM.allows(room.phase, self.trigger)]
        return [replace(room, phase=ROOM.after(room.phase, self.trigger), tick=lesson.tick(room)) for room in rooms]


class Action(_Call):
    """Starts the scene, or resumes it."""

    trigger = "action"


class Freeze(_Call):
    """Pauses the scene."""

    trigger, protects = "freeze", True


class Cut(_Call):
    """Ends the scene, and opens the debrief."""

    trigger, protects = "cut", True


class ChangeSet(_ToRooms):
    """Moves the scene to another set."""

    set: Name

    def changes(self, lesson: Lesson) -> list[Record]:
        if self.set not in set_names():
            raise unknown("set", self.set, set_names())
        return [replace(room, set=self.set) for room in self.rooms(lesson)]


class Direct(_ToRooms):
    """The director speaks to a room, or whispers to one role in it."""

    key: chat_lines.Key
    text: chat_lines.Words
    to: Name | None = None

    def changes(self, lesson: Lesson) -> list[Record]:
        register, key = lesson.register, f"director:{self.key}"
        if any(key in register.lines[room.id] for room in self.rooms(lesson)):
            return []
        if self.to is None:
            return [
                chat_lines.new_line(lesson, room, key, "director", self.text, kind="direction")
                for room in self.rooms(lesson)
            ]
        # To the pupil and not the seat, so that whoever has it next cannot read it.
        whispers: list[Record] = [
            chat_lines.new_line(
                lesson, room, key, "director", self.text, kind="whisper", addressee=self.to, pupil_id=pupil.id
            )
            for room in self.rooms(lesson)
            if (pupil := register.seated(room, register.role(self.to)))
        ]
        if not whispers:
            raise GreenroomError(f"No pupil is playing {display_name(self.to)}, so nobody would hear that.")
        return whispers


class Whisper(DirectorRequest):
    """To a pupil, whatever seat they have by the time it arrives, or none."""

    participant: Id
    key: chat_lines.Key
    text: chat_lines.Words

    def changes(self, lesson: Lesson) -> list[Record]:
        register, key = lesson.register, f"director:{self.key}"
        if any(key in lines for lines in register.lines.values()):
            return []
        pupil = register.pupil(self.participant)
        if pupil.step == "removed":
            raise GreenroomError(f"Pupil {pupil.number} has been removed, so they would not hear that.")
        room = register.room(pupil.room_id or min(register.rooms))  # Every line is stored in some room.
        about = {"kind": "whisper", "addressee": pupil.role, "pupil_id": pupil.id}
        return [chat_lines.new_line(lesson, room, key, "director", self.text, **about)]


class Recast(_ToRooms):
    """Chooses who may play a role."""

    protects = True
    role: Name
    cast: Cast

    def changes(self, lesson: Lesson) -> list[Record]:
        role = lesson.register.role(self.role)
        vacant = [room for room in self.rooms(lesson) if not lesson.register.seated(room, role)]
        if not vacant:
            raise GreenroomError(f"A pupil is playing {display_name(role)}. Free their seat first.")
        return [replace(room, cast={**room.cast, role: self.cast}) for room in vacant]


class Play(DirectorRequest):
    """The director speaks a line in a role."""

    room: Id
    role: Name
    key: chat_lines.Key
    text: chat_lines.Words
    to: Name | None = None
    place: Place | None = None  # where it was typed

    def changes(self, lesson: Lesson) -> list[Record]:
        room, key = lesson.register.room(self.room), f"director:{self.key}"
        if key in lesson.register.lines[room.id]:
            return []
        say = Say(type="say", character=lesson.register.role(self.role), text=self.text, to=self.to)
        return [chat_lines.spoken(lesson, room, key, "director", say, typed_in=self.place)]


class Mute(DirectorRequest):
    """Stops a role speaking, or lets it speak again."""

    protects = True
    room: Id
    role: Name
    muted: Flag = True

    def changes(self, lesson: Lesson) -> list[Record]:
        room = lesson.register.room(self.room)
        return [replace(room, muted={**room.muted, lesson.register.role(self.role): self.muted})]


class Hide(DirectorRequest):
    """Takes a line off pupils' screens and out of replays, or puts it back."""

    protects = True
    line: Id
    hidden: Flag = True

    def changes(self, lesson: Lesson) -> list[Record]:
        return [replace(lesson.register.line(self.line), hidden=self.hidden)]


class Approve(DirectorRequest):
    """Lets a flagged line into replays, or takes it out again."""

    protects = True
    line: Id
    approved: Flag = True

    def changes(self, lesson: Lesson) -> list[Record]:
        return [replace(lesson.register.line(self.line), approved=self.approved)]


class ChooseViewpoint(_ToRooms):
    """Chooses whose side of the scene a role's pupil is shown after Cut. With null, they are shown nobody's."""

    protects = True
    role: Name
    viewpoint: Name | None

    def changes(self, lesson: Lesson) -> list[Record]:
        register, head = lesson.register, lesson.register.head
        if register.role(self.role) == (self.viewpoint and register.role(self.viewpoint)):
            raise GreenroomError(f"{display_name(self.role)} knows that side already; choose another character.")
        rooms = [room for room in self.rooms(lesson) if self.viewpoint in (None, *staged_roles(register, room))]
        if not rooms:
            raise GreenroomError(
                f"{display_name(self.viewpoint or '')} was not on stage there; choose someone who was."
            )
        for room in rooms:
            head = with_viewpoint(head, room, self.role, self.viewpoint)
        return [head]


class Unseat(DirectorRequest):
    """The AI actor does not take the part over, because it might carry on what the pupil was stopped for."""

    protects = True
    trigger: ClassVar[str] = "unseat"
    leaves: ClassVar[Cast] = "pupil"
    participant: Id

    def changes(self, lesson: Lesson) -> list[Record]:
        pupil = lesson.register.pupil(self.participant)
        changes: list[Record] = [unseated(pupil, self.trigger)]
        if pupil.role:  # Whoever takes the seat next has done nothing to be muted for.
            room = lesson.register.room(pupil.room_id)
            cast, muted = {**room.cast, pupil.role: self.leaves}, {**room.muted, pupil.role: False}
            changes.append(replace(room, cast=cast, muted=muted))
        return changes


class Remove(Unseat):
    """The part is left out, so that the same pupil cannot join again and take it."""

    trigger, leaves = "remove", "off"


class AddRoom(DirectorRequest):
    """Adds an empty room to the class."""

    def changes(self, lesson: Lesson) -> list[Record]:
        register = lesson.register
        if len(register.rooms) >= limits.ROOMS:
            raise GreenroomError(f"A class has at most {limits.ROOMS} rooms; start another class.")
        return [new_room(0, register.head.id, len(register.rooms) + 1, register.scenario)]


class SetAssistant(DirectorRequest):
    """Turns the assistant director off, or has it suggest or act."""

    protects = True
    mode: AssistantMode

    def changes(self, lesson: Lesson) -> list[Record]:
        return [replace(lesson.register.head, assistant=self.mode)]


class AnswerSuggestion(DirectorRequest):
    """Sends what the assistant director suggests, or declines it."""

    step: Id
    send: Flag

    def changes(self, lesson: Lesson) -> list[Record]:
        return steps.answer(lesson, self.step, self.send)


class Project(DirectorRequest):
    """Chooses what the projector shows. Only a stage needs its `room`."""

    protects = True
    show: Projected
    room: Id | None = None

    def changes(self, lesson: Lesson) -> list[Record]:
        room_id = lesson.register.room(self.room).id if self.show == "room" else None
        return [replace(lesson.register.head, projected=self.show, projected_room=room_id)]


REQUESTS: dict[str, type[DirectorRequest]] = {
    "action": Action,
    "freeze": Freeze,
    "cut": Cut,
    "set": ChangeSet,
    "direct": Direct,
    "whisper": Whisper,
    "cast": Recast,
    "say": Play,
    "mute": Mute,
    "hide": Hide,
    "approve": Approve,
    "viewpoint": ChooseViewpoint,
    "unseat": Unseat,
    "remove": Remove,
    "add_room": AddRoom,
    "assistant": SetAssistant,
    "suggestion": AnswerSuggestion,
    "project": Project,
}
