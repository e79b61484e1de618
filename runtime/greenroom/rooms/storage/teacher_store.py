"""The teachers' rows. A command may change them while servers run, so no change writes a whole row."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa

from greenroom.rooms.records import FIRST_TEACHER, Teacher
from greenroom.rooms.storage.tables import classes, teachers
from greenroom.rooms.tokens import digest_of, new_token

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


def _update(connection: sa.Connection, teacher_id: int, **values: Any) -> None:
    connection.execute(teachers.update().where(teachers.c.id == teacher_id).values(**values))
