"""One set of results in an SQLite file. Every method waits for the disk, so call it from one thread that may."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict
from json import JSONDecodeError
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from pydantic import TypeAdapter, ValidationError

from greenroom.base.errors import GreenroomError
from greenroom.lab.studies.records import Participant, Plan, Slot, Submission
from greenroom.lab.studies.storage import tables
from greenroom.rooms.storage.sqlite_database import SqliteDatabase
from greenroom.rooms.storage.upgrading import bring_up_to_date

_VERSIONS = Path(__file__).with_name("versions")
_PLAN = TypeAdapter(Plan)
_people = tables.participants.c


class StudyStore:
    """A change is on the disk once its method returns. One that cannot be stored raises `StorageError`."""

    def __init__(self, path: Path) -> None:
        self._database = SqliteDatabase(sa.URL.create("sqlite", database=str(path)), "answers")
        try:
            bring_up_to_date(self._database, _VERSIONS)
        except GreenroomError:
            self.close()
            raise

    def close(self) -> None:
        self._database.engine.dispose()

    def settings(self) -> dict[str, str]:
        with self._transaction() as connection:
            return {row.name: row.value for row in connection.execute(tables.settings.select())}

    def save_settings(self, settings: Mapping[str, str]) -> None:
        with self._transaction() as connection:
            rows = [{"name": name, "value": value} for name, value in settings.items()]
            connection.execute(tables.settings.insert().prefix_with("OR REPLACE"), rows)

    def count(self) -> int:
        """Nobody's row is ever deleted, so this is also the last participant's number."""
        with self._transaction() as connection:
            return connection.scalar(sa.select(sa.func.max(_people.number))) or 0

    def find(self, **wanted: object) -> Participant | None:
        """By the value of a column that no two share."""
        with self._transaction() as connection:
            row = connection.execute(tables.participants.select().filter_by(**wanted)).first()
            return None if row is None else _participant(row)

    def slots(self, active_since: float, with_failed: bool) -> tuple[list[Slot], list[Slot]]:
        """The places of those who have finished, and of those who are under way."""
        is_under_way = (_people.state == "started") & (_people.active_at >= active_since)
        query = sa.select(_people.state, *_people["group", "rotation", "order"])
        query = query.where((_people.state == "finished") | is_under_way)
        with self._transaction() as connection:
            rows = connection.execute(query if with_failed else query.where(_people.failed_checks == 0)).all()
        finished = [Slot(*row[1:]) for row in rows if row.state == "finished"]
        return finished, [Slot(*row[1:]) for row in rows if row.state == "started"]

    def add(self, person: Participant, token_digest: str, recruit_digest: str | None) -> None:
        row = asdict(person) | person.slot._asdict() | {"token_digest": token_digest, "recruit_digest": recruit_digest}
        del row["slot"]
        with self._transaction() as connection:
            connection.execute(tables.participants.insert(), row)

    def change(self, number: int, submission: Submission | None = None, **changes: object) -> None:
        """The submission and the changes that follow from it are stored together, or not at all."""
        with self._transaction() as connection:
            if submission:
                connection.execute(tables.submissions.insert(), asdict(submission))
            connection.execute(tables.participants.update().where(_people.number == number).values(changes))

    def withdraw(self, number: int) -> None:
        erased = {"state": "withdrawn", "recruit_id": None, "pages_done": 0, "failed_checks": 0}
        with self._database.erasing(), self._transaction() as connection:
            connection.execute(tables.submissions.delete().where(tables.submissions.c.participant == number))
            connection.execute(tables.participants.update().where(_people.number == number).values(erased))

    def everything(self) -> tuple[list[Participant], list[Submission]]:
        with self._transaction() as connection:
            people = list(map(_participant, connection.execute(tables.participants.select().order_by(_people.number))))
            rows = connection.execute(tables.submissions.select().order_by(*tables.submissions.primary_key))
            return people, [Submission(**row) for row in rows.mappings()]

    @contextmanager
    def _transaction(self) -> Iterator[sa.Connection]:
        try:
            with self._database.transaction() as connection:
                yield connection
        except (JSONDecodeError, ValidationError):
            raise self._database.damaged("a participant's record is unreadable") from None


def _participant(row: sa.Row[Any]) -> Participant:
    plain = {name: getattr(row, name) for name in Participant.__slots__ if name not in ("slot", "plan")}
    return Participant(slot=Slot(row.group, row.rotation, row.order), plan=_PLAN.validate_python(row.plan), **plain)
