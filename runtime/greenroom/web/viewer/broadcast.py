"""Poses a stage and encodes each frame once, for all who are watching. With nobody watching it does nothing."""

import asyncio
import json
import logging
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from time import monotonic
from typing import Protocol

from greenroom.bodies.cache import Detail
from greenroom.stage.cameras.shot_chooser import ShotChooser
from greenroom.stage.frames.frame import Frame
from greenroom.stage.frames.furniture_placement import FurniturePlacer
from greenroom.stage.live import LiveStage
from greenroom.web.viewer.asset_builder import AssetBuilder
from greenroom.web.viewer.crowd_reports import CrowdReporter
from greenroom.web.viewer.description import describe_meshes, describe_people, describe_reasons
from greenroom.web.viewer.page_camera import PageCamera
from greenroom.web.viewer.poses import RIG, encode_figures
from greenroom.web.viewer.sound_blocks import SoundBlocks

log = logging.getLogger("greenroom")

FRAMES_PER_SECOND = 20

_MOST_DUTY = 0.5  # of the event loop's time. A very large cast gets fewer frames, and events still get through.


@dataclass(frozen=True, slots=True)
class FrameUpdate:
    """One encoded frame, with the description that is needed to draw it."""

    parts: dict[str, bytes]  # each a member of a JSON object
    frame: bytes
    sound: SoundBlocks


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


class Broadcast:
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
        self._source, self._asset_builder, self._rate, self._reasons = source, asset_builder, rate, reasons
        self._director, self._furnisher = ShotChooser(camera), FurniturePlacer()
        self._crowd = CrowdReporter()
        self._watchers: list[Watcher] = []
        self._cameras: dict[tuple[int, Detail | None], PageCamera] = {}
        self._encoded: dict[tuple[str, Detail | None], tuple[object, bytes]] = {}
        self._running: asyncio.Task[None] | None = None

    @contextmanager
    def watched_by(self, watcher: Watcher) -> Iterator[None]:
        self._watchers.append(watcher)
        if self._running is None or self._running.done():
            self._running = asyncio.create_task(self._run())
        try:
            yield
        finally:
            self._watchers.remove(watcher)

    async def _run(self) -> None:
        due = last = monotonic()
        try:
            while self._watchers:
                began = monotonic()
                if any(watcher.keeping_up for watcher in self._watchers):
                    self._publish(await self._source.next_frame(), began - last)
                    last = began
                due = max(due + 1 / self._rate, began + (monotonic() - began) / _MOST_DUTY)
                await asyncio.sleep(due - monotonic())
        except Exception:
            log.exception("A frame could not be sent to browsers")  # They reconnect, which starts this again.

    def _publish(self, frame: Frame, elapsed: float) -> None:
        watchers = [watcher for watcher in self._watchers if watcher.keeping_up]
        figures, furniture = encode_figures(frame), self._furnisher.furnish(frame)
        people = self._encode({"rig": RIG, "paused": self._source.paused, **describe_people(frame)}, None)
        people |= self._encode(self._crowd.describe(frame), None)
        sound = SoundBlocks(() if self._source.paused else frame.sounds, frame.time)
        people |= self._encode(sound.describe(), None)
        if self._reasons:
            people |= self._encode(describe_reasons(frame), None)
        meets_lens = any(figure.eye_contact for figure in frame.figures)
        wanted = {(watcher.shape, watcher.detail) for watcher in self._watchers}
        self._cameras = {view: self._cameras.get(view) or PageCamera(view[0]) for view in wanted}
        for detail in {watcher.detail for watcher in watchers}:
            meshes, scenery = describe_meshes(frame, furniture, detail, self._asset_builder) if detail else ({}, None)
            parts = people | self._encode(meshes, detail)
            updates: dict[int, FrameUpdate] = {}
            for watcher in (each for each in watchers if each.detail == detail):
                if watcher.shape not in updates:
                    page = self._cameras[watcher.shape, detail]
                    camera = page.follow(self._director, frame, scenery, elapsed)
                    own = encode_figures(page.meet_lens(frame)) if meets_lens else figures
                    updates[watcher.shape] = FrameUpdate(parts, own + camera, sound)
                watcher.show(updates[watcher.shape])

    def _encode(self, parts: Mapping[str, object], detail: Detail | None) -> dict[str, bytes]:
        for name, value in parts.items():
            if (name, detail) not in self._encoded or self._encoded[name, detail][0] != value:
                self._encoded[name, detail] = value, json.dumps({name: value}, separators=(",", ":"))[1:-1].encode()
        return {name: self._encoded[name, detail][1] for name in parts}
