"""How many rooms a server runs at once. Past that, new classes are refused and the running ones go on."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable, Collection
from contextlib import asynccontextmanager
from weakref import WeakSet

from greenroom.base import limits
from greenroom.base.errors import GreenroomError
from greenroom.rooms.lesson import Lesson
from greenroom.rooms.rates import Allowance
from greenroom.rooms.school import School

log = logging.getLogger("greenroom")

_WARNING_RATE = 1, 1 / 60  # A whole class may be trying to join.


class Capacity:
    """A class is running while pupils have it open, or while its teacher has it open and waits for them."""

    def __init__(self, school: School, online: Callable[[], Collection[int | None]]) -> None:
        """`online` gives the ids of the pupils who have a page open."""
        self.refused = 0
        self._school, self._online, self._turn = school, online, asyncio.Lock()
        self._warnings = Allowance(_WARNING_RATE)
        self._admitted: WeakSet[Lesson] = WeakSet()

    def running(self) -> dict[Lesson, int]:
        """With the number of rooms in each that have not finished."""
        online = self._online()
        return {
            lesson: rooms
            for lesson in self._school.lessons.values()
            if lesson.audience and (lesson in self._admitted or any(each in online for each in lesson.register.pupils))
            if (rooms := _unfinished(lesson))
        }

    @asynccontextmanager
    async def starting(self, rooms: int, ending: Lesson | None) -> AsyncIterator[Callable[[Lesson], None]]:
        """For making a class that takes the place of `ending`. Call what it yields with the class."""
        async with self._turn:
            if rooms > (free := self._free(ending)):
                fewer = f"Start one with {free} or fewer, or try" if free else "Try"
                raise self._refusal(
                    f"This server runs {limits.SERVER_ROOMS} rooms at once, and has space for {free or 'no'} more. "
                    f"{fewer} again when another class has finished."
                )
            yield self._admitted.add

    def admit_pupil(self, lesson: Lesson) -> None:
        """A class that was made earlier starts running when its first pupil joins."""
        if lesson not in self.running() and _unfinished(lesson) > self._free(lesson):
            raise self._refusal(
                "This server is full. Tell your teacher, and try again when another class has finished."
            )
        self._admitted.add(lesson)

    def _free(self, without: Lesson | None) -> int:
        taken = sum(rooms for lesson, rooms in self.running().items() if lesson is not without)
        return max(limits.SERVER_ROOMS - taken, 0)

    def _refusal(self, message: str) -> GreenroomError:
        self.refused += 1
        if self._warnings.take(None):
            log.warning("A class was refused, because the server runs at most %d rooms.", limits.SERVER_ROOMS)
        return GreenroomError(message)


def _unfinished(lesson: Lesson) -> int:
    return sum(room.phase != "debrief" for room in lesson.register.rooms.values())
