"""Classes in SQLite or PostgreSQL. Every method waits for the disk, so call it from one thread that may."""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import ArgumentError

from greenroom.base.command_lines import install_line
from greenroom.base.errors import GreenroomError
from greenroom.rooms.errors import DamagedError, StorageError
from greenroom.rooms.records import Alert, Line, Record, Room, SchoolClass
from greenroom.rooms.storage import tables
from greenroom.rooms.storage.database import Database
from greenroom.rooms.storage.sqlite_database import SqliteDatabase
from greenroom.rooms.storage.teacher_store import TeacherStore

_MIGRATIONS = Path(__file__).with_name("migrations")
_DAMAGED = "its database is damaged; start the server again, and it says what to do"
_DAMAGED_CLASS = "one class is unreadable, and the rest may work if you delete it"


@dataclass(frozen=True, slots=True)
class Contents:
    """What is needed before any class is opened."""

    settings: dict[str, str]
    classes: list[SchoolClass]
    class_of_token: dict[str, int]  # by digest
    last_id: int


class Store:
    """A method that cannot do its work for now raises `StorageError`, and one that reads damage `DamagedError`."""

    def __init__(self, database: str | Path) -> None:
        """A path is an SQLite file, and text is a URL. The tables are made, or brought up to date."""
        self._database = database_at(database)
        self.engine = self._database.engine
        self.teachers = TeacherStore(partial(self._reading, "its list of teachers is unreadable"), self._working)
        try:
            self._open()
        except GreenroomError:
            self.close()
            raise

    def close(self) -> None:
        self.engine.dispose()

    def check(self) -> None:
        """Raises `StorageError` if the database has gone. It waits for nothing, and any thread may call it."""
        self._database.check()

    def contents(self) -> Contents:
        pupils = tables.pupils.c
        with self._reading("its list of classes is unreadable") as connection:
            classes = connection.execute(tables.classes.select().order_by(tables.classes.c.id)).mappings()
            return Contents(
                {name: value for name, value in connection.execute(tables.settings.select())},  # noqa: C416
                [SchoolClass(**row) for row in classes],
                {row[0]: row[1] for row in connection.execute(sa.select(pupils.token_digest, pupils.class_id))},
                max(connection.scalar(sa.select(sa.func.max(table.c.id))) or 0 for table in tables.TABLES.values()),
            )

    def records_of(self, class_id: int) -> list[Record]:
        """All but the class itself, the oldest of each kind first."""
        with self._reading(_DAMAGED_CLASS) as connection:
            return [
                kind(**row)
                for kind, table in tables.TABLES.items()
                if kind is not SchoolClass
                for row in connection.execute(
                    table.select().where(table.c.class_id == class_id).order_by(table.c.id)
                ).mappings()
            ]

    def alert_records(self) -> list[Record]:
        """Every alert of every class, with the lines that they quote and the numbers of their rooms."""
        alerts, lines = tables.alerts, tables.lines
        with self._reading("its alerts are unreadable") as connection:
            quoted = connection.execute(lines.select().where(lines.c.id.in_(sa.select(alerts.c.line_id)))).mappings()
            rooms = connection.execute(sa.select(*tables.rooms.c["id", "class_id", "number", "set"])).mappings()
            return [
                *(Line(**row) for row in quoted),
                *(Room(**row, cast={}) for row in rooms),
                *(Alert(**row) for row in connection.execute(alerts.select().order_by(alerts.c.id)).mappings()),
            ]

    def damaged_class(self) -> DamagedError:
        """The error for a class whose records can be read, but make no sense."""
        return self._database.damaged(_DAMAGED_CLASS)

    def save(self, records: Iterable[Record]) -> None:
        """All or none. Once it returns they outlive a crash."""
        with self._working() as connection:
            for record in records:
                table = tables.TABLES[type(record)]
                _put(connection, table, {column.name: getattr(record, column.name) for column in table.columns})

    def save_setting(self, name: str, value: str) -> None:
        with self._working() as connection:
            _put(connection, tables.settings, {"name": name, "value": value})

    def unused_since(self, time: float) -> list[int]:
        """The classes that were made before then, and in which nothing has been said since."""
        classes, lines = tables.classes.c, tables.lines.c
        spoke = sa.exists().where(lines.class_id == classes.id, lines.at >= time)
        with self._working() as connection:
            return list(connection.scalars(sa.select(classes.id).where(classes.created < time, ~spoke)))

    def delete(self, class_id: int) -> None:
        """With SQLite it works on a full disk, and gives the space back."""
        self._database.delete_class(class_id)

    def _open(self) -> None:
        name = self._database.name
        try:
            with self._database.opening() as connection:
                upgrade(connection)
        except CommandError:
            raise GreenroomError(f"{name}: was made by a later Greenroom; upgrade to open it") from None
        except StorageError as error:
            raise GreenroomError(f"{name}: cannot be opened: {error.reason}") from None

    @contextmanager
    def _reading(self, damage: str) -> Iterator[sa.Connection]:
        try:
            with self._database.transaction() as connection:
                yield connection
        except (json.JSONDecodeError, UnicodeError, TypeError):
            raise self._database.damaged(damage) from None

    @contextmanager
    def _working(self) -> Iterator[sa.Connection]:
        """To a lesson under way, damage is one more reason why nothing can be saved."""
        try:
            with self._database.transaction() as connection:
                yield connection
        except DamagedError:
            raise StorageError(_DAMAGED, rest_is_safe=False) from None


def _put(connection: sa.Connection, table: sa.Table, row: dict[str, Any]) -> None:
    connection.execute(_upsert(connection.dialect.name, table), row)


@cache
def _upsert(dialect: str, table: sa.Table) -> sa.Insert:
    insert = (sqlite.insert if dialect == "sqlite" else postgresql.insert)(table)
    changing = [column.name for column in table.columns if not (column.primary_key or column.info.get("written_once"))]
    replaced = {name: insert.excluded[name] for name in changing}
    return insert.on_conflict_do_update(index_elements=list(table.primary_key), set_=replaced)


def upgrade(connection: sa.Connection, revision: str = "head") -> None:
    """Raises Alembic's `CommandError` for a revision that this release does not know."""
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(_MIGRATIONS).replace("%", "%%"))
    command.upgrade(config, revision)


def database_at(place: str | Path) -> Database:
    try:
        url = sa.make_url(place) if isinstance(place, str) else sa.URL.create("sqlite", database=str(place))
    except (ArgumentError, ValueError):
        url = None
    if url and url.drivername in ("postgres", "postgresql", "postgresql+psycopg"):
        try:
            from greenroom.rooms.storage.postgresql_database import PostgresqlDatabase
        except ImportError:
            raise GreenroomError(f"--database: PostgreSQL needs an extra; run {install_line('postgresql')}") from None
        return PostgresqlDatabase(url)
    if not (url and url.drivername == "sqlite" and url.database not in (None, "", ":memory:")):
        raise GreenroomError("--database: should be like postgresql://USER@HOST/NAME or sqlite:///FILE")
    return SqliteDatabase(url)
