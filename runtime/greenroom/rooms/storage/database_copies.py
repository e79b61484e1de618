"""Copying every table from one database to another, of either kind. Only the copy is changed."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from alembic.runtime.migration import MigrationContext
from alembic.util import CommandError

from greenroom.base.errors import GreenroomError
from greenroom.rooms.errors import StorageError
from greenroom.rooms.storage import tables
from greenroom.rooms.storage.database import Database
from greenroom.rooms.storage.store import database_at
from greenroom.rooms.storage.upgrading import upgrade

_ROWS_AT_ONCE = 1000


def snapshot(place: str | Path, file: Path) -> set[tuple[int, str]]:
    """Writes the database as it is at one moment to a new SQLite file. Gives each class's upload, by id and name.

    It keeps the format that it finds, so a backup before an upgrade can be opened by the release that wrote it.
    """
    with _opened(place) as source, _opened(file) as copy, source.transaction() as reading:
        if reading.dialect.name == "postgresql":
            reading.exec_driver_sql("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
        if (revision := MigrationContext.configure(reading).get_current_revision()) is None:
            raise GreenroomError(f"{source.name}: no server has used it; give the --data and --database of `serve`")
        with copy.transaction() as writing:
            _upgrade(source, writing, revision)
            found = sa.MetaData()
            found.reflect(writing)
            _copy(found, reading, writing, lambda row: row)
            classes = found.tables["classes"].c
            return {(row.id, row.media) for row in writing.execute(sa.select(classes.id, classes.media)) if row.media}


@contextmanager
def filling(place: str | Path, file: Path, edit: Callable[[Any], Any]) -> Iterator[None]:
    """Copies an upgraded snapshot into a database that holds no classes. It is kept only if the block succeeds.

    `edit` changes each class's copy of its scenario.
    """
    with (
        _opened(file) as source,
        _opened(place) as target,
        source.transaction() as reading,
        target.opening() as writing,
    ):
        _upgrade(target, writing, "head")
        classes, teachers = (
            writing.scalar(sa.select(sa.func.count()).select_from(each)) or 0
            for each in (tables.classes, tables.teachers)
        )
        if classes or teachers > 1:
            raise GreenroomError(f"{target.name}: already holds classes or teachers; restore into an empty one")
        _copy(tables.metadata, reading, writing, edit)
        yield


def _upgrade(blamed: Database, connection: sa.Connection, revision: str) -> None:
    try:
        upgrade(connection, revision)
    except CommandError:
        raise GreenroomError(f"{blamed.name}: was made by a later Greenroom; upgrade to open it") from None


def _copy(schema: sa.MetaData, reading: sa.Connection, writing: sa.Connection, edit: Callable[[Any], Any]) -> None:
    for table in reversed(schema.sorted_tables):
        writing.execute(table.delete())  # The migrations make the first teacher.
    for table in schema.sorted_tables:
        for part in reading.execute(table.select().execution_options(yield_per=_ROWS_AT_ONCE)).mappings().partitions():
            rows = [
                {**row, "scenario": edit(row["scenario"])} if table.name == "classes" else dict(row) for row in part
            ]
            writing.execute(table.insert(), rows)


@contextmanager
def _opened(place: str | Path) -> Iterator[Database]:
    database = database_at(place)
    try:
        yield database
    except (StorageError, sqlite3.Error) as error:
        raise GreenroomError(f"The database could not be copied: {getattr(error, 'reason', error)}") from None
    finally:
        database.engine.dispose()
