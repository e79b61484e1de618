"""Accepting WebSockets, up to a limit, and ending them."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from aiohttp import web

from greenroom.base import limits

_FAREWELL_SECONDS = 1.0


class Sockets:
    """The open WebSockets of one route."""

    def __init__(self) -> None:
        self._requests: dict[int, web.Request] = {}

    @asynccontextmanager
    async def accept(
        self, request: web.Request, largest_message: int, heartbeat: float | None = None
    ) -> AsyncIterator[web.WebSocketResponse]:
        if len(self._requests) >= limits.CLIENTS:
            raise web.HTTPServiceUnavailable(text=f"The stage is at its limit of {limits.CLIENTS} clients; close one.")
        # Compression would be done again for each client.
        socket = web.WebSocketResponse(
            timeout=_FAREWELL_SECONDS, compress=False, max_msg_size=largest_message, heartbeat=heartbeat
        )
        self._requests[id(request)] = request
        try:
            await socket.prepare(request)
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
