"""The way from the event loop to the store: one thread, and what still waits to be saved."""

import asyncio
import logging
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from time import monotonic, time
from typing import TypeVar, TypeVarTuple

from greenroom.rooms.errors import StorageError
from greenroom.rooms.records import Record, SchoolClass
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
        self._unsaved: dict[tuple[type, int], Record] = {}
        self._failure: tuple[float, StorageError] | None = None  # the latest, and when it came

    @property
    def has_unsaved(self) -> bool:
        return bool(self._unsaved)

    def close(self) -> None:
        self._thread.shutdown()
        if self._unsaved:
            try:
                self._store.save(self._unsaved.values())
            except StorageError as error:
                log.error("%s, so what the director and pupils did since then is lost.", error.problem)

    def postpone(self, records: Iterable[Record]) -> None:
        """For records that have taken effect already. They go with the next save that succeeds."""
        for record in records:
            self._unsaved.pop((type(record), record.id), None)  # The order matters, as when a seat changes hands.
            self._unsaved[type(record), record.id] = record

    def forget(self, class_id: int) -> None:
        self._unsaved = {key: each for key, each in self._unsaved.items() if _class_of(each) != class_id}

    async def save(self, records: Sequence[Record], asked: float | None = None) -> None:
        earlier = dict(self._unsaved)
        await self.run(self._store.save, [*earlier.values(), *records], asked=asked)
        self._unsaved = {key: each for key, each in self._unsaved.items() if earlier.get(key) is not each}

    async def catch_up(self) -> None:
        """Saves what was postponed, and finds out whether a fault has come or gone."""
        if self._unsaved:
            await self.save([])
        elif self.fault:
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
