"""The lines' sound through the loudspeakers, while the window is open."""

import logging
import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from time import monotonic

from panda3d import core

from greenroom.stage.frames.line_sound import LineSound, SoundNow
from greenroom.stage.frames.resampling import SAMPLE_RATE

log = logging.getLogger("greenroom")
_POLL_SECONDS = 0.02
_LATENESS_SECONDS = 0.1  # Sound that is found this late is still played from its start.
# A short beginning means sound that comes no faster than it is spoken, so it is played a little late.
_SHORT_SECONDS, _SPARE_SECONDS = 0.4, 0.06
_ENDING = 0.5  # seconds for which a stream outlives its last sample
_LARGEST_DRIFT = 0.25  # seconds; more than this means a seek, or that the stage has slipped


@contextmanager
def sounding(listen: Callable[[], SoundNow | None], expects_sound: bool = False) -> Iterator[None]:
    """Play what `listen` gives, which is None in a pause.

    A thread of its own starts each line on time, however slowly the window draws. Unless it `expects_sound`, it opens
    no device until there is some.
    """
    stop = threading.Event()

    opened = _open_device() if expects_sound else None

    def play() -> None:
        while not expects_sound and not ((now := listen()) and now.lines):
            if stop.wait(_POLL_SECONDS):
                return
        if manager := opened if expects_sound else _open_device():
            _play(manager, listen, stop)

    thread = threading.Thread(target=play, name="sound", daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()


class _Stream:
    """An unbroken stretch of one line's sound, which grows as it plays."""

    def __init__(self, manager: core.AudioManager, line: LineSound, samples: range) -> None:
        self.given = samples.start
        self._data = core.UserDataAudio(SAMPLE_RATE, 1, True)
        self._sound = manager.get_sound(self._data, False, core.AudioManager.SM_stream)
        self.extend(line, samples.stop)
        self._sound.play()
        self._origin = monotonic() - samples.start / SAMPLE_RATE

    @property
    def time(self) -> float:
        """The stage's time in what is being heard."""
        return monotonic() - self._origin

    @property
    def has_run_out(self) -> bool:
        return self.time >= self.given / SAMPLE_RATE

    def extend(self, line: LineSound, end: int) -> None:
        self._data.append(core.Datagram(line.pcm(self.given, end)))
        self.given = end

    def stop(self) -> None:
        self._sound.stop()


def _open_device() -> core.AudioManager | None:
    core.load_prc_file_data("greenroom sound", "audio-library-name p3openal_audio")
    original = os.dup(2)
    try:
        # Where there is no device, each sound system that is tried says so on standard error.
        with Path(os.devnull).open("wb") as nowhere:
            os.dup2(nowhere.fileno(), 2)
        manager = core.AudioManager.create_AudioManager()
    finally:
        os.dup2(original, 2)
        os.close(original)
    if not manager.is_valid():
        log.warning("No sound device was found, so the voices cannot be heard. They still move the mouths.")
        return None
    return manager


def _play(manager: core.AudioManager, listen: Callable[[], SoundNow | None], stop: threading.Event) -> None:
    streams: dict[tuple[str, int], _Stream] = {}
    while not stop.wait(_POLL_SECONDS):
        now = listen()
        lines = {(line.character, line.began): line for line in now.lines} if now else {}
        for key, stream in list(streams.items()):
            if not (now and _plays_on(stream, now.time, key in lines)):
                streams.pop(key).stop()
        for key, line in lines.items():
            if now and (fed := _fed(manager, streams.get(key), line, now.time)):
                streams[key] = fed
        manager.update()
    manager.stop_all_sounds()
    manager.shutdown()


def _fed(manager: core.AudioManager, stream: _Stream | None, line: LineSound, time: float) -> _Stream | None:
    """The stream with any more of the line, or a new one in place of one that has run out."""
    if not (samples := line.unplayed(stream.given if stream else 0, time, _LATENESS_SECONDS)):
        return stream
    if stream and not stream.has_run_out:
        stream.extend(line, samples.stop)
        return stream
    if stream:
        stream.stop()
    spare = _SPARE_SECONDS if len(samples) < _SHORT_SECONDS * SAMPLE_RATE else 0.0
    return _Stream(manager, line, range(min(samples.start, round((time - spare) * SAMPLE_RATE)), samples.stop))


def _plays_on(stream: _Stream, time: float, is_spoken: bool) -> bool:
    """A line that was not cut off may finish, as its sound is a little behind the stage."""
    return abs(stream.time - time) <= _LARGEST_DRIFT and (
        is_spoken or 0 <= time - stream.given / SAMPLE_RATE <= _ENDING
    )
