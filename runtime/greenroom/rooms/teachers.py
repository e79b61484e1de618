"""The teachers as one running server knows them. Other processes change them, so it reads them again and again."""

import asyncio
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress

from greenroom.base.errors import GreenroomError
from greenroom.rooms.records import Teacher
from greenroom.rooms.storage.teacher_store import TeacherStore
from greenroom.rooms.storage.writer import Writer
from greenroom.rooms.tokens import digest_of

READING_SECONDS = 0.25  # How long a link that was withdrawn may go on working on an open page.


class Teachers:
    """Every teacher, by id or by token."""

    def __init__(self, store: TeacherStore, writer: Writer, heard: Callable[[Mapping[int, int], bool], None]) -> None:
        """After each reading, `heard` is given the teacher of each class, and whether any teacher has changed."""
        self._store, self._writer, self._heard = store, writer, heard
        self._teachers = {each.id: each for each in store.read().teachers}
        self._turn, self._readings = asyncio.Lock(), 0

    def __getitem__(self, teacher_id: int) -> Teacher:
        return self._teachers[teacher_id]

    def __iter__(self) -> Iterator[Teacher]:
        return iter(self._teachers.values())

    def __len__(self) -> int:
        return len(self._teachers)

    def find(self, token: str) -> Teacher | None:
        digest = digest_of(token)
        return next((each for each in self if each.token_digest == digest), None)

    def link_works(self, teacher: Teacher) -> bool:
        """Whether the link by which `teacher` was found has been neither replaced nor withdrawn since."""
        return not teacher.is_withdrawn and self[teacher.id].token_digest == teacher.token_digest

    async def keep_for(self, teacher_id: int, days: int) -> None:
        await self._writer.run(self._store.keep_for, teacher_id, days)
        await self.read_again()

    async def share(self, teacher_id: int, scenario: str, shared: bool) -> None:
        await self._writer.run(self._store.share, teacher_id, scenario, shared)
        await self.read_again()

    async def follow(self) -> None:
        while True:
            await asyncio.sleep(READING_SECONDS)
            await self.read_again()

    async def read_again(self) -> None:
        """Callers who wait together share one reading. While the store fails, the last reading stands."""
        asked = self._readings
        async with self._turn:
            if self._readings != asked or self._writer.fault:
                return
            self._readings += 1
            with suppress(GreenroomError):
                reading = await self._writer.run(self._store.read, writes=False)
                before, self._teachers = self._teachers, {each.id: each for each in reading.teachers}
                self._heard(reading.teacher_of_class, before != self._teachers)
