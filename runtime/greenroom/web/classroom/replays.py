"""Replays for the debrief. Here each is only a clock; other processes review the scene and pose its frames."""

import asyncio
from collections import deque
from itertools import count

from greenroom.base.worker_pool import WorkerPool
from greenroom.rooms import debrief
from greenroom.rooms.debrief import PlayedScene, RelationshipChanges, Review
from greenroom.rooms.lesson import Lesson
from greenroom.rooms.records import Line
from greenroom.stage.frames.frame import Frame
from greenroom.stage.wall_clock import WallClock
from greenroom.web.classroom import posing_worker

_REVIEWS_KEPT = 24
_keys = count()


class Reviewer:
    """A whole room asks for the same review at Cut, and it is made once."""

    def __init__(self) -> None:
        self.pool = WorkerPool("the server", niceness=5)
        self._reviews: deque[tuple[PlayedScene, asyncio.Task[Review]]] = deque(maxlen=_REVIEWS_KEPT)

    async def review(self, played: PlayedScene) -> Review:
        found = next((task for each, task in self._reviews if each == played and not _has_failed(task)), None)
        if found is None:
            found = asyncio.create_task(self.pool.call(debrief.review, played))
            found.add_done_callback(_has_failed)  # Or a failure that nobody waited for would be logged.
            self._reviews.append((played, found))
        return await asyncio.shield(found)

    def forget(self) -> None:
        self._reviews.clear()


def _has_failed(task: asyncio.Task[Review]) -> bool:
    return task.done() and (task.cancelled() or task.exception() is not None)


class Replay:
    """One page's replay of a room: where it has got to, and the review that it plays."""

    def __init__(
        self, lesson: Lesson, room_id: int, changes: RelationshipChanges, reviewer: Reviewer, posing: WorkerPool
    ) -> None:
        self.lesson, self.room_id = lesson, room_id
        self.duration, self.speed = 0.0, 1.0
        self._changes, self._reviewer, self._posing = changes, reviewer, posing
        self._review: Review | None = None
        self._key = self._revision = self._last_line = 0
        self._from, self._clock = 0.0, WallClock()  # where it was when it was last steered, and the time since
        self._clock.pause()
        self._posed: tuple[int, float, Frame] | None = None

    @property
    def time(self) -> float:
        return min(self._from + self._clock.unread * self.speed, self.duration)

    @property
    def paused(self) -> bool:
        return self._clock.paused or self.time >= self.duration

    def steer(self, time: float | None, playing: bool | None, speed: float | None) -> None:
        """Playing from the end starts again."""
        now = self.time if time is None else min(time, self.duration)
        self._clock.pause(self.paused if playing is None else not playing)
        self._clock.skip()
        self._from = 0.0 if playing and now >= self.duration else now
        self.speed = speed or self.speed

    def notice(self, line: Line) -> bool:
        """Whether it must be prepared again: for a line that is hidden, shown or corrected, but not for a new one."""
        if is_affected := line.id <= self._last_line and (line.kind, line.place) == ("say", "stage"):
            self._review, self._revision = None, self._revision + 1
        return is_affected

    async def prepare(self) -> tuple[PlayedScene, Review]:
        while True:
            register, revision = self.lesson.register, self._revision
            self._last_line = max((line.id for line in register.lines.get(self.room_id, {}).values()), default=0)
            played = debrief.played_scene(register, register.room(self.room_id), self._changes)
            review = await self._reviewer.review(played)
            if revision == self._revision:
                self._review, self._key, self.duration = review, next(_keys), review.recording.duration
                return played, review

    async def next_frame(self) -> Frame:
        recording = (self._review or (await self.prepare())[1]).recording
        key, time = self._key, self.time
        if self._posed is None or self._posed[:2] != (key, time):
            frame = await self._posing.call(posing_worker.replayed_frame, key, None, time)
            frame = frame or await self._posing.call(posing_worker.replayed_frame, key, recording, time)
            assert frame is not None
            self._posed = key, time, frame
        return self._posed[2]
