"""When a step is suggested, sent or allowed to lapse."""

from collections.abc import Callable, Container
from dataclasses import replace
from time import time

from greenroom.base.errors import GreenroomError
from greenroom.rooms.assistant.proposals import proposals
from greenroom.rooms.assistant.situation import Situation
from greenroom.rooms.lesson import Lesson
from greenroom.rooms.records import Record, Room, Step
from greenroom.rooms.requests import chat_lines

# Seconds on stage.
_AFTER_ACTION, _AFTER_TEACHER = 20, 45
_BETWEEN_STEPS = 45  # in one room. A row does not wait for that.
_BETWEEN_ALIKE = {"cool": 30, "turn": 90, "include": 180, "prompt": 180}  # about one role, or the whole room
_SUGGESTED_FOR = 120


def decide(lesson: Lesson, room_id: int, online: Container[int | None], new_id: Callable[[], int]) -> list[Record]:
    """What the assistant does in a room now, which is usually nothing. A room has one suggestion at most."""
    room, mode = lesson.register.room(room_id), lesson.register.head.assistant
    waiting = next((each for each in lesson.register.steps_in(room) if each.status == "suggested"), None)
    if mode == "off" or room.phase != "playing":
        return [replace(waiting, status="lapsed")] if waiting else []
    situation = Situation(lesson, room, online)
    if waiting and (situation.age(waiting) > _SUGGESTED_FOR or not _still_fits(situation, waiting)):
        return [replace(waiting, status="lapsed")]
    if waiting:
        return _sent(lesson, room, waiting) if mode == "act" else []
    if situation.directed_within(_AFTER_TEACHER) or (situation.age(room) < _AFTER_ACTION and not situation.row):
        return []
    if (step := next((each for each in proposals(situation) if _is_due(situation, each)), None)) is None:
        return []
    step = replace(step, id=new_id())
    return _sent(lesson, room, step) if mode == "act" else [step]


def answer(lesson: Lesson, step_id: int, send: bool) -> list[Record]:
    """The teacher's answer to a suggestion."""
    register = lesson.register
    if (step := register.steps.get(step_id)) is None:
        raise GreenroomError("There is no such step in this class.")
    if step.status == ("sent" if send else "declined"):
        return []
    if step.status == "sent":
        raise GreenroomError("That has been sent already. You can undo it in the assistant's list.")
    if not send:
        return [replace(step, status="declined")]
    room = register.room(step.room_id)
    is_open = step.status == "suggested" and room.phase == "playing"
    if not (is_open and _still_fits(Situation(lesson, room, register.pupils), step)):
        raise GreenroomError(f"That was not sent, because {room.name} has moved on since it was suggested.")
    return _sent(lesson, room, step)


def _is_due(situation: Situation, step: Step) -> bool:
    for earlier in situation.steps:
        is_alike = earlier.kind == step.kind and (earlier.role == step.role or step.kind == "cool")
        wait = _BETWEEN_ALIKE[step.kind] if is_alike else _BETWEEN_STEPS * (step.kind != "cool")
        if situation.age(earlier) < wait:
            return False
    return True


def _still_fits(situation: Situation, step: Step) -> bool:
    """The room must still call for it. A whisper's pupil must still have their seat, or it could give a card away."""
    if situation.directed_within(situation.age(step)):
        return False
    if step.pupil_id and all(pupil.id != step.pupil_id for pupil in situation.pupils.values()):
        return False
    return any(
        (each.kind, each.role) == (step.kind, step.role) and (each.pupil_id == step.pupil_id or step.kind == "include")
        for each in proposals(situation)
    )


def _sent(lesson: Lesson, room: Room, step: Step) -> list[Record]:
    pupil = lesson.register.pupil(step.pupil_id) if step.pupil_id else None
    about = {"kind": "whisper", "pupil_id": pupil.id, "addressee": pupil.role} if pupil else {"kind": "direction"}
    line = chat_lines.new_line(lesson, room, step.line_key, "assistant", step.text, **about)
    return [replace(step, status="sent", at=time(), tick=lesson.tick(room)), line]
