"""A pupil's page."""

from collections.abc import Sequence
from functools import partial
from time import monotonic
from typing import Any

from greenroom.base.errors import GreenroomError
from greenroom.base.schema import validate
from greenroom.rooms.debrief import Changes
from greenroom.rooms.debrief.viewpoints import viewpoints
from greenroom.rooms.lesson import Lesson
from greenroom.rooms.records import Alert, Line, Pupil, Record
from greenroom.rooms.requests import pupil_requests
from greenroom.web.classroom import requests, views
from greenroom.web.classroom.json_sender import JsonSender
from greenroom.web.classroom.page import Page
from greenroom.web.classroom.services import Services
from greenroom.web.classroom.views import View

UNKNOWN_TOKEN, REMOVED = 4401, 4403  # close codes


class PupilPage(Page):
    """A pupil's connection. It is told only what that pupil may know, and its requests are rationed."""

    accepted = requests.FROM_PUPIL

    def __init__(self, services: Services, sender: JsonSender, lesson: Lesson, pupil: Pupil) -> None:
        super().__init__(services, sender)
        self.pupil_id, self._pupil = pupil.id, pupil
        self._reading: object = None  # which lines it has been sent
        self.handlers |= {verb: partial(self._change, schema) for verb, schema in pupil_requests.REQUESTS.items()}
        self.handlers["debrief"] = self._debrief
        self.attend(lesson)
        self.hear(None, ())

    def state(self) -> View | None:
        return views.pupil_state(self.services, self.lesson, self._pupil) if self.lesson else None

    def hear(self, lesson: Lesson | None, stored: Sequence[Record]) -> None:
        for record in stored:
            if isinstance(record, Pupil) and record.id == self.pupil_id and self.lesson:
                self._pupil = record
                if record.class_id != self.lesson.register.head.id:
                    self.attend(self.services.school.lessons[record.class_id])
        if self.lesson is None or lesson not in (None, self.lesson):
            if any(isinstance(record, Alert) and self._shows(record) for record in stored):
                self.refresh()  # Their call for help in an earlier class.
            return
        pupil, register = self._pupil, self.lesson.register
        if pupil.step == "removed" or pupil.class_id not in self.services.school.classes:
            self.attend(None)
            self.sender.close(REMOVED if pupil.step == "removed" else UNKNOWN_TOKEN)
            return
        lines = [record for record in stored if isinstance(record, Line)]
        if not stored or any(map(self._shows, stored)):
            self.refresh()
        if self._reading != (reading := (pupil.room_id, pupil.step == "ready")):
            self._reading = reading
            self.close_replays()
            readable = (
                line for line in register.lines.get(pupil.room_id or 0, {}).values() if views.may_read(pupil, line)
            )
            self.sender.send(
                {"type": "lines", "lines": [views.line_view(register, line, pupil.id) for line in readable]}
            )
        for line in lines:
            if views.may_read(pupil, line):
                self.send_line(self.lesson, line)

    def before(self, verb: str) -> None:
        self.services.rates.get(verb, self.services.requests).spend(self.pupil_id)

    def _shows(self, record: Record) -> bool:
        """Whether it may change this page's state. A class in the dressing room makes many changes that do not."""
        if isinstance(record, Pupil):
            return record.id == self.pupil_id or record.step != "dressing" or record.room_id == self._pupil.room_id
        if isinstance(record, Line):
            return record.kind == "whisper" and record.pupil_id == self.pupil_id
        return record.pupil_id == self.pupil_id if isinstance(record, Alert) else True

    def _own_lesson(self) -> Lesson:
        if self.lesson is None:
            raise GreenroomError("You are no longer in this class.")
        return self.lesson

    async def _change(self, schema: type[pupil_requests.PupilRequest], message: dict[str, Any]) -> View | None:
        request, lesson = validate(schema, message), self._own_lesson()
        school, shares, pupil = self.services.school, self.services.shares, self._pupil
        began = monotonic()
        try:
            async with shares.turn(lesson, request):
                if isinstance(request, pupil_requests.Speak):
                    await shares.read_ahead(lesson, pupil, request.text)
                    school.check_has_teacher(pupil.class_id)
                await school.change(
                    lesson, lambda: request.changes(lesson, lesson.register.pupil(pupil.id)), request.protects
                )
        except GreenroomError:
            if isinstance(request, pupil_requests.Speak) and request.if_refused(lesson, pupil):
                await school.change(lesson, partial(request.if_refused, lesson, pupil), protects=True)
            raise
        if isinstance(request, pupil_requests.Speak):
            self.services.metrics.line_seconds.observe(monotonic() - began)
            return {"line": lesson.register.lines[request.room_id(pupil)][request.stored_key(pupil)].id}
        return None

    async def _debrief(self, message: dict[str, Any]) -> View:
        request, lesson = validate(requests.OwnDebrief, message), self._own_lesson()
        room = lesson.register.room(self._pupil.room_id)
        if request.room not in (None, room.id) or room.phase != "debrief" or self._pupil.step != "ready":
            raise GreenroomError("You can look back at your own room, after Cut.")
        if request.viewpoint not in (None, viewpoints(lesson.register, room)[self._pupil.role or ""]):
            raise GreenroomError("Your teacher chooses whose side you see.")
        return await self.open_replay(lesson, room.id, Changes(), request.viewpoint)
