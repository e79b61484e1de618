"""The one clock that turns real time into stage time."""

import math
from time import monotonic

from transitions import Machine


class WallClock:
    """Says how far to move a stage each time that it is read. It waits for its first reading, and can be paused.

    After a gap of more than `longest_step` seconds, such as a closed lid, the stage carries on from where it was.
    """

    def __init__(self, longest_step: float = math.inf) -> None:
        self._longest_step = longest_step
        self._read_at = monotonic()
        self._chart = Machine(states=["ready", "playing", "paused", "stopped"], initial="ready")
        self._chart.add_transition("play", ["ready", "paused"], "playing", after=self.skip)
        self._chart.add_transition("pause", ["ready", "playing"], "paused")
        self._chart.add_transition("stop", "*", "stopped")

    @property
    def playing(self) -> bool:
        return bool(self._chart.state == "playing")

    @property
    def paused(self) -> bool:
        return bool(self._chart.state == "paused")

    @property
    def stopped(self) -> bool:
        return bool(self._chart.state == "stopped")

    @property
    def unread(self) -> float:
        """The seconds that the next reading would give."""
        return min(monotonic() - self._read_at, self._longest_step) if self.playing else 0.0

    def read(self) -> float:
        """The seconds that have been played since the last reading."""
        if self._chart.state == "ready":
            self._chart.dispatch("play")
            return 0.0
        before, self._read_at = self._read_at, monotonic()
        return min(self._read_at - before, self._longest_step) if self.playing else 0.0

    def skip(self) -> None:
        """Leave out the time since the last reading."""
        self._read_at = monotonic()

    def pause(self, paused: bool = True) -> None:
        if paused != self.paused and not self.stopped:
            self._chart.dispatch("pause" if paused else "play")

    def stop(self) -> None:
        self._chart.dispatch("stop")
