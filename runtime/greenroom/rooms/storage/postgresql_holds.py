"""Holds among the servers of one PostgreSQL database.

A hold is an advisory lock of the very session that writes. PostgreSQL ends the session of a server that has died or
gone silent, which frees its locks and, in the same act, leaves it with nothing to write through.
"""

import secrets
from collections.abc import Collection, Sequence
from math import inf
from time import monotonic
from typing import Any

import psycopg
import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.pool import ConnectionPoolEntry

from greenroom.base import limits
from greenroom.base.errors import GreenroomError
from greenroom.rooms.errors import HeldElsewhereError, HoldLostError, StorageError, TryAgainError
from greenroom.rooms.storage import tables
from greenroom.rooms.storage.database import Database
from greenroom.rooms.storage.holds import Hold, Holds, Servers

# Locks with two keys are apart from those with one, which are teachers' ids.
OPENING_LOCK, _NUMBER_LOCKS = (0x67720001, 0), 0x67720002

_CHANNEL = "greenroom_holds"
_PREFIX = "greenroom "  # of a server's application_name, before its address
_RETURNING_SECONDS = 5.0  # After the database comes back, how long holders have to take their locks again.
_MOVING = "This class is moving between servers. Try again in a moment."
_FOLDER_SETTING = "data_folder"

_SERVERS = f"""
    SELECT substr(application_name, {len(_PREFIX) + 1}) FROM pg_stat_activity
    WHERE datname = current_database() AND usename = session_user AND starts_with(application_name, '{_PREFIX}')
"""
_HOLDER = f"""{_SERVERS} AND pid IN (
    SELECT pid FROM pg_locks
    WHERE locktype = 'advisory' AND granted AND objsubid = 1 AND (classid::bigint << 32 | objid::bigint) = :teacher)
"""


