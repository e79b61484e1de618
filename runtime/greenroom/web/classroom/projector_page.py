"""The projector's page. Everything that it is told is chosen here, since the whole class can read it."""

from collections.abc import Sequence
from itertools import islice
from typing import Any, ClassVar, cast

from greenroom.base.errors import GreenroomError
from greenroom.rooms.lesson import Lesson
from greenroom.rooms.records import Record, Room
from greenroom.web.classroom import messages, requests, views
from greenroom.web.classroom.debrief_views import debrief_view
from greenroom.web.classroom.json_sender import JsonSender
from greenroom.web.classroom.page import Page
from greenroom.web.classroom.projector_links import Projection, projector_token
from greenroom.web.classroom.pupil_page import UNKNOWN_TOKEN
from greenroom.web.classroom.replays import Prepared, Replay
from greenroom.web.classroom.services import Services
from greenroom.web.classroom.stages import room_stage
from greenroom.web.classroom.views import View

_NO_PUPIL = 0  # As a reader of lines, they are told what pupils are, and none of the lines is theirs.
_LATEST_LINES = 8
_OF_A_DEBRIEF = "replay", "stage", "duration", "lines", "speakers", "timeline", "side", "differences"


class ProjectorPage(Page):
    """A projector's connection. It can ask for nothing, and its state holds only what is on show."""

    accepted: ClassVar[requests.Requests] = {}

    def __init__(self, services: Services, sender: JsonSender, projection: Projection) -> None:
        super().__init__(services, sender)
        self._projection = projection
        self._debriefs: dict[int, tuple[Prepared, dict[str, Any]]] = {}  # by replay
        self._clocks: list[View] = []
        self.attend(projection.lesson)
        self.refresh()

    def before(self, verb: str) -> None:
        raise GreenroomError("A projector only shows. Choose what on the director's page.")

    def hear(self, lesson: Lesson | None, stored: Sequence[Record]) -> None:
        if self.lesson and lesson and lesson is not self.lesson and self._takes_the_pupils(lesson):
            self._projection = Projection(lesson, self._projection.teacher)
            self.attend(lesson)
        if lesson in (None, self.lesson):
            self.refresh()

    def now_and_then(self) -> None:
        self.refresh()
        clocks: list[View] = [
            {"type": "replay", "replay": number, "time": round(each.time, 2), "playing": not each.paused}
            for number, each in self._shown_replays().items()
        ]
        for clock in (each for each in clocks if each not in self._clocks):
            self.sender.send(clock)
        self._clocks = clocks

    def state(self) -> messages.ProjectorState | None:
        projection = self._projection
        if self.lesson and not self.services.school.directs(projection.teacher, projection.class_id):
            self.attend(None)
            self.sender.close(UNKNOWN_TOKEN)
        if self.lesson is None:
            return None
        register = self.lesson.register
        show, replays = register.head.projected, self._shown_replays()
        self._debriefs = {number: each for number, each in self._debriefs.items() if number in replays}
        return {
            "you": "projector",
            "token": projector_token(projection.teacher, projection.class_id),
            "title": register.scenario.title,
            "show": show,
            "invitation": self._invitation() if show == "code" else None,
            "room": self._room(register.room(register.head.projected_room)) if show == "room" else None,
            "replays": [
                {"name": register.room(each.room_id).name, "debrief": self._debrief(number, each)}
                for number, each in replays.items()
            ],
            "questions": register.scenario.questions if show in ("debrief", "questions") else (),
        }

    def _takes_the_pupils(self, other: Lesson) -> bool:
        """A new class that the pupils are brought to is announced while the old one still has their code."""
        old, new = self._projection.lesson.register.head, other.register.head
        return (old.code, old.teacher_id) == (new.code, new.teacher_id)

    def _shown_replays(self) -> dict[int, Replay]:
        return self.services.stages.projected_replays(self.lesson) if self.lesson else {}

    def _invitation(self) -> messages.Invitation:
        services, register = self.services, self._projection.lesson.register
        head, online = register.head, services.online()
        link = views.join_link(services, head)
        return {
            "address": services.address,
            "code": head.code,
            "link": link,
            "qr": services.files.offer_qr_code(head.id, link),
            "locked": head.locked,
            "joined": sum(bool(each.role) or each.id in online for each in register.pupils.values()),
            "ready": sum(each.step == "ready" for each in register.pupils.values()),
        }

    def _room(self, room: Room) -> messages.ProjectedRoom:
        register = self._projection.lesson.register
        latest = islice(filter(self._projection.may_show, reversed(register.lines[room.id].values())), _LATEST_LINES)
        return {
            "id": room.id,
            "name": room.name,
            "phase": cast(messages.Phase, room.phase),
            "stage": f"stages/{room_stage(room)}/",
            "lines": [views.line_view(register, line, _NO_PUPIL) for line in latest][::-1],
        }

    def _debrief(self, number: int, replay: Replay) -> dict[str, Any] | None:
        """None from when one of its lines is hidden until the director's page has had it prepared again."""
        prepared = replay.prepared
        if prepared is None or not all(map(self._projection.may_show, prepared.played.lines)):
            return None
        if number not in self._debriefs or self._debriefs[number][0] is not prepared:
            whole = debrief_view(number, replay, prepared, _NO_PUPIL)
            self._debriefs[number] = prepared, {name: whole[name] for name in _OF_A_DEBRIEF}
        return self._debriefs[number][1]
