"""Every class on one server. A change is checked, then stored, and only then shown to anyone.

Alerts, and changes that protect pupils, are the exception: they take effect even if they cannot be stored yet.
"""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable, Collection, Container, Mapping, Sequence
from contextlib import asynccontextmanager, nullcontext, suppress
from dataclasses import dataclass, field, replace
from time import monotonic, time, time_ns
from typing import Protocol

from greenroom.base import limits
from greenroom.base.errors import GreenroomError
from greenroom.base.timing import DAY_SECONDS
from greenroom.content.scenes.scenarios import Scenario
from greenroom.rooms.alerts import Hints
from greenroom.rooms.alerts.index import AlertIndex
from greenroom.rooms.errors import HeldElsewhereError, HoldLostError, StorageError
from greenroom.rooms.holding import Holding
from greenroom.rooms.lesson import Lesson
from greenroom.rooms.new_classes import new_class, new_code, unused_name
from greenroom.rooms.records import FIRST_TEACHER, Line, Pupil, Record, SchoolClass, Teacher
from greenroom.rooms.storage.holds import Hold
from greenroom.rooms.storage.store import Contents, Key, Store
from greenroom.rooms.storage.writer import Writer
from greenroom.rooms.teachers import Teachers
from greenroom.rooms.tokens import digest_of, new_token

log = logging.getLogger("greenroom")


class Listener(Protocol):
    """An open page, as the school sees it: something to tell of each change."""

    def __call__(self, lesson: Lesson | None, stored: Sequence[Record]) -> None:
        """With no lesson, the change is the whole server's. It must not wait."""


class Leaving(Protocol):
    """Told just before classes that still exist leave this server for another."""

    def __call__(self, class_ids: Collection[int]) -> None: ...


@dataclass(eq=False, slots=True)
class _Turn:
    """One class's changes go one at a time, and no other class waits for them."""

    lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    lines_under_way: dict[tuple[int, str], asyncio.Task[None]] = field(default_factory=dict)  # by room and key

    async def let_lines_land(self) -> None:
        if self.lines_under_way:
            await asyncio.wait(list(self.lines_under_way.values()))


