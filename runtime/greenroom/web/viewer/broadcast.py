"""Poses a stage and encodes each frame once, for all who are watching. With nobody watching it does nothing."""

import asyncio
import logging
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from time import monotonic
from typing import Protocol

from greenroom.bodies.cache import Detail
from greenroom.stage.frames.frame import Frame
from greenroom.stage.live import LiveStage
from greenroom.web.viewer.asset_builder import AssetBuilder
from greenroom.web.viewer.frame_encoder import FrameEncoder, FrameUpdate, PageView

log = logging.getLogger("greenroom")

FRAMES_PER_SECOND = 20

_MOST_DUTY = 0.5  # of the event loop's time. A very large cast gets fewer frames, and events still get through.


class Watcher(Protocol):
    """A viewer, as a broadcast sees it: what it needs, and whether it can take another frame."""

    shape: int  # see `page_camera.shape_of`
    detail: Detail | None  # None for the flat view, which needs no meshes

    @property
    def keeping_up(self) -> bool: ...

    def show(self, update: FrameUpdate) -> None:
        """It must not wait."""


class Source(Protocol):
    """Where a broadcast gets its frames."""

    @property
    def paused(self) -> bool: ...

    async def next_frame(self) -> Frame: ...


@dataclass(frozen=True, slots=True)
class LocalSource:
    """A source that poses a stage in this process."""

    live: LiveStage

    @property
    def paused(self) -> bool:
        return self.live.paused

    async def next_frame(self) -> Frame:
        self.live.advance()
        return self.live.frame()


class Audience:
    """Everyone who watches one stage."""

    def __init__(self) -> None:
        self._watchers: list[Watcher] = []

    @property
    def is_watched(self) -> bool:
        return bool(self._watchers)

    def views(self) -> set[PageView]:
        """What its watchers need, or nothing if none of them can take another frame."""
        is_wanted = any(watcher.keeping_up for watcher in self._watchers)
        return {(watcher.shape, watcher.detail) for watcher in self._watchers} if is_wanted else set()

    def show(self, updates: Mapping[PageView, FrameUpdate]) -> None:
        for watcher in self._watchers:
            if watcher.keeping_up and (update := updates.get((watcher.shape, watcher.detail))):
                watcher.show(update)

    @contextmanager
    def watched_by(self, watcher: Watcher) -> Iterator[None]:
        self._watchers.append(watcher)
        self._begin()
        try:
            yield
        finally:
            self._watchers.remove(watcher)

    def _begin(self) -> None:
        """Called as each watcher arrives."""


class Broadcast(Audience):
    """The frames of one source, on their way to everyone who watches it."""

    def __init__(
        self,
        source: Source,
        asset_builder: AssetBuilder,
        camera: str | None = None,
        rate: float = FRAMES_PER_SECOND,
        reasons: bool = False,
    ) -> None:
        """`camera` overrides the scene's. `reasons` gives away what characters hide, so it is not for a class."""
        super().__init__()
        self._source, self._rate, self._encoder = source, rate, FrameEncoder(asset_builder, camera, reasons)
        self._running: asyncio.Task[None] | None = None

    def _begin(self) -> None:
        if self._running is None or self._running.done():
            self._running = asyncio.create_task(self._run())

    async def _run(self) -> None:
        due = monotonic()
        try:
            while self._watchers:
                began = monotonic()
                if self.views():
                    frame = await self._source.next_frame()
                    self.show(self._encoder.encode(frame, self._source.paused, self.views()))
                due = max(due + 1 / self._rate, began + (monotonic() - began) / _MOST_DUTY)
                await asyncio.sleep(due - monotonic())
        except Exception:
            log.exception("A frame could not be sent to browsers")  # They reconnect, which starts this again.
