"""Accepting WebSockets, up to a limit, and ending them."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

from aiohttp import WSMessage, web

from greenroom.base import limits

_FAREWELL_SECONDS = 1.0


class Socket(web.WebSocketResponse):
    """It keeps its first message, so that it can still be passed to another server once that has been read."""

    first_message: WSMessage | None = None

    async def receive(self, timeout: float | None = None) -> WSMessage:
        message = await super().receive(timeout)
        self.first_message = self.first_message or message
        return message


_ACCEPTED = web.RequestKey("accepted socket", Socket)


def accepted_socket(request: web.Request) -> Socket | None:
    return request.get(_ACCEPTED)


class Sockets:
    """The open WebSockets of one route."""

    def __init__(self, most: int | None = None) -> None:
        self._most = most
        self._requests: dict[int, web.Request] = {}

    @asynccontextmanager
    async def accept(
        self, request: web.Request, largest_message: int, heartbeat: float | None = None
    ) -> AsyncIterator[web.WebSocketResponse]:
        if len(self._requests) >= (most := self._most or limits.CLIENTS):
            raise web.HTTPServiceUnavailable(text=f"The stage is at its limit of {most} clients; close one.")
        # Compression would be done again for each client.
        socket = Socket(timeout=_FAREWELL_SECONDS, compress=False, max_msg_size=largest_message, heartbeat=heartbeat)
        self._requests[id(request)] = request
        try:
            await socket.prepare(request)
            request[_ACCEPTED] = socket
            yield socket
        finally:
            del self._requests[id(request)]

    def hang_up(self) -> None:
        for request in list(self._requests.values()):
            hang_up(request)


def hang_up(request: web.Request) -> None:
    """At once, because a polite close waits for a client that may not be reading."""
    if request.transport:
        request.transport.abort()


def limit_input(request: web.Request, most_bytes: int, until: Callable[[], bool]) -> None:
    """Hangs up on a client that sends more. It is needed because aiohttp's own limit cannot be raised later."""
    if request.transport:
        request.transport.set_protocol(_LimitedInput(request, most_bytes, until))


class _LimitedInput(asyncio.Protocol):
    """Counts the bytes on their way to aiohttp."""

    def __init__(self, request: web.Request, most_bytes: int, is_lifted: Callable[[], bool]) -> None:
        self._request, self._inner = request, request.protocol
        self._left, self._is_lifted = most_bytes, is_lifted

    def data_received(self, data: bytes) -> None:
        self._left -= len(data)
        if self._left >= 0 or self._is_lifted():
            self._inner.data_received(data)
        else:
            hang_up(self._request)

    def connection_lost(self, exc: Exception | None) -> None:
        self._inner.connection_lost(exc)

    def pause_writing(self) -> None:
        self._inner.pause_writing()

    def resume_writing(self) -> None:
        self._inner.resume_writing()
