"""One open page: its requests and their answers, its state, and its replays."""

import asyncio
import logging
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Coroutine, Sequence
from itertools import count
from typing import Any, ClassVar

from aiohttp import WSMsgType, web

from greenroom.base import limits
from greenroom.base.errors import GreenroomError, unknown
from greenroom.base.json_lines import parse_json_line
from greenroom.base.schema import validate
from greenroom.rooms import debrief
from greenroom.rooms.errors import TryAgainError
from greenroom.rooms.lesson import Lesson
from greenroom.rooms.records import Line, Record
from greenroom.web.classroom import requests
from greenroom.web.classroom.debrief_views import debrief_view
from greenroom.web.classroom.json_sender import JsonSender
from greenroom.web.classroom.replays import Replay
from greenroom.web.classroom.services import Services
from greenroom.web.classroom.views import View, line_view

log = logging.getLogger("greenroom")

Handler = Callable[[dict[str, Any]], Awaitable[View | None]]

_SLOW = "debrief", "summary", "export", "edit"  # Cut must not wait behind these.
_MOST_SLOW = 8
_UPDATE_SECONDS = 0.25
_UPDATES_A_BEAT = 12


class Page(ABC):
    """The server's side of one browser tab, for as long as its socket is open."""

    accepted: ClassVar[requests.Requests]  # Each of these verbs needs a handler.
    pupil_id: int | None = None
    teacher_id: int | None = None

    def __init__(self, services: Services, sender: JsonSender) -> None:
        self.services, self.sender = services, sender
        self.lesson: Lesson | None = None
        self.handlers: dict[str, Handler] = {"steer": self._steer, "close": self._close}
        self._state: View = {}
        self._is_cut_off = False
        self._replays: dict[int, Replay] = {}
        self._tasks: set[asyncio.Task[None]] = set()

    @abstractmethod
    def state(self) -> View | None: ...

    @abstractmethod
    def hear(self, lesson: Lesson | None, stored: Sequence[Record]) -> None: ...

    def before(self, verb: str) -> None:  # noqa: B027 - only a pupil's requests are rationed
        """Raises if the request is refused, whatever it holds."""

    def now_and_then(self) -> None:  # noqa: B027
        """For what changes with no record being stored."""

    def hang_up(self) -> None:
        """Requests that have arrived but are still unread are dropped too. The page sends them again."""
        self._is_cut_off = True
        self.sender.hang_up()

    def attend(self, lesson: Lesson | None) -> None:
        if self.lesson:
            self.lesson.audience -= 1
        if lesson:
            lesson.audience += 1
        self.lesson = lesson
        self.close_replays()

    def refresh(self) -> None:
        if (state := self.state()) and state != self._state:
            self._state = state
            self.sender.send({"type": "state", **state})

    async def serve(self, socket: web.WebSocketResponse) -> None:
        self.services.pages.append(self)
        self._tasks.add(asyncio.create_task(self._keep_up()))
        pacer = self.services.shares.pacer()
        try:
            async for message in socket:
                if self._is_cut_off or message.type not in (WSMsgType.TEXT, WSMsgType.BINARY):
                    break
                await self._receive(message.data)
                await pacer.rest_if_due()
        finally:
            self.services.pages.remove(self)
            self.attend(None)
            for task in self._tasks:
                task.cancel()

    async def open_replay(
        self, lesson: Lesson, room_id: int, changes: debrief.Changes, viewpoint: str | None = None
    ) -> View:
        replay = Replay(lesson, room_id, changes, self.services.reviewer, self.services.stages.posing, viewpoint)
        number = self.services.school.new_id()
        self._replays[number] = replay  # Already, so that it hears of a line that is hidden meanwhile.
        try:
            prepared = await replay.prepare()
        except GreenroomError:
            self._replays.pop(number, None)
            raise
        if number not in self._replays:
            raise GreenroomError("That replay is no longer open.")
        self.services.stages.replays[f"replay-{number}"] = replay, self.pupil_id
        self.close_replays(list(self._replays)[: -limits.OPEN_REPLAYS])
        return debrief_view(number, replay, prepared, self.pupil_id)

    def send_line(self, lesson: Lesson, line: Line) -> None:
        self.sender.send({"type": "line", "line": line_view(lesson.register, line, self.pupil_id)})
        for number, replay in self._replays.items():
            if replay.room_id == line.room_id and replay.notice(line) and replay.duration:
                self.sender.send({"type": "revising", "replay": number, "line": line.id})
                self._begin(self._revise(number, replay))

    async def _revise(self, number: int, replay: Replay) -> None:
        try:
            prepared = await replay.prepare()
        except GreenroomError as error:
            self.sender.send({"type": "revised", "replay": number, "fault": str(error)})
            return
        if number in self._replays:
            self.sender.send({"type": "revised", **debrief_view(number, replay, prepared, self.pupil_id)})

    def _begin(self, work: Coroutine[Any, Any, None]) -> None:
        self._tasks.add(task := asyncio.create_task(work))
        task.add_done_callback(self._tasks.discard)

    def close_replays(self, numbers: Sequence[int] | None = None) -> None:
        for number in list(self._replays) if numbers is None else numbers:
            if self._replays.pop(number, None):
                self.services.stages.replays.pop(f"replay-{number}", None)
                self.services.stages.check_tickets()

    async def _receive(self, text: str | bytes) -> None:
        try:
            message = parse_json_line(text)
        except GreenroomError as error:
            self.sender.send({"type": "error", "id": None, "message": str(error), "retry": False})
            return
        message = message if isinstance(message, dict) else {}
        if message.get("do") in _SLOW and len(self._tasks) <= _MOST_SLOW:
            self._begin(self._answer(message))
        else:
            await self._answer(message)

    async def _answer(self, message: dict[str, Any]) -> None:
        verb, reference = str(message.pop("do", "")), message.pop("id", None)
        try:
            self.before(verb)
            if verb not in self.accepted:
                raise unknown("request", verb, self.accepted)
            answer = {"type": "ok", **(await self.handlers[verb](message) or {})}
        except GreenroomError as error:
            answer = {"type": "error", "message": str(error), "retry": isinstance(error, TryAgainError)}
        except Exception:
            log.exception("A page's request failed")
            self.services.metrics.failures.inc()
            answer = {"type": "error", "message": "The server failed at that; its terminal says why.", "retry": False}
        self.sender.send(answer | {"id": reference if isinstance(reference, str | int) else None})

    async def _steer(self, message: dict[str, Any]) -> None:
        request = validate(requests.SteerReplay, message)
        if not {request.replay, request.beside} <= {None, *self._replays}:
            raise GreenroomError("That replay is no longer open; open the debrief again.")
        if request.beside is not None:
            self._replays[request.replay].keep_in_step(self._replays[request.beside])
        self._replays[request.replay].steer(request.time, request.playing, request.speed)

    async def _close(self, message: dict[str, Any]) -> None:
        self.close_replays([validate(requests.CloseReplay, message).replay])

    async def _keep_up(self) -> None:
        told: Sequence[View] = []
        for update in count(1):
            await asyncio.sleep(_UPDATE_SECONDS)
            self.now_and_then()
            clocks = [
                {"type": "replay", "replay": number, "time": round(each.time, 2), "playing": not each.paused}
                for number, each in self._replays.items()
                if each.duration
            ]
            for clock in (each for each in clocks if each not in told):
                self.sender.send(clock)
            told = clocks
            if update % _UPDATES_A_BEAT == 0:
                self.sender.send({"type": "beat"})
