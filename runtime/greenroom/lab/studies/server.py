"""The routes of a study: the participants' own, and those behind the researcher's link."""

import asyncio
import socket
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractAsyncContextManager
from typing import Any, TypeVar

from aiohttp import web
from aiohttp.typedefs import Handler
from pydantic_core import from_json, to_json

from greenroom.base.errors import GreenroomError
from greenroom.base.schema import S, validate
from greenroom.lab.studies import messages
from greenroom.lab.studies.participation import Participation
from greenroom.lab.studies.results.files import FILES, csv_file
from greenroom.lab.studies.results.report import report
from greenroom.lab.studies.results.rows import Rows, tidy
from greenroom.lab.studies.stimuli import padded
from greenroom.net.fault_log import FaultLog
from greenroom.net.server import Job, Server
from greenroom.rooms.errors import DamagedError, StorageError
from greenroom.web.classroom.join_throttle import JoinThrottle
from greenroom.web.common.guards import guarded_application, offered_token, without_token
from greenroom.web.common.serving import is_worth_logging, serving
from greenroom.web.common.static_files import add_static_files, page

T = TypeVar("T")
_TRY_AGAIN = "The study's server cannot do that just now."


class StudyServer(Server):
    """No network address, header or name of a browser is stored or logged."""

    def __init__(self, participation: Participation, listener: socket.socket, public_urls: Sequence[str] = ()) -> None:
        super().__init__(listener)
        self._participation, self._study, self._results = participation, participation.study, participation.results
        self._store_thread, self._faults, self._throttle = ThreadPoolExecutor(1, "store"), FaultLog(), JoinThrottle()
        self._largest = max(video.size for video in self._study.videos.values())
        host, token = listener.getsockname()[0], self._results.researcher_token
        # A route is for the researcher, unless it is marked as checking for itself.
        self._app = guarded_application(
            host, token, public_urls, lambda _, fault: self._faults.report("web client", fault), plays_blobs=True
        )
        self._app.middlewares.append(self._refusals)
        self._app.on_shutdown.append(self._close)
        add_static_files(self._app)
        self._app.add_routes(
            [
                web.get("/", page("study/participant.html")),
                web.get("/standing", self._standing),
                web.post("/join", self._join),
                web.post("/answers", self._submit),
                web.post("/withdraw", self._withdraw),
                web.get(r"/videos/{page:[0-9]{1,9}}", self._video),
                web.get("/results", page("study/results.html")),
                web.get("/results/report", self._report),
                web.get(f"/results/{{name:{'|'.join(FILES)}}}.csv", self._file),
                web.post("/results/withdraw", self._withdraw_another),
            ]
        )

    def __exit__(self, *_: object) -> None:
        try:
            super().__exit__()
        finally:
            self._store_thread.shutdown()

    def _serving(self) -> AbstractAsyncContextManager[None]:
        return serving(self._app, self._listener, is_worth_logging)

    def _jobs(self) -> list[Job]:
        return [self._maintain()]

    async def _maintain(self) -> None:
        while True:
            await asyncio.sleep(1)
            self._faults.end_second()

    async def _close(self, _: web.Application) -> None:
        self._throttle.close()

    async def _stored(self, work: Callable[..., T], *arguments: Any) -> T:
        """One request at a time, so that two who join together cannot be given the same place."""
        return await asyncio.get_running_loop().run_in_executor(self._store_thread, work, *arguments)

    @web.middleware
    async def _refusals(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        try:
            return await handler(request)
        except (StorageError, DamagedError) as error:
            return self._unavailable(error)
        except GreenroomError as error:
            return web.json_response({"message": str(error)}, status=web.HTTPBadRequest.status_code)

    def _unavailable(self, error: GreenroomError) -> web.Response:
        """The page keeps trying. Only the log has the cause, which may name a video's file and so its condition."""
        self._faults.report("a request must wait", str(error))
        return web.json_response({"message": _TRY_AGAIN}, status=web.HTTPServiceUnavailable.status_code)

    @without_token
    async def _standing(self, request: web.Request) -> web.Response:
        return _json(await self._stored(self._participation.standing, _token(request)))

    @without_token
    async def _join(self, request: web.Request) -> web.Response:
        join = await _body(request, messages.Join)
        async with self._throttle.turn(request):
            return _json(await self._stored(self._participation.join, _token(request), join))

    @without_token
    async def _submit(self, request: web.Request) -> web.Response:
        answers = await _body(request, messages.Submit)
        return _json(await self._stored(self._participation.submit, _token(request), answers))

    @without_token
    async def _withdraw(self, request: web.Request) -> web.Response:
        return _json(await self._stored(self._participation.withdraw, _token(request)))

    @without_token
    async def _video(self, request: web.Request) -> web.Response:
        """Its address and its headers are the same in every condition."""
        video = await self._stored(self._participation.video, _token(request), int(request.match_info["page"]))
        if video is None:
            raise GreenroomError("That video is not due.")
        try:
            body = await asyncio.to_thread(padded, self._study.folder, video, self._largest)
        except GreenroomError as error:
            return self._unavailable(error)
        return web.Response(body=body, content_type="video/mp4")

    async def _rows(self) -> Rows:
        stored = await self._stored(self._results.store.everything)
        return await asyncio.to_thread(tidy, self._study, self._results, *stored, time.time())

    async def _report(self, request: web.Request) -> web.Response:
        rows = await self._rows()
        return _json(await asyncio.to_thread(report, self._study, rows, self._results.is_pilot, _with_failed(request)))

    async def _file(self, request: web.Request) -> web.Response:
        name, rows = request.match_info["name"], await self._rows()
        body = await asyncio.to_thread(csv_file, name, self._study, rows, _with_failed(request))
        return web.Response(body=body, content_type="text/csv", charset="utf-8")

    async def _withdraw_another(self, request: web.Request) -> web.Response:
        number, store = (await _body(request, messages.Withdraw)).participant, self._results.store
        if not 0 < number <= await self._stored(store.count):
            raise GreenroomError(f"There is no participant {number}.")
        await self._stored(store.withdraw, number)
        return web.json_response({})


def _token(request: web.Request) -> str:
    return offered_token(request).decode(errors="replace")


def _with_failed(request: web.Request) -> bool:
    return request.query.get("failed") != "out"


async def _body(request: web.Request, schema: type[S]) -> S:
    try:
        data = from_json(await request.read())
    except ValueError:
        raise GreenroomError("The request is not JSON.") from None
    return validate(schema, data)


def _json(message: object) -> web.Response:
    return web.Response(body=to_json(message), content_type="application/json")
