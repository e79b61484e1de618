"""One client of the event protocol, over a WebSocket."""

import asyncio
from contextlib import suppress

from aiohttp import WSMsgType, web

from greenroom.base import limits
from greenroom.net.dispatcher import Dispatcher
from greenroom.net.outbox import Outbox
from greenroom.net.pacing import Pacer
from greenroom.net.session import Session
from greenroom.web.common.sockets import hang_up, limit_input

_FLUSH_SECONDS = 5.0


class EventSocket:
    """Carries one `Session` over a WebSocket, with one message in each frame."""

    def __init__(self, dispatcher: Dispatcher, request: web.Request, socket: web.WebSocketResponse) -> None:
        self.name = f"WebSocket client {request.remote}"
        self._request, self._socket = request, socket
        self._session = Session(dispatcher, self)
        self._outbox = Outbox(lambda line: socket.send_frame(line.removesuffix(b"\n"), WSMsgType.TEXT))

    @property
    def backlog(self) -> int:
        return self._outbox.backlog

    def write(self, message: bytes) -> None:
        self._outbox.put(message)

    def hang_up(self) -> None:
        hang_up(self._request)

    async def serve(self) -> None:
        if not self._session.trusted:
            limit_input(self._request, limits.WEBSOCKET_MESSAGE_BYTES, until=lambda: self._session.trusted)
        writing = asyncio.create_task(self._send_outbox())
        try:
            await self._session.listen(self._read)
            self._outbox.close()
            await asyncio.wait_for(writing, _FLUSH_SECONDS)
        except (TimeoutError, ConnectionError):
            self.hang_up()
        finally:
            self._session.end()
            writing.cancel()

    async def _read(self) -> None:
        pacer = Pacer()
        async for message in self._socket:
            if message.type not in (WSMsgType.TEXT, WSMsgType.BINARY):
                return
            await self._session.receive(message.data)
            if self._session.refused:
                return
            await pacer.rest_if_due()

    async def _send_outbox(self) -> None:
        with suppress(ConnectionError):
            await self._outbox.deliver()
        self._session.end()
