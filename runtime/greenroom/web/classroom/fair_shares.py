"""Keeping one class from taking the time that the other classes on a server need."""

import asyncio
from collections.abc import AsyncIterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from weakref import WeakKeyDictionary

from greenroom.base import limits
from greenroom.language.analysis import analyse
from greenroom.net.pacing import REST_SECONDS, Pacer
from greenroom.rooms.lesson import Lesson, cast_of
from greenroom.rooms.rates import Allowance
from greenroom.rooms.records import Pupil
from greenroom.rooms.requests.pupil_requests import Back, Choose, Next, PupilRequest


class FloodPacer(Pacer):
    """Sockets that send too fast share one slow queue, however many there are. The rest never enter it."""

    def __init__(self, queue: asyncio.Lock) -> None:
        self._queue, self._allowance = queue, Allowance(limits.MESSAGE_RATE)

    async def rest_if_due(self) -> None:
        if self._allowance.take(None):
            await asyncio.sleep(0)
        else:
            async with self._queue:
                await asyncio.sleep(REST_SECONDS)


class _Share:
    """One class's queues."""

    def __init__(self) -> None:
        self.changes = asyncio.Semaphore(limits.CHANGES_OF_A_CLASS)
        self.seating, self.seating_queue = Allowance(limits.SEATING_RATE), asyncio.Lock()


class FairShares:
    """The queues in which a class waits behind itself, and not in front of the others."""

    def __init__(self) -> None:
        self._floods = asyncio.Lock()
        self._shares: WeakKeyDictionary[Lesson, _Share] = WeakKeyDictionary()
        self._reading = ThreadPoolExecutor(1, "reading")

    def pacer(self) -> Pacer:
        """For one socket."""
        return FloodPacer(self._floods)

    @asynccontextmanager
    async def turn(self, lesson: Lesson, request: PupilRequest) -> AsyncIterator[None]:
        """Held for each change that a pupil asks for. The threads that read and store lines take work in order."""
        if request.protects:
            yield
            return
        share = self._shares.get(lesson) or self._shares.setdefault(lesson, _Share())
        if isinstance(request, Choose | Next | Back) and not share.seating.take(None):  # Each tells every page anew.
            async with share.seating_queue:
                await asyncio.sleep(1 / limits.SEATING_RATE[1])
        async with share.changes:
            yield

    async def read_ahead(self, lesson: Lesson, pupil: Pupil, text: str) -> None:
        """Does the slow part of reading a line away from the event loop. The reader then finds it done."""
        if room := lesson.register.rooms.get(pupil.room_id or 0):
            cast = cast_of(lesson.register, room)
            await asyncio.get_running_loop().run_in_executor(self._reading, analyse, text, cast)
