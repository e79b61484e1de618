"""The role-play server's routes, and the jobs that run beside them."""

import asyncio
import socket
from collections.abc import Sequence
from contextlib import AbstractAsyncContextManager, suppress
from itertools import count

from aiohttp import WSMsgType, web

from greenroom.base import limits
from greenroom.base.errors import GreenroomError
from greenroom.base.json_lines import parse_json_line
from greenroom.base.schema import validate
from greenroom.net.server import Job, Server
from greenroom.rooms import ticking
from greenroom.rooms.assistant.running import assist
from greenroom.rooms.errors import DamagedError, StorageError, TryAgainError
from greenroom.web.classroom import requests, uploads, views
from greenroom.web.classroom.director_page import DirectorPage, change_class
from greenroom.web.classroom.forwarding import Forwarding
from greenroom.web.classroom.join_throttle import JoinThrottle
from greenroom.web.classroom.json_sender import JsonSender
from greenroom.web.classroom.page import Page
from greenroom.web.classroom.projector_links import find_projection
from greenroom.web.classroom.projector_page import ProjectorPage
from greenroom.web.classroom.pupil_page import UNKNOWN_TOKEN, PupilPage
from greenroom.web.classroom.services import Services
from greenroom.web.classroom.watch_socket import WatchSockets
from greenroom.web.common.guards import guarded_application, streaming, without_token
from greenroom.web.common.serving import is_worth_logging, serving
from greenroom.web.common.sockets import Sockets
from greenroom.web.common.static_files import add_static_files, page

_HEARTBEAT_SECONDS = 20.0  # A closed lid closes no socket, and the director should see who is away.
_LISTING_SECONDS, _RETENTION_SECONDS = 2, 3600


