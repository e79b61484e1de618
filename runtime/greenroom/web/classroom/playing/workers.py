"""The server's end of a stage worker: stand-ins for the stages that it plays, and the rounds that keep them going."""

import asyncio
import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import count
from math import inf
from operator import methodcaller
from time import monotonic
from weakref import WeakValueDictionary

from greenroom.base.worker_pool import WorkerError, WorkerPool, WorkerStoppedError
from greenroom.content.scenes.scene import Scene
from greenroom.rooms.records import Line
from greenroom.rooms.staging.room_stage import Opening
from greenroom.stage.mirror import Entry
from greenroom.web.classroom.playing import rounds
from greenroom.web.classroom.playing.rounds import Command, Round, StageOrder, StageReport
from greenroom.web.classroom.playing.sources import DressingRoom
from greenroom.web.viewer.asset_builder import AssetBuilder, Order
from greenroom.web.viewer.assets import Asset
from greenroom.web.viewer.broadcast import Audience

log = logging.getLogger("greenroom")

FRAMES_PER_SECOND = 12  # Browsers draw the frames between. When posing falls behind, every stage gets fewer.

_NICENESS = 3  # Chat comes before pictures.
_ADVANCING_SECONDS = 0.5  # A stage stands still when it has been neither watched nor advanced for this long.
_MOST_LATE_SECONDS = 0.25  # Rounds that are no later than this are made up for.
_RETRY_SECONDS = 1.0
_FAILED_SECONDS = 10.0  # before a stage that could not be made is tried again
_numbers = count()


class WorkerStage(Audience):
    """A `PlayingStage` in a worker, with those who watch it. No method waits: each takes effect in the next round.

    If the worker loses the stage, it is made again from `opening`, which gives what the records now say.
    """

    def __init__(self, opening: Callable[[], Opening], ticks: int = 0) -> None:
        super().__init__()
        self.ticks, self.is_open = ticks, False
        self._opening = opening
        self._advanced_at, self._failed_at = monotonic(), -inf
        self._commands: list[Command] = []
        self._ai_lines: list[object] = []
        self._mirrors: dict[int, Callable[[Entry], None]] = {}

    @property
    def is_playing(self) -> bool:
        return self.is_watched or monotonic() - self._advanced_at < _ADVANCING_SECONDS

    def advance(self) -> None:
        self._advanced_at = monotonic()

    def revise(self, scene: Scene) -> None:
        self._commands.append(methodcaller("revise", scene))

    def pause(self, paused: bool) -> None:
        self._commands.append(methodcaller("pause", paused))

    def say(self, line: Line) -> None:
        self._commands.append(methodcaller("say", line))

    def correct(self, line: Line, is_latest: bool) -> None:
        self._commands.append(methodcaller("correct", line, is_latest))

    def take_back(self, line: Line) -> None:
        self._commands.append(methodcaller("take_back", line))

    def take_ai_lines(self) -> list[object]:
        taken, self._ai_lines = self._ai_lines, []
        return taken

    @contextmanager
    def mirrored(self, send: Callable[[Entry], None]) -> Iterator[None]:
        self._mirrors[number := next(_numbers)] = send
        try:
            yield
        finally:
            del self._mirrors[number]

    def take_order(self) -> StageOrder | None:
        if not self.is_open and monotonic() - self._failed_at < _FAILED_SECONDS:
            return None
        try:
            return self._order() if self.is_playing or self._commands else None
        except Exception:
            log.exception("A room's stage failed")  # The other rooms play on.
            self._failed_at, self.is_open = monotonic(), False
            return None

    def _order(self) -> StageOrder:
        commands, self._commands, opening = self._commands, [], None
        if not self.is_open:  # The records already hold what the commands would do.
            opening, commands, self.is_open = self._opening(), [], True
            opening = opening._replace(tick=max(opening.tick, self.ticks))
        return StageOrder(opening, commands, self.is_playing, self.views(), set(self._mirrors))

    def follow(self, report: StageReport) -> None:
        self.ticks = report.ticks
        self._ai_lines += report.ai_lines
        self.show(report.updates)
        for number in report.mirrored.keys() & self._mirrors.keys():
            for entry in report.mirrored[number]:
                self._mirrors[number](entry)
        if report.fault:
            self._failed_at = monotonic()
            log.error("A room's stage failed\n%s", report.fault)


class WorkerDressingRoom(WorkerStage):
    """A dressing room in a worker."""

    def __init__(self, room: DressingRoom) -> None:
        super().__init__(room.opening)
        self._room = room

    def _order(self) -> StageOrder:
        self._room.dress(self)
        return super()._order()


class StageWorker:
    """One process, which starts with its first stage and ends some minutes after its last."""

    def __init__(self, asset_builder: AssetBuilder, has_springs: Callable[[], bool]) -> None:
        self._asset_builder, self._has_springs = asset_builder, has_springs
        self._pool = WorkerPool(niceness=_NICENESS, idle_seconds=rounds.KEPT_SECONDS)
        self._stages: WeakValueDictionary[int, WorkerStage] = WeakValueDictionary()
        self._questions: Sequence[Order] = ()
        self._running: asyncio.Task[None] | None = None

    @property
    def playing(self) -> int:
        return sum(stage.is_playing for stage in self._stages.values())

    def add(self, stage: WorkerStage) -> None:
        self._stages[next(_numbers)] = stage
        if self._running is None or self._running.done():
            self._running = asyncio.create_task(self._run())

    def close(self) -> None:
        if self._running:
            self._running.cancel()
        self._pool.close()

    async def _run(self) -> None:
        asyncio.get_running_loop().run_in_executor(None, rounds.load_route_finder)  # This server is getting busy too.
        due = monotonic()
        while self._stages:
            try:
                await self._play_round()
            except Exception as error:
                if isinstance(error, WorkerStoppedError):
                    log.warning("A process that plays stages stopped, and will be started again.")
                else:
                    log.exception("A round of stages failed", exc_info=not isinstance(error, WorkerError))
                for stage in self._stages.values():
                    stage.is_open = False
                await asyncio.sleep(_RETRY_SECONDS)
            due = max(due + 1 / FRAMES_PER_SECOND, monotonic() - _MOST_LATE_SECONDS)
            await asyncio.sleep(due - monotonic())

    async def _play_round(self) -> None:
        stages = dict(self._stages)
        if orders := {number: order for number, stage in stages.items() if (order := stage.take_order())}:
            asked = Round(orders, set(stages), self._has_springs(), dict(self._answers()))
            reports, self._questions = await self._pool.call(rounds.play, asked)
            for number in orders:
                if number in reports:
                    stages[number].follow(reports[number])
                else:
                    stages[number].is_open = False

    def _answers(self) -> Iterator[tuple[Order, Asset | None]]:
        for order in self._questions:
            if asset := self._asset_builder.want(*order):
                yield order, replace(asset, gzipped=b"")  # Browsers download it from here.
            elif self._asset_builder.has_refused(*order):
                yield order, None
