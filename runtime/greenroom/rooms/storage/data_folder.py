"""The data folder: the database, each teacher's scenarios, and each class's files."""

import os
import secrets
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from greenroom.base.errors import GreenroomError
from greenroom.rooms.records import FIRST_TEACHER
from greenroom.rooms.scenario_folder import Descriptions, ScenarioFolder


class DataFolder:
    """Its methods wait for the disk."""

    def __init__(self, path: Path) -> None:
        self.path = path.absolute()
        self.database = self.path / "rooms.sqlite"
        self._descriptions: Descriptions = {}

    @contextmanager
    def claimed(self, shared: bool = False) -> Iterator[None]:
        """One server at a time, or any number if `shared`. The system frees the lock if the process is killed."""
        try:
            self.path.mkdir(0o700, parents=True, exist_ok=True)
            self.scenarios_of(FIRST_TEACHER).path.mkdir(exist_ok=True)
            for private in (self.path / "lock", self.database):
                os.close(os.open(private, os.O_CREAT | os.O_RDONLY, 0o600))
        except (OSError, ValueError) as error:
            reason = getattr(error, "strerror", error)
            raise GreenroomError(f"{self.path}: cannot hold the data: {reason}; choose another --data") from None
        with closing(sqlite3.connect(self.path / "lock", timeout=0)) as lock:  # SQLite locks files on every system.
            try:
                lock.executescript("BEGIN; SELECT * FROM sqlite_master" if shared else "BEGIN EXCLUSIVE")
            except sqlite3.Error as error:
                busy = error.sqlite_errorcode == sqlite3.SQLITE_BUSY
                problem = "another `greenroom serve` is using it; stop that" if busy else f"{error}; put that right"
                raise GreenroomError(f"{self.path}: {problem}, or choose another --data") from None
            yield

    def scenarios_of(self, teacher_id: int) -> ScenarioFolder:
        own = self.path if teacher_id == FIRST_TEACHER else self.path / "teachers" / str(teacher_id)
        return ScenarioFolder(own / "scenarios", self._descriptions)

    def marks(self) -> list[str]:
        """Names that no other folder has, by which servers can tell that they share this one."""
        try:
            if not any(self.path.glob("mark-*")):
                (self.path / f"mark-{secrets.token_hex(8)}").touch()
            return [path.name for path in self.path.glob("mark-*")]  # Two servers may each have made one.
        except OSError as error:
            raise GreenroomError(f"{self.path}: cannot be written to: {error.strerror}; put that right") from None

    def of_class(self, class_id: int) -> Path:
        return self.path / "classes" / str(class_id)

    def delete_class(self, class_id: int) -> None:
        if self.of_class(class_id).exists():
            shutil.rmtree(self.of_class(class_id))

    def tidy(self) -> None:
        """Nothing links to the last run's videos any more."""
        for videos in self.path.glob("classes/*/videos"):
            shutil.rmtree(videos, ignore_errors=True)
