"""From what someone typed to the line that is stored."""

import unicodedata
from dataclasses import replace
from itertools import groupby
from time import time
from typing import Annotated, Any

from pydantic import AfterValidator, Field

from greenroom.base import limits
from greenroom.base.errors import GreenroomError
from greenroom.base.schema import Text
from greenroom.content.protocol.events import DEFAULT_INTENSITY, Say
from greenroom.rooms.lesson import Lesson, cast_of, place_of
from greenroom.rooms.phases import ROOM
from greenroom.rooms.records import Author, Line, Place, Player, Room
from greenroom.stage.dialogue.line_reader import LineReader, Wanted, with_reading

_REORDERING = dict.fromkeys([*range(0x202A, 0x202F), *range(0x2066, 0x206A)])
_MOST_MARKS = 4  # on one letter; enough for pointed Hebrew and for Tibetan


def _legible(text: str) -> str:
    """Reversed letters would show words that the alerts cannot read, and a tower of accents covers other lines."""
    runs = groupby(text.translate(_REORDERING), lambda each: unicodedata.category(each) in ("Mn", "Me"))
    return "".join("".join(run)[: _MOST_MARKS if are_marks else None] for are_marks, run in runs)


def _one_line(text: str) -> str:
    if len(line := " ".join(_legible(text).split())) > limits.CHAT_CHARACTERS:
        raise ValueError(f"is longer than {limits.CHAT_CHARACTERS} characters; send it in two parts")
    return line


def _not_empty(text: str) -> str:
    if all(unicodedata.category(each) in ("Cf", "Zs") for each in text):
        raise ValueError("is empty; type something first")
    return text


Remark = Annotated[Text, AfterValidator(_one_line)]
Words = Annotated[Remark, AfterValidator(_not_empty)]
Key = Annotated[str, Field(strict=True, pattern=r"^[!-~]{1,64}$")]


def new_line(lesson: Lesson, room: Room, key: str, player: Author, text: str, **more: Any) -> Line:
    """Its id is given when it is stored."""
    if len(lesson.register.lines[room.id]) >= limits.ROOM_LINES:
        raise GreenroomError(f"{room.name} is at its limit of {limits.ROOM_LINES} lines; start a new class.")
    tick = 0 if room.phase == "green_room" else lesson.tick(room) + 1
    return Line(0, room.class_id, room.id, key, time(), tick, place_of(room), player=player, text=text, **more)


def spoken(
    lesson: Lesson,
    room: Room,
    key: str,
    player: Player,
    say: Say,
    pupil_id: int | None = None,
    typed_in: Place | None = None,
) -> Line:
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
    place = "green_room" if typed_in == "green_room" else place_of(room)
    wanted = Wanted(cast_of(register, room), emotion=register.scenario.scene.detection)
    reader = LineReader(lesson.history(room, place))
    reading = reader.reading_of(say, wanted.cast)
    say = reader.read(with_reading(say, reading), wanted)
    line = new_line(
        lesson,
        room,
        key,
        player,
        say.text,
        kind="say",
        pupil_id=pupil_id,
        role=role,
        addressee=say.to or (reading.to if reading.is_named else None),
        emotion=register.vocabulary.label(say.emotion or "neutral"),
        intensity=DEFAULT_INTENSITY if say.intensity is None else say.intensity,
        confidence=say.confidence,
        reading=reading,
    )
    return replace(line, place="green_room", tick=0) if typed_in == "green_room" else line
