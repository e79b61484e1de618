"""How every server starts, runs and stops."""

import asyncio
import socket
from abc import ABC, abstractmethod
from collections.abc import Coroutine
from concurrent import futures
from contextlib import AbstractAsyncContextManager, nullcontext, suppress
from typing import Any, Self

from greenroom.net.dispatcher import Dispatcher
from greenroom.stage.live import LiveStage

Job = Coroutine[Any, Any, None]

_SIGNAL_SECONDS = 0.1  # On Windows, Ctrl-C does not interrupt a wait for another thread.


class Server(ABC):
    """Serves on a thread and an event loop of its own, for the length of a `with` block.

    The block begins once clients can connect. The server ends early if `stop` is called or one of its jobs ends.
    A failure on its thread is raised at the end of the block.
    """

    def __init__(self, listener: socket.socket) -> None:
        self._listener = listener
        self._thread = futures.ThreadPoolExecutor(1, type(self).__name__)
        self._ready: futures.Future[None] = futures.Future()
        self._stopping: futures.Future[None] = futures.Future()

    def __enter__(self) -> Self:
        self._running = self._thread.submit(asyncio.run, self._run())
        try:
            _wait_for_any(self._ready, self._running)
            if not self._ready.done():
                self._running.result()
        except BaseException:
            self.stop()
            self._thread.shutdown()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()
        self._thread.shutdown()
        self._running.result()

    def stop(self) -> None:
        """Ask the server to end. Any thread, or a signal handler, may call this any number of times."""
        with suppress(futures.InvalidStateError):
            self._stopping.set_result(None)

    def wait(self) -> None:
        """Block until the server has ended."""
        _wait_for_any(self._running)

    def _serving(self) -> AbstractAsyncContextManager[None]:
        """What is set up before the jobs begin, and taken down after they are cancelled."""
        return nullcontext()

    @abstractmethod
    def _jobs(self) -> list[Job]:
        """The loops that run for as long as the server does."""

    async def _run(self) -> None:
        async with self._serving():
            tasks = [asyncio.wrap_future(self._stopping), *map(asyncio.create_task, self._jobs())]
            self._ready.set_result(None)
            try:
                for ended in (await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED))[0]:
                    ended.result()
            finally:
                self.stop()
                for task in tasks:
                    task.cancel()


class StageServer(Server):
    """A server of one stage. It keeps the stage's time, and when either of them stops, so does the other."""

    def __init__(self, live: LiveStage, listener: socket.socket, token: str | None) -> None:
        super().__init__(listener)
        self._dispatcher = Dispatcher(live, token)

    def stop(self) -> None:
        self._dispatcher.live.stop()
        super().stop()

    def _jobs(self) -> list[Job]:
        return [self._dispatcher.keep_time()]


def _wait_for_any(*awaited: futures.Future[None]) -> None:
    while not futures.wait(awaited, _SIGNAL_SECONDS, futures.FIRST_COMPLETED).done:
        pass
