"""The teachers whose classes this server holds. It takes one when a request first needs them."""

import asyncio
import logging
from collections.abc import Callable, Iterable
from contextlib import suppress
from math import inf
from time import monotonic

from greenroom.base import limits
from greenroom.base.errors import GreenroomError
from greenroom.rooms.errors import HeldElsewhereError, HoldLostError, StorageError
from greenroom.rooms.storage.holds import Hold
from greenroom.rooms.storage.store import Contents, Store
from greenroom.rooms.storage.writer import Writer

log = logging.getLogger("greenroom")

_RENEWING_SECONDS = 1.0
_TRIES_AFTER_A_PAUSE = 2  # The store rests after a slow failure, so the first may not reach the database.
_FRESH_SECONDS = 0.2  # The list of servers is not read more often than this.


class Holding:
    """With SQLite there is no other server, so this one holds every teacher from the start."""

    def __init__(
        self, store: Store, writer: Writer, admit: Callable[[Contents], None], forget: Callable[[int], None]
    ) -> None:
        """`admit` is given the classes that come to this server, and `forget` the id of a teacher who leaves it."""
        self.is_shared = store.holds.are_shared
        self.on_taken: Callable[[int, str], None] = lambda teacher_id, address: None  # by any server
        self._store, self._writer, self._admit, self._forget = store, writer, admit, forget
        self._holds: dict[int, Hold] = {}
        self._used_at: dict[int, float] = {}
        self._to_read: list[int] = []  # teachers
        self._others: list[str] = []
        self._asked_at, self._is_answered = -inf, True
        self._awake_at, self._tries_left = inf, 0
        self._turn = asyncio.Lock()

    @property
    def is_cut_off(self) -> bool:
        """It has teachers, and cannot reach the database to say so."""
        return bool(self._holds) and not self._is_answered

    @property
    def is_in_doubt(self) -> bool:
        """This process was paused for long enough to have lost its holds, and has not yet found out."""
        return self._tries_left > 0 or monotonic() - self._awake_at > limits.SILENT_SERVER_SECONDS - _RENEWING_SECONDS

    def has(self, teacher_id: int) -> bool:
        return not self.is_shared or (teacher_id in self._holds and not self._holds[teacher_id].is_lost)

    def hold_of(self, teacher_id: int) -> Hold | None:
        """What a change to the teacher's classes must be stored under."""
        if not self.has(teacher_id):
            raise HoldLostError
        return self._holds.get(teacher_id)

    async def take(self, teacher_id: int, read_again: bool = False) -> None:
        """Raises `HeldElsewhereError` if another server has the teacher."""
        self._used_at[teacher_id] = monotonic()
        if self.has(teacher_id) and not read_again:
            return
        async with self._turn:
            self._drop_lost()
            if not (hold := self._holds.get(teacher_id)):
                hold = await self._writer.run(self._store.holds.take, teacher_id, writes=False)
            elif not read_again:
                return
            contents = await self._writer.run(self._store.contents, teacher_id, writes=False)
            if hold.is_lost:
                raise HoldLostError
            if teacher_id not in self._holds:
                log.info("This server now holds the classes of teacher %d.", teacher_id)
            self._holds[teacher_id] = hold
            self._admit(contents)

    def read_soon(self, teacher_ids: Iterable[int]) -> None:
        """For teachers who have classes that are not here. Those that are not held are passed over."""
        self._to_read = [each for each in teacher_ids if each in self._holds]

    async def other_servers(self) -> list[str]:
        """Their addresses, as they were when the database last answered."""
        if self.is_shared and self._is_answered and monotonic() - self._asked_at > _FRESH_SECONDS:
            await self._renew()
        return self._others

    def give_up(self) -> None:
        for hold in self._holds.values():
            hold.is_lost = True
        self._drop_lost()

    async def keep(self, is_in_use: Callable[[int], bool]) -> None:
        """Renews the holds. It lets go of teachers who have been away, so that the work spreads over the servers."""
        while True:
            await asyncio.sleep(_RENEWING_SECONDS)
            await self._renew()
            for teacher_id in filter(self.has, self._to_read):
                with suppress(GreenroomError, HeldElsewhereError):
                    await self.take(teacher_id, read_again=True)
            for teacher_id in list(self._holds):
                if is_in_use(teacher_id) or not self._others or self._writer.fault or self._writer.has_unsaved:
                    self._used_at[teacher_id] = monotonic()
                elif monotonic() - self._used_at[teacher_id] > limits.UNUSED_HOLD_SECONDS and not self._turn.locked():
                    await self._release(teacher_id)

    async def notice_pauses(self) -> None:
        """It is apart from `keep`, which also stands still while the database does."""
        while True:
            if self.is_in_doubt and not self._tries_left:
                self._tries_left = _TRIES_AFTER_A_PAUSE
            self._awake_at = monotonic()
            await asyncio.sleep(_RENEWING_SECONDS)

    async def _release(self, teacher_id: int) -> None:
        async with self._turn:
            if hold := self._holds.pop(teacher_id, None):
                self._forget(teacher_id)
                with suppress(StorageError):  # Then the session has ended, and its locks with it.
                    await self._writer.run(self._store.holds.release, hold, writes=False)

    async def _renew(self) -> None:
        self._asked_at, tries_left = monotonic(), self._tries_left
        try:
            servers = await self._writer.run(self._store.holds.renew, list(self._holds.values()), writes=False)
        except GreenroomError:  # The pages show the fault.
            self._is_answered = False
        else:
            self._others, self._is_answered = servers.addresses, True
            for teacher_id, address in servers.taken.items():
                self.on_taken(teacher_id, address)
        if tries_left:
            self._tries_left = 0 if self._is_answered else tries_left - 1
        self._drop_lost()

    def _drop_lost(self) -> None:
        for teacher_id in [key for key, hold in self._holds.items() if hold.is_lost]:
            log.warning("This server no longer holds the classes of teacher %d.", teacher_id)
            del self._holds[teacher_id]
            self._forget(teacher_id)
