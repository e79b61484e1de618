"""Sending to a client without waiting for it."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable


class Outbox:
    """The messages on their way to one client, in order. Its owner decides how long a backlog to bear.

    `send` writes to the socket. On a stream, messages are joined for it, up to `batch_bytes` at a time.
    `weigh` says how much a message counts towards the backlog.
    """

    def __init__(
        self, send: Callable[[bytes], Awaitable[object]], *, batch_bytes: int = 0, weigh: Callable[[bytes], int] = len
    ) -> None:
        self.waiting = 0  # the weight of the messages that have not been handed to `send`
        self._sending = 0
        self._send, self._batch_bytes, self._weigh = send, batch_bytes, weigh
        self._messages: deque[bytes] = deque()
        self._changed = asyncio.Event()
        self._closed = False

    @property
    def backlog(self) -> int:
        """The weight of all that is unsent, with what is being sent now."""
        return self.waiting + self._sending

    def put(self, message: bytes) -> None:
        if not self._closed:
            self._messages.append(message)
            self.waiting += self._weigh(message)
            self._changed.set()

    def close(self) -> None:
        """Take no more messages. Those that are waiting are still sent."""
        self._closed = True
        self._changed.set()

    async def deliver(self) -> None:
        """Send until the outbox is closed and empty. It raises whatever `send` raises."""
        while self._messages or not self._closed:
            if self._messages:
                batch = self._take_batch()
                self._sending = sum(map(self._weigh, batch))
                self.waiting -= self._sending
                await self._send(b"".join(batch))
                self._sending = 0
            else:
                self._changed.clear()
                await self._changed.wait()

    def _take_batch(self) -> list[bytes]:
        batch = [self._messages.popleft()]
        size = len(batch[0])
        while self._messages and (size := size + len(self._messages[0])) < self._batch_bytes:
            batch.append(self._messages.popleft())
        return batch
