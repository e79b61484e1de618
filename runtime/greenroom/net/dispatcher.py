"""What all connections to a stage share, whatever carries them. It lives on one event loop."""

import asyncio
import math
from collections.abc import Callable
from time import monotonic

from greenroom.base import limits
from greenroom.net.fault_log import FaultLog
from greenroom.net.wire import encode
from greenroom.simulation.simulation import Notice
from greenroom.stage.live import LiveStage

_LEAST_WAIT = 0.001
_STATE_KEEPS = 0.5 / limits.MOST_STATE_RATE


class Dispatcher:
    """Runs a stage's ticks on time, and passes their notices and its state to the clients that have subscribed."""

    def __init__(self, live: LiveStage, token: str | None = None) -> None:
        self.live, self.token = live, token
        self.faults = FaultLog()
        self.subscribers: set[Callable[[bytes], None]] = set()
        self._state, self._state_made = b"", -math.inf

    async def keep_time(self) -> None:
        """Run each tick when it is due, however slowly the window draws, until the stage stops."""
        loop = asyncio.get_running_loop()

        def after_tick(notices: list[Notice]) -> None:
            loop.call_soon_threadsafe(self._announce, notices)  # The window's thread may have run the tick.

        self.live.add_listener(after_tick)
        second_began = monotonic()
        try:
            while not self.live.stopped:
                self.live.advance()
                if monotonic() - second_began >= 1:
                    second_began = monotonic()
                    self.faults.end_second()
                await asyncio.sleep(max(self.live.seconds_to_next_tick(), _LEAST_WAIT))
        finally:
            self.faults.end_second()
            self.live.remove_listener(after_tick)

    def recent_state(self) -> bytes:
        """A state message that subscribers who are due together can share."""
        if monotonic() - self._state_made > _STATE_KEEPS:
            self.live.advance()
            self._state, self._state_made = encode(self.live.state()), monotonic()
        return self._state

    def _announce(self, notices: list[Notice]) -> None:
        for line in map(encode, notices if self.subscribers else ()):
            for subscriber in list(self.subscribers):
                subscriber(line)
