"""The scenarios that each teacher is offered: the built-in ones, their own, and those that others have shared."""

import asyncio
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from greenroom.base.errors import GreenroomError
from greenroom.content.scenes.scenarios import Scenario, load_scenario
from greenroom.rooms.records import FIRST_TEACHER, Teacher
from greenroom.rooms.storage.data_folder import DataFolder
from greenroom.rooms.teachers import Teachers

Entry = dict[str, Any]

_SHARED_NAME = re.compile("([0-9]+)/(.+)", re.DOTALL)  # its teacher's id, and its own name, which holds no slash


class ScenarioLibrary:
    """A teacher may play or copy a scenario that is shared, but only its owner may change it."""

    def __init__(self, folder: DataFolder, teachers: Teachers) -> None:
        self._folder, self._teachers = folder, teachers
        self._listings = {FIRST_TEACHER: folder.scenarios_of(FIRST_TEACHER).listing()}  # each as its owner sees it

    def offered_to(self, teacher_id: int) -> list[Entry]:
        """As the folders were at the last `look`."""
        shared = self._teachers[teacher_id].shared
        own = [
            each | {"shared": each["own"] and each["name"] in shared, "by": None}
            for each in self._listings.get(teacher_id, ())
        ]
        return own + [
            each | {"name": f"{owner.id}/{each['name']}", "own": False, "shared": True, "by": owner.name}
            for owner in self._sharers()
            if owner.id != teacher_id
            for each in self._listings.get(owner.id, ())
            if each["own"] and each["name"] in owner.shared and not each["fault"]
        ]

    async def look(self, teacher_ids: Iterable[int]) -> None:
        """Reads again all that these teachers are offered."""
        for teacher_id in {*teacher_ids, *(each.id for each in self._sharers())}:
            self._listings[teacher_id] = await asyncio.to_thread(self._folder.scenarios_of(teacher_id).listing)

    async def load(self, teacher_id: int, name: str) -> Scenario:
        return await asyncio.to_thread(load_scenario, await self._find(teacher_id, name))

    async def make(self, teacher_id: int, title: str, like: str | None, keep_lines: bool) -> str:
        """A copy of the scenario `like`, or a blank one. Gives its name."""
        source = None if like is None else await self._find(teacher_id, like)
        name = await asyncio.to_thread(self._folder.scenarios_of(teacher_id).make, title, source, keep_lines)
        await self._keep_private(teacher_id, name)  # A file of that name may have been shared, and removed by hand.
        return name

    async def editable(self, teacher_id: int, name: str) -> Path:
        return await asyncio.to_thread(self._folder.scenarios_of(teacher_id).editable, _not_a_colleagues(name))

    async def own_file(self, teacher_id: int, name: str) -> Path:
        return await asyncio.to_thread(self._folder.scenarios_of(teacher_id).own_file, _not_a_colleagues(name))

    async def share(self, teacher_id: int, name: str, shared: bool) -> None:
        await self.own_file(teacher_id, name)
        await self._teachers.share(teacher_id, name, shared)

    async def delete(self, teacher_id: int, name: str) -> None:
        await self._keep_private(teacher_id, name)
        await asyncio.to_thread(self._folder.scenarios_of(teacher_id).delete, name)

    async def _keep_private(self, teacher_id: int, name: str) -> None:
        if name in self._teachers[teacher_id].shared:
            await self._teachers.share(teacher_id, name, False)

    async def _find(self, teacher_id: int, name: str) -> Path:
        if (parts := _SHARED_NAME.fullmatch(name)) is None:
            return await asyncio.to_thread(self._folder.scenarios_of(teacher_id).find, name)
        await self.look(())
        if all(each["name"] != name for each in self.offered_to(teacher_id)):
            raise GreenroomError("No scenario of that name is shared now. Choose another.")
        return await asyncio.to_thread(self._folder.scenarios_of(int(parts[1])).own_file, parts[2])

    def _sharers(self) -> Iterator[Teacher]:
        """Not one who was withdrawn, since they could no longer take a scenario back."""
        return (each for each in self._teachers if each.shared and not each.is_withdrawn)


def _not_a_colleagues(name: str) -> str:
    if _SHARED_NAME.fullmatch(name):
        raise GreenroomError("That scenario is not yours to change. Make your own from it.")
    return name
