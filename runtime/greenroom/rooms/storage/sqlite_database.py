"""An SQLite file, which may be damaged, deleted while in use, or on a full disk."""

import os
import re
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import sqlalchemy as sa

from greenroom.base.errors import GreenroomError
from greenroom.rooms.errors import StorageError
from greenroom.rooms.storage import tables
from greenroom.rooms.storage.database import Database, storage_error
from greenroom.rooms.storage.holds import Holds

_PRAGMAS = (
    "journal_mode = WAL",
    "synchronous = FULL",  # Each commit is flushed to the disk,
    "fullfsync = ON",  # which on macOS takes more than fsync.
    "foreign_keys = ON",
    "secure_delete = ON",  # What is deleted is overwritten.
    "temp_store = MEMORY",
)
_DAMAGE_CODES = sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB
_DAMAGE_WORDS = re.compile("Could not decode|no such (column|table)|no column named|unsupported file format")
# Deleting needs room. The write-ahead log holds up to 4 MiB, which must move into the database first.
_RESERVE_BYTES = 5 * 2**20
_LEFT_FREE_BYTES = 2**19  # The reserve is never what fills a disk.
_ROWS_AT_ONCE = 100
_PAGES_AT_ONCE = 50
_UNREADABLE = "part of it is unreadable"
_GONE = "its database was deleted, moved or replaced; put it back as it was, or start the server again"


