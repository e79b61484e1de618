"""Messages on their way to one client. Sending never waits."""

import asyncio
import json
from collections.abc import Mapping
from contextlib import suppress
from typing import Self

from aiohttp import web

from greenroom.base import limits
from greenroom.web.common.sockets import hang_up


class Outbox:
    def __init__(self, request: web.Request, socket: web.WebSocketResponse) -> None:
        self._request, self._socket = request, socket
        self._queue: asyncio.Queue[str | int] = asyncio.Queue()
        self._backlog = 0

    def __enter__(self) -> Self:
        self._writing = asyncio.create_task(self._write())
        return self

    def __exit__(self, *_: object) -> None:
        self._writing.cancel()

    def send(self, message: Mapping[str, object]) -> None:
        """A client that falls far behind is cut off, and catches up when it returns."""
        text = json.dumps(message, separators=(",", ":"))
        self._backlog += _weight(text)
        if self._backlog > limits.BACKLOG_BYTES:
            self.hang_up()
        else:
            self._queue.put_nowait(text)

    def close(self, code: int) -> None:
        self._queue.put_nowait(code)

    def hang_up(self) -> None:
        hang_up(self._request)

    async def _write(self) -> None:
        with suppress(ConnectionError):
            while isinstance(message := await self._queue.get(), str):
                self._backlog -= _weight(message)
                await self._socket.send_str(message)
            await self._socket.close(code=message)


def _weight(text: str) -> int:
    """One long message, such as a whole lesson's lines, is no sign of a slow reader."""
    return min(len(text), limits.BACKLOG_BYTES // 8)
