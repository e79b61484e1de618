"""What all connections to a stage share, whatever carries them. It lives on one event loop."""

import asyncio
import math
from collections.abc import Callable, Mapping
from time import monotonic

from greenroom.base import limits
from greenroom.net.fault_log import FaultLog
from greenroom.net.wire import encode
from greenroom.simulation.simulation import Notice
from greenroom.stage.live import LiveStage

_LEAST_WAIT = 0.001
_ROOM_WAIT = 0.02
_STATE_KEEPS = 0.5 / limits.MOST_STATE_RATE


class Dispatcher:
    def __init__(self, live: LiveStage, token: str | None = None) -> None:
        self.live, self.token = live, token
        self.faults = FaultLog()
        self.subscribers: set[Callable[[bytes], None]] = set()
        self._cast_changes = self._stimulated = 0  # since the last tick
        self._state, self._state_made = b"", -math.inf

    async def keep_time(self) -> None:
        """Run each tick when it is due, however slowly the window draws, until the stage stops."""
        loop = asyncio.get_running_loop()

        def after_tick(notices: list[Notice]) -> None:
            loop.call_soon_threadsafe(self._announce, notices)  # The window's thread may have run the tick.

        with self.live.lock:
            self.live.performance.listeners.append(after_tick)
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
            with self.live.lock:
                self.live.performance.listeners.remove(after_tick)

    async def send(self, event: object) -> None:
        """Waits while the next tick has all that it can take. The sender is not read meanwhile, which slows it down."""
        # These rebuild the cast or search the crowd, so thousands in one tick would freeze the picture.
        kind = event.get("type") if isinstance(event, Mapping) else None
        recasts, stimulates = kind in ("join", "leave"), kind == "stimulus"
        while (
            self._is_full()
            or (recasts and self._cast_changes >= limits.CAST_CHANGES_PER_TICK)
            or (stimulates and self._stimulated >= limits.STIMULATED_PER_TICK)
        ):
            await asyncio.sleep(_ROOM_WAIT)
        self.live.send(event)
        self._cast_changes += recasts
        if stimulates and (crowd := self.live.performance.simulation.model.crowd):
            self._stimulated += crowd.count

    def recent_state(self) -> bytes:
        """A state message that subscribers who are due together can share."""
        if monotonic() - self._state_made > _STATE_KEEPS:
            self.live.advance()
            self._state, self._state_made = encode(self.live.state()), monotonic()
        return self._state

    def _is_full(self) -> bool:
        """If only events for a later time fill the stage, a tick will not help, and the sender gets the error."""
        performance = self.live.performance
        with self.live.lock:
            return performance.is_full and bool(performance.pending)

    def _announce(self, notices: list[Notice]) -> None:
        self._cast_changes = self._stimulated = 0
        for line in map(encode, notices if self.subscribers else ()):
            for subscriber in list(self.subscribers):
                subscriber(line)
