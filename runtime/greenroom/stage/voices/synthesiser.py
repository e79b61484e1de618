"""Ordering speech from a worker process, so that neither the tick nor drawing waits for speech."""

import logging
import os
import tempfile
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import ExitStack, suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Self

from greenroom.base.command_lines import install_line
from greenroom.base.errors import GreenroomError
from greenroom.base.paths import cache_folder
from greenroom.base.processes import call_by_name
from greenroom.base.worker_pool import WorkerError, WorkerPool
from greenroom.stage.voices.voice_choice import Voice
from greenroom.stage.voices.voice_clips import VoiceClip

log = logging.getLogger("greenroom")
_NEEDED = ("piper", "onnx", "huggingface_hub")
_WORKER = "greenroom.stage.voices.worker"


def _check_installed() -> None:
    if not all(map(find_spec, _NEEDED)):
        raise GreenroomError(f"--voices needs the optional extra `voices`; run {install_line('voices')}")


class SpeechSynthesiser:
    """Piper, in a process of its own, which speaks one line at a time and in order. Use it in a `with` block."""

    def __init__(self) -> None:
        _check_installed()
        log.info("Loading voices. The first use of each downloads it.")
        self._cleanup = ExitStack()
        self._folder = _writable_cache() or Path(self._cleanup.enter_context(tempfile.TemporaryDirectory()))
        self._queue = ThreadPoolExecutor(1, "voices")  # Orders that wait here can be cancelled, and outlive a crash.
        self._cleanup.callback(self._queue.shutdown, cancel_futures=True)
        self._pool = self._cleanup.enter_context(WorkerPool())

    def order(
        self, voice: Voice, text: str | None, seconds: float | None = None, word_times: tuple[float, ...] = ()
    ) -> Future[VoiceClip]:
        """The speech is paced to come near `word_times`, and hurried to fit `seconds`. No text only loads the voice."""
        return self._queue.submit(self._speak, voice, text, seconds, word_times)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._cleanup.close()

    def _speak(self, voice: Voice, text: str | None, seconds: float | None, word_times: tuple[float, ...]) -> VoiceClip:
        speaking: Future[VoiceClip]
        speaking = self._pool.submit(call_by_name, _WORKER, "speak", self._folder, voice, text, seconds, word_times)
        try:
            return speaking.result()
        except (WorkerError, CancelledError):
            raise GreenroomError("the speech process stopped") from None


def _writable_cache() -> Path | None:
    folder = cache_folder().absolute() / "voices"
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
        if os.access(folder, os.W_OK):
            return folder
    return None
