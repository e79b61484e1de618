"""The life of a server on a thread of its own, whatever it carries."""

import asyncio
import socket
from abc import ABC, abstractmethod
from concurrent.futures import ThreadPoolExecutor
from typing import Self

from greenroom.net.dispatcher import Dispatcher
from greenroom.stage.live import LiveStage


class StageServer(ABC):
    """Serves for the length of a `with` block, and stops the stage when that ends.

    If its thread fails, it stops the stage, and the failure is raised at the end of the block.
    """

    def __init__(self, live: LiveStage, listener: socket.socket, token: str | None) -> None:
        self._dispatcher, self._listener = Dispatcher(live, token), listener
        self._thread = ThreadPoolExecutor(1, type(self).__name__)

    def __enter__(self) -> Self:
        self._running = self._thread.submit(asyncio.run, self._run())
        return self

    def __exit__(self, *_: object) -> None:
        self._dispatcher.live.stop()
        self._thread.shutdown()
        self._running.result()

    @abstractmethod
    async def _run(self) -> None:
        """Serve until the stage stops, and stop it on the way out."""
