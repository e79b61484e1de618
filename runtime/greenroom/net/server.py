"""The stage's TCP server. Its thread also keeps the stage's time."""

import asyncio
import socket
from concurrent.futures import ThreadPoolExecutor
from typing import Self

from greenroom.content import limits
from greenroom.net import address
from greenroom.net.hub import Hub
from greenroom.net.tcp_connection import TcpConnection
from greenroom.stage.live import LiveStage

_ACCEPT_RETRY_SECONDS = 0.1


class Server:
    """Serves for the length of a `with` block, and stops the stage when that ends.

    If its thread fails, it stops the stage, and the failure is raised at the end of the block.
    """

    def __init__(self, live: LiveStage, listener: socket.socket, token: str | None = None) -> None:
        self._hub, self._listener = Hub(live, token), listener
        self._connections: set[asyncio.Task[None]] = set()
        self._thread = ThreadPoolExecutor(1, "server")
        self.url = address.url(*listener.getsockname()[:2])

    def __enter__(self) -> Self:
        self._running = self._thread.submit(asyncio.run, self._run())
        return self

    def __exit__(self, *_: object) -> None:
        self._hub.live.stop()
        self._thread.shutdown()
        self._running.result()

    async def _run(self) -> None:
        self._listener.setblocking(False)
        accepting = asyncio.create_task(self._accept())
        try:
            await self._hub.keep_time()
        finally:
            self._hub.live.stop()
            accepting.cancel()

    async def _accept(self) -> None:
        while True:
            try:
                client, (host, port, *_) = await asyncio.get_running_loop().sock_accept(self._listener)
            except OSError as error:
                self._hub.faults.report(self.url, f"cannot accept a client: {error.strerror}")
                await asyncio.sleep(_ACCEPT_RETRY_SECONDS)
                continue
            full = len(self._connections) >= limits.CLIENTS
            refusal = f"the stage is at its limit of {limits.CLIENTS} clients; close one" if full else None
            serving = asyncio.create_task(TcpConnection(self._hub, client, f"client {host}:{port}").serve(refusal))
            self._connections.add(serving)
            serving.add_done_callback(self._connections.discard)
            # Refusing one at a time bounds the open sockets; the rest wait in the system's queue.
            await (asyncio.wait([serving]) if full else asyncio.sleep(0))
