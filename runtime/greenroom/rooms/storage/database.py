"""What the store needs of a database besides SQL. SQLite and PostgreSQL each do it in their own way."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager

import sqlalchemy as sa
from sqlalchemy.exc import SQLAlchemyError

from greenroom.base.errors import GreenroomError
from greenroom.rooms.errors import DamagedError, StorageError
from greenroom.rooms.storage import tables
from greenroom.rooms.storage.holds import Holds


class Database(ABC):
    """An engine, and the care that its kind of database needs."""

    engine: sa.Engine
    holds: Holds
    name: str  # For messages, so it holds no password.
    recovery: str  # What to do if it is damaged.

    @abstractmethod
    @contextmanager
    def opening(self) -> Iterator[sa.Connection]:
        """The first transaction, for the migrations. It refuses a database that is unfit for use."""

    @abstractmethod
    def check(self) -> None:
        """Raises `StorageError` if what is written now would be lost. It does not wait."""

    @abstractmethod
    def explain(self, error: BaseException) -> GreenroomError:
        """The driver's error, for a user."""

    @contextmanager
    def transaction(self) -> Iterator[sa.Connection]:
        try:
            with self.engine.begin() as connection:
                yield connection
        except SQLAlchemyError as error:
            raise self.explain(getattr(error, "orig", None) or error) from None

    def delete_class(self, class_id: int) -> None:
        with self.transaction() as connection:
            connection.execute(tables.classes.delete().where(tables.classes.c.id == class_id))

    def damaged(self, reason: str) -> DamagedError:
        return DamagedError(f"{self.name}: cannot be opened: it is damaged ({reason}). {self.recovery}")


def storage_error(error: BaseException) -> StorageError:
    """Only the driver's first line: the rest may quote what a pupil wrote."""
    return StorageError(str(error).strip().partition("\n")[0])
