"""Which room needs the teacher most. It only points: the alerts stay as they are."""

from collections.abc import Container, Iterator
from dataclasses import dataclass

from greenroom.base.schema import display_name
from greenroom.rooms.assistant.proposals import is_unheeded, turns_left
from greenroom.rooms.assistant.situation import Situation, disclosures
from greenroom.rooms.assistant.wording import wording
from greenroom.rooms.lesson import Lesson
from greenroom.rooms.records import Room, Step, StepKind

_TIME_TO_ANSWER = 45  # seconds on stage, after a step


@dataclass(frozen=True, slots=True)
class Need:
    """A room that needs the teacher, and why."""

    room: Room
    reason: str


def most_in_need(lesson: Lesson, online: Container[int | None]) -> Need | None:
    """The room with the most pressing need. Of two alike, it is the one whose alert has waited longest."""
    reasons = wording().needs
    found = [
        (list(reasons).index(name), since, room.number, Need(room, reasons[name].format(name=display_name(role or ""))))
        for room in lesson.register.rooms.values()
        for name, role, since in _needs(lesson, room, online)
    ]
    return min(found, key=lambda each: each[:3])[3] if found else None


def _needs(lesson: Lesson, room: Room, online: Container[int | None]) -> Iterator[tuple[str, str | None, float]]:
    register = lesson.register
    for alert in (each for each in disclosures(register, room) if not each.dismissed):
        yield "urgent" if alert.is_pressing else "personal", None, alert.at
    if room.phase != "debrief":
        abuse = (each for each in register.alerts.values() if (each.kind, each.room_id) == ("abuse", room.id))
        yield from (("abuse", None, each.at) for each in abuse)
    if room.phase == "playing":
        yield from ((name, role, 0.0) for name, role in _troubles(Situation(lesson, room, online)))


def _troubles(situation: Situation) -> Iterator[tuple[str, str | None]]:
    if role := situation.hushed_by:
        yield "hushed", role
    if situation.row:
        yield "row_goes_on" if _latest(situation, "cool") else "row", None
    if situation.stalled_for:
        turn = _latest(situation, "turn")
        if not turn or situation.age(turn) >= _TIME_TO_ANSWER:
            yield "still_stalled" if is_unheeded(situation, "turn") or not turns_left(situation) else "stalled", None
        return
    for role in situation.pupils:
        if situation.unanswered(role):
            yield "ignored", role
        if situation.is_silent(role) and situation.sounded_troubled(role):
            yield "withdrawn", role
        elif situation.is_silent(role):
            prompt = _latest(situation, "prompt", role)
            if not prompt or situation.age(prompt) > situation.quiet_for(role):
                yield "silent", role
            elif situation.age(prompt) >= _TIME_TO_ANSWER:
                yield "still_silent", role


def _latest(situation: Situation, kind: StepKind, role: str | None = None) -> Step | None:
    alike = (each for each in reversed(situation.steps) if each.kind == kind and role in (None, each.role))
    return next(filter(situation.register.is_standing, alike), None)