class ClassroomServer(Server):
    """Serves the pupils' and the director's pages, and keeps time for every room."""

    def __init__(self, services: Services, listener: socket.socket, public_urls: Sequence[str] = ()) -> None:
        super().__init__(listener)
        self._services, self._sockets = services, Sockets(limits.SERVER_CLIENTS)
        self._watch_sockets, self._join_throttle = WatchSockets(services.school, services.stages), JoinThrottle()
        # A route is for teachers, unless it is marked as checking for itself.
        host = listener.getsockname()[0]
        self._app = guarded_application(host, services.teacher_asking, public_urls, services.faults.report)
        self._forwarding = Forwarding(services.school.holding, services.faults)
        if services.school.holding.is_shared:
            self._app.middlewares.append(self._forwarding.middleware)
        self._app.on_startup.append(lambda _: services.delete_expired())
        self._app.on_shutdown.append(self._close)
        add_static_files(self._app)
        self._app.add_routes(
            [
                web.get("/", page("classroom/actor.html")),
                web.get("/director", page("classroom/director.html")),
                web.get("/projector", page("classroom/projector.html")),
                web.get("/healthz", self._health),
                web.get("/metrics", services.metrics.serve),
                web.post("/join", self._join),
                web.post("/seat", self._seat),
                web.get("/socket", self._socket),
                web.post(r"/classes/{class:\d{1,19}}/media", self._upload),
                web.get("/stages/{stage}/view", services.stages.view),
                web.get("/stages/{stage}/assets/{digest:[0-9a-f]+}", services.stages.asset),
                web.get("/assets/{digest}", services.stages.asset),
                web.get("/projector/{class}/{room}", self._watch_sockets.follow),
                web.get("/{folder:media|qr|downloads}/{key}", services.files.serve),
                web.route("*", "/edit/{key}/{rest:.*}", services.studios.relay),
            ]
        )

    def _serving(self) -> AbstractAsyncContextManager[None]:
        return serving(self._app, self._listener, is_worth_logging)

    def _jobs(self) -> list[Job]:
        school = self._services.school
        jobs = [
            ticking.keep_time(school),
            ticking.keep_records(school),
            school.teachers.follow(),
            assist(school, self._services.online),
            self._services.metrics.measure_lag(),
            self._maintain(),
        ]
        if school.holding.is_shared:
            jobs += school.holding.keep(self._services.is_in_use), school.holding.notice_pauses()
            jobs.append(self._forwarding.yield_when_cut_off())
        return jobs

    async def _close(self, _: web.Application) -> None:
        self._join_throttle.close()
        self._sockets.hang_up()
        self._forwarding.hang_up()
        self._watch_sockets.sockets.hang_up()
        await self._services.close()

    async def _maintain(self) -> None:
        for second in count(1):
            await asyncio.sleep(1)
            self._services.faults.end_second()
            if second % _LISTING_SECONDS == 0:
                await self._services.list_scenarios()
            if second % _RETENTION_SECONDS == 0:
                await self._services.delete_expired()

    @without_token
    async def _health(self, _: web.Request) -> web.Response:
        return (
            web.Response(status=503, text="cannot save\n") if self._services.school.fault else web.Response(text="ok\n")
        )

    @without_token
    async def _join(self, request: web.Request) -> web.Response:
        services, waited = self._services, False
        try:
            body = parse_json_line(await request.read())  # First, so that a slow sender holds up no queue.
            code = validate(requests.JoinClass, body).code
            async with self._join_throttle.turn(request) as waited:
                return web.json_response(
                    {"token": await services.school.join(code, services.online(), services.capacity.admit_pupil)}
                )
        except GreenroomError as error:
            return _refusal(error, 429 if waited else 403)

    @without_token
    async def _seat(self, request: web.Request) -> web.Response:
        """Whether a browser should still offer the seat of a tab that was closed, and what to call it."""
        try:
            token = validate(requests.AskSeat, parse_json_line(await request.read())).token
            found = await self._services.school.find(token)
        except GreenroomError as error:
            return _refusal(error, 400)
        return web.json_response({"seat": found and views.seat_on_offer(found[0].register, found[1])})

    @streaming
    async def _upload(self, request: web.Request) -> web.Response:
        services, path = self._services, None
        if (teacher := services.teacher_asking(request)) is None:
            raise web.HTTPForbidden
        try:
            await services.school.hold(teacher.id)
            lesson = await services.school.lesson_of(teacher, int(request.match_info["class"]))
            path = await uploads.receive(request.content, services.folder.of_class(lesson.register.head.id))
            await services.school.lesson_of(teacher, lesson.register.head.id)  # The link may have ended meanwhile.
            await change_class(services, lesson, {"media": path.name})
        except GreenroomError as error:
            if path:
                await uploads.discard(path)
            return _refusal(error, 400)
        return web.json_response({})

    @without_token
    async def _socket(self, request: web.Request) -> web.StreamResponse:
        async with self._sockets.accept(request, limits.LINE_BYTES, _HEARTBEAT_SECONDS) as socket:
            with JsonSender(request, socket) as sender:
                try:
                    hello = await asyncio.wait_for(socket.receive(), limits.HELLO_SECONDS)
                    message = parse_json_line(hello.data) if hello.type == WSMsgType.TEXT else None
                    opened = await self._page(str(message.get("token")), sender) if isinstance(message, dict) else None
                except (TimeoutError, GreenroomError):
                    return socket  # With no close code of ours, the page keeps its token and tries again.
                await (opened.serve(socket) if opened else socket.close(code=UNKNOWN_TOKEN))
        return socket

    async def _page(self, token: str, sender: JsonSender) -> Page | None:
        services, school = self._services, self._services.school
        if projection := await find_projection(school, token):
            projectors = (each for each in services.pages if isinstance(each, ProjectorPage))
            if sum(each.lesson is projection.lesson for each in projectors) >= limits.PROJECTORS:
                raise TryAgainError("This class has too many projectors.")  # A copy must not push the real one out.
            return ProjectorPage(services, sender, projection)
        if school.teachers.find(token) or (found := await school.find(token)) is None:
            return await self._director_page(token, sender)
        theirs = [each for each in services.pages if each.pupil_id == found[1].id]
        if len(theirs) >= limits.PAGES_OF_A_PUPIL:
            theirs[0].hang_up()
        return PupilPage(services, sender, *found)

    async def _director_page(self, token: str, sender: JsonSender) -> Page | None:
        school, lesson = self._services.school, None
        await school.teachers.read_again()  # The link may have been made, or withdrawn, a moment ago.
        if (teacher := school.teachers.find(token)) is None:
            return None
        await school.hold(teacher.id)
        await self._services.scenarios.look([teacher.id])
        if theirs := school.classes_of(teacher.id):
            with suppress(DamagedError):  # The page opens with no class, and Open says what is wrong with this one.
                lesson = await school.lesson_of(teacher, max(theirs))
        return DirectorPage(self._services, sender, teacher, lesson) if school.teachers.link_works(teacher) else None


def _refusal(error: GreenroomError, status: int) -> web.Response:
    status = 503 if isinstance(error, StorageError) else 429 if isinstance(error, TryAgainError) else status
    return web.json_response({"message": str(error)}, status=status)
