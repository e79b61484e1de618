"""Classes in SQLite or PostgreSQL. Every method waits for the disk, so call it from one thread that may."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import ArgumentError, SQLAlchemyError

from greenroom.content.errors import GreenroomError
from greenroom.rooms import tables
from greenroom.rooms.errors import StorageError
from greenroom.rooms.records import Record, SchoolClass

_MIGRATIONS = Path(__file__).with_name("migrations")
_CONNECTING_SECONDS = 5
# FULL flushes each commit to the disk, and secure_delete overwrites what is deleted.
_PRAGMAS = ("journal_mode = WAL", "synchronous = FULL", "foreign_keys = ON", "secure_delete = ON")


@dataclass(frozen=True, slots=True)
class Contents:
    """What is needed before any class is opened."""

    settings: dict[str, str]
    classes: list[SchoolClass]
    class_of_token: dict[str, int]  # by digest
    last_id: int


class Store:
    def __init__(self, database: str | Path) -> None:
        """A path is an SQLite file, and text is a URL. The tables are made, or brought up to date."""
        self.engine = _engine(database)
        self._name = self.engine.url.render_as_string() if isinstance(database, str) else str(database)
        try:
            with self._transaction() as connection:
                config = Config(attributes={"connection": connection})
                config.set_main_option("script_location", str(_MIGRATIONS).replace("%", "%%"))
                command.upgrade(config, "head")
        except CommandError:
            self.close()
            raise GreenroomError(f"{self._name}: was made by a later Greenroom; upgrade to open it") from None
        except StorageError as error:
            self.close()
            raise GreenroomError(f"{self._name}: cannot be opened: {error.reason}") from None

    def close(self) -> None:
        self.engine.dispose()

    def contents(self) -> Contents:
        pupils = tables.pupils.c
        with self._transaction() as connection:
            classes = connection.execute(tables.classes.select().order_by(tables.classes.c.id)).mappings()
            return Contents(
                {name: value for name, value in connection.execute(tables.settings.select())},  # noqa: C416
                [SchoolClass(**row) for row in classes],
                {row[0]: row[1] for row in connection.execute(sa.select(pupils.token_digest, pupils.class_id))},
                max(connection.scalar(sa.select(sa.func.max(table.c.id))) or 0 for table in tables.TABLES.values()),
            )

    def records_of(self, class_id: int) -> list[Record]:
        """All but the class itself, the oldest of each kind first."""
        with self._transaction() as connection:
            return [
                kind(**row)
                for kind, table in tables.TABLES.items()
                if kind is not SchoolClass
                for row in connection.execute(
                    table.select().where(table.c.class_id == class_id).order_by(table.c.id)
                ).mappings()
            ]

    def save(self, records: Iterable[Record]) -> None:
        """All or none. Once it returns they outlive a crash."""
        with self._transaction() as connection:
            for record in records:
                table = tables.TABLES[type(record)]
                _put(connection, table, {column.name: getattr(record, column.name) for column in table.columns})

    def save_setting(self, name: str, value: str) -> None:
        with self._transaction() as connection:
            _put(connection, tables.settings, {"name": name, "value": value})

    def unused_since(self, time: float) -> list[int]:
        """The classes that were made before then, and in which nothing has been said since."""
        classes, lines = tables.classes.c, tables.lines.c
        spoke = sa.exists().where(lines.class_id == classes.id, lines.at >= time)
        with self._transaction() as connection:
            return list(connection.scalars(sa.select(classes.id).where(classes.created < time, ~spoke)))

    def delete(self, class_id: int) -> None:
        with self._transaction() as connection:
            connection.execute(tables.classes.delete().where(tables.classes.c.id == class_id))
        if self.engine.name == "sqlite":
            # Or the words would linger in the write-ahead log. A later checkpoint makes up for one that fails.
            with suppress(sqlite3.Error), self.engine.connect() as connection:
                connection.connection.cursor().execute("PRAGMA wal_checkpoint(TRUNCATE)")

    @contextmanager
    def _transaction(self) -> Iterator[sa.Connection]:
        try:
            with self.engine.begin() as connection:
                yield connection
        except SQLAlchemyError as error:
            # Only the driver's first line: the rest may quote what a pupil wrote.
            raise StorageError(str(getattr(error, "orig", error)).strip().partition("\n")[0]) from None


def _put(connection: sa.Connection, table: sa.Table, row: dict[str, Any]) -> None:
    connection.execute(_upsert(connection.dialect.name, table), row)


@cache
def _upsert(dialect: str, table: sa.Table) -> sa.Insert:
    insert = (sqlite.insert if dialect == "sqlite" else postgresql.insert)(table)
    replaced = {column.name: insert.excluded[column.name] for column in table.columns if not column.primary_key}
    return insert.on_conflict_do_update(index_elements=list(table.primary_key), set_=replaced)


def _engine(database: str | Path) -> sa.Engine:
    try:
        url = sa.make_url(database) if isinstance(database, str) else sa.URL.create("sqlite", database=str(database))
    except (ArgumentError, ValueError):
        url = None
    if url and url.drivername in ("postgres", "postgresql", "postgresql+psycopg"):
        url, patience = url.set(drivername="postgresql+psycopg"), {"connect_timeout": _CONNECTING_SECONDS}
        try:
            return sa.create_engine(url, pool_pre_ping=True, connect_args=patience)
        except ImportError:
            raise GreenroomError("--database: PostgreSQL needs an extra: pip install 'greenroom[postgresql]'") from None
    if not (url and url.drivername == "sqlite" and url.database not in (None, "", ":memory:")):
        raise GreenroomError("--database: should be like postgresql://USER@HOST/NAME or sqlite:///FILE")
    engine = sa.create_engine(url, connect_args={"isolation_level": None})

    @sa.event.listens_for(engine, "connect")
    def prepare(connection: sqlite3.Connection, _: object) -> None:
        for pragma in _PRAGMAS:
            connection.execute(f"PRAGMA {pragma}")

    @sa.event.listens_for(engine, "begin")
    def begin(connection: sa.Connection) -> None:
        connection.exec_driver_sql("BEGIN")  # The driver would leave a migration outside the transaction.

    return engine
