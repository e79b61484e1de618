"""A playback that follows the wall clock, for the window."""

import threading
from time import monotonic
from typing import TYPE_CHECKING

from transitions import Machine

from greenroom.stage.frames.frame import Frame
from greenroom.stage.recordings.playback import Playback
from greenroom.stage.recordings.recording import Recording

if TYPE_CHECKING:
    from greenroom.stage.voices.recorded_voices import PlayingClip, RecordedVoices

_LONGEST_CATCH_UP = 1.0


class LivePlayback:
    """It pauses at the end, and playing from there starts again. Every method may be called from any thread."""

    def __init__(
        self, recording: Recording, speed: float = 1.0, recorded_voices: "RecordedVoices | None" = None
    ) -> None:
        self.playback = Playback(recording)
        self.duration = recording.duration
        self.speed = speed
        self.notice: str | None = None
        self._recorded_voices = recorded_voices
        self._lock = threading.RLock()
        self._chart = Machine(states=["ready", "playing", "paused", "stopped"], initial="ready")
        self._chart.add_transition("play", ["ready", "paused"], "playing")
        self._chart.add_transition("pause", ["ready", "playing"], "paused")
        self._chart.add_transition("stop", "*", "stopped")
        self._clock = monotonic()

    @property
    def time(self) -> float:
        return self.playback.time

    @property
    def paused(self) -> bool:
        return bool(self._chart.state == "paused")

    @property
    def stopped(self) -> bool:
        return bool(self._chart.state == "stopped")

    def advance(self) -> None:
        """Bring the playback up to the present. The first call starts the clock."""
        with self._lock:
            now = monotonic()
            elapsed, self._clock = now - self._clock, now
            if self._chart.state == "ready":
                self._chart.dispatch("play")
            elif self._chart.state == "playing":
                wanted = self.time + min(elapsed, _LONGEST_CATCH_UP) * self.speed
                self.playback.seek(min(wanted, self.duration))
                if wanted >= self.duration:
                    self._chart.dispatch("pause")

    def toggle_pause(self) -> None:
        with self._lock:
            if self.paused:
                self.seek(self.time if self.time < self.duration else 0.0)
                self._chart.dispatch("play")
            elif not self.stopped:
                self._chart.dispatch("pause")

    def seek(self, seconds: float) -> None:
        """A time outside the recording means its nearer end."""
        with self._lock:
            self.playback.seek(min(max(seconds, 0.0), self.duration))
            self._clock = monotonic()

    def stop(self) -> None:
        with self._lock:
            self._chart.dispatch("stop")

    def frame(self) -> Frame:
        with self._lock:
            if self._recorded_voices:
                self._recorded_voices.shape_mouths(self.playback.simulation)
            return self.playback.frame()

    def cues(self) -> "list[PlayingClip]":
        """What should be heard now. Voices are silent at any speed but their own."""
        with self._lock:
            if not self._recorded_voices or self._chart.state != "playing" or self.speed != 1:
                return []
            self.advance()
            self._recorded_voices.read_ahead(self.playback.simulation.ticks)
            return self._recorded_voices.cues(self.playback.simulation, self.time)
