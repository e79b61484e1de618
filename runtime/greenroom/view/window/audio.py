"""Voices through the loudspeakers, while the window is open."""

import logging
import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from panda3d import core

from greenroom.stage.voices.recorded_voices import PlayingClip

log = logging.getLogger("greenroom")
_POLL_SECONDS = 0.02
_LARGEST_DRIFT = 0.25  # seconds; more than this means a seek, or that the stage has slipped


@contextmanager
def sounding(playing_clips: Callable[[], list[PlayingClip]]) -> Iterator[None]:
    """Play whatever `cues` gives. A thread of its own starts each line on time, however slowly the window draws."""
    manager = _open_device()
    if manager is None:
        log.warning("No sound device was found, so the voices cannot be heard. They still move the mouths.")
        yield
        return
    stop = threading.Event()
    thread = threading.Thread(target=_play, args=(manager, playing_clips, stop), name="sound", daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()
        manager.shutdown()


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
    return manager if manager.is_valid() else None


def _play(manager: core.AudioManager, playing_clips: Callable[[], list[PlayingClip]], stop: threading.Event) -> None:
    playing: dict[tuple[str, str, int], core.AudioSound] = {}
    while not stop.wait(_POLL_SECONDS):
        wanted = {(cue.file, cue.character, cue.began): cue for cue in playing_clips()}
        for key in playing.keys() - wanted.keys():
            playing.pop(key).stop()
        for key, cue in wanted.items():
            if key not in playing:
                playing[key] = manager.get_sound(core.Filename.from_os_specific(cue.file))
            _keep_to(playing[key], cue.offset)
        manager.update()
    manager.stop_all_sounds()


def _keep_to(sound: core.AudioSound, offset: float) -> None:
    if sound.status() == core.AudioSound.PLAYING:
        if abs(sound.get_time() - offset) <= _LARGEST_DRIFT:
            return
        sound.stop()
    if offset < sound.length() - _LARGEST_DRIFT:
        sound.set_time(offset)
        sound.play()
