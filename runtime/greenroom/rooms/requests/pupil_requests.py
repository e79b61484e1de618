"""What a pupil may ask. Who and where they are comes from their token, and never from the request."""

from abc import abstractmethod
from dataclasses import replace
from time import time
from typing import Annotated, Any, ClassVar

from pydantic import Field

from greenroom.base.errors import GreenroomError
from greenroom.base.schema import Name, Schema, display_name
from greenroom.content.protocol.events import DEFAULT_INTENSITY, Say
from greenroom.rooms.alerts.signs import signs_in
from greenroom.rooms.lesson import Lesson
from greenroom.rooms.phases import PUPIL
from greenroom.rooms.records import Alert, Place, Pupil, Record
from greenroom.rooms.requests import chat_lines
from greenroom.rooms.staging import scenes

Id = Annotated[int, Field(strict=True)]


class PupilRequest(Schema):
    """A message from a pupil's page. `changes` gives the records to store, or refuses it."""

    protects: ClassVar[bool] = False  # It takes effect even if it cannot be stored yet.

    @abstractmethod
    def changes(self, lesson: Lesson, pupil: Pupil) -> list[Record]: ...


def unseated(pupil: Pupil, trigger: str) -> Pupil:
    return replace(pupil, step=PUPIL.after(pupil.step, trigger), room_id=None, role=None, look={})


def _new_alert(lesson: Lesson, pupil: Pupil, kind: str, did: str) -> list[Record]:
    """An urgent one, unless the same is still open."""
    who = f"{display_name(pupil.role)} (pupil {pupil.number})" if pupil.role else f"Pupil {pupil.number}"
    message = f"{who} {did}"
    if any(each.message == message for each in lesson.register.alerts.values()):
        return []
    return [Alert(0, pupil.class_id, time(), kind, message, True, pupil.room_id, pupil.role).about(pupil)]


class Choose(PupilRequest):
    """Takes a free role in a room."""

    room: Id
    role: Name

    def changes(self, lesson: Lesson, pupil: Pupil) -> list[Record]:
        if (pupil.room_id, pupil.role) == (self.room, self.role):
            return []
        register, step = lesson.register, PUPIL.after(pupil.step, "choose")
        room = register.room(self.room)
        if not register.is_free(room, register.role(self.role)):
            raise GreenroomError(f"{display_name(self.role)} in {room.name} has just been taken. Choose another role.")
        if room.phase == "debrief":
            raise GreenroomError(f"{room.name} has finished. Choose another room.")
        return [replace(pupil, step=step, room_id=room.id, role=self.role)]


class Next(PupilRequest):
    """Moves one step on, toward the stage."""

    def changes(self, lesson: Lesson, pupil: Pupil) -> list[Record]:
        return [replace(pupil, step=PUPIL.after(pupil.step, "next"))]


class Back(PupilRequest):
    """Moves one step back. From the first step, it gives the role up."""

    def changes(self, lesson: Lesson, pupil: Pupil) -> list[Record]:
        step, room = PUPIL.after(pupil.step, "back"), lesson.register.room(pupil.room_id)
        if pupil.step == "ready" and room.phase != "green_room":
            raise GreenroomError("The scene has begun, so stay with your group. The director can free your seat.")
        if room.muted.get(pupil.role or ""):
            raise GreenroomError("The director has muted this part for now, so you cannot leave it.")
        return [unseated(pupil, "back") if step == "choosing" else replace(pupil, step=step)]


class Dress(PupilRequest):
    """Changes part of the pupil's look."""

    look: dict[str, Any]

    def changes(self, lesson: Lesson, pupil: Pupil) -> list[Record]:
        PUPIL.after(pupil.step, "dress")
        member = next(each for each in lesson.register.scenario.scene.cast if each.name == pupil.role)
        changed = {**pupil.look, **self.look}
        checked = scenes.dressed(member.look, changed).model_dump(mode="json")
        return [replace(pupil, look={key: checked[key] for key in changed})]


class TypedIn(Schema):
    """Where a line was typed. It may arrive much later, and this never chooses who speaks."""

    room: Id
    role: Name
    place: Place


class Speak(PupilRequest):
    """The pupil says a line in their role."""

    key: chat_lines.Key
    text: chat_lines.Words
    to: Name | None = None
    typed_in: TypedIn | None = None

    def room_id(self, pupil: Pupil) -> int:
        return self.typed_in.room if self.typed_in else pupil.room_id or 0

    def stored_key(self, pupil: Pupil) -> str:
        return f"{pupil.id}:{self.key}"

    def changes(self, lesson: Lesson, pupil: Pupil) -> list[Record]:
        if self.stored_key(pupil) in lesson.register.lines.get(self.room_id(pupil), ()):
            return []
        PUPIL.after(pupil.step, "say")
        room = lesson.register.room(pupil.room_id)
        if self.typed_in and (self.typed_in.room, self.typed_in.role) != (room.id, pupil.role):
            raise GreenroomError("You typed that in another part.")
        say = Say(type="say", character=pupil.role or "", text=self.text, to=self.to)
        place = self.typed_in.place if self.typed_in else None
        return [chat_lines.spoken(lesson, room, self.stored_key(pupil), "actor", say, pupil.id, place)]

    def if_refused(self, lesson: Lesson, pupil: Pupil) -> list[Record]:
        """Words about self-harm reach the teacher even if they missed Cut, or could not be stored."""
        if "self_harm" not in signs_in(self.text):
            return []
        return _new_alert(lesson, pupil, "self_harm", f"tried to send words that suggest self-harm: {self.text}")


class Correct(PupilRequest):
    """Changes the emotion that was read from one of the pupil's own lines."""

    line: Id
    emotion: Name

    def changes(self, lesson: Lesson, pupil: Pupil) -> list[Record]:
        register = lesson.register
        room = register.room(pupil.room_id)
        line = next((each for each in register.lines[room.id].values() if each.id == self.line), None)
        if line is None or line.kind != "say" or line.pupil_id != pupil.id or line.hidden:
            raise GreenroomError("You can change the emotion of your own lines only.")
        if room.phase == "debrief":
            raise GreenroomError("The scene is over, so its lines stay as they were played.")
        if room.muted.get(line.role or ""):
            raise GreenroomError("The director has muted this part for now.")
        emotion, intensity = register.vocabulary.label(self.emotion), max(line.intensity, DEFAULT_INTENSITY)
        return [replace(line, emotion=emotion, intensity=intensity, confidence=None, corrected=True)]


class Help(PupilRequest):
    """A private call for the director's help."""

    protects = True
    text: chat_lines.Remark = ""

    def changes(self, lesson: Lesson, pupil: Pupil) -> list[Record]:
        return _new_alert(lesson, pupil, "help", "asks for help" + (f": {self.text}" if self.text else "."))


class Acknowledge(PupilRequest):
    """The pupil has read a whisper."""

    protects = True
    line: Id

    def changes(self, lesson: Lesson, pupil: Pupil) -> list[Record]:
        unread = lesson.register.unread_whispers(pupil.id)
        return [replace(line, acknowledged=True) for line in unread if line.id == self.line]


REQUESTS: dict[str, type[PupilRequest]] = {
    "choose": Choose,
    "next": Next,
    "back": Back,
    "dress": Dress,
    "say": Speak,
    "correct": Correct,
    "help": Help,
    "acknowledge": Acknowledge,
}
