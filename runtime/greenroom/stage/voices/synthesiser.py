"""Ordering takes from a worker process, so that neither the tick nor drawing waits for speech."""

import json
import logging
import os
import subprocess
import tempfile
import threading
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, suppress
from dataclasses import asdict
from importlib.util import find_spec
from pathlib import Path
from typing import Self

from greenroom.base.command_lines import install_line
from greenroom.base.errors import GreenroomError
from greenroom.base.paths import cache_folder
from greenroom.base.processes import python_command
from greenroom.stage.voices.voice_choice import Voice
from greenroom.stage.voices.voice_clips import VoiceClip, take_from

log = logging.getLogger("greenroom")
_NEEDED = ("piper", "onnx", "huggingface_hub")
_WORKER = "greenroom.stage.voices.worker"


def _check_installed() -> None:
    if not all(map(find_spec, _NEEDED)):
        raise GreenroomError(f"--voices needs the optional extra `voices`; run {install_line('voices')}")


class SpeechSynthesiser:
    """Orders are met one at a time, in order. Use it in a `with` block."""

    def __init__(self) -> None:
        _check_installed()
        log.info("Loading voices. The first use of each downloads it.")
        self._cleanup = ExitStack()
        self._folder = _writable_cache() or Path(self._cleanup.enter_context(tempfile.TemporaryDirectory()))
        self._thread = ThreadPoolExecutor(1, "voices")
        self._starting = threading.Lock()
        self._closed = False
        self.worker: subprocess.Popen[bytes] | None = None

    def order(self, voice: Voice, text: str | None, seconds: float | None = None) -> Future[VoiceClip]:
        """The speech is hurried to fit `seconds`. With no text, the voice is only loaded."""
        message = {"voice": asdict(voice), "text": text, "seconds": seconds}
        return self._thread.submit(self._exchange, json.dumps(message).encode() + b"\n")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._starting:
            self._closed = True
            if self.worker:
                self.worker.kill()
        self._thread.shutdown(cancel_futures=True)
        self._dismiss()
        self._cleanup.close()

    def _exchange(self, message: bytes) -> VoiceClip:
        try:
            worker = self._running_worker()
            assert worker.stdin
            assert worker.stdout
            worker.stdin.write(message)
            worker.stdin.flush()
            answer = json.loads(worker.stdout.readline())
        except (OSError, ValueError):
            self._dismiss()
            raise GreenroomError("the speech process stopped") from None
        if "error" in answer:
            raise GreenroomError(answer["error"])
        return take_from(answer)

    def _running_worker(self) -> subprocess.Popen[bytes]:
        with self._starting:
            if self._closed:
                raise BrokenPipeError
            if self.worker is None:
                command = python_command(_WORKER, str(self._folder))
                pipe = subprocess.PIPE
                self.worker = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL)
            return self.worker

    def _dismiss(self) -> None:
        with self._starting:
            worker, self.worker = self.worker, None
        if worker:
            with suppress(OSError), worker:
                worker.kill()


def _writable_cache() -> Path | None:
    folder = cache_folder().absolute() / "voices"
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
        if os.access(folder, os.W_OK):
            return folder
    return None
