"""A playback that follows the wall clock, for the window."""

import threading
from typing import TYPE_CHECKING

from greenroom.stage.frames.frame import Frame
from greenroom.stage.frames.line_sound import SoundNow
from greenroom.stage.recordings.playback import Playback
from greenroom.stage.recordings.recording import Recording
from greenroom.stage.wall_clock import WallClock

if TYPE_CHECKING:
    from greenroom.stage.voices.recorded_voices import RecordedVoices

_LONGEST_STEP = 1.0


class LivePlayback:
    """A playback on the wall clock. It pauses at the end, and playing from there starts again.

    Every method may be called from any thread.
    """

    def __init__(
        self, recording: Recording, speed: float = 1.0, recorded_voices: "RecordedVoices | None" = None
    ) -> None:
        self.playback = Playback(recording)
        self.duration = recording.duration
        self.speed = speed
        self.notice: str | None = None
        self._recorded_voices = recorded_voices
        self._lock = threading.RLock()
        self._clock = WallClock(_LONGEST_STEP)

    @property
    def time(self) -> float:
        return self.playback.time

    @property
    def paused(self) -> bool:
        return self._clock.paused

    @property
    def stopped(self) -> bool:
        return self._clock.stopped

    def advance(self) -> None:
        """Bring the playback up to the present. The first call starts the clock."""
        with self._lock:
            if seconds := self._clock.read():
                wanted = self.time + seconds * self.speed
                self.playback.seek(min(wanted, self.duration))
                self._clock.pause(wanted >= self.duration)

    def toggle_pause(self) -> None:
        with self._lock:
            if self.paused and self.time >= self.duration:
                self.seek(0.0)
            self._clock.pause(not self.paused)

    def seek(self, seconds: float) -> None:
        """A time outside the recording means its nearer end."""
        with self._lock:
            self.playback.seek(min(max(seconds, 0.0), self.duration))
            self._clock.skip()

    def stop(self) -> None:
        with self._lock:
            self._clock.stop()

    def frame(self) -> Frame:
        with self._lock:
            if self._recorded_voices:
                self._recorded_voices.dub(self.playback.simulation)
            return self.playback.frame()

    def sound(self) -> SoundNow | None:
        """None unless it is playing at its own speed, and has some sound."""
        with self._lock:
            if not (
                self._clock.playing and self.speed == 1 and (self._recorded_voices or self.playback.recording.sounds)
            ):
                return None
            self.advance()
            if self._recorded_voices:
                self._recorded_voices.read_ahead(self.playback.ticks)
                self._recorded_voices.dub(self.playback.simulation)
            return self.playback.sound()
