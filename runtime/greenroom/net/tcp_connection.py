"""One TCP client.

It uses a bare socket because an asyncio transport stops reading when a write fails, which would lose the events of a
client that has gone.
"""

import asyncio
import socket
from contextlib import suppress
from functools import partial

from greenroom.net import wire
from greenroom.net.dispatcher import Dispatcher
from greenroom.net.outbox import Outbox
from greenroom.net.pacing import REST_SECONDS, Pacer
from greenroom.net.session import Session

_SEND_BUFFER_BYTES = 128 * 1024  # The system's own would grow to megabytes of stale state messages.
_FAREWELL_SECONDS = 1.0
_FLUSH_SECONDS = 30.0


class TcpConnection:
    """Carries one `Session` over TCP: it reads messages for the session, and sends what the session writes."""

    def __init__(self, dispatcher: Dispatcher, client: socket.socket, name: str) -> None:
        self.name = name
        self._socket = client
        self._session = Session(dispatcher, self)
        self._loop = asyncio.get_running_loop()
        self._outbox = Outbox(partial(self._loop.sock_sendall, client), batch_bytes=wire.CHUNK_BYTES)
        self._serving: asyncio.Task[None] | None = None

    @property
    def backlog(self) -> int:
        return self._outbox.backlog

    def write(self, message: bytes) -> None:
        for start in range(0, len(message), wire.CHUNK_BYTES):  # The backlog then shrinks as a long message is sent.
            self._outbox.put(message[start : start + wire.CHUNK_BYTES])

    def hang_up(self) -> None:
        if self._serving:
            self._serving.cancel()

    async def serve(self, refusal: str | None = None) -> None:
        self._serving = asyncio.current_task()
        writing = asyncio.create_task(self._send_outbox())
        try:
            with suppress(OSError):  # Timeouts too.
                self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                self._socket.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, _SEND_BUFFER_BYTES)
                if refusal:
                    self._session.refuse(refusal)
                else:
                    await self._session.listen(self._read)
                await self._session.bml.finish()  # It may have shut only its own side.
                if self._session.subscribed:
                    await writing  # It has no more to say, and listens until it goes.
                self._outbox.close()
                await asyncio.wait_for(writing, _FLUSH_SECONDS)
                await asyncio.wait_for(self._say_farewell(), _FAREWELL_SECONDS)
        finally:
            self._session.end()
            writing.cancel()
            await asyncio.wait([writing])
            self._socket.close()

    async def _read(self) -> None:
        session, gatherer = self._session, wire.MessageGatherer()
        splitter = wire.LineSplitter(may_send_audio=lambda: session.trusted)
        data = await self._loop.sock_recv(self._socket, wire.CHUNK_BYTES)
        if wire.is_tls(data):
            session.refuse("this port speaks JSON Lines over plain TCP, not TLS")
            return
        while True:
            pacer = Pacer()
            for line in splitter.feed(data):
                if wire.is_http(line):
                    session.refuse("this port speaks JSON Lines over plain TCP, not HTTP")
                    return
                for message, number in gatherer.feed(line):
                    await session.receive(message, number)
                    if session.refused:
                        return
                    await pacer.rest_if_due()
                await pacer.rest_if_due()
            if not data:
                for message, number in gatherer.finish():
                    await session.receive(message, number)
                return
            await asyncio.sleep(0)  # sock_recv gives nobody else a turn while it has data.
            data = await self._loop.sock_recv(self._socket, wire.CHUNK_BYTES)

    async def _send_outbox(self) -> None:
        try:
            await self._outbox.deliver()
        except OSError:
            self._session.end()

    async def _say_farewell(self) -> None:
        """Closing with input unread would reset the connection, and the client might never see why it was refused."""
        self._socket.shutdown(socket.SHUT_WR)
        while await self._loop.sock_recv(self._socket, wire.CHUNK_BYTES):
            await asyncio.sleep(REST_SECONDS)
