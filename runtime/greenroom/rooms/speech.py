"""From what someone typed to the line that is stored."""

from time import time
from typing import Annotated, Any

from pydantic import AfterValidator, Field

from greenroom.content import limits
from greenroom.content.errors import GreenroomError
from greenroom.content.events import DEFAULT_INTENSITY, Say
from greenroom.content.schema import Text
from greenroom.rooms.lesson import Lesson, place_of
from greenroom.rooms.phases import ROOM
from greenroom.rooms.records import Line, Player, Room
from greenroom.stage.hearing import with_affect


def _one_line(text: str) -> str:
    if len(line := " ".join(text.split())) > limits.CHAT_CHARACTERS:
        raise ValueError(f"is longer than {limits.CHAT_CHARACTERS} characters; send it in two parts")
    return line


def _not_empty(text: str) -> str:
    if not text:
        raise ValueError("is empty; type something first")
    return text


Remark = Annotated[Text, AfterValidator(_one_line)]
Words = Annotated[Remark, AfterValidator(_not_empty)]
Key = Annotated[str, Field(strict=True, pattern=r"^[!-~]{1,64}$")]


def new_line(lesson: Lesson, room: Room, key: str, player: Player, text: str, **more: Any) -> Line:
    """Its id is given when it is stored."""
    if len(lesson.register.lines[room.id]) >= limits.ROOM_LINES:
        raise GreenroomError(f"{room.name} is at its limit of {limits.ROOM_LINES} lines; start a new class.")
    tick = 0 if room.phase == "green_room" else lesson.tick(room) + 1
    return Line(0, room.class_id, room.id, key, time(), tick, place_of(room), player=player, text=text, **more)


def spoken(lesson: Lesson, room: Room, key: str, player: Player, say: Say, pupil_id: int | None = None) -> Line:
    """With the emotion that is read from it, unless it brings its own."""
    register, role = lesson.register, say.character
    ROOM.after(room.phase, "say")
    if register.player(room, role) != player:
        raise GreenroomError("That part is not yours to play.")
    if room.muted.get(role):
        raise GreenroomError("The director has muted this part for now.")
    present = register.looks(room)
    if say.to is not None and (register.role(say.to) == role or say.to not in present):
        say = say.model_copy(update={"to": None})
    if register.scenario.scene.detection:
        say = with_affect(say, present)
    return new_line(
        lesson,
        room,
        key,
        player,
        say.text,
        kind="say",
        pupil_id=pupil_id,
        role=role,
        addressee=say.to,
        emotion=register.vocabulary.label(say.emotion or "neutral"),
        intensity=DEFAULT_INTENSITY if say.intensity is None else say.intensity,
        confidence=say.confidence,
    )
