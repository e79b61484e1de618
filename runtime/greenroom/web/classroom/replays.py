"""Replays for the debrief. Here each is only a clock; other processes review the scene and pose its frames."""

import asyncio
from bisect import bisect_right
from collections import defaultdict, deque
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import count
from typing import Any, TypeVar

from greenroom.base.errors import GreenroomError
from greenroom.base.schema import display_name
from greenroom.base.worker_pool import WorkerPool
from greenroom.rooms import debrief
from greenroom.rooms.debrief import Changes, PlayedScene, Review, sides
from greenroom.rooms.lesson import Lesson
from greenroom.rooms.records import Line
from greenroom.stage.cameras.viewpoint import seen_by
from greenroom.stage.frames.frame import Frame
from greenroom.stage.wall_clock import WallClock
from greenroom.web.classroom import posing_worker

T = TypeVar("T")

_RESULTS_KEPT = 48  # A room has two: its review, and the aims of its lines.
_keys = count()


class Reviewer:
    """A whole room asks for the same review at Cut, and it is made once. Classes take turns."""

    def __init__(self) -> None:
        self.pool = WorkerPool("the server", niceness=5)
        self._results: deque[tuple[object, PlayedScene, asyncio.Task[Any]]] = deque(maxlen=_RESULTS_KEPT)
        self._turns: defaultdict[int, asyncio.Lock] = defaultdict(asyncio.Lock)  # by class

    async def review(self, played: PlayedScene) -> Review:
        return await self._once(debrief.review, played)

    async def aims(self, played: PlayedScene) -> list[sides.Aim]:
        return await self._once(sides.aims_of, played)

    def forget(self) -> None:
        self._results.clear()

    async def _once(self, work: Callable[[PlayedScene], T], played: PlayedScene) -> T:
        same = (task for *asked, task in self._results if asked == [work, played] and not _has_failed(task))
        found: asyncio.Task[T] | None = next(same, None)
        if found is None:
            found = asyncio.create_task(self._in_turn(work, played))
            found.add_done_callback(_has_failed)  # Or a failure that nobody waited for would be logged.
            self._results.append((work, played, found))
        return await asyncio.shield(found)

    async def _in_turn(self, work: Callable[[PlayedScene], T], played: PlayedScene) -> T:
        async with self._turns[played.stagings[0].class_id]:
            return await self.pool.call(work, played)


def _has_failed(task: asyncio.Task[Any]) -> bool:
    return task.done() and (task.cancelled() or task.exception() is not None)


@dataclass(frozen=True, slots=True)
class Prepared:
    """All that a replay plays and tells of."""

    played: PlayedScene
    review: Review
    aims: list[sides.Aim] = field(default_factory=list)  # for one that is seen from a role's side
    unchanged: "Prepared | None" = None  # for one that has changes


class _Playhead:
    """Where a replay has got to. Replays that are in step share one."""

    def __init__(self) -> None:
        self.speed = 1.0
        self.start, self.clock = 0.0, WallClock()  # where it was when it was last steered, and the time since
        self.clock.pause()


class Replay:
    """One page's replay of a room: where it has got to, and the review that it plays."""

    def __init__(
        self,
        lesson: Lesson,
        room_id: int,
        changes: Changes,
        reviewer: Reviewer,
        posing: WorkerPool,
        viewpoint: str | None = None,
    ) -> None:
        self.lesson, self.room_id, self.changes = lesson, room_id, changes
        self.viewpoint = viewpoint and lesson.register.role(viewpoint)
        self.duration = 0.0
        self._reviewer, self._posing = reviewer, posing
        self.prepared: Prepared | None = None  # None while a line has changed.
        self._watched: list[tuple[float, str]] = []
        self._key = self._revision = self._last_line = 0
        self._playhead = _Playhead()
        self._posed: tuple[int, float, Frame] | None = None

    @property
    def time(self) -> float:
        playhead = self._playhead
        return min(playhead.start + playhead.clock.unread * playhead.speed, self.duration)

    @property
    def paused(self) -> bool:
        return self._playhead.clock.paused or self.time >= self.duration

    def keep_in_step(self, other: "Replay") -> None:
        """From now on, steering either steers both."""
        self._playhead = other._playhead

    def steer(self, time: float | None, playing: bool | None, speed: float | None) -> None:
        """Playing from the end starts again."""
        now, playhead = self.time if time is None else min(time, self.duration), self._playhead
        playhead.clock.pause(self.paused if playing is None else not playing)
        playhead.clock.skip()
        playhead.start = 0.0 if playing and now >= self.duration else now
        playhead.speed = speed or playhead.speed

    def notice(self, line: Line) -> bool:
        """Whether it must be prepared again: for a line that is hidden, shown or corrected, but not for a new one."""
        if is_affected := line.id <= self._last_line and (line.kind, line.place) == ("say", "stage"):
            self.prepared, self._revision = None, self._revision + 1
        return is_affected

    async def prepare(self) -> Prepared:
        while True:
            revision, prepared = self._revision, await self._prepare_once()
            if revision == self._revision:
                self.prepared, self._key = prepared, next(_keys)
                self.duration = prepared.review.recording.duration
                if self.viewpoint:
                    self._watched = sides.watched_by(self.viewpoint, prepared.played, prepared.aims)
                return prepared

    async def _prepare_once(self) -> Prepared:
        register, reviewer = self.lesson.register, self._reviewer
        self._last_line = max((line.id for line in register.lines.get(self.room_id, {}).values()), default=0)
        room = register.room(self.room_id)
        played, as_played = (debrief.played_scene(register, room, each) for each in (self.changes, Changes()))
        if self.viewpoint and self.viewpoint not in played.roles:
            raise GreenroomError(f"{display_name(self.viewpoint)} was not on stage in {room.name}.")
        unchanged = None if self.changes.is_empty else Prepared(as_played, await reviewer.review(as_played))
        review = await reviewer.review(played)
        return Prepared(played, review, await reviewer.aims(as_played) if self.viewpoint else [], unchanged)

    async def next_frame(self) -> Frame:
        recording = (self.prepared or await self.prepare()).review.recording
        key, time = self._key, self.time
        if self._posed is None or self._posed[:2] != (key, time):
            frame = await self._posing.call(posing_worker.replayed_frame, key, None, time)
            frame = frame or await self._posing.call(posing_worker.replayed_frame, key, recording, time)
            assert frame is not None
            self._posed = key, time, self._from_viewpoint(frame)
        return self._posed[2]

    def _from_viewpoint(self, frame: Frame) -> Frame:
        if self.viewpoint is None:
            return frame
        latest = max(bisect_right(self._watched, frame.time, key=lambda each: each[0]) - 1, 0)
        return seen_by(frame, self.viewpoint, self._watched[latest][1] if self._watched else None)
