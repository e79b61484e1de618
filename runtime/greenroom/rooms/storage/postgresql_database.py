"""A PostgreSQL server, which may go silent or have the wrong encoding. Importing this needs the extra `postgresql`."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic
from typing import Any, TypeVar

import psycopg
import sqlalchemy as sa
from psycopg.abc import PQGen

from greenroom.base.errors import GreenroomError
from greenroom.rooms.errors import StorageError
from greenroom.rooms.storage import tables
from greenroom.rooms.storage.database import Database, storage_error
from greenroom.rooms.storage.postgresql_holds import OPENING_LOCK, PostgresqlHolds

log = logging.getLogger("greenroom")

T = TypeVar("T")

_CONNECTING_SECONDS = 5
_ANSWER_SECONDS = 10.0
_RESTING_SECONDS = 1.0


class _BoundedConnection(psycopg.Connection[Any]):
    """It gives up on an answer. TCP's own timeouts miss a proxy or a stopped server that still acknowledges."""

    def wait(self, gen: PQGen[T], interval: float = 0.1, timeout: float | None = None) -> T:
        began = monotonic()
        try:
            return super().wait(gen, interval, timeout or _ANSWER_SECONDS)
        except psycopg.Error:
            if monotonic() - began < _ANSWER_SECONDS:
                raise
            self.pgconn.finish()
            raise psycopg.OperationalError(f"the database did not answer in {_ANSWER_SECONDS:g} seconds") from None


class PostgresqlDatabase(Database):
    """Every wait for it has an end."""

    def __init__(self, url: sa.URL) -> None:
        self.name = url.render_as_string()
        self.recovery = "Restore a backup of it, or give --database an empty one."
        self._silence: tuple[float, str] = (0.0, "")  # when to try again, and the reason until then
        settings = {"connect_timeout": _CONNECTING_SECONDS, "client_encoding": "UTF8"}
        pool = {"pool_size": 1, "max_overflow": 0, "pool_pre_ping": True}  # The session that writes has the locks.
        self.engine = sa.create_engine(url.set(drivername="postgresql+psycopg"), connect_args=settings, **pool)
        self.holds = PostgresqlHolds(self)
        sa.event.listen(self.engine, "do_connect", _connect)

    @contextmanager
    def opening(self) -> Iterator[sa.Connection]:
        with self.transaction() as connection:
            # Or servers that start together would each make the tables.
            connection.execute(sa.select(sa.func.pg_advisory_xact_lock(*OPENING_LOCK)))
            yield connection
            if (encoding := connection.exec_driver_sql("SHOW server_encoding").scalar()) == "UTF8":
                return
            problem = f"{self.name}: its encoding is {encoding}, and only UTF8 is sure to hold all that pupils type"
            fix = "createdb --encoding=UTF8 --locale=C --template=template0 NAME"
            if connection.scalar(sa.select(tables.classes.c.id).limit(1)) is None:
                raise GreenroomError(f"{problem}. Make another database with: {fix}")
            log.warning("%s. Copy it with pg_dump to a database made with: %s", problem, fix)

    def check(self) -> None:
        retry_at, reason = self._silence
        if monotonic() < retry_at:
            raise StorageError(reason)

    def explain(self, error: BaseException) -> GreenroomError:
        if isinstance(error, psycopg.errors.UntranslatableCharacter):
            return GreenroomError("This server's database cannot hold emoji or some alphabets. Leave those out.")
        if isinstance(error, psycopg.errors.DataCorrupted | psycopg.errors.IndexCorrupted):
            return self.damaged(storage_error(error).reason)
        return storage_error(error)

    @contextmanager
    def transaction(self) -> Iterator[sa.Connection]:
        self.check()
        began = monotonic()
        try:
            with super().transaction() as connection:
                yield connection
        except StorageError as error:
            if monotonic() - began > _RESTING_SECONDS:  # Or each change that queued behind this one would wait as long.
                self._silence = monotonic() + _RESTING_SECONDS, error.reason
            raise


def _connect(_dialect: object, _record: object, arguments: list[Any], settings: dict[str, Any]) -> _BoundedConnection:
    connection = _BoundedConnection.connect(*arguments, **settings)
    # The server must give up too, or a transaction that we abandoned would keep its rows locked.
    for name in ("statement_timeout", "idle_in_transaction_session_timeout"):
        connection.execute("SELECT set_config(%s, %s, false)", (name, f"{_ANSWER_SECONDS * 1000:.0f}"))
    connection.commit()
    return connection
