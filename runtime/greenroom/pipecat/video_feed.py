"""Asking another process for each picture a little before it is due, and handing it on when it is."""

import asyncio
import logging
from collections import deque
from collections.abc import Awaitable, Callable
from math import ceil
from time import monotonic

from greenroom.base.errors import GreenroomError
from greenroom.base.worker_pool import WorkerPool
from greenroom.stage.calls.cues import Cue
from greenroom.stage.calls.setting import Setting
from greenroom.stage.cameras.camera import Size
from greenroom.view.offscreen import call_worker

log = logging.getLogger("greenroom")

_LEAD_SECONDS = 0.1  # A picture is asked for this long before it is due, unless drawing takes longer.
_LONGEST_LEAD_SECONDS = 0.5
_SMOOTHING = 0.3  # the latest picture's share in the usual drawing time
_STUCK_SECONDS = 30.0
_FIRST_RETRY_SECONDS, _LAST_RETRY_SECONDS = 1.0, 60.0
_MOST_CUES = 10_000  # that wait while nothing is being drawn


class VideoFeed:
    """The pictures of one call. Its times are those of `time.monotonic`."""

    def __init__(
        self,
        setting: Setting,
        size: Size,
        fps: float,
        show: Callable[[bytes], Awaitable[None]],
        report: Callable[[str], Awaitable[None]],
    ) -> None:
        self._setting, self._size, self._fps, self._show, self._report = setting, size, fps, show, report
        self.cues: deque[Cue] = deque(maxlen=_MOST_CUES)
        self.has_tried = asyncio.Event()  # It is ready to draw, or has failed to be.
        self.is_wanted = asyncio.Event()
        self._drawn: asyncio.Queue[tuple[float, bytes]] = asyncio.Queue()

    async def draw(self) -> None:
        """Until it is cancelled. After a fault it starts afresh in a new process, less often each time."""
        retry = _FIRST_RETRY_SECONDS
        while True:
            pool, began = WorkerPool(), monotonic()
            try:
                await pool.call(call_worker.prepare, self._setting, self._size)
                self.has_tried.set()
                await self.is_wanted.wait()
                await self._keep_drawing(pool)
            except (GreenroomError, TimeoutError) as error:
                fault = str(error) or f"no picture came for {_STUCK_SECONDS:.0f} seconds"
            finally:
                # A task could be cancelled before it began, as when the loop ends, and leave the process running.
                await asyncio.shield(asyncio.get_running_loop().run_in_executor(None, pool.close))
            self.has_tried.set()
            await self.is_wanted.wait()
            await self._report(f"Greenroom's video has stopped, and the sound goes on: {fault}")
            retry = _FIRST_RETRY_SECONDS if monotonic() - began > _LAST_RETRY_SECONDS else retry
            await asyncio.sleep(retry)
            retry = min(2 * retry, _LAST_RETRY_SECONDS)

    async def deliver(self) -> None:
        """Until it is cancelled."""
        while True:
            due, pixels = await self._drawn.get()
            await asyncio.sleep(due - monotonic())
            await self._show(pixels)

    async def _keep_drawing(self, pool: WorkerPool) -> None:
        """A picture that could not be ready in time is left out, so a slow computer has fewer, but still in step."""
        origin, number, usual = monotonic(), 0, 0.0
        while True:
            number = max(number + 1, ceil((monotonic() + usual - origin) * self._fps))
            due = origin + number / self._fps
            await asyncio.sleep(due - _LEAD_SECONDS - monotonic())
            cues, asked = list(self.cues), monotonic()
            self.cues.clear()
            async with asyncio.timeout(_STUCK_SECONDS):
                pixels, warnings = await pool.call(call_worker.picture, due, cues)
            usual += _SMOOTHING * (min(monotonic() - asked, _LONGEST_LEAD_SECONDS) - usual)
            self._drawn.put_nowait((due, pixels))
            for warning in warnings:
                log.warning("%s", warning)
