"""One client of the event protocol, over a WebSocket."""

import asyncio
from collections import deque
from contextlib import suppress

from aiohttp import WSMsgType, web

from greenroom.net.dispatcher import Dispatcher
from greenroom.net.pacing import Pacer
from greenroom.net.session import Session
from greenroom.web.common.sockets import hang_up

_FLUSH_SECONDS = 5.0


class EventSocket:
    def __init__(self, dispatcher: Dispatcher, request: web.Request, socket: web.WebSocketResponse) -> None:
        self.name = f"WebSocket client {request.remote}"
        self.backlog = 0
        self._request, self._socket = request, socket
        self._session = Session(dispatcher, self)
        self._outbox: deque[bytes] = deque()
        self._has_mail = asyncio.Event()
        self._closing = False

    def write(self, message: bytes) -> None:
        self._outbox.append(message)
        self.backlog += len(message)
        self._has_mail.set()

    def hang_up(self) -> None:
        hang_up(self._request)

    async def serve(self) -> None:
        writing = asyncio.create_task(self._send_outbox())
        try:
            await self._session.listen(self._read)
            self._closing = True
            self._has_mail.set()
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
            while self._outbox or not self._closing:
                if self._outbox:
                    await self._socket.send_frame(self._outbox[0].removesuffix(b"\n"), WSMsgType.TEXT)
                    self.backlog -= len(self._outbox.popleft())
                else:
                    self._has_mail.clear()
                    await self._has_mail.wait()
        self._session.end()
