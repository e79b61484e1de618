"""The director's page."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from time import monotonic
from typing import Any

from greenroom.base.errors import GreenroomError
from greenroom.base.schema import Schema, validate
from greenroom.rooms import exports
from greenroom.rooms.debrief import played_scene
from greenroom.rooms.lesson import Lesson
from greenroom.rooms.records import Line, Record, Teacher
from greenroom.rooms.requests import director_requests
from greenroom.rooms.requests.pupil_requests import Id
from greenroom.web.classroom import requests, uploads, views
from greenroom.web.classroom.assistant_views import all_steps
from greenroom.web.classroom.debrief_views import summary_view
from greenroom.web.classroom.files import Offer
from greenroom.web.classroom.json_sender import JsonSender
from greenroom.web.classroom.page import Page
from greenroom.web.classroom.pupil_page import UNKNOWN_TOKEN
from greenroom.web.classroom.services import Services
from greenroom.web.classroom.videos import Video
from greenroom.web.classroom.views import View
from greenroom.web.studio.recovery import beside

_MANY_PAGES, _BUSY_UPDATE_SECONDS = 50, 1.0  # A busy server says less often who is online, and who has said how much.
_EXPORTS = {
    "text": (exports.as_text, "text/plain; charset=utf-8", "txt"),
    "csv": (exports.as_csv, "text/csv; charset=utf-8", "csv"),
    "xlsx": (exports.as_workbook, "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet", "xlsx"),
}


class _ClassId(Schema):
    number: Id


class DirectorPage(Page):
    """A teacher's connection. It has one of their classes open at a time, and sees its every line and alert."""

    accepted = requests.FROM_DIRECTOR

    def __init__(self, services: Services, sender: JsonSender, teacher: Teacher, lesson: Lesson | None) -> None:
        super().__init__(services, sender)
        self.teacher, self.teacher_id = teacher, teacher.id
        self.handlers |= {verb: partial(self._change, schema) for verb, schema in director_requests.REQUESTS.items()}
        self.handlers |= {"create": self._create, "open": self._open, "delete": self._delete, "edit": self._edit}
        self.handlers |= {"settings": self._settings, "debrief": self._debrief, "export": self._export}
        self.handlers |= {"delete_scenario": self._delete_scenario, "share_scenario": self._share_scenario}
        self.handlers |= {"dismiss": self._dismiss, "dismissed": self._dismissed, "steps": self._steps}
        self.handlers["summary"] = self._summary
        self._looked_at = 0.0
        self._show(lesson)

    def state(self) -> View:
        return views.director_state(self.services, self.teacher.id, self.lesson)

    def before(self, verb: str) -> None:
        if not self.services.school.teachers.link_works(self.teacher):
            raise GreenroomError("This link no longer works.")

    def now_and_then(self) -> None:
        if len(self.services.pages) < _MANY_PAGES or monotonic() - self._looked_at > _BUSY_UPDATE_SECONDS:
            self._looked_at = monotonic()
            self.refresh()

    def hear(self, lesson: Lesson | None, stored: Sequence[Record]) -> None:
        school = self.services.school
        if not school.holding.has(self.teacher.id):
            self.hang_up()  # The page comes back, and is passed to the server that has their classes now.
        if not school.teachers.link_works(self.teacher):
            self.attend(None)
            self.sender.close(UNKNOWN_TOKEN)
            return
        if self.lesson and not school.directs(self.teacher, self.lesson.register.head.id):
            self._show(None)
        if lesson and lesson.register.head.teacher_id != self.teacher.id:
            return
        lines = [record for record in stored if isinstance(record, Line)]
        if lesson and lesson is self.lesson:
            for line in lines:
                self.send_line(lesson, line)
        if not lines or len(lines) < len(stored) or any(line.id in school.alerts.lines for line in lines):
            self.refresh()

    def _show(self, lesson: Lesson | None) -> None:
        self.attend(lesson)
        self.refresh()
        lines = []
        if lesson:
            register = lesson.register
            lines = [
                views.line_view(register, line, None) for room in register.lines.values() for line in room.values()
            ]
        self.sender.send({"type": "lines", "lines": lines})

    def _open_lesson(self) -> Lesson:
        if self.lesson is None:
            raise GreenroomError("Start a class, or open one, first.")
        return self.lesson

    async def _named_lesson(self, class_id: object) -> Lesson:
        return await self.services.school.lesson_of(self.teacher, _class_id(class_id))

    async def _change(self, schema: type[director_requests.DirectorRequest], message: dict[str, Any]) -> View | None:
        """It is for the open class, unless it names another: an alert's, or the one in which a line was typed."""
        lesson = await self._named_lesson(message.pop("class")) if "class" in message else self._open_lesson()
        request = validate(schema, message)
        await self.services.school.change(lesson, partial(request.changes, lesson), request.protects)
        if isinstance(request, director_requests.Play):
            return {"line": lesson.register.lines[request.room][f"director:{request.key}"].id}
        return None

    async def _create(self, message: dict[str, Any]) -> View:
        request = validate(requests.CreateClass, message)
        scenario = await self.services.scenarios.load(self.teacher.id, request.scenario)
        bring = self._open_lesson() if request.bring else None
        name = request.name or (bring.register.head.name if bring else scenario.title)
        is_left = self.lesson and (bring or self.lesson.audience == 1)
        async with self.services.capacity.starting(request.rooms, self.lesson if is_left else None) as admit:
            admit(lesson := await self.services.school.create(self.teacher.id, scenario, name, request.rooms, bring))
            self._show(lesson)
        return {"class": lesson.register.head.id}

    async def _open(self, message: dict[str, Any]) -> None:
        self._show(await self._named_lesson(message.get("class")))

    async def _dismiss(self, message: dict[str, Any]) -> None:
        request = validate(requests.Dismiss, message)
        await self.services.school.dismiss(self.teacher, request.alert, request.dismissed)

    async def _dismissed(self, _: dict[str, Any]) -> View:
        return {"alerts": views.dismissed_alerts(self.services, self.teacher.id, self.lesson)}

    async def _steps(self, _: dict[str, Any]) -> View:
        return {"steps": all_steps(self._open_lesson().register)}

    async def _delete(self, message: dict[str, Any]) -> None:
        """A class that is named need not be open, since a damaged one cannot be."""
        class_id = _class_id(message["class"]) if "class" in message else self._open_lesson().register.head.id
        if not self.services.school.directs(self.teacher, class_id):
            raise GreenroomError("There is no such class.")
        await self.services.delete(class_id)

    async def _settings(self, message: dict[str, Any]) -> None:
        request = validate(requests.ChangeSettings, message)
        changes = request.model_dump(include={"locked", "hostile", "touch"}, exclude_none=True)
        if "media" in message:
            changes["media"] = None
        if changes:
            await change_class(self.services, self._open_lesson(), changes)
        if request.retention_days is not None:
            await self.services.school.teachers.keep_for(self.teacher.id, request.retention_days)
            await self.services.delete_expired()

    async def _debrief(self, message: dict[str, Any]) -> View:
        request = validate(requests.Debrief, message)
        return await self.open_replay(self._open_lesson(), request.room, request, request.viewpoint)

    async def _summary(self, message: dict[str, Any]) -> View:
        validate(Schema, message)
        return await summary_view(self._open_lesson(), self.services.reviewer)

    async def _export(self, message: dict[str, Any]) -> View:
        request, lesson = validate(requests.Export, message), self._open_lesson()
        register = lesson.register
        rooms = list(register.rooms.values()) if request.room is None else [register.room(request.room)]
        if request.format == "video":
            if len(rooms) > 1:
                raise GreenroomError("A video is of one room; choose which.")
            video = Video(self.services.school.new_id(), rooms[0], played_scene(register, rooms[0], request))
            self.services.videos.begin(video)
            return {"video": video.id}
        write, media_type, ending = _EXPORTS[request.format]
        name = ("role-play" if request.room is None else f"room-{rooms[0].number}") + "-full" * request.full
        offer = Offer(
            register.head.id, lambda: write(lesson.register, rooms, request.full), media_type, f"{name}.{ending}"
        )
        return {"url": self.services.files.offer("downloads", self.services.school.new_id(), offer)}

    async def _edit(self, message: dict[str, Any]) -> View:
        request, scenarios = validate(requests.EditScenario, message), self.services.scenarios
        name = request.scenario or ""
        if request.name:
            name = await scenarios.make(self.teacher.id, request.name, request.scenario, request.keep_lines)
        path = await scenarios.editable(self.teacher.id, name)
        await self.services.list_scenarios()
        self.refresh()
        return {"scenario": name, "url": await self.services.studios.open(self.teacher, path)}

    async def _delete_scenario(self, message: dict[str, Any]) -> None:
        name, scenarios = validate(requests.DeleteScenario, message).scenario, self.services.scenarios
        path = await scenarios.own_file(self.teacher.id, name)
        await self.services.studios.close_file(path)  # Or it could save the file again.
        await uploads.discard(beside(path))  # Or its unsaved edits would pass to a new scenario of that name.
        await scenarios.delete(self.teacher.id, name)
        await self.services.list_scenarios()
        self.refresh()

    async def _share_scenario(self, message: dict[str, Any]) -> None:
        request = validate(requests.ShareScenario, message)
        await self.services.scenarios.share(self.teacher.id, request.scenario, request.shared)


def _class_id(given: object) -> int:
    return validate(_ClassId, {"number": given}).number


async def change_class(services: Services, lesson: Lesson, changes: dict[str, Any]) -> None:
    """An upload that is no longer used is deleted."""
    before = lesson.register.head
    await services.school.change(lesson, lambda: [replace(lesson.register.head, **changes)], "media" not in changes)
    if before.media and "media" in changes:
        await uploads.discard(services.folder.of_class(before.id) / before.media)
