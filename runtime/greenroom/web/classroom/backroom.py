"""Another process, for work that would hold up the event loop. It ends with its input, so a crash leaves none."""

import asyncio
import pickle
import sys
from collections.abc import Callable
from contextlib import suppress
from subprocess import DEVNULL, PIPE
from typing import TypeVar

from greenroom.content.errors import GreenroomError
from greenroom.web import worker

T = TypeVar("T")


class Backroom:
    def __init__(self) -> None:
        self._process: asyncio.subprocess.Process | None = None
        self._turn = asyncio.Lock()

    async def call(self, work: Callable[..., T], arguments: Callable[[], tuple[object, ...]]) -> T:
        """The arguments are made when its turn comes, so that they are fresh. `work` must not return text."""
        async with self._turn:
            try:
                if self._process is None:
                    command = sys.executable, "-P", "-m", worker.__name__
                    self._process = await asyncio.create_subprocess_exec(
                        *command, stdin=PIPE, stdout=PIPE, stderr=DEVNULL
                    )
                orders, replies = self._process.stdin, self._process.stdout
                assert orders is not None
                assert replies is not None
                orders.write(pickle.dumps((work, *arguments())))
                (length,) = worker.LENGTH.unpack(await replies.readexactly(worker.LENGTH.size))
                result: T = pickle.loads(await replies.readexactly(length))  # Both ends are this program.
            except (OSError, EOFError):
                await self.close()
                raise GreenroomError(
                    "A process of the server's stopped, and will be started again. Try once more."
                ) from None
            except asyncio.CancelledError:
                await self.close()  # Or its reply would go to the next caller.
                raise
        if isinstance(result, str):
            raise GreenroomError(result)
        return result

    async def close(self) -> None:
        process, self._process = self._process, None
        if process:
            with suppress(ProcessLookupError):
                process.kill()
            await process.communicate()
