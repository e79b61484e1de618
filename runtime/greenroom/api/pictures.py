"""Pictures of a stage, which are drawn in another process.

Panda3D's settings, log and list of windows belong to a whole process, and a surface belongs to one thread. Drawing
elsewhere leaves those to the host, serves any of its threads, and keeps a crash of the graphics driver from it.
"""

import logging
import os
import pickle
import threading
import weakref
from dataclasses import replace
from itertools import count
from numbers import Integral
from queue import Empty, SimpleQueue
from typing import Any

from PIL import Image

from greenroom.base import limits
from greenroom.base.errors import GreenroomError
from greenroom.base.worker_pool import WorkerPool
from greenroom.motion.clips.clip_library import ClipLibrary
from greenroom.stage.cameras.camera import Size
from greenroom.stage.frames.frame import Frame
from greenroom.view.offscreen import picture_worker

log = logging.getLogger("greenroom")

_LINGER_SECONDS = 5.0  # for which the process outlives the last stage, in case another follows


def checked_size(size: Any) -> Size:
    if not (
        isinstance(size, tuple | list)
        and len(size) == 2
        and all(isinstance(side, Integral) and not isinstance(side, bool) for side in size)
        and all(1 <= side <= limits.PICTURE_SIDE for side in size)
    ):
        raise GreenroomError(
            f"size: should be a width and a height like (640, 360), each a whole number from 1 to "
            f"{limits.PICTURE_SIDE}, not {size!r:.60}"
        )
    return int(size[0]), int(size[1])


class Pictures:
    """Draws the frames of one stage. What the other process keeps for it is freed when this is dropped."""

    def __init__(self) -> None:
        self._process = _drawing_process()
        self._key = self._process.admit(self)
        self._clips: tuple[ClipLibrary | None, bytes] = None, b""

    @property
    def is_inherited(self) -> bool:
        """Whether this program has forked since, and the drawing process is its parent's."""
        return self._process.parent != os.getpid()

    def draw(self, frame: Frame, size: Size) -> Image.Image:
        clips = b""
        if frame.crowd:  # Its clips are slow to pickle, and seldom change.
            if frame.crowd.clip_library is not self._clips[0]:
                self._clips = frame.crowd.clip_library, pickle.dumps(frame.crowd.clip_library)
            clips = self._clips[1]
            frame = replace(frame, crowd=replace(frame.crowd, clip_library=None))  # type: ignore[arg-type]
        pixels, warnings = self._process.pool.submit(picture_worker.draw, self._key, size, frame, clips).result()
        for warning in warnings:
            log.warning("%s", warning)
        return Image.frombytes("RGB", size, pixels)


class _DrawingProcess:
    """The one process that draws for every stage. It runs from the first picture until soon after the last stage."""

    def __init__(self) -> None:
        self.parent = os.getpid()
        self.pool = WorkerPool()
        self._keys, self._users, self._is_attended = count(), 0, False
        self._lock = threading.Lock()
        # A finalizer may interrupt any code, even the pool's. Only this kind of queue is safe to use from one.
        self._dropped: SimpleQueue[int] = SimpleQueue()

    def admit(self, user: Pictures) -> int:
        with self._lock:
            self._users += 1
            if not self._is_attended:
                self._is_attended = True
                threading.Thread(target=self._free_the_dropped, name="pictures", daemon=True).start()
            key = next(self._keys)
        weakref.finalize(user, self._dropped.put, key).atexit = False
        return key

    def _free_the_dropped(self) -> None:
        while True:
            try:
                key = self._dropped.get(timeout=None if self._users else _LINGER_SECONDS)
            except Empty:
                with self._lock:
                    if self._users:
                        continue
                    unused, self.pool, self._is_attended = self.pool, WorkerPool(), False
                unused.close()
                return
            self.pool.submit(picture_worker.forget, key)
            with self._lock:
                self._users -= 1


_processes: dict[int, _DrawingProcess] = {}  # by the number of the process that asks, as a fork needs its own


def _drawing_process() -> _DrawingProcess:
    return _processes.get(os.getpid()) or _processes.setdefault(os.getpid(), _DrawingProcess())
