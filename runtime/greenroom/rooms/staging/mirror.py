"""A copy of a room's stage on another machine: a snapshot, and then the events of each tick."""

import threading
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import monotonic
from typing import Any

from greenroom.base.timing import NANOSECONDS, TICK_NANOSECONDS
from greenroom.content.protocol.events import dump_event, parse_event
from greenroom.rooms.staging.room_stage import RoomStage
from greenroom.simulation import snapshot
from greenroom.simulation.simulation import Simulation
from greenroom.stage.frames.building import frame_of
from greenroom.stage.frames.frame import Frame

Entry = dict[str, Any]

_TICKS_IN_HAND = 2  # It stays this far behind, so that an uneven network still gives even motion.
_MOST_BEHIND = 10


@contextmanager
def followed(room_stage: RoomStage, send: Callable[[Entry], None]) -> Iterator[None]:
    performance = room_stage.performance

    def after_edit() -> None:
        send({"snapshot": snapshot.dump(performance.simulation), "paused": room_stage.paused})

    def after_tick(_: object) -> None:
        send({"events": list(map(dump_event, performance.applied))})

    after_edit()
    room_stage.edit_listeners.append(after_edit)
    performance.listeners.append(after_tick)
    try:
        yield
    finally:
        room_stage.edit_listeners.remove(after_edit)
        performance.listeners.remove(after_tick)


class StageMirror:
    """A player for the window. `receive` may be called from another thread."""

    def __init__(self) -> None:
        self.paused = self.stopped = False
        self.notice: str | None = None
        self.ready = threading.Event()
        self._lock = threading.Lock()
        self._ticks: deque[list[Any]] = deque()
        self._nanoseconds, self._clock = 0, monotonic()

    def receive(self, entry: Entry) -> None:
        if "snapshot" in entry:
            simulation = snapshot.load(entry["snapshot"])
            with self._lock:
                self._simulation: Simulation = simulation
                self._nanoseconds, self.paused = simulation.ticks * TICK_NANOSECONDS, entry["paused"]
                self._ticks.clear()
            self.ready.set()
        elif "notice" in entry:
            self.notice = entry["notice"]
        else:
            self._ticks.append(entry["events"])

    def advance(self) -> None:
        now = monotonic()
        elapsed, self._clock = now - self._clock, now
        with self._lock:
            simulation, spare = self._simulation, len(self._ticks)
            pace = 0 if self.paused else 1 + (spare - _TICKS_IN_HAND) / _MOST_BEHIND
            self._nanoseconds += round(elapsed * pace * NANOSECONDS)
            self._nanoseconds = max(self._nanoseconds, (simulation.ticks + spare - _MOST_BEHIND) * TICK_NANOSECONDS)
            while self._ticks and self._nanoseconds >= (simulation.ticks + 1) * TICK_NANOSECONDS:
                simulation.tick(map(parse_event, self._ticks.popleft()))
            self._nanoseconds = min(self._nanoseconds, (simulation.ticks + 1) * TICK_NANOSECONDS - 1)

    def frame(self) -> Frame:
        with self._lock:
            return frame_of(self._simulation, self._nanoseconds)

    def toggle_pause(self) -> None:
        """Only the director freezes a room."""