class School:
    """It lives on one event loop, which never waits for the store.

    Among several servers it has only the classes of the teachers that it holds. `hold`, `lesson`, `join` and `find`
    take a teacher whom nobody holds, and raise `HeldElsewhereError` for one whom another server does.
    """

    def __init__(self, store: Store, new_link: bool = False, hints: Hints | None = None) -> None:
        if new_link:
            store.teachers.replace_link(FIRST_TEACHER)
        self.classes: dict[int, SchoolClass] = {}
        self.lessons: dict[int, Lesson] = {}
        self.listeners: list[Listener] = []
        self.on_leaving: Leaving = lambda class_ids: None
        self.alerts = AlertIndex(())
        self.writer = Writer(store, lambda: self._announce(None, ()))
        self.teachers = Teachers(store.teachers, self.writer, self._follow_teachers)
        self.holding = Holding(store, self.writer, self._admit, lambda teacher: self._let_go(self.classes_of(teacher)))
        self._store, self._hints, self._last_id = store, hints, 0
        self._class_of_token: dict[str, int] = {}  # by digest
        self._teacher_of_class: Mapping[int, int] = {}  # for the classes of every server
        self._turns: dict[int, _Turn] = {}  # by class
        self._creating = asyncio.Lock()
        if not self.holding.is_shared:
            self._admit(store.contents())

    @property
    def fault(self) -> str | None:
        return self.writer.fault

    def close(self) -> None:
        self.writer.close(self._hold_of)

    def new_id(self) -> int:
        """Ids rise, and one that was deleted never comes again. As microseconds they fit a JavaScript number."""
        least, holds = max(self._last_id + 1, time_ns() // 1000), self._store.holds
        self._last_id = least + (holds.id_remainder - least) % holds.id_step
        return self._last_id

    async def hold(self, teacher_id: int, read_again: bool = False) -> None:
        if all(each.id != teacher_id for each in self.teachers):
            await self.teachers.read_again()
            if all(each.id != teacher_id for each in self.teachers):
                raise HoldLostError
        await self.holding.take(teacher_id, read_again)

    async def lesson(self, class_id: int) -> Lesson:
        if class_id not in self.lessons:
            if class_id not in self.classes:
                await self._fetch("id", class_id)
            async with self._turn(class_id) as turn:
                if class_id not in self.lessons:
                    head = self.classes[class_id]
                    records = await self.writer.run(self._store.records_of, class_id, writes=False)
                    try:
                        lesson = await asyncio.to_thread(Lesson, head, records, self._hints)
                    except (GreenroomError, LookupError, TypeError, ValueError, AttributeError):
                        raise self._store.damaged_class() from None
                    if self._turns.get(class_id) is not turn:
                        raise HoldLostError
                    lesson.register.head = self.classes[class_id]  # It may have been handed over meanwhile.
                    self.lessons[class_id] = lesson
                    self.show_alerts(lesson)
        return self.lessons[class_id]

    def classes_of(self, teacher_id: int) -> dict[int, SchoolClass]:
        return {head.id: head for head in self.classes.values() if head.teacher_id == teacher_id}

    def teacher_of(self, class_id: int) -> Teacher:
        if class_id not in self.classes:
            raise self._gone(class_id, "This class has been deleted.")
        return self.teachers[self.classes[class_id].teacher_id]

    def directs(self, teacher: Teacher, class_id: int) -> bool:
        """Whether the class is still there and still theirs, and the link that they came by still works."""
        head = self.classes.get(class_id)
        return head is not None and head.teacher_id == teacher.id and self.teachers.link_works(teacher)

    async def lesson_of(self, teacher: Teacher, class_id: int) -> Lesson:
        """Another teacher's class is refused in the same words as one that never was."""
        if self.directs(teacher, class_id):
            lesson = await self.lesson(class_id)
            if self.directs(teacher, class_id):
                return lesson
        raise GreenroomError("There is no such class.")

    def check_has_teacher(self, class_id: int) -> None:
        """Pupils must not talk where nobody would see an alert."""
        if self.teacher_of(class_id).is_withdrawn:
            raise GreenroomError("This class is closed until it has a teacher again. Tell an adult if you need help.")

    def pressing(self, teacher_id: int) -> int:
        """How many alerts need this teacher at once."""
        return self.alerts.pressing(self.classes_of(teacher_id))

    async def change(self, lesson: Lesson, decide: Callable[[], Sequence[Record]], protects: bool = False) -> None:
        """`decide` gives the records to store. It sees every earlier change, and may be called twice.

        A new line does not depend on other lines, so it need not wait for them to reach the disk.
        """
        asked = monotonic()
        self._check_exists(lesson)
        async with self._turn(lesson.register.head.id) as turn:
            self._check_exists(lesson)
            match changes := list(decide()):
                case [Line(id=0) as line] if (key := (line.room_id, line.key)) not in turn.lines_under_way:
                    saving = turn.lines_under_way[key] = asyncio.create_task(self._save(lesson, changes, asked))
                    saving.add_done_callback(lambda _: turn.lines_under_way.pop(key))
                case _:
                    if turn.lines_under_way:
                        await turn.let_lines_land()
                        changes = list(decide())
                    return await self._save(lesson, changes, asked, protects)
        return await saving

    def show_alerts(self, lesson: Lesson) -> None:
        if self.lessons.get(lesson.register.head.id) is lesson and (raised := self._raise_alerts(lesson)):
            self._announce(lesson, raised)

    async def dismiss(self, teacher: Teacher, alert_id: int, dismissed: bool) -> None:
        """An alert of any of their classes."""
        alert = self.alerts.open.get(alert_id) or self.alerts.dismissed.get(alert_id)
        if alert is None or not self.directs(teacher, alert.class_id):
            raise GreenroomError("That alert has been deleted with its class.")
        await self.change(await self.lesson(alert.class_id), lambda: [replace(alert, dismissed=dismissed)], True)

    async def catch_up(self) -> None:
        """Saves what was postponed, or finds out whether a fault has come or gone. Call it every second or so."""
        if not self.writer.has_unsaved:
            await self.writer.check()
        for class_id in self.writer.behind:
            with suppress(HoldLostError):
                async with self._turn(class_id):
                    await self.writer.save(class_id, [], self._hold_of(class_id))

    async def create(
        self, teacher_id: int, scenario: Scenario, name: str, rooms: int, bring: Lesson | None = None
    ) -> Lesson:
        """The pupils of `bring` move to the new class, with its join code, and choose their roles afresh."""
        hold = self.holding.hold_of(teacher_id)
        async with self._creating, self._turn(bring.register.head.id) if bring else nullcontext(_Turn()) as turn:
            await turn.let_lines_land()
            code = await self._new_code()
            name, copy = unused_name(name, self.classes_of(teacher_id).values()), scenario.model_dump(mode="json")
            head = SchoolClass(self.new_id(), name, code, copy, time(), teacher_id=teacher_id)
            if bring:
                self._check_exists(bring)
            new = new_class(head, scenario, rooms, bring, self.new_id)
            records: list[Record] = [*new.rooms, *new.pupils, *new.whispers]
            lesson = await asyncio.to_thread(Lesson, new.head, records, self._hints)
            await self.writer.save((bring or lesson).register.head.id, [*new.left, new.head, *records], hold)
            if hold is not self.holding.hold_of(teacher_id):
                raise HoldLostError
            self.lessons[head.id], self._turns[head.id] = lesson, _Turn()
            self._apply(lesson, [new.head, *new.rooms, *new.pupils])
            if bring:
                self._apply(bring, [*new.left, *new.pupils])
        return lesson

    async def join(
        self, code: str, online: Container[int | None] = (), check: Callable[[Lesson], None] | None = None
    ) -> str:
        """A new pupil's token. `online` has the ids of those who have a page open, and `check` may refuse."""
        wanted = "".join(filter(str.isalnum, code)).upper()
        class_id = next((head.id for head in self.classes.values() if head.code == wanted), None)
        if class_id is None and (class_id := await self._fetch("code", wanted)) is None:
            raise GreenroomError("No class has that code. Check it with your teacher.")
        lesson, token = await self.lesson(class_id), new_token()

        def admit() -> list[Record]:
            pupils = lesson.register.pupils.values()
            self.check_has_teacher(class_id)
            if lesson.register.head.locked:
                raise GreenroomError("This class is closed to newcomers. Ask your teacher to open it.")
            if check:
                check(lesson)
            number = max((pupil.number for pupil in pupils), default=0) + 1
            if sum(pupil.step != "removed" for pupil in pupils) < limits.PUPILS:
                return [Pupil(0, class_id, number, digest_of(token))]
            # Or one pupil who joined over and over would keep the rest out.
            if not (gone := [each for each in lesson.register.onlookers() if each.id not in online]):
                raise GreenroomError(f"This class is at its limit of {limits.PUPILS} pupils.")
            return [Pupil(min(gone, key=lambda each: each.number).id, class_id, number, digest_of(token))]

        await self.change(lesson, admit)
        return token

    async def find(self, token: str) -> tuple[Lesson, Pupil] | None:
        digest = digest_of(token)
        if (class_id := self._class_of_token.get(digest) or await self._fetch("token_digest", digest)) is None:
            return None
        lesson = await self.lesson(class_id)
        return next(((lesson, each) for each in lesson.register.pupils.values() if each.token_digest == digest), None)

    async def delete(self, class_id: int) -> None:
        async with self._turn(class_id) as turn:
            await turn.let_lines_land()
            await self.writer.run(self._store.delete, class_id, self._hold_of(class_id))
            self.writer.forget(class_id)
            self._forget([class_id])

    async def expired(self) -> list[int]:
        """Each teacher says how long their own classes are kept. A class that another server holds is left to it."""
        await self.teachers.read_again()
        found = []
        for days in {each.retention_days for each in self.teachers} - {0}:
            unused = await self.writer.run(self._store.unused_since, time() - days * DAY_SECONDS, writes=False)
            keeping = {each.id for each in self.teachers if each.retention_days == days}
            found += [each for each in unused if self._teacher_of_class.get(each) in keeping]
        for teacher_id in {self._teacher_of_class[each] for each in found if each in self._teacher_of_class}:
            with suppress(HeldElsewhereError):
                await self.hold(teacher_id)
        return [each for each in found if each in self.classes]

    async def _fetch(self, by: Key, value: int | str) -> int | None:
        """The id of a class that was not on this server, and now is."""
        if self.holding.is_shared and (found := await self.writer.run(self._store.locate, by, value, writes=False)):
            class_id, teacher_id = found
            await self.hold(teacher_id, read_again=class_id not in self.classes)
            return class_id
        return None

    def _admit(self, contents: Contents) -> None:
        """A class that is here already may be ahead of what is stored."""
        new = {head.id: head for head in contents.classes if head.id not in self.classes}
        self.classes = dict(sorted((self.classes | new).items()))
        self._turns |= {class_id: _Turn() for class_id in new}
        self._class_of_token |= {key: each for key, each in contents.class_of_token.items() if each in new}
        self.alerts.note([each for each in contents.alerts if getattr(each, "class_id", None) in new])
        self._last_id = max(self._last_id, contents.last_id)
        if new:
            self._announce(None, ())

    def _let_go(self, class_ids: Collection[int]) -> None:
        self.on_leaving(class_ids)
        if unsaved := sum(map(self.writer.forget, class_ids)):
            log.error("%d alerts or changes could not be saved before their class moved, and are lost.", unsaved)
        self._forget(class_ids)

    def _forget(self, class_ids: Collection[int]) -> None:
        for class_id in class_ids:
            self.alerts.forget(class_id)
            for kept in (self.classes, self.lessons, self._turns):
                kept.pop(class_id, None)
        self._class_of_token = {key: each for key, each in self._class_of_token.items() if each not in class_ids}
        self._announce(None, ())

    def _follow_teachers(self, teacher_of_class: Mapping[int, int], changed: bool) -> None:
        self._teacher_of_class = teacher_of_class
        for head in list(self.classes.values()):
            if (teacher_id := teacher_of_class.get(head.id, head.teacher_id)) == head.teacher_id:
                continue
            if not self.holding.has(teacher_id):
                self._let_go([head.id])
                continue
            self.classes[head.id], changed = replace(head, teacher_id=teacher_id), True
            if head.id in self.lessons:
                self.lessons[head.id].register.head = self.classes[head.id]
        if self.holding.is_shared:  # A class may have been handed over from a teacher on another server.
            self.holding.read_soon({teacher for each, teacher in teacher_of_class.items() if each not in self.classes})
        if changed:
            self._announce(None, ())

    async def _save(self, lesson: Lesson, changes: list[Record], asked: float, protects: bool = False) -> None:
        if not changes:
            return
        self._check_exists(lesson)
        class_id = lesson.register.head.id
        hold = self._hold_of(class_id)
        changes = [*changes, *lesson.stagings(changes)]
        changes = [each if each.id else replace(each, id=self.new_id()) for each in changes]
        if not (is_postponed := protects and self.fault is not None):
            try:
                await self.writer.save(class_id, changes, hold, asked)
            except StorageError:
                if not (is_postponed := protects):
                    raise
            self._check_exists(lesson)
        if is_postponed:
            if self.holding.is_in_doubt:  # It might never be stored, so the page must keep it.
                raise HoldLostError
            self.writer.postpone(changes)
        self._apply(lesson, changes)

    @asynccontextmanager
    async def _turn(self, class_id: int) -> AsyncIterator[_Turn]:
        if turn := self._turns.get(class_id):
            async with turn.lock:
                if self._turns.get(class_id) is turn:
                    yield turn
                    return
        raise self._gone(class_id, "There is no such class.")

    def _hold_of(self, class_id: int) -> Hold | None:
        return self.holding.hold_of(self.classes[class_id].teacher_id)

    def _check_exists(self, lesson: Lesson) -> None:
        if self.lessons.get(lesson.register.head.id) is not lesson:
            raise self._gone(lesson.register.head.id, "This class has been deleted.")

    def _gone(self, class_id: int, otherwise: str) -> GreenroomError:
        has_moved = self.holding.is_shared and class_id in self._teacher_of_class
        return HoldLostError() if has_moved else GreenroomError(otherwise)

    async def _new_code(self) -> str:
        while True:
            code = new_code()
            if await self.writer.run(self._store.locate, "code", code, writes=False) is None:
                return code

    def _apply(self, lesson: Lesson, stored: Sequence[Record]) -> None:
        lesson.apply(stored)
        self.classes[lesson.register.head.id] = lesson.register.head
        self._class_of_token |= {each.token_digest: each.class_id for each in stored if isinstance(each, Pupil)}
        self.alerts.note(list(stored))
        self._announce(lesson, [*stored, *self._raise_alerts(lesson)])

    def _raise_alerts(self, lesson: Lesson) -> list[Record]:
        """At once, so that no replay has a line before it has been flagged."""
        alerts = [replace(each, id=self.new_id()) for each in lesson.take_alerts()]
        if alerts:
            lesson.apply(alerts)
            self.alerts.note([*alerts, *(lesson.register.line(each.line_id) for each in alerts if each.line_id)])
            self.writer.postpone(alerts)
        return [*alerts]

    def _announce(self, lesson: Lesson | None, stored: Sequence[Record]) -> None:
        for listener in list(self.listeners):
            listener(lesson, stored)
