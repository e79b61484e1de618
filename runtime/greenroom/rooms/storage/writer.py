"""The way from the event loop to the store: one thread, and what still waits to be saved."""

import asyncio
import logging
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from time import monotonic, time
from typing import TypeVar, TypeVarTuple

from greenroom.rooms.errors import HoldLostError, StorageError
from greenroom.rooms.records import Record, SchoolClass
from greenroom.rooms.storage.holds import Hold
from greenroom.rooms.storage.store import Store

log = logging.getLogger("greenroom")

T = TypeVar("T")
_Arguments = TypeVarTuple("_Arguments")


class Writer:
    """Runs the store's work in order, and knows whether it is failing."""

    def __init__(self, store: Store, fault_changed: Callable[[], None]) -> None:
        self.fault: str | None = None  # Why the last change could not be stored.
        self._store, self._fault_changed = store, fault_changed
        self._thread = ThreadPoolExecutor(1, "store")
        self._unsaved: dict[int, dict[tuple[type, int], Record]] = {}  # by class
        self._failure: tuple[float, StorageError] | None = None  # the latest, and when it came

    @property
    def has_unsaved(self) -> bool:
        return bool(self._unsaved)

    @property
    def behind(self) -> list[int]:
        """The classes that have something still to be saved."""
        return list(self._unsaved)

    def close(self, hold_of: Callable[[int], Hold | None]) -> None:
        """`hold_of` gives a class's hold."""
        self._thread.shutdown()
        try:
            for class_id, records in self._unsaved.items():
                with suppress(HoldLostError):
                    self._store.save(records.values(), hold_of(class_id), [class_id])
        except StorageError as error:
            log.error("%s, so what the director and pupils did since then is lost.", error.problem)

    def postpone(self, records: Iterable[Record]) -> None:
        """For records that have taken effect already. They go with the next save of their class that succeeds."""
        for record in records:
            unsaved = self._unsaved.setdefault(_class_of(record), {})
            unsaved.pop((type(record), record.id), None)  # The order matters, as when a seat changes hands.
            unsaved[type(record), record.id] = record

    def forget(self, class_id: int) -> int:
        """How many of its records were never saved."""
        return len(self._unsaved.pop(class_id, ()))

    async def save(
        self, class_id: int, records: Sequence[Record], hold: Hold | None, asked: float | None = None
    ) -> None:
        """Call it in the class's turn, or what was postponed might be written over a later change."""
        earlier = dict(self._unsaved.get(class_id, {}))
        await self.run(self._store.save, [*earlier.values(), *records], hold, [class_id], asked=asked)
        later = self._unsaved.pop(class_id, {})
        if left := {key: each for key, each in later.items() if earlier.get(key) is not each}:
            self._unsaved[class_id] = left

    async def check(self) -> None:
        """Finds out whether a fault has come or gone."""
        if self.fault:
            await self.run(self._store.save_setting, "tried", str(time()))
        else:
            await self.run(self._store.check, writes=False)

    async def run(
        self, work: Callable[[*_Arguments], T], *arguments: *_Arguments, writes: bool = True, asked: float | None = None
    ) -> T:
        """Work that was `asked` for before a failure shares it, or each in a queue would wait out a silent database."""
        since = monotonic() if asked is None else asked

        def attempt() -> T:
            if writes and self._failure and self._failure[0] > since:
                raise self._failure[1]
            try:
                return work(*arguments)
            except StorageError as error:
                self._failure = monotonic(), error
                raise

        try:
            result = await asyncio.get_running_loop().run_in_executor(self._thread, attempt)
        except StorageError as error:
            self._report(f"{error.problem}. Nothing new can be said until that is put right.")
            raise
        if writes:
            self._report(None)
        return result

    def _report(self, fault: str | None) -> None:
        if fault != self.fault:
            self.fault = fault
            log.log(logging.ERROR if fault else logging.INFO, "%s", fault or "The server can save again.")
            self._fault_changed()


def _class_of(record: Record) -> int:
    return record.id if isinstance(record, SchoolClass) else record.class_id
