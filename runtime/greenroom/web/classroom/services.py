"""What all the pages of one server share."""

import asyncio
from collections import Counter
from collections.abc import Collection, Sequence
from contextlib import suppress
from typing import Protocol

from aiohttp import web

from greenroom.base import limits
from greenroom.base.errors import GreenroomError
from greenroom.net.fault_log import FaultLog
from greenroom.rooms.lesson import Lesson
from greenroom.rooms.rates import RateLimit
from greenroom.rooms.records import Line, Record, Teacher
from greenroom.rooms.scenario_library import ScenarioLibrary
from greenroom.rooms.school import School
from greenroom.rooms.storage.data_folder import DataFolder
from greenroom.web.classroom.capacity import Capacity
from greenroom.web.classroom.fair_shares import FairShares
from greenroom.web.classroom.files import Files
from greenroom.web.classroom.metrics import Metrics
from greenroom.web.classroom.replays import Reviewer
from greenroom.web.classroom.stages import Stages
from greenroom.web.classroom.studios import Studios
from greenroom.web.classroom.videos import Videos
from greenroom.web.common.guards import offered_token


class Visitor(Protocol):
    """An open page of a pupil or the director, which is told of each change."""

    pupil_id: int | None
    teacher_id: int | None
    lesson: Lesson | None

    def hear(self, lesson: Lesson | None, stored: Sequence[Record]) -> None: ...

    def hang_up(self) -> None: ...


class Services:
    """The school, its stages, studios, videos, downloads and rate limits, and the pages that are open on them."""

    def __init__(self, school: School, folder: DataFolder, address: str, network_advice: str | None) -> None:
        """`address` is the one that pupils open."""
        self.school, self.folder, self.address, self.network_advice = school, folder, address, network_advice
        self.faults, self.shares = FaultLog(may_quote=False), FairShares()
        self.capacity, self.metrics = Capacity(school, self.online), Metrics(self)
        self.files, self.reviewer, self.studios = Files(school), Reviewer(), Studios(school)
        self.stages = Stages(school, self.faults, self.shares)
        self.videos = Videos(folder, self.files, self.reviewer, self.announce)
        self.scenarios = ScenarioLibrary(folder, school.teachers)
        self.pages: list[Visitor] = []
        self.requests = RateLimit(limits.REQUEST_RATE, "That was too quick. Wait a moment.")
        self.rates = {
            "say": RateLimit(limits.CHAT_RATE, "You are sending lines very fast. Give the others a moment."),
            "correct": RateLimit(limits.CHAT_RATE, "That was too quick. Wait a moment."),
            "help": RateLimit(limits.HELP_RATE, "The director has your message. Wait a moment before sending another."),
        }
        school.listeners.append(self.announce)
        school.on_leaving = self._let_go

    def teacher_asking(self, request: web.Request) -> Teacher | None:
        return self.school.teachers.find(offered_token(request).decode(errors="replace"))

    def online(self) -> Counter[int | None]:
        return Counter(page.pupil_id for page in self.pages)

    def announce(self, lesson: Lesson | None = None, stored: Sequence[Record] = ()) -> None:
        for page in list(self.pages):
            page.hear(lesson, stored)
        if lesson:
            self.videos.follow(lesson, [each for each in stored if isinstance(each, Line)])
        if not (stored and all(isinstance(each, Line) for each in stored)):
            self.stages.check_tickets()
        if lesson is None:
            self.studios.check_links()

    async def list_scenarios(self) -> None:
        if teachers := {page.teacher_id for page in self.pages if page.teacher_id}:
            await self.scenarios.look(teachers)

    async def delete(self, class_id: int) -> None:
        """The files go first: while the records remain, it can be tried again."""
        await self.videos.stop(class_id)
        try:
            await asyncio.to_thread(self.folder.delete_class, class_id)
        except OSError as error:
            raise GreenroomError(f"The class's files could not be deleted: {error.strerror}.") from None
        await self.school.delete(class_id)
        self.files.withdraw(class_id)
        self.reviewer.forget()

    async def delete_expired(self) -> None:
        """A class that someone has open is left until they have gone."""
        with suppress(GreenroomError):  # The next round tries again.
            for class_id in await self.school.expired():
                if not (class_id in self.school.lessons and self.school.lessons[class_id].audience):
                    await self.delete(class_id)

    def is_in_use(self, teacher_id: int) -> bool:
        school = self.school
        watched = (school.lessons[each].audience for each in school.classes_of(teacher_id) if each in school.lessons)
        return any(watched) or self.studios.is_used_by(teacher_id)

    def _let_go(self, class_ids: Collection[int]) -> None:
        """Their pages are cut off with no close code, so they keep their seats and unsent lines, and try again."""
        for page in self.pages:
            if page.lesson and page.lesson.register.head.id in class_ids:
                page.hang_up()
        for class_id in class_ids:
            self.files.withdraw(class_id)
            self.videos.cancel(class_id)

    async def close(self) -> None:
        for page in self.pages:
            page.hang_up()
        await self.videos.stop()
        self.reviewer.pool.close()
        await asyncio.gather(self.stages.close(), self.studios.close())
