"""Poses a stage and encodes each frame once, for all who are watching. With nobody watching it does nothing."""

import asyncio
import json
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from time import monotonic
from typing import Protocol

from greenroom.bodies.cache import Detail
from greenroom.stage.cameras.director import Director
from greenroom.stage.frame import Frame
from greenroom.stage.furnishing import Furnisher
from greenroom.stage.live import LiveStage
from greenroom.web.crowds import CrowdReporter
from greenroom.web.description import Parts, describe_meshes, describe_people, describe_reasons
from greenroom.web.framing import Framing
from greenroom.web.poses import RIG, encode_figures
from greenroom.web.workshop import Workshop

log = logging.getLogger("greenroom")

FRAMES_PER_SECOND = 20

_MOST_DUTY = 0.5  # of the event loop's time. A very large cast gets fewer frames, and events still get through.


@dataclass(frozen=True, slots=True)
class Bulletin:
    parts: dict[str, bytes]  # each a member of a JSON object
    frame: bytes


class Watcher(Protocol):
    shape: int  # see `framing.shape_of`
    detail: Detail | None  # None for the flat view, which needs no meshes

    @property
    def keeping_up(self) -> bool: ...

    def show(self, bulletin: Bulletin) -> None:
        """It must not wait."""


class Source(Protocol):
    @property
    def paused(self) -> bool: ...

    async def next_frame(self) -> Frame: ...


@dataclass(frozen=True, slots=True)
class PosedHere:
    live: LiveStage

    @property
    def paused(self) -> bool:
        return self.live.paused

    async def next_frame(self) -> Frame:
        self.live.advance()
        return self.live.frame()


class Broadcast:
    def __init__(
        self,
        source: Source,
        workshop: Workshop,
        camera: str | None = None,
        rate: float = FRAMES_PER_SECOND,
        reasons: bool = False,
    ) -> None:
        """`camera` overrides the scene's. `reasons` gives away what characters hide, so it is not for a class."""
        self._source, self._workshop, self._rate, self._reasons = source, workshop, rate, reasons
        self._director, self._furnisher = Director(camera), Furnisher()
        self._crowd = CrowdReporter()
        self._watchers: list[Watcher] = []
        self._framings: dict[tuple[int, Detail | None], Framing] = {}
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
        if self._reasons:
            people |= self._encode(describe_reasons(frame), None)
        wanted = {(watcher.shape, watcher.detail) for watcher in self._watchers}
        self._framings = {view: self._framings.get(view) or Framing(view[0]) for view in wanted}
        for detail in {watcher.detail for watcher in watchers}:
            meshes, scenery = describe_meshes(frame, furniture, detail, self._workshop) if detail else ({}, None)
            parts = people | self._encode(meshes, detail)
            bulletins: dict[int, Bulletin] = {}
            for watcher in (each for each in watchers if each.detail == detail):
                if watcher.shape not in bulletins:
                    camera = self._framings[watcher.shape, detail].follow(self._director, frame, scenery, elapsed)
                    bulletins[watcher.shape] = Bulletin(parts, figures + camera)
                watcher.show(bulletins[watcher.shape])

    def _encode(self, parts: Parts, detail: Detail | None) -> dict[str, bytes]:
        for name, value in parts.items():
            if (name, detail) not in self._encoded or self._encoded[name, detail][0] != value:
                self._encoded[name, detail] = value, json.dumps({name: value}, separators=(",", ":"))[1:-1].encode()
        return {name: self._encoded[name, detail][1] for name in parts}
