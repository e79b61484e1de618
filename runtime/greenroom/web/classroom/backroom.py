"""Another process, for work that would hold up the event loop. It ends with its input, so a crash leaves none."""

import asyncio
import pickle
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from subprocess import DEVNULL, PIPE
from typing import TypeVar

from greenroom.base.errors import GreenroomError
from greenroom.base.processes import python_command
from greenroom.web import worker

T = TypeVar("T")

_STOPPED = "A process of the server's stopped, and will be started again. Try once more."


class Backroom:
    """Orders queue in its pipe, so that it need not wait for the event loop between two."""

    def __init__(self, niceness: int) -> None:
        self._niceness = niceness
        self._orders: asyncio.Queue[bytes] = asyncio.Queue()
        self._replies: deque[asyncio.Future[bytes | None]] = deque()
        self._running: asyncio.Task[None] | None = None
        self._closed = False

    async def call(self, work: Callable[..., T], *arguments: object) -> T:
        """The arguments are copied at once. `work` must not return text, which stands for a refusal."""
        if self._closed:
            raise asyncio.CancelledError
        if self._running is None or self._running.done():
            self._running = asyncio.create_task(self._run())
        self._orders.put_nowait(pickle.dumps((work, *arguments)))
        self._replies.append(asyncio.get_running_loop().create_future())
        reply = await self._replies[-1]
        result: T | str = _STOPPED if reply is None else pickle.loads(reply)  # Both ends are this program.
        if isinstance(result, str):
            raise GreenroomError(result)
        return result

    async def close(self) -> None:
        self._closed = True
        for reply in self._replies:
            reply.cancel()
        if self._running:
            self._running.cancel()
            await asyncio.wait([self._running])

    async def _run(self) -> None:
        command = python_command(worker.__name__, str(self._niceness))
        with suppress(OSError, EOFError):
            # In a group of its own, so that Ctrl-C stops the server first.
            process = await asyncio.create_subprocess_exec(
                *command, stdin=PIPE, stdout=PIPE, stderr=DEVNULL, process_group=0
            )
            assert process.stdin is not None
            assert process.stdout is not None
            ordering = asyncio.create_task(self._pass_orders(process.stdin))
            try:
                while True:
                    (length,) = worker.LENGTH.unpack(await process.stdout.readexactly(worker.LENGTH.size))
                    self._settle(await process.stdout.readexactly(length))
            finally:
                ordering.cancel()
                with suppress(ProcessLookupError):
                    process.kill()
                await process.communicate()
        self._orders = asyncio.Queue()
        while self._replies:
            self._settle(None)

    async def _pass_orders(self, pipe: asyncio.StreamWriter) -> None:
        while True:
            pipe.write(await self._orders.get())

    def _settle(self, reply: bytes | None) -> None:
        if not (waiting := self._replies.popleft()).done():
            waiting.set_result(reply)
