"""Which process plays each stage. It is chosen when the first watcher comes, so nobody sees a stage being moved."""

import asyncio
from functools import partial
from weakref import WeakSet

from greenroom.base import limits
from greenroom.base.compiling.threads import core_count
from greenroom.rooms.lesson import Lesson
from greenroom.rooms.records import Room
from greenroom.rooms.staging.room_stage import RoomStage
from greenroom.web.classroom.playing.sources import DressingRoom, DressingSource, RoomSource
from greenroom.web.classroom.playing.workers import FRAMES_PER_SECOND, StageWorker, WorkerDressingRoom, WorkerStage
from greenroom.web.viewer.asset_builder import AssetBuilder
from greenroom.web.viewer.broadcast import Audience, Broadcast, Source

_MOST_WORKERS = 4
_BEFORE_ANOTHER_WORKER = 8  # stages in each


class StagePlacer:
    """Gives the `Audience` that a stage's watchers join. One class on a laptop needs no other process."""

    def __init__(self, asset_builder: AssetBuilder) -> None:
        self._asset_builder, self._turn, self._cores = asset_builder, asyncio.Lock(), core_count()
        self._here: WeakSet[Broadcast] = WeakSet()
        self._workers = [StageWorker(asset_builder, self._has_springs) for _ in range(min(self._cores, _MOST_WORKERS))]

    @property
    def played_here(self) -> int:
        return sum(each.is_watched for each in self._here)

    @property
    def played_in_workers(self) -> int:
        return sum(each.playing for each in self._workers)

    def room(self, lesson: Lesson, room: Room) -> Audience:
        stage = lesson.room_stage(room)
        if isinstance(stage, WorkerStage):
            return stage
        if isinstance(stage, RoomStage) and self._has_room_here():
            return self._play_here(RoomSource(stage.live, self._turn, self._has_springs))
        moved = WorkerStage(partial(lesson.opening, room.id), stage.ticks)
        lesson.replace_stage(room, moved)
        return self._play_in_a_worker(moved)

    def dressing_room(self, lesson: Lesson, pupil_id: int) -> Audience:
        room = DressingRoom(lesson, pupil_id)
        if self._has_room_here():
            return self._play_here(DressingSource(room, self._turn, self._has_springs))
        return self._play_in_a_worker(WorkerDressingRoom(room))

    def broadcast(self, source: Source) -> Broadcast:
        """For frames that are posed elsewhere, as a replay's are."""
        return Broadcast(source, self._asset_builder, rate=FRAMES_PER_SECOND)

    def close(self) -> None:
        for worker in self._workers:
            worker.close()

    def _has_room_here(self) -> bool:
        return self.played_here < limits.STAGES_IN_THE_SERVER and self._has_springs()

    def _has_springs(self) -> bool:
        """They take as long as all the rest of a stage's work."""
        return self.played_here + self.played_in_workers <= limits.SWINGING_STAGES_A_CORE * self._cores

    def _play_here(self, source: Source) -> Audience:
        self._here.add(broadcast := self.broadcast(source))
        return broadcast

    def _play_in_a_worker(self, stage: WorkerStage) -> Audience:
        with_room = (each for each in self._workers if each.playing < _BEFORE_ANOTHER_WORKER)
        (next(with_room, None) or min(self._workers, key=lambda each: each.playing)).add(stage)
        return stage