class PostgresqlHolds(Holds):
    """It takes its locks again after a lost connection, unless another server has had them meanwhile."""

    are_shared = True
    id_step = limits.SERVERS

    def __init__(self, database: Database) -> None:
        self._database, self._address = database, ""
        self._locked: set[int] = set()  # teachers, in this session
        self._confirmed: set[Hold] = set()  # in this session
        self._taken: dict[int, str] = {}
        self._has_connected, self._returned_at = False, -inf

    def announce(self, address: str, folder_marks: Sequence[str]) -> list[str]:
        self._address = address
        sa.event.listen(self._database.engine, "connect", self._begin_session)
        self._database.engine.dispose()
        with self._database.transaction() as connection:
            others = self._others(connection)
            if others and _setting(connection, _FOLDER_SETTING) not in (None, *folder_marks):
                raise GreenroomError(
                    f"--data: the server at {others[0]} uses this database with another data folder; "
                    "give every server the same folder, which holds the scenarios and uploads"
                )
            _set(connection, _FOLDER_SETTING, folder_marks[0])
        return others

    def take(self, teacher_id: int) -> Hold:
        hold = Hold(teacher_id, secrets.token_hex(8))
        with self._database.transaction() as connection:
            if self._may_come_back(connection, teacher_id) or not self._lock(connection, teacher_id):
                holder = connection.scalar(sa.text(_HOLDER), {"teacher": teacher_id})
                if holder in (None, self._address):  # That would be an earlier session of ours, soon to run out.
                    raise TryAgainError(_MOVING)
                raise HeldElsewhereError(teacher_id, holder)
            _set(connection, _mark_name(teacher_id), hold.mark)
            connection.execute(sa.select(sa.func.pg_notify(_CHANNEL, f"{teacher_id} {self._address}")))
        return hold

    def release(self, hold: Hold) -> None:
        hold.is_lost = True
        self._confirmed.discard(hold)
        with self._database.transaction() as connection:
            self._unlock(connection, hold.teacher_id)

    def confirm(self, connection: sa.Connection, hold: Hold, class_ids: Collection[int]) -> None:
        self._lock_again(connection, hold)
        # A command may hand a class to another teacher. With its row locked, that comes wholly before or after.
        classes = tables.classes.c
        owners = sa.select(classes.teacher_id).where(classes.id.in_(class_ids)).with_for_update(read=True)
        if hold.is_lost or set(connection.scalars(owners)) - {hold.teacher_id}:
            raise HoldLostError

    def renew(self, holds: Sequence[Hold]) -> Servers:
        with self._database.transaction() as connection:
            for hold in holds:
                self._lock_again(connection, hold)
            addresses = self._others(connection)
        taken, self._taken = self._taken, {}
        return Servers(addresses, taken)

    def _begin_session(self, session: psycopg.Connection[Any], _: ConnectionPoolEntry) -> None:
        self._locked, self._confirmed = set(), set()
        silence = f"{limits.SILENT_SERVER_SECONDS * 1000:.0f}"
        settings = dict.fromkeys(("idle_session_timeout", "idle_in_transaction_session_timeout"), silence)
        settings |= {"tcp_user_timeout": silence, "application_name": _PREFIX + self._address}
        for name, value in settings.items():
            # By way of pg_settings, because PostgreSQL 13 lacks the first.
            session.execute("SELECT set_config(name, %s, false) FROM pg_settings WHERE name = %s", (value, name))
        for number in (self.id_remainder, *range(self.id_step)):
            if session.execute("SELECT pg_try_advisory_lock(%s, %s)", (_NUMBER_LOCKS, number)).fetchone() == (True,):
                self.id_remainder = number
                break
        else:
            raise psycopg.OperationalError(f"the database is at its limit of {limits.SERVERS} servers")
        session.add_notify_handler(self._note_taken)
        session.execute(f"LISTEN {_CHANNEL}")
        session.commit()
        self._has_connected, self._returned_at = True, monotonic() if self._has_connected else -inf

    def _lock_again(self, connection: sa.Connection, hold: Hold) -> None:
        if hold.is_lost or hold in self._confirmed:
            return
        has_lock = self._lock(connection, hold.teacher_id)
        if _setting(connection, _mark_name(hold.teacher_id)) != hold.mark:
            hold.is_lost = True
            self._unlock(connection, hold.teacher_id)
        elif has_lock:
            self._confirmed.add(hold)
        else:
            raise StorageError("the database has not yet noticed that the last connection was lost")

    def _note_taken(self, notification: psycopg.Notify) -> None:
        teacher, _, address = notification.payload.partition(" ")
        if teacher.isdecimal():
            self._taken[int(teacher)] = address

    def _may_come_back(self, connection: sa.Connection, teacher_id: int) -> bool:
        """Whatever ended our session may have ended the holder's, and it may have alerts that are not yet stored."""
        is_early = monotonic() - self._returned_at < _RETURNING_SECONDS
        return is_early and teacher_id not in self._locked and _setting(connection, _mark_name(teacher_id)) is not None

    def _others(self, connection: sa.Connection) -> list[str]:
        return sorted(set(connection.scalars(sa.text(_SERVERS))) - {self._address})

    def _lock(self, connection: sa.Connection, teacher_id: int) -> bool:
        """Only once in a session, since PostgreSQL counts how often a lock was taken."""
        key = sa.cast(teacher_id, sa.BigInteger)
        if teacher_id not in self._locked and connection.scalar(sa.select(sa.func.pg_try_advisory_lock(key))):
            self._locked.add(teacher_id)
        return teacher_id in self._locked

    def _unlock(self, connection: sa.Connection, teacher_id: int) -> None:
        if teacher_id in self._locked:
            self._locked.remove(teacher_id)
            connection.execute(sa.select(sa.func.pg_advisory_unlock(sa.cast(teacher_id, sa.BigInteger))))


def _mark_name(teacher_id: int) -> str:
    return f"hold {teacher_id}"


def _setting(connection: sa.Connection, name: str) -> str | None:
    value: str | None = connection.scalar(sa.select(tables.settings.c.value).where(tables.settings.c.name == name))
    return value


def _set(connection: sa.Connection, name: str, value: str) -> None:
    row = insert(tables.settings).values(name=name, value=value)
    connection.execute(row.on_conflict_do_update(index_elements=["name"], set_={"value": value}))
