"""The studio's page, and the socket over which every open tab follows the one document."""

import asyncio
import secrets
from collections.abc import AsyncIterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from aiohttp import WSMsgType, web

from greenroom.base import limits
from greenroom.base.errors import GreenroomError
from greenroom.base.json_lines import parse_json_line
from greenroom.base.timing import TICK
from greenroom.content.scenes.role_cards import MEDIA_TYPES
from greenroom.web.common.sockets import Sockets
from greenroom.web.common.static_files import page
from greenroom.web.studio.choices import choices
from greenroom.web.studio.document import ScriptNeedsError
from greenroom.web.studio.editor import Editor
from greenroom.web.studio.messages import Answer, Greeting
from greenroom.web.studio.preview import CHART_SECONDS

PAGE = "studio"  # under the server's address
_LOOK_EVERY = 0.2


def add_studio(app: web.Application, editor: Editor) -> None:
    editor.keep_unsaved_edits()
    sockets = Sockets()
    worker = ThreadPoolExecutor(1, "studio")  # Requests take turns, and the stage does not wait for the disk.
    greeting: Greeting = {"run": secrets.token_hex(8), "chartSeconds": CHART_SECONDS, **choices()}

    async def follow(request: web.Request) -> web.StreamResponse:
        async with sockets.accept(request, limits.WEBSOCKET_MESSAGE_BYTES) as socket:
            with suppress(ConnectionError):
                await socket.send_json({"type": "choices", **greeting})
                await _Tab(socket, editor, worker).serve()
        return socket

    async def upload(request: web.Request) -> web.StreamResponse:
        try:
            about, data = dict(request.query), await request.read()
            await asyncio.get_running_loop().run_in_executor(worker, editor.upload, about, data)
        except GreenroomError as error:
            return web.json_response({"refusal": str(error)}, status=web.HTTPBadRequest.status_code)
        return web.json_response({"refusal": None})

    async def media(_: web.Request) -> web.StreamResponse:
        try:
            path = editor.media()
        except GreenroomError as error:
            raise web.HTTPNotFound(text=str(error)) from None
        return web.FileResponse(path, headers={"Content-Type": MEDIA_TYPES[path.suffix.lower()]})

    async def watch_files() -> None:
        while True:
            await asyncio.get_running_loop().run_in_executor(worker, editor.look_at_files)
            await asyncio.sleep(_LOOK_EVERY)

    async def while_serving(_: web.Application) -> AsyncIterator[None]:
        watching = asyncio.create_task(watch_files())
        yield
        watching.cancel()
        worker.shutdown()
        editor.inbox.empty()

    async def hang_up(_: web.Application) -> None:
        sockets.hang_up()

    app.on_shutdown.append(hang_up)
    app.cleanup_ctx.append(while_serving)
    app.router.add_get(f"/{PAGE}", page("studio/index.html"))
    app.router.add_get(f"/{PAGE}/socket", follow)
    app.router.add_post(f"/{PAGE}/upload", upload)
    app.router.add_get(f"/{PAGE}/media", media)


class _Tab:
    """It is sent the latest overview and no backlog, so one that falls behind costs nothing."""

    def __init__(self, socket: web.WebSocketResponse, editor: Editor, worker: ThreadPoolExecutor) -> None:
        self._socket, self._editor, self._worker = socket, editor, worker
        self._overview = ""

    async def serve(self) -> None:
        updating = asyncio.create_task(self._keep_up())
        try:
            async for message in self._socket:
                if message.type not in (WSMsgType.TEXT, WSMsgType.BINARY):
                    break
                answer = await asyncio.get_running_loop().run_in_executor(self._worker, self._answer, message.data)
                await self._send_overview()
                await self._socket.send_json({"type": "answer", **answer})
        finally:
            updating.cancel()

    def _answer(self, line: str | bytes) -> Answer:
        try:
            self._editor.handle(parse_json_line(line))
        except GreenroomError as error:
            return {"refusal": str(error), "script": isinstance(error, ScriptNeedsError)}
        return {"refusal": None, "script": False}

    async def _keep_up(self) -> None:
        time = 0.0
        with suppress(ConnectionError):
            while True:
                await self._send_overview()
                if samples := self._editor.preview.samples_after(time):
                    time = samples[-1]["time"]
                    await self._socket.send_json({"type": "samples", "samples": samples})
                await asyncio.sleep(TICK)

    async def _send_overview(self) -> None:
        if self._overview != self._editor.overview:
            self._overview = self._editor.overview
            await self._socket.send_str(self._overview)
