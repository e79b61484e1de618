"""What the director is told of the assistant director. No pupil or projector is sent any of it."""

from collections.abc import Container

from greenroom.rooms.assistant.needs import most_in_need
from greenroom.rooms.lesson import Lesson
from greenroom.rooms.records import Step
from greenroom.rooms.register import Register
from greenroom.web.classroom import messages

_LATEST_STEPS = 5  # The state is sent whole at every change, so the rest are asked for.


def assistant_view(lesson: Lesson, online: Container[int | None]) -> messages.Assistant:
    register = lesson.register
    need = most_in_need(lesson, online) if register.head.assistant != "off" else None
    steps = _newest_first(register)
    return {
        "mode": register.head.assistant,
        "need": {"room": need.room.id, "reason": need.reason} if need else None,
        "suggestions": [_step(register, each) for each in steps if each.status == "suggested"],
        "sent": [_step(register, each) for each in [each for each in steps if each.status == "sent"][:_LATEST_STEPS]],
        "steps": len(steps),
    }


def all_steps(register: Register) -> list[messages.AssistantStep]:
    return [_step(register, each) for each in _newest_first(register)]


def _newest_first(register: Register) -> list[Step]:
    return sorted(register.steps.values(), key=lambda each: -each.at)


def _step(register: Register, step: Step) -> messages.AssistantStep:
    line, pupil = register.line_of(step), register.pupils.get(step.pupil_id or 0)
    return {
        "id": step.id,
        "room": step.room_id,
        "at": step.at,
        "kind": step.kind,
        "reason": step.reason,
        "text": step.text,
        "status": step.status,
        "is_whisper": step.pupil_id is not None,
        "to": line.addressee if line else pupil.role if pupil else None,
        "line": line.id if line else None,
    }
