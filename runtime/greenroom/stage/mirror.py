"""A copy of a live stage on another machine. It is sent a snapshot, and then the events of each tick."""

import threading
from collections import deque
from typing import Any

from greenroom.base.timing import EARLY_NANOSECONDS, NANOSECONDS, TICK_NANOSECONDS
from greenroom.content.protocol.events import dump_event, parse_stored_event
from greenroom.simulation import snapshot
from greenroom.simulation.simulation import Simulation
from greenroom.stage.frames.frame import Frame
from greenroom.stage.frames.line_sound import SoundNow
from greenroom.stage.run import Run
from greenroom.stage.timeline.timeline import Timeline
from greenroom.stage.wall_clock import WallClock

Entry = dict[str, Any]

_TICKS_IN_HAND = 2  # It stays this far behind, so that an uneven network still gives even motion.
_MOST_BEHIND = 10


def snapshot_entry(run: Run, paused: bool) -> Entry:
    return {"snapshot": snapshot.dump(run.simulation, with_sound=True), "paused": paused}


def tick_entry(run: Run) -> Entry:
    return {"events": list(map(dump_event, run.applied))}


class _Received(Run):
    is_finished = False

    def __init__(self, simulation: Simulation) -> None:
        super().__init__(Timeline(simulation))
        self.coming: deque[list[Any]] = deque()  # the events of each tick

    def keep_up(self, seconds: float) -> None:
        """It plays faster the more ticks it has in hand, and never passes the last."""
        in_hand = len(self.coming)
        wanted = self.nanoseconds + round(seconds * (1 + (in_hand - _TICKS_IN_HAND) / _MOST_BEHIND) * NANOSECONDS)
        last = (self.ticks + in_hand) * TICK_NANOSECONDS
        latest = last + TICK_NANOSECONDS - 1 - EARLY_NANOSECONDS
        self._run_to(min(max(wanted, last - _MOST_BEHIND * TICK_NANOSECONDS), latest))

    def _tick(self) -> None:
        self.simulation.tick(map(parse_stored_event, self.coming.popleft()))


class StageMirror:
    """What the window plays to show another machine's stage. `receive` may be called from another thread."""

    _run: _Received

    def __init__(self) -> None:
        self.stopped = False
        self.notice: str | None = None
        self.ready = threading.Event()
        self._lock, self._clock = threading.Lock(), WallClock()

    @property
    def paused(self) -> bool:
        return self._clock.paused

    def receive(self, entry: Entry) -> None:
        if "snapshot" in entry:
            run = _Received(snapshot.load(entry["snapshot"]))
            with self._lock:
                self._run = run
                self._clock.pause(entry["paused"])
            self.ready.set()
        elif "notice" in entry:
            self.notice = entry["notice"]
        else:
            self._run.coming.append(entry["events"])

    def advance(self) -> None:
        with self._lock:
            self._run.keep_up(self._clock.read())

    def frame(self) -> Frame:
        with self._lock:
            return self._run.frame()

    def sound(self) -> SoundNow | None:
        """None unless it is playing."""
        with self._lock:
            return self._run.sound(self._clock.unread) if self._clock.playing else None

    def toggle_pause(self) -> None:
        """Only the original can be paused."""
