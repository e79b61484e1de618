"""What the role-play server says to one page, or to `greenroom watch`."""

import asyncio
import json
from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from typing import Self

from aiohttp import WSMsgType, web

from greenroom.base import limits
from greenroom.net.outbox import Outbox
from greenroom.web.common.sockets import hang_up


class JsonSender:
    """The sending half of a WebSocket, for the length of a `with` block. Sending never waits."""

    def __init__(self, request: web.Request, socket: web.WebSocketResponse) -> None:
        self._request, self._socket = request, socket
        self._outbox = Outbox(partial(socket.send_frame, opcode=WSMsgType.TEXT), weigh=_weight)
        self._close_code = 0

    def __enter__(self) -> Self:
        self._writing = asyncio.create_task(self._write())
        return self

    def __exit__(self, *_: object) -> None:
        self._writing.cancel()

    def send(self, message: Mapping[str, object]) -> None:
        """A client that falls far behind is cut off, and catches up when it returns."""
        encoded = json.dumps(message, separators=(",", ":")).encode()
        if self._outbox.waiting + _weight(encoded) > limits.BACKLOG_BYTES:
            self._outbox.close()
            self.hang_up()
        else:
            self._outbox.put(encoded)

    def close(self, code: int) -> None:
        """Close the socket once everything before this has been sent."""
        self._close_code = self._close_code or code
        self._outbox.close()

    def hang_up(self) -> None:
        hang_up(self._request)

    async def _write(self) -> None:
        with suppress(ConnectionError):
            await self._outbox.deliver()
            if self._close_code:
                await self._socket.close(code=self._close_code)


def _weight(message: bytes) -> int:
    """One long message, such as a whole lesson's lines, is no sign of a slow reader."""
    return min(len(message), limits.BACKLOG_BYTES // 8)
