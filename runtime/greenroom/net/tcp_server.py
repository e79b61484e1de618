"""The stage's TCP server. Its thread also keeps the stage's time."""

import asyncio
import socket

from greenroom.base import limits
from greenroom.net import address
from greenroom.net.server import Job, StageServer
from greenroom.net.tcp_connection import TcpConnection
from greenroom.stage.live import LiveStage

_ACCEPT_RETRY_SECONDS = 0.1


class TcpServer(StageServer):
    """Accepts clients of the event protocol, up to a limit, and gives each a `TcpConnection`."""

    def __init__(self, live: LiveStage, listener: socket.socket, token: str | None = None) -> None:
        super().__init__(live, listener, token)
        self._connections: set[asyncio.Task[None]] = set()
        self.url = address.url(*listener.getsockname()[:2])

    def _jobs(self) -> list[Job]:
        return [*super()._jobs(), self._accept()]

    async def _accept(self) -> None:
        self._listener.setblocking(False)
        while True:
            try:
                client, (host, port, *_) = await asyncio.get_running_loop().sock_accept(self._listener)
            except OSError as error:
                self._dispatcher.faults.report(self.url, f"cannot accept a client: {error.strerror}")
                await asyncio.sleep(_ACCEPT_RETRY_SECONDS)
                continue
            full = len(self._connections) >= limits.CLIENTS
            refusal = f"the stage is at its limit of {limits.CLIENTS} clients; close one" if full else None
            serving = asyncio.create_task(
                TcpConnection(self._dispatcher, client, f"client {host}:{port}").serve(refusal)
            )
            self._connections.add(serving)
            serving.add_done_callback(self._connections.discard)
            # Refusing one at a time bounds the open sockets; the rest wait in the system's queue.
            await (asyncio.wait([serving]) if full else asyncio.sleep(0))
