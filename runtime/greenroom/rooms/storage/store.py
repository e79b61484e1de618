"""Classes in SQLite or PostgreSQL. Every method waits for the disk, so call it from one thread that may."""

import json
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any, Literal

import sqlalchemy as sa
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import ArgumentError

from greenroom.base.command_lines import install_line
from greenroom.base.errors import GreenroomError
from greenroom.rooms.errors import DamagedError, StorageError
from greenroom.rooms.records import Alert, Line, Record, Room, SchoolClass
from greenroom.rooms.storage import tables
from greenroom.rooms.storage.database import Database
from greenroom.rooms.storage.holds import Hold
from greenroom.rooms.storage.sqlite_database import SqliteDatabase
from greenroom.rooms.storage.teacher_store import TeacherStore
from greenroom.rooms.storage.upgrading import bring_up_to_date

Key = Literal["id", "code", "token_digest"]  # of a class, or for the last, of one of its pupils

_IDS_END = 2**63
_DAMAGED = "its database is damaged; start the server again, and it says what to do"
_DAMAGED_CLASS = "one class is unreadable, and the rest may work if you delete it"


@dataclass(frozen=True, slots=True)
class Contents:
    """What is needed before any class is opened."""

    settings: dict[str, str]
    classes: list[SchoolClass]
    class_of_token: dict[str, int]  # by digest
    alerts: list[Record]  # with the lines and rooms that they refer to
    last_id: int


class Store:
    """A method that cannot do its work for now raises `StorageError`, and one that reads damage `DamagedError`."""

    def __init__(self, database: str | Path) -> None:
        """A path is an SQLite file, and text is a URL. The tables are made, or brought up to date."""
        self._database = database_at(database)
        self.engine, self.holds = self._database.engine, self._database.holds
        self.teachers = TeacherStore(partial(self._reading, "its list of teachers is unreadable"), self._working)
        try:
            bring_up_to_date(self._database)
        except GreenroomError:
            self.close()
            raise

    def close(self) -> None:
        self.engine.dispose()

    def check(self) -> None:
        """Raises `StorageError` if the database has gone. It waits for nothing, and any thread may call it."""
        self._database.check()

    def contents(self, teacher_id: int | None = None) -> Contents:
        """One teacher's, or everyone's."""

        def theirs(table: sa.Table, *columns: Any) -> sa.Select[*tuple[Any, ...]]:
            return sa.select(*columns or [table]).where(_belongs(table, teacher_id))

        classes, pupils = tables.classes, tables.pupils
        alerts = self.alert_records(teacher_id)
        with self._reading("its list of classes is unreadable") as connection:
            return Contents(
                {name: value for name, value in connection.execute(tables.settings.select())},  # noqa: C416
                [SchoolClass(**row) for row in connection.execute(theirs(classes).order_by(classes.c.id)).mappings()],
                {row[0]: row[1] for row in connection.execute(theirs(pupils, *pupils.c["token_digest", "class_id"]))},
                alerts,
                max(connection.scalar(theirs(table, sa.func.max(table.c.id))) or 0 for table in tables.TABLES.values()),
            )

    def locate(self, by: Key, value: int | str) -> tuple[int, int] | None:
        """The ids of a class and of its teacher."""
        classes, pupils = tables.classes.c, tables.pupils.c
        if isinstance(value, int) and not 0 <= value < _IDS_END:
            return None
        of_pupil = classes.id.in_(sa.select(pupils.class_id).where(pupils.token_digest == value))
        is_wanted = of_pupil if by == "token_digest" else classes[by] == value
        with self._working() as connection:
            row = connection.execute(sa.select(classes.id, classes.teacher_id).where(is_wanted)).first()
        return (row.id, row.teacher_id) if row else None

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

    def alert_records(self, teacher_id: int | None = None) -> list[Record]:
        """Every alert of one teacher or of all, with the lines that they quote and the numbers of their rooms."""
        alerts, lines, rooms = (
            table.select().where(_belongs(table, teacher_id)) for table in (tables.alerts, tables.lines, tables.rooms)
        )
        quoted = lines.where(tables.lines.c.id.in_(alerts.with_only_columns(tables.alerts.c.line_id)))
        numbered = rooms.with_only_columns(*tables.rooms.c["id", "class_id", "number", "set"])
        with self._reading("its alerts are unreadable") as connection:
            return [
                *(Line(**row) for row in connection.execute(quoted).mappings()),
                *(Room(**row, cast={}) for row in connection.execute(numbered).mappings()),
                *(Alert(**row) for row in connection.execute(alerts.order_by(tables.alerts.c.id)).mappings()),
            ]

    def damaged_class(self) -> DamagedError:
        """The error for a class whose records can be read, but make no sense."""
        return self._database.damaged(_DAMAGED_CLASS)

    def save(self, records: Iterable[Record], hold: Hold | None = None, class_ids: Collection[int] = ()) -> None:
        """All or none. Once it returns they outlive a crash. Among several servers, `hold` must cover their classes."""
        with self._working() as connection:
            if hold:
                self.holds.confirm(connection, hold, class_ids)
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

    def delete(self, class_id: int, hold: Hold | None = None) -> None:
        """With SQLite it works on a full disk, and gives the space back."""
        if hold is None:
            self._database.delete_class(class_id)
            return
        with self._working() as connection:
            self.holds.confirm(connection, hold, [class_id])
            connection.execute(tables.classes.delete().where(tables.classes.c.id == class_id))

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


def _belongs(table: sa.Table, teacher_id: int | None) -> sa.ColumnElement[bool]:
    """Whether a row is of one of that teacher's classes. With no teacher, every row is."""
    if teacher_id is None:
        return sa.true()
    theirs = tables.classes.c.teacher_id == teacher_id
    return theirs if table is tables.classes else table.c.class_id.in_(sa.select(tables.classes.c.id).where(theirs))


def _put(connection: sa.Connection, table: sa.Table, row: dict[str, Any]) -> None:
    connection.execute(_upsert(connection.dialect.name, table), row)


@cache
def _upsert(dialect: str, table: sa.Table) -> sa.Insert:
    insert = (sqlite.insert if dialect == "sqlite" else postgresql.insert)(table)
    changing = [column.name for column in table.columns if not (column.primary_key or column.info.get("written_once"))]
    replaced = {name: insert.excluded[name] for name in changing}
    return insert.on_conflict_do_update(index_elements=list(table.primary_key), set_=replaced)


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