class SqliteDatabase(Database):
    """It keeps some space in a file beside the database, and gives that up when it needs room to delete."""

    def __init__(self, url: sa.URL, contents: str = "classes") -> None:
        self.name = str(url.database)
        self._path = Path(os.path.realpath(self.name))  # SQLite follows links, too.
        self._log, self._reserve = (Path(f"{self._path}-{ending}") for ending in ("wal", "reserve"))
        self.recovery = (
            f"Move it to another folder, with {self._log.name} and {self._path.name}-shm if they are there. Then put "
            f"a backup in its place, or start again with no {contents}. "
            "SQLite's `.recover` can often rescue most of it."
        )
        self._opened: dict[Path, os.stat_result] = {}
        self._least_bytes = 0
        self.holds = Holds()
        self.engine = sa.create_engine(url, connect_args={"isolation_level": None})
        sa.event.listen(self.engine, "connect", _prepare)
        # The driver would leave a migration outside the transaction.
        sa.event.listen(self.engine, "begin", lambda connection: connection.exec_driver_sql("BEGIN"))

    @contextmanager
    def opening(self) -> Iterator[sa.Connection]:
        with self._reserve_released():  # Or on a full disk the server could not start, to have a class deleted.
            with self.transaction() as connection:
                if connection.exec_driver_sql("PRAGMA quick_check(1)").scalar() != "ok":
                    raise self.damaged(_UNREADABLE)
                yield connection
            with suppress(sqlite3.Error), self._cursor() as cursor:  # If there is no room, the next start does it.
                if cursor.execute("PRAGMA auto_vacuum").fetchall() == [(0,)]:
                    cursor.executescript("PRAGMA auto_vacuum = INCREMENTAL; VACUUM")  # Now the file can shrink.
            self._empty_log()
        self._opened = {path: path.stat() for path in (self._path, self._log) if path.exists()}

    def check(self) -> None:
        """SQLite goes on writing to a file that has lost its name."""
        if self._has_moved() or _size(self._path) < self._least_bytes:
            raise StorageError(_GONE, rest_is_safe=False)

    def explain(self, error: BaseException) -> GreenroomError:
        if getattr(error, "sqlite_errorcode", 0) & 0xFF in _DAMAGE_CODES or _DAMAGE_WORDS.search(str(error)):
            return self.damaged(_UNREADABLE)  # The driver's words may quote a pupil's.
        return storage_error(error)

    @contextmanager
    def transaction(self) -> Iterator[sa.Connection]:
        if self._has_moved():
            self._empty_log()  # Its lines belong to the file that went, and would damage one put in its place.
        self.check()
        try:
            with self._resizing(), super().transaction() as connection:
                yield connection
        except UnicodeDecodeError:  # SQLite's own message quoted the damage.
            raise self.damaged(_UNREADABLE) from None
        self.check()

    @contextmanager
    def erasing(self) -> Iterator[None]:
        """What is deleted in the block has room even on a full disk, and leaves no trace in the files."""
        self.check()
        with self._reserve_released():
            self._empty_log()
            yield
            self._empty_log()  # Or the words would linger there.
            self._shrink()

    def delete_class(self, class_id: int) -> None:
        with self.erasing():
            try:
                super().delete_class(class_id)
            except StorageError as error:
                if not error.is_full:
                    raise
                self._delete_in_parts(class_id)
                super().delete_class(class_id)

    def _delete_in_parts(self, class_id: int) -> None:
        """The log needs as much room as the rows that go. A row goes before those that it refers to."""
        row = sa.literal_column("rowid", sa.Integer)
        for table in (tables.alerts, tables.lines, tables.stagings):
            newest = sa.select(row).where(table.c.class_id == class_id).order_by(row.desc()).limit(_ROWS_AT_ONCE)
            deleted = True
            while deleted:
                self._empty_log()
                with self.transaction() as connection:
                    deleted = connection.execute(table.delete().where(row.in_(newest.correlate(None)))).rowcount > 0

    def _shrink(self) -> None:
        """Pages that are not given back to the disk now are used for new lines."""
        with suppress(sqlite3.Error), self._resizing(), self._cursor() as cursor:
            ((free_pages,),) = cursor.execute("PRAGMA freelist_count").fetchall()
            at_once = max(_PAGES_AT_ONCE, _free_bytes(self._path.parent) // 2**15)  # Moving one dirties a few.
            for _ in range(0, free_pages, at_once):
                cursor.executescript(f"PRAGMA incremental_vacuum({at_once}); PRAGMA wal_checkpoint(TRUNCATE)")

    def _empty_log(self) -> None:
        """A later checkpoint makes up for one that fails."""
        with suppress(sqlite3.Error), self._resizing(), self._cursor() as cursor:
            cursor.executescript("PRAGMA wal_checkpoint(TRUNCATE)")

    def _has_moved(self) -> bool:
        try:
            return not all(os.path.samestat(path.stat(), opened) for path, opened in self._opened.items())
        except OSError:
            return True

    @contextmanager
    def _resizing(self) -> Iterator[None]:
        """If the file shrinks at any other time, something was copied over it."""
        self._least_bytes = 0
        try:
            yield
        finally:
            self._least_bytes = 0 if self._has_moved() else _size(self._path)

    @contextmanager
    def _cursor(self) -> Iterator[sqlite3.Cursor]:
        """For statements that cannot run in a transaction."""
        with closing(self.engine.raw_connection()) as pooled:
            assert isinstance(pooled.driver_connection, sqlite3.Connection)
            with closing(pooled.driver_connection.cursor()) as cursor:
                yield cursor

    @contextmanager
    def _reserve_released(self) -> Iterator[None]:
        with suppress(OSError):
            self._reserve.unlink()
        try:
            yield
        finally:
            size = min(_RESERVE_BYTES, _free_bytes(self._path.parent) - _LEFT_FREE_BYTES)
            with suppress(OSError):
                self._reserve.write_bytes(os.urandom(max(size, 0)))  # Some disks store zeros in no space at all.


def _prepare(connection: sqlite3.Connection, _: object) -> None:
    for pragma in _PRAGMAS:
        connection.execute(f"PRAGMA {pragma}")


def _size(path: Path) -> int:
    with suppress(OSError):
        return path.stat().st_size
    return 0


def _free_bytes(folder: Path) -> int:
    with suppress(OSError):
        return shutil.disk_usage(folder).free
    return 0
