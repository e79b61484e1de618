"""Slows attempts to join and turns none away, because a class may share its address with a pupil who floods it."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from weakref import WeakValueDictionary

from aiohttp import web

from greenroom.base import limits
from greenroom.rooms.rates import Allowance


class JoinThrottle:
    """A queue for each network address, in which attempts to join wait when they come too fast."""

    def __init__(self) -> None:
        self._allowance = Allowance(limits.JOIN_RATE)
        self._queues: WeakValueDictionary[str | None, asyncio.Lock] = WeakValueDictionary()
        self._waiting: set[asyncio.Task[object]] = set()

    @asynccontextmanager
    async def turn(self, request: web.Request) -> AsyncIterator[bool]:
        """Yields whether it had to wait. The pause slows a few connections, and the queue caps any number."""
        if self._allowance.take(request.remote):
            yield False
            return
        if task := asyncio.current_task():
            self._waiting.add(task)
        try:
            await asyncio.sleep(limits.JOIN_WAIT_SECONDS)
            async with self._queues.setdefault(request.remote, asyncio.Lock()):
                if request.transport is None:  # Or dropped attempts would lengthen the queue for ever.
                    raise web.HTTPRequestTimeout
                await asyncio.sleep(1 / limits.QUEUED_JOINS_A_SECOND)
                yield True
        finally:
            self._waiting.discard(task)

    def close(self) -> None:
        """Drop those that wait. aiohttp logs a traceback for one that finishes just as its shutdown gives up on it."""
        for task in self._waiting:
            task.cancel()
