"""The teachers' rows. A command may change them while servers run, so no change writes a whole row."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa

from greenroom.base import limits
from greenroom.base.errors import GreenroomError, quote
from greenroom.base.schema import fold
from greenroom.rooms.records import FIRST_TEACHER, Teacher
from greenroom.rooms.storage.tables import classes, teachers
from greenroom.rooms.tokens import digest_of, new_token

_USUAL_RETENTION_DAYS = 30

_Transaction = Callable[[], AbstractContextManager[sa.Connection]]


@dataclass(frozen=True, slots=True)
class Reading:
    """The teachers, and whose each class is, at one moment."""

    teachers: list[Teacher]
    teacher_of_class: dict[int, int]


class TeacherStore:
    """Its methods wait for the disk, and raise what those of `Store` do."""

    def __init__(self, reading: _Transaction, working: _Transaction) -> None:
        self._reading, self._working = reading, working

    def read(self) -> Reading:
        with self._reading() as connection:
            # The classes come first, so that each one's teacher is there.
            owners = {row.id: row.teacher_id for row in connection.execute(sa.select(*classes.c["id", "teacher_id"]))}
            return Reading(_teachers(connection), owners)

    def add(self, name: str) -> str:
        """The new teacher's token."""
        token = new_token()
        with self._changing() as connection:
            if len(others := _teachers(connection)) >= limits.TEACHERS:
                raise GreenroomError(f"a server has at most {limits.TEACHERS} teachers")
            _check_unused(name, others)
            row = {"id": others[-1].id + 1, "name": name, "retention_days": _USUAL_RETENTION_DAYS, "shared": []}
            connection.execute(teachers.insert(), row | {"token_digest": digest_of(token)})
        return token

    def rename(self, teacher_id: int, name: str) -> None:
        with self._changing() as connection:
            _check_unused(name, [each for each in _teachers(connection) if each.id != teacher_id])
            _update(connection, teacher_id, name=name)

    def withdraw(self, teacher_id: int) -> None:
        with self._changing() as connection:
            _update(connection, teacher_id, token_digest=None, printed_token=None)

    def hand_over(self, class_ids: Sequence[int], teacher_id: int) -> None:
        with self._changing() as connection:
            connection.execute(classes.update().where(classes.c.id.in_(class_ids)).values(teacher_id=teacher_id))

    def replace_link(self, teacher_id: int) -> str:
        """The new token. A teacher who was withdrawn has their classes again."""
        token = new_token()
        with self._changing() as connection:
            printed = token if teacher_id == FIRST_TEACHER else None
            _update(connection, teacher_id, token_digest=digest_of(token), printed_token=printed)
        return token

    def keep_for(self, teacher_id: int, days: int) -> None:
        with self._changing() as connection:
            _update(connection, teacher_id, retention_days=days)

    def share(self, teacher_id: int, scenario: str, shared: bool) -> None:
        with self._changing() as connection:
            names = set(next(each for each in _teachers(connection) if each.id == teacher_id).shared)
            _update(connection, teacher_id, shared=sorted(names | {scenario} if shared else names - {scenario}))

    @contextmanager
    def _changing(self) -> Iterator[sa.Connection]:
        """Writing first takes the database's own lock, so what is read next stays true until the commit."""
        with self._working() as connection:
            _update(connection, FIRST_TEACHER, name=teachers.c.name)
            yield connection


def _teachers(connection: sa.Connection) -> list[Teacher]:
    return [Teacher(**row) for row in connection.execute(teachers.select().order_by(teachers.c.id)).mappings()]


def _check_unused(name: str, others: Sequence[Teacher]) -> None:
    if any(fold(each.name) == fold(name) for each in others):
        raise GreenroomError(
            f"there is a teacher called {quote(name)} already; `teachers replace` gives them a new link"
        )


def _update(connection: sa.Connection, teacher_id: int, **values: Any) -> None:
    connection.execute(teachers.update().where(teachers.c.id == teacher_id).values(**values))
